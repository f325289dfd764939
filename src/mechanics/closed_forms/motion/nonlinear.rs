//! One coordinate in time, where a change of variable makes its equation linear, or its variables separate.

use super::energy::speed_squared;
use super::linear::Linear;
use crate::algebra::{Atom, Ratio, Substitution, SymbolKind, Value, Var};
use crate::mechanics::closed_forms::calculus::{antiderivative, changes};
use crate::mechanics::closed_forms::roots::{ENOUGH, Unknown, has_no_zero, sign_of};
use crate::mechanics::conservation::Laws;
use crate::mechanics::failure::Outcome;
use crate::mechanics::given::Restriction;
use crate::mechanics::kinematics::Jet;

pub struct Nonlinear<'r, 'a> {
    pub laws: &'r Laws<'a>,
    pub start: &'r Restriction<'a>,
    pub linear: &'r Linear<'a>,
    pub jet: Jet,
}

impl Nonlinear<'_, '_> {
    pub fn position(&self) -> Outcome<Option<Value>> {
        if let Some(position) = self.by_riccati()?.map_or_else(|| self.by_energy(), |own| Ok(Some(own)))? {
            return Ok(Some(position));
        }
        self.separated_speed()?.map_or(Ok(None), |speed| self.integrated(&speed))
    }

    pub fn speed(&self) -> Outcome<Option<Value>> {
        match self.position()? {
            Some(position) => self.laws.kinematics.rate(&position).map(Some),
            None => self.separated_speed(),
        }
    }

    /// The position, from the speed as a function of time.
    pub fn integrated(&self, speed: &Value) -> Outcome<Option<Value>> {
        let time = self.laws.kinematics.variables.time;
        let Some(distance) = self.gained(speed, time, &Value::default())? else { return Ok(None) };
        Ok(Some(&self.initial(&self.jet.position.into())? + &distance))
    }

    fn initial(&self, value: &Value) -> Outcome<Value> {
        self.start.apply(&self.laws.kinematics.at_start(value)?)
    }

    /// `None` unless it is smooth, and depends on the speed and time alone.
    fn acceleration(&self) -> Outcome<Option<Value>> {
        let own = self.start.apply(&self.laws.solution.resolve(&self.jet.acceleration.into())?)?;
        let is_other = |var: &Var| var.kind() > SymbolKind::Time && var.is_symbol() && *var != self.jet.speed;
        if own.atoms().iter().any(is_other) {
            return Ok(None);
        }
        let own = self.in_one_direction(&own)?.unwrap_or(own);
        Ok(self.is_smooth(&own).then_some(own))
    }

    /// The acceleration with a number for the sign of the speed, if nothing at rest would turn the motion back.
    fn in_one_direction(&self, acceleration: &Value) -> Outcome<Option<Value>> {
        let (speed, assumed) = (self.jet.speed, &self.laws.kinematics.assumed);
        let Some(sign) = Value::from(speed).signum(assumed).as_var().filter(|own| acceleration.atoms().contains(own))
        else {
            return Ok(None);
        };
        let moving = |unit: i64| Substitution::new(assumed, [(sign, Value::number(unit))]).apply(acceleration);
        let at_rest = |unit: i64| moving(unit).ok()?.at(speed, &Value::default(), assumed).ok();
        let points =
            |value: &Value, unit: i64| sign_of(value, assumed).is_some_and(|own| own.is_strict() && own.unit() == unit);
        let first = self.initial(&speed.into())?;
        let keeps = |unit: &i64| {
            let Some((ahead, behind)) = at_rest(*unit).zip(at_rest(-unit)) else { return false };
            match first.is_zero() {
                true => points(&ahead, *unit) && points(&behind, *unit),
                false => points(&first, *unit) && (ahead.is_zero() || points(&ahead, *unit)),
            }
        };
        Ok([1, -1].into_iter().find(keeps).map(moving).transpose()?)
    }

    /// At a switch or the zero of a root, the solution would change its form.
    fn is_smooth(&self, value: &Value) -> bool {
        value.atoms().into_iter().filter(|var| var.kind() >= SymbolKind::Time).all(|var| match &*var.atom() {
            Atom::Root(radicand, _) => {
                radicand.definite(&self.laws.kinematics.assumed).is_some_and(|sign| sign.is_strict())
            }
            own => !matches!(own, Atom::Sign(_) | Atom::Intermediate(..)),
        })
    }

    /// With x″ = a + b x′ + c x′², w = exp(−c (x − x₀)) obeys w″ = b w′ − a c w.
    fn by_riccati(&self) -> Outcome<Option<Value>> {
        let Some(rate) = self.acceleration()? else { return Ok(None) };
        let terms: Vec<Value> =
            rate.numerator().coefficients(self.jet.speed).into_iter().map(|own| rate.with_numerator(own)).collect();
        let ([a, b, c], true) = (&terms[..3.min(terms.len())], terms.len() == 3 && terms.iter().all(Value::is_steady))
        else {
            return Ok(None);
        };
        let initial = [Value::number(1), -&(c * &self.initial(&self.jet.speed.into())?)];
        let Some(linear) = self.linear.solution(&[a * c, -b, Value::number(1)], &initial)? else { return Ok(None) };
        Ok(Some(&self.initial(&self.jet.position.into())? - &linear.ln(&self.laws.kinematics.assumed)?.over(c)?))
    }

    /// Where the square of the rate of some u(q) is a quadratic in u, u″ is linear in it.
    fn by_energy(&self) -> Outcome<Option<Value>> {
        let (Jet { position, speed, .. }, assumed) = (self.jet, &self.laws.kinematics.assumed);
        let square = speed_squared(self.laws, self.jet, self.start)?;
        let Some(square) = square.filter(|own| self.is_smooth(own)) else { return Ok(None) };
        for change in changes(&square, position, assumed)?.into_iter().filter(|own| own.is_invertible(assumed)) {
            let slope = change.term.partial(position, assumed)?;
            let by_new = |value: &Value| value.partial(position, assumed)?.over(&slope);
            let force = by_new(&(&slope.pow(2) * &square))?.scaled(&Ratio::new(1, 2));
            let stiffness = -&by_new(&force)?;
            if stiffness.holds(position) {
                continue;
            }
            let initial =
                [self.initial(&change.term)?, self.initial(&(&slope * &speed.into()))?, self.initial(&force)?];
            let equation = [Value::default(), stiffness, Value::default(), Value::number(1)];
            let solution = self.linear.solution(&equation, &initial)?;
            return Ok(solution.map(|own| change.inverse.at(change.new, &own, assumed)).transpose()?);
        }
        // Without a turning point, the speed keeps the sign that it starts with.
        let sign = sign_of(&self.initial(&speed.into())?, assumed)
            .filter(|sign| sign.is_strict() && has_no_zero(&square, position, assumed));
        sign.map_or(Ok(None), |sign| self.separated(&square.sqrt(assumed)?.scaled(&sign.unit().into()), position))
    }

    fn separated_speed(&self) -> Outcome<Option<Value>> {
        self.acceleration()?.map_or(Ok(None), |rate| self.separated(&rate, self.jet.speed))
    }

    /// The integral from a value on. No divisor changes its sign on the way, so the signs in the logarithms cancel.
    fn gained(&self, integrand: &Value, variable: Var, from: &Value) -> Outcome<Option<Value>> {
        let assumed = &self.laws.kinematics.assumed;
        let Some(whole) = antiderivative(integrand, variable, assumed)? else { return Ok(None) };
        let is_sign = |var: &Var| matches!(*var.atom(), Atom::Sign(_)) && Value::from(*var).holds(variable);
        let first = |var: Var| Some((var, Value::from(var).at(variable, from, assumed).ok()?));
        let Some(signs) = whole.atoms().into_iter().filter(is_sign).map(first).collect::<Option<Vec<_>>>() else {
            return Ok(None);
        };
        let whole = Substitution::new(assumed, signs).apply(&whole)?;
        Ok(whole.at(variable, from, assumed).ok().map(|first| &whole - &first))
    }

    /// The solution of v′ = f(v) h(t).
    fn separated(&self, rate: &Value, variable: Var) -> Outcome<Option<Value>> {
        let (kinematics, first) = (self.laws.kinematics, self.initial(&variable.into())?);
        let (time, assumed) = (kinematics.variables.time, &kinematics.assumed);
        let (content, above) = rate.numerator().factors_by_relations();
        let powers = above.iter().map(|(own, power)| (own, i64::from(*power)));
        let mut sides = [Value::number(1), Value::number(content)];
        for (factor, power) in powers.chain(rate.denominator().iter().map(|(own, power)| (own, -i64::from(*power)))) {
            let factor = Value::from(factor.clone());
            let side = &mut sides[usize::from(!factor.holds(variable))];
            *side = &*side * &factor.powi(power)?;
        }
        if sides[0].holds(time) {
            return Ok(None);
        }
        let both = self.gained(&sides[0].inverse()?, variable, &first)?.zip(self.gained(
            &sides[1],
            time,
            &Value::default(),
        )?);
        let Some((left, right)) = both else { return Ok(None) };
        let unknown = Unknown { kinematics, term: &variable.into(), margins: &[], repeats: ENOUGH };
        let solves = |own: &Value| {
            let starts_right = kinematics.at_start(own).is_ok_and(|there| there == first);
            starts_right
                && kinematics
                    .rate(own)
                    .ok()
                    .zip(rate.at(variable, own, assumed).ok())
                    .is_some_and(|(a, b)| (&a - &b).is_zero())
        };
        Ok(unknown.inverses(&(&left - &right)).into_iter().find(solves))
    }
}
