//! What a word means: a name, a built-in, or the product that it splits into.

use std::ops::Range;

use super::reader::{Context, Read, Reader};
use crate::diagnostic::Diagnostic;
use crate::expr::{Function, Name};
use crate::resolve::builtin::{Builtin, function_named};
use crate::resolve::lexeme::{Lexeme, Meaning};
use crate::resolve::scope::Scope;
use crate::resolve::symbols::{Namespace, Role};
use crate::syntax::limits::{ERRORS, TERMS};
use crate::syntax::spelling::{greek_letter, name_of, undotted};
use crate::syntax::{Argument, Chain, Item, Run, Token, Word};

type Split = Vec<(String, Meaning<'static>)>;

const MOST_SPLITS: usize = 12;

impl Reader<'_> {
    pub(super) fn lexemes<'r>(&mut self, run: &'r Run) -> Read<Vec<Lexeme<'r>>> {
        let mut lexemes = Vec::with_capacity(run.items.len());
        let mut items = run.items.iter().enumerate();
        while let Some((index, item)) = items.next() {
            if let Some((unit, length)) = self.unit_at(&run.items, index)? {
                lexemes.push(unit);
                items.by_ref().take(length - 1).for_each(drop);
                continue;
            }
            let whole = |meaning| Lexeme { meaning, spaced: item.spaced, span: item.span, piece: None };
            TERMS.check(self.found.tokens, item.span)?;
            let next = run.items.get(index + 1);
            match &item.token {
                Token::Root => lexemes.push(whole(Meaning::Function(Function::Sqrt))),
                Token::Degree => lexemes.push(whole(Meaning::Degree)),
                Token::Word(word) => match self.whole_word(word, next) {
                    Some(meaning) => lexemes.push(whole(meaning)),
                    None => match self.only_split(word, next) {
                        Some(split) => lexemes.extend(pieces(split, item)),
                        None => lexemes.push(whole(Meaning::Unknown)),
                    },
                },
                token => {
                    self.check_exponent_letter(item)?;
                    lexemes.push(whole(Meaning::Token(token)));
                }
            }
        }
        let is_later = |lexeme: &Lexeme| matches!(lexeme.meaning, Meaning::Builtin(builtin) if !builtin.is_original());
        self.found.has_later_notation |= lexemes.iter().any(is_later);
        Ok(lexemes)
    }

    /// Whether it is a bracket with a case or a value in it, which no product has.
    fn holds_state(&self, item: Option<&Item>) -> bool {
        let Some(Item { token: Token::Round(arguments), spaced: false, .. }) = item else { return false };
        let is_case = |name: &Name| {
            self.scope.symbols.find(Namespace::Cases, name).is_some() && self.scope.declared(name, 0, false).is_none()
        };
        let is_entry =
            |own: &Chain| !own.rest.is_empty() || own.first.as_label().is_some_and(|it| is_case(&it.word.name));
        arguments.iter().any(|own| matches!(own, Argument::Chain(chain) if is_entry(chain)))
    }

    fn whole_word(&self, word: &Word, next: Option<&Item>) -> Option<Meaning<'static>> {
        let indexed = is_index(next);
        if let Some(meaning) = self.scope.piece(&word.text, &word.name, indexed) {
            return Some(meaning);
        }
        let labels = self.scope.symbols.find(Namespace::Constraints, &word.name).is_some()
            || self.scope.symbols.find(Namespace::Cases, &word.name).is_some();
        let plain = |name: &Name| Meaning::Name { name: name.clone(), dots: 0, initial: false };
        match Builtin::named(&word.text).filter(|builtin| {
            builtin.is_original() || self.holds_state(next) || self.scope.splits(word, indexed).is_empty()
        }) {
            Some(builtin) => Some(Meaning::Builtin(builtin)),
            None if self.scope.symbols.conjugate_to(&word.name).is_some() => Some(plain(&word.name)),
            None if word.text == "deg" => Some(Meaning::Degree),
            None if self.context == Context::Note && labels => Some(plain(&word.name)),
            None => self.scope.symbols.spelt_as(&word.name).map(plain),
        }
    }

    fn only_split(&mut self, word: &Word, next: Option<&Item>) -> Option<Split> {
        self.found.tokens += word.text.len().pow(2) / 2;
        let doubtful = self.scope.is_doubtful(&word.text, &word.name);
        let mut splits = if doubtful { Vec::new() } else { self.scope.splits(word, is_index(next)) };
        let is_sure = |split: &Split| !split.iter().any(|(_, meaning)| matches!(meaning, Meaning::Unknown));
        let all_sure = !doubtful && splits.iter().all(is_sure);
        if all_sure && splits.len() == 1 {
            return splits.pop();
        }
        self.found.has_unknown_word = true;
        if all_sure && self.found.errors.len() < ERRORS && self.missing.insert(word.name.clone()) {
            let error = match &splits[..] {
                [first, second, ..] => {
                    let (first, second) = (spelt_out(first), spelt_out(second));
                    Diagnostic::input(format!("`{}` has two readings: `{first}` and `{second}`", word.text))
                        .at(word.span)
                        .hint("put spaces between the factors that you mean")
                        .replacement(first)
                        .replacement(second)
                }
                _ => self.undeclared(word, next),
            };
            self.found.errors.push(error);
        }
        None
    }

    fn check_exponent_letter(&self, item: &Item) -> Read<()> {
        let Token::Number(literal) = &item.token else { return Ok(()) };
        let Some(letter) = literal.exponent_letter else { return Ok(()) };
        if self.scope.declared(&Name::new(&letter.to_string()), 0, false).is_none() {
            return Ok(());
        }
        let text = self.scope.quote(item.span);
        let (mantissa, exponent) = text.split_once(letter).unwrap_or((&text, ""));
        let product = format!("{mantissa} {letter} {}", exponent.replace('-', "- ").replace('+', "+ "));
        let message = format!("`{text}` has two readings: `{mantissa} * 10^({exponent})` and `{product}`");
        let error = Diagnostic::input(message).at(item.span).remark(format!("this file declares `{letter}`"));
        Err(error.hint("write the one that you mean"))
    }
}

impl Scope<'_> {
    /// Whether each word among these items is a name or a product of names.
    pub(super) fn can_read(&self, items: &[Item]) -> bool {
        items.iter().enumerate().all(|(place, item)| match &item.token {
            Token::Word(word) => {
                let indexed = is_index(items.get(place + 1));
                word.text == "deg"
                    || self.piece(&word.text, &word.name, indexed).is_some()
                    || self.is_doubtful(&word.text, &word.name)
                    || !self.splits(word, indexed).is_empty()
            }
            Token::Round(arguments) => {
                arguments.iter().filter_map(|own| own.as_run()).all(|run| self.can_read(&run.items))
            }
            _ => true,
        })
    }

    /// What may stand as a whole word or as a piece of one.
    fn piece(&self, text: &str, name: &Name, indexed: bool) -> Option<Meaning<'static>> {
        self.declared(name, 0, indexed)
            .or_else(|| function_named(text).map(Meaning::Function))
            .or_else(|| undotted(text).and_then(|(name, dots)| self.declared(&name, dots, indexed)))
    }

    fn declared(&self, name: &Name, dots: u32, indexed: bool) -> Option<Meaning<'static>> {
        let is_function = if self.locals.contains(name) {
            Some(false)
        } else {
            let role = self.symbols.role(name).or_else(|| self.family(name).filter(|_| indexed));
            role.map(|role| role == Role::Function)
        };
        match is_function {
            Some(true) => Some(Meaning::Unspecified { name: name.clone(), dots }),
            Some(false) => Some(Meaning::Name { name: name.clone(), dots, initial: false }),
            None if name.subscript() == Some("0") => {
                let name = Name::new(name.stem());
                let is_coordinate = self.symbols.role(&name).is_some_and(Role::is_coordinate);
                is_coordinate.then_some(Meaning::Name { name, dots, initial: true })
            }
            None => None,
        }
    }

    fn is_doubtful(&self, text: &str, name: &Name) -> bool {
        let doubtful = |name: &Name| {
            let numbered =
                name.subscript().is_some_and(|subscript| subscript.starts_with(|c: char| c.is_ascii_digit()));
            self.symbols.is_doubtful(name) || (numbered && self.symbols.is_doubtful(&Name::new(name.stem())))
        };
        !self.symbols.is_whole() && (doubtful(name) || undotted(text).is_some_and(|(name, _)| doubtful(&name)))
    }

    /// The ways of cutting the word into pieces, or enough of them to show that there are several.
    fn splits(&self, word: &Word, indexed: bool) -> Vec<Split> {
        let text = word.text.as_str();
        let stem = text.split(|letter: char| !letter.is_alphabetic()).next().unwrap_or(text);
        if stem.is_empty()
            || greek_letter(stem).is_some() && word.name.subscript().is_none_or(|rest| rest.parse::<u64>().is_ok())
        {
            return Vec::new();
        }
        let can_start =
            |(index, letter): &(usize, char)| letter.is_alphabetic() && !text[..*index].ends_with(['_', '{']);
        let cuts: Vec<_> = text.char_indices().filter(can_start).map(|(index, _)| index).chain([text.len()]).collect();
        let mut from: Vec<Vec<Split>> = vec![Vec::new(); cuts.len()];
        from[cuts.len() - 1].push(Vec::new());
        for start in (0..cuts.len() - 1).rev() {
            for end in (start + 1..cuts.len()).rev() {
                let piece = &text[cuts[start]..cuts[end]];
                if from[end].is_empty() || from[start].len() == MOST_SPLITS || piece.len() == text.len() {
                    continue;
                }
                let name = name_of(piece);
                let meaning = self.piece(piece, &name, indexed && cuts[end] == text.len());
                let Some(meaning) = meaning.or_else(|| self.is_doubtful(piece, &name).then_some(Meaning::Unknown))
                else {
                    continue;
                };
                let joined =
                    |rest: &Split| [(piece.to_owned(), meaning.clone())].into_iter().chain(rest.clone()).collect();
                let found: Vec<Split> = from[end].iter().take(MOST_SPLITS - from[start].len()).map(joined).collect();
                from[start].extend(found);
            }
        }
        let all = from.swap_remove(0);
        let is_whole =
            |split: &&Split| all.len() == MOST_SPLITS || !all.iter().any(|other| cuts_a_word_of(split, other));
        all.iter().filter(is_whole).cloned().collect()
    }
}

/// The product that a word would be if it were not declared.
pub(super) fn as_product(scope: &Scope, word: &Word) -> Option<String> {
    scope.splits(word, false).first().map(spelt_out)
}

pub(super) fn is_index(item: Option<&Item>) -> bool {
    matches!(item, Some(Item { token: Token::Square(_), spaced: false, .. }))
}

fn pieces<'r>(split: Split, item: &Item) -> impl Iterator<Item = Lexeme<'r>> {
    let (spaced, span) = (item.spaced, item.span);
    let lexeme =
        move |(index, (piece, meaning))| Lexeme { meaning, spaced: spaced && index == 0, span, piece: Some(piece) };
    split.into_iter().enumerate().map(lexeme)
}

/// Whether `split` cuts into mere names a function or a Greek letter that `other` keeps whole, as
/// `t a n θ` does to `tan θ`. `a sin θ` is not such a cut of `asin θ`: both are likely.
fn cuts_a_word_of(split: &Split, other: &Split) -> bool {
    fn placed(split: &Split) -> impl Iterator<Item = (Range<usize>, &(String, Meaning<'static>))> {
        split.iter().scan(0, |end, piece| {
            *end += piece.0.len();
            Some((*end - piece.0.len()..*end, piece))
        })
    }
    let is_function = |meaning: &Meaning| matches!(meaning, Meaning::Function(_));
    let is_greek = |text: &str| greek_letter(text.trim_end_matches(|c: char| !c.is_alphabetic())).is_some();
    placed(other).filter(|(_, (text, meaning))| is_function(meaning) || is_greek(text)).any(|(word, _)| {
        let inside: Vec<_> =
            placed(split).filter(|(part, _)| word.start <= part.start && part.end <= word.end).collect();
        let covered: usize = inside.iter().map(|(part, _)| part.len()).sum();
        inside.len() > 1 && covered == word.len() && !inside.iter().any(|(_, (_, meaning))| is_function(meaning))
    })
}

fn spelt_out(split: &Split) -> String {
    split.iter().map(|(piece, _)| piece.as_str()).collect::<Vec<_>>().join(" ")
}
