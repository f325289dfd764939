//! The curve or the surface that a point is confined to, traced by virtual displacements.

use glam::DVec3;

use super::kinematics::{BodyPoint, Displacement};
use super::shapes::{Drawing, Path};
use super::survey::Survey;
use crate::expr::{BodyId, ConstraintId, Expr};
use crate::numeric::{Compiler, State};

/// In each direction.
const MOST_POINTS: usize = 200;
/// A curve is followed for this many times the size of the motion, in steps of at most this share of it.
const REACH: f64 = 14.0;
const STRIDE: f64 = 0.1;
/// The angle by which a step may miss its aim.
const MOST_BEND: f64 = 0.06;
const NET_LINES: usize = 10;
const NET_REACH: f64 = 1.6;
/// Each point of a moving guide is stored for each frame.
const MOST_MOVING_POINTS: usize = 400_000;

/// Which way to go on, among those in which a point can move.
#[derive(Clone, Copy, PartialEq)]
enum Heading {
    Along,
    Level,
    Steepest,
}

/// A direction in which the point can move, with the change of the coordinates for each unit of length.
type Way = (DVec3, Vec<f64>);

impl Survey<'_> {
    /// Whether the point keeps to a curve, or to a surface that is worth a net. The floor under a wheel is drawn
    /// anyway, and a moving net would be too large to store.
    pub(super) fn is_guided(&self, point: BodyPoint, dimensions: usize) -> bool {
        match self.ways(point, &self.neighbours[self.neighbours.len() / 2]).len() {
            1 => true,
            2 => dimensions == 3 && matches!(point, BodyPoint::Fixed(..)) && !self.is_driven,
            _ => false,
        }
    }

    /// False if the point is free in its space.
    pub(super) fn guide(&self, point: BodyPoint, drawing: &mut Drawing) -> bool {
        let start = &self.neighbours[self.neighbours.len() / 2];
        if !self.is_guided(point, drawing.dimensions) {
            return false;
        } else if self.ways(point, start).len() == 1 {
            drawing.guides.push(self.path(point, self.curve(point, start, Heading::Along)));
            return true;
        }
        for (across, along) in [(Heading::Steepest, Heading::Level), (Heading::Level, Heading::Steepest)] {
            let seeds = self.evenly(point, self.net_line(point, start, across));
            drawing.nets.extend(seeds.iter().map(|seed| self.path(point, self.net_line(point, seed, along))));
        }
        true
    }

    /// The curve on which a row vanishes, for a particle in the plane with a coordinate for each axis.
    pub(super) fn contour(&self, compiler: &mut Compiler, row: ConstraintId, body: BodyId) -> Option<Path> {
        let system = compiler.system;
        let [x, y] = system.incidence.cartesian(body)?[..] else { return None };
        let indices = [compiler.coordinate(x)?, compiler.coordinate(y)?];
        let tape = compiler.tape([&system.constraints[row].function, &Expr::jacobian(row, x), &Expr::jacobian(row, y)]);
        // Newton's method along the gradient, which it also gives.
        let settled = |point: DVec3| {
            (0..12).try_fold((point, DVec3::ZERO), |(point, _), _| {
                let mut state = self.frames[0].clone();
                (state.positions[indices[0]], state.positions[indices[1]]) = (point.x, point.y);
                let values = tape.run(&state);
                let gradient = DVec3::new(*values.get(1), *values.get(2), 0.0);
                Some((point - gradient * *values.get(0) / gradient.length_squared(), gradient))
                    .filter(|own| own.0.is_finite())
            })
        };
        let (start, stride) = (settled(self.poses[0][body.index()].centre)?, 0.04 * self.size);
        let branch = |sense: f64| {
            let next = |(point, gradient): &(DVec3, DVec3)| {
                settled(*point + sense * stride * DVec3::Z.cross(*gradient).try_normalize()?)
            };
            let points = std::iter::successors(Some(start), next).map(|own| own.0).take(MOST_POINTS).enumerate();
            points
                .take_while(|(count, own)| *count < 4 || own.distance(start.0) > stride)
                .map(|own| vec![own.1])
                .collect::<Path>()
        };
        let ahead = branch(1.0);
        let is_closed = ahead.len() > 4 && ahead[ahead.len() - 1][0].distance(start.0) < 2.5 * stride;
        Some(if is_closed {
            [ahead, vec![vec![start.0]]].concat()
        } else {
            branch(-1.0).into_iter().skip(1).rev().chain(ahead).collect()
        })
    }

    /// At right angles to each other. A contact moves as the centre of its wheel does.
    fn ways(&self, point: BodyPoint, state: &State<f64>) -> Vec<Way> {
        let arm = if let BodyPoint::Fixed(_, arm) = point { arm } else { DVec3::ZERO };
        // The displacement that moves the point most leads, so that the rest of the mechanism is stirred least.
        let effect = |it: &Displacement| {
            it.poses[point.body()].velocity_of(arm).length() / it.change.iter().fold(0.0, |sum: f64, it| sum.hypot(*it))
        };
        let (mut displacements, mut ways) = (self.kinematics.displacements(state), Vec::<Way>::new());
        displacements.sort_by(|a, b| effect(b).total_cmp(&effect(a)));
        for Displacement { mut change, poses } in displacements {
            let whole = poses[point.body()].velocity_of(arm);
            let mut rest = whole;
            for (direction, known) in &ways {
                let share = rest.dot(*direction);
                rest -= share * *direction;
                change.iter_mut().zip(known).for_each(|(own, known)| *own -= share * known);
            }
            if rest.length() > 1e-6 * whole.length() {
                ways.push((rest.normalize(), change.into_iter().map(|own| own / rest.length()).collect()));
            }
        }
        ways
    }

    /// Through the state, as far as it goes in both directions.
    fn curve(&self, point: BodyPoint, state: &State<f64>, heading: Heading) -> Vec<State<f64>> {
        let (ahead, is_closed) = self.branch(point, state, heading, 1.0);
        let behind = if is_closed { Vec::new() } else { self.branch(point, state, heading, -1.0).0 };
        behind.into_iter().rev().chain([state.clone()]).chain(ahead).collect()
    }

    /// The states after this one, and whether they come back to it.
    fn branch(&self, point: BodyPoint, start: &State<f64>, heading: Heading, sense: f64) -> (Vec<State<f64>>, bool) {
        let origin = self.kinematics.position(point, start);
        let (mut states, mut position, mut last) = (Vec::new(), origin, None);
        let (mut stride, mut length) = (STRIDE * self.size, 0.0);
        while states.len() < MOST_POINTS && length < REACH * self.size && stride > 1e-5 * self.size {
            let state = states.last().unwrap_or(start);
            let Some((direction, change)) = self.way(point, state, heading) else { break };
            let sense = last.map_or(sense, |last: DVec3| last.dot(direction).signum());
            let next = self.stepped(point, state, heading, (direction, change), sense * stride);
            let next = next.map(|next| (self.kinematics.position(point, &next) - position, next));
            let keeps_aim = |step: &DVec3| {
                let passes_summit =
                    last.is_some_and(|last| last.dot(self.up) * step.dot(self.up) < -1e-12 * stride * stride);
                !(heading == Heading::Steepest && passes_summit)
                    && step.angle_between(sense * direction) < MOST_BEND
                    && (0.1..4.0).contains(&(step.length() / stride))
            };
            let Some((step, next)) = next.filter(|(step, _)| keeps_aim(step)) else {
                stride /= 2.0;
                continue;
            };
            (position, length, last) = (position + step, length + step.length(), Some(step));
            if states.len() > 8 && position.distance(origin) < step.length() {
                states.extend([next, start.clone()]);
                return (states, true);
            }
            states.push(next);
            stride = (stride * 1.3).min(STRIDE * self.size.max(position.distance(origin)));
        }
        (states, false)
    }

    /// On a surface the direction is taken halfway, or a level line would spiral.
    fn stepped(
        &self,
        point: BodyPoint,
        state: &State<f64>,
        heading: Heading,
        way: Way,
        stride: f64,
    ) -> Option<State<f64>> {
        let (direction, change) = way;
        if heading != Heading::Level {
            return self.kinematics.displaced(state, &change, stride);
        }
        let (halfway, change) = self.way(point, &self.kinematics.displaced(state, &change, stride / 2.0)?, heading)?;
        self.kinematics.displaced(state, &change, stride * halfway.dot(direction).signum())
    }

    fn way(&self, point: BodyPoint, state: &State<f64>, heading: Heading) -> Option<Way> {
        let mut ways = self.ways(point, state);
        let [(first, first_change), (second, second_change)] = &ways[..] else {
            return ways.pop().filter(|_| heading == Heading::Along);
        };
        let normal = first.cross(*second);
        let level = Some(normal.cross(self.up)).filter(|level| level.length() > 1e-9);
        let level = level.unwrap_or_else(|| self.up.any_orthonormal_vector()).normalize();
        let direction = if heading == Heading::Level { level } else { normal.cross(level) };
        let blend = |(a, b): (&f64, &f64)| a * direction.dot(*first) + b * direction.dot(*second);
        Some((direction, first_change.iter().zip(second_change).map(blend).collect()))
    }

    /// A curve that does not close is cut to the part of it that is near the motion.
    fn net_line(&self, point: BodyPoint, state: &State<f64>, heading: Heading) -> Vec<State<f64>> {
        let curve = self.curve(point, state, heading);
        let (start, reach) = (self.kinematics.position(point, &self.frames[0]), NET_REACH * self.size);
        let is_far = |state: &State<f64>| self.kinematics.position(point, state).distance(start) > reach;
        match curve.first() == curve.last() {
            true => curve,
            false => curve.split(is_far).max_by_key(|run| run.len()).unwrap_or_default().to_vec(),
        }
    }

    /// Some of the states, about evenly spaced along their curve.
    fn evenly(&self, point: BodyPoint, curve: Vec<State<f64>>) -> Vec<State<f64>> {
        let placed: Vec<_> = curve.into_iter().map(|state| (self.kinematics.position(point, &state), state)).collect();
        let gap = placed.windows(2).map(|pair| pair[0].0.distance(pair[1].0)).sum::<f64>() / NET_LINES as f64;
        let (mut chosen, mut due) = (Vec::new(), gap / 2.0);
        for pair in placed.windows(2) {
            due -= pair[0].0.distance(pair[1].0);
            if due <= 0.0 {
                due += gap;
                chosen.push(pair[1].1.clone());
            }
        }
        chosen
    }

    fn path(&self, point: BodyPoint, states: Vec<State<f64>>) -> Path {
        if !self.is_driven {
            return states.iter().map(|state| vec![self.kinematics.position(point, state)]).collect();
        }
        let every = (states.len() * self.frames.len()).div_ceil(MOST_MOVING_POINTS);
        let mut states: Vec<_> = states.iter().step_by(every).chain(states.last()).cloned().collect();
        let mut path: Path = vec![Vec::new(); states.len()];
        for frame in self.frames {
            self.kinematics.carry(&mut states, frame.time);
            path.iter_mut().zip(&states).for_each(|(track, state)| track.push(self.kinematics.position(point, state)));
        }
        path
    }
}
