//! The files that a command line names.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::console::Console;
use crate::diagnostic::Diagnostic;
use crate::pipeline::{Constants, Derived, Pipeline, Refusal, Request};
use crate::syntax::limits::FILE_BYTES;

pub struct Input {
    /// As messages show it.
    pub name: String,
    origin: Origin,
    /// For one of several files under `--set`.
    read_ahead: Option<ReadAhead>,
}

struct ReadAhead {
    /// Kept, since a pipe can be read only once.
    bytes: Result<Vec<u8>, Diagnostic>,
    /// With only the overrides that the file has a `const` for.
    pipeline: Pipeline,
}

enum Origin {
    StandardInput,
    File(PathBuf),
    /// A folder that gave no file, and why. It fails in its turn, and stops no other.
    Missing(Diagnostic),
}

impl Input {
    /// `-` is standard input.
    pub fn new(path: &Path) -> Self {
        if path == "-" {
            Self { name: "<stdin>".into(), origin: Origin::StandardInput, read_ahead: None }
        } else {
            Self { name: path.display().to_string(), origin: Origin::File(path.into()), read_ahead: None }
        }
    }

    /// Each folder gives the `.cons` files at any depth below it, sorted, without hidden ones.
    pub fn all(paths: &[PathBuf]) -> Vec<Self> {
        let expand =
            |path: &PathBuf| if path != "-" && path.is_dir() { Self::below(path) } else { vec![Self::new(path)] };
        paths.iter().flat_map(expand).collect()
    }

    fn below(folder: &Path) -> Vec<Self> {
        let missing =
            |path: &Path, message| Self { origin: Origin::Missing(Diagnostic::input(message)), ..Self::new(path) };
        let found = files_below(folder, "cons").map(|file| match file {
            Ok(file) => Self::new(&file),
            Err(error) => missing(error.path().unwrap_or(folder), format!("cannot read all of the folder: {error}")),
        });
        let mut found: Vec<Self> = found.collect();
        if found.is_empty() {
            found.push(missing(folder, format!("there is no .cons file in {}", folder.display())));
        }
        found
    }

    pub fn path(&self) -> Option<&Path> {
        match &self.origin {
            Origin::File(path) => Some(path),
            _ => None,
        }
    }

    /// Reads the file and takes it through the pipeline.
    pub fn derive(&self, pipeline: &Pipeline, request: &Request, console: &Console) -> Result<Derived, Refusal> {
        let progress = console.progress(&self.name);
        match &self.read_ahead {
            Some(ReadAhead { bytes, pipeline }) => {
                pipeline.run(bytes.as_ref().map_err(Clone::clone)?, request, &progress)
            }
            None => pipeline.run(&self.read()?, request, &progress),
        }
    }

    /// Among several files, each `--set` goes to those that have its `const`. It is an error if none has.
    pub fn share_constants(inputs: &mut [Self], pipeline: &Pipeline) -> Result<(), Diagnostic> {
        if inputs.len() < 2 || pipeline.constants.is_empty() {
            return Ok(());
        }
        let share = |input: &mut Self| {
            let (bytes, mut pipeline) = (input.read(), pipeline.clone());
            let declared = Constants::of(bytes.as_deref().ok());
            pipeline.constants = declared.among(&pipeline.constants);
            input.read_ahead = Some(ReadAhead { bytes, pipeline });
            declared
        };
        let declared: Vec<_> = inputs.iter_mut().map(share).collect();
        pipeline.constants.iter().try_for_each(|(name, _)| Constants::require(&declared, name))
    }

    /// Stops just past the limit on size, which decoding then reports.
    fn read(&self) -> Result<Vec<u8>, Diagnostic> {
        let mut bytes = Vec::new();
        let mut read = |stream: &mut dyn Read| stream.take(FILE_BYTES.most as u64 + 1).read_to_end(&mut bytes);
        match &self.origin {
            Origin::StandardInput => read(&mut io::stdin()),
            Origin::File(path) => File::open(path).and_then(|mut file| read(&mut file)),
            Origin::Missing(diagnostic) => return Err(diagnostic.clone()),
        }
        .map_err(|error| Diagnostic::input(format!("cannot read {}: {error}", self.name)))?;
        Ok(bytes)
    }
}

/// Links to files count as files. Links to folders are not followed, since they may form a loop.
pub fn files_below(folder: &Path, extension: &str) -> impl Iterator<Item = walkdir::Result<PathBuf>> {
    let is_shown = |entry: &DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
    let is_wanted = move |path: &PathBuf| {
        path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
            && path.metadata().map_or(true, |found| found.is_file())
    };
    let entries = WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(is_shown);
    entries.map(|entry| entry.map(DirEntry::into_path)).filter(move |path| path.as_ref().map_or(true, is_wanted))
}
