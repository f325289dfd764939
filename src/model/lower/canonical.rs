//! Momenta as variables: their names, and which of them a result is written in.

use super::arguments::Call;
use super::derivative::unnamed;
use super::lowerer::Lowerer;
use super::memory::Stage;
use super::value::Value;
use crate::diagnostic::Span;
use crate::expr::quantity::{Canonical, Coordinates, Energy, Operand, Variation};
use crate::expr::{Expr, Kind, Name, Quantity};
use crate::model::facts::Uses;
use crate::resolve::{Node, Outcome, Statement, advise, refuse};

impl Lowerer<'_> {
    /// Under the file's own name for it, if it has one.
    pub fn momentum(&mut self, coordinate: &Name, span: Span) -> Outcome<Expr> {
        if self.stage < Stage::Questions {
            return advise(
                "a momentum follows from the model, so the model cannot be written with it",
                span,
                "use it in `derive` or `expect`",
            );
        }
        let own = self.file.instances.iter().find_map(|instance| match &*instance.statement {
            Statement::Let(tree) | Statement::Derive { value: tree, .. } => match &tree.node {
                Node::Builtin(builtin, of) if builtin.name() == "momentum" => {
                    matches!(&of[0].node, Node::Name(name) if name == coordinate).then(|| instance.name.clone())?
                }
                _ => None,
            },
            _ => None,
        });
        let of = Variation {
            coordinate: coordinate.clone(),
            frame: self.frame_for(Uses::NOTHING, &Expr::symbol(coordinate), span)?,
        };
        let subscript = format!("{}{}", coordinate.stem(), coordinate.subscript().unwrap_or_default());
        Ok(Expr::new(Kind::Named(
            own.unwrap_or(Name::subscripted("p", subscript)),
            Expr::quantity(Energy::Momentum { of }),
        )))
    }

    pub fn check_untied(&self, what: &str, span: Span) -> Outcome<()> {
        match self.system.ties().next() {
            Some(row) => advise(
                format!("{what} needs coordinates that no constraint ties, but `{}` ties these", row.label()),
                span,
                "add a `chart` that meets every constraint",
            ),
            None => Ok(()),
        }
    }

    pub(super) fn check_canonical(&mut self, quantity: &Canonical, call: Call) -> Outcome<()> {
        self.check_untied(&format!("`{}`", call.name), call.span)?;
        self.memory.has_momenta = true;
        let operands: Vec<Expr> = Quantity::from(quantity.clone()).exprs().into_iter().cloned().collect();
        let in_state = |name: &Name| self.system.state().iter().any(|own| own.name == *name);
        let is_sound = match quantity {
            Canonical::Routhian { over } => {
                over.0.iter().enumerate().all(|(place, name)| in_state(name) && !over.0[..place].contains(name))
            }
            Canonical::Noether { of, by } => {
                of.0.len() == by.0.len() && of.0.iter().all(|own| unnamed(own).as_symbol().is_some_and(in_state))
            }
            _ => true,
        };
        let barred =
            if let Canonical::Noether { .. } = quantity { Uses::SPEED | Uses::DYNAMICS } else { Uses::DYNAMICS };
        if !is_sound {
            let hint = "name coordinates that results are written in, each once";
            return advise(format!("`{}` does not take these arguments", call.name), call.span, hint);
        } else if self.uses_of(&operands).any(barred) {
            let what = if barred.any(Uses::SPEED) { "speeds" } else { "accelerations or reactions" };
            return refuse(format!("the arguments of `{}` cannot hold {what}", call.name), call.span);
        }
        Ok(())
    }

    /// The coordinates whose momenta these are written in; `None` if they are written in speeds.
    pub fn held_momenta(&self, parts: &[Expr]) -> Option<Vec<Name>> {
        let (mut is_canonical, mut over) = (false, None);
        for node in Expr::nodes_of(parts) {
            if let Kind::Quantity(Quantity::Canonical(own), _) = node.kind() {
                is_canonical |= !matches!(own, Canonical::Noether { .. });
                if let Canonical::Routhian { over: names } = own {
                    over = Some(names.0.clone());
                }
            }
        }
        is_canonical.then(|| over.unwrap_or_else(|| self.all_coordinates()))
    }

    pub fn all_coordinates(&self) -> Vec<Name> {
        self.system.state().iter().map(|own| own.name.clone()).collect()
    }

    /// Time, the coordinates, these momenta and the other speeds.
    pub fn canonical_variables(&mut self, held: &[Name], span: Span) -> Outcome<Vec<Expr>> {
        let mut all = vec![Expr::time()];
        for name in self.all_coordinates() {
            let position = Expr::symbol(&name);
            all.extend([
                if held.contains(&name) { self.momentum(&name, span)? } else { position.clone().rate() },
                position,
            ]);
        }
        Ok(all)
    }

    /// `None` for a derivative at fixed speeds.
    pub(super) fn canonical_partial(&mut self, value: &Value, by: &Expr, span: Span) -> Outcome<Option<Value>> {
        let conjugate = match by.kind() {
            Kind::Quantity(Quantity::Energy(Energy::Momentum { of }), _) => Some(of.coordinate.clone()),
            _ => None,
        };
        let Some(mut held) = self.held_momenta(value.parts()).or(conjugate.as_ref().map(|_| self.all_coordinates()))
        else {
            return Ok(None);
        };
        self.check_untied("a derivative at fixed momenta", span)?;
        held.extend(conjugate.clone().filter(|name| !held.contains(name)));
        let coordinate = conjugate.as_ref().or(self.memory.facts.coordinate_under(by)).cloned();
        let is_held_speed =
            matches!(by.kind(), Kind::Rate(_)) && coordinate.as_ref().is_some_and(|name| held.contains(name));
        if is_held_speed
            || coordinate.is_some_and(|name| !self.all_coordinates().contains(&name))
            || self.uses_of(value.parts()).any(Uses::DYNAMICS)
        {
            return advise(
                "this is written in momenta, and has no derivative by that",
                span,
                "differentiate by a coordinate of the chart, or by a momentum such as `p_θ`",
            );
        }
        let partial = |part: &Expr| {
            let (of, held) = (Operand(part.clone()), Coordinates(held.clone()));
            Expr::quantity(match conjugate.clone() {
                Some(by) => Canonical::ByMomentum { of, by, held },
                None => Canonical::AtMomenta { of, by: Operand(by.clone()), held },
            })
        };
        Ok(Some(value.map(partial)))
    }
}
