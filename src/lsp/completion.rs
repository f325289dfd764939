//! What can stand at the cursor.

use lsp_types::{
    CompletionItem, CompletionItemKind, CompletionList, CompletionTextEdit, Documentation, MarkupContent, MarkupKind,
};
use rustc_hash::FxHashSet;

use super::buffer::Buffer;
use super::references::indices;
use super::words::{self, Kind, Word};
use crate::diagnostic::Span;
use crate::expr::{Name, SPELT_LETTERS};
use crate::resolve::{Namespace, Role, Symbol, Symbols, fields_of, resolve};
use crate::syntax::{Before, before};

/// LaTeX's commands for the signs that the language has.
const SIGNS: [(char, &str); 8] = [
    ('·', "cdot"),
    ('×', "times"),
    ('≤', "le"),
    ('≥', "ge"),
    ('≈', "approx"),
    ('√', "sqrt"),
    ('°', "degree"),
    ('∞', "infty"),
];

/// Of the symbols of one family, such as `x₁` to `x₁₀₀`.
const MOST_MEMBERS: i64 = 12;

/// What kind of word the grammar allows next.
#[derive(Debug, PartialEq)]
pub enum Place {
    /// Prose, or a name that is being declared.
    Free,
    Statement,
    /// Of the statement with this keyword, beside these fields.
    Field(String, Vec<String>),
    Shape,
    Unit,
    /// The start of an entry of a case or a `where`.
    Entry,
    Claim,
    Expression,
}

impl Place {
    /// Of the word that starts at this offset.
    pub fn at(source: &str, offset: usize) -> Self {
        let head = match before(source, offset) {
            Before::Prose => return Self::Free,
            Before::Mathematics => return Self::Expression,
            Before::Statement(head) => head,
        };
        let mut open: Vec<usize> = Vec::new();
        // The statement without what its closed brackets hold.
        let mut outline = String::new();
        for letter in head.chars() {
            match letter {
                '(' | '[' => open.push(outline.len()),
                ')' | ']' => outline.truncate(open.pop().map_or(outline.len(), |start| start + 1)),
                _ => {}
            }
            outline.push(letter);
        }
        let words: Vec<&str> = outline.split([' ', '\n', ':', ',']).filter(|word| !word.is_empty()).collect();
        let Some(&keyword) = words.first() else { return Self::Statement };
        let (last, mark) = (words[words.len() - 1], outline.trim_end().chars().last());
        let (starts_entry, has_fields) = (matches!(mark, Some(':' | ',')), !fields_of(keyword).is_empty());
        let has_label =
            has_fields || matches!(keyword, "let" | "const" | "case" | "param" | "coord" | "function" | "for");
        match open.last() {
            Some(&start) if outline[start..].starts_with('[') && outline[..start].ends_with(' ') => Self::Unit,
            _ if last == "where" || starts_entry && words.contains(&"where") => Self::Entry,
            Some(_) => Self::Expression,
            None if has_label && !outline.contains([':', '=']) && !words.contains(&"in") => Self::Free,
            None if starts_entry && keyword == "param" => Self::Free,
            None if starts_entry && keyword == "case" => Self::Entry,
            None if starts_entry && has_fields && (keyword != "constraint" || mark == Some(',')) => {
                let entries = outline.split([':', ',']).skip(1).filter_map(|entry| entry.split_whitespace().next());
                Self::Field(keyword.into(), entries.map(str::to_owned).collect())
            }
            None if has_fields && last == "shape" => Self::Shape,
            None if keyword == "expect" && matches!(last, "expect" | "not") => Self::Claim,
            None => Self::Expression,
        }
    }
}

/// The editor narrows them down by what has been typed.
pub fn completions(buffer: &Buffer, offset: usize) -> CompletionList {
    let source = &buffer.text.source;
    let command = source[..offset].trim_end_matches(|letter: char| letter.is_ascii_alphabetic()).strip_suffix('\\');
    let span = Span { start: command.map_or(buffer.text.word_at(offset).start, str::len), end: offset };
    let items: Vec<CompletionItem> = match command {
        // Editors ignore case as they narrow down, and would take `\theta` for `Θ`.
        Some(_) => {
            let begun =
                SPELT_LETTERS.iter().chain(&SIGNS).filter(|(_, word)| word.starts_with(&buffer.text.at(span)[1..]));
            begun.map(|(letter, word)| letter_item(*letter, word)).collect()
        }
        None => allowed(buffer, Place::at(source, span.start), buffer.text.at(span)),
    };
    let placed = |item: CompletionItem| CompletionItem {
        text_edit: Some(CompletionTextEdit::Edit(buffer.text.edit(span, &item.label))),
        ..item
    };
    CompletionList { is_incomplete: command.is_some(), items: items.into_iter().map(placed).collect() }
}

fn allowed(buffer: &Buffer, place: Place, typed: &str) -> Vec<CompletionItem> {
    let symbols = resolve(&buffer.text.source, &buffer.constants).0.symbols;
    let names = |namespaces: &[Namespace]| names(&symbols, namespaces, typed);
    let expression = || {
        let is_hidden = |word: &Word| symbols.get(&Name::new(&word.name)).is_some();
        let builtins = words::builtins().into_iter().filter(|word| !is_hidden(word)).map(word_item);
        names(&[Namespace::Values, Namespace::Constraints]).into_iter().chain(builtins).collect::<Vec<_>>()
    };
    match place {
        Place::Free => Vec::new(),
        Place::Statement => words::statements().map(word_item).collect(),
        Place::Field(keyword, given) => {
            let is_open = |word: &Word| word.name == "over" || !given.contains(&word.name);
            words::fields(&keyword).filter(is_open).map(word_item).collect()
        }
        Place::Shape => words::shapes().map(word_item).collect(),
        Place::Unit => words::units().map(word_item).collect(),
        Place::Entry => [names(&[Namespace::Cases]), expression()].concat(),
        Place::Claim => words::claims().map(word_item).chain(expression()).collect(),
        Place::Expression => expression(),
    }
}

fn names(symbols: &Symbols, namespaces: &[Namespace], typed: &str) -> Vec<CompletionItem> {
    let declared = symbols.declared().filter(|own| namespaces.contains(&own.role.namespace()));
    let is_early = |symbol: &Symbol| {
        let indices = symbol.family.as_ref().and_then(|stem| indices(&symbol.name, stem));
        indices.iter().flatten().all(|index| *index <= MOST_MEMBERS)
    };
    let named = declared.flat_map(|symbol| {
        let own = is_early(symbol).then_some(&symbol.name);
        symbol.family.iter().chain(own).map(|name| (name, symbol.role))
    });
    let mut seen = FxHashSet::default();
    let item = |(name, role): (&Name, Role)| CompletionItem {
        label: name.to_string(),
        kind: Some(match role {
            Role::Parameter { .. } | Role::Const => CompletionItemKind::CONSTANT,
            Role::Function => CompletionItemKind::FUNCTION,
            _ => CompletionItemKind::VARIABLE,
        }),
        detail: Some(role.description().into()),
        // `the` finds `θ₁`.
        filter_text: typed.is_ascii().then(|| name.ascii()),
        sort_text: Some(format!("0{}", name.ascii())),
        ..CompletionItem::default()
    };
    named.filter(|(name, role)| seen.insert((*name, role.namespace()))).map(item).collect()
}

fn word_item(word: Word) -> CompletionItem {
    let (kind, order) = match word.kind {
        Kind::Statement | Kind::Claim => (CompletionItemKind::KEYWORD, 0),
        Kind::Field => (CompletionItemKind::FIELD, 0),
        Kind::Shape => (CompletionItemKind::ENUM_MEMBER, 0),
        Kind::Unit => (CompletionItemKind::UNIT, 0),
        Kind::Builtin => (CompletionItemKind::FUNCTION, 1),
    };
    CompletionItem {
        kind: Some(kind),
        sort_text: Some(format!("{order}{}", word.name)),
        documentation: Some(Documentation::MarkupContent(MarkupContent {
            kind: MarkupKind::Markdown,
            value: word.markdown(),
        })),
        label: word.name,
        ..CompletionItem::default()
    }
}

fn letter_item(letter: char, word: &str) -> CompletionItem {
    let command = format!("\\{word}");
    CompletionItem {
        label: letter.to_string(),
        kind: Some(CompletionItemKind::TEXT),
        detail: Some(command.clone()),
        sort_text: Some(command.clone()),
        filter_text: Some(command),
        ..CompletionItem::default()
    }
}
