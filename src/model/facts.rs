//! What can be told of an expression from its form alone.

use std::ops::BitOr;

use rug::Rational;
use rug::ops::Pow;
use rustc_hash::FxHashMap;

use super::builder::Builder;
use super::scope::Role;
use crate::expr::{Expr, Frame, Function, Kind, Name, Quantity};
use crate::syntax::limits::COMPUTED_DIGITS;

/// The kinds of thing that an expression holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Uses(u16);

impl Uses {
    pub const NOTHING: Self = Self(0);
    pub const PARAMETER: Self = Self(1);
    pub const TIME: Self = Self(1 << 1);
    pub const COORDINATE: Self = Self(1 << 2);
    pub const SPEED: Self = Self(1 << 3);
    pub const ACCELERATION: Self = Self(1 << 4);
    pub const MULTIPLIER: Self = Self(1 << 5);
    pub const INITIAL: Self = Self(1 << 6);
    /// The chart's new names, or a derivative through the chart.
    pub const CHART: Self = Self(1 << 7);
    /// A quantity that takes the whole model to work out, such as the energy.
    pub const SYSTEM: Self = Self(1 << 8);
    /// A `solve` or a mode.
    pub const SOLUTION: Self = Self(1 << 9);

    pub const DYNAMICS: Self = Self(Self::ACCELERATION.0 | Self::MULTIPLIER.0);
    pub const MOTION: Self = Self(Self::TIME.0 | Self::COORDINATE.0 | Self::SPEED.0 | Self::DYNAMICS.0);

    pub fn any(self, of: Self) -> bool {
        self.0 & of.0 != 0
    }

    pub fn less(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    fn with_if(self, condition: bool, more: Self) -> Self {
        if condition { self | more } else { self }
    }
}

impl BitOr for Uses {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Facts {
    pub uses: Uses,
    pub depth: usize,
    /// The most derivatives that are taken one upon another.
    pub derivatives: usize,
    /// The greatest exponent that multiplying out powers of powers would give.
    pub exponent: usize,
    /// Whether exact arithmetic on its numbers passes the limit on digits.
    pub too_long: bool,
}

#[derive(Default)]
pub struct Knowledge {
    facts: FxHashMap<Expr, Facts>,
    /// The values of the expressions that are rational numbers.
    values: FxHashMap<Expr, Rational>,
}

impl Builder<'_> {
    pub fn uses(&mut self, expr: &Expr) -> Uses {
        self.facts(expr).uses
    }

    pub fn rational(&mut self, expr: &Expr) -> Option<Rational> {
        self.facts(expr);
        self.known_value(expr).cloned()
    }

    pub fn facts(&mut self, expr: &Expr) -> Facts {
        if let Some(known) = self.knowledge.facts.get(expr) {
            return *known;
        }
        let mut facts = Facts::default();
        for child in expr.children() {
            let below = self.facts(child);
            facts.uses = facts.uses | below.uses;
            facts.depth = facts.depth.max(below.depth + 1);
            facts.derivatives = facts.derivatives.max(below.derivatives);
            facts.exponent = facts.exponent.max(below.exponent);
            facts.too_long |= below.too_long;
        }
        facts.uses = self.own_uses(expr, facts.uses);
        facts.derivatives += usize::from(matches!(expr.kind(), Kind::Rate(_) | Kind::Partial { .. }));
        facts.exponent = self.exponent(expr, facts.exponent);
        match self.fold(expr) {
            Some(Ok(value)) => drop(self.knowledge.values.insert(expr.clone(), value)),
            Some(Err(TooLong)) => facts.too_long = true,
            None => {}
        }
        self.knowledge.facts.insert(expr.clone(), facts);
        facts
    }

    fn own_uses(&self, expr: &Expr, below: Uses) -> Uses {
        let through_chart = |frame: &Frame| self.mechanism.has_chart && *frame == Frame::Chart;
        let state = Uses::PARAMETER | Uses::COORDINATE;
        let system = state | Uses::TIME | Uses::SPEED | Uses::SYSTEM;
        match expr.kind() {
            Kind::Time => Uses::TIME,
            Kind::Symbol(name) => match self.scope.role(name) {
                Some(Role::Coordinate) => Uses::COORDINATE,
                Some(Role::ChartCoordinate) => Uses::COORDINATE | Uses::CHART,
                None if super::lower::is_freed(name) => Uses::COORDINATE,
                _ => Uses::PARAMETER,
            },
            Kind::Unspecified { .. } => below | Uses::PARAMETER,
            Kind::Rate(_) => below
                .with_if(below.any(Uses::SPEED | Uses::MULTIPLIER), Uses::ACCELERATION)
                .with_if(below.any(Uses::COORDINATE), Uses::SPEED),
            Kind::Initial(_) => below.less(Uses::MOTION) | Uses::INITIAL,
            Kind::Partial { frame, .. } => below.with_if(through_chart(frame), Uses::CHART),
            Kind::Quantity(quantity) => match quantity {
                Quantity::AngularVelocity { .. } => state | Uses::SPEED,
                Quantity::Jacobian(..) | Quantity::Steepness { .. } => state | Uses::TIME,
                Quantity::Multiplier(_) => state | Uses::MULTIPLIER,
                Quantity::Potential | Quantity::Gram(..) => system.less(Uses::SPEED),
                Quantity::Power => system | Uses::MULTIPLIER,
                Quantity::GeneralizedForce(_, frame) => system
                    .with_if(through_chart(frame), Uses::CHART)
                    .with_if(self.mechanism.has_friction, Uses::MULTIPLIER),
                Quantity::Rank => Uses::SYSTEM,
                Quantity::Solve { .. } => below | Uses::SOLUTION,
                Quantity::Mode { .. } => Uses::PARAMETER | Uses::SOLUTION,
                _ => system,
            },
            _ => below,
        }
    }

    fn exponent(&self, expr: &Expr, below: usize) -> usize {
        match expr.kind() {
            Kind::Power(_, exponent) => {
                let size = self.known_value(exponent).map_or(1.0, |value| value.to_f64().abs().ceil());
                below.max(1).saturating_mul(size as usize)
            }
            Kind::Product(_) | Kind::Quotient(..) | Kind::Named(..) => below,
            _ => 1,
        }
    }

    fn known_value<'e>(&'e self, expr: &'e Expr) -> Option<&'e Rational> {
        expr.as_number().or_else(|| self.knowledge.values.get(expr))
    }

    /// The value of a node whose children have been looked at, if it is a rational number.
    fn fold(&self, expr: &Expr) -> Option<Result<Rational, TooLong>> {
        let bits = |value: &Rational| value.numer().significant_bits().max(value.denom().significant_bits()) as usize;
        let fits = |bits: usize| if bits * 3 / 10 <= COMPUTED_DIGITS.most { Ok(()) } else { Err(TooLong) };
        let all = || expr.children().into_iter().map(|child| self.known_value(child)).collect::<Option<Vec<_>>>();
        let combine = |all: Vec<&Rational>, start: i32, step: fn(Rational, &Rational) -> Rational| {
            all.into_iter().try_fold(Rational::from(start), |so_far, next| {
                let value = step(so_far, next);
                fits(bits(&value)).map(|()| value)
            })
        };
        Some(match expr.kind() {
            Kind::Product(factors)
                if factors.iter().any(|factor| self.known_value(factor).is_some_and(Rational::is_zero)) =>
            {
                Ok(Rational::new())
            }
            Kind::Sum(_) => combine(all()?, 0, |a, b| a + b),
            Kind::Product(_) | Kind::Named(..) => combine(all()?, 1, |a, b| a * b),
            Kind::Quotient(above, below) => {
                let value = self.known_value(above)?.clone() / self.known_value(below).filter(|value| **value != 0)?;
                fits(bits(&value)).map(|()| value)
            }
            Kind::Power(base, exponent) => {
                let (base, exponent) = (self.known_value(base)?, self.known_value(exponent)?);
                let power =
                    exponent.numer().to_i32().filter(|power| exponent.is_integer() && (*power >= 0 || *base != 0))?;
                fits(bits(base) * power.unsigned_abs() as usize).map(|()| base.clone().pow(power))
            }
            Kind::Call(Function::Abs, arguments) => Ok(self.known_value(&arguments[0])?.clone().abs()),
            _ => return None,
        })
    }

    /// The degree in the speeds or in the multipliers, where 2 stands for anything not linear.
    pub fn degree(&mut self, expr: &Expr, of: Uses, known: &mut FxHashMap<Expr, u8>) -> u8 {
        let uses = self.uses(expr);
        if !uses.any(of) {
            return 0;
        }
        if let Some(degree) = known.get(expr) {
            return *degree;
        }
        let degrees: Vec<_> = expr.children().into_iter().map(|child| self.degree(child, of, known)).collect();
        let degree = match (expr.kind(), &degrees[..]) {
            (Kind::Quantity(Quantity::Multiplier(_) | Quantity::AngularVelocity { .. }), _) | (Kind::Rate(_), [0]) => 1,
            (Kind::Sum(_) | Kind::Named(..), _) => degrees.iter().copied().max().unwrap_or(0),
            (Kind::Product(_), _) => degrees.iter().fold(0, |sum, degree| (sum + degree).min(2)),
            (Kind::Quotient(..), [above, 0]) | (Kind::Partial { .. }, [above @ (0 | 1), _]) => *above,
            _ => 2,
        };
        known.insert(expr.clone(), degree);
        degree
    }

    /// The coordinates that these expressions are written with, in order of first use.
    pub fn coordinates_in<'e>(&self, roots: impl IntoIterator<Item = &'e Expr>) -> Vec<Name> {
        let mut names = Vec::new();
        let nodes = Expr::nodes_of(roots);
        self.tally(nodes.len() / 4);
        for node in nodes {
            match node.kind() {
                Kind::Symbol(name) if self.scope.role(name).is_some_and(Role::is_coordinate) => {
                    names.push(name.clone())
                }
                Kind::Quantity(Quantity::AngularVelocity { body, .. }) => {
                    names.extend(self.mechanism.bodies[*body].turned_by.iter().cloned());
                }
                _ => {}
            }
        }
        let mut seen = rustc_hash::FxHashSet::default();
        names.retain(|name| seen.insert(name.clone()));
        names
    }
}

struct TooLong;
