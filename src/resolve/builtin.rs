//! The built-in quantities and operations, and what they take.

use std::ops::RangeInclusive;

use crate::expr::quantity::{ArgumentType, Signature, Spelling};
use crate::expr::{Function, Quantity};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Builtin {
    Diff,
    Dot,
    Cross,
    Norm,
    Sum,
    Velocity,
    Speed,
    Acceleration,
    Diag,
    Transpose,
    Trace,
    Count,
    Min,
    Max,
    Step,
    Function(Function),
    /// `(E where …)`, with the entries as further arguments.
    Where,
    HamiltonEquations,
    Equations,
    /// Without a state. With one it is a quantity.
    MassMatrix,
    Forcing,
    Coriolis,
    Effort,
    Infinity,
    Quantity(&'static Signature),
}

const USAGES: [(Builtin, &str); 27] = [
    (Builtin::Diff, "diff(e, x)"),
    (Builtin::Dot, "dot(a, b)"),
    (Builtin::Cross, "cross(a, b)"),
    (Builtin::Norm, "norm(a)"),
    (Builtin::Sum, "sum(i in 1..n, m[i])"),
    (Builtin::Velocity, "velocity(bob)` or `velocity(wheel, (x, 0))"),
    (Builtin::Speed, "speed(bob)"),
    (Builtin::Acceleration, "acceleration(bob)"),
    (Builtin::Diag, "diag(a, b)"),
    (Builtin::Transpose, "transpose(M)"),
    (Builtin::Trace, "trace(M)"),
    (Builtin::Count, "count(v)"),
    (Builtin::Min, "min(a, b)"),
    (Builtin::Max, "max(a, b)"),
    (Builtin::Step, "step(a)"),
    (Builtin::Function(Function::Asinh), "asinh(x)"),
    (Builtin::Function(Function::Acosh), "acosh(x)"),
    (Builtin::Function(Function::Atanh), "atanh(x)"),
    (Builtin::Function(Function::Ellipk), "ellipk(m)"),
    (Builtin::Function(Function::Ellipe), "ellipe(m)"),
    (Builtin::Infinity, "inf"),
    (Builtin::HamiltonEquations, "hamilton_equations"),
    (Builtin::Equations, "equations"),
    (Builtin::MassMatrix, "mass_matrix"),
    (Builtin::Forcing, "forcing"),
    (Builtin::Coriolis, "coriolis"),
    (Builtin::Effort, "effort(θ)"),
];

const ORIGINAL: &str = "diff dot cross norm sum point in_space angular_velocity virtual virtual_rotation jacobian gram \
    rank dof multiplier reaction normal tension power kinetic potential lagrangian energy jacobi momentum \
    generalized_force modes solve";

impl Builtin {
    pub fn all() -> impl Iterator<Item = Self> {
        let asked = Quantity::TABLE.iter().filter(|signature| matches!(signature.spelling, Spelling::Asked(_)));
        asked.map(Self::Quantity).chain(USAGES.iter().map(|(builtin, _)| *builtin))
    }

    pub fn named(word: &str) -> Option<Self> {
        let word = match word {
            "generalised_force" => "generalized_force",
            "∞" => "inf",
            "arsinh" | "arcsinh" => "asinh",
            "arcosh" | "arccosh" => "acosh",
            "artanh" | "arctanh" => "atanh",
            "center_of_mass" => "centre_of_mass",
            _ => word,
        };
        let follows = |rest: &str| rest.is_empty() || rest.starts_with('(');
        Self::all().find(|builtin| builtin.usage().strip_prefix(word).is_some_and(follows))
    }

    /// Whether its name is never read as a product. That of a later built-in gives way, so that no file changes its meaning.
    pub fn is_original(self) -> bool {
        ORIGINAL.split(' ').any(|name| name == self.name())
    }

    pub fn name(self) -> &'static str {
        self.usage().split('(').next().unwrap_or_default()
    }

    pub fn usage(self) -> &'static str {
        match self {
            Self::Quantity(Signature { spelling: Spelling::Asked(usage) | Spelling::Internal(usage), .. }) => usage,
            _ => USAGES.iter().find(|(builtin, _)| *builtin == self).map_or("", |(_, usage)| usage),
        }
    }

    /// How many arguments it takes.
    pub fn arguments(self) -> RangeInclusive<usize> {
        match self {
            Self::Norm | Self::Speed | Self::Acceleration | Self::Effort => 1..=1,
            Self::Transpose | Self::Trace | Self::Count | Self::Step | Self::Function(_) => 1..=1,
            Self::Diag | Self::Where => 1..=usize::MAX,
            Self::Min | Self::Max => 2..=2,
            Self::HamiltonEquations | Self::Equations | Self::Infinity => 0..=0,
            Self::MassMatrix | Self::Forcing | Self::Coriolis => 0..=0,
            Self::Velocity => 1..=2,
            Self::Diff | Self::Dot | Self::Cross | Self::Sum => 2..=2,
            Self::Quantity(signature) => signature.counts(),
        }
    }

    /// The type of the argument at this index, of so many; `None` for any value.
    pub fn argument_type(self, index: usize, count: usize) -> Option<ArgumentType> {
        if let Self::Quantity(signature) = self { signature.written_type(index, count) } else { None }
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
    Function::ALL.iter().find(|(function, name)| *name == word && !function.is_later()).map(|(function, _)| *function)
}
