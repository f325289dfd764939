//! Integration by Taylor's method. Read `series` and `truncation`; `features` and `lookahead`, which test a step along
//! its length; then `flow`, `step`, `stepper` and `integrator`; then `guards`, `transition` and `phases`, which join the
//! phases of a motion.

mod features;
mod flow;
mod guards;
mod halt;
mod integrator;
mod lookahead;
mod phases;
mod series;
mod step;
mod stepper;
mod transition;
mod truncation;

pub use flow::Flow;
pub use halt::{Halt, Obstacle};
pub use phases::Motion;
pub use step::Step;
