//! The tokens of a run once its words are split, and a cursor among them.

use std::ops::Range;

use super::builtin::Builtin;
use crate::diagnostic::{Diagnostic, Span};
use crate::expr::{Function, Name};
use crate::syntax::{Argument, Operator, Token, excerpt};
use crate::units::WrittenUnit;

/// Of lexemes in the text of a message.
const MOST_SHOWN: usize = 24;

pub struct Lexeme<'a> {
    pub meaning: Meaning<'a>,
    pub spaced: bool,
    pub span: Span,
    /// Its own text, where it is a piece of a word.
    pub piece: Option<String>,
}

#[derive(Clone, Debug)]
pub enum Meaning<'a> {
    /// With the dots over it. `initial` is for `θ₀`.
    Name {
        name: Name,
        dots: u32,
        initial: bool,
    },
    Unspecified {
        name: Name,
        dots: u32,
    },
    Function(Function),
    Builtin(Builtin),
    Degree,
    Unit(WrittenUnit),
    /// A word whose error has been listed.
    Unknown,
    Token(&'a Token),
}

impl<'a> Lexeme<'a> {
    pub fn token(&self) -> Option<&'a Token> {
        if let Meaning::Token(token) = self.meaning { Some(token) } else { None }
    }

    pub fn operator(&self) -> Option<Operator> {
        if let Some(Token::Operator(operator)) = self.token() { Some(*operator) } else { None }
    }

    pub fn round(&self) -> Option<&'a [Argument]> {
        if let Some(Token::Round(arguments)) = self.token() { Some(arguments) } else { None }
    }

    pub fn is_number(&self) -> bool {
        matches!(self.token(), Some(Token::Number(_)))
    }

    pub fn is_prime(&self) -> bool {
        matches!(self.token(), Some(Token::Prime))
    }

    pub fn starts_power(&self) -> bool {
        matches!(self.token(), Some(Token::Superscript(_) | Token::Operator(Operator::Power)))
    }

    pub fn starts_operand(&self) -> bool {
        match self.meaning {
            Meaning::Token(token) => matches!(token, Token::Number(_) | Token::Round(_) | Token::Bars(_)),
            Meaning::Degree | Meaning::Unit(_) => false,
            _ => true,
        }
    }
}

pub struct Cursor<'a> {
    source: &'a str,
    lexemes: &'a [Lexeme<'a>],
    pub at: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(source: &'a str, lexemes: &'a [Lexeme<'a>]) -> Self {
        Self { source, lexemes, at: 0 }
    }

    pub fn get(&self, index: usize) -> Option<&'a Lexeme<'a>> {
        self.lexemes.get(index)
    }

    pub fn all(&self) -> &'a [Lexeme<'a>] {
        self.lexemes
    }

    pub fn peek(&self) -> Option<&'a Lexeme<'a>> {
        self.get(self.at)
    }

    pub fn operator(&self) -> Option<Operator> {
        self.peek().and_then(Lexeme::operator)
    }

    pub fn take_if(&mut self, wanted: impl FnOnce(&Lexeme<'a>) -> bool) -> Option<&'a Lexeme<'a>> {
        let taken = self.peek().filter(|lexeme| wanted(lexeme));
        self.at += usize::from(taken.is_some());
        taken
    }

    /// The span of the lexeme just taken.
    pub fn last_span(&self) -> Span {
        self.lexemes[self.at.saturating_sub(1)].span
    }

    pub fn span(&self, part: Range<usize>) -> Span {
        self.lexemes[part.start].span.to(self.lexemes[part.end - 1].span)
    }

    /// These lexemes as text, with the pieces of a word apart.
    pub fn text(&self, part: Range<usize>) -> String {
        let mut text = String::new();
        let mut after_operand = false;
        for lexeme in self.lexemes[part].iter().take(MOST_SHOWN) {
            if !text.is_empty() && (lexeme.spaced || (after_operand && lexeme.piece.is_some())) {
                text.push(' ');
            }
            text.push_str(&lexeme.piece.clone().unwrap_or_else(|| excerpt(self.source, lexeme.span)));
            after_operand = lexeme.operator().is_none();
        }
        text
    }

    pub fn two_readings(&self, part: Range<usize>, first: &str, second: &str) -> Diagnostic {
        let span = self.span(part.clone());
        let written = excerpt(self.source, span);
        let error = Diagnostic::input(format!("`{written}` has two readings: `{first}` and `{second}`"))
            .at(span)
            .hint("write the one that you mean");
        self.offering(error, part, [first, second])
    }

    /// Offers each reading in place of these lexemes, unless it would replace more than it spells out.
    pub fn offering(&self, error: Diagnostic, part: Range<usize>, readings: [&str; 2]) -> Diagnostic {
        let span = self.span(part.clone());
        let covered = self.lexemes.iter().filter(|lexeme| span.contains(lexeme.span)).count();
        let are_whole = covered == part.len() && covered <= MOST_SHOWN;
        readings.into_iter().filter(|_| are_whole).fold(error, Diagnostic::replacement)
    }
}
