//! An energy or a Lagrangian is read term by term: ½ m l² θ′² − m g l cos θ, though ½ m l (…) is shorter.

use std::rc::Rc;

use super::cost::SYMBOL;
use super::form::{Factor, Form};
use super::held::terms_of;
use super::order::Class;
use super::product::Base;
use super::search::Search;
use crate::algebra::{Monomial, Poly, Value};
use crate::expr::Expr;

#[derive(Clone, Copy, PartialEq)]
enum Share {
    /// In the square of one speed.
    Kinetic,
    /// In the product of two speeds.
    Coupling,
    /// Linear in the speeds.
    Gyroscopic,
    /// Of springs, and of moving constraints.
    Stored,
    /// Of gravity and applied forces.
    Work,
}

impl Search {
    /// `None` where it has no kinetic part, or a denominator that its parts would each repeat.
    pub fn energy(&mut self, value: &Value) -> Option<Expr> {
        use Share::{Coupling, Gyroscopic, Kinetic, Stored, Work};
        let shares: Vec<_> = value.numerator().terms().iter().map(|(monomial, _)| self.share(monomial)).collect();
        if !shares.contains(&Kinetic) {
            return None;
        }
        let part = |wanted: &[Share]| {
            let terms = value.numerator().terms().iter().zip(&shares).filter(|(_, share)| wanted.contains(share));
            value.with_numerator(terms.map(|(term, _)| term.clone()).collect::<Poly>())
        };
        let groupings: [&[&[Share]]; 3] = [
            &[&[Kinetic], &[Coupling], &[Gyroscopic], &[Stored], &[Work]],
            &[&[Kinetic, Coupling], &[Gyroscopic], &[Stored], &[Work]],
            &[&[Kinetic, Coupling, Gyroscopic, Stored], &[Work]],
        ];
        let mut best: Option<(u32, Vec<_>)> = None;
        for grouping in groupings {
            let parts = grouping.iter().map(|shares| part(shares)).filter(|part| !part.is_zero());
            let forms: Vec<_> = parts.map(|part| self.share_form(&part)).collect();
            let cost = forms.iter().map(|form| form.cost.open).sum::<u32>();
            // A coarser grouping has to save more than the ½ that its terms share.
            if best.as_ref().is_none_or(|(least, _)| cost + 5 * SYMBOL / 2 < *least) {
                best = Some((cost, forms));
            }
        }
        let (cost, forms) = best?;
        let whole = self.cheapest(std::slice::from_ref(value)).1.open.cost.open;
        self.speeds_lead = true;
        let terms: Vec<_> = forms.iter().flat_map(|form| terms_of(&self.write(form))).collect();
        self.speeds_lead = false;
        (2 * cost <= 3 * whole).then(|| Expr::sum(terms))
    }

    /// With no square split, and with a ½ that stands by itself shared out among the terms.
    fn share_form(&mut self, part: &Value) -> Rc<Form> {
        let product = self.product_of_value(part);
        let form = self.cheapest(std::slice::from_ref(part)).1.open;
        let Some((sum, _)) = product.sums().find(|(_, exponent)| *exponent == 1) else { return form };
        if splits_a_square(&form) {
            let terms = self.multiplied_out(&self.poly(sum));
            return self.term(&product, &product, Some((sum, terms))).open;
        }
        let is_bare = matches!(&form.terms[..], [(term, _)] if term.factors.len() == 1 && term.factors[0].1 == 1);
        if is_bare { self.spread(sum, &product.without(Base::Sum(sum))).open } else { form }
    }

    fn share(&mut self, monomial: &Monomial) -> Share {
        let classes: Vec<_> =
            monomial.powers().iter().map(|&(var, power)| (self.letter(var).place.class, power)).collect();
        let speeds: Vec<_> =
            classes.iter().filter(|(class, _)| *class == Class::Speed).map(|(_, power)| *power).collect();
        match speeds[..] {
            [] if classes.iter().any(|(class, _)| matches!(class, Class::Gravity | Class::Force)) => Share::Work,
            [] => Share::Stored,
            [1] => Share::Gyroscopic,
            [_] => Share::Kinetic,
            _ => Share::Coupling,
        }
    }
}

fn has_speed(factor: &Factor) -> bool {
    match factor {
        Factor::Letter(letter) => letter.place.class == Class::Speed,
        Factor::Bracket(_, form) => {
            form.terms.iter().flat_map(|(term, _)| &term.factors).any(|(own, _)| has_speed(own))
        }
    }
}

/// Whether a speed stands outside a bracket of speeds, as in θ′ (l θ′ + 2 x′ cos θ).
fn splits_a_square(form: &Form) -> bool {
    form.terms.iter().any(|(term, _)| {
        let moving: Vec<_> = term.factors.iter().map(|(factor, _)| factor).filter(|factor| has_speed(factor)).collect();
        moving
            .iter()
            .any(|factor| matches!(factor, Factor::Bracket(_, inner) if moving.len() > 1 || splits_a_square(inner)))
    })
}
