//! The answers to an editor, on texts in which `‸` marks the cursor.

use std::fs;

use super::buffer::Buffer;
use super::completion::completions;
use super::hover::hover;
use super::rename::{Target, rename};
use crate::diagnostic::Span;
use crate::worker::on_deep_stack;

const PENDULUM: &str = "param m [kg], l [m], g [m/s^2]
particle bob: mass m, at (x, y)
gravity (0, -g)
constraint rod: x^2 + y^2 = l^2
chart θ: x = l sin θ, y = -l cos θ
case data: m = 1
";

fn at_cursor(marked: &str) -> (Buffer, usize) {
    (Buffer::new(&marked.replace('‸', ""), 0, &[]), marked.find('‸').unwrap())
}

fn edited(buffer: &Buffer, edits: Vec<(Span, String)>) -> String {
    let mut text = buffer.text.source.clone();
    edits.iter().rev().for_each(|(span, new)| text.replace_range(span.start..span.end, new));
    text
}

fn renamed(marked: &str, name: &str) -> Result<String, String> {
    let (buffer, offset) = at_cursor(marked);
    rename(&buffer, offset, name).map(|edits| edited(&buffer, edits))
}

#[test]
fn completion_offers_what_can_stand_there() {
    for (line, offered, withheld) in [
        ("par‸", "particle", "m"),
        ("for i in 1..3 { ‸", "spring", "tension"),
        ("body b: mass m, at (x, y), ‸", "inertia", "mass"),
        ("string s: from bob,\n  over (0, 0), o‸", "over", "from"),
        ("body b: shape ‸", "disc", "mass"),
        ("body b: at (x, ‸", "y", "angle"),
        ("constraint c: ‸", "x", "sticks"),
        ("constraint c: y >= 0, ‸", "sticks", "x"),
        ("param k [‸", "N", "l"),
        ("derive 2ten‸", "tension", "param"),
        ("derive tension(‸", "rod", "data"),
        ("derive x where m = 2, ‸", "data", "param"),
        ("expect not ‸", "holonomic", "data"),
        ("note \"So {‸", "θ", "param"),
        ("derive l\\th‸", "θ", "Θ"),
    ] {
        let (buffer, offset) = at_cursor(&format!("{PENDULUM}{line}"));
        let labels: Vec<_> = completions(&buffer, offset).items.into_iter().map(|item| item.label).collect();
        let has = |word: &str| labels.iter().any(|label| label == word);
        assert!(has(offered) && !has(withheld), "{line}: {labels:?}");
    }
    for line in ["# the ten‸", "note \"The ten‸", "param k, ‸", "particle b‸"] {
        let (buffer, offset) = at_cursor(&format!("{PENDULUM}{line}"));
        assert_eq!(completions(&buffer, offset).items, [], "{line}");
    }
}

#[test]
fn hover_gives_the_meaning_and_the_unit() {
    for (line, expected) in [
        ("derive m‸gl", "`g`: a positive parameter, in m/s²"),
        ("let ‸E = m g y; derive E", "`E`: a named expression, in J"),
        ("derive θ′‸", "`θ'`: a derivative by time, in rad/s"),
        ("derive ‸x₀", "`x₀`: an initial value, in m"),
        ("derive ‸p_θ", "`p_θ`: its momentum, in kg m²/s"),
        ("derive tension(r‸od)", "constraint rod: x^2 + y^2 = l^2"),
        ("derive kin‸etic", ", in J"),
        ("kin‸etic m x'^2", "beyond that of the bodies"),
        ("surface s: through (0, 0), nor‸mal (0, 1)", "the free side"),
        ("derive ‸l\nderive (", "`l`: a positive parameter, in m"),
    ] {
        let (buffer, offset) = at_cursor(&format!("{PENDULUM}{line}"));
        let text = hover(&buffer, offset).unwrap_or_default().1;
        assert!(text.contains(expected), "{line}: {text}");
    }
}

#[test]
fn a_rename_reaches_every_spelling() {
    for (before, name, after) in [
        (
            "param m, l; coord ‸θ; kinetic ml²θ̇²; potential \\sin\\theta; derive p_θ where theta0 = 1, θ₀' = 0 # θ",
            "φ",
            "param m, l; coord φ; kinetic ml²φ'²; potential \\sin φ; derive p_φ where φ₀ = 1, φ₀' = 0 # θ",
        ),
        ("coord ‸x; derive x where x₀ = 1", "x₁", "coord x₁; derive x₁ where x₁(0) = 1"),
        ("param m, g, l; coord x; potential m‸gl x", "G", "param m, G, l; coord x; potential m G l x"),
        (
            "for i in 1..2 { coord x[i] }; derive x‸₁ + x2\nnote \"Of {x[2]} and x\"",
            "q",
            "for i in 1..2 { coord q[i] }; derive q₁ + q_2\nnote \"Of {q[2]} and x\"",
        ),
        (
            "param c; particle p: mass c, at x; constraint ‸c: x = 0; derive c normal(c)",
            "wall",
            "param c; particle p: mass c, at x; constraint wall: x = 0; derive c normal(wall)",
        ),
        ("function f(x); coord ‸x; derive f'(x)", "u", "function f(u); coord u; derive f'(u)"),
        (
            "param ‸m = 2 kg, l = 2 m; particle p: mass m, at (x, l)",
            "M",
            "param M = 2 kg, l = 2 m; particle p: mass M, at (x, l)",
        ),
        (
            "coord x; case ‸a: x = 1; for i in 1..1 { case a: x' = i }; derive x where a",
            "b",
            "coord x; case b: x = 1; for i in 1..1 { case b: x' = i }; derive x where b",
        ),
    ] {
        assert_eq!(renamed(before, name).as_deref(), Ok(after));
    }
}

#[test]
fn a_rename_that_would_change_the_meaning_is_refused() {
    for (marked, name, reason) in [
        ("param ‸a, b; coord x", "b", "declared twice"),
        ("param ‸a; coord x", "a + 1", "not a name"),
        ("param ‸a; coord x", "sin", "belongs to the language"),
        ("param ‸E; particle p: mass 1, at x; derive energy + E", "energy", "means something else"),
        ("param ‸k; coord x; derive sum(i in 1..3, k i)", "i", "means something else"),
        ("param ‸a; particle p: mass a, at (x, y)", "x", "means something else"),
        ("param ‸a, m, g; coord x; derive a + mg", "mg", "means something else"),
        ("param ‸a; coord x; derive (a", "b", "mend the errors"),
        ("coord x; derive ‸t", "s", "belongs to the language"),
    ] {
        let outcome = renamed(marked, name);
        assert!(outcome.as_ref().is_err_and(|message| message.contains(reason)), "{marked}: {outcome:?}");
    }
}

#[test]
fn each_quick_fix_mends_its_error() {
    for (line, mended) in [
        ("derive tensoin(rod)", "derive tension(rod)"),
        ("partcle b: mass m, at (x, y)", "particle b: mass m, at (x, y)"),
        ("particle b: mass m at (x, y)", "particle b: mass m, at (x, y)"),
        ("particle b: mas m, at (x, y)", "particle b: mass m, at (x, y)"),
        ("derive x/m g", "derive x/(m g)"),
        ("derive xdot", "derive x'"),
        ("derive x where dta", "derive x where data"),
        ("derive x in km", "derive x in [km]"),
        ("// a comment", "# a comment"),
        ("param γ; derive 2^-γt", "derive 2^(-γ t)"),
        ("param ω; derive cos ω·t", "derive cos(ω·t)"),
        ("param ω; frame f: angle ωt; derive point(f, (l, 0))", "angle ω t;"),
        ("derive sin 30", "derive sin 30°"),
        ("potential k x^2", "param k\nparam m"),
    ] {
        let buffer = Buffer::new(&format!("{PENDULUM}{line}"), 0, &[]);
        let (_, edit) = buffer.problems().iter().flat_map(|problem| problem.fixes(&buffer.text)).next().expect(line);
        let span = Span { start: buffer.text.offset(edit.range.start), end: buffer.text.offset(edit.range.end) };
        let text = edited(&buffer, vec![(span, edit.new_text)]);
        assert!(text.contains(mended) && Buffer::new(&text, 0, &[]).problems().is_empty(), "{text}");
    }
}

#[test]
fn a_file_is_answered_at_every_stage_of_being_typed() {
    let whole =
        format!("system \"𝑚\"\n{PENDULUM}for i in 1..2 {{ let u[i] = (mθ̇, \\sin\\theta) }}\nnote \"{{u₁}}\" # θ₁′");
    for end in (0..=whole.len()).filter(|end| whole.is_char_boundary(*end)) {
        let buffer = Buffer::new(&whole[..end], 0, &[]);
        let cursor = buffer.text.position(end);
        for item in completions(&buffer, end).items {
            let Some(lsp_types::CompletionTextEdit::Edit(edit)) = item.text_edit else { panic!("{item:?}") };
            assert_eq!((edit.range.start.line, edit.range.end), (cursor.line, cursor));
        }
        assert!(hover(&buffer, end).is_none_or(|(span, _)| span.start <= end));
        assert!(buffer.problems().iter().all(|problem| problem.span().end <= end));
    }
}

/// So no statement names a symbol in a way that a rename does not know.
#[test]
#[ignore = "sweeps every worked problem"]
fn every_name_of_the_worked_problems_can_be_renamed() {
    on_deep_stack(|| {
        let folder = walkdir::WalkDir::new(concat!(env!("CARGO_MANIFEST_DIR"), "/derivations"));
        let mut refusals = Vec::new();
        for path in folder.into_iter().map(|entry| entry.unwrap().into_path()).filter(|path| path.is_file()) {
            let buffer = Buffer::new(&fs::read_to_string(&path).unwrap(), 0, &[]);
            let mut seen = Vec::new();
            for offset in buffer.references().symbols.declared().map(|symbol| symbol.span.start) {
                let Some(target) = Target::at(&buffer, offset).ok().filter(|own| !seen.contains(&own.name)) else {
                    continue;
                };
                let refusal = rename(&buffer, offset, "ж").err();
                refusals.extend(refusal.map(|why| format!("{}: {}: {why}", path.display(), target.name)));
                seen.push(target.name);
            }
        }
        assert!(refusals.is_empty(), "{refusals:#?}");
    })
    .unwrap();
}
