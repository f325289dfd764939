//! The variables with their ranges, and the ways between the model's frame, the chart's and the start.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::variables::Variables;
use crate::algebra::{Assumptions, Derivative, Equation, Point, Poly, Substitution, SymbolKind, Value, Var};
use crate::expr::{Expr, Frame};
use crate::mechanics::failure::Outcome;
use crate::model::{Placement, Sample, System};

pub struct Kinematics<'a> {
    pub system: &'a System,
    pub variables: Variables,
    pub assumed: Assumptions,
    /// A generic state that nearly meets the constraints. Its coordinates in a chart are free, and so exact.
    pub sample: Point,
    /// Takes the model's coordinates and speeds to the chart's.
    chart: RefCell<Substitution>,
    rate: RefCell<Derivative>,
    to_start: RefCell<Substitution>,
    values: RefCell<FxHashMap<(Expr, Frame), Value>>,
}

/// Gives the value of an expression from the kinematics as far as they are known.
type Read = fn(&Kinematics, &Expr, Frame) -> Outcome<Value>;

impl<'a> Kinematics<'a> {
    pub fn new(system: &'a System, sample: &Sample, read: Read) -> Outcome<Self> {
        let (variables, mut assumed) = (Variables::new(system), Assumptions::default());
        for (_, parameter) in system.parameters.iter().zip(&variables.parameters).filter(|(own, _)| own.positive) {
            assumed.assume(&(*parameter).into(), true);
        }
        let mut kinematics = Self {
            system,
            sample: variables.point(sample),
            chart: RefCell::new(Substitution::new(&assumed, [])),
            rate: RefCell::new(variables.rate(&assumed)),
            to_start: RefCell::new(variables.to_start(&assumed)),
            values: RefCell::default(),
            variables,
            assumed,
        };
        // Ranges come before the chart, whose roots need them, and again in the chart's own terms.
        kinematics.assume_ranges(Frame::Model, read)?;
        if system.chart.is_some() {
            kinematics.chart = RefCell::new(kinematics.read_chart(read)?);
            kinematics.assume_ranges(Frame::Chart, read)?;
        }
        Ok(kinematics)
    }

    fn assume_ranges(&mut self, frame: Frame, read: Read) -> Outcome<()> {
        for assumption in &self.system.assumptions {
            let margin = read(self, &(assumption.greater.clone() - assumption.lesser.clone()), frame);
            let margin = margin.map_err(|failure| failure.located(assumption.span))?;
            self.assume(&margin, assumption.strict);
            if !margin.is_steady() && !margin.has(SymbolKind::Time) {
                self.assume(&self.at_start(&margin)?, assumption.strict);
            }
        }
        // What was read before a range was known may be simpler now.
        self.values.take();
        Ok(())
    }

    fn assume(&mut self, margin: &Value, strict: bool) {
        self.assumed.assume(margin, strict);
        self.chart.get_mut().narrow_to(&self.assumed);
        self.to_start.get_mut().narrow_to(&self.assumed);
        self.rate.get_mut().narrow_to(&self.assumed);
    }

    fn read_chart(&self, read: Read) -> Outcome<Substitution> {
        let mut images = Vec::new();
        for placement in self.placements() {
            let jet = self.variables.jet(&placement.coordinate);
            let position =
                read(self, &placement.value, Frame::Model).map_err(|failure| failure.located(placement.span))?;
            images.extend([(jet.speed, self.rate(&position)?), (jet.position, position)]);
        }
        Ok(Substitution::new(&self.assumed, images))
    }

    fn placements(&self) -> &[Placement] {
        self.system.chart.as_ref().map_or(&[], |chart| &chart.placements)
    }

    /// An expression's value, which `work` gives the first time.
    pub fn remembered(&self, expr: &Expr, frame: Frame, work: impl FnOnce() -> Outcome<Value>) -> Outcome<Value> {
        let key = (expr.clone(), frame);
        if let Some(known) = self.values.borrow().get(&key) {
            return Ok(known.clone());
        }
        let value = work()?;
        self.values.borrow_mut().insert(key, value.clone());
        Ok(value)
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
    pub fn gradient(&self, value: &Value, by: SymbolKind) -> Outcome<Vec<(usize, Value)>> {
        let mut gradient = Vec::new();
        for symbol in value.symbols().into_iter().filter(|symbol| symbol.kind() == by) {
            if let Some(index) = self.variables.index(symbol) {
                gradient.push((index, value.partial(symbol, &self.assumed)?));
            }
        }
        gradient.retain(|(_, partial)| !partial.is_zero());
        gradient.sort_by_key(|(index, _)| *index);
        Ok(gradient)
    }

    /// A state near the sample that meets these equations on the state exactly.
    pub fn sample_on(&self, equations: &[Value]) -> Outcome<Point> {
        let (on_speeds, on_positions): (Vec<_>, Vec<_>) = equations.iter().partition(|own| own.has(SymbolKind::Speed));
        let mut point = self.sample.clone();
        for (equations, moved) in [(on_positions, SymbolKind::Coordinate), (on_speeds, SymbolKind::Speed)] {
            let equations = equations.into_iter().map(|own| self.equation(own, |var| var.kind() == moved));
            point = point.on(equations.collect::<Outcome<_>>()?);
        }
        let placed = self.placements().iter().map(|placement| self.variables.jet(&placement.coordinate));
        let images = placed.flat_map(|jet| [jet.position, jet.speed]).map(|var| Ok((var, self.in_chart(&var.into())?)));
        Ok(point.with(images.collect::<Outcome<Vec<_>>>()?))
    }

    /// `value` = 0, to be met by moving the chosen symbols.
    pub fn equation(&self, value: &Value, moves: impl Fn(Var) -> bool) -> Outcome<Equation> {
        let moved = value.symbols().into_iter().filter(|var| moves(*var));
        let gradient = moved.map(|var| Ok((var, value.partial(var, &self.assumed)?))).collect::<Outcome<_>>()?;
        Ok(Equation { value: value.clone(), gradient })
    }

    /// Each placed coordinate's acceleration in those of the chart.
    pub fn placed_acceleration(&self, coordinate: usize) -> Outcome<Value> {
        self.rate(&self.in_chart(&self.variables.model[coordinate].speed.into())?)
    }

    /// Σ ∂q/∂u times a generalised force on each q, for the state's coordinate u.
    pub fn along_chart(&self, coordinate: Var, force: impl Fn(usize) -> Outcome<Value>) -> Outcome<Value> {
        let mut terms = Vec::new();
        for (index, jet) in self.variables.model.iter().enumerate() {
            let shift = self.in_chart(&jet.position.into())?.partial(coordinate, &self.assumed)?;
            if !shift.is_zero() {
                terms.push(&shift * &self.in_chart(&force(index)?)?);
            }
        }
        Ok(terms.into_iter().sum())
    }

    /// Normal equations for the accelerations of the chart's new coordinates in those of the model.
    /// Their matrix is singular only where the chart is.
    pub fn chart_acceleration_equations(&self, unknowns: &[Var]) -> Outcome<Vec<Value>> {
        let mut placed = Vec::new();
        for placement in self.placements() {
            let coordinate = Value::from(self.variables.named(&placement.coordinate));
            placed.push((self.in_chart(&coordinate)?, coordinate));
        }
        placed.sort_by_key(|(position, _)| position.terms());
        let mut equations = vec![Vec::new(); unknowns.len()];
        for (index, (position, coordinate)) in placed.iter().enumerate() {
            // A link's position is its parent's and more; their difference keeps the system sparse.
            let parent = placed[..index].iter().rfind(|(parent, _)| extends(position, parent));
            let own =
                parent.map_or(position - coordinate, |parent| &(position - &parent.0) - &(coordinate - &parent.1));
            let residual = self.in_chart(&self.rate(&self.rate(&own)?)?)?;
            let vars = residual.vars();
            for (unknown, terms) in unknowns.iter().zip(&mut equations).filter(|(unknown, _)| vars.contains(unknown)) {
                terms.push(&residual.partial(*unknown, &self.assumed)? * &residual);
            }
        }
        Ok(equations.into_iter().map(|terms| terms.into_iter().sum()).collect())
    }
}

fn extends(position: &Value, parent: &Value) -> bool {
    let has_all = |whole: &Poly, part: &Poly| {
        let mut terms = whole.terms().iter();
        part.terms().iter().all(|term| terms.any(|own| own == term))
    };
    !parent.is_steady()
        && position.denominator() == parent.denominator()
        && has_all(position.numerator(), parent.numerator())
}
