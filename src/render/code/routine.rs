//! One function: its arguments, the shared parts that it computes once, and what it returns.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Language;
use super::formula::Speller;
use crate::expr::{Expr, Kind, Name};
use crate::model::System;
use crate::render::identifier::{self, Scope};

pub struct Routine {
    pub name: String,
    /// Lines of its comment.
    pub remarks: Vec<String>,
    pub arguments: Vec<Argument>,
    /// Each local name with its formula.
    pub steps: Vec<(String, String)>,
    /// One for a scalar.
    pub outputs: Vec<String>,
}

#[derive(Clone)]
pub struct Argument {
    pub name: String,
    pub leaf: Expr,
    pub role: Role,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Role {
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

impl Role {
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
    pub fn callable(name: &Name, order: u32) -> Expr {
        Expr::new(Kind::Unspecified { name: name.clone(), order, argument: Expr::number(0) })
    }

    pub fn new(system: &System, leaf: &Expr, scope: &mut Scope) -> Self {
        let parameter = system.parameters.iter().find(|parameter| leaf.as_symbol() == Some(&parameter.name));
        let role = match (leaf.kind(), parameter) {
            (_, Some(parameter)) => Role::Parameter { positive: parameter.positive },
            (Kind::Time, _) => Role::Time,
            (Kind::Symbol(_), _) => Role::State,
            (Kind::Rate(of), _) if of.as_symbol().is_some() => Role::State,
            (Kind::Initial(_), _) => Role::Initial,
            (Kind::Unspecified { name, order, .. }, _) => Role::Function(name.clone(), *order),
            _ => Role::Named,
        };
        let wanted = match &role {
            Role::Function(name, 0) => identifier::of_name(name),
            Role::Function(name, 1) => identifier::of_name(name) + "_prime",
            Role::Function(name, order) => format!("{}_prime{order}", identifier::of_name(name)),
            _ => identifier::of_expr(leaf).unwrap_or_else(|| "value".to_owned()),
        };
        Self { name: scope.claim(wanted), leaf: leaf.clone(), role }
    }

    pub fn is_callable(&self) -> bool {
        matches!(self.role, Role::Function(..))
    }
}

impl Routine {
    pub fn new(
        name: String,
        remarks: Vec<String>,
        arguments: Vec<Argument>,
        outputs: &[Expr],
        (language, mut scope): (Language, Scope),
    ) -> Self {
        let names = arguments.iter().map(|argument| (argument.leaf.clone(), argument.name.clone())).collect();
        let mut speller = Speller { language, names };
        let (mut steps, mut unnamed) = (Vec::new(), 0);
        for node in shared(outputs, &speller.names) {
            let local = scope.claim(identifier::of_expr(node).unwrap_or_else(|| {
                unnamed += 1;
                format!("w{unnamed}")
            }));
            steps.push((local.clone(), speller.spell(node)));
            speller.names.insert(node.clone(), local);
        }
        Self { name, remarks, arguments, steps, outputs: outputs.iter().map(|output| speller.spell(output)).collect() }
    }

    /// The arguments of the equations of motion that stay the same along it.
    pub fn constants(&self) -> impl Iterator<Item = &Argument> {
        self.arguments.iter().filter(|argument| !matches!(argument.role, Role::Time | Role::State))
    }

    pub fn uses_time(&self) -> bool {
        self.arguments.iter().any(|argument| argument.role == Role::Time)
    }

    /// Whether one of its formulas calls this.
    pub fn calls(&self, function: &str) -> bool {
        let mut formulas = self.steps.iter().map(|step| &step.1).chain(&self.outputs);
        formulas
            .any(|formula| formula.split(|it: char| !it.is_ascii_alphanumeric() && it != '_').any(|it| it == function))
    }
}

/// The intermediates, and the parts that stand more than once, each after those that it uses.
fn shared<'a>(outputs: &'a [Expr], arguments: &FxHashMap<Expr, String>) -> Vec<&'a Expr> {
    let (mut uses, mut order, mut opened) = (FxHashMap::default(), Vec::new(), FxHashSet::default());
    let mut pending: Vec<(&Expr, bool)> = outputs.iter().rev().map(|output| (output, false)).collect();
    while let Some((node, is_done)) = pending.pop() {
        if is_done {
            order.push(node);
        } else if !arguments.contains_key(node) {
            *uses.entry(node).or_insert(0) += 1;
            if opened.insert(node) {
                pending.push((node, true));
                pending.extend(node.children().into_iter().rev().map(|child| (child, false)));
            }
        }
    }
    let is_idle = |node: &Expr| match node.kind() {
        Kind::Number(..) | Kind::Pi => true,
        Kind::Product(factors) => {
            matches!(&factors[..], [sign, name] if sign.is_integer(-1) && arguments.contains_key(name))
        }
        _ => *node == Expr::degree(),
    };
    order.retain(|node| matches!(node.kind(), Kind::Defined(..)) || (uses[node] > 1 && !is_idle(node)));
    order
}
