//! The findings of a plan, and the messages that they lead to.

use super::implicit::Premise;
use super::plan::Ticket;
use super::trial::{Finding, Support, Witness};
use crate::diagnostic::{Diagnostic, Fault, Span};
use crate::numeric::Lack;

pub struct Ledger(pub Vec<Vec<Finding>>);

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

impl Ledger {
    pub fn finding(&self, ticket: Ticket) -> &Finding {
        &self.0[ticket.group][ticket.check]
    }

    pub fn witness(&self, ticket: Ticket) -> Option<&Witness> {
        match self.finding(ticket) {
            Finding::Fails { witness, .. } => Some(witness),
            _ => None,
        }
    }

    pub fn outcome(&self, ticket: Ticket, premises: &[Premise], span: Span) -> Result<Support, Trouble> {
        if let Finding::Unreachable = self.finding(ticket) {
            return Err(unreachable(span));
        }
        premises.iter().try_for_each(|premise| self.premise(*premise, span))?;
        self.plain(ticket, span)
    }

    fn plain(&self, ticket: Ticket, span: Span) -> Result<Support, Trouble> {
        Err(match self.finding(ticket) {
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

    fn premise(&self, premise: Premise, span: Span) -> Result<(), Trouble> {
        let (ticket, fault, message, names) = match premise {
            Premise::Unsolved => return Err(Trouble::Unchecked("`solve` has no closed form here")),
            Premise::Root(ticket) if matches!(self.finding(ticket), Finding::Unreachable) => {
                let error = Diagnostic::input("no real state meets the solution of this `solve`").at(span);
                return Err(Trouble::Unreachable(error.hint("the motion never gets there from these values")));
            }
            Premise::Order(ticket) if !matches!(self.finding(ticket), Finding::Fails { held: false, .. }) => {
                return Ok(());
            }
            Premise::Root(ticket) => (
                ticket,
                Fault::Failed,
                "the solution found by `solve` fails the numerical check",
                ["the equation is off by", ""],
            ),
            Premise::Balanced(ticket) => (
                ticket,
                Fault::Input,
                "`modes` needs an equilibrium, and this is not one",
                ["an acceleration or a constraint is off by", ""],
            ),
            Premise::Undamped(ticket) => (
                ticket,
                Fault::Input,
                "`modes` needs a system without damping",
                ["the accelerations change with the speeds at the rate", ""],
            ),
            Premise::Frequency(ticket) | Premise::Order(ticket) => (
                ticket,
                Fault::Failed,
                "a squared frequency fails the numerical check",
                ["the linearised motion gives", "the formula gives"],
            ),
        };
        match self.plain(ticket, span) {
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
        let component = self.component.map_or(String::new(), |place| format!(" in component {place}"));
        let named = names.iter().zip(&self.values).filter(|(name, _)| !name.is_empty());
        named.fold(diagnostic, |diagnostic, (name, value)| diagnostic.remark(format!("{name} {value}{component}")))
    }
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
