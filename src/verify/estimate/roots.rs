//! Roots by scanning one unknown, and by Newton's method from many starts for several.

use rug::Float;

use super::estimator::{Estimate, Estimator, number, unsettled};
use super::starts::{STARTS, centres, far_scale, start, start_beside};
use crate::diagnostic::Diagnostic;
use crate::expr::quantity::{Calculus, Equation, Order, Problem, Roots};
use crate::expr::{Expr, Kind};
use crate::model::{Assignment, Given, Target};
use crate::numeric::{Curve, Real, brief, newton};

const ROUNDS: usize = 30;
/// While some root has been reached less often, others that are as hard to reach may be missing.
const FEWEST_HITS: usize = 5;
const SEVERAL: &str = "there are several solutions";

/// Whether an estimate failed because a `solve` has more than one value.
pub fn is_ambiguous(error: &Diagnostic) -> bool {
    error.message == SEVERAL
}

/// Residuals and then margins, as functions of the unknowns.
struct Equations<'f> {
    values: &'f dyn Fn(&[Float]) -> Vec<Float>,
    count: usize,
    /// For each margin, whether it must be positive.
    strict: Vec<bool>,
    /// Of the one unknown, if there is just one.
    landmarks: &'f [Float],
    /// Of the narrow features, if there are several unknowns.
    centres: Vec<Vec<Float>>,
}

impl Equations<'_> {
    fn residuals(&self, point: &[Float]) -> Option<Vec<Float>> {
        Some((self.values)(point)[..self.count].to_vec()).filter(|all| all.iter().all(Real::has_value))
    }

    fn admit(&self, point: &[Float]) -> bool {
        (self.values)(point)[self.count..]
            .iter()
            .zip(&self.strict)
            .all(|(margin, strict)| if *strict { *margin > 1e-25 } else { *margin >= -1e-25 })
    }

    /// Whether a whole turn of this unknown changes nothing, not even a margin.
    fn repeats(&self, unknown: usize, one: &Float) -> bool {
        [0.7, -2.3].into_iter().all(|place| {
            let mut point: Vec<Float> = (0..self.count).map(|index| one.constant(place + 0.3 * index as f64)).collect();
            let before = (self.values)(&point);
            point[unknown] += Float::pi(one.precision()) * 2u32;
            before.iter().zip((self.values)(&point)).all(|(a, b)| (b - a).magnitude() <= 1e-20 * a.magnitude())
        })
    }

    /// `None` unless a search comes to an end of them.
    fn all(&self, one: &Float) -> Option<Vec<Vec<Float>>> {
        let repeats: Vec<bool> = (0..self.count).map(|index| self.repeats(index, one)).collect();
        if self.count == 1 {
            let window = |at: &Float| repeats[0].then(|| 3.3f64 - at.clone().abs());
            let values = |at: &Float| (self.values)(std::slice::from_ref(at)).into_iter().chain(window(at)).collect();
            let zeros = Curve { values: &values, precision: one.precision(), landmarks: self.landmarks }.zeros()?;
            let found = self.counted(zeros.into_iter().map(|zero| vec![zero]).collect(), &repeats, one);
            return Some(found.into_iter().map(|own| own.0).collect());
        }
        let mut rows = Vec::new();
        for round in 0..ROUNDS {
            let draws = round * STARTS..(round + 1) * STARTS;
            let beside = |draw| self.centres.iter().map(move |centre| start_beside(centre, draw));
            // An angle gains nothing from a start many turns away.
            let far = |draw: usize| {
                let scale = |(at, repeats): (Float, &bool)| if *repeats { at } else { at * far_scale(draw) };
                let start = start(draw, self.count, one).into_iter().zip(&repeats).map(scale).collect();
                (draw % 4 == 1 && repeats.contains(&false)).then_some(start)
            };
            let starts = draws.flat_map(|draw| beside(draw).chain(far(draw)).chain([start(draw, self.count, one)]));
            rows.extend(starts.filter_map(|start| newton(&|point| self.residuals(point), start)));
            let found = self.counted(rows.clone(), &repeats, one);
            if round > 0 && found.iter().all(|own| own.1 >= FEWEST_HITS) {
                return Some(found.into_iter().map(|own| own.0).collect());
            }
        }
        None
    }

    /// Those in the range, in rising order, with each unknown that repeats in (−π, π]; and how often each occurs.
    fn counted(&self, mut rows: Vec<Vec<Float>>, repeats: &[bool], one: &Float) -> Vec<(Vec<Float>, usize)> {
        let pi = Float::pi(one.precision());
        for (value, _) in rows.iter_mut().flat_map(|row| row.iter_mut().zip(repeats)).filter(|own| *own.1) {
            *value = value.minus(&(((value.clone() / &pi - 1u32 - 1e-20f64) / 2u32).ceil() * &pi * 2u32));
        }
        rows.iter_mut().flatten().for_each(|value| *value = value.clone().unless_cancelled(Some(0), 90));
        let is_same = |a: &Float, b: &Float| (a.clone() - b).magnitude() <= 1e-12 * a.magnitude();
        let order = |a: &Vec<Float>, b: &Vec<Float>| {
            a.iter().zip(b).find(|(a, b)| !is_same(a, b)).map_or(std::cmp::Ordering::Equal, |(a, b)| a.total_cmp(b))
        };
        rows.retain(|row| self.admit(row));
        rows.sort_by(order);
        rows.chunk_by(|a, b| order(a, b).is_eq()).map(|same| (same[0].clone(), same.len())).collect()
    }

    fn nearest(&self, guess: Vec<Float>) -> Option<Vec<Float>> {
        let values = |at: &Float| (self.values)(std::slice::from_ref(at));
        let scanned = (self.count == 1)
            .then(|| Curve { values: &values, precision: guess[0].precision(), landmarks: &[] }.zero_near(&guess[0]))
            .flatten();
        scanned
            .map(|zero| vec![zero])
            .or_else(|| newton(&|point| self.residuals(point), guess))
            .filter(|row| self.admit(row))
    }
}

impl Estimator<'_> {
    /// The entries, row by row.
    pub(super) fn roots(&self, quantity: &Roots, given: &Given) -> Estimate<Vec<Float>> {
        let mut given = given.clone();
        let (residuals, unknowns, guesses): (Vec<Expr>, Vec<Expr>, &[Expr]) = match quantity {
            Roots::Solve { equation, unknown } | Roots::Solutions { equation, unknown } => {
                (vec![equation.residual()], vec![unknown.0.clone()], &[])
            }
            Roots::Simultaneous { problem: Problem { equations, unknowns, guesses } } => {
                (equations.iter().map(Equation::residual).collect(), unknowns.clone(), guesses)
            }
            Roots::Equilibria => {
                let rest = self
                    .system
                    .state()
                    .iter()
                    .map(|own| Assignment { target: Target::Speed(own.name.clone()), value: Expr::number(0) });
                given = given.keeping(Target::is_constant).overridden_by(&Given(rest.collect()));
                let positions: Vec<Expr> = self.system.state().iter().map(|own| Expr::symbol(&own.name)).collect();
                (positions.iter().map(|own| own.clone().rate().rate()).collect(), positions, &[])
            }
        };
        let guesses = guesses.iter().map(|own| self.value(own, &given)).collect::<Estimate<Vec<_>>>()?;
        let moves = |own: &Expr| self.system.target(own).is_none_or(|target| !target.holds_throughout());
        let rows = match (&residuals[..], &unknowns[..]) {
            ([residual], [unknown]) if moves(unknown) && given.has_start() && given.holds_throughout() => {
                let mut rows = self.along_motion(residual, unknown, &given)?;
                if let [guess] = &guesses[..] {
                    rows = Vec::from_iter(
                        rows.into_iter()
                            .min_by(|a, b| (a[0].clone() - guess).abs().total_cmp(&(b[0].clone() - guess).abs())),
                    );
                }
                rows
            }
            _ => {
                let (margins, strict): (Vec<Expr>, Vec<bool>) =
                    unknowns.iter().flat_map(|own| self.system.range_of(own)).unzip();
                let landmarks = match &unknowns[..] {
                    [unknown] if guesses.is_empty() => self.landmarks(&residuals[0], &margins, unknown, &given),
                    _ => Vec::new(),
                };
                let (count, one) = (unknowns.len(), Float::of(1.0, self.precision));
                let lines = Some(self.centre_lines(&residuals, &unknowns, &given))
                    .filter(|lines| count > 1 && guesses.is_empty() && !lines.is_empty());
                let centres = lines.and_then(|lines| {
                    self.function(&lines, &unknowns, &given, |values| Ok(centres(values, lines.len(), count, &one)))
                        .ok()
                });
                self.function(&[residuals, margins].concat(), &unknowns, &given, |values| {
                    let centres = centres.unwrap_or_default();
                    let equations = Equations { values, count, strict, landmarks: &landmarks, centres };
                    match guesses.is_empty() {
                        true => equations.all(&one).ok_or_else(|| {
                            Diagnostic::limit("a search finds no end of solutions: narrow their range with `assume`")
                        }),
                        false => equations
                            .nearest(guesses)
                            .map(|row| vec![row])
                            .ok_or_else(|| Diagnostic::limit("no solution was found near this guess")),
                    }
                })?
            }
        };
        if rows.len() > 1 && matches!(quantity, Roots::Solve { .. } | Roots::Simultaneous { .. }) {
            let shown = |row: &Vec<Float>| {
                format!("one is {}", row.iter().map(|own| brief(own.rounded())).collect::<Vec<_>>().join(", "))
            };
            let error = rows.iter().take(8).map(shown).fold(Diagnostic::input(SEVERAL), Diagnostic::remark);
            return Err(error.hint("choose one with `assume`, or with a guess such as `x ≈ 1`"));
        }
        Ok(rows.concat())
    }

    /// The distinct values of the unknown at the first few instants at which the residual vanishes.
    fn along_motion(&self, residual: &Expr, unknown: &Expr, given: &Given) -> Estimate<Vec<Vec<Float>>> {
        let mut values: Vec<Float> = Vec::new();
        for count in 1..=4 {
            let when = Calculus::When {
                equation: Equation { left: residual.clone(), right: Expr::number(0) },
                count: Some(Order(count)),
            };
            let instant = match self.operator(&when, given) {
                Err(_) if count > 1 => break,
                instant => Assignment { target: Target::Time, value: number(&instant?) },
            };
            values.push(self.value(unknown, &given.overridden_by(&Given(vec![instant])))?);
        }
        if values.len() == 4
            && (*unknown.kind() == Kind::Time
                || (values[3].clone() - &values[1]).magnitude() > 1e-12 * values[1].magnitude())
        {
            return Err(unsettled("all the solutions along this motion"));
        }
        values.sort_by(Float::total_cmp);
        values.dedup_by(|a, b| (a.clone() - &*b).magnitude() <= 1e-12 * b.magnitude());
        Ok(values.into_iter().map(|value| vec![value]).collect())
    }
}
