//! Derivatives, by the chain rule through every atom.

use std::collections::BTreeSet;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Atom, Poly, Ratio, Undefined, Value, Var, Wave};
use crate::expr::Function;

/// A derivation, given by what it does to leaves.
#[derive(Clone)]
pub struct Derivative {
    of_leaf: Rc<dyn Fn(Var) -> Option<Value>>,
    known: FxHashMap<Var, Value>,
}

impl Derivative {
    pub fn new(of_leaf: impl Fn(Var) -> Option<Value> + 'static) -> Self {
        Self { of_leaf: Rc::new(of_leaf), known: FxHashMap::default() }
    }

    /// The partial derivative by one leaf.
    pub fn by(leaf: Var) -> Self {
        Self::new(move |var| (var == leaf).then(|| Value::number(1)))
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
            Atom::Leaf(..) => (self.of_leaf)(var).unwrap_or_default(),
            _ if rates.iter().all(Value::is_zero) => Value::default(),
            Atom::Sign(_) => Value::default(),
            Atom::Wave(wave, angle) => {
                let (other, sign) = match wave {
                    Wave::Sin => (Wave::Cos, 1),
                    Wave::Cos => (Wave::Sin, -1),
                    Wave::Sinh => (Wave::Cosh, 1),
                    Wave::Cosh => (Wave::Sinh, 1),
                    Wave::Exp => (Wave::Exp, 1),
                };
                &Value::from(Var::of(Atom::Wave(other, angle.clone())))
                    * &rates[0].scaled(&(&angle.scale * &Ratio::from(sign)))
            }
            Atom::Root(_, degree) => {
                (&rates[0] * &var.into()).over(&arguments[0].scaled(&Ratio::from(i64::from(*degree))))?
            }
            Atom::Inverse(Function::Ln, _) => rates[0].over(&arguments[0])?,
            Atom::Inverse(Function::Asin, _) => rates[0].over(&(&one - &arguments[0].pow(2)).sqrt()?)?,
            Atom::Inverse(Function::Acos, _) => -&rates[0].over(&(&one - &arguments[0].pow(2)).sqrt()?)?,
            Atom::Inverse(..) => {
                let (y, x) = (&arguments[0], arguments.get(1).unwrap_or(&one));
                let turning = &(x * &rates[0]) - &(y * &rates.get(1).cloned().unwrap_or_default());
                turning.over(&(&x.pow(2) + &y.pow(2)))?
            }
            Atom::Unspecified { name, order, argument } => {
                let next = Atom::Unspecified { name: name.clone(), order: order + 1, argument: argument.clone() };
                &Value::from(Var::of(next)) * &rates[0]
            }
            // Unknowns must stay in the open, where a linear solve can see them.
            Atom::Held(..) if rates[0].has(super::Role::Acceleration) => {
                let groups = rates[0].numerator().collected(|var| var.has(super::Role::Acceleration)).into_iter();
                let term = |(unknown, coefficient)| {
                    &rates[0].with_numerator(coefficient).held("K") * &Poly::term(unknown, Ratio::one()).into()
                };
                groups.map(term).sum()
            }
            Atom::Held(..) => rates[0].held("K"),
        };
        self.known.insert(var, rate.clone());
        Ok(rate)
    }
}

impl Value {
    /// The leaves at any depth, in order. π is not counted.
    pub fn leaves(&self) -> BTreeSet<Var> {
        let pi = Self::pi().as_var();
        self.atoms().into_iter().filter(|var| var.is_leaf() && Some(*var) != pi).collect()
    }

    /// The atoms at any depth, in order.
    pub fn atoms(&self) -> Vec<Var> {
        let (mut seen, mut open) = (FxHashSet::default(), self.vars());
        while let Some(var) = open.pop() {
            if seen.insert(var) {
                open.extend(var.atom().arguments().iter().flat_map(Self::vars));
            }
        }
        let mut atoms: Vec<_> = seen.into_iter().collect();
        atoms.sort_unstable();
        atoms
    }

    pub fn partial(&self, leaf: Var) -> Result<Self, Undefined> {
        Derivative::by(leaf).of(self)
    }
}
