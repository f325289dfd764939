//! From a node to the value that it multiplies out to, as long as that stays small; and back.

use super::nodes::{Graph, Id, Node};
use crate::algebra::polynomial::{Poly, Var};
use crate::algebra::value::{Atom, Value};
use crate::expr::Function;

/// Factoring a longer divisor or radicand costs more than all the rest.
const LONGEST_FACTORED: usize = 48;
/// A product may have so many times the allowed terms before like ones are collected.
const UNCOLLECTED: usize = 6;

impl Graph {
    /// `None` if it has no value, or if any step has more terms than this.
    pub fn expanded(&mut self, id: Id, most: usize) -> Option<Value> {
        let value = match self.expansions.get(&id.unsigned()) {
            Some(Ok(known)) => Some(known.clone()),
            Some(Err(tried)) if *tried >= most => None,
            _ => {
                let value = self.expansion(id, most);
                self.expansions.insert(id.unsigned(), value.clone().ok_or(most));
                value
            }
        };
        value.filter(|own| own.terms() <= most).map(|own| if id.is_negated() { -&own } else { own })
    }

    fn expansion(&mut self, id: Id, most: usize) -> Option<Value> {
        let node = self.node(id).clone();
        let inputs = node.inputs().iter().map(|own| self.expanded(*own, most)).collect::<Option<Vec<_>>>()?;
        let product = |a: &Value, b: &Value| (a.terms() * b.terms() <= UNCOLLECTED * most).then(|| a * b);
        let is_short = |own: &Value| own.terms() <= LONGEST_FACTORED;
        match (node, &inputs[..]) {
            (Node::Number(size), _) => Some(Value::number(&*size)),
            (Node::Symbol(var), _) => Some(var.into()),
            (Node::Add(_), [a, b]) if a.denominator() == b.denominator() => Some(a + b),
            (Node::Add(_), [a, b]) => {
                let widened = |own: &Value, by: &Value| {
                    let lacking = by.denominator().iter().filter(|factor| !own.denominator().contains(factor));
                    lacking.fold(own.numerator().len(), |terms, (factor, power)| {
                        terms.saturating_mul(factor.len() * *power as usize)
                    })
                };
                (widened(a, b).saturating_add(widened(b, a)) <= UNCOLLECTED * most).then(|| a + b)
            }
            (Node::Mul(_), [a, b]) => product(a, b),
            (Node::Div(_), [a, b]) if is_short(b) => product(a, &b.inverse().ok()?),
            (Node::Pow(_), [a, b]) if a.terms() <= 4 && b.as_number().is_none_or(|own| own.to_i64().is_none()) => {
                a.raised(b, &self.assumed).ok()
            }
            // The sine of a sum has a term for each choice among its angles.
            (Node::Call(Function::Sin | Function::Cos, _), [angle]) if angle.terms() > most.ilog2() as usize + 1 => {
                None
            }
            (Node::Call(function, _), all) if all.iter().all(is_short) => {
                Value::call(function, all, &self.assumed).ok()
            }
            (Node::Unspecified(function, _), _) => {
                Some(Var::of(Atom::Unspecified { name: function.0, orders: function.1, arguments: inputs }).into())
            }
            _ => None,
        }
    }

    pub fn of_value(&mut self, value: &Value) -> Id {
        let mut below = Id::ONE;
        for (factor, power) in value.denominator() {
            let (factor, power) = (self.of_poly(factor), self.number(*power));
            let factor = self.pow(factor, power);
            below = self.mul(below, factor);
        }
        let above = self.of_poly(value.numerator());
        self.div(above, below)
    }

    fn of_poly(&mut self, poly: &Poly) -> Id {
        poly.terms().iter().fold(Id::ZERO, |sum, (monomial, coefficient)| {
            let product = monomial.powers().iter().fold(Id::ONE, |product, &(var, power)| {
                let (base, power) = (self.of_atom(var), self.number(power));
                let factor = self.pow(base, power);
                self.mul(product, factor)
            });
            let term = self.scaled(product, coefficient.to_multi_prec());
            self.add(sum, term)
        })
    }

    fn of_atom(&mut self, var: Var) -> Id {
        let atom = var.atom();
        let inputs: Vec<Id> = atom.arguments().iter().map(|own| self.of_value(own)).collect();
        match &*atom {
            Atom::Symbol(..) => self.symbol(var),
            Atom::Trig(trig, angle) => {
                let angle = self.scaled(inputs[0], angle.scale.to_multi_prec());
                self.call(trig.function(), &[angle])
            }
            Atom::Root(_, degree) => {
                let exponent = self.number((1, *degree));
                self.pow(inputs[0], exponent)
            }
            Atom::Sign(_) => self.call(Function::Sign, &inputs),
            Atom::Inverse(function, _) => self.call(*function, &inputs),
            Atom::Unspecified { name, orders, .. } => self.unspecified(name, orders.clone(), inputs),
            Atom::Intermediate(..) => inputs[0],
        }
    }
}
