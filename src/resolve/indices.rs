//! What an index and the ends of a loop must be.

use std::ops::RangeInclusive;

use rug::Rational;

use super::locals::Locals;
use super::log::{Outcome, advise};
use crate::diagnostic::{Diagnostic, Span};
use crate::expr::Name;
use crate::syntax::excerpt;
use crate::syntax::limits::REPEATS;
use crate::syntax::spelling::indexed;

/// `value` is that of the text at `span`, if it is a rational number.
pub fn whole(value: Option<Rational>, source: &str, span: Span) -> Outcome<i64> {
    let Some(value) = value.filter(Rational::is_integer) else {
        let hint = "indices, loops and `const`s are whole numbers; name any other value with `let` or `param`";
        return advise(format!("expected a whole number, but found `{}`", excerpt(source, span)), span, hint);
    };
    let too_large = || Diagnostic::limit("this passes the limit of 64 on the bits of a whole number").at(span).into();
    value.numer().to_i64().ok_or_else(too_large)
}

pub fn passes(from: i64, to: i64, span: Span) -> Outcome<RangeInclusive<i64>> {
    let count = (i128::from(to) - i128::from(from) + 1).max(0);
    REPEATS.check(usize::try_from(count).unwrap_or(usize::MAX), span)?;
    Ok(from..=to)
}

/// The name `stem[index]`, for the index that is written at `span`.
pub fn subscripted(stem: &Name, index: i64, span: Span, locals: &Locals) -> Outcome<Name> {
    if index < 0 {
        let error = Diagnostic::input(format!("an index cannot be negative, but this is {index}"));
        return Err(locals.locate(error, span).into());
    }
    Ok(indexed(stem, index))
}
