//! The search for a state at which a claim fails. Read `trend`, then `motion`, then `starts`, `landmarks` and `descent`.

mod descent;
mod instants;
mod landmarks;
mod motion;
mod simplex;
mod starts;
mod trend;

pub use starts::search;
