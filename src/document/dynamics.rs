//! From the masses and the applied forces to the multipliers and the reactions.

use super::Maths::{Array, Product, Sum};
use super::prose::prose;
use super::wording::plural;
use super::{Equation, Maths, Prose, Writer};
use crate::derivation::{Reactions, RightSide, Route, Steps};
use crate::expr::Expr;
use crate::model::ConstraintKind;

fn reaction() -> Maths {
    Product(vec![Maths::Transposed(Box::new(Array("DG"))), Array("Λ")])
}

fn pulled(last: Maths) -> Maths {
    Product(vec![Array("DG"), Maths::Inverse(Box::new(Array("M"))), last])
}

/// The terms in time, in time and speeds, and in speeds, of the derivative of a constraint.
fn bias_terms(kind: ConstraintKind) -> [Option<Maths>; 3] {
    let partial =
        |letters: &str| Maths::word("G").sub(Product(letters.chars().map(|it| Maths::word(&it.to_string())).collect()));
    let speeds = || Array("q").rate(1);
    match kind {
        ConstraintKind::Velocity => [Some(partial("t")), None, Some(Product(vec![partial("q"), speeds()]))],
        ConstraintKind::Position | ConstraintKind::OneSided => [
            Some(partial("tt")),
            Some(Product(vec![Expr::number(2).into(), partial("tq"), speeds()])),
            Some(Maths::Applied(Box::new(partial("qq")), vec![speeds(), speeds()])),
        ],
    }
}

impl Writer<'_> {
    pub fn multipliers(&mut self, steps: &Steps) {
        let inertia = Product(vec![Array("M"), Array("q").rate(2)]);
        if matches!(steps.route, Route::Unconstrained) {
            self.heading("Masses and forces");
            self.show(prose!["The motion obeys"], vec![Equation::new(inertia, Array("F"))]);
            return self.masses_and_forces(steps);
        }
        self.heading("Multipliers");
        let lead = prose![
            "The constraints do no virtual work, so each pushes along its row of ",
            Array("DG"),
            ", with a multiplier that is positive when it pushes towards growing ",
            Maths::word("G"),
            ". With ",
            Array("Λ"),
            " for the multipliers,"
        ];
        self.show(lead, vec![Equation::new(inertia, Sum(vec![Array("F"), reaction()]))]);
        self.masses_and_forces(steps);
        self.bias(&steps.right_side);
        let lead = self.route(steps);
        self.solution(lead, steps);
    }

    fn masses_and_forces(&mut self, steps: &Steps) {
        let coordinates = self.coordinate_headings();
        let lead = prose!["The mass matrix, the Hessian of the kinetic energy in the speeds, is"];
        self.show_matrix(lead, "M", &steps.mass, [&coordinates, &coordinates]);
        let is_coordinate = |expr: &Expr| self.system.state().iter().any(|it| expr.as_symbol() == Some(&it.name));
        let entries = steps.mass.entries.iter().map(|(_, _, entry)| &entry.printed);
        let varies = Expr::nodes_of(entries).into_iter().any(|node| *node == Expr::time() || is_coordinate(node));
        let lead = prose![
            "and the applied forces",
            varies.then(|| prose![", with the inertial terms of a varying ", Array("M"), ","]),
            " are"
        ];
        let forces = steps.force.iter().map(|force| self.printed(force)).collect();
        self.show_vector(lead, Array("F"), forces, &coordinates);
    }

    fn bias(&mut self, right_side: &[RightSide]) {
        let definition = |kind| Equation::new(Array("b"), Sum(bias_terms(kind).into_iter().flatten().collect()));
        let (position, velocity) = (definition(ConstraintKind::Position), definition(ConstraintKind::Velocity));
        let (how, definitions) = match (self.has_position_constraints(), self.has(ConstraintKind::Velocity)) {
            (true, true) => (
                "each position constraint twice by time, and each velocity constraint once,",
                vec![
                    position.remark(prose!["for a position constraint"]),
                    velocity.remark(prose!["for a velocity constraint"]),
                ],
            ),
            (true, false) => ("the constraints twice by time", vec![position]),
            (false, _) => ("the constraints by time", vec![velocity]),
        };
        let kept = Sum(vec![Product(vec![Array("DG"), Array("q").rate(2)]), Array("b")]).equals(Expr::number(0));
        self.show(prose!["Differentiating ", how, " gives ", kept, ", with"], definitions);
        let lead = "where subscripts are partial derivatives.";
        let mut terms = Vec::new();
        for (place, (row, constraint)) in right_side.iter().zip(&self.system.constraints).enumerate() {
            for (name, term) in bias_terms(constraint.kind).into_iter().zip([&row.time, &row.mixed, &row.curvature]) {
                let name = name.filter(|_| !term.printed.is_integer(0));
                let remark = || prose!["for ", self.constraint(place)];
                terms.extend(name.map(|name| Equation::new(name, self.printed(term)).remark(remark())));
            }
        }
        if terms.is_empty() {
            self.say(prose![lead, " Here every term of ", Array("b"), " vanishes."]);
        } else {
            self.show(
                prose![
                    lead,
                    plural(terms.len(), " The one term that does not vanish is", " The terms that do not vanish are")
                ],
                terms,
            );
        }
    }

    /// Tells how the multipliers are found, and gives the words that lead to them.
    fn route(&mut self, steps: &Steps) -> Prose {
        let jointly =
            prose![", so the two equations are solved together for ", Array("q").rate(2), " and ", Array("Λ"), "."];
        match &steps.route {
            Route::Gram(gram) => {
                let constraints = self.constraint_headings();
                let system =
                    Product(vec![Array("C"), Array("Λ")]).equals(Sum(vec![pulled(Array("F")), Array("b")]).negative());
                let definition = Array("C").equals(pulled(Maths::Transposed(Box::new(Array("DG")))));
                let lead =
                    prose!["Eliminating ", Array("q").rate(2), " leaves ", system, " with ", definition, ". Here"];
                self.show_matrix(lead, "C", gram, [&constraints, &constraints]);
                let pulls: Option<Vec<_>> =
                    steps.right_side.iter().map(|row| Some(self.printed(row.pull.as_ref()?))).collect();
                if let Some(pulls) = pulls {
                    self.show_vector(prose!["and"], pulled(Array("F")), pulls, &constraints);
                }
                prose![]
            }
            Route::Friction => prose!["The applied forces depend on the multipliers", jointly],
            Route::Massless => prose!["The mass matrix has no inverse", jointly],
            Route::Unconstrained => prose![],
        }
    }

    fn solution(&mut self, route: Prose, steps: &Steps) {
        let (mut found, mut open) = (Vec::new(), Vec::new());
        for (name, multiplier) in self.names.multipliers.iter().zip(&steps.multipliers) {
            match multiplier {
                Some(formula) => found.push(Equation::new(Maths::name(name), self.printed(formula))),
                None => open.push(name.clone()),
            }
        }
        if found.is_empty() {
            self.say(route.clone());
        }
        self.show(Prose::paragraph([route, prose!["The solution is"]]), found);
        if !open.is_empty() {
            self.say(prose!["The equations leave ", Prose::listed(&open), " open."]);
        }
    }

    pub fn reactions(&mut self, steps: &Steps) {
        let (contacts, power) = (self.contacts(), steps.power.as_ref().filter(|_| !self.system.constraints.is_empty()));
        let Reactions { each, along, .. } = &steps.reactions;
        if each.is_empty() && along.is_empty() && contacts.is_empty() && power.is_none() {
            return self.diagrams();
        }
        self.heading("Reactions");
        let lead = (!self.system.constraints.is_empty())
            .then(|| prose!["The reactions are ", Array("R").equals(reaction()), "."]);
        self.reactions_by_name(prose![lead], &steps.reactions);
        self.diagrams();
        self.say(Prose::paragraph(contacts));
        match power.map(|power| self.printed(power)) {
            None => {}
            Some(power) if power.is_integer(0) => {
                self.say(prose!["The reactions do no work in the real motion: ", reaction_power().equals(power), "."]);
            }
            Some(power) => {
                let lead = prose!["The reactions do no virtual work, but in the real motion they have the power"];
                self.show(lead, vec![Equation::new(reaction_power(), power)]);
            }
        }
    }
}

fn reaction_power() -> Maths {
    Product(vec![Maths::Transposed(Box::new(Array("R"))), Array("q").rate(1)])
}
