//! Units as they are typed and as they print.

use rug::Rational;

use super::dimension::Dimension;
use crate::diagnostic::{Diagnostic, Span};
use crate::model::Unit;
use crate::syntax::limits::EXPONENT;
use crate::syntax::{Argument, Item, Operator, Run, Token};

/// The base units come first, in the order of their exponents.
#[rustfmt::skip]
const UNITS: [(&str, &[i32]); 22] = [
    ("kg", &[1]), ("m", &[0, 1]), ("s", &[0, 0, 1]), ("A", &[0, 0, 0, 1]), ("K", &[0, 0, 0, 0, 1]),
    ("mol", &[0, 0, 0, 0, 0, 1]), ("cd", &[0, 0, 0, 0, 0, 0, 1]),
    ("rad", &[]), ("sr", &[]), ("Hz", &[0, 0, -1]), ("N", &[1, 1, -2]), ("J", &[1, 2, -2]), ("W", &[1, 2, -3]),
    ("Pa", &[1, -1, -2]), ("C", &[0, 0, 1, 1]), ("V", &[1, 2, -3, -1]), ("T", &[1, 0, -2, -1]),
    ("Wb", &[1, 2, -2, -1]), ("H", &[1, 2, -2, -2]), ("F", &[-1, -2, 4, 2]), ("Ω", &[1, 2, -3, -2]),
    ("S", &[-1, -2, 3, 2]),
];

#[rustfmt::skip]
const INCOHERENT: [(&[&str], &str); 7] = [
    (&["g", "mg", "t", "lb", "kilogram", "Kg", "KG"], "kg"),
    (&["cm", "mm", "km", "ft", "inch", "metre", "meter"], "m"),
    (&["ms", "min", "h", "sec", "second"], "s"),
    (&["deg", "degree", "degrees", "radian"], "rad"),
    (&["kN", "newton"], "N"), (&["kJ", "eV", "cal", "joule"], "J"), (&["rpm"], "rad/s"),
];

/// Symbols with their exponents, as written.
type Powers = Vec<(&'static str, Rational)>;
type Read<T> = Result<T, Diagnostic>;

pub fn is_unit(word: &str) -> bool {
    symbol(word).is_some() || INCOHERENT.iter().any(|(words, _)| words.contains(&word))
}

fn symbol(word: &str) -> Option<&'static str> {
    let word = if word == "ohm" { "Ω" } else { word };
    UNITS.iter().map(|(symbol, _)| *symbol).find(|symbol| *symbol == word)
}

pub fn read_unit(run: &Run) -> Read<(Dimension, Option<Unit>)> {
    let powers = powers(run)?;
    let dimension = |(symbol, exponent): &(&str, Rational)| {
        let exponents = UNITS.iter().find(|(known, _)| known == symbol).map_or(&[][..], |(_, exponents)| exponents);
        Dimension::of(exponents).pow(exponent)
    };
    Ok((powers.iter().map(dimension).fold(Dimension::pure(), |all, next| all * next), printable(powers)))
}

fn powers(run: &Run) -> Read<Powers> {
    let (mut all, mut rest, mut divided) = (Powers::new(), &run.items[..], false);
    while let Some(first) = rest.first() {
        let operator = if let Token::Operator(operator) = first.token { Some(operator) } else { None };
        if operator.is_none() && divided {
            let error =
                Diagnostic::input("this unit has two readings, since a factor follows the divisor").at(run.span);
            return Err(error.hint("put the divisor in brackets, as in `kg/(m s)`, or put it last, as in `kg s/m`"));
        }
        if matches!(operator, Some(Operator::Times | Operator::Dot | Operator::Over)) && rest.len() < run.items.len() {
            rest = &rest[1..];
        }
        divided = operator == Some(Operator::Over);
        let (base, after) = rest.split_first().ok_or_else(|| malformed(run.span))?;
        let (exponent, after) = exponent(after)?;
        let exponent = if divided { -exponent } else { exponent };
        all.extend(factor(base)?.into_iter().map(|(symbol, power)| (symbol, power * &exponent)));
        rest = after;
    }
    Ok(all)
}

fn factor(item: &Item) -> Read<Powers> {
    match &item.token {
        Token::Word(word) => match symbol(&word.text) {
            Some(symbol) => Ok(vec![(symbol, 1.into())]),
            None => Err(unknown(&word.text, item.span)),
        },
        Token::Degree => Err(unknown("deg", item.span)),
        Token::Number(literal) if literal.value == 1 => Ok(Vec::new()),
        Token::Round(arguments) => sole_run(arguments).ok_or_else(|| malformed(item.span)).and_then(powers),
        _ => Err(malformed(item.span)),
    }
}

/// The exponent that these items start with, or 1, and the items after it.
fn exponent(items: &[Item]) -> Read<(Rational, &[Item])> {
    let Some((first, rest)) = items.split_first() else { return Ok((1.into(), items)) };
    let (value, length) = match (&first.token, rest.first().map(|item| &item.token)) {
        (Token::Superscript(power), _) => (Some(Rational::from(*power)), 0),
        (Token::Operator(Operator::Power), Some(Token::Round(inside))) => {
            (sole_run(inside).and_then(|run| fraction(&run.items)), 1)
        }
        (Token::Operator(Operator::Power), Some(Token::Operator(_))) => (rest.get(..2).and_then(fraction), 2),
        (Token::Operator(Operator::Power), _) => (rest.get(..1).and_then(fraction), 1),
        _ => return Ok((1.into(), items)),
    };
    let value = value.ok_or_else(|| malformed(first.span))?;
    EXPONENT.check(value.to_f64().abs() as usize, first.span)?;
    Ok((value, &rest[length..]))
}

fn fraction(items: &[Item]) -> Option<Rational> {
    use Token::{Number, Operator as Sign};
    match items.iter().map(|item| &item.token).collect::<Vec<_>>()[..] {
        [Sign(Operator::Minus), Number(_), ..] => fraction(&items[1..]).map(|value| -value),
        [Number(whole)] => Some(whole.value.clone()),
        [Number(above), Sign(Operator::Over), Number(below)] if below.value != 0 => {
            Some(above.value.clone() / &below.value)
        }
        _ => None,
    }
}

fn sole_run(arguments: &[Argument]) -> Option<&Run> {
    if let [argument] = arguments { argument.as_run() } else { None }
}

fn malformed(span: Span) -> Diagnostic {
    Diagnostic::input("this is not a unit").at(span).hint("units look like `kg m^2`, `N/m`, `m s^-2`, `1/s` or `1`")
}

fn unknown(word: &str, span: Span) -> Diagnostic {
    let error = Diagnostic::input(format!("`{word}` is not a coherent SI unit")).at(span);
    let stem = word.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let halves =
        word.char_indices().map(|(cut, _)| word.split_at(cut)).find(|(a, b)| symbol(a).and(symbol(b)).is_some());
    error.hint(match (INCOHERENT.iter().find(|(words, _)| words.contains(&word)), halves) {
        (Some((_, coherent)), _) => format!("declare it in `{coherent}`, and give its values in that"),
        _ if symbol(stem).is_some() => format!("write the power as `{stem}^{}`", &word[stem.len()..]),
        (_, Some((first, second))) => format!("put a space between two units: `{first} {second}`"),
        _ => format!("the units are {}", UNITS.map(|(symbol, _)| symbol).join(", ")),
    })
}

fn printable(powers: Powers) -> Option<Unit> {
    let small = |(symbol, exponent): (&str, Rational)| {
        Some((symbol.to_owned(), (exponent.numer().to_i32()?, exponent.denom().to_i32()?)))
    };
    powers.into_iter().filter(|(_, exponent)| !exponent.is_zero()).map(small).collect::<Option<_>>().map(Unit)
}

/// What a dimension is taken to measure, where that decides how its unit is written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Measure {
    Plain,
    Torque,
    Angle,
}

/// The unit that a physicist would write, unless the dimension has an unknown in it.
pub fn natural_unit(dimension: &Dimension, measure: Measure) -> Option<Unit> {
    type Symbols = &'static [(&'static str, i32)];
    let named: [(&[i32], Symbols); 4] = [
        (&[1, 1, -2], &[("N", 1)]),
        (&[1, 2, -2], if measure == Measure::Torque { &[("N", 1), ("m", 1)] } else { &[("J", 1)] }),
        (&[1, 2, -3], &[("W", 1)]),
        (&[1, 0, -2], &[("N", 1), ("m", -1)]),
    ];
    if let Some((_, powers)) = named.iter().find(|(exponents, _)| Dimension::of(exponents) == *dimension) {
        return printable(powers.iter().map(|(symbol, exponent)| (*symbol, Rational::from(*exponent))).collect());
    }
    let bases: Powers =
        dimension.bases()?.into_iter().map(|(base, exponent)| (UNITS[base].0, exponent.clone())).collect();
    let turns = measure == Measure::Angle && bases.iter().all(|(symbol, _)| *symbol == "s");
    printable(turns.then(|| ("rad", Rational::from(1))).into_iter().chain(bases).collect())
}

/// For a message: `kg m/s^2`, or `1` for a pure number.
pub fn unit_text(dimension: &Dimension) -> String {
    let Some(Unit(powers)) = natural_unit(dimension, Measure::Plain) else { return "a vast power".into() };
    let side = |sign: i32| {
        let shown = |(symbol, (above, below)): &(String, (i32, i32))| match (above.unsigned_abs(), below) {
            (1, 1) => symbol.clone(),
            (above, 1) => format!("{symbol}^{above}"),
            (above, _) => format!("{symbol}^({above}/{below})"),
        };
        powers.iter().filter(|(_, (above, _))| above.signum() == sign).map(shown).collect::<Vec<_>>()
    };
    let (above, below) = (side(1), side(-1));
    let above = if above.is_empty() { "1".to_owned() } else { above.join(" ") };
    match &below[..] {
        [] => above,
        [one] => format!("{above}/{one}"),
        _ => format!("{above}/({})", below.join(" ")),
    }
}
