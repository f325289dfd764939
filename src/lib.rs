//! Derives the forces of constrained mechanics and checks them numerically.

mod derivation;
mod diagnostic;
mod document;
mod expr;
mod model;
#[cfg(test)]
mod testing;
mod render;
mod verify;
mod worker;
