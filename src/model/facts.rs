//! What can be told of an expression from its form alone.

use std::ops::BitOr;

use rug::Rational;
use rug::ops::Pow;
use rustc_hash::FxHashMap;

use super::Joint;
use crate::expr::quantity::{Calculus, Dependence};
use crate::expr::{Expr, Frame, Function, Kind, Name, Quantity};
use crate::resolve::{File, Role};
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
    /// A number with a unit.
    pub const UNIT: Self = Self(1 << 10);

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

/// In the speeds, or in the multipliers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Degree {
    Constant,
    Linear,
    Nonlinear,
}

impl Degree {
    fn times(self, other: Self) -> Self {
        if self.min(other) == Self::Constant { self.max(other) } else { Self::Nonlinear }
    }
}

pub struct FactCache {
    /// What each coordinate's symbol uses. Any other is a parameter.
    coordinates: FxHashMap<Name, Uses>,
    has_chart: bool,
    /// Whether a load holds a multiplier.
    pub has_friction: bool,
    facts: FxHashMap<Expr, Facts>,
    /// The values of the expressions that are rational numbers.
    values: FxHashMap<Expr, Rational>,
}

impl FactCache {
    pub fn new(file: &File) -> Self {
        let coordinates = file.symbols.declared().filter(|symbol| symbol.role.is_coordinate()).map(|symbol| {
            (symbol.name.clone(), Uses::COORDINATE.with_if(symbol.role == Role::ChartCoordinate, Uses::CHART))
        });
        let displacements = Joint::displacements().filter_map(|own| Some((own.as_symbol()?.clone(), Uses::COORDINATE)));
        Self {
            coordinates: coordinates.chain(displacements).collect(),
            has_chart: file.declarations.chart.is_some(),
            has_friction: false,
            facts: FxHashMap::default(),
            values: FxHashMap::default(),
        }
    }

    /// The coordinate that this is, or is the speed of.
    pub fn coordinate_under<'e>(&self, expr: &'e Expr) -> Option<&'e Name> {
        let symbol = if let Kind::Rate(inner) = expr.kind() { inner } else { expr };
        symbol.as_symbol().filter(|name| self.coordinates.contains_key(name))
    }

    pub fn rational(&mut self, expr: &Expr) -> Option<Rational> {
        self.of(expr);
        self.known_value(expr).cloned()
    }

    pub fn of(&mut self, expr: &Expr) -> Facts {
        if let Some(known) = self.facts.get(expr) {
            return *known;
        }
        let mut facts = Facts::default();
        for child in expr.children() {
            let below = self.of(child);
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
            Some(Ok(value)) => drop(self.values.insert(expr.clone(), value)),
            Some(Err(TooLong)) => facts.too_long = true,
            None => {}
        }
        self.facts.insert(expr.clone(), facts);
        facts
    }

    fn own_uses(&self, expr: &Expr, below: Uses) -> Uses {
        let through_chart = |frame: &Frame| self.has_chart && *frame != Frame::Model;
        let state = Uses::PARAMETER | Uses::COORDINATE;
        let system = state | Uses::TIME | Uses::SPEED | Uses::SYSTEM;
        match expr.kind() {
            Kind::Time => Uses::TIME,
            Kind::Symbol(name) => self.coordinates.get(name).copied().unwrap_or(Uses::PARAMETER),
            Kind::Unspecified { .. } => below | Uses::PARAMETER,
            Kind::Measurement(_) => Uses::UNIT,
            Kind::Rate(_) => below
                .with_if(below.any(Uses::SPEED | Uses::MULTIPLIER), Uses::ACCELERATION)
                .with_if(below.any(Uses::COORDINATE), Uses::SPEED),
            Kind::Initial(_) => below.less(Uses::MOTION) | Uses::INITIAL,
            Kind::Partial { frame, .. } => below.with_if(through_chart(frame), Uses::CHART),
            Kind::Quantity(quantity, _) => {
                let own = match quantity.signature().dependence {
                    Dependence::Arguments | Dependence::Entries => below,
                    Dependence::Speeds => below | state | Uses::SPEED,
                    Dependence::Configuration => state | Uses::TIME,
                    Dependence::Multipliers => state | Uses::TIME | Uses::MULTIPLIER,
                    Dependence::AllPositions => system.less(Uses::SPEED),
                    Dependence::WholeState => system,
                    Dependence::ChartState | Dependence::Momenta => system.with_if(self.has_chart, Uses::CHART),
                    Dependence::Loads => system.with_if(self.has_friction, Uses::MULTIPLIER),
                    Dependence::Dynamics => system | Uses::MULTIPLIER,
                    Dependence::Phase => Uses::TIME | Uses::SYSTEM,
                    Dependence::Impact => system.with_if(self.has_chart, Uses::CHART),
                    Dependence::Structure => Uses::SYSTEM,
                    Dependence::Linearisation => Uses::PARAMETER | Uses::SOLUTION,
                    Dependence::Solution if is_over_the_motion(quantity) => {
                        Uses::PARAMETER | Uses::INITIAL | Uses::SOLUTION
                    }
                    Dependence::Solution if matches!(quantity, Quantity::Calculus(Calculus::InTime { .. })) => {
                        Uses::PARAMETER | Uses::INITIAL | Uses::TIME | Uses::SOLUTION
                    }
                    Dependence::Solution => below | Uses::SOLUTION,
                };
                own.with_if(quantity.variation().is_some_and(|by| through_chart(&by.frame)), Uses::CHART)
            }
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
        expr.as_number().or_else(|| self.values.get(expr))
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
            Kind::Product(_) | Kind::Named(..) | Kind::Measurement(_) => combine(all()?, 1, |a, b| a * b),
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

    pub fn degree(&mut self, expr: &Expr, of: Uses) -> Degree {
        self.degree_sharing(expr, of, &mut FxHashMap::default())
    }

    fn degree_sharing(&mut self, expr: &Expr, of: Uses, known: &mut FxHashMap<Expr, Degree>) -> Degree {
        use Degree::{Constant, Linear, Nonlinear};
        if !self.of(expr).uses.any(of) {
            return Constant;
        }
        if let Some(degree) = known.get(expr) {
            return *degree;
        }
        let degrees: Vec<_> = expr.children().into_iter().map(|child| self.degree_sharing(child, of, known)).collect();
        let greatest = degrees.iter().copied().max().unwrap_or(Constant);
        let degree = match (expr.kind(), &degrees[..]) {
            (Kind::Quantity(quantity, _), _) => match quantity.signature().dependence {
                Dependence::Arguments => greatest,
                Dependence::Speeds | Dependence::Multipliers => Linear,
                _ => Nonlinear,
            },
            (Kind::Rate(_), [Constant]) => Linear,
            (Kind::Sum(_) | Kind::Named(..), _) => greatest,
            (Kind::Product(_), _) => degrees.iter().copied().fold(Constant, Degree::times),
            (Kind::Quotient(..), [above, Constant]) | (Kind::Partial { .. }, [above, _]) => *above,
            _ => Nonlinear,
        };
        known.insert(expr.clone(), degree);
        degree
    }
}

/// Whether it is one value for the whole of a motion.
fn is_over_the_motion(quantity: &Quantity) -> bool {
    let Quantity::Calculus(own) = quantity else { return false };
    own.operand().1 == Expr::time()
        && !matches!(own, Calculus::Lasting { .. } | Calculus::Series { .. } | Calculus::InTime { .. })
}

struct TooLong;
