//! `cons sheet`

use std::path::PathBuf;

use super::console::{Console, Outcome};
use super::derive::{Job, ReportOptions};
use super::input::Input;
use super::options::CommonOptions;
use super::page::PageOptions;
use crate::diagnostic::Diagnostic;

const EXAMPLES: &str = "\
Examples:
  cons sheet slope.cons bowl.cons --title 'Sheet 3' -o sheet.tex
  cons sheet slope.cons bowl.cons --solutions --method newton --figures -o solutions.tex";

/// Make one document of numbered problems with lettered parts, or of their worked solutions
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// `.cons` files or folders of them, in the order of the problems
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Give the working and the answers too
    #[arg(long)]
    solutions: bool,
    /// The title of the sheet
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    /// A fragment to include in another document
    #[arg(long)]
    fragment: bool,
    /// A whole document, which is the default
    #[arg(long, conflicts_with = "fragment")]
    standalone: bool,
    #[command(flatten)]
    page: PageOptions,
    #[command(flatten)]
    common: CommonOptions,
}

pub fn run(arguments: &Arguments, console: &Console) -> Outcome {
    let Arguments { files, solutions, title, fragment, page, common, .. } = arguments;
    if page.method.is_some() && !solutions {
        return Err(Diagnostic::input("`--method` is the route of the solutions").hint("add `--solutions`"));
    }
    let report = ReportOptions::sheet(page.clone(), title.clone(), *solutions, !fragment);
    Job::new(Input::all(files), &report, common)?.run(console)
}
