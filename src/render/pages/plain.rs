//! A document as plain text, for a terminal or a snapshot.

use unicode_width::UnicodeWidthStr;

use crate::document::{Block, Document, Equation, Illustration, Inline, Maths, Matrix, Prose, Side};
use crate::render::breaking::Measure;
use crate::render::error::printable;
use crate::render::layout::{Joint, Layout, Node};
use crate::render::spelling::{Spelling, Typed};

/// In columns: before a remark, the least that a remark is wrapped into, and the narrowest page.
const GAP: usize = 4;
const NARROWEST_REMARK: usize = 36;
const NARROWEST_PAGE: usize = 40;

pub struct Plain<'a> {
    pub layout: Layout<'a>,
    pub typed: Typed,
    pub width: usize,
}

/// A formula's lines, and the words of its remark.
struct Entry {
    lines: Vec<String>,
    remark: Vec<String>,
}

impl Plain<'_> {
    pub fn body(mut self, title: Option<&str>, document: &Document) -> String {
        self.width = self.width.max(NARROWEST_PAGE);
        let mut lines = title.map(|title| self.wrapped(&title.into(), "", "")).unwrap_or_default();
        let mut follows_one_liner = false;
        for block in &document.blocks {
            let own = self.block(block);
            let is_one_liner = own.len() == 1 && matches!(block, Block::Equations(_));
            let is_close = matches!(block, Block::Subtitle(_)) || is_one_liner && follows_one_liner;
            if !lines.is_empty() && !is_close {
                lines.push(String::new());
            }
            lines.extend(own);
            follows_one_liner = is_one_liner;
        }
        lines.iter().map(|line| line.trim_end().to_owned() + "\n").collect()
    }

    fn block(&self, block: &Block) -> Vec<String> {
        match block {
            Block::Subtitle(prose) | Block::Paragraph(prose) => self.wrapped(prose, "", ""),
            Block::Heading(heading) => {
                let lines = self.wrapped(&heading.as_str().into(), "", "");
                let rule = if self.typed == Typed::Unicode { "─" } else { "-" }
                    .repeat(lines.first().map_or(0, |own| own.width()));
                [lines, vec![rule]].concat()
            }
            Block::Subheading(heading) => vec![format!("{heading}:")],
            Block::Part(letter, prose) => self.wrapped(prose, &format!("({letter}) "), "    "),
            Block::Figures(all) => {
                let notice = |own: &Illustration| {
                    Prose::paragraph([Prose::from("[A figure, which plain text cannot show."), own.caption.clone()])
                        .then("]")
                };
                all.iter().flat_map(|own| self.wrapped(&notice(own), "", "  ")).collect()
            }
            Block::Checks(summary, lines) => {
                let gap = vec![String::new(); usize::from(!lines.is_empty())];
                [self.wrapped(summary, "", ""), gap, self.block(&Block::SmallPrint(lines.clone()))].concat()
            }
            Block::SmallPrint(lines) => lines.iter().flat_map(|line| self.wrapped(line, "", "  ")).collect(),
            Block::List(items) | Block::Illustrated(items, _) => {
                items.iter().flat_map(|item| self.wrapped(item, "- ", "  ")).collect()
            }
            Block::Numbered(items) => {
                let item = |(place, item): (usize, &Prose)| self.wrapped(item, &format!("{}. ", place + 1), "   ");
                items.iter().enumerate().flat_map(item).collect()
            }
            Block::Equations(equations) => self.equations(equations),
            Block::Matrix(matrix) => self.grid(matrix).unwrap_or_else(|| {
                let omitted = self.wrapped(&matrix.omitted, "", "");
                let gap = vec![String::new(); usize::from(!omitted.is_empty())];
                [self.equations(&matrix.entries), gap, omitted].concat()
            }),
        }
    }

    fn broken(&self, node: &Node, width: usize) -> Vec<String> {
        let measure = Measure { spelling: &self.typed, width: width as f32, indent: 0.0, sign_trails: true };
        measure.lines(node).iter().map(|line| self.typed.spell(line)).collect()
    }

    /// A formula is one word, unless no line can hold it.
    fn words(&self, prose: &Prose) -> Vec<String> {
        let mut words = vec![String::new()];
        for inline in &prose.0 {
            let pieces = match inline {
                Inline::Text(text) => printable(text).split([' ', '\n']).map(str::to_owned).collect(),
                Inline::Term(name, component) => {
                    let component = component.map(|place| format!("[{place}]")).unwrap_or_default();
                    vec![self.typed.spell(&Node::name(name)) + component.as_str()]
                }
                Inline::Maths(maths) => self.broken(&self.layout.maths(maths), self.width - 2 * GAP),
            };
            let mut pieces = pieces.into_iter();
            if let (Some(last), Some(first)) = (words.last_mut(), pieces.next()) {
                last.push_str(&first);
            }
            words.extend(pieces);
        }
        words.retain(|word| !word.is_empty());
        words
    }

    fn wrapped(&self, prose: &Prose, first: &str, later: &str) -> Vec<String> {
        self.filled(&self.words(prose), first, later)
    }

    fn filled(&self, words: &[String], first: &str, later: &str) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        for word in words {
            match lines.last_mut() {
                Some(line) if line.width() + 1 + word.width() <= self.width => *line += &format!(" {word}"),
                Some(_) => lines.push(format!("{later}{word}")),
                None => lines.push(format!("{first}{word}")),
            }
        }
        lines
    }

    fn equations(&self, equations: &[Equation]) -> Vec<String> {
        let lefts: Vec<_> = equations.iter().map(|equation| self.layout.maths(&equation.left)).collect();
        let widths = lefts.iter().map(|left| self.typed.spell(left).width());
        let column = widths.filter(|width| *width <= self.width / 3).max().unwrap_or(0);
        let mut entries = Vec::new();
        for (equation, left) in equations.iter().zip(&lefts) {
            for (place, side) in equation.sides.iter().enumerate() {
                let lines = self.side((place == 0).then_some(left), side, column);
                entries.push(Entry { lines, remark: self.words(&remark(side)) });
            }
        }
        self.with_remarks(entries, column + 2 * GAP)
    }

    /// The sign stands after `column`, unless the left side is too long for that.
    fn side(&self, left: Option<&Node>, side: &Side, column: usize) -> Vec<String> {
        let (sign, right) = (Node::Joint(Joint::Relation(side.relation)), self.layout.maths(&side.right));
        let spelt = left.map(|left| self.typed.spell(left)).unwrap_or_default();
        let (head, node) = match left {
            Some(left) if spelt.width() > column => (String::new(), Node::Row(vec![left.clone(), sign, right])),
            _ => {
                let mut head = format!("{spelt}{}", " ".repeat(column - spelt.width()));
                self.typed.write(&sign, &mut head);
                (head, right)
            }
        };
        let indent = " ".repeat(head.width().max(GAP));
        let lines = self.broken(&node, self.width - indent.len()).into_iter().enumerate();
        lines.map(|(place, line)| format!("{}{line}", if place == 0 { &head } else { &indent })).collect()
    }

    /// Remarks share a column beside the formulas. One that has no room there goes under its formula, at `below`.
    fn with_remarks(&self, entries: Vec<Entry>, below: usize) -> Vec<String> {
        let end = |entry: &Entry| entry.lines.last().map_or(0, |line| line.width()) + GAP;
        let least = |entry: &Entry| {
            let longest = entry.remark.iter().map(|word| word.width()).max().unwrap_or(0);
            entry.remark.join(" ").width().min(NARROWEST_REMARK).max(longest)
        };
        let fits = |entry: &Entry, column: usize| !entry.remark.is_empty() && column + least(entry) <= self.width;
        let below = " ".repeat(below);
        let shared = entries.iter().filter(|entry| fits(entry, end(entry))).map(end).max().unwrap_or(0);
        let mut lines = Vec::new();
        for mut entry in entries {
            match [shared, end(&entry)].into_iter().find(|column| *column >= end(&entry) && fits(&entry, *column)) {
                Some(column) => {
                    let last = entry.lines.pop().unwrap_or_default();
                    let first = format!("{last}{}", " ".repeat(column - last.width()));
                    entry.lines.extend(self.filled(&entry.remark, &first, &" ".repeat(column)));
                }
                None => entry.lines.extend(self.filled(&entry.remark, &below, &below)),
            }
            lines.extend(entry.lines);
        }
        lines
    }

    fn grid(&self, matrix: &Matrix) -> Option<Vec<String>> {
        let spelt = |row: &Vec<_>| row.iter().map(|cell| self.typed.spell(&self.layout.expr(cell))).collect();
        let rows: Vec<Vec<String>> = matrix.grid.as_ref()?.iter().map(spelt).collect();
        let widths: Vec<_> =
            (0..rows[0].len()).filter_map(|column| rows.iter().map(|row| row[column].width()).max()).collect();
        let head = self.typed.spell(&self.layout.maths(&matrix.name)) + " = ";
        let line = |(place, row): (usize, &Vec<String>)| {
            let cells: Vec<_> = row
                .iter()
                .zip(&widths)
                .map(|(cell, width)| cell.clone() + " ".repeat(width - cell.width()).as_str())
                .collect();
            let (open, close) = match place {
                _ if self.typed == Typed::Ascii || rows.len() == 1 => ('[', ']'),
                0 => ('⎡', '⎤'),
                _ if place + 1 == rows.len() => ('⎣', '⎦'),
                _ => ('⎢', '⎥'),
            };
            let head = if place == (rows.len() - 1) / 2 { head.clone() } else { " ".repeat(head.width()) };
            format!("{head}{open} {} {close}", cells.join("   "))
        };
        let lines: Vec<_> = rows.iter().enumerate().map(line).collect();
        (lines[0].width() <= self.width).then_some(lines)
    }
}

/// The unit joins the remark: after a formula it would read as a factor.
fn remark(side: &Side) -> Prose {
    let unit = side.unit.clone().map(|unit| Prose::from("in ").then(Maths::Unit(unit)));
    Prose::commas(unit.into_iter().chain([side.remark.clone()]).filter(|part| !part.is_empty()))
}
