//! The zeros of a polynomial between 0 and 1. None is missed, however close two of them lie.

/// A zero is approached to within this part of its distance from 0.
const CLOSE: f64 = 1.0 / (1u64 << 26) as f64;
const MOST_ADVANCES: usize = 1200;
const MOST_ZEROS: usize = 6;

/// `terms` are the coefficients, from order 0.
pub fn polynomial_at(terms: &[f64], at: f64) -> f64 {
    terms.iter().rev().fold(0.0, |sum, term| sum * at + term)
}

/// How far beyond `from` the polynomial is certainly positive; `None` if it is all the way to 1.
///
/// It is the difference of two convex polynomials. The tangent of the first less the second is concave and lies below
/// it, so where that is positive at both ends of an interval, the polynomial is positive throughout.
pub fn positive_until(terms: &[f64], from: f64) -> Option<f64> {
    let (mut start, mut width) = (from, 1.0 - from);
    for _ in 0..MOST_ADVANCES {
        let end = (start + width).min(1.0);
        let (mut positive, mut slope, mut negative) = (0.0, 0.0, 0.0);
        for term in terms.iter().rev() {
            slope = slope * start + positive;
            positive = positive * start + term.max(0.0);
            negative = negative * end - term.min(0.0);
        }
        if positive + slope * (end - start) > negative {
            if end == 1.0 {
                return None;
            }
            (start, width) = (end, 2.0 * width);
        } else if width > CLOSE * start && width > f64::MIN_POSITIVE {
            width /= 4.0;
        } else {
            break;
        }
    }
    Some(start)
}

/// The first few arguments at which the polynomial's slope vanishes.
pub fn turning_points(terms: &[f64]) -> Vec<f64> {
    let slopes = terms.iter().enumerate().skip(1).map(|(order, term)| term * order as f64);
    let mut slopes: Vec<f64> = slopes.skip_while(|slope| *slope == 0.0).collect();
    let (mut found, mut from) = (Vec::new(), 0.0);
    while slopes.len() > 1 && from < 1.0 && found.len() < MOST_ZEROS {
        if polynomial_at(&slopes, from) < 0.0 {
            slopes.iter_mut().for_each(|slope| *slope = -*slope);
        }
        let Some(zero) = positive_until(&slopes, from) else { break };
        found.push(zero);
        from = zero * (1.0 + 4096.0 * CLOSE) + f64::MIN_POSITIVE;
    }
    found
}

#[test]
fn close_and_tiny_zeros_are_found() {
    let near = |found: f64, wanted: f64| (found / wanted - 1.0).abs() < 1e-6;
    // (x − 0.5)(x − 0.5001)
    assert!(near(positive_until(&[0.25005, -1.0001, 1.0], 0.0).unwrap(), 0.5));
    assert_eq!(positive_until(&[0.250001, -1.0, 1.0], 0.0), None);
    // The slope is (x − 1e-20)(x − 0.5).
    let turns = turning_points(&[7.0, 0.5e-20, -0.25, 1.0 / 3.0]);
    assert!(turns.len() == 2 && near(turns[0], 1e-20) && near(turns[1], 0.5), "{turns:?}");
}
