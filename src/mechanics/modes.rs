//! Squared frequencies of small oscillations.

use super::Mechanism;
use super::failure::Outcome;
use super::leaves::Leaves;
use super::roots::roots_known_real;
use super::setting::{PROOF_WORK, Setting};
use crate::algebra::{Budget, Derivative, Poly, Role, Value, Var};
use crate::diagnostic::Diagnostic;
use crate::expr::{Expr, Frame, Name};
use crate::model::{Assignment, Given, Target};
use crate::present::Presenter;

/// The constants, the equilibrium and zero speeds.
pub type SpectrumKey = Given;

impl Mechanism<'_> {
    pub fn mode(&self, equilibrium: &[(Name, Expr)], place: usize, given: &Given) -> Outcome<Value> {
        let mut rest = given.keeping(Target::is_constant);
        let assignment = |target, value| Assignment { target, value };
        rest.0.extend(
            equilibrium.iter().map(|(name, value)| assignment(Target::Coordinate(name.clone()), value.clone())),
        );
        rest.0
            .extend(self.system.state().iter().map(|own| assignment(Target::Speed(own.name.clone()), Expr::number(0))));
        let known = self.spectra.borrow().get(&rest).cloned();
        let spectrum = known.unwrap_or_else(|| self.spectrum(&*self.setting(&rest)?));
        self.spectra.borrow_mut().insert(rest, spectrum.clone());
        let spectrum = spectrum?;
        let missing =
            || Diagnostic::input(format!("there is no mode {}: the system has {} here", place + 1, spectrum.len()));
        Ok(spectrum.get(place).ok_or_else(missing)?.clone())
    }

    fn at_rest(&self, value: &Value, rest: &Setting) -> Outcome<Value> {
        let value = rest.apply(value)?.unfolded(Budget::of(PROOF_WORK));
        let value = value.ok_or_else(|| Diagnostic::limit("these modes are too large to work out in closed form"))?;
        match &rest.branches(self, super::setting::Using::Constraints)?[..] {
            [rules] if !value.is_steady() => Ok(rules.reduce(&value)?),
            [] => Err(Diagnostic::input("this position is not on the constraints").into()),
            _ => Ok(value),
        }
    }

    fn spectrum(&self, rest: &Setting) -> Outcome<Vec<Value>> {
        let state = &self.leaves.state;
        let mut accelerations = Vec::new();
        for (jet, coordinate) in state.iter().zip(self.system.state()) {
            let acceleration = self.determinate(&self.resolve(&jet.acceleration.into())?)?;
            let there = self.at_rest(&acceleration, rest)?;
            if !rest.shows_zero(self, &there)? {
                return Err(Diagnostic::input("this is not an equilibrium")
                    .showing(
                        format!("at rest there, the acceleration of `{}` is", coordinate.name),
                        Presenter::new(self.system).scalar(&[there]),
                    )
                    .into());
            }
            accelerations.push(acceleration);
        }
        // With u = δ exp(s t), the matrix s² − s ∂u″/∂u′ − ∂u″/∂u is singular on the allowed δ.
        let exponent = Leaves::constant(&Name::new("·exponent"));
        let (s, directions) = (Value::from(exponent), self.directions(rest)?);
        let mut matrix = vec![Vec::new(); directions.len()];
        for (column, (_, direction)) in directions.iter().enumerate() {
            let along = |part: fn(&super::leaves::Jet) -> Var| {
                let shifts: Vec<_> = state.iter().map(part).zip(direction.clone()).collect();
                Derivative::new(move |var| shifts.iter().find(|(own, _)| *own == var).map(|(_, shift)| shift.clone()))
            };
            let (mut by_position, mut by_speed) = (along(|jet| jet.position), along(|jet| jet.speed));
            for (row, (coordinate, _)) in directions.iter().enumerate() {
                let stiffness = self.at_rest(&by_position.of(&accelerations[*coordinate])?, rest)?;
                let drag = self.at_rest(&by_speed.of(&accelerations[*coordinate])?, rest)?;
                let inertia = if row == column { s.pow(2) } else { Value::default() };
                matrix[row].push(&(&inertia - &(&s * &drag)) - &stiffness);
            }
        }
        let characteristic = Value::determinant(&matrix, Budget::of(PROOF_WORK))?;
        if characteristic.has(Role::Time) {
            return Err(Diagnostic::input(
                "small oscillations here have no fixed frequencies: their equations change with time",
            )
            .into());
        }
        let in_square = characteristic.numerator().coefficients(exponent);
        if in_square.iter().skip(1).step_by(2).any(|odd| !odd.is_zero()) {
            return Err(Diagnostic::input("`modes` needs an undamped system")
                .hint("set the damping to zero with `where`")
                .into());
        }
        let minus_square = -&Poly::from(exponent);
        let in_square =
            in_square.iter().step_by(2).zip(0..).map(|(coefficient, power)| coefficient * &minus_square.pow(power));
        let spectrum = roots_known_real(&in_square.sum(), exponent)?;
        if spectrum.len() < directions.len() {
            return Err(Diagnostic::input("the squared frequencies about this equilibrium are not real").into());
        }
        self.lowest_first(spectrum)
    }

    /// A basis of the displacements that the constraints allow, each with the coordinate it moves by one.
    fn directions(&self, rest: &Setting) -> Outcome<Vec<(usize, Vec<Value>)>> {
        // The accelerations are unknowns that `rest` leaves alone, so they stand in for the shifts.
        let shifts: Vec<_> = self.leaves.state.iter().map(|jet| jet.acceleration).collect();
        let mut equations = Vec::new();
        for equation in self.state_equations()?.iter().filter(|equation| equation.has(Role::Speed)) {
            let terms = self
                .leaves
                .state
                .iter()
                .map(|jet| Ok(&self.at_rest(&equation.partial(jet.speed)?, rest)? * &jet.acceleration.into()));
            equations.push(terms.sum::<Outcome<Value>>()?);
        }
        let general = self.solve_either_way(&equations, &shifts)?;
        let free = shifts.iter().enumerate().filter(|(place, shift)| general[*place].as_var() == Some(**shift));
        free.map(|(place, shift)| {
            Ok((place, general.iter().map(|value| value.partial(*shift)).collect::<Result<_, _>>()?))
        })
        .collect()
    }

    fn lowest_first(&self, mut spectrum: Vec<Value>) -> Outcome<Vec<Value>> {
        let mut values = Vec::new();
        if let Some(case) = self.system.cases.first() {
            let case = self.setting(&case.given.keeping(Target::is_constant))?;
            for Assignment { target, .. } in
                case.given.0.iter().filter(|own| matches!(own.target, Target::Parameter(_)))
            {
                let parameter = self.value(&target.expr(), Frame::Model)?;
                values
                    .extend(parameter.as_var().zip(case.apply(&parameter).ok().map(|value| self.point.value(&value))));
            }
        }
        let at_case = self.point.with(values);
        let order = |a: &Value, b: &Value| {
            let gap =
                [&at_case, &self.point].map(|point| point.value(&(a - b))).into_iter().find(|gap| gap.is_normal());
            gap.map_or(std::cmp::Ordering::Equal, |gap| gap.total_cmp(&0.0))
        };
        // Insertion, since values that are not numbers at the case need not be totally ordered.
        for next in 1..spectrum.len() {
            let place = spectrum[..next].iter().position(|earlier| order(earlier, &spectrum[next]).is_gt());
            spectrum[place.unwrap_or(next)..=next].rotate_right(1);
        }
        Ok(spectrum)
    }
}
