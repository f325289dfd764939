//! `cons derive`

use std::path::PathBuf;

use super::batch;
use super::console::{Console, Outcome};
use super::input::Input;
use super::options::CommonOptions;
use super::output::Destination;
use super::page::PageOptions;
use crate::diagnostic::{Diagnostic, Fault};
use crate::document;
use crate::pipeline::{Derived, Pipeline, Refusal, Rendering, Request};
use crate::render::{self, Format, LabelStyle, Rendered, Source, Style};

const EXAMPLES: &str = "\
Examples:
  cons derive pendulum.cons --steps
  cons derive pendulum.cons --steps --standalone -o notes.tex
  cons derive pendulum.cons --only T --notation dot -o tension.tex
  cons derive pendulum.cons --method newton --figures --standalone -o handout.tex
  cons derive chain.cons --set n=100 --format json";

/// Derive a file's results, check them numerically, judge its claims, and print the report
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// `.cons` files or folders of them; `-` reads standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    report: ReportOptions,
    #[command(flatten)]
    common: CommonOptions,
}

/// What the report holds, how it is set, and where it goes.
#[derive(clap::Args, Default)]
pub struct ReportOptions {
    #[command(flatten)]
    page: PageOptions,
    /// Tell the whole derivation, step by step
    #[arg(long)]
    steps: bool,
    /// Derive only these results; `T` also stands for T₁, T₂, …
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    only: Vec<String>,
    /// A whole document, not a fragment to include in another
    #[arg(long)]
    standalone: bool,
    /// A LaTeX or Typst file that defines each result, for use in your own equations
    #[arg(long, conflicts_with_all = ["steps", "standalone", "method", "figures"])]
    macros: bool,
    /// The problem and its questions, without the answers
    #[arg(long, conflicts_with_all = ["steps", "macros", "method"])]
    sheet: bool,
    /// If the files are the problems of one sheet.
    #[arg(skip)]
    numbered: Option<Numbered>,
}

struct Numbered {
    title: Option<String>,
}

impl ReportOptions {
    pub fn sheet(page: PageOptions, title: Option<String>, with_solutions: bool, standalone: bool) -> Self {
        Self {
            page,
            steps: with_solutions,
            sheet: !with_solutions,
            standalone,
            numbered: Some(Numbered { title }),
            ..Self::default()
        }
    }

    /// The results alone, on standard output.
    pub fn plain(format: Format) -> Self {
        Self { page: PageOptions { format: Some(format), ..PageOptions::default() }, ..Self::default() }
    }
}

/// One derivation of some files, ready to be run any number of times.
pub struct Job<'a> {
    inputs: Vec<Input>,
    pipeline: Pipeline,
    report: &'a ReportOptions,
    destination: Destination<'a>,
}

pub fn run(arguments: &Arguments, console: &Console) -> Outcome {
    Job::new(Input::all(&arguments.files), &arguments.report, &arguments.common)?.run(console)
}

impl<'a> Job<'a> {
    pub fn new(mut inputs: Vec<Input>, report: &'a ReportOptions, common: &CommonOptions) -> Result<Self, Diagnostic> {
        let destination = Destination::new(report.page.output.as_deref(), &inputs)?;
        let pipeline = common.pipeline()?;
        Input::share_constants(&mut inputs, &pipeline)?;
        Ok(Self { inputs, pipeline, report, destination })
    }

    pub fn run(&self, console: &Console) -> Outcome {
        let ReportOptions { page, standalone, macros, numbered, .. } = self.report;
        let style = Style {
            standalone: *standalone,
            macros: *macros,
            is_continuous: numbered.is_some(),
            ..page.style(&self.destination)?
        };
        let names: Vec<&str> = self.inputs.iter().map(|own| own.name.as_str()).collect();
        let labels = render::file_labels(&names, page.label_prefix.as_deref());
        let files: Vec<(usize, String)> = labels.into_iter().enumerate().collect();
        let (mut fault, mut reports, mut refusals) = (None, Vec::new(), 0);
        let streams = style.format == Format::Json && matches!(self.destination, Destination::StandardOutput);
        let collect = |&(place, _): &(usize, String), outcome: Result<(Derived, Rendered), Refusal>| match (
            &self.inputs[place],
            outcome,
        ) {
            (input, Ok((derived, rendered))) => {
                fault = fault.max(console.failures(&input.name, &derived));
                if style.format.has_labels() && style.labels != LabelStyle::None && !self.report.sheet || style.macros {
                    let clashes = document::clashing_labels(&derived.system, &self.options(place, &derived));
                    console.diagnostics(&clashes, &[], Source { name: &input.name, text: &derived.text }, None);
                }
                reports.push(rendered);
                if streams { console.print(&render::assemble(&reports.split_off(0), &style)) } else { Ok(()) }
            }
            (input, Err(refusal)) => {
                fault = fault.max(console.refusal(&input.name, &refusal));
                refusals += 1;
                if style.format == Format::Json { console.print(&as_json(input, &refusal)) } else { Ok(()) }
            }
        };
        let report = |(place, label): &(usize, String)| {
            self.report(*place, Style { file_label: Some(label.clone()), ..style.clone() }, console)
        };
        console.showing_progress(|| batch::in_order(&files, report, collect))?;
        match self.destination {
            Destination::File(path) if refusals > 0 || fault > Some(Fault::Limit) => {
                console.say(&format!("{} was not written", path.display()));
            }
            _ if reports.is_empty() => {}
            _ => self.destination.write(&render::assemble(&reports, &style), console)?,
        }
        Ok(fault)
    }

    fn options(&self, place: usize, derived: &Derived) -> document::Options {
        let (ReportOptions { page, sheet, numbered, .. }, wanted) = (self.report, &derived.wanted);
        document::Options {
            steps: wanted.steps,
            method: wanted.method,
            figures: page.figures,
            sheet: *sheet,
            only: wanted.only.clone(),
            number: numbered.as_ref().map(|_| place + 1),
            title: numbered.as_ref().filter(|_| place == 0).and_then(|own| own.title.clone()),
            full_labels: page.full_labels,
        }
    }

    fn report(&self, place: usize, style: Style, console: &Console) -> Result<(Derived, Rendered), Refusal> {
        let (ReportOptions { page, steps, only, sheet, .. }, input) = (self.report, &self.inputs[place]);
        let (steps, method) = (*steps || page.method.is_some(), page.method.unwrap_or_default());
        let request =
            Request { only: only.clone(), steps, method, figures: page.figures && !sheet, ..Request::default() };
        let derived = input.derive(&self.pipeline, &request, console)?;
        let options = self.options(place, &derived);
        let source = Source { name: &input.name, text: &derived.text };
        let rendering = Rendering::Report { name: input.name.clone(), options, style };
        match derived.render(&rendering, &console.progress(&input.name)) {
            Ok(body) => {
                let rendered = Rendered::new(source, &derived.system, body);
                Ok((derived, rendered))
            }
            Err(diagnostics) => Err(derived.refuse(diagnostics)),
        }
    }
}

fn as_json(input: &Input, refusal: &Refusal) -> String {
    let source = Source { name: &input.name, text: &refusal.text };
    render::json_errors(&refusal.diagnostics, &refusal.warnings, Some(source), refusal.system.as_deref())
}
