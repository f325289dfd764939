//! Energies, momenta and generalised forces.

use crate::expr::quantity::{Energy, Variation};
use crate::expr::{Expr, Frame};
use crate::numeric::compiler::{Compiler, entry_of};
use crate::numeric::graph::{Id, Images};

pub fn meaning(compiler: &mut Compiler, quantity: &Energy) -> Option<Vec<Id>> {
    Some(vec![match quantity {
        Energy::Kinetic => compiler.kinetic(compiler.system),
        Energy::Potential => compiler.potential(compiler.system),
        Energy::Lagrangian => {
            let (kinetic, potential) = (compiler.inertial_energy(), energies(compiler).1);
            compiler.graph.sub(kinetic, potential)
        }
        Energy::Total => {
            let (kinetic, potential) = energies(compiler);
            compiler.graph.add(kinetic, potential)
        }
        Energy::Jacobi => jacobi(compiler),
        Energy::Momentum { of } => {
            let (kinetic, speed) = (compiler.inertial_energy(), compiler.lower(&Expr::symbol(&of.coordinate).rate()));
            compiler.partial(kinetic, speed, of.frame)
        }
        Energy::GeneralizedForce { along } => generalized_force(compiler, along)?,
        Energy::Mass { row, column } => {
            entry_of(compiler.inertia().mass.get(compiler.coordinate(row)?)?, compiler.coordinate(column)?)
        }
        Energy::Force { coordinate } => *compiler.solved()?.forces.get(compiler.coordinate(coordinate)?)?,
    }])
}

fn energies(compiler: &mut Compiler) -> (Id, Id) {
    (compiler.lower(&Expr::quantity(Energy::Kinetic)), compiler.lower(&Expr::quantity(Energy::Potential)))
}

/// The growth of K as all the chart's speeds are stretched together, less L.
fn jacobi(compiler: &mut Compiler) -> Id {
    let (kinetic, potential) = (compiler.inertial_energy(), energies(compiler).1);
    let speeds = compiler.variables.state.clone().into_iter().map(|coordinate| compiler.leaves(coordinate).1);
    let stretched: Vec<_> = speeds.map(|speed| (speed, speed)).collect();
    let placements = compiler.placements();
    let graph = &mut compiler.graph;
    let mut stretch = Images::of(graph, stretched);
    for (variable, placed) in placements {
        let (leaf, growth) = (graph.variable(variable), graph.derivative(placed, &mut stretch));
        stretch.set(graph, leaf, growth);
    }
    let (growth, lagrangian) = (graph.derivative(kinetic, &mut stretch), graph.sub(kinetic, potential));
    graph.sub(growth, lagrangian)
}

fn generalized_force(compiler: &mut Compiler, along: &Variation) -> Option<Id> {
    let (solved, coordinate) = (compiler.solved()?, compiler.coordinate(&along.coordinate)?);
    if along.frame == Frame::Model {
        return solved.applied.get(coordinate).copied();
    }
    let by = compiler.leaves(coordinate).1;
    let work = |(other, force): (usize, &Id)| {
        let speed = compiler.leaves(other).1;
        (*force, compiler.partial(speed, by, along.frame))
    };
    let terms: Vec<_> = solved.applied.iter().enumerate().map(work).collect();
    Some(compiler.graph.dot(terms))
}
