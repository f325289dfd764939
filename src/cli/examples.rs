//! `cons examples`

use std::path::Path;

use include_dir::{Dir, File, include_dir};

use super::console::{Console, Outcome};
use crate::diagnostic::Diagnostic;

static DERIVATIONS: Dir = include_dir!("$CARGO_MANIFEST_DIR/derivations");

const MOST_SUGGESTED: usize = 5;

/// List the worked problems that are built in, or print one to start from
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  cons examples atwood > atwood.cons\n  cons examples double_pendulum | cons -")]
pub struct Arguments {
    /// A name from the list
    name: Option<String>,
}

struct Example {
    topic: String,
    name: String,
    text: &'static str,
}

pub fn run(arguments: &Arguments, console: &Console) -> Outcome {
    let mut examples = below(&DERIVATIONS);
    examples.sort_by(|one, other| (&one.topic, &one.name).cmp(&(&other.topic, &other.name)));
    match &arguments.name {
        Some(name) => console.print(find(&examples, name)?.text)?,
        None => console.print(&list(&examples))?,
    }
    Ok(None)
}

fn below(folder: &'static Dir) -> Vec<Example> {
    let example = |file: &'static File| {
        let name = file.path().file_name()?.to_str()?.strip_suffix(".cons")?.into();
        Some(Example { topic: folder.path().to_str()?.replace('_', " "), name, text: file.contents_utf8()? })
    };
    folder.files().filter_map(example).chain(folder.dirs().flat_map(below)).collect()
}

fn list(examples: &[Example]) -> String {
    let width = examples.iter().map(|example| example.name.len()).max().unwrap_or(0);
    let mut text = String::new();
    for topic in examples.chunk_by(|one, other| one.topic == other.topic) {
        text.push_str(&format!("{}\n", topic[0].topic));
        for Example { name, text: source, .. } in topic {
            let title = source.lines().find_map(|line| line.strip_prefix("system \"")?.rsplit_once('"'));
            text.push_str(&format!("  {name:width$}  {}\n", title.unwrap_or_default().0));
        }
        text.push('\n');
    }
    text + "Print one with `cons examples NAME`.\n"
}

fn find<'a>(examples: &'a [Example], typed: &str) -> Result<&'a Example, Diagnostic> {
    let wanted =
        Path::new(typed).file_stem().unwrap_or_default().to_string_lossy().to_lowercase().replace(['-', ' '], "_");
    examples.iter().find(|example| example.name == wanted).ok_or_else(|| {
        let likeness = |name: &str| strsim::normalized_damerau_levenshtein(name, &wanted);
        let mut near: Vec<&str> = examples.iter().map(|example| &*example.name).collect();
        near.retain(|name| name.contains(&wanted) || likeness(name) > 0.6);
        near.sort_by(|one, other| likeness(other).total_cmp(&likeness(one)));
        near.truncate(MOST_SUGGESTED);
        let error = Diagnostic::input(format!("there is no example named `{typed}`"));
        let error = if near.is_empty() { error } else { error.hint(format!("did you mean {}?", near.join(", "))) };
        error.hint("`cons examples` lists them all")
    })
}
