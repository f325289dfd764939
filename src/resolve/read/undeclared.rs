//! What to say of a word that has no meaning.

use super::reader::{Context, Reader};
use super::words::is_index;
use crate::diagnostic::{Diagnostic, Fix};
use crate::expr::{Function, Name};
use crate::resolve::builtin::{Builtin, function_named};
use crate::resolve::symbols::{Namespace, Role};
use crate::syntax::spelling::{name_of, nearest, undotted};
use crate::syntax::{Item, Names, PartKind, Token, Word, example};
use crate::units::{defined, symbol_for};

/// Names from other systems, and what to write here.
const FOREIGN: [(&[&str], &str); 12] = [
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
    (&["conserved", "holonomic", "scleronomic", "not"], "this is a claim, and stands alone: `expect not conserved(E)`"),
    (&["and", "with", "when", "if", "at"], "values follow `where`, separated by commas: `where m = 1, θ = 0`"),
];

impl Reader<'_> {
    pub(super) fn undeclared(&self, word: &Word, next: Option<&Item>) -> Diagnostic {
        let typed = self.scope.quote(word.span);
        if self.context == Context::Declaration {
            let error =
                Diagnostic::input(format!("`{typed}` is neither a `const` nor the index of a loop")).at(word.span);
            return match defined(&word.text).is_some() {
                true if self.scope.source[..word.span.start].ends_with('[') => error.hint(format!(
                    "a unit follows a space, as in `m [kg]`; an index needs `const {typed} = …` or a loop"
                )),
                _ => error
                    .hint(format!("declare it with `const {typed} = 3`"))
                    .fix(Fix::Declare(format!("const {typed} = 3"))),
            };
        }
        let error = Diagnostic::input(format!("`{typed}` is not declared")).at(word.span);
        let declare = |keyword: &str| Fix::Declare(format!("{keyword} {typed}"));
        let is_dotted = undotted(&word.text).is_some();
        if let Some(hint) = self.habit(word, next) {
            let fix = match self.primed(&word.text) {
                Some((Role::Time, _)) | None => (word.text == "g").then(|| declare("param")),
                Some((_, primed)) => Some(Fix::Replace(word.span, primed)),
            };
            return fix.into_iter().fold(error.hint(hint), Diagnostic::fix);
        }
        if let Some(near) = self.near_name(word) {
            let error = error.hint(format!("did you mean `{near}`? If not, declare it, as in `param {}`", word.text));
            return if is_dotted { error } else { error.replacement(near).fix(declare("param")) };
        }
        let (hint, fixes) = match next {
            Some(Item { token: Token::Round(_), spaced: false, .. }) if word.text.chars().count() > 1 => {
                (format!("declare an unspecified function with `function {typed}(x)`"), Vec::new())
            }
            _ if is_index(next) => {
                (format!("declare each of them, as in `for i in 1..n {{ param {typed}[i] }}`"), Vec::new())
            }
            _ if self.is_state(word) => (format!("declare this coordinate with `coord {typed}`"), vec!["coord"]),
            _ => (
                format!("declare it, as in `param {typed}`, `coord {typed}` or `let {typed} = …`"),
                vec!["param", "coord"],
            ),
        };
        fixes.into_iter().filter(|_| !is_dotted).map(declare).fold(error.hint(hint), Diagnostic::fix)
    }

    /// Whether the file speaks of its speed or its initial value.
    fn is_state(&self, word: &Word) -> bool {
        let source = self.scope.source;
        source.match_indices(&word.text).any(|(start, text)| {
            let is_whole = !source[..start].ends_with(char::is_alphanumeric);
            is_whole && ["'", "_0", "₀"].iter().any(|mark| source[start + text.len()..].starts_with(mark))
        })
    }

    fn habit(&self, word: &Word, next: Option<&Item>) -> Option<String> {
        let (text, name) = (word.text.as_str(), &word.name);
        let lower = text.to_lowercase();
        let starts_line = self.scope.source[..word.span.start].trim_end_matches([' ', '\t']).ends_with('\n');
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
        } else if let Some(symbol) = self.scope.symbols.find(Namespace::Constraints, name) {
            let asked = match symbol.role {
                Role::Part(PartKind::Surface, _) => format!("lay a thing on it with `contact base: of …, on {name}`"),
                Role::Part(PartKind::Contact, _) => format!("use `normal({name})` or `friction({name})`"),
                Role::Part(..) => format!("use `tension({name})`"),
                _ => format!("use `multiplier({name})` or `tension({name})`"),
            };
            Some(format!("`{name}` is {}, and has no value: {asked}", symbol.role.description()))
        } else if self.scope.symbols.find(Namespace::Cases, name).is_some() {
            Some(format!("`{name}` is a case: use it after `where`"))
        } else if let Some(symbol) = symbol_for(text) {
            Some(format!("the unit is written `{symbol}`"))
        } else if let Some(whole) = self.asked_alone(word) {
            Some(format!("say what it is: `derive {text} = {whole}`"))
        } else if text == "g"
            && self.scope.source[..word.span.start].trim_end_matches([' ', '-', '(', '0', ',']).ends_with("gravity")
        {
            Some("declare it: `param g = 9.81 m/s^2`, or `param g` to keep it a symbol".into())
        } else if defined(text).is_some() && ["cm", "mm", "km", "kg", "rad", "min", "rpm", "kN"].contains(&text) {
            Some(format!("a unit follows a number, as in `2 {text}`; with `t` or `in` in it, it needs square brackets"))
        } else {
            self.derivative_habit(text).or_else(|| self.subscript_habit(name))
        }
    }

    /// For the `T` of `derive T`.
    fn asked_alone(&self, word: &Word) -> Option<String> {
        let is_alone = self.scope.source[..word.span.start].trim_end().ends_with("derive");
        Names(self.scope.source).quantity(&word.text).filter(|_| is_alone)
    }

    fn derivative_habit(&self, text: &str) -> Option<String> {
        let (role, primed) = self.primed(text)?;
        Some(format!("write a time derivative with a prime: `{}`", if role == Role::Time { "x'" } else { &primed }))
    }

    /// The `x'` of `xdot` or `dx`, and what x is.
    fn primed(&self, text: &str) -> Option<(Role, String)> {
        let suffixes = [("ddot", "''"), ("dot", "'"), ("dd", "''"), ("d", "'")];
        let prefixes = [("dd", "''"), ("dot", "'"), ("d", "'")];
        let suffixed = suffixes.iter().filter_map(|(suffix, primes)| Some((text.strip_suffix(suffix)?, primes)));
        let prefixed = prefixes.iter().filter_map(|(prefix, primes)| Some((text.strip_prefix(prefix)?, primes)));
        let named = suffixed.chain(prefixed).map(|(rest, primes)| (name_of(rest.trim_matches('_')), primes));
        let mut known = named.filter_map(|(name, primes)| Some((self.scope.symbols.role(&name)?, name, primes)));
        let (role, name, primes) = known.find(|(role, ..)| role.is_coordinate() || *role == Role::Time)?;
        Some((role, format!("{name}{primes}")))
    }

    fn subscript_habit(&self, name: &Name) -> Option<String> {
        let (stem, subscript) = (name.stem(), name.subscript()?);
        if self.scope.locals.contains(&name_of(subscript)) {
            return Some(format!("for the value of `{subscript}` as a subscript, write `{stem}[{subscript}]`"));
        }
        if function_named(stem).is_some() {
            return Some(format!("write a multiple as `{stem}(2 θ)`, and a power as `{stem}^2 θ`"));
        }
        if matches!(subscript, "2" | "3")
            && self.scope.symbols.role(&Name::new(stem)).is_some()
            && self.scope.family(&Name::new(stem)).is_none()
        {
            return Some(format!("a digit after a name is a subscript: for the power, write `{stem}^{subscript}`"));
        }
        let without_zero = name_of(&format!("{stem}_{}", subscript.strip_suffix('0')?));
        let started = if subscript == "0" { Name::new(stem) } else { without_zero };
        let varies = matches!(
            self.scope.symbols.role(&started)?,
            Role::Coordinate | Role::ChartCoordinate | Role::Let(_) | Role::Result(_)
        );
        varies.then(|| format!("the initial value of `{started}` is `{started}(0)`"))
    }

    fn near_name(&self, word: &Word) -> Option<String> {
        let name = undotted(&word.text).map_or(word.name.clone(), |(name, _)| name);
        let declared = || self.scope.symbols.names_in(Namespace::Values).chain(&self.scope.locals);
        let built_in = Builtin::all().map(Builtin::name).chain(Function::ALL.map(|(_, name)| name)).map(str::to_owned);
        // Greek letters are compared as words only where one was typed as a word.
        if word.text.is_ascii() && word.text.len() > 2 && name.stem().is_ascii() {
            nearest(&word.text, declared().map(Name::ascii).chain(built_in))
        } else {
            nearest(&name.to_string(), declared().map(Name::to_string))
        }
    }
}
