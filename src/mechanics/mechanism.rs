//! A system in the engine's terms, with all that has been worked out about it so far.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::constraints::Row;
use super::equations::{Equations, Mobility};
use super::failure::Outcome;
use super::laws::Candidate;
use super::leaves::Leaves;
use super::modes::SpectrumKey;
use super::motion::Motion;
use super::setting::Setting;
use crate::algebra::{self, Derivative, Point, Role, Substitution, Value};
use crate::expr::{Expr, Frame};
use crate::model::{Given, Sample, System};

/// Worked out on first use, and remembered even if that failed.
pub struct Lazy<T>(OnceCell<Outcome<T>>);

impl<T> Default for Lazy<T> {
    fn default() -> Self {
        Self(OnceCell::new())
    }
}

impl<T> Lazy<T> {
    pub fn get(&self, work: impl FnOnce() -> Outcome<T>) -> Outcome<&T> {
        self.0.get_or_init(work).as_ref().map_err(Clone::clone)
    }
}

pub struct Mechanism<'a> {
    pub system: &'a System,
    pub leaves: Leaves,
    /// A generic state on the constraints.
    pub point: Point,
    pub rows: Vec<Row>,
    /// For each coordinate of the model, the rows it stands in and its place in their gradients.
    pub columns: Vec<Vec<(usize, usize)>>,
    /// Takes the model's coordinates and speeds to the chart's.
    pub(super) chart: RefCell<Substitution>,
    rate: RefCell<Derivative>,
    to_start: RefCell<Substitution>,
    pub(super) values: RefCell<FxHashMap<(Expr, Frame), Value>>,
    pub(super) settings: RefCell<FxHashMap<Given, Rc<Setting>>>,
    pub(super) spectra: RefCell<FxHashMap<SpectrumKey, Outcome<Vec<Value>>>>,
    pub(super) equations: Lazy<Equations>,
    pub(super) mobility: Lazy<Mobility>,
    pub(super) motion: Lazy<Motion>,
    /// In closed form, where the motion itself is kept in steps.
    pub(super) motion_in_full: Lazy<Option<Motion>>,
    pub(super) rank_proof: Lazy<bool>,
    pub(super) candidates: Lazy<Vec<Candidate>>,
}

impl<'a> Mechanism<'a> {
    pub fn new(system: &'a System, sample: &Sample) -> Outcome<Self> {
        let leaves = Leaves::new(system);
        let mut mechanism = Self {
            system,
            point: leaves.point(sample),
            rows: Vec::new(),
            columns: vec![Vec::new(); leaves.model.len()],
            chart: RefCell::default(),
            rate: RefCell::new(leaves.rate()),
            to_start: RefCell::new(leaves.to_start()),
            leaves,
            values: RefCell::default(),
            settings: RefCell::default(),
            spectra: RefCell::default(),
            equations: Lazy::default(),
            mobility: Lazy::default(),
            motion: Lazy::default(),
            motion_in_full: Lazy::default(),
            rank_proof: Lazy::default(),
            candidates: Lazy::default(),
        };
        // Ranges come before the chart, whose roots need them, and again in the chart's own terms.
        mechanism.assume_ranges(Frame::Model)?;
        if system.chart.is_some() {
            mechanism.chart = RefCell::new(mechanism.read_chart()?);
            mechanism.assume_ranges(Frame::Chart)?;
        }
        for (place, constraint) in system.constraints.iter().enumerate() {
            let row = mechanism.row(constraint).map_err(|failure| failure.placed(constraint.span))?;
            for (entry, slope) in row.gradient.iter().enumerate() {
                mechanism.columns[slope.coordinate].push((place, entry));
            }
            mechanism.rows.push(row);
        }
        mechanism.shorten_rows()?;
        mechanism.check_chart()?;
        Ok(mechanism)
    }

    fn assume_ranges(&self, frame: Frame) -> Outcome<()> {
        for assumption in &self.system.assumptions {
            let margin = self.value(&(assumption.greater.clone() - assumption.lesser.clone()), frame);
            let margin = margin.map_err(|failure| failure.placed(assumption.span))?;
            algebra::assume(&margin, assumption.strict);
            if !margin.is_steady() && !margin.has(Role::Time) {
                algebra::assume(&self.at_start(&margin)?, assumption.strict);
            }
        }
        // What was read before a range was known may be simpler now.
        self.values.take();
        Ok(())
    }

    pub fn in_chart(&self, value: &Value) -> Outcome<Value> {
        Ok(self.chart.borrow_mut().apply(value)?)
    }

    /// The derivative by time of a value in positions and speeds.
    pub fn rate(&self, value: &Value) -> Outcome<Value> {
        Ok(self.rate.borrow_mut().of(value)?)
    }

    pub fn at_start(&self, value: &Value) -> Outcome<Value> {
        Ok(self.to_start.borrow_mut().apply(value)?)
    }

    /// The partial derivatives by the model's positions, speeds or accelerations that are not zero.
    pub fn gradient(&self, value: &Value, by: Role) -> Outcome<Vec<(usize, Value)>> {
        let mut gradient = Vec::new();
        for leaf in value.leaves().into_iter().filter(|leaf| leaf.role() == by) {
            if let Some(place) = self.leaves.place(leaf) {
                gradient.push((place, value.partial(leaf)?));
            }
        }
        gradient.retain(|(_, partial)| !partial.is_zero());
        gradient.sort_by_key(|(place, _)| *place);
        Ok(gradient)
    }
}
