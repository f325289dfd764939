//! Where snapshots are kept, and their files. A file is also one that insta reads: a header, then the text.

use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};
use std::{env, fs};

use super::{FORMAT, HEADING};

const HEADER: &str = "---\ndescription: written by cons test --update\n---\n";

/// Stands for `..` in the mirror of a file outside the working folder.
const PARENT: &str = "_parent";

/// A folder that mirrors the working folder: `a/b.cons` has its snapshot in `a/b.snap`.
pub struct Store {
    folder: PathBuf,
    working_folder: PathBuf,
}

#[derive(Debug, PartialEq)]
pub enum Stored {
    Missing,
    /// Something else is in its place.
    Foreign,
    OtherFormat(String),
    Text(String),
}

impl Store {
    pub const EXTENSION: &str = "snap";

    pub fn new(folder: &Path) -> io::Result<Self> {
        Ok(Self { folder: folder.into(), working_folder: env::current_dir()? })
    }

    /// The same however the path is written.
    pub fn mirror(&self, source: &Path) -> PathBuf {
        let mut absolute = without_dots(&self.working_folder.join(source));
        // The working folder is known without its links, and the path may lead there through one.
        if !absolute.starts_with(&self.working_folder) {
            absolute =
                source.canonicalize().ok().filter(|real| real.starts_with(&self.working_folder)).unwrap_or(absolute);
        }
        let shared = absolute.iter().zip(&self.working_folder).take_while(|(one, other)| one == other).count();
        let up = self.working_folder.iter().skip(shared).map(|_| PARENT.as_ref());
        self.folder.iter().chain(up).chain(absolute.iter().skip(shared)).collect()
    }

    /// Only `.cons` gives way to `.snap`, so that `a.cons` and `a.old` do not collide.
    pub fn path_of(&self, source: &Path) -> PathBuf {
        match self.mirror(source) {
            mirror if mirror.extension().is_some_and(|own| own == "cons") => mirror.with_extension(Self::EXTENSION),
            mirror => mirror.with_added_extension(Self::EXTENSION),
        }
    }
}

fn without_dots(path: &Path) -> PathBuf {
    path.components().fold(PathBuf::new(), |mut clean, part| {
        if part == Component::ParentDir {
            clean.pop();
        } else {
            clean.push(part);
        }
        clean
    })
}

impl Stored {
    pub fn read(path: &Path) -> io::Result<Self> {
        match fs::read(path) {
            Ok(bytes) => Ok(Self::parse(&String::from_utf8_lossy(&bytes))),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(Self::Missing),
            Err(error) => Err(error),
        }
    }

    /// Forgives what checkouts and editors do: CRLF, a byte-order mark, space at the ends of lines and of the file.
    fn parse(file: &str) -> Self {
        let lines: Vec<&str> = file.trim_start_matches('\u{feff}').trim_end().lines().map(str::trim_end).collect();
        let body = lines.splitn(3, |line| *line == "---").last().unwrap_or_default();
        match body.first().and_then(|line| line.strip_prefix(HEADING)) {
            None => Self::Foreign,
            Some(version) if version != FORMAT.to_string() => Self::OtherFormat(version.into()),
            Some(_) => Self::Text(body.join("\n") + "\n"),
        }
    }

    /// The contents of the file that holds this text.
    pub fn file(text: &str) -> String {
        format!("{HEADER}{text}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_file_has_one_snapshot_and_shares_it_with_no_other() {
        let store = Store { folder: "kept".into(), working_folder: "/book/notes".into() };
        for (source, snapshot) in [
            ("one/a.cons", "kept/one/a.snap"),
            ("./two/../one/a.cons", "kept/one/a.snap"),
            ("/book/notes/one/a.cons", "kept/one/a.snap"),
            ("../notes/one/a.cons", "kept/one/a.snap"),
            ("two/a.cons", "kept/two/a.snap"),
            ("two/a.old", "kept/two/a.old.snap"),
            ("two/a.1.cons", "kept/two/a.1.snap"),
            ("../one/a.cons", "kept/_parent/one/a.snap"),
        ] {
            assert_eq!(store.path_of(Path::new(source)), Path::new(snapshot));
        }
    }

    #[test]
    fn a_file_gives_back_its_text_whatever_its_line_ends() {
        let text = format!("{HEADING}{FORMAT}\n\nT = m g\n");
        let file = Stored::file(&text);
        for saved in [file.clone(), format!("\u{feff}{}", file.replace('\n', "\r\n")), file.trim_end().into()] {
            assert_eq!(Stored::parse(&saved), Stored::Text(text.clone()));
        }
        assert_eq!(Stored::parse(&Stored::file(&format!("{HEADING}99\n"))), Stored::OtherFormat("99".into()));
        assert_eq!(Stored::parse("---\nsource: other.rs\n---\nerror\n"), Stored::Foreign);
    }
}
