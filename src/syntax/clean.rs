//! One spelling for each character that has several, with the way back to the file's own bytes.
//!
//! Comments go, and so do the contents of strings. NFKC is no help as a whole, since it would turn
//! `x²` into `x2` and `ℓ` into `l`.

use unicode_normalization::char::{decompose_canonical, decompose_compatible};

use super::spelling::{greek_letter, vulgar_fraction};
use crate::diagnostic::Span;
use crate::expr::Function;

const QUOTES: [char; 6] = ['"', '“', '”', '„', '«', '»'];

/// Around a text of several lines.
pub const TRIPLE: &str = "\"\"\"";

pub struct Clean<'a> {
    pub source: &'a str,
    pub text: String,
    /// For each byte of `text`, the bytes of `source` that it stands for.
    origins: Vec<(u32, u32)>,
    end: usize,
}

impl<'a> Clean<'a> {
    /// Cleans this part of the source.
    pub fn new(source: &'a str, part: Span) -> Self {
        let length = part.end - part.start;
        let mut clean =
            Self { source, text: String::with_capacity(length), origins: Vec::with_capacity(length), end: part.end };
        let mut at = part.start;
        while let Some(letter) = source[at..part.end].chars().next() {
            at += clean.take(letter, at);
        }
        clean
    }

    /// The span in the source of these bytes of the cleaned text.
    pub fn span(&self, start: usize, end: usize) -> Span {
        let first = self.origins.get(start).map_or(self.end, |origin| origin.0 as usize);
        let last = if end > start { self.origins[end - 1].1 as usize } else { first };
        Span { start: first, end: last }
    }

    /// Keeps what stands for the source before this offset, and gives the source that cleaning dropped just before it.
    pub fn cut_at(&mut self, offset: usize) -> &'a str {
        self.origins.truncate(self.origins.partition_point(|origin| origin.1 as usize <= offset));
        self.text.truncate(self.origins.len());
        &self.source[self.origins.last().map_or(0, |origin| origin.1 as usize)..offset]
    }

    /// Cleans what starts at `at`, and says how many bytes that was.
    fn take(&mut self, letter: char, at: usize) -> usize {
        let rest = &self.source[at..self.end];
        let line = || rest.split('\n').next().unwrap_or(rest);
        let width = letter.len_utf8();
        match letter {
            '#' => return line().len(),
            '\\' => return self.take_command(rest, at),
            '"' if self.awaits_string() && rest.strip_prefix(TRIPLE).is_some_and(|text| text.contains(TRIPLE)) => {
                return self.take_long_string(rest, at);
            }
            _ if QUOTES.contains(&letter) && self.awaits_string() => return self.take_string(line(), at),
            '"' | '”' | '“' if self.text.ends_with(char::is_alphanumeric) => self.put("''", at, width),
            '\t' | '\r' | '\u{b}' | '\u{c}' => self.put(" ", at, width),
            _ if letter.is_ascii() => self.put(&rest[..1], at, width),
            _ => self.take_unicode(letter, at),
        }
        width
    }

    fn take_unicode(&mut self, letter: char, at: usize) {
        let width = letter.len_utf8();
        if let Some(plain) = plain_spelling(letter) {
            return self.put(plain, at, width);
        }
        if let Some((above, below)) = vulgar_fraction(letter) {
            return self.put(&format!("({above}/{below})"), at, width);
        }
        if is_subscript(letter) && !self.source[..at].ends_with(is_subscript) && !self.text.ends_with('_') {
            self.put("_", at, width);
        }
        let put = |part: char| match plain_spelling(part) {
            Some(plain) => self.put(plain, at, width),
            None => self.put(part.encode_utf8(&mut [0; 4]), at, width),
        };
        if is_subscript(letter) || is_styled(letter) {
            decompose_compatible(letter, put);
        } else {
            decompose_canonical(letter, put);
        }
    }

    /// LaTeX's commands that have a plain meaning. The others stay, for the parser to explain.
    fn take_command(&mut self, rest: &str, at: usize) -> usize {
        let letters = rest[1..].bytes().take_while(u8::is_ascii_alphabetic).count();
        let command = &rest[1..=letters];
        let plain = match command {
            "" if rest[1..].starts_with([',', ';', '!', ' ']) => {
                self.put(" ", at, 2);
                return 2;
            }
            "left" | "right" => String::new(),
            "cdot" => "·".into(),
            "times" => "×".into(),
            "le" | "leq" => "<=".into(),
            "ge" | "geq" => ">=".into(),
            "approx" => "~=".into(),
            _ if Function::ALL.iter().any(|(_, name)| *name == command) => format!(" {command}"),
            "log" | "arcsin" | "arccos" | "arctan" => format!(" {command}"),
            _ => greek_letter(command).map_or_else(|| rest[..=letters].to_owned(), String::from),
        };
        self.put(&plain, at, letters + 1);
        letters + 1
    }

    fn awaits_string(&self) -> bool {
        let before = self.text.trim_end_matches([' ', ':', '=']);
        let starts_statement = |keyword: &str| {
            let start = before.strip_suffix(keyword).map(|start| start.trim_end_matches(' '));
            start.is_some_and(|start| start.is_empty() || start.ends_with(['\n', ';', '{', '}']))
        };
        before.ends_with("system") || before.ends_with("note") || ["problem", "ask"].into_iter().any(starts_statement)
    }

    /// The text may itself end in a quote.
    fn take_long_string(&mut self, rest: &str, at: usize) -> usize {
        let closer = TRIPLE.len() + rest[TRIPLE.len()..].find(TRIPLE).unwrap_or_default();
        let end = rest.len() - rest[closer..].trim_start_matches('"').len();
        self.put("\"", at, TRIPLE.len());
        self.put("\"", at + end - TRIPLE.len(), TRIPLE.len());
        end
    }

    /// A string ends at a quote that ends the statement, so pairs of quotes inside it need no escape.
    fn take_string(&mut self, line: &str, at: usize) -> usize {
        let ends_statement = |after: &str| {
            let after = after.trim_start_matches(|c: char| c == ';' || c == '}' || is_blank(c));
            after.is_empty() || after.starts_with('#')
        };
        let quotes = || line.match_indices(QUOTES).skip(1);
        let closes = |(offset, quote): &(usize, &str)| ends_statement(&line[offset + quote.len()..]);
        let unescaped = || quotes().filter(|(offset, _)| !line[..*offset].ends_with('\\'));
        let closer = unescaped().step_by(2).find(closes).or_else(|| unescaped().find(closes));
        self.put("\"", at, line.chars().next().map_or(1, char::len_utf8));
        let Some((offset, quote)) = closer.or_else(|| quotes().last()) else {
            return line.len();
        };
        self.put("\"", at + offset, quote.len());
        offset + quote.len()
    }

    fn put(&mut self, text: &str, at: usize, width: usize) {
        self.text.push_str(text);
        self.origins.resize(self.text.len(), (at as u32, (at + width) as u32));
    }
}

fn is_blank(letter: char) -> bool {
    letter.is_whitespace() || plain_spelling(letter) == Some("")
}

fn is_subscript(letter: char) -> bool {
    matches!(letter, '₀'..='₉' | 'ₐ'..='ₜ' | 'ᵢ'..='ᵪ' | 'ⱼ')
}

/// Mathematical italics and bold, ligatures and full-width forms.
fn is_styled(letter: char) -> bool {
    matches!(letter, '\u{1d400}'..='\u{1d7ff}' | 'ℎ' | 'ℯ' | 'ℊ' | 'ﬀ'..='ﬆ' | '！'..='～')
}

fn plain_spelling(letter: char) -> Option<&'static str> {
    Some(match letter {
        '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{2061}' | '\u{feff}' | '\u{ad}' | '\u{fe00}'..='\u{fe0f}' => "",
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => "",
        '\u{2062}' => " ",
        _ if letter.is_whitespace() => " ",
        '−' | '‐'..='―' | '﹣' => "-",
        '′' | '’' | '‘' | 'ʹ' | 'ʼ' | '´' => "'",
        '″' | 'ʺ' => "''",
        '‴' => "'''",
        '⋅' | '∙' | '•' | '\u{387}' => "·",
        '⨯' | '✕' => "×",
        '∗' => "*",
        '÷' | '∕' | '⁄' => "/",
        'ˆ' => "^",
        '≤' | '⩽' => "<=",
        '≥' | '⩾' => ">=",
        '≈' | '≃' => "~=",
        '≠' => "!=",
        '∣' => "|",
        '‖' | '∥' => "||",
        'º' | '˚' => "°",
        'ϕ' => "φ",
        'ϑ' => "θ",
        'ϵ' => "ε",
        'ϱ' => "ρ",
        'ϰ' => "κ",
        'µ' => "μ",
        '∆' => "Δ",
        _ => return None,
    })
}
