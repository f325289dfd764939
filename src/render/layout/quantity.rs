//! The quantities of mechanics, as a file would ask for them.

use crate::expr::quantity::{Argument, Attitude, Cause, LENGTH, Pose, Problem, ResultType, Subject, Variation};
use crate::expr::{BodyId, ConstraintId, Expr, Kind, Name, Quantity, Relation, Written};
use crate::model::{Part, PartKind, System};

/// Bodies and rows that the system lacks print as numbers, so that an error can be shown without one.
pub fn written(quantity: &Quantity, component: usize, system: &System) -> Expr {
    let (signature, arguments) = (quantity.signature(), quantity.arguments());
    let is_scalar = match signature.result {
        ResultType::Scalar | ResultType::Each => true,
        ResultType::Vector(index) => matches!(
            arguments[index],
            Argument::Subject(Subject::Coordinate(_)) | Argument::Attitude(Attitude { is_planar: true, .. })
        ),
        ResultType::Open => component >= LENGTH,
        ResultType::Spatial => system.dimension() == 1,
        ResultType::Axial => system.dimension() < 3,
        ResultType::List(_) | ResultType::Matrix(_) => false,
    };
    let arguments = arguments.into_iter().flat_map(|argument| written_argument(argument, system)).collect();
    let call = Expr::new(Kind::Written(Written::Call(Name::new(signature.name()), arguments)));
    if is_scalar { call } else { indexed(call, component + 1) }
}

/// Of a function of several arguments, as a file would ask for it: by its declared ones, which then get their values.
pub fn partial_derivative(name: &Name, orders: &[u32], arguments: &[Expr], system: &System) -> Expr {
    let is_variable = |(index, own): (usize, &Expr)| {
        matches!(own.kind(), Kind::Symbol(_) | Kind::Time) && !arguments[..index].contains(own)
    };
    let declared = system
        .functions
        .iter()
        .find(|own| own.name == *name)
        .filter(|_| !arguments.iter().enumerate().all(is_variable));
    let variables = declared.map_or(arguments, |own| &own.arguments);
    let by = variables.iter().zip(orders).flat_map(|(own, order)| std::iter::repeat_n(own.clone(), *order as usize));
    let derivative = by.fold(Expr::unspecified(name, variables.to_vec()), |of, by| {
        Expr::new(Kind::Written(Written::Call(Name::new("diff"), vec![of, by])))
    });
    let values: Vec<Expr> =
        variables.iter().zip(arguments).filter(|(a, b)| a != b).map(|(a, b)| equation(a, b)).collect();
    if values.is_empty() { derivative } else { Expr::new(Kind::Written(Written::Where(derivative, values))) }
}

/// None for one that a file would leave out.
fn written_argument(argument: Argument, system: &System) -> Vec<Expr> {
    let body = |id: BodyId| system.bodies.get(id).map_or(Expr::number(id.index() + 1), |it| Expr::symbol(&it.name));
    let row = |id: ConstraintId| match system.row(id) {
        Some(known) => known.component.into_iter().fold(Expr::symbol(&known.name), indexed),
        None => Expr::number(id.index() + 1),
    };
    vec![match argument {
        Argument::Body(id) | Argument::Bodies(Some(id)) | Argument::Subject(Subject::Body(id)) => body(id),
        Argument::Attitude(attitude) | Argument::Pose(Pose { attitude, .. }) => Expr::symbol(&attitude.name),
        Argument::Location(location) => Expr::vector(location.0),
        Argument::Outline(outline) => {
            Expr::new(Kind::Written(Written::Call(Name::new(outline.figure.name()), outline.sizes)))
        }
        part @ (Argument::Link(_) | Argument::Spring(_) | Argument::Touch(_) | Argument::Friction(_)) => {
            return system
                .parts
                .iter()
                .filter(|own| is_of(&part, own))
                .take(1)
                .map(|own| Expr::symbol(&own.name))
                .collect();
        }
        Argument::Constraint(id) => row(id),
        Argument::Intermittent(id) | Argument::Cause(Cause::Impact(id)) => {
            system.intermittent.get(id).map_or(Expr::number(id.index() + 1), |own| Expr::symbol(&own.name))
        }
        Argument::Cause(Cause::Blow(blow)) => Expr::symbol(&blow.name),
        Argument::Constraints(Some(rows)) => match system.row(rows[0]) {
            Some(known) if rows.len() > 1 => Expr::symbol(&known.name),
            _ => row(rows[0]),
        },
        Argument::Coordinate(name)
        | Argument::Mounted(crate::expr::quantity::Mounted(name))
        | Argument::Subject(Subject::Coordinate(name))
        | Argument::Variation(Variation { coordinate: name, .. }) => Expr::symbol(&name),
        Argument::Subjects(mut all) if all.len() == 1 => {
            return written_argument(Argument::Subject(all.remove(0)), system);
        }
        Argument::Constraints(None) | Argument::Bodies(None) | Argument::Subjects(_) => return Vec::new(),
        Argument::BodyVector(vector) => Expr::vector(vector.0),
        Argument::Position(position) => position.0,
        Argument::Equation(own) if own.left.kind().as_mode().is_some() && own.right.is_integer(1) => own.left,
        Argument::Equation(own) => equation(&own.left, &own.right),
        Argument::Problem(Problem { equations, unknowns, guesses }) => {
            let (left, right) = equations.into_iter().map(|own| (own.left, own.right)).unzip();
            let guessed = |(index, unknown): (usize, Expr)| match guesses.get(index) {
                Some(guess) => Expr::new(Kind::Written(Written::Relation(unknown, Relation::About, guess.clone()))),
                None => unknown,
            };
            let unknowns = Expr::vector(unknowns.into_iter().enumerate().map(guessed).collect());
            return vec![equation(&Expr::vector(left), &Expr::vector(right)), unknowns];
        }
        Argument::Values(values) => return values.0.iter().map(|own| equation(&own.left, &own.right)).collect(),
        Argument::Unknown(unknown) => unknown.0,
        Argument::Steady(state) => {
            let speeds = state.speeds.iter().map(|(name, value)| equation(&Expr::symbol(name).rate(), value));
            return state
                .positions
                .iter()
                .map(|(name, value)| equation(&Expr::symbol(name), value))
                .chain(speeds)
                .collect();
        }
        Argument::Expansion(own) => equation(&own.variable, &own.centre),
        Argument::Count(None) | Argument::OverOrTime(None) => return Vec::new(),
        Argument::Over(over) | Argument::OverOrTime(Some(over)) => over.0,
        Argument::End(end) => end.0,
        Argument::Order(order) | Argument::Count(Some(order)) => Expr::number(order.0),
        Argument::Operand(operand) => operand.0,
        Argument::Operands(operands) => Expr::vector(operands.0),
        Argument::Coordinates(names) => return names.0.iter().map(Expr::symbol).collect(),
        Argument::Square(matrix) => Expr::vector(matrix.0.clone()).in_rows(matrix.size()),
    }]
}

fn is_of(argument: &Argument, part: &Part) -> bool {
    match (argument, &part.kind) {
        (Argument::Link(link), PartKind::Rod(own) | PartKind::String(own)) => link == own,
        (Argument::Spring(spring), PartKind::Spring(own)) => spring == own,
        (Argument::Touch(touch), PartKind::Contact { touch: own, .. }) => touch == own,
        (Argument::Friction(friction), _) => part.friction() == Some(friction),
        _ => false,
    }
}

fn indexed(vector: Expr, index: usize) -> Expr {
    Expr::new(Kind::Written(Written::Index(vector, Expr::number(index))))
}

fn equation(left: &Expr, right: &Expr) -> Expr {
    Expr::new(Kind::Written(Written::Relation(left.clone(), Relation::Equal, right.clone())))
}
