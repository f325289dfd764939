//! How far the formulas were checked, and what became of the claims.

use super::prose::prose;
use super::wording::{asserted, counted, plural};
use super::{Block, Prose, Writer};
use crate::model::Claim;
use crate::verify::{Coverage, Evidence, Verdict};

/// A claim with more values than this names its case.
const MOST_VALUES: usize = 3;

impl Writer<'_> {
    pub fn warn_of_failed_checks(&mut self) {
        let failures = self.report.failed_checks.len();
        if failures > 0 {
            let formulas = counted(failures, "formula", "formulas");
            self.say(prose![format!(
                "WARNING: {formulas} did not pass the numerical check. Do not rely on these results."
            )]);
        }
    }

    pub fn checks(&mut self) {
        let known_cases = self.named_cases.clone();
        let claims = self.system.claims.iter().zip(&self.report.verdicts);
        let lines: Vec<_> = claims.filter_map(|(claim, verdict)| self.unproved(claim, verdict)).collect();
        self.named_cases.retain(|case| !known_cases.contains(case));
        let has_passed = self.report.failed_checks.is_empty();
        let method = "The formulas were compared with a numerical solution of the equations of motion.";
        self.say(Prose::paragraph([
            prose![(self.options.steps && has_passed).then_some(method)],
            prose![if has_passed { coverage(self.report.coverage) } else { "The numerical check FAILED.".to_owned() }],
            prose![tally(&self.report.verdicts)],
        ]));
        if !lines.is_empty() {
            self.push(Block::SmallPrint([lines, self.cases_named()].concat()));
        }
    }

    fn unproved(&mut self, claim: &Claim, verdict: &Verdict) -> Option<Prose> {
        let standing = match verdict {
            Verdict::Proved(_) => return None,
            Verdict::Supported(Evidence::Bound) => "Supported at every state tried: ",
            Verdict::Supported(Evidence::Digits) => "Supported to the digits written: ",
            Verdict::Supported(Evidence::Witness) => "Supported by one state: ",
            Verdict::Supported(Evidence::Integration) => "Supported by integration: ",
            Verdict::Refuted => "Refuted: ",
            Verdict::Undecided => "Undecided: ",
        };
        let given = (!claim.given.0.is_empty()).then(|| prose![" for ", self.given(&claim.given, MOST_VALUES)]);
        Some(prose![standing, asserted(claim), given, "."])
    }
}

fn coverage(Coverage { digits, states, motions }: Coverage) -> String {
    let along = match motions {
        1 => "along one motion".to_owned(),
        2 => "along two motions".to_owned(),
        _ => format!("along {motions} motions"),
    };
    let at = format!("Checked to {digits} digits at {}", counted(states, "state", "states"));
    match (states, motions) {
        (0, 0) => String::new(),
        (0, _) => format!("Checked {along}."),
        (_, 0) => format!("{at}."),
        _ => format!("{at}, and {along}."),
    }
}

fn tally(verdicts: &[Verdict]) -> String {
    if verdicts.is_empty() {
        return String::new();
    }
    let count = |wanted: fn(&Verdict) -> bool| verdicts.iter().filter(|verdict| wanted(verdict)).count();
    let proved = count(|verdict| matches!(verdict, Verdict::Proved(_)));
    let others = [
        (count(|verdict| matches!(verdict, Verdict::Supported(_))), "supported numerically"),
        (count(|verdict| *verdict == Verdict::Refuted), "refuted"),
        (count(|verdict| *verdict == Verdict::Undecided), "undecided"),
    ];
    let others = others.iter().filter(|(count, _)| *count > 0).map(|(count, word)| format!(", {count} {word}"));
    let claims = plural(verdicts.len(), "claim", "claims");
    format!("{proved} of {} {claims} proved{}.", verdicts.len(), others.collect::<String>())
}
