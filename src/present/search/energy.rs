//! An energy or a Lagrangian is read term by term: ½ m l² θ′² − m g l cos θ, though ½ m l (…) is shorter.

use std::rc::Rc;

use super::cheapest::Search;
use crate::algebra::{Monomial, Poly, Value};
use crate::expr::Expr;
use crate::present::parts::{Base, Bracketing, Class, Factor, SYMBOL};
use crate::present::typesetter::{Typesetter, terms_of};

#[derive(Clone, Copy, PartialEq)]
enum EnergyPart {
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
        use EnergyPart::{Coupling, Gyroscopic, Kinetic, Stored, Work};
        value.vars().into_iter().for_each(|var| self.add_letter(var));
        let kinds: Vec<_> = value.numerator().terms().iter().map(|(monomial, _)| self.part_of(monomial)).collect();
        if !kinds.contains(&Kinetic) {
            return None;
        }
        let part = |wanted: &[EnergyPart]| {
            let terms = value.numerator().terms().iter().zip(&kinds).filter(|(_, kind)| wanted.contains(kind));
            value.with_numerator(terms.map(|(term, _)| term.clone()).collect::<Poly>())
        };
        let groupings: [&[&[EnergyPart]]; 3] = [
            &[&[Kinetic], &[Coupling], &[Gyroscopic], &[Stored], &[Work]],
            &[&[Kinetic, Coupling], &[Gyroscopic], &[Stored], &[Work]],
            &[&[Kinetic, Coupling, Gyroscopic, Stored], &[Work]],
        ];
        let mut best: Option<(u32, Vec<_>)> = None;
        for grouping in groupings {
            let parts = grouping.iter().map(|kinds| part(kinds)).filter(|part| !part.is_zero());
            let forms: Vec<_> = parts.map(|part| self.part_form(&part)).collect();
            let cost = forms.iter().map(|form| form.cost.open).sum::<u32>();
            // A coarser grouping has to save more than the ½ that its terms share.
            if best.as_ref().is_none_or(|(least, _)| cost + 5 * SYMBOL / 2 < *least) {
                best = Some((cost, forms));
            }
        }
        let (cost, forms) = best?;
        let whole = self.cheapest(std::slice::from_ref(value)).1.open.cost.open;
        let typesetter = Typesetter { speeds_lead: true, ..self.typesetter() };
        let terms: Vec<_> = forms.iter().flat_map(|form| terms_of(&typesetter.write(form))).collect();

        (2 * cost <= 3 * whole).then(|| Expr::sum(terms))
    }

    /// With no square split, and with a ½ that stands by itself shared out among the terms.
    fn part_form(&mut self, part: &Value) -> Rc<Bracketing> {
        let product = self.product_of_value(part);
        let form = self.cheapest(std::slice::from_ref(part)).1.open;
        let Some((sum, _)) = product.sums().find(|(_, exponent)| *exponent == 1) else { return form };
        if splits_a_square(&form) {
            let terms = self.multiplied_out(&self.rewriter.sums.poly(sum));
            return self.term(&product, &product, Some((sum, terms))).open;
        }
        let is_bare = matches!(&form.terms[..], [(term, _)] if term.factors.len() == 1 && term.factors[0].1 == 1);
        if is_bare { self.spread(sum, &product.without(Base::Sum(sum))).open } else { form }
    }

    fn part_of(&mut self, monomial: &Monomial) -> EnergyPart {
        let classes: Vec<_> =
            monomial.powers().iter().map(|&(var, power)| (self.rewriter.letters.get(var).key.class, power)).collect();
        let speeds: Vec<_> =
            classes.iter().filter(|(class, _)| *class == Class::Speed).map(|(_, power)| *power).collect();
        match speeds[..] {
            [] if classes.iter().any(|(class, _)| matches!(class, Class::Gravity | Class::Force)) => EnergyPart::Work,
            [] => EnergyPart::Stored,
            [1] => EnergyPart::Gyroscopic,
            [_] => EnergyPart::Kinetic,
            _ => EnergyPart::Coupling,
        }
    }
}

fn has_speed(factor: &Factor) -> bool {
    match factor {
        Factor::Letter(letter) => letter.key.class == Class::Speed,
        Factor::Bracket(_, form) => {
            form.terms.iter().flat_map(|(term, _)| &term.factors).any(|(own, _)| has_speed(own))
        }
    }
}

/// Whether a speed stands outside a bracket of speeds, as in θ′ (l θ′ + 2 x′ cos θ).
fn splits_a_square(form: &Bracketing) -> bool {
    form.terms.iter().any(|(term, _)| {
        let moving: Vec<_> = term.factors.iter().map(|(factor, _)| factor).filter(|factor| has_speed(factor)).collect();
        moving
            .iter()
            .any(|factor| matches!(factor, Factor::Bracket(_, inner) if moving.len() > 1 || splits_a_square(inner)))
    })
}
