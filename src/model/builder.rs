//! The state that turning statements into a system needs, and the order it is done in.

use std::cell::Cell;

use rustc_hash::{FxHashMap, FxHashSet};

use super::System;
use super::facts::Knowledge;
use super::lower::{Mechanism, Value};
use super::read::{Reader, Tree};
use super::scope::{Definition, Instance, Local, Locals, Scope};
use super::statements::Cases;
use super::units::UnitRecord;
use crate::diagnostic::{Diagnostic, Span};
use crate::expr::{Expr, Name};
use crate::syntax::limits::{ERRORS, TERMS};
use crate::syntax::{self, Ast, Run};

/// Why a piece of work has no result.
pub enum Stop {
    Refused(Diagnostic),
    /// It rests on something whose error is already on the list.
    Reported,
}

impl From<Diagnostic> for Stop {
    fn from(error: Diagnostic) -> Self {
        Self::Refused(error)
    }
}

pub type Outcome<T> = Result<T, Stop>;

pub fn refuse<T>(message: impl Into<String>, span: Span) -> Outcome<T> {
    Err(Diagnostic::input(message).at(span).into())
}

pub fn advise<T>(message: impl Into<String>, span: Span, hint: impl Into<String>) -> Outcome<T> {
    Err(Diagnostic::input(message).at(span).hint(hint).into())
}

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

pub struct Builder<'a> {
    pub source: &'a str,
    pub overrides: &'a [(String, i64)],
    pub scope: Scope,
    pub instances: Vec<Instance<'a>>,
    pub definitions: Vec<Definition<'a>>,
    /// The place among the instances of the statement in hand.
    pub current: usize,
    pub locals: Locals,
    /// The lowest place among the locals that has been looked at.
    pub outermost_local: Cell<usize>,
    /// The terms of sums, by their place and index.
    pub terms: FxHashMap<(Span, i64, Stage), Value>,
    pub stage: Stage,
    pub system: System,
    pub mechanism: Mechanism,
    pub cases: Cases,
    pub knowledge: Knowledge,
    pub units: UnitRecord,
    /// The values of names, `None` for those that failed. `diff` reads differently in questions,
    /// so each name has a value for them and one for the model.
    pub values: FxHashMap<(Name, bool), Option<Value>>,
    /// The names being worked out, outermost first.
    pub pending: Vec<(Name, Span)>,
    pub depth: usize,
    work: Cell<usize>,
    errors: Vec<Diagnostic>,
    /// A statement in a loop, or an undeclared name, is reported once.
    reported: FxHashSet<Span>,
    pub missing: FxHashSet<Name>,
}

/// The system that this text describes, with `constants` overriding its `const`s, or all its errors.
pub fn build(source: &str, constants: &[(String, i64)]) -> Result<System, Vec<Diagnostic>> {
    let ast = syntax::parse(source);
    let mut builder = Builder::new(source, &ast, constants);
    builder.lower_model(&ast);
    builder.lower_questions();
    builder.check_units();
    builder.finish().map(|builder| builder.system)
}

/// A printed formula, read among the names of this file and the formula's own `definitions`.
pub fn read_expression(
    source: &str,
    constants: &[(String, i64)],
    definitions: &[(String, String)],
    text: &str,
) -> Result<Expr, Vec<Diagnostic>> {
    let lets = definitions.iter().map(|(name, value)| format!("let {name} = ({value})\n"));
    let source = format!("{source}\n{}derive ({text})", lets.collect::<String>());
    let ast = syntax::parse(&source);
    let mut builder = Builder::new(&source, &ast, constants);
    builder.lower_model(&ast);
    builder.stage = Stage::Questions;
    let value = match ast.statements.last().map(|statement| &statement.form) {
        Some(syntax::Form::Derive { value, .. }) if ast.errors.is_empty() => {
            builder.locals.clear();
            builder.attempt(|builder| builder.value(value))
        }
        _ => None,
    };
    let unplaced = |error| Diagnostic { labels: Vec::new(), ..error };
    builder.finish().map_err(|errors| errors.into_iter().map(unplaced).collect::<Vec<_>>())?;
    value.map(Value::into_expr).ok_or_else(|| Diagnostic::input(format!("`{text}` is not an expression")).into())
}

impl<'a> Builder<'a> {
    fn new(source: &'a str, ast: &Ast, overrides: &'a [(String, i64)]) -> Self {
        Self {
            source,
            overrides,
            scope: Scope::new(&ast.doubtful),
            instances: Vec::new(),
            definitions: Vec::new(),
            current: 0,
            locals: Vec::new(),
            outermost_local: Cell::new(usize::MAX),
            terms: FxHashMap::default(),
            stage: Stage::Geometry,
            system: System::default(),
            mechanism: Mechanism::default(),
            cases: Cases::default(),
            knowledge: Knowledge::default(),
            units: UnitRecord::default(),
            values: FxHashMap::default(),
            pending: Vec::new(),
            depth: 0,
            work: Cell::new(0),
            errors: ast.errors.clone(),
            reported: FxHashSet::default(),
            missing: FxHashSet::default(),
        }
    }

    fn lower_model(&mut self, ast: &'a Ast) {
        self.declare(&ast.statements);
        self.each(Self::body_statement);
        self.check_dimensions();
        self.each(Self::constraint_statement);
        self.lower_chart();
        self.stage = Stage::Forces;
        self.each(Self::force_statement);
    }

    fn lower_questions(&mut self) {
        self.stage = Stage::Questions;
        self.each(Self::question_statement);
    }

    /// Gives every statement to `lower`, with its loop indices bound.
    pub fn each(&mut self, mut lower: impl FnMut(&mut Self, &'a syntax::Statement) -> Outcome<()>) {
        for place in 0..self.instances.len() {
            if self.exhausted() {
                break;
            }
            let Instance { statement, locals } = &self.instances[place];
            let statement = *statement;
            self.locals.clone_from(locals);
            self.current = place;
            self.attempt(|builder| lower(builder, statement));
        }
    }

    /// Does the work, and lists its error if it has one.
    pub fn attempt<T>(&mut self, work: impl FnOnce(&mut Self) -> Outcome<T>) -> Option<T> {
        match work(self) {
            Ok(result) => return Some(result),
            Err(Stop::Refused(error)) => self.report(error),
            Err(Stop::Reported) => {}
        }
        None
    }

    pub fn report(&mut self, error: Diagnostic) {
        if self.errors.len() < ERRORS && error.labels.first().is_none_or(|label| self.reported.insert(label.span)) {
            self.errors.push(error);
        }
    }

    pub fn has_errors(&self) -> bool {
        !self.errors.is_empty()
    }

    pub fn exhausted(&self) -> bool {
        self.errors.len() >= ERRORS || self.work() > TERMS.most
    }

    /// Counts work against the limit, which is reported once.
    pub fn charge(&mut self, terms: usize, span: Span) -> Outcome<()> {
        if self.work() > TERMS.most {
            return Err(Stop::Reported);
        }
        self.work.set(self.work() + terms);
        Ok(TERMS.check(self.work(), span)?)
    }

    /// Counts work that has no place of its own. The next charge reports the limit.
    pub fn tally(&self, terms: usize) {
        self.work.set(self.work() + terms.min(TERMS.most.saturating_sub(self.work())));
    }

    pub fn work(&self) -> usize {
        self.work.get()
    }

    pub fn with_local<T>(&mut self, name: &Name, local: Local, work: impl FnOnce(&mut Self) -> T) -> T {
        self.locals.push((name.clone(), local));
        let result = work(self);
        self.locals.pop();
        result
    }

    pub fn with_locals<T>(&mut self, locals: Locals, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.locals, locals);
        let result = work(self);
        self.locals = outer;
        result
    }

    pub fn local(&self, name: &Name) -> Option<Local> {
        let place = self.locals.iter().rposition(|(known, _)| known == name)?;
        self.outermost_local.set(place.min(self.outermost_local.get()));
        Some(self.locals[place].1)
    }

    pub fn read(&mut self, run: &Run) -> Outcome<Tree> {
        self.read_with(|reader| reader.run(run))
    }

    /// Reads in the present scope, and lists every name that is not declared.
    pub fn read_with<T>(&mut self, read: impl FnOnce(&mut Reader) -> Result<T, Diagnostic>) -> Outcome<T> {
        let locals = self.locals.iter().map(|(name, _)| name.clone()).collect();
        let mut reader = Reader::new(self.source, &self.scope, locals, &mut self.missing);
        let result = read(&mut reader);
        let (errors, failed, tokens) = reader.finish();
        self.tally(tokens);
        errors.into_iter().for_each(|error| self.report(error));
        if failed { Err(Stop::Reported) } else { Ok(result?) }
    }

    pub fn value(&mut self, run: &Run) -> Outcome<Value> {
        let tree = self.read(run)?;
        self.lower(&tree)
    }

    /// The text at this place, on one line and cut to a length that suits a message.
    pub fn quote(&self, span: Span) -> String {
        super::read::excerpt(self.source, span)
    }

    fn finish(mut self) -> Result<Self, Vec<Diagnostic>> {
        if self.errors.is_empty() && self.system.coordinates.is_empty() {
            let error = Diagnostic::input("no coordinates are declared").at(Span::default());
            self.errors.push(error.hint("declare a particle, as in `particle bob: mass m, at (x, y)`, or `coord θ`"));
        }
        if self.errors.is_empty() {
            return Ok(self);
        }
        let full = self.errors.len() >= ERRORS;
        self.errors.sort_by_key(|error| error.labels.first().map(|label| label.span));
        self.errors.iter_mut().for_each(|error| hint_at_decimal_comma(self.source, error));
        if let Some(last) = self.errors.last_mut().filter(|_| full) {
            last.hints.push(format!("reading stopped after {ERRORS} errors, and there may be more"));
        }
        Err(self.errors)
    }
}

/// A decimal comma shows as an error right beside it, or as a vector with a component too many.
fn hint_at_decimal_comma(source: &str, error: &mut Diagnostic) {
    let Some(Span { start, end }) = error.labels.first().map(|label| label.span) else { return };
    let end = if error.message.contains("components") { end } else { start + 1 };
    let near = &source.as_bytes()[start.saturating_sub(2)..source.len().min(end + 1)];
    if near.windows(3).any(|three| three[0].is_ascii_digit() && three[1] == b',' && three[2].is_ascii_digit()) {
        error.hints = vec!["a comma separates two values: for a decimal comma write a point, as in `9.81`".into()];
    }
}
