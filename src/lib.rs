//! Derives the forces of constrained mechanics and checks them numerically.

mod derivation;
mod diagnostic;
mod expr;
mod model;
#[cfg(test)]
mod testing;
mod verify;
mod worker;
