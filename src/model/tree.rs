//! Which body is placed from which, as a link of an arm is from the one before it.

use index_vec::IndexVec;

use super::{Body, Field, System};
use crate::expr::quantity::Kinematic;
use crate::expr::{BodyId, Expr, Kind, Name, Quantity};

pub struct Tree<'a> {
    pub parents: IndexVec<BodyId, Option<BodyId>>,
    /// Those that move each body and not its parent.
    pub own_coordinates: IndexVec<BodyId, Vec<&'a Name>>,
}

impl<'a> Tree<'a> {
    pub fn of(system: &'a System) -> Self {
        let moving: IndexVec<BodyId, Vec<&Name>> =
            system.bodies.iter().map(|body| system.coordinates_of(body)).collect();
        let parent = |(id, body): (BodyId, &Body)| {
            let is_free = system.incidence.cartesian(id).is_some();
            let holders: Vec<BodyId> = ancestors(system, body).filter_map(|name| system.body_with_axes(name)).collect();
            let carries = |other: &BodyId| {
                let (theirs, own) = (&moving[*other], &moving[id]);
                let is_within = || !theirs.is_empty() && theirs.iter().all(|name| own.contains(name));
                match holders.contains(other) {
                    true => (theirs.len(), *other) < (own.len(), id) && is_within(),
                    false => {
                        !is_free && theirs.len() < own.len() && is_within() && starts_from(body, &system.bodies[*other])
                    }
                }
            };
            system.bodies.indices().filter(carries).max_by_key(|other| moving[*other].len())
        };
        let parents: IndexVec<BodyId, _> = system.bodies.iter_enumerated().map(parent).collect();
        let own = |(id, parent): (BodyId, &Option<BodyId>)| {
            moving[id].iter().copied().filter(|name| parent.is_none_or(|own| !moving[own].contains(name))).collect()
        };
        Self { own_coordinates: parents.iter_enumerated().map(own).collect(), parents }
    }

    pub fn children(&self, body: BodyId) -> impl Iterator<Item = BodyId> {
        self.parents.indices().filter(move |own| self.parents[*own] == Some(body))
    }
}

/// The frames and bodies that it is declared on, directly or not.
fn ancestors<'s>(system: &'s System, body: &'s Body) -> impl Iterator<Item = &'s Name> {
    std::iter::successors(body.on.as_ref(), |name| match system.frame(name) {
        Some((part, _)) => part.field(Field::On)?.as_symbol(),
        None => system.bodies.iter().find(|own| own.name == **name)?.on.as_ref(),
    })
}

/// With nested sums and names opened.
pub(super) fn terms(sum: &Expr) -> Vec<&Expr> {
    let (mut open, mut found) = (vec![sum], Vec::new());
    // Shared sums could double at each step.
    while let Some(node) = open.pop().filter(|_| found.len() < 1000) {
        match node.kind() {
            Kind::Sum(all) => open.extend(all),
            Kind::Named(_, inner) => open.push(inner),
            _ if node.is_integer(0) => {}
            _ => found.push(node),
        }
    }
    found
}

/// Whether its position is written as that of the other, or of a point of the other, and some more.
fn starts_from(body: &Body, other: &Body) -> bool {
    let is_point = |term: &&Expr| matches!(term.kind().as_quantity(), Some(Quantity::Kinematic(Kinematic::Point { pose, .. })) if pose.attitude.name == other.name);
    // On a line a sum is as often the length of a string. The centre of a rigid body is seldom its hinge.
    let may_add = body.position.len() > 1 && other.attitude().is_none();
    body.position.iter().zip(&other.position).all(|(own, theirs)| {
        let own = terms(own);
        own.iter().any(is_point) || may_add && terms(theirs).iter().all(|term| own.contains(term))
    })
}
