//! The order in which a physicist writes the factors of a product.

use rustc_hash::FxHashMap;

use crate::algebra::SymbolKind;
use crate::expr::{Expr, Kind, Name};
use crate::model::System;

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
    Trig,
    Function,
}

/// Within a class: the present before the start, Latin before Greek, capitals first, then as the file declares them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct NameOrder {
    initial: bool,
    greek: bool,
    small: bool,
    letter: Option<char>,
    declared: usize,
}

impl NameOrder {
    /// By its letter, then by when it was found.
    pub fn of_intermediate(letter: &str, number: u32) -> Self {
        Self { letter: letter.chars().next(), ..Self::numbered(number as usize) }
    }

    fn numbered(declared: usize) -> Self {
        Self { declared, ..Self::default() }
    }
}

/// What each name of a system stands for.
pub struct NameClasses(FxHashMap<Name, (Class, NameOrder)>);

fn names(expr: &Expr) -> impl Iterator<Item = &Name> {
    Expr::nodes_of([expr]).into_iter().filter_map(Expr::as_symbol)
}

fn is_reaction(expr: &Expr) -> bool {
    expr.contains(|kind| kind.as_multiplier().is_some())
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

impl NameClasses {
    pub fn of(system: &System) -> Self {
        let mut classes = FxHashMap::default();
        for (declared, name) in system.parameters.iter().map(|parameter| &parameter.name).enumerate() {
            let greek = name.stem().starts_with(|letter| ('Α'..='ω').contains(&letter));
            let small = !name.stem().starts_with(char::is_uppercase);
            classes
                .insert(name.clone(), (Class::Parameter, NameOrder { greek, small, ..NameOrder::numbered(declared) }));
        }
        let mut classify = |name: &Name, class| {
            if let Some((own @ Class::Parameter, _)) = classes.get_mut(name) {
                *own = class;
            }
        };
        system.bodies.iter().flat_map(|body| names(&body.mass)).for_each(|name| classify(name, Class::Mass));
        for body in &system.bodies {
            let inertia = body.shape.moments();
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
            classes.entry(coordinate.name.clone()).or_insert((Class::Coordinate, NameOrder::numbered(declared)));
        }
        Self(classes)
    }

    pub fn class_of(&self, symbol: &Expr, kind: SymbolKind) -> (Class, NameOrder) {
        let mut named = symbol;
        while let Kind::Rate(inner) | Kind::Initial(inner) = named.kind() {
            named = inner;
        }
        let known = named.as_symbol().and_then(|name| self.0.get(name)).copied();
        let (own, name_order) = known.unwrap_or((Class::Parameter, NameOrder::numbered(usize::MAX)));
        let class = match kind {
            SymbolKind::Parameter if *symbol.kind() == Kind::Pi => Class::Number,
            SymbolKind::Parameter => own,
            SymbolKind::Time => Class::Time,
            SymbolKind::InitialCoordinate | SymbolKind::Coordinate => Class::Coordinate,
            SymbolKind::InitialSpeed | SymbolKind::Speed => Class::Speed,
            SymbolKind::Acceleration => Class::Acceleration,
            SymbolKind::Multiplier => Class::Multiplier,
        };
        (
            class,
            NameOrder {
                initial: matches!(kind, SymbolKind::InitialCoordinate | SymbolKind::InitialSpeed),
                ..name_order
            },
        )
    }
}
