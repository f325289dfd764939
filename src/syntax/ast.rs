//! Statements as written. No name in them has a meaning yet.

use rug::Rational;

use crate::diagnostic::{Diagnostic, Span};
use crate::expr::{Name, Relation};

#[derive(Debug, Default)]
pub struct Ast {
    pub statements: Vec<Statement>,
    /// One for each statement that could not be read.
    pub errors: Vec<Diagnostic>,
    /// The names that those statements may have declared, so that their uses raise no more errors.
    pub doubtful: Vec<Name>,
}

#[derive(Debug)]
pub struct Statement {
    pub kind: StatementKind,
    pub span: Span,
}

#[derive(Debug)]
pub enum StatementKind {
    Title(String),
    Parameters(Vec<Declared>),
    Assume(Vec<Chain>),
    /// Each with its arguments.
    Functions(Vec<(Declared, Vec<Word>)>),
    Coordinates(Vec<Declared>),
    Body {
        label: Label,
        rigid: bool,
        fields: Vec<Field>,
    },
    Frame(Label, Vec<Field>),
    Part(PartKind, Label, Vec<Field>),
    Lagrangian(Run),
    Kinetic(Run),
    Gravity(Run),
    Potential(Run),
    Dissipation(Run),
    Force {
        on: Run,
        value: Run,
    },
    Torque {
        on: Run,
        value: Run,
    },
    Constraint(Label, Chain, Vec<Field>),
    Chart(Vec<Declared>, Vec<Chain>),
    Speeds(Vec<Chain>),
    Let(Label, Run),
    Case(Label, Vec<Chain>),
    Derive {
        label: Option<Label>,
        value: Run,
        variables: Option<Vec<Run>>,
        given: Vec<Chain>,
    },
    Expect {
        negated: bool,
        claim: Chain,
        given: Vec<Chain>,
    },
    Note(Vec<Prose>),
    Handout(super::Handout),
    Const(Label, Run),
    For(Range, Vec<Statement>),
}

#[derive(Debug)]
pub struct Declared {
    pub label: Label,
    pub unit: Option<Run>,
    pub real: bool,
    /// The name with any primes, and its value.
    pub value: Option<Chain>,
}

/// `mass m`, or a word alone.
#[derive(Debug)]
pub struct Field {
    pub word: Word,
    pub value: Option<Run>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PartKind {
    Rod,
    String,
    Spring,
    Surface,
    Contact,
    Impulse,
}

impl PartKind {
    pub const ALL: [Self; 6] = [Self::Rod, Self::String, Self::Spring, Self::Surface, Self::Contact, Self::Impulse];

    pub fn keyword(self) -> &'static str {
        ["rod", "string", "spring", "surface", "contact", "impulse"][self as usize]
    }
}

/// A name with its indices: `m`, `m[i]`.
#[derive(Clone, Debug)]
pub struct Label {
    pub word: Word,
    pub indices: Vec<Run>,
    pub span: Span,
}

#[derive(Debug)]
pub enum Prose {
    Text(String),
    Maths(Chain),
}

/// Expressions with relations between them, or one alone.
#[derive(Clone, Debug)]
pub struct Chain {
    pub first: Run,
    pub rest: Vec<(Relation, Run)>,
    pub span: Span,
}

/// `i in 1..n`
#[derive(Clone, Debug)]
pub struct Range {
    pub index: Word,
    pub from: Run,
    pub to: Run,
    pub span: Span,
}

/// An expression before precedence applies. Never empty.
#[derive(Clone, Debug)]
pub struct Run {
    pub items: Vec<Item>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Item {
    pub token: Token,
    /// Whether a space stands before it.
    pub spaced: bool,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Token {
    Number(Literal),
    Word(Word),
    Operator(Operator),
    Prime,
    Superscript(i32),
    Degree,
    Root,
    Round(Vec<Argument>),
    Square(Vec<Run>),
    Bars(Run),
}

#[derive(Clone, Debug)]
pub enum Argument {
    Chain(Chain),
    Range(Range),
    /// The entries after `where`.
    Given(Vec<Chain>, Span),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Plus,
    Minus,
    Times,
    Over,
    Power,
    Dot,
    Cross,
}

#[derive(Clone, Debug)]
pub struct Word {
    /// As cleaned, to be split if it is not declared.
    pub text: String,
    /// All of it as one name.
    pub name: Name,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Literal {
    pub value: Rational,
    /// The power of ten of its last digit, where it has a point or an exponent.
    pub last_place: Option<i32>,
    /// The `e` or `E` of its exponent.
    pub exponent_letter: Option<char>,
}

impl StatementKind {
    /// The one name that it declares, where it is of that kind.
    pub fn label(&self) -> Option<&Label> {
        match self {
            Self::Body { label, .. } | Self::Constraint(label, ..) | Self::Case(label, _) => Some(label),
            Self::Frame(label, _) | Self::Part(_, label, _) => Some(label),
            Self::Let(label, _) | Self::Const(label, _) => Some(label),
            Self::Derive { label, .. } => label.as_ref(),
            _ => None,
        }
    }
}

impl Run {
    /// The run as a name with indices, if it is nothing more.
    pub fn as_label(&self) -> Option<Label> {
        let (Item { token: Token::Word(word), .. }, rest) = self.items.split_first()? else { return None };
        let mut indices = Vec::new();
        for item in rest {
            match &item.token {
                Token::Square(runs) if !item.spaced => indices.extend(runs.iter().cloned()),
                _ => return None,
            }
        }
        Some(Label { word: word.clone(), indices, span: self.span })
    }
}

impl Label {
    pub fn to_run(&self) -> Run {
        let name = Item { token: Token::Word(self.word.clone()), spaced: true, span: self.word.span };
        let indices = Item { token: Token::Square(self.indices.clone()), spaced: false, span: self.span };
        Run {
            items: [name].into_iter().chain((!self.indices.is_empty()).then_some(indices)).collect(),
            span: self.span,
        }
    }
}

impl Argument {
    /// The argument as one expression, if it has no relation or range.
    pub fn as_run(&self) -> Option<&Run> {
        match self {
            Self::Chain(chain) if chain.rest.is_empty() => Some(&chain.first),
            _ => None,
        }
    }

    pub fn span(&self) -> Span {
        match self {
            Self::Chain(chain) => chain.span,
            Self::Range(range) => range.span,
            Self::Given(_, span) => *span,
        }
    }
}
