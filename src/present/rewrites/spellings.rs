//! The other spellings of a sum by sin² + cos² = 1, cosh² − sinh² = 1 and the double angle.

use std::rc::Rc;

use super::rewriter::Rewriter;
use crate::algebra::{Poly, Ratio};
use crate::present::parts::{Angle, Base, Product, SumId};

/// In a longer sum the angles are respelt all together, and not also one by one.
const LARGEST_RESPELT: usize = 12;

impl Angle {
    /// −1 for a circular angle, and 1 for a hyperbolic one: cosine² = 1 + curvature · sine².
    pub fn curvature(&self) -> Ratio {
        Ratio::from(if self.circular { -1 } else { 1 })
    }

    pub fn is_half(&self) -> bool {
        self.value.numerator().terms().iter().all(|(_, coefficient)| (coefficient * &Ratio::from(2)).abs().is_one())
    }

    pub fn in_sine(&self, poly: &Poly) -> Poly {
        if poly.degree(self.cosine) < 2 {
            return poly.clone();
        }
        poly.rewritten(self.cosine, 2, &(&Poly::constant(1) + &Poly::from(self.sine).pow(2).scaled(&self.curvature())))
    }

    fn in_cosine(&self, poly: &Poly) -> Poly {
        if poly.degree(self.sine) < 2 {
            return poly.clone();
        }
        poly.rewritten(self.sine, 2, &(&Poly::from(self.cosine).pow(2) - &Poly::constant(1)).scaled(&self.curvature()))
    }

    fn is_even_in(&self, poly: &Poly) -> bool {
        poly.terms().iter().all(|(monomial, _)| (monomial.degree(self.sine) + monomial.degree(self.cosine)) % 2 == 0)
    }

    /// The polynomial must be even in this angle.
    fn in_double(&self, poly: &Poly, double: &Self) -> Poly {
        let half = Ratio::new(1, 2);
        let [even, odd] = <[Poly; 2]>::try_from(self.in_sine(poly).coefficients(self.cosine))
            .unwrap_or_else(|mut even| [even.remove(0), Poly::default()]);
        let odd = &odd.over(&self.sine.into()).unwrap_or_default() * &Poly::from(double.sine).scaled(&half);
        let square = (&Poly::from(double.cosine) - &Poly::constant(1)).scaled(&(&half * &self.curvature()));
        (&even + &odd).rewritten(self.sine, 2, &square)
    }
}

impl Rewriter {
    /// The sum itself comes first.
    pub fn spellings(&mut self, sum: SumId) -> Rc<[Poly]> {
        if let Some(known) = self.spellings.get(&sum) {
            return known.clone();
        }
        let poly = self.sums.poly(sum);
        let squared: Vec<_> = poly.powers().filter(|(_, power)| *power > 1).map(|(var, _)| var).collect();
        let angles = self.letters.angles_of(squared);
        let mut spellings = vec![poly.clone()];
        let mut offer = |spelling: Poly| {
            if !spellings.contains(&spelling) {
                spellings.push(spelling);
            }
        };
        offer(angles.iter().fold(poly.clone(), |poly, angle| angle.in_sine(&poly)));
        offer(angles.iter().fold(poly.clone(), |poly, angle| angle.in_cosine(&poly)));
        for angle in angles.iter().filter(|_| poly.len() <= LARGEST_RESPELT) {
            if angles.len() > 1 {
                offer(angle.in_sine(&poly));
                offer(angle.in_cosine(&poly));
            }
            if angle.is_even_in(&poly) && self.doubling_helps(angle, &poly) {
                offer(angle.in_double(&poly, &self.doubled(angle)));
            }
        }
        self.charge(poly.len() * (spellings.len() - 1));
        self.spellings.entry(sum).or_insert(spellings.into()).clone()
    }

    /// With an even power of sin(θ/2) or cos(θ/2) as a power of 1 ∓ cos θ.
    pub fn in_whole_angle(&mut self, product: &Product) -> Option<Product> {
        let mut even = product.letters().filter(|(_, exponent)| exponent % 2 == 0);
        let (var, exponent, angle) = even.find_map(|(var, exponent)| {
            Some((var, exponent, self.letters.angle_of(var).filter(|own| own.is_half())?))
        })?;
        let square = angle.in_double(&Poly::from(var).pow(2), &self.doubled(&angle));
        Some(product.clone().without(Base::Letter(var)).times_power(&self.sums.product_of(&square), exponent / 2))
    }

    /// Where the angle is a half, or two terms make up 1 − 2 sin².
    fn doubling_helps(&self, angle: &Angle, poly: &Poly) -> bool {
        let levels = angle.in_sine(poly).coefficients(angle.sine);
        let cancels = |(own, coefficient): &(_, Ratio)| {
            levels[2]
                .terms()
                .iter()
                .any(|(other, twice)| other == own && *twice == coefficient * &angle.curvature() * &2.into())
        };
        angle.is_half() || levels.len() > 2 && levels[0].terms().iter().any(cancels)
    }
}
