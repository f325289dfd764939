//! Words and numbers that look like something which they are not: `acosh`, `x_i`, `2 ½`, `sin 30`.

use super::suspicion::Review;
use crate::diagnostic::{Fix, Span, Warning};
use crate::expr::{Function, Name};
use crate::resolve::builtin::Builtin;
use crate::resolve::lexeme::{Cursor, Lexeme, Meaning};
use crate::resolve::symbols::Role;
use crate::resolve::tree::{Node, Tree};
use crate::syntax::Literal;
use crate::syntax::spelling::{name_of, vulgar_fraction};

/// Functions of other books and programs that can be cut into a name and one of ours.
const INVERSES: [&str; 15] = [
    "asinh", "acosh", "atanh", "acot", "asec", "acsc", "arsinh", "arcosh", "artanh", "arcsinh", "arccosh", "arctanh",
    "arccot", "arcsec", "arccsc",
];

/// Those that are cut into mere names, and so are taken for functions only before a bracket.
const OTHERS: [&str; 12] = ["min", "max", "step", "mod", "erf", "sgn", "floor", "ceil", "cbrt", "det", "arg", "pow"];

impl Review<'_> {
    pub fn lookalikes(&mut self, cursor: &Cursor) {
        let mut start = 0;
        for word in cursor.all().chunk_by(|a, b| a.span == b.span) {
            let end = start + word.len();
            self.foreign_function(word, cursor.get(end));
            self.index_as_subscript(word);
            self.number(cursor, start);
            start = end;
        }
    }

    fn foreign_function(&mut self, word: &[Lexeme], next: Option<&Lexeme>) {
        let pieces: Vec<&str> = word.iter().filter_map(|lexeme| lexeme.piece.as_deref()).collect();
        let is_applied = next.is_some_and(|next| !next.spaced && next.round().is_some());
        let mut parts = (0..pieces.len()).flat_map(|from| (from + 2..=pieces.len()).map(move |to| from..to));
        let is_foreign = |part: &std::ops::Range<usize>| {
            let joined = pieces[part.clone()].concat();
            INVERSES.contains(&&*joined) || is_applied && part.len() == pieces.len() && OTHERS.contains(&&*joined)
        };
        if let Some(part) = parts.find(is_foreign) {
            let (joined, apart) = (pieces[part.clone()].concat(), pieces[part.clone()].join(" "));
            let message = format!("`{joined}` is read as the product `{apart}`, not as a function `{joined}`");
            let warning = Warning::new(message, word[0].span);
            let warning = match Builtin::named(&joined).map(Builtin::name) {
                Some(name @ ("asinh" | "acosh" | "atanh")) if name == joined => {
                    warning.hint(format!("for the function, write `arc{}`", &name[1..]))
                }
                Some(_) => warning.hint(format!("for the function, give `{}` another name", pieces[part.start])),
                None => warning.remark(format!("the language has no function `{joined}`")),
            };
            self.warn(warning.hint(format!("for the product, write `{apart}`")));
        }
    }

    fn index_as_subscript(&mut self, word: &[Lexeme]) {
        if self.scope.locals.is_empty() {
            return;
        }
        let span = word[0].span;
        for (index, lexeme) in word.iter().enumerate() {
            let (Meaning::Name { name, .. } | Meaning::Unspecified { name, .. }) = &lexeme.meaning else { continue };
            let before = index.checked_sub(1).map(|before| &word[before].meaning);
            let (taken, stem, indices) = match (before, self.indices_spelt(name)) {
                // `mi` is a product, which matters where `m₁` exists.
                (Some(Meaning::Name { name: stem, .. }), _)
                    if self.scope.locals.contains(name) && self.scope.family(stem).is_some() =>
                {
                    (format!("the product `{stem} {name}`"), stem.to_string(), name.to_string())
                }
                (_, Some((stem, indices))) => ("one name, the same on every pass".to_owned(), stem, indices),
                _ => continue,
            };
            let message = format!("`{}` is read as {taken}, not as `{stem}[{indices}]`", self.scope.quote(span));
            let hint = format!("for a name on each pass, write `{stem}[{indices}]`; otherwise rename it or the index");
            let warning = Warning::new(message, span).hint(hint);
            let is_plain = word.len() == 1 && matches!(lexeme.meaning, Meaning::Name { dots: 0, .. });
            self.warn(if is_plain { warning.replacement(format!("{stem}[{indices}]")) } else { warning });
        }
    }

    /// The stem and the indices of a name such as `x_i`, `k_ij` or `yi` that is spelt with the indices of loops.
    fn indices_spelt(&self, name: &Name) -> Option<(String, String)> {
        let is_index = |text: &str| self.scope.locals.contains(&name_of(text));
        let Some(subscript) = name.subscript() else {
            let spelt = name.ascii();
            let (stem, last) = spelt.split_at_checked(1)?;
            let is_new = self.scope.symbols.role(name) == Some(Role::Coordinate) && !self.scope.locals.contains(name);
            return (is_new && !last.is_empty() && is_index(last)).then(|| (stem.to_owned(), last.to_owned()));
        };
        let mut indices = Vec::new();
        for part in subscript.split('_') {
            let letters: Vec<String> = part.chars().map(String::from).collect();
            let is_run = letters.iter().all(|letter| is_index(letter) || letter.parse::<u8>().is_ok());
            if is_run && letters.iter().any(|letter| is_index(letter)) {
                indices.extend(letters)
            } else {
                indices.push(part.to_owned())
            }
        }
        let first = indices.iter().position(|part| is_index(part) || part.parse::<u64>().is_ok())?;
        let stem = [&[name.stem().to_owned()], &indices[..first]].concat().join("_");
        indices.iter().any(|part| is_index(part)).then(|| (stem, indices[first..].join(", ")))
    }

    fn number(&mut self, cursor: &Cursor, at: usize) {
        let Some([_, next, rest @ ..]) = cursor.all().get(at..).filter(|all| all[0].is_number()) else { return };
        let first = || cursor.text(at..at + 1);
        if next.round().is_some()
            && self.scope.source[next.span.start..].chars().next().and_then(vulgar_fraction).is_some()
        {
            let (whole, fraction) = (first(), cursor.text(at + 1..at + 2));
            self.warn_of_reading(
                cursor,
                at..at + 2,
                &format!("{whole} * {fraction}"),
                &format!("({whole} + {fraction})"),
            );
        }
        let is_x = matches!(&next.meaning, Meaning::Name { name, .. } if *name == Name::new("x"));
        if is_x && rest.first().is_some_and(Lexeme::is_number) {
            let (a, b) = (first(), cursor.text(at + 2..at + 3));
            self.warn_of_reading(cursor, at..at + 3, &format!("{a} * x * {b}"), &format!("{a} × {b}"));
        }
    }

    /// A whole number from 15 to 360 is hardly meant in radians.
    pub fn degrees(&mut self, function: Function, argument: &Tree, span: Span) {
        use Function::{Cos, Cot, Csc, Sec, Sin, Tan};
        let Node::Number(Literal { value, last_place: None, .. }) = &argument.unsigned().node else { return };
        if matches!(function, Sin | Cos | Tan | Cot | Sec | Csc) && value.is_integer() && *value >= 15 && *value <= 360
        {
            let message =
                format!("in `{}` the angle is read as {value} radians, not as `{value}°`", self.scope.quote(span));
            let Warning(warning) =
                Warning::new(message, span).hint(format!("write `{value}°`, or `{value}.0` for radians"));
            let ending = |ending: &str| Fix::Replace(argument.unsigned().span, format!("{value}{ending}"));
            self.warn(Warning(warning.fix(ending("°")).fix(ending(".0"))));
        }
    }
}
