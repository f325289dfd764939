//! The part that a label names, and what a quantity takes from it.

use super::lowerer::Lowerer;
use crate::expr::quantity::{Friction, Parts, Touch};
use crate::expr::{Expr, Name};
use crate::model::part::{Part, PartKind};
use crate::resolve::{Namespace, Node, Outcome, Role, Stop, Tree, advise, refuse};
use crate::syntax;

impl<'a> Lowerer<'a> {
    /// `None` for a constraint without friction, and for a name that is not known.
    pub(super) fn part(&mut self, tree: &Tree) -> Outcome<Option<&'a Part>> {
        let Node::Label(stem, indices) = &tree.node else { return Ok(None) };
        let name = self.indexed_name(stem, indices)?;
        match (self.memory.parts.get(&name), self.part_kind(&name)) {
            (Some(index), _) => Ok(Some(&self.system.parts[*index])),
            (None, Some(_)) if self.log.has_errors() => Err(Stop::Reported),
            (None, Some(_)) => advise(
                format!("the model cannot be written with `{name}` here"),
                tree.span,
                "use it in a `force`, `derive` or `expect`",
            ),
            (None, None) => Ok(None),
        }
    }

    fn part_kind(&self, name: &Name) -> Option<syntax::PartKind> {
        match self.file.symbols.find(Namespace::Constraints, name)?.role {
            Role::Part(kind, _) => Some(kind),
            _ => None,
        }
    }

    /// Refuses a quantity that this kind of part does not have. The tension of a spring is no reaction, and is given here.
    pub(super) fn force_of_part(&mut self, quantity: &str, trees: &[Tree]) -> Outcome<Option<Expr>> {
        let Some((tree, Part { name, kind, .. })) =
            trees.first().map(|tree| Ok::<_, Stop>(self.part(tree)?.map(|part| (tree, part)))).transpose()?.flatten()
        else {
            return Ok(None);
        };
        let (what, own) = match (kind, quantity) {
            (PartKind::Spring(spring), "tension") if trees.len() == 1 => {
                return Ok(Some(Expr::quantity(Parts::Elastic { spring: spring.clone() })));
            }
            (PartKind::Spring(_), _) => ("a spring", format!("ask for `tension({name})`")),
            (PartKind::Impulse(_), _) => ("an impulse", format!("ask for its effect with `after({name}, …)`")),
            (PartKind::Surface(_), _) => ("a surface", "ask for that of a contact with it".to_owned()),
            (PartKind::Rod(_), "normal" | "friction" | "slip") => ("a rod", format!("ask for `tension({name})`")),
            (PartKind::String(_), "normal" | "friction" | "slip") => ("a string", format!("ask for `tension({name})`")),
            (PartKind::Contact { .. }, "tension") => ("a contact", format!("ask for `normal({name})`")),
            _ => return Ok(None),
        };
        advise(format!("`{name}` is {what}, and has no such `{quantity}`"), tree.span, own)
    }

    pub(super) fn touch(&mut self, tree: &Tree) -> Outcome<Touch> {
        match self.part(tree)? {
            Some(Part { kind: PartKind::Contact { touch, .. }, .. }) => Ok(touch.clone()),
            _ => {
                self.rows(tree).and_then(|_| refuse(format!("`{}` is not a contact", self.quote(tree.span)), tree.span))
            }
        }
    }

    pub(super) fn friction(&mut self, tree: &Tree) -> Outcome<Friction> {
        match self.part(tree)?.and_then(Part::friction) {
            Some(friction) => Ok(friction.clone()),
            None => self.rows(tree).and_then(|_| {
                advise(
                    format!("`{}` is smooth, and has no friction", self.quote(tree.span)),
                    tree.span,
                    "add the field `friction μ`, or `rolling` to a contact",
                )
            }),
        }
    }
}
