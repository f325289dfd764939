//! The dimension of an expression, and the errors where its parts do not agree.

use index_vec::IndexVec;
use rug::Rational;
use rustc_hash::FxHashMap;

use super::record::UnitRecord;
use crate::diagnostic::{Diagnostic, Span};
use crate::expr::quantity::{Argument, Calculus, Roots, Subject, UnitRule, Variation};
use crate::expr::{ConstraintId, Expr, Function, Kind, Name, Quantity};
use crate::model::facts::{FactCache, Uses};
use crate::model::system::{ConstraintKind, System};
use crate::syntax::limits::ERRORS;
use crate::units::{Dimension, Unknowns, dimension_of, unit_text};

/// `None` suits any unit: it is that of a zero, and of whatever had an error.
pub type Found = Option<Dimension>;

pub struct Inference<'a> {
    pub record: &'a UnitRecord,
    pub facts: &'a mut FactCache,
    rows: IndexVec<ConstraintId, (Expr, ConstraintKind)>,
    pub unknowns: Unknowns,
    /// The statement in hand.
    pub statement: Span,
    pub errors: Vec<Diagnostic>,
    /// Of the parameters that have numbers just now. Any power of them may be missing, since a number stands for it.
    absorbed: Vec<Dimension>,
    names: FxHashMap<Name, Dimension>,
    known: FxHashMap<Expr, Found>,
}

/// Stands for the argument of this function.
pub fn argument_of(function: &Name) -> Name {
    Name::subscripted("·", function)
}

impl<'a> Inference<'a> {
    pub fn new(system: &System, record: &'a UnitRecord, facts: &'a mut FactCache) -> Self {
        Self {
            record,
            facts,
            rows: system.constraints.iter().map(|row| (row.function.clone(), row.kind)).collect(),
            unknowns: Unknowns::default(),
            statement: Span::default(),
            errors: Vec::new(),
            absorbed: Vec::new(),
            names: record.declared.iter().map(|(name, unit)| (name.clone(), unit.dimension.clone())).collect(),
            known: FxHashMap::default(),
        }
    }

    pub fn of_name(&mut self, name: &Name) -> Dimension {
        self.names.entry(name.clone()).or_insert_with(|| self.unknowns.fresh()).clone()
    }

    /// Checks what is written for these parameters having numbers, as `-g sin θ` may be for `l = 1`.
    pub fn with_numbers(&mut self, parameters: &[Name], check: impl FnOnce(&mut Self)) {
        if parameters.is_empty() {
            return check(self);
        }
        for name in parameters {
            let dimension = self.of_name(name);
            let rest = self.unknowns.resolve(&dimension).known_part().modulo(&self.absorbed);
            self.absorbed.extend((rest != Dimension::pure()).then_some(rest));
        }
        let known = std::mem::take(&mut self.known);
        check(self);
        (self.known, self.absorbed) = (known, Vec::new());
    }

    fn agree(&mut self, a: &Dimension, b: &Dimension) -> bool {
        self.unknowns.equate(a, b)
            || self.unknowns.resolve(&(a.clone() / b.clone())).modulo(&self.absorbed) == Dimension::pure()
    }

    pub fn of(&mut self, expr: &Expr) -> Found {
        if let Some(known) = self.known.get(expr) {
            return known.clone();
        }
        let found = self.of_node(expr).map(|dimension| self.unknowns.resolve(&dimension));
        self.known.insert(expr.clone(), found.clone());
        found
    }

    fn of_node(&mut self, expr: &Expr) -> Found {
        match expr.kind() {
            Kind::Number(value, _) => (!value.is_zero()).then(Dimension::pure),
            Kind::Pi => Some(Dimension::pure()),
            Kind::Time => Some(Dimension::time()),
            Kind::Symbol(name) => Some(self.of_name(name)),
            Kind::Sum(terms) => self.common(&terms.iter().collect::<Vec<_>>(), Some(expr)),
            Kind::Product(factors) => {
                let all: Vec<_> = factors.iter().map(|factor| self.of(factor)).collect();
                all.into_iter().try_fold(Dimension::pure(), |product, factor| Some(product * factor?))
            }
            Kind::Quotient(above, below) | Kind::Partial { of: above, by: below, .. } => {
                let (above, below) = (self.of(above), self.of(below));
                Some(above? / below?)
            }
            Kind::Power(base, exponent) => self.of_power(base, exponent),
            Kind::Call(function, arguments) => self.of_call(*function, arguments, expr),
            Kind::Unspecified { name, orders, arguments } => {
                let mut dimension = self.of_name(name);
                for (index, (argument, order)) in arguments.iter().zip(orders).enumerate() {
                    let taken = self.of_name(&(0..index).fold(argument_of(name), |own, _| argument_of(&own)));
                    if !self.is_bare(argument) {
                        self.require(argument, &taken, &format!("the argument of `{name}`"));
                    }
                    dimension = dimension / taken.pow(*order);
                }
                Some(dimension)
            }
            Kind::Rate(inner) => Some(self.of(inner)? / Dimension::time()),
            Kind::Initial(inner) | Kind::Named(_, inner) | Kind::Defined(_, inner) => self.of(inner),
            Kind::Quantity(_, crate::expr::quantity::LENGTH) => Some(Dimension::pure()),
            Kind::Quantity(Quantity::Roots(Roots::Simultaneous { problem }), index) => {
                problem.equations.iter().for_each(|own| self.compare(&own.left, &own.right));
                self.of(&problem.unknowns[*index])
            }
            Kind::Quantity(
                Quantity::Calculus(Calculus::Argmax { over: None, .. } | Calculus::Argmin { over: None, .. }),
                _,
            ) => Some(Dimension::time()),
            Kind::Quantity(quantity, _) => self.of_quantity(quantity, expr),
            Kind::Vector(parts) => self.shared(parts.iter().collect()),
            Kind::Measurement(own) => Some(dimension_of(&own.unit)),
            Kind::Written(_) => None,
        }
    }

    /// A law such as `k x^n` leaves the unit of `x^n` open.
    fn of_power(&mut self, base: &Expr, exponent: &Expr) -> Found {
        let raised = self.of(base);
        if let Some(power) = self.facts.rational(exponent) {
            return Some(raised?.pow(power));
        }
        self.require(exponent, &Dimension::pure(), "an exponent");
        let raised = self.unknowns.resolve(&raised?);
        Some(if raised == Dimension::pure() { raised } else { self.unknowns.fresh() })
    }

    fn of_call(&mut self, function: Function, arguments: &[Expr], call: &Expr) -> Found {
        match function {
            Function::Sqrt => return Some(self.of(&arguments[0])?.pow(Rational::from((1, 2)))),
            Function::Abs => return self.of(&arguments[0]),
            Function::Sign | Function::Atan2 => drop(self.common(&arguments.iter().collect::<Vec<_>>(), Some(call))),
            _ => self.require(&arguments[0], &Dimension::pure(), &format!("the argument of `{}`", function.name())),
        }
        Some(Dimension::pure())
    }

    fn of_quantity(&mut self, quantity: &Quantity, node: &Expr) -> Found {
        let UnitRule { joules, metres, seconds, times, per, like, .. } = quantity.signature().unit;
        let arguments = quantity.arguments();
        if let Quantity::Roots(Roots::Equilibria) = quantity {
            return None;
        }
        if let Quantity::Calculus(Calculus::Integral { over, from, to, .. }) = quantity {
            let finite = [from, to].into_iter().filter(|end| end.0.infinite_side().is_none());
            finite.for_each(|end| self.compare(&over.0, &end.0));
        }
        let found: Vec<Found> = arguments.iter().map(|argument| self.of_argument(argument)).collect();
        let mut dimension =
            Dimension::energy().pow(joules) * Dimension::of(&[0, metres]) * Dimension::time().pow(seconds);
        if !like.is_empty() {
            let parts: Vec<&Expr> = like.iter().flat_map(|index| arguments[*index].measured()).collect();
            dimension = dimension * self.common(&parts, Some(node))?;
        }
        let dimension = times.iter().try_fold(dimension, |so_far, index| Some(so_far * found[*index].clone()?))?;
        per.iter().try_fold(dimension, |so_far, index| Some(so_far / found[*index].clone()?))
    }

    fn of_argument(&mut self, argument: &Argument) -> Found {
        match argument {
            Argument::Body(_) | Argument::Subject(Subject::Body(_)) => Some(Dimension::of(&[0, 1])),
            Argument::Constraint(row) => self.of_row(*row),
            Argument::Coordinate(name)
            | Argument::Subject(Subject::Coordinate(name))
            | Argument::Variation(Variation { coordinate: name, .. }) => Some(self.of_name(name)),
            Argument::Subjects(all) if all.is_empty() => Some(Dimension::of(&[0, 1])),
            Argument::Subjects(all) => {
                let all: Vec<_> =
                    all.iter().filter_map(|one| self.of_argument(&Argument::Subject(one.clone()))).collect();
                self.alike(&all)
            }
            Argument::Expansion(own) => {
                if own.centre.infinite_side().is_none() {
                    self.compare(&own.variable, &own.centre);
                }
                None
            }
            Argument::End(_) => None,
            Argument::Location(place) => {
                for part in &place.0 {
                    if !self.is_bare(part) {
                        self.require(part, &Dimension::of(&[0, 1]), "a position");
                    }
                }
                self.shared(argument.measured())
            }
            Argument::Equation(equation) => {
                self.compare(&equation.left, &equation.right);
                None
            }
            _ => self.shared(argument.measured()),
        }
    }

    /// That of G, or for a velocity constraint of G dt.
    fn of_row(&mut self, row: ConstraintId) -> Found {
        let (function, kind) = self.rows[row].clone();
        Some(self.of(&function)? * Dimension::time().pow(i32::from(kind == ConstraintKind::Velocity)))
    }

    /// The dimension of these, if they happen to have one.
    fn shared(&mut self, parts: Vec<&Expr>) -> Found {
        let all: Vec<_> = parts.into_iter().filter_map(|part| self.of(part)).collect();
        self.alike(&all)
    }

    fn alike(&mut self, all: &[Dimension]) -> Found {
        let all: Vec<_> = all.iter().map(|dimension| self.unknowns.resolve(dimension)).collect();
        all.first().filter(|first| all.iter().all(|other| other == *first)).cloned()
    }

    /// The dimension that all these parts of `whole` must have.
    fn common(&mut self, parts: &[&Expr], whole: Option<&Expr>) -> Found {
        let all: Vec<_> = parts.iter().filter_map(|part| Some((*part, self.of(part)?))).collect();
        let ((first, wanted), rest) = all.split_first()?;
        let Some((other, found)) = rest.iter().find(|(_, found)| !self.agree(wanted, found)) else {
            return Some(wanted.clone());
        };
        if self.is_full() {
            return None;
        }
        let within = whole.and_then(|whole| self.sighting(whole, self.statement)).unwrap_or(self.statement);
        let one = self.sighting_within(first, within).unwrap_or(within);
        let later = self.sighting_within(other, Span { start: one.end, ..within });
        let two = later.or_else(|| self.sighting_within(other, within)).unwrap_or(within);
        let (wanted, found) = (self.text(wanted), self.text(found));
        let error = Diagnostic::input(format!("the units do not agree: {wanted} against {found}"));
        let error = error.label(one, format!("in {wanted}")).label(two, format!("in {found}"));
        let error = self.explained(error, &[first, other]);
        self.errors.push(error);
        None
    }

    /// The sides of a claim or of a case's entry, where a bare number takes the other side's unit.
    pub fn compare(&mut self, left: &Expr, right: &Expr) {
        let sides: Vec<_> = [left, right].into_iter().filter(|side| !self.is_bare(side)).collect();
        self.common(&sides, None);
    }

    pub fn equate(&mut self, left: &Expr, right: &Expr) {
        self.common(&[left, right], None);
    }

    pub fn require(&mut self, expr: &Expr, wanted: &Dimension, what: &str) {
        // Among numbers with units, a bare one is in SI.
        if self.record.declared.is_empty() && self.record.has_measurements && self.is_bare(expr) {
            return;
        }
        let Some(found) = self.of(expr).filter(|found| !self.agree(found, wanted)) else { return };
        if self.is_full() {
            return;
        }
        let (wanted, found) = (self.text(wanted), self.text(&found));
        let rule = if wanted == "1" { "a pure number".to_owned() } else { format!("in {wanted}") };
        let fact = if found == "1" { "a pure number".to_owned() } else { format!("in {found}") };
        let span = self.sighting(expr, self.statement).unwrap_or(self.statement);
        let error =
            self.explained(Diagnostic::input(format!("{what} must be {rule}, but this is {fact}")).at(span), &[expr]);
        self.errors.push(error);
    }

    /// No more errors will be shown, and finding their spans is slow.
    fn is_full(&self) -> bool {
        self.errors.len() >= 20 * ERRORS
    }

    pub fn is_bare(&mut self, expr: &Expr) -> bool {
        self.facts.of(expr).uses == Uses::NOTHING
    }

    fn text(&mut self, dimension: &Dimension) -> String {
        unit_text(&self.unknowns.resolve(dimension).known_part())
    }

    /// Adds the units of the names involved, since an inferred one may be the surprise.
    fn explained(&mut self, error: Diagnostic, parts: &[&Expr]) -> Diagnostic {
        if parts.iter().any(|part| self.is_bare(part)) {
            return error.hint("a bare number has no unit: write one after it, as in `2 [m]`, or declare a parameter");
        }
        let is_undeclared = |(symbol, _): &&(String, (i32, i32))| {
            symbol.chars().count() == 1 && !self.names.contains_key(&Name::new(symbol))
        };
        let mut measurements = Expr::nodes_of(parts.iter().copied()).into_iter().filter_map(|node| match node.kind() {
            Kind::Measurement(own) if !["m", "s"].contains(&own.unit.0.last()?.0.as_str()) => {
                own.unit.0.iter().find(is_undeclared)
            }
            _ => None,
        });
        let error = match measurements.next() {
            Some((symbol, _)) => error.remark(format!("`{symbol}` is read as a unit here, since it is not declared")),
            None => error,
        };
        let names = Expr::nodes_of(parts.iter().copied()).into_iter().filter_map(Expr::as_symbol);
        let mut facts = Vec::new();
        for name in names.filter(|name| name.stem() != "·").take(6) {
            let dimension = self.of_name(name);
            match self.unknowns.resolve(&dimension) {
                dimension if dimension.bases().is_none() => {}
                dimension if dimension == Dimension::pure() => facts.push(format!("{name} is a pure number")),
                dimension => facts.push(format!("{name} is in {}", unit_text(&dimension))),
            }
        }
        if facts.is_empty() { error } else { error.remark(facts.join(", ")) }
    }

    /// Where the expression was written: in this span if it stands there, else anywhere.
    fn sighting(&self, expr: &Expr, preferred: Span) -> Option<Span> {
        self.sighting_within(expr, preferred).or_else(|| match expr.kind() {
            Kind::Number(..) | Kind::Symbol(_) | Kind::Time => None,
            _ => self.sighting_within(expr, Span { start: 0, end: usize::MAX }),
        })
    }

    fn sighting_within(&self, expr: &Expr, within: Span) -> Option<Span> {
        let inside = |span: &Span| within.start <= span.start && span.end <= within.end;
        let find = |wanted: &Expr| self.record.sightings.iter().find(|(seen, span)| seen == wanted && inside(span));
        find(expr).or_else(|| find(&-expr.clone())).map(|(_, span)| *span)
    }
}
