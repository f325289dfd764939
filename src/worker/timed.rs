//! Reading from a worker until a deadline.
//!
//! It waits with `poll`. A timeout on the socket would not do: macOS refuses to set one once the worker has exited,
//! though its reply may still be unread.

use std::io::{self, BufReader, ErrorKind, Read};
use std::os::fd::AsRawFd;
use std::os::unix::net::UnixStream;
use std::time::{Duration, Instant};

use super::Observer;

/// How soon a cancellation is noticed.
const LONGEST_WAIT: Duration = Duration::from_millis(100);

pub struct Timed<'a> {
    pub socket: &'a mut BufReader<UnixStream>,
    pub deadline: Option<Instant>,
    pub observer: &'a dyn Observer,
}

impl Timed<'_> {
    fn is_readable(&self, wait: Duration) -> io::Result<bool> {
        let mut socket = libc::pollfd { fd: self.socket.get_ref().as_raw_fd(), events: libc::POLLIN, revents: 0 };
        // SAFETY: the pointer is to one live `pollfd`.
        match unsafe { libc::poll(&mut socket, 1, wait.as_micros().div_ceil(1000) as libc::c_int) } {
            ..0 => Err(io::Error::last_os_error()),
            ready => Ok(ready > 0),
        }
    }
}

impl Read for Timed<'_> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        while self.socket.buffer().is_empty() {
            if self.observer.is_cancelled() {
                return Err(ErrorKind::ConnectionAborted.into());
            }
            let left = self.deadline.map_or(LONGEST_WAIT, |end| end.saturating_duration_since(Instant::now()));
            if self.is_readable(left.min(LONGEST_WAIT))? {
                break;
            } else if left.is_zero() {
                return Err(ErrorKind::TimedOut.into());
            }
        }
        self.socket.read(bytes)
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    struct Cancelled(bool);

    impl Observer for Cancelled {
        fn step(&self, _: &str) {}
        fn queued(&self) {}
        fn printed(&self, _: &str) {}
        fn is_cancelled(&self) -> bool {
            self.0
        }
    }

    fn read(socket: UnixStream, deadline: Option<Instant>, is_cancelled: bool) -> Result<String, ErrorKind> {
        let timed = Timed { socket: &mut BufReader::new(socket), deadline, observer: &Cancelled(is_cancelled) };
        io::read_to_string(timed).map_err(|error| error.kind())
    }

    #[test]
    fn the_reply_of_a_worker_that_has_gone_is_still_read() {
        let (ours, mut theirs) = UnixStream::pair().unwrap();
        theirs.write_all(b"a reply").unwrap();
        drop(theirs);
        assert_eq!(read(ours, Some(Instant::now() + Duration::from_secs(60)), false), Ok("a reply".into()));
    }

    #[test]
    fn the_wait_for_a_silent_worker_ends_at_the_deadline_or_when_cancelled() {
        let (ours, _theirs) = UnixStream::pair().unwrap();
        assert_eq!(read(ours.try_clone().unwrap(), Some(Instant::now()), false), Err(ErrorKind::TimedOut));
        assert_eq!(read(ours, None, true), Err(ErrorKind::ConnectionAborted));
    }
}
