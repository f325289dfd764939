//! The words after a number that can only be its unit. Those that could be names too are left to `review`.

use super::reader::{Context, Read, Reader};
use super::words::is_index;
use crate::diagnostic::Warning;
use crate::resolve::lexeme::{Lexeme, Meaning};
use crate::resolve::symbols::Role;
use crate::resolve::tree::{Link, Node, Tree};
use crate::syntax::{Argument, Item, Operator, Token};
use crate::units::{WrittenUnit, bare_unit, read_unit};

/// The most tokens in a unit without brackets.
const LONGEST_UNIT: usize = 16;

/// Units that, standing alone, are far likelier to be a name: an amplitude, a period, a force, a height.
pub const USUAL_NAMES: [&str; 13] = ["A", "C", "F", "H", "K", "L", "S", "T", "V", "Ω", "h", "mg", "Mg"];

fn is_numeric(item: &Item) -> bool {
    match &item.token {
        Token::Number(_) | Token::Superscript(_) | Token::Degree | Token::Root | Token::Operator(_) => true,
        Token::Word(word) => word.name.to_string() == "π",
        Token::Round(arguments) => arguments
            .iter()
            .all(|argument| Argument::as_run(argument).is_some_and(|run| run.items.iter().all(is_numeric))),
        Token::Prime | Token::Square(_) | Token::Bars(_) => false,
    }
}

/// Whether these items end in a number that is a factor, and not the exponent or the divisor of a name.
fn ends_in_number(before: &[Item]) -> bool {
    let is_operator = |item: &Item| matches!(item.token, Token::Operator(_) | Token::Root);
    let count = before.iter().rev().take(LONGEST_UNIT).take_while(|item| is_numeric(item)).count();
    let number = &before[before.len() - count..];
    let is_joined =
        |item: &Item| matches!(item.token, Token::Superscript(_) | Token::Operator(Operator::Power | Operator::Over));
    let starts_anew = |pair: &[Item]| {
        !is_operator(&pair[0])
            && matches!(pair[1].token, Token::Operator(Operator::Plus | Operator::Minus | Operator::Times))
    };
    number.last().is_some_and(|last| !is_operator(last))
        && (!is_joined(&number[0]) || number.windows(2).any(starts_anew))
}

impl Reader<'_> {
    /// The unit that starts at this item, and how many items it takes.
    pub(super) fn unit_at<'r>(&mut self, items: &'r [Item], index: usize) -> Read<Option<(Lexeme<'r>, usize)>> {
        let (before, rest) = items.split_at(index);
        let may_start = matches!(rest[0].token, Token::Square(_) | Token::Word(_) | Token::Degree);
        if self.context == Context::Declaration || !may_start || !ends_in_number(before) {
            return Ok(None);
        }
        let is_index = !rest[0].spaced && !matches!(before[index - 1].token, Token::Number(_));
        let found = match &rest[0].token {
            Token::Square(runs) if runs.len() == 1 && !is_index => Some((read_unit(&runs[0])?, 1)),
            _ => self.bare_unit(rest),
        };
        self.found.has_later_notation |= found.is_some();
        Ok(found.map(|(unit, length)| {
            let span = rest[0].span.to(rest[length - 1].span);
            (Lexeme { meaning: Meaning::Unit(unit), spaced: rest[0].spaced, span, piece: None }, length)
        }))
    }

    fn bare_unit(&mut self, rest: &[Item]) -> Option<(WrittenUnit, usize)> {
        bare_unit(&rest[..1])?;
        let (unit, length) =
            (1..=rest.len().min(LONGEST_UNIT)).rev().find_map(|end| Some((bare_unit(&rest[..end])?, end)))?;
        let is_last =
            rest.get(length).is_none_or(|next| matches!(next.token, Token::Operator(Operator::Plus | Operator::Minus)));
        let words = &rest[..if is_last { length } else { 1 + usize::from(is_index(rest.get(1))) }];
        let is_degrees = matches!(&unit.shown.0[..], [(symbol, _)] if symbol == "deg");
        let is_result = |item: &Item| match &item.token {
            Token::Word(word) => {
                self.scope.symbols.get(&word.name).is_some_and(|own| matches!(own.role, Role::Result(_)))
            }
            _ => false,
        };
        let is_certain =
            self.context == Context::Rounded || (self.context == Context::Datum && words.iter().any(is_result));
        if is_degrees || (!is_certain && self.scope.can_read(words)) {
            return None;
        }
        if let ([Item { token: Token::Word(word), span, .. }], Context::Statement) = (&rest[..length], self.context)
            && USUAL_NAMES.contains(&word.text.as_str())
        {
            let message = format!("`{}` is not declared, and is read as a unit", word.text);
            self.review().warn(
                Warning::new(message, *span)
                    .hint(format!("declare it with `param {0}`, or write the unit as `[{0}]`", word.text)),
            );
        }
        Some((unit, length))
    }

    /// Makes one measurement of the last factors, as far as they are numbers.
    pub(super) fn attach(&self, factors: &mut Vec<(Link, Tree)>, unit: &WrittenUnit, span: crate::diagnostic::Span) {
        let is_named = |part: &Tree| {
            matches!(part.node, Node::Builtin(..) | Node::Measurement(..))
                || self.scope.role_of(part).is_some_and(|role| role != Role::Pi)
        };
        let first = factors.iter().rposition(|(_, factor)| factor.any(&is_named)).map_or(0, |named| named + 1);
        let mut numbers = factors.split_off(first.min(factors.len() - 1));
        let (link, whole) = (
            std::mem::replace(&mut numbers[0].0, Link::Times),
            numbers[0].1.span.to(numbers[numbers.len() - 1].1.span),
        );
        let number = if numbers.len() == 1 { numbers.remove(0).1 } else { Node::Product(numbers).at(whole) };
        factors.push((link, Node::Measurement(Box::new(number), Box::new(unit.clone())).at(whole.to(span))));
    }
}
