//! The node of any expression, in the model's own speeds and with accelerations and multipliers as symbols.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::motion::Motion;
use super::speeds::Reduction;
use crate::algebra::graph::{Graph, Id, Images, Kinds, Sharing, SparseRow};
use crate::algebra::{SymbolKind, Undefined, Value, Var};
use crate::diagnostic::Diagnostic;
use crate::expr::{Expr, Frame, Kind, Name};
use crate::mechanics::failure::{Failure, Outcome};
use crate::mechanics::kinematics::Kinematics;
use crate::model::{ConstraintKind, Joint, System};

/// One system in one phase. Each part is worked out when it is first needed.
pub struct Multibody<'a> {
    pub system: &'a System,
    pub graph: Graph,
    coordinates: FxHashSet<Name>,
    nodes: FxHashMap<Expr, Id>,
    /// The derivative by time.
    rates: Images,
    chart: Images,
    rows: Option<Rc<Rows>>,
    pub(super) reduction: Option<Reduction>,
    pub(super) motion: Motion,
}

pub struct Rows {
    /// Each as a constraint on the speeds.
    pub on_speeds: Vec<Id>,
    /// By the model's coordinates.
    pub jacobian: Vec<SparseRow>,
    /// Those that act, and do not repeat earlier ones.
    pub independent: Vec<usize>,
    /// For each that does: those, and itself.
    pub redundant: Vec<Vec<usize>>,
}

impl<'a> Multibody<'a> {
    /// The kinematics give only the assumed ranges and the sample.
    pub fn new(system: &'a System, kinematics: &Kinematics, sharing: Sharing) -> Outcome<Self> {
        let displacements = Joint::displacements().filter_map(|own| own.as_symbol().cloned());
        let names: Vec<Name> =
            system.state().iter().chain(&system.coordinates).map(|own| own.name.clone()).chain(displacements).collect();
        let (nodes, rates, chart, rows, reduction, motion) = Default::default();
        let graph = Graph::new(sharing, &kinematics.assumed, kinematics.sample.clone());
        let mut own = Self {
            system,
            graph,
            coordinates: names.iter().cloned().collect(),
            nodes,
            rates,
            chart,
            rows,
            reduction,
            motion,
        };
        let mut rates = vec![(own.symbol(Expr::time(), SymbolKind::Time), Id::ONE)];
        for name in &names {
            let [position, speed, acceleration] = own.jet(name);
            rates.extend([(position, speed), (speed, acceleration)]);
        }
        rates.extend(own.independent_speeds().into_iter().zip(own.independent_accelerations()));
        own.rates = Images::of(&own.graph, rates);
        for placement in system.chart.iter().flat_map(|chart| &chart.placements) {
            let (position, jet) = (own.read(&placement.value)?, own.jet(&placement.coordinate));
            let speed = own.rate(position);
            own.chart.set(&own.graph, jet[0], position);
            own.chart.set(&own.graph, jet[1], speed);
        }
        Ok(own)
    }

    pub fn symbol(&mut self, expr: Expr, kind: SymbolKind) -> Id {
        self.graph.symbol(Var::symbol(expr, kind))
    }

    pub fn position(&mut self, name: &Name) -> Id {
        self.symbol(Expr::symbol(name), SymbolKind::Coordinate)
    }

    /// The position, the speed and the acceleration of a coordinate.
    pub fn jet(&mut self, name: &Name) -> [Id; 3] {
        let speed = Expr::symbol(name).rate();
        let acceleration = speed.clone().rate();
        [
            self.position(name),
            self.symbol(speed, SymbolKind::Speed),
            self.symbol(acceleration, SymbolKind::Acceleration),
        ]
    }

    pub fn model_speeds(&mut self) -> Vec<Id> {
        self.system.coordinates.iter().map(|own| self.jet(&own.name)[1]).collect()
    }

    pub fn independent_speeds(&mut self) -> Vec<Id> {
        self.system.speeds.each.iter().map(|own| self.symbol(own.clone(), SymbolKind::Speed)).collect()
    }

    pub fn independent_accelerations(&mut self) -> Vec<Id> {
        self.system.speeds.each.iter().map(|own| self.symbol(own.clone().rate(), SymbolKind::Acceleration)).collect()
    }

    pub fn multiplier(&mut self, row: usize) -> Id {
        match self.system.acts(&self.system.constraints[row]) {
            Some(true) => self.symbol(Expr::multiplier(row), SymbolKind::Multiplier),
            _ => Id::ZERO,
        }
    }

    pub fn rate(&mut self, value: Id) -> Id {
        self.graph.derivative(value, &mut self.rates)
    }

    pub fn in_chart(&mut self, value: Id) -> Id {
        self.graph.substitute(value, &mut self.chart)
    }

    pub fn in_frame(&mut self, value: Id, frame: Frame) -> Outcome<Id> {
        match frame {
            Frame::Model => Ok(value),
            Frame::Chart => Ok(self.in_chart(value)),
            Frame::Independent if self.system.speeds.has_names() => Err(Failure::Declined),
            Frame::Independent => self.reduced(value),
        }
    }

    pub fn read_all(&mut self, exprs: &[Expr]) -> Outcome<Vec<Id>> {
        exprs.iter().map(|own| self.read(own)).collect()
    }

    pub fn read(&mut self, expr: &Expr) -> Outcome<Id> {
        if let Some(known) = self.nodes.get(expr) {
            return Ok(*known);
        }
        let node = match expr.kind() {
            Kind::Number(value, _) => self.graph.number(value),
            Kind::Pi => self.graph.of_value(&Value::pi()),
            Kind::Time => self.symbol(expr.clone(), SymbolKind::Time),
            Kind::Symbol(name) if self.coordinates.contains(name) => self.position(name),
            Kind::Symbol(_) => self.symbol(expr.clone(), SymbolKind::Parameter),
            Kind::Named(_, value) | Kind::Defined(_, value) => self.read(value)?,
            Kind::Measurement(own) => self.read(&own.si)?,
            Kind::Rate(of) => self.of_state(of).map(|own| self.rate(own))?,
            Kind::Initial(of) => self.read(of).and_then(|own| self.solved(own)).map(|own| self.at_start(own))?,
            Kind::Partial { of, by, frame } => self.partial(of, by, *frame)?,
            Kind::Quantity(quantity, component) => self.quantity(quantity, *component)?,
            Kind::Vector(_) | Kind::Written(_) => return Err(Diagnostic::input("a scalar is needed here").into()),
            kind => {
                let inputs = expr.children().into_iter().map(|own| self.read(own)).collect::<Outcome<Vec<_>>>()?;
                let graph = &mut self.graph;
                match kind {
                    Kind::Sum(_) => graph.sum(inputs),
                    Kind::Quotient(..) => graph.div(inputs[0], inputs[1]),
                    Kind::Power(..) => graph.pow(inputs[0], inputs[1]),
                    Kind::Call(function, _) => graph.call(*function, &inputs),
                    Kind::Unspecified { name, orders, .. } => graph.unspecified(name, orders.clone(), inputs),
                    _ => inputs.into_iter().fold(Id::ONE, |product, factor| graph.mul(product, factor)),
                }
            }
        };
        self.nodes.insert(expr.clone(), defined(node)?);
        Ok(node)
    }

    /// With no acceleration or multiplier left, so that it can be differentiated.
    fn of_state(&mut self, expr: &Expr) -> Outcome<Id> {
        let value = self.read(expr)?;
        let value = if self.graph.has(value, Kinds::UNKNOWNS) { self.solved(value)? } else { value };
        if self.graph.has(value, Kinds::UNKNOWNS) {
            let error = Diagnostic::input("the accelerations are free here, so what holds them has no derivative");
            return Err(error.remark("they are free in a statement that uses `effort`, or gives one a value").into());
        }
        Ok(value)
    }

    fn partial(&mut self, of: &Expr, by: &Expr, frame: Frame) -> Outcome<Id> {
        let (value, by) = (self.of_state(of)?, self.read(by)?);
        let value = self.in_frame(value, frame)?;
        self.check_variable(by, frame)?;
        Ok(self.graph.derivative(value, &mut Images::of(&self.graph, [(by, Id::ONE)])))
    }

    pub(super) fn check_variable(&mut self, by: Id, frame: Frame) -> Outcome<()> {
        let is_of_state = self.graph.has(by, Kinds::POSITIONS | Kinds::SPEEDS);
        match self.graph.as_symbol(by) {
            Some(_) if frame == Frame::Independent && is_of_state && !self.independent_speeds().contains(&by) => {
                Err(Failure::Declined)
            }
            Some(_) => Ok(()),
            None => Err(Diagnostic::input("a derivative is taken by one variable").into()),
        }
    }

    /// Each position and independent speed, with its initial value.
    pub fn starts(&mut self) -> Vec<(Id, Id)> {
        let positions = self
            .system
            .state()
            .iter()
            .map(|own| (Expr::symbol(&own.name), SymbolKind::Coordinate, SymbolKind::InitialCoordinate));
        let speeds =
            self.system.speeds.each.iter().map(|own| (own.clone(), SymbolKind::Speed, SymbolKind::InitialSpeed));
        let pair = |(own, now, then): (Expr, _, _)| (self.symbol(own.clone(), now), self.symbol(own.initial(), then));
        positions.chain(speeds).map(pair).collect()
    }

    pub fn at_start(&mut self, value: Id) -> Id {
        let (mut pairs, time) = (self.starts(), self.symbol(Expr::time(), SymbolKind::Time));
        pairs.push((time, Id::ZERO));
        self.graph.substitute(value, &mut Images::of(&self.graph, pairs))
    }

    /// Of this reading of the system.
    pub fn on_speeds(&mut self, reading: &System, row: usize) -> Outcome<Id> {
        let row = &reading.constraints[row];
        let function = self.read(&row.function).map_err(|failure| failure.located(row.span))?;
        Ok(if row.kind == ConstraintKind::Velocity { function } else { self.rate(function) })
    }

    pub fn rows(&mut self) -> Outcome<Rc<Rows>> {
        if let Some(known) = &self.rows {
            return Ok(known.clone());
        }
        let (system, speeds) = (self.system, self.model_speeds());
        let on_speeds =
            (0..system.constraints.len()).map(|row| self.on_speeds(system, row)).collect::<Outcome<Vec<_>>>()?;
        let jacobian = self.graph.jacobian(&on_speeds, &speeds);
        let acting: Vec<usize> =
            (0..jacobian.len()).filter(|row| system.acts(&system.constraints[*row]) == Some(true)).collect();
        let (mut independent, mut redundant) = (Vec::new(), Vec::new());
        for (row, on) in acting.iter().zip(self.graph.dependencies(acting.iter().map(|row| &jacobian[*row]))) {
            match on {
                None => independent.push(*row),
                Some(others) => redundant.push(others.into_iter().map(|own| acting[own]).chain([*row]).collect()),
            }
        }
        Ok(self.rows.insert(Rc::new(Rows { on_speeds, jacobian, independent, redundant })).clone())
    }
}

pub fn defined(value: Id) -> Outcome<Id> {
    if value == Id::UNDEFINED { Err(Undefined::DivisionByZero.into()) } else { Ok(value) }
}
