//! `cons check`

use std::path::PathBuf;

use super::console::{Console, Outcome};
use super::input::Input;
use super::options::CommonOptions;
use super::tally::Tally;
use super::{batch, derive};
use crate::pipeline::{Derived, Pipeline, Refusal, Rendering, Request};
use crate::render::Format;

/// Judge every claim and check every result, with one line for each file
#[derive(clap::Args)]
pub struct Arguments {
    /// `.cons` files or folders of them; `-` reads standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// `json` prints what `cons derive --format json` does
    #[arg(short, long, default_value = "text")]
    format: Listing,
    #[command(flatten)]
    common: CommonOptions,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Listing {
    Text,
    Json,
}

pub fn run(arguments: &Arguments, console: &Console) -> Outcome {
    let mut inputs = Input::all(&arguments.paths);
    if arguments.format == Listing::Json {
        return derive::Job::new(inputs, &derive::ReportOptions::plain(Format::Json), &arguments.common)?.run(console);
    }
    let pipeline = arguments.common.pipeline()?;
    Input::share_constants(&mut inputs, &pipeline)?;
    let mut tally = Tally::new("check", console);
    let check = |input: &Input| checked(input, &pipeline, console);
    console.showing_progress(|| {
        batch::in_order(&inputs, check, |Input { name, .. }, outcome| match outcome {
            Ok(derived) => tally.record(name, console.failures(name, &derived), Some(&derived.report), ""),
            Err(refusal) => tally.record(name, console.refusal(name, &refusal), None, ""),
        })
    })?;
    tally.finish(&[])
}

/// A figure that the file states and that cannot be drawn is an error of the file.
pub fn checked(input: &Input, pipeline: &Pipeline, console: &Console) -> Result<Derived, Refusal> {
    let derived = input.derive(pipeline, &Request::default(), console)?;
    let has_figures = derived.system.handout.figures().next().is_some();
    match has_figures.then(|| derived.render(&Rendering::Trial, &console.progress(&input.name))) {
        Some(Err(diagnostics)) => Err(derived.refuse(diagnostics)),
        _ => Ok(derived),
    }
}
