//! Several files side by side, with their outcomes reported in order.

use std::collections::BTreeMap;
use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;

use crate::diagnostic::Diagnostic;
use crate::worker::{ENGINE_IS_EXCLUSIVE, deep_thread};

/// Symbolica takes one file at a time and the check uses every core, so more would only cost memory.
const MOST_THREADS: usize = if ENGINE_IS_EXCLUSIVE { 4 } else { 16 };

/// Hands each item's outcome to `report` in the order of the items, until `report` fails.
pub fn in_order<Item: Sync, Done: Send>(
    items: &[Item],
    work: impl Fn(&Item) -> Done + Sync,
    mut report: impl FnMut(&Item, Done) -> Result<(), Diagnostic>,
) -> Result<(), Diagnostic> {
    let cores = || thread::available_parallelism().map_or(1, NonZero::get);
    let threads = if items.len() > 1 { (cores() + 1).min(MOST_THREADS).min(items.len()) } else { 0 };
    let next = AtomicUsize::new(0);
    thread::scope(|scope| {
        let (sender, outcomes) = mpsc::channel();
        for _ in 0..threads {
            let (sender, next, work) = (sender.clone(), &next, &work);
            let take_items = move || loop {
                let index = next.fetch_add(1, Ordering::Relaxed);
                if items.get(index).is_none_or(|item| sender.send((index, work(item))).is_err()) {
                    break;
                }
            };
            // What no thread takes is done below.
            let _ = deep_thread().spawn_scoped(scope, take_items);
        }
        drop(sender);
        let mut early = BTreeMap::new();
        items.iter().enumerate().try_for_each(|(index, item)| {
            while !early.contains_key(&index)
                && let Ok((other, done)) = outcomes.recv()
            {
                early.insert(other, done);
            }
            report(item, early.remove(&index).unwrap_or_else(|| work(item)))
        })
    })
}
