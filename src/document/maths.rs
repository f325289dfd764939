//! The mathematics that a document can hold: the system's expressions, and the notation of the theory.

use crate::expr::{Expr, Kind, Name, Relation, Written};
use crate::model::Unit;

#[derive(Clone, Debug)]
pub enum Maths {
    Expr(Expr),
    /// A vector or matrix of the theory, such as M, which must not be taken for a name in the file.
    Array(&'static str),
    Subscripted(Box<Maths>, Box<Maths>),
    Transposed(Box<Maths>),
    Inverse(Box<Maths>),
    /// The derivative by time of this order.
    Rate(Box<Maths>, usize),
    /// ∂a/∂b
    Partial(Box<Maths>, Box<Maths>),
    /// d/dt, as an operator.
    ByTime,
    Sum(Vec<Maths>),
    Negative(Box<Maths>),
    Product(Vec<Maths>),
    /// The value of a bilinear form: `G_qq[q′, q′]`.
    Applied(Box<Maths>, Vec<Maths>),
    /// Of a vector or a matrix, by the names of its row and column.
    Entry(Box<Maths>, Vec<Maths>),
    /// Such as `0 < θ < π`.
    Chain(Box<Maths>, Vec<(Relation, Maths)>),
    Unit(Unit),
    /// The components of a value, rounded for reading.
    Rounded(Vec<f64>),
    Measured(Box<Maths>, Unit),
    /// On an axis: `T (N)`.
    InUnit(Box<Maths>, Unit),
}

impl Maths {
    /// A letter or a word that stands for nothing in the file.
    pub fn word(word: &str) -> Self {
        Self::name(&Name::new(word))
    }

    pub fn name(name: &Name) -> Self {
        Self::Expr(Expr::symbol(name))
    }

    /// Such as `diag(m, m)`.
    pub fn call(function: &str, arguments: Vec<Expr>) -> Self {
        Self::Expr(Expr::new(Kind::Written(Written::Call(Name::new(function), arguments))))
    }

    pub fn sub(self, subscript: impl Into<Maths>) -> Self {
        Self::Subscripted(Box::new(self), Box::new(subscript.into()))
    }

    pub fn rate(self, order: usize) -> Self {
        Self::Rate(Box::new(self), order)
    }

    pub fn by(self, variable: impl Into<Maths>) -> Self {
        Self::Partial(Box::new(self), Box::new(variable.into()))
    }

    pub fn negative(self) -> Self {
        Self::Negative(Box::new(self))
    }

    pub fn related(self, relation: Relation, other: impl Into<Maths>) -> Self {
        Self::Chain(Box::new(self), vec![(relation, other.into())])
    }

    pub fn equals(self, other: impl Into<Maths>) -> Self {
        self.related(Relation::Equal, other)
    }

    /// The system's expressions that stand in it.
    pub fn exprs(&self) -> Vec<&Expr> {
        match self {
            Self::Expr(expr) => vec![expr],
            Self::Array(_) | Self::ByTime | Self::Unit(_) | Self::Rounded(_) => Vec::new(),
            Self::Transposed(a)
            | Self::Inverse(a)
            | Self::Rate(a, _)
            | Self::Negative(a)
            | Self::Measured(a, _)
            | Self::InUnit(a, _) => a.exprs(),
            Self::Subscripted(a, b) | Self::Partial(a, b) => [a.exprs(), b.exprs()].concat(),
            Self::Sum(all) | Self::Product(all) | Self::Applied(_, all) | Self::Entry(_, all) => {
                all.iter().flat_map(Self::exprs).collect()
            }
            Self::Chain(first, rest) => {
                first.exprs().into_iter().chain(rest.iter().flat_map(|(_, side)| side.exprs())).collect()
            }
        }
    }
}

impl From<Expr> for Maths {
    fn from(expr: Expr) -> Self {
        Self::Expr(expr)
    }
}

impl From<&Expr> for Maths {
    fn from(expr: &Expr) -> Self {
        Self::Expr(expr.clone())
    }
}
