//! A scalar or a vector, as its components.

use crate::expr::{Expr, Function};

/// A scalar has one component, as a position on a line does. Never empty.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Value(Vec<Expr>);

impl Value {
    pub fn parts(&self) -> &[Expr] {
        &self.0
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_vector(&self) -> bool {
        self.0.len() > 1
    }

    /// Whether it is a written `0`, which stands for a zero of any shape.
    pub fn is_zero(&self) -> bool {
        matches!(&self.0[..], [only] if only.is_integer(0))
    }

    /// A written `0` with this many components; anything else as it is.
    pub fn widened(self, length: usize) -> Self {
        if self.is_zero() { Self(vec![Expr::number(0); length]) } else { self }
    }

    pub fn shape(&self) -> String {
        if self.is_vector() { format!("a vector of {} components", self.len()) } else { "a scalar".into() }
    }

    pub fn map(&self, map: impl FnMut(&Expr) -> Expr) -> Self {
        self.0.iter().map(map).collect()
    }

    pub fn zip(&self, other: &Self, join: impl Fn(Expr, Expr) -> Expr) -> Self {
        self.0.iter().zip(&other.0).map(|(a, b)| join(a.clone(), b.clone())).collect()
    }

    pub fn dot(&self, other: &Self) -> Expr {
        Expr::sum(self.zip(other, |a, b| if a == b && !a.is_integer(0) { a.squared() } else { times(a, b) }).0)
    }

    /// A scalar in the plane. `None` unless both have two components, or both three.
    pub fn cross(&self, other: &Self) -> Option<Self> {
        let (a, b) = (&self.0, &other.0);
        let minor = |i: usize, j: usize| times(a[i].clone(), b[j].clone()) - times(a[j].clone(), b[i].clone());
        match (a.len(), b.len()) {
            (2, 2) => Some(minor(0, 1).into()),
            (3, 3) => Some(Self(vec![minor(1, 2), minor(2, 0), minor(0, 1)])),
            _ => None,
        }
    }

    pub fn norm(&self) -> Expr {
        match &self.0[..] {
            [scalar] => Expr::call(Function::Abs, scalar.clone()),
            _ => Expr::call(Function::Sqrt, self.dot(self)),
        }
    }

    pub fn into_expr(self) -> Expr {
        Expr::vector(self.0)
    }
}

/// A product of components, in which a zero leaves nothing behind.
pub fn times(a: Expr, b: Expr) -> Expr {
    if a.is_integer(0) || b.is_integer(0) { Expr::number(0) } else { a * b }
}

impl From<Expr> for Value {
    fn from(scalar: Expr) -> Self {
        Self(vec![scalar])
    }
}

impl FromIterator<Expr> for Value {
    fn from_iter<I: IntoIterator<Item = Expr>>(parts: I) -> Self {
        Self(parts.into_iter().collect())
    }
}
