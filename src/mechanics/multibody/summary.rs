//! What a derivation says of a mechanism as a whole, and the routines that its exported code has.

use super::deriver::{Deriver, MOST_TERMS};
use crate::algebra::graph::{Id, Sharing};
use crate::derivation::{Contact, Derivation, Formula, Routines, Wanted};
use crate::expr::quantity::{Mechanisms, Operand};
use crate::expr::{Expr, Kind, Quantity};
use crate::mechanics::failure::Outcome;
use crate::model::{Accelerations, ConstraintKind, Given, Phase};

/// With each part that stands more than once counted once.
fn operations(forms: &[Expr]) -> usize {
    let own = |node: &Expr| match node.kind() {
        Kind::Sum(all) | Kind::Product(all) => all.len() - 1,
        Kind::Quotient(..) | Kind::Power(..) | Kind::Call(..) => 1,
        _ => 0,
    };
    Expr::nodes_of(forms).into_iter().map(own).sum()
}

impl Deriver<'_> {
    /// With no answers or proofs. The forces of the contacts wait for [`Self::finish`].
    pub fn summary(&mut self, wanted: &Wanted) -> Outcome<Derivation> {
        let (system, body) = (self.system, self.body(&None, Sharing::ByResidue)?);
        let structure = body.borrow_mut().structure()?;
        // Where the efforts act, nothing is conserved, and the motion without them is not worth solving for.
        let is_driven = |phase: &Option<Phase>| phase.as_ref().is_some_and(Phase::is_driven);
        let is_all_driven = !system.questions.is_empty() && system.questions.iter().all(|own| is_driven(&own.phase));
        let laws = if is_all_driven && !wanted.accelerations { Vec::new() } else { body.borrow_mut().laws()? };
        let mut contacts = Vec::new();
        for constraint in
            (0..system.constraints.len()).filter(|row| system.constraints[*row].kind == ConstraintKind::OneSided)
        {
            let is_shared = structure.redundant.iter().any(|set| set.contains(&constraint));
            let force =
                (!is_shared).then(|| self.formulas(&None, vec![Expr::multiplier(constraint)], false)).transpose()?;
            contacts.push(Contact { constraint, force: force.and_then(|mut own| own.pop()) });
        }
        Ok(Derivation { laws, contacts, ..Derivation::of(structure) })
    }

    /// All in a textbook's forms, or else all in steps. Code takes whichever has fewer operations.
    fn formulas(&mut self, phase: &Option<Phase>, meanings: Vec<Expr>, is_code: bool) -> Outcome<Vec<Formula>> {
        let body = &mut *self.body(phase, Sharing::ByResidue)?.borrow_mut();
        let nodes =
            meanings.iter().map(|own| body.read(own).and_then(|it| body.solved(it))).collect::<Outcome<Vec<Id>>>()?;
        let nodes = body.graph.without_idle_positions(&nodes);
        let is_short = nodes.iter().all(|own| body.graph.expanded(*own, MOST_TERMS.0).is_some());
        let short = is_short.then(|| {
            nodes.iter().map(|own| self.short_form(body, &[*own], &Given::default())).collect::<Option<Vec<_>>>()
        });
        let short = short
            .filter(|own| !is_code || own.as_ref().is_some_and(|it| operations(it) <= body.graph.operations(&nodes)));
        let forms =
            short.flatten().unwrap_or_else(|| nodes.iter().map(|own| self.later(phase, *own, true, None)).collect());
        Ok(meanings.into_iter().zip(forms).map(|(meaning, printed)| Formula { meaning, printed }).collect())
    }

    /// With steps of their own.
    fn routine(&mut self, phase: &Option<Phase>, meanings: Vec<Expr>) -> Outcome<Vec<Formula>> {
        let mut formulas = self.formulas(phase, meanings, true)?;
        self.in_steps(formulas.iter_mut().map(|own| &mut own.printed));
        Ok(formulas)
    }

    pub fn accelerations(&mut self) -> Outcome<Vec<Option<Formula>>> {
        let meanings = self.system.state().iter().map(|own| Expr::symbol(&own.name).rate().rate()).collect();
        Ok(self.routine(&None, meanings)?.into_iter().map(Some).collect())
    }

    /// One that cannot be had is left out.
    pub fn routines(&mut self, with_dynamics: bool) -> Routines {
        let (system, speeds) = (self.system, || self.system.speeds.each.iter().cloned().map(Operand));
        let state = system.state().iter().map(|own| Expr::symbol(&own.name)).chain(system.speeds.each.iter().cloned());
        let rates: Vec<Expr> = state.map(Expr::rate).filter(|_| !system.has_plain_speeds()).collect();
        let mass =
            speeds().flat_map(|row| speeds().map(move |column| Mechanisms::Inertia { row: row.clone(), column }));
        let dynamics = mass.chain(speeds().map(|along| Mechanisms::Forcing { along })).map(Expr::quantity);
        let dynamics: Vec<Expr> = if with_dynamics { dynamics.collect() } else { Vec::new() };
        let is_effort =
            |kind: &Kind| matches!(kind.as_quantity(), Some(Quantity::Mechanisms(Mechanisms::Effort { .. })));
        let asks = system.questions.iter().any(|own| !own.is_equation() && own.value.contains(is_effort));
        let efforts: Vec<Expr> =
            speeds().filter(|_| asks).map(|along| Expr::quantity(Mechanisms::Effort { along })).collect();
        let driven = Some(Phase(system.phase().0, Accelerations::Driven));
        let mut routine = |phase, meanings: Vec<Expr>| {
            if meanings.is_empty() { Vec::new() } else { self.routine(phase, meanings).unwrap_or_default() }
        };
        Routines {
            rates: routine(&None, rates),
            dynamics: routine(&None, dynamics),
            efforts: routine(&driven, efforts),
        }
    }
}
