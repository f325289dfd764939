//! Any result against any variable: along the motion if a start is given, and otherwise as a function.

use std::f64::consts::PI;

use glam::DVec2;

use super::axes::{Axes, Axis, by_decades, evenly, range_of, where_defined};
use super::canvas::Canvas;
use super::orbit::{Orbit, Orbits};
use super::pose::Geometry;
use super::values::{Filled, usual};
use super::{Subject, with_defaults};
use crate::derivation::{Condition, Form, FormKind};
use crate::diagnostic::Diagnostic;
use crate::document::picture::{Colour, Pen};
use crate::document::{Illustration, Maths, Prose, prose};
use crate::expr::{Expr, Kind, Relation, Unit, Written};
use crate::model::{Given, Plotted, Question, System, Target};
use crate::numeric::{Compiler, Instants, State, Tape, Uses, Variable};

const POINTS: usize = 320;
/// Unless a range is given, a motion is followed for this long, or through so many reversals.
const USUAL_TIME: f64 = 10.0;
const SWINGS: usize = 6;

/// A formula, and what must not be negative for it to hold. A regime's margin may be wanted to be zero.
struct Piece {
    components: Tape,
    margins: Tape,
    vanishing: Tape,
}

/// What is plotted. The first piece that holds gives the value.
struct Quantity(Vec<Piece>);

impl Quantity {
    fn at(&self, state: &State<f64>) -> Vec<f64> {
        let holds = |piece: &&Piece| {
            piece.margins.run(state).outputs().all(|own| *own >= 0.0)
                && piece.vanishing.run(state).outputs().all(|own| *own == 0.0)
        };
        self.0.iter().find(holds).map_or(Vec::new(), |piece| piece.components.run(state).outputs().copied().collect())
    }
}

fn question_of<'s>(system: &'s System, plotted: &Plotted) -> Option<(usize, &'s Question)> {
    let is_it = |own: &Question| {
        own.name.as_ref().map_or(own.written == plotted.written, |name| plotted.written.as_symbol() == Some(name))
    };
    system.questions.iter().enumerate().find(|(_, own)| is_it(own))
}

/// The forms of a result that the numerical route cannot evaluate at a state, as it cannot a root or a period.
fn closed_forms<'d>(subject: Subject<'d>, plotted: &Plotted) -> Result<Vec<&'d Form>, Diagnostic> {
    let question = question_of(subject.system, plotted);
    let is_of_motion =
        question.is_some_and(|own| own.1.given.0.iter().any(|it| it.value.contains(Kind::is_procedural)));
    if !plotted.value.contains(Kind::is_implicit) && !is_of_motion {
        return Ok(Vec::new());
    }
    let Some((place, _)) = question else {
        return Err(
            Diagnostic::input("this is plotted from its closed form").hint("name it with `derive`, and plot that name")
        );
    };
    let forms = subject.derivation.with_formulas().filter(|own| own.question == place).flat_map(|own| &own.forms);
    let forms: Vec<&Form> =
        forms.filter(|own| own.kind != FormKind::Estimate && !own.printed.contains(Kind::is_procedural)).collect();
    if forms.is_empty() { Err(Diagnostic::limit("this result has no closed form to plot")) } else { Ok(forms) }
}

fn piece(compiler: &mut Compiler, printed: &Expr, form: Option<&Form>) -> Piece {
    let bound = |own: &Condition| match own {
        Condition::NotNegative(value) | Condition::Positive(value) => Some(value.clone()),
        Condition::NonZero(_) => None,
    };
    let (mut margins, mut vanishing): (Vec<Expr>, _) =
        (form.iter().flat_map(|own| &own.conditions).filter_map(bound).collect(), None);
    match form.map(|own| &own.kind) {
        Some(FormKind::Regime(margin, Relation::Equal)) => vanishing = Some(margin),
        Some(FormKind::Regime(margin, Relation::Less)) => margins.push(-margin.clone()),
        Some(FormKind::Regime(margin, _)) => margins.push(margin.clone()),
        _ => {}
    }
    Piece {
        components: compiler.tape(&printed.components()),
        margins: compiler.tape(&margins),
        vanishing: compiler.tape(vanishing),
    }
}

/// In SI, where the file has units.
pub fn unit_of(system: &System, symbol: &Expr) -> Option<Unit> {
    let has_units = system.parameters.iter().any(|own| own.unit.is_some());
    match symbol.kind() {
        Kind::Time => has_units.then(|| Unit(vec![("s".into(), (1, 1))])),
        Kind::Initial(of) => unit_of(system, of),
        Kind::Rate(of) => unit_of(system, of).map(Unit::per_second),
        Kind::Symbol(name)
            if system.declares(name) || system.questions.iter().any(|own| own.name.as_ref() == Some(name)) =>
        {
            let parameters = system.parameters.iter().map(|own| (Some(&own.name), &own.unit));
            let coordinates = system.state().iter().chain(&system.coordinates).map(|own| (Some(&own.name), &own.unit));
            let results = system.questions.iter().map(|own| (own.name.as_ref(), &own.unit));
            parameters.chain(coordinates).chain(results).find(|own| own.0 == Some(name))?.1.clone()
        }
        Kind::Symbol(name) | Kind::Written(Written::Call(name, _))
            if ["energy", "kinetic", "potential"].contains(&name.stem()) =>
        {
            has_units.then(|| Unit(vec![("J".into(), (1, 1))]))
        }
        _ => system.questions.iter().find(|own| own.written == *symbol)?.unit.clone(),
    }
}

pub fn is_angle(system: &System, symbol: &Expr) -> bool {
    let name = if let Kind::Initial(of) = symbol.kind() { of.as_symbol() } else { symbol.as_symbol() };
    let terms = system.potential.iter().chain(&system.lagrangian).map(|own| &own.value);
    let is_in_sine = |node: &Expr| matches!(node.kind(), Kind::Call(crate::expr::Function::Sin | crate::expr::Function::Cos, own) if own[0].as_symbol() == name);
    let is_plain = |own: &Expr| {
        !own.contains(|kind| *kind == Kind::Time) && name.is_some_and(|name| crate::model::mentions(own, name))
    };
    Geometry::of(system).angles.iter().any(is_plain)
        || name.is_some() && Expr::nodes_of(terms).into_iter().any(is_in_sine)
}

pub fn plot(
    subject: Subject,
    (value, against): (&Plotted, &Plotted),
    range: Option<&[Expr; 2]>,
    given: &Given,
) -> Result<Illustration, Diagnostic> {
    let (forms, question) = (closed_forms(subject, value)?, question_of(subject.system, value).map(|own| own.1));
    let own = question.map(|own| own.given.plain()).unwrap_or_default();
    // A closed form has the values of its own `where` in it already.
    let own = if forms.is_empty() { own } else { own.keeping(Target::holds_throughout) };
    let given = with_defaults(subject.system, &own.overridden_by(given));
    let target = subject.system.target(&against.value);
    let is_along_motion = given.has_start() && target.as_ref().is_none_or(|own| !own.holds_throughout());
    let phase = subject
        .system
        .phase_of([&value.value, &against.value], &given, false)
        .filter(|_| is_along_motion || forms.is_empty());
    let phased = phase.map(|own| subject.system.in_phase(&own));
    let system = phased.as_ref().unwrap_or(subject.system);
    let mut compiler = Compiler::new(system, &given);
    compiler.know_rank(subject.derivation.structure.rank);
    let mut formulas: Vec<(&Expr, Option<&Form>)> = forms.iter().map(|own| (&own.printed, Some(*own))).collect();
    // Of a form in the state and one in the start, the second goes with a start.
    if given.has_start() && forms.iter().all(|own| own.kind == FormKind::Exact) {
        formulas.reverse();
    }
    formulas.extend(forms.is_empty().then_some((&value.value, None)));
    let quantity = Quantity(formulas.iter().map(|(printed, form)| piece(&mut compiler, printed, *form)).collect());
    let across = compiler.tape([&against.value]);
    let is_angle = is_angle(system, &against.written);
    let mut plotter = Plotter { compiler, quantity, across, range, is_angle };
    let (states, range, values) = match target {
        _ if is_along_motion => plotter.along_motion(subject, &given, against.value == Expr::time())?,
        Some(target) => plotter.as_function(&given, target, formulas[0].0)?,
        None => {
            let error =
                Diagnostic::input("without a start, a plot is against a parameter, a coordinate, a speed or time");
            return Err(error.hint("to follow a motion, give its initial values after `where`"));
        }
    };

    let (mut curves, count) = (Vec::new(), formulas[0].0.components().len());
    let rows: Vec<(f64, Vec<f64>)> = states
        .iter()
        .map(|own| {
            own.as_ref()
                .map_or((f64::NAN, Vec::new()), |state| (*plotter.across.run(state).get(0), plotter.quantity.at(state)))
        })
        .collect();
    let (unit, size) = question
        .and_then(|own| own.shown_in.clone())
        .map_or((unit_of(system, &value.written), 1.0), |own| (Some(own.0), own.1));
    curves.extend((0..count).map(|own| {
        rows.iter().map(|row| DVec2::new(row.0, row.1.get(own).map_or(f64::NAN, |it| it / size))).collect::<Vec<_>>()
    }));
    let nothing = || {
        Diagnostic::input("what is to be plotted has no value anywhere in its range")
            .hint("give another, as in `from 0 to 5`")
    };
    let range = range.or_else(|| range_of(rows.iter().map(|row| row.0))).ok_or_else(nothing)?;
    let shown = curves.iter().flatten().filter(|own| (range[0]..=range[1]).contains(&own.x));
    let up = Axis {
        name: (&value.written).into(),
        unit,
        range: range_of(shown.map(|own| own.y)).ok_or_else(nothing)?,
        is_angle: false,
    };
    let across = Axis { name: (&against.written).into(), unit: unit_of(system, &against.written), range, is_angle };
    let mut canvas = Canvas::default();
    let axes = Axes::draw(&mut canvas, &across, &up);
    for (place, (curve, colour)) in curves.iter().zip(Colour::CURVES.into_iter().cycle()).enumerate() {
        let runs = axes.runs(curve);
        let points = runs.concat();
        canvas.lines(runs, Pen::solid(1.0, colour));
        if count > 1 && !points.is_empty() {
            let anchors = [7, 5, 3, 1]
                .into_iter()
                .flat_map(|own| [DVec2::Y, -DVec2::Y].map(|side| (points[own * points.len() / 8], side)));
            canvas.label(
                Expr::new(Kind::Written(Written::Index(value.written.clone(), Expr::number(place + 1)))),
                anchors.collect(),
                colour,
            );
        }
    }
    let caption = prose![Maths::from(&value.written), " against ", Maths::from(&against.written), values, "."];
    Ok(Illustration { picture: canvas.picture, caption })
}

struct Plotter<'a> {
    compiler: Compiler<'a>,
    quantity: Quantity,
    across: Tape,
    range: Option<&'a [Expr; 2]>,
    is_angle: bool,
}

/// The states, the range if it does not follow from them, and the values for the caption.
type Course = (Vec<Option<State<f64>>>, Option<[f64; 2]>, Prose);

impl Plotter<'_> {
    fn written_range(&mut self, state: &State<f64>) -> Result<Option<[f64; 2]>, Diagnostic> {
        let Some(ends) = self.range else { return Ok(None) };
        match ends.each_ref().map(|end| *self.compiler.tape([end]).run(state).get(0)) {
            [from, to] if (to - from).is_finite() && to - from > 1e-9 * from.abs() => Ok(Some([from, to])),
            _ => Err(Diagnostic::input("the range of a plot runs from a number to a greater one")),
        }
    }

    fn along_motion(&mut self, subject: Subject, given: &Given, is_in_time: bool) -> Result<Course, Diagnostic> {
        if let Some(later) = given.0.iter().find(|own| !own.target.holds_throughout()) {
            let error = Diagnostic::input("a plot follows the whole of a motion, and this picks out an instant of it");
            return Err(error
                .showing("there is a value for", later.target.expr())
                .hint("for the time to stop at, write `against t from 0 to 5`"));
        }
        let filled = Filled::new(&mut self.compiler, given, Instants::Start, usual)?;
        let (range, orbits) = (self.written_range(&filled.state)?, Orbits::new(&mut self.compiler, subject.derivation));
        let (orbit, until) = match range.filter(|_| is_in_time) {
            Some([_, until]) => (orbits.follow(filled.state.clone(), until, &mut |_, _| false), until),
            None => long_enough(&orbits, &filled.state),
        };
        let states = orbit.states(until.min(orbit.duration()), POINTS);
        if states.is_empty() {
            return Err(Diagnostic::input("no motion follows from this start").hint("`cons simulate` says why"));
        }
        let ending = (orbit.duration() < until * (1.0 - 1e-6)).then(|| {
            let lead = if orbit.has_ended { ", until the motion ends at " } else { ", as far as " };
            prose![lead, Maths::from(Expr::time()).related(Relation::About, Maths::Rounded(vec![orbit.duration()]))]
        });
        let range = range.or(is_in_time.then_some([0.0, until.min(orbit.duration())]));
        Ok((
            states.into_iter().map(Some).collect(),
            range,
            prose![filled.caption(&self.compiler, given, &filled.free(), true), ending],
        ))
    }

    fn as_function(&mut self, given: &Given, target: Target, formula: &Expr) -> Result<Course, Diagnostic> {
        let (others, compiler) = (given.keeping(|own| *own != target), &mut self.compiler);
        let nodes = compiler.lower_all(formula.components().iter().chain([&target.expr()]));
        let has_start = others.has_start() || nodes.iter().any(|own| compiler.graph.uses(*own, Uses::START));
        let filled = Filled::new(compiler, &others, if has_start { Instants::Both } else { Instants::Any }, usual)?;
        let leaf = compiler.graph.variables_in([nodes[nodes.len() - 1]]);
        let Some(&variable) = leaf.first().filter(|own| leaf.len() == 1 && filled.free().contains(own)) else {
            let error = Diagnostic::input("the chart or the other values leave this no freedom")
                .showing("the plot is against", target.expr());
            return Err(error.hint("plot against a coordinate of the chart, or give a start"));
        };
        let size = given
            .value_of(&target)
            .map(|own| compiler.tape([own]).run(&filled.state).get(0).abs())
            .filter(|own| *own > 0.0);
        let first = |value: f64| {
            filled.with(variable, value).and_then(|state| self.quantity.at(&state).first().copied()).unwrap_or(f64::NAN)
        };
        let usual =
            where_defined(if self.is_angle { [-PI, PI] } else { around_features(&first, size, variable) }, &first);
        let range = self.written_range(&filled.state)?.unwrap_or(usual);
        let mut chosen = filled.needed_by(&self.quantity.0[0].components);
        chosen.retain(|own| *own != variable);
        let states = evenly(range, POINTS).into_iter().map(|value| filled.with(variable, value)).collect();
        Ok((states, Some(range), filled.caption(&self.compiler, &others, &chosen, false)))
    }
}

/// A range that shows the first few turning points of a function, or else a few times the usual size of its variable.
fn around_features(function: &dyn Fn(f64) -> f64, size: Option<f64>, variable: Variable) -> [f64; 2] {
    let values: Vec<(f64, f64)> =
        by_decades(size.unwrap_or(1.0), false).into_iter().map(|own| (own, function(own))).collect();
    let turns = |own: &&[(f64, f64)]| {
        let [before, after] = [own[1].1 - own[0].1, own[2].1 - own[1].1];
        before * after < 0.0 && before.abs().max(after.abs()) > 1e-7 * own[1].1.abs()
    };
    let last = values.windows(3).filter(turns).take(4).map(|own| own[1].0).last();
    let end = last
        .map_or(size.map_or(if variable == Variable::Time { USUAL_TIME } else { 3.0 }, |own| 2.5 * own), |own| {
            2.2 * own
        });
    [if function(-end / 3.0).is_finite() { -end } else { 0.0 }, end]
}

/// A motion that shows a few swings, a rise and its fall, or at least some change; with the time to plot it to.
pub fn long_enough(orbits: &Orbits, start: &State<f64>) -> (Orbit, f64) {
    let mut until = USUAL_TIME;
    loop {
        let wanted = |orbit: &Orbit| if orbit.has_events() { 4 * SWINGS } else { SWINGS };
        let orbit = orbits.follow(start.clone(), until, &mut |orbit, _| orbit.reversals.len() >= wanted(orbit));
        let has_changed = orbit.states(orbit.duration(), 1).last().is_none_or(|end| {
            let differ = |a: &[f64], b: &[f64]| {
                let (change, size) = a
                    .iter()
                    .zip(b)
                    .fold((0.0, 0.0), |(change, size): (f64, f64), (a, b)| (change.hypot(a - b), size.hypot(*b)));
                change > 0.5 * size
            };
            differ(&end.positions, &start.positions)
                || differ(&end.speeds, &start.speeds)
                || end.positions == start.positions
        });
        match orbit.reversals[..] {
            [] if !has_changed && !orbit.has_ended && until < 1e10 => until *= 4.0,
            [only] if !orbit.has_events() && !orbit.has_ended && 4.0 * only < until => return (orbit, 2.0 * only),
            _ if orbit.has_ended => return (orbit, until),
            _ => {
                let duration = orbit.duration().min(orbit.time_of_rest().map_or(f64::MAX, |own| 1.12 * own));
                return (orbit, duration);
            }
        }
    }
}
