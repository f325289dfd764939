//! Plain text for pdfLaTeX, in ASCII commands that need no package and suit any font encoding.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::expr::SPELT_LETTERS;

/// A word this long may be broken anywhere, rather than run off the page.
const LONGEST_WORD: usize = 24;

#[rustfmt::skip]
const ACCENTS: [(char, &str); 14] = [
    ('\u{300}', "\\`"), ('\u{301}', "\\'"), ('\u{302}', "\\^"), ('\u{303}', "\\~"), ('\u{304}', "\\="),
    ('\u{306}', "\\u"), ('\u{307}', "\\."), ('\u{308}', "\\\""), ('\u{30a}', "\\r"), ('\u{30b}', "\\H"),
    ('\u{30c}', "\\v"), ('\u{323}', "\\d"), ('\u{326}', "\\textcommabelow"), ('\u{327}', "\\c"),
];

#[rustfmt::skip]
const TEXT_SYMBOLS: [(char, &str); 35] = [
    ('ß', "\\ss"), ('æ', "\\ae"), ('Æ', "\\AE"), ('œ', "\\oe"), ('Œ', "\\OE"), ('ø', "\\o"), ('Ø', "\\O"),
    ('ł', "\\l"), ('Ł', "\\L"), ('ı', "\\i"), ('–', "\\textendash"), ('—', "\\textemdash"), ('‐', "-"), ('‑', "-"),
    ('‘', "`"), ('’', "'"), ('“', "``"), ('”', "''"), ('„', ",,"), ('…', "\\dots"), ('¡', "!`"), ('¿', "?`"),
    ('\u{a0}', "~"), ('\u{202f}', "\\,"), ('\u{2009}', "\\,"), ('\u{ad}', "\\-"), ('£', "\\pounds"),
    ('©', "\\copyright"), ('€', "\\texteuro"), ('§', "\\S"), ('÷', "\\textdiv"), ('†', "\\dag"),
    ('<', "\\ensuremath{<}"), ('>', "\\ensuremath{>}"), ('$', "\\char36"),
];

/// Letters that only the Cork encoding has.
#[rustfmt::skip]
const CORK_SYMBOLS: [(char, &str); 10] = [
    ('ð', "\\dh"), ('Ð', "\\DH"), ('þ', "\\th"), ('Þ', "\\TH"), ('đ', "\\dj"), ('Đ', "\\DJ"), ('ŋ', "\\ng"),
    ('Ŋ', "\\NG"), ('«', "\\guillemotleft"), ('»', "\\guillemotright"),
];

#[rustfmt::skip]
const MATHS_SYMBOLS: [(char, &str); 35] = [
    ('−', "-"), ('×', "\\times"), ('·', "\\cdot"), ('⋅', "\\cdot"), ('±', "\\pm"), ('∓', "\\mp"), 
    ('≤', "\\le"), ('≥', "\\ge"), ('≠', "\\ne"), ('≈', "\\approx"), ('≡', "\\equiv"), ('∝', "\\propto"),
    ('≪', "\\ll"), ('≫', "\\gg"), ('∞', "\\infty"), ('∂', "\\partial"), ('∇', "\\nabla"), ('√', "\\surd"),
    ('→', "\\to"), ('←', "\\gets"), ('↔', "\\leftrightarrow"), ('⇒', "\\Rightarrow"), ('∈', "\\in"),
    ('°', "^\\circ"), ('′', "'"), ('″', "''"), ('½', "\\frac12"), ('¼', "\\frac14"), ('¾', "\\frac34"),
    ('•', "\\bullet"), ('⊥', "\\perp"), ('∥', "\\parallel"), ('⁻', "^-"), ('∑', "\\Sigma"), ('ħ', "\\hbar"),
];

/// A character that pdfLaTeX cannot set is left as it is, for the caller to find: all else is ASCII.
pub fn latex_text(text: &str) -> String {
    let mut out = String::new();
    let mut letters = text.nfc().peekable();
    let mut word = 0;
    while let Some(letter) = letters.next() {
        let mut cluster = letter.to_string();
        cluster.extend(std::iter::from_fn(|| letters.next_if(|next| is_combining_mark(*next))));
        word = if letter == ' ' { 0 } else { word + 1 };
        if word > LONGEST_WORD {
            out.push_str("\\allowbreak{}");
        }
        out.push_str(&symbol(&cluster).or_else(|| accented(&cluster)).unwrap_or(cluster));
        let would_ligate = |next: &char| matches!((letter, next), ('-', '-') | ('\'', '\'') | (',', ','));
        if letters.peek().is_some_and(would_ligate) {
            out.push_str("{}");
        }
    }
    out
}

/// A Greek letter, or ℓ, in mathematics.
pub fn greek(letter: char) -> Option<String> {
    let like_latin = "ΑΒΕΖΗΙΚΜΝΟΡΤΧ".chars().zip("ABEZHIKMNOPTX".chars()).find(|(greek, _)| *greek == letter);
    let word = match letter {
        'ο' => return Some("o".to_owned()),
        'ε' => "varepsilon",
        'φ' => "varphi",
        'ϕ' => "phi",
        'ϵ' => "epsilon",
        'ϑ' => "vartheta",
        'ς' => "varsigma",
        'µ' => "mu",
        _ => match like_latin {
            Some((_, latin)) => return Some(format!("\\mathrm{{{latin}}}")),
            None => SPELT_LETTERS.iter().find(|(known, _)| *known == letter)?.1,
        },
    };
    Some(format!("\\{word}"))
}

fn symbol(cluster: &str) -> Option<String> {
    let letter: char = cluster.parse().ok()?;
    let look_up =
        |table: &[(char, &'static str)]| table.iter().find(|(known, _)| *known == letter).map(|found| found.1);
    let digit = |digits: &str| digits.chars().position(|digit| digit == letter);
    match letter {
        '%' | '&' | '#' => Some(format!("\\{letter}")),
        // Only the typewriter font has these in every encoding.
        '\\' | '{' | '}' | '_' | '^' | '~' | '"' | '|' => Some(format!("\\texttt{{\\char{}}}", u32::from(letter))),
        '`' => Some("\\`{}".to_owned()),
        '[' | ']' => Some(format!("{{{letter}}}")),
        _ => None
            .or_else(|| look_up(&TEXT_SYMBOLS).map(|command| format!("{{{command}}}")))
            .or_else(|| look_up(&CORK_SYMBOLS).map(cork))
            .or_else(|| look_up(&MATHS_SYMBOLS).map(maths))
            .or_else(|| greek(letter).map(|command| maths(&command)))
            .or_else(|| digit("⁰¹²³⁴⁵⁶⁷⁸⁹").map(|digit| maths(&format!("^{digit}"))))
            .or_else(|| digit("₀₁₂₃₄₅₆₇₈₉").map(|digit| maths(&format!("_{digit}"))))
            .or_else(|| letter.is_ascii_graphic().then(|| letter.to_string()))
            .or_else(|| (letter.is_whitespace() || letter.is_control()).then(|| " ".to_owned())),
    }
}

fn accented(cluster: &str) -> Option<String> {
    let mut parts = cluster.nfd();
    let base = parts.next()?;
    if let Some(letter) = greek(base) {
        let accent = |letter: String, mark| match mark {
            '\u{301}' => Some(format!("\\acute{{{letter}}}")),
            '\u{307}' => Some(format!("\\dot{{{letter}}}")),
            '\u{308}' => Some(format!("\\ddot{{{letter}}}")),
            _ => None,
        };
        return parts.try_fold(letter, accent).map(|letter| maths(&letter));
    }
    let accent = |letter: String, mark| {
        if mark == '\u{328}' {
            return Some(cork(&format!("\\k{{{letter}}}")));
        }
        let command = ACCENTS.iter().find(|(known, _)| *known == mark)?.1;
        let loses_dot = letter == "i" && mark < '\u{320}';
        Some(format!("{command}{{{}}}", if loses_dot { "\\i" } else { &letter }))
    };
    parts.try_fold(symbol(&base.to_string()).filter(|_| base.is_alphabetic())?, accent)
}

fn cork(command: &str) -> String {
    format!("{{\\fontencoding{{T1}}\\selectfont{command}}}")
}

fn maths(command: &str) -> String {
    format!("\\ensuremath{{{command}}}")
}
