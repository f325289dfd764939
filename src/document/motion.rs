//! The equations of motion, and what they conserve.

use super::names::letter_of;
use super::problem::in_unit;
use super::prose::prose;
use super::wording::{by_conservation, law, laws, plural};
use super::{Equation, Maths, Prose, Writer};
use crate::derivation::{Lagrange, Law, LawKind, Steps};
use crate::expr::{Expr, Kind, Name};

impl Writer<'_> {
    pub fn equations_of_motion(&mut self, steps: &Steps) {
        let (mut found, mut open) = (Vec::new(), Vec::new());
        for (coordinate, acceleration) in self.system.state().iter().zip(&self.report.derivation.accelerations) {
            let name = Expr::symbol(&coordinate.name).rate().rate();
            match acceleration {
                Some(formula) => found.push(Equation::new(name, self.printed(formula))),
                None => open.push(name),
            }
        }
        if steps.lagrange.is_none() && found.is_empty() && open.is_empty() {
            return;
        }
        self.heading("Equations of motion");
        if let Some(lagrange) = &steps.lagrange {
            self.lagrange(lagrange);
        }
        self.show(prose![plural(found.len(), "The acceleration is", "The accelerations are")], found);
        if !open.is_empty() {
            self.say(prose!["The equations leave ", Prose::listed(open), " open."]);
        }
    }

    fn lagrange(&mut self, lagrange: &Lagrange) {
        let (system, kinetic) = (self.system, Maths::name(&self.names.kinetic));
        let mut energies = vec![Equation::new(kinetic.clone(), self.printed(&lagrange.kinetic))];
        if !lagrange.potential.printed.is_integer(0) {
            energies.push(Equation::new(Maths::name(&self.names.potential), self.printed(&lagrange.potential)));
        }
        self.show(
            prose![plural(energies.len(), "The kinetic energy is", "The kinetic and potential energies are")],
            energies,
        );

        let rows = || system.state().iter().zip(&lagrange.equations);
        let applied = rows().filter(|(_, row)| !row.force.printed.is_integer(0));
        let forces: Vec<_> = applied
            .map(|(coordinate, row)| {
                let unit = prose![in_unit(coordinate.force_unit.as_ref())];
                Equation::new(self.generalised_force(&coordinate.name), self.printed(&row.force)).remark(unit)
            })
            .collect();
        let others = (forces.len() < lagrange.equations.len()).then_some(", where it is not zero,");
        self.show(prose!["The virtual work of the applied forces, per unit of each coordinate", others, " is"], forces);

        let equation = |(coordinate, row): (&crate::model::Coordinate, &crate::derivation::LagrangeEquation)| {
            let right = Expr::sum([&row.force, &row.reaction].into_iter().flat_map(|it| terms(self.printed(it))));
            Equation::new(self.printed(&row.inertia), right).remark(prose!["for ", &coordinate.name])
        };
        let equations: Vec<_> = rows().map(equation).collect();
        let has_reactions = lagrange.equations.iter().any(|row| !row.reaction.printed.is_integer(0));
        self.show(self.lagrange_rule(has_reactions), equations);
    }

    fn lagrange_rule(&self, has_reactions: bool) -> Prose {
        let (coordinate, each) = match self.system.state() {
            [only] => (only.name.clone(), prose![]),
            _ => {
                let mut letters = ["u", "w", "ξ", "η"].into_iter().map(Name::new);
                let letter = letters.find(|name| !self.system.declares(name));
                let letter = letter.unwrap_or_else(|| letter_of(self.system, "u", &Name::new("k")));
                (letter.clone(), prose![" for each coordinate ", &letter])
            }
        };
        let (kinetic, variable) = (Maths::name(&self.names.kinetic), Maths::name(&coordinate));
        let momentum = Maths::Product(vec![Maths::ByTime, kinetic.clone().by(variable.clone().rate(1))]);
        let inertia = Maths::Sum(vec![momentum, kinetic.by(variable.clone()).negative()]);
        let mut right = vec![self.generalised_force(&coordinate)];
        right.extend(has_reactions.then(|| Maths::Array("R").sub(variable)));
        let why = match has_reactions {
            true => "Some reactions work along these coordinates, and stay in Lagrange's equation ",
            false if self.system.constraints.is_empty() => "Lagrange's equation ",
            false => "By d'Alembert's principle the reactions drop out. Lagrange's equation ",
        };
        prose![why, inertia.equals(Maths::Sum(right)), each, if has_reactions { ". It reads" } else { " reads" }]
    }

    /// Q with the coordinate below it, which a file that asks for that force may have called it too.
    fn generalised_force(&self, coordinate: &Name) -> Maths {
        let is_it = |value: &Expr| matches!(value.kind(), Kind::Quantity(crate::expr::Quantity::GeneralizedForce(along, _)) if along == coordinate);
        let own = self.system.questions.iter().find(|it| is_it(&it.value) && it.given.0.is_empty());
        Maths::name(&own.and_then(|it| it.name.clone()).unwrap_or_else(|| letter_of(self.system, "Q", coordinate)))
    }

    pub fn conservation(&mut self, steps: &Steps) {
        let found = &self.report.derivation.laws;
        self.heading("Conservation laws");
        if found.is_empty() {
            return self.say(prose!["No conserved energy, Jacobi integral or momentum was found."]);
        }
        let is_shown = |it: &&Law| it.printed.is_some() && !matches!(it.kind, LawKind::Speed(_));
        self.say(prose![self.laws_found()]);
        let constant = |it: &Law| {
            let remark = prose!["for ", law(&it.kind, self.system)];
            Some(Equation::new(self.names.abbreviated(it.printed.as_ref()?), Maths::word("const")).remark(remark))
        };
        let constants = found.iter().filter(is_shown).filter_map(constant).collect();
        self.show(prose![], constants);
        let elimination = |(formula, by): &(crate::derivation::Formula, Vec<LawKind>)| {
            Equation::new(&formula.meaning, self.printed(formula)).remark(by_conservation(by, self.system))
        };
        let eliminations: Vec<_> = steps.eliminations.iter().map(elimination).collect();
        let speeds = plural(eliminations.len(), "a speed", "speeds");
        self.show(
            prose![
                "With the values at ",
                Maths::from(Expr::time()).equals(Expr::number(0)),
                ", this eliminates ",
                speeds,
                ":"
            ],
            eliminations,
        );
    }

    pub fn laws_found(&self) -> Option<Prose> {
        let found = &self.report.derivation.laws;
        (!found.is_empty())
            .then(|| prose!["Every motion conserves ", laws(found.iter().map(|it| &it.kind), self.system), "."])
    }
}

fn terms(sum: Expr) -> Vec<Expr> {
    match sum.kind() {
        Kind::Sum(terms) => terms.clone(),
        _ => vec![sum],
    }
}
