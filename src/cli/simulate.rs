//! `cons simulate`

use std::path::PathBuf;

use clap::ValueEnum;

use super::Outcome;
use super::console::Console;
use super::input::Input;
use super::output::Destination;
use super::settings::Settings;
use crate::diagnostic::Diagnostic;
use crate::pipeline::{Derived, Pipeline, Refusal, Request, case_named, name_typed};
use crate::render::motion::{self, Panels, Simulated};
use crate::simulate::{Purpose, Run};

const EXAMPLES: &str = "\
Examples:
  cons simulate pendulum.cons --case data --until 10 > motion.csv
  cons simulate pendulum.cons -o tension.svg --plot T --against θ
  cons simulate pendulum.cons -o motion.html";

/// Follow the motion from a case: as a table, as plots, or as an animation
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A `.cons` file; `-` reads standard input
    file: PathBuf,
    /// The case that gives the parameters and the start [default: the only one that does]
    #[arg(long, value_name = "NAME")]
    case: Option<String>,
    /// The time to stop at
    #[arg(long, value_name = "TIME", default_value = "10", value_parser = duration, allow_negative_numbers = true)]
    until: f64,
    /// The time between rows, which has no bearing on their accuracy [default: about a thousandth of the whole]
    #[arg(long, value_name = "TIME", value_parser = duration, allow_negative_numbers = true)]
    step: Option<f64>,
    /// Write to this file, which is left as it was if anything fails
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// [default: by the extension of OUT; else svg with --plot or --against, and csv without]
    #[arg(short, long)]
    format: Option<Format>,
    /// Coordinates, speeds or results to plot, a panel each; `T` also stands for T₁, T₂, … in one panel
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    plot: Vec<String>,
    /// What runs along the plots [default: t]
    #[arg(long, value_name = "NAME")]
    against: Option<String>,
    /// Derive only these results
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    only: Vec<String>,
    #[command(flatten)]
    settings: Settings,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    /// A table
    Csv,
    /// Plots
    Svg,
    /// An animation in one file
    #[value(alias = "htm")]
    Html,
}

pub fn run(arguments: &Arguments, console: &Console) -> Outcome {
    let input = Input::new(&arguments.file);
    let destination = Destination::new(arguments.output.as_deref(), std::slice::from_ref(&input))?;
    let (format, pipeline) = (arguments.format(&destination)?, arguments.settings.pipeline()?);
    let outcome = console.showing_progress(|| {
        let request = Request { only: arguments.only.clone(), ..Request::default() };
        let derived = input.derive(&pipeline, &request, console)?.checked("simulated")?;
        match arguments.simulate(&input, &derived, (format, &pipeline), console) {
            Ok((document, summary)) => Ok::<_, Refusal>((derived, document, summary)),
            Err(diagnostics) => Err(derived.refuse(diagnostics)),
        }
    });
    match outcome {
        Ok((derived, document, summary)) => {
            let fault = destination.deliver(&document, console.failures(&input.name, &derived), console)?;
            summary.lines().for_each(|line| console.say(line));
            Ok(fault)
        }
        Err(refusal) => Ok(console.refusal(&input.name, &refusal)),
    }
}

impl Arguments {
    fn format(&self, destination: &Destination) -> Result<Format, Diagnostic> {
        let asks_for_plots = !self.plot.is_empty() || self.against.is_some();
        let format = match (self.format, destination.extension()) {
            (Some(format), _) => format,
            (None, None) if asks_for_plots => Format::Svg,
            (None, None) => Format::Csv,
            (None, Some(extension)) => Format::from_str(&extension, true).map_err(|_| {
                Diagnostic::input(format!("the extension .{extension} names no format of a motion"))
                    .hint("use .csv, .svg or .html, or give `--format`")
            })?,
        };
        if asks_for_plots && format != Format::Svg {
            return Err(Diagnostic::input("`--plot` and `--against` are for plots").hint("write to a .svg file"));
        }
        Ok(format)
    }

    /// The document, and the lines that sum the motion up.
    fn simulate(
        &self,
        input: &Input,
        derived: &Derived,
        (format, pipeline): (Format, &Pipeline),
        console: &Console,
    ) -> Result<(String, String), Vec<Diagnostic>> {
        let (system, derivation) = (&derived.system, &derived.report.derivation);
        let case = self.case.as_deref().map(|typed| case_named(system, typed)).transpose()?;
        let panels = Panels::new((system, derivation), &self.plot, self.against.as_deref(), name_typed)?;
        let purpose = match format {
            Format::Csv => Purpose::Table,
            Format::Svg => Purpose::Plot,
            Format::Html => Purpose::Animation(derived.text.clone(), pipeline.constants.clone()),
        };
        let run = Run { case, until: self.until, step: self.step, purpose };
        let trajectory = &pipeline.simulate(derived, &run, &console.progress(&input.name))?;
        let simulated = Simulated { system, derivation, trajectory };
        let document = match format {
            Format::Csv => motion::table(simulated),
            Format::Svg => motion::plot(simulated, &panels)?,
            Format::Html => motion::animation(simulated),
        };
        Ok((document, motion::summary(simulated)))
    }
}

fn duration(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|time| (1e-100..1e100).contains(time)).ok_or("expected a positive time, such as 2.5")
}
