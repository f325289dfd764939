//! The dimension of an expression, and the errors where its parts do not agree.

use rug::Rational;
use rustc_hash::FxHashMap;

use super::dimension::{Dimension, Unknowns};
use super::notation::unit_text;
use crate::diagnostic::{Diagnostic, Span};
use crate::expr::{Expr, Function, Kind, Name, Quantity};
use crate::model::ConstraintKind;
use crate::model::builder::Builder;
use crate::model::facts::Uses;

/// `None` suits any unit: it is that of a zero, and of whatever had an error.
pub type Found = Option<Dimension>;

pub struct Inference<'a, 'b> {
    pub builder: &'b mut Builder<'a>,
    pub unknowns: Unknowns,
    /// The statement in hand.
    pub place: Span,
    names: FxHashMap<Name, Dimension>,
    known: FxHashMap<Expr, Found>,
}

/// Stands for the argument of this function.
pub fn argument_of(function: &Name) -> Name {
    Name::subscripted("·", function)
}

impl<'a, 'b> Inference<'a, 'b> {
    pub fn new(builder: &'b mut Builder<'a>) -> Self {
        let names =
            builder.units.declared.iter().map(|(name, (dimension, _))| (name.clone(), dimension.clone())).collect();
        Self { builder, unknowns: Unknowns::default(), place: Span::default(), names, known: FxHashMap::default() }
    }

    pub fn of_name(&mut self, name: &Name) -> Dimension {
        self.names.entry(name.clone()).or_insert_with(|| self.unknowns.fresh()).clone()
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
            Kind::Unspecified { name, order, argument } => {
                let taken = self.of_name(&argument_of(name));
                if !self.is_bare(argument) {
                    self.require(argument, &taken, &format!("the argument of `{name}`"));
                }
                Some(self.of_name(name) / taken.pow(*order))
            }
            Kind::Rate(inner) => Some(self.of(inner)? / Dimension::time()),
            Kind::Initial(inner) | Kind::Named(_, inner) | Kind::Defined(_, inner) => self.of(inner),
            Kind::Quantity(quantity) => self.of_quantity(quantity),
            Kind::Vector(parts) => self.shared(parts.iter().collect()),
            Kind::Written(_) => None,
        }
    }

    /// A law such as `k x^n` leaves the unit of `x^n` open.
    fn of_power(&mut self, base: &Expr, exponent: &Expr) -> Found {
        let raised = self.of(base);
        if let Some(power) = self.builder.rational(exponent) {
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

    fn of_quantity(&mut self, quantity: &Quantity) -> Found {
        let (energy, time) = (Dimension::energy(), Dimension::time());
        Some(match quantity {
            Quantity::Kinetic | Quantity::Potential => energy,
            Quantity::AngularVelocity { .. } => time.pow(-1),
            Quantity::Mass(a, b) => energy * time.pow(2) / self.of_name(a) / self.of_name(b),
            Quantity::Force(name) | Quantity::GeneralizedForce(name, _) => energy / self.of_name(name),
            Quantity::Jacobian(row, name) => self.of_row(*row)? / self.of_name(name),
            Quantity::Gram(a, b) => self.of_row(*a)? * self.of_row(*b)? / energy / time.pow(2),
            Quantity::Pull(row) => self.of_row(*row)? / time.pow(2),
            Quantity::Multiplier(row) => energy / self.of_row(*row)?,
            Quantity::Steepness { squares, .. } => {
                self.shared(squares.iter().map(|(_, square)| square).collect())?.pow(Rational::from((1, 2)))
            }
            Quantity::Power => energy / time,
            Quantity::Rank => Dimension::pure(),
            Quantity::Solve { residual, unknown } => {
                match residual.kind() {
                    Kind::Sum(sides) if sides.len() == 2 => self.compare(&sides[0], &sides[1]),
                    _ => drop(self.of(residual)),
                }
                self.of(unknown)?
            }
            Quantity::Mode { .. } => time.pow(-2),
        })
    }

    /// That of G, or for a velocity constraint of G dt.
    fn of_row(&mut self, row: usize) -> Found {
        let constraint = &self.builder.system.constraints[row];
        let (function, kind) = (constraint.function.clone(), constraint.kind);
        Some(self.of(&function)? * Dimension::time().pow(i32::from(kind == ConstraintKind::Velocity)))
    }

    /// The dimension of these, if they happen to have one.
    fn shared(&mut self, parts: Vec<&Expr>) -> Found {
        let all: Vec<_> = parts.into_iter().filter_map(|part| self.of(part)).collect();
        let all: Vec<_> = all.iter().map(|dimension| self.unknowns.resolve(dimension)).collect();
        all.first().filter(|first| all.iter().all(|other| other == *first)).cloned()
    }

    /// The dimension that all these parts of `whole` must have.
    fn common(&mut self, parts: &[&Expr], whole: Option<&Expr>) -> Found {
        let all: Vec<_> = parts.iter().filter_map(|part| Some((*part, self.of(part)?))).collect();
        let ((first, wanted), rest) = all.split_first()?;
        let Some((other, found)) = rest.iter().find(|(_, found)| !self.unknowns.equate(wanted, found)) else {
            return Some(wanted.clone());
        };
        let within = whole.and_then(|whole| self.sighting(whole, self.place)).unwrap_or(self.place);
        let one = self.sighting_within(first, within).unwrap_or(within);
        let later = self.sighting_within(other, Span { start: one.end, ..within });
        let two = later.or_else(|| self.sighting_within(other, within)).unwrap_or(within);
        let (wanted, found) = (self.text(wanted), self.text(found));
        let error = Diagnostic::input(format!("the units do not agree: {wanted} against {found}"));
        let error = error.label(one, format!("in {wanted}")).label(two, format!("in {found}"));
        let error = self.explained(error, &[first, other]);
        self.builder.report(error);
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
        let Some(found) = self.of(expr).filter(|found| !self.unknowns.equate(found, wanted)) else { return };
        let (wanted, found) = (self.text(wanted), self.text(&found));
        let rule = if wanted == "1" { "a pure number".to_owned() } else { format!("in {wanted}") };
        let fact = if found == "1" { "a pure number".to_owned() } else { format!("in {found}") };
        let span = self.sighting(expr, self.place).unwrap_or(self.place);
        let error =
            self.explained(Diagnostic::input(format!("{what} must be {rule}, but this is {fact}")).at(span), &[expr]);
        self.builder.report(error);
    }

    fn is_bare(&mut self, expr: &Expr) -> bool {
        self.builder.uses(expr) == Uses::NOTHING
    }

    fn text(&mut self, dimension: &Dimension) -> String {
        unit_text(&self.unknowns.resolve(dimension).known_part())
    }

    /// Adds the units of the names involved, since an inferred one may be the surprise.
    fn explained(&mut self, error: Diagnostic, parts: &[&Expr]) -> Diagnostic {
        if parts.iter().any(|part| self.is_bare(part)) {
            return error.hint("a bare number has no unit: declare a parameter, and give its value in a `case`");
        }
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

    /// Where the expression was written: in this place if it stands there, else anywhere.
    fn sighting(&self, expr: &Expr, preferred: Span) -> Option<Span> {
        self.sighting_within(expr, preferred).or_else(|| match expr.kind() {
            Kind::Number(..) | Kind::Symbol(_) | Kind::Time => None,
            _ => self.sighting_within(expr, Span { start: 0, end: usize::MAX }),
        })
    }

    fn sighting_within(&self, expr: &Expr, within: Span) -> Option<Span> {
        let inside = |span: &Span| within.start <= span.start && span.end <= within.end;
        let find =
            |wanted: &Expr| self.builder.units.sightings.iter().find(|(seen, span)| seen == wanted && inside(span));
        find(expr).or_else(|| find(&-expr.clone())).map(|(_, span)| *span)
    }
}
