//! The equations of motion, and what they conserve.

use super::names::letter_of;
use super::problem::in_unit;
use super::prose::prose;
use super::wording::{by_conservation, law, laws, plural};
use super::{Equation, Maths, Prose, Writer};
use crate::derivation::{Formula, Lagrange, LagrangeEquation, Law, LawKind, Method, Steps};
use crate::expr::quantity::Energy;
use crate::expr::{Expr, Kind, Name, Quantity};
use crate::model::Coordinate;

impl Writer<'_> {
    pub fn equations_of_motion(&mut self, steps: &Steps) {
        if steps.lagrange.is_none() && self.report.derivation.accelerations.is_empty() {
            return;
        }
        self.heading("Equations of motion");
        steps.lagrange.iter().for_each(|own| self.lagrange(own));
        self.accelerations();
    }

    pub fn accelerations(&mut self) {
        let (mut found, mut open) = (Vec::new(), Vec::new());
        for (coordinate, acceleration) in self.system.state().iter().zip(&self.report.derivation.accelerations) {
            let name = Expr::symbol(&coordinate.name).rate().rate();
            match acceleration {
                Some(formula) => found.push(Equation::new(name, self.printed(formula))),
                None => open.push(name),
            }
        }

        self.show(prose![plural(found.len(), "The acceleration is", "The accelerations are")], found);
        if !open.is_empty() {
            self.say(prose!["The equations leave ", Prose::listed(open), " open."]);
        }
    }

    fn lagrange(&mut self, lagrange: &Lagrange) {
        let mut energies = vec![Equation::new(Maths::name(&self.names.kinetic), self.printed(&lagrange.kinetic))];
        if !lagrange.potential.printed.is_integer(0) {
            energies.push(Equation::new(Maths::name(&self.names.potential), self.printed(&lagrange.potential)));
        }
        let lead = plural(energies.len(), "The kinetic energy is", "The kinetic and potential energies are");
        self.show(prose![lead], energies);
        self.generalised_forces(&lagrange.equations);
        let equation = |(coordinate, row): (&Coordinate, &LagrangeEquation)| {
            let right = Expr::sum([&row.force, &row.reaction].into_iter().flat_map(|it| terms(self.printed(it))));
            let remark = (lagrange.equations.len() > 1).then(|| prose!["for ", &coordinate.name]);
            Equation::new(self.printed(&row.inertia), right).remark(prose![remark])
        };
        let equations = self.system.state().iter().zip(&lagrange.equations).map(equation).collect();
        let has_reactions = lagrange.equations.iter().any(|row| !row.reaction.printed.is_integer(0));
        self.lagrange_rule(has_reactions);
        self.show(prose!["which reads"], equations);
    }

    fn generalised_forces(&mut self, rows: &[LagrangeEquation]) {
        let force = |(coordinate, row): (&Coordinate, &LagrangeEquation)| {
            let unit = prose![in_unit(coordinate.force_unit.as_ref())];
            Equation::new(self.generalised_force(&coordinate.name), self.printed(&row.force)).remark(unit)
        };
        let applied = self.system.state().iter().zip(rows).filter(|(_, row)| !row.force.printed.is_integer(0));
        let forces: Vec<_> = applied.map(force).collect();
        let count = forces.len();
        let lead = "The virtual work of all applied forces, potential ones included, gives the generalised ";
        self.show(prose![lead, plural(count, "force", "forces")], forces);
        match rows.len() - count {
            _ if count == 0 => self.say(prose!["The applied forces do no virtual work."]),
            0 => {}
            rest => self.say(prose![plural(rest, "and the other is zero.", "and the others are zero.")]),
        }
    }

    /// The only one of these, or a letter for any of them with the words that say so.
    pub fn any_coordinate<'n>(&self, mut all: impl Iterator<Item = &'n Name>) -> (Name, Prose) {
        if let (Some(only), None) = (all.next(), all.next()) {
            return (only.clone(), prose![]);
        }
        let letter = ["u", "w", "ξ", "η"].into_iter().map(Name::new).find(|name| !self.system.declares(name));
        let letter = letter.unwrap_or_else(|| letter_of(self.system, "u", &Name::new("k")));
        (letter.clone(), prose![" for each coordinate ", &letter])
    }

    fn lagrange_rule(&mut self, has_reactions: bool) {
        let (coordinate, each) = self.any_coordinate(self.system.state().iter().map(|own| &own.name));
        let (kinetic, variable) = (Maths::name(&self.names.kinetic), Maths::name(&coordinate));
        let momentum = Maths::Product(vec![Maths::ByTime, kinetic.clone().by(variable.clone().rate(1))]);
        let inertia = Maths::Sum(vec![momentum, kinetic.by(variable.clone()).negative()]);
        let mut right = vec![self.generalised_force(&coordinate)];
        right.extend(has_reactions.then(|| Maths::Array("R").sub(variable)));
        let why = match has_reactions {
            true => "The constraints still bind these coordinates, so their reactions stay. ",
            false if self.system.constraints.is_empty() => "",
            false => "By d'Alembert's principle the reactions drop out. ",
        };
        self.show(prose![why, "Lagrange's equation", each, " is"], vec![Equation::new(inertia, Maths::Sum(right))]);
    }

    /// Q with the coordinate below it, which a file that asks for that force may have called it too.
    fn generalised_force(&self, coordinate: &Name) -> Maths {
        let is_it = |value: &Expr| matches!(value.kind(), Kind::Quantity(Quantity::Energy(Energy::GeneralizedForce { along }), _) if along.coordinate == *coordinate);
        let own = self.system.questions.iter().find(|it| is_it(&it.value) && it.given.0.is_empty());
        Maths::name(&own.and_then(|it| it.name.clone()).unwrap_or_else(|| letter_of(self.system, "Q", coordinate)))
    }

    pub fn conservation(&mut self, eliminations: &[(Formula, Vec<LawKind>)]) {
        let found = &self.report.derivation.laws;
        if found.is_empty() && self.options.method != Method::Multipliers {
            return;
        }
        self.heading("Conservation laws");
        if found.is_empty() {
            return self.say(prose!["No conserved energy, Jacobi integral or momentum was found."]);
        }
        let constant = |it: &Law| {
            let printed = it.printed.as_ref().filter(|_| !matches!(it.kind, LawKind::Speed(_)))?;
            let remark = (found.len() > 1).then(|| prose!["for ", law(&it.kind, self.system)]);
            Some(Equation::new(self.names.abbreviated(printed), Maths::word("const")).remark(prose![remark]))
        };
        let constants: Vec<_> = found.iter().filter_map(constant).collect();
        if constants.is_empty() {
            self.say(prose![self.laws_found()]);
        }
        self.show(prose![self.conserved(), ":"], constants);
        let elimination = |(formula, by): &(Formula, Vec<LawKind>)| {
            let remark = (found.len() > 1).then(|| by_conservation(by, self.system));
            Equation::new(&formula.meaning, self.printed(formula)).remark(prose![remark])
        };
        let start = Maths::from(Expr::time()).equals(Expr::number(0));
        let lead = prose!["In terms of the values at ", start, ", this gives"];
        let is_used = self.answers.iter().any(|own| self.forms_told(own).any(|(_, form)| !form.by.is_empty()));
        self.show(lead, eliminations.iter().filter(|_| is_used).map(elimination).collect());
    }

    pub fn laws_found(&self) -> Option<Prose> {
        (!self.report.derivation.laws.is_empty()).then(|| prose![self.conserved(), "."])
    }

    fn conserved(&self) -> Prose {
        let can_open =
            self.system.intermittent.iter().filter(|own| own.closing.is_some()).map(|own| Prose::term(&own.name));
        let lead = match can_open.collect::<Vec<_>>() {
            all if all.is_empty() => prose!["Every motion"],
            all => prose![
                "While ",
                Prose::listed(all.clone()),
                if all.len() == 1 { " is" } else { " are" },
                " open, every motion"
            ],
        };
        prose![lead, " conserves ", laws(self.report.derivation.laws.iter().map(|it| &it.kind), self.system)]
    }
}

fn terms(sum: Expr) -> Vec<Expr> {
    match sum.kind() {
        Kind::Sum(terms) => terms.clone(),
        _ => vec![sum],
    }
}
