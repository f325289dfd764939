//! The check of every formula of the working: laws, contacts, accelerations and steps.

use std::collections::BTreeSet;

use super::findings::{Conclusions, Findings, failed_check};
use super::plan::{Check, CheckId, Plan, Standing, Subject, paired};
use crate::derivation::{Derivation, Formula, Lagrange, Matrix, Route, Routines, Steps};
use crate::diagnostic::Span;
use crate::expr::quantity::{Energy, Reactions, Structural, Variation};
use crate::expr::{Expr, Frame};
use crate::model::{Accelerations, ConstraintKind, Given, PartKind, Phase, System};
use crate::numeric::Compiler;

struct Item {
    id: CheckId,
    what: String,
    span: Span,
    printed: Option<Expr>,
}

pub struct WorkingCheck(Vec<Item>);

pub(super) struct Planner<'a> {
    plan: &'a mut Plan,
    pub system: &'a System,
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
        derivation.working.iter().for_each(|own| planner.working(own, &derivation.free_bodies));
        let mut items = planner.items;
        for free_body in &derivation.free_bodies {
            let phased = free_body.phase.as_ref().map(|own| system.in_phase(own));
            plan.phase.clone_from(&free_body.phase);
            let mut planner = Planner { plan, system: phased.as_ref().unwrap_or(system), items };
            planner.free_body(free_body);
            items = planner.items;
        }
        plan.phase = None;
        Self(items)
    }

    pub fn conclude(self, findings: &Findings, conclusions: &mut Conclusions) {
        for Item { id, what, span, printed } in self.0 {
            match findings.outcome(id, &[], span) {
                Ok(support) if printed.is_some() => conclusions.cover(support),
                Ok(_) => {}
                Err(trouble) => {
                    let error = failed_check(trouble, &what, span);
                    conclusions
                        .failed_checks
                        .push(printed.into_iter().fold(error, |e, it| e.showing("the formula is", it)));
                }
            }
        }
    }
}

impl Planner<'_> {
    /// Where a formula is reported that belongs to no one statement.
    pub fn anywhere(&self) -> Span {
        let system = self.system;
        let mut spans = system.bodies.iter().map(|body| body.span).chain(system.coordinates.iter().map(|it| it.span));
        spans.next().unwrap_or_default()
    }

    pub fn fact(&mut self, subject: Subject, standing: Standing, what: String, span: Span) {
        let id = self.plan.add(&Given::default(), Check::new(subject, standing));
        self.items.push(Item { id, what, span, printed: None });
    }

    /// It must equal what it is said to mean, and also `own`, which its position in the working says that it means.
    pub fn formula(&mut self, formula: &Formula, own: Option<Expr>, what: String, span: Span) {
        for meaning in [formula.meaning.clone()].into_iter().chain(own.filter(|own| *own != formula.meaning)) {
            let check = Check::new(Subject::equal(&meaning, &formula.printed), Standing::Printed);
            let id = self.plan.add(&Given::default(), check);
            self.items.push(Item { id, what: what.clone(), span, printed: Some(formula.printed.clone()) });
        }
    }

    /// States are drawn through the chart, so all else rests on it.
    fn chart(&mut self) {
        for own in &self.system.dependent_speeds {
            let subject = Subject::equal(&Expr::symbol(&own.coordinate).rate(), &own.value);
            self.fact(
                subject,
                Standing::Printed,
                format!("the speed of {} in terms of the others", own.coordinate),
                own.span,
            );
        }
        for part in self.system.parts.iter().filter(|part| matches!(part.kind, PartKind::Balance)) {
            let force =
                Energy::GeneralizedForce { along: Variation { coordinate: part.name.clone(), frame: Frame::Model } };
            self.fact(
                Subject::zero(&Expr::quantity(force)),
                Standing::Printed,
                format!("that the forces on {} balance", part.name),
                part.span,
            );
        }
        let Some(chart) = &self.system.chart else { return };
        for constraint in self.system.constraints.iter().filter(|each| each.kind != ConstraintKind::Velocity) {
            let what = format!("that the chart meets {}", constraint.label());
            self.fact(Subject::zero(&constraint.function), Standing::Proved, what, chart.span);
        }
    }

    fn summary(&mut self, derivation: &Derivation) {
        let (system, span) = (self.system, self.anywhere());
        for point in &derivation.kinematics {
            self.formula(point, None, "a formula of the model".into(), span);
        }
        for law in &derivation.laws {
            let rates = law.meaning.components().into_iter().map(|value| (value.rate(), Expr::number(0)));
            self.fact(
                Subject::Equal(rates.collect()),
                Standing::Printed,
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
            let agreement = force.printed.clone() * Expr::multiplier(contact.constraint);
            self.fact(Subject::AtLeast(paired(&agreement, &Expr::number(0))), Standing::Printed, what, constraint.span);
        }
        let Routines { rates, dynamics, efforts } = &derivation.routines;
        let driven = Some(Phase(system.phase().0, Accelerations::Driven));
        for (name, formulas, phase) in
            [("rhs", rates, None), ("dynamics", dynamics, None), ("efforts", efforts, driven)]
        {
            let pairs: Vec<_> = formulas.iter().map(|own| (own.meaning.clone(), own.printed.clone())).collect();
            if !pairs.is_empty() {
                self.plan.phase = phase;
                self.fact(Subject::Equal(pairs), Standing::Printed, format!("the routine `{name}`"), span);
                self.plan.phase = None;
            }
        }
        for (coordinate, formula) in system.state().iter().zip(&derivation.accelerations) {
            let Some(formula) = formula else { continue };
            let own = Expr::symbol(&coordinate.name).rate().rate();
            self.formula(formula, Some(own), format!("the formula for {}″", coordinate.name), coordinate.span);
        }
    }

    fn matrices(&mut self, steps: &Steps) {
        let system = self.system;
        let mut compiler = Compiler::new(system, &Given::default());
        let cells = |rows: &[Vec<(usize, _)>]| -> BTreeSet<(usize, usize)> {
            rows.iter().enumerate().flat_map(|(i, row)| row.iter().map(move |entry| (i, entry.0))).collect()
        };
        let name = |index: usize| system.coordinates[index].name.clone();
        let jacobian = |row, column| Expr::jacobian(row, &name(column));
        let width = system.coordinates.len();
        let of_jacobian = cells(&compiler.jacobian());
        self.matrix("DG", width, &steps.jacobian, &of_jacobian, jacobian);
        if let Some(in_chart) = &steps.jacobian_in_chart {
            self.matrix("DG", width, in_chart, &of_jacobian, jacobian);
        }
        let mass = |row, column| Expr::quantity(Energy::Mass { row: name(row), column: name(column) });
        self.matrix("M", width, &steps.mass, &cells(&compiler.inertia().mass), mass);
        if let Route::Gram(gram) = &steps.route {
            self.matrix("C", system.constraints.len(), gram, &compiler.gram_places(), |row, column| {
                Expr::quantity(Structural::Gram { row: row.into(), column: column.into() })
            });
        }
        // Each row of DG q″ and its bias make zero.
        for (row, (side, constraint)) in steps.right_side.iter().zip(&system.constraints).enumerate() {
            let columns = of_jacobian.range((row, 0)..(row + 1, 0)).map(|cell| cell.1);
            let pushed = columns.map(|column| jacobian(row, column) * Expr::symbol(&name(column)).rate().rate());
            let bias = Expr::sum([&side.time, &side.mixed, &side.curvature].map(|term| term.printed.clone()));
            let what = format!("the sum of the terms of the right side for {}", constraint.label());
            self.fact(Subject::equal(&-Expr::sum(pushed), &bias), Standing::Printed, what, constraint.span);
        }
    }

    /// `possible` are the cells at which the numerical route has an entry.
    fn matrix(
        &mut self,
        name: &str,
        width: usize,
        matrix: &Matrix,
        possible: &BTreeSet<(usize, usize)>,
        own: impl Fn(usize, usize) -> Expr,
    ) {
        let (span, mut unlisted) = (self.anywhere(), possible.clone());
        let what = |row: usize, column: usize| format!("entry ({}, {}) of {name}", row + 1, column + 1);
        for (row, column, formula) in &matrix.entries {
            unlisted.remove(&(*row, *column));
            let own = if *column < width { own(*row, *column) } else { Expr::number(0) };
            self.formula(formula, Some(own), what(*row, *column), span);
        }
        for (row, column) in unlisted {
            self.fact(Subject::zero(&own(row, column)), Standing::Printed, what(row, column), span);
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
            let own = Expr::quantity(Energy::Force { coordinate: coordinate.name.clone() });
            self.formula(force, Some(own), format!("the entry of F for {}", coordinate.name), coordinate.span);
        }
        for (index, constraint) in system.constraints.iter().enumerate() {
            let what = |part: &str| format!("{part} for {}", constraint.label());
            if let Some(side) = steps.right_side.get(index) {
                let pull = side
                    .pull
                    .iter()
                    .map(|pull| (pull, Some(Expr::quantity(Structural::Pull { constraint: index.into() }))));
                for (term, own) in pull.chain([&side.time, &side.mixed, &side.curvature].map(|term| (term, None))) {
                    self.formula(term, own, what("a term of the right side"), constraint.span);
                }
            }
            if let Some(Some(multiplier)) = steps.multipliers.get(index) {
                let own = Expr::multiplier(index);
                self.formula(multiplier, Some(own), what("the multiplier"), constraint.span);
            }
        }
        self.reactions(&steps.reactions);
        if let Some(power) = &steps.power {
            self.formula(power, Some(Expr::quantity(Reactions::Power)), "the power of the reactions".into(), span);
        }
        for (elimination, _) in &steps.eliminations {
            self.formula(elimination, None, "a speed in the initial values".into(), span);
        }
    }

    fn lagrange(&mut self, lagrange: &Lagrange) {
        let span = self.anywhere();
        self.formula(&lagrange.kinetic, Some(Expr::quantity(Energy::Kinetic)), "the kinetic energy".into(), span);
        self.formula(&lagrange.potential, Some(Expr::quantity(Energy::Potential)), "the potential energy".into(), span);
        for (equation, coordinate) in lagrange.equations.iter().zip(self.system.state()) {
            let what = format!("Lagrange's equation for {}", coordinate.name);
            for term in [&equation.inertia, &equation.force, &equation.reaction] {
                self.formula(term, None, what.clone(), coordinate.span);
            }
            let forces = equation.force.printed.clone() + equation.reaction.printed.clone();
            self.fact(Subject::equal(&equation.inertia.printed, &forces), Standing::Printed, what, coordinate.span);
        }
    }
}
