//! The equations in the independent speeds, as Lagrange's equations along the partial speeds. A joint holds what
//! Lagrange's equations leave over for a displacement that it forbids.

use std::rc::Rc;

use crate::expr::quantity::{Mechanisms, Mounted, Operand};
use crate::expr::{Expr, Name};
use crate::model::{ConstraintKind, Joint};
use crate::numeric::compiler::{Compiler, SparseRow};
use crate::numeric::graph::{Blank, Id, Images, Node, Uses, Variable};

pub fn meaning(compiler: &mut Compiler, quantity: &Mechanisms) -> Option<Vec<Id>> {
    let (system, dimension) = (compiler.system, compiler.system.dimension());
    let index = |speed: &Operand| system.speeds.index(&speed.0);
    Some(match quantity {
        Mechanisms::Inertia { row, column } => vec![reduced_mass(compiler)[index(row)?][index(column)?]],
        Mechanisms::Effort { along } => vec![efforts(compiler)?[index(along)?]],
        Mechanisms::Forcing { along } => {
            let rates: Vec<Id> = compiler.independent_speeds().into_iter().map(|own| compiler.rate(own)).collect();
            let (mass, effort) = (reduced_mass(compiler), efforts(compiler)?[index(along)?]);
            let inertial = compiler.graph.inner(&mass[index(along)?], &rates);
            vec![compiler.graph.sub(inertial, effort)]
        }
        Mechanisms::Coriolis { row, column } => vec![coriolis(compiler)[index(row)?][index(column)?]],
        Mechanisms::JointForce { on: Mounted(name) } => held(compiler, name)?[..dimension].to_vec(),
        Mechanisms::JointMoment { on: Mounted(name) } => {
            held(compiler, name)?.split_off(if dimension == 3 { 3 } else { 5 })
        }
    })
}

fn along(compiler: &mut Compiler, direction: &SparseRow, vector: &[Id]) -> Id {
    compiler.graph.dot(direction.iter().filter_map(|(coordinate, rate)| Some((*rate, *vector.get(*coordinate)?))))
}

fn reduced_mass(compiler: &mut Compiler) -> Rc<Vec<Vec<Id>>> {
    if let Some(known) = &compiler.dynamics.reduced_mass {
        return known.clone();
    }
    let (inertia, directions) = (compiler.inertia(), compiler.partial_speeds());
    let row = |direction: &SparseRow| {
        let mut momenta = vec![Id::ZERO; inertia.mass.len()];
        for (row, rate) in
            direction.iter().filter_map(|(coordinate, rate)| Some((inertia.mass.get(*coordinate)?, *rate)))
        {
            row.iter().for_each(|&(other, mass)| {
                momenta[other] = compiler.graph.dot([(momenta[other], Id::ONE), (mass, rate)])
            });
        }
        directions.iter().map(|other| along(compiler, other, &momenta)).collect()
    };
    let matrix = Rc::new(directions.iter().map(row).collect());
    compiler.dynamics.reduced_mass.insert(matrix).clone()
}

/// M q″ − F − DGᵀΛ along each partial speed. The rate of the momenta gives M q″ without forming M.
fn efforts(compiler: &mut Compiler) -> Option<Rc<Vec<Id>>> {
    if let Some(known) = &compiler.dynamics.efforts {
        return Some(known.clone());
    }
    let (solved, kinetic) = (compiler.solved()?, compiler.inertial_energy());
    let mut unbalanced: Vec<Id> = solved.forces.iter().map(|force| compiler.graph.neg(*force)).collect();
    for (coordinate, momentum) in compiler.model_slopes(kinetic, Uses::SPEED) {
        let (whole, coasting) = (compiler.rate(momentum), compiler.coasting_rate(momentum));
        let inertial = compiler.graph.sub(whole, coasting);
        unbalanced[coordinate] = compiler.graph.add(unbalanced[coordinate], inertial);
    }
    for (index, row) in compiler.jacobian().iter().enumerate() {
        for &(coordinate, slope) in row {
            let multiplier = compiler.multiplier(index);
            let reaction = compiler.graph.mul(slope, multiplier);
            unbalanced[coordinate] = compiler.graph.sub(unbalanced[coordinate], reaction);
        }
    }
    let all = compiler.partial_speeds().iter().map(|direction| along(compiler, direction, &unbalanced)).collect();
    Some(compiler.dynamics.efforts.insert(Rc::new(all)).clone())
}

/// ½ Σ (∂ₖMᵢⱼ + ∂ⱼMᵢₖ − ∂ᵢMⱼₖ) uₖ
fn coriolis(compiler: &mut Compiler) -> Rc<Vec<Vec<Id>>> {
    if let Some(known) = &compiler.dynamics.coriolis {
        return known.clone();
    }
    let (mass, directions, speeds) = (reduced_mass(compiler), compiler.partial_speeds(), compiler.independent_speeds());
    let momenta: Vec<Id> = mass.iter().map(|row| compiler.graph.inner(row, &speeds)).collect();
    let (graph, mut moving) = (&mut compiler.graph, vec![Id::ZERO; compiler.variables.coordinates.len()]);
    let mut slopes: Vec<Vec<Id>> = Vec::new();
    for (direction, speed) in directions.iter().zip(speeds) {
        let shifts: Vec<_> = direction.iter().map(|&(coordinate, rate)| (graph.leaves(coordinate).0, rate)).collect();
        let mut shifts = Images::of(graph, shifts);
        slopes.push(momenta.iter().map(|own| graph.derivative(*own, &mut shifts)).collect());
        direction.iter().for_each(|&(own, rate)| moving[own] = graph.dot([(moving[own], Id::ONE), (rate, speed)]));
    }
    let moving: Vec<_> =
        moving.into_iter().enumerate().map(|(coordinate, rate)| (graph.leaves(coordinate).0, rate)).collect();
    let (mut moving, half, less) = (Images::of(graph, moving), graph.number((1, 2)), graph.number((-1, 2)));
    let mut entry = |i: usize, j: usize| {
        let rate = graph.derivative(mass[i][j], &mut moving);
        graph.dot([(half, rate), (half, slopes[j][i]), (less, slopes[i][j])])
    };
    let matrix = (0..mass.len()).map(|i| (0..mass.len()).map(|j| entry(i, j)).collect()).collect();
    compiler.dynamics.coriolis.insert(Rc::new(matrix)).clone()
}

/// For each displacement δ = a + b (t − τ), which at τ = t has the value a and the speed b.
fn held(compiler: &mut Compiler, name: &Name) -> Option<Vec<Id>> {
    let (displaced, time) = (&compiler.system.joint(name)?.displaced, compiler.graph.variable(Variable::Time));
    let instant = compiler.graph.insert(Node::Blank(Blank::Instant));
    let (since, mut blanks) = (compiler.graph.sub(time, instant), Vec::new());
    for (index, symbol) in Joint::displacements().enumerate() {
        let [shift, speed] = [0, 1].map(|order| compiler.graph.insert(Node::Blank(Blank::Displacement(index, order))));
        let value = compiler.graph.dot([(shift, Id::ONE), (speed, since)]);
        compiler.remember(symbol, value);
        blanks.push([shift, speed]);
    }
    let kinetic = compiler.kinetic(displaced);
    let [mut by_position, mut by_speed] = compiler.virtual_work(displaced);
    by_position.push((kinetic, Id::ONE));
    for (index, row) in displaced.constraints.iter().enumerate() {
        let work = (compiler.lower(&row.function), compiler.lower(&Expr::multiplier(index)));
        if row.kind == ConstraintKind::Velocity { by_speed.push(work) } else { by_position.push(work) }
    }
    let zeros = blanks.iter().flatten().map(|own| (*own, Id::ZERO));
    let mut undisplaced = Images::of(&compiler.graph, zeros.chain([(instant, time)]));
    let mut slope = |compiler: &mut Compiler, weighted: &[(Id, Id)], by: Id| {
        let (graph, mut unit) = (&mut compiler.graph, Images::default());
        unit.set(graph, by, Id::ONE);
        let terms: Vec<_> =
            weighted.iter().map(|&(value, weight)| (graph.derivative(value, &mut unit), weight)).collect();
        let total = graph.dot(terms);
        graph.substitute(total, &mut undisplaced)
    };
    let left_over = |&[shift, speed]: &[Id; 2]| {
        let momentum = slope(compiler, &[(kinetic, Id::ONE)], speed);
        let forces = [slope(compiler, &by_position, shift), slope(compiler, &by_speed, speed)];
        let (rate, force) = (compiler.rate(momentum), compiler.graph.sum(forces));
        compiler.graph.sub(rate, force)
    };
    Some(blanks.iter().map(left_over).collect())
}
