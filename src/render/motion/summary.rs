//! How a motion ended and how well it was followed, in words.

use super::{Simulated, labels};
use crate::document::{self, Inline, Maths, Prose};
use crate::expr::{Expr, Relation};

use crate::derivation::Law;
use crate::simulate::{Drift, Event, Stop, brief};

/// Of a long state, and of many laws.
const MOST_LISTED: usize = 8;
const FIRST_EVENTS: usize = 16;
const LAST_EVENTS: usize = 3;

pub fn summary(simulated: Simulated) -> String {
    let Simulated { system, trajectory, .. } = simulated;
    let mut lines = simulated.events();
    if let Some(stop) = simulated.stop() {
        let values = system.state().iter().zip(&trajectory.ending.state);
        let mut values: Vec<String> = values
            .map(|(own, (value, speed))| format!("{0} = {1}, {0}′ = {2}", own.name, precise(*value), precise(*speed)))
            .collect();
        if values.len() > MOST_LISTED {
            values.splice(MOST_LISTED.., ["…".to_owned()]);
        }
        lines.push(format!("stopped at t = {}: {stop}", precise(trajectory.ending.time)));
        lines.push(format!("  there {}", values.join(", ")));
    }
    lines.extend(simulated.warnings().into_iter().map(|warning| format!("warning: {warning}")));
    lines.extend(simulated.deviations());
    lines.join("\n")
}

impl Simulated<'_> {
    /// A line for each of the first and the last events.
    pub(super) fn events(self) -> Vec<String> {
        let events = &self.trajectory.ending.events;
        let line = |Event { time, changes, lost }: &Event| {
            let loss = if *lost == 0.0 {
                String::new()
            } else {
                format!("; energy {}: {}", if *lost > 0.0 { "lost" } else { "gained" }, brief(lost.abs()))
            };
            format!("t = {}: {}{loss}", precise(*time), self.words(&document::happening(self.system, changes)))
        };
        match events.len().checked_sub(FIRST_EVENTS + LAST_EVENTS).filter(|count| *count > 1) {
            None => events.iter().map(line).collect(),
            Some(count) => {
                let (first, last) =
                    (events[..FIRST_EVENTS].iter().map(line), events[FIRST_EVENTS + count..].iter().map(line));
                first.chain([format!("… {count} more events")]).chain(last).collect()
            }
        }
    }

    /// Why the motion ended early.
    pub(super) fn stop(self) -> Option<String> {
        let ending = &self.trajectory.ending;
        Some(match ending.stop? {
            Stop::Release(constraint) => {
                let label = self.system.constraints[constraint].label();
                match ending.time > 0.0 {
                    true => format!("the force of `{label}` reaches zero, and it lets go"),
                    false => format!("`{label}` would have to pull, so it lets go at once"),
                }
            }
            Stop::Undetermined(obstacle) => obstacle.explained(self.system),
            Stop::Sticking => "the sliding ends, and friction would stick".into(),
            Stop::Impulse => "an energy jumps or a constraint has a corner here, which takes an impulse".into(),
            Stop::Singularity => {
                "the equations of motion are singular: an acceleration is unbounded or has no value".into()
            }
            Stop::EndOfChart => "the chart is singular here; the system could go on without it".into(),
        })
    }

    pub(super) fn warnings(self) -> Vec<String> {
        let Self { system, derivation, trajectory } = self;
        let unwatched = derivation.contacts.iter().filter(|contact| contact.force.is_none()).map(|contact| {
            let label = system.constraints[contact.constraint].label();
            format!("the force of `{label}` is indeterminate, so it is taken to hold throughout")
        });
        let broken = trajectory.deviations.broken_assumptions.iter().map(|&(place, time)| {
            let range = &system.assumptions[place];
            let sign = if range.strict { Relation::Less } else { Relation::AtMost };
            let range = labels::text(system, &Maths::from(&range.lesser).related(sign, &range.greater));
            format!(
                "by t = {} the motion breaks the assumption {range}, on which printed formulas may rest",
                brief(time)
            )
        });
        unwatched.chain(broken).collect()
    }

    /// The drift of each conserved quantity, and from the constraints.
    pub(super) fn deviations(self) -> Vec<String> {
        let Self { system, derivation, trajectory } = self;
        let drift = |(law, drift): (&Law, &Option<Drift>)| {
            let (what, drift) = (self.words(&document::law(&law.kind, system)), drift.as_ref()?);
            let beyond = if trajectory.ending.events.iter().any(|own| own.lost != 0.0) {
                ", beyond what the impacts take"
            } else {
                ""
            };
            Some(format!("drift of {what} from {}{beyond}: {}", brief(drift.start), bound(drift.greatest)))
        };
        let mut lines: Vec<String> =
            derivation.laws.iter().zip(&trajectory.deviations.drifts).filter_map(drift).collect();
        if !system.constraints.is_empty() || !system.intermittent.is_empty() {
            lines.push(format!("drift from the constraints: {}", bound(trajectory.deviations.violation)));
        }
        lines
    }

    fn words(self, prose: &Prose) -> String {
        let word = |inline: &Inline| match inline {
            Inline::Text(text) => text.clone(),
            Inline::Term(name, _) => labels::text(self.system, &Expr::symbol(name).into()),
            Inline::Maths(maths) => labels::text(self.system, maths),
        };
        prose.0.iter().map(word).collect()
    }
}

/// Ten significant digits.
fn precise(value: f64) -> String {
    let rounded = format!("{value:.9e}").parse().unwrap_or(value) + 0.0;
    if rounded == 0.0 || (1e-4..1e10).contains(&rounded.abs()) { format!("{rounded}") } else { format!("{rounded:e}") }
}

fn bound(drift: f64) -> String {
    if drift == 0.0 { "none beyond rounding".to_owned() } else { format!("{drift:.1e}") }
}
