//! A whole document in each format.

mod fitting;
pub mod html;
pub mod latex;
pub mod macros;
pub mod markdown;
pub mod plain;
pub mod typst;

pub use fitting::Fitter;

use super::LabelStyle;

pub struct Labels {
    pub file: String,
    pub style: LabelStyle,
}

impl Labels {
    /// A label that names the file and the result, in the characters that every format allows.
    fn of(&self, result: &str) -> String {
        let label = format!("eq:{}:{}", self.file, key(result));
        if self.style == LabelStyle::Hyphens { label.replace(':', "-") } else { label }
    }
}

/// Other letters become their code points, so that different names keep different keys.
pub fn key(name: &str) -> String {
    let safe = |letter: char| match letter {
        '_' | ':' | '-' => letter.to_string(),
        _ if letter.is_ascii_alphanumeric() => letter.to_string(),
        _ if letter.is_ascii() => "-".to_owned(),
        _ => format!("u{:x}", u32::from(letter)),
    };
    name.chars().map(safe).collect()
}
