//! Child processes that can be held to limits, and the lock on the engine.

mod lock;

pub use lock::EngineLock;
