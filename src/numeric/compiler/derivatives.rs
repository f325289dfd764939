//! The derivatives of a node by time and by a variable, and its value at the start.

use rustc_hash::FxHashMap;

use crate::expr::Frame;
use crate::numeric::graph::{Graph, Id, Images, Uses, Variable};

/// Remembers each result, so that nodes which share a part share its derivative too.
pub struct Derivatives {
    coordinates: usize,
    /// The positions and speeds that the chart gives, each with its value.
    placements: Vec<(Variable, Id)>,
    /// The speeds that follow from the others, each with its value.
    pub dependent_speeds: Vec<(Variable, Id)>,
    coasting: Images,
    moving: Option<Images>,
    partials: FxHashMap<(Id, Frame), Images>,
    starting: Option<Images>,
}

impl Derivatives {
    pub fn new(graph: &mut Graph, coordinates: usize) -> Self {
        let mut rates = vec![(graph.variable(Variable::Time), Id::ONE)];
        rates.extend((0..coordinates).map(|coordinate| graph.leaves(coordinate)));
        let (coasting, partials) = (Images::of(graph, rates), FxHashMap::default());
        Self {
            coordinates,
            placements: Vec::new(),
            dependent_speeds: Vec::new(),
            coasting,
            moving: None,
            partials,
            starting: None,
        }
    }

    pub fn placements(&self) -> &[(Variable, Id)] {
        &self.placements
    }

    /// Records that the chart gives this coordinate this position.
    pub fn add_placement(&mut self, graph: &mut Graph, coordinate: usize, position: Id) {
        let speed = self.coasting_rate(graph, position);
        self.placements.extend([(Variable::Position(coordinate), position), (Variable::Speed(coordinate), speed)]);
    }

    /// The derivative by time with every speed held fixed.
    pub fn coasting_rate(&mut self, graph: &mut Graph, value: Id) -> Id {
        graph.derivative(value, &mut self.coasting)
    }

    /// The derivative by time along the motion; `None` until the accelerations are known.
    pub fn rate(&mut self, graph: &mut Graph, value: Id) -> Option<Id> {
        if !graph.uses(value, Uses::SPEED | Uses::MATRIX) {
            return Some(self.coasting_rate(graph, value));
        }
        Some(graph.derivative(value, self.moving.as_mut()?))
    }

    pub fn know_accelerations(&mut self, graph: &mut Graph, accelerations: &[Id]) {
        let mut rates = vec![(graph.variable(Variable::Time), Id::ONE)];
        for (coordinate, &acceleration) in accelerations.iter().enumerate() {
            let (position, speed) = graph.leaves(coordinate);
            rates.extend([(position, speed), (speed, acceleration)]);
        }
        self.moving = Some(Images::of(graph, rates));
    }

    pub fn partial(&mut self, graph: &mut Graph, value: Id, by: Id, frame: Frame) -> Id {
        if graph.as_variable(by).is_none() {
            return Id::UNDEFINED;
        }
        let images = self.partials.entry((by, frame)).or_insert_with(|| {
            let mut images = Images::of(graph, [(by, Id::ONE)]);
            let following = self.dependent_speeds.iter().filter(|_| frame == Frame::Independent);
            for &(variable, placed) in following.chain(self.placements.iter().filter(|_| frame != Frame::Model)) {
                let (leaf, slope) = (graph.variable(variable), graph.derivative(placed, &mut images));
                if leaf != by {
                    images.set(graph, leaf, slope);
                }
            }
            images
        });
        graph.derivative(value, images)
    }

    /// The value at t = 0.
    pub fn at_start(&mut self, graph: &mut Graph, value: Id) -> Id {
        let images = self.starting.get_or_insert_with(|| {
            let mut pairs = vec![(graph.variable(Variable::Time), Id::ZERO)];
            for index in 0..self.coordinates {
                pairs.push((graph.variable(Variable::Position(index)), graph.variable(Variable::StartPosition(index))));
                pairs.push((graph.variable(Variable::Speed(index)), graph.variable(Variable::StartSpeed(index))));
            }
            Images::of(graph, pairs)
        });
        graph.substitute(value, images)
    }
}
