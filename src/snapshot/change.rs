//! Whether a formula changed its value or only its form.
//!
//! The stored formula is read back and put to the same numerical check that the new one has passed. So two
//! forms count as one value if they agree on the constraints, or along the motion, as the result promises.

use std::collections::{HashMap, HashSet};

use clap::builder::styling::Style;
use diffy::{Hunk, Line};

use super::{DEFINITION, Entry, Snapshot, Subject};
use crate::derivation::{Answer, CaseForm, Derivation, Form, definitions};
use crate::diagnostic::Fault;
use crate::expr::Expr;
use crate::model::{System, read_expression};
use crate::render::colours::{BAD, DOUBTFUL, GOOD};
use crate::render::text;
use crate::verify::verify;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Change {
    Value,
    Form,
    /// The stored formula has names that the file has lost, or no value where it could be checked.
    Unknown,
}

/// The lines that differ, and the kind of each change. `source` and `constants` are those of the new snapshot.
pub fn difference(stored: &str, new: &Snapshot, source: &str, constants: &[(String, i64)]) -> String {
    let (mut text, printed) = (String::new(), new.to_string());
    for line in diffy::create_patch(stored, &printed).hunks().iter().flat_map(Hunk::lines) {
        let (style, sign, line) = match line {
            Line::Delete(line) => (BAD, '-', line),
            Line::Insert(line) => (GOOD, '+', line),
            Line::Context(_) => continue,
        };
        text.push_str(&format!("    {style}{sign} {}{style:#}\n", line.trim_end()));
    }
    for (label, change) in changes(stored, new, source, constants) {
        let (style, words) = match change {
            Change::Value => (BAD.bold(), "changed its value"),
            Change::Form => (Style::new().bold(), "changed only its form"),
            Change::Unknown => (DOUBTFUL.bold(), "changed, and what was stored cannot be evaluated for this file"),
        };
        text.push_str(&format!("    {style}{label} {words}{style:#}\n"));
    }
    text
}

/// The label of each formula that is in both snapshots and differs, itself or in an intermediate that it uses.
fn changes(stored: &str, new: &Snapshot, source: &str, constants: &[(String, i64)]) -> Vec<(String, Change)> {
    let equations: Vec<(&str, &str)> = stored.lines().filter_map(|line| line.rsplit_once(" = ")).collect();
    let definition = |(label, value): &(&str, &str)| Some((label.strip_prefix(DEFINITION)?.into(), (*value).into()));
    let old_definitions: Vec<(String, String)> = equations.iter().filter_map(definition).collect();
    let formulas: HashMap<&str, &str> = equations.into_iter().collect();
    let is_redefined = |(name, value): &(&_, &Expr)| {
        formulas.get(&*format!("{DEFINITION}{name}")).is_none_or(|old| *old != text(value, new.system))
    };
    let everything = definitions(new.entries.iter().map(|entry| entry.printed));
    let redefined: HashSet<_> = everything.into_iter().filter(is_redefined).collect();
    let system = System { claims: Vec::new(), ..new.system.clone() };
    let change = |entry: &Entry| {
        let old = *formulas.get(&*entry.label)?;
        let is_same = old == text(entry.printed, &system)
            && !definitions([entry.printed]).iter().any(|used| redefined.contains(used));
        let judge = || match read_expression(source, constants, &old_definitions, old) {
            Ok(old) => compare(old, entry, &system, &new.report.derivation),
            Err(_) => Change::Unknown,
        };
        (!is_same).then(|| (entry.label.clone(), judge()))
    };
    new.entries.iter().filter_map(change).collect()
}

fn compare(old: Expr, entry: &Entry, system: &System, derivation: &Derivation) -> Change {
    if old.components().len() != entry.printed.components().len() {
        return Change::Value;
    }
    let failures =
        verify(system, claiming(old, entry.subject, derivation)).map_or_else(|all| all, |report| report.failed_checks);
    match failures {
        none if none.is_empty() => Change::Form,
        some if some.iter().any(|failure| failure.fault == Fault::Failed) => Change::Value,
        _ => Change::Unknown,
    }
}

/// A derivation whose only formula is `printed`, in the place of the subject's.
fn claiming(printed: Expr, subject: Subject, whole: &Derivation) -> Derivation {
    let mut derivation = Derivation::of(whole.structure.clone());
    match subject {
        Subject::Result { answer, case, form } => {
            let form = Form { printed, ..form.clone() };
            let (forms, cases) = match case {
                None => (vec![form], Vec::new()),
                Some(place) => (Vec::new(), vec![CaseForm { form: Some(form), ..answer.cases[place].clone() }]),
            };
            let Answer { question, following, .. } = *answer;
            derivation.answers.push(Answer {
                question,
                forms,
                cases,
                following,
                phase: answer.phase.clone(),
                ..Answer::default()
            });
        }
        Subject::Contact(place) => {
            let mut contact = whole.contacts[place].clone();
            contact.force.iter_mut().for_each(|force| force.printed = printed.clone());
            derivation.contacts.push(contact);
        }
    }
    derivation
}
