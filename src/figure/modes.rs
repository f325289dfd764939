//! The shape of each normal mode: the system displaced along it, over its state of rest.

use glam::DVec2;

use super::axes::{Axes, Axis};
use super::canvas::Canvas;
use super::pose::Geometry;
use super::scene::Scene;
use super::values::{Filled, usual};
use super::with_defaults;
use crate::derivation::Derivation;
use crate::diagnostic::Diagnostic;
use crate::document::picture::{Colour, Pen, Picture};
use crate::document::{Illustration, Maths, Prose, prose};
use crate::drawing::{Detail, draw, extent, vector};
use crate::expr::quantity::{Equilibrium, Steady};
use crate::expr::{Expr, Name, Relation};
use crate::model::{Assignment, Given, System, Target};
use crate::numeric::{Compiler, Instants, Locus, State};

const MOST_MODES: usize = 6;
/// In points.
const WIDTH: f64 = 215.0;
const GAP: f64 = 22.0;

pub fn modes(
    system: &System,
    derivation: &Derivation,
    about: &Steady,
    given: &Given,
) -> Result<Illustration, Diagnostic> {
    let (given, size) = (with_defaults(system, given), about.positions.len());
    let (about, constants) = (system.with_speeds(about, &given), given.keeping(Target::is_constant));
    let entry = |target: fn(Name) -> Target| {
        move |(name, value): &(Name, Expr)| Assignment { target: target(name.clone()), value: value.clone() }
    };
    let at_rest = Given(
        about
            .positions
            .iter()
            .map(entry(Target::Coordinate))
            .chain(about.speeds.iter().map(entry(Target::Speed)))
            .collect(),
    );
    let mut compiler = Compiler::new(system, &constants);
    compiler.know_rank(derivation.structure.rank);
    let filled = Filled::new(&mut compiler, &constants.overridden_by(&at_rest), Instants::Any, usual)?;
    let mut tape = |quantity: Equilibrium, count: usize| {
        compiler.tape(&(0..count).map(|own| Expr::component(quantity.clone(), own)).collect::<Vec<_>>())
    };
    let (shapes, squares) = (
        tape(Equilibrium::ModeShapes { about: about.clone() }, size * size),
        tape(Equilibrium::Modes { about: about.clone() }, size),
    );
    let chosen = filled.needed_by(&squares);
    let [entries, squares] =
        [&shapes, &squares].map(|own| own.run(&filled.state).outputs().copied().collect::<Vec<f64>>());
    let modes: Vec<(&[f64], f64)> = entries
        .chunks(size.max(1))
        .zip(squares)
        .filter(|own| own.0.iter().chain([&own.1]).all(|it| it.is_finite()))
        .collect();
    let imbalance = compiler.oscillation(&about).map(|own| own.imbalance).unwrap_or_default();
    let imbalance = crate::numeric::Tape::new(&compiler.graph, &imbalance);
    let imbalance = imbalance.run(&filled.state);
    if imbalance.outputs().zip(imbalance.sizes()).any(|(own, size)| own.abs() > 1e-9 * size) {
        return Err(Diagnostic::input("this state is neither one of rest nor of steady motion")
            .hint("`derive equilibria` lists the states of rest"));
    } else if modes.is_empty() {
        return Err(Diagnostic::input("there are no real mode shapes about this state")
            .hint("`derive mode_shapes(…)` says why"));
    }
    let names: Vec<&Name> = system.state().iter().map(|own| &own.name).filter(|name| about.places(name)).collect();
    let shown = &modes[..modes.len().min(MOST_MODES)];
    let title = |place: usize| {
        let square = if shown[place].1.abs() < 1e-9 * modes[modes.len() - 1].1.abs() {
            0.0
        } else {
            format!("{:.3e}", shown[place].1).parse().unwrap_or_default()
        };
        Maths::from(Expr::symbol(&Name::subscripted("ω", place + 1)).squared())
            .related(Relation::About, Maths::Rounded(vec![square]))
    };
    let picture = match system.bodies.is_empty() {
        true => as_chart(shown, &title),
        false => {
            let frames: Vec<State<f64>> = displaced(&mut compiler, &filled.state, &names, shown)
                .into_iter()
                .chain([filled.state.clone()])
                .collect();
            in_panels(&draw(&mut compiler, &derivation.structure, &frames, Detail::Whole), shown.len(), &title)
        }
    };
    let lead = if shown.len() < modes.len() {
        format!("The lowest {} modes", shown.len())
    } else {
        format!("The {}", if size == 1 { "mode" } else { "modes" })
    };
    let order =
        system.bodies.is_empty().then(|| prose![", as the amplitudes of ", Prose::listed(names.iter().copied())]);
    Ok(Illustration {
        picture,
        caption: prose![lead, order, filled.caption(&compiler, &constants, &chosen, false), "."],
    })
}

/// For each mode, a state that is far enough from rest to be seen.
fn displaced(compiler: &mut Compiler, rest: &State<f64>, names: &[&Name], modes: &[(&[f64], f64)]) -> Vec<State<f64>> {
    let (system, constraints) = (compiler.system, Locus::new(compiler, &[], Instants::Any));
    let (angular, tape) =
        (Geometry::of(system).angular, compiler.tape(system.bodies.iter().flat_map(|body| &body.position)));
    let places: Vec<f64> = tape.run(rest).outputs().copied().collect();
    let size =
        extent(places.chunks(system.dimension()).map(|own| vector(own.iter().copied())).chain([glam::DVec3::ZERO]))
            .length();
    let reach = |name: &Name| {
        if angular.contains(name) || size == 0.0 { 0.42 } else { 0.22 * size / system.bodies.len().max(2) as f64 }
    };
    let state = |(shape, _): &(&[f64], f64)| {
        let (mut state, largest) =
            (rest.clone(), shape.iter().zip(names).fold(0.0, |most: f64, own| most.max(own.0.abs() / reach(own.1))));
        for (share, index) in
            shape.iter().zip(names).filter_map(|(share, name)| Some((share, compiler.coordinate(name)?)))
        {
            state.positions[index] += share / largest;
        }
        constraints.settle(&mut state).map_or_else(|| rest.clone(), |()| state)
    };
    modes.iter().map(state).collect()
}

/// The last frame of the drawing is the state of rest.
fn in_panels(drawing: &crate::drawing::Drawing, count: usize, title: &dyn Fn(usize) -> Maths) -> Picture {
    let first = Scene::fitted(drawing, count + 1, DVec2::new(WIDTH, 105.0));
    let panel = |frame: usize| {
        let mut canvas = Canvas::default();
        Scene { frame: count, ..first }.paint_faintly(&mut canvas);
        Scene { frame, ..first }.paint(&mut canvas);
        canvas
    };
    let panels: Vec<Canvas> = (0..count).map(panel).collect();
    let [low, high] = crate::document::picture::bounds(panels.iter().flat_map(|own| own.picture.bounds()));
    let cell = (high - low).max(DVec2::new(48.0, 0.0)) + GAP;
    let (columns, mut whole) = ((((WIDTH + GAP) / cell.x) as usize).max(1), Picture::default());
    for (place, mut canvas) in panels.into_iter().enumerate() {
        canvas.fixed_label(title(place), DVec2::new(low.x.midpoint(high.x), low.y - 1.0), -DVec2::Y);
        let own =
            canvas.picture.transformed(1.0, cell * DVec2::new((place % columns) as f64, -((place / columns) as f64)));
        whole.strokes.extend(own.strokes);
        whole.labels.extend(own.labels);
    }
    whole
}

/// For a system with nothing to draw: each amplitude over the place of its coordinate.
fn as_chart(modes: &[(&[f64], f64)], title: &dyn Fn(usize) -> Maths) -> Picture {
    let (mut canvas, count) = (Canvas::default(), modes[0].0.len());
    let axis = |name, range| Axis { name: Maths::word(name), unit: None, range, is_angle: false };
    let axes =
        Axes::draw(&mut canvas, &axis("coordinate", [0.0, count.max(2) as f64 + 1.0]), &axis("amplitude", [-1.2, 1.2]));
    for (place, ((shape, _), colour)) in modes.iter().zip(Colour::CURVES.into_iter().cycle()).enumerate() {
        let largest = shape.iter().fold(0.0, |most: f64, own| most.max(own.abs()));
        let points: Vec<DVec2> =
            shape.iter().zip(1..).map(|(own, index)| axes.point(DVec2::new(f64::from(index), own / largest))).collect();
        canvas.line(points.clone(), Pen::solid(0.8, colour));
        points.iter().for_each(|own| canvas.circle(*own, 1.6, Pen::solid(0.4, colour), Some(colour)));
        canvas.label(title(place), points.iter().rev().map(|own| (*own + 2.0 * DVec2::X, DVec2::X)).collect(), colour);
    }
    canvas.picture
}
