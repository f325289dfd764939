//! The search for a state at which a claim fails. Read `trend`, then `motion`, then `starts`.

mod motion;
mod starts;
mod trend;

pub use starts::search;
