//! From expressions to values, and back without any care for looks.

use rustc_hash::FxHashMap;

use super::{Atom, Poly, Ratio, Undefined, Value, Var, engine};
use crate::expr::{Expr, Function, Kind, Name};

/// Reads arithmetic and elementary functions, and leaves the other nodes to its implementer.
pub trait Reader {
    type Error: From<Undefined>;

    /// The value of any node. It may answer some itself, and call `elementary` for the rest.
    fn read(&mut self, expr: &Expr) -> Result<Value, Self::Error>;

    /// `None` for a node that takes more than algebra: a symbol, a rate, a quantity and the like.
    fn elementary(&mut self, expr: &Expr) -> Result<Option<Value>, Self::Error> {
        let mut all = |exprs: &[Expr]| exprs.iter().map(|expr| self.read(expr)).collect::<Result<Vec<_>, _>>();
        Ok(Some(match expr.kind() {
            Kind::Number(value, _) => Value::number(engine::ratio(value)),
            Kind::Pi => Value::pi(),
            Kind::Sum(terms) => all(terms)?.into_iter().sum(),
            Kind::Product(factors) => all(factors)?.iter().fold(Value::number(1), |product, factor| &product * factor),
            Kind::Quotient(above, below) => &self.read(above)? * &self.read_inverse(below)?,
            Kind::Power(base, exponent) => {
                let exponent = self.read(exponent)?;
                match exponent.as_number() {
                    Some(number) if number.is_negative() => self.read_inverse(base)?.raised(&-&exponent)?,
                    _ => self.read(base)?.raised(&exponent)?,
                }
            }
            Kind::Call(function, arguments) => Value::call(*function, &all(arguments)?)?,
            Kind::Unspecified { name, order, argument } => {
                Var::of(Atom::Unspecified { name: name.clone(), order: *order, argument: self.read(argument)? }).into()
            }
            Kind::Named(_, value) | Kind::Defined(_, value) => self.read(value)?,
            _ => return Ok(None),
        }))
    }

    /// One over an expression, factor by factor, so that nothing is multiplied out to be factored again.
    fn read_inverse(&mut self, expr: &Expr) -> Result<Value, Self::Error> {
        match expr.kind() {
            Kind::Product(factors) => {
                factors.iter().try_fold(Value::number(1), |product, factor| Ok(&product * &self.read_inverse(factor)?))
            }
            Kind::Power(base, exponent)
                if exponent.as_number().is_some_and(|power| power.is_integer() && *power > 0) =>
            {
                Ok(self.read_inverse(base)?.raised(&self.read(exponent)?)?)
            }
            _ => Ok(self.read(expr)?.inverse()?),
        }
    }
}

impl Value {
    pub fn call(function: Function, arguments: &[Self]) -> Result<Self, Undefined> {
        let x = &arguments[0];
        match function {
            Function::Sin => Ok(x.sin_cos()?.0),
            Function::Cos => Ok(x.sin_cos()?.1),
            Function::Tan => x.sin_cos().and_then(|(sine, cosine)| sine.over(&cosine)),
            Function::Cot => x.sin_cos().and_then(|(sine, cosine)| cosine.over(&sine)),
            Function::Sec => x.sin_cos()?.1.inverse(),
            Function::Csc => x.sin_cos()?.0.inverse(),
            Function::Asin | Function::Acos | Function::Atan => x.arc(function),
            Function::Atan2 => Self::atan2(x, &arguments[1]),
            Function::Sinh => Ok(x.sinh_cosh()?.0),
            Function::Cosh => Ok(x.sinh_cosh()?.1),
            Function::Tanh => x.sinh_cosh().and_then(|(sine, cosine)| sine.over(&cosine)),
            Function::Exp => x.exp(),
            Function::Ln => x.ln(),
            Function::Sqrt => x.sqrt(),
            Function::Abs => Ok(x.abs()),
            Function::Sign => Ok(x.signum()),
        }
    }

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
            Atom::Leaf(expr, _) => expr.clone(),
            Atom::Wave(wave, angle) => Expr::call(wave.function(), self.value(&angle.value())),
            Atom::Root(radicand, 2) => Expr::call(Function::Sqrt, self.poly(radicand)),
            Atom::Root(radicand, degree) => self.poly(radicand).pow(Expr::number((1, *degree))),
            Atom::Sign(poly) => Expr::call(Function::Sign, self.poly(poly)),
            Atom::Inverse(function, arguments) => {
                Expr::new(Kind::Call(*function, arguments.iter().map(|argument| self.value(argument)).collect()))
            }
            Atom::Unspecified { name, order, argument } => {
                Expr::new(Kind::Unspecified { name: name.clone(), order: *order, argument: self.value(argument) })
            }
            Atom::Held(value, letter) => {
                Expr::new(Kind::Defined(Name::subscripted(letter, var.number()), self.value(value)))
            }
        };
        self.written.insert(var, expr.clone());
        expr
    }
}

fn number(value: &Ratio) -> Expr {
    Expr::number(value.clone().to_multi_prec())
}
