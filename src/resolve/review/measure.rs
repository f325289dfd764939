//! Numbers followed by declared names that also spell a unit: `200 g`, `9.81 m/s^2`.

use std::ops::Range;

use super::suspicion::{Measured, Review};
use crate::diagnostic::Span;
use crate::resolve::symbols::Role;
use crate::resolve::tree::{Link, Node, Tree};
use crate::syntax::{Run, Token};
use crate::units::bare_unit;

impl Review<'_> {
    /// Looks at each term of `tree`, which was read from `run`.
    pub fn measures(&mut self, run: &Run, tree: &Tree) {
        for term in tree.terms() {
            let Node::Product(factors) = &term.node else { continue };
            let is_named = |part: &Tree| {
                matches!(part.node, Node::Builtin(..) | Node::Measurement(..))
                    || self.scope.role_of(part).is_some_and(|role| role != Role::Pi)
            };
            let leading = factors.iter().position(|(_, factor)| factor.any(&is_named)).filter(|count| *count > 0);
            let is_number =
                |(link, factor): &(Link, Tree)| *link != Link::Over && matches!(factor.node, Node::Number(..));
            let last = factors[..factors.len() - 1].iter().rposition(is_number);
            // The numbers lead the term, or one follows other factors, as in `F * 3 m`.
            let mut numbers = leading.map(|count| 0..count).into_iter().chain(last.map(|place| place..place + 1));
            let found = numbers.find_map(|numbers| self.measured(run, factors, numbers));
            self.found.measures.extend(found);
        }
    }

    /// With the place of the first word, if the factors after these numbers spell a unit.
    fn measured(&self, run: &Run, factors: &[(Link, Tree)], numbers: Range<usize>) -> Option<(Span, Measured)> {
        let first = factors[numbers.end].1.span;
        let words = first.to(factors[factors.len() - 1].1.span);
        let index = |offset: usize| run.items.partition_point(|item| item.span.start < offset);
        let (from, to) = (index(words.start), index(words.end));
        // A product in brackets has been looked at in its own run.
        let starts_with_word = run
            .items
            .get(from)
            .is_some_and(|item| item.span.start == words.start && matches!(item.token, Token::Word(_)));
        if from == 0 || !starts_with_word || matches!(run.items[from - 1].token, Token::Operator(_)) {
            return None;
        }
        let (unit, product) = (bare_unit(&run.items[from..to])?, self.spelt_apart(&factors[numbers.end..]));
        let span = factors[numbers.start].1.span.to(words);
        Some((first, Measured { span, words, unit, product, factors_before: numbers.start, is_given: false }))
    }

    fn spelt_apart(&self, factors: &[(Link, Tree)]) -> String {
        let spelt = |(link, factor): &(Link, Tree)| {
            let text = match &factor.node {
                Node::Name(name) => name.to_string(),
                _ => self.scope.quote(factor.span),
            };
            format!(" {} {text}", if *link == Link::Over { '/' } else { '*' })
        };
        factors.iter().map(spelt).collect()
    }
}
