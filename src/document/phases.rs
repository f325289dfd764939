//! The phases of a motion, and the events between them, in words.

use super::prose::prose;
use super::results::MOST_VALUES;
use super::wording::{closure, is_string};
use super::{Maths, Prose, Writer};
use crate::derivation::{Event, Itinerary};
use crate::expr::quantity::IntermittentId;
use crate::expr::{Expr, Kind, Numeral, Relation, Unit};
use crate::model::{Change, Closing, Grip, Mode, PartKind, Phase, System};

/// As a clause: "floor is struck and closes".
pub fn happening(system: &System, changes: &[(IntermittentId, Change)]) -> Prose {
    let verb = |&(id, change): &(IntermittentId, Change)| match (change, is_string(system, id)) {
        (Change::Impact, false) if changes.contains(&(id, Change::Closes)) => "is struck",
        (Change::Impact, false) => "is struck and parts again",
        (Change::Impact, true) if changes.contains(&(id, Change::Closes)) => "is jerked",
        (Change::Impact, true) => "is jerked and slackens again",
        (Change::Closes, false) => "stays closed",
        (Change::Closes, true) => "stays taut",
        (Change::PilesUp, _) => "ends its infinitely many bounces in lasting contact",
        (Change::Opens, false) => "opens",
        (Change::Opens, true) => "goes slack",
        (Change::Sticks, _) => "sticks",
        (Change::Slips, _) => "slips",
        (Change::Reverses, _) => "slips the other way",
    };
    let mut sorted = changes.to_vec();
    sorted.sort_by_key(|own| own.0);
    let clause = |own: &[(IntermittentId, Change)]| {
        prose![Prose::term(&system.intermittent[own[0].0].name), " ", Prose::listed(own.iter().map(verb))]
    };
    Prose::commas(sorted.chunk_by(|a, b| a.0 == b.0).map(clause))
}

impl Writer<'_> {
    /// For each start, the longest itinerary that a result has.
    pub fn itineraries(&mut self) -> Vec<Prose> {
        let all: Vec<&Itinerary> = self.answers.iter().flat_map(|own| &own.itinerary).collect();
        let is_told_by = |own: &Itinerary, other: &Itinerary| {
            let begins_it = own.events.iter().zip(&other.events).all(|(a, b)| a.changes == b.changes)
                && own.events.len() <= other.events.len();
            own.start == other.start && own.first == other.first && begins_it
        };
        let is_kept = |(place, own): &(usize, &&Itinerary)| {
            !all.iter().enumerate().any(|(other, it)| is_told_by(own, it) && (other < *place || !is_told_by(it, own)))
        };
        let kept: Vec<Itinerary> = all.iter().enumerate().filter(is_kept).map(|(_, own)| (*own).clone()).collect();
        kept.iter().map(|own| self.itinerary(own)).collect()
    }

    fn itinerary(&mut self, Itinerary { start, first, events, is_cut }: &Itinerary) -> Prose {
        let system = self.system;
        let mode = |(id, mode): (IntermittentId, &Mode)| {
            let word =
                match mode.grip.filter(|_| system.intermittent[id].holding.is_some() && mode.closed == Some(true)) {
                    Some(Grip::Stuck) => "stuck",
                    Some(_) => "slipping",
                    None => closure(system, id, mode.closed == Some(true)),
                };
            prose![Prose::term(&system.intermittent[id].name), " ", word]
        };
        let values = (!start.0.is_empty()).then(|| prose![" from ", self.given(start, MOST_VALUES)]);
        let opening =
            prose!["The motion", values, " begins with ", Prose::listed(first.0.iter_enumerated().map(mode)), "."];
        let sentence = |Event { time, changes }: &Event| {
            let at = |time: &Expr| {
                let relation = if matches!(time.kind(), Kind::Number(_, Numeral::Rounded)) {
                    Relation::About
                } else {
                    Relation::Equal
                };
                let is_measured = relation == Relation::About && system.questions.iter().any(|own| own.unit.is_some());
                let seconds = || Maths::Measured(Box::new(time.into()), Unit(vec![("s".to_owned(), (1, 1))]));
                prose![
                    "At ",
                    Maths::from(Expr::time()).related(relation, if is_measured { seconds() } else { time.into() }),
                    ", "
                ]
            };
            prose![time.as_ref().map_or(prose!["Then "], at), happening(system, changes), "."]
        };
        let more = is_cut.then(|| prose!["More events follow."]);
        Prose::paragraph([opening].into_iter().chain(events.iter().map(sentence)).chain(more))
    }

    /// How a formula of the state takes each constraint that can open.
    pub fn openings(&self) -> Option<Prose> {
        let is_taken_open = |id: &IntermittentId| -> bool {
            let mut phases =
                self.answers.iter().map(|own| &own.phase).filter(|own| !own.as_ref().is_some_and(Phase::is_followed));
            self.system.intermittent[*id].closing.is_some()
                && phases.any(|own| own.as_ref().is_none_or(|phase| phase.0[*id].closed == Some(false)))
        };
        let clause = |id: IntermittentId| {
            prose![Prose::term(&self.system.intermittent[id].name), " as ", closure(self.system, id, false)]
        };
        let all: Vec<Prose> = self.system.intermittent.indices().filter(is_taken_open).map(clause).collect();
        (!all.is_empty()).then(|| {
            prose![
                "A formula of the state takes ",
                Prose::listed(all),
                ", unless it is for that force or says otherwise."
            ]
        })
    }

    /// The sentence on how a part or a constraint closes.
    pub fn closing(&self, id: IntermittentId) -> Option<Prose> {
        let own = &self.system.intermittent[id];
        let can = if is_string(self.system, id) { " can go slack" } else { " can open" };
        let is_bare = self.parts.get(&own.name).is_none_or(|kind| matches!(kind, PartKind::Rough(_)));
        let written = self.system.row(own.gap).filter(|_| is_bare).map(|row| prose![", which is ", &row.written, ","]);
        let noun = if is_bare {
            "The constraint "
        } else if is_string(self.system, id) {
            "The string "
        } else {
            "The contact "
        };
        let name = prose![noun, Prose::term(&own.name), written];
        Some(match own.closing.as_ref()? {
            Closing::Restitution(value) => {
                prose![name, can, ", and has the coefficient of restitution ", value, "."]
            }
            Closing::Sticks => prose![
                Prose::term(&own.name),
                " starts ",
                closure(self.system, id, false),
                ", and holds for good after its impact."
            ],
        })
    }
}
