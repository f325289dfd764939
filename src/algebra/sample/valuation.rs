//! Enclosures of values, from enclosures of their symbols at one precision.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::enclosure::Enclosure;
use crate::algebra::polynomial::{Poly, Var};
use crate::algebra::value::{Atom, Value, scramble};
use crate::expr::{Kind, Name};

/// Gives an unspecified function's derivative of some order at an argument.
pub type Functions = dyn Fn(&Name, &[u32], &[Enclosure]) -> Option<Enclosure>;

/// A symbol that has no enclosure takes an arbitrary value between 1 and 2.
pub struct Valuation {
    precision: u32,
    symbols: FxHashMap<Var, Enclosure>,
    functions: Rc<Functions>,
    atoms: RefCell<FxHashMap<Var, Enclosure>>,
}

impl Valuation {
    pub(super) fn new(precision: u32, functions: Rc<Functions>) -> Self {
        Self { precision, symbols: FxHashMap::default(), functions, atoms: RefCell::default() }
    }

    /// The same with other enclosures for these symbols.
    pub fn with(&self, changed: impl IntoIterator<Item = (Var, Enclosure)>) -> Self {
        let mut symbols = self.symbols.clone();
        symbols.extend(changed);
        Self { symbols, ..Self::new(self.precision, self.functions.clone()) }
    }

    pub fn precision(&self) -> u32 {
        self.precision
    }

    pub fn number(&self, number: f64) -> Enclosure {
        Enclosure::of_f64(number, self.precision)
    }

    pub fn value(&self, value: &Value) -> Enclosure {
        let below = value.denominator().iter().map(|(factor, power)| self.poly(factor).pow(*power));
        below.fold(self.poly(value.numerator()), |quotient, factor| &quotient / &factor)
    }

    pub fn poly(&self, poly: &Poly) -> Enclosure {
        let terms = poly.terms().iter().map(|(monomial, coefficient)| {
            let powers = monomial.powers().iter().map(|&(var, power)| match power {
                1 => self.var(var),
                _ => self.var(var).pow(power),
            });
            powers.fold(Enclosure::of_ratio(coefficient, self.precision), |product, power| &product * &power)
        });
        terms.reduce(|sum, term| &sum + &term).unwrap_or_else(|| self.number(0.0))
    }

    pub fn var(&self, var: Var) -> Enclosure {
        if let Some(known) = self.symbols.get(&var).cloned().or_else(|| self.atoms.borrow().get(&var).cloned()) {
            return known;
        }
        let arbitrary = || self.number(1.0 + (scramble(var) % 1_000_003) as f64 / 1_000_003.0);
        let enclosure = match &*var.atom() {
            Atom::Symbol(expr, _) if *expr.kind() == Kind::Pi => Enclosure::pi(self.precision),
            Atom::Symbol(..) => arbitrary(),
            Atom::Trig(trig, angle) => {
                (&Enclosure::of_ratio(&angle.scale, self.precision) * &self.value(&angle.base)).through(trig.function())
            }
            Atom::Root(radicand, degree) => self.poly(radicand).root(*degree),
            Atom::Sign(argument) => self.poly(argument).signum(),
            Atom::Inverse(function, arguments) => match &arguments[..] {
                [y, x] => Enclosure::atan2(&self.value(y), &self.value(x)),
                _ => self.value(&arguments[0]).through(*function),
            },
            Atom::Unspecified { name, orders, arguments } => {
                (self.functions)(name, orders, &arguments.iter().map(|own| self.value(own)).collect::<Vec<_>>())
                    .unwrap_or_else(arbitrary)
            }
            Atom::Intermediate(value, _) => self.value(value),
        };
        self.atoms.borrow_mut().insert(var, enclosure.clone());
        enclosure
    }
}
