//! A value and its first-order change at one state, atom by atom. The derivative at a general state, which can be
//! far larger than either, is never formed.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use crate::algebra::{Assumptions, Atom, Poly, Ratio, Substitution, Value, Var};
use crate::expr::Name;
use crate::mechanics::failure::Outcome;
use crate::mechanics::given::Restriction;
use crate::mechanics::kinematics::Variables;

#[derive(Clone)]
pub struct Tangent {
    pub value: Value,
    pub change: Value,
}

pub struct Tangents<'a> {
    state: &'a Restriction<'a>,
    assumed: &'a Assumptions,
    known: FxHashMap<Var, Tangent>,
    /// What stands for the sign of zero, and for the slope of a root there.
    corners: BTreeSet<Var>,
}

impl<'a> Tangents<'a> {
    /// The symbols that are not listed do not change.
    pub fn new(state: &'a Restriction<'a>, changes: impl IntoIterator<Item = (Var, Value)>) -> Outcome<Self> {
        let tangent =
            |(symbol, change): (Var, Value)| Ok((symbol, Tangent { value: state.apply(&symbol.into())?, change }));
        let known = changes.into_iter().map(tangent).collect::<Outcome<_>>()?;
        Ok(Self { state, assumed: &state.constraints.kinematics.assumed, known, corners: BTreeSet::new() })
    }

    /// Whether it depends on the side from which the state is approached.
    pub fn has_corner(&self, tangent: &Tangent) -> bool {
        [&tangent.value, &tangent.change].iter().any(|part| !part.symbols().is_disjoint(&self.corners))
    }

    pub fn of(&mut self, value: &Value) -> Outcome<Tangent> {
        let Tangent { value: mut whole, mut change } = self.of_poly(value.numerator())?;
        for (factor, power) in value.denominator() {
            let below = self.of_poly(factor)?;
            let inverse = below.value.inverse()?;
            let relative = (&below.change * &inverse).scaled(&Ratio::from(i64::from(*power)));
            change = &(&change - &(&whole * &relative)) * &inverse.pow(*power);
            whole = &whole * &inverse.pow(*power);
        }
        Ok(Tangent { value: whole, change })
    }

    fn of_poly(&mut self, poly: &Poly) -> Outcome<Tangent> {
        let vars = poly.vars();
        vars.iter().try_for_each(|var| self.learn(*var))?;
        let there = |poly: &Poly| poly.evaluate(|var| Ok(Some(self.known[&var].value.clone())));
        let mut changes = Vec::new();
        for var in vars.into_iter().filter(|var| !self.known[var].change.is_zero()) {
            let powers = poly.coefficients(var).into_iter().zip(0..).skip(1);
            let slope = powers
                .map(|(own, power)| &own.scaled(&Ratio::from(i64::from(power))) * &Poly::from(var).pow(power - 1));
            changes.push(&there(&slope.sum())? * &self.known[&var].change);
        }
        Ok(Tangent { value: there(poly)?, change: changes.into_iter().sum() })
    }

    fn learn(&mut self, var: Var) -> Outcome<()> {
        if !self.known.contains_key(&var) {
            let tangent = self.of_atom(var)?;
            self.known.insert(var, tangent);
        }
        Ok(())
    }

    fn of_atom(&mut self, var: Var) -> Outcome<Tangent> {
        let (atom, assumed) = (var.atom(), self.assumed);
        let mut inner = atom.arguments().iter().map(|argument| self.of(argument)).collect::<Outcome<Vec<_>>>()?;
        let step = Variables::constant(&Name::new("·step"));
        let moved: Vec<Value> = inner.iter().map(|own| &own.value + &Value::from(step)).collect();
        let mut corner = |part: &str| {
            let symbol = Variables::constant(&Name::subscripted(part, self.corners.len()));
            self.corners.insert(symbol);
            Value::from(symbol)
        };
        // The atom as a function of a step in its one argument.
        let function = match &*atom {
            Atom::Symbol(..) => return Ok(Tangent { value: self.state.apply(&var.into())?, change: Value::default() }),
            Atom::Intermediate(..) => return Ok(inner.remove(0)),
            Atom::Sign(_) if inner[0].value.is_zero() && var.varies() => {
                return Ok(Tangent { value: corner("·sign"), change: corner("·slope") });
            }
            Atom::Root(..) if inner[0].value.is_zero() && var.varies() => {
                return Ok(Tangent { value: Value::default(), change: corner("·slope") });
            }
            Atom::Sign(_) => return Ok(Tangent { value: inner[0].value.signum(assumed), change: Value::default() }),
            Atom::Root(_, degree) => {
                let value = inner[0].value.raised(&Value::number(Ratio::new(1, i64::from(*degree))), assumed)?;
                if inner[0].change.is_zero() {
                    return Ok(Tangent { value, change: Value::default() });
                }
                let change =
                    (&value * &inner[0].change).over(&inner[0].value.scaled(&Ratio::from(i64::from(*degree))))?;
                return Ok(Tangent { value, change });
            }
            Atom::Inverse(function, _) if inner.len() == 2 => {
                let (y, x) = (&inner[0], &inner[1]);
                let turning = &(&x.value * &y.change) - &(&y.value * &x.change);
                let value = Value::call(*function, &[y.value.clone(), x.value.clone()], assumed)?;
                return Ok(Tangent { value, change: turning.over(&(&x.value.pow(2) + &y.value.pow(2)))? });
            }
            Atom::Inverse(function, _) => Value::call(*function, &moved, assumed)?,
            Atom::Trig(trig, angle) => Value::call(trig.function(), &[moved[0].scaled(&angle.scale)], assumed)?,
            Atom::Unspecified { .. } => {
                let there = atom.of_arguments(inner.iter().map(|own| own.value.clone()).collect());
                let slopes = there.as_var().map(|own| own.atom().slopes()).unwrap_or_default();
                let change = slopes.iter().zip(&inner).map(|(slope, own)| Ok(&self.state.apply(slope)? * &own.change));
                return Ok(Tangent { change: change.sum::<Outcome<Value>>()?, value: self.state.apply(&there)? });
            }
        };
        let mut back = Substitution::new(assumed, [(step, Value::default())]);
        let change = match inner[0].change.is_zero() {
            true => Value::default(),
            false => &back.apply(&function.partial(step, assumed)?)? * &inner[0].change,
        };
        Ok(Tangent { value: back.apply(&function)?, change })
    }
}
