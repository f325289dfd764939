//! Values at one point: enough to tell that something is not zero, and never that it is.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::residue::scramble;
use super::{Atom, Poly, Value, Var, Wave};
use crate::expr::{Function, Kind, Name};

/// A sum this much smaller than its terms may be rounding.
pub(super) const NOISE: f64 = 1e-9;

type Functions = dyn Fn(&Name, u32, f64) -> f64;

/// A real point. A leaf that is not given has an arbitrary value between 1 and 2.
#[derive(Clone, Default)]
pub struct Point {
    values: RefCell<FxHashMap<Var, f64>>,
    functions: Option<Rc<Functions>>,
}

impl Point {
    /// `functions` gives an unspecified function's derivative of some order at an argument.
    pub fn new(
        leaves: impl IntoIterator<Item = (Var, f64)>,
        functions: impl Fn(&Name, u32, f64) -> f64 + 'static,
    ) -> Self {
        Self { values: RefCell::new(leaves.into_iter().collect()), functions: Some(Rc::new(functions)) }
    }

    /// The same point with other values for these leaves.
    pub fn with(&self, leaves: impl IntoIterator<Item = (Var, f64)>) -> Self {
        let mut values = self.values.borrow().clone();
        values.retain(|var, _| var.is_leaf());
        values.extend(leaves);
        Self { values: RefCell::new(values), functions: self.functions.clone() }
    }

    pub fn value(&self, value: &Value) -> f64 {
        let below = value.denominator().iter().map(|(factor, power)| self.poly(factor).powi(*power as i32));
        self.poly(value.numerator()) / below.product::<f64>()
    }

    /// True only if it is clearly not zero here.
    pub fn shows_nonzero(&self, value: &Value) -> bool {
        self.poly(value.numerator()).abs() > 0.0
    }

    /// Exactly 0 where the terms cancel to within rounding.
    fn poly(&self, poly: &Poly) -> f64 {
        let (mut sum, mut size) = (0.0, 0.0);
        for (monomial, coefficient) in poly.terms() {
            let powers = monomial.powers().iter().map(|&(var, power)| self.var(var).powi(power as i32));
            let term = coefficient.to_f64() * powers.product::<f64>();
            sum += term;
            size += term.abs();
        }
        if sum.abs() <= NOISE * size { 0.0 } else { sum }
    }

    fn var(&self, var: Var) -> f64 {
        if let Some(known) = self.values.borrow().get(&var) {
            return *known;
        }
        let arbitrary = 1.0 + (scramble(var) % 1_000_003) as f64 / 1_000_003.0;
        let atom = var.atom();
        let arguments: Vec<_> = atom.arguments().iter().map(|argument| self.value(argument)).collect();
        let value = match &*atom {
            Atom::Leaf(expr, _) if *expr.kind() == Kind::Pi => std::f64::consts::PI,
            Atom::Leaf(..) => arbitrary,
            Atom::Wave(wave, angle) => {
                let x = angle.scale.to_f64() * arguments[0];
                let y = match wave {
                    Wave::Sin => x.sin(),
                    Wave::Cos => x.cos(),
                    Wave::Sinh => x.sinh(),
                    Wave::Cosh => x.cosh(),
                    Wave::Exp => x.exp(),
                };
                if wave.is_circular() && y.abs() < 1e-13 * x.abs() { 0.0 } else { y }
            }
            Atom::Root(_, degree) => arguments[0].powf(1.0 / f64::from(*degree)),
            Atom::Sign(_) => arguments[0].signum(),
            Atom::Inverse(Function::Ln, _) => arguments[0].ln(),
            Atom::Inverse(Function::Asin, _) => arguments[0].asin(),
            Atom::Inverse(Function::Acos, _) => arguments[0].acos(),
            Atom::Inverse(..) => arguments[0].atan2(arguments.get(1).copied().unwrap_or(1.0)),
            Atom::Unspecified { name, order, .. } => {
                self.functions.as_ref().map_or(arbitrary, |functions| functions(name, *order, arguments[0]))
            }
            Atom::Held(..) => arguments[0],
        };
        self.values.borrow_mut().insert(var, value);
        value
    }
}
