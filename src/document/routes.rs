//! The working by the methods of Lagrange, Newton and Hamilton.

use super::Maths::{Array, ByTime, Product, Sum};
use super::forces::LUMPED;
use super::names::{letter_for, letter_of};
use super::prose::prose;
use super::wording::plural;
use super::{Equation, Maths, Prose, Side, Writer};
use crate::derivation::{
    Balance, ByHamilton, ByLagrange, ByNewton, Energies, Equations, Formula, FreeBody, HamiltonRow, LagrangeRow,
    SecondLaw, Working,
};
use crate::expr::quantity::Canonical;
use crate::expr::{BodyId, ConstraintId, Expr, Kind, Name};

impl Writer<'_> {
    pub fn by_route(&mut self, working: &Working) {
        self.chart("Take");
        match &working.equations {
            Equations::Lagrange(own) => self.by_lagrange(own),
            Equations::Newton(own) => self.by_newton(own),
            Equations::Hamilton(own) => self.by_hamilton(own),
        }
        if let Some(reactions) = working.reactions.as_ref().filter(|own| !own.each.is_empty() || !own.along.is_empty())
        {
            self.heading("Reactions");
            let lead = prose![
                "With the motion known, the reaction on each mass is its mass times its acceleration, less the applied forces."
            ];
            self.reactions_by_name(lead, reactions);
        }
        if !matches!(working.equations, Equations::Newton(_)) {
            self.diagrams();
        }
        self.say(Prose::paragraph(self.contacts()));
        self.conservation(&working.eliminations);
    }

    pub fn named(&self, formula: &Formula) -> Equation {
        let printed = match (formula.meaning.kind(), formula.printed.kind()) {
            (Kind::Named(name, _), Kind::Defined(step, value)) if name == step => value,
            _ => &formula.printed,
        };
        Equation::new(self.names.abbreviated(&formula.meaning), self.names.abbreviated(printed))
    }

    fn balance(&self, Balance { left, right }: &Balance) -> Equation {
        Equation::new(self.names.abbreviated(left), self.names.abbreviated(right))
    }

    fn energies(&mut self, Energies { velocities, spins, kinetic, potential, lagrangian, is_reduced }: &Energies) {
        let system = self.system;
        self.heading("The Lagrangian");
        if *is_reduced {
            self.say(prose!["The speeds that the constraints give are put in."]);
        }
        let of = |letter, (body, own): &(BodyId, Formula)| {
            Equation::new(Array(letter).sub(Maths::name(&system.bodies[*body].name)), self.printed(own))
        };
        let (linear, angular) =
            (velocities.iter().map(|own| of("v", own)).collect(), spins.iter().map(|own| of("ω", own)).collect());
        self.show(prose![plural(velocities.len(), "The velocity is", "The velocities are")], linear);
        let axes = (system.dimension() == 3).then_some(", in its own axes,");
        self.show(
            prose![
                "A rigid body has the kinetic energy of its centre and that of its turning. The angular velocity",
                axes,
                " is"
            ],
            angular,
        );
        let [k, u, l] = [&self.names.kinetic, &self.names.potential, &self.names.lagrangian].map(Maths::name);
        let whole = Equation::new(l.clone(), self.printed(lagrangian));
        if kinetic.printed.is_integer(0) && potential.printed.is_integer(0) {
            return self.show(prose!["The Lagrangian is"], vec![whole]);
        }
        let both =
            vec![Equation::new(k.clone(), self.printed(kinetic)), Equation::new(u.clone(), self.printed(potential))];
        self.show(prose!["The kinetic and potential energies are"], both);
        let further = (!system.lagrangian.is_empty()).then_some(" and the further term");
        self.show(prose!["so the Lagrangian, ", Sum(vec![k, u.negative()]), further, ", is"], vec![whole]);
    }

    fn applied_force(&self, coordinate: &Name) -> Maths {
        Maths::name(&letter_of(self.system, "Q", coordinate))
    }

    fn ties(&mut self, ties: &[(ConstraintId, Expr)]) {
        let tie = |(row, own): &(ConstraintId, Expr)| {
            Equation::new(own, Expr::number(0)).remark(prose!["for ", self.constraint(row.index())])
        };
        let lead = plural(
            ties.len(),
            "Differentiated by time, the constraint gives",
            "Differentiated by time, the constraints give",
        );
        self.show(prose![lead], ties.iter().map(tie).collect());
    }

    fn by_lagrange(&mut self, ByLagrange { energies, rows, ties, multipliers }: &ByLagrange) {
        self.energies(energies);
        self.heading(plural(rows.len(), "Lagrange's equation", "Lagrange's equations"));
        let lagrangian = Maths::name(&self.names.lagrangian);
        let terms = |name: &Name| {
            let momentum = lagrangian.clone().by(Maths::name(name).rate(1));
            [momentum.clone(), Product(vec![ByTime, momentum]), lagrangian.clone().by(Maths::name(name))]
        };
        let (any, each) = self.any_coordinate(rows.iter().map(|row| &row.coordinate));
        let has_forces = rows.iter().any(|row| !row.force.printed.is_integer(0));
        let is_tied = rows.iter().any(|row| row.equation.right.contains(|kind| kind.as_multiplier().is_some()));
        let (mut right, mut meanings) = (Vec::new(), Vec::new());
        if has_forces {
            right.push(self.applied_force(&any));
            meanings.push(prose![
                self.applied_force(&any),
                " is the generalised force of the applied forces that have no potential"
            ]);
        }
        if is_tied {
            self.constraint_functions();
            right.push(Array("R").sub(Maths::name(&any)));
            let slope = "its derivative by the coordinate, or by the speed if it limits the speeds";
            meanings.push(prose![
                Array("R").sub(Maths::name(&any)),
                " sums, over the constraints, a multiplier ",
                Maths::word("λ"),
                " times ",
                slope
            ]);
        }
        let [_, rate, slope] = terms(&any);
        let right = if right.is_empty() { Expr::number(0).into() } else { Sum(right) };
        self.show(
            prose!["Lagrange's equation", each, " is"],
            vec![Equation::new(Sum(vec![rate, slope.negative()]), right)],
        );
        self.say(prose![(!meanings.is_empty()).then(|| prose!["where ", Prose::listed(meanings), "."])]);
        for LagrangeRow { coordinate, momentum, rate, slope, force, equation } in rows {
            let values = terms(coordinate).into_iter().zip([momentum, rate, slope]);
            let applied = (!force.printed.is_integer(0)).then(|| (self.applied_force(coordinate), force));
            let values = values.chain(applied).map(|(name, own)| Equation::new(name, self.printed(own))).collect();
            self.show(if rows.len() > 1 { prose!["For ", coordinate, ","] } else { prose!["Here"] }, values);
            self.show(prose!["so that"], vec![self.balance(equation)]);
        }
        self.ties(ties);
        self.show(prose!["Solved together, these give"], multipliers.iter().map(|own| self.named(own)).collect());
        self.accelerations();
    }

    fn by_hamilton(&mut self, ByHamilton { energies, hamiltonian, rows }: &ByHamilton) {
        self.energies(energies);
        self.heading("The Hamiltonian");
        let lagrangian = Maths::name(&self.names.lagrangian);
        let letter = Maths::name(&letter_for(self.system, &Expr::quantity(Canonical::Hamiltonian), "H", "tot"));
        let speed = |row: &HamiltonRow| Maths::name(&row.coordinate).rate(1);
        let twice =
            |left: Maths, middle: Maths, right: Expr| Equation { left, sides: vec![Side::equal(middle.equals(right))] };
        let momentum = |row: &HamiltonRow| {
            twice((&row.momentum.meaning).into(), lagrangian.clone().by(speed(row)), self.printed(&row.momentum))
        };
        self.show(
            prose![plural(rows.len(), "The momentum is", "The momenta are")],
            rows.iter().map(momentum).collect(),
        );
        let inverted = rows.iter().map(|row| Equation::new(speed(row), self.printed(&row.inverted))).collect();
        self.show(
            prose![plural(rows.len(), "Solved for the speed, it gives", "Solved for the speeds, they give")],
            inverted,
        );
        let products = rows.iter().map(|row| Product(vec![(&row.momentum.meaning).into(), speed(row)]));
        let legendre = Sum(products.chain([lagrangian.negative()]).collect());
        self.show(
            prose!["Put into ", legendre, ", that gives the Hamiltonian"],
            vec![Equation::new(letter.clone(), self.printed(hamiltonian))],
        );
        self.heading("Hamilton's equations");
        let forced = || rows.iter().filter(|row| !row.force.printed.is_integer(0));
        let forces =
            forced().map(|row| Equation::new(self.applied_force(&row.coordinate), self.printed(&row.force))).collect();
        self.show(prose!["The applied forces that have no potential give"], forces);
        let pair = |row: &HamiltonRow| {
            let (momentum, slope) =
                (Maths::from(&row.momentum.meaning), letter.clone().by(Maths::name(&row.coordinate)).negative());
            let force = (!row.force.printed.is_integer(0)).then(|| self.applied_force(&row.coordinate));
            [
                twice(speed(row), letter.clone().by(momentum.clone()), self.printed(&row.speed)),
                twice(momentum.rate(1), Sum([slope].into_iter().chain(force).collect()), self.printed(&row.push)),
            ]
        };
        self.show(prose!["The motion obeys"], rows.iter().flat_map(pair).collect());
    }

    fn by_newton(&mut self, ByNewton { bodies, laws, remaining, ties, solved, open }: &ByNewton) {
        self.heading("Newton's laws");
        bodies
            .iter()
            .zip(&self.report.derivation.free_bodies)
            .for_each(|(law, free_body)| self.second_law(law, free_body));
        let work = remaining.iter().map(|(name, own)| self.balance(own).remark(prose!["for ", name]));
        self.show(prose!["The balance of virtual work adds"], work.collect());
        self.show(prose!["The laws of the forces are"], laws.iter().map(|own| self.named(own)).collect());
        self.ties(ties);
        self.heading("Solving the equations");
        self.accelerations();
        self.show(
            prose![plural(solved.len(), "The force of constraint is", "The forces of constraint are")],
            solved.iter().map(|own| self.named(own)).collect(),
        );
        self.left_open(open);
    }

    fn second_law(&mut self, SecondLaw { forces, acceleration, along, about }: &SecondLaw, free_body: &FreeBody) {
        let (body, dimension) = (&self.system.bodies[free_body.body], self.system.dimension());
        let items: Vec<Prose> =
            free_body.forces.iter().zip(forces).filter_map(|(force, terms)| self.force(force, terms)).collect();
        let (name, diagram) =
            (Prose::term(&body.name), self.figures.diagrams.iter().find(|own| own.0 == free_body.body));
        match items.len() {
            0 => self.say(prose!["No force acts on ", name, "."]),
            count => self.list(
                prose![plural(count, "The force on ", "The forces on "), name, plural(count, " is", " are")],
                items,
                diagram.map(|own| &own.1),
            ),
        }
        self.say(prose![free_body.is_lumped.then_some(LUMPED)]);
        let own = Equation::new(Array("a").sub(Maths::name(&body.name)), self.printed(acceleration));
        self.show(
            prose![if body.attitude().is_some() { "Its centre has the acceleration" } else { "Its acceleration is" }],
            vec![own],
        );
        let component = |(unit, own): &(Expr, Balance)| {
            self.balance(own).remark(prose![(dimension > 1).then(|| prose!["along ", unit])])
        };
        self.show(prose!["so the second law reads"], along.iter().map(component).collect());
        let moment = |(axis, own): &(usize, Balance)| {
            self.balance(own).remark(prose![(dimension == 3).then(|| format!("about its axis {}", axis + 1))])
        };
        let lead = if dimension == 3 {
            "Euler's equations for the moments about its centre are"
        } else {
            "The moments about its centre give"
        };
        self.show(prose![lead], about.iter().map(moment).collect());
    }
}
