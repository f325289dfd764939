//! A resolved file, and the order in which it is made.

use std::collections::BTreeMap;
use std::rc::Rc;

use index_vec::IndexVec;
use rustc_hash::FxHashMap;

use super::declare::{Declarations, Pass, declare};
use super::log::Log;
use super::read::{Resolver, read_statement};
use super::review::{Measured, settle, unused};
use super::statement::{Instance, Statement};
use super::symbols::{InstanceId, Symbols};
use crate::diagnostic::Span;
use crate::expr::Name;
use crate::syntax::{self, StatementKind, excerpt};

pub struct File<'a> {
    pub source: &'a str,
    pub symbols: Symbols,
    pub declarations: Declarations,
    /// The statements, with loops written out.
    pub instances: IndexVec<InstanceId, Instance>,
    /// By the span of the first word of what could be a unit.
    pub measures: BTreeMap<Span, Measured>,
    /// Whether it has in it what version 0.1 would have refused. No reading of any other file may change.
    pub has_later_notation: bool,
}

impl File<'_> {
    /// The text at this span, on one line and cut to a length that suits a message.
    pub fn quote(&self, span: Span) -> String {
        excerpt(self.source, span)
    }
}

/// Resolves as much as it can, with `overrides` for the `const`s. What it cannot is in the log.
pub fn resolve<'a>(source: &'a str, overrides: &[(String, i64)]) -> (File<'a>, Log) {
    let ast = syntax::parse(source);
    let mut resolver = Resolver::new(source, &ast);
    let (declarations, passes) = declare(&mut resolver, &ast.statements, overrides);
    // A statement reads alike on every pass of its loops.
    let mut statements: FxHashMap<Span, Rc<Statement>> = FxHashMap::default();
    let instance = |Pass { statement, locals, name }: Pass| {
        let read = || Rc::new(read_statement(&mut resolver, statement, &locals.names()));
        Instance {
            statement: statements.entry(statement.span).or_insert_with(read).clone(),
            locals,
            name,
            span: statement.span,
        }
    };
    let instances: IndexVec<InstanceId, Instance> = passes.into_iter().map(instance).collect();
    read_skipped(&mut resolver, &ast.statements, &[], &statements);
    let Resolver { symbols, mut log, suspicions, has_later_notation, .. } = resolver;
    let has_later_notation = has_later_notation || ast.statements.iter().any(is_later);
    settle(suspicions.doubts, source, &symbols, &instances)
        .into_iter()
        .for_each(|warning| log.warn_of_reading(warning));
    unused(source, &symbols, &instances).into_iter().for_each(|warning| log.warn(warning));
    (File { source, symbols, declarations, instances, measures: suspicions.measures, has_later_notation }, log)
}

fn is_later(statement: &syntax::Statement) -> bool {
    match &statement.kind {
        StatementKind::Frame(..)
        | StatementKind::Part(..)
        | StatementKind::Lagrangian(_)
        | StatementKind::Speeds(_) => true,
        StatementKind::Parameters(all) => all.iter().any(|declared| declared.value.is_some()),
        StatementKind::Body { fields, .. } | StatementKind::Constraint(_, _, fields) => {
            fields.iter().any(|field| ["shape", "on", "exchange", "friction"].contains(&field.word.text.as_str()))
        }
        StatementKind::Derive { variables, .. } => {
            variables.iter().flatten().any(|run| matches!(run.items[0].token, syntax::Token::Square(_)))
        }
        StatementKind::Handout(_) => true,
        StatementKind::For(_, body) => body.iter().any(is_later),
        _ => false,
    }
}

/// A loop with no pass has no errors, but still uses its names.
fn read_skipped(
    resolver: &mut Resolver,
    all: &[syntax::Statement],
    locals: &[Name],
    read: &FxHashMap<Span, Rc<Statement>>,
) {
    for statement in all {
        match &statement.kind {
            StatementKind::For(range, body) => {
                resolver
                    .for_uses_alone(|resolver| drop([&range.from, &range.to].map(|end| resolver.tree(end, locals))));
                read_skipped(resolver, body, &[locals, std::slice::from_ref(&range.index.name)].concat(), read);
            }
            _ if read.contains_key(&statement.span) => {}
            _ => resolver.for_uses_alone(|resolver| drop(read_statement(resolver, statement, locals))),
        }
    }
}
