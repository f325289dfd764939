//! The parts of a document, which every format sets in its own way.

use super::{Illustration, Maths, Prose};
use crate::expr::{Expr, Relation};
use crate::model::Unit;

#[derive(Clone, Debug)]
pub struct Document {
    pub title: Option<String>,
    /// Meant to stand among the author's own words, where it has no title.
    pub is_excerpt: bool,
    pub blocks: Vec<Block>,
}

#[derive(Clone, Debug)]
pub enum Block {
    /// The line under the title.
    Subtitle(Prose),
    Heading(String),
    /// Within one problem of several.
    Subheading(&'static str),
    /// A lettered question.
    Part(String, Prose),
    Paragraph(Prose),
    /// Sentences that qualify the results, each on a line of its own.
    SmallPrint(Vec<Prose>),
    List(Vec<Prose>),
    Numbered(Vec<Prose>),
    /// Aligned at their first signs.
    Equations(Vec<Equation>),
    Matrix(Matrix),
    /// Side by side, where there is room.
    Figures(Vec<Illustration>),
    /// A list with a picture beside it, where there is room.
    Illustrated(Vec<Prose>, Illustration),
    /// A paragraph and its small print, which no page holds alone.
    Checks(Prose, Vec<Prose>),
}

/// Something, and the forms that it takes.
#[derive(Clone, Debug)]
pub struct Equation {
    pub left: Maths,
    pub sides: Vec<Side>,
}

#[derive(Clone, Debug)]
pub struct Side {
    pub relation: Relation,
    pub right: Maths,
    /// That of a formula whose parameters have become numbers.
    pub unit: Option<Unit>,
    /// Why or where it holds: a clause that can also open a sentence, such as "for m = 1".
    pub remark: Prose,
    /// A name in ASCII, unique in the document, by which other documents can refer to it.
    pub label: Option<String>,
}

/// Shown as a grid where the format has room for it, and otherwise entry by entry.
#[derive(Clone, Debug)]
pub struct Matrix {
    pub name: Maths,
    /// By rows; `None` where no page could hold it.
    pub grid: Option<Vec<Vec<Expr>>>,
    pub entries: Vec<Equation>,
    /// What to say after the entries about those left out.
    pub omitted: Prose,
}

impl Equation {
    pub fn new(left: impl Into<Maths>, right: impl Into<Maths>) -> Self {
        Self { left: left.into(), sides: vec![Side::equal(right)] }
    }

    pub fn remark(mut self, remark: Prose) -> Self {
        if let Some(last) = self.sides.last_mut() {
            last.remark = remark;
        }
        self
    }

    pub fn exprs(&self) -> Vec<&Expr> {
        let sides = self.sides.iter().flat_map(|side| side.right.exprs().into_iter().chain(side.remark.exprs()));
        sides.chain(self.left.exprs()).collect()
    }
}

impl Side {
    pub fn equal(right: impl Into<Maths>) -> Self {
        let (relation, right) = (Relation::Equal, right.into());
        Self { relation, right, unit: None, remark: Prose::default(), label: None }
    }
}
