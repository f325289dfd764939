//! Work on every core, with results that do not depend on how many there are.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{LazyLock, Mutex};
use std::{panic, thread};

use crate::worker::deep_thread;

static CORES: LazyLock<usize> = LazyLock::new(|| thread::available_parallelism().map_or(1, usize::from));

/// The results, in the order of the items.
pub fn map<T: Sync, U: Send>(items: &[T], work: impl Fn(&T) -> U + Sync) -> Vec<U> {
    let results: Vec<Mutex<Option<U>>> = items.iter().map(|_| Mutex::new(None)).collect();
    for_each_index(items.len(), &|index| *results[index].lock().unwrap() = Some(work(&items[index])));
    results.into_iter().filter_map(|result| result.into_inner().unwrap()).collect()
}

/// A thread that cannot start is done without.
fn for_each_index(count: usize, work: &(dyn Fn(usize) + Sync)) {
    let next = AtomicUsize::new(0);
    let indices = || std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
    let share = || indices().take_while(|index| *index < count).for_each(work);
    thread::scope(|scope| {
        let others: Vec<_> =
            (1..count.min(*CORES)).filter_map(|_| deep_thread().spawn_scoped(scope, share).ok()).collect();
        share();
        others.into_iter().for_each(|other| other.join().unwrap_or_else(|panic| panic::resume_unwind(panic)));
    });
}

pub fn join<A, B: Send>(first: impl FnOnce() -> A, second: impl Fn() -> B + Sync) -> (A, B) {
    thread::scope(|scope| {
        let other = deep_thread().spawn_scoped(scope, &second);
        let own = first();
        (own, other.map_or_else(|_| second(), |other| other.join().unwrap_or_else(|panic| panic::resume_unwind(panic))))
    })
}
