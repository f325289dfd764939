//! Exponents and bare arguments that end sooner than their writer may think: `e^-γt`, `cos ω·t`.

use super::suspicion::Review;
use crate::diagnostic::Warning;
use crate::expr::Function;
use crate::resolve::lexeme::{Cursor, Lexeme, Meaning};
use crate::resolve::symbols::Role;
use crate::resolve::tree::{Node, Tree};
use crate::syntax::{Argument, Operator, Token};

/// The letters that name an angle far more often than a frequency.
const ANGLES: [&str; 7] = ["α", "β", "γ", "δ", "θ", "φ", "ψ"];

impl Review<'_> {
    /// Each of `base` and `exponent` is a tree with the lexeme that it starts at. The cursor is just after them.
    pub fn after_exponent(&mut self, cursor: &Cursor, base: (usize, &Tree), exponent: (usize, &Tree)) {
        self.parameter_e(base.1, exponent.1);
        let Some(end) = self.meant_end_of_exponent(cursor, base.1, exponent) else { return };
        let (raised, power) = (cursor.text(base.0..exponent.0 - 1), cursor.text(exponent.0..cursor.at));
        let rest = cursor.text(cursor.at..end);
        let gap = if cursor.operator().is_some() { "" } else { " " };
        let (taken, other) = (format!("{raised}^({power}){gap}{rest}"), format!("{raised}^({power}{gap}{rest})"));
        self.warn_of_reading(cursor, base.0..end, &taken, &other);
    }

    fn parameter_e(&mut self, base: &Tree, exponent: &Tree) {
        if is_e(base) && self.scope.role_of(base).is_some_and(Role::is_parameter) && self.varies(exponent) {
            let message = "`e` is read as a parameter of any value, not as the base of the exponential";
            self.warn(Warning::new(message, base.span).hint("write the exponential as `exp(x)`"));
        }
    }

    fn varies(&self, tree: &Tree) -> bool {
        tree.any(&|part| self.scope.is_time(part) || self.scope.is_coordinate(part))
    }

    fn meant_end_of_exponent(&self, cursor: &Cursor, base: &Tree, (start, exponent): (usize, &Tree)) -> Option<usize> {
        let (at, next, last) = (cursor.at, cursor.peek()?, cursor.get(cursor.at - 1)?);
        let after = cursor.get(at + 1);
        if cursor.get(start)?.round().is_some() {
            return None;
        }
        // One word was cut in the middle.
        let in_word =
            cursor.all()[at..].iter().take_while(|piece| piece.span == last.span && self.role_at(piece).is_some());
        if let length @ 1.. = in_word.count() {
            return Some(at + length);
        }
        let is_tight = !next.spaced && after.is_some_and(|after| !after.spaced);
        let multiplies = matches!(next.operator(), Some(Operator::Times | Operator::Dot | Operator::Over));
        let number = exponent.unsigned().as_number();
        if self.varies(exponent) {
            let scale =
                after.filter(|after| after.is_number() || after.round().is_some() || self.is_constant(after))?;
            let is_lifetime = next.operator() == Some(Operator::Over)
                && self.scope.is_time(exponent.unsigned())
                && self.is_constant(scale);
            return (multiplies && is_tight || is_lifetime).then_some(at + 2);
        }
        let is_count = |role| matches!(role, Some(Role::Const));
        let is_root =
            exponent.as_number().is_some_and(|number| *number == 1) && next.operator() == Some(Operator::Over);
        let is_shifted = exponent.stem().is_some()
            && matches!(next.operator(), Some(Operator::Plus | Operator::Minus))
            && after.is_some_and(Lexeme::is_number)
            && cursor.all()[1..].iter().any(|lexeme| lexeme.spaced);
        if is_tight && (is_root || is_shifted) {
            return Some(at + 2);
        }
        if number.is_some() && !next.spaced && is_count(self.role_at(next)) {
            return Some(at + 1);
        }
        // An exponential with a constant exponent, and then what it was to vary with. But `e` may be an eccentricity.
        let is_negative = matches!(exponent.node, Node::Negated(_));
        let (is_e, is_usual_base) = (is_e(base), is_e(base) || base.as_number().is_some());
        let is_exponential = match number {
            Some(_) => is_e && (is_negative || !next.spaced && !multiplies),
            None => (is_usual_base || is_negative) && !is_count(self.scope.role_of(exponent.unsigned())),
        };
        let takes_coordinate = is_negative && is_usual_base
            || is_e && matches!(self.scope.role_of(base), Some(Role::Let(_) | Role::Result(_)));
        let is_variable = |lexeme: &Lexeme| match self.role_at(lexeme) {
            Some(role) => role == Role::Time || takes_coordinate && role.is_coordinate(),
            None => takes_coordinate && !lexeme.spaced && lexeme.round().is_some(),
        };
        let is_scale = |lexeme: &Lexeme| {
            lexeme.is_number()
                || self.is_constant(lexeme)
                || matches!(lexeme.operator(), Some(Operator::Times | Operator::Dot | Operator::Over))
        };
        let variable = at + cursor.all()[at..].iter().take(8).take_while(|lexeme| is_scale(lexeme)).count();
        (is_exponential && cursor.get(variable).is_some_and(is_variable)).then_some(variable + 1)
    }

    /// The function's name is lexeme `start`, and its argument runs from `first` to the cursor.
    pub fn after_bare_argument(
        &mut self,
        cursor: &Cursor,
        function: Function,
        start: usize,
        (first, argument): (usize, &Tree),
    ) {
        let at = cursor.at;
        let (Some(next), Some(after)) = (cursor.peek(), cursor.get(at + 1)) else { return };
        let (Some(operator), true) =
            (next.operator(), after.is_number() || self.role_at(after).is_some() || holds_time(after))
        else {
            return;
        };
        let clings = !next.spaced && !after.spaced && cursor.get(first).is_some_and(|first| first.spaced);
        let is_primed = cursor.get(at + 2).is_some_and(Lexeme::is_prime);
        let is_variable = holds_time(after)
            || !is_primed && self.role_at(after).is_some_and(|role| role == Role::Time || role.is_coordinate());
        let is_number = argument.as_number().is_some() || self.scope.role_of(argument) == Some(Role::Pi);
        let is_constant = matches!(
            self.scope.role_of(argument),
            Some(Role::Parameter { .. } | Role::Let(_) | Role::Result(_) | Role::Const)
        );
        let is_angle = function != Function::Exp && argument.stem().is_some_and(|name| ANGLES.contains(&name.stem()));
        let is_doubtful = match (function, operator) {
            (_, Operator::Plus | Operator::Minus) => {
                clings && (is_number && function != Function::Sqrt || !after.is_number())
            }
            (Function::Sqrt, _) => clings,
            (Function::Ln | Function::Abs | Function::Sign, _) => clings && is_variable,
            (_, Operator::Over) => is_number || self.scope.is_time(argument) && self.is_constant(after),
            _ if is_number || argument.stem().is_some_and(|name| name.stem() == "ω") => true,
            _ if is_constant => is_variable && (clings || !is_angle),
            _ if self.scope.is_time(argument) => self.is_constant(after),
            _ => clings && after.is_number(),
        };
        if is_doubtful {
            let (head, inner) = (cursor.text(start..first), cursor.text(first..at));
            let rest = format!("{}{}", if next.spaced { " " } else { "" }, cursor.text(at..at + 2));
            self.warn_of_reading(
                cursor,
                start..at + 2,
                &format!("{head}({inner}){rest}"),
                &format!("{head}({inner}{rest})"),
            );
        }
    }

    fn role_at(&self, lexeme: &Lexeme) -> Option<Role> {
        match &lexeme.meaning {
            Meaning::Name { initial: true, .. } => Some(Role::Parameter { positive: false }),
            Meaning::Name { name, .. } => self.scope.role(name),
            _ => None,
        }
    }

    /// A name that is not, on its face, one that varies.
    fn is_constant(&self, lexeme: &Lexeme) -> bool {
        matches!(
            self.role_at(lexeme),
            Some(Role::Parameter { .. } | Role::Pi | Role::Const | Role::Let(_) | Role::Result(_))
        )
    }
}

fn is_e(base: &Tree) -> bool {
    base.stem().is_some_and(|name| name.to_string() == "e")
}

/// Whether it is a bracket such as `(t - τ)`.
fn holds_time(lexeme: &Lexeme) -> bool {
    let mut items = lexeme.round().into_iter().flatten().filter_map(Argument::as_run).flat_map(|run| &run.items);
    items.any(|item| matches!(&item.token, Token::Word(word) if word.text == "t"))
}
