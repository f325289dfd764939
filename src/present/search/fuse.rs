//! Factors of one product that are written as one: tan θ, sin 2θ, √(g/l), |x| and exp(a − b).

use std::collections::BTreeMap;

use super::cheapest::Search;
use crate::algebra::{Atom, Poly, Ratio, Value, Var};
use crate::expr::{Expr, Function};
use crate::present::parts::{Base, Class, LetterKind, Product, root};

impl Search {
    pub fn fused(&mut self, product: &Product) -> Product {
        let mut fused = product.clone();
        let (mut roots, mut exponentials) = (Vec::new(), Vec::new());
        for (var, exponent) in product.letters() {
            match &self.rewriter.letters.get(var).kind {
                LetterKind::Plain => {}
                LetterKind::Trig(angle) if angle.sine == var => fused = self.with_tangent(fused, var, exponent),
                LetterKind::Trig(_) => {}
                LetterKind::Root { .. } => roots.push(var),
                LetterKind::Sign(argument) if exponent == 1 => fused = self.with_magnitude(fused, var, argument),
                LetterKind::Sign(_) => {}
                LetterKind::Exponential(argument) => exponentials.push((var, argument.scaled(&exponent.into()))),
            }
        }
        if !roots.is_empty() {
            fused = self.with_roots(fused, &roots);
        }
        if exponentials.is_empty() { fused } else { self.with_exponentials(fused, exponentials) }
    }

    /// The letters of a product, and those of its sums.
    fn vars_in(&self, product: &Product) -> Vec<Var> {
        let in_sums = product.sums().flat_map(|(sum, _)| self.rewriter.sums[sum].vars.iter().copied());
        product.letters().map(|(var, _)| var).chain(in_sums).collect()
    }

    fn with_tangent(&mut self, product: Product, sine: Var, sines: i32) -> Product {
        let Some(angle) = self.rewriter.letters.angle_of(sine) else { return product };
        let (sine, cosine) = (Base::Letter(sine), Base::Letter(angle.cosine));
        let cosines = product.exponent(cosine);
        let is_even = |whole: Ratio| (&whole / &Ratio::from(2)).is_integer();
        let (function, power) = match (sines, cosines) {
            (1, 1) if angle.is_half() || is_even(product.number.numerator()) => {
                let double = Base::Letter(self.rewriter.doubled(&angle).sine);
                return product.without(sine).without(cosine).with(double, 1).scaled(&Ratio::new(1, 2));
            }
            (2, -1) => (Function::Tan, 1),
            _ if sines != -cosines => return product,
            (1.., _) => (Function::Tan, sines),
            _ => (Function::Cot, cosines),
        };
        let turns = if function == Function::Tan { power } else { -power };
        let (function, power) = if angle.circular { (function, power) } else { (Function::Tanh, turns) };
        let tangent =
            self.rewriter.letters.compound(Expr::call(function, angle.expr.clone()), Class::Trig, &angle.value.vars());
        product.with(sine, -turns).with(cosine, turns).with(Base::Letter(tangent), power)
    }

    /// sign(x) x is |x|, and sign(x) / x is 1 / |x|.
    fn with_magnitude(&mut self, product: Product, sign: Var, argument: &Product) -> Product {
        let [(base, 1)] = *argument.powers() else { return product };
        let power = match product.exponent(base) {
            own if own % 2 != 0 => own,
            2 => 1,
            _ => return product,
        };
        let best = self.best(argument);
        let expr = Expr::call(Function::Abs, self.typesetter().write_either_way(&best.open));
        let inner = self.vars_in(argument);
        let magnitude = self.rewriter.letters.compound(expr, Class::Magnitude, &inner);
        product.without(Base::Letter(sign)).times_power(argument, -power).with(Base::Letter(magnitude), power)
    }

    /// Puts each root on the side of the line where its radicand is, and square roots under one sign.
    fn with_roots(&mut self, mut product: Product, roots: &[Var]) -> Product {
        let mut joined: Vec<(Product, i32)> = Vec::new();
        let mut has_open_sign = false;
        for &var in roots {
            let letter = self.rewriter.letters.get(var);
            let LetterKind::Root { radicand, degree, is_definite } = &letter.kind else { continue };
            let (own, degree) = (product.exponent(Base::Letter(var)), *degree as i32);
            let whole = whole_powers(&product, radicand, roots.len() > 1);
            let total = own + whole * degree;
            let outer =
                |product: &Product, times| product.clone().without(Base::Letter(var)).times_power(radicand, times);
            let is_sum = radicand.sums().next().is_some();
            if total % degree == 0 {
                product = outer(&product, total / degree - whole);
            } else if degree == 2 && (total.abs() == 1 || !is_sum) && (*is_definite || !has_open_sign) {
                has_open_sign |= !is_definite;
                product = outer(&product, total / 2 - whole);
                joined.push((radicand.clone(), total.signum()));
            } else {
                let exponent = Expr::number((total.abs(), degree));
                let expr = match total.abs() {
                    1 => root(self.written(radicand), degree as u32),
                    _ => self.written(radicand).pow(exponent),
                };
                let inner = self.vars_in(radicand);
                let power = self.rewriter.letters.compound(expr, Class::Root, &inner);
                product = outer(&product, -whole).with(Base::Letter(power), total.signum());
            }
        }
        let Some(side) = joined.iter().map(|(_, side)| *side).max() else { return product };
        let radicand = joined.iter().fold(Product::one(), |all, (own, power)| all.times_power(own, power * side));
        let class = if radicand.powers().is_empty() { Class::Number } else { Class::Root };
        let expr = root(self.written(&radicand), 2);
        let inner = self.vars_in(&radicand);
        product.with(Base::Letter(self.rewriter.letters.compound(expr, class, &inner)), side)
    }

    /// One exponential for all, and one power for each base whose logarithm is in the exponents.
    fn with_exponentials(&mut self, mut product: Product, exponentials: Vec<(Var, Value)>) -> Product {
        let mut exponents: BTreeMap<Option<Var>, Value> = BTreeMap::new();
        for (var, exponent) in exponentials {
            product = product.without(Base::Letter(var));
            let total = exponents.entry(logarithm_in(&exponent).map(|(logarithm, ..)| logarithm)).or_default();
            *total = &*total + &exponent;
        }
        for (_, mut exponent) in exponents.into_iter().filter(|(_, exponent)| !exponent.is_zero()) {
            if let Some((logarithm, base, _)) = logarithm_in(&exponent)
                && let Some(base) = base.as_var().map(Base::Letter)
            {
                exponent = &exponent + &Value::from(logarithm).scaled(&product.exponent(base).into());
                product = product.without(base);
            }
            let expr = self.exponential(&exponent);
            product = product
                .with(Base::Letter(self.rewriter.letters.compound(expr, Class::Exponential, &exponent.vars())), 1);
        }
        product
    }

    pub fn exponential(&mut self, exponent: &Value) -> Expr {
        match logarithm_in(exponent) {
            Some((_, base, power)) => self.expr(&base).pow(self.expr(&power)),
            None => Expr::call(Function::Exp, self.expr(exponent)),
        }
    }
}

/// How many whole powers of a radicand stand in the product. A number's count only beside other roots.
fn whole_powers(product: &Product, radicand: &Product, has_company: bool) -> i32 {
    let counts = radicand.powers().iter().map(|&(base, own)| product.exponent(base) / own);
    match (counts.clone().min(), counts.max()) {
        (Some(least @ 1..), _) => least,
        (_, Some(greatest @ ..0)) => greatest,
        (None, _) => -i32::from(has_company && (&product.number.denominator() / &radicand.number).is_integer()),
        _ => 0,
    }
}

/// For a ln x: the logarithm, x and a.
fn logarithm_in(exponent: &Value) -> Option<(Var, Value, Value)> {
    exponent.numerator().vars().into_iter().find_map(|var| {
        let Atom::Inverse(Function::Ln, arguments) = &*var.atom() else { return None };
        let power = exponent.numerator().over(&Poly::from(var))?;
        Some((var, arguments[0].clone(), exponent.with_numerator(power)))
    })
}
