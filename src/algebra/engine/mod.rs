//! What an outside library does for us: products, exact division and factoring of polynomials over the integers.
//!
//! Each of the three has one right answer, so the choice of library changes nothing that is printed.

#[cfg(not(any(feature = "symbolica", feature = "flint")))]
compile_error!("cons needs an engine: turn on the feature `symbolica` (the default) or `flint`");

mod dense;
#[cfg(feature = "flint")]
mod flint;
mod ratio;
#[cfg(not(feature = "flint"))]
mod symbolica;
#[cfg(test)]
mod tests;

pub use dense::Dense;
pub use ratio::Ratio;

// FLINT wins where both are on: it is never on unasked, and whoever asks may not be allowed the other.
#[cfg(feature = "flint")]
use self::flint as library;
#[cfg(not(feature = "flint"))]
use self::symbolica as library;

/// Of any one variable, in what is factored. It leaves Symbolica room for its products in exponents of 16 bits.
const HIGHEST_FACTORED_DEGREE: u32 = 4096;

/// Loads the library, or says why it cannot. This is no use of Symbolica, so it may come before the lock.
pub fn load() -> Result<(), String> {
    library::load()
}

/// The first use, at which Symbolica checks its licence.
pub fn start() {
    library::start();
}

pub fn product(left: &Dense, right: &Dense) -> Dense {
    library::product(left, right)
}

/// The quotient, if the division is exact over the integers.
pub fn quotient(dividend: &Dense, divisor: &Dense) -> Option<Dense> {
    library::quotient(dividend, divisor)
}

/// The distinct irreducible factors of a primitive polynomial with their powers, in order, each with a positive
/// first coefficient. One of too high a degree is left whole.
pub fn factors(poly: &Dense) -> Vec<(Dense, u32)> {
    if poly.terms().any(|(_, exponents)| exponents.iter().any(|exponent| *exponent > HIGHEST_FACTORED_DEGREE)) {
        return vec![(poly.clone().with_positive_lead(), 1)];
    }
    let found = library::factors(poly).into_iter().filter(|(factor, _)| !factor.is_constant());
    let mut factors: Vec<_> = found.map(|(factor, power)| (factor.with_positive_lead(), power)).collect();
    factors.sort();
    factors.dedup_by(|later, earlier| {
        let same = later.0 == earlier.0;
        earlier.1 += if same { later.1 } else { 0 };
        same
    });
    factors
}
