//! Work counted in products of terms, so that giving up never depends on the machine.

use std::cell::Cell;

// A counter for the thread, as a clock would be: every product adds to it, and only differences are read.
thread_local! {
    static WORK: Cell<u64> = const { Cell::new(0) };
}

pub(super) fn charge(terms: usize) {
    WORK.set(WORK.get() + terms as u64);
}

/// An allowance that starts when it is made.
#[derive(Clone, Copy)]
pub struct Budget {
    end: u64,
}

impl Budget {
    pub fn of(terms: u64) -> Self {
        Self { end: WORK.get().saturating_add(terms) }
    }

    pub fn is_spent(self) -> bool {
        WORK.get() > self.end
    }

    /// Spends what is left, so that the caller sees that the work is unfinished.
    pub fn give_up(self) {
        WORK.set(WORK.get().max(self.end.saturating_add(1)));
    }

    pub fn allows(self, terms: usize) -> bool {
        WORK.get().saturating_add(terms as u64) <= self.end
    }
}
