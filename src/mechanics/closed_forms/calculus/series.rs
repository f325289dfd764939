//! Laurent series in a small positive quantity, built atom by atom, so that a pole may cancel on the way.

use rustc_hash::FxHashMap;

use crate::algebra::{Assumptions, Atom, Poly, Ratio, Value, Var};
use crate::diagnostic::Diagnostic;
use crate::expr::{Function, Name};
use crate::mechanics::failure::{Failure, Outcome};
use crate::mechanics::kinematics::Variables;

/// How many terms beyond those that are wanted may be lost to cancelling.
const SPARE_TERMS: [usize; 5] = [0, 2, 4, 8, 14];
const HEAVIEST_TERM: usize = 20_000;

pub fn small() -> Var {
    Variables::constant(&Name::new("·small"))
}

fn its_logarithm() -> Var {
    Variables::constant(&Name::new("·logarithm"))
}

fn singular() -> Failure {
    Diagnostic::limit("this has a pole, a corner or a branch point there, and no series was found").into()
}

/// The Taylor polynomial, which must be the same from each of these sides.
pub fn series(
    of: &Value,
    variable: Var,
    centre: &Value,
    order: u32,
    sides: &[i64],
    assumed: &Assumptions,
) -> Outcome<Value> {
    let has_corners = of.atoms().iter().any(|var| matches!(*var.atom(), Atom::Sign(_) | Atom::Root(..)));
    let mut polynomials = Vec::new();
    for side in sides.iter().take(if has_corners { 2 } else { 1 }).map(|side| Ratio::from(*side)) {
        let terms = expanded(of, variable, &(centre + &Value::from(small()).scaled(&side)), order.into(), assumed)?;
        if terms.lowest < 0 || terms.terms.iter().any(|term| term.holds(its_logarithm())) {
            return Err(singular());
        }
        let step = (&Value::from(variable) - centre).scaled(&side);
        polynomials.push((0..=order).map(|power| &terms.at(power.into()) * &step.pow(power)).sum::<Value>());
    }
    polynomials.dedup();
    polynomials.pop().filter(|_| polynomials.is_empty()).ok_or_else(singular)
}

/// What it tends to with `image` for the variable; `None` if it grows.
pub fn leading_constant(of: &Value, variable: Var, image: &Value, assumed: &Assumptions) -> Outcome<Option<Value>> {
    let terms = expanded(of, variable, image, 0, assumed)?;
    if terms.at(0).divisor().vars().contains(&its_logarithm()) {
        return Err(singular());
    }
    Ok((terms.lowest >= 0).then(|| terms.at(0)).filter(|constant| !constant.holds(its_logarithm())))
}

fn expanded(of: &Value, variable: Var, image: &Value, order: i64, assumed: &Assumptions) -> Outcome<Laurent> {
    let mut failure = singular();
    for spare in SPARE_TERMS {
        let length = order as usize + 1 + spare;
        let unit = Laurent { lowest: 1, ..Laurent::constant(Value::number(1), length) };
        let mut expander = Expander {
            length,
            assumed,
            variables: [small(), variable],
            known: [(small(), unit)].into_iter().collect(),
        };
        let own = expander.value(image)?;
        expander.known.insert(variable, own);
        match expander.value(of) {
            Ok(terms) if terms.end() > order || terms.lowest < 0 && !terms.terms.is_empty() => return Ok(terms),
            Ok(_) => {}
            Err(own) => failure = own,
        }
    }
    Err(failure)
}

/// The terms from the lowest power on. The first is not zero, and nothing is known beyond the last.
#[derive(Clone)]
struct Laurent {
    lowest: i64,
    terms: Vec<Value>,
}

impl Laurent {
    fn new(lowest: i64, terms: impl IntoIterator<Item = Value>) -> Self {
        let mut terms: Vec<Value> = terms.into_iter().collect();
        let zeros = terms.iter().take_while(|term| term.is_zero()).count();
        Self { lowest: lowest + zeros as i64, terms: terms.split_off(zeros) }
    }

    fn constant(value: Value, length: usize) -> Self {
        Self::new(0, [value].into_iter().chain(std::iter::repeat_n(Value::default(), length - 1)))
    }

    fn end(&self) -> i64 {
        self.lowest + self.terms.len() as i64
    }

    fn at(&self, power: i64) -> Value {
        usize::try_from(power - self.lowest).ok().and_then(|index| self.terms.get(index)).cloned().unwrap_or_default()
    }

    fn plus(&self, other: &Self) -> Self {
        let lowest = self.lowest.min(other.lowest);
        Self::new(lowest, (lowest..self.end().min(other.end())).map(|power| &self.at(power) + &other.at(power)))
    }

    fn shifted(&self, by: &Value) -> Self {
        let lowest = self.lowest.min(0);
        Self::new(lowest, (lowest..self.end()).map(|power| if power == 0 { &self.at(0) + by } else { self.at(power) }))
    }

    fn scaled(&self, factor: &Value) -> Self {
        Self::new(self.lowest, self.terms.iter().map(|term| term * factor))
    }

    fn times(&self, other: &Self) -> Self {
        let term = |k: usize| (0..=k).map(|j| &self.terms[j] * &other.terms[k - j]).sum();
        Self::new(self.lowest + other.lowest, (0..self.terms.len().min(other.terms.len())).map(term))
    }

    /// The first term, and the δ of 1 + δ that it is multiplied by.
    fn factored(&self) -> Outcome<(Value, Self)> {
        let lead = self.terms.first().ok_or_else(singular)?;
        Ok((lead.clone(), Self::new(1, self.scaled(&lead.inverse()?).terms.into_iter().skip(1))))
    }

    /// The sum of its powers, each times the next of these. It must be small.
    fn put_into(&self, mut coefficient: impl FnMut(i64) -> Outcome<Value>) -> Outcome<Self> {
        let mut sum = Self::constant(coefficient(0)?, self.end() as usize);
        let mut power = self.clone();
        for exponent in 1..=(self.end() - 1) / self.lowest {
            (sum, power) = (sum.plus(&power.scaled(&coefficient(exponent)?)), power.times(self));
            if sum.terms.iter().any(|term| term.weight() > HEAVIEST_TERM) {
                return Err(Diagnostic::limit("this series is too large to work out").into());
            }
        }
        Ok(sum)
    }

    fn raised(&self, above: i64, below: i64, assumed: &Assumptions) -> Outcome<Self> {
        let ((lead, rest), mut binomial) = (self.factored()?, Value::number(1));
        if self.lowest % below != 0 {
            return Err(singular());
        }
        let series = rest.put_into(|k| {
            let next = binomial.scaled(&Ratio::new(above - k * below, below * (k + 1)));
            Ok(std::mem::replace(&mut binomial, next))
        })?;
        let lead = lead.raised(&Value::number(Ratio::new(above, below)), assumed)?;
        Ok(Self { lowest: self.lowest / below * above, ..series.scaled(&lead) })
    }
}

struct Expander<'a> {
    length: usize,
    assumed: &'a Assumptions,
    variables: [Var; 2],
    known: FxHashMap<Var, Laurent>,
}

impl Expander<'_> {
    fn varies(&self, var: Var) -> bool {
        self.variables.iter().any(|own| Value::from(var).holds(*own))
    }

    fn value(&mut self, value: &Value) -> Outcome<Laurent> {
        let mut all = self.poly(value.numerator())?;
        for (factor, power) in value.denominator() {
            all = all.times(&self.poly(factor)?.raised(-i64::from(*power), 1, self.assumed)?);
        }
        Ok(all)
    }

    fn poly(&mut self, poly: &Poly) -> Outcome<Laurent> {
        let mut sum = None::<Laurent>;
        for (monomial, coefficient) in poly.collected(|var| self.varies(var)) {
            let mut term = Laurent::constant(coefficient.into(), self.length);
            for &(var, power) in monomial.powers() {
                if !self.known.contains_key(&var) {
                    let own = self.atom(var)?;
                    self.known.insert(var, own);
                }
                term = (0..power).fold(term, |term, _| term.times(&self.known[&var]));
            }
            sum = Some(sum.map_or(term.clone(), |sum| sum.plus(&term)));
        }
        Ok(sum.unwrap_or_else(|| Laurent::constant(Value::default(), self.length)))
    }

    fn atom(&mut self, var: Var) -> Outcome<Laurent> {
        let (atom, assumed) = (var.atom(), self.assumed);
        let inner = atom.arguments().iter().map(|own| self.value(own)).collect::<Outcome<Vec<_>>>()?;
        let call =
            |function| move |argument: &Value| Ok(Value::call(function, std::slice::from_ref(argument), assumed)?);
        match &*atom {
            Atom::Symbol(..) | Atom::Intermediate(..) => inner.into_iter().next().ok_or_else(singular),
            Atom::Sign(_) => Ok(Laurent::constant(inner[0].factored()?.0.signum(assumed), self.length)),
            Atom::Root(_, degree) => inner[0].raised(1, (*degree).into(), assumed),
            Atom::Trig(trig, angle) => {
                self.composed(&inner[0].scaled(&Value::number(angle.scale.clone())), call(trig.function()))
            }
            Atom::Inverse(Function::Ln, _) => {
                let (lead, rest) = inner[0].factored()?;
                let constant = &lead.ln(assumed)? + &Value::from(its_logarithm()).scaled(&inner[0].lowest.into());
                rest.put_into(|k| {
                    Ok(if k == 0 { constant.clone() } else { Value::number(Ratio::new(2 * (k % 2) - 1, k)) })
                })
            }
            Atom::Inverse(Function::Atan, _) if inner[0].lowest < 0 => {
                let quarter_turn = (&Value::pi() * &inner[0].factored()?.0.signum(assumed)).scaled(&Ratio::new(1, 2));
                let inverse = inner[0].raised(-1, 1, assumed)?.scaled(&Value::number(-1));
                Ok(self.composed(&inverse, call(Function::Atan))?.shifted(&quarter_turn))
            }
            Atom::Inverse(Function::Atan2, _) => {
                let ([y, x], lowest) = ([&inner[0], &inner[1]], inner[0].lowest.min(inner[1].lowest));
                let [b, a] = [y.factored()?, x.factored()?].map(|(lead, _)| lead);
                let (y0, x0) = (y.at(lowest), x.at(lowest));
                // On the negative axis the side decides between π and −π.
                let first = match y0.is_zero() {
                    true => {
                        &(&Value::pi() * &b.signum(assumed))
                            * &(&Value::number(1) - &a.signum(assumed)).scaled(&Ratio::new(1, 2))
                    }
                    false => Value::call(Function::Atan2, &[y0.clone(), x0.clone()], assumed)?,
                };
                let (across, along) = (y.scaled(&x0).plus(&x.scaled(&-&y0)), x.scaled(&x0).plus(&y.scaled(&y0)));
                Ok(self.composed(&across.times(&along.raised(-1, 1, assumed)?), call(Function::Atan))?.shifted(&first))
            }
            Atom::Inverse(function @ (Function::Ellipk | Function::Ellipe), _) if inner[0].lowest > 0 => {
                let mut term = Value::pi().scaled(&Ratio::new(1, 2));
                inner[0].put_into(|k| {
                    let own = term.scaled(&Ratio::new(1, if *function == Function::Ellipe { 1 - 2 * k } else { 1 }));
                    term = term.scaled(&Ratio::new((2 * k + 1).pow(2), (2 * k + 2).pow(2)));
                    Ok(own)
                })
            }
            Atom::Inverse(Function::Acos, _) if inner[0].at(0) == Value::number(1) && inner[0].lowest == 0 => {
                let half_sine = inner[0]
                    .scaled(&Value::number(Ratio::new(-1, 2)))
                    .shifted(&Value::number(Ratio::new(1, 2)))
                    .raised(1, 2, assumed)?;
                Ok(self.composed(&half_sine, call(Function::Asin))?.scaled(&Value::number(2)))
            }
            Atom::Inverse(function, _) => self.composed(&inner[0], call(*function)),
            Atom::Unspecified { arguments, .. } => {
                let varying: Vec<usize> =
                    (0..inner.len()).filter(|index| arguments[*index].any_var(|own| self.varies(own))).collect();
                let [index] = varying[..] else { return Err(singular()) };
                self.composed(&inner[index], |own| {
                    Ok(atom.of_arguments(
                        [&arguments[..index], std::slice::from_ref(own), &arguments[index + 1..]].concat(),
                    ))
                })
            }
        }
    }

    /// By Taylor's formula, at a finite argument where the function is smooth.
    fn composed(&self, argument: &Laurent, function: impl Fn(&Value) -> Outcome<Value>) -> Outcome<Laurent> {
        let (centre, free) = (argument.at(0), Variables::constant(&Name::new("·argument")));
        if argument.lowest < 0 || argument.end() < 1 || centre.holds(its_logarithm()) {
            return Err(singular());
        }
        let mut derivative = function(&free.into())?;
        argument.shifted(&-&centre).put_into(|k| {
            if k > 0 {
                derivative = derivative.partial(free, self.assumed)?.scaled(&Ratio::new(1, k));
            }
            derivative.at(free, &centre, self.assumed).map_err(|_| singular())
        })
    }
}
