//! What to say when a statement does not parse.

use std::ops::Range;

use pest::error::{Error, ErrorVariant, InputLocation};

use super::clean::Clean;
use super::extent::first_word;
use super::guess::{ASKING, Names, thing, with_where};
use super::spelling::nearest;
use super::{KEYWORDS, Rule, example};
use crate::diagnostic::{Diagnostic, Fix};

/// Words that people reach for, and the keyword that does the job.
#[rustfmt::skip]
const SYNONYMS: [(&str, &str); 19] = [
    ("title", "system"), ("parameter", "param"), ("parameters", "param"), ("symbols", "param"), ("var", "param"),
    ("constant", "param"), ("constants", "param"), ("coordinate", "coord"), ("coordinates", "coord"),
    ("rigid", "body"), ("rope", "string"), ("damping", "dissipation"), ("define", "let"), ("def", "let"),
    ("assert", "expect"), ("check", "expect"), ("data", "case"), ("initial", "case"), ("given", "case"),
];

pub fn with_example(error: Diagnostic, keyword: &str) -> Diagnostic {
    match example(keyword) {
        Some(example) => error.hint(format!("the statement looks like this: `{example}`")),
        None => error,
    }
}

pub fn unknown_statement(clean: &Clean, part: Range<usize>) -> Diagnostic {
    let text = &clean.text[part.clone()];
    let word = first_word(text);
    let shown = token_at(text);
    let span = clean.span(part.start, part.start + shown.len());
    let error = Diagnostic::input(format!("no statement starts with {}", quoted(shown))).at(span);
    let after = text[shown.len()..].trim_start();
    // A guess that is nothing but the statement to write can take the place of this one.
    let guessed = |error: Diagnostic, guess: String| match guess
        .strip_prefix("write `")
        .and_then(|rest| rest.strip_suffix('`'))
        .filter(|line| !line.contains('`'))
    {
        Some(line) => error.write(clean.span(part.start, part.end), line),
        None => error.hint(guess),
    };
    let synonym = SYNONYMS.iter().find(|(known, _)| word.eq_ignore_ascii_case(known)).map(|(_, keyword)| *keyword);
    if text.starts_with("//") || text.starts_with("/*") || text.starts_with("(*") || text.starts_with(['%', '!']) {
        let error = error.hint("a comment starts with `#`");
        let opener = ["//", "%"].into_iter().find(|opener| text.starts_with(opener));
        let fix = opener.map(|opener| Fix::Replace(clean.span(part.start, part.start + opener.len()), "#".into()));
        fix.into_iter().fold(error, Diagnostic::fix)
    } else if text.starts_with("```") {
        error.hint("remove the Markdown fence")
    } else if text.starts_with(['+', '-', '*', '/', '=', ',', '·', '×']) || word == "where" {
        error.hint(format!("to continue a statement, end the line before with `{shown}`"))
    } else if let Some((name, value)) =
        text.split_once('=').filter(|(name, _)| is_name(name.trim_end_matches([' ', ':'])))
    {
        guessed(error, Names(&clean.text).assignment(name.trim_end_matches([' ', ':']), value.trim()))
    } else if ASKING.contains(&word.to_lowercase().as_str()) {
        guessed(error, Names(&clean.text).question(after))
    } else if let Some(hint) = thing(word, after) {
        guessed(error, hint)
    } else if matches!(word, "import" | "from") {
        error.hint("nothing needs importing: declare constants with `param m, l` and coordinates with `coord θ`")
    } else if let Some(keyword) = synonym.or_else(|| nearest(word, KEYWORDS.map(|(keyword, _)| keyword))) {
        with_example(error.did_you_mean(keyword), keyword)
    } else {
        error.hint(format!("the statements are {}", KEYWORDS.map(|(keyword, _)| keyword).join(", ")))
    }
}

/// One word, with any primes or `(0)`.
fn is_name(text: &str) -> bool {
    let word = first_word(text);
    !word.is_empty() && ["", "(0)", "(t)", "(x)"].contains(&text[word.len()..].trim_start_matches('\''))
}

/// The statement as it should be, where one change makes it so.
fn corrected(text: &str, before: &str, rest: &str) -> Option<String> {
    let keyword = first_word(text);
    let after = before[keyword.len().min(before.len())..].trim();
    match (keyword, rest.strip_prefix(['=', ':']).map(str::trim)) {
        ("derive" | "expect", _) if with_where(text).is_some() => with_where(text),
        ("derive", Some(value)) => {
            let name = after.strip_suffix("^2").or(after.strip_suffix('²')).filter(|name| first_word(name) == *name)?;
            let (value, given) = value.split_at(value.find(" where ").unwrap_or(value.len()));
            Some(format!("derive {name} = √({value}){given}"))
        }
        ("lagrangian" | "kinetic" | "potential" | "gravity" | "dissipation", Some(value)) if after.is_empty() => {
            Some(format!("{keyword} {value}"))
        }
        ("lagrangian" | "kinetic" | "potential" | "dissipation", Some(value)) if is_name(after) => {
            Some(format!("{keyword} {value}"))
        }
        ("particle" | "body" | "frame" | "rod" | "string" | "spring" | "surface" | "contact", Some(_))
            if text.contains(':') && rest.starts_with('=') =>
        {
            Some(text.replace(" = ", " ").replace('=', " "))
        }
        _ => None,
    }
}

pub fn unexpected(clean: &Clean, part: Range<usize>, error: &Error<Rule>) -> Diagnostic {
    let text = &clean.text[part.clone()];
    let (InputLocation::Pos(offset) | InputLocation::Span((offset, _))) = error.location;
    let (before, rest) = text.split_at(offset);
    let rules = match &error.variant {
        ErrorVariant::ParsingError { positives, .. } => positives.as_slice(),
        ErrorVariant::CustomError { .. } => &[],
    };
    let keyword = first_word(text);
    let found = token_at(rest);
    let start = if found.is_empty() { before.char_indices().last().map_or(0, |(last, _)| last) } else { offset };
    let span = clean.span(part.start + start, part.start + offset + found.len());
    if let Some(error) = run_on(clean, &part, offset) {
        return error;
    }
    let message = match (expected(rules), found) {
        (_, "\"") if rules.contains(&Rule::string) => "this string is never closed".to_owned(),
        (_, "") if text.matches('|').count() % 2 == 1 => "a `|` is never closed".to_owned(),
        (Some(expected), "") => format!("expected {expected}, but the statement ends"),
        (Some(expected), _) => format!("expected {expected}, but found {}", quoted(found)),
        (None, "") => "this statement is not complete".to_owned(),
        (None, _) => format!("{} cannot stand here", quoted(found)),
    };
    let error = Diagnostic::input(message).at(span);
    match (corrected(text, before, rest), habit(keyword, before, rest)) {
        (Some(line), _) => error.write(clean.span(part.start, part.end), &line),
        (_, Some(hint)) => error.hint(hint),
        _ => with_example(error, keyword),
    }
}

/// A trailing comma or operator has joined two statements.
fn run_on(clean: &Clean, part: &Range<usize>, offset: usize) -> Option<Diagnostic> {
    let text = &clean.text[part.clone()];
    let starts_statement = |end: &usize| example(first_word(text[*end..].trim_start())).is_some();
    let line_end = text[..offset].rfind('\n').filter(starts_statement)?;
    let (last, sign) = text[..line_end].trim_end().char_indices().last()?;
    let span = clean.span(part.start + last, part.start + last + sign.len_utf8());
    let error = Diagnostic::input(format!("this line ends in `{sign}`, so the statement runs on into the next one"));
    Some(error.at(span).hint(format!("finish the statement, or remove the `{sign}`")))
}

fn expected(rules: &[Rule]) -> Option<&'static str> {
    let descriptions = [
        (Rule::string, "text in double quotes"),
        (Rule::on, "`on`"),
        (Rule::dots, "`..`"),
        (Rule::colon, "`:`"),
        (Rule::open, "`(` and the function's argument"),
        (Rule::run, "an expression"),
        (Rule::inner, "an expression"),
        (Rule::chain, "an expression"),
        (Rule::chains, "an expression"),
    ];
    let described = descriptions.iter().find(|(rule, _)| rules.contains(rule)).map(|(_, text)| *text);
    described.or(match rules {
        [Rule::equals] => Some("`=`"),
        [Rule::within] => Some("`in`"),
        [Rule::word | Rule::label | Rule::parameter | Rule::coordinate | Rule::signature] => Some("a name"),
        _ if rules.contains(&Rule::real) || rules.contains(&Rule::unit) => Some("`,` or the end of the line"),
        _ if rules.contains(&Rule::number) && !rules.contains(&Rule::EOI) && !rules.contains(&Rule::comma) => {
            Some("an expression")
        }
        _ => None,
    })
}

/// The word, command or character that the text starts with.
fn token_at(text: &str) -> &str {
    let command = |name: &str| 1 + name.bytes().take_while(u8::is_ascii_alphabetic).count();
    let length = text.strip_prefix('\\').map_or_else(|| first_word(text).len(), command);
    let length = if length > 0 { length } else { text.chars().next().map_or(0, char::len_utf8) };
    &text[..text[..length].char_indices().nth(40).map_or(length, |(cut, _)| cut)]
}

fn quoted(token: &str) -> String {
    match token.chars().next() {
        Some(letter) if letter.is_control() || letter == '`' => format!("the character U+{:04X}", u32::from(letter)),
        Some(letter) if !letter.is_ascii() && !letter.is_alphanumeric() => {
            format!("`{token}` (U+{:04X})", u32::from(letter))
        }
        _ => format!("`{token}`"),
    }
}

/// The `.cons` spelling of what another notation writes this way.
fn habit(keyword: &str, before: &str, rest: &str) -> Option<&'static str> {
    let declares = matches!(keyword, "param" | "coord");
    Some(match token_at(rest) {
        "\\frac" | "\\dfrac" | "\\tfrac" => "write `\\frac{a}{b}` as `(a)/(b)`",
        "\\dot" => "write a time derivative with a prime: `θ'`, `theta'`",
        "\\ddot" => "write a second time derivative with two primes: `θ''`, `theta''`",
        "\\vec" | "\\mathbf" | "\\mathrm" | "\\text" | "\\hat" => "write the bare name, without the command",
        "\\" => "a statement continues after a trailing comma or operator, and needs no `\\`",
        command if command.starts_with('\\') => "of LaTeX's commands, only Greek letters and functions are read",
        "{" if before.ends_with('^') => "write an exponent in round brackets: `x^(3/2)`",
        "{" => "brackets are round here: `sqrt(x)`, `(a, b)`",
        "$" => "write mathematics without `$`",
        "%" => "a comment starts with `#`",
        "." if rest.starts_with(".diff") || rest.starts_with(".dt") => "write a time derivative with a prime: `θ'`",
        "." if rest[1..].starts_with(char::is_alphabetic) && before.ends_with(char::is_alphabetic) => {
            "functions take no prefix, and names no suffix: write `sin(x)`, `dot(a, b)`, `bob[1]`"
        }
        "." => "write a product as `a b` or `a * b`, and a scalar product as `a · b` or `dot(a, b)`",
        ":" if rest.starts_with(":=") => "write `=` for `:=`",
        ":" | "=" if matches!(keyword, "kinetic" | "potential" | "gravity" | "dissipation") => return None,
        "=" if keyword == "coord" => "the values of coordinates go in a case: `coord θ` and `case given: θ₀ = 30°`",
        "=" if declares => "separate the parameters with commas: `param m = 2 kg, l = 50 cm`",
        "in" if before.trim_end().ends_with(|letter: char| letter.is_ascii_digit()) => {
            "write inches in brackets: `36 [in]`"
        }
        "=" if keyword == "derive" => "`derive` names a result, as in `derive T = …`; a claim starts with `expect`",
        "<" | ">" if declares => "parameters are positive unless marked `real`; give other ranges with `assume`",
        "(" if keyword == "coord" => "a coordinate varies in time already: declare it as `coord θ`",
        "(" if keyword == "param" => "a unit goes in square brackets, as in `m [kg]`; declare `f(x)` with `function`",
        "(" if keyword == "let" => "`let` takes no argument; declare `function f(x)` and give it in a case",
        "," if keyword == "function" => "a function takes one argument",
        "&" | "and" => "separate the entries with commas",
        "∂" => "write a partial derivative as `diff(e, x)`",
        "±" => "write one statement for each sign",
        "in" if keyword == "param" => {
            "a unit with inches in it stands in square brackets, as in `3 [in]` or `2 [lbf/in]`"
        }
        "in" | "where" => "`in` and `where` belong to the language, and cannot be names",
        _ => return None,
    })
}
