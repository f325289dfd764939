//! The derivative by one symbol, for what the later stages have no variable for: a body's position.

use rustc_hash::FxHashMap;

use super::value::times;
use crate::expr::{Expr, Function, Kind};

pub struct Slope {
    by: Expr,
    known: FxHashMap<Expr, Expr>,
}

impl Slope {
    /// Every other symbol, and every quantity, is held fixed. A rate is differentiated by the rate
    /// of `by`, and is not looked into otherwise.
    pub fn by(by: &Expr) -> Self {
        Self { by: by.clone(), known: FxHashMap::default() }
    }

    pub fn of(&mut self, expr: &Expr) -> Expr {
        if let Some(known) = self.known.get(expr) {
            return known.clone();
        }
        let slope = if *expr == self.by { Expr::number(1) } else { self.of_node(expr) };
        self.known.insert(expr.clone(), slope.clone());
        slope
    }

    fn of_node(&mut self, expr: &Expr) -> Expr {
        match (expr.kind(), self.by.kind()) {
            (Kind::Rate(inner), Kind::Rate(position)) => Self::by(position).of(inner),
            (Kind::Named(_, value), _) => self.of(value),
            (Kind::Sum(terms), _) => Expr::sum(terms.iter().map(|term| self.of(term))),
            (Kind::Product(factors), _) => Expr::sum((0..factors.len()).map(|place| {
                let others = || Expr::product([&factors[..place], &factors[place + 1..]].concat());
                self.chain(others, &factors[place])
            })),
            (Kind::Quotient(above, below), _) => {
                let one = self.chain(|| Expr::number(1) / below.clone(), above);
                one - self.chain(|| expr.clone() / below.clone(), below)
            }
            (Kind::Power(base, exponent), _) => {
                let less_one = exponent
                    .as_number()
                    .map_or(exponent.clone() - Expr::number(1), |power| Expr::number(power.clone() - 1));
                let by_base = self.chain(|| exponent.clone() * base.clone().pow(less_one), base);
                by_base + self.chain(|| expr.clone() * Expr::call(Function::Ln, base.clone()), exponent)
            }
            (Kind::Call(Function::Atan2, arguments), _) => {
                let (y, x) = (&arguments[0], &arguments[1]);
                let square = x.clone().squared() + y.clone().squared();
                self.chain(|| x.clone() / square.clone(), y) - self.chain(|| y.clone() / square.clone(), x)
            }
            (Kind::Call(function, arguments), _) => self.chain(|| derivative(*function, &arguments[0]), &arguments[0]),
            (Kind::Unspecified { name, order, argument }, _) => {
                let next = Kind::Unspecified { name: name.clone(), order: order + 1, argument: argument.clone() };
                self.chain(|| Expr::new(next), argument)
            }
            _ => Expr::number(0),
        }
    }

    fn chain(&mut self, outer: impl FnOnce() -> Expr, inner: &Expr) -> Expr {
        let slope = self.of(inner);
        if slope.is_integer(0) { slope } else { times(outer(), slope) }
    }
}

fn derivative(function: Function, x: &Expr) -> Expr {
    use Function::*;
    let (call, one) = (|function| Expr::call(function, x.clone()), || Expr::number(1));
    match function {
        Sin => call(Cos),
        Cos => -call(Sin),
        Tan => one() / call(Cos).squared(),
        Cot => -one() / call(Sin).squared(),
        Sec => call(Sec) * call(Tan),
        Csc => -call(Csc) * call(Cot),
        Asin => one() / Expr::call(Sqrt, one() - x.clone().squared()),
        Acos => -one() / Expr::call(Sqrt, one() - x.clone().squared()),
        Atan => one() / (one() + x.clone().squared()),
        Sinh => call(Cosh),
        Cosh => call(Sinh),
        Tanh => one() / call(Cosh).squared(),
        Exp => call(Exp),
        Ln => one() / x.clone(),
        Sqrt => one() / (Expr::number(2) * call(Sqrt)),
        Abs => call(Sign),
        Sign | Atan2 => Expr::number(0),
    }
}
