//! What each symbol of a unit stands for.

use rug::Rational;
use rug::ops::Pow;

use super::dimension::Dimension;

/// The base units come first, in the order of their exponents.
#[rustfmt::skip]
pub const COHERENT: [(&str, &[i32]); 22] = [
    ("kg", &[1]), ("m", &[0, 1]), ("s", &[0, 0, 1]), ("A", &[0, 0, 0, 1]), ("K", &[0, 0, 0, 0, 1]),
    ("mol", &[0, 0, 0, 0, 0, 1]), ("cd", &[0, 0, 0, 0, 0, 0, 1]),
    ("rad", &[]), ("sr", &[]), ("Hz", &[0, 0, -1]), ("N", &[1, 1, -2]), ("J", &[1, 2, -2]), ("W", &[1, 2, -3]),
    ("Pa", &[1, -1, -2]), ("C", &[0, 0, 1, 1]), ("V", &[1, 2, -3, -1]), ("T", &[1, 0, -2, -1]),
    ("Wb", &[1, 2, -2, -1]), ("H", &[1, 2, -2, -2]), ("F", &[-1, -2, 4, 2]), ("Ω", &[1, 2, -3, -2]),
    ("S", &[-1, -2, 3, 2]),
];

/// A symbol, its dimension, its exact size in SI as a fraction, and the power of π in that size.
type Other = (&'static str, &'static [i32], (u64, u64), i32);

/// The first three take prefixes.
#[rustfmt::skip]
const OTHERS: [Other; 23] = [
    ("g", &[1], (1, 1000), 0), ("L", &[0, 3], (1, 1000), 0), ("Wh", &[1, 2, -2], (3600, 1), 0),
    ("min", &[0, 0, 1], (60, 1), 0), ("h", &[0, 0, 1], (3600, 1), 0), ("day", &[0, 0, 1], (86_400, 1), 0),
    ("deg", &[], (1, 180), 1), ("rev", &[], (2, 1), 1), ("rpm", &[0, 0, -1], (1, 30), 1), ("t", &[1], (1000, 1), 0),
    ("ft", &[0, 1], (3048, 10_000), 0), ("in", &[0, 1], (254, 10_000), 0), ("mi", &[0, 1], (1_609_344, 1000), 0),
    ("mph", &[0, 1, -1], (44_704, 100_000), 0), ("lb", &[1], (45_359_237, 100_000_000), 0),
    ("lbf", &[1, 1, -2], (44_482_216_152_605, 10_000_000_000_000), 0),
    ("yd", &[0, 1], (9144, 10_000), 0), ("oz", &[1], (45_359_237, 1_600_000_000), 0),
    ("slug", &[1], (44_482_216_152_605, 3_048_000_000_000), 0),
    ("hp", &[1, 2, -3], (74_569_987_158_227_022, 100_000_000_000_000), 0), ("atm", &[1, -1, -2], (101_325, 1), 0),
    ("yr", &[0, 0, 1], (31_557_600, 1), 0), ("au", &[0, 1], (149_597_870_700, 1), 0),
];

#[rustfmt::skip]
const PREFIXES: [(&str, i32); 25] = [
    ("Q", 30), ("R", 27), ("Y", 24), ("Z", 21), ("E", 18), ("P", 15), ("T", 12), ("G", 9), ("M", 6), ("k", 3), ("h", 2),
    ("da", 1), ("d", -1), ("c", -2), ("m", -3), ("μ", -6), ("u", -6), ("n", -9), ("p", -12), ("f", -15), ("a", -18),
    ("z", -21), ("y", -24), ("r", -27), ("q", -30),
];

/// Words that people write for a unit, and its symbol.
#[rustfmt::skip]
const WORDS: [(&[&str], &str); 16] = [
    (&["kilogram", "kilograms", "Kg", "KG", "kgs"], "kg"), (&["gram", "grams"], "g"),
    (&["metre", "meter", "metres", "meters"], "m"), (&["sec", "second", "seconds"], "s"),
    (&["minute", "minutes", "mins"], "min"), (&["hr", "hrs", "hour", "hours"], "h"), (&["days"], "day"),
    (&["degree", "degrees"], "deg"), (&["radian", "radians"], "rad"), (&["newton", "newtons"], "N"),
    (&["joule", "joules"], "J"), (&["inch", "inches"], "[in]"), (&["foot", "feet"], "ft"), (&["lbs"], "lb"),
    (&["kph", "kmh"], "km/h"), (&["Nm"], "N m"),
];

/// One of a symbol is `factor` π^`pi` in SI.
pub struct Definition {
    pub dimension: Dimension,
    pub factor: Rational,
    pub pi: i32,
}

pub fn is_coherent(symbol: &str) -> bool {
    COHERENT.iter().any(|(own, _)| *own == symbol)
}

pub fn defined(symbol: &str) -> Option<Definition> {
    let among = |symbol: &str, others: &[Other]| {
        let coherent = COHERENT.iter().map(|(own, exponents)| (*own, *exponents, (1, 1), 0));
        let (_, exponents, factor, pi) = coherent.chain(others.iter().copied()).find(|own| own.0 == symbol)?;
        Some(Definition { dimension: Dimension::of(exponents), factor: factor.into(), pi })
    };
    let prefixed = |(prefix, power): &(&str, i32)| {
        let plain = among(symbol.strip_prefix(prefix).filter(|rest| *rest != "kg")?, &OTHERS[..3])?;
        Some(Definition { factor: plain.factor * Rational::from(10).pow(*power), ..plain })
    };
    among(symbol, &OTHERS).or_else(|| PREFIXES.iter().find_map(prefixed))
}

/// The symbol for a unit that is spelt out.
pub fn symbol_for(word: &str) -> Option<&'static str> {
    WORDS.iter().find(|(words, _)| words.contains(&word)).map(|(_, symbol)| *symbol)
}
