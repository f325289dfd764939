//! The coordinates that a body declares by naming them.

use crate::diagnostic::{Diagnostic, Fix};
use crate::resolve::builtin::Builtin;
use crate::resolve::locals::Locals;
use crate::resolve::log::Outcome;
use crate::resolve::read::Resolver;
use crate::syntax::{Argument, Item, Label, Run, Statement, StatementKind, Token};

/// The names that stand alone as a component of `at`, as the `angle` or in a turn of the `rotation`.
pub fn bare_names(statement: &Statement) -> Vec<Label> {
    fn inside(item: &Item) -> &[Argument] {
        if let Token::Round(arguments) = &item.token { arguments } else { &[] }
    }
    let (StatementKind::Body { fields, .. } | StatementKind::Frame(_, fields)) = &statement.kind else {
        return Vec::new();
    };
    let mut runs = Vec::new();
    for (field, run) in fields.iter().filter_map(|field| Some((&field.word, field.value.as_ref()?))) {
        match (field.text.as_str(), run.items.len()) {
            ("mass" | "inertia" | "shape" | "on" | "exchange", _) => {}
            ("rotation", _) | (_, 1) => {
                runs.extend(run.items.iter().flat_map(inside).filter_map(Argument::as_run).chain([run]))
            }
            _ => runs.push(run),
        }
    }
    runs.into_iter().filter_map(Run::as_label).collect()
}

/// Refuses a new coordinate that could also be a product of names.
pub fn check_not_products(resolver: &Resolver, statement: &Statement, locals: &Locals) -> Outcome<()> {
    for Label { word, indices, span } in bare_names(statement) {
        let declares = resolver.symbols.get(&word.name).is_some_and(|symbol| symbol.span == span) && indices.is_empty();
        if !declares || Builtin::named(&word.text).is_some_and(Builtin::is_original) {
            continue;
        }
        if let Some(product) = resolver.as_product(&word, &locals.names()) {
            let message = format!("`{}` could be a new coordinate or the product `{product}`", word.text);
            let declaration = format!("coord {}", word.text);
            let error =
                Diagnostic::input(message).at(span).hint(format!("write `{product}`, or declare `{declaration}`"));
            return Err(error.replacement(product).fix(Fix::Declare(declaration)).into());
        }
    }
    Ok(())
}
