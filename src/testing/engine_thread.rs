//! Symbolica for unit tests: one thread, behind the lock that the workers use.
//!
//! A process that hosts the engine holds the lock until it exits, so it must never start a worker.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::LazyLock;
use std::sync::mpsc::{self, Sender};
use std::thread;

use crate::worker::{EngineLock, deep_thread};

type Task = Box<dyn FnOnce() + Send>;

static ENGINE: LazyLock<Sender<Task>> = LazyLock::new(start_engine);

thread_local! {
    /// The message and place of this thread's last panic.
    static LAST_PANIC: Cell<String> = Cell::default();
}

fn start_engine() -> Sender<Task> {
    let usual_hook = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        LAST_PANIC.set(panic.to_string());
        usual_hook(panic);
    }));
    let (sender, tasks) = mpsc::channel::<Task>();
    let serve = move || {
        let lock = EngineLock::open().expect("the lock file opens");
        lock.take(|| eprintln!("waiting for the engine")).expect("the lock can be taken");
        tasks.into_iter().for_each(|task| task());
    };
    deep_thread().name("engine".into()).spawn(serve).expect("the engine thread starts");
    sender
}

/// Runs `task` on the engine's thread. A panic there fails the calling test alone.
#[track_caller]
pub fn on_engine<T: Send + 'static>(task: impl FnOnce() -> T + Send + 'static) -> T {
    let (sender, outcome) = mpsc::channel();
    let task = move || {
        let outcome = panic::catch_unwind(AssertUnwindSafe(task)).map_err(|_| LAST_PANIC.take());
        sender.send(outcome).expect("the test waits for its outcome");
    };
    ENGINE.send(Box::new(task)).expect("the engine thread runs");
    match outcome.recv().expect("the engine thread answers") {
        Ok(value) => value,
        Err(panic) => panic!("the engine thread {panic}"),
    }
}

#[test]
fn a_panic_spares_the_engine_thread() {
    let before = on_engine(|| thread::current().id());
    let panic = panic::catch_unwind(|| on_engine(|| panic!("planted"))).unwrap_err();
    assert!(panic.downcast_ref::<String>().unwrap().contains("planted"));
    assert_eq!(on_engine(|| thread::current().id()), before);
}
