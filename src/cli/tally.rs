//! The line for each file and the summary that `check` and `test` print.

use std::collections::BTreeSet;
use std::time::Instant;

use super::console::{Console, Outcome};
use crate::diagnostic::{Diagnostic, Fault};
use crate::model::System;
use crate::render;
use crate::render::colours::{BAD, DOUBTFUL, GOOD};
use crate::verify::{Report, Verdict};

pub struct Tally<'a> {
    /// The subcommand, which starts each line.
    verb: &'a str,
    console: &'a Console,
    started: Instant,
    passed: usize,
    failed: Vec<String>,
    fault: Option<Fault>,
    verdicts: Vec<Verdict>,
    warnings: usize,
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
            warnings: 0,
        }
    }

    /// Prints the file's line, which ends in its claims, its warnings and then the `remark`.
    pub fn record(
        &mut self,
        name: &str,
        fault: Option<Fault>,
        report: Option<&Report>,
        remark: &str,
    ) -> Result<(), Diagnostic> {
        let (verdicts, warned) = report.map_or((&[][..], 0), |report| (&report.verdicts, report.warnings.len()));
        self.warnings += warned;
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
            [claims(verdicts), report.map(exceptions).unwrap_or_default(), warnings(warned), remark.into()]
                .into_iter()
                .filter(|part| !part.is_empty())
                .collect();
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
        parts.extend([claims(&self.verdicts), warnings(self.warnings)].into_iter().filter(|part| !part.is_empty()));
        parts.push(format!("finished in {:.2}s", self.started.elapsed().as_secs_f64()));
        text.push_str(&format!("\n{} result: {style}{word}{style:#}. {}\n", self.verb, parts.join("; ")));
        self.console.print_coloured(&text)?;
        Ok(self.fault)
    }
}

fn claims(verdicts: &[Verdict]) -> String {
    if verdicts.is_empty() { String::new() } else { format!("claims: {}", Verdict::counts(verdicts)) }
}

/// Where the proofs hold, if not everywhere.
fn exceptions(report: &Report) -> String {
    let all: BTreeSet<_> = (0..report.verdicts.len()).flat_map(|claim| report.exceptions(claim)).collect();
    let all: Vec<_> = all.iter().map(|it| format!("{} ≠ 0", render::text(it, &System::default()))).collect();
    if all.is_empty() { String::new() } else { format!("proved only for {}", all.join(", ")) }
}

fn warnings(count: usize) -> String {
    match count {
        0 => String::new(),
        1 => "1 warning".to_owned(),
        _ => format!("{count} warnings"),
    }
}
