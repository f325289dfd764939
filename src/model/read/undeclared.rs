//! What to say of a word that has no meaning.

use super::builtin::function_named;
use super::words::is_index;
use super::{Builtin, Reader, excerpt};
use crate::diagnostic::Diagnostic;
use crate::expr::{Function, Name};
use crate::model::scope::Role;
use crate::syntax::spelling::{name_of, nearest, undotted};
use crate::syntax::{Item, Token, Word, example};

/// Names from other systems, and what to write here.
const FOREIGN: [(&[&str], &str); 13] = [
    (&["Pi", "PI"], "π is `pi` or `π`"),
    (&["Rational"], "numbers are exact already: write `1/2`"),
    (&["Derivative", "Dt"], "write a time derivative as `θ'`, and a partial one as `diff(e, x)`"),
    (&["Eq"], "write an equation as `A = B`"),
    (&["Matrix", "Vector", "array", "vec"], "write a vector as `(a, b)`"),
    (&["symbols", "Symbol", "dynamicsymbols"], "declare constants with `param m, l` and coordinates with `coord θ`"),
    (&["simplify", "Simplify", "FullSimplify", "trigsimp", "expand"], "every result is simplified: leave this out"),
    (&["pow", "Power"], "write a power as `x^2`"),
    (&["sgn"], "the sign function is `sign`"),
    (&["Degree", "degree", "degrees"], "write `30 deg` or `30°`"),
    (&["rad"], "angles are in radians already: write the number alone"),
    (&["conserved", "holonomic", "scleronomic", "not"], "this is a claim, and stands alone: `expect not conserved(E)`"),
    (&["and", "with", "when", "if", "at"], "values follow `where`, separated by commas: `where m = 1, θ = 0`"),
];

impl Reader<'_> {
    pub(super) fn undeclared(&self, word: &Word, next: Option<&Item>) -> Diagnostic {
        let typed = excerpt(self.source, word.span);
        if !self.scope.complete {
            let error =
                Diagnostic::input(format!("`{typed}` is neither a `const` nor the index of a loop")).at(word.span);
            return error.hint(match crate::model::units::is_unit(&word.text) {
                true if self.source[..word.span.start].ends_with('[') => {
                    format!("a unit follows a space, as in `m [kg]`; an index needs `const {typed} = …` or a loop")
                }
                _ => format!("declare it with `const {typed} = 3`"),
            });
        }
        let error = Diagnostic::input(format!("`{typed}` is not declared")).at(word.span);
        error.hint(self.habit(word, next).or_else(|| self.near_name(word)).unwrap_or_else(|| match next {
            Some(Item { token: Token::Round(_), spaced: false, .. }) if word.text.chars().count() > 1 => {
                format!("declare an unspecified function with `function {typed}(x)`")
            }
            _ if is_index(next) => format!("declare each of them, as in `for i in 1..n {{ param {typed}[i] }}`"),
            _ => format!("declare it, as in `param {typed}`, `coord {typed}` or `let {typed} = …`"),
        }))
    }

    fn habit(&self, word: &Word, next: Option<&Item>) -> Option<String> {
        let (text, name) = (word.text.as_str(), &word.name);
        let lower = text.to_lowercase();
        let starts_line = self.source[..word.span.start].trim_end_matches([' ', '\t']).ends_with('\n');
        let applied = matches!(next, Some(Item { token: Token::Round(_) | Token::Square(_), spaced: false, .. }));
        let raised = matches!(next, Some(Item { token: Token::Operator(crate::syntax::Operator::Power), .. }));
        if let Some((_, hint)) = FOREIGN.iter().find(|(names, _)| names.contains(&text)) {
            Some((*hint).into())
        } else if function_named(&lower).is_some() {
            Some(format!("functions are in lower case and take round brackets: `{lower}(x)`"))
        } else if starts_line && example(text).is_some() {
            Some("the line before ends in an operator, so its statement runs on into this one".into())
        } else if text == "D" && applied {
            Some("write a time derivative as `θ'`, and a partial one as `diff(e, x)`".into())
        } else if matches!(text, "e" | "E") && raised {
            Some(format!("`{text}` is an ordinary name here: write the exponential as `exp(x)`"))
        } else if self.scope.constraints.contains_key(name) {
            Some(format!("`{name}` is a constraint, and has no value: use `multiplier({name})` or `tension({name})`"))
        } else if self.scope.cases.contains_key(name) {
            Some(format!("`{name}` is a case: use it after `where`"))
        } else if text.len() > 1 && crate::model::units::is_unit(text) {
            Some("values take no unit; a unit goes with the declaration, as in `param m [kg]`".into())
        } else {
            self.derivative_habit(text).or_else(|| self.subscript_habit(name))
        }
    }

    fn derivative_habit(&self, text: &str) -> Option<String> {
        let suffixes = [("ddot", "''"), ("dot", "'"), ("dd", "''"), ("d", "'")];
        let prefixes = [("dd", "''"), ("dot", "'"), ("d", "'")];
        let suffixed = suffixes.iter().filter_map(|(suffix, primes)| Some((text.strip_suffix(suffix)?, primes)));
        let prefixed = prefixes.iter().filter_map(|(prefix, primes)| Some((text.strip_prefix(prefix)?, primes)));
        let named = suffixed.chain(prefixed).map(|(rest, primes)| (name_of(rest.trim_matches('_')), primes));
        let mut known = named.filter_map(|(name, primes)| Some((self.scope.role(&name)?, name, primes)));
        match known.find(|(role, ..)| role.is_coordinate() || *role == Role::Time)? {
            (Role::Time, ..) => Some("write a time derivative with a prime: `x'`".into()),
            (_, name, primes) => Some(format!("write a time derivative with a prime: `{name}{primes}`")),
        }
    }

    fn subscript_habit(&self, name: &Name) -> Option<String> {
        let (stem, subscript) = (name.stem(), name.subscript()?);
        if self.locals.contains(&name_of(subscript)) {
            return Some(format!("for the value of `{subscript}` as a subscript, write `{stem}[{subscript}]`"));
        }
        if function_named(stem).is_some() {
            return Some(format!("write a multiple as `{stem}(2 θ)`, and a power as `{stem}^2 θ`"));
        }
        if matches!(subscript, "2" | "3")
            && self.scope.role(&Name::new(stem)).is_some()
            && self.scope.family(&Name::new(stem)).is_none()
        {
            return Some(format!("a digit after a name is a subscript: for the power, write `{stem}^{subscript}`"));
        }
        let without_zero = name_of(&format!("{stem}_{}", subscript.strip_suffix('0')?));
        let started = if subscript == "0" { Name::new(stem) } else { without_zero };
        let varies =
            matches!(self.scope.role(&started)?, Role::Coordinate | Role::ChartCoordinate | Role::Definition(_));
        varies.then(|| format!("the initial value of `{started}` is `{started}(0)`"))
    }

    fn near_name(&self, word: &Word) -> Option<String> {
        let name = undotted(&word.text).map_or(word.name.clone(), |(name, _)| name);
        let declared = || self.scope.declared().chain(&self.locals);
        let built_in = Builtin::all().map(Builtin::name).chain(Function::ALL.map(|(_, name)| name)).map(str::to_owned);
        // Greek letters are compared as words only where one was typed as a word.
        let near = if word.text.is_ascii() && word.text.len() > 2 && name.stem().is_ascii() {
            nearest(&word.text, declared().map(Name::ascii).chain(built_in))
        } else {
            nearest(&name.to_string(), declared().map(Name::to_string))
        };
        let typed = &word.text;
        near.map(|near| format!("did you mean `{near}`? If not, declare it, as in `param {typed}`"))
    }
}
