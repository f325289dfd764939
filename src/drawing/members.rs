//! The rods, strings and springs of a system: its parts, and those that its equations and potentials show.

use glam::DVec3;

use crate::expr::quantity::Subject;
use crate::expr::{BodyId, ConstraintId, Expr, Frame, Kind, Name};
use crate::model::{Body, Constraint, ConstraintKind, Field, PartKind, System, mentions, separation, squares};
use crate::numeric::{Compiler, State};

#[derive(Clone, Debug, PartialEq)]
pub enum MemberKind {
    Rod,
    String,
    /// On a line, one that is relaxed where its ends meet stands for a spring of some length.
    Spring {
        stiffness: Expr,
        damping: Expr,
        has_length: bool,
    },
    Torsion {
        stiffness: Expr,
    },
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Vertex {
    /// The place among the poses of what it goes with; `None` for the ground.
    pub pose: Option<usize>,
    pub shift: DVec3,
    /// Of a pulley or a drum there. It is positive if that lies to the left of the string.
    pub radius: f64,
}

#[derive(Clone, Debug)]
pub struct Member {
    pub kind: MemberKind,
    pub vertices: Vec<Vertex>,
}

#[derive(Default)]
pub struct Members {
    /// The massless points, whose poses follow those of the bodies.
    pub points: Vec<Vec<Expr>>,
    /// For each of those, whether a coordinate moves it.
    moves: Vec<bool>,
    /// The poses of the origins of frames and of pins, each with the bodies that it is a point of.
    pub hinges: Vec<(usize, Vec<usize>)>,
    pub all: Vec<Member>,
    /// The rows that have become members.
    pub rows: Vec<ConstraintId>,
    pub bodies: usize,
}

impl Vertex {
    pub fn at(pose: usize) -> Self {
        Self { pose: Some(pose), ..Self::default() }
    }
}

/// The rows on positions that are no part's, each the whole of its statement.
pub fn bare_rows(system: &System) -> impl Iterator<Item = (ConstraintId, &Constraint)> {
    let is_bare = |row: &Constraint| {
        let is_of_part = |kind: &Kind| matches!(kind.as_quantity(), Some(crate::expr::Quantity::Parts(_)));
        row.component.is_none() && row.kind != ConstraintKind::Velocity && !row.function.contains(is_of_part)
    };
    system.constraints.iter_enumerated().filter(move |(_, row)| is_bare(row))
}

pub fn bodies_in(system: &System, id: ConstraintId) -> Vec<BodyId> {
    let subjects = system.incidence.subjects(id, &system.constraints[id].by_name).into_iter();
    subjects.filter_map(|own| if let Subject::Body(body) = own { Some(body) } else { None }).collect()
}

impl Members {
    pub fn read(compiler: &mut Compiler, state: &State<f64>) -> Self {
        let system = compiler.system;
        let mut own = Self { bodies: system.bodies.len(), ..Self::default() };
        for part in &system.parts {
            match &part.kind {
                PartKind::Rod(link) => own.add(system, MemberKind::Rod, &link.points),
                PartKind::String(link) => own.add(system, MemberKind::String, &link.points),
                PartKind::Spring(spring) if part.field(Field::Angle).is_some() => {
                    let (kind, twisted) =
                        (MemberKind::Torsion { stiffness: spring.stiffness.clone() }, system.bodies_named_by(part));
                    let angles = system.coordinates_in([&spring.ends[1][0]]);
                    let is_swung =
                        |body: &Body| angles.iter().all(|name| body.position.iter().any(|it| mentions(it, name)));
                    let body = twisted.last().copied().or_else(|| system.bodies.position(is_swung));
                    own.all.extend(body.map(|body| Member { kind, vertices: vec![Vertex::at(body.index())] }));
                }
                PartKind::Spring(spring) => {
                    let (stiffness, damping) = (spring.stiffness.clone(), spring.damping.clone());
                    own.add(
                        system,
                        MemberKind::Spring { stiffness, damping, has_length: !spring.length.is_integer(0) },
                        &spring.ends,
                    );
                }
                PartKind::Frame(pose) if system.dimension() > 1 => {
                    let parent = part.field(Field::On).and_then(Expr::as_symbol);
                    let bodies = parent.into_iter().chain([&part.name]).filter_map(|name| system.body_with_axes(name));
                    own.add_hinge(system, &pose.centre, bodies);
                    // A frame that carries another and no body is a light link.
                    if let Some((_, parent)) = parent
                        .filter(|name| system.body_with_axes(name).is_none())
                        .and_then(|name| system.frame(name))
                        .filter(|own| own.1.centre != pose.centre)
                    {
                        own.add(system, MemberKind::Rod, &[parent.centre.clone(), pose.centre.clone()]);
                    }
                }
                PartKind::Contact { touch, .. } => drop(own.pose_of(system, &touch.of.centre)),
                _ => {}
            }
        }
        for (id, row) in bare_rows(system) {
            if own.add_crank(system, id, row).or_else(|| own.add_on_line(compiler, state, id, row)).is_some() {
                own.rows.push(id);
            }
        }
        for pin in system
            .constraints
            .iter()
            .filter(|row| row.component == Some(1))
            .filter_map(|row| system.pins_of(row))
            .flatten()
        {
            own.add_hinge(system, &pin.at, [pin.body]);
        }
        own.add_springs(compiler, state);
        own
    }

    /// Whether a coordinate moves it.
    pub fn moves(&self, vertex: &Vertex) -> bool {
        vertex.pose.is_some_and(|pose| pose < self.bodies || self.moves[pose - self.bodies])
    }

    pub fn at(&self, pose: usize) -> impl Iterator<Item = &Member> {
        self.all.iter().filter(move |member| member.vertices.iter().any(|vertex| vertex.pose == Some(pose)))
    }

    fn pose_of(&mut self, system: &System, point: &[Expr]) -> usize {
        let body = system.bodies.iter().position(|body| body.position == point);
        body.or(self.points.iter().position(|own| own == point).map(|place| self.bodies + place)).unwrap_or_else(|| {
            self.moves.push(point.iter().any(|own| !system.coordinates_in([own]).is_empty()));
            self.points.push(point.to_vec());
            self.bodies + self.points.len() - 1
        })
    }

    fn add_hinge(&mut self, system: &System, point: &[Expr], bodies: impl IntoIterator<Item = BodyId>) {
        let pose = self.pose_of(system, point);
        self.hinges.push((pose, bodies.into_iter().map(BodyId::index).collect()));
    }

    /// Whether the file has said what holds it, by declaring it as a frame or on one.
    pub fn is_mounted(&self, system: &System, pose: usize) -> bool {
        let is_on = |body: &Body| body.on.is_some() && body.attitude().is_some();
        system.bodies.get(pose).map_or_else(|| self.hinges.iter().any(|own| own.0 == pose), is_on)
    }

    fn add(&mut self, system: &System, kind: MemberKind, points: &[Vec<Expr>]) {
        let vertices = points.iter().map(|point| Vertex::at(self.pose_of(system, point))).collect();
        self.all.push(Member { kind, vertices });
    }

    /// A fixed distance from one body to a point that other coordinates move, as from a piston to the pin of its crank.
    fn add_crank(&mut self, system: &System, id: ConstraintId, row: &Constraint) -> Option<()> {
        let [body] = bodies_in(system, id)[..] else { return None };
        let position = &system.bodies[body].position;
        let is_its_own =
            |name: &Name| position.iter().chain(system.bodies[body].shape.angles()).any(|own| mentions(own, name));
        if row.kind != ConstraintKind::Position || system.incidence.row_coordinates(id).iter().all(is_its_own) {
            return None;
        }
        self.add(system, MemberKind::Rod, &[far_end(position, &row.function)?, position.clone()]);
        Some(())
    }

    /// A sum of lengths that is fixed is a string over pulleys, a difference is a rod, and a length that goes with an
    /// angle is wound on a drum.
    fn add_on_line(
        &mut self,
        compiler: &mut Compiler,
        state: &State<f64>,
        id: ConstraintId,
        row: &Constraint,
    ) -> Option<()> {
        let (system, names) = (compiler.system, compiler.system.incidence.row_coordinates(id));
        let slopes = constant_slopes(compiler, state, &row.function, &names.iter().collect::<Vec<_>>())?;
        let least = slopes.iter().fold(f64::INFINITY, |least, own| least.min(own.0.abs()));
        if system.dimension() != 1 || names.len() < 2 || least == 0.0 {
            return None;
        }
        let is_body = |name: &Name| system.bodies.iter().any(|body| body.position == [Expr::symbol(name)]);
        let mut vertex = |place: usize| Vertex::at(self.pose_of(system, &[Expr::symbol(&names[place])]));
        if let ([a, b], Some(end)) = (&slopes[..], names.iter().position(is_body))
            && !(a.1 && b.1)
            && !is_body(&names[1 - end])
        {
            let (drum, end) = (Vertex { radius: slopes[1 - end].0 / slopes[end].0, ..Vertex::default() }, vertex(end));
            self.all.push(Member { kind: MemberKind::String, vertices: vec![end, drum] });
            return Some(());
        }
        let sense = slopes.iter().find(|own| own.0.abs() == least)?.0;
        let mut with = |share: f64| -> Vec<Vertex> {
            (0..names.len())
                .filter(|place| slopes[*place].1 && slopes[*place].0 == share * sense)
                .map(&mut vertex)
                .collect()
        };
        let (ends, opposite, loops, carriers, ground) =
            (with(1.0), with(-1.0), with(2.0), with(-2.0), Vertex::default());
        if ends.len() + opposite.len() + loops.len() + carriers.len() < names.len() {
            return None;
        }
        let hung = loops.iter().flat_map(|own| [ground, *own]).chain([ground]);
        let (kind, vertices) = match (&ends[..], &opposite[..], &carriers[..]) {
            ([a], [b], []) if loops.is_empty() && row.kind == ConstraintKind::Position => {
                (MemberKind::Rod, vec![*a, *b])
            }
            ([a, b], [], [over]) if loops.is_empty() => (MemberKind::String, vec![*a, *over, *b]),
            ([a], [], []) => (MemberKind::String, hung.chain([*a]).collect()),
            ([a, b], [], []) => (MemberKind::String, [*a].into_iter().chain(hung).chain([*b]).collect()),
            _ => return None,
        };
        self.all.push(Member { kind, vertices });
        Some(())
    }

    /// A potential that is the square of a stretch is that of a spring.
    fn add_springs(&mut self, compiler: &mut Compiler, state: &State<f64>) {
        let system = compiler.system;
        let terms = system.potential.iter().filter(|term| system.parts.iter().all(|part| part.span != term.span));
        let varies = |factor: &Expr| !system.coordinates_in([factor]).is_empty();
        for square in terms.flat_map(|term| squares(&term.value, varies)).filter(|own| own.number > 0) {
            let names = system.coordinates_in([&square.base]);
            let is_moved =
                |position: &&Vec<Expr>| names.iter().any(|name| position.iter().any(|own| mentions(own, name)));
            let ends: Vec<&Vec<Expr>> = system.bodies.iter().map(|body| &body.position).filter(is_moved).collect();
            let is_linear = constant_slopes(compiler, state, &square.base, &names).is_some();
            let origin = vec![Expr::number(0); system.dimension()];
            let ends = match ends[..] {
                _ if system.dimension() == 1 && !is_linear => continue,
                [a, b] => [a.clone(), b.clone()],
                [own] if system.dimension() == 1 || is_linear && is_radial(compiler, state, own, &names) => {
                    [origin, own.clone()]
                }
                [own] => match far_end(own, &square.base) {
                    Some(anchor) => [anchor, own.clone()],
                    None => continue,
                },
                _ => continue,
            };
            let at_origin = State { positions: vec![0.0; state.positions.len()], time: 0.0, ..state.clone() };
            let has_length = *compiler.tape([&square.base]).run(&at_origin).get(0) != 0.0;
            // Only where the term is half of one name times the square of a length is that name the stiffness.
            let is_plain = square.number == rug::Rational::from((1, 2)) && square.factors.len() == 1;
            let stiffness = if is_plain { square.factors[0].clone() } else { Expr::number(0) };
            self.add(system, MemberKind::Spring { stiffness, damping: Expr::number(0), has_length }, &ends);
        }
    }
}

/// The derivative by each coordinate, with whether it is a mere number; `None` if one of them varies.
fn constant_slopes(compiler: &mut Compiler, state: &State<f64>, of: &Expr, by: &[&Name]) -> Option<Vec<(f64, bool)>> {
    let slope = |name: &&Name| {
        let slope = of.clone().partial(Expr::symbol(name), Frame::Model);
        let node = compiler.lower(&slope);
        let variables = compiler.graph.variables_in([node]);
        let is_constant = !variables.iter().any(|own| own.is_position());
        is_constant.then(|| (*compiler.tape([&slope]).run(state).get(0), variables.is_empty()))
    };
    by.iter().map(slope).collect()
}

/// Whether the one coordinate is the distance of the position from the origin.
fn is_radial(compiler: &mut Compiler, state: &State<f64>, position: &[Expr], names: &[&Name]) -> bool {
    let [name] = names else { return false };
    let tape = compiler.tape(position.iter().chain([&Expr::symbol(name)]));
    let mut values: Vec<f64> = tape.run(state).outputs().copied().collect();
    let distance = values.pop().unwrap_or_default().abs();
    (super::vector(values).length() - distance).abs() < 1e-9 * distance
}

/// The point whose distance from this position the expression is written with.
fn far_end(position: &[Expr], function: &Expr) -> Option<Vec<Expr>> {
    let mut bases = separation(function)?;
    let mut end: Vec<Expr> = (0..bases.len().max(position.len()))
        .map(|axis| position.get(axis).cloned().unwrap_or(Expr::number(0)))
        .collect();
    let mut free = Vec::new();
    for (axis, component) in end.iter_mut().enumerate() {
        let name = position.get(axis).and_then(Expr::as_symbol);
        match name.and_then(|name| bases.iter().position(|base| mentions(base, name))) {
            Some(place) => {
                let base = bases.remove(place);
                *component = component.clone() - base.clone() / base.partial(component.clone(), Frame::Model);
            }
            None => free.push(component),
        }
    }
    let is_placed = free.len() < position.len().max(2) && bases.len() <= free.len();
    free.into_iter().zip(bases).for_each(|(component, base)| *component = component.clone() + base);
    is_placed.then_some(end)
}
