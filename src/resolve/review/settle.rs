//! Which doubts hold, once every named expression has been read.

use std::collections::BTreeMap;

use index_vec::IndexVec;
use rustc_hash::{FxHashMap, FxHashSet};

use super::suspicion::{Dependence, Doubt};
use crate::diagnostic::{Span, Warning};
use crate::expr::Name;
use crate::resolve::builtin::Builtin;
use crate::resolve::scope::Scope;
use crate::resolve::statement::Instance;
use crate::resolve::symbols::{InstanceId, Role, Symbols};
use crate::resolve::tree::{Node, Tree};
use crate::syntax::limits::{ERRORS, TERMS};

type Instances = IndexVec<InstanceId, Instance>;

pub fn settle(doubts: BTreeMap<Span, Doubt>, source: &str, symbols: &Symbols, instances: &Instances) -> Vec<Warning> {
    let scope = Scope { source, symbols, locals: Vec::new() };
    let (mut known, mut budget) = (FxHashMap::default(), TERMS.most);
    let mut holds = |dependence: &Dependence| {
        *known.entry(dependence.clone()).or_insert_with(|| depends(dependence, &scope, instances, &mut budget))
    };
    let standing = doubts.into_values().filter(|doubt| doubt.condition.as_ref().is_none_or(&mut holds)).take(ERRORS);
    let with_declaration = |Doubt { warning, about, .. }: Doubt| match about.map(|offset| symbols.at(offset)).as_deref()
    {
        Some([symbol]) if !symbol.span.contains(warning.span()) => {
            Warning(warning.0.label(symbol.span, format!("`{}` is {}", symbol.name, symbol.role.description())))
        }
        _ => warning,
    };
    standing.map(with_declaration).collect()
}

/// Follows the names in a definition, while the budget of nodes lasts.
fn depends(Dependence { of, on }: &Dependence, scope: &Scope, instances: &Instances, budget: &mut usize) -> bool {
    let definition = |name: &Name| instances[scope.role(name)?.definition()?].statement.value();
    let (mut open, mut seen): (Vec<&Tree>, _) = (Vec::from_iter(definition(of)), FxHashSet::default());
    while let Some(tree) = open.pop().filter(|_| *budget > 0) {
        *budget -= 1;
        let is_found = match (&tree.node, on) {
            (Node::Name(name), Some(on)) => name == on || name.stem() == on.stem() && scope.symbols.get(name).is_none(),
            (Node::Name(name), None) => scope.role(name).is_some_and(|role| {
                role.is_coordinate() || matches!(role, Role::Time | Role::Body(_) | Role::Frame(_))
            }),
            (Node::Builtin(Builtin::Quantity(_), _), None) => true,
            (Node::Initial(_), _) => continue,
            _ => false,
        };
        if is_found {
            return true;
        }
        if let Node::Name(name) = &tree.node
            && seen.insert(name)
        {
            open.extend(definition(name));
        }
        open.extend(tree.children());
    }
    false
}
