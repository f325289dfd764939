//! The mechanical system that a file describes. Every expression in it is a scalar, save where
//! a field says otherwise.

use index_vec::IndexVec;
use serde::{Deserialize, Serialize};

pub use super::body::{Body, Shape};
use super::incidence::matched;
use super::{
    Accelerations, Assignment, Case, Claim, Duty, Given, Grip, Incidence, Intermittent, Joint, Mode, Part, Question,
    Speeds, Target,
};
use crate::diagnostic::{Span, Warning};
pub use crate::expr::quantity::Turn;
use crate::expr::quantity::{
    Attitude, Canonical, Equation, Friction, IntermittentId, Parts, Restricted, Roots, Steady, Subject,
};
use crate::expr::{BodyId, ConstraintId, Expr, Kind, Name, Quantity, Unit};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct System {
    pub title: Option<String>,
    pub parameters: Vec<Parameter>,
    pub functions: Vec<OpenFunction>,
    /// The model's coordinates q, in the order of the file.
    pub coordinates: Vec<Coordinate>,
    pub assumptions: Vec<Assumption>,
    pub bodies: IndexVec<BodyId, Body>,
    /// Has as many components as every body's position, or none.
    pub gravity: Vec<Expr>,
    /// Beyond that of the bodies.
    pub kinetic: Vec<Term>,
    /// Beyond that of gravity.
    pub potential: Vec<Term>,
    pub dissipation: Vec<Term>,
    /// What is added to K − U.
    pub lagrangian: Vec<Term>,
    pub loads: Vec<Load>,
    pub parts: Vec<Part>,
    /// One for each row of DG.
    pub constraints: IndexVec<ConstraintId, Constraint>,
    pub intermittent: IndexVec<IntermittentId, Intermittent>,
    pub incidence: Incidence,
    pub chart: Option<Chart>,
    /// The speeds that results are written without, each in terms of the others.
    pub dependent_speeds: Vec<Placement>,
    pub speeds: Speeds,
    /// Those that a result or a claim asks about.
    pub joints: Vec<Joint>,
    /// The first start with a guess. It lies on the branch of the constraints that is meant.
    pub branch: Option<Given>,
    /// The coordinates of the state that follow from the others by the position constraints.
    pub dependent_positions: Vec<Name>,

    pub accelerations: Accelerations,
    /// Each coordinate of the state with its momentum, under the file's name for that, if the file works with momenta.
    pub momenta: Vec<(Name, Expr)>,
    pub cases: Vec<Case>,
    /// The case that the parameters were declared with, on top of which the others are shown.
    pub defaults: Option<usize>,
    pub questions: Vec<Question>,
    pub claims: Vec<Claim>,
    pub handout: super::Handout,
    /// Every name that the file declares, sorted.
    pub declared: Vec<Name>,
    /// The numbers with units that could have been read as products.
    pub measurements: Vec<Expr>,
    pub has_degrees: bool,
    /// Whether it uses anything that version 0.1.0 lacks, and so has no snapshot of that version to match.
    pub has_later_notation: bool,
    /// About how the file was read, in its order.
    pub warnings: Vec<Warning>,
}

impl System {
    /// The coordinates that results are written in: the chart's, or the model's without one.
    pub fn state(&self) -> &[Coordinate] {
        self.chart.as_ref().map_or(&self.coordinates, |chart| &chart.coordinates)
    }

    pub fn has_frames_or_speeds(&self) -> bool {
        self.speeds.declared.is_some() || self.parts.iter().any(|own| matches!(own.kind, super::PartKind::Frame(_)))
    }

    pub fn name_of<'a>(&'a self, subject: &'a Subject) -> &'a Name {
        match subject {
            Subject::Body(body) => &self.bodies[*body].name,
            Subject::Coordinate(name) => name,
        }
    }

    /// `None` for a particle.
    pub fn attitude(&self, body: BodyId) -> Option<Attitude> {
        self.bodies[body].attitude()
    }

    /// The values of a case, on top of those that the parameters were declared with.
    pub fn case_in_full(&self, case: usize) -> Given {
        let defaults = self.defaults.map(|own| self.cases[own].given.clone()).unwrap_or_default();
        defaults.overridden_by(&self.cases[case].given).keeping(|target| !target.is_of_phase())
    }

    /// For each case, the values that it gives to what never changes.
    pub fn constants_of_cases(&self) -> impl Iterator<Item = Given> {
        (0..self.cases.len()).map(|case| self.case_in_full(case).plain().keeping(Target::is_constant))
    }

    /// The number of components of a position; 0 if there is no body.
    pub fn dimension(&self) -> usize {
        self.bodies.first().map_or(0, |body| body.position.len())
    }

    /// For each part whose Coulomb friction is taken to slip, the velocity that gives that its direction.
    pub fn slips(&self) -> impl Iterator<Item = (&Part, Vec<Expr>)> {
        self.parts.iter().filter_map(|part| match part.friction()? {
            Friction::Rolling { .. } => None,
            own if self.mode_of(own) != (Mode { closed: Some(true), grip: Some(Grip::Slipping) }) => None,
            Friction::Sliding { touch, .. } => {
                let component = |axis| Expr::component(Parts::Slip { touch: touch.clone() }, axis);
                Some((part, (0..touch.dimension()).map(component).collect()))
            }
            Friction::Rough { particle, .. } => {
                Some((part, self.bodies[*particle].position.iter().map(|own| own.clone().rate()).collect()))
            }
        })
    }

    /// The expressions of the model that a document shows written out.
    pub fn shown(&self) -> impl Iterator<Item = &Expr> {
        let terms = self
            .kinetic
            .iter()
            .chain(&self.potential)
            .chain(&self.dissipation)
            .chain(&self.lagrangian)
            .map(|term| &term.value);
        let placements = self.chart.iter().flat_map(|chart| &chart.placements).map(|placement| &placement.value);
        let positions = self.bodies.iter().flat_map(|body| body.position.iter().chain(body.shape.moments()));
        terms.chain(placements).chain(positions).chain(self.constraints.iter().map(|row| &row.function))
    }

    /// Those, and the loads.
    pub fn formulas(&self) -> impl Iterator<Item = &Expr> {
        self.shown().chain(self.loads.iter().flat_map(|load| &load.value))
    }

    /// The same system with each shown expression changed.
    pub fn showing(&self, change: impl Fn(&Expr) -> Expr) -> Self {
        let mut own = self.clone();
        let terms = own
            .kinetic
            .iter_mut()
            .chain(&mut own.potential)
            .chain(&mut own.dissipation)
            .chain(&mut own.lagrangian)
            .map(|term| &mut term.value);
        let placements = own.chart.iter_mut().flat_map(|chart| &mut chart.placements).map(|it| &mut it.value);
        let positions = own.bodies.iter_mut().flat_map(|body| body.position.iter_mut().chain(body.shape.moments_mut()));
        let functions = own.constraints.iter_mut().map(|row| &mut row.function);
        terms.chain(placements).chain(positions).chain(functions).for_each(|expr| *expr = change(expr));
        own
    }

    /// The constraints that bind the coordinates which results are written in.
    pub fn ties(&self) -> impl Iterator<Item = &Constraint> {
        let is_met =
            self.chart.as_ref().is_some_and(|chart| chart.dependent.is_empty() || !self.dependent_speeds.is_empty());
        self.constraints.iter().filter(move |row| self.binds(row) || !is_met && row.duty == Duty::Always)
    }

    /// The coordinate of a result such as `r in φ`.
    pub fn orbit_over<'q>(&self, question: &'q Question) -> Option<&'q Name> {
        let [only] = question.in_terms_of.as_deref()? else { return None };
        only.as_symbol().filter(|name| self.state().iter().any(|own| own.name == **name))
    }

    /// Whether a result is the motion in time, or a result or a claim is found from it.
    pub fn asks_for_motion(&self) -> bool {
        let is_operator = |kind: &Kind| matches!(kind, Kind::Quantity(Quantity::Calculus(_), _));
        let mut values = self.claims.iter().flat_map(|claim| &claim.given.0).map(|own| &own.value);
        self.questions.iter().any(Question::is_in_time) || values.any(|value| value.contains(is_operator))
    }

    /// The values that hold within a quantity.
    pub fn given_within(&self, quantity: &Quantity, given: &Given) -> Given {
        match quantity {
            Quantity::Calculus(own) => given.for_operator(&own.operand().1),
            Quantity::Roots(own) => given.without(own.unknowns()),
            Quantity::Restricted(Restricted::Where { values, .. }) => {
                let entry =
                    |own: &Equation| Some(Assignment { target: self.target(&own.left)?, value: own.right.clone() });
                given.overridden_by(&Given(values.0.iter().filter_map(entry).collect()))
            }
            _ => given.clone(),
        }
    }

    /// If an operator holds momenta fixed: time, the coordinates, those momenta under their names, and the other speeds.
    pub fn momenta_held_in(&self, operand: &Expr, variable: &Expr) -> Option<Vec<Expr>> {
        let nodes = Expr::nodes_of([operand, variable]);
        let over = nodes.iter().find_map(|node| match node.kind().as_quantity()? {
            Quantity::Canonical(Canonical::Routhian { over }) => Some(&over.0),
            _ => None,
        });
        let is_canonical = |node: &&Expr| matches!(node.kind().as_quantity(), Some(Quantity::Canonical(own)) if !matches!(own, Canonical::Noether { .. }));
        let conjugate = |name: &Name| {
            let momentum =
                self.momenta.iter().find(|(own, _)| own == name && over.is_none_or(|over| over.contains(name)));
            momentum.map_or(Expr::symbol(name).rate(), |(_, momentum)| momentum.clone())
        };
        let pairs = self.state().iter().flat_map(|own| [Expr::symbol(&own.name), conjugate(&own.name)]);
        (nodes.iter().any(is_canonical) || variable.kind().as_quantity().is_some())
            .then(|| pairs.chain([Expr::time()]).collect())
    }

    /// What a `where` would call this variable.
    pub fn target(&self, variable: &Expr) -> Option<Target> {
        let is_parameter = |name: &Name| self.parameters.iter().any(|own| own.name == *name);
        Some(match variable.kind() {
            Kind::Time => Target::Time,
            Kind::Named(..) if self.speeds.each.contains(variable) => Target::NamedSpeed(variable.clone()),
            Kind::Rate(speed) if self.speeds.each.contains(speed) => Target::Acceleration(speed.clone()),
            Kind::Named(_, inner) => self.target(inner)?,
            Kind::Symbol(name) if is_parameter(name) => Target::Parameter(name.clone()),
            Kind::Symbol(name) => Target::Coordinate(name.clone()),
            Kind::Rate(inner) => Target::Speed(inner.as_symbol()?.clone()),
            Kind::Initial(inner) => match self.target(inner)? {
                Target::Coordinate(name) => Target::InitialCoordinate(name),
                Target::Speed(name) => Target::InitialSpeed(name),
                Target::NamedSpeed(speed) => Target::InitialNamedSpeed(speed),
                _ => return None,
            },
            Kind::Unspecified { name, arguments, .. } => {
                Target::Function { name: name.clone(), arguments: arguments.clone() }
            }
            _ => return None,
        })
    }

    /// The margins of the range of a variable, each with whether it must be positive and not just not negative.
    pub fn range_of(&self, variable: &Expr) -> Vec<(Expr, bool)> {
        let has_initial = |expr: &Expr| expr.contains(|kind| matches!(kind, Kind::Initial(_)));
        let is_parameter = matches!(self.target(variable), Some(Target::Parameter(_)));
        let bounds = |margin: &Expr| {
            margin.contains(|kind| kind == variable.kind())
                && (is_parameter || has_initial(margin) == has_initial(variable))
        };
        let margins = self.assumptions.iter().map(|own| (own.greater.clone() - own.lesser.clone(), own.strict));
        let is_positive = self.parameters.iter().any(|own| own.positive && variable.as_symbol() == Some(&own.name));
        let own = (is_positive || *variable == Expr::time()).then(|| (variable.clone(), is_positive));
        margins.filter(|(margin, _)| bounds(margin)).chain(own).collect()
    }

    /// Of a row of a list of unknown length.
    pub fn width_of(&self, list: &Quantity) -> usize {
        if let Quantity::Roots(Roots::Equilibria) = list { self.state().len() } else { 1 }
    }

    /// If the result is a matrix.
    pub fn columns_of(&self, result: &Expr) -> Option<usize> {
        result.columns().or(result.kind().as_whole_list().map(|list| self.width_of(list)).filter(|width| *width > 1))
    }

    /// A form of this result, in rows if that is a matrix.
    pub fn shaped_as(&self, result: &Expr, form: Expr) -> Expr {
        match self.columns_of(result) {
            Some(columns) => form.in_rows(columns),
            None => form,
        }
    }

    /// The speeds of a `where` are part of the state.
    pub fn with_speeds(&self, about: &Steady, given: &Given) -> Steady {
        let speed = |name: &Name| about.speed_of(name).or(given.value_of(&Target::Speed(name.clone()))).cloned();
        let speeds = self.state().iter().filter_map(|own| Some((own.name.clone(), speed(&own.name)?)));
        let is_new = |speed: &&Expr| about.named_speeds.iter().all(|own| own.left != **speed);
        let named = self.speeds.each.iter().filter(is_new).filter_map(|speed| {
            Some(Equation { left: speed.clone(), right: given.value_of(&Target::NamedSpeed(speed.clone()))?.clone() })
        });
        let named_speeds = about.named_speeds.iter().cloned().chain(named).collect();
        Steady { speeds: speeds.collect(), named_speeds, ..about.clone() }
    }

    /// How many freedoms are not ignorable, as far as the names in the constraints tell.
    pub fn counted_freedoms(&self, about: &Steady) -> usize {
        let rows: Vec<_> = self.constraints.indices().map(|row| self.incidence.row_coordinates(row)).collect();
        let is_open = |name: &Name| !about.places(name) && about.speed_of(name).is_none();
        let taken = match &self.chart {
            None => matched(&rows, &|name| about.places(name) || is_open(name)) - matched(&rows, &is_open),
            Some(_) => self.ties().count().saturating_sub(self.state().iter().filter(|own| is_open(&own.name)).count()),
        };
        about.positions.len().saturating_sub(taken)
    }

    pub fn declares(&self, name: &Name) -> bool {
        self.declared.binary_search(name).is_ok()
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Parameter {
    pub name: Name,
    /// False where it is marked `real`.
    pub positive: bool,
    pub unit: Option<Unit>,
    pub span: Span,
}

/// A smooth function that the file leaves unspecified.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct OpenFunction {
    pub name: Name,
    /// The symbols, or time, that it was declared with.
    pub arguments: Vec<Expr>,
    pub span: Span,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Coordinate {
    pub name: Name,
    pub unit: Option<Unit>,
    /// The unit of its generalised force.
    pub force_unit: Option<Unit>,
    pub span: Span,
}

/// `lesser < greater`, or `≤` where it is not strict. `0 < θ < π` makes two with one span.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Assumption {
    pub lesser: Expr,
    pub greater: Expr,
    pub strict: bool,
    pub span: Span,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Term {
    pub value: Expr,
    /// See [`Constraint::by_name`].
    pub by_name: Expr,
    pub span: Span,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Load {
    pub on: LoadTarget,
    /// The point that it acts on, as for [`Constraint::by_name`]. A couple has none.
    pub by_name: Vec<Expr>,
    /// The components of the force or torque. They may hold multipliers, linearly.
    pub value: Vec<Expr>,
    /// What it acts on and its value, as written.
    pub written: (Expr, Expr),
    pub span: Span,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum LoadTarget {
    /// The X of the virtual work V·δX. A torque on a planar body acts on its angle.
    Position(Vec<Expr>),
    /// The same, by the velocity of X, where that is the rate of no position.
    Velocity(Vec<Expr>),
    /// A torque, in space axes, on what these turns turn.
    Rotation(Vec<Turn>),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Constraint {
    pub name: Name,
    /// Which row of a vector equation it is, from 1.
    pub component: Option<usize>,
    pub kind: ConstraintKind,
    pub duty: Duty,
    /// G, which vanishes.
    pub function: Expr,
    /// The same, with each body that it names kept as that body's centre and angles, so that it still says where it
    /// acts. Where every position is made of coordinates of its own, those say as much, and this is `function`.
    pub by_name: Expr,
    /// The whole statement's equation or inequality, as written.
    pub written: Expr,
    pub span: Span,
}

impl Constraint {
    /// How a file refers to it: `rod`, or `roll[2]`.
    pub fn label(&self) -> String {
        match self.component {
            Some(component) => format!("{}[{component}]", self.name),
            None => self.name.to_string(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ConstraintKind {
    Position,
    /// G ≥ 0 among the positions, derived as active.
    OneSided,
    /// Linear in the speeds.
    Velocity,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Chart {
    /// New names and kept coordinates.
    pub coordinates: Vec<Coordinate>,
    /// One for each coordinate of the model that is not kept.
    pub placements: Vec<Placement>,
    /// Those of its coordinates that the file leaves to the constraints. The engine places them if it can.
    pub dependent: Vec<Name>,
    /// Of the first `chart` statement.
    pub span: Span,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Placement {
    pub coordinate: Name,
    /// In the chart's coordinates, the parameters and time alone.
    pub value: Expr,
    pub span: Span,
}
