//! What the check of units needs that the system does not keep.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use crate::diagnostic::Span;
use crate::expr::{Expr, Kind, Name};
use crate::model::question::{Given, Target};
use crate::resolve::Symbols;
use crate::units::WrittenUnit;

/// A report shows so many of the measurements that could have been products.
const MOST_DECIDED: usize = 8;

#[derive(Default)]
pub struct UnitRecord {
    pub(super) declared: FxHashMap<Name, WrittenUnit>,
    /// Where each expression was written.
    pub(super) sightings: Vec<(Expr, Span)>,
    /// The scalars of named expressions.
    pub(super) definitions: Vec<(Expr, Span)>,
    /// Targets and their values.
    pub(super) assignments: Vec<(Expr, Expr, Span)>,
    pub(super) functions: Vec<(Name, Expr, Span)>,
    /// The parameters to which each case or `where` gives a number.
    clauses: BTreeMap<Span, Vec<Name>>,
    /// Where the words after a number are left open: the product that they are otherwise read as.
    pub(super) open_measures: Option<BTreeMap<Span, Expr>>,
    /// The first words of those that have been found to be units, and the measurements that they make.
    units: BTreeSet<Span>,
    pub(super) decided: Vec<Expr>,
    pub has_measurements: bool,
    is_silent: bool,
    pub gravity: Span,
}

/// Stands for the argument while a case's value for a function is read. No file can spell it.
pub fn function_argument(index: usize) -> Expr {
    Expr::symbol(&Name::new(&"·".repeat(index + 1)))
}

/// Stands for the words after a number.
pub(super) fn stand_in(first_word: Span) -> Name {
    Name::subscripted("·", first_word.start)
}

pub(super) fn numbered_parameters(given: &Given) -> Vec<Name> {
    let is_number = |value: &Expr| {
        !value.is_integer(0) && !value.contains(|kind| matches!(kind, Kind::Symbol(_) | Kind::Measurement(_)))
    };
    let numbered = given.0.iter().filter_map(|entry| match &entry.target {
        Target::Parameter(name) if is_number(&entry.value) => Some(name.clone()),
        _ => None,
    });
    numbered.collect()
}

impl UnitRecord {
    pub fn new(symbols: &Symbols, units: BTreeSet<Span>) -> Self {
        let declared = symbols.declared().filter_map(|symbol| Some((symbol.name.clone(), symbol.unit.clone()?)));
        Self { declared: declared.collect(), units, ..Self::default() }
    }

    /// One that reads units alike, and records nothing.
    pub fn silent(&self) -> Self {
        Self { units: self.units.clone(), is_silent: true, ..Self::default() }
    }

    pub fn is_unit(&self, first_word: Span) -> bool {
        self.units.contains(&first_word)
    }

    pub fn decided(&mut self, measurement: Expr) {
        self.has_measurements = true;
        if self.decided.len() < MOST_DECIDED && !self.decided.contains(&measurement) {
            self.decided.push(measurement);
        }
    }

    pub fn leaving_measures_open(symbols: &Symbols) -> Self {
        Self { open_measures: Some(BTreeMap::new()), ..Self::new(symbols, BTreeSet::new()) }
    }

    pub(super) fn in_use(&self) -> bool {
        !self.declared.is_empty() || self.has_measurements
    }

    pub fn leaves_measures_open(&self) -> bool {
        self.open_measures.is_some()
    }

    /// What is to stand for this product of the words after a number.
    pub fn open_measure(&mut self, first_word: Span, product: Expr) -> Expr {
        self.open_measures.get_or_insert_default().insert(first_word, product);
        Expr::symbol(&stand_in(first_word))
    }

    pub fn saw(&mut self, expr: &Expr, span: Span) {
        // The errors of a trial are not shown.
        if !self.is_silent && !self.leaves_measures_open() {
            self.sightings.push((expr.clone(), span));
        }
    }

    pub fn defined(&mut self, parts: &[Expr], span: Span) {
        if !self.is_silent {
            self.definitions.extend(parts.iter().map(|part| (part.clone(), span)));
        }
    }

    pub fn assigned(&mut self, target: &Expr, value: &Expr, span: Span) {
        if !self.is_silent {
            self.assignments.push((target.clone(), value.clone(), span));
        }
    }

    pub fn function_value(&mut self, name: &Name, value: &Expr, span: Span) {
        if !self.is_silent {
            self.functions.push((name.clone(), value.clone(), span));
        }
    }

    /// `spans` are those of the statements or the `where` that it was gathered from.
    pub fn clause(&mut self, given: &Given, spans: impl IntoIterator<Item = Span>) {
        if !self.is_silent {
            let (numbered, mut spans) = (numbered_parameters(given), Vec::from_iter(spans));
            spans.sort();
            spans.dedup();
            self.clauses.extend(spans.into_iter().map(|span| (span, numbered.clone())));
        }
    }

    /// The parameters that have numbers in the case or `where` that this stands in.
    pub(super) fn numbered_around(&self, span: Span) -> &[Name] {
        let before = self.clauses.range(..=Span { end: usize::MAX, ..span }).next_back();
        before.filter(|(clause, _)| clause.contains(span)).map_or(&[], |(_, names)| names)
    }
}
