//! Stored derivations and their comparison.
//!
//! A snapshot holds the formulas of the report, one to a line and never wrapped, and none of its prose or
//! line numbers. So it changes only when the derivation does.

mod change;
mod store;

use std::collections::HashMap;
use std::fmt;

pub use change::difference;
pub use store::{Store, Stored};

use crate::derivation::{Answer, Condition, Form, FormKind, LawKind, Rheonomy, definitions};
use crate::expr::Expr;
use crate::model::{Question, System};
use crate::render::text;
use crate::verify::{Report, Verdict};

/// The first line is this and the version. Raise the version when the layout of the lines changes.
const HEADING: &str = "cons snapshot, format ";
pub const FORMAT: u32 = 1;

/// Starts the line of a named intermediate.
const DEFINITION: &str = "let ";

pub struct Snapshot<'a> {
    system: &'a System,
    report: &'a Report,
    /// In the order of the report.
    entries: Vec<Entry<'a>>,
}

/// A formula of the report. Its line is `label = formula`.
struct Entry<'a> {
    label: String,
    printed: &'a Expr,
    subject: Subject<'a>,
}

/// What a formula is said to equal.
#[derive(Clone, Copy)]
enum Subject<'a> {
    /// `case` is a place in the answer's cases.
    Result { answer: &'a Answer, case: Option<usize>, form: &'a Form },
    /// A place in the derivation's contacts.
    Contact(usize),
}

impl<'a> Entry<'a> {
    /// Each as an expression and how it stands to zero.
    fn conditions(&self) -> impl Iterator<Item = (&'a Expr, char)> + use<'a> {
        let conditions = match self.subject {
            Subject::Result { form, .. } => &form.conditions[..],
            Subject::Contact(_) => &[],
        };
        conditions.iter().map(|condition| match condition {
            Condition::NonZero(side) => (side, '≠'),
            Condition::NotNegative(side) => (side, '≥'),
            Condition::Positive(side) => (side, '>'),
        })
    }
}

impl<'a> Snapshot<'a> {
    pub fn of(system: &'a System, report: &'a Report) -> Self {
        let mut entries: Vec<_> = report.derivation.answers.iter().flat_map(|answer| results(system, answer)).collect();
        entries.extend(report.derivation.contacts.iter().enumerate().filter_map(|(place, contact)| {
            let label = format!("contact force of {}", system.constraints[contact.constraint].label());
            Some(Entry { label, printed: &contact.force.as_ref()?.printed, subject: Subject::Contact(place) })
        }));
        let mut uses: HashMap<String, usize> = HashMap::new();
        for entry in &mut entries {
            let count = *uses.entry(entry.label.clone()).and_modify(|count| *count += 1).or_insert(1);
            if count > 1 {
                entry.label.push_str(&format!(" [{count}]"));
            }
        }
        Self { system, report, entries }
    }

    fn write_structure(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (system, derivation) = (self.system, &self.report.derivation);
        let structure = &derivation.structure;
        if let Some(title) = &system.title {
            writeln!(f, "system: {}", title.trim_end())?;
        }
        let (coordinates, constraints) = (system.coordinates.len(), system.constraints.len());
        let holonomy = if structure.holonomy.is_holonomic() { "holonomic" } else { "not holonomic" };
        let rheonomy = if structure.rheonomy == Rheonomy::Scleronomic { "scleronomic" } else { "rheonomic" };
        let rank = structure.rank;
        writeln!(f, "coordinates: {coordinates}, constraints: {constraints}, rank: {rank}, {holonomy}, {rheonomy}")?;
        if !derivation.laws.is_empty() {
            let laws: Vec<String> = derivation.laws.iter().map(|law| law_name(&law.kind)).collect();
            writeln!(f, "conserved: {}", laws.join(", "))?;
        }
        if !self.report.verdicts.is_empty() {
            writeln!(f, "claims: {}", Verdict::counts(&self.report.verdicts))?;
        }
        Ok(())
    }

    fn write_entry(&self, entry: &Entry, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{} = {}", entry.label, text(entry.printed, self.system))?;
        entry.conditions().try_for_each(|(side, sign)| writeln!(f, "  provided {} {sign} 0", text(side, self.system)))
    }

    /// Those of the formulas and of their conditions.
    fn definitions(&self) -> Vec<(String, String)> {
        let conditions = self.entries.iter().flat_map(Entry::conditions);
        let printed = self.entries.iter().map(|entry| entry.printed).chain(conditions.map(|(side, _)| side));
        definitions(printed).into_iter().map(|(name, value)| (name.to_string(), text(value, self.system))).collect()
    }
}

impl fmt::Display for Snapshot<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{HEADING}{FORMAT}")?;
        self.write_structure(f)?;
        for (place, (name, value)) in self.definitions().iter().enumerate() {
            writeln!(f, "{}{DEFINITION}{name} = {value}", if place == 0 { "\n" } else { "" })?;
        }
        let question = |entry: &Entry| match entry.subject {
            Subject::Result { answer, .. } => Some(answer.question),
            Subject::Contact(_) => None,
        };
        self.entries.chunk_by(|one, other| question(one) == question(other)).try_for_each(|group| {
            writeln!(f)?;
            group.iter().try_for_each(|entry| self.write_entry(entry, f))
        })
    }
}

fn results<'a>(system: &System, answer: &'a Answer) -> Vec<Entry<'a>> {
    let name = result_name(system, &system.questions[answer.question]);
    let entry = |label, case, form: &'a Form| Entry {
        label,
        printed: &form.printed,
        subject: Subject::Result { answer, case, form },
    };
    let forms = answer.forms.iter().enumerate().map(|(place, form)| {
        let tag = if form.kind == FormKind::Exact { "initial values".into() } else { form.tag() };
        entry(if place == 0 { name.clone() } else { format!("{name} [{tag}]") }, None, form)
    });
    let cases = answer.cases.iter().enumerate().filter_map(|(place, case)| {
        Some(entry(format!("{name} [case {}]", system.cases[case.case].name), Some(place), case.form.as_ref()?))
    });
    forms.chain(cases).collect()
}

fn result_name(system: &System, question: &Question) -> String {
    question.name.as_ref().map_or_else(|| text(&question.written, system), ToString::to_string)
}

fn law_name(law: &LawKind) -> String {
    let axis = |axis: &usize| ["x", "y", "z"][*axis];
    match law {
        LawKind::Energy => "energy".into(),
        LawKind::EnergyLessWork => "energy less work".into(),
        LawKind::Jacobi => "Jacobi integral".into(),
        LawKind::Speed(coordinate) => format!("speed of {coordinate}"),
        LawKind::Momentum(coordinate) => format!("momentum of {coordinate}"),
        LawKind::LinearMomentum(along) => format!("momentum along {}", axis(along)),
        LawKind::AngularMomentum(about) => format!("angular momentum about {}", axis(about)),
        LawKind::Itself => "the result itself".into(),
    }
}
