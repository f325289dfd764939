//! Computations as graphs: the `state` that they read, their `nodes`, their derivatives in `calculus`, and the
//! `tape` that runs them, at a state or on `switches`.

mod calculus;
mod nodes;
mod state;
mod switches;
mod tape;
mod vectors;

pub use calculus::Images;
pub use nodes::{Blank, Graph, Id, IfSingular, Node, Uses};
pub use state::{Amplitude, Amplitudes, State, Variable};
pub use switches::CREEP;
pub use tape::{Lack, Tape, Values};
