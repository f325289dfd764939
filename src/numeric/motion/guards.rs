//! What must stay positive for a phase to last, and the values by which the next one is chosen.

use super::step::Step;
use crate::expr::Expr;
use crate::expr::quantity::{Energy, Friction, IntermittentId, Parts};
use crate::model::{Closing, Duty, Mode};
use crate::numeric::arithmetic::{Real, root_between};
use crate::numeric::compiler::{Compiler, modes};
use crate::numeric::graph::{Id, State, Tape, Values};

/// A value below so many tolerances of its terms is zero.
const NOISE: f64 = 512.0;

/// The values of one intermittent constraint. A skid is the slip along the tangent; in space it is the size of the slip.
#[derive(Clone, Copy, Debug)]
pub enum Reading {
    Gap,
    Parting,
    GapAcceleration,
    Force,
    Restitution,
    Skid,
    SkidAcceleration,
    /// (μ N)² − f², while it is stuck.
    Reserve,
    /// The size of the slip that its rolling forbids.
    Unrolled,
}

const READINGS: usize = 9;

/// What is known of one before the motion.
#[derive(Clone, Copy, Debug)]
pub struct Watched {
    pub id: IntermittentId,
    /// What is fixed.
    pub mode: Mode,
    /// Once closed, it stays so.
    pub latches: bool,
    pub is_in_space: bool,
}

/// The guard of a gap or of a grip has reached zero.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Trigger {
    Gap(IntermittentId),
    Grip(IntermittentId),
}

#[derive(Clone, Debug)]
pub struct Guards {
    pub all: Vec<Watched>,
    /// For each, that of its gap and that of its grip.
    pub nodes: Vec<Id>,
    guards: Tape,
    /// For each, its readings; then the kinetic energy.
    readings: Tape,
    /// The change of each speed at an impact, then the impulse of each gap.
    pub jump: Tape,
}

/// The outputs of a tape, each with the size below which it is zero.
pub struct Measured<'a, R> {
    values: Values<'a, R>,
    noise: Vec<f64>,
}

impl<'a, R: Real> Measured<'a, R> {
    pub fn new(tape: &'a Tape, state: &State<R>) -> Self {
        let (values, part) = (tape.run(state), NOISE * state.precision().tolerance());
        Self { noise: values.sizes().into_iter().map(|size| size * part).collect(), values }
    }

    pub fn output(&self, index: usize) -> &R {
        self.values.get(index)
    }

    /// `None` if it has no value.
    pub fn sign_of(&self, index: usize) -> Option<i8> {
        let value = Some(self.output(index)).filter(|own| own.has_value())?;
        Some(if value.magnitude() <= self.noise[index] {
            0
        } else if *value > 0.0 {
            1
        } else {
            -1
        })
    }

    pub fn get(&self, id: IntermittentId, reading: Reading) -> &R {
        self.output(READINGS * id.index() + reading as usize)
    }

    pub fn sign(&self, id: IntermittentId, reading: Reading) -> Option<i8> {
        self.sign_of(READINGS * id.index() + reading as usize)
    }
}

impl Guards {
    /// `None` unless something is left to the motion.
    pub fn new(compiler: &mut Compiler) -> Option<Self> {
        let system = Some(compiler.system).filter(|own| own.phase().is_followed())?;
        let (mut all, mut nodes, mut readings, mut jump) = (Vec::new(), Vec::new(), Vec::new(), compiler.jump(None));
        for (id, own) in system.intermittent.iter_enumerated() {
            let watched = Watched {
                id,
                mode: own.mode,
                latches: matches!(own.closing, Some(Closing::Sticks)),
                is_in_space: system.dimension() == 3,
            };
            let values = Self::readings_of(compiler, id);
            let [closed, stuck, direction] =
                [modes::closed, modes::stuck, modes::direction].map(|own| compiler.graph.variable(own(id)));
            let [gap, force, skid, reserve] =
                [Reading::Gap, Reading::Force, Reading::Skid, Reading::Reserve].map(|own| values[own as usize]);
            let (open, graph) = (compiler.unless(closed), &mut compiler.graph);
            let of_gap = graph.dot([(open, gap), (closed, if watched.latches { Id::ZERO } else { force })]);
            let of_grip = graph.dot([(stuck, reserve), (direction, if watched.is_in_space { Id::ZERO } else { skid })]);
            nodes.extend([own.mode.closed.map_or(of_gap, |_| Id::ZERO), own.mode.grip.map_or(of_grip, |_| Id::ZERO)]);
            jump.speeds.push(jump.impulses[own.gap.index()]);
            readings.extend(values);
            all.push(watched);
        }
        readings.push(compiler.lower(&Expr::quantity(Energy::Kinetic)));
        let [guards, readings, jump] = [&nodes, &readings, &jump.speeds].map(|own| Tape::new(&compiler.graph, own));
        Some(Self { all, nodes, guards, readings, jump })
    }

    fn readings_of(compiler: &mut Compiler, id: IntermittentId) -> [Id; READINGS] {
        let (system, own) = (compiler.system, &compiler.system.intermittent[id]);
        let mut on_speeds = |duty, skipped| -> Vec<Id> {
            system.rows_on(duty).skip(skipped).map(|row| compiler.speed_constraint(row.index())).collect()
        };
        let (skids, rolling) = (on_speeds(Duty::WhileStuck(id), 0), on_speeds(Duty::WhileClosed(id), 1));
        let (gap, parting) =
            (compiler.lower(&system.constraints[own.gap].function), compiler.speed_constraint(own.gap.index()));
        let (force, mut reserve) = (compiler.multiplier(own.gap.index()), Id::ZERO);
        if let (Some(holding), Some(of @ Friction::Sliding { .. })) = (&own.holding, system.friction_of(id)) {
            let friction: Vec<Id> = (0..system.dimension())
                .map(|axis| compiler.lower(&Expr::component(Parts::Friction { of: of.clone() }, axis)))
                .collect();
            let (holding, graph) = (compiler.lower(holding), &mut compiler.graph);
            let (limit, needed) = (graph.mul(holding, force), graph.inner(&friction, &friction));
            let square = graph.mul(limit, limit);
            reserve = graph.sub(square, needed);
        }
        let mut size = |all: &[Id]| {
            let sizes: Vec<Id> = all.iter().map(|own| compiler.graph.call(crate::expr::Function::Abs, *own)).collect();
            compiler.graph.sum(sizes)
        };
        let (skid, unrolled) = (if let [only] = skids[..] { only } else { size(&skids) }, size(&rolling));
        let skidding = if skids.len() == 1 { compiler.rate(skid) } else { Id::ZERO };
        let restitution = own.closing.as_ref().map_or(Id::ZERO, |own| compiler.lower(&own.restitution()));
        [gap, parting, compiler.rate(parting), force, restitution, skid, skidding, reserve, unrolled]
    }

    pub fn read<R: Real>(&self, state: &State<R>) -> Measured<'_, R> {
        Measured::new(&self.readings, state)
    }

    pub fn kinetic<R: Real>(&self, state: &State<R>) -> f64 {
        self.readings.run(state).get(READINGS * self.all.len()).rounded()
    }

    /// The offset at which the first of them turns negative. `turns` are their turning points in the step, between
    /// which each has one zero at most.
    pub fn first_zero<R: Real>(&self, step: &Step<R>, turns: &[Vec<f64>]) -> Option<(R, Trigger)> {
        let at = |offset: &R| Measured::new(&self.guards, &step.at(offset));
        let (start, end) = (step.length.constant(0.0), at(&step.length));
        let zero = |index: usize| {
            let inner: Vec<R> = turns[index].iter().map(|offset| start.constant(*offset)).collect();
            let is_negative = |offset: &R| at(offset).sign_of(index) == Some(-1);
            let place =
                inner.iter().position(is_negative).or((end.sign_of(index) == Some(-1)).then_some(inner.len()))?;
            let (low, high) = (inner[..place].last().unwrap_or(&start), inner.get(place).unwrap_or(&step.length));
            let value = |offset: &R| self.guards.run(&step.at(offset)).get(index).clone();
            let offset = if at(low).sign_of(index) == Some(1) {
                root_between(value, low.clone(), high.clone())
            } else {
                low.clone()
            };
            Some((
                offset,
                if index.is_multiple_of(2) {
                    Trigger::Gap((index / 2).into())
                } else {
                    Trigger::Grip((index / 2).into())
                },
            ))
        };
        (0..self.nodes.len())
            .filter(|index| self.nodes[*index] != Id::ZERO)
            .filter_map(zero)
            .reduce(|a, b| if b.0 < a.0 { b } else { a })
    }
}
