//! `cons export`

use std::path::PathBuf;

use super::console::{Console, Outcome};
use super::input::Input;
use super::options::{ClaimsOption, CommonOptions};
use super::output::Destination;
use crate::diagnostic::Diagnostic;
use crate::pipeline::{Purpose, Refusal, Rendering, Request};
use crate::render::code::{self, Export, Language};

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
    /// In C, put this before the name of each function
    #[arg(long, value_name = "TEXT", value_parser = prefix)]
    prefix: Option<String>,
    #[command(flatten)]
    tested: ClaimsOption,
    #[command(flatten)]
    common: CommonOptions,
}

pub fn run(arguments: &Arguments, console: &Console) -> Outcome {
    let input = Input::new(&arguments.file);
    let destination = Destination::new(arguments.output.as_deref(), std::slice::from_ref(&input))?;
    let language = arguments.to.or_else(|| Language::of_extension(&destination.extension()?)).ok_or_else(|| {
        Diagnostic::input("no language is chosen").hint("give `--to` with python, julia, c, rust, matlab or sympy")
    })?;
    if arguments.prefix.is_some() && language != Language::C {
        return Err(Diagnostic::input("`--prefix` is for C, which has no modules"));
    }
    let stem =
        arguments.output.as_ref().unwrap_or(&arguments.file).file_stem().unwrap_or_default().to_string_lossy().into();
    let export = Export { language, stem, prefix: arguments.prefix.clone().unwrap_or_default() };
    let pipeline = arguments.common.pipeline()?;
    let request = Request {
        only: arguments.only.clone(),
        accelerations: true,
        purpose: Purpose::Formulas(arguments.tested.claims()),
        ..Request::default()
    };
    let outcome = console.showing_progress(|| {
        let derived = input.derive(&pipeline, &request, console)?.checked("exported")?;
        if let Some(function) = derived.system.functions.iter().find(|own| own.arguments.len() > 1) {
            let error = Diagnostic::limit("a function of several arguments cannot be exported").at(function.span);
            return Err(derived.refuse(error.hint("write its formula in the model")));
        }
        match derived.render(&Rendering::Code(export.clone()), &console.progress(&input.name)) {
            Ok(code) => Ok::<_, Refusal>((derived, code)),
            Err(diagnostics) => Err(derived.refuse(diagnostics)),
        }
    });
    let (derived, code) = match outcome {
        Ok(exported) => exported,
        Err(refusal) => return Ok(console.refusal(&input.name, &refusal)),
    };
    if let Some(name) = code::open_coordinate(&derived.system, &derived.report.derivation) {
        console.say(&format!("warning: there is no `rhs`, since the equations of motion leave {name}″ open"));
    }
    for name in
        code::clashes_with_gsl(&derived.system).iter().filter(|_| language == Language::C && export.prefix.is_empty())
    {
        console.say(&format!(
            "warning: GSL's headers have the name `{name}` too; `--prefix` keeps the code apart from them"
        ));
    }
    for answer in derived.report.derivation.answers.iter().filter(|answer| !answer.has_formula()) {
        let name =
            derived.system.questions[answer.question].name.as_ref().map_or("a result".to_owned(), ToString::to_string);
        console.say(&format!("warning: there is no function for {name}, which has no one formula"));
    }
    destination.deliver(&code, console.failures(&input.name, &derived), console)
}

fn prefix(text: &str) -> Result<String, &'static str> {
    let is_name = text.starts_with(|own: char| own.is_ascii_alphabetic())
        && text.chars().all(|own| own.is_ascii_alphanumeric() || own == '_');
    is_name.then(|| text.to_owned()).ok_or("expected the beginning of a name in C, such as arm_")
}
