//! The one state that a case starts from, or what keeps the case from giving one.

use std::borrow::Cow;

use super::column::sources;
use crate::derivation::Derivation;
use crate::diagnostic::Diagnostic;
use crate::expr::{Expr, Kind, Name};
use crate::model::{Case, Closing, ConstraintKind, Given, System, Target, speed_name};
use crate::numeric::{Compiler, Id, Instants, Locus, Seed, State, brief};

/// A start is unique if Newton's method finds it, and no other, from this many guesses.
const TRIES: usize = 12;
const MOST_NAMED: usize = 12;

/// The case's index and its start. Without an index, exactly one case must give a start.
pub fn chosen(
    system: &System,
    derivation: &Derivation,
    case: Option<usize>,
) -> Result<(usize, State<f64>), Diagnostic> {
    let start = |index: usize| Ok((index, Start::new(&following(system, index), derivation, index).complete()?));
    if let Some(index) = case {
        return start(index);
    }
    let Some(fullest) = (0..system.cases.len()).max_by_key(|index| system.case_in_full(*index).0.len()) else {
        return Err(Diagnostic::input("the file has no case to start from")
            .hint("give the parameters and the initial values, as in `case data: m = 1, θ₀ = 1, θ₀' = 0`"));
    };
    let mut starts: Vec<_> = (0..system.cases.len()).filter_map(|index| start(index).ok()).collect();
    if starts.len() > 1 {
        let names: Vec<String> = starts.iter().map(|(index, _)| system.cases[*index].name.to_string()).collect();
        let hint = format!("choose one of {} with `--case NAME`", names.join(", "));
        return Err(Diagnostic::input("several cases give a start").hint(hint));
    }
    starts.pop().map_or_else(|| start(fullest), Ok)
}

/// The system with all left to the motion that the case does not fix.
pub fn following(system: &System, case: usize) -> Cow<'_, System> {
    match system.intermittent.is_empty() {
        true => Cow::Borrowed(system),
        false => Cow::Owned(system.in_phase(&system.followed(&system.cases[case].given))),
    }
}

struct Start<'a> {
    case: &'a Case,
    derivation: &'a Derivation,
    /// Without the values at some later instant.
    given: Given,
    compiler: Compiler<'a>,
}

impl<'a> Start<'a> {
    fn new(system: &'a System, derivation: &'a Derivation, index: usize) -> Self {
        let case = &system.cases[index];
        let given = system.case_in_full(index).keeping(Target::holds_throughout);
        let mut compiler = Compiler::new(system, &given);
        compiler.know_rank(derivation.structure.rank);
        Self { case, derivation, given, compiler }
    }

    fn complete(mut self) -> Result<State<f64>, Diagnostic> {
        let equations = self.compiler.equations(&self.given);
        let mut missing = self.missing_constants();
        let mut states = self.states(&equations);
        missing.extend(self.missing_values(equations.clone(), &states));
        if !missing.is_empty() {
            return Err(self.incomplete(&missing));
        }
        // An angle of the chart is known only up to whole turns, if the case gives the model's coordinates.
        let size = |state: &State<f64>| state.positions.iter().map(|value| value.abs()).sum::<f64>();
        states.sort_by(|a, b| size(a).total_cmp(&size(b)));
        let Some(state) = states.into_iter().next() else { return Err(self.impossible(&equations)) };
        self.determined(State { freedom: None, ..state })
    }

    fn states(&mut self, equations: &[(Id, Id)]) -> Vec<State<f64>> {
        let locus = Locus::new(&mut self.compiler, equations, Instants::Start);
        (0..TRIES).map_while(|index| locus.sample(index, index / 4)).map(|point| point.state).collect()
    }

    /// The parameters and functions that the motion or a result needs, and that have no value.
    fn missing_constants(&mut self) -> Vec<Target> {
        let system = self.compiler.system;
        let mut needed = self.compiler.accelerations().unwrap_or_default();
        let of_events = system
            .intermittent
            .iter()
            .flat_map(|own| own.closing.iter().map(Closing::restitution).chain(own.holding.clone()));
        needed.extend(self.compiler.lower_all(&of_events.collect::<Vec<_>>()));
        let functions = system.constraints.iter().map(|constraint| &constraint.function);
        let placements = system.chart.iter().flat_map(|chart| &chart.placements).map(|placement| &placement.value);
        let positions = system.bodies.iter().flat_map(|body| &body.position);
        let laws = self.derivation.laws.iter().map(|law| &law.meaning);
        needed.extend(self.compiler.lower_all(functions.chain(placements).chain(positions).chain(laws)));
        needed.extend(self.compiler.lower_all(&sources(system, self.derivation).0));
        needed.extend(self.compiler.equations(&self.given).into_iter().map(|(_, value)| value));
        let mut targets = self.compiler.variables.constants_among(self.compiler.graph.variables_in(needed));
        targets.retain(|target| self.given.value_of(target).is_none());
        targets
    }

    /// Initial values that would leave one start: each is fixed in turn, since it may settle others.
    fn missing_values(&mut self, mut equations: Vec<(Id, Id)>, states: &[State<f64>]) -> Vec<Target> {
        let system = self.compiler.system;
        let Some(first) = states.first() else { return Vec::new() };
        // What is open only because a parameter is must not be asked for.
        for (parameter, value) in system.parameters.iter().zip(&first.constants) {
            let target = Target::Parameter(parameter.name.clone());
            if self.given.value_of(&target).is_none() {
                equations.push(self.fixed(&target, *value));
            }
        }
        let (mut missing, mut states) = (Vec::new(), self.states(&equations));
        let values = |name: &Name| [Target::InitialCoordinate(name.clone()), Target::InitialSpeed(name.clone())];
        let (positions, speeds): (Vec<_>, Vec<_>) = system.state().iter().map(|own| values(&own.name).into()).unzip();
        for target in positions.into_iter().chain(speeds) {
            if missing.len() > MOST_NAMED || self.are_alike(&states) {
                break;
            }
            let tape = self.compiler.tape([&target.expr()]);
            let values: Vec<f64> = states.iter().map(|state| *tape.run(state).get(0)).collect();
            if self.given.value_of(&target).is_none() && values.iter().any(|value| differ(*value, values[0])) {
                equations.push(self.fixed(&target, values[0]));
                missing.push(target);
                states = self.states(&equations);
            }
        }
        missing
    }

    fn fixed(&mut self, target: &Target, value: f64) -> (Id, Id) {
        let exactly = rug::Rational::from_f64(value).unwrap_or_default();
        (self.compiler.lower(&target.expr()), self.compiler.graph.number(exactly))
    }

    /// In the model's own coordinates.
    fn are_alike(&self, states: &[State<f64>]) -> bool {
        let count = self.compiler.system.coordinates.len();
        let same = |a: &[f64], b: &[f64]| !a.iter().zip(b).take(count).any(|(a, b)| differ(*a, *b));
        states.iter().all(|own| same(&own.positions, &states[0].positions) && same(&own.speeds, &states[0].speeds))
    }

    fn incomplete(&self, missing: &[Target]) -> Diagnostic {
        let mut names: Vec<String> = missing.iter().take(MOST_NAMED).map(|target| self.written(target)).collect();
        names.extend((missing.len() > MOST_NAMED).then(|| "…".to_owned()));
        let error = Diagnostic::input(format!("the case `{}` gives no value for {}", self.case.name, names.join(", ")));
        let is_later = |target: &Target| !target.holds_throughout();
        error.at(self.case.span).hint(match self.case.given.0.iter().any(|entry| is_later(&entry.target)) {
            true => "a start is made of initial values, written as `θ₀` or `θ(0)`",
            false => "a start needs the parameters, and each initial value that the constraints do not settle",
        })
    }

    fn written(&self, target: &Target) -> String {
        let initial = |name: &Name, prime: &str| match Name::subscripted(name.stem(), 0) {
            short if name.subscript().is_none() && !self.compiler.system.declares(&short) => format!("{short}{prime}"),
            _ => format!("{name}{prime}(0)"),
        };
        match target {
            Target::InitialCoordinate(name) => initial(name, ""),
            Target::InitialSpeed(name) => initial(name, "′"),
            Target::Function { name, arguments } => {
                let names: Vec<_> =
                    arguments.iter().map(|own| own.as_symbol().map_or("t".to_owned(), Name::to_string)).collect();
                format!("{name}({})", names.join(", "))
            }
            Target::Parameter(name) | Target::Coordinate(name) => name.to_string(),
            Target::Speed(name) => format!("{name}′"),
            Target::NamedSpeed(own) => speed_name(own),
            Target::InitialNamedSpeed(own) => format!("{}(0)", speed_name(own)),
            Target::Acceleration(own) => speed_name(own) + "′",
            Target::Guess(own) => self.written(own),
            Target::Time => "t".to_owned(),
            Target::Closed(id) | Target::Stuck(id) | Target::Gap(id, _) => {
                self.compiler.system.intermittent[*id].name.to_string()
            }
        }
    }

    /// Names the first constraint that cannot be met together with those before it.
    fn impossible(&mut self, equations: &[(Id, Id)]) -> Diagnostic {
        let system = self.compiler.system;
        let all: Vec<usize> = (0..system.constraints.len()).collect();
        let mut meeting = |count: usize| {
            let locus = Locus::of_constraints(&mut self.compiler, &all[..count], equations, Instants::Start);
            [0, 1].map(|index| locus.sample(index, 0).map(|point| point.state))
        };
        if meeting(0)[0].is_none() {
            return self.out_of_range(equations);
        }
        let culprit = all.partition_point(|&index| meeting(index + 1)[0].is_some()).min(all.len().saturating_sub(1));
        let (states, constraint) = (meeting(culprit), &system.constraints[culprit]);
        let message =
            format!("the start of the case `{}` is off the constraint `{}`", self.case.name, constraint.label());
        let error = Diagnostic::input(message).at(self.case.span).label(constraint.span, "this cannot hold at t = 0");
        let mut residuals = vec![("its two sides differ by", constraint.function.clone())];
        if constraint.kind != ConstraintKind::Velocity {
            residuals.push(("the speeds part its two sides at the rate", constraint.function.clone().rate()));
        }
        let shown = residuals.into_iter().find_map(|(text, residual)| {
            let tape = self.compiler.tape([&residual]);
            let [first, second] = states.each_ref().map(|state| Some(*tape.run(state.as_ref()?).get(0)));
            first.filter(|first| first.abs() > 1e-13 && !differ(*first, second.unwrap_or(*first))).map(|it| (text, it))
        });
        let error =
            shown.into_iter().fold(error, |error, (text, by)| error.remark(format!("{text} {}", brief(by.abs()))));
        error.hint("numbers are exact: write `sqrt(3)/2` for 0.866, or leave out a value that the constraints settle")
    }

    /// No constraint is at fault, so an assumption, the chart or a value is.
    fn out_of_range(&mut self, equations: &[(Id, Id)]) -> Diagnostic {
        let system = self.compiler.system;
        let error = |what| Diagnostic::input(format!("the start of the case `{}` {what}", self.case.name));
        let locus = Locus::of_constraints(&mut self.compiler, &[], equations, Instants::Start);
        let model_values = |placed: &Name| {
            let targets = [Target::InitialCoordinate(placed.clone()), Target::InitialSpeed(placed.clone())];
            targets.iter().any(|target| self.given.value_of(target).is_some())
        };
        let chart =
            system.chart.as_ref().filter(|chart| chart.placements.iter().any(|it| model_values(&it.coordinate)));
        match (locus.broken_assumption(), chart) {
            (Some(index), _) => {
                error("breaks an assumption").at(self.case.span).label(system.assumptions[index].span, "assumed here")
            }
            (None, Some(chart)) => error("is off the constraints")
                .at(self.case.span)
                .label(chart.span, "no values of these coordinates give it")
                .hint("give the initial values of the chart's coordinates alone"),
            (None, None) => error("is no real state").at(self.case.span).hint(
                "a parameter must be positive unless it is marked `real`, and each root and quotient needs a value",
            ),
        }
    }

    /// Refuses a start from which the equations of motion allow more than one motion.
    fn determined(&mut self, state: State<f64>) -> Result<State<f64>, Diagnostic> {
        let coordinates = &self.compiler.system.coordinates;
        let accelerations: Vec<Expr> =
            coordinates.iter().map(|own| Expr::new(Kind::Rate(Expr::symbol(&own.name).rate()))).collect();
        let tape = self.compiler.tape(&accelerations);
        let (plain, drawn) = (tape.run(&state), tape.run(&State { freedom: Some(Seed::default()), ..state.clone() }));
        let Some(open) = plain.outputs().zip(drawn.outputs()).position(|(a, b)| differ(*a, *b)) else {
            return Ok(state);
        };
        let (name, case) = (&coordinates[open].name, &self.case.name);
        Err(Diagnostic::input(format!("the equations of motion leave {name}″ open at the start of the case `{case}`"))
            .at(self.case.span)
            .label(coordinates[open].span, "no mass resists this coordinate there"))
    }
}

/// By more than Newton's method leaves open at a double root.
fn differ(a: f64, b: f64) -> bool {
    (a - b).abs() > 1e-6 * a.abs().max(b.abs()).max(1.0)
}
