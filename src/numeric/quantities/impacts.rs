//! An impact as one linear system in the model's coordinates. Every choice of the other closed constraints that hold is
//! solved, and the one that least breaks the conditions on their signs is taken.

use crate::expr::Function;
use crate::expr::quantity::{Cause, Impacts, IntermittentId, Phases};
use crate::model::Closing;
use crate::numeric::compiler::{Compiler, modes};
use crate::numeric::graph::{Blank, Id, Images, Node};

/// The choices double with each.
const MOST_OTHERS: usize = 5;
/// Against the jump of the speeds, a constraint that parts more slowly than this holds.
const LEAST_PARTING: (i64, i64) = (1, 1_000_000_000);

pub fn mode(compiler: &mut Compiler, quantity: &Phases) -> Id {
    let variable = compiler.graph.variable(if let Phases::Stuck { of } = quantity {
        modes::stuck(*of)
    } else {
        modes::closed(quantity.of())
    });
    if let Phases::Opened { .. } = quantity { compiler.unless(variable) } else { variable }
}

pub fn meaning(compiler: &mut Compiler, quantity: &Impacts) -> Option<Id> {
    let (system, cause) = (compiler.system, quantity.parts().0);
    let may_let_go = |id: &IntermittentId| {
        let own = &system.intermittent[*id];
        matches!(own.closing, Some(Closing::Restitution(_)))
            && own.mode.closed != Some(false)
            && Some(*id) != cause.struck()
    };
    let others: Vec<IntermittentId> = system.intermittent.indices().filter(may_let_go).collect();
    if others.len() > MOST_OTHERS {
        return None;
    }
    let outcome = |choice: usize| {
        let holding = others.iter().enumerate().map(|(place, id)| (*id, choice >> place & 1 == 1));
        Outcome::of(compiler, quantity, holding.collect())
    };
    let outcomes: Vec<Outcome> = (0..1 << others.len()).map(outcome).collect();
    let better = |best: Outcome, next: Outcome| {
        let gain = compiler.graph.sub(best.violation, next.violation);
        let (weight, graph) = (step(compiler, gain), &mut compiler.graph);
        let rest = graph.sub(Id::ONE, weight);
        Outcome {
            value: graph.dot([(weight, next.value), (rest, best.value)]),
            violation: graph.dot([(weight, next.violation), (rest, best.violation)]),
        }
    };
    Some(outcomes.into_iter().reduce(better)?.value)
}

fn step(compiler: &mut Compiler, value: Id) -> Id {
    let (half, sign) = (compiler.graph.number((1, 2)), compiler.graph.call(Function::Sign, value));
    compiler.graph.dot([(half, Id::ONE), (half, sign)])
}

fn negative_part(compiler: &mut Compiler, value: Id) -> Id {
    let size = compiler.graph.call(Function::Abs, value);
    compiler.graph.sub(size, value)
}

struct Outcome {
    value: Id,
    violation: Id,
}

impl Outcome {
    fn of(compiler: &mut Compiler, quantity: &Impacts, holding: Vec<(IntermittentId, bool)>) -> Self {
        let (system, (cause, of)) = (compiler.system, quantity.parts());
        let (jump, graph) = (compiler.jump(cause.blow()), &mut compiler.graph);
        let parted = holding.iter().filter(|own| !own.1).map(|own| (graph.variable(modes::closed(own.0)), Id::ZERO));
        let mut images: Vec<(Id, Id)> = parted.collect();
        let struck = cause.struck().map(|id| (graph.variable(modes::closed(id)), Id::ONE));
        let mut during = Images::of(graph, images.iter().copied().chain(struck));
        let [changes, impulses] = [jump.speeds, jump.impulses]
            .map(|all| all.iter().map(|own| graph.substitute(*own, &mut during)).collect::<Vec<_>>());
        for (coordinate, change) in changes.iter().enumerate() {
            let speed = graph.leaves(coordinate).1;
            images.push((speed, graph.add(speed, *change)));
        }
        let mut after = Images::of(graph, images.clone());

        // All is linear in the speed of approach, whose sign is not tested.
        let rate = |compiler: &mut Compiler, id: IntermittentId| {
            compiler.speed_constraint(system.intermittent[id].gap.index())
        };
        let approach = cause.struck().map(|id| rate(compiler, id)).map_or(Id::ONE, |own| compiler.graph.neg(own));
        let (sense, least) = (compiler.graph.call(Function::Sign, approach), compiler.graph.number(LEAST_PARTING));
        let size = compiler.graph.length(&changes);
        let (least, mut violations) = (compiler.graph.mul(least, size), Vec::new());
        for (id, holds) in holding {
            let before = rate(compiler, id);
            let (parting, graph) = (compiler.graph.substitute(before, &mut after), &mut compiler.graph);
            let (margin, more) = match holds {
                true => (
                    graph.mul(sense, impulses[system.intermittent[id].gap.index()]),
                    graph.call(Function::Abs, parting),
                ),
                false => (graph.mul(sense, parting), Id::ZERO),
            };
            // Letting go is preferred only where it parts.
            let (margin, more) =
                if holds { (margin, graph.add(more, least)) } else { (graph.sub(margin, least), more) };
            let (own, closed) = (negative_part(compiler, margin), compiler.graph.variable(modes::closed(id)));
            violations.extend([(closed, own), (closed, more)]);
        }

        let value = if let Impacts::After { .. } = quantity {
            let value = compiler.lower(of);
            images.extend(closing(compiler, cause, &images));
            compiler.graph.substitute(value, &mut Images::of(&compiler.graph, images))
        } else {
            let (value, graph) = (compiler.in_blank_multipliers(&of.without_sliding()), &mut compiler.graph);
            let blanks: Vec<Id> =
                (0..impulses.len()).map(|row| graph.insert(Node::Blank(Blank::Multiplier(row)))).collect();
            graph.derivative(value, &mut Images::of(graph, blanks.into_iter().zip(impulses)))
        };
        Self { value, violation: compiler.graph.dot(violations) }
    }
}

/// The mode variable of what was struck, and its value afterwards. A dead impact leaves it closed, unless it would pull.
fn closing(compiler: &mut Compiler, cause: &Cause, after: &[(Id, Id)]) -> Option<(Id, Id)> {
    let id = cause.struck()?;
    let (own, variable) = (&compiler.system.intermittent[id], compiler.graph.variable(modes::closed(id)));
    let Some(Closing::Restitution(restitution)) = &own.closing else { return Some((variable, Id::ONE)) };
    let (restitution, force) = (compiler.lower(restitution), compiler.multiplier(own.gap.index()));
    let force = compiler
        .graph
        .substitute(force, &mut Images::of(&compiler.graph, after.iter().copied().chain([(variable, Id::ONE)])));
    let is_elastic = compiler.graph.call(Function::Sign, restitution);
    let (is_dead, presses) = (compiler.unless(is_elastic), step(compiler, force));
    Some((variable, compiler.graph.mul(is_dead, presses)))
}
