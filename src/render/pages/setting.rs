//! Fits a document to the width of a page, for the formats that typeset it.

use crate::document::{Block, Document, Equation, Inline, Maths, Matrix, Prose, Side};
use crate::expr::Relation;
use crate::render::breaking::Measure;
use crate::render::layout::{Fence, Joint, Layout, Node};
use crate::render::spelling::{Latex, Spelling};

/// In ems: the room for an equation's number, before a remark, and before a continued line.
const NUMBER: f32 = 3.0;
const GAP: f32 = 2.0;
const INDENT: f32 = 1.5;
/// The mean width of a letter of prose, generously.
const LETTER: f32 = 0.48;
/// TeX holds a whole display in memory.
const MOST_ROWS: usize = 60;
/// The most that `pmatrix` takes.
const AMS_COLUMNS: usize = 10;

pub enum Set {
    Subtitle(Vec<Run>),
    Heading(&'static str),
    Paragraph(Vec<Run>),
    SmallPrint(Vec<Vec<Run>>),
    List { is_numbered: bool, items: Vec<Vec<Run>> },
    Display(Vec<Row>),
}

pub enum Run {
    Text(String),
    Emphasis(String),
    Maths(Node),
}

/// One line of a display. Lines are aligned where `right` starts.
pub struct Row {
    pub left: Option<Node>,
    pub right: Node,
    pub continues: bool,
    /// Has no emphasis, since it stands within mathematics.
    pub remark: Vec<Run>,
    pub label: Option<String>,
}

#[derive(Clone, Copy)]
pub struct Setter<'a> {
    pub layout: Layout<'a>,
    /// Of a line, in ems.
    pub width: f32,
}

#[derive(Clone)]
struct Broken {
    left: Option<Node>,
    lines: Vec<Node>,
    width: f32,
}

/// A side as it would open a display, and as it would follow other rows.
struct Entry<'a> {
    side: &'a Side,
    alone: Broken,
    among: Broken,
    remark: Vec<Run>,
    remark_width: f32,
}

/// A display that is being filled, with the widths of its formulas and of its remarks.
#[derive(Default)]
struct Open {
    rows: Vec<Row>,
    right: f32,
    remark: f32,
}

impl Setter<'_> {
    pub fn set(self, document: &Document) -> Vec<Set> {
        let mut page = Vec::new();
        let all = |items: &[Prose]| items.iter().map(|item| self.runs(item)).collect();
        for block in &document.blocks {
            match block {
                Block::Subtitle(prose) => page.push(Set::Subtitle(self.runs(prose))),
                Block::Heading(heading) => page.push(Set::Heading(heading)),
                Block::Paragraph(prose) => page.push(Set::Paragraph(self.runs(prose))),
                Block::SmallPrint(lines) => page.push(Set::SmallPrint(all(lines))),
                Block::List(items) => page.push(Set::List { is_numbered: false, items: all(items) }),
                Block::Numbered(items) => page.push(Set::List { is_numbered: true, items: all(items) }),
                Block::Equations(equations) => self.equations(equations, &mut page),
                Block::Matrix(matrix) => self.matrix(matrix, &mut page),
            }
        }
        page
    }

    fn lines(node: &Node, width: f32, indent: f32, sign_trails: bool) -> Vec<Node> {
        Measure { spelling: &Latex::Print, width, indent, sign_trails }.lines(node)
    }

    /// A long formula comes in pieces, so that a line of prose can end between them.
    fn runs(self, prose: &Prose) -> Vec<Run> {
        let mut runs = Vec::new();
        for inline in &prose.0 {
            match inline {
                Inline::Text(text) => runs.push(Run::Text(text.clone())),
                Inline::Term(name, component) if name.stem().chars().count() > 1 => {
                    runs.push(Run::Emphasis(name.to_string()));
                    runs.extend(component.map(|place| Run::Text(format!("[{place}]"))));
                }
                _ => {
                    for (place, piece) in
                        Self::lines(&self.inline(inline), 0.6 * self.width, 0.0, true).into_iter().enumerate()
                    {
                        runs.extend((place > 0).then(|| Run::Text(" ".to_owned())));
                        runs.push(Run::Maths(piece));
                    }
                }
            }
        }
        runs
    }

    fn inline(self, inline: &Inline) -> Node {
        match inline {
            Inline::Text(text) => Node::Upright(text.clone()),
            Inline::Term(name, component) => {
                let mut term = Node::name(name);
                let stem = if let Node::Scripted(scripted) = &mut term { &mut scripted.base } else { &mut term };
                *stem = Node::Italic(name.stem().to_owned());
                Node::Row(
                    [term].into_iter().chain(component.map(|it| Node::digits(it).fenced(Fence::Square))).collect(),
                )
            }
            Inline::Maths(maths) => self.layout.inline().maths(maths),
        }
    }

    fn remark(self, remark: &Prose) -> (Vec<Run>, f32) {
        let run = |inline: &Inline| match inline {
            Inline::Text(text) => (Run::Text(text.clone()), LETTER * text.len() as f32),
            _ => {
                let node = self.inline(inline);
                let size = width(&node);
                (Run::Maths(node), size)
            }
        };
        let (runs, widths): (Vec<_>, Vec<f32>) = remark.0.iter().map(run).unzip();
        (runs, if widths.is_empty() { 0.0 } else { GAP + widths.iter().sum::<f32>() })
    }

    fn matrix(self, matrix: &Matrix, page: &mut Vec<Set>) {
        let left = self.layout.maths(&matrix.name);
        let cells = |row: &Vec<_>| row.iter().map(|cell| self.layout.expr(cell)).collect();
        let grid = matrix.grid.as_ref().filter(|rows| rows[0].len() <= AMS_COLUMNS);
        let right = grid.map(|rows| signed(Relation::Equal, Node::Matrix(rows.iter().map(cells).collect())));
        match right.filter(|right| width(&left) + width(right) <= self.width) {
            Some(right) => {
                let row = Row { left: Some(left), right, continues: false, remark: Vec::new(), label: None };
                page.push(Set::Display(vec![row]));
            }
            None => {
                self.equations(&matrix.entries, page);
                page.extend((!matrix.omitted.is_empty()).then(|| Set::Paragraph(self.runs(&matrix.omitted))));
            }
        }
    }

    /// From the sign on, with the rounded value and the unit.
    fn right(self, side: &Side) -> Node {
        let measured = |maths: &Maths| match &side.unit {
            Some(unit) => self.layout.measured(maths, unit),
            None => self.layout.maths(maths),
        };
        let mut row = vec![Node::Joint(Joint::Relation(side.relation)), measured(&side.right)];
        if let Some(values) = &side.rounded {
            row.extend([Node::Joint(Joint::Relation(Relation::About)), measured(&Maths::Rounded(values.clone()))]);
        }
        Node::Row(row)
    }

    fn equations(self, equations: &[Equation], page: &mut Vec<Set>) {
        let (room, entries) = self.entries(equations);
        // The remarks of separate equations are alike, so they all go beside them or all before them.
        let widest = entries.iter().map(|entry| entry.alone.width).fold(0.0, f32::max);
        let all_lead = equations.len() > 1 && entries.iter().any(|entry| widest + entry.remark_width > room);
        let mut open = Open::default();
        for (place, mut entry) in entries.into_iter().enumerate() {
            let own = if open.rows.is_empty() { &entry.alone } else { &entry.among };
            let is_cramped = open.right.max(own.width) + open.remark.max(entry.remark_width) > room;
            let leads = !entry.remark.is_empty() && (all_lead || is_cramped);
            if leads || is_cramped || open.rows.len() >= MOST_ROWS {
                open.close(page);
            }
            if leads {
                self.lead_with(&entry.side.remark, place == 0, page);
                (entry.remark, entry.remark_width) = (Vec::new(), 0.0);
            }
            open.add(entry);
        }
        open.close(page);
    }

    /// Each side in lines, and the room that there is to the right of the alignment.
    fn entries(self, equations: &[Equation]) -> (f32, Vec<Entry<'_>>) {
        let sides = || equations.iter().flat_map(|equation| &equation.sides);
        let whole = self.width - if sides().any(|side| side.label.is_some()) { NUMBER } else { 0.0 };
        let lefts: Vec<_> = equations.iter().map(|equation| self.layout.maths(&equation.left)).collect();
        let widest_left = lefts.iter().map(width).fold(0.0, f32::max);
        let is_aligned = widest_left <= 0.3 * whole || sides().all(|it| widest_left + width(&self.right(it)) <= whole);
        let room = if is_aligned { whole - widest_left } else { whole };
        let broken = |left: Option<&Node>, right: &Node| {
            let lines = Self::lines(right, room, INDENT, false);
            let widths =
                lines.iter().enumerate().map(|(place, line)| width(line) + if place > 0 { INDENT } else { 0.0 });
            Broken { left: left.cloned(), width: widths.fold(0.0, f32::max), lines }
        };
        let mut entries = Vec::new();
        for (equation, left) in equations.iter().zip(&lefts) {
            for (place, side) in equation.sides.iter().enumerate() {
                let right = self.right(side);
                let alone = if is_aligned { broken(Some(left), &right) } else { broken(None, &joined(left, &right)) };
                let among = if place == 0 { alone.clone() } else { broken(None, &right) };
                let (remark, remark_width) = self.remark(&side.remark);
                entries.push(Entry { side, alone, among, remark, remark_width });
            }
        }
        (room, entries)
    }

    /// A remark that has no room beside its formula goes before it, within the sentence that leads to it if there is one.
    fn lead_with(self, remark: &Prose, is_first: bool, page: &mut Vec<Set>) {
        let sentence = match page.last_mut() {
            Some(Set::Paragraph(runs)) if is_first => Some(runs),
            _ => None,
        };
        let joint = sentence.as_ref().and_then(|runs| match runs.last()? {
            Run::Text(text) if text.ends_with(char::is_alphabetic) => Some(", "),
            Run::Text(text) if text.ends_with(':') => Some(" "),
            _ => None,
        });
        match sentence.zip(joint) {
            Some((runs, joint)) => runs.extend(self.runs(&Prose::from(joint).then(remark.clone()).then(","))),
            None => page.push(Set::Paragraph(self.runs(&remark.clone().capitalised().then(",")))),
        }
    }
}

impl Open {
    fn add(&mut self, entry: Entry) {
        let Broken { mut left, lines, width } = if self.rows.is_empty() { entry.alone } else { entry.among };
        (self.right, self.remark) = (self.right.max(width), self.remark.max(entry.remark_width));
        for (place, right) in lines.into_iter().enumerate() {
            self.rows.push(Row { left: left.take(), right, continues: place > 0, remark: Vec::new(), label: None });
        }
        if let Some(last) = self.rows.last_mut() {
            (last.remark, last.label) = (entry.remark, entry.side.label.clone());
        }
    }

    fn close(&mut self, page: &mut Vec<Set>) {
        let rows = std::mem::take(self).rows;
        page.extend((!rows.is_empty()).then_some(Set::Display(rows)));
    }
}

fn width(node: &Node) -> f32 {
    Latex::Print.width(node)
}

fn signed(relation: Relation, node: Node) -> Node {
    Node::Row(vec![Node::Joint(Joint::Relation(relation)), node])
}

fn joined(left: &Node, right: &Node) -> Node {
    match right.clone() {
        Node::Row(row) => Node::Row([left.clone()].into_iter().chain(row).collect()),
        other => Node::Row(vec![left.clone(), other]),
    }
}
