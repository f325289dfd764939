//! The statements that make a handout of a file: its problem, the wording of its questions, and its figures.

use super::expression::Read;
use super::{Chain, Item, Prose, Run, Token};
use crate::diagnostic::{Diagnostic, Span};

const KINDS: &str = "the figures are `sketch`, `forces BODY`, `potential`, `phase`, `modes(…)` and `plot E against X`";

#[derive(Debug)]
pub enum Handout {
    Problem(Vec<Prose>),
    Ask(Vec<Prose>),
    /// With the entries of its `where`.
    Figure(Depicted<Run>, Vec<Chain>),
}

/// What a figure shows, with its expressions as they are at one stage of the reading.
#[derive(Debug)]
pub enum Depicted<E> {
    Sketch,
    /// The body may be left out if there is only one.
    Forces(Option<E>),
    Potential,
    Phase,
    /// The call of `modes`.
    Modes(E),
    Plot {
        value: E,
        against: E,
        range: Option<[E; 2]>,
    },
}

impl<E> Depicted<E> {
    pub fn map<F>(&self, mut read: impl FnMut(&E) -> F) -> Depicted<F> {
        match self {
            Self::Sketch => Depicted::Sketch,
            Self::Forces(body) => Depicted::Forces(body.as_ref().map(read)),
            Self::Potential => Depicted::Potential,
            Self::Phase => Depicted::Phase,
            Self::Modes(call) => Depicted::Modes(read(call)),
            Self::Plot { value, against, range } => Depicted::Plot {
                value: read(value),
                against: read(against),
                range: range.as_ref().map(|ends| ends.each_ref().map(read)),
            },
        }
    }
}

/// From all that stands between `figure` and `where`.
pub fn depicted(run: Run) -> Read<Depicted<Run>> {
    let rest = &run.items[1..];
    Ok(match (word(&run.items[0]), rest) {
        (Some("sketch"), []) => Depicted::Sketch,
        (Some("forces"), [on, body @ ..]) if word(on) == Some("on") && !body.is_empty() => Depicted::Forces(part(body)),
        (Some("forces"), _) => Depicted::Forces(part(rest)),
        (Some("potential"), []) => Depicted::Potential,
        (Some("phase"), []) => Depicted::Phase,
        (Some("modes"), [Item { token: Token::Round(_), .. }]) => Depicted::Modes(run),
        (Some("plot"), _) => plot(rest).ok_or_else(|| {
            let hint = "write `figure plot T against θ`, or `figure plot x against t from 0 to 5`";
            Diagnostic::input("a plot shows one thing against another").at(run.span).hint(hint)
        })?,
        _ => return Err(Diagnostic::input("there is no such figure").at(run.span).hint(KINDS)),
    })
}

fn plot(items: &[Item]) -> Option<Depicted<Run>> {
    let (value, rest) = around(items, "against")?;
    let (against, range) = match around(rest, "from") {
        Some((against, range)) => (against, Some(around(range, "to")?)),
        None => (rest, None),
    };
    let range = match range {
        Some((from, to)) => Some([part(from)?, part(to)?]),
        None => None,
    };
    Some(Depicted::Plot { value: part(value)?, against: part(against)?, range })
}

fn around<'a>(items: &'a [Item], between: &str) -> Option<(&'a [Item], &'a [Item])> {
    let place = items.iter().rposition(|item| word(item) == Some(between))?;
    Some((&items[..place], &items[place + 1..]))
}

fn word(item: &Item) -> Option<&str> {
    if let Token::Word(word) = &item.token { Some(&word.text) } else { None }
}

fn part(items: &[Item]) -> Option<Run> {
    Some(Run { span: items.iter().map(|item| item.span).reduce(Span::to)?, items: items.to_vec() })
}
