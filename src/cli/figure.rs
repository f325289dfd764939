//! `cons figure`

use std::mem::discriminant;
use std::path::PathBuf;

use clap::ValueEnum;

use super::console::{Console, Outcome};
use super::input::Input;
use super::options::{ClaimsOption, CommonOptions};
use super::output::Destination;
use super::page::width;
use crate::diagnostic::Diagnostic;
use crate::model::{FigureKind, Handout};
use crate::pipeline::{Purpose, Refusal, Rendering, Request};
use crate::render::{FigureFormat, Notation, Style, Width};

const EXAMPLES: &str = "\
Examples:
  cons figure pendulum.cons -o sketch.svg
  cons figure pendulum.cons forces bob -o forces.tex
  cons figure pendulum.cons 'plot T against θ where data' -o tension.typ";

/// Draw one figure: the sketch, a free-body diagram, the potential, the phase plane, the modes or a plot
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A `.cons` file; `-` reads standard input
    file: PathBuf,
    /// What follows the word `figure` in a file, or the number of one of the file's figures [default: sketch]
    kind: Vec<String>,
    /// Write to this file, which is left as it was if anything fails
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// [default: by the extension of OUT, else svg]
    #[arg(short, long)]
    format: Option<FigureFormat>,
    /// How to write time derivatives
    #[arg(long, default_value = "prime")]
    notation: Notation,
    /// The line that it must fit: `column`, `slide`, or a number of ems
    #[arg(long, value_parser = width)]
    width: Option<Width>,
    #[command(flatten)]
    tested: ClaimsOption,
    #[command(flatten)]
    common: CommonOptions,
}

pub fn run(arguments: &Arguments, console: &Console) -> Outcome {
    let input = Input::new(&arguments.file);
    let destination = Destination::new(arguments.output.as_deref(), std::slice::from_ref(&input))?;
    let (format, pipeline) = (arguments.format(&destination)?, arguments.common.pipeline()?);
    let kind = if arguments.kind.is_empty() { "sketch".to_owned() } else { arguments.kind.join(" ") };
    if kind.contains(['\n', '\r', ';', '#']) {
        return Err(Diagnostic::input("the kind of a figure is one statement").hint("write it as in `forces bob`"));
    }
    let is_the_files = kind.parse::<usize>().is_ok() || ["plot", "modes"].contains(&kind.as_str());
    let shows_results = is_the_files || kind.contains("plot");
    let request = Request {
        purpose: if shows_results { Purpose::Report } else { Purpose::Drawing(arguments.tested.claims()) },
        appended: (!is_the_files).then(|| format!("figure {kind}")),
        ..Request::default()
    };
    let style = Style { notation: arguments.notation, line: arguments.width, ..Style::default() };
    let outcome = console.showing_progress(|| {
        let derived = input.derive(&pipeline, &request, console)?.checked("drawn")?;
        let handout = &derived.system.handout;
        let place = if is_the_files { among_the_files(handout, &kind) } else { Ok(as_the_file_has_it(handout)) };
        let draw = |place| {
            derived.render(
                &Rendering::Figure { name: input.name.clone(), place, format, style },
                &console.progress(&input.name),
            )
        };
        match place.map_err(Vec::from).and_then(draw) {
            Ok(figure) => Ok::<_, Refusal>((derived, figure)),
            Err(diagnostics) => Err(derived.refuse(diagnostics)),
        }
    });
    match outcome {
        Ok((derived, figure)) => destination.deliver(&figure, console.failures(&input.name, &derived), console),
        Err(refusal) => Ok(console.refusal(&input.name, &refusal)),
    }
}

/// By its number, or as the first plot or the first figure of modes.
fn among_the_files(handout: &Handout, kind: &str) -> Result<usize, Diagnostic> {
    let is_meant = |(place, own): (usize, &FigureKind)| match own {
        FigureKind::Plot { .. } if kind == "plot" => true,
        FigureKind::Modes(_) if kind == "modes" => true,
        _ => kind.parse() == Ok(place + 1),
    };
    handout.figures().map(|own| own.0).enumerate().position(is_meant).ok_or_else(|| {
        let error = Diagnostic::input(format!("the file has no figure `{kind}`"));
        error.hint("say what to draw, as in `plot T against θ` or `modes(θ = 0)`")
    })
}

/// The last figure is the command's. If it has no values of its own, the file's first of the same stands for it.
fn as_the_file_has_it(handout: &Handout) -> usize {
    let all: Vec<_> = handout.figures().collect();
    let Some((wanted, given, _)) = all.last() else { return 0 };
    let is_same = |kind: &FigureKind| match (kind, wanted) {
        (FigureKind::Forces(a), FigureKind::Forces(b)) => a == b,
        (FigureKind::Modes(a), FigureKind::Modes(b)) => a == b,
        (FigureKind::Plot { value, against, .. }, FigureKind::Plot { value: other, against: along, range }) => {
            range.is_none() && (&value.value, &against.value) == (&other.value, &along.value)
        }
        _ => discriminant(kind) == discriminant(wanted),
    };
    all.iter().position(|own| given.0.is_empty() && is_same(own.0)).unwrap_or(all.len() - 1)
}

impl Arguments {
    fn format(&self, destination: &Destination) -> Result<FigureFormat, Diagnostic> {
        match (self.format, destination.extension()) {
            (Some(format), _) => Ok(format),
            (None, None) => Ok(FigureFormat::Svg),
            (None, Some(extension)) => FigureFormat::from_str(&extension, true).map_err(|_| {
                Diagnostic::input(format!("the extension .{extension} names no format of a figure"))
                    .hint("use .svg, .tex or .typ, or give `--format`")
            }),
        }
    }
}
