//! What the word at the cursor means, and its unit.

use super::buffer::Buffer;
use super::completion::Place;
use super::references::Reference;
use super::words::{self, Word};
use crate::diagnostic::Span;
use crate::model::{self, Unit};
use crate::render;
use crate::resolve::{Builtin, Role, Symbol, function_named};
use crate::syntax::{self, Clean, Statement, StatementKind, excerpt};

/// In Markdown.
pub fn hover(buffer: &Buffer, offset: usize) -> Option<(Span, String)> {
    match buffer.references().at(&buffer.text.source, offset) {
        Some(reference) => of_name(buffer, reference).map(|text| (reference.span, text)),
        None => {
            let span = buffer.text.word_at(offset);
            let text = of_word(buffer, span)?.markdown();
            let detail = buffer
                .margins()
                .iter()
                .find(|own| own.statement.start == span.start)
                .and_then(|own| own.detail.as_ref());
            Some((span, detail.map_or(text, |detail| fenced("text", detail))))
        }
    }
}

/// The fence is longer than any in the text.
pub fn fenced(language: &str, text: &str) -> String {
    let longest = text.split(|letter| letter != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}{language}\n{text}\n{fence}")
}

fn of_word(buffer: &Buffer, span: Span) -> Option<Word> {
    let typed = buffer.text.at(span);
    let name =
        Builtin::named(typed).map(Builtin::name).or(function_named(typed).map(|own| own.name())).unwrap_or(typed);
    let words: Vec<Word> = match Place::at(&buffer.text.source, span.start) {
        Place::Free | Place::Unit | Place::Shape => Vec::new(),
        Place::Statement => words::statements().collect(),
        Place::Field(keyword, _) => words::fields(&keyword).collect(),
        Place::Entry | Place::Claim | Place::Expression => words::claims().chain(words::builtins()).collect(),
    };
    words.into_iter().find(|word| word.name == name || word.name == typed)
}

fn of_name(buffer: &Buffer, reference: &Reference) -> Option<String> {
    let source = &buffer.text.source;
    let symbols = buffer.references().referents(reference);
    let (first, last) = (*symbols.first()?, *symbols.last()?);
    let names =
        if symbols.len() == 1 { format!("`{}`", first.name) } else { format!("`{}` … `{}`", first.name, last.name) };
    let meaning = match first.role {
        Role::Parameter { positive: true } => "a positive parameter",
        Role::Parameter { positive: false } => "a parameter of any sign",
        role => role.description(),
    };
    let mut text = format!("{names}: {meaning}{}", in_unit(declared_or_inferred(buffer, first)));
    let rest =
        Clean::new(source, Span { start: reference.span.end, end: source.ceil_char_boundary(reference.span.end + 16) })
            .text;
    let primes = &rest[..rest.len() - rest.trim_start_matches('\'').len()];
    let written = Clean::new(source, reference.span).text + primes;
    if !reference.is_indexed && first.role != Role::Function && syntax::spelling::name_of(&written) != first.name {
        let what = match first.name == reference.name {
            false => "its momentum",
            true if first.name.subscript().is_none() && written.contains('0') => "an initial value",
            true => "a derivative by time",
        };
        let shown = format!("{}{primes}", buffer.text.at(reference.span));
        text += &format!("\n\n`{shown}`: {what}{}", in_unit(inferred(buffer, &written)));
    }
    let statements = syntax::parse(source).statements;
    if let Some(statement) =
        statement_at(&statements, first.span).filter(|_| !matches!(first.role, Role::Time | Role::Pi))
    {
        let margin =
            buffer.margins().iter().find(|own| own.statement == statement && matches!(first.role, Role::Result(_)));
        text += &format!("\n\n{}", fenced("cons", &excerpt(source, statement)));
        text.extend(margin.and_then(|own| own.detail.as_ref()).map(|detail| format!("\n{}", fenced("text", detail))));
    }
    Some(text)
}

fn in_unit(unit: Option<Unit>) -> String {
    match unit {
        Some(unit) if unit.0.is_empty() => ", a pure number".into(),
        Some(unit) => format!(", in {}", render::unit(&unit)),
        None => String::new(),
    }
}

fn declared_or_inferred(buffer: &Buffer, symbol: &Symbol) -> Option<Unit> {
    if let Some(declared) = &symbol.unit {
        return Some(declared.shown.clone());
    }
    let (name, system) = (&symbol.name, || buffer.system().ok());
    match symbol.role {
        Role::Parameter { .. } => system()?.parameters.iter().find(|own| own.name == *name)?.unit.clone(),
        Role::Coordinate | Role::ChartCoordinate => {
            system()?.coordinates.iter().chain(system()?.state()).find(|own| own.name == *name)?.unit.clone()
        }
        Role::Result(_) => system()?.questions.iter().find(|own| own.name.as_ref() == Some(name))?.unit.clone(),
        Role::Const | Role::Pi | Role::Function | Role::Constraint | Role::Part(..) | Role::Case => None,
        _ => inferred(buffer, &name.to_string()),
    }
}

/// The unit that the report would give it, if the file asked for it.
fn inferred(buffer: &Buffer, expression: &str) -> Option<Unit> {
    let system = model::build(&format!("{}\nderive {expression}", buffer.text.source), &buffer.constants).ok()?;
    system.questions.last()?.unit.clone()
}

fn statement_at(statements: &[Statement], span: Span) -> Option<Span> {
    statements.iter().find_map(|statement| match &statement.kind {
        StatementKind::For(_, body) => statement_at(body, span),
        _ => statement.span.contains(span).then_some(statement.span),
    })
}
