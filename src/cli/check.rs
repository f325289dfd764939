//! `cons check`

use std::path::PathBuf;

use super::console::Console;
use super::input::Input;
use super::settings::Settings;
use super::tally::Tally;
use super::{Outcome, batch, derive};
use crate::pipeline::Request;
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
    settings: Settings,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Listing {
    Text,
    Json,
}

pub fn run(arguments: &Arguments, console: &Console) -> Outcome {
    let inputs = Input::all(&arguments.paths);
    if arguments.format == Listing::Json {
        return derive::Job::new(inputs, &derive::Layout::plain(Format::Json), &arguments.settings)?.run(console);
    }
    let pipeline = arguments.settings.pipeline()?;
    let mut tally = Tally::new("check", console);
    let check = |input: &Input| input.derive(&pipeline, &Request::default(), console);
    console.showing_progress(|| {
        batch::in_order(&inputs, check, |Input { name, .. }, outcome| match outcome {
            Ok(derived) => tally.record(name, console.failures(name, &derived), &derived.report.verdicts, ""),
            Err(refusal) => tally.record(name, console.refusal(name, &refusal), &[], ""),
        })
    })?;
    tally.finish(&[])
}
