//! A way of bracketing a value, with its cost. Order and signs are settled when it is written.

use std::rc::Rc;

use smallvec::SmallVec;

use super::cost::Cost;
use super::letter::Letter;
use super::order::Class;
use super::product::{Product, SumId};
use crate::algebra::Ratio;

#[derive(Clone)]
pub enum Factor {
    Letter(Rc<Letter>),
    /// The form is of this sum, or of the sum times what was taken into it.
    Bracket(SumId, Rc<Bracketing>),
}

pub struct Term {
    /// Positive.
    pub number: Ratio,
    pub factors: Vec<(Factor, i32)>,
    /// What it is a form of.
    pub value: Product,
}

#[derive(Clone)]
pub struct Bracketing {
    /// Each with whether it is subtracted.
    pub terms: SmallVec<[(Rc<Term>, bool); 4]>,
    pub cost: Cost,
}

impl Bracketing {
    pub fn negated(&self) -> Self {
        Self { terms: self.terms.iter().map(|(term, negative)| (term.clone(), !negative)).collect(), cost: self.cost }
    }

    /// The value of each term, with its sign.
    pub fn values(&self) -> impl Iterator<Item = Product> {
        self.terms.iter().map(|(term, negative)| term.value.clone().scaled(&if *negative { -1 } else { 1 }.into()))
    }

    /// Whether it is negative, where that shows: its terms have one sign, and only even powers of what varies.
    pub fn evident_sign(&self) -> Option<bool> {
        let sign = |(term, negative): &(Rc<Term>, bool)| {
            let mut odd = term.factors.iter().filter(|(_, exponent)| exponent % 2 != 0);
            odd.try_fold(*negative, |negative, (factor, _)| match factor {
                Factor::Letter(letter) => (letter.key.class <= Class::Parameter).then_some(negative),
                Factor::Bracket(_, inner) => Some(negative != inner.evident_sign()?),
            })
        };
        let first = sign(self.terms.first()?)?;
        self.terms[1..].iter().all(|term| sign(term) == Some(first)).then_some(first)
    }

    fn joined<'a>(forms: impl Iterator<Item = &'a Rc<Self>> + Clone, extra: u32) -> Rc<Self> {
        let cost = forms.clone().map(|form| form.cost).sum::<Cost>() + Cost::of(extra);
        Rc::new(Self { terms: forms.flat_map(|form| form.terms.iter().cloned()).collect(), cost })
    }
}

/// The cheapest forms found, for standing alone and for standing in a bracket.
#[derive(Clone)]
pub struct Best {
    pub open: Rc<Bracketing>,
    pub enclosed: Rc<Bracketing>,
}

impl Best {
    pub fn of(form: Bracketing) -> Self {
        let form = Rc::new(form);
        Self { open: form.clone(), enclosed: form }
    }

    pub fn sum(parts: &[Self], extra: u32) -> Self {
        let open = Bracketing::joined(parts.iter().map(|part| &part.open), extra);
        match parts.iter().all(|part| Rc::ptr_eq(&part.open, &part.enclosed)) {
            true => Self { enclosed: open.clone(), open },
            false => Self { enclosed: Bracketing::joined(parts.iter().map(|part| &part.enclosed), extra), open },
        }
    }

    pub fn negated(&self) -> Self {
        match Rc::ptr_eq(&self.open, &self.enclosed) {
            true => Self::of(self.open.negated()),
            false => Self { open: Rc::new(self.open.negated()), enclosed: Rc::new(self.enclosed.negated()) },
        }
    }

    /// A tie goes to the earlier.
    pub fn or(self, other: Self) -> Self {
        Self {
            open: if other.open.cost.open < self.open.cost.open { other.open } else { self.open },
            enclosed: match other.enclosed.cost.enclosed() < self.enclosed.cost.enclosed() {
                true => other.enclosed,
                false => self.enclosed,
            },
        }
    }
}
