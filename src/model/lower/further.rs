//! Operations on matrices that only rearrange their entries, and functions that are written with the others.

use super::lowerer::Lowerer;
use super::value::{Type, Value};
use crate::diagnostic::Span;
use crate::expr::quantity::{LENGTH, Square};
use crate::expr::{Expr, Function};
use crate::resolve::{Builtin, Outcome, Tree, refuse};

impl Lowerer<'_> {
    pub(super) fn of_matrix(&mut self, builtin: Builtin, trees: &[Tree], span: Span) -> Outcome<Value> {
        Ok(match builtin {
            Builtin::Diag => {
                let diagonal = trees.iter().map(|tree| self.scalar(tree)).collect::<Outcome<Vec<_>>>()?;
                let size = diagonal.len();
                self.log.charge(size * size, span)?;
                let entry = |index: usize| {
                    if index.is_multiple_of(size + 1) { diagonal[index / size].clone() } else { Expr::number(0) }
                };
                Value::from_fn(Type::Matrix { rows: size, columns: size }, entry)
            }
            Builtin::Trace => {
                let matrix = self.square(&trees[0])?;
                Expr::sum(matrix.0.iter().step_by(matrix.size() + 1).cloned()).into()
            }
            Builtin::Transpose => self.lower_any(&trees[0])?.transposed(),
            _ => {
                let value = self.lower_any(&trees[0])?;
                value
                    .as_whole_list()
                    .map_or(Expr::number(value.count() as i64), |list| Expr::component(list.clone(), LENGTH))
                    .into()
            }
        })
    }

    pub(super) fn square(&mut self, tree: &Tree) -> Outcome<Square> {
        let value = self.value(tree)?;
        if value.shape().0 != value.shape().1 {
            return refuse(format!("expected a square matrix, but this is {}", value.ty()), tree.span);
        }
        Ok(Square(value.parts().to_vec()))
    }
}

pub(super) fn further_function(builtin: Builtin, arguments: &[Expr]) -> Expr {
    let (a, b) = (arguments[0].clone(), arguments[arguments.len() - 1].clone());
    let (one, two) = (Expr::number(1), Expr::number(2));
    let distance = Expr::call(Function::Abs, a.clone() - b.clone());
    match builtin {
        Builtin::Min => (a + b - distance) / two,
        Builtin::Max => (a + b + distance) / two,
        Builtin::Function(function) => Expr::call(function, a),
        _ => (one + Expr::call(Function::Sign, a)) / two,
    }
}
