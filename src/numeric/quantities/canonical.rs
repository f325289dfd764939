//! Hamilton's quantities as derivatives along directions in the state, and Noether's Λ by quadrature.

use rug::{Float, Rational};

use crate::expr::quantity::{Canonical, Energy};
use crate::expr::{Expr, Frame, Name};
use crate::numeric::arithmetic::{Precision, Real};
use crate::numeric::compiler::Compiler;
use crate::numeric::graph::{Id, IfSingular, Images, Tape, Variable};
use crate::numeric::states::{Instants, Locus};

/// The rule is exact for a polynomial of a lower degree.
const NODES: i32 = 12;

pub fn meaning(compiler: &mut Compiler, quantity: &Canonical) -> Option<Id> {
    let lagrangian = compiler.lower(&Expr::quantity(Energy::Lagrangian));
    let (positions, all) = compiler.state_leaves();
    let speeds = |compiler: &mut Compiler, names: &[Name]| {
        names.iter().map(|name| compiler.lower(&Expr::symbol(name).rate())).collect::<Vec<_>>()
    };
    Some(match quantity {
        Canonical::Hamiltonian => transformed(compiler, lagrangian, &all),
        Canonical::Routhian { over } => {
            let speeds = speeds(compiler, &over.0);
            transformed(compiler, lagrangian, &speeds)
        }
        Canonical::EffectivePotential => effective_potential(compiler, lagrangian)?,
        // The rate of the left along the flow that the right generates.
        Canonical::Poisson { left, right } => {
            let (left, right) = (compiler.lower(&left.0), compiler.lower(&right.0));
            let by_speeds = slopes(compiler, right, &all);
            let shifts: Vec<(Id, Id)> =
                positions.iter().copied().zip(for_momenta(compiler, lagrangian, &all, by_speeds)).collect();
            let push = |position: &Id| {
                let slope =
                    along(compiler, lagrangian, right, &[(*position, Id::ONE)], &all, vec![Id::ZERO; all.len()]);
                compiler.graph.neg(slope)
            };
            let pushes = positions.iter().map(push).collect();
            along(compiler, lagrangian, left, &shifts, &all, pushes)
        }
        Canonical::Noether { of, by } => {
            let changes: Vec<(Id, Id)> = compiler.lower_all(&of.0).into_iter().zip(compiler.lower_all(&by.0)).collect();
            charge(compiler, lagrangian, &changes)?
        }
        Canonical::ByMomentum { of, by, held } => {
            let (of, speeds) = (compiler.lower(&of.0), speeds(compiler, &held.0));
            along(
                compiler,
                lagrangian,
                of,
                &[],
                &speeds,
                held.0.iter().map(|name| if name == by { Id::ONE } else { Id::ZERO }).collect(),
            )
        }
        Canonical::AtMomenta { of, by, held } => {
            let (of, by, speeds) = (compiler.lower(&of.0), compiler.lower(&by.0), speeds(compiler, &held.0));
            along(compiler, lagrangian, of, &[(by, Id::ONE)], &speeds, vec![Id::ZERO; speeds.len()])
        }
    })
}

fn slopes(compiler: &mut Compiler, value: Id, leaves: &[Id]) -> Vec<Id> {
    leaves.iter().map(|leaf| compiler.partial(value, *leaf, Frame::Chart)).collect()
}

/// The derivative as these leaves change at these rates, and the chart follows.
pub fn directional(compiler: &mut Compiler, values: &[Id], rates: &[(Id, Id)]) -> Vec<Id> {
    let mut images = Images::of(&compiler.graph, rates.iter().copied());
    for (variable, placed) in compiler.placements() {
        let (leaf, rate) = (compiler.graph.variable(variable), compiler.graph.derivative(placed, &mut images));
        images.set(&compiler.graph, leaf, rate);
    }
    values.iter().map(|value| compiler.graph.derivative(*value, &mut images)).collect()
}

fn slope_along(compiler: &mut Compiler, value: Id, rates: &[(Id, Id)]) -> Id {
    directional(compiler, &[value], rates)[0]
}

/// The growth of L as these speeds are stretched together, less L.
fn transformed(compiler: &mut Compiler, lagrangian: Id, speeds: &[Id]) -> Id {
    let growth = slope_along(compiler, lagrangian, &speeds.iter().map(|speed| (*speed, *speed)).collect::<Vec<_>>());
    compiler.graph.sub(growth, lagrangian)
}

/// The changes of these speeds that change their momenta so.
fn for_momenta(compiler: &mut Compiler, lagrangian: Id, speeds: &[Id], changes: Vec<Id>) -> Vec<Id> {
    let mass: Vec<_> =
        slopes(compiler, lagrangian, speeds).into_iter().map(|momentum| slopes(compiler, momentum, speeds)).collect();
    compiler.graph.solution(&mass, changes, IfSingular::Test)
}

/// The derivative as some leaves change at these rates, and the momenta of these speeds at those.
fn along(compiler: &mut Compiler, lagrangian: Id, value: Id, rates: &[(Id, Id)], speeds: &[Id], pushes: Vec<Id>) -> Id {
    let momenta = slopes(compiler, lagrangian, speeds);
    let lacking = |(momentum, push): (Id, Id)| {
        let change = slope_along(compiler, momentum, rates);
        compiler.graph.sub(push, change)
    };
    let lacking = momenta.into_iter().zip(pushes).map(lacking).collect();
    let changes = speeds.iter().copied().zip(for_momenta(compiler, lagrangian, speeds, lacking));
    slope_along(compiler, value, &rates.iter().copied().chain(changes).collect::<Vec<_>>())
}

/// The Jacobi integral of the state that has the same ignorable momenta, and no other speed.
fn effective_potential(compiler: &mut Compiler, lagrangian: Id) -> Option<Id> {
    let (positions, speeds) = compiler.state_leaves();
    let (locus, forces) = (Locus::new(compiler, &[], Instants::Any), slopes(compiler, lagrangian, &positions));
    let state = locus.refined::<Float>(&locus.sample(0, 0)?, Precision(256))?;
    let tape = Tape::new(&compiler.graph, &forces);
    let forces = tape.run(&state);
    let ignorable: Vec<Id> = speeds
        .iter()
        .zip(forces.outputs())
        .filter(|(_, force)| force.magnitude() < 1e-55)
        .map(|(speed, _)| *speed)
        .collect();
    let mut resting = compiler.images(speeds.iter().map(|speed| (*speed, Id::ZERO)));
    let mut excess = slopes(compiler, lagrangian, &ignorable);
    for momentum in &mut excess {
        let at_rest = compiler.graph.substitute(*momentum, &mut resting);
        *momentum = compiler.graph.sub(*momentum, at_rest);
    }
    let steady = if ignorable.is_empty() { Vec::new() } else { for_momenta(compiler, lagrangian, &ignorable, excess) };
    let value_of =
        |speed: &Id| (*speed, ignorable.iter().position(|own| own == speed).map_or(Id::ZERO, |place| steady[place]));
    let (mut there, jacobi) =
        (compiler.images(speeds.iter().map(value_of)), transformed(compiler, lagrangian, &speeds));
    Some(compiler.graph.substitute(jacobi, &mut there))
}

fn charge(compiler: &mut Compiler, lagrangian: Id, changes: &[(Id, Id)]) -> Option<Id> {
    let ((positions, speeds), time) = (compiler.state_leaves(), compiler.graph.variable(Variable::Time));
    let speed_of = |position: Id| positions.iter().position(|own| *own == position).map(|place| speeds[place]);
    let kicks =
        changes.iter().map(|(position, change)| Some((speed_of(*position)?, *change))).collect::<Option<Vec<_>>>()?;
    let rates: Vec<(Id, Id)> = kicks.iter().map(|(speed, change)| (*speed, compiler.coasting_rate(*change))).collect();
    let variation = slope_along(compiler, lagrangian, &[changes, &rates].concat());
    let mut charge = slope_along(compiler, lagrangian, &kicks);
    for (node, weight) in open_rule() {
        let (node, weight) = (compiler.graph.number(node), compiler.graph.number(weight));
        let shrunk: Vec<(Id, Id)> =
            positions.iter().chain([&time]).map(|leaf| (*leaf, compiler.graph.mul(node, *leaf))).collect();
        let [moving, resting] = [positions.clone(), vec![Id::ZERO; speeds.len()]].map(|values| {
            let mut there = compiler.images(shrunk.iter().copied().chain(speeds.iter().copied().zip(values)));
            compiler.graph.substitute(variation, &mut there)
        });
        let graph = &mut compiler.graph;
        let by_positions = graph.sub(moving, resting);
        let integrand = graph.dot([(by_positions, Id::ONE), (resting, time)]);
        let share = graph.mul(weight, integrand);
        charge = graph.sub(charge, share);
    }
    Some(charge)
}

/// The nodes and weights of an open Newton–Cotes rule on the unit interval.
fn open_rule() -> impl Iterator<Item = (Rational, Rational)> {
    let node = |index: i32| Rational::from((2 * index + 1, 2 * NODES));
    (0..NODES).map(move |own| {
        let mut basis = vec![Rational::from(1)];
        for other in (0..NODES).filter(|other| *other != own) {
            let shifted = [Rational::new()].into_iter().chain(basis.clone());
            let scaled = basis.iter().map(|own| own * node(other)).chain([Rational::new()]);
            basis = shifted.zip(scaled).map(|(a, b)| (a - b) / (node(own) - node(other))).collect();
        }
        (node(own), basis.into_iter().zip(1..).map(|(own, power)| own / power).sum())
    })
}
