//! The effective potential and the phase portrait of a system in which one coordinate is not ignorable.

use std::f64::consts::PI;

use glam::{DMat3, DVec2, DVec3};

use super::axes::{Axes, Axis, by_decades, evenly, range_of, where_defined, zeros};
use super::canvas::Canvas;
use super::orbit::{Orbit, Orbits};
use super::plot::{is_angle, long_enough, unit_of};
use super::values::{Filled, usual};
use super::{Subject, with_defaults};
use crate::diagnostic::Diagnostic;
use crate::document::picture::{Colour, Pen};
use crate::document::{Illustration, Maths, Prose, prose};
use crate::drawing::vector;
use crate::expr::quantity::Energy;
use crate::expr::{Expr, Frame, Name};
use crate::model::{ConstraintKind, Given, System, Target};
use crate::numeric::{Compiler, Instants, Locus, State, Tape, Variable};

/// The system as one of a single freedom, with the momenta of the ignorable coordinates held.
struct Reduced<'a> {
    compiler: Compiler<'a>,
    coordinate: Expr,
    index: usize,
    ignorable: Vec<usize>,
    constraints: Locus,
    reference: State<f64>,
    momenta: Tape,
    /// The Jacobi integral, the acceleration and the potential energy.
    measures: Tape,
    has_start: bool,
    values: Prose,
}

impl<'a> Reduced<'a> {
    fn new(system: &'a System, subject: Subject, given: &Given) -> Result<Self, Diagnostic> {
        let given = with_defaults(system, given);
        if system.constraints.iter().any(|row| {
            system.binds(row) && (row.kind != ConstraintKind::Velocity || system.dependent_speeds.is_empty())
        }) {
            let error = Diagnostic::input("this figure needs coordinates that no constraint binds");
            return Err(error.hint("give the file a `chart`"));
        }
        let mut compiler = Compiler::new(system, &given);
        compiler.know_rank(subject.derivation.structure.rank);
        let (constraints, lagrangian) =
            (Locus::new(&mut compiler, &[], Instants::Any), Expr::quantity(Energy::Lagrangian));
        let is_free = |name: &&Name| system.dependent_speeds.iter().all(|own| own.coordinate != **name);
        let free: Vec<&Name> = system.state().iter().map(|own| &own.name).filter(is_free).collect();
        let slopes: Vec<Expr> =
            free.iter().map(|name| lagrangian.clone().partial(Expr::symbol(name), Frame::Chart)).collect();
        let (tape, sample) = (compiler.tape(&slopes), constraints.sample(0, 0).map(|own| own.state));
        let matters = |place: &usize| {
            free.len() == 1 || sample.as_ref().is_none_or(|own| tape.run(own).get(*place).abs() > 1e-10)
        };
        let (moving, ignorable): (Vec<usize>, Vec<usize>) = (0..free.len()).partition(matters);
        let ([only], ..=3) = (&moving[..], ignorable.len()) else {
            let error = Diagnostic::input(format!(
                "this figure needs just one coordinate that is not ignorable, and there are {}",
                moving.len()
            ));
            return Err(error.hint("`figure plot` shows any one quantity against another"));
        };
        let momenta =
            ignorable.iter().map(|own| lagrangian.clone().partial(Expr::symbol(free[*own]).rate(), Frame::Chart));
        let (momenta, coordinate) = (compiler.tape(&momenta.collect::<Vec<_>>()), Expr::symbol(free[*only]));
        let index = |place: &usize| compiler.coordinate(free[*place]).unwrap_or_default();
        let (index, ignorable): (usize, Vec<usize>) = (index(only), ignorable.iter().map(index).collect());
        let wanted = |variable| match variable {
            Variable::Speed(own) if ignorable.contains(&own) => 1.0,
            Variable::Position(own) if own == index && !ignorable.is_empty() => 1.0,
            _ => usual(variable),
        };
        let has_start = given.has_start();
        let filled =
            Filled::new(&mut compiler, &given, if has_start { Instants::Start } else { Instants::Any }, wanted)?;
        let measures =
            [Expr::quantity(Energy::Jacobi), coordinate.clone().rate().rate(), Expr::quantity(Energy::Potential)];
        let measures = compiler.tape(&measures);
        let mut chosen = filled.needed_by(&measures);
        chosen.retain(|own| {
            has_start || *own != Variable::Speed(index) && (*own != Variable::Position(index) || !ignorable.is_empty())
        });
        let values = filled.caption(&compiler, &given, &chosen, has_start);
        Ok(Self {
            compiler,
            coordinate,
            index,
            ignorable,
            constraints,
            reference: filled.state,
            momenta,
            measures,
            has_start,
            values,
        })
    }

    /// `None` outside the assumed ranges.
    fn state(&self, position: f64, speed: f64) -> Option<State<f64>> {
        let settled = |speeds: DVec3| {
            let mut state = self.reference.clone();
            (state.positions[self.index], state.speeds[self.index]) = (position, speed);
            self.ignorable.iter().zip(speeds.to_array()).for_each(|(own, speed)| state.speeds[*own] = speed);
            self.constraints.settle(&mut state).map(|()| state)
        };
        let momenta = |state: &State<f64>| vector(self.momenta.run(state).outputs().copied());
        let mut state = settled(DVec3::ZERO)?;
        if !self.ignorable.is_empty() {
            // The momenta are linear in the speeds.
            let (at_rest, mut mass) = (momenta(&state), DMat3::IDENTITY);
            for axis in 0..self.ignorable.len() {
                *mass.col_mut(axis) = momenta(&settled(DVec3::AXES[axis])?) - at_rest;
            }
            state = settled(
                Some(mass).filter(|own| own.determinant() != 0.0)?.inverse() * (momenta(&self.reference) - at_rest),
            )?;
        }
        state.start_here();
        self.constraints.admits(&state).then_some(state)
    }

    fn measure(&self, output: usize, position: f64) -> f64 {
        self.state(position, 0.0).map_or(f64::NAN, |state| *self.measures.run(&state).get(output))
    }

    /// A range of the coordinate, and the states of rest in it, each with whether a small departure is pushed back.
    fn landscape(&self) -> ([f64; 2], Vec<(f64, bool)>) {
        let (acceleration, start) = (|position| self.measure(1, position), self.reference.positions[self.index]);
        let range = if is_angle(self.compiler.system, &self.coordinate) {
            [-PI, PI]
        } else {
            let size = if start == 0.0 { 1.0 } else { start.abs() };
            let mut rests = zeros(&by_decades(size, true), &acceleration);
            rests.sort_by(|a, b| (a.0 - start).abs().total_cmp(&(b.0 - start).abs()));
            let mut places: Vec<f64> = rests.iter().take(5).map(|own| own.0).collect();
            places.extend(self.has_start.then_some(start));
            let (low, high) =
                places.iter().fold((f64::MAX, f64::MIN), |(low, high), own| (low.min(*own), high.max(*own)));
            let is_radial =
                low > 1e-6 * size && (!self.measure(0, 0.0).is_finite() || !self.measure(0, -low).is_finite());
            match rests[..] {
                _ if places.is_empty() => [-2.0 * size, 2.0 * size],
                _ if is_radial => [0.0, 3.2 * high],
                [(only, _)] => {
                    let reach = if high - low > 1e-6 * size { 1.6 * (high - low) } else { only.abs().max(size) };
                    [only - reach, only + reach]
                }
                [] => [low - 2.0 * size, high + 2.0 * size],
                _ => [low - 0.35 * (high - low), high + 0.35 * (high - low)],
            }
        };
        let range = where_defined(range, &|position| self.measure(0, position));
        let beyond = 0.011 * (range[1] - range[0]);
        (range, zeros(&evenly([range[0] - beyond, range[1] + 1.3 * beyond], 160), &acceleration))
    }

    fn axis(&self, range: [f64; 2]) -> Axis {
        let system = self.compiler.system;
        Axis {
            name: (&self.coordinate).into(),
            unit: unit_of(system, &self.coordinate),
            range,
            is_angle: is_angle(system, &self.coordinate),
        }
    }

    fn depends_on_time(&self) -> bool {
        let later = |mut state: State<f64>| {
            state.time += 0.37;
            self.constraints.settle(&mut state).map(|()| state)
        };
        let differs = |state: State<f64>| {
            let [now, then] = [Some(state.clone()), later(state)]
                .map(|own| own.map_or(f64::NAN, |it| *self.measures.run(&it).get(1)));
            (now - then).abs() > 1e-8 * now.abs().max(then.abs()).max(1e-4)
        };
        [0.0, 0.31]
            .into_iter()
            .filter_map(|shift| self.state(self.reference.positions[self.index] + shift, 0.0))
            .any(differs)
    }
}

fn mark_rests(canvas: &mut Canvas, axes: &Axes, rests: impl Iterator<Item = (DVec2, bool)>) -> Prose {
    let mut kinds = [false; 2];
    for (point, is_stable) in rests.filter(|own| axes.holds(own.0)) {
        canvas.circle(axes.point(point), 2.2, Pen::PLAIN, Some(if is_stable { Colour::INK } else { Colour::WHITE }));
        kinds[usize::from(is_stable)] = true;
    }
    prose![match kinds {
        [true, true] => " The force restores at a filled dot, and repels at an open one.",
        [false, true] => " A dot marks an equilibrium at which the force restores.",
        [true, false] => " A circle marks an equilibrium at which the force repels.",
        [false, false] => "",
    }]
}

pub fn potential(subject: Subject, given: &Given) -> Result<Illustration, Diagnostic> {
    let phased = subject.system.phase_drawn(given).map(|own| subject.system.in_phase(&own));
    let system = phased.as_ref().unwrap_or(subject.system);
    let reduced = Reduced::new(system, subject, given)?;
    if reduced.depends_on_time() {
        return Err(Diagnostic::input("the forces depend on time, so there is no one potential to draw")
            .hint("`figure phase` follows a motion"));
    }
    let (range, rests) = reduced.landscape();
    let curve: Vec<DVec2> =
        evenly(range, 240).into_iter().map(|own| DVec2::new(own, reduced.measure(0, own))).collect();
    let level = reduced.has_start.then(|| *reduced.measures.run(&reduced.reference).get(0));
    let mut heights = range_of(curve.iter().map(|own| own.y).chain(level))
        .ok_or_else(|| Diagnostic::input("the potential has no value here"))?;
    // A wall that rises without bound must not flatten the wells.
    let marked = rests
        .iter()
        .map(|own| reduced.measure(0, own.0))
        .chain(level)
        .chain(curve.iter().rev().map(|own| own.y).find(|own| own.is_finite()));
    let (low, high) = marked.fold((f64::MAX, f64::MIN), |(low, high), own| (low.min(own), high.max(own)));
    if high - low > 1e-3 * (heights[1] - heights[0]) {
        heights = [heights[0].max(low - 1.2 * (high - low)), heights[1].min(high + 1.2 * (high - low))];
        let lowest = curve.iter().map(|own| own.y).filter(|own| own.is_finite()).fold(low, f64::min);
        heights[0] = heights[0].max(lowest - 0.08 * (heights[1] - lowest));
    }
    let is_plain = curve
        .iter()
        .step_by(37)
        .filter(|own| own.is_finite())
        .all(|own| (reduced.measure(2, own.x) - own.y).abs() <= 1e-9 * (heights[1] - heights[0]));
    let name = if is_plain { crate::document::potential_letter(system) } else { Name::subscripted("U", "eff") };
    let unit = unit_of(system, &Expr::symbol(&Name::new("potential")));
    let mut canvas = Canvas::default();
    let axes = Axes::draw(
        &mut canvas,
        &reduced.axis(range),
        &Axis { name: Maths::name(&name), unit, range: heights, is_angle: false },
    );
    canvas.lines(axes.runs(&curve), Pen::solid(1.0, Colour::CURVES[0]));
    canvas.lines(level.map_or(Vec::new(), |level| axes.runs(&range.map(|end| DVec2::new(end, level)))), Pen::DASHED);
    let legend = mark_rests(
        &mut canvas,
        &axes,
        rests.iter().map(|own| (DVec2::new(own.0.clamp(range[0], range[1]), reduced.measure(0, own.0)), own.1)),
    );
    let (lead, level) = (
        if is_plain { "The potential" } else { "The effective potential" },
        level.map(|_| " The dashes are at the level of the start."),
    );
    Ok(Illustration { picture: canvas.picture, caption: prose![lead, reduced.values, ".", legend, level] })
}

pub fn phase(subject: Subject, given: &Given) -> Result<Illustration, Diagnostic> {
    let followed = subject.system.in_phase(&subject.system.followed(given));
    let is_followed = !subject.system.intermittent.is_empty();
    let mut reduced = Reduced::new(subject.system, subject, &given.keeping(|own: &Target| !own.is_of_phase()))?;
    let mut compiler = Compiler::new(&followed, &reduced.compiler.given);
    let orbits = Orbits::new(if is_followed { &mut compiler } else { &mut reduced.compiler }, subject.derivation);
    let (mut range, rests) = reduced.landscape();
    let trace = |orbit: &Orbit| -> Vec<DVec2> {
        let states = orbit.states(orbit.duration(), 120).into_iter();
        states.map(|own| DVec2::new(own.positions[reduced.index], own.speeds[reduced.index])).collect()
    };
    let own = if reduced.has_start { trace(&long_enough(&orbits, &reduced.reference).0) } else { Vec::new() };
    let is_driven = reduced.depends_on_time();
    if is_driven || is_followed && !own.is_empty() {
        range = range_of(own.iter().map(|own| own.x))
            .ok_or_else(|| Diagnostic::input("the forces depend on time, so this figure needs a start"))?;
    }
    let width = range[1] - range[0];
    let mut pushes: Vec<f64> =
        evenly(range, 20).into_iter().map(|own| reduced.measure(1, own).abs()).filter(|own| *own > 0.0).collect();
    pushes.sort_by(f64::total_cmp);
    let until = pushes.get(pushes.len() / 2).map_or(10.0, |push| 30.0 * (width / push).sqrt());
    let from = |position: f64, speed: f64| {
        let is_out =
            |state: &State<f64>| (state.positions[reduced.index] - range[0].midpoint(range[1])).abs() > 0.55 * width;
        let start = reduced.state(position, speed).filter(|_| !is_driven)?;
        Some(trace(&orbits.follow(start, until, &mut |orbit, state| is_out(state) || orbit.reversals.len() > 2)))
    };
    let mut places: Vec<f64> = match rests.iter().filter(|own| own.1).map(|own| own.0).collect::<Vec<_>>()[..] {
        [only] => [0.16, 0.34, 0.54, 0.78].map(|share| only + share * (range[1] - only)).into(),
        _ => evenly(range, 9)[1..9].iter().map(|own| own + 0.017 * width).collect(),
    };
    places.extend(
        rests
            .iter()
            .filter(|own| !own.1)
            .flat_map(|own| [own.0 - 2e-3 * width, own.0 + 2e-3 * width])
            .filter(|own| (range[0]..range[1]).contains(own)),
    );
    let mut curves: Vec<Vec<DVec2>> = places.into_iter().filter_map(|own| from(own, 0.0)).collect();
    let shown = curves.iter().flatten().chain(&own).filter(|own| (range[0]..=range[1]).contains(&own.x));
    let fastest = Some(shown.fold(0.0, |most: f64, own| most.max(own.y.abs()))).filter(|own| *own > 0.0).unwrap_or(1.0);
    curves.extend(
        [0.3, 0.65]
            .into_iter()
            .flat_map(|share| [from(range[0], share * fastest), from(range[1], -share * fastest)])
            .flatten(),
    );

    let (speed, mut canvas) = (reduced.coordinate.clone().rate(), Canvas::default());
    let up = Axis {
        unit: unit_of(subject.system, &speed),
        name: speed.into(),
        range: [-1.25 * fastest, 1.25 * fastest],
        is_angle: false,
    };
    let axes = Axes::draw(&mut canvas, &reduced.axis(range), &up);
    for (curve, pen) in curves
        .iter()
        .map(|own| (own, Pen::solid(0.5, Colour::CURVES[0])))
        .chain([(&own, Pen::solid(1.2, Colour::CURVES[1]))])
    {
        let runs = axes.runs(curve);
        let fastest =
            runs.iter().flat_map(|run| run.windows(2)).filter(|pair| pair[0].distance(pair[1]) > 0.05).take(150);
        let level = axes.point(DVec2::ZERO).y;
        if let Some(pair) = fastest.max_by(|a, b| (a[0].y - level).abs().total_cmp(&(b[0].y - level).abs())) {
            canvas.head(pair[1], (pair[1] - pair[0]).normalize(), Pen { width: 0.2, ..pen });
        }
        canvas.lines(runs, pen);
    }
    let legend = mark_rests(
        &mut canvas,
        &axes,
        rests.iter().filter(|_| !is_driven).map(|own| (DVec2::new(own.0.clamp(range[0], range[1]), 0.0), own.1)),
    );
    let bold = (!own.is_empty() && !is_driven).then_some(" The bold curve is the motion from that start.");
    Ok(Illustration { picture: canvas.picture, caption: prose!["The phase plane", reduced.values, ".", bold, legend] })
}
