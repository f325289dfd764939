//! Forces of constraint, as DGᵀΛ. What a position builds in has no multiplier, and is found by Newton's second law.

use super::inputs::Inputs;
use crate::algebra::{Budget, Substitution, SymbolKind, Value};
use crate::diagnostic::Diagnostic;
use crate::expr::quantity::{Kinematic, Reactions, Subject};
use crate::expr::{BodyId, ConstraintId, Expr, Frame, Name, Quantity};
use crate::mechanics::constraints::PROOF_WORK;
use crate::mechanics::failure::{Failure, Outcome, listed, undecided};
use crate::mechanics::kinematics::Variables;
use crate::model::{ConstraintKind, LoadTarget, Transmission, Undirected, centres_in};

pub fn meaning(inputs: Inputs, quantity: &Reactions) -> Outcome<Vec<Value>> {
    let system = inputs.kinematics.system;
    let total = |name: &Name| of_rows(inputs, system.incidence.rows_with(name), &Subject::Coordinate(name.clone()));
    Ok(match quantity {
        Reactions::Multiplier { constraint } => vec![multiplier(inputs, *constraint)],
        Reactions::Reaction { of: None, on: Subject::Coordinate(name) } => total(name)?,
        Reactions::Reaction { of: None, on: Subject::Body(body) } => match system.incidence.cartesian(*body) {
            Some(names) => names.into_iter().map(total).collect::<Outcome<Vec<_>>>()?.concat(),
            None => by_second_law(inputs, *body)?,
        },
        Reactions::Reaction { of: Some(rows), on } => of_rows(inputs, rows, on)?,
        Reactions::Normal { constraint, on } => vec![normal(inputs, *constraint, on)?],
        Reactions::Tension { constraint, on } => {
            let normal = normal(inputs, *constraint, on)?;
            vec![if system.constraints[*constraint].kind == ConstraintKind::OneSided { normal } else { -&normal }]
        }
        Reactions::Power => vec![inputs.constraints()?.power()],
    })
}

impl From<Undirected> for Failure {
    fn from(_: Undirected) -> Self {
        Diagnostic::input("the file does not say where a force on this body acts, or which way").into()
    }
}

fn multiplier(inputs: Inputs, row: ConstraintId) -> Value {
    inputs.kinematics.variables.multipliers[row.index()].into()
}

fn of_rows(inputs: Inputs, rows: &[ConstraintId], on: &Subject) -> Outcome<Vec<Value>> {
    let gradients = rows.iter().map(|row| row_gradient(inputs, *row, on)).collect::<Outcome<Vec<_>>>()?;
    let along =
        |axis: usize| rows.iter().zip(&gradients).map(|(row, own)| &multiplier(inputs, *row) * &own[axis]).sum();
    Ok((0..gradients.first().map_or(1, Vec::len)).map(along).collect())
}

/// λ ‖∇G‖, which must be the same on all of these.
fn normal(inputs: Inputs, row: ConstraintId, on: &[Subject]) -> Outcome<Value> {
    // The row of a part has a gradient of unit length for each thing that it acts on directly.
    if on.is_empty() {
        return Ok(multiplier(inputs, row));
    }
    let (kinematics, constraints) = (inputs.kinematics, inputs.constraints()?);
    let squares = on.iter().map(|on| gradient_square(inputs, &row_gradient(inputs, row, on)?));
    let squares = squares.collect::<Outcome<Vec<_>>>()?;
    let agree =
        squares[1..].iter().map(|other| constraints.is_zero(&(other - &squares[0]))).collect::<Option<Vec<_>>>();
    if agree.ok_or_else(|| undecided("this force is the same on each body"))?.contains(&false) {
        let (system, label) = (kinematics.system, kinematics.system.constraints[row].label());
        let message =
            format!("the force of `{label}` differs between {}", listed(on.iter().map(|on| system.name_of(on))));
        let hint =
            format!("say on which, as in `normal({label}, {0})` or `tension({label}, {0})`", system.name_of(&on[0]));
        return Err(Diagnostic::input(message).hint(hint).into());
    }
    Ok(&multiplier(inputs, row) * &squares[0].sqrt(&kinematics.assumed)?)
}

/// On the constraints, where that of a rod is a constant.
fn gradient_square(inputs: Inputs, gradient: &[Value]) -> Outcome<Value> {
    let squares = gradient.iter().map(|slope| Ok(inputs.kinematics.in_chart(slope)?.pow(2)));
    Ok(inputs.constraints()?.locus.shorten(&squares.sum::<Outcome<Value>>()?))
}

pub fn gradient_length(inputs: Inputs, gradient: &[Value]) -> Outcome<Value> {
    Ok(gradient_square(inputs, gradient)?.sqrt(&inputs.kinematics.assumed)?)
}

pub fn row_gradient(inputs: Inputs, row: ConstraintId, on: &Subject) -> Outcome<Vec<Value>> {
    let system = inputs.kinematics.system;
    let entry = |name: &Name| inputs.value(&Expr::jacobian(row, name));
    match on {
        Subject::Coordinate(name) => Ok(vec![entry(name)?]),
        Subject::Body(body) => match system.incidence.cartesian(*body) {
            Some(names) => names.into_iter().map(entry).collect(),
            None => {
                let constraint = &system.constraints[row];
                let through = system.incidence.of_row(&constraint.by_name, *body)?;
                gradient(inputs, &constraint.by_name, *body, &through, constraint.kind == ConstraintKind::Velocity)
            }
        },
    }
}

/// (m r′)′ less the applied forces, which is what Lagrange's equations say of a mass that varies with time.
fn by_second_law(inputs: Inputs, id: BodyId) -> Outcome<Vec<Value>> {
    let system = inputs.kinematics.system;
    let body = &system.bodies[id];
    let mass = inputs.value(&body.mass)?;
    if mass.has(SymbolKind::Coordinate) && body.exchange.is_none() {
        let message =
            format!("the mass of `{}` varies with the coordinates, so its reaction has no one direction", body.name);
        return Err(Diagnostic::input(message)
            .hint("give it a coordinate for each axis, and write its path as a constraint")
            .into());
    }
    let weight = system.gravity.iter().map(|field| Ok(&mass * &inputs.value(field)?));
    let mut applied = vec![weight.collect::<Outcome<Vec<_>>>()?];
    let gain = inputs.kinematics.rate(&mass)?;
    applied.push(
        body.exchange.iter().flatten().map(|velocity| Ok(&gain * &inputs.value(velocity)?)).collect::<Outcome<_>>()?,
    );
    for (terms, by_speed) in [(&system.potential, false), (&system.dissipation, true)] {
        for term in terms {
            let through = system.incidence.of_load(std::slice::from_ref(&term.by_name), id)?;
            applied.push(gradient(inputs, &term.by_name, id, &through, by_speed)?.iter().map(|slope| -slope).collect());
        }
    }
    for load in &system.loads {
        let through = system.incidence.of_load(&load.by_name, id)?;
        for (point, force) in load.by_name.iter().zip(&load.value) {
            let force = inputs.value(force)?;
            applied.push(
                gradient(inputs, point, id, &through, matches!(load.on, LoadTarget::Velocity(_)))?
                    .iter()
                    .map(|slope| slope * &force)
                    .collect(),
            );
        }
    }
    let component = |(axis, position): (usize, &Expr)| {
        let momentum = &mass * &inputs.kinematics.rate(&inputs.value(position)?)?;
        Ok(&inputs.kinematics.rate(&momentum)? - &applied.iter().filter_map(|force| force.get(axis).cloned()).sum())
    };
    body.position.iter().enumerate().map(component).collect()
}

/// By the position of a body's centre, or by its velocity.
fn gradient(
    inputs: Inputs,
    by_name: &Expr,
    body: BodyId,
    through: &Transmission,
    by_speed: bool,
) -> Outcome<Vec<Value>> {
    let system = inputs.kinematics.system;
    let along = |name: &Name| slope(inputs, by_name, &Expr::symbol(name), by_speed);
    let mut gradient = vec![Value::default(); system.bodies[body].position.len()];
    match through {
        Transmission::Nothing => {}
        Transmission::Components(names) => {
            gradient =
                names.iter().map(|name| name.as_ref().map_or(Ok(Value::default()), along)).collect::<Outcome<_>>()?;
        }
        Transmission::Block { coordinates, components } => {
            let entry = |name: &Name, (body, axis): &(BodyId, usize)| {
                inputs.value(&system.bodies[*body].position[*axis].clone().partial(Expr::symbol(name), Frame::Model))
            };
            let row = |name| components.iter().map(|component| entry(name, component)).collect();
            let matrix: Vec<Vec<Value>> = coordinates.iter().map(row).collect::<Outcome<_>>()?;
            let whole = Value::determinant(&matrix, Budget::of(PROOF_WORK))?;
            if whole.is_zero() {
                let name = &system.bodies[body].name;
                let message = format!("`{name}` has no gradient: its coordinates do not move it in every direction");
                return Err(Diagnostic::input(message).into());
            }
            for (column, (_, axis)) in components.iter().enumerate().filter(|(_, (own, _))| *own == body) {
                let mut replaced = matrix.clone();
                for (row, name) in replaced.iter_mut().zip(coordinates) {
                    row[column] = along(name)?;
                }
                gradient[*axis] = Value::determinant(&replaced, Budget::of(PROOF_WORK))?.over(&whole)?;
            }
        }
    }
    if centres_in(by_name).contains(&body) {
        for (axis, component) in gradient.iter_mut().enumerate() {
            *component =
                &*component + &slope(inputs, by_name, &Expr::component(Kinematic::Centre { body }, axis), by_speed)?;
        }
    }
    Ok(gradient)
}

/// The derivative by one node, or by its rate, with every other node that stands for a position held.
fn slope(inputs: Inputs, by_name: &Expr, moved: &Expr, by_speed: bool) -> Outcome<Value> {
    if !by_name.contains(|kind| kind.as_quantity().is_some_and(Quantity::names_a_body)) {
        let by = if by_speed { moved.clone().rate() } else { moved.clone() };
        return inputs.value(&by_name.clone().partial(by, Frame::Model));
    }
    // δ (t − τ) at τ = t moves a velocity by δ and leaves the position.
    let [shift, instant] = ["·shift", "·instant"].map(|name| Variables::constant(&Name::new(name)));
    let change = if by_speed { shift.plain() * (Expr::time() - instant.plain()) } else { shift.plain() };
    let shifted = by_name.replace(|node| (node == moved).then(|| node.clone() + change.clone()));
    let kinematics = inputs.kinematics;
    let slope = inputs.value(&shifted)?.partial(shift, &kinematics.assumed)?;
    let back = [(shift, Value::default()), (instant, kinematics.variables.time.into())];
    Ok(Substitution::new(&kinematics.assumed, back).apply(&slope)?)
}
