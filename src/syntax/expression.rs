//! From pest's pairs to runs of tokens.

use pest::iterators::Pair;
use rug::ops::Pow;
use rug::{Integer, Rational};

use super::clean::Clean;
use super::limits::{DIGITS, EXPONENT, WORD_LENGTH};
use super::spelling::{name_of, vulgar_fraction};
use super::{Argument, Chain, Item, Label, Literal, Operator, Range, Rule, Run, Token, Word};
use crate::diagnostic::{Diagnostic, Span};
use crate::expr::Relation;

pub type Read<T> = Result<T, Diagnostic>;

/// Reads the pairs of a parse that began at byte `base` of the cleaned text.
pub struct Pairs<'a> {
    pub clean: &'a Clean<'a>,
    pub base: usize,
}

/// The children of a pair, less its punctuation.
pub struct Parts<'a>(std::iter::Peekable<pest::iterators::Pairs<'a, Rule>>);

impl<'a> Parts<'a> {
    pub fn of(pair: Pair<'a, Rule>) -> Self {
        Self(pair.into_inner().peekable())
    }

    /// The next part, which the grammar promises.
    pub fn required(&mut self) -> Pair<'a, Rule> {
        self.next().expect("the grammar requires this part")
    }

    pub fn optional(&mut self, rule: Rule) -> Option<Pair<'a, Rule>> {
        self.skip_punctuation();
        self.0.next_if(|pair| pair.as_rule() == rule)
    }

    fn skip_punctuation(&mut self) {
        use Rule::{colon, comma, dots, equals, on, open, provided, within};
        let idle =
            |pair: &Pair<Rule>| matches!(pair.as_rule(), comma | colon | equals | dots | open | provided | within | on);
        while self.0.next_if(idle).is_some() {}
    }
}

impl<'a> Iterator for Parts<'a> {
    type Item = Pair<'a, Rule>;

    fn next(&mut self) -> Option<Self::Item> {
        self.skip_punctuation();
        self.0.next()
    }
}

impl Pairs<'_> {
    pub fn span(&self, pair: &Pair<Rule>) -> Span {
        let start = self.base + pair.as_span().start();
        self.clean.span(start, start + pair.as_str().trim_end().len())
    }

    pub fn word(&self, pair: &Pair<Rule>) -> Read<Word> {
        let (text, span) = (pair.as_str(), self.span(pair));
        WORD_LENGTH.check(text.chars().count(), span)?;
        Ok(Word { text: text.to_owned(), name: name_of(text), span })
    }

    pub fn label(&self, pair: Pair<Rule>) -> Read<Label> {
        let span = self.span(&pair);
        let mut parts = Parts::of(pair);
        let word = self.word(&parts.required())?;
        let indices = parts.flat_map(Parts::of).map(|index| self.run(index)).collect::<Read<_>>()?;
        Ok(Label { word, indices, span })
    }

    pub fn range(&self, pair: Pair<Rule>) -> Read<Range> {
        let span = self.span(&pair);
        let mut parts = Parts::of(pair);
        let index = self.word(&parts.required())?;
        Ok(Range { index, from: self.run(parts.required())?, to: self.run(parts.required())?, span })
    }

    pub fn chains(&self, pair: Pair<Rule>) -> Read<Vec<Chain>> {
        Parts::of(pair).map(|chain| self.chain(chain)).collect()
    }

    pub fn chain(&self, pair: Pair<Rule>) -> Read<Chain> {
        let span = self.span(&pair);
        let mut parts = Parts::of(pair);
        let first = self.run(parts.required())?;
        let mut rest = Vec::new();
        while let Some(sign) = parts.next() {
            rest.push((relation(sign.as_str()), self.run(parts.required())?));
        }
        Ok(Chain { first, rest, span })
    }

    pub fn runs(&self, pair: Pair<Rule>) -> Read<Vec<Run>> {
        Parts::of(pair).map(|run| self.run(run)).collect()
    }

    pub fn run(&self, pair: Pair<Rule>) -> Read<Run> {
        let span = self.span(&pair);
        let mut items = Vec::new();
        for item in pair.into_inner() {
            let item = self.item(item)?;
            if !self.completes_mixed_number(&mut items, &item) {
                items.push(item);
            }
        }
        Ok(Run { items, span })
    }

    /// Adds the ½ of `2½` or `1 ½` to the number before it. `2 ½` and `x^2½` could be products, and stay so.
    fn completes_mixed_number(&self, before: &mut [Item], next: &Item) -> bool {
        let fraction = self.clean.source[next.span.start..].chars().next().and_then(vulgar_fraction);
        let fraction = fraction.filter(|_| matches!(next.token, Token::Round(_)));
        let (Some(fraction), [earlier @ .., Item { token: Token::Number(whole), span, .. }]) = (fraction, before)
        else {
            return false;
        };
        let is_sign = |item: &&Item| matches!(item.token, Token::Operator(Operator::Minus));
        let is_exponent = matches!(
            earlier.iter().rfind(|item| !is_sign(item)),
            Some(Item { token: Token::Operator(Operator::Power), .. })
        );
        let is_mixed = whole.last_place.is_none()
            && whole.value.is_integer()
            && !is_exponent
            && (!next.spaced || whole.value == 1);
        if is_mixed {
            whole.value += Rational::from(fraction);
            *span = span.to(next.span);
        }
        is_mixed
    }

    fn item(&self, pair: Pair<Rule>) -> Read<Item> {
        let span = self.span(&pair);
        let spaced = self.clean.text[..self.base + pair.as_span().start()].ends_with([' ', '\n']);
        let token = match pair.as_rule() {
            Rule::word => Token::Word(self.word(&pair)?),
            Rule::number => Token::Number(literal(pair.as_str(), span)?),
            Rule::operator => Token::Operator(operator(pair.as_str())),
            Rule::prime => Token::Prime,
            Rule::superscript => Token::Superscript(superscript(pair.as_str(), span)?),
            Rule::degree => Token::Degree,
            Rule::root => Token::Root,
            Rule::round => Token::Round(Parts::of(pair).map(|part| self.argument(part)).collect::<Read<_>>()?),
            Rule::square => Token::Square(self.runs(pair)?),
            Rule::bars => Token::Bars(self.run(Parts::of(pair).required())?),
            other => unreachable!("the grammar's token `{other:?}` has no arm here"),
        };
        Ok(Item { token, spaced, span })
    }

    fn argument(&self, pair: Pair<Rule>) -> Read<Argument> {
        match pair.as_rule() {
            Rule::range => self.range(pair).map(Argument::Range),
            Rule::given => {
                let span = self.span(&pair);
                Ok(Argument::Given(self.chains(Parts::of(pair).required())?, span))
            }
            _ => self.chain(pair).map(Argument::Chain),
        }
    }
}

fn relation(sign: &str) -> Relation {
    match sign {
        "<" => Relation::Less,
        "<=" => Relation::AtMost,
        ">" => Relation::Greater,
        ">=" => Relation::AtLeast,
        "~=" => Relation::About,
        "!=" => Relation::NotEqual,
        _ => Relation::Equal,
    }
}

fn operator(sign: &str) -> Operator {
    match sign {
        "+" => Operator::Plus,
        "-" => Operator::Minus,
        "*" => Operator::Times,
        "/" => Operator::Over,
        "·" => Operator::Dot,
        "×" => Operator::Cross,
        _ => Operator::Power,
    }
}

fn superscript(text: &str, span: Span) -> Read<i32> {
    let digits = text.chars().filter_map(|digit| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().position(|known| known == digit));
    let size = digits.fold(0_usize, |size, digit| size.saturating_mul(10).saturating_add(digit));
    EXPONENT.check(size, span)?;
    Ok(if text.starts_with('⁻') { -(size as i32) } else { size as i32 })
}

fn literal(text: &str, span: Span) -> Read<Literal> {
    let exponent_letter = text.chars().find(char::is_ascii_alphabetic);
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    DIGITS.check(whole.len() + fraction.len(), span)?;
    let exponent: i32 = exponent.parse().unwrap_or(i32::MAX);
    EXPONENT.check(exponent.unsigned_abs() as usize, span)?;
    let place = exponent - fraction.len() as i32;
    let digits = whole.bytes().chain(fraction.bytes()).fold(Integer::new(), |value, digit| value * 10 + (digit - b'0'));
    let value = if place == 0 { Rational::from(digits) } else { Rational::from(10).pow(place) * digits };
    Ok(Literal { value, last_place: (whole.len() < text.len()).then_some(place), exponent_letter })
}
