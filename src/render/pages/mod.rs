//! A whole document in each format.

pub mod html;
pub mod latex;
pub mod macros;
pub mod markdown;
pub mod plain;
mod setting;
pub mod typst;

pub use setting::Setter;

/// A label that names the file and the result, in the characters that every format allows.
pub fn label(file: &str, result: &str) -> String {
    format!("eq:{file}:{}", key(result))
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
