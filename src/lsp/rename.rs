//! A new name for a symbol, in all its spellings, or the reason why that would change what the file means.

use super::buffer::Buffer;
use super::references::{Reference, References, indices};
use crate::diagnostic::Span;
use crate::expr::Name;
use crate::model;
use crate::resolve::{GIVEN, Role, Symbol};
use crate::syntax::spelling::{indexed, name_of, undotted};
use crate::syntax::{self, Clean, StatementKind};

/// A symbol, or all that an index makes of one stem.
pub struct Target<'a> {
    symbols: Vec<&'a Symbol>,
    /// The symbol's name, or the stem.
    pub name: Name,
    pub span: Span,
}

impl<'a> Target<'a> {
    pub fn at(buffer: &'a Buffer, offset: usize) -> Result<Self, String> {
        let references = buffer.references();
        if !references.are_complete {
            return Err("mend the errors first: they may hide a use of this name".into());
        }
        let reference = references.at(&buffer.text.source, offset);
        let symbols = reference.map(|own| references.referents(own)).unwrap_or_default();
        let (Some(reference), Some(first)) = (reference, symbols.first()) else {
            return Err("the file declares no name that stands here".into());
        };
        if matches!(first.role, Role::Time | Role::Pi) || first.role == Role::Case && first.name == Name::new(GIVEN) {
            return Err(format!("`{}` belongs to the language", first.name));
        }
        // A speed that is a vector names its components too.
        let is_alike = |own: &&Symbol| matches!(own.role, Role::Speed(_)) && own.span == first.span;
        let whole = references.symbols.declared().filter(is_alike).find(|own| own.name.subscript().is_none());
        if let Some(whole) = whole {
            let symbols = references.symbols.declared().filter(is_alike).collect();
            return Ok(Self { name: whole.name.clone(), symbols, span: reference.span });
        }
        let by_index = references.to(&symbols).find(|own| own.is_indexed && own.name != first.name);
        Ok(match by_index {
            Some(stem) => Self { symbols: references.referents(stem), name: stem.name.clone(), span: reference.span },
            None => Self { name: first.name.clone(), symbols, span: reference.span },
        })
    }

    fn renamed(&self, name: &Name, new: &Name) -> Name {
        match indices(name, &self.name) {
            _ if *name == self.name => new.clone(),
            Some(indices) => indices.into_iter().fold(new.clone(), |stem, index| indexed(&stem, index)),
            None => Name::subscripted(name.stem(), name_in_subscript(new)),
        }
    }
}

/// The pieces of the text to replace, in order.
pub fn rename(buffer: &Buffer, offset: usize, typed: &str) -> Result<Vec<(Span, String)>, String> {
    let (source, references, typed) = (&buffer.text.source, buffer.references(), typed.trim());
    let target = Target::at(buffer, offset)?;
    let new = as_name(typed).ok_or_else(|| format!("`{typed}` is not a name"))?;
    let mut edits: Vec<(Span, String)> = Vec::new();
    let mut expected: Vec<Name> = references.all.iter().map(|own| own.name.clone()).collect();
    for reference in references.to(&target.symbols) {
        let name = target.renamed(&reference.name, &new);
        let mut written = spelt_like(source, reference, &name, (name == new).then_some(typed));
        // A piece of a word is set apart, since the new word might be cut in another way.
        if reference.word.start < reference.span.start
            && edits.last().is_none_or(|(last, _)| last.end < reference.span.start)
        {
            written.insert(0, ' ');
        }
        written.extend((reference.span.end < reference.word.end).then_some(' '));
        edits.push((reference.span, written));
        expected[references.all.partition_point(|own| own.span < reference.span)] = name;
    }
    let mut changed = source.clone();
    edits.iter().rev().for_each(|(span, written)| changed.replace_range(span.start..span.end, written));
    let after = References::new(&changed, &buffer.constants);
    let errors = model::build(&changed, &buffer.constants).err().unwrap_or_default();
    if let Some(error) = errors.first().filter(|_| !after.are_complete || buffer.system().is_ok()) {
        return Err(format!("the file would have an error: {}", error.message));
    }
    let roles = |references: &References| {
        let mut all: Vec<Role> = references.symbols.declared().map(|own| own.role).collect();
        all.retain(|own| !matches!(own, Role::Speed(_)));
        all
    };
    if !after.all.iter().map(|own| &own.name).eq(&expected) || roles(references) != roles(&after) {
        return Err(format!("`{typed}` means something else in this file"));
    }
    Ok(edits)
}

fn as_name(typed: &str) -> Option<Name> {
    let source = format!("let {typed} = 0");
    match &syntax::parse(&source).statements.first()?.kind {
        StatementKind::Let(label, _) if source.get(label.word.span.start..label.word.span.end) == Some(typed) => {
            Some(label.word.name.clone())
        }
        _ => None,
    }
}

/// The `θ_1` of `p_θ₁`.
fn name_in_subscript(name: &Name) -> String {
    name_of(&format!("p_{}", name.ascii())).subscript().unwrap_or_default().to_owned()
}

/// The name, with the dots and the initial zero that the reference has.
fn spelt_like(source: &str, reference: &Reference, name: &Name, typed: Option<&str>) -> String {
    let text = Clean::new(source, reference.span).text;
    let (written, dots) = match name_of(&text) {
        plain if plain == reference.name => (plain, 0),
        plain => undotted(&text).unwrap_or((plain, 0)),
    };
    let spelt = match typed {
        Some(typed) => typed.to_owned(),
        None if source[reference.span.start..reference.span.end].is_ascii() => name.ascii(),
        None => name.to_string(),
    };
    let primes = "'".repeat(dots as usize);
    match name.subscript() {
        _ if written.subscript() != Some("0") || reference.name.subscript().is_some() => spelt + primes.as_str(),
        None => format!("{spelt}{}{primes}", if spelt.is_ascii() { "0" } else { "₀" }),
        Some(_) => format!("{spelt}{primes}(0)"),
    }
}
