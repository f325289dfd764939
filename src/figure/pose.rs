//! The state at which a system is drawn. Of many that meet the values given, it is the one that is clearest to look at.

use std::f64::consts::FRAC_PI_2;

use glam::DVec3;
use rustc_hash::FxHashSet;

use super::orbit::Orbits;
use super::scene::turn_to_reader;
use super::with_defaults;
use crate::derivation::Derivation;
use crate::diagnostic::Diagnostic;
use crate::drawing::{Detail, Drawing, draw, extent, vector};
use crate::expr::quantity::Support;
use crate::expr::{Expr, Function, Kind, Name};
use crate::model::{ConstraintKind, Given, PartKind, System, Target};
use crate::numeric::{Compiler, Instants, Locus, Seed, State, Tape, Variable};

const MOST_TRIES: usize = 96;
/// The steps of arithmetic that the tries may take together.
const WORK: usize = 1_500_000;
/// A pose from a case of the file wins unless it is this much less clear.
const CASE_BONUS: f64 = 0.45;

pub struct Posed<'a> {
    pub compiler: Compiler<'a>,
    pub derivation: &'a Derivation,
    pub state: State<f64>,
    /// A state with every value a little different, which tells a law from a coincidence.
    pub other: Option<State<f64>>,
    pub drawing: Drawing,
    pub geometry: Geometry,
}

/// What the shape of a system is written with.
pub struct Geometry {
    points: Vec<Vec<Expr>>,
    radii: Vec<Expr>,
    /// The lengths that place the centre of a body on its frame, and nothing else.
    offsets: Vec<Expr>,
    /// The arguments of sines and the like, and the angles of bodies.
    pub angles: Vec<Expr>,
    /// The parameters and coordinates in those.
    pub angular: FxHashSet<Name>,
    /// The other parameters in it.
    pub lengths: Vec<Expr>,
}

impl Geometry {
    pub fn of(system: &System) -> Self {
        let mut points: Vec<Vec<Expr>> = system.bodies.iter().map(|body| body.position.clone()).collect();
        let sizes = system.bodies.iter().flat_map(|body| &body.outline);
        let radii: Vec<Expr> = sizes.clone().filter_map(|own| own.radius().cloned()).collect();
        let mut others: Vec<&Expr> = sizes.flat_map(|own| &own.sizes).collect();
        for part in &system.parts {
            match &part.kind {
                PartKind::Rod(link) | PartKind::String(link) => points.extend(link.points.clone()),
                PartKind::Spring(spring) if spring.ends[0].len() == system.dimension() => {
                    points.extend(spring.ends.clone())
                }
                PartKind::Surface(Support::Plane { normal, .. }) => others.extend(normal),
                PartKind::Surface(Support::Outside(round)) => points.push(round.centre.clone()),
                _ => {}
            }
        }
        let mut seen = FxHashSet::default();
        points.retain(|own| seen.insert(own.clone()));
        others.extend(system.constraints.iter().map(|row| &row.function));
        others.extend(system.chart.iter().flat_map(|chart| &chart.placements).map(|own| &own.value));
        let nodes = Expr::nodes_of(points.iter().flatten().chain(others.clone()).chain(&system.gravity));
        let argument = |node: &&Expr| match node.kind() {
            Kind::Call(Function::Sin | Function::Cos | Function::Tan, arguments) => Some(arguments[0].clone()),
            _ => None,
        };
        let frames =
            system.parts.iter().filter_map(|part| if let PartKind::Frame(own) = &part.kind { Some(own) } else { None });
        let turns = frames
            .flat_map(|own| own.attitude.turns.clone())
            .chain(system.bodies.iter().flat_map(|body| body.shape.turns()));
        let mut seen = FxHashSet::default();
        let angles = nodes.iter().filter_map(argument).chain(turns.filter_map(|turn| match turn {
            crate::model::Turn::About { angle, .. } => Some(angle),
            crate::model::Turn::Quaternion(_) => None,
        }));
        let angles: Vec<Expr> = angles.filter(|own| own.as_number().is_none() && seen.insert(own.clone())).collect();
        let angular: FxHashSet<Name> =
            Expr::nodes_of(&angles).into_iter().filter_map(Expr::as_symbol).cloned().collect();
        let is_length = |name: &Name| !angular.contains(name) && system.parameters.iter().any(|own| own.name == *name);
        let lengths = Expr::nodes_of(points.iter().flatten().chain(others)).into_iter();
        let lengths = lengths.filter(|own| own.as_symbol().is_some_and(is_length)).cloned().collect();
        let origins = system
            .parts
            .iter()
            .filter_map(|part| if let PartKind::Frame(own) = &part.kind { Some(&own.centre) } else { None });
        let (origins, mounted) = (
            Expr::nodes_of(origins.flatten()),
            system.bodies.iter().filter(|own| own.on.is_some() && own.attitude().is_some()),
        );
        let offsets = Expr::nodes_of(mounted.flat_map(|own| &own.position)).into_iter();
        let offsets =
            offsets.filter(|own| own.as_symbol().is_some_and(is_length) && !origins.contains(own)).cloned().collect();
        Self { points, radii, offsets, angles, angular, lengths }
    }
}

/// Measures how hard a state is to read as a picture.
struct Clarity {
    points: Tape,
    dimension: usize,
    radii: Tape,
    angles: Tape,
    lengths: Tape,
    gravity: Tape,
    /// The forces of one-sided rows that hold and the gaps of those that are open, none of which may be negative.
    margins: Tape,
    state: Vec<usize>,
}

impl Clarity {
    fn new(compiler: &mut Compiler, geometry: &Geometry) -> Self {
        let system = compiler.system;
        let one_sided = system.constraints.iter_enumerated().filter(|(_, row)| row.kind == ConstraintKind::OneSided);
        let margins = one_sided
            .map(|(id, row)| if system.acts(row) == Some(true) { Expr::multiplier(id) } else { row.function.clone() });
        Self {
            points: compiler.tape(geometry.points.iter().flatten()),
            dimension: system.dimension(),
            radii: compiler.tape(&geometry.radii),
            angles: compiler.tape(&geometry.angles),
            lengths: compiler.tape(&geometry.lengths),
            gravity: compiler.tape(&system.gravity),
            margins: compiler.tape(&margins.collect::<Vec<_>>()),
            state: compiler.variables.state.clone(),
        }
    }

    fn points(&self, state: &State<f64>) -> Vec<DVec3> {
        let values: Vec<f64> = self.points.run(state).outputs().copied().collect();
        let mut points: Vec<DVec3> = values.chunks(self.dimension).map(|own| vector(own.iter().copied())).collect();
        points.extend((!points.contains(&DVec3::ZERO)).then_some(DVec3::ZERO));
        points
    }

    fn penalty(&self, state: &State<f64>) -> f64 {
        let (points, radii) = (self.points(state), self.radii.run(state));
        let size = radii
            .outputs()
            .fold(extent(points.clone()).length(), |most, own| most.max(2.0 * own))
            .max(f64::MIN_POSITIVE);
        let lack = |value: f64, wanted: f64| (1.0 - value / wanted).max(0.0);
        let mut penalty = radii.outputs().map(|own| 4.0 * lack(own / size, 0.13)).sum::<f64>();
        let room = 1.1 / (points.len() as f64 + 1.0);
        for (place, point) in points.iter().enumerate() {
            for between in points[place.saturating_sub(6)..place].iter().map(|other| *point - *other) {
                let tilt = between.abs().normalize_or_zero().truncate().min_element();
                penalty +=
                    2.0 * lack(between.length() / size, room) + if tilt > 1e-6 { 0.5 * lack(tilt, 0.4) } else { 0.0 };
            }
        }
        for angle in self.angles.run(state).outputs() {
            penalty += 1.5 * lack((2.0 * angle).sin().abs(), 0.8)
                + if (0.0..FRAC_PI_2).contains(&angle.abs()) { 0.0 } else { 0.6 };
        }
        let down = vector(self.gravity.run(state).outputs().copied()).normalize_or_zero();
        penalty -= 0.8 * points.iter().map(|own| own.dot(down) / size).sum::<f64>() / points.len() as f64;
        if self.dimension == 1 && down == DVec3::ZERO {
            penalty +=
                0.8 * points.windows(2).filter(|own| own[1] != DVec3::ZERO && own[1].x < own[0].x).count() as f64;
        }
        penalty += 0.4 * self.state.iter().filter(|own| state.positions[**own] < 0.0).count() as f64;
        penalty += 4.0 * self.margins.run(state).outputs().filter(|own| **own < 0.0).count() as f64;
        if points.iter().all(|own| own.is_finite()) && penalty.is_finite() { penalty } else { f64::MAX }
    }
}

impl<'a> Posed<'a> {
    /// The system has the rows of all its phases.
    pub fn new(system: &'a System, derivation: &'a Derivation, given: &Given) -> Result<Self, Diagnostic> {
        let geometry = Geometry::of(system);
        let fullest =
            (0..system.cases.len()).map(|case| system.case_in_full(case).plain()).max_by_key(|own| own.0.len());
        let (fullest, own) = (fullest.unwrap_or_default(), with_defaults(system, given));
        let is_free = given.0.iter().all(|own| own.target.is_of_phase());
        let functions =
            if is_free { &fullest } else { &own }.keeping(|target| matches!(target, Target::Function { .. }));
        let mut compiler = Compiler::new(system, &functions);
        compiler.know_rank(derivation.structure.rank);
        let clarity = Clarity::new(&mut compiler, &geometry);
        let mut search = |given: &Given| clearest(&mut compiler, &geometry, &clarity, given);
        let best = if is_free {
            let families = [
                (fullest.keeping(Target::holds_throughout), CASE_BONUS),
                (fullest.keeping(Target::is_constant), 0.8 * CASE_BONUS),
            ];
            let families = families.into_iter().filter(|own| !own.0.0.is_empty()).chain([(Given::default(), 0.0)]);
            let found =
                families.filter_map(|(given, bonus)| search(&given).map(|(penalty, state)| (penalty - bonus, state)));
            found.min_by(|a, b| a.0.total_cmp(&b.0)).map(|own| own.1)
        } else if let Some(time) = own.value_of(&Target::Time).filter(|_| own.has_start()) {
            Some(Orbits::state_at(system, derivation, &own, time)?)
        } else {
            search(&own).map(|own| own.1)
        };
        let state =
            best.ok_or_else(|| Diagnostic::input("no state on the constraints meets the values of this figure"))?;
        let mut drawing = draw(&mut compiler, &derivation.structure, std::slice::from_ref(&state), Detail::Whole);
        turn_to_reader(&mut drawing);
        Ok(Self { other: nudged(&mut compiler, &state), compiler, derivation, state, drawing, geometry })
    }

    /// The vector with these components at the pose.
    pub fn vector(&mut self, components: &[Expr]) -> DVec3 {
        vector(self.compiler.tape(components).run(&self.state).outputs().copied())
    }

    /// The same at the other state.
    pub fn other_vector(&mut self, components: &[Expr]) -> DVec3 {
        vector(self.compiler.tape(components).run(self.other.as_ref().unwrap_or(&self.state)).outputs().copied())
    }
}

fn name_of<'s>(compiler: &Compiler<'s>, variable: Variable) -> Option<&'s Name> {
    match variable {
        Variable::Constant(index) => compiler.system.parameters.get(index).map(|own| &own.name),
        Variable::Position(index) => Some(compiler.variables.coordinates[index]),
        _ => None,
    }
}

/// With its penalty. Values at the start give the pose, unless there are others of the present.
fn clearest(
    compiler: &mut Compiler,
    geometry: &Geometry,
    clarity: &Clarity,
    given: &Given,
) -> Option<(f64, State<f64>)> {
    let is_start = given.has_start() && !given.0.iter().any(|own| matches!(own.target, Target::Coordinate(_)));
    let equations = compiler
        .equations(&given.keeping(|target| if is_start { target.holds_throughout() } else { !target.is_initial() }));
    let locus = Locus::new(compiler, &equations, if is_start { Instants::Start } else { Instants::Any });
    let point = locus.sample(0, 0)?;
    let free: Vec<Variable> = locus.free_variables().collect();
    let is_open = |length: &Expr| free.iter().any(|own| name_of(compiler, *own) == length.as_symbol());
    let lengths = clarity.lengths.run(&point.state);
    let known = lengths.outputs().zip(&geometry.lengths).filter(|own| !is_open(own.1)).map(|own| own.0.abs());
    let scale = known.reduce(f64::max).filter(|own| *own > 0.0).unwrap_or(1.0);
    let drawn = |attempt: usize| {
        let mut state = State { freedom: None, ..point.state.clone() };
        for &variable in &free {
            let (seed, name) = (Seed::default().at(attempt).at(variable.label()), name_of(compiler, variable));
            let is_wide = attempt % 3 == 2;
            let sign = if !attempt.is_multiple_of(4) && variable.is_position() { seed.at(1).sign() } else { 1.0 };
            state[variable] = match (variable, name.map(Expr::symbol)) {
                (Variable::Time, _) => seed.between(0.9, 1.1),
                (Variable::Speed(_), _) => 1e-3 * scale * seed.between(0.5, 1.0),
                (_, None) => continue,
                _ if name.is_some_and(|own| geometry.angular.contains(own)) => {
                    if is_wide {
                        sign * seed.between(0.3, 1.3)
                    } else {
                        seed.between(0.45, 0.8)
                    }
                }
                (_, Some(own)) if geometry.radii.contains(&own) && attempt % 6 != 5 => scale * seed.between(0.2, 0.32),
                (_, Some(own)) if geometry.offsets.contains(&own) => scale * seed.between(0.42, 0.5),
                (Variable::Constant(_), Some(own)) if !geometry.lengths.contains(&own) => seed.between(0.8, 1.25),
                _ if is_wide => sign * scale * seed.between(0.25, 2.2),
                _ => sign * scale * seed.between(0.7, 1.2),
            };
        }
        locus
            .near(&point, state)
            .map(|own| (clarity.penalty(&own.state) + if attempt % 3 == 2 { 0.2 } else { 0.0 }, own.state))
    };
    let cost = 10 * locus.cost() + clarity.margins.cost() + clarity.points.cost() + 1;
    let tries = if free.is_empty() { 1 } else { (WORK / cost).clamp(2, MOST_TRIES) };
    let sampled = (clarity.penalty(&point.state) + 1.0, State { freedom: None, ..point.state.clone() });
    let (penalty, mut state) = (0..tries).filter_map(drawn).chain([sampled]).min_by(|a, b| a.0.total_cmp(&b.0))?;

    // Where the speeds are open, it has just begun to move as it would from rest, so that friction acts against that.
    let coordinates = compiler.variables.coordinates.iter().map(|name| Expr::symbol(name).rate().rate());
    let tape = compiler.tape(&coordinates.collect::<Vec<_>>());
    let accelerations = tape.run(&State { speeds: vec![0.0; state.speeds.len()], ..state.clone() });
    let greatest = accelerations.outputs().fold(0.0, |most: f64, own| most.max(own.abs()));
    let mut moving = state.clone();
    for &variable in free.iter().filter(|_| greatest > 0.0 && accelerations.outputs().all(|own| own.is_finite())) {
        if let Variable::Speed(index) = variable {
            moving[variable] = 0.1 * accelerations.get(index) / greatest.sqrt() + 1e-3 * state[variable];
        }
    }
    if let Some(found) = locus.near(&point, moving) {
        state = found.state;
    }
    Some((penalty, state))
}

fn nudged(compiler: &mut Compiler, state: &State<f64>) -> Option<State<f64>> {
    let locus = Locus::new(compiler, &[], Instants::Any);
    let point = locus.sample(0, 0)?;
    let nudge = |attempt: usize| {
        let mut other = state.clone();
        for variable in locus.free_variables() {
            let share = Seed::default().at(attempt).at(variable.label()).between(0.01, 0.05) / (attempt + 1) as f64;
            other[variable] = if variable.is_speed() || other[variable] == 0.0 {
                other[variable] + share
            } else {
                other[variable] * (1.0 + share)
            };
        }
        locus.near(&point, other).map(|own| own.state)
    };
    (0..4).find_map(nudge)
}
