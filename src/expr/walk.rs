//! Walks over an expression that meet each shared subtree once.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Expr, Kind, Written};

impl Expr {
    /// The nodes directly below this one, the values of names included.
    pub fn children(&self) -> Vec<&Expr> {
        match self.kind() {
            Kind::Number(..) | Kind::Pi | Kind::Time | Kind::Symbol(_) => Vec::new(),
            Kind::Sum(all) | Kind::Product(all) | Kind::Call(_, all) | Kind::Vector(all) => all.iter().collect(),
            Kind::Quotient(a, b) | Kind::Power(a, b) | Kind::Partial { of: a, by: b, .. } => vec![a, b],
            Kind::Rate(a) | Kind::Initial(a) => vec![a],
            Kind::Named(_, a) | Kind::Defined(_, a) | Kind::Written(Written::Norm(a)) => vec![a],
            Kind::Unspecified { arguments, .. } => arguments.iter().collect(),
            Kind::Measurement(own) => vec![&own.si],
            Kind::Quantity(quantity, _) => quantity.exprs(),
            Kind::Written(Written::Call(_, all)) => all.iter().collect(),
            Kind::Written(Written::Where(of, all)) => [of].into_iter().chain(all).collect(),
            Kind::Written(
                Written::Dot(a, b) | Written::Cross(a, b) | Written::Index(a, b) | Written::Relation(a, _, b),
            ) => vec![a, b],
        }
    }

    /// The same node over other children.
    pub fn map_children(&self, mut map: impl FnMut(&Expr) -> Expr) -> Expr {
        let mut kind = self.kind().clone();
        let children: Vec<&mut Expr> = match &mut kind {
            Kind::Number(..) | Kind::Pi | Kind::Time | Kind::Symbol(_) => Vec::new(),
            Kind::Sum(all) | Kind::Product(all) | Kind::Call(_, all) | Kind::Vector(all) => all.iter_mut().collect(),
            Kind::Quotient(a, b) | Kind::Power(a, b) | Kind::Partial { of: a, by: b, .. } => vec![a, b],
            Kind::Rate(a) | Kind::Initial(a) => vec![a],
            Kind::Named(_, a) | Kind::Defined(_, a) | Kind::Written(Written::Norm(a)) => vec![a],
            Kind::Unspecified { arguments, .. } => arguments.iter_mut().collect(),
            Kind::Measurement(own) => vec![&mut own.si],
            Kind::Quantity(quantity, _) => quantity.exprs_mut(),
            Kind::Written(Written::Call(_, all)) => all.iter_mut().collect(),
            Kind::Written(Written::Where(of, all)) => [of].into_iter().chain(all).collect(),
            Kind::Written(
                Written::Dot(a, b) | Written::Cross(a, b) | Written::Index(a, b) | Written::Relation(a, _, b),
            ) => vec![a, b],
        };
        let mut changed = false;
        for child in children {
            let mapped = map(child);
            changed |= mapped != *child;
            *child = mapped;
        }
        if changed { Expr::new(kind) } else { self.clone() }
    }

    /// Every distinct node of these expressions, each after the nodes below it.
    pub fn nodes_of<'a>(roots: impl IntoIterator<Item = &'a Expr>) -> Vec<&'a Expr> {
        Self::nodes_below(&mut roots.into_iter())
    }

    fn nodes_below<'a>(roots: &mut dyn Iterator<Item = &'a Expr>) -> Vec<&'a Expr> {
        let mut seen = FxHashSet::default();
        let mut order = Vec::new();
        let mut stack: Vec<_> = roots.map(|root| (root, false)).collect();
        stack.reverse();
        while let Some((node, opened)) = stack.pop() {
            if opened {
                order.push(node);
            } else if seen.insert(node) {
                stack.push((node, true));
                stack.extend(node.children().into_iter().rev().map(|child| (child, false)));
            }
        }
        order
    }

    pub fn contains(&self, wanted: impl Fn(&Kind) -> bool) -> bool {
        fn contains(root: &Expr, wanted: &dyn Fn(&Kind) -> bool) -> bool {
            Expr::nodes_of([root]).into_iter().any(|node| wanted(node.kind()))
        }
        contains(self, &wanted)
    }

    /// Replaces the outermost nodes for which `replacement` has an answer.
    pub fn replace(&self, mut replacement: impl FnMut(&Expr) -> Option<Expr>) -> Expr {
        fn go(
            node: &Expr,
            replacement: &mut dyn FnMut(&Expr) -> Option<Expr>,
            done: &mut FxHashMap<Expr, Expr>,
        ) -> Expr {
            if let Some(known) = done.get(node) {
                return known.clone();
            }
            let new = replacement(node).unwrap_or_else(|| node.map_children(|child| go(child, replacement, done)));
            done.insert(node.clone(), new.clone());
            new
        }
        go(self, &mut replacement, &mut FxHashMap::default())
    }

    /// What is no product is its own one factor.
    pub fn factors(&self) -> Vec<Expr> {
        if let Kind::Product(all) = self.kind() { all.clone() } else { vec![self.clone()] }
    }

    /// The scalars of a result such as `m l (cos θ, sin θ) / 2`; a scalar gives itself, and a matrix goes by rows.
    pub fn components(&self) -> Vec<Expr> {
        match self.kind() {
            Kind::Vector(rows) if self.columns().is_some() => rows.iter().flat_map(Expr::components).collect(),
            Kind::Vector(components) => components.clone(),
            Kind::Sum(_) | Kind::Product(_) | Kind::Quotient(..) => {
                let parts: Vec<_> = self.children().into_iter().map(Expr::components).collect();
                let length = parts.iter().map(Vec::len).max().unwrap_or(1);
                let component = |i: usize| {
                    let mut parts = parts.iter();
                    self.map_children(|child| {
                        parts.next().map_or(child, |part| part.get(i).unwrap_or(&part[0])).clone()
                    })
                };
                (0..length).map(component).collect()
            }
            _ => vec![self.clone()],
        }
    }

    /// If it is a matrix, which is a vector of rows.
    pub fn columns(&self) -> Option<usize> {
        let Kind::Vector(rows) = self.kind() else { return None };
        if let Kind::Vector(row) = rows.first()?.kind() { Some(row.len()) } else { None }
    }

    /// The same with the entries of its vector in rows of this length.
    pub fn in_rows(&self, columns: usize) -> Expr {
        self.replace(|node| match node.kind() {
            Kind::Vector(all) => {
                Some(Expr::vector(all.chunks(columns).map(|row| Expr::vector(row.to_vec())).collect()))
            }
            _ => None,
        })
    }

    /// The size as printed: names, numbers and function applications, exponents included.
    /// Operators, signs and primes are free, and a named expression counts as its name.
    pub fn symbols(&self) -> usize {
        let below = || self.children().into_iter().map(Expr::symbols).sum::<usize>();
        match self.kind() {
            Kind::Number(value, super::Numeral::Fraction) if !value.is_integer() => 2,
            Kind::Number(..) | Kind::Pi | Kind::Time | Kind::Symbol(_) | Kind::Named(..) | Kind::Defined(..) => 1,
            Kind::Product(factors) if factors[0].is_integer(-1) => below() - 1,
            Kind::Call(..) | Kind::Unspecified { .. } | Kind::Quantity(..) | Kind::Written(Written::Call(..)) => {
                1 + below()
            }
            _ => below(),
        }
    }
}
