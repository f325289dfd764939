//! The quantities of mechanics, as a file would ask for them.

use crate::expr::{Expr, Kind, Name, Quantity, Relation, Written};
use crate::model::{Shape, System};

/// Places that the system lacks print as numbers, so that an error can be shown without one.
pub fn written(quantity: &Quantity, system: &System) -> Expr {
    let constraint = |place: &usize| match system.constraints.get(*place) {
        Some(known) => known.component.into_iter().fold(Expr::symbol(&known.name), indexed),
        None => Expr::number(place + 1),
    };
    match quantity {
        Quantity::Kinetic => call("kinetic", []),
        Quantity::Potential => call("potential", []),
        Quantity::Power => call("power", []),
        Quantity::Rank => call("rank", []),
        Quantity::AngularVelocity { body, axis } => {
            let known = system.bodies.get(*body);
            let whole = call("angular_velocity", [known.map_or(Expr::number(body + 1), |it| Expr::symbol(&it.name))]);
            let is_planar = known.is_some_and(|body| matches!(body.shape, Shape::Planar { .. }));
            if is_planar { whole } else { indexed(whole, axis + 1) }
        }
        Quantity::Mass(row, column) => call("mass", [Expr::symbol(row), Expr::symbol(column)]),
        Quantity::Force(coordinate) => call("force", [Expr::symbol(coordinate)]),
        Quantity::GeneralizedForce(coordinate, _) => call("generalized_force", [Expr::symbol(coordinate)]),
        Quantity::Jacobian(row, coordinate) => call("jacobian", [constraint(row), Expr::symbol(coordinate)]),
        Quantity::Gram(row, column) => call("gram", [constraint(row), constraint(column)]),
        Quantity::Pull(row) => call("pull", [constraint(row)]),
        Quantity::Multiplier(row) => call("multiplier", [constraint(row)]),
        Quantity::Steepness { constraint: row, squares } => match squares.first() {
            Some((_, square)) => Expr::call(crate::expr::Function::Sqrt, square.clone()),
            None => call("steepness", [constraint(row)]),
        },
        Quantity::Solve { residual, unknown } => call("solve", [equation(residual, &Expr::number(0)), unknown.clone()]),
        Quantity::Mode { equilibrium, place } => {
            let pose = equilibrium.iter().map(|(name, value)| equation(&Expr::symbol(name), value));
            indexed(call("modes", pose), place + 1)
        }
    }
}

fn call(name: &str, arguments: impl IntoIterator<Item = Expr>) -> Expr {
    Expr::new(Kind::Written(Written::Call(Name::new(name), arguments.into_iter().collect())))
}

fn indexed(vector: Expr, index: usize) -> Expr {
    Expr::new(Kind::Written(Written::Index(vector, Expr::number(index))))
}

fn equation(left: &Expr, right: &Expr) -> Expr {
    Expr::new(Kind::Written(Written::Relation(left.clone(), Relation::Equal, right.clone())))
}
