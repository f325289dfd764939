//! The energies of the bodies, and the work of what acts on them.

use super::lowering::Compiler;
use crate::expr::quantity::{Attitude, Energy};
use crate::expr::{Expr, Function, Name};
use crate::model::{Body, LoadTarget, System, Term, Turn};
use crate::numeric::graph::{Id, Uses, Variable};

type Rotation = [[Id; 3]; 3];

fn identity() -> Rotation {
    [0, 1, 2].map(|i| [0, 1, 2].map(|j| if i == j { Id::ONE } else { Id::ZERO }))
}

impl Compiler<'_> {
    pub(in crate::numeric) fn kinetic(&mut self, system: &System) -> Id {
        let mut doubled = Vec::new();
        for body in &system.bodies {
            let velocity: Vec<Id> = self.lower_all(&body.position).into_iter().map(|x| self.coasting_rate(x)).collect();
            doubled.push((self.lower(&body.mass), self.graph.dot(velocity.iter().map(|v| (*v, *v)))));
            let spin = body.attitude().map(|attitude| self.angular_velocity(&attitude)).unwrap_or_default();
            for (row, column, entry) in body.shape.inertia() {
                doubled.push((self.lower(entry), self.graph.mul(spin[row], spin[column])));
            }
        }
        let (half, doubled) = (self.graph.number((1, 2)), self.graph.dot(doubled));
        let further = self.total(&system.kinetic);
        self.graph.dot([(half, doubled), (further, Id::ONE)])
    }

    /// K, and what the file adds to the Lagrangian.
    pub(in crate::numeric) fn inertial_energy(&mut self) -> Id {
        let (kinetic, further) = (self.lower(&Expr::quantity(Energy::Kinetic)), self.total(&self.system.lagrangian));
        self.graph.add(kinetic, further)
    }

    /// The mass, the position, the velocity and the velocity of the matter exchanged, of each particle that has one.
    fn exchanges(&mut self) -> Vec<(Id, [Vec<Id>; 3])> {
        let system = self.system;
        let own = |body: &Body| {
            let (matter, position) = (self.lower_all(body.exchange.as_ref()?), self.lower_all(&body.position));
            let velocity = position.iter().map(|own| self.coasting_rate(*own)).collect();
            Some((self.lower(&body.mass), [position, velocity, matter]))
        };
        system.bodies.iter().filter_map(own).collect()
    }

    /// For the matter that is exchanged, Lagrange's equations have m′ v − ½ v² ∇m too much. As weights of gradients.
    pub(super) fn excess_inertia(&mut self) -> Vec<(Id, Id)> {
        let mut weighted = Vec::new();
        for (mass, [position, velocity, _]) in self.exchanges() {
            let (gain, square, factor) =
                (self.coasting_rate(mass), self.graph.inner(&velocity, &velocity), self.graph.number((-1, 2)));
            weighted.extend(position.into_iter().zip(self.graph.multiple(gain, &velocity)));
            weighted.push((mass, self.graph.mul(factor, square)));
        }
        weighted
    }

    /// From the axes that the turns give to those of space.
    pub(in crate::numeric) fn in_space(&mut self, turns: &[Turn], vector: &[Id]) -> Vec<Id> {
        self.rotation(turns)[..vector.len()].iter().map(|row| self.graph.inner(row, vector)).collect()
    }

    pub(in crate::numeric) fn in_axes(&mut self, turns: &[Turn], vector: &[Id]) -> Vec<Id> {
        let rotation = self.rotation(turns);
        (0..vector.len()).map(|axis| self.graph.inner(&rotation.map(|row| row[axis]), vector)).collect()
    }

    /// The velocity of the point at `at` of what moves with `origin` and turns so: its coordinates in those axes stay.
    pub(in crate::numeric) fn carried(&mut self, origin: &[Expr], turns: &[Turn], at: &[Id]) -> Vec<Id> {
        let origin = self.lower_all(origin);
        let arm = self.graph.difference(at, &origin);
        // A wheel's angle would otherwise stand in its equations, and its fast sines would set the step.
        if let [x, y] = arm[..] {
            let angles = self.lower_all(turns.iter().flat_map(Turn::parts));
            let angle = self.graph.sum(angles);
            let (spin, minus_y) = (self.coasting_rate(angle), self.graph.neg(y));
            let drift: Vec<Id> = origin.into_iter().map(|own| self.coasting_rate(own)).collect();
            return drift
                .into_iter()
                .zip([minus_y, x])
                .map(|(drift, across)| self.graph.dot([(drift, Id::ONE), (spin, across)]))
                .collect();
        }
        let (fixed, rotation) = (self.in_axes(turns, &arm), self.rotation(turns));
        let along = |(row, origin): (&[Id; 3], Id)| {
            let (change, drift) = (row.map(|entry| self.coasting_rate(entry)), self.coasting_rate(origin));
            let swept = self.graph.inner(&change, &fixed);
            self.graph.add(drift, swept)
        };
        rotation.iter().zip(origin).map(along).collect()
    }

    pub(in crate::numeric) fn potential(&mut self, system: &System) -> Id {
        let gravity = self.lower_all(&system.gravity);
        let mut potential = self.total(&system.potential);
        for body in &system.bodies {
            let (mass, position) = (self.lower(&body.mass), self.lower_all(&body.position));
            let descent = self.graph.dot(gravity.iter().copied().zip(position));
            let work = self.graph.mul(mass, descent);
            potential = self.graph.sub(potential, work);
        }
        potential
    }

    pub(in crate::numeric) fn total(&mut self, terms: &[Term]) -> Id {
        let terms = self.lower_all(terms.iter().map(|term| &term.value));
        self.graph.sum(terms)
    }

    pub(in crate::numeric) fn angular_velocity(&mut self, attitude: &Attitude) -> Vec<Id> {
        self.turning(attitude, Self::coasting_rate)
    }

    /// In body axes, read from the skew matrix Rᵀ δR, for any derivative δ.
    pub(in crate::numeric) fn turning(&mut self, attitude: &Attitude, change: impl Fn(&mut Self, Id) -> Id) -> Vec<Id> {
        if let Some(angle) = attitude.angle() {
            let angle = self.lower(angle);
            return vec![change(self, angle)];
        }
        let rotation = self.rotation(&attitude.turns);
        let changes = rotation.map(|row| row.map(|entry| change(self, entry)));
        let skew = |(i, j): (usize, usize)| self.graph.dot((0..3).map(|k| (rotation[k][i], changes[k][j])));
        [(2, 1), (0, 2), (1, 0)].map(skew).to_vec()
    }

    pub fn rotation(&mut self, turns: &[Turn]) -> Rotation {
        turns.iter().fold(identity(), |so_far, turn| {
            let factor = self.factor(turn);
            so_far.map(|row| [0, 1, 2].map(|j| self.graph.dot((0..3).map(|k| (row[k], factor[k][j])))))
        })
    }

    fn factor(&mut self, turn: &Turn) -> Rotation {
        let (parts, graph, mut factor) = (self.lower_all(turn.parts()), &mut self.graph, identity());
        if let Turn::About { axis, .. } = turn {
            let (cosine, sine) = match graph.right_angles(parts[0]) {
                Some(count) => {
                    let sines = [0, 1, 0, -1];
                    (graph.number(sines[(count + 1) % 4]), graph.number(sines[count]))
                }
                None => (graph.call(Function::Cos, parts[0]), graph.call(Function::Sin, parts[0])),
            };
            let (first, second) = ((axis + 1) % 3, (axis + 2) % 3);
            (factor[first][first], factor[first][second]) = (cosine, graph.neg(sine));
            (factor[second][first], factor[second][second]) = (sine, cosine);
            return factor;
        }
        let (two, square) = (graph.number(2), graph.inner(&parts, &parts));
        let scale = graph.div(two, square);
        for axis in 0..3 {
            let (first, second) = ((axis + 1) % 3, (axis + 2) % 3);
            let (a, b) = (parts[first + 1], parts[second + 1]);
            let (rest, even, odd) =
                (graph.inner(&[a, b], &[a, b]), graph.mul(a, b), graph.mul(parts[0], parts[axis + 1]));
            let entries = [rest, graph.sub(even, odd), graph.add(even, odd)];
            let [rest, above, below] = entries.map(|own| graph.mul(scale, own));
            (factor[axis][axis], factor[first][second], factor[second][first]) =
                (graph.sub(Id::ONE, rest), above, below);
        }
        factor
    }

    /// The applied forces, as the weights of gradients by position and by speed. They act on this reading of the system.
    pub(in crate::numeric) fn virtual_work(&mut self, system: &System) -> [Vec<(Id, Id)>; 2] {
        let minus_one = self.graph.number(-1);
        let mut by_position = vec![(self.potential(system), minus_one)];
        let mut by_speed = vec![(self.total(&system.dissipation), minus_one)];
        for (load, own) in system.loads.iter().zip(&self.system.loads) {
            let value = self.lower_all(&own.value);
            match &load.on {
                LoadTarget::Position(point) => by_position.extend(self.lower_all(point).into_iter().zip(value)),
                LoadTarget::Velocity(velocity) => by_speed.extend(self.lower_all(velocity).into_iter().zip(value)),
                LoadTarget::Rotation(turns) => {
                    let attitude = Attitude { name: Name::new("·"), turns: turns.clone(), is_planar: false };
                    by_speed.extend(self.angular_velocity(&attitude).into_iter().zip(self.in_axes(turns, &value)));
                }
            }
        }
        [by_position, by_speed]
    }

    /// Q for each coordinate of the model. Each force and torque acts through ∂(velocity)/∂q′.
    pub(in crate::numeric) fn applied_forces(&mut self) -> Vec<Id> {
        let [mut by_position, by_speed] = self.virtual_work(self.system);
        let gravity = self.lower_all(&self.system.gravity);
        for (mass, [position, velocity, matter]) in self.exchanges() {
            // Its weight is m g, and not the gradient of its potential.
            let descent = self.graph.inner(&gravity, &position);
            by_position.push((mass, self.graph.neg(descent)));
            let (gain, relative) = (self.coasting_rate(mass), self.graph.difference(&matter, &velocity));
            by_position.extend(position.into_iter().zip(self.graph.multiple(gain, &relative)));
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
    pub(in crate::numeric) fn slopes(&mut self, weighted: &[(Id, Id)], kind: Uses) -> Vec<(usize, Id)> {
        let gradient = self.graph.gradient(weighted, kind);
        let by_coordinate = |(leaf, slope)| match self.graph.as_variable(leaf)? {
            Variable::Position(index) | Variable::Speed(index) => Some((index, slope)),
            _ => None,
        };
        gradient.into_iter().filter_map(by_coordinate).collect()
    }
}
