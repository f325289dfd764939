//! A total reaction is what the applied forces leave unexplained of the motion, with no use of the multipliers.

use crate::expr::quantity::{Energy, Kinematic, Reactions, Subject};
use crate::expr::{BodyId, ConstraintId, Expr, Frame, Function, Name};
use crate::model::{ConstraintKind, LoadTarget, Transmission, centres_in};
use crate::numeric::compiler::{Compiler, entry_of};
use crate::numeric::graph::{Blank, Id, IfSingular, Images, Node, Variable};

pub fn meaning(compiler: &mut Compiler, quantity: &Reactions) -> Option<Vec<Id>> {
    let system = compiler.system;
    Some(match quantity {
        Reactions::Multiplier { constraint } => {
            system.constraints.get(*constraint)?;
            vec![compiler.multiplier(constraint.index())]
        }
        Reactions::Reaction { of: None, on: Subject::Coordinate(name) } => vec![unbalanced(compiler, name)?],
        Reactions::Reaction { of: None, on: Subject::Body(body) } => match system.incidence.cartesian(*body) {
            Some(names) => names.into_iter().map(|name| unbalanced(compiler, name)).collect::<Option<_>>()?,
            None => unbalanced_on_centre(compiler, *body)?,
        },
        Reactions::Reaction { of: Some(rows), on } => of_rows(compiler, rows, on)?,
        Reactions::Normal { constraint, on } => vec![normal(compiler, *constraint, on.first())?],
        Reactions::Tension { constraint, on } => {
            let normal = normal(compiler, *constraint, on.first())?;
            let pulls_inwards = system.constraints[*constraint].kind == ConstraintKind::OneSided;
            vec![if pulls_inwards { normal } else { compiler.graph.neg(normal) }]
        }
        Reactions::Power => {
            let mut terms = Vec::new();
            for (index, coordinate) in system.coordinates.iter().enumerate() {
                if !system.incidence.rows_with(&coordinate.name).is_empty() {
                    terms.push((unbalanced(compiler, &coordinate.name)?, compiler.leaves(index).1));
                }
            }
            vec![compiler.graph.dot(terms)]
        }
    })
}

/// One entry of M q″ − F.
fn unbalanced(compiler: &mut Compiler, name: &Name) -> Option<Id> {
    let (coordinate, rows) = (compiler.coordinate(name)?, compiler.system.incidence.rows_with(name));
    // A load that holds a reaction must be linear in the multipliers, and is read before there are accelerations.
    let Some(solved) = compiler.solved().filter(|_| !rows.is_empty()) else {
        return of_rows(compiler, rows, &Subject::Coordinate(name.clone()))?.pop();
    };
    let inertia = compiler.inertia();
    let inertial =
        compiler.graph.dot(inertia.mass[coordinate].iter().map(|&(other, mass)| (mass, solved.unknowns[other])));
    let force = compiler.lower(&Expr::quantity(Energy::Force { coordinate: name.clone() }));
    Some(compiler.graph.sub(inertial, force))
}

/// The rate of the body's momentum, less the forces applied to its centre.
fn unbalanced_on_centre(compiler: &mut Compiler, body: BodyId) -> Option<Vec<Id>> {
    let system = compiler.system;
    let (mass, position) =
        (compiler.lower(&system.bodies[body].mass), compiler.lower_all(&system.bodies[body].position));
    let minus_one = compiler.graph.number(-1);
    let mut applied: Vec<(Id, Vec<Id>)> = vec![(mass, compiler.lower_all(&system.gravity))];
    applied.push((compiler.coasting_rate(mass), compiler.lower_all(system.bodies[body].exchange.iter().flatten())));
    for (terms, by_speed) in [(&system.potential, false), (&system.dissipation, true)] {
        for term in terms {
            let transmission = system.incidence.of_load(std::slice::from_ref(&term.by_name), body).ok()?;
            applied.push((minus_one, gradient(compiler, &term.by_name, body, &transmission, by_speed)?));
        }
    }
    for load in &system.loads {
        let transmission = system.incidence.of_load(&load.by_name, body).ok()?;
        for (point, force) in load.by_name.iter().zip(&load.value) {
            applied.push((
                compiler.lower(force),
                gradient(compiler, point, body, &transmission, matches!(load.on, LoadTarget::Velocity(_)))?,
            ));
        }
    }
    let component = |(axis, position): (usize, Id)| {
        let velocity = compiler.coasting_rate(position);
        let momentum = compiler.graph.mul(mass, velocity);
        let rate = compiler.rate(momentum);
        let force = compiler.graph.dot(applied.iter().filter_map(|(weight, along)| Some((*weight, *along.get(axis)?))));
        compiler.graph.sub(rate, force)
    };
    Some(position.into_iter().enumerate().map(component).collect())
}

fn of_rows(compiler: &mut Compiler, rows: &[ConstraintId], on: &Subject) -> Option<Vec<Id>> {
    let mut total = vec![Id::ZERO; 3];
    for row in rows {
        let (multiplier, gradient) = (compiler.multiplier(row.index()), row_gradient(compiler, *row, on)?);
        total = total
            .iter()
            .zip(gradient)
            .map(|(sum, slope)| compiler.graph.dot([(*sum, Id::ONE), (multiplier, slope)]))
            .collect();
    }
    Some(total)
}

fn normal(compiler: &mut Compiler, row: ConstraintId, on: Option<&Subject>) -> Option<Id> {
    // The row of a part is a true distance.
    let Some(on) = on else { return Some(compiler.multiplier(row.index())) };
    let gradient = row_gradient(compiler, row, on)?;
    let square = compiler.graph.dot(gradient.iter().map(|slope| (*slope, *slope)));
    let (multiplier, length) = (compiler.multiplier(row.index()), compiler.graph.call(Function::Sqrt, square));
    Some(compiler.graph.mul(multiplier, length))
}

pub fn row_gradient(compiler: &mut Compiler, row: ConstraintId, on: &Subject) -> Option<Vec<Id>> {
    let (system, jacobian) = (compiler.system, compiler.jacobian());
    let entry = |name: &Name| Some(entry_of(jacobian.get(row.index())?, compiler.coordinate(name)?));
    match on {
        Subject::Coordinate(name) => Some(vec![entry(name)?]),
        Subject::Body(body) => match system.incidence.cartesian(*body) {
            Some(names) => names.into_iter().map(entry).collect(),
            None => {
                let constraint = &system.constraints[row];
                let transmission = system.incidence.of_row(&constraint.by_name, *body).ok()?;
                gradient(
                    compiler,
                    &constraint.by_name,
                    *body,
                    &transmission,
                    constraint.kind == ConstraintKind::Velocity,
                )
            }
        },
    }
}

/// By the position of a body's centre, or by its velocity.
fn gradient(
    compiler: &mut Compiler,
    by_name: &Expr,
    body: BodyId,
    through: &Transmission,
    by_speed: bool,
) -> Option<Vec<Id>> {
    let system = compiler.system;
    let mut gradient = vec![Id::ZERO; system.bodies[body].position.len()];
    let along = |compiler: &mut Compiler, name: &Name| slope(compiler, by_name, &Expr::symbol(name), by_speed);
    match through {
        Transmission::Nothing => {}
        Transmission::Components(names) => {
            for (component, name) in gradient.iter_mut().zip(names) {
                *component = name.as_ref().map_or(Id::ZERO, |name| along(compiler, name));
            }
        }
        Transmission::Block { coordinates, components } => {
            let mut entries = Vec::new();
            for (row, name) in coordinates.iter().enumerate() {
                let by = compiler.lower(&Expr::symbol(name));
                for (column, (body, axis)) in components.iter().enumerate() {
                    let position = compiler.lower(&system.bodies[*body].position[*axis]);
                    entries.push((row, column, compiler.partial(position, by, Frame::Model)));
                }
            }
            let right = coordinates.iter().map(|name| along(compiler, name)).collect();
            let matrix = compiler.graph.matrix(coordinates.len(), components.len(), &entries);
            let forces = compiler.graph.insert(Node::Solve { matrix, right, singular: IfSingular::Test });
            for (column, (_, axis)) in components.iter().enumerate().filter(|(_, (own, _))| *own == body) {
                gradient[*axis] = compiler.graph.entry(forces, column);
            }
        }
    }
    for (axis, component) in gradient.iter_mut().enumerate().filter(|_| centres_in(by_name).contains(&body)) {
        let named = slope(compiler, by_name, &Expr::component(Kinematic::Centre { body }, axis), by_speed);
        *component = compiler.graph.add(*component, named);
    }
    Some(gradient)
}

/// The derivative by one node, or by its rate, with every other node that stands for a position held.
fn slope(compiler: &mut Compiler, by_name: &Expr, moved: &Expr, by_speed: bool) -> Id {
    if !by_name.contains(|kind| kind.as_quantity().is_some_and(|quantity| quantity.names_a_body())) {
        let by = compiler.lower(&if by_speed { moved.clone().rate() } else { moved.clone() });
        let value = compiler.lower(by_name);
        return compiler.partial(value, by, Frame::Model);
    }
    // δ (t − τ) at τ = t moves a velocity by δ and leaves the position.
    let [shift, instant] = [("·shift", Blank::Shift), ("·instant", Blank::Instant)].map(|(name, blank)| {
        let (symbol, node) = (Expr::symbol(&Name::new(name)), compiler.graph.insert(Node::Blank(blank)));
        compiler.remember(symbol.clone(), node);
        (symbol, node)
    });
    let change = if by_speed { shift.0 * (Expr::time() - instant.0) } else { shift.0 };
    let shifted = compiler.lower(&by_name.replace(|node| (node == moved).then(|| node.clone() + change.clone())));
    let graph = &mut compiler.graph;
    let slope = graph.derivative(shifted, &mut Images::of(graph, [(shift.1, Id::ONE)]));
    let time = graph.variable(Variable::Time);
    graph.substitute(slope, &mut Images::of(graph, [(shift.1, Id::ZERO), (instant.1, time)]))
}
