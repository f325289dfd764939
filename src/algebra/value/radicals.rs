//! The common root that √x and x^(1/3) are powers of.

use std::collections::BTreeMap;

use super::atom::Atom;
use super::fraction::Value;
use crate::algebra::polynomial::{Poly, Var};

/// Roots that would need a higher one in common stay apart.
const HIGHEST_DEGREE: u32 = 60;

impl Value {
    pub(super) fn in_common_roots(self) -> Self {
        let mut families: BTreeMap<Poly, Vec<(Var, u32)>> = BTreeMap::new();
        for var in self.vars() {
            if let Atom::Root(radicand, degree) = &*var.atom() {
                families.entry(radicand.clone()).or_default().push((var, *degree));
            }
        }
        let mut images = BTreeMap::new();
        for (radicand, members) in families.into_iter().filter(|(_, members)| members.len() > 1) {
            let widened = |all, own: &(Var, u32)| Some(num_integer::lcm(all, own.1)).filter(|it| *it <= HIGHEST_DEGREE);
            let Some(common) = members.iter().try_fold(1, widened) else { continue };
            let root = Self::from(Var::of(Atom::Root(radicand, common)));
            images.extend(members.into_iter().map(|(var, degree)| (var, root.pow(common / degree))));
        }
        if images.is_empty() {
            return self;
        }
        self.map_polys(|poly| poly.evaluate(|var| Ok(images.get(&var).cloned()))).unwrap_or(self)
    }
}
