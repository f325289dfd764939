//! `cons manual`

use std::io;

use clap::Command;
use clap_mangen::Man;

use super::console::{Console, Outcome};
use crate::diagnostic::Diagnostic;

/// Print the manual page, in roff
#[derive(clap::Args)]
#[command(alias = "man")]
#[command(after_help = "Examples:\n  cons manual | man -l -\n  cons manual > ~/.local/share/man/man1/cons.1")]
pub struct Arguments {}

pub fn run(_: &Arguments, definition: Command, console: &Console) -> Outcome {
    let page = page(definition).map_err(|error| Diagnostic::limit(format!("cannot set the manual page: {error}")))?;
    console.print(&page)?;
    Ok(None)
}

/// One page for the whole command, with a section for each subcommand.
fn page(definition: Command) -> io::Result<String> {
    let mut command = definition.disable_help_subcommand(true);
    command.build();
    let mut roff = Vec::new();
    let whole = Man::new(command.clone());
    for section in
        [Man::render_title, Man::render_name_section, Man::render_synopsis_section, Man::render_options_section]
    {
        section(&whole, &mut roff)?;
    }
    let mut page = String::from_utf8_lossy(&roff).into_owned() + closing_sections(&command, ".SH").as_str();
    for subcommand in command.get_subcommands() {
        let part = Man::new(subcommand.clone());
        roff.clear();
        for section in [Man::render_synopsis_section, Man::render_description_section, Man::render_options_section] {
            section(&part, &mut roff)?;
        }
        page.push_str(&format!(".SH \"CONS {}\"\n", subcommand.get_name().to_uppercase()));
        for line in String::from_utf8_lossy(&roff).lines() {
            page.push_str(if line.starts_with(".SH") { ".PP" } else { line });
            page.push('\n');
        }
        page.push_str(&closing_sections(subcommand, ".SS"));
    }
    Ok(page)
}

/// The paragraphs after the help, each a heading and lines that keep their columns.
fn closing_sections(command: &Command, heading: &str) -> String {
    let text = command.get_after_help().map(ToString::to_string).unwrap_or_default();
    let section = |(title, lines): (&str, &str)| {
        format!(
            "{heading} \"{}\"\n.nf\n{}\n.fi\n",
            title.to_uppercase(),
            lines.replace('\\', "\\e").replace('-', "\\-")
        )
    };
    text.split("\n\n").filter_map(|paragraph| paragraph.split_once(":\n")).map(section).collect()
}
