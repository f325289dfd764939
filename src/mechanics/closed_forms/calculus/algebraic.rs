//! The usual changes of variable, which make a function of sines, exponentials or squares a rational one.

use crate::algebra::{Assumptions, Atom, Poly, Ratio, Triangular, Trig, Value, Var};
use crate::expr::{Function, Name};
use crate::mechanics::constraints::PROOF_WORK;
use crate::mechanics::failure::Outcome;
use crate::mechanics::kinematics::Variables;

#[derive(Clone)]
pub struct Change {
    pub old: Var,
    pub new: Var,
    /// The new variable in the old one.
    pub term: Value,
    /// The old variable in the new one, on the principal branch.
    pub inverse: Value,
    /// The values at which the new variable turns back while the old one goes on.
    pub folds: Vec<Value>,
    /// If it is periodic, how many of its periods make 2π of the old variable.
    pub turns: Option<Value>,
}

/// Those that the function suggests, the simplest first.
pub fn changes(function: &Value, old: Var, assumed: &Assumptions) -> Outcome<Vec<Change>> {
    let new = Variables::constant(&Name::new("·new"));
    let (x, u) = (Value::from(old), Value::from(new));
    let change = |term, inverse, folds: &[i64], turns| Change {
        old,
        new,
        term,
        inverse,
        folds: folds.iter().map(|own| Value::number(*own)).collect(),
        turns,
    };
    let side = x.definite(assumed).map_or(1, |sign| sign.unit());
    let mut all = vec![
        change(x.clone(), u.clone(), &[], None),
        change(x.pow(2), u.sqrt(assumed)?.scaled(&side.into()), &[0], None),
    ];
    let of_variable = |var: Var| match &*var.atom() {
        Atom::Trig(trig, angle) => Some((*trig, angle.value().over(&x).ok()?)).filter(|(_, rate)| !rate.holds(old)),
        _ => None,
    };
    let mut angles: Vec<(Trig, Value)> = function.atoms().into_iter().filter_map(of_variable).collect();
    angles.dedup_by(|a, b| a.0.is_circular() == b.0.is_circular() && a.1 == b.1);
    for (trig, rate) in angles {
        let pairs: &[(_, _, (i64, i64), &[i64])] = match trig {
            Trig::Sin | Trig::Cos => &[
                (Function::Cos, Function::Acos, (1, 1), &[-1, 1]),
                (Function::Sin, Function::Asin, (1, 1), &[-1, 1]),
                (Function::Cos, Function::Acos, (2, 1), &[-1, 1]),
                (Function::Sin, Function::Asin, (1, 2), &[-1, 1]),
            ],
            Trig::Sinh | Trig::Cosh => {
                &[(Function::Sinh, Function::Asinh, (1, 1), &[]), (Function::Cosh, Function::Acosh, (1, 1), &[1])]
            }
            Trig::Exp => &[(Function::Exp, Function::Ln, (1, 1), &[])],
        };
        for &(forward, back, (above, below), folds) in pairs {
            let own = rate.scaled(&Ratio::new(above, below));
            let term = match above {
                2 => &Value::number(1) - &(&rate * &x).sin_cos(assumed)?.0.pow(2).scaled(&2.into()),
                _ => Value::call(forward, &[&own * &x], assumed)?,
            };
            let inverse = Value::call(back, std::slice::from_ref(&u), assumed)?.over(&own)?;
            all.push(change(term, inverse, folds, trig.is_circular().then_some(own)));
        }
    }
    Ok(all)
}

impl Change {
    /// `None` unless it is a rational function of the new variable.
    pub fn rational(&self, value: &Value, assumed: &Assumptions) -> Option<Value> {
        let is_old = |var: Var| Value::from(var).holds(self.old);
        let rules = Triangular::new(
            &[&Value::from(self.new) - &self.term],
            |var| is_old(var).then_some(1),
            PROOF_WORK,
            assumed,
        );
        let reduced = |poly: &Poly| rules.reduce(&poly.clone().into()).ok();
        let (mut above, mut below) = (reduced(value.numerator())?, reduced(&value.divisor())?);
        if let Some(odd) = below.numerator().vars().into_iter().find(|var| is_old(*var)) {
            let conjugate = below.with_var(odd, &-&Value::from(odd)).ok()?;
            (above, below) = (rules.reduce(&(&above * &conjugate)).ok()?, rules.reduce(&(&below * &conjugate)).ok()?);
        }
        let is_left = |var: Var| is_old(var) || var != self.new && Value::from(var).holds(self.new);
        above.over(&below).ok().filter(|own| !own.any_var(is_left))
    }

    /// Whether `inverse` gives back the old variable all over its assumed range.
    pub fn is_invertible(&self, assumed: &Assumptions) -> bool {
        self.folds.is_empty()
            || self.inverse.at(self.new, &self.term, assumed).is_ok_and(|own| own.as_var() == Some(self.old))
    }
}
