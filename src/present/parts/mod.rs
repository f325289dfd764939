//! What a form is made of, and what it costs.
//!
//! Read `cost`, `number`, `order`, `product`, `sums`, `letter`, `bracketing`, `term_cost`.

mod bracketing;
mod cost;
mod letter;
mod number;
mod order;
mod product;
mod sums;
mod term_cost;

pub use bracketing::{Best, Bracketing, Factor, Term};
pub use cost::{BRACKET, HIDDEN_SIGN, MIXED_SIGNS, NESTED_BRACKET, SYMBOL};
pub use letter::{Angle, Letter, LetterKind, Letters, OrderInClass, SortKey, placeholder, root, sine_and_cosine};
pub use number::Numerals;
pub use order::{Class, NameClasses, NameOrder};
pub use product::{Base, Product, SumId};
pub use sums::Sums;
