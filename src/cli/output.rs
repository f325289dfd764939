//! Writing a file so that it is either whole or as it was.

use std::fs::{self, File, Permissions};
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicI32, Ordering};

use super::console::{Console, Outcome};
use super::input::Input;
use crate::diagnostic::{Diagnostic, Fault};

/// The most that Linux follows.
const MOST_LINKS: usize = 40;

static INTERRUPTION: AtomicI32 = AtomicI32::new(0);

/// Where `-o` sends a document.
pub enum Destination<'a> {
    StandardOutput,
    File(&'a Path),
}

impl<'a> Destination<'a> {
    /// Refuses what is sure to go wrong before any work is done: a missing folder, or one of the inputs.
    pub fn new(path: Option<&'a Path>, inputs: &[Input]) -> Result<Self, Diagnostic> {
        let Some(path) = path.filter(|path| *path != "-" && *path != "/dev/stdout") else {
            return Ok(Self::StandardOutput);
        };
        let identity =
            |path: &Path| path.metadata().ok().filter(|found| found.is_file()).map(|file| (file.dev(), file.ino()));
        if identity(path).is_some_and(|own| inputs.iter().any(|input| input.path().and_then(identity) == Some(own))) {
            return Err(Diagnostic::input(format!("{} is an input: the output would overwrite it", path.display())));
        }
        if path.is_dir() {
            return Err(unwritable(path, ErrorKind::IsADirectory.into()));
        }
        folder_of(path).metadata().map_err(|error| unwritable(path, error))?;
        Ok(Self::File(path))
    }

    pub fn write(&self, document: &str, console: &Console) -> Result<(), Diagnostic> {
        match self {
            Self::StandardOutput => console.print(document),
            Self::File(path) => write_file(path, document),
        }
    }

    /// Writes the document of an input that had this fault, and passes that on. A failure leaves a file as it was.
    pub fn deliver(&self, document: &str, fault: Option<Fault>, console: &Console) -> Outcome {
        match self {
            Self::File(path) if fault > Some(Fault::Limit) => {
                console.say(&format!("{} was not written", path.display()))
            }
            _ => self.write(document, console)?,
        }
        Ok(fault)
    }

    /// In lower case.
    pub fn extension(&self) -> Option<String> {
        match self {
            Self::StandardOutput => None,
            Self::File(path) => Some(path.extension()?.to_string_lossy().to_lowercase()),
        }
    }
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Keeps the file's permissions and any link to it. A device or a pipe is simply written to.
pub fn write_file(path: &Path, text: &str) -> Result<(), Diagnostic> {
    let write = || match File::options().append(true).open(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => replace(&behind_links(path), text, None),
        Err(error) => Err(error),
        Ok(mut present) => match present.metadata()? {
            found if found.is_file() => replace(&behind_links(path), text, Some(found.permissions())),
            _ => present.write_all(text.as_bytes()),
        },
    };
    write().map_err(|error| unwritable(path, error))
}

pub fn unwritable(path: &Path, error: io::Error) -> Diagnostic {
    Diagnostic::input(format!("cannot write {}: {error}", path.display()))
}

fn behind_links(path: &Path) -> PathBuf {
    let follow = |link: &PathBuf| Some(folder_of(link).join(fs::read_link(link).ok()?));
    std::iter::successors(Some(path.to_owned()), follow).take(MOST_LINKS).last().unwrap_or_default()
}

fn replace(path: &Path, text: &str, permissions: Option<Permissions>) -> io::Result<()> {
    let open = |draft: &Path| File::create_new(draft);
    uninterrupted(|| {
        let mut draft = tempfile::Builder::new().prefix(".cons-").make_in(folder_of(path), open)?;
        let file = draft.as_file_mut();
        if let Some(permissions) = permissions {
            file.set_permissions(Permissions::from_mode(permissions.mode() & 0o777))?;
        }
        file.write_all(text.as_bytes())?;
        file.sync_data()?;
        draft.persist(path)?;
        Ok(())
    })
}

/// Holds Ctrl-C and its like back until `work` is done, so that no draft is left lying.
fn uninterrupted<T>(work: impl FnOnce() -> T) -> T {
    extern "C" fn remember(signal: libc::c_int) {
        INTERRUPTION.store(signal, Ordering::Relaxed);
    }
    // SAFETY: the handler only stores to an atomic, and the others are those that were set before.
    let handle = |signal, handler| (signal, unsafe { libc::signal(signal, handler) });
    let signals = [libc::SIGINT, libc::SIGTERM, libc::SIGHUP];
    let usual = signals.map(|signal| handle(signal, remember as *const () as libc::sighandler_t));
    let result = work();
    for (signal, handler) in usual {
        handle(signal, handler);
    }
    if let signal @ 1.. = INTERRUPTION.swap(0, Ordering::Relaxed) {
        // SAFETY: `raise` has no preconditions.
        unsafe { libc::raise(signal) };
    }
    result
}

/// Makes a write past `ulimit -f` an error, after which we tidy up, in place of sudden death.
pub fn survive_file_size_limit() {
    // SAFETY: ignoring a signal runs no code.
    unsafe { libc::signal(libc::SIGXFSZ, libc::SIG_IGN) };
}
