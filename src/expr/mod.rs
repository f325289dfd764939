//! Immutable expressions with shared subtrees, exact numbers and a total order.

mod kind;
mod name;
pub mod quantity;
mod walk;
mod wire;

use std::cmp::Ordering;
use std::fmt;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::{Add, Div, Mul, Neg, Sub};
use std::sync::Arc;

pub use kind::{Frame, Function, Kind, Measurement, Numeral, Relation, Unit, Written};
pub use name::{Name, SPELT_LETTERS};
pub use quantity::{BodyId, ConstraintId, Quantity};
use rug::Rational;
pub use wire::sharing;

/// Cheap to clone, compare and hash however large it is: a node carries a digest of all below it.
#[derive(Clone)]
pub struct Expr(Arc<Node>);

struct Node {
    digest: u128,
    kind: Kind,
}

/// Hashes all its bytes in one go, which is several times quicker than a few at a time.
struct Gathered(Vec<u8>);

impl Hasher for Gathered {
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    fn finish(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        hasher.write(&self.0);
        hasher.finish()
    }
}

impl Expr {
    /// The node exactly as given. The other constructors drop what is idle, such as a factor 1.
    pub fn new(kind: Kind) -> Self {
        let mut bytes = Gathered(Vec::with_capacity(128));
        kind.hash(&mut bytes);
        let low = bytes.finish();
        bytes.write_u8(1);
        let digest = u128::from(bytes.finish()) << 64 | u128::from(low);
        Self(Arc::new(Node { digest, kind }))
    }

    pub fn kind(&self) -> &Kind {
        &self.0.kind
    }

    pub fn number(value: impl Into<Rational>) -> Self {
        Self::new(Kind::Number(value.into(), Numeral::Fraction))
    }

    pub fn symbol(name: &Name) -> Self {
        Self::new(Kind::Symbol(name.clone()))
    }

    pub fn time() -> Self {
        Self::new(Kind::Time)
    }

    /// π/180, which prints as the degree sign.
    pub fn degree() -> Self {
        Self::new(Kind::Named(Name::new("°"), Self::new(Kind::Pi) / Self::number(180)))
    }

    pub fn call(function: Function, argument: Self) -> Self {
        Self::new(Kind::Call(function, vec![argument]))
    }

    /// A function that the file leaves open.
    pub fn unspecified(name: &Name, arguments: Vec<Self>) -> Self {
        Self::new(Kind::Unspecified { name: name.clone(), orders: vec![0; arguments.len()], arguments })
    }

    /// A vector, or the scalar itself where there is one component.
    pub fn vector(mut components: Vec<Self>) -> Self {
        if components.len() == 1 { components.remove(0) } else { Self::new(Kind::Vector(components)) }
    }

    pub fn sum(terms: impl IntoIterator<Item = Self>) -> Self {
        Self::sum_of(terms.into_iter().collect())
    }

    fn sum_of(mut terms: Vec<Self>) -> Self {
        terms.retain(|term| !term.is_integer(0));
        match terms.len() {
            0 => Self::number(0),
            1 => terms.remove(0),
            _ => Self::new(Kind::Sum(terms)),
        }
    }

    /// A factor 0 does not swallow the others, since one of them may have no value.
    pub fn product(factors: impl IntoIterator<Item = Self>) -> Self {
        let mut flat = Vec::new();
        for factor in factors {
            match factor.kind() {
                Kind::Product(inner) if flat.is_empty() || inner[0].as_number().is_none() => {
                    flat.extend(inner.iter().cloned());
                }
                _ if factor.is_integer(1) => {}
                _ => flat.push(factor),
            }
        }
        match flat.len() {
            0 => Self::number(1),
            1 => flat.remove(0),
            _ => Self::new(Kind::Product(flat)),
        }
    }

    pub fn pow(self, exponent: Self) -> Self {
        if exponent.is_integer(1) { self } else { Self::new(Kind::Power(self, exponent)) }
    }

    pub fn squared(self) -> Self {
        self.pow(Self::number(2))
    }

    pub fn rate(self) -> Self {
        Self::new(Kind::Rate(self))
    }

    pub fn initial(self) -> Self {
        Self::new(Kind::Initial(self))
    }

    pub fn partial(self, by: Self, frame: Frame) -> Self {
        Self::new(Kind::Partial { of: self, by, frame })
    }

    pub fn as_number(&self) -> Option<&Rational> {
        match self.kind() {
            Kind::Number(value, _) => Some(value),
            _ => None,
        }
    }

    pub fn as_symbol(&self) -> Option<&Name> {
        match self.kind() {
            Kind::Symbol(name) => Some(name),
            _ => None,
        }
    }

    /// Whether it is one term, and is written with a minus sign.
    pub fn has_minus(&self) -> bool {
        match self.kind() {
            Kind::Product(factors) => factors[0].has_minus(),
            Kind::Quotient(above, _) => above.has_minus(),
            _ => self.as_number().is_some_and(|own| *own < 0),
        }
    }

    pub fn is_integer(&self, value: i32) -> bool {
        self.as_number().is_some_and(|number| *number == value)
    }
}

impl PartialEq for Expr {
    fn eq(&self, other: &Self) -> bool {
        self.0.digest == other.0.digest
    }
}

impl Eq for Expr {}

impl Hash for Expr {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u128(self.0.digest);
    }
}

impl Ord for Expr {
    fn cmp(&self, other: &Self) -> Ordering {
        if self == other { Ordering::Equal } else { self.kind().cmp(other.kind()) }
    }
}

impl PartialOrd for Expr {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Debug for Expr {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.kind() {
            Kind::Number(value, _) => write!(f, "{value}"),
            Kind::Symbol(name) | Kind::Named(name, _) | Kind::Defined(name, _) => write!(f, "{name}"),
            other => other.fmt(f),
        }
    }
}

impl Add for Expr {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self::sum([self, other])
    }
}

impl Sub for Expr {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self::sum([self, -other])
    }
}

impl Mul for Expr {
    type Output = Self;
    fn mul(self, other: Self) -> Self {
        Self::product([self, other])
    }
}

impl Div for Expr {
    type Output = Self;
    fn div(self, other: Self) -> Self {
        if other.is_integer(1) { self } else { Self::new(Kind::Quotient(self, other)) }
    }
}

impl Neg for Expr {
    type Output = Self;
    /// The sign goes into a leading number, and into the numerator of a quotient.
    fn neg(self) -> Self {
        match self.kind() {
            Kind::Number(value, numeral) => Self::new(Kind::Number(-value.clone(), *numeral)),
            Kind::Product(factors) if factors[0].as_number().is_some() => {
                Self::product([-factors[0].clone()].into_iter().chain(factors[1..].iter().cloned()))
            }
            Kind::Quotient(numerator, denominator) => -numerator.clone() / denominator.clone(),
            _ => Self::product([Self::number(-1), self]),
        }
    }
}
