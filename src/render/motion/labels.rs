//! What each column of a trajectory is called, and its unit.

use crate::document::Maths;
use crate::expr::{Expr, Kind, Name, Written};
use crate::model::{System, Unit};
use crate::render::Notation;
use crate::render::identifier::{self, Scope};
use crate::render::layout::{Layout, MathStyle};
use crate::render::spelling::{Spelling, Typed};
use crate::simulate::Subject;

pub fn identifiers<'a>(system: &System, subjects: impl IntoIterator<Item = &'a Subject>) -> Vec<String> {
    let mut scope = Scope::default();
    let wanted = |subject: &Subject| match *subject {
        Subject::Result { question, component: None } => identifier::of_question(system, question),
        Subject::Result { question, component: Some(place) } => {
            format!("{}_{}", identifier::of_question(system, question), place + 1)
        }
        _ => identifier::of_expr(&symbol(system, subject)).unwrap_or_default(),
    };
    subjects.into_iter().map(|subject| scope.claim(wanted(subject))).collect()
}

pub fn name<'a>(system: &'a System, subject: &'a Subject) -> Option<&'a Name> {
    match subject {
        Subject::Time => None,
        Subject::Position(name) | Subject::Speed(name) => Some(name),
        Subject::Result { question, .. } => system.questions[*question].name.as_ref(),
    }
}

pub fn symbol(system: &System, subject: &Subject) -> Expr {
    match subject {
        Subject::Time => Expr::time(),
        Subject::Position(name) => Expr::symbol(name),
        Subject::Speed(name) => Expr::symbol(name).rate(),
        Subject::Result { question, component } => {
            let question = &system.questions[*question];
            let whole = question.name.as_ref().map_or_else(|| question.written.clone(), Expr::symbol);
            let indexed =
                |whole, place: &usize| Expr::new(Kind::Written(Written::Index(whole, Expr::number(place + 1))));
            component.iter().fold(whole, indexed)
        }
    }
}

/// Empty for a pure number, and where the file gives no units.
pub fn unit(system: &System, subject: &Subject) -> String {
    let of = |name: &Name| system.state().iter().chain(&system.coordinates).find(|it| it.name == *name)?.unit.clone();
    let has_units = system.parameters.iter().any(|parameter| parameter.unit.is_some());
    let unit = match subject {
        Subject::Time => has_units.then(|| Unit(vec![("s".into(), (1, 1))])),
        Subject::Position(name) => of(name),
        Subject::Speed(name) => of(name).map(per_second),
        Subject::Result { question, .. } => system.questions[*question].unit.clone(),
    };
    unit.filter(|unit| !unit.0.is_empty()).map(|unit| text(system, &Maths::Unit(unit))).unwrap_or_default()
}

fn per_second(Unit(mut factors): Unit) -> Unit {
    match factors.iter_mut().find(|(symbol, _)| symbol == "s") {
        Some((_, (above, below))) => *above -= *below,
        None => factors.push(("s".into(), (-1, 1))),
    }
    factors.retain(|(_, (above, _))| *above != 0);
    Unit(factors)
}

pub fn text(system: &System, maths: &Maths) -> String {
    Typed::Unicode.spell(&Layout { system, notation: Notation::Prime, math_style: MathStyle::Unicode }.maths(maths))
}
