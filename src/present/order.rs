//! The order in which a physicist writes the factors of a product.

use rustc_hash::FxHashMap;

use crate::algebra::Role;
use crate::expr::{Expr, Kind, Name, Quantity};
use crate::model::{Shape, System};

/// From left to right, after the number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Class {
    /// √2 and π.
    Number,
    /// As in μ m g.
    Friction,
    Mass,
    Inertia,
    /// As in m₁ (m₁ + m₂) g.
    MassSum,
    Gravity,
    Force,
    /// Of a spring or a damper.
    Stiffness,
    Parameter,
    ParameterSum,
    Time,
    Coordinate,
    Unspecified,
    Speed,
    Acceleration,
    Multiplier,
    Intermediate,
    Bracket,
    Root,
    Magnitude,
    Exponential,
    Wave,
    Function,
}

/// Within a class: the present before the start, Latin before Greek, capitals first, then as the file declares them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Seniority {
    initial: bool,
    greek: bool,
    small: bool,
    letter: Option<char>,
    declared: usize,
}

impl Seniority {
    /// By its letter, then by when it was found.
    pub fn of_step(letter: &str, number: u32) -> Self {
        Self { letter: letter.chars().next(), ..Self::numbered(number as usize) }
    }

    fn numbered(declared: usize) -> Self {
        Self { declared, ..Self::default() }
    }
}

/// What each name of a system stands for.
pub struct Roster(FxHashMap<Name, (Class, Seniority)>);

fn names(expr: &Expr) -> impl Iterator<Item = &Name> {
    Expr::nodes_of([expr]).into_iter().filter_map(Expr::as_symbol)
}

fn is_reaction(expr: &Expr) -> bool {
    expr.contains(|kind| matches!(kind, Kind::Quantity(Quantity::Multiplier(_))))
}

/// The names that are bare factors of a product, or lead the terms of a sum.
fn bare_factors(expr: &Expr) -> Vec<&Name> {
    match expr.kind() {
        Kind::Symbol(name) => vec![name],
        Kind::Product(factors) => factors.iter().flat_map(bare_factors).collect(),
        Kind::Quotient(above, _) => bare_factors(above),
        Kind::Sum(terms) => terms.iter().filter_map(|term| bare_factors(term).first().copied()).collect(),
        _ => Vec::new(),
    }
}

impl Roster {
    pub fn of(system: &System) -> Self {
        let mut roster = FxHashMap::default();
        for (declared, name) in system.parameters.iter().map(|parameter| &parameter.name).enumerate() {
            let greek = name.stem().starts_with(|letter| ('Α'..='ω').contains(&letter));
            let small = !name.stem().starts_with(char::is_uppercase);
            roster
                .insert(name.clone(), (Class::Parameter, Seniority { greek, small, ..Seniority::numbered(declared) }));
        }
        let mut classify = |name: &Name, class| {
            if let Some((own @ Class::Parameter, _)) = roster.get_mut(name) {
                *own = class;
            }
        };
        system.bodies.iter().flat_map(|body| names(&body.mass)).for_each(|name| classify(name, Class::Mass));
        for body in &system.bodies {
            let inertia = match &body.shape {
                Shape::Point => &[][..],
                Shape::Planar { inertia, .. } => std::slice::from_ref(inertia),
                Shape::Spatial { inertia, .. } => inertia,
            };
            inertia.iter().filter_map(Expr::as_symbol).for_each(|name| classify(name, Class::Inertia));
        }
        system.gravity.iter().flat_map(bare_factors).for_each(|name| classify(name, Class::Gravity));
        for component in system.loads.iter().flat_map(|load| &load.value) {
            match bare_factors(component)[..] {
                [name, ..] if is_reaction(component) || name.stem() == "μ" => classify(name, Class::Friction),
                [name] => classify(name, Class::Force),
                _ => {}
            }
        }
        for term in system.potential.iter().chain(&system.dissipation) {
            bare_factors(&term.value).into_iter().take(1).for_each(|name| classify(name, Class::Stiffness));
        }
        for (declared, coordinate) in system.state().iter().chain(&system.coordinates).enumerate() {
            roster.entry(coordinate.name.clone()).or_insert((Class::Coordinate, Seniority::numbered(declared)));
        }
        Self(roster)
    }

    pub fn place(&self, leaf: &Expr, role: Role) -> (Class, Seniority) {
        let mut named = leaf;
        while let Kind::Rate(inner) | Kind::Initial(inner) = named.kind() {
            named = inner;
        }
        let known = named.as_symbol().and_then(|name| self.0.get(name)).copied();
        let (own, seniority) = known.unwrap_or((Class::Parameter, Seniority::numbered(usize::MAX)));
        let class = match role {
            Role::Parameter if *leaf.kind() == Kind::Pi => Class::Number,
            Role::Parameter => own,
            Role::Time => Class::Time,
            Role::InitialCoordinate | Role::Coordinate => Class::Coordinate,
            Role::InitialSpeed | Role::Speed => Class::Speed,
            Role::Acceleration => Class::Acceleration,
            Role::Multiplier => Class::Multiplier,
        };
        (class, Seniority { initial: matches!(role, Role::InitialCoordinate | Role::InitialSpeed), ..seniority })
    }
}
