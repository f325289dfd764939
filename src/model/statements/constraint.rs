//! Constraints and assumed ranges.

use crate::expr::{Expr, Kind, Name, Relation, Written};
use crate::model::Duty;
use crate::model::facts::{Degree, Uses};
use crate::model::lower::{Lowerer, Slot, Value};
use crate::model::system::{Assumption, Constraint, ConstraintKind};
use crate::resolve::{Comparison, Outcome, Relations, Statement, WrittenTurn, advise, refuse};

/// Its rows, each with the coordinates that it involves.
pub fn constraint(
    lowerer: &mut Lowerer,
    name: &Name,
    comparison: &Comparison,
) -> Outcome<Vec<(Constraint, Vec<Name>)>> {
    let &Comparison { ref left, relation, ref right, span } = comparison;
    let functions = functions(lowerer, comparison)?;
    lowerer.check_terms(Slot::geometric("a constraint").and(Uses::SPEED), functions.parts(), &[left, right])?;
    if !functions.is_scalar() && relation != Relation::Equal {
        return refuse("an inequality compares scalars, but these are vectors", span);
    }
    let kinds = functions.parts().iter().map(|function| kind(lowerer, function, comparison));
    let kinds = kinds.collect::<Outcome<Vec<_>>>()?;
    if !lowerer.uses_of(functions.parts()).any(Uses::COORDINATE) {
        let hint = "give parameters their values in a `case`, and their ranges with `assume`";
        return advise(format!("`{name}` constrains no coordinate"), span, hint);
    }
    let written = lowerer.written_relation(left, relation, right)?;
    let by_name = lowerer.by_name(&functions, |lowerer| self::functions(lowerer, comparison))?;
    let row = |(index, kind): (usize, ConstraintKind)| {
        let (function, by_name) = (functions.parts()[index].clone(), by_name.parts()[index].clone());
        let (coordinates, component) =
            (lowerer.coordinates_in([&function]), (!functions.is_scalar()).then_some(index + 1));
        let (name, written, span) = (name.clone(), written.clone(), lowerer.instance.span);
        (Constraint { name, component, kind, duty: Duty::Always, function, by_name, written, span }, coordinates)
    };
    Ok(kinds.into_iter().enumerate().map(row).collect())
}

/// A row for each quaternion of the statement in hand that coordinates are left to keep at unit length.
pub fn unit_lengths(lowerer: &mut Lowerer) -> Outcome<Vec<(Constraint, Vec<Name>)>> {
    let (instance, mut rows) = (lowerer.instance, Vec::new());
    let (Statement::Body(fields) | Statement::Frame(fields), Some(name)) = (&*instance.statement, &instance.name)
    else {
        return Ok(rows);
    };
    for turn in fields.rotation.iter().flat_map(|own| &own.turns) {
        let WrittenTurn::Quaternion(trees) = turn else { continue };
        let parts = trees.iter().map(|tree| lowerer.scalar(tree)).collect::<Outcome<Vec<_>>>()?;
        let (bare, coordinates) =
            (parts.iter().filter(|part| part.as_symbol().is_some()), lowerer.coordinates_in(&parts));
        if !bare.clone().any(|part| coordinates.iter().any(|own| Some(own) == part.as_symbol())) {
            continue;
        }
        let (square, one) = (Expr::sum(parts.iter().map(|part| part.clone().squared())), Expr::number(1));
        let (function, written) =
            (square.clone() - one.clone(), Expr::new(Kind::Written(Written::Relation(square, Relation::Equal, one))));
        let (name, kind, span) = (Name::subscripted("unit", name), ConstraintKind::Position, instance.span);
        let by_name = function.clone();
        rows.push((
            Constraint { name, component: None, kind, duty: Duty::Always, function, by_name, written, span },
            coordinates,
        ));
    }
    Ok(rows)
}

/// Each G.
fn functions(lowerer: &mut Lowerer, Comparison { left, relation, right, .. }: &Comparison) -> Outcome<Value> {
    let (a, b) = lowerer.sides(left, right)?;
    Ok(if *relation == Relation::AtMost { b.zip(&a, |b, a| b - a) } else { a.zip(&b, |a, b| a - b) })
}

fn kind(lowerer: &mut Lowerer, function: &Expr, comparison: &Comparison) -> Outcome<ConstraintKind> {
    let &Comparison { ref left, relation, ref right, span } = comparison;
    match (lowerer.memory.facts.degree(function, Uses::SPEED), relation) {
        (Degree::Constant, Relation::Equal) => Ok(ConstraintKind::Position),
        (Degree::Constant, _) => Ok(ConstraintKind::OneSided),
        (Degree::Linear, Relation::Equal) => Ok(ConstraintKind::Velocity),
        (Degree::Linear, _) => {
            advise("a one-sided constraint cannot hold speeds", span, "write an equation for the time that it acts")
        }
        (Degree::Nonlinear, _) => advise(
            "a velocity constraint must be linear in the speeds",
            lowerer.nonlinear_term(&[left, right], Uses::SPEED).unwrap_or(span),
            "each term may have one speed as a factor, as in `x' sin θ = y' cos θ`",
        ),
    }
}

/// One for each relation of the chain.
pub fn assumption(lowerer: &mut Lowerer, chain: &Relations) -> Outcome<Vec<Assumption>> {
    let (slot, span) = (Slot::geometric("an assumption").and(Uses::CHART | Uses::SPEED | Uses::INITIAL), chain.span);
    let mut left = lowerer.scalar_in(slot, &chain.first)?;
    let mut all = Vec::new();
    for (relation, tree) in &chain.rest {
        let right = lowerer.scalar_in(slot, tree)?;
        let is_rising = matches!(relation, Relation::Less | Relation::AtMost);
        let (lesser, greater) = if is_rising { (left, right.clone()) } else { (right.clone(), left) };
        let strict = matches!(relation, Relation::Less | Relation::Greater);
        if lowerer.rational(&(greater.clone() - lesser.clone())).is_some_and(|room| room < 0 || (strict && room == 0)) {
            return refuse("this assumption is false", span);
        }
        let uses = lowerer.uses(&lesser) | lowerer.uses(&greater);
        if uses.any(Uses::INITIAL) && uses.any(Uses::MOTION) {
            return refuse("an assumption is on the start or on every instant, and not on both", span);
        }
        all.push(Assumption { lesser, greater, strict, span });
        left = right;
    }
    Ok(all)
}
