//! The line for each file and the summary that `check` and `test` print.

use std::time::Instant;

use clap::builder::styling::{AnsiColor, Style};

use super::Outcome;
use super::console::Console;
use crate::diagnostic::{Diagnostic, Fault};
use crate::verify::Verdict;

pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();
pub const DOUBTFUL: Style = AnsiColor::Yellow.on_default();

pub struct Tally<'a> {
    /// The subcommand, which starts each line.
    verb: &'a str,
    console: &'a Console,
    started: Instant,
    passed: usize,
    failed: Vec<String>,
    fault: Option<Fault>,
    verdicts: Vec<Verdict>,
}

impl<'a> Tally<'a> {
    pub fn new(verb: &'a str, console: &'a Console) -> Self {
        Self {
            verb,
            console,
            started: Instant::now(),
            passed: 0,
            failed: Vec::new(),
            fault: None,
            verdicts: Vec::new(),
        }
    }

    /// Prints the file's line, which ends in its claims and then the `remark`.
    pub fn record(
        &mut self,
        name: &str,
        fault: Option<Fault>,
        verdicts: &[Verdict],
        remark: &str,
    ) -> Result<(), Diagnostic> {
        let (style, word) = match fault {
            None => (GOOD, "ok"),
            Some(Fault::Limit) if verdicts.is_empty() => (DOUBTFUL, "STOPPED"),
            Some(Fault::Limit) => (DOUBTFUL, "UNDECIDED"),
            Some(Fault::Failed) => (BAD, "FAILED"),
            Some(Fault::Input) => (BAD, "ERROR"),
        };
        match fault {
            None => self.passed += 1,
            Some(_) => self.failed.push(name.into()),
        }
        self.fault = self.fault.max(fault);
        self.verdicts.extend_from_slice(verdicts);
        let details: Vec<String> =
            [claims(verdicts), remark.into()].into_iter().filter(|part| !part.is_empty()).collect();
        let details = if details.is_empty() { String::new() } else { format!(" ({})", details.join("; ")) };
        self.console.print_coloured(&format!("{} {name} ... {style}{word}{style:#}{details}\n", self.verb))
    }

    /// Prints the summary, with `counts` after those of the files.
    pub fn finish(self, counts: &[(usize, &str)]) -> Outcome {
        let mut text = String::new();
        if !self.failed.is_empty() {
            text = format!("\nfailures:\n    {}\n", self.failed.join("\n    "));
        }
        let (style, word) = if self.fault.is_none() { (GOOD, "ok") } else { (BAD, "FAILED") };
        let mut parts = vec![format!("{} passed; {} failed", self.passed, self.failed.len())];
        parts.extend(counts.iter().filter(|(count, _)| *count > 0).map(|(count, what)| format!("{count} {what}")));
        parts.extend(Some(claims(&self.verdicts)).filter(|claims| !claims.is_empty()));
        parts.push(format!("finished in {:.2}s", self.started.elapsed().as_secs_f64()));
        text.push_str(&format!("\n{} result: {style}{word}{style:#}. {}\n", self.verb, parts.join("; ")));
        self.console.print_coloured(&text)?;
        Ok(self.fault)
    }
}

fn claims(verdicts: &[Verdict]) -> String {
    if verdicts.is_empty() { String::new() } else { format!("claims: {}", Verdict::counts(verdicts)) }
}
