//! Powers and functions of nodes.

use rug::Rational;

use super::nodes::{Graph, Id, Kinds, Node};
use crate::algebra::value::{Atom, Value};
use crate::expr::{Function, Name};

/// An argument is multiplied out, in case its function then drops out, up to this size and this many terms.
const LARGEST_ARGUMENT: (f32, usize) = (400.0, 12);
/// A higher power is not written as products.
const HIGHEST_POWER: u32 = 64;

impl Graph {
    pub fn pow(&mut self, base: Id, exponent: Id) -> Id {
        let number = self.as_number(exponent);
        let whole = number.as_ref().filter(|own| own.is_integer()).and_then(|own| own.numer().to_i32());
        match whole.filter(|own| own.unsigned_abs() <= HIGHEST_POWER || base.unsigned() == Id::ONE) {
            Some(0) if base != Id::UNDEFINED => Id::ONE,
            Some(0 | 1) => base,
            Some(..0) => {
                let below = self.pow(base, -exponent);
                self.div(Id::ONE, below)
            }
            Some(power) => {
                let half = self.number(power / 2);
                let half = self.pow(base, half);
                let square = self.mul(half, half);
                if power % 2 == 1 { self.mul(square, base) } else { square }
            }
            None if number == Some(Rational::from((1, 2))) => self.call(Function::Sqrt, &[base]),
            None => self.insert(Node::Pow([base, exponent])),
        }
    }

    pub fn call(&mut self, function: Function, arguments: &[Id]) -> Id {
        use Function::{Cos, Cot, Csc, Sec, Sin, Tan};
        let mut quotient = |above: Option<Function>, below| {
            let (above, below) = (above.map_or(Id::ONE, |own| self.call(own, arguments)), self.call(below, arguments));
            self.div(above, below)
        };
        match function {
            Tan => quotient(Some(Sin), Cos),
            Cot => quotient(Some(Cos), Sin),
            Sec => quotient(None, Cos),
            Csc => quotient(None, Sin),
            Sin if arguments[0].is_negated() => -self.call(Sin, &[-arguments[0]]),
            Cos if arguments[0].is_negated() => self.call(Cos, &[-arguments[0]]),
            _ => match self.worked_out(function, arguments) {
                Some(plain) => plain,
                None => self.insert(Node::Call(function, arguments.to_vec())),
            },
        }
    }

    /// Where nothing of the function is left, as in cos(π/2), or in √(cos² θ) over a range of θ.
    fn worked_out(&mut self, function: Function, arguments: &[Id]) -> Option<Id> {
        let has_range = matches!(function, Function::Sqrt | Function::Abs | Function::Sign);
        let is_simple = |own: &Id| self.size(*own) <= LARGEST_ARGUMENT.0 && (has_range || !self.has(*own, Kinds::ANY));
        arguments.iter().all(is_simple).then_some(())?;
        let values = arguments.iter().map(|own| self.expanded(*own, LARGEST_ARGUMENT.1)).collect::<Option<Vec<_>>>()?;
        let Ok(value) = Value::call(function, &values, &self.assumed) else { return Some(Id::UNDEFINED) };
        let is_plain = match has_range {
            true => !value.any_var(|var| matches!(*var.atom(), Atom::Root(..) | Atom::Sign(_))),
            false => !value.any_var(|var| !var.is_symbol()),
        };
        is_plain.then(|| self.of_value(&value))
    }

    pub fn unspecified(&mut self, name: &Name, orders: Vec<u32>, arguments: Vec<Id>) -> Id {
        self.insert(Node::Unspecified(Box::new((name.clone(), orders)), arguments))
    }
}
