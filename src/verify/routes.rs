//! The check of the forces on each body, and of every step by the methods of Lagrange, Newton and Hamilton.

use super::plan::{Standing, Subject};
use super::working::Planner;
use crate::derivation::{
    Balance, ByHamilton, ByLagrange, ByNewton, Energies, Equations, Force, Formula, FreeBody, Reaction, Reactions,
    Source, Working, resultant,
};
use crate::diagnostic::Span;
use crate::expr::quantity::{self, Energy};
use crate::expr::{BodyId, ConstraintId, Expr};

impl Planner<'_> {
    fn equal(&mut self, left: &Expr, right: &Expr, what: String, span: Span) {
        self.formula(&Formula { meaning: left.clone(), printed: right.clone() }, None, what, span);
    }

    fn balance(&mut self, Balance { left, right }: &Balance, what: String, span: Span) {
        self.equal(left, right, what, span);
    }

    /// That of these rows on a body, where the file says which way they push it.
    fn reaction_of(&self, rows: &[ConstraintId], body: BodyId) -> Option<Expr> {
        let (system, incidence) = (self.system, &self.system.incidence);
        let is_directed = |row: &ConstraintId| incidence.of_row(&system.constraints[*row].by_name, body).is_ok();
        let reaction = quantity::Reactions::Reaction { of: Some(rows.to_vec()), on: quantity::Subject::Body(body) };
        let components = (0..system.dimension()).map(|axis| Expr::component(reaction.clone(), axis));
        let moves = |row: &ConstraintId| {
            incidence.subjects(*row, &system.constraints[*row].by_name).contains(&quantity::Subject::Body(body))
        };
        (incidence.cartesian(body).is_some() || rows.iter().all(|row| is_directed(row) && moves(row)))
            .then(|| Expr::vector(components.collect()))
    }

    /// Each constraint's share is its multiplier times its gradient, and together the forces accelerate the body.
    pub(super) fn free_body(&mut self, FreeBody { body, forces, virtual_work, .. }: &FreeBody) {
        let (own, axes) = (&self.system.bodies[*body], || 0..self.system.dimension());
        let sum = |forces: Vec<&Force>| Expr::vector(axes().map(|axis| resultant(forces.clone(), axis)).collect());
        let mut facts = Vec::new();
        for rows in forces.iter().map(|force| force.source.rows()).filter(|rows| !rows.is_empty()) {
            let share = sum(forces.iter().filter(|force| force.source.rows() == rows).collect());
            facts.extend(self.reaction_of(rows, *body).map(|reaction| (reaction, share)));
        }
        let change = |position: &Expr| match own.exchange {
            Some(_) => own.mass.clone() * position.clone().rate().rate(),
            None => (own.mass.clone() * position.clone().rate()).rate(),
        };
        facts.push((Expr::vector(own.position.iter().map(change).collect()), sum(forces.iter().collect())));
        facts.extend(virtual_work.iter().map(|work| (work.clone(), Expr::number(0))));
        for (left, right) in facts {
            self.fact(
                Subject::equal(&left, &right),
                Standing::Printed,
                format!("the forces on {}", own.name),
                own.span,
            );
        }
    }

    pub(super) fn reactions(&mut self, reactions: &Reactions) {
        let (system, span) = (self.system, self.anywhere());
        reactions.sizes.iter().for_each(|size| self.formula(size, None, "the size of a reaction".into(), span));
        for unit in &reactions.directions {
            let square = Expr::sum(unit.components().into_iter().map(Expr::squared));
            self.equal(&Expr::number(1), &square, "the length of a unit vector".into(), span);
        }
        for Reaction { body, terms, meaning } in &reactions.each {
            let term = |(size, direction): &(Expr, Option<usize>)| match direction {
                Some(place) => size.clone() * reactions.directions[*place].clone(),
                None => size.clone(),
            };
            let body = &system.bodies[*body];
            self.equal(
                meaning,
                &Expr::sum(terms.iter().map(term)),
                format!("the reaction on {}", body.name),
                body.span,
            );
        }
        reactions
            .along
            .iter()
            .for_each(|(name, own)| self.formula(own, None, format!("the reaction along {name}"), span));
    }

    pub(super) fn working(&mut self, working: &Working, free_bodies: &[FreeBody]) {
        match &working.equations {
            Equations::Lagrange(own) => self.by_lagrange(own),
            Equations::Newton(own) => self.by_newton(own, free_bodies),
            Equations::Hamilton(own) => self.by_hamilton(own),
        }
        working.reactions.iter().for_each(|own| self.reactions(own));
        for (elimination, _) in &working.eliminations {
            self.formula(elimination, None, "a speed in the initial values".into(), self.anywhere());
        }
    }

    fn energies(&mut self, Energies { velocities, spins, kinetic, potential, lagrangian, .. }: &Energies) {
        spins.iter().for_each(|own| self.formula(&own.1, None, "an angular velocity".into(), self.anywhere()));
        for (body, velocity) in velocities.iter().map(|(body, own)| (&self.system.bodies[*body], own)) {
            let own = Expr::vector(body.position.iter().map(|own| own.clone().rate()).collect());
            self.formula(velocity, Some(own), format!("the velocity of {}", body.name), body.span);
        }
        for (formula, own) in
            [(kinetic, Energy::Kinetic), (potential, Energy::Potential), (lagrangian, Energy::Lagrangian)]
        {
            self.formula(formula, Some(Expr::quantity(own)), "an energy".into(), self.anywhere());
        }
    }

    fn ties(&mut self, ties: &[(ConstraintId, Expr)]) {
        for (row, printed) in ties {
            let row = &self.system.constraints[*row];
            self.equal(&Expr::number(0), printed, format!("what {} says of the accelerations", row.label()), row.span);
        }
    }

    fn by_lagrange(&mut self, ByLagrange { energies, rows, ties, multipliers }: &ByLagrange) {
        let span = self.anywhere();
        self.energies(energies);
        self.ties(ties);
        multipliers.iter().for_each(|own| self.formula(own, None, "a multiplier".into(), span));
        for row in rows {
            let what = format!("Lagrange's equation for {}", row.coordinate);
            [&row.momentum, &row.rate, &row.slope, &row.force]
                .into_iter()
                .for_each(|own| self.formula(own, None, what.clone(), span));
            self.equal(&(row.rate.meaning.clone() - row.slope.meaning.clone()), &row.equation.left, what.clone(), span);
            self.balance(&row.equation, what, span);
        }
    }

    fn by_hamilton(&mut self, ByHamilton { energies, hamiltonian, rows }: &ByHamilton) {
        let span = self.anywhere();
        self.energies(energies);
        self.formula(hamiltonian, None, "the Hamiltonian".into(), span);
        for row in rows {
            for own in [&row.momentum, &row.inverted, &row.speed, &row.force, &row.push] {
                self.formula(own, None, format!("Hamilton's equations for {}", row.coordinate), span);
            }
        }
    }

    fn by_newton(&mut self, newton: &ByNewton, free_bodies: &[FreeBody]) {
        let (system, span) = (self.system, self.anywhere());
        for ((body, law), free_body) in system.bodies.iter().zip(&newton.bodies).zip(free_bodies) {
            let what = format!("Newton's law for {}", body.name);
            let directions = law.forces.iter().flatten().filter_map(|(_, direction)| direction.as_ref());
            directions.chain([&law.acceleration]).for_each(|own| self.formula(own, None, what.clone(), body.span));
            for (unit, equation) in &law.along {
                let shares = unit.components().into_iter().zip(&free_body.inertia).map(|(a, b)| a * b.clone());
                self.equal(&Expr::sum(shares), &equation.left, what.clone(), body.span);
                self.balance(equation, what.clone(), body.span);
            }
            law.about.iter().for_each(|(_, equation)| self.balance(equation, what.clone(), body.span));
            // What is not told must be zero.
            for (force, _) in free_body
                .forces
                .iter()
                .zip(&law.forces)
                .filter(|(own, told)| own.source == Source::BuiltIn && told.is_empty())
            {
                let whole = if force.is_couple() { &force.terms[0].lever } else { &force.terms[0].direction };
                self.fact(Subject::zero(&Expr::vector(whole.clone())), Standing::Printed, what.clone(), body.span);
            }
        }
        newton
            .laws
            .iter()
            .chain(&newton.solved)
            .for_each(|own| self.formula(own, None, "the size of a force".into(), span));
        newton
            .remaining
            .iter()
            .for_each(|(name, own)| self.balance(own, format!("the virtual work along {name}"), span));
        self.ties(&newton.ties);
    }
}
