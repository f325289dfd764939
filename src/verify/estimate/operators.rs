//! Operators by sampling: over a variable as a curve, and over time along an integrated motion.

use rug::Float;

use super::estimator::{Estimate, Estimator, number, unsettled};
use super::samples::{has_one_start, needs_start};
use crate::diagnostic::Diagnostic;
use crate::expr::quantity::Calculus;
use crate::expr::{Expr, Name};
use crate::model::{Assignment, Given, Target};
use crate::numeric::{Compiler, Curve, Ensemble, Real, Signal, Silence, brief, refine};

/// Beyond this, the place of an extreme value is taken to be infinite.
const FAR: f64 = 1e12;
/// The step of a difference, as a part of the variable.
const DIFFERENCE: f64 = 1e-7;

fn explained(silence: Silence) -> Diagnostic {
    match silence {
        Silence::Until(time) => unsettled("this").remark(format!("the motion was followed to t = {}", brief(time))),
        Silence::Impulsive(time) => {
            Diagnostic::input(format!("this would leave out the impulse of an impact, near t = {}", brief(time)))
                .hint("take the change of a momentum or a speed, or add `impulse(c, normal(c))` for each impact")
        }
        Silence::Aperiodic => Diagnostic::limit("this motion has no period of its own")
            .remark("its forces depend on time, or on no coordinate"),
    }
}

fn sign_of(quantity: &Calculus) -> f64 {
    if matches!(quantity, Calculus::Minimum { .. } | Calculus::Argmin { .. }) { -1.0 } else { 1.0 }
}

impl Estimator<'_> {
    pub(super) fn operator(&self, quantity: &Calculus, given: &Given) -> Estimate<Float> {
        let (operand, variable) = quantity.operand();
        if variable == Expr::time() {
            return self.over_time(quantity, &operand, &self.in_numbers(given)?);
        } else if self.system.momenta_held_in(&operand, &variable).is_some() {
            return Err(unsettled("an operator at fixed momenta"));
        }
        // A variable of the state runs over its whole range, whatever the motion from the start would do.
        let needs_no_start = self.system.target(&variable).is_some_and(|own| !own.holds_throughout())
            && given.holds_throughout()
            && !needs_start(&[&operand], &Given::default());
        let given = &given.keeping(|target| !(needs_no_start && target.is_initial()));
        let (margins, span) = match quantity {
            Calculus::Integral { from, to, .. } => {
                let is_finite = [from, to].iter().all(|end| end.0.infinite_side().is_none());
                let between = || (variable.clone() - from.0.clone()) * (to.0.clone() - variable.clone());
                (Vec::new(), Vec::from_iter(is_finite.then(between)))
            }
            _ => (self.system.range_of(&variable).into_iter().map(|own| own.0).collect(), Vec::new()),
        };
        let landmarks = self.landmarks(&operand, &[margins.clone(), span].concat(), &variable, given);
        self.function(&[operand].into_iter().chain(margins).collect::<Vec<_>>(), &[variable], given, |values| {
            let curve = Curve {
                values: &|at| values(std::slice::from_ref(at)),
                precision: self.precision,
                landmarks: &landmarks,
            };
            let extreme = || curve.greatest(sign_of(quantity), f64::MIN).filter(|(_, place)| place.magnitude() < FAR);
            let found = match quantity {
                Calculus::Integral { from, to, .. } => curve.integral(
                    &self.value(&from.0, given)?,
                    &self.value(&to.0, given)?,
                    self.precision.tolerance().powf(0.6),
                ),
                Calculus::Maximum { .. } | Calculus::Minimum { .. } => extreme().map(|own| own.0),
                Calculus::Argmax { .. } | Calculus::Argmin { .. } => {
                    curve.first_peak(sign_of(quantity)).filter(|place| place.magnitude() < FAR)
                }
                _ => None,
            };
            found.ok_or_else(|| unsettled("this"))
        })
    }

    /// By a parameter, with central differences of the fourth order. All else must be fixed, so that no draw moves with it.
    pub(super) fn slope(&self, of: &Expr, by: &Expr, given: &Given) -> Estimate<Expr> {
        let has_value = |name: &Name| given.value_of(&Target::Parameter(name.clone())).is_some();
        let is_fixed = self.system.parameters.iter().all(|own| has_value(&own.name))
            && (!needs_start(&[of], given) || has_one_start(self.system, given));
        let target = self.system.target(by).filter(|own| is_fixed && matches!(own, Target::Parameter(_)));
        let (target, centre) = (target.ok_or_else(|| unsettled("this derivative"))?, self.value(by, given)?);
        let step = centre.constant(DIFFERENCE * if centre.vanishes() { 1.0 } else { centre.magnitude() });
        let at = |steps: i32| {
            let entry = Assignment { target: target.clone(), value: number(&(step.clone() * steps + &centre)) };
            self.value(of, &given.overridden_by(&Given(vec![entry])))
        };
        let (near, far) = (at(1)?.minus(&at(-1)?), at(2)?.minus(&at(-2)?));
        Ok(number(&((near * 8 - far) / (step * 12))))
    }

    fn over_time(&self, quantity: &Calculus, operand: &Expr, given: &Given) -> Estimate<Float> {
        let mut compiler = Compiler::new(self.system, given);
        let (value, equations) =
            (compiler.lower(&self.explicit_throughout(operand, given)?), compiler.equations(given));
        let ensemble = Ensemble::new(&mut compiler, &equations, true);
        let start = refine(&ensemble, &self.start(&ensemble)?, self.precision).ok_or_else(|| unsettled("the start"))?;
        let signal = Signal::new(&mut compiler, &ensemble, start.clone(), value);
        let watched =
            if matches!(quantity, Calculus::Period | Calculus::Average { .. }) { Vec::new() } else { vec![value] };
        let recurrence = Signal::of_return(&mut compiler, &ensemble, start, &watched);
        let returning = || recurrence.as_ref().ok_or(Silence::Aperiodic);
        let extreme = || signal.greatest(sign_of(quantity), recurrence.as_ref());
        let found = match quantity {
            Calculus::When { equation, count } => {
                let count = count.as_ref().map_or(1, |own| own.0);
                match equation.left.kind().as_mode().filter(|_| equation.right.is_integer(1)) {
                    Some(mode) => signal.event(mode, count),
                    None => signal.instant(count),
                }
            }
            Calculus::Maximum { .. } | Calculus::Minimum { .. } => extreme().map(|own| own.0),
            Calculus::Argmax { .. } | Calculus::Argmin { .. } => {
                return extreme()
                    .map_err(explained)?
                    .1
                    .ok_or_else(|| Diagnostic::input("this extreme value is approached, and never reached"));
            }
            Calculus::Period => returning().and_then(Signal::period),
            Calculus::Average { .. } => returning().and_then(|own| signal.average(own)),
            Calculus::Integral { from, to, .. } => {
                let [from, to] = [self.value(&from.0, given)?, self.value(&to.0, given)?];
                if from < 0.0 || to < 0.0 {
                    return Err(Diagnostic::input("a motion starts at `t = 0`, so `t` cannot be negative"));
                }
                if from <= to { signal.integral(&from, &to) } else { signal.integral(&to, &from).map(|own| -own) }
            }
            Calculus::Limit { at, .. } if at.centre.infinite_side() == Some(1) => signal.limit(),
            Calculus::Limit { .. }
            | Calculus::Series { .. }
            | Calculus::InTime { .. }
            | Calculus::Lasting { .. }
            | Calculus::Amplitude { .. } => {
                return Err(unsettled("this"));
            }
        };
        found.map_err(explained)
    }
}
