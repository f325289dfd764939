//! Spreads a system on a line over the plane, so that its bodies do not hide each other.

use glam::DVec3;

use super::kinematics::Pose;
use super::members::{Member, MemberKind, Members, Vertex};

/// The radius of a pulley, in units.
pub const PULLEY: f64 = 1.5;

/// How far each pose is to be drawn from where it is, and the unit that suits the result.
pub fn lay_out(members: &mut Members, poses: &[Vec<Pose>], gravity: f64, unit: f64) -> (Vec<DVec3>, f64) {
    let down = if gravity < 0.0 { -1.0 } else { 1.0 };
    let mut lanes = Lanes {
        poses,
        down,
        unit,
        offsets: vec![DVec3::ZERO; poses[0].len()],
        is_placed: vec![false; poses[0].len()],
        next: 0.0,
    };
    lanes.make_room_for_springs(members);
    lanes.raise_ground(members);
    let carries =
        |member: &Member, pose| member.vertices[1..member.vertices.len() - 1].iter().any(|own| own.pose == pose);
    let mut strings: Vec<usize> =
        (0..members.all.len()).filter(|own| members.all[*own].kind == MemberKind::String).collect();
    // A string that hangs from another comes after it.
    strings.sort_by_key(|own| members.all[*own].vertices.iter().all(|vertex| members.moves(vertex)));
    for &string in &strings {
        let vertices = &members.all[string].vertices;
        let ends = [vertices[0], vertices[vertices.len() - 1]].into_iter().filter(|end| members.moves(end));
        let holds_pulley =
            ends.into_iter().any(|end| strings.iter().any(|other| carries(&members.all[*other], end.pose)));
        lanes.place(members, string, lanes.unit * PULLEY * if holds_pulley { 1.8 } else { 1.0 });
    }
    // An anchor stands in the lane of what it holds.
    for place in 0..members.all.len() {
        if let (&[a, b], false) = (&members.all[place].vertices[..], strings.contains(&place))
            && let Some(end) = [a, b].iter().position(|own| !members.moves(own))
        {
            let lane = [b, a][end].pose.map_or(0.0, |pose| lanes.offsets[pose].y);
            members.all[place].vertices[end].shift.y = lane;
        }
    }
    (lanes.offsets, lanes.unit)
}

struct Lanes<'a> {
    poses: &'a [Vec<Pose>],
    /// The sense of gravity along the line, or else of the line itself.
    down: f64,
    unit: f64,
    offsets: Vec<DVec3>,
    is_placed: Vec<bool>,
    /// Where a string starts that shares nothing with those before it.
    next: f64,
}

impl Lanes<'_> {
    fn along(&self, vertex: &Vertex, frame: usize) -> f64 {
        vertex.shift.x + vertex.pose.map_or(0.0, |pose| self.poses[frame][pose].centre.x + self.offsets[pose].x)
    }

    /// Coordinates that count from where the springs are relaxed would put all bodies and walls in one place.
    fn make_room_for_springs(&mut self, members: &mut Members) {
        let is_short = |member: &Member| matches!(member.kind, MemberKind::Spring { has_length: false, .. });
        if !members.all.iter().any(is_short) {
            return;
        }
        let reach = self.poses.iter().flatten().fold(0.0, |most: f64, pose| most.max(pose.centre.x.abs()));
        let (count, spacing) = (members.bodies, self.down * if reach > 0.0 { 3.5 * reach } else { 1.0 });
        self.unit = spacing.abs() / if count > 2 { 6.0 } else { 7.5 };
        (0..count).for_each(|body| self.offsets[body].x = spacing * (body + 1) as f64);
        let mut has_wall = false;
        for place in 0..members.all.len() {
            let [a, b] = members.all[place].vertices[..] else { continue };
            let Some(end) = [a, b].iter().position(|own| !members.moves(own)) else { continue };
            let is_far = [b, a][end].pose == Some(count - 1) && (count > 1 || has_wall);
            members.all[place].vertices[end].shift.x = if is_far { spacing * (count + 1) as f64 } else { 0.0 };
            has_wall = true;
        }
    }

    /// A pulley that the file gives no place is at the origin, or as far above as its string needs.
    fn raise_ground(&self, members: &mut Members) {
        let strings = || members.all.iter().filter(|own| own.vertices.iter().any(|vertex| vertex.pose.is_none()));
        let vertices = || strings().flat_map(|own| &own.vertices);
        let room = vertices().fold(self.unit * PULLEY, |most, own| most.max(own.radius.abs())) + 2.5 * self.unit;
        let depths = vertices()
            .filter(|own| own.pose.is_some())
            .flat_map(|own| (0..self.poses.len()).map(|frame| self.down * self.along(own, frame)));
        let top = depths.fold(0.0, |top: f64, depth| top.min(depth - room));
        let ground = members.all.iter_mut().flat_map(|own| &mut own.vertices).filter(|own| own.pose.is_none());
        ground.for_each(|vertex| vertex.shift.x = self.down * top);
    }

    /// The string moves one lane across at each pulley where it turns back.
    fn place(&mut self, members: &mut Members, string: usize, radius: f64) {
        let mut vertices = members.all[string].vertices.clone();
        let along: Vec<f64> = vertices.iter().map(|own| self.along(own, 0)).collect();
        let (mut lane, mut across) = (0.0, Vec::new());
        for (place, vertex) in vertices.iter_mut().enumerate() {
            let arriving = (along[place] - along[place.saturating_sub(1)]).signum();
            let turns_back =
                place > 0 && along.get(place + 1).is_some_and(|next| (next - along[place]) * arriving < 0.0);
            // Across the line nothing is to scale, so a drum may be as large as a pulley.
            let drum = if vertex.radius == 0.0 { 0.0 } else { vertex.radius.abs().max(radius).copysign(vertex.radius) };
            let half = if turns_back { radius } else { drum * self.down };
            across.push(lane + half);
            (vertex.radius, lane) = (half * arriving, lane + 2.0 * half);
        }
        let is_drum = vertices.last().is_some_and(|own| own.radius != 0.0);
        let known = vertices.iter().zip(&across).find_map(|(vertex, across)| {
            vertex.pose.filter(|pose| self.is_placed[*pose]).map(|pose| self.offsets[pose].y - across)
        });
        let start = known.unwrap_or(if is_drum { -across[across.len() - 1] } else { self.next });
        for (vertex, across) in vertices.iter_mut().zip(across) {
            match vertex.pose.filter(|_| members.moves(vertex)) {
                Some(pose) if !self.is_placed[pose] => {
                    (self.offsets[pose].y, self.is_placed[pose]) = (start + across, true);
                    // A body that is a pulley hangs from its axle.
                    if vertex.radius != 0.0 && pose < members.bodies {
                        self.offsets[pose].x += self.down * (radius + 2.0 * self.unit);
                        vertex.shift.x -= self.down * (radius + 2.0 * self.unit);
                    }
                }
                Some(pose) => vertex.shift.y = start + across - self.offsets[pose].y,
                None => vertex.shift.y = start + across,
            }
        }
        self.next = if lane == 0.0 { self.next } else { self.next.max(start + lane + 4.0 * self.unit) };
        members.all[string].vertices = vertices;
    }
}
