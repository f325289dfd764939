//! `cons simulate`

use std::path::PathBuf;

use clap::ValueEnum;

use super::console::{Console, Outcome};
use super::input::Input;
use super::options::{ClaimsOption, CommonOptions};
use super::output::Destination;
use crate::diagnostic::Diagnostic;
use crate::pipeline::{MotionFormat, Purpose, Refusal, Request, Simulation};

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
    format: Option<MotionFormat>,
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
    tested: ClaimsOption,
    #[command(flatten)]
    common: CommonOptions,
}

pub fn run(arguments: &Arguments, console: &Console) -> Outcome {
    let input = Input::new(&arguments.file);
    let destination = Destination::new(arguments.output.as_deref(), std::slice::from_ref(&input))?;
    let (format, pipeline) = (arguments.format(&destination)?, arguments.common.pipeline()?);
    let Arguments { case, until, step, plot, against, .. } = arguments;
    let simulation = Simulation {
        case: case.clone(),
        until: *until,
        step: *step,
        format,
        plot: plot.clone(),
        against: against.clone(),
    };
    let outcome = console.showing_progress(|| {
        let request = Request {
            only: arguments.only.clone(),
            purpose: Purpose::Formulas(arguments.tested.claims()),
            ..Request::default()
        };
        let derived = input.derive(&pipeline, &request, console)?.checked("simulated")?;
        match derived.simulate(&simulation, &console.progress(&input.name)) {
            Ok(motion) => Ok::<_, Refusal>((derived, motion)),
            Err(diagnostics) => Err(derived.refuse(diagnostics)),
        }
    });
    match outcome {
        Ok((derived, motion)) => {
            let fault = destination.deliver(&motion.document, console.failures(&input.name, &derived), console)?;
            motion.summary.lines().for_each(|line| console.say(line));
            Ok(fault)
        }
        Err(refusal) => Ok(console.refusal(&input.name, &refusal)),
    }
}

impl Arguments {
    fn format(&self, destination: &Destination) -> Result<MotionFormat, Diagnostic> {
        let asks_for_plots = !self.plot.is_empty() || self.against.is_some();
        let format = match (self.format, destination.extension()) {
            (Some(format), _) => format,
            (None, None) if asks_for_plots => MotionFormat::Svg,
            (None, None) => MotionFormat::Csv,
            (None, Some(extension)) => MotionFormat::from_str(&extension, true).map_err(|_| {
                Diagnostic::input(format!("the extension .{extension} names no format of a motion"))
                    .hint("use .csv, .svg or .html, or give `--format`")
            })?,
        };
        if asks_for_plots && format != MotionFormat::Svg {
            return Err(Diagnostic::input("`--plot` and `--against` are for plots").hint("write to a .svg file"));
        }
        Ok(format)
    }
}

fn duration(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|time| (1e-100..1e100).contains(time)).ok_or("expected a positive time, such as 2.5")
}
