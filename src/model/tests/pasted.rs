//! A file as people save and paste it gives the same system as a clean one.

use serde_json::Value;
use unicode_normalization::UnicodeNormalization;

use crate::model::{ItemKind, NotePiece, build};
use crate::syntax::decode;

const CLEAN: &str = r#"system "Pendule élémentaire"
param m [kg], l [m], g [m/s^2]   # constants
particle bob: mass m, at (x, y)
gravity (0, -g)
constraint rod: x^2 + y^2 = l^2
chart θ: x = l sin θ,
         y = -l cos θ
note "The tension {T} is greatest at the bottom."
derive T = tension(rod)
expect T >= m (g cos θ + l θ'^2) - 1.5 m g
"#;

/// The system without its places.
fn system(bytes: &[u8]) -> Value {
    fn strip(value: &mut Value) {
        match value {
            Value::Object(fields) => {
                fields.remove("span");
                fields.values_mut().for_each(strip);
            }
            Value::Array(items) => items.iter_mut().for_each(strip),
            _ => {}
        }
    }
    // The incidence follows from the rest, and JSON cannot hold its keys.
    let system = crate::model::System { incidence: Default::default(), ..build(&decode(bytes).unwrap(), &[]).unwrap() };
    let mut value = crate::expr::sharing(|| serde_json::to_value(system)).unwrap();
    strip(&mut value);
    value
}

#[test]
fn saved_in_any_way() {
    let utf16 =
        |bytes: fn(u16) -> [u8; 2]| format!("\u{feff}{CLEAN}").encode_utf16().flat_map(bytes).collect::<Vec<_>>();
    let texts =
        [format!("\u{feff}{CLEAN}"), CLEAN.replace('\n', "\r\n"), CLEAN.replace('\n', "\r"), CLEAN.trim_end().into()];
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)]) {
        assert_eq!(system(&bytes), system(CLEAN.as_bytes()));
    }
}

#[test]
fn pasted_from_anywhere() {
    let changes = [
        (" ", "\t"),
        (" ", "\u{a0}"),
        (" ", "\u{200b} "),
        ("-", "−"),
        ("-", "–"),
        ("'", "’"),
        ("θ", "𝜃"),
        ("l^2", "𝑙²"),
        (">=", "≥"),
        ("l^2\n", "l**2;\n"),
        ("T >= m (", "T>=m\\left("),
        ("y^2 =", "y^2 =="),
        ("\"Pendule élémentaire\"", "“Pendule élémentaire”"),
        ("\n", "  \n\n  "),
    ];
    for text in changes.map(|(from, to)| CLEAN.replace(from, to)).into_iter().chain([CLEAN.nfd().collect()]) {
        assert_ne!(text, CLEAN);
        assert_eq!(system(text.as_bytes()), system(CLEAN.as_bytes()), "{text}");
    }
}

#[test]
fn a_string_keeps_what_was_typed() {
    let system = build(concat!(r#"system "50% of "it" # 1 – \input" # title"#, "\ncoord x"), &[]).unwrap();
    assert_eq!(system.title.unwrap(), r#"50% of "it" # 1 – \input"#);
    let system = build("coord x\nnote \"\\input{a b} {{set}} {x}\"", &[]).unwrap();
    let ItemKind::Note(pieces) = &system.handout.items[0].kind else { panic!("it is a note") };
    assert!(matches!(&pieces[..], [NotePiece::Text(text), NotePiece::Maths(_)] if text == "\\input{a b} {set} "));
}
