//! What a node of an expression can be.

use rug::Rational;
use serde::{Deserialize, Serialize};

use super::{Expr, Name, Quantity};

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
    /// A derivative of a function that the file leaves open, with an order for each argument.
    Unspecified {
        name: Name,
        orders: Vec<u32>,
        arguments: Vec<Expr>,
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
    /// One component of it, from 0.
    Quantity(Quantity, usize),
    /// A scalar that the user named: prints as the name, and has the value of the expression.
    Named(Name, Expr),
    /// An intermediate that `cons` named: prints as the name, and is listed under `definitions`.
    Defined(Name, Expr),
    Measurement(Measurement),
    /// Stands at the top of a result, or as a factor or term there. See [`Expr::components`].
    Vector(Vec<Expr>),
    /// Stands only in labels and notes, and has no value.
    Written(Written),
}

/// A number with its unit: prints as written, and has the value in SI.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Measurement {
    pub number: Expr,
    pub unit: Unit,
    pub si: Expr,
}

/// A unit as it prints: each symbol with its exponent, as numerator and denominator. A pure number has none.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Unit(pub Vec<(String, (i32, i32))>);

impl Unit {
    pub fn per_second(mut self) -> Self {
        match self.0.iter_mut().find(|(symbol, _)| symbol == "s") {
            Some((_, (above, below))) => *above -= *below,
            None => self.0.push(("s".to_owned(), (-1, 1))),
        }
        self.0.retain(|(_, (above, _))| *above != 0);
        self
    }
}

/// How a number prints: 981/100 or 9.81.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Numeral {
    Fraction,
    /// Only for a number whose decimal expansion ends.
    Decimal,
    /// To six digits, and with a power of ten if it is very large or small. For display alone.
    Rounded,
    /// With every digit and a power of ten, for a number whose decimal expansion ends. For display alone.
    Scientific,
}

/// What a partial derivative holds fixed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Frame {
    /// Every other coordinate and speed, as written, with no use of the chart. Where there is a
    /// chart, what is differentiated has no acceleration or multiplier in it.
    Model,
    /// The chart's other coordinates and speeds. Without a chart it is the same as `Model`.
    Chart,
    /// The same, but the speeds that the chart leaves to the constraints follow the others.
    Independent,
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
    /// `(E where …)`
    Where(Expr, Vec<Expr>),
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
    Asinh,
    Acosh,
    Atanh,
    /// The complete elliptic integrals, of the parameter m = k².
    Ellipk,
    Ellipe,
}

impl Function {
    #[rustfmt::skip]
    pub const ALL: [(Self, &str); 23] = [
        (Self::Sin, "sin"), (Self::Cos, "cos"), (Self::Tan, "tan"), (Self::Cot, "cot"),
        (Self::Sec, "sec"), (Self::Csc, "csc"), (Self::Asin, "asin"), (Self::Acos, "acos"),
        (Self::Atan, "atan"), (Self::Atan2, "atan2"), (Self::Sinh, "sinh"), (Self::Cosh, "cosh"),
        (Self::Tanh, "tanh"), (Self::Exp, "exp"), (Self::Ln, "ln"), (Self::Sqrt, "sqrt"),
        (Self::Abs, "abs"), (Self::Sign, "sign"), (Self::Asinh, "asinh"), (Self::Acosh, "acosh"),
        (Self::Atanh, "atanh"), (Self::Ellipk, "ellipk"), (Self::Ellipe, "ellipe"),
    ];

    /// Whether its name gives way to a product of declared names, so that `acosh` may be a cosh.
    pub fn is_later(self) -> bool {
        self > Self::Sign
    }

    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].1
    }
}
