//! The inequalities that a real state keeps to, and random values that keep to them.

use crate::expr::quantity::Energy;
use crate::expr::{Expr, Function};
use crate::numeric::arithmetic::{Real, Seed};
use crate::numeric::compiler::{Compiler, ConstantKind};
use crate::numeric::graph::{Graph, Id, Node, State, Tape, Uses, Variable};

/// How a variable is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Distribution {
    Positive,
    Signed,
    /// Both signs, and far enough for an angle to reach every quadrant.
    Wide,
    /// An amplitude or frequency of a stand-in.
    Gentle,
}

impl Distribution {
    pub fn of(compiler: &Compiler, variable: Variable) -> Self {
        match variable {
            Variable::Constant(index) => match compiler.variables.constant(index) {
                ConstantKind::Parameter(index) if compiler.system.parameters[index].positive => Self::Positive,
                ConstantKind::Parameter(_) | ConstantKind::Acceleration => Self::Signed,
                ConstantKind::Coefficient { index, .. } if index.is_multiple_of(3) => Self::Wide,
                ConstantKind::Coefficient { .. } => Self::Gentle,
            },
            Variable::Time | Variable::Mode(_) => Self::Positive,
            Variable::Position(_) | Variable::StartPosition(_) => Self::Wide,
            Variable::Speed(_) | Variable::StartSpeed(_) => Self::Signed,
        }
    }

    /// Never near zero, and up to `octaves` doublings away from the usual size.
    pub fn draw(self, seed: Seed, sign: f64, octaves: usize) -> f64 {
        let usual = match self {
            Self::Positive => seed.between(0.5, 2.5),
            Self::Signed => sign * seed.between(0.3, 2.0),
            Self::Wide => sign * seed.between(0.15, 3.0),
            Self::Gentle => seed.between(0.3, 1.1),
        };
        usual * seed.at(0).scale(octaves)
    }
}

/// `lesser` ≤ `greater`.
#[derive(Clone, Copy, Debug)]
pub struct Inequality {
    pub lesser: Id,
    pub greater: Id,
    /// Its index among the file's assumptions, if it is one of them.
    pub assumption: Option<usize>,
}

/// What the file assumes, the signs of parameters included.
pub fn assumed(compiler: &mut Compiler) -> Vec<Inequality> {
    let mut all = Vec::new();
    for (index, _) in compiler.system.parameters.iter().enumerate().filter(|(_, parameter)| parameter.positive) {
        let greater = compiler.graph.variable(Variable::Constant(index));
        all.push(Inequality { lesser: Id::ZERO, greater, assumption: None });
    }
    for (index, assumption) in compiler.system.assumptions.iter().enumerate() {
        let (lesser, greater) = (compiler.lower(&assumption.lesser), compiler.lower(&assumption.greater));
        all.push(Inequality { lesser, greater, assumption: Some(index) });
    }
    all
}

/// What it takes for the model, and for these further nodes, to have real values.
pub fn real_valued(compiler: &mut Compiler, mut roots: Vec<Id>) -> Vec<Inequality> {
    let system = compiler.system;
    roots.extend(compiler.lower_all(&[Energy::Kinetic, Energy::Potential].map(Expr::quantity)));
    roots.extend(compiler.lower_all(system.constraints.iter().map(|constraint| &constraint.function)));
    roots.extend([&system.dissipation, &system.lagrangian].map(|terms| compiler.total(terms)));
    roots.extend(compiler.placements().iter().map(|placement| placement.1));
    roots
        .extend(compiler.with_blank_multipliers(|own| own.lower_all(system.loads.iter().flat_map(|load| &load.value))));
    let minus_one = compiler.graph.number(-1);
    let mut bounds = Vec::new();
    for id in compiler.graph.below(roots, Uses::VARIABLE) {
        match *compiler.graph.node(id) {
            _ if compiler.graph.uses(id, Uses::BLANK | Uses::MATRIX) => {}
            Node::Call(Function::Sqrt | Function::Ln, argument) => bounds.push((Id::ZERO, argument)),
            Node::Pow(base, exponent) if !compiler.graph.uses(exponent, Uses::VARIABLE) => {
                bounds.push((Id::ZERO, base))
            }
            Node::Call(Function::Asin | Function::Acos, sine) => bounds.extend([(minus_one, sine), (sine, Id::ONE)]),
            _ => {}
        }
    }
    bounds.into_iter().map(|(lesser, greater)| Inequality { lesser, greater, assumption: None }).collect()
}

#[derive(Clone, Debug)]
struct Range {
    variables: Vec<(Variable, Distribution)>,
    /// The variable that stands alone on the lesser side, and that on the greater side.
    alone: [Option<Variable>; 2],
    assumption: Option<usize>,
}

#[derive(Clone, Debug, Default)]
pub struct Ranges {
    margins: Tape,
    ranges: Vec<Range>,
}

const REPAIR_ROUNDS: usize = 48;

impl Ranges {
    pub fn new(compiler: &mut Compiler, inequalities: &[Inequality]) -> Self {
        let graph = &mut compiler.graph;
        let margins: Vec<Id> = inequalities.iter().map(|each| graph.sub(each.greater, each.lesser)).collect();
        let graph: &Graph = &compiler.graph;
        let range = |(each, margin): (&Inequality, &Id)| Range {
            variables: graph.variables_in([*margin]).into_iter().map(|v| (v, Distribution::of(compiler, v))).collect(),
            alone: [each.lesser, each.greater].map(|side| graph.as_variable(side)),
            assumption: each.assumption,
        };
        Self { ranges: inequalities.iter().zip(&margins).map(range).collect(), margins: Tape::new(graph, &margins) }
    }

    /// The ends count as inside, since a `where` may name them.
    fn broken<R: Real>(&self, state: &State<R>) -> (Vec<usize>, Vec<f64>) {
        let values = self.margins.run(state);
        let margins: Vec<f64> = values.outputs().map(R::rounded).collect();
        if margins.iter().all(|margin| *margin >= 0.0) {
            return (Vec::new(), margins);
        }
        let (sizes, slack) = (values.sizes(), 64.0 * state.precision().tolerance());
        let mut broken: Vec<usize> = (0..margins.len()).filter(|i| margins[*i] < -slack * sizes[*i]).collect();
        if broken.is_empty() {
            broken.extend((0..margins.len()).filter(|i| margins[*i].is_nan()));
        }
        (broken, margins)
    }

    pub fn admit<R: Real>(&self, state: &State<R>) -> bool {
        self.broken(state).0.is_empty()
    }

    pub fn broken_assumptions(&self, state: &State<f64>) -> Vec<usize> {
        self.broken(state).0.into_iter().filter_map(|index| self.ranges[index].assumption).collect()
    }

    /// Draws one variable of each broken inequality anew until none is broken, which unlike
    /// drawing all of them anew still succeeds when there are hundreds.
    pub fn repair(&self, state: &mut State<f64>, seed: Seed) -> bool {
        for round in 0..REPAIR_ROUNDS {
            let (broken, margins) = self.broken(state);
            if broken.is_empty() {
                return true;
            }
            let before = state.clone();
            for index in broken {
                let (variables, seed) = (&self.ranges[index].variables, seed.at(round).at(index));
                if variables.is_empty() {
                    return false;
                }
                let (variable, spread) = variables[seed.below(variables.len())];
                let fresh = spread.draw(seed.at(1), seed.at(2).sign(), round / 4);
                state[variable] = match self.interval(variable, before[variable], &margins) {
                    (low, high) if (low < fresh && fresh < high) || low >= high => fresh,
                    (low, f64::INFINITY) => low + fresh.abs() * low.abs().max(1.0),
                    (f64::NEG_INFINITY, high) => high - fresh.abs() * high.abs().max(1.0),
                    (low, high) => low + (high - low) * seed.at(3).between(0.08, 0.92),
                };
            }
        }
        false
    }

    /// What the inequalities in which the variable stands alone leave to it.
    fn interval(&self, variable: Variable, value: f64, margins: &[f64]) -> (f64, f64) {
        let (mut low, mut high) = (f64::NEG_INFINITY, f64::INFINITY);
        for (range, margin) in self.ranges.iter().zip(margins) {
            if range.alone[0] == Some(variable) {
                high = high.min(value + margin);
            } else if range.alone[1] == Some(variable) {
                low = low.max(value - margin);
            }
        }
        (low, high)
    }
}
