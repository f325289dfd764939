//! The form in which a value is printed: a search over equal forms for the one a textbook would choose.
//!
//! Each layer uses only those before it.
//!
//! | layer | owns |
//! | --- | --- |
//! | `parts` | letters, sums, products, their bracketings and what those cost |
//! | `rewrites` | the equal ways to write a sum: in other angles, in factors, in two parts |
//! | `typesetter` | the order of terms and factors, and where the signs go |
//! | `search` | the cheapest bracketing of a value |
//! | `finish` | reading the form back, and naming its intermediates |
//! | `presenter` | the entry to all these |

mod finish;
mod parts;
mod presenter;
mod regrouping;
mod rewrites;
mod search;
#[cfg(test)]
mod tests;
mod typesetter;

pub use presenter::Presenter;
