//! Sparse linear systems, solved in closed form or as a chain of held intermediates.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::{Atom, Budget, Point, Poly, Ratio, Undefined, Value, Var, cramer};

/// What a solve needs to know of the set that its coefficients are taken on.
pub struct Judge<'a> {
    /// A generic point of it.
    pub point: &'a Point,
    /// A value that is equal there and no longer.
    pub tidy: &'a dyn Fn(&Value) -> Value,
}

/// How far a closed form is pursued.
#[derive(Clone, Copy)]
pub struct Effort {
    pub budget: Budget,
    /// The most terms that a factor of a determinant may have.
    pub longest_divisor: usize,
}

#[derive(Debug)]
pub enum Unsolved {
    TooLarge,
    /// This equation contradicts the others.
    Inconsistent(usize),
    Undefined(Undefined),
}

impl From<Undefined> for Unsolved {
    fn from(undefined: Undefined) -> Self {
        Self::Undefined(undefined)
    }
}

/// Σ entry · unknown + constant = 0
#[derive(Clone, Default)]
pub(super) struct Row {
    pub entries: BTreeMap<usize, Value>,
    pub constant: Value,
}

impl Row {
    /// Its left side, with these values for the unknowns.
    pub fn at(&self, values: &[Value]) -> Value {
        self.entries.iter().map(|(column, entry)| entry * &values[*column]).chain([self.constant.clone()]).sum()
    }
}

/// Gaussian elimination that leaves the choice of pivots to its caller.
struct Elimination<'a> {
    judge: &'a Judge<'a>,
    rows: BTreeMap<usize, Row>,
    /// The rows that each unknown still stands in.
    columns: Vec<BTreeSet<usize>>,
    /// An unknown, its coefficient's inverse, and the rest of its row.
    pivots: Vec<(usize, Value, Row)>,
    /// Rows to look for a pivot in, shortest first.
    queue: BTreeSet<(usize, usize)>,
}

impl<'a> Elimination<'a> {
    fn new(equations: &[Value], unknowns: &[Var], judge: &'a Judge<'a>) -> Self {
        let places: FxHashMap<_, _> = unknowns.iter().enumerate().map(|(place, var)| (*var, place)).collect();
        let mut rows = BTreeMap::new();
        let mut columns = vec![BTreeSet::new(); unknowns.len()];
        for (place, equation) in equations.iter().enumerate() {
            let mut row = Row::default();
            for (monomial, coefficient) in equation.numerator().collected(|var| places.contains_key(&var)) {
                let coefficient = equation.with_numerator(coefficient);
                match monomial.powers() {
                    [] => row.constant = coefficient,
                    [(unknown, _), ..] => {
                        columns[places[unknown]].insert(place);
                        row.entries.insert(places[unknown], coefficient);
                    }
                }
            }
            rows.insert(place, row);
        }
        let queue = rows.iter().map(|(place, row)| (row.entries.len(), *place)).collect();
        Self { judge, rows, columns, pivots: Vec::new(), queue }
    }

    /// In the shortest row that has one, the entry of the lowest grade and then the shortest column.
    fn next_pivot(&mut self, grade: impl Fn(&Self, usize, usize, &Value) -> Option<u8>) -> Option<(usize, usize)> {
        while let Some((_, place)) = self.queue.pop_first() {
            let graded = self.rows[&place].entries.iter().filter_map(|(&column, entry)| {
                Some((grade(self, place, column, entry)?, self.columns[column].len(), column))
            });
            if let Some((_, _, column)) = graded.min() {
                return Some((place, column));
            }
        }
        None
    }

    fn requeue(&mut self) {
        self.queue = self.rows.iter().map(|(place, row)| (row.entries.len(), *place)).collect();
    }

    /// `keep` may hold each part of the pivot's row before it spreads.
    fn pivot(
        &mut self,
        (place, column): (usize, usize),
        keep: impl Fn(&Value, &'static str) -> Value,
    ) -> Result<(), Undefined> {
        let mut row = self.rows.remove(&place).unwrap_or_default();
        for used in row.entries.keys() {
            self.columns[*used].remove(&place);
        }
        let inverse = keep(&row.entries.remove(&column).unwrap_or_default(), "D").inverse()?;
        row.entries.values_mut().for_each(|entry| *entry = keep(entry, "C"));
        row.constant = keep(&row.constant, "b");
        // An entry that many steps add to would otherwise gather all their pivots below its line.
        let running = |sum: Value, letter| {
            let pivots = sum.denominator().iter().filter(|(factor, _)| factor.as_var().is_some_and(Var::is_held));
            if pivots.count() > 2 { keep(&sum, letter) } else { sum }
        };
        for other in std::mem::take(&mut self.columns[column]) {
            let Some(target) = self.rows.get_mut(&other) else { continue };
            self.queue.remove(&(target.entries.len(), other));
            let factor = &keep(&target.entries.remove(&column).unwrap_or_default(), "C") * &inverse;
            for (used, entry) in &row.entries {
                let updated = &target.entries.remove(used).unwrap_or_default() - &(&factor * entry);
                if updated.is_zero() {
                    self.columns[*used].remove(&other);
                } else {
                    self.columns[*used].insert(other);
                    target.entries.insert(*used, running(updated, "C"));
                }
            }
            target.constant = running(&target.constant - &(&factor * &row.constant), "b");
            self.queue.insert((target.entries.len(), other));
        }
        self.pivots.push((column, inverse, row));
        Ok(())
    }

    /// Tidies what is left, and drops the entries that vanish on the set.
    fn tidy(&mut self, keep: impl Fn(&Value, &'static str) -> Value) {
        for (place, row) in &mut self.rows {
            row.entries.retain(|column, entry| {
                let stays = self.judge.point.shows_nonzero(entry);
                if stays {
                    *entry = keep(&(self.judge.tidy)(entry), "C");
                } else {
                    self.columns[*column].remove(place);
                }
                stays
            });
            row.constant = keep(&(self.judge.tidy)(&row.constant), "b");
        }
        self.requeue();
    }

    /// The rows that are left, in sets that share no unknown.
    fn blocks(&self) -> Vec<Vec<usize>> {
        let mut left: BTreeSet<_> = self.rows.keys().copied().collect();
        let mut blocks = Vec::new();
        while let Some(first) = left.pop_first() {
            let (mut block, mut next) = (vec![first], 0);
            while let Some(place) = block.get(next).copied() {
                let neighbours = self.rows[&place].entries.keys().flat_map(|column| &self.columns[*column]);
                block.extend(neighbours.filter(|other| left.remove(other)));
                next += 1;
            }
            block.sort_unstable();
            blocks.push(block);
        }
        blocks
    }

    /// Fills in the pivots' unknowns, after the rows that gave no pivot are seen to hold.
    fn finish(self, mut values: Vec<Value>, keep: impl Fn(usize, Value) -> Value) -> Result<Vec<Value>, Unsolved> {
        let at_point = |row: &Row| {
            let terms = row.entries.iter().map(|(column, entry)| (entry, &values[*column]));
            let terms = terms.map(|(entry, value)| self.judge.point.value(entry) * self.judge.point.value(value));
            let terms: Vec<_> = terms.chain([self.judge.point.value(&row.constant)]).collect();
            terms.iter().sum::<f64>().abs() > 1e-7 * (1.0 + terms.iter().map(|term| term.abs()).sum::<f64>())
        };
        if let Some((place, _)) = self.rows.iter().find(|(_, row)| at_point(row)) {
            return Err(Unsolved::Inconsistent(*place));
        }
        for (column, inverse, row) in self.pivots.iter().rev() {
            values[*column] = keep(*column, -&(&row.at(&values) * inverse));
        }
        Ok(values)
    }
}

/// A constant such as a mass, which vanishes at no pose and cancels by plain division.
fn is_safe_pivot(entry: &Value) -> bool {
    let is_plain = |var: Var| var.is_leaf() || matches!(&*var.atom(), Atom::Root(radicand, _) if radicand.len() == 1);
    entry.is_steady() && !entry.numerator().powers().any(|(var, _)| !is_plain(var))
}

fn unchanged(value: &Value, _: &'static str) -> Value {
    value.clone()
}

/// Each unknown in closed form, from equations that are linear in them and equal zero. An unknown
/// that the system leaves open stands for itself. What is not eliminated by constant pivots goes
/// to Cramer's rule, whose one divisor vanishes only where the system is truly singular.
pub fn solve_closed(
    equations: &[Value],
    unknowns: &[Var],
    judge: &Judge,
    effort: Effort,
) -> Result<Vec<Value>, Unsolved> {
    let mut system = Elimination::new(equations, unknowns, judge);
    let grade = |_: &Elimination, _, _, entry: &Value| match entry.numerator().len() {
        _ if entry.as_number().is_some() => Some(0),
        terms => is_safe_pivot(entry).then_some(terms.min(99) as u8),
    };
    for round in 0..2 {
        while let Some(pivot) = system.next_pivot(grade) {
            system.pivot(pivot, unchanged)?;
            if effort.budget.is_spent() {
                return Err(Unsolved::TooLarge);
            }
        }
        if round == 0 {
            system.tidy(unchanged);
        }
    }
    let mut values: Vec<Value> = unknowns.iter().map(|var| (*var).into()).collect();
    for block in system.blocks() {
        let rows: Vec<_> = block.iter().map(|place| &system.rows[place]).collect();
        for (column, value) in cramer::solve(&rows, &values, judge, effort)? {
            values[column] = value;
        }
    }
    system.finish(values, |_, value| value)
}

/// The same, with each step of the elimination held, so that the size stays that of the sparse
/// factors. Equation i is preferred for unknown i, and the first `direct` unknowns go first and are
/// not held: with M in that corner, what remains is C, whose diagonal pivots never vanish.
pub fn solve_stepwise(
    equations: &[Value],
    unknowns: &[Var],
    direct: usize,
    judge: &Judge,
) -> Result<Vec<Value>, Unsolved> {
    let mut system = Elimination::new(equations, unknowns, judge);
    let usable = |system: &Elimination, entry: &Value| system.judge.point.shows_nonzero(entry);
    let hold_large = |value: &Value, letter| if value.weight() > 24 { value.held(letter) } else { value.clone() };
    while let Some(pivot) = system.next_pivot(|system, place, column, entry| {
        (place == column && place < direct && usable(system, entry)).then_some(0)
    }) {
        system.pivot(pivot, hold_large)?;
    }
    system.tidy(hold_positive);
    for diagonal_only in [true, false] {
        let grade = |system: &Elimination, place: usize, column: usize, entry: &Value| {
            ((place == column || !diagonal_only) && usable(system, entry))
                .then_some(u8::from(entry.definite().is_none()))
        };
        while let Some(pivot) = system.next_pivot(grade) {
            system.pivot(pivot, hold_positive)?;
        }
        system.tidy(unchanged);
    }
    let values = unknowns.iter().map(|var| (*var).into()).collect();
    let is_open = |value: &Value| value.any_var(|var| unknowns.contains(&var));
    let has_open = system.pivots.len() < unknowns.len();
    system.finish(values, |column, value| match column < direct {
        true => value,
        false if has_open && is_open(&value) => hold_coefficients(&value, unknowns),
        false => value.held("X"),
    })
}

/// A value and its negative share one name.
fn hold_positive(value: &Value, letter: &'static str) -> Value {
    let negative = value.numerator().terms().iter().filter(|(_, coefficient)| coefficient.is_negative()).count();
    match (2 * negative).cmp(&value.numerator().len()) {
        std::cmp::Ordering::Greater => -&(-value).held(letter),
        _ => value.held(letter),
    }
}

/// Open unknowns must stay in sight, to cancel from whatever is determinate.
fn hold_coefficients(value: &Value, unknowns: &[Var]) -> Value {
    let groups = value.numerator().collected(|var| unknowns.contains(&var)).into_iter();
    let term = |(unknown, coefficient)| {
        &hold_positive(&value.with_numerator(coefficient), "X") * &Poly::term(unknown, Ratio::one()).into()
    };
    groups.map(term).sum()
}
