//! Starting a worker, asking it, and telling why it gave no answer.

use std::io::{self, BufReader, ErrorKind, Read, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{self, Child, Command, ExitStatus, Stdio};
use std::sync::{Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::lock::{EngineLock, LOCK_PATH};
use super::message::{Message, decode, frame, read_frame};
use super::notice::Notices;
use super::timed::Timed;
use super::{Limits, OUT_OF_MEMORY, VERSION, WORKER_FLAG, WRONG_VERSION, WorkerKind};
use crate::diagnostic::Diagnostic;

/// How Rust, GMP and FLINT say it.
const REFUSED_MEMORY: [&str; 3] = ["memory allocation of", "Cannot allocate memory", "Unable to allocate"];

static NOTICES: Mutex<Notices> = Mutex::new(Notices::new());

/// This command's own files queue here, so that a wait for the lock is always one for another command.
static ENGINE_TURN: Mutex<()> = Mutex::new(());

/// Hears how the work on one file goes.
pub trait Observer {
    fn step(&self, step: &str);
    /// Another process has the engine.
    fn queued(&self);
    /// What a worker printed, the engine's licence notice included. It must reach the user.
    fn printed(&self, text: &str);
    /// Whether nobody waits for the result any more, so that the worker may be ended.
    fn is_cancelled(&self) -> bool {
        false
    }
}

/// One file's limits, and how much of its time is spent.
#[derive(Clone, Debug)]
pub struct Allowance {
    limits: Limits,
    spent: Duration,
}

impl Allowance {
    pub fn new(limits: Limits) -> Self {
        Self { limits, spent: Duration::ZERO }
    }
}

/// A running child. Dropping it kills the child and releases the lock.
pub struct Worker<'a> {
    kind: WorkerKind,
    process: Child,
    socket: BufReader<UnixStream>,
    printed: Option<JoinHandle<Vec<u8>>>,
    /// Shared with the child, which takes it. Our copy keeps it taken until the child is wholly gone.
    lock: Option<EngineLock>,
    step: String,
    observer: &'a dyn Observer,
}

/// Why a worker gave no reply.
enum Silence {
    OutOfTime,
    Panicked(String),
    Gone,
}

impl From<io::Error> for Silence {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            ErrorKind::WouldBlock | ErrorKind::TimedOut => Self::OutOfTime,
            _ => Self::Gone,
        }
    }
}

impl<'a> Worker<'a> {
    /// The child loads while the caller prepares its request. It takes no lock before that request.
    pub fn start(
        program: &Path,
        kind: WorkerKind,
        limits: Limits,
        observer: &'a dyn Observer,
    ) -> Result<Self, Diagnostic> {
        let lock = kind.takes_lock().then(EngineLock::open).transpose().map_err(|error| {
            Diagnostic::limit(format!("cannot open the engine's lock file {LOCK_PATH}: {error}"))
                .hint("every user of this machine must be able to read it; if it is missing, to create it")
        })?;
        Self::spawn(program, kind, limits, lock, observer)
            .map_err(|error| Diagnostic::limit(format!("cannot start the worker {}: {error}", program.display())))
    }

    fn spawn(
        program: &Path,
        kind: WorkerKind,
        limits: Limits,
        lock: Option<EngineLock>,
        observer: &'a dyn Observer,
    ) -> io::Result<Self> {
        let (ours, theirs) = UnixStream::pair()?;
        let (mut prints, prints_end) = io::pipe()?;
        let printed = thread::Builder::new().spawn(move || {
            let mut bytes = Vec::new();
            let _ = prints.read_to_end(&mut bytes);
            bytes
        })?;
        let process = Command::new(program)
            .args([WORKER_FLAG, kind.name(), VERSION, &process::id().to_string(), &limits.memory.to_string()])
            .stdin(lock.as_ref().map(EngineLock::share).transpose()?.map_or_else(Stdio::null, Stdio::from))
            .stdout(OwnedFd::from(theirs))
            .stderr(prints_end)
            .spawn()?;
        let (socket, printed) = (BufReader::new(ours), Some(printed));
        Ok(Self { kind, process, socket, printed, lock, step: "starting".into(), observer })
    }

    /// The types must be those of the child's matching [`Parent::answer`](super::Parent::answer).
    /// An engine answers once: it ends before its reply is even decoded, to free its memory and the lock.
    pub fn ask<Reply: DeserializeOwned>(
        &mut self,
        request: &impl Serialize,
        allowance: &mut Allowance,
    ) -> Result<Reply, Vec<Diagnostic>> {
        let garbled = |error| Diagnostic::limit(format!("a message to or from the worker is garbled: {error}"));
        let request = frame(request).map_err(garbled)?;
        let turn = self.kind.takes_lock().then(|| ENGINE_TURN.lock().unwrap_or_else(PoisonError::into_inner));
        let reply = self.exchange(&request, allowance).map_err(|silence| self.explain(silence, allowance.limits))?;
        if self.kind == WorkerKind::Engine {
            self.end();
        }
        drop(turn);
        decode(&reply).map_err(garbled)?
    }

    fn exchange(&mut self, request: &[u8], allowance: &mut Allowance) -> Result<Vec<u8>, Silence> {
        let mut since = Instant::now();
        let mut queued = false;
        self.socket.get_ref().set_write_timeout(Some(time_left(allowance)?))?;
        self.socket.get_ref().write_all(request)?;
        loop {
            let deadline = if queued { None } else { since.checked_add(time_left(allowance)?) };
            let mut socket = Timed { socket: &mut self.socket, deadline, observer: self.observer };
            let message = decode(&read_frame(&mut socket)?)?;
            if !queued {
                allowance.spent += since.elapsed();
            }
            since = Instant::now();
            match message {
                Message::Queued => {
                    queued = true;
                    self.observer.queued();
                }
                Message::Admitted => queued = false,
                Message::Step(step) => {
                    self.observer.step(&step);
                    self.step = step;
                }
                Message::Panicked(text) => return Err(Silence::Panicked(text)),
                Message::Reply => return Ok(read_frame(socket)?),
            }
        }
    }

    /// Ends the child, releases the lock, and passes on what the child printed.
    fn end(&mut self) -> (Option<ExitStatus>, String) {
        let _ = self.process.kill();
        let status = self.process.wait().ok();
        if let Some(lock) = self.lock.take().filter(|_| status.is_some()) {
            lock.release();
        }
        let printed = self.printed.take().and_then(|reader| reader.join().ok()).unwrap_or_default();
        let printed = String::from_utf8_lossy(&printed).into_owned();
        // Held while printing, so that no file's output can overtake the notice.
        let mut notices = NOTICES.lock().unwrap_or_else(PoisonError::into_inner);
        let news = notices.news(&printed);
        if !news.is_empty() {
            self.observer.printed(&news);
        }
        (status, printed)
    }

    fn explain(&mut self, silence: Silence, limits: Limits) -> Diagnostic {
        let (status, printed) = self.end();
        let step = &self.step;
        let stopped = |what: &str| Diagnostic::limit(format!("{what} at this step: {step}"));
        let our_fault = "this is a fault in cons, not in the file; please report it together with the file";
        match (silence, status.and_then(|status| status.code())) {
            (Silence::OutOfTime, _) => stopped(&format!("the time limit of {} s ran out", limits.time.as_secs_f64()))
                .hint("allow more with `--time-limit SECONDS`"),
            (Silence::Panicked(text), _) => stopped("the worker crashed").remark(text).hint(our_fault),
            (_, Some(OUT_OF_MEMORY)) => stopped(&format!("the memory limit of {} MiB was reached", limits.memory))
                .hint("allow more with `--memory-limit MIB`"),
            (_, Some(WRONG_VERSION)) => {
                Diagnostic::limit(format!("the worker is not version {VERSION} of cons, with the same engine"))
            }
            _ if REFUSED_MEMORY.iter().any(|words| printed.contains(words)) => {
                stopped("the system refused more memory")
            }
            _ if printed.contains("overflowed its stack") => stopped("an expression grew too deep for the stack"),
            _ if printed.contains("another one running") => stopped("the engine is in use by another program")
                .hint("without a licence key Symbolica runs once on a machine: try again when that program has ended"),
            _ if status.and_then(|status| status.signal()).is_some_and(is_sent_from_outside) => {
                stopped("the worker was killed").hint("if nobody stopped it, the system may have run out of memory")
            }
            _ => stopped("the worker crashed")
                .remark(status.map_or("its status is unknown".into(), |status| format!("it ended with {status}")))
                .hint(our_fault),
        }
    }
}

impl Drop for Worker<'_> {
    fn drop(&mut self) {
        self.end();
    }
}

fn time_left(allowance: &Allowance) -> Result<Duration, Silence> {
    allowance.limits.time.checked_sub(allowance.spent).filter(|left| !left.is_zero()).ok_or(Silence::OutOfTime)
}

fn is_sent_from_outside(signal: i32) -> bool {
    [libc::SIGKILL, libc::SIGTERM, libc::SIGINT, libc::SIGHUP].contains(&signal)
}
