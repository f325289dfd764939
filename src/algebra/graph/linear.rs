//! Linear systems on a graph. No divisor vanishes unless the system itself is singular there.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::calculus::Images;
use super::nodes::{Graph, Id, Kinds, Node};

/// The entries that are not zero, by their columns.
pub type SparseRow = BTreeMap<usize, Id>;

/// A larger block goes by its normal equations, and not by Cramer's rule.
const LARGEST_BY_MINORS: usize = 3;

/// Σ entry · unknown + constant = 0
#[derive(Clone)]
struct Row {
    entries: SparseRow,
    constant: Id,
}

/// Gaussian elimination that leaves the choice of pivots to its caller.
struct Elimination {
    rows: BTreeMap<usize, Row>,
    /// The rows that each unknown still stands in.
    columns: FxHashMap<usize, BTreeSet<usize>>,
    /// An unknown, its coefficient, and the rest of its row.
    pivots: Vec<(usize, Id, Row)>,
}

impl Elimination {
    fn new(rows: impl IntoIterator<Item = (usize, Row)>) -> Self {
        let (rows, mut columns): (BTreeMap<_, _>, FxHashMap<_, BTreeSet<_>>) =
            (rows.into_iter().collect(), FxHashMap::default());
        for (index, row) in &rows {
            row.entries.keys().for_each(|column| _ = columns.entry(*column).or_default().insert(*index));
        }
        Self { rows, columns, pivots: Vec::new() }
    }

    /// Gives the rows that it changed.
    fn pivot(&mut self, graph: &mut Graph, index: usize, column: usize) -> Option<BTreeSet<usize>> {
        let mut row = self.rows.remove(&index)?;
        row.entries.keys().for_each(|own| _ = self.columns.entry(*own).or_default().remove(&index));
        let (pivot, changed) = (row.entries.remove(&column)?, self.columns.remove(&column)?);
        for other in &changed {
            let target = self.rows.get_mut(other)?;
            let factor = graph.div(-target.entries.remove(&column)?, pivot);
            for (used, entry) in &row.entries {
                let sum = graph.dot([(target.entries.remove(used).unwrap_or(Id::ZERO), Id::ONE), (factor, *entry)]);
                let holders = self.columns.entry(*used).or_default();
                _ = if sum == Id::ZERO { holders.remove(other) } else { holders.insert(*other) };
                target.entries.extend((sum != Id::ZERO).then_some((*used, sum)));
            }
            target.constant = graph.dot([(target.constant, Id::ONE), (factor, row.constant)]);
        }
        self.pivots.push((column, pivot, row));
        Some(changed)
    }

    /// On the diagonal of these rows, shortest first.
    fn down_the_diagonal(&mut self, graph: &mut Graph, among: impl Fn(usize) -> bool) -> Option<()> {
        let queued = |index: usize, row: &Row| among(index).then_some((row.entries.len(), usize::MAX - index));
        let mut queue: BTreeSet<_> = self.rows.iter().filter_map(|(index, row)| queued(*index, row)).collect();
        while let Some((length, rank)) = queue.pop_first() {
            let index = usize::MAX - rank;
            if self.rows.get(&index).is_some_and(|row| row.entries.len() == length) {
                let changed = self.pivot(graph, index, index)?;
                queue.extend(changed.into_iter().filter_map(|other| queued(other, &self.rows[&other])));
            }
        }
        Some(())
    }

    fn back_substitute(self, graph: &mut Graph, values: &mut SparseRow) -> Option<()> {
        for (column, pivot, row) in self.pivots.into_iter().rev() {
            let rest = row.without(graph, values);
            values.insert(column, rest.entries.is_empty().then(|| graph.div(-rest.constant, pivot))?);
        }
        Some(())
    }
}

impl Row {
    /// With these unknowns known.
    fn without(&self, graph: &mut Graph, values: &SparseRow) -> Self {
        let known = self.entries.iter().filter_map(|(column, entry)| Some((*entry, *values.get(column)?)));
        let entries = self.entries.iter().filter(|own| !values.contains_key(own.0)).map(|(a, b)| (*a, *b)).collect();
        Self { entries, constant: graph.dot([(self.constant, Id::ONE)].into_iter().chain(known)) }
    }
}

impl Graph {
    /// The derivatives of each value by these symbols.
    pub fn jacobian(&mut self, values: &[Id], by: &[Id]) -> Vec<SparseRow> {
        let columns: FxHashMap<Id, usize> = by.iter().copied().zip(0..).collect();
        let kinds = by
            .iter()
            .filter_map(|own| self.as_symbol(*own))
            .fold(Kinds::default(), |all, own| all | Kinds::of(own.kind()));
        let row = |value: &Id| {
            let slopes = self.gradient(&[(*value, Id::ONE)], kinds).into_iter();
            slopes.filter_map(|(symbol, slope)| Some((*columns.get(&symbol)?, slope))).collect()
        };
        values.iter().map(row).collect()
    }

    pub fn at_zero(&mut self, values: &[Id], symbols: &[Id]) -> Vec<Id> {
        self.substitute_all(values, &mut Images::of(self, symbols.iter().map(|own| (*own, Id::ZERO))))
    }

    fn rows(&mut self, equations: &[Id], unknowns: &[Id]) -> Elimination {
        let rows = self.jacobian(equations, unknowns).into_iter().zip(self.at_zero(equations, unknowns));
        Elimination::new(rows.map(|(entries, constant)| Row { entries, constant }).enumerate())
    }

    /// For a matrix that is positive definite in the first `leading` unknowns, and whose Schur complement is definite.
    /// `None` where a pivot is zero.
    pub fn solve_definite(&mut self, matrix: Vec<SparseRow>, constants: &[Id], leading: usize) -> Option<Vec<Id>> {
        let rows = matrix.into_iter().zip(constants).map(|(entries, &constant)| Row { entries, constant });
        let (mut system, mut values) = (Elimination::new(rows.enumerate()), SparseRow::new());
        system.down_the_diagonal(self, |index| index < leading)?;
        system.down_the_diagonal(self, |_| true)?;
        system.back_substitute(self, &mut values)?;
        Some(values.into_values().collect())
    }

    /// The unknowns of linear equations that determine them, and do not contradict each other.
    pub fn solve(&mut self, equations: &[Id], unknowns: &[Id]) -> Option<Vec<Id>> {
        let (mut system, mut values) = (self.rows(equations, unknowns), SparseRow::new());
        let mut pending: BTreeSet<usize> = system.rows.keys().copied().collect();
        while let Some(index) = pending.pop_first() {
            let constant = system.rows[&index].entries.iter().filter(|own| self.is_constant_term(*own.1));
            if let Some((&column, _)) =
                constant.min_by_key(|(column, entry)| (self.size(**entry) as u32, system.columns[column].len()))
            {
                pending.extend(system.pivot(self, index, column)?);
            }
        }
        let left: Vec<&Row> = system.rows.values().filter(|row| !row.entries.is_empty()).collect();
        for block in blocks(&left) {
            let rows: Vec<Row> = block.into_iter().map(|index| left[index].without(self, &values)).collect();
            self.solve_block(rows, &mut values)?;
        }
        system.back_substitute(self, &mut values)?;
        (values.len() == unknowns.len()).then(|| values.into_values().collect())
    }

    /// A product of numbers and parameters.
    fn is_constant_term(&self, id: Id) -> bool {
        match self.node(id) {
            Node::Number(_) | Node::Symbol(_) => !self.has(id, Kinds::MOVING),
            Node::Mul(pair) | Node::Div(pair) => {
                self.size(id) < 8.0 && pair.iter().all(|own| self.is_constant_term(*own))
            }
            _ => false,
        }
    }

    fn solve_block(&mut self, rows: Vec<Row>, values: &mut SparseRow) -> Option<()> {
        let columns: BTreeSet<usize> = rows.iter().flat_map(|row| row.entries.keys().copied()).collect();
        if rows.len() == columns.len() && rows.len() <= LARGEST_BY_MINORS {
            let entry = |row: &Row, column| row.entries.get(column).copied().unwrap_or(Id::ZERO);
            let matrix: Vec<Vec<Id>> =
                rows.iter().map(|row| columns.iter().map(|own| entry(row, own)).collect()).collect();
            let whole = self.determinant(&matrix);
            for (place, column) in columns.into_iter().enumerate() {
                let terms: Vec<_> = rows
                    .iter()
                    .enumerate()
                    .map(|(row, own)| (self.cofactor(&matrix, row, place), -own.constant))
                    .collect();
                let above = self.dot(terms);
                values.insert(column, self.div(above, whole));
            }
            return Some(());
        }
        let mut normal: BTreeMap<usize, Row> = BTreeMap::new();
        for (row, (column, weight)) in rows.iter().flat_map(|row| row.entries.iter().map(move |entry| (row, entry))) {
            let sum = normal.entry(*column).or_insert(Row { entries: SparseRow::new(), constant: Id::ZERO });
            for (other, entry) in &row.entries {
                let total = sum.entries.entry(*other).or_insert(Id::ZERO);
                *total = self.dot([(*total, Id::ONE), (*weight, *entry)]);
            }
            sum.constant = self.dot([(sum.constant, Id::ONE), (*weight, row.constant)]);
        }
        let mut system = Elimination::new(normal);
        system.down_the_diagonal(self, |_| true)?;
        system.back_substitute(self, values)
    }

    /// By Laplace's expansion, with each minor formed once. That is 2ⁿ of them.
    pub fn determinant(&mut self, matrix: &[Vec<Id>]) -> Id {
        let mut minors = BTreeMap::from([(0u32, Id::ONE)]);
        for row in matrix.iter().rev() {
            for (used, minor) in std::mem::take(&mut minors) {
                for (column, entry) in row.iter().enumerate().filter(|(column, _)| used >> column & 1 == 0) {
                    let is_odd = (used & ((1 << column) - 1)).count_ones() % 2 == 1;
                    let sum = minors.entry(used | 1 << column).or_insert(Id::ZERO);
                    *sum = self.dot([(*sum, Id::ONE), (if is_odd { -*entry } else { *entry }, minor)]);
                }
            }
        }
        minors.into_values().next().unwrap_or(Id::ZERO)
    }

    pub fn cofactor(&mut self, matrix: &[Vec<Id>], row: usize, column: usize) -> Id {
        let others = matrix.iter().enumerate().filter(|own| own.0 != row);
        let minor =
            self.determinant(&Vec::from_iter(others.map(|(_, own)| [&own[..column], &own[column + 1..]].concat())));
        if (row + column) % 2 == 1 { -minor } else { minor }
    }
}

/// The smallest sets of rows that can be solved one after another. Rows that outnumber their unknowns stay together.
fn blocks(rows: &[&Row]) -> Vec<Vec<usize>> {
    fn augment(row: usize, rows: &[&Row], owners: &mut FxHashMap<usize, usize>, seen: &mut BTreeSet<usize>) -> bool {
        let columns = || rows[row].entries.keys().copied();
        let free = columns().find(|column| !owners.contains_key(column));
        let taken = free
            .or_else(|| columns().find(|column| seen.insert(*column) && augment(owners[column], rows, owners, seen)));
        taken.map(|column| owners.insert(column, row)).is_some()
    }
    // Gabow's search for strong components, which come out with those that they need before them.
    struct Search<'a> {
        needs: &'a dyn Fn(usize) -> Vec<usize>,
        places: FxHashMap<usize, usize>,
        path: Vec<usize>,
        roots: Vec<usize>,
        found: Vec<Vec<usize>>,
    }
    fn visit(search: &mut Search, row: usize) {
        if let Some(&place) = search.places.get(&row) {
            search.roots.retain(|root| *root <= place);
            return;
        }
        let place = search.path.len();
        search.places.insert(row, place);
        search.path.push(row);
        search.roots.push(place);
        (search.needs)(row).into_iter().for_each(|other| visit(search, other));
        if search.roots.pop_if(|root| *root == place).is_some() {
            search.places.extend(search.path[place..].iter().map(|own| (*own, usize::MAX)));
            search.found.push(search.path.split_off(place));
        }
    }
    let mut owners = FxHashMap::default();
    let is_matched = (0..rows.len()).all(|row| augment(row, rows, &mut owners, &mut BTreeSet::new()));
    if !is_matched || rows.iter().flat_map(|row| row.entries.keys()).any(|column| !owners.contains_key(column)) {
        return vec![(0..rows.len()).collect()];
    }
    let needs = |row: usize| rows[row].entries.keys().map(|column| owners[column]).collect();
    let mut search =
        Search { needs: &needs, places: FxHashMap::default(), path: Vec::new(), roots: Vec::new(), found: Vec::new() };
    (0..rows.len()).for_each(|row| visit(&mut search, row));
    search.found
}
