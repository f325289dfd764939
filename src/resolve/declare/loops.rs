//! Loops, written out.

use index_vec::IndexVec;

use super::constants::Constants;
use super::implicit::bare_names;
use crate::expr::Name;
use crate::resolve::locals::{Local, Locals};
use crate::resolve::log::{Outcome, refuse};
use crate::resolve::symbols::{InstanceId, Role, Symbols};
use crate::syntax::limits::STATEMENTS;
use crate::syntax::{Statement, StatementKind};

/// An instance whose statement has yet to be read.
pub struct Pass<'a> {
    pub statement: &'a Statement,
    pub locals: Locals,
    /// What its label comes to.
    pub name: Option<Name>,
}

pub type Passes<'a> = IndexVec<InstanceId, Pass<'a>>;

pub fn written_out<'a>(constants: &mut Constants, statements: &'a [Statement]) -> Passes<'a> {
    let mut passes = Passes::new();
    for statement in statements {
        let before = passes.len();
        let outcome = expand(constants, statement, &Locals::default(), &mut passes);
        if constants.resolver.log.keep(outcome).is_none() {
            passes.truncate(before);
            doubt(&mut constants.resolver.symbols, statement);
        }
    }
    passes
}

fn expand<'a>(
    constants: &mut Constants,
    statement: &'a Statement,
    locals: &Locals,
    passes: &mut Passes<'a>,
) -> Outcome<()> {
    let StatementKind::For(range, body) = &statement.kind else {
        passes.push(Pass { statement, locals: locals.clone(), name: None });
        return Ok(());
    };
    let index = &range.index;
    if let Some(role @ (Role::Time | Role::Pi)) = constants.resolver.symbols.role(&index.name) {
        return refuse(format!("`{}` is {}, and cannot count a loop", index.name, role.description()), index.span);
    }
    for value in constants.passes(range, locals)? {
        constants.resolver.log.charge((1 + body.len()) * (1 + locals.depth()), range.span)?;
        let locals = locals.with(&index.name, Local::Index(value));
        body.iter().try_for_each(|inner| expand(constants, inner, &locals, passes))?;
        STATEMENTS.check(passes.len(), range.span)?;
    }
    Ok(())
}

/// Keeps the names of a loop that could not be written out from raising more errors.
fn doubt(symbols: &mut Symbols, statement: &Statement) {
    let labels = match &statement.kind {
        StatementKind::For(range, body) => {
            symbols.doubt(&range.index.name);
            return body.iter().for_each(|inner| doubt(symbols, inner));
        }
        StatementKind::Parameters(all) | StatementKind::Coordinates(all) | StatementKind::Chart(all, _) => {
            all.iter().map(|one| &one.label).collect()
        }
        StatementKind::Functions(all) => all.iter().map(|(one, _)| &one.label).collect(),
        other => Vec::from_iter(other.label()),
    };
    labels.into_iter().chain(&bare_names(statement)).for_each(|label| symbols.doubt(&label.word.name));
}
