//! The speeds that a system's equations are written in, and its joints.

use serde::{Deserialize, Serialize};

use super::{Constraint, ConstraintKind, Duty, System};
use crate::diagnostic::Span;
use crate::expr::{Expr, Kind, Name};

/// Those of `speeds`, else of the chart, else of the file.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Speeds {
    /// The rate of a coordinate, or a named expression that is linear in such rates.
    pub each: Vec<Expr>,
    /// Of the first `speeds` statement.
    pub declared: Option<Span>,
}

impl Speeds {
    pub fn index(&self, speed: &Expr) -> Option<usize> {
        self.each.iter().position(|own| own == speed)
    }

    pub fn has_names(&self) -> bool {
        self.each.iter().any(|own| matches!(own.kind(), Kind::Named(..)))
    }

    /// Whether the rate of this coordinate is one of them.
    pub fn has_rate_of(&self, coordinate: &Name) -> bool {
        self.each.contains(&Expr::symbol(coordinate).rate())
    }
}

/// As a message shows one of them.
pub fn speed_name(speed: &Expr) -> String {
    match speed.kind() {
        Kind::Rate(coordinate) => format!("{coordinate:?}′"),
        _ => format!("{speed:?}"),
    }
}

/// Where a frame or a body is held by its parent.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Joint {
    pub name: Name,
    /// The model as it reads if the joint gives way: what it holds is shifted and turned by [`Joint::displacements`].
    pub displaced: System,
}

impl Joint {
    /// Along an axis of space.
    pub fn shift(axis: usize) -> Expr {
        Expr::symbol(&Name::subscripted("·shift", axis))
    }

    /// About an axis of space.
    pub fn turn(axis: usize) -> Expr {
        Expr::symbol(&Name::subscripted("·turn", axis))
    }

    /// The shifts, then the turns.
    pub fn displacements() -> impl Iterator<Item = Expr> {
        (0..3).map(Self::shift).chain((0..3).map(Self::turn))
    }
}

impl System {
    pub fn joint(&self, name: &Name) -> Option<&Joint> {
        self.joints.iter().find(|own| own.name == *name)
    }

    /// Whether it has no chart, and two or more pins between points of bodies that are placed by their angles.
    pub fn has_loops_of_links(&self) -> bool {
        let is_of_angles = |own: &super::Body| {
            !own.shape.angles().is_empty() && own.position.iter().any(|it| it.as_symbol().is_none())
        };
        let pins =
            self.constraints.iter().filter(|row| row.kind == ConstraintKind::Position && row.component == Some(2));
        self.chart.is_none() && pins.count() >= 2 && self.bodies.iter().all(is_of_angles)
    }

    /// Whether the speeds are just those of the state's coordinates, in their order.
    pub fn has_plain_speeds(&self) -> bool {
        self.state().iter().map(|own| Expr::symbol(&own.name).rate()).eq(self.speeds.each.iter().cloned())
    }

    /// The rows by which the other speeds follow from the system's own. Those that bind beyond these tie its own.
    pub fn eliminating_rows(&self) -> Vec<usize> {
        let is_left_out = |name: &Name| !self.speeds.has_rate_of(name) && !self.dependent_positions.contains(name);
        let takes_all = self.speeds.declared.is_some()
            || !self.has_plain_speeds() && self.state().iter().any(|own| is_left_out(&own.name));
        let eliminates = |row: &Constraint| {
            let is_on_positions = row.kind != ConstraintKind::Velocity && !self.dependent_positions.is_empty();
            row.duty == Duty::Always && self.binds(row) && (takes_all || is_on_positions)
        };
        (0..self.constraints.len()).filter(|row| eliminates(&self.constraints[*row])).collect()
    }
}
