//! Reads a chosen form back, so that a faulty rewrite can cost looks but never truth.

use rustc_hash::FxHashMap;

use super::search::Search;
use crate::algebra::{Reader, Undefined, Value, Var};
use crate::expr::Expr;

struct Proofreader<'a>(&'a FxHashMap<Expr, Var>);

impl Reader for Proofreader<'_> {
    type Error = Undefined;

    fn read(&mut self, expr: &Expr) -> Result<Value, Undefined> {
        match self.0.get(expr) {
            Some(&var) => Ok(var.into()),
            None => self.elementary(expr)?.ok_or(Undefined::NotReal),
        }
    }
}

impl Search {
    /// The value as the algebra stores it, but for the stand-ins of its intermediates.
    pub fn plain(&mut self, value: &Value) -> Expr {
        let (mut pending, mut stand_ins) = (value.vars(), FxHashMap::default());
        while let Some(var) = pending.pop() {
            if var.is_held() {
                stand_ins.insert(var.plain(), self.letter(var).expr.clone());
            } else {
                pending.extend(var.atom().arguments().iter().flat_map(Value::vars));
            }
        }
        value.plain().replace(|node| stand_ins.get(node).cloned())
    }
}

/// Whether the algebra shows each component of the expression equal to its value.
pub fn holds(expr: &Expr, values: &[Value], leaves: &FxHashMap<Expr, Var>) -> bool {
    let agrees = |(component, value): (&Expr, &Value)| {
        Proofreader(leaves).read(component).is_ok_and(|read| read == *value || (&read - value).is_zero())
    };
    expr.components().iter().zip(values).all(agrees)
}
