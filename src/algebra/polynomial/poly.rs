//! Sparse polynomials in atoms. Here atoms are independent: their relations belong to `Value`.
//!
//! An engine stores an exponent of every variable in every term, which is cubic for a long chain.
//! So terms are stored sparsely, and go to the engine over just the atoms that an operation involves.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::ops::{Add, Mul, Neg, Sub};
use std::rc::Rc;

use smallvec::SmallVec;

use super::var::Var;
use crate::algebra::budget::charge;
use crate::algebra::engine;
use crate::algebra::engine::{Dense, Ratio};

/// Above this many products of terms, the engine's multiplication repays the conversion.
const LARGE_PRODUCT: usize = 400;

/// Powers of distinct atoms, in the atoms' order.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Monomial(SmallVec<[(Var, u32); 6]>);

impl Monomial {
    fn of(mut powers: SmallVec<[(Var, u32); 6]>) -> Self {
        powers.retain(|(_, exponent)| *exponent > 0);
        powers.sort_unstable();
        powers.dedup_by(|later, earlier| {
            let same = later.0 == earlier.0;
            earlier.1 += if same { later.1 } else { 0 };
            same
        });
        Self(powers)
    }

    pub fn power(var: Var, exponent: u32) -> Self {
        [(var, exponent)].into_iter().collect()
    }

    pub fn powers(&self) -> &[(Var, u32)] {
        &self.0
    }

    pub fn is_one(&self) -> bool {
        self.0.is_empty()
    }

    pub fn degree(&self, var: Var) -> u32 {
        self.0.iter().find(|(own, _)| *own == var).map_or(0, |(_, exponent)| *exponent)
    }

    pub fn total_degree(&self) -> u32 {
        self.0.iter().map(|(_, exponent)| exponent).sum()
    }

    pub fn keeping(&self, keep: impl Fn(Var) -> bool) -> Self {
        let mut kept = self.clone();
        kept.0.retain(|(var, _)| keep(*var));
        kept
    }

    pub fn times(&self, other: &Self) -> Self {
        self.0.iter().chain(&other.0).copied().collect()
    }

    pub fn divides(&self, other: &Self) -> bool {
        self.0.iter().all(|&(var, exponent)| other.degree(var) >= exponent)
    }

    pub fn over(&self, divisor: &Self) -> Option<Self> {
        let quotient = || self.0.iter().map(|&(var, exponent)| (var, exponent - divisor.degree(var))).collect();
        divisor.divides(self).then(quotient)
    }

    pub fn common(&self, other: &Self) -> Self {
        self.0.iter().map(|&(var, exponent)| (var, exponent.min(other.degree(var)))).collect()
    }
}

impl FromIterator<(Var, u32)> for Monomial {
    fn from_iter<I: IntoIterator<Item = (Var, u32)>>(powers: I) -> Self {
        Self::of(powers.into_iter().collect())
    }
}

impl Ord for Monomial {
    /// Lexicographic, with the latest atom weighing most.
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.iter().rev().cmp(other.0.iter().rev())
    }
}

impl PartialOrd for Monomial {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// Distinct monomials, greatest first, with coefficients that are not zero. Cheap to clone.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Poly(Rc<Vec<(Monomial, Ratio)>>);

impl Poly {
    fn of(mut terms: Vec<(Monomial, Ratio)>) -> Self {
        charge(terms.len());
        terms.sort_by(|a, b| b.0.cmp(&a.0));
        terms.dedup_by(|later, earlier| {
            let same = later.0 == earlier.0;
            if same {
                earlier.1 += &later.1;
            }
            same
        });
        terms.retain(|(_, coefficient)| !coefficient.is_zero());
        Self(Rc::new(terms))
    }

    pub fn term(monomial: Monomial, coefficient: Ratio) -> Self {
        [(monomial, coefficient)].into_iter().collect()
    }

    pub fn constant(value: impl Into<Ratio>) -> Self {
        Self::term(Monomial::default(), value.into())
    }

    pub fn terms(&self) -> &[(Monomial, Ratio)] {
        &self.0
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_zero(&self) -> bool {
        self.0.is_empty()
    }

    pub fn as_constant(&self) -> Option<Ratio> {
        match self.terms() {
            [] => Some(Ratio::zero()),
            [(monomial, coefficient)] if monomial.is_one() => Some(coefficient.clone()),
            _ => None,
        }
    }

    pub fn as_var(&self) -> Option<Var> {
        match self.terms() {
            [(monomial, coefficient)] if coefficient.is_one() && monomial.total_degree() == 1 => Some(monomial.0[0].0),
            _ => None,
        }
    }

    /// Its atoms in order, without those inside them.
    pub fn vars(&self) -> Vec<Var> {
        let mut vars: Vec<_> = self.powers().map(|(var, _)| var).collect();
        vars.sort_unstable();
        vars.dedup();
        vars
    }

    pub fn powers(&self) -> impl Iterator<Item = (Var, u32)> {
        self.0.iter().flat_map(|(monomial, _)| monomial.0.iter().copied())
    }

    pub fn degree(&self, var: Var) -> u32 {
        self.0.iter().map(|(monomial, _)| monomial.degree(var)).max().unwrap_or(0)
    }

    /// The coefficient of each power of `var`, from the zeroth.
    pub fn coefficients(&self, var: Var) -> Vec<Self> {
        let mut by_power = vec![Vec::new(); self.degree(var) as usize + 1];
        for (monomial, coefficient) in self.terms() {
            by_power[monomial.degree(var) as usize].push((monomial.keeping(|own| own != var), coefficient.clone()));
        }
        by_power.into_iter().map(Self::of).collect()
    }

    /// The coefficient of each monomial in the chosen atoms.
    pub fn collected(&self, chosen: impl Fn(Var) -> bool) -> BTreeMap<Monomial, Self> {
        self.collected_by(&chosen)
    }

    fn collected_by(&self, chosen: &dyn Fn(Var) -> bool) -> BTreeMap<Monomial, Self> {
        let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (monomial, coefficient) in self.terms() {
            let rest = monomial.keeping(|var| !chosen(var));
            groups.entry(monomial.keeping(chosen)).or_default().push((rest, coefficient.clone()));
        }
        groups.into_iter().map(|(monomial, terms)| (monomial, Self::of(terms))).collect()
    }

    pub fn scaled(&self, factor: &Ratio) -> Self {
        self.times_term(&Monomial::default(), factor)
    }

    pub fn times_term(&self, monomial: &Monomial, factor: &Ratio) -> Self {
        if factor.is_zero() {
            return Self::default();
        }
        if factor.is_one() && monomial.is_one() {
            return self.clone();
        }
        charge(self.len());
        Self(Rc::new(self.0.iter().map(|(own, coefficient)| (own.times(monomial), coefficient * factor)).collect()))
    }

    pub fn pow(&self, exponent: u32) -> Self {
        (0..exponent).fold(Self::constant(1), |power, _| &power * self)
    }

    /// The monomial that divides every term.
    pub fn common_monomial(&self) -> Monomial {
        let mut monomials = self.0.iter().map(|(monomial, _)| monomial);
        let first = monomials.next().cloned().unwrap_or_default();
        monomials.fold(first, |common, next| if common.is_one() { common } else { common.common(next) })
    }

    /// A number, and the rest with coprime whole coefficients of which the first is positive.
    pub fn primitive(&self) -> (Ratio, Self) {
        let Some((_, first)) = self.0.first() else { return (Ratio::zero(), self.clone()) };
        let size = self.0.iter().fold(first.abs(), |common, (_, coefficient)| common.gcd(coefficient).abs());
        let content = if first.is_negative() { -size } else { size };
        let rest = self.scaled(&content.inv());
        (content, rest)
    }

    /// The exact quotient, if there is one.
    pub fn over(&self, divisor: &Self) -> Option<Self> {
        match (self.terms(), divisor.terms()) {
            (_, []) => None,
            ([], _) => Some(self.clone()),
            (terms, [(monomial, factor)]) => {
                let divided = terms.iter().map(|(own, coefficient)| Some((own.over(monomial)?, coefficient / factor)));
                Some(Self(Rc::new(divided.collect::<Option<_>>()?)))
            }
            ([_], _) => None,
            ([first, .., last], [top, .., bottom]) => {
                first.0.over(&top.0).and(last.0.over(&bottom.0))?;
                let vars = self.vars();
                let within = divisor.powers().all(|(var, _)| vars.binary_search(&var).is_ok());
                within.then(|| engine_quotient(self, divisor))?
            }
        }
    }

    /// Puts `value` for `var^degree` until the degree in `var` is below that.
    pub fn rewritten(&self, var: Var, degree: u32, value: &Self) -> Self {
        let mut by_power: BTreeMap<u32, Vec<_>> = BTreeMap::new();
        for (monomial, coefficient) in self.terms() {
            let lowered = monomial.0.iter().map(|&(own, power)| (own, if own == var { power % degree } else { power }));
            by_power.entry(monomial.degree(var) / degree).or_default().push((lowered.collect(), coefficient.clone()));
        }
        by_power.into_iter().map(|(power, terms)| &Self::of(terms) * &value.pow(power)).sum()
    }
}

impl From<Var> for Poly {
    fn from(var: Var) -> Self {
        Self::term(Monomial::power(var, 1), Ratio::one())
    }
}

impl FromIterator<(Monomial, Ratio)> for Poly {
    fn from_iter<I: IntoIterator<Item = (Monomial, Ratio)>>(terms: I) -> Self {
        Self::of(terms.into_iter().collect())
    }
}

impl std::iter::Sum for Poly {
    fn sum<I: Iterator<Item = Self>>(polys: I) -> Self {
        let mut terms = Vec::new();
        polys.for_each(|poly| terms.append(&mut Rc::unwrap_or_clone(poly.0)));
        Self::of(terms)
    }
}

impl Add for &Poly {
    type Output = Poly;
    fn add(self, other: Self) -> Poly {
        self.0.iter().chain(other.terms()).cloned().collect()
    }
}

impl Sub for &Poly {
    type Output = Poly;
    fn sub(self, other: Self) -> Poly {
        self + &-other
    }
}

impl Neg for &Poly {
    type Output = Poly;
    fn neg(self) -> Poly {
        self.scaled(&Ratio::from(-1))
    }
}

impl Mul for &Poly {
    type Output = Poly;
    fn mul(self, other: Self) -> Poly {
        match (self.terms(), other.terms()) {
            ([(monomial, factor)], _) => other.times_term(monomial, factor),
            (_, [(monomial, factor)]) => self.times_term(monomial, factor),
            (left, right) if left.len().min(right.len()) > 8 && left.len() * right.len() > LARGE_PRODUCT => {
                engine_product(self, other)
            }
            (left, _) => left.iter().map(|(monomial, factor)| other.times_term(monomial, factor)).sum(),
        }
    }
}

/// The atoms of one operation of the engine, latest first, so that it orders terms as we do.
struct Ring(Vec<Var>);

impl Ring {
    fn of(polys: &[&Poly]) -> Self {
        let mut vars: Vec<_> = polys.iter().flat_map(|poly| poly.vars()).collect();
        vars.sort_unstable_by(|a, b| b.cmp(a));
        vars.dedup();
        Self(vars)
    }

    /// The content, and the primitive part.
    fn dense(&self, poly: &Poly) -> (Ratio, Dense) {
        let (content, primitive) = poly.primitive();
        let mut dense = Dense::with_capacity(self.0.len(), poly.len());
        let mut exponents = vec![0; self.0.len()];
        for (monomial, coefficient) in primitive.terms() {
            exponents.fill(0);
            for (var, exponent) in monomial.powers() {
                exponents[self.0.partition_point(|own| own > var)] = *exponent;
            }
            dense.push(coefficient.clone(), &exponents);
        }
        (content, dense)
    }

    fn sparse(&self, dense: &Dense, content: &Ratio) -> Poly {
        let monomial = |exponents: &[u32]| self.0.iter().copied().zip(exponents.iter().copied()).collect();
        dense.terms().map(|(coefficient, exponents)| (monomial(exponents), content * coefficient)).collect()
    }
}

fn engine_product(left: &Poly, right: &Poly) -> Poly {
    charge(left.len() * right.len());
    let ring = Ring::of(&[left, right]);
    let ((a, left), (b, right)) = (ring.dense(left), ring.dense(right));
    ring.sparse(&engine::product(&left, &right), &(&a * &b))
}

fn engine_quotient(dividend: &Poly, divisor: &Poly) -> Option<Poly> {
    charge(dividend.len());
    let ring = Ring::of(&[dividend]);
    let ((a, dividend), (b, divisor)) = (ring.dense(dividend), ring.dense(divisor));
    Some(ring.sparse(&engine::quotient(&dividend, &divisor)?, &(&a / &b)))
}

/// The irreducible factors that are not numbers, each primitive.
pub fn engine_factors(poly: &Poly) -> Vec<(Poly, u32)> {
    charge(20 * poly.len());
    let ring = Ring::of(&[poly]);
    let factors = engine::factors(&ring.dense(poly).1);
    factors.iter().map(|(factor, power)| (ring.sparse(factor, &Ratio::one()), *power)).collect()
}
