//! Sparse linear systems, solved in closed form or as a chain of named intermediates.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::cramer::solve_by_minors;
use super::system::{Domain, Effort, Row, Unsolved};
use crate::algebra::engine::Ratio;
use crate::algebra::polynomial::{Poly, Var};
use crate::algebra::sample::Scrutiny;
use crate::algebra::value::{Atom, SymbolKind, Trig, Undefined, Value};

/// Gaussian elimination that leaves the choice of pivots to its caller.
struct Elimination<'a> {
    domain: &'a Domain<'a>,
    rows: BTreeMap<usize, Row>,
    /// The rows that each unknown still stands in.
    columns: Vec<BTreeSet<usize>>,
    /// An unknown, its coefficient's inverse, and the rest of its row.
    pivots: Vec<(usize, Value, Row)>,
    /// Rows to look for a pivot in, shortest first.
    queue: BTreeSet<(usize, usize)>,
}

impl<'a> Elimination<'a> {
    fn new(equations: &[Value], unknowns: &[Var], domain: &'a Domain<'a>) -> Self {
        let indices: FxHashMap<_, _> = unknowns.iter().enumerate().map(|(index, var)| (*var, index)).collect();
        let mut rows = BTreeMap::new();
        let mut columns = vec![BTreeSet::new(); unknowns.len()];
        for (index, equation) in equations.iter().enumerate() {
            let mut row = Row::default();
            for (monomial, coefficient) in equation.numerator().collected(|var| indices.contains_key(&var)) {
                let coefficient = equation.with_numerator(coefficient);
                match monomial.powers() {
                    [] => row.constant = coefficient,
                    [(unknown, _), ..] => {
                        columns[indices[unknown]].insert(index);
                        row.entries.insert(indices[unknown], coefficient);
                    }
                }
            }
            rows.insert(index, row);
        }
        let queue = rows.iter().map(|(index, row)| (row.entries.len(), *index)).collect();
        Self { domain, rows, columns, pivots: Vec::new(), queue }
    }

    /// In the shortest row that has one, the entry of the lowest grade and then the shortest column.
    fn next_pivot(&mut self, grade: impl Fn(&Self, usize, usize, &Value) -> Option<u8>) -> Option<(usize, usize)> {
        while let Some((_, index)) = self.queue.pop_first() {
            let graded = self.rows[&index].entries.iter().filter_map(|(&column, entry)| {
                Some((grade(self, index, column, entry)?, self.columns[column].len(), column))
            });
            if let Some((_, _, column)) = graded.min() {
                return Some((index, column));
            }
        }
        None
    }

    fn requeue(&mut self) {
        self.queue = self.rows.iter().map(|(index, row)| (row.entries.len(), *index)).collect();
    }

    /// `keep` may name each part of the pivot's row before it spreads.
    fn pivot(
        &mut self,
        (index, column): (usize, usize),
        keep: impl Fn(&Value, &'static str) -> Value,
    ) -> Result<(), Undefined> {
        let mut row = self.rows.remove(&index).unwrap_or_default();
        for used in row.entries.keys() {
            self.columns[*used].remove(&index);
        }
        let inverse = keep(&row.entries.remove(&column).unwrap_or_default(), "D").inverse()?;
        row.entries.values_mut().for_each(|entry| *entry = keep(entry, "C"));
        row.constant = keep(&row.constant, "b");
        // An entry that many steps add to would otherwise gather all their pivots below its line.
        let running = |sum: Value, letter| {
            let pivots =
                sum.denominator().iter().filter(|(factor, _)| factor.as_var().is_some_and(Var::is_intermediate));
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

    /// Tidies what is left, and drops the entries that are shown to vanish on the set.
    fn tidy(&mut self, keep: impl Fn(&Value, &'static str) -> Value) {
        for (index, row) in &mut self.rows {
            row.entries.retain(|column, entry| {
                let stays = self.domain.point.shows_nonzero(entry, Scrutiny::Quick) || !(self.domain.shows_zero)(entry);
                if stays {
                    *entry = keep(&(self.domain.tidy)(entry), "C");
                } else {
                    self.columns[*column].remove(index);
                }
                stays
            });
            row.constant = keep(&(self.domain.tidy)(&row.constant), "b");
        }
        self.requeue();
    }

    /// The rows that are left, in sets that share no unknown.
    fn blocks(&self) -> Vec<Vec<usize>> {
        let mut left: BTreeSet<_> = self.rows.keys().copied().collect();
        let mut blocks = Vec::new();
        while let Some(first) = left.pop_first() {
            let (mut block, mut next) = (vec![first], 0);
            while let Some(index) = block.get(next).copied() {
                let neighbours = self.rows[&index].entries.keys().flat_map(|column| &self.columns[*column]);
                block.extend(neighbours.filter(|other| left.remove(other)));
                next += 1;
            }
            block.sort_unstable();
            blocks.push(block);
        }
        blocks
    }

    fn check_left_over(&self, values: &[Value]) -> Result<(), Unsolved> {
        let fails = |row: &Row| {
            let mut signs = self.domain.point.valuations(Scrutiny::Thorough).filter_map(|here| {
                let terms =
                    row.entries.iter().map(|(column, entry)| &here.value(entry) * &here.value(&values[*column]));
                terms.fold(here.value(&row.constant), |sum, term| &sum + &term).sign()
            });
            signs.next().is_some_and(|sign| sign.is_ne())
        };
        match self.rows.iter().find(|(_, row)| fails(row)) {
            None => Ok(()),
            Some((_, row)) if row.entries.values().any(|entry| !self.domain.shows_nonzero(entry)) => {
                Err(Unsolved::Undecided)
            }
            Some((index, _)) => Err(Unsolved::Inconsistent(*index)),
        }
    }

    /// Fills in the pivots' unknowns, unless a row that gave no pivot is seen to fail.
    /// Every solution meets the pivots' rows, so the values hold whether or not the others follow from those.
    fn finish(self, mut values: Vec<Value>, keep: impl Fn(usize, Value) -> Value) -> Result<Vec<Value>, Unsolved> {
        self.check_left_over(&values)?;
        for (column, inverse, row) in self.pivots.iter().rev() {
            values[*column] = keep(*column, -&(&row.at(&values) * inverse));
        }
        Ok(values)
    }
}

/// A constant such as a mass, or that times an exponential, which vanishes at no pose and cancels by plain division.
fn is_safe_pivot(entry: &Value) -> bool {
    let is_exponential = |var: Var| entry.terms() == 1 && matches!(*var.atom(), Atom::Trig(Trig::Exp, _));
    let is_plain = |var: Var| var.is_symbol() || matches!(&*var.atom(), Atom::Root(radicand, _) if radicand.len() == 1);
    let is_safe = |var: Var| is_exponential(var) || var.kind() < SymbolKind::Time && is_plain(var);
    entry.has_steady_denominator() && entry.numerator().powers().all(|(var, _)| is_safe(var))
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
    domain: &Domain,
    effort: Effort,
) -> Result<Vec<Value>, Unsolved> {
    let mut system = Elimination::new(equations, unknowns, domain);
    let grade = |_: &Elimination, _, _, entry: &Value| match entry.numerator().len() {
        _ if entry.as_number().is_some() => Some(0),
        terms => (is_safe_pivot(entry) && (terms == 1 || domain.shows_nonzero(entry))).then_some(terms.min(99) as u8),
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
        let rows: Vec<_> = block.iter().map(|index| &system.rows[index]).collect();
        let solved = solve_by_minors(&rows, &values, domain, effort)?;
        if solved.len() == block.len() {
            block.iter().for_each(|index| drop(system.rows.remove(index)));
        }
        for (column, value) in solved {
            values[column] = value;
        }
    }
    system.finish(values, |_, value| value)
}

/// The same, with each step of the elimination named, so that the size stays that of the sparse
/// factors. Equation i is preferred for unknown i, and the first `direct` unknowns go first and are
/// not named: with M in that corner, what remains is C, whose diagonal pivots never vanish.
pub fn solve_stepwise(
    equations: &[Value],
    unknowns: &[Var],
    direct: usize,
    domain: &Domain,
) -> Result<Vec<Value>, Unsolved> {
    let mut system = Elimination::new(equations, unknowns, domain);
    let usable = |system: &Elimination, entry: &Value| system.domain.shows_nonzero(entry);
    let name_large =
        |value: &Value, letter| if value.weight() > 24 { value.as_intermediate(letter) } else { value.clone() };
    while let Some(pivot) = system.next_pivot(|system, index, column, entry| {
        (index == column && index < direct && usable(system, entry)).then_some(0)
    }) {
        system.pivot(pivot, name_large)?;
    }
    system.tidy(name_positive);
    // A massless coordinate comes after C, when its diagonal entry is complete and no longer vanishes anywhere.
    for (first_row, diagonal_only) in [(direct, true), (0, true), (0, false)] {
        let grade = |system: &Elimination, index: usize, column: usize, entry: &Value| {
            (index >= first_row && (index == column || !diagonal_only) && usable(system, entry))
                .then_some(u8::from(entry.definite(domain.assumed).is_none()))
        };
        while let Some(pivot) = system.next_pivot(grade) {
            system.pivot(pivot, name_positive)?;
        }
        system.tidy(unchanged);
    }
    let values = unknowns.iter().map(|var| (*var).into()).collect();
    let is_open = |value: &Value| value.any_var(|var| unknowns.contains(&var));
    let has_open = system.pivots.len() < unknowns.len();
    system.finish(values, |column, value| match column < direct {
        true => value,
        false if has_open && is_open(&value) => name_coefficients(&value, unknowns),
        false => value.as_intermediate("X"),
    })
}

/// A value and its negative share one name.
fn name_positive(value: &Value, letter: &'static str) -> Value {
    let negative = value.numerator().terms().iter().filter(|(_, coefficient)| coefficient.is_negative()).count();
    match (2 * negative).cmp(&value.numerator().len()) {
        std::cmp::Ordering::Greater => -&(-value).as_intermediate(letter),
        _ => value.as_intermediate(letter),
    }
}

/// Open unknowns must stay in sight, to cancel from whatever is determinate.
fn name_coefficients(value: &Value, unknowns: &[Var]) -> Value {
    let groups = value.numerator().collected(|var| unknowns.contains(&var)).into_iter();
    let term = |(unknown, coefficient)| {
        &name_positive(&value.with_numerator(coefficient), "X") * &Poly::term(unknown, Ratio::one()).into()
    };
    groups.map(term).sum()
}
