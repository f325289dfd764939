//! The check of every formula of the working: laws, contacts, accelerations and steps.

use std::collections::BTreeSet;

use super::Outcomes;
use super::ledger::{Ledger, failed_check};
use super::plan::{Check, Plan, Stake, Subject, Ticket, paired};
use crate::derivation::{Derivation, Formula, Lagrange, Matrix, Route, Steps};
use crate::diagnostic::Span;
use crate::expr::{Expr, Frame, Quantity};
use crate::model::{ConstraintKind, Given, System};
use crate::numeric::Mechanism;

struct Item {
    ticket: Ticket,
    what: String,
    span: Span,
    printed: Option<Expr>,
}

pub struct WorkingCheck(Vec<Item>);

struct Planner<'a> {
    plan: &'a mut Plan,
    system: &'a System,
    items: Vec<Item>,
}

impl WorkingCheck {
    pub fn plan(plan: &mut Plan, system: &System, derivation: &Derivation) -> Self {
        let mut planner = Planner { plan, system, items: Vec::new() };
        planner.chart();
        planner.summary(derivation);
        if let Some(steps) = &derivation.steps {
            planner.matrices(steps);
            planner.steps(steps);
            steps.lagrange.iter().for_each(|lagrange| planner.lagrange(lagrange));
        }
        Self(planner.items)
    }

    pub fn conclude(self, ledger: &Ledger, outcomes: &mut Outcomes) {
        for Item { ticket, what, span, printed } in self.0 {
            match ledger.outcome(ticket, &[], span) {
                Ok(support) if printed.is_some() => outcomes.cover(support),
                Ok(_) => {}
                Err(trouble) => {
                    let error = failed_check(trouble, &what, span);
                    outcomes
                        .failed_checks
                        .push(printed.into_iter().fold(error, |e, it| e.showing("the formula is", it)));
                }
            }
        }
    }
}

impl Planner<'_> {
    /// Where a formula is reported that belongs to no one statement.
    fn anywhere(&self) -> Span {
        let system = self.system;
        let mut places = system.bodies.iter().map(|body| body.span).chain(system.coordinates.iter().map(|it| it.span));
        places.next().unwrap_or_default()
    }

    fn fact(&mut self, subject: Subject, stake: Stake, what: String, span: Span) {
        let ticket = self.plan.add(&Given::default(), Check::new(subject, stake));
        self.items.push(Item { ticket, what, span, printed: None });
    }

    /// It must equal what it is said to mean, and also `own`, which its place says that it means.
    fn formula(&mut self, formula: &Formula, own: Option<Expr>, what: String, span: Span) {
        for meaning in [formula.meaning.clone()].into_iter().chain(own.filter(|own| *own != formula.meaning)) {
            let check = Check::new(Subject::equal(&meaning, &formula.printed), Stake::Printed);
            let ticket = self.plan.add(&Given::default(), check);
            self.items.push(Item { ticket, what: what.clone(), span, printed: Some(formula.printed.clone()) });
        }
    }

    /// States are drawn through the chart, so all else rests on it.
    fn chart(&mut self) {
        let Some(chart) = &self.system.chart else { return };
        for constraint in self.system.constraints.iter().filter(|each| each.kind != ConstraintKind::Velocity) {
            let what = format!("that the chart meets {}", constraint.label());
            self.fact(Subject::zero(&constraint.function), Stake::Proved, what, chart.span);
        }
    }

    fn summary(&mut self, derivation: &Derivation) {
        let (system, span) = (self.system, self.anywhere());
        for law in &derivation.laws {
            let rates = law.meaning.components().into_iter().map(|value| (value.rate(), Expr::number(0)));
            self.fact(
                Subject::Equal(rates.collect()),
                Stake::Printed,
                "the constancy of a conserved quantity".into(),
                span,
            );
            if let Some(printed) = law.printed.clone() {
                self.formula(
                    &Formula { meaning: law.meaning.clone(), printed },
                    None,
                    "a conserved quantity".into(),
                    span,
                );
            }
        }
        for contact in &derivation.contacts {
            let (Some(force), constraint) = (&contact.force, &system.constraints[contact.constraint]) else { continue };
            let what = format!("the condition for contact with {}", constraint.label());
            self.formula(force, None, what.clone(), constraint.span);
            let agreement = force.printed.clone() * Expr::quantity(Quantity::Multiplier(contact.constraint));
            self.fact(Subject::AtLeast(paired(&agreement, &Expr::number(0))), Stake::Printed, what, constraint.span);
        }
        for (coordinate, formula) in system.state().iter().zip(&derivation.accelerations) {
            let Some(formula) = formula else { continue };
            let own = Expr::symbol(&coordinate.name).rate().rate();
            self.formula(formula, Some(own), format!("the formula for {}″", coordinate.name), coordinate.span);
        }
    }

    fn matrices(&mut self, steps: &Steps) {
        let system = self.system;
        let mut mechanism = Mechanism::new(system, &Given::default());
        let places = |rows: &[Vec<(usize, _)>]| -> BTreeSet<(usize, usize)> {
            rows.iter().enumerate().flat_map(|(i, row)| row.iter().map(move |entry| (i, entry.0))).collect()
        };
        let name = |index: usize| system.coordinates[index].name.clone();
        let jacobian = |row, column| Expr::quantity(Quantity::Jacobian(row, name(column)));
        let of_jacobian = places(&mechanism.jacobian());
        self.matrix("DG", &steps.jacobian, &of_jacobian, jacobian);
        if let Some(in_chart) = &steps.jacobian_in_chart {
            self.matrix("DG", in_chart, &of_jacobian, jacobian);
        }
        let mass = |row, column| Expr::quantity(Quantity::Mass(name(row), name(column)));
        self.matrix("M", &steps.mass, &places(&mechanism.inertia().mass), mass);
        if let Route::Gram(gram) = &steps.route {
            self.matrix("C", gram, &mechanism.gram_places(), |row, column| Expr::quantity(Quantity::Gram(row, column)));
        }
        // Each row of DG q″ and its bias make zero.
        for (row, (side, constraint)) in steps.right_side.iter().zip(&system.constraints).enumerate() {
            let columns = of_jacobian.range((row, 0)..(row + 1, 0)).map(|place| place.1);
            let pushed = columns.map(|column| jacobian(row, column) * Expr::symbol(&name(column)).rate().rate());
            let bias = Expr::sum([&side.time, &side.mixed, &side.curvature].map(|term| term.printed.clone()));
            let what = format!("the sum of the terms of the right side for {}", constraint.label());
            self.fact(Subject::equal(&-Expr::sum(pushed), &bias), Stake::Printed, what, constraint.span);
        }
    }

    /// `possible` are the places at which the numerical route has an entry.
    fn matrix(
        &mut self,
        name: &str,
        matrix: &Matrix,
        possible: &BTreeSet<(usize, usize)>,
        own: impl Fn(usize, usize) -> Expr,
    ) {
        let (span, mut unlisted) = (self.anywhere(), possible.clone());
        let what = |row: usize, column: usize| format!("entry ({}, {}) of {name}", row + 1, column + 1);
        let width = if name == "C" { self.system.constraints.len() } else { self.system.coordinates.len() };
        for (row, column, formula) in &matrix.entries {
            unlisted.remove(&(*row, *column));
            let own = if *column < width { own(*row, *column) } else { Expr::number(0) };
            self.formula(formula, Some(own), what(*row, *column), span);
        }
        for (row, column) in unlisted {
            self.fact(Subject::zero(&own(row, column)), Stake::Printed, what(row, column), span);
        }
    }

    fn steps(&mut self, steps: &Steps) {
        let (system, span) = (self.system, self.anywhere());
        for displacement in &steps.virtual_displacements {
            let body = &system.bodies[displacement.body];
            let by = Expr::symbol(&system.state()[displacement.coordinate].name);
            let shift = body.position.iter().map(|x| x.clone().partial(by.clone(), Frame::Chart));
            let own = (!displacement.rotation).then(|| Expr::vector(shift.collect()));
            self.formula(&displacement.formula, own, format!("a virtual displacement of {}", body.name), body.span);
        }
        for (force, coordinate) in steps.force.iter().zip(&system.coordinates) {
            let own = Expr::quantity(Quantity::Force(coordinate.name.clone()));
            self.formula(force, Some(own), format!("the entry of F for {}", coordinate.name), coordinate.span);
        }
        for (index, constraint) in system.constraints.iter().enumerate() {
            let what = |part: &str| format!("{part} for {}", constraint.label());
            if let Some(side) = steps.right_side.get(index) {
                let pull = side.pull.iter().map(|pull| (pull, Some(Expr::quantity(Quantity::Pull(index)))));
                for (term, own) in pull.chain([&side.time, &side.mixed, &side.curvature].map(|term| (term, None))) {
                    self.formula(term, own, what("a term of the right side"), constraint.span);
                }
            }
            if let Some(Some(multiplier)) = steps.multipliers.get(index) {
                let own = Expr::quantity(Quantity::Multiplier(index));
                self.formula(multiplier, Some(own), what("the multiplier"), constraint.span);
            }
        }
        for (body, reaction) in steps.reactions.iter().map(|(body, reaction)| (&system.bodies[*body], reaction)) {
            self.formula(reaction, None, format!("the reaction on {}", body.name), body.span);
        }
        if let Some(power) = &steps.power {
            self.formula(power, Some(Expr::quantity(Quantity::Power)), "the power of the reactions".into(), span);
        }
        for (elimination, _) in &steps.eliminations {
            self.formula(elimination, None, "a speed in the initial values".into(), span);
        }
    }

    fn lagrange(&mut self, lagrange: &Lagrange) {
        let span = self.anywhere();
        self.formula(&lagrange.kinetic, Some(Expr::quantity(Quantity::Kinetic)), "the kinetic energy".into(), span);
        self.formula(
            &lagrange.potential,
            Some(Expr::quantity(Quantity::Potential)),
            "the potential energy".into(),
            span,
        );
        for (equation, coordinate) in lagrange.equations.iter().zip(self.system.state()) {
            let what = format!("Lagrange's equation for {}", coordinate.name);
            for term in [&equation.inertia, &equation.force, &equation.reaction] {
                self.formula(term, None, what.clone(), coordinate.span);
            }
            let forces = equation.force.printed.clone() + equation.reaction.printed.clone();
            self.fact(Subject::equal(&equation.inertia.printed, &forces), Stake::Printed, what, coordinate.span);
        }
    }
}
