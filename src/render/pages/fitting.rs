//! Fits a document to the width of a page, for the formats that typeset it.

use crate::document::{Block, Document, Equation, Illustration, Inline, Matrix, Prose, Side};
use crate::expr::Relation;
use crate::render::breaking::Measure;
use crate::render::layout::{Fence, Joint, Layout, Node};
use crate::render::picture::{self, Set};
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

/// In ems: the least room for a caption beside another, and the gap between them.
const CAPTION: f32 = 11.0;
const GUTTER: f32 = 1.5;
/// Beside a picture.
const NARROWEST_LIST: f32 = 18.0;

/// More lines of checks than this may be broken between pages.
pub const MOST_KEPT_LINES: usize = 20;

pub enum Fitted {
    Subtitle(Vec<Piece>),
    Heading(String),
    Subheading(&'static str),
    Part(String, Vec<Piece>),
    /// One row of them.
    Figures(Vec<Captioned>),
    /// A list, with a picture to its right that takes this share of the line.
    Illustrated(Vec<Vec<Piece>>, Set, f32),
    Checks {
        summary: Vec<Piece>,
        lines: Vec<Vec<Piece>>,
        /// Whether they are short enough to be kept on one page.
        is_kept: bool,
    },
    Paragraph(Vec<Piece>),
    SmallPrint(Vec<Vec<Piece>>),
    List {
        is_numbered: bool,
        items: Vec<Vec<Piece>>,
    },
    Display(Vec<Row>),
}

pub struct Captioned {
    pub picture: Set,
    pub caption: Vec<Piece>,
    /// Of the line.
    pub share: f32,
}

pub enum Piece {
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
    pub remark: Vec<Piece>,
    pub label: Option<String>,
}

#[derive(Clone, Copy)]
pub struct Fitter<'a> {
    pub layout: Layout<'a>,
    /// Of a line, in ems.
    pub width: f32,
    pub has_labels: bool,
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
    remark: Vec<Piece>,
    remark_width: f32,
}

/// A display that is being filled, with the widths of its formulas and of its remarks.
#[derive(Default)]
struct Open {
    rows: Vec<Row>,
    right: f32,
    remark: f32,
}

impl Fitter<'_> {
    pub fn fit(self, document: &Document) -> Vec<Fitted> {
        let mut page = Vec::new();
        let all = |items: &[Prose]| items.iter().map(|item| self.pieces(item)).collect();
        for block in &document.blocks {
            match block {
                Block::Subtitle(prose) => page.push(Fitted::Subtitle(self.pieces(prose))),
                Block::Heading(heading) => page.push(Fitted::Heading(heading.clone())),
                Block::Subheading(heading) => page.push(Fitted::Subheading(heading)),
                Block::Part(letter, prose) => page.push(Fitted::Part(letter.clone(), self.pieces(prose))),
                Block::Figures(figures) => self.figures(figures, &mut page),
                Block::Illustrated(items, figure) => self.illustrated(items, figure, &mut page),
                Block::Checks(summary, lines) => {
                    let height: f32 = lines.iter().map(|line| (self.remark(line).1 / self.width).ceil()).sum();
                    let is_kept = height <= MOST_KEPT_LINES as f32;
                    page.push(Fitted::Checks { summary: self.pieces(summary), lines: all(lines), is_kept });
                }
                Block::Equations(equations) if !self.has_labels => {
                    let mut equations = equations.clone();
                    equations.iter_mut().flat_map(|own| &mut own.sides).for_each(|side| side.label = None);
                    self.equations(&equations, &mut page);
                }
                Block::Paragraph(prose) => page.push(Fitted::Paragraph(self.pieces(prose))),
                Block::SmallPrint(lines) => page.push(Fitted::SmallPrint(all(lines))),
                Block::List(items) => page.push(Fitted::List { is_numbered: false, items: all(items) }),
                Block::Numbered(items) => page.push(Fitted::List { is_numbered: true, items: all(items) }),
                Block::Equations(equations) => self.equations(equations, &mut page),
                Block::Matrix(matrix) => self.matrix(matrix, &mut page),
            }
        }
        page
    }

    fn illustrated(self, items: &[Prose], figure: &Illustration, page: &mut Vec<Fitted>) {
        let picture = picture::set(&figure.picture, self.layout, self.width - GUTTER);
        let taken = picture.ems().max(CAPTION) + GUTTER;
        let all = |width| items.iter().map(|item| Self { width, ..self }.pieces(item)).collect();
        if self.width - taken >= NARROWEST_LIST {
            page.push(Fitted::Illustrated(all(self.width - taken), picture, taken / self.width));
        } else {
            page.push(Fitted::List { is_numbered: false, items: all(self.width) });
            self.figures(std::slice::from_ref(figure), page);
        }
    }

    fn figures(self, figures: &[Illustration], page: &mut Vec<Fitted>) {
        let mut rows: Vec<Vec<(&Illustration, Set, f32)>> = Vec::new();
        let used = |row: &[(_, _, f32)]| row.iter().map(|own| own.2).sum::<f32>();
        for figure in figures {
            let picture = picture::set(&figure.picture, self.layout, self.width - GUTTER);
            let width = picture.ems().max(CAPTION) + GUTTER;
            match rows.last_mut().filter(|row| used(row) + width <= self.width) {
                Some(row) => row.push((figure, picture, width)),
                None => rows.push(vec![(figure, picture, width)]),
            }
        }
        for row in rows {
            let spare = (self.width - used(&row)) / row.len() as f32;
            let captioned = |(figure, picture, width): (&Illustration, Set, f32)| {
                let width = width + spare - GUTTER;
                Captioned {
                    picture,
                    caption: Self { width, ..self }.pieces(&figure.caption),
                    share: width / self.width,
                }
            };
            page.push(Fitted::Figures(row.into_iter().map(captioned).collect()));
        }
    }

    fn lines(node: &Node, width: f32, indent: f32, sign_trails: bool) -> Vec<Node> {
        Measure { spelling: &Latex::Print, width, indent, sign_trails }.lines(node)
    }

    /// A long formula comes in pieces, so that a line of prose can end between them.
    fn pieces(self, prose: &Prose) -> Vec<Piece> {
        let mut pieces = Vec::new();
        for inline in &prose.0 {
            match inline {
                Inline::Text(text) => pieces.push(Piece::Text(text.clone())),
                Inline::Term(name, component) if name.stem().chars().count() > 1 => {
                    pieces.push(Piece::Emphasis(name.to_string()));
                    pieces.extend(component.map(|place| Piece::Text(format!("[{place}]"))));
                }
                _ => {
                    for (place, piece) in
                        Self::lines(&self.inline(inline), 0.6 * self.width, 0.0, true).into_iter().enumerate()
                    {
                        pieces.extend((place > 0).then(|| Piece::Text(" ".to_owned())));
                        pieces.push(Piece::Maths(piece));
                    }
                }
            }
        }
        pieces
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

    fn remark(self, remark: &Prose) -> (Vec<Piece>, f32) {
        let piece = |inline: &Inline| match inline {
            Inline::Text(text) => (Piece::Text(text.clone()), LETTER * text.len() as f32),
            _ => {
                let node = self.inline(inline);
                let size = width(&node);
                (Piece::Maths(node), size)
            }
        };
        let (pieces, widths): (Vec<_>, Vec<f32>) = remark.0.iter().map(piece).unzip();
        (pieces, if widths.is_empty() { 0.0 } else { GAP + widths.iter().sum::<f32>() })
    }

    fn matrix(self, matrix: &Matrix, page: &mut Vec<Fitted>) {
        let left = self.layout.maths(&matrix.name);
        let cells = |row: &Vec<_>| row.iter().map(|cell| self.layout.expr(cell)).collect();
        let grid = matrix.grid.as_ref().filter(|rows| rows[0].len() <= AMS_COLUMNS);
        let right = grid.map(|rows| signed(Relation::Equal, Node::Matrix(rows.iter().map(cells).collect())));
        match right.filter(|right| width(&left) + width(right) <= self.width) {
            Some(right) => {
                let row = Row { left: Some(left), right, continues: false, remark: Vec::new(), label: None };
                page.push(Fitted::Display(vec![row]));
            }
            None => {
                self.equations(&matrix.entries, page);
                page.extend((!matrix.omitted.is_empty()).then(|| Fitted::Paragraph(self.pieces(&matrix.omitted))));
            }
        }
    }

    /// From the sign on, with the unit.
    fn right(self, side: &Side) -> Node {
        let right = match &side.unit {
            Some(unit) => self.layout.measured(&side.right, unit),
            None => self.layout.maths(&side.right),
        };
        Node::Row(vec![Node::Joint(Joint::Relation(side.relation)), right])
    }

    fn equations(self, equations: &[Equation], page: &mut Vec<Fitted>) {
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
    fn lead_with(self, remark: &Prose, is_first: bool, page: &mut Vec<Fitted>) {
        let sentence = match page.last_mut() {
            Some(Fitted::Paragraph(pieces)) if is_first => Some(pieces),
            _ => None,
        };
        let joint = sentence.as_ref().and_then(|pieces| match pieces.last()? {
            Piece::Text(text) if text.ends_with(char::is_alphabetic) => Some(", "),
            Piece::Text(text) if text.ends_with(':') => Some(" "),
            _ => None,
        });
        match sentence.zip(joint) {
            Some((pieces, joint)) => pieces.extend(self.pieces(&Prose::from(joint).then(remark.clone()).then(","))),
            None => page.push(Fitted::Paragraph(self.pieces(&remark.clone().capitalised().then(",")))),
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

    fn close(&mut self, page: &mut Vec<Fitted>) {
        let rows = std::mem::take(self).rows;
        page.extend((!rows.is_empty()).then_some(Fitted::Display(rows)));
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

/// On paper the checks are small print under the last result.
pub fn without_heading_of_checks(page: &[Fitted]) -> Vec<&Fitted> {
    let heads_checks = |place: usize| matches!(page[place..], [Fitted::Heading(_), Fitted::Checks { .. }, ..]);
    (0..page.len()).filter(|place| !heads_checks(*place)).map(|place| &page[place]).collect()
}
