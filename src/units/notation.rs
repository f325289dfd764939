//! Units as they are typed and as they print.

use rug::Rational;
use rug::ops::Pow;

use super::dimension::Dimension;
use super::symbols::{COHERENT, defined, is_coherent, symbol_for};
use crate::diagnostic::{Diagnostic, Span};
use crate::expr::quantity::Measure;
use crate::expr::{Expr, Kind, Measurement, Numeral, Unit};
use crate::syntax::limits::EXPONENT;
use crate::syntax::{Argument, Item, Operator, Run, Token};

#[derive(Clone, Debug)]
pub struct WrittenUnit {
    pub dimension: Dimension,
    pub shown: Unit,
    /// One of it is `factor` π^`pi` in SI.
    factor: Rational,
    pi: i32,
}

/// Symbols with their exponents, as written.
type Powers = Vec<(String, Rational)>;
/// Whether a symbol may stand here.
type Lookup = fn(&str) -> bool;
type Read<T> = Result<T, Diagnostic>;

/// The highest power of a unit that is converted.
const HIGHEST_POWER: i32 = 12;

impl WrittenUnit {
    fn new(powers: Powers, span: Span) -> Read<Self> {
        let (mut factor, mut pi) = (Rational::from(1), 0);
        for (own, exponent) in powers.iter().filter_map(|(symbol, exponent)| Some((defined(symbol)?, exponent))) {
            let whole = exponent.numer().to_i32().filter(|power| exponent.is_integer() && power.abs() <= HIGHEST_POWER);
            match whole {
                Some(power) => (factor, pi) = (factor * own.factor.pow(power), pi + own.pi * power),
                None if own.factor == 1 => {}
                None => {
                    return Err(Diagnostic::input("this power of a unit cannot be converted")
                        .at(span)
                        .hint("write it in SI"));
                }
            }
        }
        let shown = printable(powers).ok_or_else(|| malformed(span))?;
        Ok(Self { dimension: dimension_of(&shown), shown, factor, pi })
    }

    /// So many of it.
    pub fn times(&self, number: &Expr) -> Expr {
        let mut rest = self.factor.denom().clone();
        [2u32, 5].into_iter().for_each(|prime| _ = rest.remove_factor_mut(&prime.into()));
        let factor =
            Expr::new(Kind::Number(self.factor.clone(), if rest == 1 { Numeral::Decimal } else { Numeral::Fraction }));
        let turns = (self.pi != 0).then(|| Expr::new(Kind::Pi).pow(Expr::number(self.pi)));
        let si = Expr::product([number.clone(), factor].into_iter().chain(turns));
        Expr::new(Kind::Measurement(Measurement { number: number.clone(), unit: self.shown.clone(), si }))
    }

    /// One of it in SI, with π to 30 places.
    pub fn size(&self) -> Rational {
        let pi = Rational::from((3_141_592_653_589_793_238_462_643_383_279_u128, 10_u128.pow(30)));
        pi.pow(self.pi) * &self.factor
    }
}

/// That of a declaration, which converts nothing.
pub fn read_coherent_unit(run: &Run) -> Read<WrittenUnit> {
    WrittenUnit::new(powers(&run.items, run.span, is_coherent)?, run.span)
}

/// What stands in square brackets after a number or after `in`.
pub fn read_unit(run: &Run) -> Read<WrittenUnit> {
    WrittenUnit::new(powers(&run.items, run.span, |symbol| defined(symbol).is_some())?, run.span)
}

/// The unit that these tokens spell without brackets, where `t` is time.
pub fn bare_unit(items: &[Item]) -> Option<WrittenUnit> {
    let span = items.first()?.span;
    WrittenUnit::new(powers(items, span, |symbol| symbol != "t" && defined(symbol).is_some()).ok()?, span).ok()
}

pub fn dimension_of(unit: &Unit) -> Dimension {
    let dimension = |(symbol, exponent): &(String, (i32, i32))| Some(defined(symbol)?.dimension.pow(*exponent));
    unit.0.iter().filter_map(dimension).fold(Dimension::pure(), |all, next| all * next)
}

fn powers(items: &[Item], span: Span, lookup: Lookup) -> Read<Powers> {
    let (mut all, mut rest, mut divided) = (Powers::new(), items, false);
    while let Some(first) = rest.first() {
        let operator = if let Token::Operator(operator) = first.token { Some(operator) } else { None };
        if operator.is_none() && divided {
            let error = Diagnostic::input("this unit has two readings, since a factor follows the divisor").at(span);
            return Err(error.hint("put the divisor in brackets, as in `kg/(m s)`, or put it last, as in `kg s/m`"));
        }
        if matches!(operator, Some(Operator::Times | Operator::Dot | Operator::Over)) && rest.len() < items.len() {
            rest = &rest[1..];
        }
        divided = operator == Some(Operator::Over);
        let (base, after) = rest.split_first().ok_or_else(|| malformed(span))?;
        let (exponent, after) = exponent(after)?;
        let exponent = if divided { -exponent } else { exponent };
        all.extend(factor(base, lookup)?.into_iter().map(|(symbol, power)| (symbol, power * &exponent)));
        rest = after;
    }
    Ok(all)
}

fn factor(item: &Item, lookup: Lookup) -> Read<Powers> {
    let symbol =
        |text: &str| if lookup(text) { Ok(vec![(text.to_owned(), 1.into())]) } else { Err(unknown(text, item.span)) };
    match &item.token {
        Token::Word(word) if word.text == "ohm" => symbol("Ω"),
        Token::Word(word) => symbol(&word.text),
        Token::Degree => symbol("deg"),
        Token::Number(literal) if literal.value == 1 => Ok(Vec::new()),
        Token::Round(arguments) => {
            sole_run(arguments).ok_or_else(|| malformed(item.span)).and_then(|run| powers(&run.items, run.span, lookup))
        }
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
    if let Some(own) = defined(word) {
        let coherent = unit_text(&own.dimension);
        let error = Diagnostic::input(format!("`{word}` is not a coherent SI unit")).at(span);
        return error.hint(format!("declare it in `{coherent}`, or leave that out and give its value in `{word}`"));
    }
    let stem = word.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let mut cuts = word.char_indices().map(|(cut, _)| word.split_at(cut));
    let halves = cuts.find(|(a, b)| is_coherent(a) && is_coherent(b));
    let error = Diagnostic::input(format!("`{word}` is not a unit")).at(span);
    match (symbol_for(word), halves) {
        (Some(symbol), _) => error.write(span, symbol.trim_matches(['[', ']'])),
        _ if defined(stem).is_some() => {
            let power = format!("{stem}^{}", &word[stem.len()..]);
            error.hint(format!("write the power as `{power}`")).replacement(power)
        }
        (_, Some((first, second))) => error.hint(format!("put a space between two units: `{first} {second}`")),
        _ => error
            .hint("the units are those of the SI with their prefixes, and g L min h day deg rpm t ft in mi mph lb lbf"),
    }
}

fn printable(powers: Powers) -> Option<Unit> {
    let small = |(symbol, exponent): (String, Rational)| {
        Some((symbol, (exponent.numer().to_i32()?, exponent.denom().to_i32()?)))
    };
    powers.into_iter().filter(|(_, exponent)| !exponent.is_zero()).map(small).collect::<Option<_>>().map(Unit)
}

/// The unit that a physicist would write, unless the dimension has an unknown in it.
pub fn natural_unit(dimension: &Dimension, measure: Measure) -> Option<Unit> {
    type Symbols = &'static [(&'static str, i32)];
    let named: [(&[i32], Symbols); 4] = [
        (&[1, 1, -2], &[("N", 1)]),
        (&[1, 2, -2], if measure == Measure::Force { &[("N", 1), ("m", 1)] } else { &[("J", 1)] }),
        (&[1, 2, -3], &[("W", 1)]),
        (&[1, 0, -2], &[("N", 1), ("m", -1)]),
    ];
    if let Some((_, powers)) = named.iter().find(|(exponents, _)| Dimension::of(exponents) == *dimension) {
        return printable(
            powers.iter().map(|(symbol, exponent)| (symbol.to_string(), Rational::from(*exponent))).collect(),
        );
    }
    let bases: Powers = dimension
        .bases()?
        .into_iter()
        .map(|(base, exponent)| (COHERENT[base].0.to_owned(), exponent.clone()))
        .collect();
    let turns = measure == Measure::Angle && bases.iter().all(|(symbol, _)| *symbol == "s");
    printable(turns.then(|| ("rad".to_owned(), Rational::from(1))).into_iter().chain(bases).collect())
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
