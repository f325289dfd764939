//! What a file says to its readers: the problem, the wording of its questions, its notes and its figures.

use serde::{Deserialize, Serialize};

use super::{Chart, Given};
use crate::diagnostic::Span;
use crate::expr::quantity::Steady;
use crate::expr::{BodyId, Expr};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Handout {
    pub problem: Option<Vec<NotePiece>>,
    /// In the order of the file.
    pub items: Vec<Item>,
    /// As the file writes it, before the constraints have placed anything.
    pub chart: Option<Chart>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Item {
    pub kind: ItemKind,
    /// How many questions stand before it.
    pub after: usize,
    pub span: Span,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum ItemKind {
    Note(Vec<NotePiece>),
    /// What it words is `None` only until the next `derive` or `expect` is read.
    Ask(Vec<NotePiece>, Option<Asked>),
    Figure(FigureKind, Given),
}

/// By its place in the system's questions or claims.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Asked {
    Result(usize),
    Claim(usize),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum NotePiece {
    /// A line feed in it ends a paragraph.
    Text(String),
    /// As written: names stay symbols.
    Maths(Expr),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum FigureKind {
    Sketch,
    Forces(BodyId),
    Potential,
    Phase,
    Modes(Steady),
    Plot { value: Plotted, against: Plotted, range: Option<[Expr; 2]> },
}

/// What runs along an axis of a plot.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Plotted {
    /// A scalar, or a vector of scalars.
    pub value: Expr,
    pub written: Expr,
}

impl Handout {
    /// Each with its `where` and its span.
    pub fn figures(&self) -> impl Iterator<Item = (&FigureKind, &Given, Span)> {
        self.items.iter().filter_map(|item| match &item.kind {
            ItemKind::Figure(kind, given) => Some((kind, given, item.span)),
            _ => None,
        })
    }

    pub fn wording_of(&self, asked: Asked) -> Option<&[NotePiece]> {
        self.items.iter().find_map(|item| match &item.kind {
            ItemKind::Ask(wording, own) if *own == Some(asked) => Some(&wording[..]),
            _ => None,
        })
    }

    /// Gives this to the last `ask`, if that words nothing yet.
    pub(super) fn offer(&mut self, asked: Asked) {
        let mut asks = self.items.iter_mut().filter_map(|item| match &mut item.kind {
            ItemKind::Ask(_, own) => Some(own),
            _ => None,
        });
        asks.next_back().map(|own| own.get_or_insert(asked));
    }
}
