//! Finds sums and differences of angles, such as cos(θ₁ − θ₂), in a polynomial that has them expanded.
//!
//! Each coefficient that is a polynomial in sines and cosines is taken to its Fourier series. There a change of
//! angles is a change of basis among the frequencies, and the shortest basis is found by reduction.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::rewriter::Rewriter;
use crate::algebra::{Monomial, Poly, Ratio, Value};
use crate::present::parts::{Angle, SYMBOL};

/// A term with more frequencies than this is left as it is.
const MOST_FREQUENCIES: u32 = 256;

/// A whole multiple of each angle.
type Frequency = Vec<i32>;

/// A sum of sines, or of cosines. Of a frequency and its opposite, it has the one that starts positive.
struct Series {
    of_sines: bool,
    terms: Vec<(Frequency, Ratio)>,
}

fn degree(monomial: &Monomial, angle: &Angle) -> u32 {
    monomial.degree(angle.sine) + monomial.degree(angle.cosine)
}

fn sine_degree(monomial: &Monomial, angles: &[Rc<Angle>]) -> u32 {
    angles.iter().map(|angle| monomial.degree(angle.sine)).sum()
}

fn leads_negative(frequency: &[i32]) -> bool {
    frequency.iter().find(|multiple| **multiple != 0).is_some_and(|multiple| *multiple < 0)
}

impl Series {
    /// The polynomial's terms must all be odd, or all even, in the sines.
    fn of(poly: &Poly, angles: &[Rc<Angle>]) -> Self {
        let mut terms: BTreeMap<Frequency, Ratio> = BTreeMap::new();
        for (monomial, coefficient) in poly.terms() {
            let mut trigs = vec![(vec![0; angles.len()], 1_i64)];
            for (index, angle) in angles.iter().enumerate() {
                for step in 0..degree(monomial, angle) {
                    let sign = if step < monomial.degree(angle.sine) { -1 } else { 1 };
                    let mut lower = trigs.clone();
                    lower.iter_mut().for_each(|(own, weight)| (own[index], *weight) = (own[index] - 1, *weight * sign));
                    trigs.iter_mut().for_each(|(own, _)| own[index] += 1);
                    trigs.append(&mut lower);
                }
            }
            let turned = angles[0].circular && sine_degree(monomial, angles) / 2 % 2 == 1;
            let unit = coefficient * &Ratio::new(if turned { -1 } else { 1 }, trigs.len() as i64);
            for (frequency, weight) in trigs.into_iter().filter(|(frequency, _)| !leads_negative(frequency)) {
                let both = if frequency.iter().all(|multiple| *multiple == 0) { 1 } else { 2 };
                *terms.entry(frequency).or_insert_with(Ratio::zero) += &(&unit * &Ratio::from(weight * both));
            }
        }
        let of_sines = sine_degree(&poly.terms()[0].0, angles) % 2 == 1;
        Self { of_sines, terms: terms.into_iter().filter(|(_, weight)| !weight.is_zero()).collect() }
    }

    /// New angles, as multiples of the old, in which the frequencies are least; and the series in them.
    fn reduced(&self, count: usize) -> (Vec<Frequency>, Self) {
        let mut basis: Vec<Frequency> = (0..count).map(|i| (0..count).map(|j| i32::from(i == j)).collect()).collect();
        let mut terms = self.terms.clone();
        loop {
            let dot = |i: usize, j: usize| terms.iter().map(|(own, _)| own[i] * own[j]).sum::<i32>();
            let pairs = (0..count).flat_map(|i| (0..count).map(move |j| (i, j))).filter(|(i, j)| i != j);
            let gains = pairs.map(|(i, j)| (dot(i, i) - 2 * dot(i, j).abs(), i, j));
            let Some((_, i, j)) = gains.min().filter(|(change, ..)| *change < 0) else { break };
            let sign = dot(i, j).signum();
            terms.iter_mut().for_each(|(own, _)| own[j] -= sign * own[i]);
            basis[i] = basis[i].iter().zip(&basis[j]).map(|(own, other)| own + sign * other).collect();
        }
        for (index, angle) in basis.iter_mut().enumerate().filter(|(_, angle)| leads_negative(angle)) {
            angle.iter_mut().for_each(|multiple| *multiple = -*multiple);
            terms.iter_mut().for_each(|(own, _)| own[index] = -own[index]);
        }
        (basis, Self { of_sines: self.of_sines, terms })
    }
}

impl Rewriter {
    /// The same polynomial, with sums of angles wherever they shorten a coefficient.
    pub fn gathered(&mut self, poly: &Poly) -> Poly {
        let angles = self.letters.angles_of(poly.vars());
        let mut poly = poly.clone();
        for circular in [true, false] {
            let family: Vec<_> = angles.iter().filter(|angle| angle.circular == circular).cloned().collect();
            if poly.len() > 1 && (family.len() > 1 || family.iter().any(|angle| poly.degree(angle.sine) > 1)) {
                poly = self.gathered_among(&poly, &family);
            }
        }
        poly
    }

    fn gathered_among(&mut self, poly: &Poly, angles: &[Rc<Angle>]) -> Poly {
        let is_trig = |var| angles.iter().any(|angle| angle.sine == var || angle.cosine == var);
        // No change of angles mixes terms that differ in these parities.
        let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (monomial, coefficient) in poly.terms() {
            let parities: Vec<_> = angles.iter().map(|angle| degree(monomial, angle) % 2).collect();
            let key = (monomial.keeping(|var| !is_trig(var)), parities, sine_degree(monomial, angles) % 2);
            groups.entry(key).or_default().push((monomial.keeping(is_trig), coefficient.clone()));
        }
        let gather = |((rest, ..), terms): ((Monomial, _, _), Vec<_>)| {
            let (content, group) = Poly::from_iter(terms).primitive();
            self.gathered_group(&group).times_term(&rest, &content)
        };
        groups.into_iter().map(gather).sum()
    }

    fn gathered_group(&mut self, group: &Poly) -> Poly {
        if group.len() == 1 {
            return group.clone();
        }
        if let Some(known) = self.gathered.get(group) {
            return known.clone();
        }
        let angles = self.letters.angles_of(group.vars());
        let mut best = group.clone();
        if group.terms().iter().all(|(monomial, _)| monomial.total_degree() <= MOST_FREQUENCIES.ilog2()) {
            let series = Series::of(group, &angles);
            let (basis, reduced) = series.reduced(angles.len());
            if reduced.terms != series.terms {
                let rebased = self.in_basis(&reduced, &basis, &angles);
                best = if self.weight(&rebased) < self.weight(&best) { rebased } else { best };
            }
            // A plain double angle is left to the search, since it would hide a common factor.
            let is_double = |(own, _): &(Frequency, _)| own.iter().all(|multiple| matches!(multiple, -2 | 0 | 2));
            if series.terms.len() <= best.len() && !(series.terms.len() == 1 && is_double(&series.terms[0])) {
                let harmonics = self.in_harmonics(&series, &angles);
                best = if self.weight(&harmonics) + SYMBOL < self.weight(&best) { harmonics } else { best };
            }
        }
        self.gathered.insert(group.clone(), best.clone());
        best
    }

    /// Its cost when multiplied out.
    fn weight(&mut self, poly: &Poly) -> u32 {
        let letters: u32 =
            poly.powers().map(|(var, power)| self.letters.get(var).cost + SYMBOL * u32::from(power > 1)).sum();
        letters + SYMBOL * poly.len() as u32
    }

    fn combined(&mut self, multiples: &[i32], angles: &[Rc<Angle>]) -> Rc<Angle> {
        let terms = multiples.iter().zip(angles).map(|(multiple, angle)| angle.value.scaled(&Ratio::from(*multiple)));
        self.angle(terms.sum::<Value>(), angles[0].circular)
    }

    fn in_harmonics(&mut self, series: &Series, angles: &[Rc<Angle>]) -> Poly {
        let term = |(frequency, weight): &(Frequency, Ratio)| {
            if frequency.iter().all(|multiple| *multiple == 0) {
                return Poly::constant(weight.clone());
            }
            let angle = self.combined(frequency, angles);
            Poly::from(if series.of_sines { angle.sine } else { angle.cosine }).scaled(weight)
        };
        series.terms.iter().map(term).sum()
    }

    fn in_basis(&mut self, series: &Series, basis: &[Frequency], old: &[Rc<Angle>]) -> Poly {
        let used = (0..basis.len()).filter(|&index| series.terms.iter().any(|(own, _)| own[index] != 0));
        let angles: Vec<_> = used.map(|index| (index, self.combined(&basis[index], old))).collect();
        let term = |(frequency, weight): &(Frequency, Ratio)| {
            let (mut sine, mut cosine) = (Poly::default(), Poly::constant(weight.clone()));
            for (index, angle) in &angles {
                let step = Poly::from(angle.sine).scaled(&frequency[*index].signum().into());
                let (along, curved) = (Poly::from(angle.cosine), step.scaled(&angle.curvature()));
                for _ in 0..frequency[*index].abs() {
                    (sine, cosine) = (&(&sine * &along) + &(&cosine * &step), &(&cosine * &along) + &(&sine * &curved));
                }
            }
            if series.of_sines { sine } else { cosine }
        };
        angles.iter().fold(series.terms.iter().map(term).sum(), |poly, (_, angle)| angle.in_sine(&poly))
    }
}
