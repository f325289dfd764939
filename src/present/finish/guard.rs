//! Reads a chosen form back, so that a faulty rewrite can cost looks but never truth.

use rustc_hash::FxHashMap;

use crate::algebra::{Assumptions, Reader, Undefined, Value, Var};
use crate::expr::{Expr, Function, Kind};
use crate::present::parts::placeholder;

struct ReadBack<'a>(&'a FxHashMap<Expr, Var>, &'a Assumptions);

impl Reader for ReadBack<'_> {
    type Error = Undefined;

    fn assumptions(&self) -> &Assumptions {
        self.1
    }

    fn read(&mut self, expr: &Expr) -> Result<Value, Undefined> {
        match self.0.get(expr) {
            Some(&var) => Ok(var.into()),
            None => self.elementary(expr)?.ok_or(Undefined::NotReal),
        }
    }
}

/// The value as the algebra stores it, but for the stand-ins of its intermediates.
pub fn plain_with_stand_ins(value: &Value) -> Expr {
    let (mut pending, mut stand_ins) = (value.vars(), FxHashMap::default());
    while let Some(var) = pending.pop() {
        if var.is_intermediate() {
            stand_ins.insert(var.plain(), placeholder(var.number()));
        } else {
            pending.extend(var.atom().arguments().iter().flat_map(Value::vars));
        }
    }
    value.plain().replace(|node| stand_ins.get(node).cloned())
}

/// Whether the algebra shows each component of the expression equal to its value.
pub fn reads_back(expr: &Expr, values: &[Value], symbols: &FxHashMap<Expr, Var>, assumed: &Assumptions) -> bool {
    let agrees = |(component, value): (&Expr, &Value)| {
        let read = |expr: &Expr| ReadBack(symbols, assumed).read(expr).ok();
        let Some(printed) = read(component) else { return false };
        let is_equal = |value: &Value| printed == *value || (&printed - value).is_zero();
        is_equal(value) || read(&with_whole_exponents(&value.plain())).as_ref().is_some_and(is_equal)
    };
    expr.components().iter().zip(values).all(agrees)
}

/// With exp(2 a) for exp(a)², as it is printed. Under a root or a logarithm, algebra does not see that they are one.
fn with_whole_exponents(expr: &Expr) -> Expr {
    expr.replace(|node| {
        let Kind::Power(base, power) = node.kind() else { return None };
        let Kind::Call(Function::Exp, exponent) = base.kind() else { return None };
        Some(Expr::call(Function::Exp, power.clone() * exponent[0].clone()))
    })
}
