//! Numbers followed by declared names that also spell a unit: `200 g`, `9.81 m/s^2`.

use super::suspicion::{Measured, Review};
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
            let Some(count @ 1..) = factors.iter().position(|(_, factor)| factor.any(&is_named)) else { continue };
            let words = factors[count].1.span.to(factors[factors.len() - 1].1.span);
            let index = |offset: usize| run.items.partition_point(|item| item.span.start < offset);
            let (from, to) = (index(words.start), index(words.end));
            // A product in brackets has been looked at in its own run.
            let starts_with_word = run
                .items
                .get(from)
                .is_some_and(|item| item.span.start == words.start && matches!(item.token, Token::Word(_)));
            if from == 0 || !starts_with_word || matches!(run.items[from - 1].token, Token::Operator(_)) {
                continue;
            }
            if let Some(unit) = bare_unit(&run.items[from..to]) {
                let product = self.spelt_apart(&factors[count..]);
                let measured = Measured { span: factors[0].1.span.to(words), words, unit, product, is_given: false };
                self.found.measures.insert(factors[count].1.span, measured);
            }
        }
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
