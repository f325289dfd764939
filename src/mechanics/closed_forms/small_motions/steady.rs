//! A state of rest or of steady motion, and the first-order change of any value there.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::tangent::Tangents;
use crate::algebra::{Budget, SymbolKind, Value, Var};
use crate::diagnostic::Diagnostic;
use crate::expr::quantity::Steady;
use crate::expr::{Expr, Name};
use crate::mechanics::closed_forms::echelon::Echelon;
use crate::mechanics::conservation::Laws;
use crate::mechanics::constraints::PROOF_WORK;
use crate::mechanics::failure::Outcome;
use crate::mechanics::given::Restriction;
use crate::mechanics::kinematics::Variables;
use crate::model::{Assignment, ConstraintKind, Given, Target};
use crate::present::Presenter;

pub struct SteadyState<'a> {
    pub laws: &'a Laws<'a>,
    /// To the constants, the positions that are given, and every speed.
    pub restriction: Rc<Restriction<'a>>,
    /// For each coordinate of the state, whether it has a position. The others are ignorable.
    pub is_placed: Vec<bool>,
    /// The coordinates whose speeds the constraints leave free.
    pub independent: Vec<usize>,
    /// Independent constraints, as functions of the state.
    pub ties: Vec<Value>,
}

/// A value at the state, and its derivatives there by each position and then by each speed.
pub struct Slopes {
    pub value: Value,
    pub slopes: Vec<Value>,
}

impl<'a> SteadyState<'a> {
    pub fn new(laws: &'a Laws<'a>, about: &Steady, given: &Given) -> Outcome<Self> {
        let (system, jets) = (laws.kinematics.system, &laws.kinematics.variables.state);
        check_initial_speeds(laws, given)?;
        let about = system.with_speeds(about, given);
        let mut values = given.keeping(Target::is_constant);
        let entry =
            |target: fn(Name) -> Target, name: &Name, value: Expr| Assignment { target: target(name.clone()), value };
        values.0.extend(about.positions.iter().map(|(name, value)| entry(Target::Coordinate, name, value.clone())));
        let is_placed: Vec<bool> = system.state().iter().map(|own| about.places(&own.name)).collect();
        let mut open = Vec::new();
        for (index, own) in system.state().iter().enumerate() {
            match about.speed_of(&own.name).cloned().or(is_placed[index].then(|| Expr::number(0))) {
                Some(speed) => values.0.push(entry(Target::Speed, &own.name, speed)),
                None => open.push(index),
            }
        }
        let mut state = Self {
            laws,
            restriction: laws.restrictions.by(&values)?,
            is_placed,
            independent: Vec::new(),
            ties: Vec::new(),
        };
        let preferred: Vec<usize> =
            open.iter().copied().chain((0..jets.len()).rev().filter(|index| !open.contains(index))).collect();
        let (mut by_speeds, mut speeds) = (Echelon::default(), Echelon::default());
        for (constraint, row) in system.constraints.iter().zip(&laws.constraints.rows) {
            let is_on_speeds = constraint.kind == ConstraintKind::Velocity;
            if !system.binds(constraint) {
                continue;
            }
            let on_speeds = row.on_speeds(laws.kinematics)?;
            let slope = |speed: Var| state.restriction.apply(&on_speeds.partial(speed, &laws.kinematics.assumed)?);
            let slopes = jets.iter().map(|jet| slope(jet.speed)).collect::<Outcome<Vec<_>>>()?;
            let known = open.iter().map(|index| &slopes[*index] * &jets[*index].speed.into());
            let rest = &state.restriction.apply(&on_speeds)? - &known.sum();
            speeds.add(slopes.iter().cloned().chain([rest]).collect(), &open, laws.constraints)?;
            if !is_on_speeds && state.restriction.apply(&row.function)?.has(SymbolKind::Coordinate) {
                let message =
                    format!("the state leaves open a coordinate that `{}` ties to the others", constraint.label());
                return Err(Diagnostic::input(message).hint("give each such coordinate its value").into());
            }
            if by_speeds.add(slopes, &preferred, laws.constraints)? {
                state.ties.push(if is_on_speeds { on_speeds } else { row.function.clone() });
            }
        }
        let solved = speeds.along(jets.len(), jets.len() + 1);
        values.0.extend(
            open.iter().map(|index| entry(Target::Speed, &system.state()[*index].name, solved[*index].plain())),
        );
        state.independent = (0..jets.len()).filter(|index| !by_speeds.has_pivot(*index)).collect();
        state.restriction = laws.restrictions.by(&values)?;
        if state.restriction.locus()?.branches().is_empty() {
            return Err(Diagnostic::input("this position is not on the constraints").into());
        }
        Ok(state)
    }

    pub fn shown(&self, value: &Value) -> Expr {
        Presenter::new(self.laws.kinematics.system, &self.laws.kinematics.assumed).scalar(std::slice::from_ref(value))
    }

    pub fn acceleration(&self, coordinate: usize) -> Outcome<Value> {
        let solution = self.laws.solution;
        solution.determinate(&solution.resolve(&self.laws.kinematics.variables.state[coordinate].acceleration.into())?)
    }

    pub fn at(&self, value: &Value) -> Outcome<Value> {
        let value = self.restriction.apply(value)?.unfolded(Budget::of(PROOF_WORK));
        let value = value.ok_or_else(|| Diagnostic::limit("these modes are too large to work out in closed form"))?;
        match self.restriction.locus()?.branches() {
            [rules] if !value.is_steady() => Ok(rules.reduce(&value)?),
            _ => Ok(value),
        }
    }

    pub fn slopes(&self, values: &[Value]) -> Outcome<Vec<Slopes>> {
        let (jets, assumed) = (&self.laws.kinematics.variables.state, &self.laws.kinematics.assumed);
        let symbols = jets.iter().map(|jet| jet.position).chain(jets.iter().map(|jet| jet.speed));
        let changes: Vec<(Var, Var)> = symbols
            .zip(0..)
            .map(|(own, index)| (own, Variables::constant(&Name::subscripted("·change", index))))
            .collect();
        let mut tangents =
            Tangents::new(&self.restriction, changes.iter().map(|(own, change)| (*own, (*change).into())))?;
        let mut all = Vec::new();
        for value in values {
            let tangent = tangents.of(value)?;
            if tangents.has_corner(&tangent) {
                let error = Diagnostic::input("there are no modes here, since the forces have a corner or a jump");
                return Err(error.remark("an acceleration has no one slope at this position").into());
            }
            let change = self.at(&tangent.change)?;
            let slopes = changes.iter().map(|(_, by)| change.partial(*by, assumed)).collect::<Result<_, _>>()?;
            all.push(Slopes { value: self.at(&tangent.value)?, slopes });
        }
        Ok(all)
    }

    /// What keeps it from being steady: the accelerations, and the speeds of the coordinates that have positions.
    pub fn imbalances(
        &self,
        accelerations: impl IntoIterator<Item = Value>,
    ) -> Outcome<Vec<(&'static str, usize, Value)>> {
        let jets = &self.laws.kinematics.variables.state;
        let mut all: Vec<_> =
            self.independent.iter().zip(accelerations).map(|(index, own)| ("acceleration", *index, own)).collect();
        for index in (0..jets.len()).filter(|index| self.is_placed[*index]) {
            all.push(("speed", index, self.at(&jets[index].speed.into())?));
        }
        all.retain(|(.., value)| !self.restriction.shows_zero(value).unwrap_or(false));
        Ok(all)
    }
}

/// An initial speed that would last asks for a steady motion, but is no part of the state.
fn check_initial_speeds(laws: &Laws, given: &Given) -> Outcome<()> {
    let (constants, variables) =
        (laws.restrictions.by(&given.keeping(Target::is_constant))?, &laws.kinematics.variables);
    for Assignment { target, value } in &given.0 {
        let Target::InitialSpeed(name) = target else { continue };
        if given.value_of(&Target::Speed(name.clone())).is_some()
            || constants.apply(&laws.evaluator.solved(value)?)?.is_zero()
        {
            continue;
        }
        let mut symbols = BTreeSet::new();
        for jet in &variables.state {
            symbols.extend(laws.solution.resolve(&jet.acceleration.into())?.symbols());
        }
        if symbols.contains(&variables.jet(name).speed) && !symbols.contains(&variables.jet(name).position) {
            let error = Diagnostic::input(format!("this is taken at rest, but `{name}` is given an initial speed"));
            return Err(error.hint(format!("leave that value out, or for a steady motion give `{name}'`")).into());
        }
    }
    Ok(())
}
