//! The quantities of mechanics, as nodes with typed arguments. What they mean is not said here.

mod argument;
mod part;
mod signature;
mod table;

pub use argument::*;
pub use part::*;
pub use signature::{Dependence, Measure, ResultType, Spelling, UnitRule};
pub use table::*;

use super::{Expr, Kind};

pub type Signature = signature::Signature<Quantity>;

/// In place of the index of a component of a list of unknown length: all of it, and that length.
pub const WHOLE: usize = usize::MAX;
pub const LENGTH: usize = usize::MAX - 1;

impl Quantity {
    /// Whether its value depends on a `where` as a whole, so that none can be put in afterwards.
    pub fn is_implicit(&self) -> bool {
        use Dependence::{Impact, Linearisation, Solution, Structure};
        matches!(self.signature().dependence, Structure | Linearisation | Solution | Impact)
    }

    /// Whether it stands where a statement names a body.
    pub fn names_a_body(&self) -> bool {
        matches!(self, Self::Kinematic(Kinematic::Centre { .. } | Kinematic::Angles { .. }))
    }

    /// The coordinate by which it is a partial derivative.
    pub fn variation(&self) -> Option<Variation> {
        let is_derivative = self.signature().parameters.contains(&ArgumentType::Variation);
        is_derivative.then(|| self.arguments().into_iter().find_map(Variation::unpack))?
    }
}

impl Calculus {
    /// What it works on, and its variable. By time it works on the motion.
    pub fn operand(&self) -> (Expr, Expr) {
        match self {
            Self::Series { of, about: at, .. } | Self::Limit { of, at } => (of.0.clone(), at.variable.clone()),
            Self::Integral { of, over, .. } => (of.0.clone(), over.0.clone()),
            Self::Maximum { of, over }
            | Self::Minimum { of, over }
            | Self::Argmax { of, over }
            | Self::Argmin { of, over } => (of.0.clone(), over.as_ref().map_or(Expr::time(), |own| own.0.clone())),
            Self::When { equation, .. } => (equation.residual(), Expr::time()),
            Self::Lasting { of } | Self::Amplitude { of } | Self::Average { of } | Self::InTime { of } => {
                (of.0.clone(), Expr::time())
            }
            Self::Period => (Expr::number(0), Expr::time()),
        }
    }
}

impl Impacts {
    pub fn parts(&self) -> (&Cause, &Expr) {
        let (Self::After { cause, of } | Self::Impulse { cause, of }) = self;
        (cause, &of.0)
    }
}

impl Phases {
    pub fn of(&self) -> IntermittentId {
        let (Self::Closed { of } | Self::Opened { of } | Self::Stuck { of }) = self;
        *of
    }
}

impl Roots {
    pub fn unknowns(&self) -> &[Expr] {
        match self {
            Self::Solve { unknown, .. } | Self::Solutions { unknown, .. } => std::slice::from_ref(&unknown.0),
            Self::Simultaneous { problem } => &problem.unknowns,
            Self::Equilibria => &[],
        }
    }
}

impl Expr {
    /// It stands only as an end of an interval.
    pub fn infinity() -> Self {
        Self::symbol(&super::Name::new("∞"))
    }

    /// 1 or −1 if it is infinite.
    pub fn infinite_side(&self) -> Option<i64> {
        [1, -1].into_iter().find(|side| *self == if *side > 0 { Self::infinity() } else { -Self::infinity() })
    }

    /// A quantity that is a scalar.
    pub fn quantity(quantity: impl Into<Quantity>) -> Self {
        Self::component(quantity, 0)
    }

    pub fn component(quantity: impl Into<Quantity>, index: usize) -> Self {
        Self::new(Kind::Quantity(quantity.into(), index))
    }

    /// Sliding friction is finite, and so gives no impulse.
    pub fn without_sliding(&self) -> Self {
        self.replace(|node| match node.kind().as_quantity()? {
            Quantity::Parts(Parts::Friction { of: Friction::Sliding { .. } | Friction::Rough { .. } }) => {
                Some(Self::number(0))
            }
            _ => None,
        })
    }

    pub fn multiplier(constraint: impl Into<ConstraintId>) -> Self {
        Self::quantity(Reactions::Multiplier { constraint: constraint.into() })
    }

    pub fn jacobian(constraint: impl Into<ConstraintId>, coordinate: &super::Name) -> Self {
        Self::quantity(Structural::Jacobian { constraint: constraint.into(), coordinate: coordinate.clone() })
    }
}

impl Kind {
    pub fn as_quantity(&self) -> Option<&Quantity> {
        if let Self::Quantity(quantity, _) = self { Some(quantity) } else { None }
    }

    pub fn as_multiplier(&self) -> Option<ConstraintId> {
        match self.as_quantity()? {
            Quantity::Reactions(Reactions::Multiplier { constraint }) => Some(*constraint),
            _ => None,
        }
    }

    /// The equation and the unknown, if it is a `solve`.
    pub fn as_solve(&self) -> Option<(&Equation, &Expr)> {
        match self.as_quantity()? {
            Quantity::Roots(Roots::Solve { equation, unknown }) => Some((equation, &unknown.0)),
            _ => None,
        }
    }

    pub fn as_whole_list(&self) -> Option<&Quantity> {
        if let Self::Quantity(quantity, WHOLE) = self { Some(quantity) } else { None }
    }

    /// Whether it is a root, an operator or a `where`, for which the numerical route has a procedure and no formula.
    pub fn is_procedural(&self) -> bool {
        matches!(self.as_quantity(), Some(Quantity::Roots(_) | Quantity::Calculus(_) | Quantity::Restricted(_)))
    }

    pub fn as_impact(&self) -> Option<&Impacts> {
        if let Quantity::Impacts(own) = self.as_quantity()? { Some(own) } else { None }
    }

    pub fn as_mode(&self) -> Option<&Phases> {
        if let Quantity::Phases(own) = self.as_quantity()? { Some(own) } else { None }
    }

    /// Whether it is an operator that works on the motion.
    pub fn is_over_time(&self) -> bool {
        matches!(self.as_quantity(), Some(Quantity::Calculus(own)) if own.operand().1 == Expr::time())
    }

    pub fn is_implicit(&self) -> bool {
        self.as_quantity().is_some_and(Quantity::is_implicit)
    }
}
