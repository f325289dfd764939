//! The command: arguments, files, streams and exit status. Each subcommand has a file with `Arguments` and `run`.

mod batch;
mod check;
mod completions;
mod console;
mod derive;
mod examples;
mod export;
mod figure;
mod input;
mod lsp;
mod manual;
mod options;
mod output;
mod page;
mod sheet;
mod simulate;
mod tally;
mod test;
mod watch;

use std::env;
use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use clap::{ColorChoice, CommandFactory, Parser, Subcommand};
use console::{Console, Outcome};

use crate::diagnostic::Fault;
use crate::pipeline::serve_worker;
use crate::worker::{decline_huge_pages, on_deep_stack};

const EXAMPLES: &str = "\
Examples:
  cons examples planar_pendulum > pendulum.cons   start from a worked problem
  cons pendulum.cons                              derive, check and print (short for `cons derive`)
  cons pendulum.cons --steps --standalone -o notes.tex
  cons figure pendulum.cons -o sketch.svg         draw it
  cons simulate pendulum.cons -o motion.html      see it move
  cons export pendulum.cons --to python           the results as functions
  cons check chapters/                            every claim in a folder
  cons test chapters/ --update                    record snapshots, for `cons test chapters/` in CI

Exit status:
  0  all holds
  1  a claim, check or snapshot failed
  2  bad input or usage
  3  a limit was reached, or a claim is undecided";

/// Derives the forces of constrained mechanics as a textbook prints them, and checks them numerically
#[derive(Parser)]
#[command(name = "cons", version, after_help = EXAMPLES, arg_required_else_help = true)]
struct CommandLine {
    #[command(subcommand)]
    command: Command,
    /// When to colour messages; `auto` means on a terminal, unless NO_COLOR is set
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto", display_order = 900)]
    color: ColorChoice,
}

#[derive(Subcommand)]
enum Command {
    Derive(derive::Arguments),
    Check(check::Arguments),
    Test(test::Arguments),
    Sheet(sheet::Arguments),
    Figure(figure::Arguments),
    Simulate(simulate::Arguments),
    Export(export::Arguments),
    Watch(watch::Arguments),
    Lsp(lsp::Arguments),
    Examples(examples::Arguments),
    Completions(completions::Arguments),
    Manual(manual::Arguments),
}

impl Command {
    fn run(&self, console: &Console) -> Outcome {
        match self {
            Self::Derive(arguments) => derive::run(arguments, console),
            Self::Check(arguments) => check::run(arguments, console),
            Self::Test(arguments) => test::run(arguments, console),
            Self::Sheet(arguments) => sheet::run(arguments, console),
            Self::Figure(arguments) => figure::run(arguments, console),
            Self::Simulate(arguments) => simulate::run(arguments, console),
            Self::Export(arguments) => export::run(arguments, console),
            Self::Watch(arguments) => watch::run(arguments, console),
            Self::Lsp(arguments) => lsp::run(arguments),
            Self::Examples(arguments) => examples::run(arguments, console),
            Self::Completions(arguments) => completions::run(arguments, CommandLine::command(), console),
            Self::Manual(arguments) => manual::run(arguments, CommandLine::command(), console),
        }
    }
}

/// The whole of the `cons` command, on this process's arguments and streams.
pub fn run_command() -> ExitCode {
    serve_worker();
    decline_huge_pages();
    let line = CommandLine::parse_from(with_subcommand(env::args_os().collect()));
    output::survive_file_size_limit();
    let console = Console::new(line.color);
    let fault = on_deep_stack(|| line.command.run(&console)).flatten().unwrap_or_else(|error| {
        console.error(&error);
        Some(error.fault)
    });
    ExitCode::from(fault.map_or(0, Fault::exit_status))
}

/// Reads `cons FILE` as `cons derive FILE`. A bare word that names no file is left for clap to correct.
fn with_subcommand(mut words: Vec<OsString>) -> Vec<OsString> {
    let mut place = 1;
    while let Some(colour) = words.get(place).and_then(|word| word.to_str()?.strip_prefix("--color")) {
        place += if colour.is_empty() { 2 } else { 1 };
    }
    let Some(first) = words.get(place) else { return words };
    let word = first.to_string_lossy();
    let is_ours = Command::has_subcommand(&word) || ["help", "-h", "--help", "-V", "--version"].contains(&&*word);
    if !is_ours && (word.starts_with('-') || word.contains(['.', '/']) || Path::new(first).exists()) {
        words.insert(place, "derive".into());
    }
    words
}

#[test]
fn the_definition_is_consistent() {
    CommandLine::command().debug_assert();
}
