//! Time, memory and stack.

use std::time::Duration;
use std::{fs, mem, panic, thread};

use crate::diagnostic::Diagnostic;

/// What one file may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// Wall-clock time for reading, deriving, checking and rendering. Waiting for the engine does not count.
    pub time: Duration,
    /// Resident memory of each worker process, in MiB.
    pub memory: u64,
}

impl Limits {
    pub(crate) const DEFAULT: Self = Self { time: Duration::from_secs(120), memory: 2048 };
}

impl Default for Limits {
    fn default() -> Self {
        Self::DEFAULT
    }
}

/// A thread whose stack suits walks over deep expressions. Only the pages in use cost memory, but all
/// count against `ulimit -v`, so under such a cap the stack is smaller.
pub fn deep_thread() -> thread::Builder {
    let mut cap = libc::rlimit { rlim_cur: libc::RLIM_INFINITY, rlim_max: libc::RLIM_INFINITY };
    // SAFETY: the pointer is to a live `rlimit`.
    unsafe { libc::getrlimit(libc::RLIMIT_AS, &mut cap) };
    thread::Builder::new().stack_size((cap.rlim_cur / 32).min(256 << 20) as usize)
}

/// Runs `work` on a deep thread and waits for it.
pub fn on_deep_stack<T: Send>(work: impl FnOnce() -> T + Send) -> Result<T, Diagnostic> {
    thread::scope(|scope| {
        let thread = deep_thread().spawn_scoped(scope, work);
        let thread = thread.map_err(|error| Diagnostic::limit(format!("cannot start a thread: {error}")))?;
        Ok(thread.join().unwrap_or_else(|panic| panic::resume_unwind(panic)))
    })
}

/// For this process and its workers. The command's allocator asks for huge pages, which a short run only
/// pays for: each is 2 MiB to clear and to keep.
pub fn decline_huge_pages() {
    #[cfg(target_os = "linux")]
    // SAFETY: this option takes plain numbers and only sets a flag of the process.
    unsafe {
        libc::prctl(libc::PR_SET_THP_DISABLE, 1_usize, 0_usize, 0_usize, 0_usize);
    }
}

/// Of this process. Address space is no measure, since the command's allocator reserves it by the GiB.
pub fn resident_bytes() -> u64 {
    let pages = || fs::read_to_string("/proc/self/statm").ok()?.split(' ').nth(1)?.parse::<u64>().ok();
    // SAFETY: `sysconf` only reads a constant of the system.
    let page_size = unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as u64;
    pages().map_or_else(peak_bytes, |pages| pages * page_size)
}

fn peak_bytes() -> u64 {
    // SAFETY: `rusage` is plain numbers, and the pointer is to a live one.
    let usage = unsafe {
        let mut usage: libc::rusage = mem::zeroed();
        libc::getrusage(libc::RUSAGE_SELF, &mut usage);
        usage
    };
    usage.ru_maxrss as u64 * if cfg!(target_os = "macos") { 1 } else { 1024 }
}
