//! The worker's own side.

use std::env;
use std::ffi::OsString;
use std::io::{self, Write};
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::parent_id;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};
use std::thread::{self, Thread};
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::lock::EngineLock;
use super::message::{Message, decode, frame, read_frame};
use super::resources::{deep_thread, resident_bytes};
use super::{OUT_OF_MEMORY, VERSION, WORKER_FLAG, WRONG_VERSION, WorkerKind};
use crate::diagnostic::Diagnostic;

/// How often a worker looks at its memory and for its parent. The work itself never waits on this.
const WATCH_INTERVAL: Duration = Duration::from_millis(10);

/// The same while it waits for a request or for the lock, when its memory cannot grow.
const IDLE_INTERVAL: Duration = Duration::from_millis(250);

static IS_WORKING: AtomicBool = AtomicBool::new(false);
static FIRST_PANIC: Mutex<Option<String>> = Mutex::new(None);

/// The process that started this worker.
pub struct Parent {
    socket: UnixStream,
    kind: WorkerKind,
    memory_limit: u64,
    watch: Thread,
}

/// If this process was started as a worker, does its `work` and exits. Otherwise returns at once.
pub fn serve(work: fn(WorkerKind, &Parent) -> io::Result<()>) {
    let arguments: Vec<OsString> = env::args_os().skip(1).collect();
    let words: Vec<&str> = arguments.iter().filter_map(|argument| argument.to_str()).collect();
    let [WORKER_FLAG, kind, version, parent, memory] = words[..] else { return };
    let kind = WorkerKind::ALL.into_iter().find(|known| known.name() == kind);
    let (Some(kind), VERSION, Ok(parent), Ok(memory)) = (kind, version, parent.parse::<u32>(), memory.parse::<u64>())
    else {
        exit(WRONG_VERSION)
    };
    let memory_limit = memory.saturating_mul(1 << 20);
    let started = take_socket().and_then(|socket| {
        let parent = Parent { socket, kind, memory_limit, watch: thread::current() };
        deep_thread().name(kind.name().into()).spawn(move || parent.run(work))
    });
    if let Err(error) = started {
        let _ = writeln!(io::stderr(), "cons: the worker cannot start: {error}");
        exit(1);
    }
    while parent_id() == parent {
        thread::park_timeout(if IS_WORKING.load(Ordering::Relaxed) { WATCH_INTERVAL } else { IDLE_INTERVAL });
        keep_within(memory_limit);
    }
    exit(1)
}

/// Moves the socket off standard output, so that nothing the engine prints there can reach it.
fn take_socket() -> io::Result<UnixStream> {
    let socket = io::stdout().as_fd().try_clone_to_owned()?;
    // SAFETY: both descriptors are open, and nothing has been written to either.
    if unsafe { libc::dup2(libc::STDERR_FILENO, libc::STDOUT_FILENO) } < 0 {
        return Err(io::Error::last_os_error());
    }
    Ok(socket.into())
}

fn keep_within(memory_limit: u64) {
    if resident_bytes() > memory_limit {
        exit(OUT_OF_MEMORY);
    }
}

/// Runs no destructor and no exit handler: another thread may be in the middle of anything.
fn exit(status: i32) -> ! {
    // SAFETY: `_exit` may be called at any time.
    unsafe { libc::_exit(status) }
}

/// Keeps a panic's text for the diagnostic, and prints it only where a backtrace is asked for.
fn record_panics() {
    let usual_hook = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        FIRST_PANIC.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(panic.to_string().replace('\n', " "));
        if env::var_os("RUST_BACKTRACE").is_some_and(|wanted| wanted != "0") {
            usual_hook(panic);
        }
    }));
}

impl Parent {
    fn run(&self, work: fn(WorkerKind, &Self) -> io::Result<()>) {
        record_panics();
        let outcome = panic::catch_unwind(AssertUnwindSafe(|| work(self.kind, self))).unwrap_or_else(|_| {
            let text = FIRST_PANIC.lock().unwrap_or_else(PoisonError::into_inner).take();
            self.send(&Message::Panicked(text.unwrap_or_default()))
        });
        exit(i32::from(outcome.is_err()))
    }

    /// Waits for one request, and replies with what `work` makes of it. `work` names each step as it starts.
    pub fn answer<Request: DeserializeOwned, Reply: Serialize>(
        &self,
        work: impl FnOnce(Request, &dyn Fn(&str)) -> Result<Reply, Vec<Diagnostic>>,
    ) -> io::Result<Result<Reply, Vec<Diagnostic>>> {
        let request = decode(&read_frame(&self.socket)?)?;
        if self.kind.takes_lock() {
            // The lock outlives this handle: standard input holds it until the process ends.
            EngineLock::inherited()?.take(|| drop(self.send(&Message::Queued)))?;
            self.send(&Message::Admitted)?;
        }
        IS_WORKING.store(true, Ordering::Relaxed);
        self.watch.unpark();
        // A parent that no longer listens is noticed by the watch on it.
        let reply = work(request, &|step| drop(self.send(&Message::Step(step.into()))));
        keep_within(self.memory_limit);
        io::stdout().flush()?;
        (&self.socket).write_all(&[frame(&Message::Reply)?, frame(&reply)?].concat())?;
        IS_WORKING.store(false, Ordering::Relaxed);
        Ok(reply)
    }

    fn send(&self, message: &Message) -> io::Result<()> {
        (&self.socket).write_all(&frame(message)?)
    }
}
