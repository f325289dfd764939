//! The arguments of exported functions.

use crate::expr::{Expr, Kind, Name};
use crate::model::Parameter;
use crate::render::identifier::{self, Scope};

#[derive(Clone)]
pub struct Argument {
    pub name: String,
    pub leaf: Expr,
    pub kind: ArgumentKind,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ArgumentKind {
    Time,
    /// A coordinate or a speed.
    State,
    /// An expression from the list after `in`.
    Named,
    Initial,
    Parameter {
        positive: bool,
    },
    /// The derivative of this order of a function that the file leaves open.
    Function(Name, u32),
}

impl ArgumentKind {
    pub fn rank(&self) -> u8 {
        match self {
            Self::Time => 0,
            Self::State => 1,
            Self::Named => 2,
            Self::Initial => 3,
            Self::Parameter { .. } => 4,
            Self::Function(..) => 5,
        }
    }
}

impl Argument {
    /// What stands for a function or a derivative of it, whatever it is applied to.
    pub fn callable(name: &Name, orders: &[u32]) -> Expr {
        Expr::new(Kind::Unspecified {
            name: name.clone(),
            orders: orders.to_vec(),
            arguments: vec![Expr::number(0); orders.len()],
        })
    }

    pub fn new(leaf: &Expr, parameter: Option<&Parameter>, is_speed: bool, scope: &mut Scope) -> Self {
        let kind = match (leaf.kind(), parameter) {
            _ if is_speed => ArgumentKind::State,
            (_, Some(parameter)) => ArgumentKind::Parameter { positive: parameter.positive },
            (Kind::Time, _) => ArgumentKind::Time,
            (Kind::Symbol(_), _) => ArgumentKind::State,
            (Kind::Rate(of), _) if of.as_symbol().is_some() => ArgumentKind::State,
            (Kind::Initial(_), _) => ArgumentKind::Initial,
            (Kind::Unspecified { name, orders, .. }, _) => ArgumentKind::Function(name.clone(), orders[0]),
            _ => ArgumentKind::Named,
        };
        let wanted = match &kind {
            ArgumentKind::Function(name, 0) => identifier::of_name(name),
            ArgumentKind::Function(name, 1) => identifier::of_name(name) + "_prime",
            ArgumentKind::Function(name, order) => format!("{}_prime{order}", identifier::of_name(name)),
            _ => identifier::of_expr(leaf).unwrap_or_else(|| "value".to_owned()),
        };
        Self { name: scope.claim(wanted), leaf: leaf.clone(), kind }
    }

    pub fn is_callable(&self) -> bool {
        matches!(self.kind, ArgumentKind::Function(..))
    }
}
