//! Roots and operators by numerical procedures alone: the value of what has no closed form, and a check of what has one.
//!
//! Read `estimator`, `roots` and `operators`, then `samples`, `answers` and `claims`.

mod answers;
mod claims;
mod estimator;
mod followed;
mod landmarks;
mod operators;
mod roots;
mod samples;
mod starts;

pub use answers::{fill_in, put_numbers};
pub use claims::{Judgement, judge};
pub use followed::{check_form, has_itinerary, integrated_itinerary, obstacle};
pub use samples::agreement;
