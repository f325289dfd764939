//! Cuts a file into statements and loops, so that one error hides no other.

use std::ops::Range;

use super::clean::Clean;
use super::complaint;
use super::extent::{first_word, next_statement, statement_end};
use super::limits::{ERRORS, FILE_BYTES, NESTING};
use super::spelling::name_of;
use super::statement::read_statement;
use super::{Ast, Statement, StatementKind};
use crate::diagnostic::{Diagnostic, Span};

pub fn parse(source: &str) -> Ast {
    if source.len() > FILE_BYTES.most {
        return Ast { errors: FILE_BYTES.passed().into(), ..Ast::default() };
    }
    let clean = Clean::new(source, Span { start: 0, end: source.len() });
    let mut layout = Layout { clean: &clean, at: 0, ast: Ast::default() };
    let statements = layout.block(None, 0);
    Ast { statements, ..layout.ast }
}

struct Layout<'a> {
    clean: &'a Clean<'a>,
    at: usize,
    ast: Ast,
}

impl Layout<'_> {
    /// The statements up to the end of the file, or to the brace that closes `opener`.
    fn block(&mut self, opener: Option<Span>, depth: usize) -> Vec<Statement> {
        let text = &self.clean.text;
        let mut statements = Vec::new();
        while self.ast.errors.len() < ERRORS {
            let rest = text[self.at..].trim_start_matches([' ', '\n', ';']);
            self.at = text.len() - rest.len();
            if rest.is_empty() {
                let unclosed = |span| Diagnostic::input("this loop is never closed").label(span, "no `}` matches this");
                self.ast.errors.extend(opener.map(unclosed));
                break;
            }
            if !rest.starts_with('}') {
                statements.extend(self.statement(depth));
                continue;
            }
            self.at += 1;
            if opener.is_some() {
                break;
            }
            self.ast
                .errors
                .push(Diagnostic::input("this `}` closes no loop").at(self.clean.span(self.at - 1, self.at)));
        }
        statements
    }

    fn statement(&mut self, depth: usize) -> Option<Statement> {
        let (text, start) = (&self.clean.text, self.at);
        let is_loop = first_word(&text[start..]).eq_ignore_ascii_case("for");
        let read = match statement_end(self.clean, start, is_loop) {
            Ok(end) => {
                self.at = end;
                read_statement(self.clean, start..start + text[start..end].trim_end().len())
            }
            Err(error) => {
                self.at = next_statement(text, start);
                Err(error)
            }
        };
        let mut statement = read.map_err(|error| self.give_up(start..self.at, error)).ok();
        if is_loop {
            let inner = self.loop_body(statement.as_ref().map(|heading| heading.span), depth);
            match &mut statement {
                Some(Statement { kind: StatementKind::For(_, body), .. }) => *body = inner,
                _ => self.doubt(start..self.at),
            }
        }
        statement
    }

    fn loop_body(&mut self, heading: Option<Span>, depth: usize) -> Vec<Statement> {
        let text = &self.clean.text;
        let brace = text.len() - text[self.at..].trim_start().len();
        if !text[brace..].starts_with('{') {
            let error = |span| complaint::with_example(Diagnostic::input("this loop has no `{`").at(span), "for");
            self.ast.errors.extend(heading.map(error));
            return Vec::new();
        }
        let opener = self.clean.span(brace, brace + 1);
        if let Err(error) = NESTING.check(depth + 1, opener) {
            self.ast.errors = error.into();
            self.at = text.len();
            return Vec::new();
        }
        self.at = brace + 1;
        self.block(Some(opener), depth + 1)
    }

    fn give_up(&mut self, part: Range<usize>, error: Diagnostic) {
        self.ast.errors.push(error);
        let text = &self.clean.text[part.clone()];
        let keyword = first_word(text);
        match keyword {
            "let" | "derive" | "const" | "case" | "constraint" if text.contains([':', '=']) || keyword != "derive" => {
                let name = first_word(text[keyword.len()..].trim_start());
                self.ast.doubtful.extend([keyword, name].map(name_of));
            }
            "system" | "assume" | "lagrangian" | "kinetic" | "gravity" | "potential" | "dissipation" | "force"
            | "torque" => {}
            "derive" | "expect" | "note" | "problem" | "ask" | "figure" => {}
            _ => self.doubt(part),
        }
    }

    fn doubt(&mut self, part: Range<usize>) {
        let words = self.clean.text[part].split(|letter: char| !letter.is_alphanumeric() && letter != '_');
        self.ast.doubtful.extend(words.filter(|word| word.starts_with(char::is_alphabetic)).map(name_of));
    }
}
