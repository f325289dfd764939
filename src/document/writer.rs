//! Gathers a document's blocks, and defines each name before its first use.

use rustc_hash::{FxHashMap, FxHashSet};

use super::names::Names;
use super::prose::prose;
use super::{Block, Equation, Figures, Illustration, Inline, Maths, Matrix, Options, Prose};
use crate::derivation::{self, Answer, Formula};
use crate::expr::{Expr, Kind, Name};
use crate::model::{PartKind, Question, System};
use crate::verify::Report;

/// No page holds a matrix with more rows or columns than this.
const LARGEST_GRID: usize = 12;
/// A vector with more components or symbols than these is given by its components.
const LONGEST_VECTOR: usize = 6;
const LARGEST_VECTOR: usize = 60;

pub struct Writer<'a> {
    pub system: &'a System,
    pub report: &'a Report,
    pub options: &'a Options,
    pub figures: &'a Figures,
    /// Those that were asked for.
    pub answers: Vec<&'a Answer>,
    pub parts: FxHashMap<&'a Name, &'a PartKind>,
    pub names: Names,
    pub values: FxHashMap<&'a Expr, &'a Vec<f64>>,
    pub rounded: FxHashMap<&'a Expr, &'a Expr>,
    /// The places of the cases that have been mentioned without their values.
    pub named_cases: FxHashSet<usize>,
    pub parameters: FxHashSet<&'a Name>,
    results: FxHashSet<&'a Name>,
    seen: FxHashSet<Expr>,
    blocks: Vec<Block>,
}

impl<'a> Writer<'a> {
    pub fn new(system: &'a System, report: &'a Report, options: &'a Options, figures: &'a Figures) -> Self {
        Self {
            system,
            report,
            options,
            figures,
            parts: system.parts.iter().map(|part| (&part.name, &part.kind)).collect(),
            answers: report.derivation.answers.iter().filter(|answer| options.wants(answer.question)).collect(),
            names: Names::new(system),
            values: report.values.iter().map(|(form, values)| (form, values)).collect(),
            rounded: report.rounded.iter().map(|(form, rounded)| (form, rounded)).collect(),
            named_cases: FxHashSet::default(),
            parameters: system.parameters.iter().map(|parameter| &parameter.name).collect(),
            results: system.questions.iter().filter_map(|question| question.name.as_ref()).collect(),
            seen: FxHashSet::default(),
            blocks: Vec::new(),
        }
    }

    pub fn finish(self) -> Vec<Block> {
        self.blocks
    }

    pub fn push(&mut self, block: Block) {
        self.blocks.push(block);
    }

    pub fn heading(&mut self, heading: &'static str) {
        self.push(if self.options.number.is_some() {
            Block::Subheading(heading)
        } else {
            Block::Heading(heading.to_owned())
        });
    }

    /// Beside any that it follows.
    pub fn illustrate(&mut self, figure: &Illustration) {
        match self.blocks.last_mut() {
            Some(Block::Figures(all)) => all.push(figure.clone()),
            _ => self.push(Block::Figures(vec![figure.clone()])),
        }
    }

    pub fn say(&mut self, prose: Prose) {
        if !prose.is_empty() {
            self.define(prose.exprs());
            self.push(Block::Paragraph(prose));
        }
    }

    pub fn small_print(&mut self, lines: Vec<Prose>) {
        if !lines.is_empty() {
            self.define(lines.iter().flat_map(Prose::exprs));
            self.push(Block::SmallPrint(lines));
        }
    }

    /// Equations after the words that lead to them. Without equations the words are left out too.
    pub fn show(&mut self, lead: Prose, equations: Vec<Equation>) {
        if !equations.is_empty() {
            self.define(equations.iter().flat_map(Equation::exprs));
            self.say(lead);
            self.push(Block::Equations(equations));
        }
    }

    /// `headings` name the rows and the columns. A symmetric matrix lists its upper triangle alone.
    pub fn show_matrix(
        &mut self,
        lead: Prose,
        name: &'static str,
        matrix: &derivation::Matrix,
        headings: [&[Expr]; 2],
    ) {
        let is_symmetric = headings[0] == headings[1];
        let mut entries: Vec<_> = matrix.entries.iter().map(|(i, j, entry)| (*i, *j, self.printed(entry))).collect();
        entries.retain(|(_, _, entry)| !entry.is_integer(0));
        self.define(entries.iter().map(|(_, _, entry)| entry));
        let array = Maths::Array(name);
        if entries.is_empty() || matrix.rows * matrix.columns == 1 {
            let only = entries.pop().map_or(Expr::number(0), |(_, _, entry)| entry);
            return self.show(lead, vec![Equation::new(array, only)]);
        }
        if is_symmetric && matrix.rows > 3 && entries.iter().all(|(i, j, _)| i == j) {
            let mut diagonal = vec![Expr::number(0); matrix.rows];
            entries.into_iter().for_each(|(i, _, entry)| diagonal[i] = entry);
            return self.show(lead, vec![Equation::new(array, Maths::call("diag", diagonal))]);
        }
        let grid = (matrix.rows.max(matrix.columns) <= LARGEST_GRID).then(|| {
            let mut grid = vec![vec![Expr::number(0); matrix.columns]; matrix.rows];
            entries.iter().for_each(|(i, j, entry)| grid[*i][*j] = entry.clone());
            grid
        });
        let omitted = match (is_symmetric, entries.len() < matrix.rows * matrix.columns) {
            (true, true) => prose!["The matrix is symmetric, and its other entries are zero."],
            (true, false) => prose!["The matrix is symmetric."],
            (false, true) => prose!["Its other entries are zero."],
            (false, false) => prose![],
        };
        let entry = |(i, j, entry): (usize, usize, Expr)| {
            let place = vec![Maths::from(&headings[0][i]), Maths::from(&headings[1][j])];
            Equation::new(Maths::Entry(Box::new(array.clone()), place), entry)
        };
        let entries = entries.into_iter().filter(|(i, j, _)| !is_symmetric || i <= j).map(entry).collect();
        self.say(lead);
        self.push(Block::Matrix(Matrix { name: array, grid, entries, omitted }));
    }

    /// `headings` name the components.
    pub fn show_vector(&mut self, lead: Prose, name: Maths, components: Vec<Expr>, headings: &[Expr]) {
        let zeros = components.iter().filter(|component| component.is_integer(0)).count();
        if zeros == components.len() {
            return self.show(lead, vec![Equation::new(name, Expr::number(0))]);
        }
        let size = || components.iter().map(Expr::symbols).sum::<usize>();
        if components.len() == 1 || components.len() <= LONGEST_VECTOR && size() <= LARGEST_VECTOR {
            return self.show(lead, vec![Equation::new(name, Expr::vector(components))]);
        }
        let component = |(value, heading): (Expr, &Expr)| {
            Equation::new(Maths::Entry(Box::new(name.clone()), vec![heading.into()]), value)
        };
        let given = components.into_iter().zip(headings).filter(|(value, _)| !value.is_integer(0));
        self.show(lead, given.map(component).collect());
        self.say(prose![(zeros > 0).then_some("Its other components are zero.")]);
    }

    pub fn printed(&self, formula: &Formula) -> Expr {
        self.names.abbreviated(&formula.printed)
    }

    pub fn constraint(&self, place: usize) -> Prose {
        Prose(
            self.system
                .row(place.into())
                .map(|own| Inline::Term(own.name.clone(), own.component))
                .into_iter()
                .collect(),
        )
    }

    /// Shows the intermediates and the file's own `let`s in these that have not been shown yet.
    pub fn define<'e>(&mut self, printed: impl IntoIterator<Item = &'e Expr>) {
        let mut stack: Vec<(&Expr, _)> = printed.into_iter().map(|root| (root, false)).collect();
        stack.reverse();
        let mut definitions = Vec::new();
        while let Some((node, opened)) = stack.pop() {
            match node.kind() {
                Kind::Defined(name, _) if opened && self.results.contains(name) => {}
                Kind::Defined(name, value) if opened => {
                    definitions.push(Equation::new(Maths::name(name), self.names.abbreviated(value)));
                }
                Kind::Named(name, value) if opened => definitions.push(Equation::new(Maths::name(name), value)),
                // The named speeds are listed together, in their order.
                Kind::Named(..) if !self.seen.contains(node) && self.system.speeds.index(node).is_some() => {
                    let all = self.system.speeds.each.iter().filter(|own| matches!(own.kind(), Kind::Named(..)));
                    for own in all.rev().filter(|own| self.seen.insert((*own).clone())) {
                        stack.push((own, true));
                        stack.extend(own.children().into_iter().map(|child| (child, false)));
                    }
                }
                _ if opened || !self.seen.insert(node.clone()) => {}
                // A result explains its own name.
                Kind::Named(name, _) if self.results.contains(name) || !self.system.declares(name) => {}
                _ => {
                    stack.push((node, true));
                    stack.extend(node.children().into_iter().rev().map(|child| (child, false)));
                }
            }
        }
        if !definitions.is_empty() {
            self.push(Block::Paragraph(prose!["For short, write"]));
            self.push(Block::Equations(definitions));
        }
    }

    /// Whether definitions are the last thing written.
    pub fn has_defined(&self) -> bool {
        matches!(self.blocks.last(), Some(Block::Equations(_)))
    }

    /// Shows the `let`s that these questions mention. As written, a question has only their names.
    pub fn define_mentioned<'q>(&mut self, questions: impl Iterator<Item = &'q Question> + Clone) {
        let written = Expr::nodes_of(questions.clone().map(|question| &question.written));
        let mentioned: FxHashSet<_> = written.into_iter().filter_map(Expr::as_symbol).collect();
        let values = Expr::nodes_of(questions.map(|question| &question.value));
        self.define(
            values.into_iter().filter(|it| matches!(it.kind(), Kind::Named(name, _) if mentioned.contains(name))),
        );
    }
}
