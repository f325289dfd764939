//! From the ways of typing a name to the name.

use unicode_normalization::UnicodeNormalization;

use crate::expr::{Name, SPELT_LETTERS};

const DOTS: [(char, u32); 4] = [('\'', 1), ('\u{307}', 1), ('\u{308}', 2), ('\u{20db}', 3)];

/// The letter that this word spells: `theta`, `varphi`, `ell`.
pub fn greek_letter(word: &str) -> Option<char> {
    let word = match word {
        "varphi" | "vartheta" | "varepsilon" | "varrho" => &word[3..],
        _ => word,
    };
    SPELT_LETTERS.iter().find(|(_, spelt)| *spelt == word).map(|(letter, _)| *letter)
}

/// The numerator and denominator of `½`, `⅞` and the like.
pub fn vulgar_fraction(letter: char) -> Option<(u32, u32)> {
    let spelt: String = matches!(letter, '¼'..='¾' | '⅐'..='⅞').then_some(letter)?.nfkd().collect();
    let (above, below) = spelt.split_once('⁄')?;
    above.parse().ok().zip(below.parse().ok())
}

/// The subscript starts at the first digit or underscore.
pub fn name_of(word: &str) -> Name {
    let (stem, subscript) = word.split_at(subscript_start(word));
    if subscript.is_empty() {
        return Name::new(&letters(stem));
    }
    let mut spelt = String::new();
    for part in subscript.split(['_', '{', '}', ',']).filter(|part| !part.is_empty()) {
        // `x_cm₁` and `x_cm1` are one name, but `x_1_2` is not `x_12`.
        let joins = spelt.ends_with(char::is_alphabetic) && part.starts_with(|c: char| c.is_ascii_digit());
        if !spelt.is_empty() && !joins {
            spelt.push('_');
        }
        let (word, digits) = part.split_at(subscript_start(part));
        spelt.push_str(&letters(word));
        spelt.extend(digits.nfc());
    }
    Name::subscripted(&letters(stem), spelt)
}

/// The name that `stem[index]` stands for.
pub fn indexed(stem: &Name, index: i64) -> Name {
    match stem.subscript() {
        None => Name::subscripted(stem.stem(), index),
        Some(word) if word.ends_with(char::is_alphabetic) => Name::subscripted(stem.stem(), format!("{word}{index}")),
        Some(digits) => Name::subscripted(stem.stem(), format!("{digits}_{index}")),
    }
}

/// For `θ̇₁`, `θ₁̇` or `θ'_1`, the name under the dots and their number.
pub fn undotted(word: &str) -> Option<(Name, u32)> {
    let is_dot = |letter: char| DOTS.iter().any(|(dot, _)| *dot == letter);
    let start = word.find(is_dot)?;
    let after = word[start..].trim_start_matches(is_dot);
    if subscript_start(after) > 0 || after.contains(is_dot) {
        return None;
    }
    let order = |letter| DOTS.iter().find(|(dot, _)| *dot == letter).map_or(0, |(_, order)| *order);
    Some((name_of(&format!("{}{after}", &word[..start])), word.chars().map(order).sum()))
}

/// The candidate that `typed` is most likely a slip for. Of equals, the first in the alphabet.
pub fn nearest<T: AsRef<str> + Ord>(typed: &str, candidates: impl IntoIterator<Item = T>) -> Option<T> {
    let lower = typed.to_lowercase();
    let allowed = typed.chars().count() / 3;
    let scored = candidates.into_iter().filter(|candidate| candidate.as_ref() != typed).map(|candidate| {
        let distance = strsim::osa_distance(&lower, &candidate.as_ref().to_lowercase());
        (distance, candidate)
    });
    scored.filter(|(distance, _)| *distance <= allowed).min().map(|(_, candidate)| candidate)
}

fn subscript_start(word: &str) -> usize {
    word.find(|letter: char| letter == '_' || letter.is_ascii_digit()).unwrap_or(word.len())
}

fn letters(word: &str) -> String {
    if word.is_ascii() {
        greek_letter(word).map_or_else(|| word.to_owned(), String::from)
    } else {
        word.nfc().collect()
    }
}
