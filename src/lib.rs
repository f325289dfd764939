//! Derives the forces of constrained mechanics and checks them numerically.

mod algebra;
mod derivation;
mod present;
mod diagnostic;
mod document;
mod expr;
mod model;
mod numeric;
#[cfg(test)]
mod testing;
mod render;
mod syntax;
mod verify;
mod worker;
