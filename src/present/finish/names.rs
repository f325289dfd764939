//! Names for intermediates: the steps of an elimination, and the parts of a form that is too long.

use rustc_hash::FxHashMap;

use crate::expr::{Expr, Function, Kind, Name};
use crate::model::System;

/// A form of more symbols than this is hard to take in, and gets intermediates.
const LONGEST: usize = 56;
/// A form of more symbols than this makes use of the intermediates that there are.
const LONGEST_UNAIDED: usize = 36;
/// A part that saves fewer symbols is not worth looking up.
const SHORTEST_PART: usize = 8;

pub struct Names<'a> {
    system: &'a System,
    /// The letter in use for each that was suggested.
    letters: FxHashMap<&'static str, &'static str>,
    last_numbers: FxHashMap<&'static str, usize>,
    defined: FxHashMap<Expr, Expr>,
}

impl<'a> Names<'a> {
    pub fn new(system: &'a System) -> Self {
        Self {
            system,
            letters: FxHashMap::default(),
            last_numbers: FxHashMap::default(),
            defined: FxHashMap::default(),
        }
    }

    /// The same form always gets the same name.
    pub fn define(&mut self, form: Expr, letter: &'static str) -> Expr {
        if let Some(known) = self.defined.get(&form) {
            return known.clone();
        }
        let name = self.next(letter);
        self.define_as(form, name)
    }

    pub fn define_as(&mut self, form: Expr, name: Name) -> Expr {
        self.defined.entry(form.clone()).or_insert_with(|| Expr::new(Kind::Defined(name, form))).clone()
    }

    /// Numbers start from 1, since x₀ is an initial value.
    pub fn next(&mut self, suggested: &'static str) -> Name {
        let system = self.system;
        let letter = *self.letters.entry(suggested).or_insert_with(|| free_letter(system, suggested));
        let number = self.last_numbers.entry(letter).or_default();
        loop {
            *number += 1;
            let name = Name::subscripted(letter, *number);
            if !system.declares(&name) {
                return name;
            }
        }
    }

    /// Names sums in a long form: those that repeat, then denominators and the largest until it is short.
    pub fn shortened(&mut self, mut form: Expr) -> Expr {
        if form.symbols() <= LONGEST_UNAIDED {
            return form;
        }
        let allowed = LONGEST * form.components().len().min(2);
        let is_long = form.symbols() > allowed;
        loop {
            let mut parts = Vec::new();
            form.children().into_iter().for_each(|child| gather(child, &form, false, &mut parts));
            let mut uses: FxHashMap<&Expr, usize> = FxHashMap::default();
            parts.iter().for_each(|(part, _)| *uses.entry(part).or_default() += 1);
            let is_too_long = form.symbols() > allowed;
            let merit = |(part, is_below): &(Expr, bool)| {
                let (size, is_known) = (part.symbols(), self.defined.contains_key(part));
                let is_worthy = uses[part] * size >= SHORTEST_PART && (is_too_long || is_long && uses[part] > 1);
                (is_known || is_worthy).then_some((is_known, size <= LONGEST, (uses[part] - 1) * size, *is_below, size))
            };
            let best = parts.iter().filter_map(|part| Some((merit(part)?, part))).max_by_key(|(merit, _)| *merit);
            let Some((_, (part, is_below))) = best else { return form };
            let name = self.define(part.clone(), if *is_below { "D" } else { "S" });
            form = with_name(&form, part, &name);
        }
    }
}

/// The suggested letter unless the file uses it, when D₁ would look like one of the file's own.
fn free_letter(system: &System, suggested: &'static str) -> &'static str {
    let is_free = |letter: &&str| system.declared.iter().all(|name| name.stem() != *letter);
    [suggested, "H", "W", "Z", "Y", "U", "V", "J", "Γ", "Ξ"].into_iter().find(is_free).unwrap_or(suggested)
}

fn is_opaque(expr: &Expr) -> bool {
    matches!(expr.kind(), Kind::Named(..) | Kind::Defined(..))
}

/// Every sum but the angles, as often as it is printed and with whether it is below a line.
fn gather(expr: &Expr, parent: &Expr, is_below: bool, parts: &mut Vec<(Expr, bool)>) {
    let is_below = is_below || matches!(parent.kind(), Kind::Quotient(_, below) if below == expr);
    let is_sum = matches!(expr.kind(), Kind::Sum(_));
    if is_sum && !matches!(parent.kind(), Kind::Call(function, _) if *function != Function::Sqrt) {
        parts.push((expr.clone(), is_below));
    }
    for child in expr.children().into_iter().filter(|_| !is_opaque(expr)) {
        gather(child, expr, is_below && !is_sum, parts);
    }
}

fn with_name(form: &Expr, part: &Expr, name: &Expr) -> Expr {
    form.replace(|node| if node == part { Some(name.clone()) } else { is_opaque(node).then(|| node.clone()) })
}
