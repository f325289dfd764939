//! What is recorded along a motion.

use serde::{Deserialize, Serialize};

use crate::derivation::{Answer, Derivation};
use crate::expr::{Expr, Kind, Name, Quantity};
use crate::model::System;
use crate::numeric::{Compiler, State, Tape};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Column {
    pub subject: Subject,
    /// NaN where it has no value.
    pub values: Vec<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Subject {
    Time,
    Position(Name),
    Speed(Name),
    /// By its index in the system's questions, and by its index in the vector if it is one.
    Result {
        question: usize,
        component: Option<usize>,
    },
}

/// Time, the state, the model's other coordinates, and the results.
pub fn subjects(system: &System, derivation: &Derivation) -> Vec<Subject> {
    let placed = system.chart.iter().flat_map(|chart| &chart.placements).map(|placement| &placement.coordinate);
    let placed: Vec<&Name> = placed.collect();
    let others = system.coordinates.iter().filter(|coordinate| placed.contains(&&coordinate.name));
    let mut all = vec![Subject::Time];
    for coordinate in system.state().iter().chain(others) {
        all.extend([Subject::Position(coordinate.name.clone()), Subject::Speed(coordinate.name.clone())]);
    }
    for answer in derivation.with_formulas() {
        let (question, count) = (answer.question, answer.count(system));
        all.extend((0..count).map(|index| Subject::Result { question, component: (count > 1).then_some(index) }));
    }
    all
}

/// The result in the system's own terms where the numerical route can evaluate that at any state, since the printed
/// form may divide by a coordinate or rest on an assumption. Otherwise the printed form.
pub fn direct_value<'a>(system: &'a System, answer: &'a Answer) -> &'a Expr {
    let question = &system.questions[answer.question];
    let is_implicit =
        |kind: &Kind| kind.is_procedural() || matches!(kind.as_quantity(), Some(Quantity::Equilibrium(_)));
    let is_direct = question.given.0.is_empty() && !question.value.contains(is_implicit);
    if is_direct { &question.value } else { &answer.forms[0].printed }
}

/// For each subject, what gives its value, and what does where that has none.
pub(super) fn sources(system: &System, derivation: &Derivation) -> (Vec<Expr>, Vec<Expr>) {
    let source = |subject: Subject| match subject {
        Subject::Time => Some((Expr::time(), Expr::time())),
        Subject::Position(name) => Some((Expr::symbol(&name), Expr::symbol(&name))),
        Subject::Speed(name) => Some((Expr::symbol(&name).rate(), Expr::symbol(&name).rate())),
        Subject::Result { question, component } => {
            let answer = derivation.answers.iter().find(|answer| answer.question == question)?;
            // A vector of zeros may be printed as one zero.
            let part = |value: &Expr| value.components().get(component.unwrap_or(0)).unwrap_or(value).clone();
            let printed = part(&answer.forms[0].printed);
            let exact = printed.as_number().map(|_| printed.clone());
            Some((exact.unwrap_or_else(|| part(direct_value(system, answer))), printed))
        }
    };
    subjects(system, derivation).into_iter().filter_map(source).unzip()
}

/// The sizes of the terms are taken in one of so many rows.
const SIZED_ROWS: usize = 64;

pub(super) struct Recorder {
    columns: Vec<Column>,
    /// For each, the greatest size that its terms have had.
    sizes: Vec<f64>,
    direct: Tape,
    printed: Tape,
}

impl Recorder {
    pub fn new(compiler: &mut Compiler, derivation: &Derivation) -> Self {
        let (direct, printed) = sources(compiler.system, derivation);
        let columns = subjects(compiler.system, derivation).into_iter();
        let columns = columns.map(|subject| Column { subject, values: Vec::new() }).collect();
        Self {
            columns,
            sizes: vec![0.0; direct.len()],
            direct: compiler.tape(&direct),
            printed: compiler.tape(&printed),
        }
    }

    pub fn width(&self) -> usize {
        self.columns.len()
    }

    pub fn record(&mut self, state: &State<f64>) {
        let (direct, mut printed) = (self.direct.run(state), None);
        if self.columns[0].values.len().is_multiple_of(SIZED_ROWS) {
            self.sizes
                .iter_mut()
                .zip(direct.sizes())
                .filter(|own| own.1.is_finite())
                .for_each(|(most, size)| *most = most.max(size));
        }
        for (index, (column, &value)) in self.columns.iter_mut().zip(direct.outputs()).enumerate() {
            let otherwise = || *printed.get_or_insert_with(|| self.printed.run(state)).get(index);
            column.values.push(Some(value).filter(|value| value.is_finite()).unwrap_or_else(otherwise));
        }
    }

    /// Makes zero of a coordinate or a speed that is only the rounding of the others, which a picture would magnify.
    /// A result whose terms cancel but for their rounding is made constant.
    pub fn drop_noise(&mut self) {
        for (column, size) in
            self.columns.iter_mut().zip(&self.sizes).filter(|own| matches!(own.0.subject, Subject::Result { .. }))
        {
            let (first, noise) = (column.values[0], 1e-11 * size);
            if column.values.iter().all(|value| (value - first).abs() <= noise) {
                column.values.fill(if first.abs() <= noise { 0.0 } else { first });
            }
        }
        let size = |column: &Column| column.values.iter().fold(0.0, |most: f64, value| most.max(value.abs()));
        let kinds: [fn(&Subject) -> bool; 2] =
            [|it| matches!(it, Subject::Position(_)), |it| matches!(it, Subject::Speed(_))];
        for is_of_kind in kinds {
            let alike: Vec<_> = self.columns.iter_mut().filter(|column| is_of_kind(&column.subject)).collect();
            let noise = 1e-12 * alike.iter().map(|column| size(column)).fold(0.0, f64::max);
            alike.into_iter().filter(|column| size(column) < noise).for_each(|column| column.values.fill(0.0));
        }
    }

    pub fn finish(self) -> Vec<Column> {
        self.columns
    }
}
