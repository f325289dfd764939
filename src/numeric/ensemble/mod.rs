//! The states that meet a `where` clause: `phase_point`, `event` and `evolution`, then `members`, then `shooting`,
//! `event_search`, `refinement`, `signal` and `survey`.

mod event;
mod event_search;
mod evolution;
mod members;
mod phase_point;
mod refinement;
mod shooting;
mod signal;
mod survey;

pub use event_search::{EventFinder, Miss, Search, find_events};
pub use members::{Ensemble, EnsembleKind, LATEST};
pub use phase_point::{MotionId, PhasePoint};
pub use refinement::{refine, repeat};
pub use signal::{Signal, Silence};
pub use survey::{Record, first_zeros, record};
