//! The machine-wide lock that keeps Symbolica to one process at a time, as its licence asks.

use std::fs::{File, Permissions, TryLockError};
use std::io::{self, ErrorKind};
use std::os::fd::AsFd;
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::path::Path;

/// Fixed, because `TMPDIR` differs between the users and shells of one machine.
pub const LOCK_PATH: &str = "/tmp/cons-engine.lock";

/// An open lock file. Once taken, the lock lasts until this and every copy of it are closed.
pub struct EngineLock(File);

impl EngineLock {
    pub fn open() -> io::Result<Self> {
        Self::open_at(Path::new(LOCK_PATH))
    }

    /// A worker's, which it was given as its standard input.
    pub fn inherited() -> io::Result<Self> {
        Ok(Self(io::stdin().as_fd().try_clone_to_owned()?.into()))
    }

    /// Locking needs only the right to read, so one user's file serves them all.
    fn open_at(path: &Path) -> io::Result<Self> {
        let open = || File::options().read(true).custom_flags(libc::O_NOFOLLOW | libc::O_NONBLOCK).open(path);
        match open() {
            Err(error) if error.kind() == ErrorKind::NotFound => create_for_all(path).and_then(|()| open()),
            opened => opened,
        }
        .map(Self)
    }

    /// Waits for the lock, first calling `queued` if another process has it.
    pub fn take(&self, queued: impl FnOnce()) -> io::Result<()> {
        match self.0.try_lock() {
            Ok(()) => Ok(()),
            Err(TryLockError::WouldBlock) => {
                queued();
                self.0.lock()
            }
            Err(TryLockError::Error(error)) => Err(error),
        }
    }

    /// Closing alone would not do: a child that another thread is just starting has a copy of every open file.
    pub fn release(self) {
        let _ = self.0.unlock();
    }

    /// A handle on the same lock, for a child to hold.
    pub fn share(&self) -> io::Result<File> {
        self.0.try_clone()
    }
}

/// The file gets its name only when it is readable by all, whatever the umask.
fn create_for_all(path: &Path) -> io::Result<()> {
    let file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(Path::new("/")))?;
    file.as_file().set_permissions(Permissions::from_mode(0o444))?;
    match file.persist_noclobber(path) {
        Err(failure) if failure.error.kind() != ErrorKind::AlreadyExists => Err(failure.error),
        _ => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_user_can_open_a_new_lock_file() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("lock");
        EngineLock::open_at(&path).unwrap();
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o444);
    }

    #[test]
    fn the_second_taker_queues_until_the_last_copy_is_closed() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("lock");
        let (first, second) = (EngineLock::open_at(&path).unwrap(), EngineLock::open_at(&path).unwrap());
        first.take(|| panic!("nobody holds the lock yet")).unwrap();
        let mut copy = Some(first.share().unwrap());
        drop(first);
        second.take(|| copy = None).unwrap();
        assert!(copy.is_none());
    }

    #[test]
    fn a_stray_copy_does_not_keep_a_released_lock() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("lock");
        let first = EngineLock::open_at(&path).unwrap();
        first.take(|| panic!("nobody holds the lock yet")).unwrap();
        let _stray = first.share().unwrap();
        first.release();
        EngineLock::open_at(&path).unwrap().take(|| panic!("the lock was released")).unwrap();
    }
}
