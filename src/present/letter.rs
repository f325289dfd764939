//! Letters: the atoms of the algebra, and those that the search adds, such as tan θ and cos(θ₁ − θ₂).

use std::rc::Rc;

use super::cost::{DRIVER, FAR_MULTIPLE, MULTIPLE_ANGLE, SYMBOL};
use super::order::{Class, Seniority};
use super::product::{Base, Product};
use super::search::Search;
use crate::algebra::{Atom, Definite, Ratio, Role, Scaled, Value, Var, Wave};
use crate::expr::{Expr, Function, Kind, Name};

pub struct Letter {
    pub expr: Expr,
    pub cost: u32,
    pub place: Place,
    /// Whether it has a coordinate, a speed or time in it, at present or at the start.
    pub varies: bool,
    pub nature: Nature,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub class: Class,
    pub within: Rank,
    /// Sine stands before cosine by the order of the functions.
    expr: Expr,
}

/// A name's place within its class. A function's is that of the first name in its argument.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank {
    names_inside: usize,
    class_inside: Option<Class>,
    pub seniority: Seniority,
}

pub enum Nature {
    Plain,
    Wave(Rc<Angle>),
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
fn placeholder(number: u32) -> Expr {
    Expr::symbol(&Name::subscripted("#", number))
}

impl Search {
    pub fn letter(&mut self, var: Var) -> Rc<Letter> {
        if let Some(known) = self.letters.get(&var) {
            return known.clone();
        }
        let inside = var.atom().arguments();
        match &*var.atom() {
            Atom::Leaf(expr, role) => {
                let (class, seniority) = self.roster.place(expr, *role);
                self.add_leaf(var, expr.clone(), class, seniority);
            }
            Atom::Held(_, letter) => {
                let seniority = Seniority::of_step(letter, var.number());
                self.add_leaf(var, placeholder(var.number()), Class::Intermediate, seniority);
            }
            Atom::Wave(Wave::Exp, exponent) => {
                let expr = self.exponential(&exponent.value());
                self.add(var, expr, Class::Exponential, &inside, Nature::Exponential(exponent.value()));
            }
            Atom::Wave(wave, angle) => self.add_waves(angle, wave.is_circular()),
            Atom::Root(poly, degree) => {
                let (radicand, is_definite) = (self.factored(poly), poly.definite().is_some_and(Definite::is_strict));
                if let [(Base::Sum(sum), 1)] = *radicand.powers() {
                    self.sums[sum.0].is_negative = Some(radicand.number.is_negative());
                }
                let class = if poly.as_constant().is_some() { Class::Number } else { Class::Root };
                let expr = root(self.written(&radicand), *degree);
                self.add(var, expr, class, &inside, Nature::Root { radicand, degree: *degree, is_definite });
            }
            Atom::Sign(poly) => {
                let argument = self.factored(poly);
                let expr = Expr::call(Function::Sign, self.written(&argument));
                self.add(var, expr, Class::Magnitude, &inside, Nature::Sign(argument));
            }
            Atom::Inverse(function, arguments) => {
                let expr = Expr::new(Kind::Call(*function, arguments.iter().map(|own| self.expr(own)).collect()));
                self.add(var, expr, Class::Function, &inside, Nature::Plain);
            }
            Atom::Unspecified { name, order, argument } => {
                let kind = Kind::Unspecified { name: name.clone(), order: *order, argument: self.expr(argument) };
                self.add(var, Expr::new(kind), Class::Unspecified, &inside, Nature::Plain);
            }
        }
        self.letters[&var].clone()
    }

    fn add_leaf(&mut self, var: Var, expr: Expr, class: Class, seniority: Seniority) {
        let drives = matches!(class, Class::Gravity | Class::Force | Class::Speed | Class::Acceleration);
        let letter = Letter {
            cost: SYMBOL + if drives { DRIVER } else { 0 },
            place: Place { class, within: Rank { seniority, ..Rank::default() }, expr: expr.clone() },
            varies: var.role() != Role::Parameter,
            nature: Nature::Plain,
            expr: expr.clone(),
        };
        self.leaves.insert(expr, var);
        self.letters.insert(var, Rc::new(letter));
    }

    fn add(&mut self, var: Var, expr: Expr, class: Class, inside: &[Value], nature: Nature) {
        let inner: Vec<_> = inside.iter().flat_map(Value::vars).map(|var| self.letter(var)).collect();
        self.add_over(var, expr, class, &inner, nature);
    }

    fn add_over(&mut self, var: Var, expr: Expr, class: Class, inner: &[Rc<Letter>], nature: Nature) {
        let varies = inner.iter().any(|letter| letter.varies);
        let first = inner.iter().filter(|letter| letter.varies == varies).map(|letter| &letter.place).min();
        let within = Rank {
            names_inside: inner.len(),
            class_inside: first.map(|place| place.class),
            seniority: first.map_or_else(Seniority::default, |place| place.within.seniority),
        };
        let for_multiples = if let Nature::Wave(angle) = &nature { cost_of_multiples(&angle.value) } else { 0 };
        let cost = SYMBOL * expr.symbols() as u32 + for_multiples;
        let place = Place { class, within, expr: expr.clone() };
        self.letters.insert(var, Rc::new(Letter { expr, cost, place, varies, nature }));
    }

    /// A letter that prints as this expression, which is a function of these letters.
    pub fn compound(&mut self, expr: Expr, class: Class, inner: &[Var]) -> Var {
        let var = Var::leaf(expr.clone(), Role::Parameter);
        if !self.letters.contains_key(&var) {
            let inner: Vec<_> = inner.iter().map(|&var| self.letter(var)).collect();
            self.add_over(var, expr, class, &inner, Nature::Plain);
        }
        var
    }

    fn add_waves(&mut self, angle: &Scaled, circular: bool) {
        let expr = self.expr(&angle.value());
        let [sine, cosine] = waves(circular).map(|wave| Var::of(Atom::Wave(wave, angle.clone())));
        self.add_angle(Angle { value: angle.value(), expr, circular, sine, cosine });
    }

    fn add_angle(&mut self, angle: Angle) -> Rc<Angle> {
        let angle = Rc::new(angle);
        for (wave, var) in waves(angle.circular).into_iter().zip([angle.sine, angle.cosine]) {
            let expr = Expr::call(wave.function(), angle.expr.clone());
            self.add(var, expr, Class::Wave, std::slice::from_ref(&angle.value), Nature::Wave(angle.clone()));
        }
        self.angles.insert((angle.circular, angle.value.clone()), angle.clone());
        angle
    }

    /// Any argument as one angle, though the algebra would split it or relate it to another.
    pub fn angle(&mut self, value: Value, circular: bool) -> Rc<Angle> {
        if let Some(known) = self.angles.get(&(circular, value.clone())) {
            return known.clone();
        }
        let expr = self.expr(&value);
        let leaf = |wave: Wave| Var::leaf(Expr::call(wave.function(), expr.clone()), Role::Parameter);
        let [sine, cosine] = waves(circular).map(leaf);
        self.add_angle(Angle { value, expr, circular, sine, cosine })
    }

    pub fn doubled(&mut self, angle: &Angle) -> Rc<Angle> {
        self.angle(angle.value.scaled(&Ratio::from(2)), angle.circular)
    }

    pub fn angle_of(&mut self, var: Var) -> Option<Rc<Angle>> {
        match &self.letter(var).nature {
            Nature::Wave(angle) => Some(angle.clone()),
            _ => None,
        }
    }

    /// The angles of these letters, each once, in the order in which they are written.
    pub fn angles_of(&mut self, vars: impl IntoIterator<Item = Var>) -> Vec<Rc<Angle>> {
        let mut angles: Vec<_> = vars.into_iter().filter_map(|var| self.angle_of(var)).collect();
        angles.sort_by(|a, b| self.letters[&a.sine].place.cmp(&self.letters[&b.sine].place));
        angles.dedup_by_key(|angle| angle.sine);
        angles
    }
}

fn waves(circular: bool) -> [Wave; 2] {
    if circular { [Wave::Sin, Wave::Cos] } else { [Wave::Sinh, Wave::Cosh] }
}

fn cost_of_multiples(angle: &Value) -> u32 {
    let terms = angle.numerator().terms();
    match terms.iter().map(|(_, coefficient)| Ratio::from(coefficient.abs().numerator())).max() {
        _ if terms.iter().all(|(_, coefficient)| coefficient.abs().is_one()) => 0,
        Some(multiple) if multiple > 2 || multiple == 2 && terms.len() > 1 => FAR_MULTIPLE,
        _ => MULTIPLE_ANGLE,
    }
}

pub fn root(radicand: Expr, degree: u32) -> Expr {
    if degree == 2 { Expr::call(Function::Sqrt, radicand) } else { radicand.pow(Expr::number((1, degree))) }
}
