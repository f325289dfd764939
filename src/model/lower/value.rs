//! The values of expressions, and their types.

use std::fmt;

use crate::diagnostic::Span;
use crate::expr::{Expr, Function, Kind, Numeral, Quantity};
use crate::resolve::{Outcome, advise};
use crate::syntax::Literal;

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// A position on a line is one too.
    Scalar(Expr),
    /// Never empty. Only a list, such as that of the modes, can have one entry.
    Vector(Vec<Expr>),
    /// By rows.
    Matrix { columns: usize, entries: Vec<Expr> },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Scalar,
    Vector(usize),
    Matrix { rows: usize, columns: usize },
}

impl Type {
    /// That of a position or a force in a space of this dimension.
    pub fn in_space(dimension: usize) -> Self {
        if dimension == 1 { Self::Scalar } else { Self::Vector(dimension) }
    }

    pub fn size(self) -> usize {
        match self {
            Self::Scalar => 1,
            Self::Vector(length) => length,
            Self::Matrix { rows, columns } => rows * columns,
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Scalar => f.write_str("a scalar"),
            Self::Vector(length) => write!(f, "a vector of {length} components"),
            Self::Matrix { rows, columns } => write!(f, "a matrix of {rows} rows and {columns} columns"),
        }
    }
}

impl Value {
    /// The value of this type whose parts, in order, `part` gives.
    pub fn from_fn(ty: Type, mut part: impl FnMut(usize) -> Expr) -> Self {
        match ty {
            Type::Scalar => Self::Scalar(part(0)),
            Type::Vector(length) => Self::Vector((0..length).map(part).collect()),
            Type::Matrix { columns, .. } => Self::Matrix { columns, entries: (0..ty.size()).map(part).collect() },
        }
    }

    /// The value with these components along the axes of space.
    pub fn from_components(components: Vec<Expr>) -> Self {
        match <[Expr; 1]>::try_from(components) {
            Ok([on_a_line]) => Self::Scalar(on_a_line),
            Err(components) => Self::Vector(components),
        }
    }

    pub fn ty(&self) -> Type {
        match self {
            Self::Scalar(_) => Type::Scalar,
            Self::Vector(parts) => Type::Vector(parts.len()),
            Self::Matrix { columns, entries } => Type::Matrix { rows: entries.len() / columns, columns: *columns },
        }
    }

    pub fn is_scalar(&self) -> bool {
        matches!(self, Self::Scalar(_))
    }

    /// All the scalars in it.
    pub fn parts(&self) -> &[Expr] {
        match self {
            Self::Scalar(scalar) => std::slice::from_ref(scalar),
            Self::Vector(parts) | Self::Matrix { entries: parts, .. } => parts,
        }
    }

    /// How many things an index can pick: the components of a vector, or the rows of a matrix.
    pub fn count(&self) -> usize {
        if let Type::Matrix { rows, .. } = self.ty() { rows } else { self.parts().len() }
    }

    /// One of those, from 0.
    pub fn get(&self, index: usize) -> Option<Self> {
        match self {
            Self::Matrix { columns, entries } => {
                entries.chunks(*columns).nth(index).map(|row| Self::Vector(row.to_vec()))
            }
            _ => self.parts().get(index).cloned().map(Self::Scalar),
        }
    }

    /// Whether it is a written `0`, which stands for a zero of any type.
    pub fn is_zero(&self) -> bool {
        matches!(self, Self::Scalar(scalar) if scalar.is_integer(0))
    }

    /// A written `0` as the zero of this type; anything else as it is.
    pub fn widened(self, ty: Type) -> Self {
        if self.is_zero() { Self::from_fn(ty, |_| Expr::number(0)) } else { self }
    }

    pub fn map(&self, mut map: impl FnMut(&Expr) -> Expr) -> Self {
        Self::from_fn(self.ty(), |index| map(&self.parts()[index]))
    }

    /// Of two values of one type.
    pub fn zip(&self, other: &Self, join: impl Fn(Expr, Expr) -> Expr) -> Self {
        Self::from_fn(self.ty(), |index| join(self.parts()[index].clone(), other.parts()[index].clone()))
    }

    pub fn dot(&self, other: &Self) -> Expr {
        let terms = self.zip(other, |a, b| if a == b && !a.is_integer(0) { a.squared() } else { times(a, b) });
        Expr::sum(terms.parts().iter().cloned())
    }

    /// A scalar in the plane. `None` unless both have two components, or both three.
    pub fn cross(&self, other: &Self) -> Option<Self> {
        let (a, b) = (self.parts(), other.parts());
        let minor = |i: usize, j: usize| times(a[i].clone(), b[j].clone()) - times(a[j].clone(), b[i].clone());
        match (self.ty(), other.ty()) {
            (Type::Vector(2), Type::Vector(2)) => Some(Self::Scalar(minor(0, 1))),
            (Type::Vector(3), Type::Vector(3)) => Some(Self::Vector(vec![minor(1, 2), minor(2, 0), minor(0, 1)])),
            _ => None,
        }
    }

    /// The numbers of rows and of columns, with a vector as a column.
    pub fn shape(&self) -> (usize, usize) {
        (self.count(), self.parts().len() / self.count())
    }

    pub fn transposed(&self) -> Self {
        let (rows, columns) = self.shape();
        let entries = (0..rows * columns).map(|index| self.parts()[index % rows * columns + index / rows].clone());
        if let Self::Matrix { .. } = self {
            Self::Matrix { columns: rows, entries: entries.collect() }
        } else {
            self.clone()
        }
    }

    /// A vector is a row on the left and a column on the right. `None` unless the sizes fit.
    pub fn matrix_product(&self, other: &Self) -> Option<Self> {
        let (rows, inner) = if let Self::Vector(parts) = self { (1, parts.len()) } else { self.shape() };
        let columns = Some(other.shape()).filter(|(own, _)| *own == inner)?.1;
        let entry = |index: usize| {
            let term = |k: usize| {
                times(
                    self.parts()[index / columns * inner + k].clone(),
                    other.parts()[k * columns + index % columns].clone(),
                )
            };
            Expr::sum((0..inner).map(term))
        };
        let entries = (0..rows * columns).map(entry).collect();
        Some(if let (Self::Matrix { .. }, Self::Matrix { .. }) = (self, other) {
            Self::Matrix { columns, entries }
        } else {
            Self::Vector(entries)
        })
    }

    /// A list of unknown length passes for a scalar until algebra has found it.
    pub fn as_whole_list(&self) -> Option<&Quantity> {
        self.parts().first()?.kind().as_whole_list().filter(|_| self.is_scalar())
    }

    pub fn is_matrix(&self) -> bool {
        matches!(self, Self::Matrix { .. })
    }

    /// A list or a matrix of one entry serves as that entry.
    pub fn unwrapped(self) -> Self {
        if let [only] = self.parts() { Self::Scalar(only.clone()) } else { self }
    }

    pub fn norm(&self) -> Expr {
        match self {
            Self::Scalar(scalar) => Expr::call(Function::Abs, scalar.clone()),
            _ => Expr::call(Function::Sqrt, self.dot(self)),
        }
    }

    pub fn check_length(&self, span: Span) -> Outcome<()> {
        match self.as_whole_list() {
            Some(_) => advise("this list has no length yet, and so no arithmetic", span, "take an entry with `v[1]`"),
            None => Ok(()),
        }
    }

    /// Of the text at `span`. A list of one entry serves as that entry.
    pub fn into_scalar_or_vector(self, span: Span) -> Outcome<Self> {
        self.check_length(span)?;
        match self.unwrapped() {
            matrix @ Self::Matrix { .. } => {
                let message = format!("expected a scalar or a vector, but this is {}", matrix.ty());
                advise(message, span, "take a row with `A[1]`, or an entry with `A[1, 2]`")
            }
            other => Ok(other),
        }
    }

    pub fn into_scalar(self, span: Span) -> Outcome<Expr> {
        let Self::Scalar(scalar) = self else {
            let message = format!("expected a scalar, but this is {}", self.ty());
            return advise(message, span, "take a component with `v[1]`, or the length with `|v|`");
        };
        Ok(scalar)
    }

    pub fn into_expr(self) -> Expr {
        match self {
            Self::Scalar(scalar) => scalar,
            Self::Vector(parts) => Expr::vector(parts),
            Self::Matrix { columns, entries } => {
                Expr::vector(entries.chunks(columns).map(|row| Expr::vector(row.to_vec())).collect())
            }
        }
    }
}

impl From<Expr> for Value {
    fn from(scalar: Expr) -> Self {
        Self::Scalar(scalar)
    }
}

/// A product of components, in which a zero leaves nothing behind.
fn times(a: Expr, b: Expr) -> Expr {
    if a.is_integer(0) || b.is_integer(0) { Expr::number(0) } else { a * b }
}

pub fn number(literal: &Literal) -> Expr {
    let numeral = if literal.last_place.is_some() { Numeral::Decimal } else { Numeral::Fraction };
    Expr::new(Kind::Number(literal.value.clone(), numeral))
}

/// The factor 1 of `1°` stays, since the sign alone does not read back.
pub fn in_degrees(angle: Expr) -> Expr {
    if angle.is_integer(1) { Expr::new(Kind::Product(vec![angle, Expr::degree()])) } else { angle * Expr::degree() }
}
