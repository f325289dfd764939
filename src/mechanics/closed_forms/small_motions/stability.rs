//! Whether small departures grow, by Routh's test, and how fast.

use super::linearisation::{Linearisation, Matrix};
use crate::algebra::{Assumptions, Definite, Poly, Ratio, Value};
use crate::diagnostic::Diagnostic;
use crate::mechanics::closed_forms::echelon::Echelon;
use crate::mechanics::closed_forms::roots::{monic, passes_routh, roots};
use crate::mechanics::failure::{Failure, Outcome};
use crate::mechanics::quantities::determinant;
use crate::model::Target;

/// The highest power of a displacement that is looked at where the stiffness vanishes.
const HIGHEST_ORDER: usize = 9;

/// It is stable where all of these are positive; `None` if it never is.
pub fn margins(motion: &Linearisation) -> Outcome<Option<Vec<Value>>> {
    let ((polynomial, zeros), s) = (motion.characteristic()?, motion.exponent);
    if *zeros == 0 && is_at_least_energy(motion) {
        return Ok(Some(Vec::new()));
    }
    let (mut assumed, mut open) = (motion.laws.kinematics.assumed.clone(), Vec::new());
    let mut require = |margin: Value| {
        let margin = without_positive_factors(&margin, &assumed);
        let sign = margin.definite(&assumed).filter(|_| !margin.is_zero());
        if sign.is_none_or(|sign| sign == Definite::NotNegative) && !margin.is_zero() {
            assumed.assume(&margin, true);
            open.push(margin.clone());
        }
        !margin.is_zero() && sign.is_none_or(|sign| sign.unit() > 0)
    };
    let is_even = |values: &[Value]| values.iter().skip(1).step_by(2).all(Value::is_zero);
    let mut has_double_root = false;
    for (factor, power) in polynomial.factors().1.into_iter().filter(|(factor, _)| factor.degree(s) > 0) {
        let mut coefficients = monic(&factor, s)?;
        // The roots of an even polynomial are imaginary and simple just if those of its sum with its derivative decay.
        if is_even(&coefficients) {
            has_double_root |= power > 1;
            (1..coefficients.len())
                .step_by(2)
                .for_each(|odd| coefficients[odd] = coefficients[odd + 1].scaled(&Ratio::from(odd as i64 + 1)));
        }
        if !passes_routh(&coefficients, &mut require)? {
            return Ok(None);
        }
    }
    let is_reversible =
        motion.pencil.iter().flatten().all(|entry| entry.numerator().coefficients(s).get(1).is_none_or(Poly::is_zero));
    if has_double_root && !is_reversible {
        return Err(Diagnostic::limit("two frequencies meet here, and the linear motion may or may not grow").into());
    }
    let holds = *zeros == 0 || neutral_margin(motion, *zeros)?.is_some_and(require);
    Ok(holds.then_some(open))
}

/// Whether it is undamped, with M and K symmetric and positive by Sylvester's test. Routh's would ask that the
/// frequencies be real, which they then are, though no sign shows it.
fn is_at_least_energy(motion: &Linearisation) -> bool {
    let is_positive = |matrix: &Matrix| {
        let minor =
            |size: usize| determinant(&matrix[..size].iter().map(|row| row[..size].to_vec()).collect::<Matrix>());
        let sign = |value: Value| value.definite(&motion.laws.kinematics.assumed);
        (0..matrix.len()).all(|row| (0..row).all(|column| matrix[row][column] == matrix[column][row]))
            && (1..=matrix.len()).all(|size| minor(size).is_ok_and(|own| sign(own) == Some(Definite::Positive)))
    };
    motion.freedoms > 1
        && motion.freedoms == motion.pencil.len()
        && motion.matrices().is_ok_and(|[mass, damping, stiffness]| {
            mass.len() == motion.freedoms
                && damping.iter().flatten().all(Value::is_zero)
                && is_positive(mass)
                && is_positive(stiffness)
        })
}

/// The departures that stay as they are.
fn kernel_at_rest(motion: &Linearisation) -> Outcome<Vec<Vec<Value>>> {
    let at_zero =
        |row: &Vec<Value>| row.iter().map(|entry| entry.with_var(motion.exponent, &Value::default())).collect();
    let rows = motion.pencil.iter().map(at_zero).collect::<Result<Vec<_>, _>>()?;
    Ok(Echelon::of(&rows, motion.laws.constraints)?.kernel(rows.len()))
}

/// What decides at s = 0: for one coordinate the first term of its force, and otherwise whether a nudge makes it drift.
fn neutral_margin(motion: &Linearisation, zeros: usize) -> Outcome<Option<Value>> {
    let Some(state) = &motion.state else {
        return if kernel_at_rest(motion)?.len() == zeros {
            Ok(Some(Value::number(1)))
        } else {
            Err(Failure::Declined)
        };
    };
    let (jets, assumed) = (&state.laws.kinematics.variables.state, &state.laws.kinematics.assumed);
    let anywhere = state
        .laws
        .restrictions
        .by(&state.restriction.given.keeping(|target| !matches!(target, Target::Coordinate(_))))?;
    if let ([jet], [true]) = (&jets[..], &state.is_placed[..]) {
        let mut force = anywhere.apply(&state.acceleration(0)?)?;
        for order in (1..=HIGHEST_ORDER).take_while({
            let is_flat = force.is_zero();
            move |_| !is_flat
        }) {
            force = force.partial(jet.position, assumed)?;
            match state.at(&force)? {
                there if there.is_zero() && order == HIGHEST_ORDER => {
                    return Err(Diagnostic::limit("no term of the force decides whether this is stable").into());
                }
                there if there.is_zero() => {}
                there => return Ok((order % 2 == 1).then(|| -&there)),
            }
        }
    }
    let kernel = kernel_at_rest(motion)?;
    if kernel.len() == zeros {
        return Ok(Some(Value::number(1)));
    }
    // A drift along a straight line of equilibria is real. Along any other, higher terms may stop it.
    for direction in kernel
        .iter()
        .filter(|own| own.iter().zip(&state.is_placed).all(|(entry, is_placed)| *is_placed || entry.is_zero()))
    {
        let change = |index: &usize| {
            let force = anywhere.apply(&state.acceleration(*index)?)?;
            jets.iter()
                .zip(direction)
                .map(|(jet, step)| Ok(&force.partial(jet.position, assumed)? * step))
                .sum::<Outcome<Value>>()
        };
        if state.independent.iter().map(change).collect::<Outcome<Vec<_>>>()?.iter().all(Value::is_zero) {
            return Ok(None);
        }
    }
    Err(Diagnostic::limit(
        "the stiffness is singular here, and the linear motion does not decide whether this is stable",
    )
    .into())
}

/// A value of the same sign.
pub fn without_positive_factors(value: &Value, assumed: &Assumptions) -> Value {
    if value.is_zero() {
        return value.clone();
    }
    let (content, above) = value.numerator().factors_by_relations();
    let odd = above.iter().chain(value.denominator()).filter(|(_, power)| power % 2 == 1);
    odd.fold(Value::number(if content.is_negative() { -1 } else { 1 }), |all, (factor, _)| {
        match factor.definite(assumed) {
            Some(sign) if sign.is_strict() => all.scaled(&sign.unit().into()),
            _ => &all * &factor.clone().into(),
        }
    })
}

/// The greatest real part among the roots of the characteristic polynomial.
pub fn growth(motion: &Linearisation) -> Outcome<Value> {
    let (s, assumed, half) = (motion.exponent, &motion.laws.kinematics.assumed, Ratio::new(1, 2));
    let greater = |a: &Value, b: &Value| (&(a + b) + &(a - b).abs(assumed)).scaled(&half);
    let real_root = |square: &Value| greater(square, &Value::default()).sqrt(assumed);
    let mut rates = Vec::new();
    for (factor, _) in motion.characteristic()?.0.factors().1.into_iter().filter(|(factor, _)| factor.degree(s) > 0) {
        rates.push(match &monic(&factor, s)?[..] {
            [c, b, _] => &real_root(&(&b.scaled(&half).pow(2) - c))? - &b.scaled(&half),
            // With s² = a ± √d, which is complex if d < 0.
            [c, odd, b, other, _] if odd.is_zero() && other.is_zero() => {
                let middle = -&b.scaled(&half);
                let spread = &middle.pow(2) - c;
                let of_real = || real_root(&(&middle + &real_root(&spread)?));
                let of_complex = || real_root(&(&real_root(c)? + &middle).scaled(&half));
                match spread.definite(assumed).map(Definite::unit) {
                    Some(1) => of_real()?,
                    Some(_) => of_complex()?,
                    None => {
                        let (real, complex) = (of_real()?, of_complex()?);
                        (&(&real + &complex) + &(&spread.signum(assumed) * &(&real - &complex))).scaled(&half)
                    }
                }
            }
            [_, _] => roots(&factor, s, assumed)?.swap_remove(0),
            all => {
                let message = format!(
                    "this needs the roots of an equation of degree {}, for which there is no closed form here",
                    all.len() - 1
                );
                return Err(Diagnostic::limit(message).hint("check a number with `expect … ~= …`").into());
            }
        });
    }
    Ok(rates.into_iter().reduce(|a, b| greater(&a, &b)).unwrap_or_default())
}
