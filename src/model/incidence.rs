//! Which coordinates move which body, and so where a statement says that it acts. It is all read
//! off the names in the file: what force follows is for each route to work out.

use std::collections::BTreeSet;

use index_vec::IndexVec;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use crate::expr::quantity::{Kinematic, Subject};
use crate::expr::{BodyId, ConstraintId, Expr, Kind, Name, Quantity};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Incidence {
    centres: IndexVec<BodyId, Centre>,
    /// The bodies whose centres each coordinate moves.
    moves: FxHashMap<Name, Vec<BodyId>>,
    /// The coordinates in some body's angles.
    turning: FxHashSet<Name>,
    row_coordinates: IndexVec<ConstraintId, Vec<Name>>,
    rows_with: FxHashMap<Name, Vec<ConstraintId>>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Centre {
    pub moved_by: Vec<Name>,
    /// For each axis.
    pub components: Vec<Component>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Component {
    /// No coordinate is in it.
    Fixed,
    Coordinate(Name),
    Expression,
}

/// How what is written with coordinates acts on a body's centre.
#[derive(Debug)]
pub enum Transmission {
    Nothing,
    /// Along each axis whose component is a coordinate, which these are.
    Components(Vec<Option<Name>>),
    /// These coordinates move just these components of positions, which are as many, so that
    /// generalised forces along the first determine forces along the second.
    Block {
        coordinates: Vec<Name>,
        components: Vec<(BodyId, usize)>,
    },
}

/// A generalised force that could act on the body in several ways.
#[derive(Debug)]
pub struct Undirected;

impl Incidence {
    pub fn add_body(&mut self, centre: Centre, turned_by: Vec<Name>) {
        let body = self.centres.next_idx();
        centre.moved_by.iter().for_each(|name| self.moves.entry(name.clone()).or_default().push(body));
        self.turning.extend(turned_by);
        self.centres.push(centre);
    }

    pub fn add_row(&mut self, coordinates: Vec<Name>) {
        let row = self.row_coordinates.next_idx();
        coordinates.iter().for_each(|name| self.rows_with.entry(name.clone()).or_default().push(row));
        self.row_coordinates.push(coordinates);
    }

    /// Takes away the rows from this one on, and gives their coordinates.
    pub fn split_off(&mut self, first: ConstraintId) -> Vec<Vec<Name>> {
        self.rows_with.values_mut().for_each(|rows| rows.retain(|row| *row < first));
        self.row_coordinates.split_off(first).raw
    }

    pub fn rows_with(&self, coordinate: &Name) -> &[ConstraintId] {
        self.rows_with.get(coordinate).map_or(&[], Vec::as_slice)
    }

    pub fn row_coordinates(&self, row: ConstraintId) -> &[Name] {
        &self.row_coordinates[row]
    }

    fn moved_with(&self, coordinate: &Name) -> &[BodyId] {
        self.moves.get(coordinate).map_or(&[], Vec::as_slice)
    }

    /// The components of its position, if each is a coordinate that enters nothing else's.
    pub fn cartesian(&self, body: BodyId) -> Option<Vec<&Name>> {
        let Centre { moved_by, components } = &self.centres[body];
        let names = components.iter().map(|component| match component {
            Component::Coordinate(name) if self.moved_with(name).len() == 1 && !self.turning.contains(name) => {
                Some(name)
            }
            _ => None,
        });
        names.collect::<Option<Vec<_>>>().filter(|names| names.len() == moved_by.len())
    }

    /// Whether some body is placed otherwise, so that it matters whether a statement names it.
    pub fn has_placed_bodies(&self) -> bool {
        self.centres.indices().any(|body| self.cartesian(body).is_none())
    }

    /// The coordinates that move some centre and stand outright in these expressions.
    fn named_in(&self, by_name: &[Expr]) -> Vec<Name> {
        let symbols = Expr::nodes_of(by_name).into_iter().filter_map(Expr::as_symbol);
        symbols.filter(|name| self.moves.contains_key(name)).cloned().collect()
    }

    /// The moving bodies on which a row acts or, if there are none, its coordinates.
    pub fn subjects(&self, row: ConstraintId, by_name: &Expr) -> Vec<Subject> {
        let named = self.named_in(std::slice::from_ref(by_name));
        let moved = named.iter().flat_map(|name| self.moved_with(name)).copied();
        let moves_in_row =
            |body: &BodyId| self.centres[*body].moved_by.iter().any(|name| self.row_coordinates[row].contains(name));
        let bodies: BTreeSet<_> = centres_in(by_name).into_iter().filter(moves_in_row).chain(moved).collect();
        match bodies.is_empty() {
            true => self.row_coordinates[row].iter().cloned().map(Subject::Coordinate).collect(),
            false => bodies.into_iter().map(Subject::Body).collect(),
        }
    }

    /// For a load or an energy. One in the components of positions alone acts along them.
    pub fn of_load(&self, by_name: &[Expr], body: BodyId) -> Result<Transmission, Undirected> {
        let named = self.named_in(by_name);
        let is_component = |name: &Name| {
            let components = self.moved_with(name).iter().flat_map(|body| &self.centres[*body].components);
            components.filter(|component| matches!(component, Component::Coordinate(own) if own == name)).count() == 1
        };
        if !named.iter().all(is_component) {
            return self.through_positions(&named, body);
        }
        let along = |component: &Component| match component {
            Component::Coordinate(name) if named.contains(name) => Some(name.clone()),
            _ => None,
        };
        Ok(Transmission::Components(self.centres[body].components.iter().map(along).collect()))
    }

    /// For a constraint, whose gradient by a position must be known in every direction that it moves in.
    pub fn of_row(&self, by_name: &Expr, body: BodyId) -> Result<Transmission, Undirected> {
        self.through_positions(&self.named_in(std::slice::from_ref(by_name)), body)
    }

    fn through_positions(&self, named: &[Name], body: BodyId) -> Result<Transmission, Undirected> {
        // What acts on a body that is placed from this one may react on this one.
        let own = &self.centres[body].moved_by;
        let is_carried = |other: &BodyId| own.iter().all(|name| self.moved_with(name).contains(other));
        if own.is_empty() || !named.iter().any(|name| self.moved_with(name).iter().any(is_carried)) {
            return Ok(Transmission::Nothing);
        }
        let mut bodies = BTreeSet::from([body]);
        loop {
            let moving: BTreeSet<&Name> = bodies.iter().flat_map(|body| &self.centres[*body].moved_by).collect();
            let is_inner = |name: &&Name| {
                !self.turning.contains(name) && self.moved_with(name).iter().all(|other| bodies.contains(other))
            };
            let coordinates: Vec<Name> = moving.iter().copied().filter(is_inner).cloned().collect();
            let axes = |body: &BodyId| {
                let components = self.centres[*body].components.iter().enumerate();
                components
                    .filter(|(_, own)| **own != Component::Fixed)
                    .map(|(axis, _)| (*body, axis))
                    .collect::<Vec<_>>()
            };
            let components: Vec<_> = bodies.iter().flat_map(axes).collect();
            if coordinates.len() == components.len() {
                // Across an axis that this body cannot move in, nothing tells its share from that of the ground.
                if bodies.len() > 1 && self.centres[body].components.contains(&Component::Fixed) {
                    return Err(Undirected);
                }
                return Ok(Transmission::Block { coordinates, components });
            }
            let wider: BTreeSet<_> = moving.iter().flat_map(|name| self.moved_with(name)).copied().collect();
            if wider == bodies {
                return Err(Undirected);
            }
            bodies = wider;
        }
    }
}

/// The bodies whose centres are named.
pub fn centres_in(by_name: &Expr) -> Vec<BodyId> {
    let body = |node: &Expr| match node.kind() {
        Kind::Quantity(Quantity::Kinematic(Kinematic::Centre { body }), _) => Some(*body),
        _ => None,
    };
    Expr::nodes_of([by_name]).into_iter().filter_map(body).collect()
}

/// The most rows that can each be given a coordinate of their own from among the allowed ones: a bound on the rank.
pub fn matched(rows: &[&[Name]], is_allowed: &dyn Fn(&Name) -> bool) -> usize {
    fn augment<'n>(
        row: usize,
        rows: &[Vec<&'n Name>],
        owners: &mut FxHashMap<&'n Name, usize>,
        seen: &mut [bool],
    ) -> bool {
        if std::mem::replace(&mut seen[row], true) {
            return false;
        }
        let free = rows[row].iter().find(|name| !owners.contains_key(**name));
        let found = free.or_else(|| rows[row].iter().find(|name| augment(owners[**name], rows, owners, seen)));
        found.inspect(|name| _ = owners.insert(name, row)).is_some()
    }
    let rows: Vec<Vec<&Name>> = rows.iter().map(|row| row.iter().filter(|name| is_allowed(name)).collect()).collect();
    let mut owners = FxHashMap::default();
    (0..rows.len()).filter(|row| augment(*row, &rows, &mut owners, &mut vec![false; rows.len()])).count()
}
