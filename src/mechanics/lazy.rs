//! A result that is worked out when it is first asked for.

use std::cell::OnceCell;

use super::failure::Outcome;

/// Worked out on first use, and remembered even if that failed.
pub struct Lazy<T>(OnceCell<Outcome<T>>);

impl<T> Default for Lazy<T> {
    fn default() -> Self {
        Self(OnceCell::new())
    }
}

impl<T> Lazy<T> {
    pub fn get(&self, work: impl FnOnce() -> Outcome<T>) -> Outcome<&T> {
        self.0.get_or_init(work).as_ref().map_err(Clone::clone)
    }
}
