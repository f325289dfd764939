//! `cons test`

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::batch;
use super::check::checked;
use super::console::{Console, Outcome};
use super::input::{Input, files_below};
use super::options::CommonOptions;
use super::output::{folder_of, unwritable, write_file};
use super::tally::Tally;
use crate::diagnostic::{Diagnostic, Fault};
use crate::pipeline::{Derived, Pipeline, Rendering};
use crate::render::colours::DOUBTFUL;
use crate::snapshot::{self, Store, Stored};

/// Do what `check` does, and compare each derivation with its snapshot
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  cons test chapters/ --update   record\n  cons test chapters/            compare")]
pub struct Arguments {
    /// `.cons` files or folders of them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Record each derivation whose checks and claims all hold
    #[arg(long)]
    update: bool,
    /// Where the snapshots are kept, laid out like the working folder
    #[arg(long, value_name = "DIR", default_value = "snapshots")]
    snapshots: PathBuf,
    #[command(flatten)]
    common: CommonOptions,
}

/// A snapshot that is not as the derivation is.
struct Mismatch {
    path: PathBuf,
    new: String,
    /// How the stored one stands, in a few words.
    state: String,
    /// The diff, and the kind of each change.
    details: String,
}

struct Tester<'a> {
    update: bool,
    pipeline: Pipeline,
    store: Store,
    console: &'a Console,
}

pub fn run(arguments: &Arguments, console: &Console) -> Outcome {
    if arguments.paths.iter().any(|path| path == "-") {
        return Err(Diagnostic::input("standard input has no snapshot").hint("name a file, or use `cons check -`"));
    }
    let store = Store::new(&arguments.snapshots)
        .map_err(|error| Diagnostic::input(format!("cannot find the working folder: {error}")))?;
    let tester = Tester { update: arguments.update, pipeline: arguments.common.pipeline()?, store, console };
    let mut inputs = Input::all(&arguments.paths);
    Input::share_constants(&mut inputs, &tester.pipeline)?;
    let (mut tally, mut written) = (Tally::new("test", console), 0);
    let test = |input: &Input| {
        let derived = checked(input, &tester.pipeline, console)?;
        match tester.compare(input, &derived) {
            Ok(mismatch) => Ok((derived, mismatch)),
            Err(diagnostics) => Err(derived.refuse(diagnostics)),
        }
    };
    console.showing_progress(|| {
        batch::in_order(&inputs, test, |Input { name, .. }, outcome| match outcome {
            Err(refusal) => tally.record(name, console.refusal(name, &refusal), None, ""),
            Ok((derived, None)) => tally.record(name, console.failures(name, &derived), Some(&derived.report), ""),
            Ok((derived, Some(mismatch))) => {
                console.failures(name, &derived);
                let (fault, remark) = tester.settle(&mismatch);
                written += usize::from(fault.is_none());
                tally.record(name, fault, Some(&derived.report), &remark)?;
                console.print_coloured(&mismatch.details)
            }
        })
    })?;
    let orphans = tester.orphans(&arguments.paths, &inputs);
    for orphan in &orphans {
        let line =
            format!("{DOUBTFUL}orphaned{DOUBTFUL:#} {}: no file has this snapshot; delete it\n", orphan.display());
        console.print_coloured(&line)?;
    }
    tally.finish(&[(written, "written"), (orphans.len(), "orphaned")])
}

impl Tester<'_> {
    /// A derivation in which something failed is neither compared nor recorded.
    fn compare(&self, input: &Input, derived: &Derived) -> Result<Option<Mismatch>, Vec<Diagnostic>> {
        let Some(source) = input.path().filter(|_| derived.failures().is_empty()) else { return Ok(None) };
        let path = self.store.path_of(source);
        let progress = self.console.progress(&input.name);
        let new = derived.render(&Rendering::Snapshot, &progress)?;
        let unreadable = |error| Diagnostic::input(format!("cannot read {}: {error}", path.display()));
        let (state, details) = match Stored::read(&path).map_err(unreadable)? {
            Stored::Text(old) if old == new => return Ok(None),
            Stored::Text(old) => ("differs".into(), derived.render(&Rendering::Difference(old), &progress)?),
            Stored::Missing => ("is missing".into(), String::new()),
            Stored::Foreign => ("is damaged".into(), String::new()),
            Stored::OtherFormat(format) => (format!("has format {format}, not {}", snapshot::FORMAT), String::new()),
        };
        Ok(Some(Mismatch { path, new, state, details }))
    }

    /// Records the snapshot or fails the file, and says which.
    fn settle(&self, Mismatch { path, new, state, .. }: &Mismatch) -> (Option<Fault>, String) {
        if !self.update {
            return (Some(Fault::Failed), format!("snapshot {} {state}; `--update` records it", path.display()));
        }
        match record(path, new) {
            Ok(()) => (None, format!("wrote {}", path.display())),
            Err(error) => {
                self.console.error(&error);
                (Some(error.fault), "snapshot not written".into())
            }
        }
    }

    /// The snapshots in the mirrors of the tested folders that belong to no file there.
    fn orphans(&self, paths: &[PathBuf], inputs: &[Input]) -> BTreeSet<PathBuf> {
        let owned: BTreeSet<PathBuf> =
            inputs.iter().filter_map(Input::path).map(|path| self.store.path_of(path)).collect();
        let mirrors: Vec<PathBuf> =
            paths.iter().filter(|path| path.is_dir()).map(|path| self.store.mirror(path)).collect();
        let is_ours = |path: &PathBuf| matches!(Stored::read(path), Ok(Stored::Text(_) | Stored::OtherFormat(_)));
        let stored = mirrors.iter().flat_map(|mirror| files_below(mirror, Store::EXTENSION)).flatten();
        stored.filter(|path| !owned.contains(path) && is_ours(path)).collect()
    }
}

fn record(path: &Path, text: &str) -> Result<(), Diagnostic> {
    fs::create_dir_all(folder_of(path)).map_err(|error| unwritable(path, error))?;
    write_file(path, &Stored::file(text))
}
