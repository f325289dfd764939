//! Claims.

use rug::Rational;
use rug::ops::Pow;

use crate::diagnostic::Span;
use crate::expr::{Expr, Kind, Name, Relation, Written};
use crate::model::builder::{Builder, Outcome, Stop, advise, refuse};
use crate::model::read::{Node, Tree};
use crate::model::{Assertion, Claim, Property};
use crate::syntax::spelling::nearest;
use crate::syntax::{Chain, Item, Run, Token};

const PROPERTIES: [&str; 3] = ["conserved", "holonomic", "scleronomic"];
const CLAIMS: &str =
    "a claim is `A = B`, `A >= B`, `A <= B`, `A ~= 0.84`, `conserved(E)`, `holonomic` or `scleronomic`";

impl Builder<'_> {
    pub(super) fn expect(&mut self, negated: bool, claim: &Chain, given: &[Chain], span: Span) -> Outcome<()> {
        let given = self.attempt(|builder| builder.given(given));
        let (assertion, written) = match &claim.rest[..] {
            [] => self
                .property(&claim.first)
                .map(|(property, written)| (Assertion::Has { property, negated }, written))?,
            [_] if negated => {
                return refuse("`not` goes with `conserved(…)`, `holonomic` or `scleronomic` alone", claim.span);
            }
            [(relation, right)] => {
                let (left, right) = self.read_both(&claim.first, right)?;
                (self.comparison(&left, *relation, &right)?, self.written_relation(&left, *relation, &right)?)
            }
            _ => return advise("a claim has two sides", claim.span, "write an `expect` for each relation"),
        };
        self.system.claims.push(Claim { assertion, written, given: given.ok_or(Stop::Reported)?, span });
        Ok(())
    }

    fn property(&mut self, run: &Run) -> Outcome<(Property, Expr)> {
        let Some((Item { token: Token::Word(word), .. }, rest)) = run.items.split_first() else {
            return advise("this is not a claim", run.span, CLAIMS);
        };
        let argument = match rest {
            [Item { token: Token::Round(arguments), .. }] if arguments.len() == 1 => arguments[0].as_run(),
            _ => None,
        };
        let (property, arguments) = match (word.text.as_str(), argument) {
            ("holonomic", _) if rest.is_empty() => (Property::Holonomic, Vec::new()),
            ("scleronomic", _) if rest.is_empty() => (Property::Scleronomic, Vec::new()),
            ("conserved", Some(argument)) => {
                let tree = self.read(argument)?;
                (Property::Conserved(self.lower(&tree)?.into_expr()), vec![self.written(&tree)?])
            }
            ("nonholonomic" | "non", _) => return advise("this is not a claim", run.span, "write `not holonomic`"),
            ("rheonomic", _) => return advise("this is not a claim", run.span, "write `not scleronomic`"),
            (text, _) => {
                let hint = nearest(text, PROPERTIES).map_or(CLAIMS.into(), |near| format!("did you mean `{near}`?"));
                return advise("this is not a claim", run.span, hint);
            }
        };
        Ok((property, Expr::new(Kind::Written(Written::Call(Name::new(&word.text), arguments)))))
    }

    fn comparison(&mut self, left: &Tree, relation: Relation, right: &Tree) -> Outcome<Assertion> {
        let span = left.span.to(right.span);
        let (a, b) = self.sides(left, right)?;
        let length = a.len();
        let (a, b) = (a.into_expr(), b.into_expr());
        match relation {
            Relation::Equal => Ok(Assertion::Equal(a, b)),
            Relation::AtLeast | Relation::AtMost if length > 1 => {
                refuse("an inequality compares scalars, but these are vectors", span)
            }
            Relation::AtLeast => Ok(Assertion::AtLeast { greater: a, lesser: b }),
            Relation::AtMost => Ok(Assertion::AtLeast { greater: b, lesser: a }),
            Relation::About => {
                let tolerances = match &right.node {
                    Node::Vector(parts) => parts.iter().map(tolerance).collect::<Outcome<_>>()?,
                    _ => vec![tolerance(right)?; length],
                };
                Ok(Assertion::About { value: a, target: b, tolerances })
            }
            Relation::Less | Relation::Greater => {
                advise("a strict bound cannot be checked", span, "write `>=` or `<=`")
            }
            Relation::NotEqual => advise("this is not a claim", span, CLAIMS),
        }
    }
}

/// Half a unit of the last digit written.
fn tolerance(number: &Tree) -> Outcome<Rational> {
    match &number.node {
        Node::Number(literal) if literal.last_place.is_some() || literal.value.is_integer() => {
            Ok(Rational::from(10).pow(literal.last_place.unwrap_or(0)) / 2)
        }
        Node::Negated(inner) => tolerance(inner),
        // π to 30 places is ample for the width of a tolerance.
        Node::Degrees(inner) => {
            let pi = Rational::from((3_141_592_653_589_793_238_462_643_383_279_u128, 10_u128.pow(30)));
            Ok(tolerance(inner)? * pi / 180)
        }
        _ => advise(
            "`~=` compares with the digits of a number",
            number.span,
            "put a number such as `0.841` on the right, or use `=`",
        ),
    }
}
