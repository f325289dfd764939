//! Other spellings of a solution in time or of an integral, in functions that the normal form takes apart: whole
//! logarithms, inverse hyperbolic functions and harmonics. Each such function stands in them as a symbol.

use std::collections::BTreeMap;

use super::presenter::Presenter;
use crate::algebra::{Assumptions, Atom, Definite, Monomial, Poly, Ratio, SymbolKind, Trig, Value, Var};
use crate::expr::{Expr, Function, Kind};

/// With more harmonics than this, none is sought.
const MOST_HARMONICS: usize = 64;

/// The coefficient of the cosine, and then of the sine, of each multiple of an angle.
type Harmonics = BTreeMap<(Ratio, bool), Value>;

fn whole(function: Function, argument: Expr) -> Value {
    Var::symbol(Expr::call(function, argument), SymbolKind::Time).into()
}

impl Presenter<'_> {
    /// A sum of logarithms comes first and alone, since their arguments would have units.
    pub fn regrouped(&mut self, value: &Value, assumed: &Assumptions) -> Vec<Value> {
        let value = self.with_whole_logarithms(value, assumed).unwrap_or_else(|| value.clone());
        let others = [self.in_harmonics(&value), self.in_half_cosine(&value)];
        [value].into_iter().chain(others.into_iter().flatten()).collect()
    }

    /// Term by term in rising powers of `step`, with the first coefficient outside if that is shorter.
    pub fn series(&mut self, coefficients: &[Value], step: &Expr) -> Expr {
        let step = Value::from(Var::symbol(step.clone(), SymbolKind::Time));
        let terms: Vec<Value> = coefficients
            .iter()
            .zip(0..)
            .map(|(own, power)| own * &step.pow(power))
            .filter(|own| !own.is_zero())
            .collect();
        let mut sum = |terms: &[Value]| {
            Expr::sum(terms.iter().map(|term| self.scalar(std::slice::from_ref(term))).collect::<Vec<_>>())
        };
        let plain = sum(&terms);
        let Some(Ok(ratios)) =
            terms.first().map(|first| terms.iter().map(|own| own.over(first)).collect::<Result<Vec<_>, _>>())
        else {
            return plain;
        };
        let divides_a_sum = |own: &Value| own.numerator().len() > 1 && !own.denominator().is_empty();
        let is_simple = terms.len() > 1 && terms[0].numerator().len() == 1 && !ratios.iter().any(divides_a_sum);
        let factored = is_simple.then(|| sum(&terms[..1]) * sum(&ratios));
        factored.filter(|own| own.symbols() < plain.symbols()).unwrap_or(plain)
    }

    /// Term by term in falling powers.
    pub fn polynomial(&mut self, coefficients: &[Value], variable: &Expr) -> Expr {
        let variable = Value::from(Var::symbol(variable.clone(), SymbolKind::Time));
        let terms =
            coefficients.iter().enumerate().rev().map(|(power, own)| self.scalar(&[own * &variable.pow(power as u32)]));
        let flat = |term: Expr| if let Kind::Sum(all) = term.kind() { all.clone() } else { vec![term] };
        Expr::sum(terms.flat_map(flat).collect::<Vec<_>>())
    }

    fn with_whole_logarithms(&mut self, value: &Value, assumed: &Assumptions) -> Option<Value> {
        let (mut all, mut known) = (Value::default(), BTreeMap::new());
        for (monomial, sum) in value.numerator().collected(|var| !var.is_logarithm()) {
            let (linear, rest): (Vec<_>, Vec<_>) =
                sum.terms().iter().cloned().partition(|(own, _)| own.total_degree() == 1);
            let mut own = Value::from(Poly::from_iter(rest));
            if !linear.is_empty() {
                let (content, linear) = Poly::from_iter(linear).primitive();
                if !known.contains_key(&linear) {
                    known.insert(linear.clone(), self.logarithm(&linear, assumed)?);
                }
                own = &own + &known[&linear].scaled(&content);
            }
            all = &all + &(&own * &value.with_numerator(Poly::term(monomial, Ratio::one())));
        }
        Some(all)
    }

    fn logarithm(&mut self, sum: &Poly, assumed: &Assumptions) -> Option<Value> {
        let one = Value::number(1);
        sum.terms().iter().all(|(_, factor)| factor.to_i64().is_some_and(|own| own.abs() <= 4)).then_some(())?;
        let mut options = Vec::new();
        for sign in [(1, 1), (-1, 1), (1, 2), (-1, 2)].map(|(above, below)| Ratio::new(above, below)) {
            let Ok(argument) = Value::from(sum.scaled(&sign)).exp(assumed) else { continue };
            let root = argument
                .numerator()
                .vars()
                .into_iter()
                .filter(|var| matches!(*var.atom(), Atom::Root(_, 2)))
                .filter_map(|root| {
                    let plain = argument.with_var(root, &Value::default()).ok()?;
                    let rooted =
                        Some(&argument - &plain).filter(|own| own.definite(assumed).map(Definite::unit) == Some(1))?;
                    let function = [(Function::Asinh, 1), (Function::Acosh, -1)]
                        .into_iter()
                        .find(|(_, excess)| &rooted.pow(2) - &plain.pow(2) == Value::number(*excess));
                    Some((function?.0, plain, 1))
                });
            let ratio = (&argument - &one).over(&(&argument + &one)).ok().map(|own| rationalised(&own));
            let ratio = ratio
                .filter(|own| own.numerator().len() == 1 && own.divisor().len() == 1)
                .map(|own| (Function::Atanh, own, 2));
            let excess = Some(&argument - &one)
                .filter(|own| own.numerator().len() == 1)
                .map(|own| Expr::number(1) + self.scalar(&[own]));
            options.extend(excess.map(|own| (Function::Ln, own, sign.inv())));
            for (function, inner, times) in
                root.chain(ratio).chain([(Function::Ln, argument.clone(), 1)]).collect::<Vec<_>>()
            {
                let is_negative = inner.numerator().terms()[0].1.is_negative() && inner.numerator().len() == 1;
                options.extend((!is_negative).then(|| (function, self.scalar(&[inner]), &Ratio::from(times) / &sign)));
            }
        }
        // ln(r/a), and not −ln(a/r).
        let is_upside_down = |argument: &Expr| {
            let varies = |part: &Expr| {
                sum.vars()
                    .into_iter()
                    .any(|var| var.varies() && var.atom().arguments().iter().any(|own| own.plain() == *part))
            };
            matches!(argument.kind(), Kind::Quotient(above, below) if varies(below) && !varies(above))
        };
        let (function, argument, times) =
            options.into_iter().min_by_key(|own| (own.1.symbols(), is_upside_down(&own.1)))?;
        Some(whole(function, argument).scaled(&times))
    }

    /// If the sines of multiples of one angle stand above the line alone.
    fn in_harmonics(&mut self, value: &Value) -> Option<Value> {
        let angle = |var: Var| match &*var.atom() {
            Atom::Trig(trig, angle) if trig.is_circular() && var.kind() >= SymbolKind::Time => {
                Some((*trig == Trig::Sin, angle.clone()))
            }
            _ => None,
        };
        let base = value.numerator().vars().into_iter().find_map(angle)?.1.base;
        let is_member = |var: Var| angle(var).is_some_and(|(_, own)| own.base == base);
        let (mut all, groups) = (Harmonics::new(), value.numerator().collected(is_member));
        if groups.keys().all(|own| own.total_degree() <= 1) || value.divisor().vars().into_iter().any(is_member) {
            return None;
        }
        for (monomial, coefficient) in groups {
            let factors = Monomial::powers(&monomial)
                .iter()
                .flat_map(|(var, power)| std::iter::repeat_n(angle(*var), *power as usize))
                .flatten();
            let first = Harmonics::from([((Ratio::from(0), false), value.with_numerator(coefficient))]);
            for (key, own) in factors.fold(first, |own, (is_sine, angle)| times(&own, is_sine, &angle.scale)) {
                let sum = all.entry(key).or_default();
                *sum = &*sum + &own;
            }
        }
        let term = |((multiple, is_sine), coefficient): (&(Ratio, bool), &Value)| match multiple.is_zero() {
            true => {
                if *is_sine {
                    Value::default()
                } else {
                    coefficient.clone()
                }
            }
            false => {
                coefficient
                    * &whole(
                        if *is_sine { Function::Sin } else { Function::Cos },
                        self.scalar(&[base.scaled(multiple)]),
                    )
            }
        };
        (all.len() <= MOST_HARMONICS).then(|| all.iter().filter(|own| !own.1.is_zero()).map(term).sum())
    }

    /// The square of the cosine of half an angle would go into the whole angle, and a first power stay behind.
    fn in_half_cosine(&mut self, value: &Value) -> Option<Value> {
        let (cosine, angle) = value.numerator().vars().into_iter().find_map(|var| match &*var.atom() {
            Atom::Trig(Trig::Cos, angle) if angle.scale.to_i64().is_none() => Some((var, angle.clone())),
            _ => None,
        })?;
        let (sine, symbol) =
            (Var::of(Atom::Trig(Trig::Sin, angle.clone())), whole(Function::Cos, self.scalar(&[angle.value()])));
        let square = (&Value::number(1) - &symbol.pow(2)).numerator().clone();
        let image = |poly: &Poly| Value::from(poly.rewritten(sine, 2, &square)).with_var(cosine, &symbol).ok();
        image(value.numerator())?.over(&image(&value.divisor())?).ok()
    }
}

/// Times the sine or the cosine of this multiple, by the formulas for products.
fn times(harmonics: &Harmonics, is_sine: bool, multiple: &Ratio) -> Harmonics {
    let mut product = Harmonics::new();
    for ((own, has_sine), coefficient) in harmonics {
        for (angle, is_opposed) in [(own + multiple, is_sine && *has_sine), (own - multiple, is_sine && !*has_sine)] {
            let is_odd = is_sine != *has_sine;
            let sign = if is_opposed != (is_odd && angle.is_negative()) { -1 } else { 1 };
            let sum = product.entry((angle.abs(), is_odd)).or_default();
            *sum = &*sum + &coefficient.scaled(&Ratio::new(sign, 2));
        }
    }
    product
}

/// With no square root below the line, as far as conjugates do that.
fn rationalised(value: &Value) -> Value {
    let conjugate = |value: &Value| {
        let below = Value::from(value.divisor());
        let root = below.vars().into_iter().find(|var| matches!(*var.atom(), Atom::Root(_, 2)))?;
        let other = below.with_var(root, &-&Value::from(root)).ok()?;
        (&Value::from(value.numerator().clone()) * &other).over(&(&below * &other)).ok()
    };
    std::iter::successors(Some(value.clone()), conjugate).take(4).last().unwrap_or_default()
}
