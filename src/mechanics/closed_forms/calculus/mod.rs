//! Functions of one variable. Read `series`, `limits`, `antiderivative`, `algebraic`, `complete`, `definite`, then `curve`.

mod algebraic;
mod antiderivative;
mod complete;
mod curve;
mod definite;
mod limits;
mod series;

pub use algebraic::{Change, changes};
pub use antiderivative::antiderivative;
pub use complete::{Ends, complete};
pub use curve::Curve;
pub use limits::{Growth, Place};
