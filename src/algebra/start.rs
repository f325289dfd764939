//! The start of one derivation.

use super::engine;
use super::value::{forget_atoms, forget_factors};

/// Starts the engine, and forgets all atoms. Earlier values must not be used again.
pub fn start() {
    engine::start();
    forget_atoms();
    forget_factors();
}
