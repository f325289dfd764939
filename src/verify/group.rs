//! Runs the checks of one group, and says what each came to.

use super::check_tape::CheckTape;
use super::compare::Precisions;
use super::examiner::{Examiner, Shortfall, Tally};
use super::plan::{Check, Group, Standing, Subject};
use super::report::Extent;
use super::sampling::{STATES, Sampled, sample};
use super::search::search;
use crate::derivation::{Law, LawKind};
use crate::model::System;
use crate::numeric::{Compiler, Ensemble, EnsembleKind, Id, Lack, Miss, Variables};

/// What one check came to.
#[derive(Clone, Debug)]
pub enum Finding {
    Holds(Support),
    Fails {
        witness: Witness,
        /// Whether it held at another state.
        held: bool,
    },
    LeftOpen,
    NoValue(Lack),
    /// There were states, but it could be settled at none of them.
    Unsettled,
    Unreachable,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Support {
    /// `None` where the `where` clause leaves too few states to count.
    pub states: Option<usize>,
    pub motions: usize,
    /// It fails somewhere on the level set of the conservation laws, and so says something of the motion.
    pub needs_motion: bool,
    pub extent: Extent,
    pub shortfall: Option<Shortfall>,
}

#[derive(Clone, Debug)]
pub struct Witness {
    pub state: String,
    pub component: Option<usize>,
    pub values: [String; 2],
}

/// The findings of a group's checks, in their order.
pub fn run(system: &System, rank: usize, laws: &[Law], group: &Group) -> Vec<Finding> {
    let mut compiler = Compiler::new(system, &group.domain.given);
    if group.domain.given.0.is_empty() && group.domain.phase.is_none() {
        compiler.know_rank(rank);
    }
    let mut equations = compiler.equations(&group.domain.given);
    equations
        .extend(group.domain.solved.iter().map(|(unknown, value)| (compiler.lower(unknown), compiler.lower(value))));
    let ensemble = Ensemble::new(&mut compiler, &equations, group.domain.with_start);
    let tape = CheckTape::new(&mut compiler, group.checks.iter().collect());
    let mut examiner = Examiner::new(&ensemble, &tape);
    let sampled = sample(&mut examiner);
    if sampled.miss.is_none() {
        let claims = examiner.pending(Standing::Proved).into_iter().filter(|check| tape.checks[*check].is_claim);
        search(&mut compiler, &mut examiner, &claims.collect::<Vec<_>>(), &equations, 2.0 * sampled.latest);
    }
    let with_start = group.domain.with_start || ensemble.kind() != EnsembleKind::States;
    let mut findings = findings(&examiner, &sampled, &compiler.variables, with_start);
    let in_the_limit = group.domain.solved.is_some()
        && ensemble.kind() == EnsembleKind::Events
        && !matches!(sampled.miss, Some(Miss::Wide | Miss::Interrupted));
    let undecided = |(check, finding): &(&Check, &mut Finding)| match finding {
        Finding::Holds(_) => check.standing == Standing::Open && matches!(check.subject, Subject::Equal(_)),
        Finding::Unsettled | Finding::Unreachable => in_the_limit,
        _ => false,
    };
    let (checks, undecided): (Vec<_>, Vec<_>) = group.checks.iter().zip(&mut findings).filter(undecided).unzip();
    if system.phase().is_followed() {
        // No law is known to last through the events.
        for finding in undecided {
            if let Finding::Holds(support) = finding {
                support.needs_motion = true;
            }
        }
    } else if ensemble.kind() != EnsembleKind::States && !checks.is_empty() {
        let laws = if group.domain.phase.is_none() { laws } else { &[] };
        for (finding, tally) in undecided.into_iter().zip(on_level_set(&mut compiler, equations, laws, checks)) {
            match finding {
                Finding::Holds(support) => support.needs_motion = tally.mismatch.is_some(),
                // The least speed that reaches the top takes for ever to do so, and is a solution all the same.
                _ if tally.settled > 0 && !tally.is_decided() => *finding = Finding::Holds(Support::default()),
                _ => {}
            }
        }
    }
    findings
}

/// Tries the checks wherever the conservation laws have their initial values, reached or not.
fn on_level_set(
    compiler: &mut Compiler,
    mut equations: Vec<(Id, Id)>,
    laws: &[Law],
    checks: Vec<&Check>,
) -> Vec<Tally> {
    for law in laws.iter().filter(|law| law.kind != LawKind::Itself) {
        for value in compiler.lower_all(&law.meaning.components()) {
            equations.push((value, compiler.at_start(value)));
        }
    }
    let (ensemble, tape) = (Ensemble::unjoined(compiler, &equations), CheckTape::new(compiler, checks));
    let mut examiner = Examiner::new(&ensemble, &tape);
    examiner.settle(&ensemble.starts(STATES).take(STATES / 2).collect::<Vec<_>>(), Precisions::Usual, Standing::Proved);
    examiner.tallies
}

fn findings(examiner: &Examiner, sampled: &Sampled, variables: &Variables, with_start: bool) -> Vec<Finding> {
    let finding = |(check, tally): (usize, &Tally)| {
        let Check { standing, dispensable, .. } = examiner.tape.checks[check];
        // A case that friction holds fast, or that starts at a pole of the chart, has its start alone.
        let motionless = examiner.ensemble.kind() == EnsembleKind::States || (*dispensable && !sampled.moved);
        let enough = match standing {
            Standing::Proved => tally.settled + tally.screened > 0,
            _ => tally.settled > 0 && (motionless || !tally.motions.is_empty()),
        };
        match &tally.mismatch {
            _ if matches!(sampled.miss, Some(Miss::Wide | Miss::Narrow)) => Finding::Unreachable,
            _ if *dispensable && sampled.miss == Some(Miss::Interrupted) => Finding::Unreachable,
            _ if tally.left_open => Finding::LeftOpen,
            Some(mismatch) => {
                let state = variables.describe(&mismatch.state, with_start, examiner.tape.is_timed(check));
                let witness = Witness { state, component: mismatch.component, values: mismatch.sides.shown() };
                Finding::Fails { witness, held: tally.settled > 0 }
            }
            None if enough => Finding::Holds(Support {
                states: sampled.plentiful.then_some(tally.settled),
                motions: tally.motions.len(),
                needs_motion: false,
                extent: Extent { states: tally.extent.states + tally.settled, ..tally.extent },
                shortfall: tally.shortfall,
            }),
            None => tally.lack.filter(|_| tally.settled == 0).map_or(Finding::Unsettled, Finding::NoValue),
        }
    };
    examiner.tallies.iter().enumerate().map(finding).collect()
}
