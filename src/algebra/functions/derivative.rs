//! Derivatives, by the chain rule through every atom.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::algebra::engine::Ratio;
use crate::algebra::polynomial::{Poly, Var};
use crate::algebra::signs::Assumptions;
use crate::algebra::value::{Atom, SymbolKind, Trig, Undefined, Value};
use crate::expr::Function;

/// A derivation, given by what it does to symbols.
#[derive(Clone)]
pub struct Derivative {
    of_symbol: Rc<dyn Fn(Var) -> Option<Value>>,
    known: FxHashMap<Var, Value>,
    assumed: Assumptions,
}

impl Derivative {
    pub fn new(assumed: &Assumptions, of_symbol: impl Fn(Var) -> Option<Value> + 'static) -> Self {
        Self { of_symbol: Rc::new(of_symbol), known: FxHashMap::default(), assumed: assumed.clone() }
    }

    /// The partial derivative by one symbol.
    pub fn by(symbol: Var, assumed: &Assumptions) -> Self {
        Self::new(assumed, move |var| (var == symbol).then(|| Value::number(1)))
    }

    /// Goes on under assumptions that include the earlier ones, by which its rates still hold.
    pub fn narrow_to(&mut self, assumed: &Assumptions) {
        self.assumed = assumed.clone();
    }

    pub fn of(&mut self, value: &Value) -> Result<Value, Undefined> {
        // (N/D)′ = (N′ − N Σ k f′/f) / D, where D is the product of the fᵏ.
        let mut logarithmic = Vec::new();
        for (factor, power) in value.denominator() {
            let rate = self.of_poly(factor)?;
            if !rate.is_zero() {
                logarithmic.push(&rate * &Value::new(Poly::constant(i64::from(*power)), [(factor.clone(), 1)]));
            }
        }
        let above = &self.of_poly(value.numerator())? * &value.with_numerator(Poly::constant(1));
        Ok(&above - &(value * &logarithmic.into_iter().sum()))
    }

    fn of_poly(&mut self, poly: &Poly) -> Result<Value, Undefined> {
        let mut rates = FxHashMap::default();
        for var in poly.vars() {
            let rate = self.of_var(var)?;
            rates.extend((!rate.is_zero()).then_some((var, (rate, Vec::new()))));
        }
        for (monomial, coefficient) in poly.terms() {
            for &(var, power) in monomial.powers() {
                if let Some((_, partial)) = rates.get_mut(&var) {
                    let lowered = monomial.powers().iter().map(|&(own, power)| (own, power - u32::from(own == var)));
                    partial.push((lowered.collect(), coefficient * &Ratio::from(i64::from(power))));
                }
            }
        }
        let mut rates: Vec<_> = rates.into_iter().collect();
        rates.sort_by_key(|(var, _)| *var);
        Ok(rates.into_iter().map(|(_, (rate, partial))| &rate * &Poly::from_iter(partial).into()).sum())
    }

    fn of_var(&mut self, var: Var) -> Result<Value, Undefined> {
        if let Some(known) = self.known.get(&var) {
            return Ok(known.clone());
        }
        let atom = var.atom();
        let arguments = atom.arguments();
        let rates = arguments.iter().map(|argument| self.of(argument)).collect::<Result<Vec<_>, _>>()?;
        let one = Value::number(1);
        let rate = match &*atom {
            Atom::Symbol(..) => (self.of_symbol)(var).unwrap_or_default(),
            _ if rates.iter().all(Value::is_zero) => Value::default(),
            Atom::Sign(_) => Value::default(),
            Atom::Trig(trig, angle) => {
                let (other, sign) = match trig {
                    Trig::Sin => (Trig::Cos, 1),
                    Trig::Cos => (Trig::Sin, -1),
                    Trig::Sinh => (Trig::Cosh, 1),
                    Trig::Cosh => (Trig::Sinh, 1),
                    Trig::Exp => (Trig::Exp, 1),
                };
                &Value::from(Var::of(Atom::Trig(other, angle.clone())))
                    * &rates[0].scaled(&(&angle.scale * &Ratio::from(sign)))
            }
            Atom::Root(_, degree) => {
                (&rates[0] * &var.into()).over(&arguments[0].scaled(&Ratio::from(i64::from(*degree))))?
            }
            Atom::Inverse(Function::Ln, _) => rates[0].over(&arguments[0])?,
            Atom::Inverse(Function::Asin, _) => rates[0].over(&(&one - &arguments[0].pow(2)).sqrt(&self.assumed)?)?,
            Atom::Inverse(Function::Acos, _) => -&rates[0].over(&(&one - &arguments[0].pow(2)).sqrt(&self.assumed)?)?,
            Atom::Inverse(function @ (Function::Ellipk | Function::Ellipe), _) => {
                let [first, second] = [Function::Ellipk, Function::Ellipe]
                    .map(|kind| Value::from(Var::of(Atom::Inverse(kind, arguments.clone()))));
                let second = if *function == Function::Ellipk { second.over(&(&one - &arguments[0]))? } else { second };
                (&rates[0] * &(&second - &first)).over(&arguments[0].scaled(&Ratio::from(2)))?
            }
            Atom::Inverse(..) => {
                let (y, x) = (&arguments[0], arguments.get(1).unwrap_or(&one));
                let turning = &(x * &rates[0]) - &(y * &rates.get(1).cloned().unwrap_or_default());
                turning.over(&(&x.pow(2) + &y.pow(2)))?
            }
            Atom::Unspecified { .. } => atom.slopes().iter().zip(&rates).map(|(slope, rate)| slope * rate).sum(),
            // Unknowns must stay in the open, where a linear solve can see them.
            Atom::Intermediate(..) if rates[0].has(SymbolKind::Acceleration) => {
                let groups = rates[0].numerator().collected(|var| var.has(SymbolKind::Acceleration)).into_iter();
                let term = |(unknown, coefficient)| {
                    &rates[0].with_numerator(coefficient).as_intermediate("K")
                        * &Poly::term(unknown, Ratio::one()).into()
                };
                groups.map(term).sum()
            }
            Atom::Intermediate(..) => rates[0].as_intermediate("K"),
        };
        self.known.insert(var, rate.clone());
        Ok(rate)
    }
}

impl Value {
    pub fn partial(&self, symbol: Var, assumed: &Assumptions) -> Result<Self, Undefined> {
        Derivative::by(symbol, assumed).of(self)
    }
}
