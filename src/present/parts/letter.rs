//! Letters: the atoms of the algebra, and those that the search adds, such as tan θ and cos(θ₁ − θ₂).

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::cost::{FAR_MULTIPLE, MULTIPLE_ANGLE, SPEED_OR_FORCE, SYMBOL};
use super::order::{Class, NameClasses, NameOrder};
use super::product::Product;
use crate::algebra::{SymbolKind, Trig, Value, Var};
use crate::expr::{Expr, Function, Kind, Name};

pub struct Letter {
    pub expr: Expr,
    pub cost: u32,
    pub key: SortKey,
    /// Whether it has a coordinate, a speed or time in it, at present or at the start.
    pub varies: bool,
    pub kind: LetterKind,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct SortKey {
    pub class: Class,
    pub within: OrderInClass,
    /// Sine stands before cosine by the order of the functions.
    expr: Expr,
}

/// A name's rank within its class. A function's is that of the first name in its argument.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct OrderInClass {
    names_inside: usize,
    class_inside: Option<Class>,
    pub name_order: NameOrder,
}

pub enum LetterKind {
    Plain,
    Trig(Rc<Angle>),
    Root { radicand: Product, degree: u32, is_definite: bool },
    Sign(Product),
    Exponential(Value),
}

/// An argument with its sine and cosine, circular or hyperbolic.
pub struct Angle {
    pub value: Value,
    pub expr: Expr,
    pub circular: bool,
    pub sine: Var,
    pub cosine: Var,
}

/// Stands for an intermediate until a form that uses it has been chosen. No file can spell it.
pub fn placeholder(number: u32) -> Expr {
    Expr::symbol(&Name::subscripted("#", number))
}

/// The letters met so far.
pub struct Letters {
    pub classes: Rc<NameClasses>,
    letters: FxHashMap<Var, Rc<Letter>>,
    /// The atom behind each name that a written form can hold.
    pub symbols: FxHashMap<Expr, Var>,
    angles: FxHashMap<(bool, Value), Rc<Angle>>,
}

impl Letters {
    pub fn new(classes: Rc<NameClasses>) -> Self {
        Self { classes, letters: FxHashMap::default(), symbols: FxHashMap::default(), angles: FxHashMap::default() }
    }

    pub fn has(&self, var: Var) -> bool {
        self.letters.contains_key(&var)
    }

    /// It must have been added.
    pub fn get(&self, var: Var) -> Rc<Letter> {
        self.letters[&var].clone()
    }

    pub fn angle(&self, value: &Value, circular: bool) -> Option<Rc<Angle>> {
        self.angles.get(&(circular, value.clone())).cloned()
    }

    pub fn add_symbol(&mut self, var: Var, expr: Expr, class: Class, name_order: NameOrder) {
        let is_collected_by = matches!(class, Class::Gravity | Class::Force | Class::Speed | Class::Acceleration);
        let letter = Letter {
            cost: SYMBOL + if is_collected_by { SPEED_OR_FORCE } else { 0 },
            key: SortKey { class, within: OrderInClass { name_order, ..OrderInClass::default() }, expr: expr.clone() },
            varies: var.varies(),
            kind: LetterKind::Plain,
            expr: expr.clone(),
        };
        self.symbols.insert(expr, var);
        self.letters.insert(var, Rc::new(letter));
    }

    /// A function of the letters `inner`.
    pub fn add(&mut self, var: Var, expr: Expr, class: Class, inner: &[Var], kind: LetterKind) {
        let inner: Vec<_> = inner.iter().filter_map(|var| self.letters.get(var)).collect();
        let varies = inner.iter().any(|letter| letter.varies);
        let first = inner.iter().filter(|letter| letter.varies == varies).map(|letter| &letter.key).min();
        let within = OrderInClass {
            names_inside: inner.len(),
            class_inside: first.map(|key| key.class),
            name_order: first.map_or_else(NameOrder::default, |key| key.within.name_order),
        };
        let for_multiples = if let LetterKind::Trig(angle) = &kind { cost_of_multiples(&angle.value) } else { 0 };
        let cost = SYMBOL * expr.symbols() as u32 + for_multiples;
        let key = SortKey { class, within, expr: expr.clone() };
        self.letters.insert(var, Rc::new(Letter { expr, cost, key, varies, kind }));
    }

    /// A letter that prints as this expression, which is a function of these letters.
    pub fn compound(&mut self, expr: Expr, class: Class, inner: &[Var]) -> Var {
        let var = Var::symbol(expr.clone(), SymbolKind::Parameter);
        if !self.letters.contains_key(&var) {
            self.add(var, expr, class, inner, LetterKind::Plain);
        }
        var
    }

    pub fn add_angle(&mut self, angle: Angle) -> Rc<Angle> {
        let angle = Rc::new(Angle { expr: with_phase_last(&angle.expr), ..angle });
        for (trig, var) in sine_and_cosine(angle.circular).into_iter().zip([angle.sine, angle.cosine]) {
            let expr = Expr::call(trig.function(), angle.expr.clone());
            self.add(var, expr, Class::Trig, &angle.value.vars(), LetterKind::Trig(angle.clone()));
        }
        self.angles.insert((angle.circular, angle.value.clone()), angle.clone());
        angle
    }

    pub fn angle_of(&self, var: Var) -> Option<Rc<Angle>> {
        match &self.get(var).kind {
            LetterKind::Trig(angle) => Some(angle.clone()),
            _ => None,
        }
    }

    /// The angles of these letters, each once, in the order in which they are written.
    pub fn angles_of(&self, vars: impl IntoIterator<Item = Var>) -> Vec<Rc<Angle>> {
        let mut angles: Vec<_> = vars.into_iter().filter_map(|var| self.angle_of(var)).collect();
        angles.sort_by(|a, b| self.letters[&a.sine].key.cmp(&self.letters[&b.sine].key));
        angles.dedup_by_key(|angle| angle.sine);
        angles
    }
}

pub fn sine_and_cosine(circular: bool) -> [Trig; 2] {
    if circular { [Trig::Sin, Trig::Cos] } else { [Trig::Sinh, Trig::Cosh] }
}

/// θ + π/4, though a constant leads any other sum.
fn with_phase_last(angle: &Expr) -> Expr {
    let is_number = |term: &Expr| !term.contains(|kind| matches!(kind, Kind::Symbol(_) | Kind::Time));
    match angle.kind() {
        Kind::Sum(terms) if is_number(&terms[0]) && !is_number(&terms[1]) && !terms[1].has_minus() => {
            Expr::sum(terms[1..].iter().chain(&terms[..1]).cloned())
        }
        _ => angle.clone(),
    }
}

fn cost_of_multiples(angle: &Value) -> u32 {
    let terms = angle.numerator().terms();
    match terms.iter().map(|(_, coefficient)| coefficient.abs().numerator()).max() {
        _ if terms.iter().all(|(_, coefficient)| coefficient.abs().is_one()) => 0,
        Some(multiple) if multiple > 2.into() || multiple == 2.into() && terms.len() > 1 => FAR_MULTIPLE,
        _ => MULTIPLE_ANGLE,
    }
}

pub fn root(radicand: Expr, degree: u32) -> Expr {
    if degree == 2 { Expr::call(Function::Sqrt, radicand) } else { radicand.pow(Expr::number((1, degree))) }
}
