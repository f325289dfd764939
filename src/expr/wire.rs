//! Serialisation that writes each shared subtree once.

use std::cell::RefCell;

use rustc_hash::FxHashMap;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Expr, Kind};

#[derive(Serialize, Deserialize)]
enum Wire<K> {
    Earlier(usize),
    New(K),
}

#[derive(Default)]
struct Table {
    written: FxHashMap<Expr, usize>,
    read: Vec<Expr>,
}

thread_local! {
    static TABLE: RefCell<Table> = RefCell::default();
}

/// Wraps the writing or the reading of one message, within which subtrees are shared.
pub fn sharing<T>(message: impl FnOnce() -> T) -> T {
    TABLE.take();
    let result = message();
    TABLE.take();
    result
}

impl Serialize for Expr {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if let Some(place) = TABLE.with_borrow(|table| table.written.get(self).copied()) {
            return Wire::<&Kind>::Earlier(place).serialize(serializer);
        }
        let done = Wire::New(self.kind()).serialize(serializer)?;
        TABLE.with_borrow_mut(|table| table.written.insert(self.clone(), table.written.len()));
        Ok(done)
    }
}

impl<'de> Deserialize<'de> for Expr {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Wire::<Kind>::deserialize(deserializer)? {
            Wire::Earlier(place) => TABLE
                .with_borrow(|table| table.read.get(place).cloned())
                .ok_or_else(|| D::Error::custom("an expression refers to one that was never sent")),
            Wire::New(kind) => {
                let expr = Expr::new(kind);
                TABLE.with_borrow_mut(|table| table.read.push(expr.clone()));
                Ok(expr)
            }
        }
    }
}
