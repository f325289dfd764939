//! `cons test`

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use clap::builder::styling::Style;
use similar::{ChangeTag, TextDiff};

use super::console::Console;
use super::input::{Input, files_below};
use super::output::{folder_of, unwritable, write_file};
use super::settings::Settings;
use super::tally::{BAD, DOUBTFUL, GOOD, Tally};
use super::{Outcome, batch};
use crate::diagnostic::{Diagnostic, Fault};
use crate::pipeline::{Derived, Pipeline, Request};
use crate::snapshot::{self, Change, Snapshot, Store, Stored};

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
    settings: Settings,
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

struct Session<'a> {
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
    let session = Session { update: arguments.update, pipeline: arguments.settings.pipeline()?, store, console };
    let inputs = Input::all(&arguments.paths);
    let (mut tally, mut written) = (Tally::new("test", console), 0);
    let test = |input: &Input| {
        let derived = input.derive(&session.pipeline, &Request::default(), console)?;
        match session.compare(input, &derived) {
            Ok(mismatch) => Ok((derived, mismatch)),
            Err(diagnostic) => Err(derived.refuse(diagnostic)),
        }
    };
    console.showing_progress(|| {
        batch::in_order(&inputs, test, |Input { name, .. }, outcome| match outcome {
            Err(refusal) => tally.record(name, console.refusal(name, &refusal), &[], ""),
            Ok((derived, None)) => tally.record(name, console.failures(name, &derived), &derived.report.verdicts, ""),
            Ok((derived, Some(mismatch))) => {
                let (fault, remark) = session.settle(&mismatch);
                written += usize::from(fault.is_none());
                tally.record(name, fault, &derived.report.verdicts, &remark)?;
                console.print_coloured(&mismatch.details)
            }
        })
    })?;
    let orphans = session.orphans(&arguments.paths, &inputs);
    for orphan in &orphans {
        let line =
            format!("{DOUBTFUL}orphaned{DOUBTFUL:#} {}: no file has this snapshot; delete it\n", orphan.display());
        console.print_coloured(&line)?;
    }
    tally.finish(&[(written, "written"), (orphans.len(), "orphaned")])
}

impl Session<'_> {
    /// A derivation in which something failed is neither compared nor recorded.
    fn compare(&self, input: &Input, derived: &Derived) -> Result<Option<Mismatch>, Diagnostic> {
        let Some(source) = input.path().filter(|_| derived.failures().is_empty()) else { return Ok(None) };
        let path = self.store.path_of(source);
        let snapshot = Snapshot::of(&derived.system, &derived.report);
        let new = snapshot.to_string();
        let unreadable = |error| Diagnostic::input(format!("cannot read {}: {error}", path.display()));
        let (state, details) = match Stored::read(&path).map_err(unreadable)? {
            Stored::Text(old) if old == new => return Ok(None),
            Stored::Text(old) => {
                let changes = snapshot::changes(&old, &snapshot, &derived.text, &self.pipeline.constants);
                ("differs".into(), diff(&old, &new, &changes))
            }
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

fn diff(old: &str, new: &str, changes: &[(String, Change)]) -> String {
    let mut text = String::new();
    for line in TextDiff::from_lines(old, new).iter_all_changes() {
        let (style, sign) = match line.tag() {
            ChangeTag::Delete => (BAD, '-'),
            ChangeTag::Insert => (GOOD, '+'),
            ChangeTag::Equal => continue,
        };
        text.push_str(&format!("    {style}{sign} {}{style:#}\n", line.value().trim_end()));
    }
    for (label, change) in changes {
        let (style, words) = match change {
            Change::Value => (BAD.bold(), "changed its value"),
            Change::Form => (Style::new().bold(), "changed only its form"),
            Change::Unknown => (DOUBTFUL.bold(), "changed, and what was stored cannot be evaluated for this file"),
        };
        text.push_str(&format!("    {style}{label} {words}{style:#}\n"));
    }
    text
}
