//! Names for intermediates: the steps of an elimination, and the parts of a form that is too long.

use rustc_hash::FxHashMap;

use crate::expr::{Expr, Kind, Name};
use crate::model::System;

/// A form of more symbols than this is hard to take in, and gets intermediates.
const LONGEST: usize = 64;
/// A shorter part is not worth looking up.
const SHORTEST_PART: usize = 8;

pub struct Names<'a> {
    system: &'a System,
    last_numbers: FxHashMap<&'static str, usize>,
    defined: FxHashMap<Expr, Expr>,
}

impl<'a> Names<'a> {
    pub fn new(system: &'a System) -> Self {
        Self { system, last_numbers: FxHashMap::default(), defined: FxHashMap::default() }
    }

    /// The same form always gets the same name. Numbers start from 1, since x₀ is an initial value.
    pub fn define(&mut self, form: Expr, letter: &'static str) -> Expr {
        if let Some(known) = self.defined.get(&form) {
            return known.clone();
        }
        let letter = self.free_letter(letter);
        let number = self.last_numbers.entry(letter).or_default();
        let name = loop {
            *number += 1;
            let name = Name::subscripted(letter, *number);
            if !self.system.declares(&name) {
                break name;
            }
        };
        self.defined.entry(form.clone()).or_insert(Expr::new(Kind::Defined(name, form))).clone()
    }

    /// The suggested letter unless the file uses it, when D₁ would look like one of the file's own.
    fn free_letter(&self, suggested: &'static str) -> &'static str {
        let is_free = |letter: &&str| self.system.declared.iter().all(|name| name.stem() != *letter);
        let unused = ["H", "W", "Z", "Y", "U", "V", "J", "Γ", "Ξ"].into_iter();
        let mut letters = [suggested].into_iter().chain(unused);
        letters.find(is_free).unwrap_or(suggested)
    }

    /// Names the sums in a long form until it is short: repeated ones, denominators, then the largest.
    pub fn shortened(&mut self, mut form: Expr) -> Expr {
        let allowed = LONGEST * form.components().len().min(2);
        while form.symbols() > allowed {
            let mut parts = Vec::new();
            form.children().into_iter().for_each(|child| gather(child, &form, false, &mut parts));
            let mut uses: FxHashMap<&Expr, usize> = FxHashMap::default();
            parts.iter().for_each(|(part, _)| *uses.entry(part).or_default() += 1);
            let merit = |(part, is_below): &&(Expr, bool)| {
                let size = part.symbols();
                let uses = uses[part] + usize::from(self.defined.contains_key(part));
                (size <= LONGEST, (uses - 1) * size, *is_below, size)
            };
            let worthy = parts.iter().filter(|(part, _)| part.symbols() >= SHORTEST_PART);
            let Some((part, is_below)) = worthy.max_by_key(merit).cloned() else { break };
            let name = self.define(part.clone(), if is_below { "D" } else { "S" });
            form = with_name(&form, &part, &name);
        }
        form
    }
}

fn is_opaque(expr: &Expr) -> bool {
    matches!(expr.kind(), Kind::Named(..) | Kind::Defined(..))
}

/// Every scalar sum as often as it is printed, with whether it is below a line.
fn gather(expr: &Expr, parent: &Expr, is_below: bool, parts: &mut Vec<(Expr, bool)>) {
    let is_below = is_below || matches!(parent.kind(), Kind::Quotient(_, below) if below == expr);
    let is_sum = matches!(expr.kind(), Kind::Sum(_));
    if is_sum {
        parts.push((expr.clone(), is_below));
    }
    for child in expr.children().into_iter().filter(|_| !is_opaque(expr)) {
        gather(child, expr, is_below && !is_sum, parts);
    }
}

fn with_name(form: &Expr, part: &Expr, name: &Expr) -> Expr {
    form.replace(|node| if node == part { Some(name.clone()) } else { is_opaque(node).then(|| node.clone()) })
}
