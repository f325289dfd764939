//! Gives each atom its letter, which takes a search of its own for what is inside it.

use super::cheapest::Search;
use crate::algebra::{Atom, Definite, Poly, Trig, Value, Var};
use crate::expr::{Expr, Function, Kind};
use crate::present::parts::{Angle, Base, Class, LetterKind, NameOrder, Product, placeholder, root, sine_and_cosine};

impl Search {
    /// The value as a product, with a letter for each of its atoms.
    pub fn product_of_value(&mut self, value: &Value) -> Product {
        let polys = [value.numerator()].into_iter().chain(value.denominator().iter().map(|(factor, _)| factor));
        polys.flat_map(Poly::vars).for_each(|var| self.add_letter(var));
        self.rewriter.product_of_value(value)
    }

    pub fn add_letter(&mut self, var: Var) {
        if self.rewriter.letters.has(var) {
            return;
        }
        // What is inside an intermediate is searched only if a chosen form uses it.
        let inside: Vec<_> =
            var.atom().arguments().iter().filter(|_| !var.is_intermediate()).flat_map(Value::vars).collect();
        inside.iter().for_each(|inner| self.add_letter(*inner));
        match &*var.atom() {
            Atom::Symbol(expr, kind) => {
                let (class, name_order) = self.rewriter.letters.classes.class_of(expr, *kind);
                self.rewriter.letters.add_symbol(var, expr.clone(), class, name_order);
            }
            Atom::Intermediate(_, letter) => {
                let name_order = NameOrder::of_intermediate(letter, var.number());
                self.rewriter.letters.add_symbol(var, placeholder(var.number()), Class::Intermediate, name_order);
            }
            Atom::Trig(Trig::Exp, exponent) => {
                let expr = self.exponential(&exponent.value());
                self.rewriter.letters.add(
                    var,
                    expr,
                    Class::Exponential,
                    &inside,
                    LetterKind::Exponential(exponent.value()),
                );
            }
            Atom::Trig(trig, angle) => {
                let (expr, circular) = (self.expr(&angle.value()), trig.is_circular());
                let [sine, cosine] = sine_and_cosine(circular).map(|trig| Var::of(Atom::Trig(trig, angle.clone())));
                self.rewriter.letters.add_angle(Angle { value: angle.value(), expr, circular, sine, cosine });
            }
            Atom::Root(poly, degree) => {
                let (radicand, is_definite) =
                    (self.rewriter.factored(poly), poly.definite(&self.assumed).is_some_and(Definite::is_strict));
                if let [(Base::Sum(sum), 1)] = *radicand.powers() {
                    self.rewriter.sums.learn_sign(sum, radicand.number.is_negative());
                }
                let class = if poly.as_constant().is_some() { Class::Number } else { Class::Root };
                let expr = root(self.written(&radicand), *degree);
                self.rewriter.letters.add(
                    var,
                    expr,
                    class,
                    &inside,
                    LetterKind::Root { radicand, degree: *degree, is_definite },
                );
            }
            Atom::Sign(poly) => {
                let argument = self.rewriter.factored(poly);
                let expr = Expr::call(Function::Sign, self.written(&argument));
                self.rewriter.letters.add(var, expr, Class::Magnitude, &inside, LetterKind::Sign(argument));
            }
            Atom::Inverse(function, arguments) => {
                let expr = Expr::new(Kind::Call(*function, arguments.iter().map(|own| self.expr(own)).collect()));
                self.rewriter.letters.add(var, expr, Class::Function, &inside, LetterKind::Plain);
            }
            Atom::Unspecified { name, orders, arguments } => {
                let arguments = arguments.iter().map(|own| self.expr(own)).collect();
                let kind = Kind::Unspecified { name: name.clone(), orders: orders.clone(), arguments };
                self.rewriter.letters.add(var, Expr::new(kind), Class::Unspecified, &inside, LetterKind::Plain);
            }
        }
    }
}
