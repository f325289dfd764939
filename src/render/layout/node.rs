//! A formula with every bracket decided, ready for any format to spell.

use crate::expr::{Function, Name, Relation};

#[derive(Clone, Debug, PartialEq)]
pub enum Node {
    /// A name's stem or subscript: italic where it is a letter, upright where it is a word.
    Letters(String),
    /// Upright whatever its length: a unit, or the d of a derivative.
    Upright(String),
    /// A word in italics: the name of a body, a constraint or a case.
    Italic(String),
    Bold(&'static str),
    Digits(String),
    Function(Function),
    Mark(Mark),
    /// Stands between two nodes of a row.
    Joint(Joint),
    Row(Vec<Node>),
    Fenced(Fence, Box<Node>),
    /// One bracket of a pair that a line break has parted.
    Half(Half),
    Scripted(Box<Scripted>),
    Fraction(Box<Node>, Box<Node>),
    /// A small fraction of whole numbers before other factors.
    Coefficient(String, String),
    Root(Box<Node>),
    /// By rows. A vector has one column.
    Matrix(Vec<Vec<Node>>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mark {
    /// The sign of a negative term that has none before it.
    Minus,
    Degree,
    Partial,
    Transpose,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Joint {
    Plus,
    Minus,
    /// Multiplication without a sign.
    Beside,
    /// What `Beside` becomes where a line breaks.
    Times,
    Dot,
    Cross,
    Slash,
    /// Between single symbols, as in `g/l`.
    TightSlash,
    Comma,
    Relation(Relation),
    /// Between a function and its bare argument.
    Argument,
    /// Between a number and its unit, or between units.
    Thin,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fence {
    Round,
    Square,
    Bars,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Half {
    pub fence: Fence,
    pub opens: bool,
    /// Whether the pair holds a fraction or a matrix.
    pub tall: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Scripted {
    pub base: Node,
    pub dots: usize,
    pub subscript: Option<Node>,
    pub primes: usize,
    pub exponent: Option<Node>,
}

impl Node {
    pub fn name(name: &Name) -> Self {
        let stem = Self::Letters(name.stem().to_owned());
        match name.subscript() {
            None => stem,
            Some(digits) if digits.bytes().all(|byte| byte.is_ascii_digit()) => stem.sub(Self::digits(digits)),
            Some(word) => stem.sub(Self::Letters(word.to_owned())),
        }
    }

    pub fn digits(number: impl ToString) -> Self {
        Self::Digits(number.to_string())
    }

    pub fn joined(nodes: impl IntoIterator<Item = Node>, joint: Joint) -> Self {
        let mut row = Vec::new();
        for node in nodes {
            if !row.is_empty() {
                row.push(Self::Joint(joint));
            }
            row.push(node);
        }
        if row.len() == 1 { row.remove(0) } else { Self::Row(row) }
    }

    pub fn fenced(self, fence: Fence) -> Self {
        Self::Fenced(fence, Box::new(self))
    }

    pub fn bracketed(self) -> Self {
        self.fenced(Fence::Round)
    }

    pub fn negated(self) -> Self {
        Self::Row(vec![Self::Mark(Mark::Minus), self])
    }

    /// This node before its arguments in brackets.
    pub fn applied(self, arguments: impl IntoIterator<Item = Node>) -> Self {
        Self::Row(vec![self, Self::joined(arguments, Joint::Comma).bracketed()])
    }

    fn script(self, change: impl FnOnce(&mut Scripted)) -> Self {
        let mut scripted = match self {
            Self::Scripted(scripted) if scripted.exponent.is_none() => scripted,
            base => Box::new(Scripted { base, dots: 0, subscript: None, primes: 0, exponent: None }),
        };
        change(&mut scripted);
        Self::Scripted(scripted)
    }

    pub fn sub(self, subscript: Node) -> Self {
        self.script(|scripted| scripted.subscript = Some(subscript))
    }

    pub fn primed(self, primes: usize) -> Self {
        if primes == 0 { self } else { self.script(|scripted| scripted.primes += primes) }
    }

    pub fn dotted(self, dots: usize) -> Self {
        self.script(|scripted| scripted.dots = dots)
    }

    pub fn raised(self, exponent: Node) -> Self {
        self.script(|scripted| scripted.exponent = Some(exponent))
    }

    /// Whether it is one letter, with or without a subscript: what a dot can stand on.
    pub fn is_letter(&self) -> bool {
        match self {
            Self::Letters(letters) => letters.chars().count() == 1,
            Self::Bold(_) => true,
            Self::Scripted(scripted) => scripted.base.is_letter() && scripted.exponent.is_none(),
            _ => false,
        }
    }

    /// The node that is printed first.
    pub fn first(&self) -> &Node {
        match self {
            Self::Row(row) => row.first().map_or(self, Self::first),
            Self::Scripted(scripted) => scripted.base.first(),
            _ => self,
        }
    }

    /// Whether it holds such a node, scripts aside.
    pub fn holds(&self, wanted: &impl Fn(&Node) -> bool) -> bool {
        wanted(self)
            || match self {
                Self::Row(row) => row.iter().any(|node| node.holds(wanted)),
                Self::Fenced(_, inner) | Self::Root(inner) => inner.holds(wanted),
                Self::Scripted(scripted) => scripted.base.holds(wanted),
                Self::Fraction(above, below) => above.holds(wanted) || below.holds(wanted),
                Self::Matrix(rows) => rows.iter().flatten().any(|node| node.holds(wanted)),
                _ => false,
            }
    }

    pub fn is_tall(&self) -> bool {
        self.holds(&|node| matches!(node, Self::Fraction(..) | Self::Matrix(_)))
    }

    /// A fraction, root or matrix written along the line, where it can be broken.
    pub fn flattened(&self) -> Node {
        let tier = |tier: &Node| match tier {
            Self::Row(_) | Self::Fraction(..) => tier.clone().bracketed(),
            _ => tier.clone(),
        };
        match self {
            Self::Fraction(above, below) => Self::joined([tier(above), tier(below)], Joint::Slash),
            Self::Coefficient(above, below) => {
                Self::joined([Self::digits(above), Self::digits(below)], Joint::TightSlash)
            }
            Self::Root(radicand) => {
                let half = Self::joined([Self::digits(1), Self::digits(2)], Joint::TightSlash);
                radicand.clone().bracketed().raised(half)
            }
            Self::Matrix(rows) => {
                let row = |row: &Vec<Node>| match &row[..] {
                    [entry] => entry.clone(),
                    _ => Self::joined(row.iter().cloned(), Joint::Comma).bracketed(),
                };
                Self::joined(rows.iter().map(row), Joint::Comma).bracketed()
            }
            _ => self.clone(),
        }
    }
}
