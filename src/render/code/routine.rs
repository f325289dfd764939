//! One function: its arguments, the shared parts that it computes once, and what it returns.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Language;
use super::argument::{Argument, ArgumentKind};
use super::formula::Speller;
use crate::expr::{Expr, Kind};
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
    pub shape: Shape,
}

pub enum Shape {
    /// A scalar or a vector.
    Plain,
    /// The same, out of the so many outputs of the routine that its one step calls.
    Part { of: usize },
    /// A symmetric matrix with so many rows, and then a vector; with a name for each.
    Dynamics { size: usize, names: [String; 2] },
}

impl Routine {
    /// The size is that of the mass matrix, if the outputs begin with one.
    pub fn new(
        name: String,
        remarks: Vec<String>,
        arguments: Vec<Argument>,
        (outputs, size): (&[Expr], Option<usize>),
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
        let shape = size.map_or(Shape::Plain, |size| Shape::Dynamics {
            size,
            names: ["mass_matrix", "forcing"].map(|own| scope.claim(own.into())),
        });
        Self {
            name,
            remarks,
            arguments,
            steps,
            shape,
            outputs: outputs.iter().map(|output| speller.spell(output)).collect(),
        }
    }

    /// The arguments of the equations of motion that stay the same along it.
    pub fn constants(&self) -> impl Iterator<Item = &Argument> {
        self.arguments.iter().filter(|argument| !matches!(argument.kind, ArgumentKind::Time | ArgumentKind::State))
    }

    pub fn uses_time(&self) -> bool {
        self.arguments.iter().any(|argument| argument.kind == ArgumentKind::Time)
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
            matches!(&factors[..], [sign, name] if sign.is_integer(-1) && (arguments.contains_key(name) || matches!(name.kind(), Kind::Defined(..))))
        }
        _ => *node == Expr::degree(),
    };
    order.retain(|node| matches!(node.kind(), Kind::Defined(..)) || (uses[node] > 1 && !is_idle(node)));
    order
}
