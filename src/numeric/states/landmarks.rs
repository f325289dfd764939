//! The sizes and the states that a file itself points to, at which a search should look.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::locus::{Locus, Point};
use super::newton::{Equations, Movable};
use crate::expr::Function;
use crate::numeric::arithmetic::Real;
use crate::numeric::graph::{Graph, Id, Images, Node, State, Uses, Variable};

const MOST_DECADES: f64 = 27.0;
/// How many decades a search goes beyond the file's numbers.
const FURTHER_DECADES: f64 = 3.0;
/// Newton's method can run off so far that no precision resolves an angle, and any formula seems to fail.
const FARTHEST: f64 = 1e60;

/// The powers of ten, either side of 1, that cover any product or quotient of the largest and the smallest number.
pub fn decades_of(graph: &Graph) -> i32 {
    let logarithms = graph.numbers().filter(|number| *number != 0.0).map(|number| number.abs().log10());
    let (low, high) = logarithms.fold((0.0f64, 0.0f64), |(low, high), it| (low.min(it), high.max(it)));
    ((high - low).min(MOST_DECADES) + FURTHER_DECADES).ceil() as i32
}

/// The states of a locus at which some nodes vanish.
#[derive(Clone, Debug)]
pub struct Landmark {
    equations: Arc<Equations>,
    /// The free variables that the nodes depend on.
    pub variables: Vec<Variable>,
}

/// The nodes whose zeros are the centres and edges of narrow features: first all that goes into a switch, an
/// exponential, a root or a divisor, and then the other sums, which may be factors.
pub fn landmark_nodes(graph: &Graph, roots: &[Id]) -> (Vec<Id>, Vec<Id>) {
    let all = graph.below(roots.iter().copied(), Uses::VARIABLE);
    let argument = |id: &Id| match *graph.node(*id) {
        Node::Call(Function::Sin | Function::Cos, _) => None,
        Node::Call(_, argument) | Node::Div(_, argument) | Node::Pow(argument, _) | Node::Atan2(argument, _) => {
            Some(argument)
                .filter(|argument| graph.uses(*argument, Uses::INSTANT) || !matches!(graph.node(*id), Node::Div(..)))
        }
        _ => None,
    };
    let inner: FxHashSet<Id> = graph.below(all.iter().filter_map(argument), Uses::VARIABLE).into_iter().collect();
    let can_vanish = |id: &Id| match graph.node(*id) {
        _ if graph.uses(*id, Uses::MATRIX) => false,
        Node::Add(..) | Node::Sub(..) => true,
        Node::Variable(Variable::Constant(_)) => false,
        Node::Variable(_) | Node::Call(Function::Sin | Function::Cos | Function::Ln, _) => inner.contains(id),
        _ => false,
    };
    all.into_iter().filter(can_vanish).partition(|id| inner.contains(id))
}

/// Whole sums from the innermost out, since those are the centres of features and then their edges; then the rest.
pub fn centres_first(graph: &Graph, nodes: &[Id]) -> Vec<Id> {
    let is_sum = |node: &Id| matches!(graph.node(*node), Node::Add(..) | Node::Sub(..));
    let terms: Vec<Id> = nodes.iter().filter(|own| is_sum(own)).flat_map(|own| graph.node(*own).inputs()).collect();
    let (mut sums, rest): (Vec<Id>, Vec<Id>) = nodes.iter().partition(|own| is_sum(own) && !terms.contains(own));
    let whole: FxHashSet<Id> = sums.iter().copied().collect();
    sums.sort_by_cached_key(|own| graph.below([*own], Uses::VARIABLE).iter().filter(|id| whole.contains(id)).count());
    [sums, rest].concat()
}

impl Landmark {
    /// `None` if the nodes are constant on the locus.
    pub fn new(graph: &mut Graph, locus: &Locus, nodes: &[Id]) -> Option<Self> {
        let mut images = Images::of(graph, locus.defined_leaves.iter().copied());
        let nodes: Vec<Id> = nodes.iter().map(|node| graph.substitute(*node, &mut images)).collect();
        let mut variables = graph.variables_in(nodes.clone());
        // Coordinates and time before parameters.
        variables.sort_by_key(|variable| matches!(variable, Variable::Constant(_)));
        let residuals = [&locus.residuals[..], &nodes].concat();
        (!variables.is_empty()).then(|| Self { equations: Arc::new(Equations::new(graph, &residuals)), variables })
    }

    /// The state on it that Newton's method reaches from this one, moving parameters only if it must.
    pub fn reached(&self, locus: &Locus, from: &Point) -> Option<Point> {
        // Branches cross at such places, and a state there belongs to none.
        locus.guesses.is_empty().then_some(())?;
        let reach = |movable| {
            let mut state = from.state.clone();
            self.equations.descend(&mut state, movable)?;
            let mut exact = state.clone().taken_as_exact();
            let state =
                self.equations.descend(&mut exact, movable).map_or(state, |_| State { amplitudes: None, ..exact });
            self.is_moderate(&state).then(|| locus.near(from, state))?
        };
        reach(Movable::Coordinates).or_else(|| reach(Movable::Everything))
    }

    /// Of its last node.
    pub fn value(&self, state: &State<f64>) -> f64 {
        self.equations.last_residual(state)
    }

    /// Moves a state that is on it in `f64` just to one side of it, nearer than `f64` can tell.
    pub fn move_beside<R: Real>(&self, state: &mut State<R>, side: f64) -> Option<()> {
        let rounded = state.rounded();
        self.equations
            .polish(state, Movable::Coordinates)
            .or_else(|| self.equations.polish(state, Movable::Everything))?;
        for (index, &variable) in self.variables.iter().enumerate() {
            let size = Some(rounded[variable].abs()).filter(|size| *size > 0.0).unwrap_or(1e-9);
            state[variable] = state[variable].clone() + side * size * 1e-28 / (1.0 + 0.7 * index as f64);
        }
        self.is_moderate(&state.rounded()).then_some(())
    }

    fn is_moderate(&self, state: &State<f64>) -> bool {
        self.variables.iter().all(|variable| state[*variable].abs() < FARTHEST)
    }
}
