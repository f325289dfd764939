//! The energies of the bodies, and the work of what acts on them.

use super::graph::{Id, Uses};
use super::mechanism::Mechanism;
use super::state::Variable;
use crate::expr::Function;
use crate::model::{Seat, Shape, Term, Turn};

type Rotation = [[Id; 3]; 3];

impl Mechanism<'_> {
    pub(super) fn kinetic(&mut self) -> Id {
        let mut doubled = Vec::new();
        for (index, body) in self.system.bodies.iter().enumerate() {
            let velocity: Vec<Id> = self.lower_all(&body.position).into_iter().map(|x| self.coasting_rate(x)).collect();
            doubled.push((self.lower(&body.mass), self.graph.dot(velocity.iter().map(|v| (*v, *v)))));
            let moments = match &body.shape {
                Shape::Point => Vec::new(),
                Shape::Planar { inertia, .. } => vec![self.lower(inertia)],
                Shape::Spatial { inertia, .. } => self.lower_all(inertia),
            };
            for (moment, spin) in moments.into_iter().zip(self.angular_velocity(index)) {
                doubled.push((moment, self.graph.mul(spin, spin)));
            }
        }
        let (half, doubled) = (self.graph.number((1, 2)), self.graph.dot(doubled));
        let further = self.total(&self.system.kinetic);
        self.graph.dot([(half, doubled), (further, Id::ONE)])
    }

    pub(super) fn potential(&mut self) -> Id {
        let gravity = self.lower_all(&self.system.gravity);
        let mut potential = self.total(&self.system.potential);
        for body in &self.system.bodies {
            let (mass, position) = (self.lower(&body.mass), self.lower_all(&body.position));
            let descent = self.graph.dot(gravity.iter().copied().zip(position));
            let work = self.graph.mul(mass, descent);
            potential = self.graph.sub(potential, work);
        }
        potential
    }

    pub(super) fn total(&mut self, terms: &[Term]) -> Id {
        let terms = self.lower_all(terms.iter().map(|term| &term.value));
        self.graph.sum(terms)
    }

    /// In body axes, read from the skew matrix Rᵀ R′.
    pub(super) fn angular_velocity(&mut self, body: usize) -> Vec<Id> {
        match &self.system.bodies[body].shape {
            Shape::Point => Vec::new(),
            Shape::Planar { angle, .. } => {
                let angle = self.lower(angle);
                vec![self.coasting_rate(angle)]
            }
            Shape::Spatial { rotation, .. } => {
                let rotation = self.rotation(rotation);
                let rates = rotation.map(|row| row.map(|entry| self.coasting_rate(entry)));
                let skew = |(i, j): (usize, usize)| self.graph.dot((0..3).map(|k| (rotation[k][i], rates[k][j])));
                [(2, 1), (0, 2), (1, 0)].map(skew).to_vec()
            }
        }
    }

    pub fn rotation(&mut self, turns: &[Turn]) -> Rotation {
        let identity: Rotation = [0, 1, 2].map(|i| [0, 1, 2].map(|j| if i == j { Id::ONE } else { Id::ZERO }));
        turns.iter().fold(identity, |so_far, turn| {
            let angle = self.lower(&turn.angle);
            let (cosine, sine) = (self.graph.call(Function::Cos, angle), self.graph.call(Function::Sin, angle));
            let (first, second) = ((turn.axis + 1) % 3, (turn.axis + 2) % 3);
            let mut factor = identity;
            (factor[first][first], factor[first][second]) = (cosine, self.graph.neg(sine));
            (factor[second][first], factor[second][second]) = (sine, cosine);
            so_far.map(|row| [0, 1, 2].map(|j| self.graph.dot((0..3).map(|k| (row[k], factor[k][j])))))
        })
    }

    /// Q for each coordinate of the model. Each force and torque acts through ∂(velocity)/∂q′.
    pub(super) fn applied_forces(&mut self) -> Vec<Id> {
        let minus_one = self.graph.number(-1);
        let mut by_position = vec![(self.potential(), minus_one)];
        let mut by_speed = vec![(self.total(&self.system.dissipation), minus_one)];
        for load in &self.system.loads {
            let value = self.lower_all(&load.value);
            match &load.on {
                Seat::Place(place) => by_position.extend(self.lower_all(place).into_iter().zip(value)),
                Seat::Rotation(body) => {
                    let in_body = match &self.system.bodies[*body].shape {
                        Shape::Spatial { rotation, .. } => {
                            let rotation = self.rotation(rotation);
                            let along =
                                |axis| self.graph.dot(rotation.iter().zip(&value).map(|(row, v)| (row[axis], *v)));
                            (0..3).map(along).collect()
                        }
                        _ => value,
                    };
                    by_speed.extend(self.angular_velocity(*body).into_iter().zip(in_body));
                }
            }
        }
        let mut forces = vec![Id::ZERO; self.system.coordinates.len()];
        for (weighted, kind) in [(by_position, Uses::POSITION), (by_speed, Uses::SPEED)] {
            for (coordinate, share) in self.slopes(&weighted, kind) {
                if let Some(force) = forces.get_mut(coordinate) {
                    *force = self.graph.add(*force, share);
                }
            }
        }
        forces
    }

    /// The gradient by the positions or by the speeds, by coordinate and in their order.
    pub(super) fn slopes(&mut self, weighted: &[(Id, Id)], kind: Uses) -> Vec<(usize, Id)> {
        let gradient = self.graph.gradient(weighted, kind);
        let by_coordinate = |(leaf, slope)| match self.graph.as_variable(leaf)? {
            Variable::Position(index) | Variable::Speed(index) => Some((index, slope)),
            _ => None,
        };
        gradient.into_iter().filter_map(by_coordinate).collect()
    }
}
