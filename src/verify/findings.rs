//! The findings of a plan, and the messages that they lead to.

use super::group::{Finding, Support, Witness};
use super::implicit::Premise;
use super::operators::Agreement;
use super::plan::CheckId;
use crate::diagnostic::{Diagnostic, Fault, Span};
use crate::numeric::Lack;

pub struct Findings {
    pub groups: Vec<Vec<Finding>>,
    pub estimates: Vec<Agreement>,
}

/// What has been concluded so far.
#[derive(Default)]
pub struct Conclusions {
    /// Faults of the input, which leave no report.
    pub errors: Vec<Diagnostic>,
    pub failed_checks: Vec<Diagnostic>,
    pub failed_claims: Vec<Diagnostic>,
    /// The least that any formula was checked at.
    pub states: Option<usize>,
    pub motions: Option<usize>,
}

impl Conclusions {
    pub fn cover(&mut self, support: Support) {
        self.states = self.states.into_iter().chain(support.states).min();
        self.motions = self.motions.into_iter().chain(Some(support.motions).filter(|count| *count > 0)).min();
    }
}

/// Why a formula or a claim does not simply hold.
pub enum Trouble {
    /// The two sides differ.
    Differs(Witness),
    /// The input asks for something that does not exist.
    Meaningless(Diagnostic),
    /// No real state meets the `where` clause.
    Unreachable(Diagnostic),
    /// A closed form that it rests on is wrong.
    WrongPremise(Diagnostic),
    /// The check can say nothing, for this reason.
    Unchecked(&'static str),
}

impl Findings {
    pub fn finding(&self, id: CheckId) -> &Finding {
        &self.groups[id.group][id.check]
    }

    pub fn witness(&self, id: CheckId) -> Option<&Witness> {
        match self.finding(id) {
            Finding::Fails { witness, .. } => Some(witness),
            _ => None,
        }
    }

    pub fn outcome(&self, id: CheckId, premises: &[Premise], span: Span) -> Result<Support, Trouble> {
        if let Finding::Unreachable = self.finding(id) {
            return Err(unreachable(span));
        }
        self.premises(premises, span)?;
        self.plain(id, span)
    }

    pub fn premises(&self, premises: &[Premise], span: Span) -> Result<(), Trouble> {
        premises.iter().try_for_each(|premise| self.premise(premise, span))
    }

    fn plain(&self, id: CheckId, span: Span) -> Result<Support, Trouble> {
        Err(match self.finding(id) {
            Finding::Holds(support) => return Ok(*support),
            Finding::Fails { witness, .. } => Trouble::Differs(witness.clone()),
            Finding::LeftOpen => Trouble::Meaningless(
                Diagnostic::input("the equations of motion leave this value open")
                    .label(span, "this is indeterminate")
                    .hint("constraints are dependent at this state, or a coordinate has no mass"),
            ),
            Finding::NoValue(lack) => no_value(*lack, span),
            Finding::Unsettled => {
                Trouble::Unchecked("the numerical route found no state at which to compare the two sides")
            }
            Finding::Unreachable => unreachable(span),
        })
    }

    fn premise(&self, premise: &Premise, span: Span) -> Result<(), Trouble> {
        let (id, fault, message, names) = match *premise {
            Premise::Unsolved => return Err(Trouble::Unchecked("`solve` has no closed form here")),
            Premise::Estimated(place) => {
                return match &self.estimates[place] {
                    Agreement::Holds => Ok(()),
                    Agreement::Unsettled => {
                        Err(Trouble::Unchecked("the numerical route could not settle an operator in it"))
                    }
                    Agreement::Fails(witness) => {
                        let error = Diagnostic::new(Fault::Failed, "a closed form fails the numerical check").at(span);
                        let names = ["the numerical route gives", "the formula gives"];
                        Err(Trouble::WrongPremise(witness.explain(error, names)))
                    }
                };
            }
            Premise::Unlisted(ref witness) => {
                let error = Diagnostic::new(Fault::Failed, "the numerical route finds a solution that this list lacks")
                    .at(span);
                return Err(Trouble::WrongPremise(witness.explain(error, ["", ""])));
            }
            Premise::OtherRoot(ref witness) => return Err(other_root(witness, span)),
            Premise::Root { solves, alone } => match (self.finding(solves), alone.map(|id| self.finding(id))) {
                (
                    Finding::Holds(_) | Finding::Unreachable | Finding::Unsettled,
                    Some(Finding::Fails { witness, .. }),
                ) => return Err(other_root(witness, span)),
                // The motion may pass the root both ways, and meet an equation in the speeds on one of them.
                (Finding::Fails { .. }, Some(Finding::Holds(_))) => return Ok(()),
                (Finding::Unreachable, _) | (Finding::Fails { .. }, Some(Finding::Unreachable)) => {
                    let error = Diagnostic::input("no real state meets the solution of this `solve`").at(span);
                    return Err(Trouble::Unreachable(error.hint("the motion never gets there from these values")));
                }
                _ => (
                    solves,
                    Fault::Failed,
                    "the solution found by `solve` fails the numerical check",
                    ["the equation is off by", ""],
                ),
            },
            Premise::Presumed(id) if self.witness(id).is_some() => {
                return Err(Trouble::Unchecked(
                    "which entries there are, or their order, depends on the parameters: fix that with `assume`, or with values",
                ));
            }
            Premise::Presumed(_) => return Ok(()),
            // At a multiple root the state has too few digits for its rank.
            Premise::Rank(id) if self.witness(id).is_some() => {
                return Err(Trouble::Unchecked("the numerical route does not confirm the rank at these values"));
            }
            Premise::Rank(id) => return self.plain(id, span).map(drop),
            Premise::Order(id) if !matches!(self.finding(id), Finding::Fails { held: false, .. }) => {
                return Ok(());
            }
            Premise::Balanced(id) => {
                (id, Fault::Input, "this is not an equilibrium", ["an acceleration or a constraint is off by", ""])
            }
            Premise::Value(id) => (
                id,
                Fault::Failed,
                "a closed form fails the numerical check",
                ["the numerical route gives", "the formula gives"],
            ),
            Premise::Undamped(id) => (
                id,
                Fault::Input,
                "`modes` needs a system without damping",
                ["the accelerations change with the speeds at the rate", ""],
            ),
            Premise::Frequency(id) | Premise::Order(id) => (
                id,
                Fault::Failed,
                "a squared frequency fails the numerical check",
                ["the linearised motion gives", "the formula gives"],
            ),
        };
        match self.plain(id, span) {
            Err(Trouble::Differs(witness)) => {
                let error = witness.explain(Diagnostic::new(fault, message).at(span), names);
                Err(if fault == Fault::Input { Trouble::Meaningless(error) } else { Trouble::WrongPremise(error) })
            }
            other => other.map(|_| ()),
        }
    }
}

impl Witness {
    /// Adds the state, and each value that has a name.
    pub fn explain(&self, mut diagnostic: Diagnostic, names: [&str; 2]) -> Diagnostic {
        if !self.state.is_empty() {
            diagnostic = diagnostic.remark(format!("at {}", self.state));
        }
        let component = self.component.map_or(String::new(), |index| format!(" in component {index}"));
        let named = names.iter().zip(&self.values).filter(|(name, _)| !name.is_empty());
        named.fold(diagnostic, |diagnostic, (name, value)| diagnostic.remark(format!("{name} {value}{component}")))
    }
}

fn other_root(witness: &Witness, span: Span) -> Trouble {
    let error = Diagnostic::input("this equation has more than one solution").at(span);
    let error = witness.explain(error, ["the equation holds there, and the unknown is", "the other solution is"]);
    Trouble::Meaningless(error.hint("choose one with `assume`"))
}

fn unreachable(span: Span) -> Trouble {
    let error = Diagnostic::input("no real state meets this `where` clause")
        .label(span, "no motion from these values gets there")
        .hint("the values must keep to the constraints and the assumed ranges, and a later state must be within reach of the start");
    Trouble::Unreachable(error)
}

fn no_value(lack: Lack, span: Span) -> Trouble {
    let (message, hint) = match lack {
        Lack::ZeroDivisor => (
            "a divisor is zero at every state that this is asked at",
            "the constraints, or the values after `where`, make it vanish",
        ),
        Lack::NotReal => (
            "this has no real value at any state that it is asked at",
            "look for a root or logarithm of something negative",
        ),
        Lack::NoSolution => (
            "the equations of motion have no solution here",
            "a force acts on a coordinate without mass, or friction jams the motion",
        ),
        Lack::NoMethod => return Trouble::Unchecked("the numerical route cannot evaluate it"),
    };
    Trouble::Meaningless(Diagnostic::input(message).label(span, "this has no value").hint(hint))
}

/// The error for a printed formula that did not pass.
pub fn failed_check(trouble: Trouble, what: &str, span: Span) -> Diagnostic {
    let unchecked = |reason: &str| Diagnostic::limit(format!("{what} could not be checked")).at(span).remark(reason);
    match trouble {
        Trouble::Differs(witness) => {
            let error = Diagnostic::new(Fault::Failed, format!("{what} fails the numerical check")).at(span);
            witness.explain(error, ["the numerical route gives", "the formula gives"])
        }
        Trouble::WrongPremise(error) => error,
        Trouble::Meaningless(error) | Trouble::Unreachable(error) => unchecked(&error.message),
        Trouble::Unchecked(reason) => unchecked(reason),
    }
}
