//! `cons export`

use std::path::PathBuf;

use super::Outcome;
use super::console::Console;
use super::input::Input;
use super::output::Destination;
use super::settings::Settings;
use crate::diagnostic::Diagnostic;
use crate::pipeline::Request;
use crate::render::code::{self, Language};

const EXAMPLES: &str = "\
Examples:
  cons export pendulum.cons --to python > pendulum.py
  cons export chain.cons --set n=10 --only T -o chain.c";

/// Write each result, and the equations of motion, as a function in a programming language
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A `.cons` file; `-` reads standard input
    file: PathBuf,
    /// [default: by the extension of OUT]
    #[arg(long, value_name = "LANGUAGE", ignore_case = true)]
    to: Option<Language>,
    /// Write to this file, which is left as it was if anything fails
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Export only these results; `T` also stands for T₁, T₂, …
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    only: Vec<String>,
    #[command(flatten)]
    settings: Settings,
}

pub fn run(arguments: &Arguments, console: &Console) -> Outcome {
    let input = Input::new(&arguments.file);
    let destination = Destination::new(arguments.output.as_deref(), std::slice::from_ref(&input))?;
    let language = arguments.to.or_else(|| Language::of_extension(&destination.extension()?)).ok_or_else(|| {
        Diagnostic::input("no language is chosen").hint("give `--to` with python, julia, c, rust or sympy")
    })?;
    let pipeline = arguments.settings.pipeline()?;
    let request = Request { only: arguments.only.clone(), accelerations: true, ..Request::default() };
    let derived = match console.showing_progress(|| input.derive(&pipeline, &request, console)?.checked("exported")) {
        Ok(derived) => derived,
        Err(refusal) => return Ok(console.refusal(&input.name, &refusal)),
    };
    let (system, derivation) = (&derived.system, &derived.report.derivation);
    if let Some(name) = code::open_coordinate(system, derivation) {
        console.say(&format!("warning: there is no `rhs`, since the equations of motion leave {name}″ open"));
    }
    destination.deliver(&code::export(system, derivation, language), console.failures(&input.name, &derived), console)
}
