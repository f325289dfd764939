//! A wrong sign in the meaning of one quantity, for the test that the numerical route catches it.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;

use crate::algebra::Value;
use crate::expr::Quantity;

thread_local! {
    pub static WRONG: Cell<Option<&'static str>> = const { Cell::new(None) };
    /// The quantities whose meanings have been asked for.
    pub static MET: RefCell<BTreeSet<&'static str>> = const { RefCell::new(BTreeSet::new()) };
}

pub(super) fn sign(quantity: &Quantity, value: Value) -> Value {
    if is_wrong(quantity) { -&value } else { value }
}

pub(super) fn is_wrong(quantity: &Quantity) -> bool {
    MET.with_borrow_mut(|met| met.insert(quantity.signature().name()));
    WRONG.get() == Some(quantity.signature().name())
}
