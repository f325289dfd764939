//! All the real solutions of one equation for one term, as far as the assumed ranges allow them.

use super::polynomial::roots;
use super::signs::sign_of;
use crate::algebra::{
    Atom, Definite, Monomial, Poly, Ratio, Scrutiny, Substitution, SymbolKind, Triangular, Trig, Value, Var,
};
use crate::expr::{Expr, Function, Name};
use crate::mechanics::constraints::PROOF_WORK;
use crate::mechanics::failure::Outcome;
use crate::mechanics::kinematics::{Kinematics, Variables};

/// How many turns an angle is followed each way in search of the end of its range.
const MOST_TURNS: i64 = 64;
/// So many solutions are enough to show that there are several.
pub const ENOUGH: usize = 3;

#[derive(Default)]
pub struct Solutions {
    pub values: Vec<Value>,
    /// Whether the equation repeats, and nothing was found to end the range.
    pub may_go_on: bool,
    /// Whether a whole interval may solve it.
    pub has_interval: bool,
}

impl Solutions {
    pub fn extend(&mut self, other: Self) {
        self.values.extend(other.values);
        self.may_go_on |= other.may_go_on;
        self.has_interval |= other.has_interval;
    }
}

/// Those of the assumptions that `value` can read.
pub fn margins(kinematics: &Kinematics, value: impl Fn(&Expr) -> Outcome<Value>) -> Vec<(Value, bool)> {
    let assumptions = kinematics.system.assumptions.iter();
    assumptions.filter_map(|own| Some((value(&(own.greater.clone() - own.lesser.clone())).ok()?, own.strict))).collect()
}

pub struct Unknown<'a> {
    pub kinematics: &'a Kinematics<'a>,
    pub term: &'a Value,
    /// Each assumed margin, with whether it must be positive and not just not negative.
    pub margins: &'a [(Value, bool)],
    /// How many repeats of one solution are listed each way.
    pub repeats: usize,
}

impl Unknown<'_> {
    fn sign(&self, value: &Value) -> Option<Definite> {
        sign_of(value, &self.kinematics.assumed)
    }

    fn symbol(&self) -> Option<Var> {
        self.term.as_var().filter(|var| var.is_symbol())
    }

    pub fn put(&self, solution: &Value, into: &Value) -> Option<Outcome<Value>> {
        let mut substitution = Substitution::new(&self.kinematics.assumed, [(self.term.as_var()?, solution.clone())]);
        Some(substitution.apply(into).map_err(Into::into))
    }

    /// `None` where the equation is neither algebraic in the term nor in one sine or exponential of it.
    pub fn solutions(&self, residual: &Value) -> Outcome<Option<Solutions>> {
        if let Some(mut solutions) = self.algebraic(residual, self.term)? {
            solutions.values.retain(|solution| self.may_solve(residual, solution) && self.is_allowed(solution));
            return Ok(Some(solutions));
        }
        if let Some(simpler) = self.without_inverse(residual) {
            let mut solutions = self.solutions(&simpler)?;
            solutions.iter_mut().for_each(|all| {
                all.values.retain(|solution| self.put(solution, residual).is_none_or(|left| left.is_ok()))
            });
            return Ok(solutions);
        }
        let of_term = |var: Var| match &*var.atom() {
            Atom::Trig(trig, angle) => {
                let ratio = self.term.over(&angle.value()).ok()?;
                ratio.symbols().is_disjoint(&self.term.symbols()).then(|| (*trig, angle.value(), ratio))
            }
            _ => None,
        };
        let Some((trig, angle, ratio)) = residual.vars().into_iter().find_map(of_term) else { return Ok(None) };
        let tangent = self.tangent(residual, &angle);
        let pairs: &[_] = match trig {
            Trig::Sin | Trig::Cos if tangent.is_some() => &[(Function::Tan, Function::Atan)],
            Trig::Sin | Trig::Cos => {
                &[(Function::Cos, Function::Acos), (Function::Sin, Function::Asin), (Function::Tan, Function::Atan)]
            }
            Trig::Sinh => &[(Function::Sinh, Function::Ln)],
            Trig::Cosh => &[(Function::Cosh, Function::Ln)],
            Trig::Exp => &[(Function::Exp, Function::Ln)],
        };
        let call = |function, argument: &Value| {
            Value::call(function, std::slice::from_ref(argument), &self.kinematics.assumed)
        };
        for &(function, inverse) in pairs {
            let known = tangent.clone().map(|own| Solutions { values: vec![own], ..Solutions::default() });
            let Some(inner) =
                known.map_or_else(|| self.algebraic(residual, &call(function, &angle)?), |own| Ok(Some(own)))?
            else {
                continue;
            };
            let mut solutions = Solutions { has_interval: inner.has_interval, ..Solutions::default() };
            let exponentials = inner.values.iter().flat_map(|value| self.exponentials(function, value));
            for principal in exponentials.filter_map(|value| call(inverse, &value).ok()) {
                let other = match inverse {
                    Function::Acos => Some(-&principal),
                    Function::Asin => Some(&Value::pi() - &principal),
                    Function::Atan => Some(&Value::pi() + &principal),
                    _ => None,
                };
                let period = other.is_some().then(|| &Value::pi().scaled(&Ratio::from(2)) * &ratio);
                let first = other.into_iter().chain([principal]).map(|angle| &angle * &ratio);
                for first in first.filter(|first| self.may_solve(residual, first)) {
                    solutions.extend(self.repeats(first, period.as_ref()));
                }
            }
            return Ok(Some(solutions));
        }
        Ok(None)
    }

    /// The tangent of the angle, if the equation is a sin + b cos with an a that is not zero.
    fn tangent(&self, residual: &Value, angle: &Value) -> Option<Value> {
        let (sine, cosine) = angle.sin_cos(&self.kinematics.assumed).ok()?;
        let unknowns = self.term.symbols();
        let mut terms = residual.numerator().collected(|var| !Value::from(var).symbols().is_disjoint(&unknowns));
        let mut coefficient = |of: Value| terms.remove(&Monomial::power(of.as_var()?, 1)).map(Value::from);
        let (a, b) = (coefficient(sine)?, coefficient(cosine)?);
        (terms.is_empty() && self.sign(&a).is_some_and(Definite::is_strict)).then(|| -&b.over(&a).unwrap_or_default())
    }

    /// The solutions as smooth functions of the rest: of a pair ± |p| w, the one of ± p w that is shown to solve it.
    pub fn inverses(&self, residual: &Value) -> Vec<Value> {
        let unsigned = |solution: Value| {
            let signs = solution.vars().into_iter().filter(|var| matches!(*var.atom(), Atom::Sign(_)));
            let plain =
                signs.into_iter().try_fold(solution.clone(), |own, sign| own.with_var(sign, &Value::number(1))).ok()?;
            (plain == solution || self.put(&plain, residual)?.ok()?.is_zero()).then_some(plain)
        };
        self.solutions(residual).ok().flatten().into_iter().flat_map(|all| all.values).filter_map(unsigned).collect()
    }

    /// An equation with the same solutions, if the term stands only under logarithms or under one arc.
    fn without_inverse(&self, residual: &Value) -> Option<Value> {
        let (assumed, symbol) = (&self.kinematics.assumed, self.symbol()?);
        let mut terms = residual.numerator().collected(|var| Value::from(var).holds(symbol));
        let rest = Value::from(terms.remove(&Monomial::default()).unwrap_or_default());
        let lead = Value::from(terms.values().next()?.clone());
        let (goal, mut product) = (-&rest.over(&lead).ok()?, Value::number(1));
        for (monomial, coefficient) in &terms {
            let [(var, 1)] = monomial.powers()[..] else { return None };
            let Atom::Inverse(function, arguments) = &*var.atom() else { return None };
            let (forward, least, greatest) = match function {
                Function::Ln => {
                    let (above, below) =
                        Value::from(coefficient.clone()).over(&lead).ok()?.as_number()?.small_parts()?;
                    product = &product
                        * &arguments[0].powi(2 * above / below).ok().filter(|_| 2 % below == 0 && above.abs() <= 4)?;
                    continue;
                }
                Function::Asin if terms.len() == 1 => (Function::Sin, -1, 1),
                Function::Acos if terms.len() == 1 => (Function::Cos, 0, 2),
                Function::Atan if terms.len() == 1 => (Function::Tan, -1, 1),
                _ => return None,
            };
            let beyond = |quarters: i64| self.sign(&(&goal - &Value::pi().scaled(&Ratio::new(quarters, 2))));
            if beyond(least) == Some(Definite::Negative) || beyond(greatest) == Some(Definite::Positive) {
                return Some(Value::number(1));
            }
            return Some(&arguments[0] - &Value::call(forward, &[goal], assumed).ok()?);
        }
        // The arguments of logarithms are positive, so a square among them has the one root.
        let halved = terms.keys().zip(terms.values()).try_fold(Value::number(1), |all, (monomial, coefficient)| {
            let power = Value::from(coefficient.clone()).over(&lead).ok()?.as_number()?.to_i64()?;
            Some(&all * &monomial.powers()[0].0.atom().arguments()[0].powi(power).ok()?)
        });
        Some(match halved {
            Some(product) => &product - &goal.exp(assumed).ok()?,
            None => &product - &goal.scaled(&2.into()).exp(assumed).ok()?,
        })
    }

    /// The values of exp x at which sinh x or cosh x is this; for any other function, the value itself.
    fn exponentials(&self, function: Function, value: &Value) -> Vec<Value> {
        let root = |unit: i64| (&value.pow(2) + &Value::number(unit)).sqrt(&self.kinematics.assumed).ok();
        match function {
            Function::Sinh => root(1).iter().map(|root| value + root).collect(),
            Function::Cosh => root(-1).iter().flat_map(|root| [value + root, value - root]).collect(),
            _ => vec![value.clone()],
        }
    }

    /// The solution and those a whole number of periods from it, out to the ends of the range.
    fn repeats(&self, first: Value, period: Option<&Value>) -> Solutions {
        let mut solutions = Solutions::default();
        for (direction, from) in [(1, 0), (-1, 1)] {
            let Some(period) = period else { break };
            let step = period.scaled(&Ratio::from(direction));
            let onwards = self.sign(&step).map(Definite::unit);
            let (mut allowed, mut has_ended) = (0, false);
            for turns in from..MOST_TURNS {
                let solution = &first + &step.scaled(&Ratio::from(turns));
                has_ended = onwards.is_some() && self.side_of_range(&solution) == onwards;
                if has_ended || allowed == self.repeats {
                    break;
                } else if self.is_allowed(&solution) {
                    solutions.values.push(solution);
                    allowed += 1;
                }
            }
            solutions.may_go_on |= !has_ended;
        }
        solutions.values.extend(Some(first).filter(|first| period.is_none() && self.is_allowed(first)));
        solutions
    }

    /// 1 if it is shown to lie above every value that the term can have, and −1 if below.
    fn side_of_range(&self, solution: &Value) -> Option<i64> {
        let is_time = self.symbol().is_some_and(|symbol| symbol.kind() == SymbolKind::Time);
        let own = if is_time { Some(Definite::NotNegative) } else { self.sign(self.term) };
        let opposed =
            own.zip(self.sign(solution)).filter(|(a, b)| a.unit() != b.unit() && (a.is_strict() || b.is_strict()));
        let beyond = || self.sign(&(solution - self.term)).filter(|sign| sign.is_strict());
        opposed.map(|(_, sign)| sign).or_else(beyond).map(Definite::unit)
    }

    /// False only if it is shown to break an assumption.
    fn is_allowed(&self, solution: &Value) -> bool {
        let breaks = |(margin, strict): &(Value, bool)| match self.put(solution, margin) {
            Some(Ok(there)) if there != *margin => match self.sign(&there) {
                Some(sign) => sign == Definite::Negative || *strict && sign == Definite::NotPositive,
                None => *strict && there.is_zero(),
            },
            _ => false,
        };
        self.side_of_range(solution).is_none() && !self.margins.iter().any(breaks)
    }

    /// False only if putting it in is shown to leave something, as it does for a root that squaring brought.
    fn may_solve(&self, residual: &Value, solution: &Value) -> bool {
        let Some(left) = self.symbol().and_then(|_| self.put(solution, residual)) else { return true };
        left.is_ok_and(|left| {
            // With a sign or a root in it, what is not zero at the sample may be so at other values.
            let has_cases = left.any_var(|var| matches!(*var.atom(), Atom::Sign(_) | Atom::Root(..)));
            left.is_zero()
                || self.sign(&left).is_none()
                    && (has_cases || !self.kinematics.sample.shows_nonzero(&left, Scrutiny::Thorough))
        })
    }

    /// The roots for `term` of a polynomial that vanishes wherever the residual does.
    fn algebraic(&self, residual: &Value, term: &Value) -> Outcome<Option<Solutions>> {
        let (unknown, assumed) = (Variables::constant(&Name::new("·unknown")), &self.kinematics.assumed);
        let variables = term.symbols();
        let last_kind = variables.iter().map(|symbol| symbol.kind()).max();
        let variables: Vec<_> = variables.into_iter().filter(|symbol| Some(symbol.kind()) == last_kind).collect();
        let depends =
            |var: Var| Value::from(var).symbols().iter().any(|symbol| *symbol == unknown || variables.contains(symbol));
        let to_remove = |var: Var| (var != unknown && depends(var)).then_some(1);
        let rules = Triangular::new(&[&Value::from(unknown) - term], to_remove, PROOF_WORK, assumed);
        let mut equation = rules.reduce(residual)?;
        // What is left of the variable under a square root, or as the other of sine and cosine, is squared away.
        for _ in 0..3 {
            let Some(var) = equation.numerator().vars().into_iter().rfind(|var| to_remove(*var).is_some()) else {
                break;
            };
            if matches!(*var.atom(), Atom::Trig(..)) && Value::from(var).symbols().contains(&unknown) {
                return Ok(None);
            }
            equation = rules.reduce(&(&equation * &equation.with_var(var, &-&Value::from(var))?))?;
        }
        let polynomial: &Poly = equation.numerator();
        if polynomial.is_zero() {
            return Ok(Some(Solutions { has_interval: true, ..Solutions::default() }));
        } else if polynomial.vars().into_iter().any(|var| to_remove(var).is_some()) {
            return Ok(None);
        }
        Ok(Some(Solutions { values: roots(polynomial, unknown, assumed)?, ..Solutions::default() }))
    }
}
