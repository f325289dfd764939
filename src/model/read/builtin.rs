//! The built-in quantities and operations, and what they take.

use crate::expr::Function;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Builtin {
    Diff,
    Dot,
    Cross,
    Norm,
    Sum,
    Multiplier,
    Jacobian,
    Gram,
    Reaction,
    Normal,
    Tension,
    Kinetic,
    Potential,
    Lagrangian,
    Energy,
    Jacobi,
    Momentum,
    GeneralizedForce,
    Virtual,
    VirtualRotation,
    Power,
    Point,
    AngularVelocity,
    InSpace,
    Dof,
    Rank,
    Solve,
    Modes,
}

/// In the order of the variants: a use of each, and the fewest and most arguments it takes.
const TABLE: [(Builtin, &str, usize, usize); 28] = [
    (Builtin::Diff, "diff(e, x)", 2, 2),
    (Builtin::Dot, "dot(a, b)", 2, 2),
    (Builtin::Cross, "cross(a, b)", 2, 2),
    (Builtin::Norm, "norm(a)", 1, 1),
    (Builtin::Sum, "sum(i in 1..n, m[i])", 2, 2),
    (Builtin::Multiplier, "multiplier(rod)", 1, 1),
    (Builtin::Jacobian, "jacobian(rod, x)", 2, 2),
    (Builtin::Gram, "gram(rod, plane)", 2, 2),
    (Builtin::Reaction, "reaction(bob)` or `reaction(rod, bob)", 1, 2),
    (Builtin::Normal, "normal(floor)` or `normal(floor, block)", 1, 2),
    (Builtin::Tension, "tension(rod)` or `tension(rod, bob)", 1, 2),
    (Builtin::Kinetic, "kinetic", 0, 0),
    (Builtin::Potential, "potential", 0, 0),
    (Builtin::Lagrangian, "lagrangian", 0, 0),
    (Builtin::Energy, "energy", 0, 0),
    (Builtin::Jacobi, "jacobi", 0, 0),
    (Builtin::Momentum, "momentum(θ)", 1, 1),
    (Builtin::GeneralizedForce, "generalized_force(θ)", 1, 1),
    (Builtin::Virtual, "virtual(bob, θ)", 2, 2),
    (Builtin::VirtualRotation, "virtual_rotation(top, θ)", 2, 2),
    (Builtin::Power, "power", 0, 0),
    (Builtin::Point, "point(disc, (a, 0))", 2, 2),
    (Builtin::AngularVelocity, "angular_velocity(top)", 1, 1),
    (Builtin::InSpace, "in_space(top, v)", 2, 2),
    (Builtin::Dof, "dof", 0, 0),
    (Builtin::Rank, "rank", 0, 0),
    (Builtin::Solve, "solve(N = 0, cos θ)", 2, 2),
    (Builtin::Modes, "modes(θ₁ = 0, θ₂ = 0)", 1, usize::MAX),
];

impl Builtin {
    pub fn all() -> impl Iterator<Item = Self> {
        TABLE.iter().map(|(builtin, ..)| *builtin)
    }

    pub fn named(word: &str) -> Option<Self> {
        let word = if word == "generalised_force" { "generalized_force" } else { word };
        let follows = |rest: &str| rest.is_empty() || rest.starts_with('(');
        Self::all().find(|builtin| builtin.usage().strip_prefix(word).is_some_and(follows))
    }

    pub fn name(self) -> &'static str {
        self.usage().split('(').next().unwrap_or_default()
    }

    pub fn usage(self) -> &'static str {
        TABLE[self as usize].1
    }

    pub fn arguments(self) -> std::ops::RangeInclusive<usize> {
        let (_, _, fewest, most) = TABLE[self as usize];
        fewest..=most
    }

    /// Whether the argument at this place, of so many, names a constraint.
    pub fn takes_constraint(self, place: usize, count: usize) -> bool {
        match self {
            Self::Gram => true,
            Self::Multiplier | Self::Jacobian | Self::Normal | Self::Tension => place == 0,
            Self::Reaction => place == 0 && count == 2,
            _ => false,
        }
    }
}

pub fn function_named(word: &str) -> Option<Function> {
    let word = match word {
        "log" => "ln",
        "arcsin" => "asin",
        "arccos" => "acos",
        "arctan" => "atan",
        "arctan2" => "atan2",
        _ => word,
    };
    Function::ALL.iter().find(|(_, name)| *name == word).map(|(function, _)| *function)
}
