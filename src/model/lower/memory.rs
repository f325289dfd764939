//! What lowering keeps from one statement to the next.

use std::collections::BTreeMap;

use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashMap;

use super::value::Value;
use crate::diagnostic::{Diagnostic, Span};
use crate::expr::quantity::Pose;
use crate::expr::{BodyId, ConstraintId, Name};
use crate::model::facts::FactCache;
use crate::model::question::Given;
use crate::model::system::{Body, System};
use crate::model::units::UnitRecord;
use crate::resolve::{File, InstanceId, Log, Memo};

/// Which statements are being lowered. Each stage may use the results of those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Stage {
    /// Bodies, constraints and the chart.
    Geometry,
    /// Energies and loads.
    Forces,
    /// Cases, results and claims.
    Questions,
}

pub struct Memory {
    pub facts: FactCache,
    pub units: UnitRecord,
    pub space: Space,
    /// The rows of each constraint that was read without error.
    pub rows: FxHashMap<Name, Vec<ConstraintId>>,
    /// Where each part that was read without error stands in the system.
    pub parts: FxHashMap<Name, usize>,
    /// Whether anything is written in momenta.
    pub has_momenta: bool,
    /// Each frame or body whose joint is asked about, and where that is first done.
    pub joints: BTreeMap<Name, Span>,
    /// The one whose joint gives way in this reading of the file.
    pub displaced: Option<Name>,
    pub(super) cases: Cases,
    pub(super) values: Values,
    /// For the reading in which the name of a body stays that body.
    pub(super) values_by_name: Values,
}

/// The bodies, which are read on their first use, since one may be positioned from another.
pub struct Space {
    /// `None` until it is read, and if that fails.
    pub(super) bodies: IndexVec<BodyId, Option<Body>>,
    /// Each frame that has been read, with whether that was by name.
    pub(super) frames: FxHashMap<(InstanceId, bool), Pose>,
    /// The number of components of a position.
    pub dimension: Option<usize>,
    /// Whether any position is an expression. Otherwise a body's coordinates say as much as its name.
    pub(super) needs_names: bool,
}

#[derive(Default)]
pub(super) struct Cases {
    /// `None` for one that failed.
    pub known: FxHashMap<Name, Option<Given>>,
    pub pending: Vec<Name>,
}

#[derive(Default)]
pub(super) struct Values {
    /// `diff` reads differently in questions, so a named expression has a value for them and one for the model.
    pub names: Memo<Stage, Value>,
    /// The terms of sums, by their span and index.
    pub terms: FxHashMap<(Span, i64, Stage), Value>,
}

impl Memory {
    pub fn new(file: &File, facts: FactCache, units: UnitRecord) -> Self {
        Self {
            facts,
            units,
            space: Space {
                bodies: index_vec![None; file.declarations.bodies.len()],
                frames: FxHashMap::default(),
                dimension: None,
                needs_names: false,
            },
            rows: FxHashMap::default(),
            parts: FxHashMap::default(),
            has_momenta: false,
            joints: BTreeMap::new(),
            displaced: None,
            cases: Cases::default(),
            values: Values::default(),
            values_by_name: Values::default(),
        }
    }
}

impl Space {
    /// Once the system has its bodies, all of which must move in one space.
    pub fn settle(&mut self, system: &System, log: &mut Log) {
        self.needs_names = self.is_whole(system) && system.incidence.has_placed_bodies();
        let Some(first) = system.bodies.first() else { return };
        let Some(other) = system.bodies.iter().find(|body| body.position.len() != first.position.len()) else { return };
        let count = |body: &Body| format!("`{}` has {}", body.name, body.position.len());
        let error = Diagnostic::input("all positions must have the same number of components");
        let error = error.label(other.span, count(other)).label(first.span, count(first));
        self.dimension = None;
        log.report(error.hint("fill the shorter one with zeros"));
    }

    /// Whether every body reached the system, so that a `BodyId` means the same there.
    pub(super) fn is_whole(&self, system: &System) -> bool {
        system.bodies.len() == self.bodies.len()
    }
}
