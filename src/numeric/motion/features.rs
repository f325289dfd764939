//! The nodes of a computation at which a Taylor series can be blind to what lies ahead.
//!
//! Sums, products and sines of series show in their coefficients how far they hold. A switch does not, and neither
//! does an exponential, a quotient or a high power while it is too small to matter. So the argument of each such node
//! is a feature, and is followed by a series of its own.

use std::mem::{Discriminant, discriminant};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::expr::Function;
use crate::numeric::graph::{Graph, Id, Node, Uses};

/// From this power on, the terms of a series can all be negligible where its value is about to matter.
const HIGH_POWER: f64 = 12.5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FeatureKind {
    /// The computation is not smooth at its zeros.
    Switch,
    /// It divides, to this power.
    Divisor(f64),
    /// The exponential of it, times this sign, is taken.
    Exponent(f64),
    /// Its hyperbolic tangent is taken.
    Sigmoid,
    /// It is raised to this high power.
    Base(f64),
    /// The angle of a sine that depends on time alone. It hides nothing, but sets a time scale.
    Phase,
}

impl FeatureKind {
    fn key(self) -> (Discriminant<Self>, u64) {
        let number = if let Self::Divisor(it) | Self::Exponent(it) | Self::Base(it) = self { it } else { 0.0 };
        (discriminant(&self), number.to_bits())
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Feature {
    pub argument: Id,
    pub kind: FeatureKind,
    pub has_speed: bool,
    /// Whether an exponential goes into it, which can make it so large that its changes do not matter.
    pub has_exponential: bool,
}

/// The features of these nodes, which must be in the graph's order.
pub fn features_of(graph: &mut Graph, nodes: &[Id]) -> Vec<Feature> {
    let mut finder = Finder { powers: FxHashMap::default(), found: Vec::new(), seen: FxHashSet::default() };
    let mut exponential = FxHashSet::default();
    for &id in nodes {
        let node = graph.node(id).clone();
        if matches!(node, Node::Call(Function::Exp | Function::Sinh | Function::Cosh, _))
            || node.inputs().any(|input| exponential.contains(&input))
        {
            exponential.insert(id);
        }
        finder.inspect(graph, id, node);
    }
    let mut seen = FxHashSet::default();
    finder
        .found
        .retain(|(argument, kind)| graph.uses(*argument, Uses::INSTANT) && seen.insert((*argument, kind.key())));
    let feature = |(argument, kind)| Feature {
        argument,
        kind,
        has_speed: graph.uses(argument, Uses::SPEED),
        has_exponential: exponential.contains(&argument),
    };
    finder.found.into_iter().map(feature).collect()
}

struct Finder {
    /// The products that are whole powers, each with its base and exponent.
    powers: FxHashMap<Id, (Id, f64)>,
    found: Vec<(Id, FeatureKind)>,
    /// The products that have been split.
    seen: FxHashSet<(Id, (Discriminant<FeatureKind>, u64))>,
}

impl Finder {
    fn inspect(&mut self, graph: &mut Graph, id: Id, node: Node) {
        use FeatureKind::{Base, Divisor, Exponent, Phase, Sigmoid, Switch};
        match node {
            Node::Mul(a, b) => {
                let ((base, first), (other, second)) = (self.power(a), self.power(b));
                if base == other {
                    self.powers.insert(id, (base, first + second));
                    self.found.extend((first + second > HIGH_POWER).then_some((base, Base(first + second))));
                }
            }
            Node::Div(_, divisor) => self.factors(graph, divisor, Divisor(1.0)),
            Node::Pow(base, exponent) => {
                let power = graph.as_number(exponent).map(f64::abs);
                self.factors(graph, base, Switch);
                self.found.extend(power.filter(|power| *power > HIGH_POWER).map(|power| (base, Base(power))));
                if power.is_none() {
                    let logarithm = graph.call(Function::Ln, base);
                    self.found.push((graph.mul(exponent, logarithm), Exponent(1.0)));
                }
            }
            Node::Atan2(y, _) | Node::Call(Function::Sign | Function::Abs | Function::Sqrt, y) => {
                self.factors(graph, y, Switch)
            }
            Node::Call(Function::Exp, argument) => self.found.push((argument, Exponent(1.0))),
            Node::Call(Function::Sinh | Function::Cosh, argument) => {
                self.found.extend([(argument, Exponent(1.0)), (argument, Exponent(-1.0))])
            }
            Node::Call(Function::Tanh, argument) => self.found.push((argument, Sigmoid)),
            Node::Call(Function::Tan | Function::Sec, angle) => {
                self.found.push((graph.call(Function::Cos, angle), Divisor(1.0)))
            }
            Node::Call(Function::Cot | Function::Csc, angle) => {
                self.found.push((graph.call(Function::Sin, angle), Divisor(1.0)))
            }
            Node::Call(Function::Sin, angle) | Node::Call(Function::Cos, angle)
                if !graph.uses(angle, Uses::POSITION | Uses::SPEED) =>
            {
                self.found.push((angle, Phase))
            }
            // The other functions have their features in their slopes, which are among the nodes.
            _ => {}
        }
    }

    fn power(&self, id: Id) -> (Id, f64) {
        self.powers.get(&id).copied().unwrap_or((id, 1.0))
    }

    /// Each factor is followed apart, since two close zeros of a product are hard to tell from none.
    fn factors(&mut self, graph: &Graph, id: Id, kind: FeatureKind) {
        let (id, power) = self.power(id);
        let raised = |by: f64| match kind {
            FeatureKind::Divisor(own) => FeatureKind::Divisor(own * power * by),
            other => other,
        };
        if !graph.uses(id, Uses::INSTANT) || !self.seen.insert((id, raised(1.0).key())) {
            return;
        }
        match *graph.node(id) {
            Node::Mul(a, b) => [a, b].into_iter().for_each(|factor| self.factors(graph, factor, raised(1.0))),
            Node::Div(a, _) | Node::Neg(a) | Node::Call(Function::Abs, a) => self.factors(graph, a, raised(1.0)),
            Node::Call(Function::Sqrt, a) => self.factors(graph, a, raised(0.5)),
            Node::Call(Function::Exp | Function::Cosh | Function::Sign, _) => {}
            _ => self.found.push((id, raised(1.0))),
        }
    }
}
