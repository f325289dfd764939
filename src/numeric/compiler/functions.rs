//! The unspecified functions of a system: each is given, or has a sum of sines for a stand-in.

use super::variables::{Variables, WAVES};
use crate::expr::Function;
use crate::model::StandIn;
use crate::numeric::graph::{Blank, Graph, Id, Images, Node};

/// Each function at blank arguments, once it is defined.
pub struct OpenFunctions(Vec<Option<Id>>);

impl OpenFunctions {
    pub fn new(count: usize) -> Self {
        Self(vec![None; count])
    }

    pub fn argument(graph: &mut Graph, function: usize, place: usize) -> Id {
        graph.insert(Node::Blank(Blank::Argument(function, place)))
    }

    pub fn is_defined(&self, function: usize) -> bool {
        self.0[function].is_some()
    }

    pub fn define(&mut self, function: usize, value: Id) {
        self.0[function] = Some(value);
    }

    pub fn stand_in(graph: &mut Graph, variables: &Variables, function: usize, count: usize) -> Id {
        let coefficient = |graph: &mut Graph, index: usize| graph.variable(variables.coefficient(function, index));
        (0..WAVES).fold(coefficient(graph, 0), |sum, wave| {
            let mut angle = coefficient(graph, 3 * wave + 3);
            for place in 0..count {
                let [own, other] = StandIn::sources(wave, place, WAVES);
                let (frequency, amplitude, times) =
                    (coefficient(graph, 3 * own + 2), coefficient(graph, 3 * other + 1), graph.number(place as i64));
                let (stretch, argument) =
                    (graph.dot([(Id::ONE, Id::ONE), (times, amplitude)]), Self::argument(graph, function, place));
                let frequency = graph.mul(frequency, stretch);
                angle = graph.dot([(frequency, argument), (angle, Id::ONE)]);
            }
            let (amplitude, sine) = (coefficient(graph, 3 * wave + 1), graph.call(Function::Sin, angle));
            graph.dot([(sum, Id::ONE), (amplitude, sine)])
        })
    }

    /// The function's derivative of these orders, at these arguments.
    pub fn apply(&mut self, graph: &mut Graph, function: usize, orders: &[u32], arguments: &[Id]) -> Id {
        let blanks: Vec<Id> = (0..orders.len()).map(|place| Self::argument(graph, function, place)).collect();
        let by = blanks.iter().zip(orders).flat_map(|(blank, order)| std::iter::repeat_n(*blank, *order as usize));
        let derivative = by.fold(self.0[function].unwrap_or(Id::UNDEFINED), |own, blank| {
            graph.derivative(own, &mut Images::of(graph, [(blank, Id::ONE)]))
        });
        graph.substitute(derivative, &mut Images::of(graph, blanks.into_iter().zip(arguments.iter().copied())))
    }
}
