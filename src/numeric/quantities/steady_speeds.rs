//! The motion near a steady state in the independent speeds, with the dependent positions following.

use super::canonical::directional;
use super::equilibrium::Flowing;
use crate::expr::quantity::Steady;
use crate::expr::{Expr, Name};
use crate::model::{ConstraintKind, System};
use crate::numeric::arithmetic::Operation;
use crate::numeric::compiler::Compiler;
use crate::numeric::graph::{Id, IfSingular, Images, Node, Uses};

/// Each doubles the digits of a fair guess.
const NEWTON_STEPS: usize = 11;

/// Whether it takes more than the speeds of the coordinates to tell this state.
pub fn needs_speeds(system: &System, about: &Steady) -> bool {
    system.speeds.declared.is_some() || !about.guesses.is_empty()
}

pub fn flowing(compiler: &mut Compiler, about: &Steady) -> Option<Flowing> {
    let system = compiler.system;
    let leaf = |compiler: &mut Compiler, name: &Name| compiler.lower(&Expr::symbol(name));
    let is_dependent = |name: &Name| system.dependent_positions.contains(name);
    let given = || about.positions.iter().chain(&about.guesses);
    let varied: Vec<&Name> = given().map(|own| &own.0).filter(|name| !is_dependent(name)).collect();
    let binding: Vec<usize> =
        (0..system.constraints.len()).filter(|row| system.binds(&system.constraints[*row])).collect();
    let mut functions = Vec::new();
    for &row in binding.iter().filter(|row| system.constraints[**row].kind != ConstraintKind::Velocity) {
        functions.extend(compiler.touching(row).is_none().then(|| compiler.lower(&system.constraints[row].function)));
    }

    let (blanks, speeds) = compiler.speeds_in_blanks();
    let leaves: Vec<_> = speeds.iter().enumerate().map(|(index, own)| (compiler.leaves(index).1, *own)).collect();
    let mut moving = Images::of(&compiler.graph, leaves);
    let mut in_blanks = |compiler: &mut Compiler, expr: Expr| {
        let value = compiler.lower(&expr);
        compiler.graph.substitute(value, &mut moving)
    };
    let eliminating = system.eliminating_rows();
    let on_speeds = |row: &usize| match &system.constraints[*row] {
        own if own.kind == ConstraintKind::Velocity => own.function.clone(),
        own => own.function.clone().rate(),
    };
    let ties: Vec<Expr> = binding.iter().filter(|row| !eliminating.contains(row)).map(on_speeds).collect();
    let mut ties: Vec<Id> = ties.into_iter().map(|own| in_blanks(compiler, own)).collect();
    let rates = system.speeds.each.iter().rev().cloned().chain(varied.iter().map(|name| Expr::symbol(name)));
    let rates: Vec<Id> = rates.map(|own| in_blanks(compiler, own.rate())).collect();
    let resting = given().filter(|own| about.speed_of(&own.0).is_none()).map(|own| Expr::symbol(&own.0).rate());
    let plain = about.speeds.iter().map(|(name, value)| Expr::symbol(name).rate() - value.clone());
    let settings = plain.chain(about.named_speeds.iter().map(|own| own.residual())).chain(resting);
    let settings: Vec<Id> = settings.map(|own| in_blanks(compiler, own)).chain(ties.clone()).collect();

    let mut positions: Vec<_> = given().map(|(name, value)| (leaf(compiler, name), compiler.lower(value))).collect();
    let open = system.dependent_positions.iter().filter(|name| !about.places(name));
    let open: Vec<Id> = open.map(|name| leaf(compiler, name)).collect();
    onto_constraints(compiler, &functions, &open, &mut positions);
    let mut placed = compiler.images(positions.clone()).pruning();
    let settings: Vec<Id> = settings.into_iter().map(|own| compiler.graph.substitute(own, &mut placed)).collect();
    let values = compiler.zero_of(&settings, &blanks, Uses::BLANK);
    let mut there = compiler.images(positions.into_iter().chain(blanks.iter().copied().zip(values))).pruning();

    let dependent: Vec<Id> = system.dependent_positions.iter().map(|name| leaf(compiler, name)).collect();
    let by_dependent = slopes(compiler, &functions, &dependent);
    let mut directions: Vec<Vec<(Id, Id)>> = blanks.iter().rev().map(|own| vec![(*own, Id::ONE)]).collect();
    for name in &varied {
        let own = leaf(compiler, name);
        let right = slopes(compiler, &functions, &[own]).into_iter().map(|row| compiler.graph.neg(row[0])).collect();
        let following = compiler.graph.solution(&by_dependent, right, IfSingular::Zero);
        directions.push(dependent.iter().copied().zip(following).chain([(own, Id::ONE)]).collect());
    }
    ties.extend(functions.iter().filter(|_| dependent.is_empty()));
    let rows = [&rates[..], &ties].concat();
    let columns: Vec<Vec<Id>> = directions.iter().map(|own| directional(compiler, &rows, own)).collect();
    let entries = (0..rows.len()).flat_map(|row| columns.iter().map(move |column| column[row]));
    let entries = entries.map(|own| compiler.graph.substitute(own, &mut there)).collect();
    let flow = compiler.graph.insert(Node::Dense(Operation::Restrict(directions.len()), entries));
    let imbalance = rates.into_iter().chain(settings).chain(functions);
    Some(Flowing { flow, imbalance: imbalance.map(|own| compiler.graph.substitute(own, &mut there)).collect() })
}

fn slopes(compiler: &mut Compiler, values: &[Id], leaves: &[Id]) -> Vec<Vec<Id>> {
    let by_each =
        |value: &Id| leaves.iter().map(|by| compiler.partial(*value, *by, crate::expr::Frame::Chart)).collect();
    values.iter().map(by_each).collect()
}

/// Newton's method on the open positions, from their guesses.
fn onto_constraints(compiler: &mut Compiler, functions: &[Id], open: &[Id], positions: &mut Vec<(Id, Id)>) {
    let rows = slopes(compiler, functions, open);
    for _ in (0..NEWTON_STEPS).filter(|_| !open.is_empty()) {
        let (mut here, graph) = (compiler.images(positions.clone()).pruning(), &mut compiler.graph);
        let mut at = |all: &[Id]| all.iter().map(|own| graph.substitute(*own, &mut here)).collect::<Vec<Id>>();
        let (rows, right, now): (Vec<_>, _, _) = (rows.iter().map(|row| at(row)).collect(), at(functions), at(open));
        let steps = graph.solution(&rows, right, IfSingular::Zero);
        positions.retain(|own| !open.contains(&own.0));
        positions.extend(open.iter().copied().zip(graph.difference(&now, &steps)));
    }
}
