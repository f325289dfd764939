//! From values to expressions, without any care for looks.

use rustc_hash::FxHashMap;

use super::atom::Atom;
use super::fraction::Value;
use crate::algebra::engine::Ratio;
use crate::algebra::polynomial::{Poly, Var};
use crate::expr::{Expr, Function, Kind, Name};

impl Value {
    /// The fraction as it is stored.
    pub fn plain(&self) -> Expr {
        Writer::default().value(self)
    }
}

impl Poly {
    pub fn plain(&self) -> Expr {
        Writer::default().poly(self)
    }
}

impl Var {
    pub fn plain(self) -> Expr {
        Writer::default().var(self)
    }
}

#[derive(Default)]
struct Writer {
    written: FxHashMap<Var, Expr>,
}

impl Writer {
    fn value(&mut self, value: &Value) -> Expr {
        let below = value.denominator().iter().map(|(factor, power)| self.poly(factor).pow(Expr::number(*power)));
        let below = Expr::product(below.collect::<Vec<_>>());
        self.poly(value.numerator()) / below
    }

    fn poly(&mut self, poly: &Poly) -> Expr {
        let mut terms = Vec::new();
        for (monomial, coefficient) in poly.terms() {
            let powers = monomial.powers().iter().map(|&(var, power)| self.var(var).pow(Expr::number(power)));
            terms.push(Expr::product([number(coefficient)].into_iter().chain(powers)));
        }
        Expr::sum(terms)
    }

    fn var(&mut self, var: Var) -> Expr {
        if let Some(known) = self.written.get(&var) {
            return known.clone();
        }
        let expr = match &*var.atom() {
            Atom::Symbol(expr, _) => expr.clone(),
            Atom::Trig(trig, angle) => Expr::call(trig.function(), self.value(&angle.value())),
            Atom::Root(radicand, 2) => Expr::call(Function::Sqrt, self.poly(radicand)),
            Atom::Root(radicand, degree) => self.poly(radicand).pow(Expr::number((1, *degree))),
            Atom::Sign(poly) => Expr::call(Function::Sign, self.poly(poly)),
            Atom::Inverse(function, arguments) => {
                Expr::new(Kind::Call(*function, arguments.iter().map(|argument| self.value(argument)).collect()))
            }
            Atom::Unspecified { name, orders, arguments } => {
                let arguments = arguments.iter().map(|own| self.value(own)).collect();
                Expr::new(Kind::Unspecified { name: name.clone(), orders: orders.clone(), arguments })
            }
            Atom::Intermediate(value, letter) => {
                Expr::new(Kind::Defined(Name::subscripted(letter, var.number()), self.value(value)))
            }
        };
        self.written.insert(var, expr.clone());
        expr
    }
}

fn number(value: &Ratio) -> Expr {
    Expr::number(value.to_multi_prec())
}

impl std::fmt::Debug for Value {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.plain().fmt(f)
    }
}

impl std::fmt::Debug for Poly {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.plain().fmt(f)
    }
}
