//! Letters for the quantities of the working, none of them taken by the file.

use rustc_hash::FxHashSet;

use crate::expr::quantity::Energy;
use crate::expr::{Expr, Kind, Name, Quantity, Written};
use crate::model::{Constraint, System};

pub struct Names {
    pub kinetic: Name,
    pub potential: Name,
    pub lagrangian: Name,
    /// For each constraint.
    pub functions: Vec<Name>,
    pub multipliers: Vec<Name>,
}

impl Names {
    pub fn new(system: &System) -> Self {
        let mut taken = FxHashSet::default();
        let mut for_constraints = |stem: &str| -> Vec<Name> {
            let name = |constraint| {
                let name = unused(stem, &subscript(constraint), |name| system.declares(name) || taken.contains(name));
                taken.insert(name.clone());
                name
            };
            system.constraints.iter().map(name).collect()
        };
        Self {
            functions: for_constraints("G"),
            multipliers: for_constraints("λ"),
            kinetic: letter_for(system, &Expr::quantity(Energy::Kinetic), "K", "kin"),
            potential: potential_letter(system),
            lagrangian: letter_for(system, &Expr::quantity(Energy::Lagrangian), "L", "tot"),
        }
    }

    /// The expression with these letters in place of the quantities.
    pub fn abbreviated(&self, expr: &Expr) -> Expr {
        expr.replace(|node| match node.kind() {
            Kind::Named(..) | Kind::Defined(..) => Some(node.clone()),
            Kind::Quantity(Quantity::Energy(Energy::Kinetic), _) => Some(Expr::symbol(&self.kinetic)),
            Kind::Quantity(Quantity::Energy(Energy::Potential), _) => Some(Expr::symbol(&self.potential)),
            kind => kind.as_multiplier().map(|row| Expr::symbol(&self.multipliers[row.index()])),
        })
    }
}

pub fn potential_letter(system: &System) -> Name {
    letter_for(system, &Expr::quantity(Energy::Potential), "U", "pot")
}

/// A letter with a body's or a coordinate's name below it.
pub fn letter_of(system: &System, stem: &str, owner: &Name) -> Name {
    unused(stem, &flat(owner), |name| system.declares(name))
}

/// The file's own name for this value, or else the usual letter if it is free, or else `E_kin` and the like.
pub fn letter_for(system: &System, value: &Expr, usual: &str, word: &str) -> Name {
    let means_it = |asked: &Expr| match asked.kind() {
        Kind::Named(_, inner) => inner == value,
        _ => asked == value,
    };
    let questions = system.questions.iter().filter(|question| question.given.0.is_empty() && means_it(&question.value));
    match questions.filter_map(|question| question.name.clone()).next() {
        Some(name) => name,
        None if !system.declares(&Name::new(usual)) => Name::new(usual),
        None => unused(usual, word, |name| system.declares(name)),
    }
}

/// How a file refers to the constraint: `rod`, or `roll[2]`.
pub fn reference(constraint: &Constraint) -> Expr {
    let indexed = |name, component: usize| Expr::new(Kind::Written(Written::Index(name, Expr::number(component))));
    constraint.component.into_iter().fold(Expr::symbol(&constraint.name), indexed)
}

fn unused(stem: &str, subscript: &str, is_taken: impl Fn(&Name) -> bool) -> Name {
    let mut subscript = subscript.to_owned();
    while is_taken(&Name::subscripted(stem, &subscript)) {
        subscript.push('c');
    }
    Name::subscripted(stem, subscript)
}

fn subscript(constraint: &Constraint) -> String {
    let name = flat(&constraint.name);
    match constraint.component {
        Some(component) if constraint.name.subscript().is_some() => format!("{name}c{component}"),
        Some(component) => format!("{name}{component}"),
        None => name,
    }
}

fn flat(name: &Name) -> String {
    format!("{}{}", name.stem(), name.subscript().unwrap_or_default())
}
