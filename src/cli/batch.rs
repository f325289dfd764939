//! Several files at a time, so that one's check overlaps the next one's turn at the engine.

use std::collections::BTreeMap;
use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;

use crate::diagnostic::Diagnostic;
use crate::worker::deep_thread;

/// The engine takes one file at a time and the check uses every core, so more would only cost memory.
const MOST_LANES: usize = 4;

/// Hands each item's outcome to `report` in the order of the items, until `report` fails.
pub fn in_order<Item: Sync, Done: Send>(
    items: &[Item],
    work: impl Fn(&Item) -> Done + Sync,
    mut report: impl FnMut(&Item, Done) -> Result<(), Diagnostic>,
) -> Result<(), Diagnostic> {
    let cores = || thread::available_parallelism().map_or(1, NonZero::get);
    let lanes = if items.len() > 1 { (cores() + 1).min(MOST_LANES).min(items.len()) } else { 0 };
    let next = AtomicUsize::new(0);
    thread::scope(|scope| {
        let (sender, outcomes) = mpsc::channel();
        for _ in 0..lanes {
            let (sender, next, work) = (sender.clone(), &next, &work);
            let lane = move || loop {
                let place = next.fetch_add(1, Ordering::Relaxed);
                if items.get(place).is_none_or(|item| sender.send((place, work(item))).is_err()) {
                    break;
                }
            };
            // What no lane takes is done below.
            let _ = deep_thread().spawn_scoped(scope, lane);
        }
        drop(sender);
        let mut early = BTreeMap::new();
        items.iter().enumerate().try_for_each(|(place, item)| {
            while !early.contains_key(&place)
                && let Ok((other, done)) = outcomes.recv()
            {
                early.insert(other, done);
            }
            report(item, early.remove(&place).unwrap_or_else(|| work(item)))
        })
    })
}
