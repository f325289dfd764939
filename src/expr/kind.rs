//! What a node of an expression can be.

use rug::Rational;
use serde::{Deserialize, Serialize};

use super::{Expr, Name};

/// Terms and factors keep the order they were given in: that order is what gets printed.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Kind {
    Number(Rational, Numeral),
    Pi,
    Time,
    /// A parameter or a coordinate.
    Symbol(Name),
    Sum(Vec<Expr>),
    /// A leading negative number is the sign; a leading fraction prints as in ½ m v².
    Product(Vec<Expr>),
    Quotient(Expr, Expr),
    Power(Expr, Expr),
    Call(Function, Vec<Expr>),
    /// The derivative of this order of a function that the file leaves open.
    Unspecified {
        name: Name,
        order: u32,
        argument: Expr,
    },
    /// The derivative by time along the motion.
    Rate(Expr),
    /// The value at t = 0.
    Initial(Expr),
    /// `by` is a symbol, the rate of one, or time.
    Partial {
        of: Expr,
        by: Expr,
        frame: Frame,
    },
    Quantity(Quantity),
    /// A scalar that the user named: prints as the name, and has the value of the expression.
    Named(Name, Expr),
    /// An intermediate that `cons` named: prints as the name, and is listed under `definitions`.
    Defined(Name, Expr),
    /// Stands at the top of a result, or as a factor or term there. See [`Expr::components`].
    Vector(Vec<Expr>),
    /// Stands only in labels and notes, and has no value.
    Written(Written),
}

/// How a number prints: 981/100 or 9.81.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Numeral {
    Fraction,
    /// Only for a number whose decimal expansion ends.
    Decimal,
}

/// What a partial derivative holds fixed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Frame {
    /// Every other coordinate and speed, as written, with no use of the chart. Where there is a
    /// chart, what is differentiated has no acceleration or multiplier in it.
    Model,
    /// The chart's other coordinates and speeds. Without a chart it is the same as `Model`.
    Chart,
}

/// A scalar that takes mechanics to evaluate. The other quantities of the language are written
/// with these. Constraints and bodies are given by their place in the system's lists.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Quantity {
    Kinetic,
    Potential,
    /// In body axes; a planar body has axis 0 alone.
    AngularVelocity {
        body: usize,
        axis: usize,
    },
    /// An entry of M.
    Mass(Name, Name),
    /// An entry of F, with the inertial terms of a varying M.
    Force(Name),
    /// Q of all applied forces, potential and dissipative ones included.
    GeneralizedForce(Name, Frame),
    /// An entry of DG.
    Jacobian(usize, Name),
    /// An entry of C.
    Gram(usize, usize),
    /// An entry of DG M⁻¹ F.
    Pull(usize),
    Multiplier(usize),
    /// ‖∇G‖, given as its square for each part that could be meant. They must all agree.
    Steepness {
        constraint: usize,
        squares: Vec<(Name, Expr)>,
    },
    /// R·q′.
    Power,
    /// At a generic state on the constraints, whatever a `where` says.
    Rank,
    /// `unknown` from `residual` = 0.
    Solve {
        residual: Expr,
        unknown: Expr,
    },
    /// The squared frequency of this place, from 0 and lowest first.
    Mode {
        equilibrium: Vec<(Name, Expr)>,
        place: usize,
    },
}

/// Notation that is shown as the user wrote it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Written {
    /// Such as `tension(rod)`.
    Call(Name, Vec<Expr>),
    Dot(Expr, Expr),
    Cross(Expr, Expr),
    Norm(Expr),
    Index(Expr, Expr),
    /// The two sides and the sign between them.
    Relation(Expr, Relation, Expr),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Relation {
    Equal,
    NotEqual,
    About,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

/// All take one argument but `Atan2`, which takes y and x.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Function {
    Sin,
    Cos,
    Tan,
    Cot,
    Sec,
    Csc,
    Asin,
    Acos,
    Atan,
    Atan2,
    Sinh,
    Cosh,
    Tanh,
    Exp,
    Ln,
    Sqrt,
    Abs,
    Sign,
}

impl Function {
    #[rustfmt::skip]
    pub const ALL: [(Self, &str); 18] = [
        (Self::Sin, "sin"), (Self::Cos, "cos"), (Self::Tan, "tan"), (Self::Cot, "cot"),
        (Self::Sec, "sec"), (Self::Csc, "csc"), (Self::Asin, "asin"), (Self::Acos, "acos"),
        (Self::Atan, "atan"), (Self::Atan2, "atan2"), (Self::Sinh, "sinh"), (Self::Cosh, "cosh"),
        (Self::Tanh, "tanh"), (Self::Exp, "exp"), (Self::Ln, "ln"), (Self::Sqrt, "sqrt"),
        (Self::Abs, "abs"), (Self::Sign, "sign"),
    ];

    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].1
    }
}
