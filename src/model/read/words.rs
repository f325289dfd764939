//! What a word means: a name, a built-in, or the product that it splits into.

use std::ops::Range;

use super::builtin::function_named;
use super::lexeme::{Lexeme, Meaning};
use super::{Builtin, Read, Reader};
use crate::diagnostic::Diagnostic;
use crate::expr::{Function, Name};
use crate::model::scope::Role;
use crate::syntax::limits::{ERRORS, TERMS};
use crate::syntax::spelling::{greek_letter, name_of, undotted};
use crate::syntax::{Item, Run, Token, Word};

type Split = Vec<(String, Meaning<'static>)>;

const MOST_SPLITS: usize = 12;

impl Reader<'_> {
    pub(super) fn lexemes<'r>(&mut self, run: &'r Run) -> Read<Vec<Lexeme<'r>>> {
        let mut lexemes = Vec::with_capacity(run.items.len());
        for (place, item) in run.items.iter().enumerate() {
            let whole = |meaning| Lexeme { meaning, spaced: item.spaced, span: item.span, piece: None };
            TERMS.check(self.tokens, item.span)?;
            let next = run.items.get(place + 1);
            match &item.token {
                Token::Root => lexemes.push(whole(Meaning::Function(Function::Sqrt))),
                Token::Degree => lexemes.push(whole(Meaning::Degree)),
                Token::Word(word) => match self.whole_word(word, is_index(next)) {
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
        Ok(lexemes)
    }

    /// The product that a word would be if it were not declared.
    pub fn as_product(&self, word: &Word) -> Option<String> {
        self.splits(word, false).first().map(spelt_out)
    }

    fn whole_word(&self, word: &Word, indexed: bool) -> Option<Meaning<'static>> {
        if let Some(meaning) = self.piece(&word.text, &word.name, indexed) {
            return Some(meaning);
        }
        let labels = self.scope.constraints.contains_key(&word.name) || self.scope.cases.contains_key(&word.name);
        let plain = |name: &Name| Meaning::Name { name: name.clone(), dots: 0, initial: false };
        match Builtin::named(&word.text) {
            Some(builtin) => Some(Meaning::Builtin(builtin)),
            None if word.text == "deg" => Some(Meaning::Degree),
            None if self.in_note && labels => Some(plain(&word.name)),
            None => self.scope.spelt_as(&word.name).map(plain),
        }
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
            let role = self.scope.role(name).map(|role| matches!(role, Role::Function(_)));
            role.or_else(|| self.scope.family(name).filter(|_| indexed))
        };
        match is_function {
            Some(true) => Some(Meaning::Unspecified { name: name.clone(), dots }),
            Some(false) => Some(Meaning::Name { name: name.clone(), dots, initial: false }),
            None if name.subscript() == Some("0") => {
                let name = Name::new(name.stem());
                let is_coordinate = self.scope.role(&name).is_some_and(Role::is_coordinate);
                is_coordinate.then_some(Meaning::Name { name, dots, initial: true })
            }
            None => None,
        }
    }

    fn only_split(&mut self, word: &Word, next: Option<&Item>) -> Option<Split> {
        self.tokens += word.text.len().pow(2) / 2;
        let doubtful = self.is_doubtful(&word.text, &word.name);
        let mut splits = if doubtful { Vec::new() } else { self.splits(word, is_index(next)) };
        let is_sure = |split: &Split| !split.iter().any(|(_, meaning)| matches!(meaning, Meaning::Unknown));
        let all_sure = !doubtful && splits.iter().all(is_sure);
        if all_sure && splits.len() == 1 {
            return splits.pop();
        }
        self.failed = true;
        if all_sure && self.errors.len() < ERRORS && self.missing.insert(word.name.clone()) {
            let error = match &splits[..] {
                [first, second, ..] => {
                    let (first, second) = (spelt_out(first), spelt_out(second));
                    Diagnostic::input(format!("`{}` has two readings: `{first}` and `{second}`", word.text))
                        .at(word.span)
                        .hint("put spaces between the factors that you mean")
                }
                _ => self.undeclared(word, next),
            };
            self.errors.push(error);
        }
        None
    }

    fn is_doubtful(&self, text: &str, name: &Name) -> bool {
        let doubtful = |name: &Name| {
            let numbered =
                name.subscript().is_some_and(|subscript| subscript.starts_with(|c: char| c.is_ascii_digit()));
            self.scope.doubtful.contains(name) || (numbered && self.scope.doubtful.contains(&Name::new(name.stem())))
        };
        !self.scope.doubtful.is_empty() && (doubtful(name) || undotted(text).is_some_and(|(name, _)| doubtful(&name)))
    }

    /// The ways of cutting the word into pieces, or enough of them to show that there are several.
    fn splits(&self, word: &Word, indexed: bool) -> Vec<Split> {
        let text = word.text.as_str();
        let stem = text.split(|letter: char| !letter.is_alphabetic()).next().unwrap_or(text);
        if greek_letter(stem).is_some() && word.name.subscript().is_none_or(|rest| rest.parse::<u64>().is_ok()) {
            return Vec::new();
        }
        let can_start =
            |(place, letter): &(usize, char)| letter.is_alphabetic() && !text[..*place].ends_with(['_', '{']);
        let cuts: Vec<_> = text.char_indices().filter(can_start).map(|(place, _)| place).chain([text.len()]).collect();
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

    fn check_exponent_letter(&self, item: &Item) -> Read<()> {
        let Token::Number(literal) = &item.token else { return Ok(()) };
        let Some(letter) = literal.exponent_letter else { return Ok(()) };
        if self.declared(&Name::new(&letter.to_string()), 0, false).is_none() {
            return Ok(());
        }
        let text = super::excerpt(self.source, item.span);
        let (mantissa, exponent) = text.split_once(letter).unwrap_or((&text, ""));
        let product = format!("{mantissa} {letter} {}", exponent.replace('-', "- ").replace('+', "+ "));
        let message = format!("`{text}` has two readings: `{mantissa} * 10^({exponent})` and `{product}`");
        let error = Diagnostic::input(message).at(item.span).remark(format!("this file declares `{letter}`"));
        Err(error.hint("write the one that you mean"))
    }
}

pub(super) fn is_index(item: Option<&Item>) -> bool {
    matches!(item, Some(Item { token: Token::Square(_), spaced: false, .. }))
}

fn pieces<'r>(split: Split, item: &Item) -> impl Iterator<Item = Lexeme<'r>> {
    let (spaced, span) = (item.spaced, item.span);
    let lexeme =
        move |(place, (piece, meaning))| Lexeme { meaning, spaced: spaced && place == 0, span, piece: Some(piece) };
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
