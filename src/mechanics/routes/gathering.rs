//! The forces on one body as they are gathered, and the applied ones among them.

use crate::derivation::{Force, ForceLabel, ForceTerm, Source, resultant};
use crate::diagnostic::Span;
use crate::expr::quantity::{Energy, Location, Momenta, Reactions, Subject, Variation};
use crate::expr::{BodyId, Expr, Frame, Function, Kind, Name, Quantity};
use crate::mechanics::failure::Outcome;
use crate::mechanics::kinematics::Evaluate;
use crate::mechanics::kinematics::vectors::{Vector, cross, minus, rate, scaled};
use crate::mechanics::quantities::gradient_length;
use crate::mechanics::writing::Writer;
use crate::model::{Body, LoadTarget, PartKind, Shape, System, mentions};

pub struct Gathering<'a> {
    pub system: &'a System,
    pub id: BodyId,
    pub body: &'a Body,
    /// Those that move it and not the body that it is placed from.
    pub coordinates: Vec<&'a Name>,
    pub forces: Vec<Force>,
    /// Of the statements whose forces are among them.
    pub counted: Vec<Span>,
    pub is_lumped: bool,
    /// Whether anything but its forces may do work along its coordinates.
    pub has_other_work: bool,
}

pub fn one() -> Expr {
    Expr::number(1)
}

pub fn components(quantity: impl Into<Quantity> + Clone, count: usize) -> Vector {
    (0..count).map(|axis| Expr::component(quantity.clone(), axis)).collect()
}

/// A rate of the body's angular momentum about its centre, in the axes of space.
pub fn turning_inertia(system: &System, id: BodyId) -> Vector {
    let body = &system.bodies[id];
    let count = if body.attitude().is_none() || body.position.len() == 1 { 0 } else { 2 * body.position.len() - 3 };
    rate(&components(Momenta::Angular { of: Some(id), about: Location(body.position.clone()) }, count))
}

/// The moment about a centre of a force at a point: a scalar in the plane.
pub fn lever(centre: &[Expr], at: &[Expr], force: &[Expr]) -> Vector {
    let whole = if at == centre { vec![Expr::number(0); 3] } else { cross(&minus(at, centre), force) };
    whole[[3, 3, 2, 0][centre.len()]..].to_vec()
}

impl<'a> Gathering<'a> {
    pub fn new(system: &'a System, id: BodyId, coordinates: &[&'a Name]) -> Self {
        let (forces, counted, is_lumped, has_other_work) = Default::default();
        Self {
            system,
            id,
            body: &system.bodies[id],
            coordinates: coordinates.to_vec(),
            forces,
            counted,
            is_lumped,
            has_other_work,
        }
    }

    pub fn is_particle(&self) -> bool {
        self.body.attitude().is_none()
    }

    pub fn add(
        &mut self,
        source: Source,
        label: ForceLabel,
        at: &[Expr],
        terms: impl IntoIterator<Item = (Expr, Vector)>,
    ) {
        let at = if self.is_particle() { &self.body.position } else { at };
        let term = |(size, direction): (Expr, Vector)| {
            let lever = if self.is_particle() { Vec::new() } else { lever(&self.body.position, at, &direction) };
            ForceTerm { size, direction, lever }
        };
        let terms = terms.into_iter().map(term).collect();
        self.forces.push(Force { source, label, at: Some(at.to_vec()), terms });
    }

    pub fn add_couple(&mut self, source: Source, label: ForceLabel, size: Expr, lever: Vector) {
        self.forces.push(Force {
            source,
            label,
            at: None,
            terms: vec![ForceTerm { size, direction: Vec::new(), lever }],
        });
    }

    pub fn add_weight(&mut self, writer: Option<&mut Writer>) -> Outcome<()> {
        let (gravity, body) = (&self.system.gravity, self.body);
        if gravity.iter().all(|own| own.is_integer(0)) || body.mass.is_integer(0) {
            return Ok(());
        }
        if let Some(writer) = writer {
            let field = writer.evaluator.values(gravity, Frame::Model)?;
            let length = gradient_length(writer.evaluator.inputs(), &field)?;
            let has_root = |kind: &Kind| matches!(kind, Kind::Call(Function::Sqrt | Function::Abs | Function::Sign, _));
            if !length.plain().contains(has_root) && !length.is_zero() {
                let size = writer.presenter.scalar(&[&writer.evaluator.value(&body.mass, Frame::Model)? * &length]);
                let down = field.iter().map(|own| Ok(own.over(&length)?.plain())).collect::<Outcome<_>>()?;
                self.add(Source::Weight, ForceLabel::Size(size.clone()), &body.position, [(size, down)]);
                return Ok(());
            }
        }
        let mut given = gravity.iter().filter(|own| !own.is_integer(0));
        let field = given.next().filter(|_| given.next().is_none());
        let (label, term) =
            match field.into_iter().flat_map(|own| [own.clone(), -own.clone()]).find(|own| own.as_symbol().is_some()) {
                Some(field) => {
                    let size = body.mass.clone() * field.clone();
                    (ForceLabel::Size(size.clone()), (size, scaled(gravity, &(one() / field))))
                }
                None => (ForceLabel::Letter(None), (one(), scaled(gravity, &body.mass))),
            };
        self.add(Source::Weight, label, &body.position, [term]);
        Ok(())
    }

    /// From each of the body's points along a path, towards each point next to it.
    pub fn add_pulls(&mut self, source: Source, size: Expr, path: &[Vector], along: impl Fn(&[Expr]) -> Vector) {
        for run in path.windows(2) {
            for (own, other) in [(&run[0], &run[1]), (&run[1], &run[0])] {
                if self.system.owner_of(own) == Some(self.id) {
                    let term = (size.clone(), along(&minus(other, own)));
                    self.add(source.clone(), ForceLabel::Size(size.clone()), own, [term]);
                }
            }
        }
    }

    pub fn add_loads(&mut self) {
        let (system, body) = (self.system, self.body);
        for load in system.loads.iter().filter(|load| system.parts.iter().all(|part| part.span != load.span)) {
            let label = ForceLabel::Written(load.written.1.clone());
            let names_it = load.written.0.as_symbol() == Some(&body.name);
            match (&load.on, &body.shape) {
                (LoadTarget::Position(at), _)
                    if at.len() == body.position.len() && system.owner_of(at) == Some(self.id) =>
                {
                    self.add(Source::Load, label, at, [(one(), load.value.clone())]);
                }
                (LoadTarget::Position(at), Shape::Planar { angle, .. })
                    if at[..] == [angle.clone()]
                        && (names_it
                            || system.bodies.iter().filter(|own| own.shape.angles() == [angle]).count() == 1) =>
                {
                    self.add_couple(Source::Load, label, one(), load.value.clone());
                }
                (LoadTarget::Rotation(_), _) if names_it => {
                    self.add_couple(Source::Load, label, one(), load.value.clone())
                }
                _ => continue,
            }
            self.counted.push(load.span);
        }
    }

    /// What is left of the applied forces on its centre.
    pub fn add_field(&mut self, writer: Option<&mut Writer>, inertia: &[Expr]) {
        let (system, body) = (self.system, self.body);
        let is_rough =
            |span: Span| system.parts.iter().any(|own| own.span == span && matches!(own.kind, PartKind::Rough(_)));
        let terms = [&system.potential, &system.dissipation, &system.kinetic, &system.lagrangian].into_iter().flatten();
        let targets = system.loads.iter().flat_map(|load| {
            let exprs: Vec<&Expr> = match &load.on {
                LoadTarget::Position(at) | LoadTarget::Velocity(at) => at.iter().collect(),
                LoadTarget::Rotation(turns) => turns.iter().flat_map(|own| own.parts()).collect(),
            };
            exprs.into_iter().map(|own| (load.span, own))
        });
        let mut others = terms
            .map(|term| (term.span, &term.value))
            .chain(targets)
            .filter(|own| !self.counted.contains(&own.0) && !is_rough(own.0))
            .peekable();
        if others.peek().is_none() {
            return;
        }
        self.has_other_work |= others.any(|own| self.coordinates.iter().any(|name| mentions(own.1, name)));
        // The reaction is what the applied forces leave unexplained, so it gives their sum.
        let reaction = Reactions::Reaction { of: None, on: Subject::Body(self.id) };
        let applied = |axis: usize| match system.incidence.cartesian(self.id) {
            Some(names) => {
                let further = Expr::sum(system.kinetic.iter().chain(&system.lagrangian).map(|term| term.value.clone()));
                let position = Expr::symbol(names[axis]);
                let along = Variation { coordinate: names[axis].clone(), frame: Frame::Model };

                Expr::quantity(Energy::GeneralizedForce { along })
                    + further.clone().partial(position.clone(), Frame::Model)
                    - further.partial(position.rate(), Frame::Model).rate()
            }
            None => inertia[axis].clone() - Expr::component(reaction.clone(), axis),
        };
        let known = || self.forces.iter().filter(|force| force.source.rows().is_empty());
        let rest: Vector = (0..body.position.len()).map(|axis| applied(axis) - resultant(known(), axis)).collect();
        let acts = match writer {
            Some(writer) => writer
                .evaluator
                .values(&rest, Frame::Chart)
                .ok()
                .map(|all| !all.iter().all(|own| writer.constraints.shows_zero(own))),
            None => system.incidence.cartesian(self.id).map(|_| true),
        };
        self.is_lumped |= acts.is_none() && self.has_other_work;
        if acts == Some(true) {
            let below = (system.bodies.len() > 1).then(|| body.name.clone());
            self.add(Source::Field, ForceLabel::Letter(below), &body.position, [(one(), rest)]);
        }
    }
}
