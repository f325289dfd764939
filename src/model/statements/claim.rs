//! Claims.

use rug::Rational;
use rug::ops::Pow;

use crate::expr::quantity::LENGTH;
use crate::expr::{Expr, Kind, Name, Relation, Written};
use crate::model::lower::Lowerer;
use crate::model::question::{Assertion, Claim, Property};
use crate::resolve::{self, Clause, Comparison, Node, Outcome, Stop, Tree, advise, refuse};

pub fn claim(lowerer: &mut Lowerer, claim: Option<&resolve::Claim>, given: &Clause) -> Outcome<Claim> {
    let is_rounded = matches!(claim, Some(resolve::Claim::Comparison(Comparison { relation: Relation::About, .. })));
    let given = lowerer.attempt(|lowerer| if is_rounded { lowerer.given_in_full(given) } else { lowerer.given(given) });
    let has = |property, negated: &bool, word: &str, arguments| {
        (
            Assertion::Has { property, negated: *negated },
            Expr::new(Kind::Written(Written::Call(Name::new(word), arguments))),
        )
    };
    let (assertion, written) = match claim.ok_or(Stop::Reported)? {
        resolve::Claim::Holonomic { negated } => has(Property::Holonomic, negated, "holonomic", Vec::new()),
        resolve::Claim::Scleronomic { negated } => has(Property::Scleronomic, negated, "scleronomic", Vec::new()),
        resolve::Claim::Conserved { value, negated } => has(
            Property::Conserved(lowerer.lower(value)?.into_expr()),
            negated,
            "conserved",
            vec![lowerer.written(value)?],
        ),
        resolve::Claim::Holds { truth, negated } => {
            (Assertion::Holds { truth: lowerer.scalar(truth)?, negated: *negated }, lowerer.written(truth)?)
        }
        resolve::Claim::Comparison(sides) => {
            (comparison(lowerer, sides)?, lowerer.written_relation(&sides.left, sides.relation, &sides.right)?)
        }
    };
    let claim =
        Claim { assertion, written, given: given.ok_or(Stop::Reported)?, phase: None, span: lowerer.instance.span };
    let given = lowerer.at_impact(claim.exprs(), claim.given.clone(), claim.span)?;
    Ok(Claim { phase: lowerer.system.phase_of(claim.exprs(), &given, false), given, ..claim })
}

fn comparison(lowerer: &mut Lowerer, Comparison { left, relation, right, span }: &Comparison) -> Outcome<Assertion> {
    let (a, b) = lowerer.sides(left, right)?;
    let a = match (a.clone().into_expr().kind().as_whole_list(), relation) {
        (Some(list), Relation::About) if lowerer.system.width_of(list) == 1 && b.check_length(right.span).is_ok() => {
            // A list of another length is refuted by that.
            let (count, numbers) = (b.parts().len(), b.parts().iter().cloned());
            let value =
                Expr::vector((0..count).chain([LENGTH]).map(|index| Expr::component(list.clone(), index)).collect());
            let tolerances = [tolerances(right, count)?, vec![Rational::from((1, 2))]].concat();
            return Ok(Assertion::About {
                value,
                target: Expr::vector(numbers.chain([Expr::number(count)]).collect()),
                tolerances,
            });
        }
        _ => a,
    };
    if *relation != Relation::Equal {
        a.check_length(left.span).and(b.check_length(right.span))?;
    }
    let (is_scalar, length) = (a.is_scalar(), a.parts().len());
    let (a, b) = (a.into_expr(), b.into_expr());
    match relation {
        Relation::Equal => Ok(Assertion::Equal(a, b)),
        Relation::AtLeast | Relation::AtMost if !is_scalar => {
            refuse("an inequality compares scalars, but these are vectors", *span)
        }
        Relation::AtLeast => Ok(Assertion::AtLeast { greater: a, lesser: b }),
        Relation::AtMost => Ok(Assertion::AtLeast { greater: b, lesser: a }),
        Relation::About => Ok(Assertion::About { value: a, target: b, tolerances: tolerances(right, length)? }),
        Relation::Less | Relation::Greater => advise("a strict bound cannot be checked", *span, "write `>=` or `<=`"),
        Relation::NotEqual => advise("this is not a claim", *span, resolve::Claim::KINDS),
    }
}

fn tolerances(numbers: &Tree, length: usize) -> Outcome<Vec<Rational>> {
    match &numbers.unsigned().node {
        Node::Vector(parts) => {
            let each = parts.iter().map(|part| tolerances(part, length / parts.len()));
            Ok(each.collect::<Outcome<Vec<_>>>()?.concat())
        }
        Node::Measurement(inner, unit) => {
            Ok(tolerances(inner, length)?.into_iter().map(|own| own * unit.size()).collect())
        }
        _ => Ok(vec![tolerance(numbers)?; length]),
    }
}

/// Half a unit of the last digit written.
fn tolerance(number: &Tree) -> Outcome<Rational> {
    match &number.node {
        Node::Number(literal) if literal.last_place.is_some() || literal.value.is_integer() => {
            Ok(Rational::from(10).pow(literal.last_place.unwrap_or(0)) / 2)
        }
        Node::Negated(inner) => tolerance(inner),
        Node::Measurement(inner, unit) => Ok(tolerance(inner)? * unit.size()),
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
