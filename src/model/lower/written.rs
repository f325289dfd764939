//! Trees as they are shown: names stay names, and built-ins stay calls.

use super::lowerer::Lowerer;
use super::value::{in_degrees, number};
use crate::expr::{Expr, Kind, Name, Relation, Written};
use crate::resolve::{Link, Node, Outcome, Role, Stop, Tree};

impl Lowerer<'_> {
    pub fn written(&mut self, tree: &Tree) -> Outcome<Expr> {
        self.log.charge(1, tree.span)?;
        let shown = |written| Expr::new(Kind::Written(written));
        Ok(match &tree.node {
            Node::Failed => return Err(Stop::Reported),
            Node::Number(literal) => number(literal),
            Node::Name(name) => match (self.local(name), self.role(name)) {
                (Some(_), _) | (_, Some(Role::Time | Role::Pi | Role::Const)) => self.scalar(tree)?,
                _ => Expr::symbol(name),
            },
            Node::Label(stem, indices) => self.written_label(stem, indices)?,
            Node::Sum(terms) => Expr::sum(self.all_written(terms)?),
            Node::Negated(inner) => -self.written(inner)?,
            Node::Product(factors) if factors.iter().any(|(_, factor)| self.memory.units.is_unit(factor.span)) => {
                self.lower(tree)?.into_expr()
            }
            Node::Product(factors) => self.written_product(factors)?,
            Node::Power(base, exponent) => self.written(base)?.pow(self.written(exponent)?),
            Node::Degrees(angle) => in_degrees(self.written(angle)?),
            Node::Measurement(number, unit) => {
                Expr::vector(self.written(number)?.components().iter().map(|part| unit.times(part)).collect())
            }
            Node::Rate(inner) => self.written(inner)?.rate(),
            Node::Initial(inner) => self.written(inner)?.initial(),
            Node::Present(inner) => self.written(inner)?,
            Node::Index(base, indices) => match self.subscripted(base, indices)? {
                Some((name, rest)) => self.written_components(Expr::symbol(&name), rest)?,
                None => self.written(base).and_then(|base| self.written_components(base, indices))?,
            },
            Node::Vector(parts) => Expr::vector(self.all_written(parts)?),
            Node::Norm(inner) => shown(Written::Norm(self.written(inner)?)),
            Node::Call(function, arguments) => Expr::new(Kind::Call(*function, self.all_written(arguments)?)),
            Node::Unspecified { function, order, arguments } => {
                let (name, arguments) = (self.function_name(function, arguments.len())?, self.all_written(arguments)?);
                Expr::new(Kind::Unspecified { name, orders: vec![*order; arguments.len()], arguments })
            }
            Node::Builtin(crate::resolve::Builtin::Infinity, _) => Expr::infinity(),
            Node::Builtin(crate::resolve::Builtin::Function(function), arguments) if !arguments.is_empty() => {
                Expr::new(Kind::Call(*function, self.all_written(arguments)?))
            }
            Node::Builtin(crate::resolve::Builtin::Where, all) => {
                shown(Written::Where(self.written(&all[0])?, self.all_written(&all[1..])?))
            }
            Node::Guess(unknown, guess) => self.written_relation(unknown, Relation::About, guess)?,
            Node::Builtin(builtin, arguments) => {
                shown(Written::Call(Name::new(builtin.name()), self.all_written(arguments)?))
            }
            Node::Equation(left, right) => self.written_relation(left, Relation::Equal, right)?,
            Node::Series { index, from, to, term } => {
                Expr::sum(self.series(index, (from, to), |lowerer, _| lowerer.written(term))?)
            }
        })
    }

    pub fn written_relation(&mut self, left: &Tree, relation: Relation, right: &Tree) -> Outcome<Expr> {
        Ok(Expr::new(Kind::Written(Written::Relation(self.written(left)?, relation, self.written(right)?))))
    }

    fn all_written(&mut self, trees: &[Tree]) -> Outcome<Vec<Expr>> {
        trees.iter().map(|tree| self.written(tree)).collect()
    }

    fn written_label(&mut self, stem: &Name, indices: &[Tree]) -> Outcome<Expr> {
        let (name, rest) = self.constraint_name(stem, indices)?;
        self.written_components(Expr::symbol(&name), rest)
    }

    fn written_components(&mut self, base: Expr, indices: &[Tree]) -> Outcome<Expr> {
        indices.iter().try_fold(base, |base, index| {
            Ok(Expr::new(Kind::Written(Written::Index(base, Expr::number(self.whole(index)?)))))
        })
    }

    /// `·` and `×` bind more loosely than juxtaposition.
    fn written_product(&mut self, factors: &[(Link, Tree)]) -> Outcome<Expr> {
        let mut joined: Option<Expr> = None;
        for group in factors.chunk_by(|_, (link, _)| matches!(link, Link::Times | Link::Over)) {
            let mut parts = Vec::new();
            for (link, tree) in group {
                let part = self.written(tree)?;
                if *link == Link::Over {
                    parts = vec![Expr::product(parts) / part];
                } else {
                    parts.push(part);
                }
            }
            let right = Expr::product(parts);
            joined = Some(match (joined, group[0].0) {
                (None, _) => right,
                (Some(left), Link::Dot) => Expr::new(Kind::Written(Written::Dot(left, right))),
                (Some(left), _) => Expr::new(Kind::Written(Written::Cross(left, right))),
            });
        }
        Ok(joined.unwrap_or_else(|| Expr::number(1)))
    }
}
