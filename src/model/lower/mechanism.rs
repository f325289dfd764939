//! Which coordinates, bodies and constraints have to do with which.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{Applied, Value};
use crate::diagnostic::Span;
use crate::expr::{Expr, Name};
use crate::model::{Body, Sense};

#[derive(Default)]
pub struct Mechanism {
    pub bodies: Vec<BodyRecord>,
    /// The number of components of a position.
    pub dimension: Option<usize>,
    pub has_chart: bool,
    pub chart_names: FxHashMap<Name, Span>,
    /// Whether a load holds a multiplier.
    pub has_friction: bool,
    /// The rows of each constraint that was read without error.
    pub rows: FxHashMap<Name, Range<usize>>,
    /// The coordinates that each row involves.
    pub row_coordinates: Vec<Vec<Name>>,
    rows_with: FxHashMap<Name, Vec<usize>>,
    /// The bodies whose position or attitude each coordinate enters.
    bodies_with: FxHashMap<Name, Vec<usize>>,
    /// The place among the instances of each row's statement.
    pub row_statements: Vec<usize>,
    pub applied: Vec<Applied>,
    /// Whether the bodies are freed just now, and the statements that have been read so.
    pub is_freeing: bool,
    pub freed: FxHashMap<usize, Value>,
    /// Which way each tension or normal force points.
    pub senses: FxHashMap<Expr, Sense>,
}

pub struct BodyRecord {
    pub name: Name,
    /// The place of its statement among the instances.
    pub instance: usize,
    /// `None` until it is placed, and if that fails.
    pub body: Option<Body>,
    pub moved_by: Vec<Name>,
    pub turned_by: Vec<Name>,
}

impl Mechanism {
    pub fn add_body(&mut self, name: Name, instance: usize) {
        self.bodies.push(BodyRecord { name, instance, body: None, moved_by: Vec::new(), turned_by: Vec::new() });
    }

    pub fn place_body(&mut self, place: usize, body: Body, moved_by: Vec<Name>, turned_by: Vec<Name>) {
        for coordinate in moved_by.iter().chain(&turned_by) {
            self.bodies_with.entry(coordinate.clone()).or_default().push(place);
        }

        self.dimension.get_or_insert(body.position.len());
        let record = &mut self.bodies[place];
        (record.body, record.moved_by, record.turned_by) = (Some(body), moved_by, turned_by);
    }

    pub fn add_row(&mut self, coordinates: Vec<Name>, statement: usize) {
        self.row_statements.push(statement);
        for coordinate in &coordinates {
            self.rows_with.entry(coordinate.clone()).or_default().push(self.row_coordinates.len());
        }
        self.row_coordinates.push(coordinates);
    }

    pub fn rows_with(&self, coordinate: &Name) -> &[usize] {
        self.rows_with.get(coordinate).map_or(&[], Vec::as_slice)
    }

    pub fn bodies_with(&self, coordinate: &Name) -> &[usize] {
        self.bodies_with.get(coordinate).map_or(&[], Vec::as_slice)
    }

    /// The coordinates that move this body's centre and nothing else.
    pub fn own_coordinates(&self, body: usize) -> Vec<Name> {
        self.bodies[body].moved_by.iter().filter(|name| self.bodies_with(name).len() == 1).cloned().collect()
    }
}
