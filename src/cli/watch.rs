//! `cons watch`

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::Duration;

use notify_debouncer_mini::new_debouncer;
use notify_debouncer_mini::notify::RecursiveMode;

use super::console::{Console, Outcome};
use super::derive::{Job, ReportOptions};
use super::input::Input;
use super::options::CommonOptions;
use super::output::folder_of;
use crate::diagnostic::Diagnostic;

/// An editor's save may be several writes and renames.
const SETTLING: Duration = Duration::from_millis(50);

/// Catches what sends no event, such as a save on a network drive or a folder that was replaced.
const LOOK_ANYWAY: Duration = Duration::from_secs(1);

/// Derive a file again on each save, until Ctrl-C
#[derive(clap::Args)]
pub struct Arguments {
    /// A `.cons` file
    file: PathBuf,
    #[command(flatten)]
    report: ReportOptions,
    #[command(flatten)]
    common: CommonOptions,
}

pub fn run(arguments: &Arguments, console: &Console) -> Outcome {
    let (file, name) = (&arguments.file, arguments.file.display());
    let unwatchable = |why: &dyn ToString| Diagnostic::input(format!("cannot watch {name}: {}", why.to_string()));
    let target = file.canonicalize().map_err(|error| unwatchable(&error))?;
    if !target.is_file() {
        return Err(unwatchable(&"it is not a file"));
    }
    let job = Job::new(vec![Input::new(file)], &arguments.report, &arguments.common)?;
    let (sender, events) = mpsc::channel();
    let mut debouncer = new_debouncer(SETTLING, sender).map_err(|error| unwatchable(&error))?;
    // The folder, because an editor may replace the file.
    debouncer.watcher().watch(folder_of(&target), RecursiveMode::NonRecursive).map_err(|error| unwatchable(&error))?;
    let (mut derived, mut fault) = (None, None);
    while !console.is_closed() {
        let saved = version(file);
        if saved.is_some() && saved != derived {
            derived = saved;
            fault = job.run(console).unwrap_or_else(|error| {
                console.error(&error);
                Some(error.fault)
            });
            let state = if fault.is_none() { "is derived" } else { "has errors" };
            console.say(&format!("[{name} {state}; watching for the next save, Ctrl-C to stop]"));
        }
        let _ = events.recv_timeout(LOOK_ANYWAY);
    }
    Ok(fault)
}

/// Differs after each save, but not after a read. `None` while an editor has the file moved away.
fn version(file: &Path) -> Option<(u64, u64, i64, i64)> {
    file.metadata().ok().map(|found| (found.ino(), found.len(), found.mtime(), found.mtime_nsec()))
}
