//! From expressions to values.

use crate::algebra::engine::Ratio;
use crate::algebra::polynomial::Var;
use crate::algebra::signs::Assumptions;
use crate::algebra::value::{Atom, Undefined, Value};
use crate::expr::{Expr, Function, Kind};

/// Reads arithmetic and elementary functions, and leaves the other nodes to its implementer.
pub trait Reader {
    type Error: From<Undefined>;

    /// What roots and absolute values may take for granted.
    fn assumptions(&self) -> &Assumptions;

    /// The value of any node. It may answer some itself, and call `elementary` for the rest.
    fn read(&mut self, expr: &Expr) -> Result<Value, Self::Error>;

    /// `None` for a node that takes more than algebra: a symbol, a rate, a quantity and the like.
    fn elementary(&mut self, expr: &Expr) -> Result<Option<Value>, Self::Error> {
        let assumed = &self.assumptions().clone();
        let mut all = |exprs: &[Expr]| exprs.iter().map(|expr| self.read(expr)).collect::<Result<Vec<_>, _>>();
        Ok(Some(match expr.kind() {
            Kind::Number(value, _) => Value::number(value),
            Kind::Pi => Value::pi(),
            Kind::Sum(terms) => all(terms)?.into_iter().sum(),
            Kind::Product(factors) => all(factors)?.iter().fold(Value::number(1), |product, factor| &product * factor),
            Kind::Quotient(above, below) => &self.read(above)? * &self.read_inverse(below)?,
            Kind::Power(base, exponent) => {
                let exponent = self.read(exponent)?;
                match exponent.as_number() {
                    Some(number) if number.is_negative() => self.read_inverse(base)?.raised(&-&exponent, assumed)?,
                    _ => self.read(base)?.raised(&exponent, assumed)?,
                }
            }
            Kind::Call(function, arguments) => Value::call(*function, &all(arguments)?, assumed)?,
            Kind::Unspecified { name, orders, arguments } => {
                Var::of(Atom::Unspecified { name: name.clone(), orders: orders.clone(), arguments: all(arguments)? })
                    .into()
            }
            Kind::Named(_, value) | Kind::Defined(_, value) => self.read(value)?,
            Kind::Measurement(own) => self.read(&own.si)?,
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
                Ok(self.read_inverse(base)?.raised(&self.read(exponent)?, self.assumptions())?)
            }
            _ => Ok(self.read(expr)?.inverse()?),
        }
    }
}

impl Value {
    pub fn call(function: Function, arguments: &[Self], assumed: &Assumptions) -> Result<Self, Undefined> {
        let x = &arguments[0];
        match function {
            Function::Sin => Ok(x.sin_cos(assumed)?.0),
            Function::Cos => Ok(x.sin_cos(assumed)?.1),
            Function::Tan => x.sin_cos(assumed).and_then(|(sine, cosine)| sine.over(&cosine)),
            Function::Cot => x.sin_cos(assumed).and_then(|(sine, cosine)| cosine.over(&sine)),
            Function::Sec => x.sin_cos(assumed)?.1.inverse(),
            Function::Csc => x.sin_cos(assumed)?.0.inverse(),
            Function::Asin | Function::Acos | Function::Atan => x.arc(function, assumed),
            Function::Atan2 => Self::atan2(x, &arguments[1], assumed),
            Function::Sinh => Ok(x.sinh_cosh(assumed)?.0),
            Function::Cosh => Ok(x.sinh_cosh(assumed)?.1),
            Function::Tanh => x.sinh_cosh(assumed).and_then(|(sine, cosine)| sine.over(&cosine)),
            Function::Exp => x.exp(assumed),
            Function::Ln => x.ln(assumed),
            Function::Sqrt => x.sqrt(assumed),
            Function::Abs => Ok(x.abs(assumed)),
            Function::Sign => Ok(x.signum(assumed)),
            Function::Asinh => (x + &(&x.pow(2) + &Self::number(1)).sqrt(assumed)?).ln(assumed),
            Function::Acosh => (x + &(&x.pow(2) - &Self::number(1)).sqrt(assumed)?).ln(assumed),
            Function::Atanh => {
                Ok((&Self::number(1) + x).over(&(&Self::number(1) - x))?.ln(assumed)?.scaled(&Ratio::new(1, 2)))
            }
            Function::Ellipk | Function::Ellipe => match (function, x.as_number()) {
                _ if x.is_zero() => Ok(Self::pi().scaled(&Ratio::new(1, 2))),
                (Function::Ellipe, Some(number)) if number == Ratio::one() => Ok(x.clone()),
                (_, Some(number)) if !(&number - &Ratio::one()).is_negative() => Err(Undefined::NotReal),
                _ => Ok(Var::of(Atom::Inverse(function, vec![x.clone()])).into()),
            },
        }
    }
}
