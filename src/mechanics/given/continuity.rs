//! Where a value can jump along a motion. A zero rate, or a differential equation, says nothing across a jump.

use std::collections::BTreeSet;

use super::identities::Identities;
use super::restriction::Restriction;
use crate::algebra::{Atom, Poly, Substitution, SymbolKind, Value, Var};
use crate::expr::quantity::Energy;
use crate::expr::{Expr, Frame, Function, Kind};
use crate::mechanics::failure::Outcome;
use crate::mechanics::kinematics::{Evaluate, Jet, unknowns_in};

fn is_moving(var: &Var) -> bool {
    var.kind() >= SymbolKind::Time
}

/// The value, and the arguments of the atoms that move, at any depth.
fn parts(value: &Value) -> Vec<Value> {
    let inner = value.atoms().into_iter().filter(is_moving).flat_map(|var| var.atom().arguments());
    inner.chain([value.clone()]).collect()
}

/// The arguments of the signs that make steps in a value. A sign times its own argument makes none.
fn steps(value: &Value) -> Vec<Poly> {
    let mut arguments = Vec::new();
    for part in parts(value) {
        for var in part.vars().into_iter().filter(is_moving) {
            let Atom::Sign(argument) = &*var.atom() else { continue };
            let side = |sign| part.with_var(var, &Value::number(sign));
            let jump = side(1).and_then(|right| Ok(&right - &side(-1)?));
            if !jump.is_ok_and(|jump| jump.numerator().over(argument).is_some()) {
                arguments.push(argument.clone());
            }
        }
    }
    arguments
}

/// Where the direction of a speed, as in `sign(x')` or `x' / sqrt(x'^2 + y'^2)`, makes a value jump.
fn reversals(value: &Value) -> Vec<Poly> {
    let divisors = parts(value).into_iter().flat_map(|part| part.denominator().to_vec()).map(|(factor, _)| factor);
    let all = steps(value).into_iter().chain(divisors);
    all.filter(|factor| Value::from(factor.clone()).has(SymbolKind::Speed)).collect()
}

/// The arguments of the signs, absolute values and roots that are written in these.
fn switches<'e>(exprs: impl IntoIterator<Item = &'e Expr>) -> Vec<Expr> {
    let argument = |node: &Expr| match node.kind() {
        Kind::Call(Function::Sign | Function::Abs | Function::Sqrt, arguments) => Some(arguments[0].clone()),
        Kind::Power(base, exponent) if !exponent.as_number().is_some_and(|own| own.is_integer()) => Some(base.clone()),
        _ => None,
    };
    Expr::nodes_of(exprs).into_iter().filter_map(argument).collect()
}

impl Identities<'_> {
    /// Whether its rate vanishes identically and it cannot jump, under a restriction of constants.
    pub fn shows_conserved(&self, quantity: &Expr, constants: &Restriction) -> Outcome<bool> {
        if !self.vanishes(&self.evaluator.value(&quantity.clone().rate(), Frame::Chart)?, constants)? {
            return Ok(false);
        }
        let value = self.solution.resolve(&self.evaluator.value(quantity, Frame::Model)?)?;
        Ok(self.is_continuous(&value, constants)? && !self.may_be_struck(&value)?)
    }

    /// Whether it is shown to have no jump on any motion, as long as the speeds have none.
    pub fn is_continuous(&self, value: &Value, restriction: &Restriction) -> Outcome<bool> {
        let mut critical = steps(value);
        for part in parts(value) {
            // A pole alone is no jump, since an analytic function goes on past it. Beside a branch point it can be
            // one, as in x/√(x² + y²), and so it can under a function, as in atan(1/x).
            let is_inner = part != *value;
            if is_inner || self.has_branch_point(&part, restriction)? {
                critical.extend(part.denominator().iter().map(|(factor, _)| factor.clone()));
            }
        }
        for var in value.atoms().into_iter().filter(is_moving) {
            if let Atom::Inverse(Function::Atan2, arguments) = &*var.atom() {
                for argument in arguments {
                    if !self.is_constant(argument, restriction)? {
                        return Ok(false);
                    }
                }
            }
        }
        for factor in critical {
            if self.may_pass_zero(&factor, restriction)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn has_branch_point(&self, value: &Value, restriction: &Restriction) -> Outcome<bool> {
        for var in value.atoms().into_iter().filter(is_moving) {
            let critical = match &*var.atom() {
                Atom::Root(radicand, _) | Atom::Sign(radicand) => radicand.clone(),
                Atom::Inverse(Function::Asin | Function::Acos, sine) => {
                    (&Value::number(1) - &sine[0].pow(2)).numerator().clone()
                }
                _ => continue,
            };
            if self.may_pass_zero(&critical, restriction)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn is_constant(&self, value: &Value, restriction: &Restriction) -> Outcome<bool> {
        self.vanishes(&self.kinematics.rate(&self.kinematics.in_chart(value)?)?, restriction)
    }

    /// False if it keeps one sign or one value, or if a motion ends where it vanishes.
    fn may_pass_zero(&self, factor: &Poly, restriction: &Restriction) -> Outcome<bool> {
        let value = Value::from(factor.clone());
        let is_strict = |value: &Value| value.definite(&self.kinematics.assumed).is_some_and(|sign| sign.is_strict());
        if value.is_steady() || is_strict(&value) || self.poles()?.contains(factor) {
            return Ok(false);
        }
        let there = restriction.shorten(&restriction.apply(&self.kinematics.in_chart(&value)?)?)?;
        Ok(!there.is_steady() && !is_strict(&there) && !self.is_constant(&value, restriction)?)
    }

    /// The factors at whose zeros the equations of motion have no value.
    fn poles(&self) -> Outcome<&BTreeSet<Poly>> {
        self.poles.get(|| {
            let variables = &self.kinematics.variables;
            let mut terms: Vec<Value> = self.equations.inertia.iter().chain(&self.equations.applied).cloned().collect();
            terms.extend(variables.model.iter().map(|jet| Value::from(jet.speed)));
            let in_chart = terms.iter().map(|term| self.kinematics.in_chart(term)).collect::<Outcome<Vec<_>>>()?;
            for jet in &variables.state {
                terms.push(self.solution.resolve(&jet.acceleration.into())?);
            }
            let steps = terms.iter().flat_map(Value::atoms).filter(|var| var.is_intermediate());
            let steps: Vec<Value> =
                steps.collect::<BTreeSet<_>>().into_iter().flat_map(|var| var.atom().arguments()).collect();
            let all = terms.iter().chain(&in_chart).chain(&steps);
            Ok(all.flat_map(|term| term.denominator().iter().map(|(factor, _)| factor.clone())).collect())
        })
    }

    /// The speeds that can jump: at a step in the potential or in a mass, or at a corner of a path. The equations
    /// of motion do not have the blow that does it.
    fn jumping_speeds(&self) -> Outcome<&BTreeSet<Var>> {
        self.jumping_speeds.get(|| {
            let (kinematics, energies) = (self.kinematics, self.evaluator.inputs().energies());
            let mut blows: Vec<Poly> = energies.potential_terms()?.iter().flat_map(steps).collect();
            blows.retain(|step| Value::from(step.clone()).has(SymbolKind::Coordinate));
            let rows = self.equations.constraints.rows.iter();
            let mut geometry: Vec<Value> =
                rows.flat_map(|row| &row.gradient).map(|entry| entry.in_model.clone()).collect();
            geometry.extend(self.equations.constraints.rows.iter().map(|row| row.drift.clone()));
            geometry.extend(energies.inertial_terms()?);
            for position in kinematics.system.bodies.iter().flat_map(|body| &body.position) {
                geometry.push(kinematics.rate(&self.evaluator.value(position, Frame::Model)?)?);
            }
            let corners: Vec<Poly> = geometry.iter().flat_map(steps).collect();
            let variables = &kinematics.variables;
            let is_uncoupled = |(jet, inertia): (&Jet, &Value)| {
                inertia.symbols().iter().all(|own| own.kind() < SymbolKind::Speed || *own == jet.acceleration)
            };
            let are_apart = corners.is_empty()
                && kinematics.system.constraints.is_empty()
                && kinematics.system.chart.is_none()
                && variables.model.iter().zip(&self.equations.inertia).all(is_uncoupled);
            let struck: BTreeSet<Var> =
                blows.iter().chain(&corners).flat_map(|step| Value::from(step.clone()).symbols()).collect();
            let jets = variables.model.iter().chain(&variables.state).filter(|_| !struck.is_empty());
            Ok(jets.filter(|jet| !are_apart || struck.contains(&jet.position)).map(|jet| jet.speed).collect())
        })
    }

    /// Whether a blow that the equations of motion leave out could change it. None changes the energy at a corner.
    pub fn may_be_struck(&self, value: &Value) -> Outcome<bool> {
        let speeds = self.jumping_speeds()?;
        if speeds.is_empty() || value.symbols().is_disjoint(speeds) {
            return Ok(false);
        }
        let energy = self.evaluator.value(&Expr::quantity(Energy::Total), Frame::Chart)?;
        Ok(!(&self.kinematics.in_chart(value)? - &energy).is_steady())
    }

    /// Algebra takes sign² for 1. These are the arguments of the signs written in `expr` at whose zeros it is not
    /// shown to equal `value`, as it does elsewhere.
    pub fn exceptions(&self, expr: &Expr, value: &Value, restriction: &Restriction) -> Outcome<Vec<Expr>> {
        let assumed = &self.kinematics.assumed;
        let mut exceptions = Vec::new();
        for node in Expr::nodes_of([expr]) {
            let Kind::Call(Function::Sign, arguments) = node.kind() else { continue };
            let argument = restriction.apply(&self.evaluator.solved(&arguments[0])?)?;
            let at_zero = expr.replace(|other| (other == node).then(|| Expr::number(0)));
            let Ok(gap) = self.evaluator.solved(&at_zero).and_then(|there| Ok(&restriction.apply(&there)? - value))
            else {
                continue;
            };
            let mut factors: Vec<_> =
                argument.numerator().factors_by_relations().1.into_iter().map(|own| own.0).collect();
            factors.retain(|factor| !factor.definite(assumed).is_some_and(|sign| sign.is_strict()));
            let is_closed_by = |factor: &Poly| {
                let sign = Var::of(Atom::Sign(factor.clone()));
                let gap = Substitution::new(assumed, [(sign, Value::default())]).apply(&gap);
                gap.is_ok_and(|gap| {
                    gap.numerator().over(factor).is_some() || restriction.shows_zero(&gap).unwrap_or(false)
                })
            };
            let holds =
                if argument.is_zero() { restriction.shows_zero(&gap)? } else { factors.iter().all(is_closed_by) };
            exceptions.extend((!holds).then(|| arguments[0].clone()));
        }
        Ok(exceptions)
    }

    /// A motion can stay where friction sticks, and there the law of sliding does not give the forces. These are the
    /// speeds at whose zeros a force in `expr` jumps, unless `expr` or its `value` shows that jump itself.
    pub fn standstills(&self, expr: &Expr, value: &Value, restriction: &Restriction) -> Outcome<Vec<Expr>> {
        let system = self.kinematics.system;
        let loads = system.loads.iter().flat_map(|load| &load.value);
        let mut speeds = switches(loads.chain(system.dissipation.iter().map(|term| &term.value)));
        let written = switches([expr]);
        speeds.retain(|speed| !written.contains(speed));
        if speeds.is_empty() {
            return Ok(speeds);
        }
        let (mut jumps, shown) = (Vec::new(), reversals(value));
        for force in unknowns_in(&self.evaluator.value(expr, Frame::Chart)?) {
            jumps.extend(reversals(&restriction.apply(&self.solution.resolve(&force.into())?)?));
        }
        let is_strict = |factor: &Poly| factor.definite(&self.kinematics.assumed).is_some_and(|sign| sign.is_strict());
        jumps.retain(|factor| !shown.contains(factor) && !is_strict(factor));
        let vanishes_at_a_jump = |speed: &Expr| {
            let speed = self.evaluator.solved(speed).and_then(|speed| restriction.apply(&speed));
            speed.is_ok_and(|speed| jumps.iter().any(|factor| speed.numerator().over(factor).is_some()))
        };
        speeds.retain(vanishes_at_a_jump);
        speeds.sort();
        speeds.dedup();
        Ok(speeds)
    }
}
