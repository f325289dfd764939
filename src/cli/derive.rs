//! `cons derive`

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use terminal_size::terminal_size_of;

use super::console::Console;
use super::input::Input;
use super::output::Destination;
use super::settings::Settings;
use super::{Outcome, batch};
use crate::diagnostic::{Diagnostic, Fault};
use crate::document;
use crate::pipeline::{Derived, Pipeline, Refusal, Request};
use crate::render::{self, Format, Notation, Rendered, Source, Style};

const EXAMPLES: &str = "\
Examples:
  cons derive pendulum.cons --steps
  cons derive pendulum.cons --steps --standalone -o notes.tex
  cons derive pendulum.cons --only T --notation dot -o tension.tex
  cons derive chain.cons --set n=100 --format json";

/// Derive a file's results, check them numerically, judge its claims, and print the report
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// `.cons` files or folders of them; `-` reads standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    layout: Layout,
    #[command(flatten)]
    settings: Settings,
}

/// What the report holds, how it is set, and where it goes.
#[derive(clap::Args, Default)]
pub struct Layout {
    /// Write to this file, which is left as it was if anything fails
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// [default: by the extension of OUT, else text]
    #[arg(short, long)]
    format: Option<Format>,
    /// Tell the whole derivation, step by step
    #[arg(long)]
    steps: bool,
    /// Derive only these results; `T` also stands for T₁, T₂, …
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    only: Vec<String>,
    /// A whole document, not a fragment to include in another
    #[arg(long)]
    standalone: bool,
    /// How to write time derivatives
    #[arg(long, default_value = "prime")]
    notation: Notation,
    /// A LaTeX or Typst file that defines each result, for use in your own equations
    #[arg(long, conflicts_with_all = ["steps", "standalone"])]
    macros: bool,
    /// The problem and its questions, without the answers
    #[arg(long, conflicts_with_all = ["steps", "macros"])]
    sheet: bool,
}

impl Layout {
    /// The results alone, on standard output.
    pub fn plain(format: Format) -> Self {
        Self { format: Some(format), ..Self::default() }
    }
}

/// One derivation of some files, ready to be run any number of times.
pub struct Job<'a> {
    inputs: Vec<Input>,
    pipeline: Pipeline,
    layout: &'a Layout,
    destination: Destination<'a>,
}

pub fn run(arguments: &Arguments, console: &Console) -> Outcome {
    Job::new(Input::all(&arguments.files), &arguments.layout, &arguments.settings)?.run(console)
}

impl<'a> Job<'a> {
    pub fn new(inputs: Vec<Input>, layout: &'a Layout, settings: &Settings) -> Result<Self, Diagnostic> {
        let destination = Destination::new(layout.output.as_deref(), &inputs)?;
        Ok(Self { inputs, pipeline: settings.pipeline()?, layout, destination })
    }

    pub fn run(&self, console: &Console) -> Outcome {
        let style = self.style()?;
        let (mut fault, mut reports, mut refusals) = (None, Vec::new(), 0);
        let streams = style.format == Format::Json && matches!(self.destination, Destination::StandardOutput);
        let collect = |input: &Input, outcome: Result<(Derived, Rendered), Refusal>| match outcome {
            Ok((derived, rendered)) => {
                fault = fault.max(console.failures(&input.name, &derived));
                reports.push(rendered);
                if streams { console.print(&render::assemble(&reports.split_off(0), &style)) } else { Ok(()) }
            }
            Err(refusal) => {
                fault = fault.max(console.refusal(&input.name, &refusal));
                refusals += 1;
                if style.format == Format::Json { console.print(&as_json(input, &refusal)) } else { Ok(()) }
            }
        };
        console
            .showing_progress(|| batch::in_order(&self.inputs, |input| self.report(input, &style, console), collect))?;
        match self.destination {
            Destination::File(path) if refusals > 0 || fault > Some(Fault::Limit) => {
                console.say(&format!("{} was not written", path.display()));
            }
            _ if reports.is_empty() => {}
            _ => self.destination.write(&render::assemble(&reports, &style), console)?,
        }
        Ok(fault)
    }

    fn report(&self, input: &Input, style: &Style, console: &Console) -> Result<(Derived, Rendered), Refusal> {
        let Layout { steps, sheet, .. } = *self.layout;
        let request = Request { only: self.layout.only.clone(), steps, ..Request::default() };
        let derived = input.derive(&self.pipeline, &request, console)?;
        let options = document::Options { steps, sheet, only: derived.wanted.only.clone() };
        let source = Source { name: &input.name, text: &derived.text };
        match render::report(source, &derived.system, &derived.report, &options, style) {
            Ok(rendered) => Ok((derived, rendered)),
            Err(diagnostic) => Err(derived.refuse(diagnostic)),
        }
    }

    fn style(&self) -> Result<Style, Diagnostic> {
        let Layout { notation, standalone, macros, .. } = *self.layout;
        let format = match (self.layout.format, self.destination.extension()) {
            (Some(format), _) => format,
            (None, None) => Format::default(),
            (None, Some(extension)) => Format::of_extension(&extension).ok_or_else(|| {
                Diagnostic::input(format!("the extension .{extension} names no format"))
                    .hint("use .txt, .tex, .md, .typ, .html or .json, or give `--format`")
            })?,
        };
        let on_terminal = matches!(self.destination, Destination::StandardOutput) && io::stdout().is_terminal();
        let columns = on_terminal.then(|| terminal_size_of(io::stdout())).flatten();
        let width = columns.map_or(Style::default().width, |(width, _)| width.0.into());
        Ok(Style { format, notation, standalone, macros, width })
    }
}

fn as_json(input: &Input, refusal: &Refusal) -> String {
    let source = Source { name: &input.name, text: &refusal.text };
    render::json_errors(&refusal.diagnostics, Some(source), refusal.system.as_deref())
}
