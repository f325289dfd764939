//! Small motions, from the differentiated flow: its eigenvalues, and the growth of its exponential.

use super::steady_speeds::{flowing, needs_speeds};
use crate::expr::quantity::{Energy, Equilibrium, Steady};
use crate::expr::{Expr, Frame, Function};
use crate::model::ConstraintKind;
use crate::numeric::arithmetic::Operation;
use crate::numeric::compiler::Compiler;
use crate::numeric::graph::{Id, IfSingular, Images, Node};

/// Where one coordinate has no stiffness, its force is tried this far to each side.
const NUDGE: (i32, i32) = (1, 1000);

/// The motion linearised about a steady state.
pub struct Oscillation {
    /// The vector of squared frequencies.
    pub spectrum: Id,
    /// These all vanish if it is steady.
    pub imbalance: Vec<Id>,
    /// At rest, the trace of ∂u″/∂u′, which vanishes without damping.
    pub damping: Id,
    /// The matrix of the first-order system, in the independent variables.
    flow: Id,
    /// For each acceleration, its slopes by each position and then by each speed.
    slopes: Vec<Vec<Id>>,
    is_placed: Vec<bool>,
    there: Images,
}

/// The first two of those, however they are found.
pub struct Flowing {
    pub flow: Id,
    pub imbalance: Vec<Id>,
}

pub fn meaning(compiler: &mut Compiler, quantity: &Equilibrium) -> Option<Vec<Id>> {
    let dense =
        |compiler: &mut Compiler, operation, inputs: Vec<Id>| compiler.graph.insert(Node::Dense(operation, inputs));
    let polynomial = |compiler: &mut Compiler, about| {
        let flow = compiler.oscillation(about)?.flow;
        Some(dense(compiler, Operation::Characteristic, vec![flow]))
    };
    let (vector, length) = match quantity {
        Equilibrium::Modes { about } => (compiler.oscillation(about)?.spectrum, about.positions.len()),
        Equilibrium::ModeShapes { about } => {
            let ([mass, _, stiffness], size) = (matrices(compiler, about)?, about.positions.len());
            let spectrum = compiler.oscillation(about)?.spectrum;
            (dense(compiler, Operation::Shapes(size), [stiffness, mass, vec![spectrum]].concat()), size * size)
        }
        Equilibrium::MassMatrix { about } => return Some(matrices(compiler, about)?[0].clone()),
        Equilibrium::Damping { about } => return Some(matrices(compiler, about)?[1].clone()),
        Equilibrium::Stiffness { about } => return Some(matrices(compiler, about)?[2].clone()),
        Equilibrium::Characteristic { variable, about } => {
            let inputs = vec![polynomial(compiler, about)?, compiler.lower(&variable.0)];
            (dense(compiler, Operation::Evaluate, inputs), 1)
        }
        Equilibrium::Growth { about } => {
            let inputs = vec![polynomial(compiler, about)?];
            (dense(compiler, Operation::Growth, inputs), 1)
        }
        Equilibrium::Stable { about } => return Some(vec![stable(compiler, about)?]),
        Equilibrium::Balance { about } => {
            let imbalance = compiler.oscillation(about)?.imbalance;
            let square = compiler.graph.inner(&imbalance, &imbalance);
            let is_off = compiler.graph.call(Function::Sign, square);
            return Some(vec![compiler.graph.sub(Id::ONE, is_off)]);
        }
        Equilibrium::Eigenvalues { of } => {
            let opposite = compiler.lower_all(&of.0).into_iter().map(|entry| compiler.graph.neg(entry));
            let slopes = opposite.chain(vec![Id::ZERO; of.0.len()]).collect();
            let rows = compiler.graph.matrix(0, of.size(), &[]);
            (compiler.graph.insert(Node::Spectrum { rows, slopes }), of.size())
        }
    };
    Some((0..length).map(|index| compiler.graph.entry(vector, index)).collect())
}

/// M, D and K by rows: the response of the accelerations to changes that leave the ignorable momenta alone.
fn matrices(compiler: &mut Compiler, about: &Steady) -> Option<[Vec<Id>; 3]> {
    let Oscillation { slopes, is_placed, mut there, .. } = compiler.oscillation_in_coordinates(about)?;
    let ((positions, speeds), lagrangian) =
        (compiler.state_leaves(), compiler.lower(&Expr::quantity(Energy::Lagrangian)));
    let (size, leaves) = (speeds.len(), [positions, speeds.clone()].concat());
    let momentum = |speed: &Id| {
        let momentum = compiler.partial(lagrangian, *speed, Frame::Chart);
        slopes_at(compiler, momentum, &leaves, &mut there)
    };
    let momenta: Vec<Vec<Id>> = speeds.iter().map(momentum).collect();
    let (placed, ignorable): (Vec<usize>, Vec<usize>) = (0..size).partition(|index| is_placed[*index]);
    let inertia: Vec<Vec<Id>> =
        ignorable.iter().map(|i| ignorable.iter().map(|j| momenta[*i][size + j]).collect()).collect();
    let graph = &mut compiler.graph;
    let mut response = |all: &[Vec<Id>], offset: usize| -> Vec<Id> {
        let entry = |(i, column): (usize, usize)| {
            let right = ignorable.iter().map(|k| momenta[*k][column]).collect();
            let changes = graph.solution(&inertia, right, IfSingular::Test);
            let share = graph.dot(ignorable.iter().map(|k| all[i][size + k]).zip(changes));
            graph.sub(all[i][column], share)
        };
        placed.iter().flat_map(|i| placed.iter().map(move |j| (*i, offset + j))).map(entry).collect()
    };
    let (mass, by_speed, by_position, count) =
        (response(&momenta, size), response(&slopes, size), response(&slopes, 0), placed.len());
    let mut opposing = |rates: Vec<Id>| {
        let entry = |index: usize| {
            let force =
                graph.dot((0..count).map(|k| (mass[index / count * count + k], rates[k * count + index % count])));
            graph.neg(force)
        };
        (0..count * count).map(entry).collect()
    };
    Some([mass.clone(), opposing(by_speed), opposing(by_position)])
}

fn slopes_at(compiler: &mut Compiler, value: Id, leaves: &[Id], there: &mut Images) -> Vec<Id> {
    let slope = |leaf: &Id| {
        let slope = compiler.partial(value, *leaf, Frame::Chart);
        compiler.graph.substitute(slope, there)
    };
    leaves.iter().map(slope).collect()
}

fn stable(compiler: &mut Compiler, about: &Steady) -> Option<Id> {
    let Oscillation { flow, slopes, .. } = compiler.oscillation(about)?;
    let bounded = compiler.graph.insert(Node::Dense(Operation::Bounded, vec![flow]));
    let bounded = compiler.graph.entry(bounded, 0);
    let ([slopes], [(name, position)]) = (&slopes[..], &about.positions[..]) else { return Some(bounded) };
    let [above, below] = [1, -1].map(|side| {
        let nudged = position.clone() + Expr::number((side * NUDGE.0, NUDGE.1));
        let force =
            compiler.oscillation(&Steady { positions: vec![(name.clone(), nudged)], ..about.clone() })?.imbalance[0];
        Some(compiler.graph.call(Function::Sign, force))
    });
    // With no stiffness and some force, it must push back from both sides, and the damping must not be negative.
    let (above, below, graph) = (above?, below?, &mut compiler.graph);
    let [stiff, pushed, excited] = [slopes[0], above, slopes[1]].map(|own| graph.call(Function::Sign, own));
    let (slack, pushed) = (graph.mul(stiff, stiff), graph.mul(pushed, pushed));
    let slack = graph.sub(Id::ONE, slack);
    let (decides, back) = (graph.mul(slack, pushed), graph.sub(below, above));
    let (size, quarter, half) = (graph.call(Function::Abs, back), graph.number((1, 4)), graph.number((-1, 2)));
    let (restores, more) = (graph.dot([(quarter, back), (quarter, size)]), graph.add(excited, Id::ONE));
    let gains = graph.mul(excited, more);
    let is_calm = graph.dot([(Id::ONE, Id::ONE), (half, gains)]);
    let holds = graph.mul(restores, is_calm);
    let change = graph.sub(holds, bounded);
    Some(graph.dot([(Id::ONE, bounded), (decides, change)]))
}

impl Compiler<'_> {
    /// What Newton's method takes from each position, towards one at which nothing accelerates from rest.
    pub fn step_to_rest(&mut self) -> Option<Vec<Id>> {
        let (all, (positions, speeds)) = (self.accelerations()?, self.state_leaves());
        let mut resting = self.images(speeds.into_iter().map(|speed| (speed, Id::ZERO)));
        let accelerations: Vec<Id> = self.variables.state.iter().map(|coordinate| all[*coordinate]).collect();
        let slopes: Vec<_> = accelerations.iter().map(|own| slopes_at(self, *own, &positions, &mut resting)).collect();
        let right = accelerations.into_iter().map(|own| self.graph.substitute(own, &mut resting)).collect();
        Some(self.graph.solution(&slopes, right, IfSingular::Test))
    }

    /// Coordinates that have no position stay where they are.
    pub fn oscillation(&mut self, about: &Steady) -> Option<Oscillation> {
        let about = &self.system.with_speeds(about, &self.given);
        if !needs_speeds(self.system, about) {
            return self.oscillation_in_coordinates(about);
        }
        let Flowing { flow, imbalance } = flowing(self, about)?;
        let (slopes, is_placed, there) = Default::default();
        Some(Oscillation {
            spectrum: self.squares(flow, about),
            imbalance,
            damping: Id::ZERO,
            flow,
            slopes,
            is_placed,
            there,
        })
    }

    fn squares(&mut self, flow: Id, about: &Steady) -> Id {
        let polynomial = self.graph.insert(Node::Dense(Operation::Characteristic, vec![flow]));
        self.graph.insert(Node::Dense(Operation::Squares(self.system.counted_freedoms(about)), vec![polynomial]))
    }

    fn oscillation_in_coordinates(&mut self, about: &Steady) -> Option<Oscillation> {
        let (system, about) = (self.system, self.system.with_speeds(about, &self.given));
        let (all, (positions, speeds)) = (self.accelerations()?, self.state_leaves());
        let (size, leaves) = (speeds.len(), [&positions[..], &speeds].concat());
        let is_placed: Vec<bool> = system.state().iter().map(|own| about.places(&own.name)).collect();
        let open: Vec<usize> =
            (0..size).filter(|i| !is_placed[*i] && about.speed_of(&system.state()[*i].name).is_none()).collect();
        let is_tie = |row: &usize| system.binds(&system.constraints[*row]);
        let on_speeds: Vec<Id> =
            (0..system.constraints.len()).filter(is_tie).map(|row| self.speed_constraint(row)).collect();
        let mut there = self.steady_state(&about, &open, &on_speeds);

        let accelerations: Vec<Id> = self.variables.state.iter().map(|coordinate| all[*coordinate]).collect();
        let slopes: Vec<Vec<Id>> = accelerations.iter().map(|own| slopes_at(self, *own, &leaves, &mut there)).collect();
        let functions = self.lower_all(system.constraints.iter().map(|row| &row.function));
        let on_positions =
            (0..functions.len()).filter(|row| is_tie(row) && system.constraints[*row].kind != ConstraintKind::Velocity);
        let ties: Vec<Id> = on_speeds.iter().copied().chain(on_positions.map(|row| functions[row])).collect();
        let ties: Vec<Vec<Id>> = ties.iter().map(|own| slopes_at(self, *own, &leaves, &mut there)).collect();

        // Those that come first are the first to be taken as dependent.
        let others = (0..size).rev().filter(|index| !open.contains(index));
        let order: Vec<usize> = open
            .iter()
            .copied()
            .chain(others)
            .map(|index| size + index)
            .chain((0..size).rev().filter(|index| is_placed[*index]))
            .collect();
        let rate = |i: usize, j: usize| {
            if i >= size {
                slopes[i - size][j]
            } else if j == size + i {
                Id::ONE
            } else {
                Id::ZERO
            }
        };
        let entries = order
            .iter()
            .flat_map(|i| order.iter().map(|j| rate(*i, *j)))
            .chain(ties.iter().flat_map(|row| order.iter().map(|j| row[*j])));
        let flow = self.graph.insert(Node::Dense(Operation::Restrict(order.len()), entries.collect()));

        let has_drift = system.ties().any(|row| row.kind == ConstraintKind::Velocity);
        let (spectrum, damping) = if about.positions.len() == size && !has_drift {
            let entries = ties[..on_speeds.len()]
                .iter()
                .enumerate()
                .flat_map(|(i, row)| (0..size).map(move |j| (i, j, row[size + j])));
            let rows = self.graph.matrix(on_speeds.len(), size, &entries.collect::<Vec<_>>());
            let by_halves = [0, size]
                .iter()
                .flat_map(|from| slopes.iter().flat_map(move |row| &row[*from..][..size]))
                .copied()
                .collect();
            (
                self.graph.insert(Node::Spectrum { rows, slopes: by_halves }),
                self.graph.sum((0..size).map(|i| slopes[i][size + i])),
            )
        } else {
            (self.squares(flow, &about), Id::ZERO)
        };
        // A speed that follows from the constraints may turn, as that of a wheel on a circle does.
        let steady =
            (0..size).filter(|index| on_speeds.is_empty() || !open.contains(index)).map(|index| accelerations[index]);
        let imbalance = steady
            .chain((0..size).filter(|index| is_placed[*index]).map(|index| speeds[index]))
            .chain(functions)
            .chain(on_speeds.clone());
        let imbalance = imbalance.map(|id| self.graph.substitute(id, &mut there)).collect();
        Some(Oscillation { spectrum, imbalance, damping, flow, slopes, is_placed, there })
    }

    /// The speeds that are `open` follow from the constraints, or are zero.
    fn steady_state(&mut self, about: &Steady, open: &[usize], on_speeds: &[Id]) -> Images {
        let speeds = self.state_leaves().1;
        let mut values: Vec<(Id, Id)> = Vec::new();
        for (own, speed) in self.system.state().iter().zip(&speeds) {
            values.push((*speed, about.speed_of(&own.name).map_or(Id::ZERO, |value| self.lower(value))));
        }
        for (name, value) in &about.positions {
            values.push((self.lower(&Expr::symbol(name)), self.lower(value)));
        }
        if !open.is_empty() && !on_speeds.is_empty() {
            let (mut without, unknowns) =
                (self.images(values.clone()), open.iter().map(|index| speeds[*index]).collect::<Vec<_>>());
            let rows: Vec<_> = on_speeds.iter().map(|row| slopes_at(self, *row, &unknowns, &mut without)).collect();
            let right = on_speeds.iter().map(|row| self.graph.substitute(*row, &mut without)).collect();
            for (index, opposite) in open.iter().zip(self.graph.solution(&rows, right, IfSingular::Zero)) {
                values[*index].1 = self.graph.neg(opposite);
            }
        }
        self.images(values)
    }
}
