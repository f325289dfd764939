//! From the bytes of a file to its text.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use super::limits::FILE_BYTES;
use crate::diagnostic::Diagnostic;

const SAVE_AS_UTF8: &str = "save the file as plain text in UTF-8";

/// What ends a line besides a line feed.
pub const OTHER_LINE_ENDS: [char; 4] = ['\r', '\u{85}', '\u{2028}', '\u{2029}'];

/// Reads UTF-8, or UTF-16 with a byte-order mark. Every line of the result ends in a line feed alone.
pub fn decode(bytes: &[u8]) -> Result<String, Diagnostic> {
    if bytes.len() > FILE_BYTES.most {
        return Err(FILE_BYTES.passed().hint("`for` loops and `sum` write a large system in a few lines"));
    }
    if let Some(format) = foreign_format(bytes) {
        return Err(Diagnostic::input(format!("this file is {format}, not `.cons` text")).hint(SAVE_AS_UTF8));
    }
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or((UTF_8, 0));
    let body = &bytes[mark..];
    let Some(text) = encoding.decode_without_bom_handling_and_without_replacement(body) else {
        return Err(undecodable(encoding, body));
    };
    if text.contains('\0') {
        return Err(zero_bytes());
    }
    Ok(with_line_feeds(&text))
}

fn with_line_feeds(text: &str) -> String {
    let text = text.trim_end_matches('\u{1a}').replace("\r\r\n", "\n").replace("\r\n", "\n");
    text.replace(OTHER_LINE_ENDS, "\n")
}

fn foreign_format(bytes: &[u8]) -> Option<&'static str> {
    let signatures: [(&[u8], &str); 6] = [
        (b"\xff\xfe\0\0", "in UTF-32"),
        (b"\0\0\xfe\xff", "in UTF-32"),
        (b"{\\rtf", "rich text (RTF)"),
        (b"%PDF-", "a PDF"),
        (b"PK\x03\x04", "a zip archive or an office document"),
        (b"\x1f\x8b", "compressed with gzip"),
    ];
    signatures.iter().find(|(start, _)| bytes.starts_with(start)).map(|(_, format)| *format)
}

fn zero_bytes() -> Diagnostic {
    Diagnostic::input("this file holds zero bytes: it is binary, or UTF-16 without a byte-order mark")
        .hint(SAVE_AS_UTF8)
}

fn undecodable(encoding: &'static Encoding, body: &[u8]) -> Diagnostic {
    if encoding == UTF_16LE || encoding == UTF_16BE {
        return Diagnostic::input("this file is marked as UTF-16, but is damaged or cut short").hint(SAVE_AS_UTF8);
    }
    if body.contains(&0) {
        return zero_bytes();
    }
    let valid = Encoding::utf8_valid_up_to(body);
    let line = with_line_feeds(&String::from_utf8_lossy(&body[..valid])).matches('\n').count() + 1;
    Diagnostic::input(format!("line {line} is not UTF-8: it holds the byte 0x{:02X}", body[valid]))
        .remark("the file may be in a legacy encoding such as Windows-1252 or Latin-1, which cannot be told apart")
        .hint(SAVE_AS_UTF8)
}
