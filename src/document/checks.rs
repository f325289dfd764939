//! How far the formulas were checked, and what became of the claims.

use super::conditions::inequality;
use super::prose::prose;
use super::wording::{asserted, counted, plural};
use super::{Block, Prose, Writer};
use crate::derivation::{Answer, Following, FormKind};
use crate::diagnostic::Warning;
use crate::model::Claim;
use crate::verify::{Coverage, Evidence, Extent, Verdict};

/// A claim with more values than this names its case.
const MOST_VALUES: usize = 3;

const FOLLOWED: &str = "What follows a motion through its phases was checked to 20 digits, on up to three motions.";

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
        let claims = self.system.claims.iter().zip(&self.report.verdicts).zip(&self.report.extents);
        let mut lines: Vec<_> =
            claims.filter_map(|((claim, verdict), extent)| self.unproved(claim, verdict, extent)).collect();
        for (index, claim) in self.system.claims.iter().enumerate() {
            let conditions = self.report.proof_conditions(index);
            let listed = Prose::listed(conditions.iter().map(inequality));
            lines.extend(
                (!conditions.is_empty()).then(|| prose!["Proved only for ", listed, ": ", asserted(claim), "."]),
            );
        }
        lines.extend(self.measurements().filter(|_| self.is_stated_and_told()));
        self.named_cases.retain(|case| !known_cases.contains(case));
        let (has_passed, has_lines) = (self.report.failed_checks.is_empty(), !lines.is_empty());
        let is_followed = |own: &&Answer| {
            own.following != Following::None
                && own
                    .forms
                    .iter()
                    .chain(own.cases.iter().flat_map(|own| &own.form))
                    .any(|own| own.kind != FormKind::Estimate)
        };
        let method = "The formulas were compared with a numerical solution of the equations of motion.";
        let summary = Prose::paragraph([
            prose![(self.options.steps && has_passed).then_some(method)],
            prose![if has_passed { coverage(self.report.coverage) } else { "The numerical check FAILED.".to_owned() }],
            prose![(has_passed && self.answers.iter().any(is_followed)).then_some(FOLLOWED)],
            prose![tally(&self.report.verdicts)],
            prose![warnings(&self.report.warnings)],
        ]);
        lines.extend(self.cases_named().into_iter().filter(|_| has_lines));
        if !summary.is_empty() || has_lines {
            self.push(Block::Checks(summary, lines));
        }
    }

    fn unproved(&mut self, claim: &Claim, verdict: &Verdict, extent: &Extent) -> Option<Prose> {
        let standing = match verdict {
            Verdict::Proved(_) => return None,
            Verdict::Supported(Evidence::Bound) => "Supported at every state tried: ",
            Verdict::Supported(Evidence::Digits) => "Supported to the digits written: ",
            Verdict::Supported(Evidence::Witness) => "Supported by one state: ",
            Verdict::Supported(Evidence::Integration) => "Supported by integration: ",
            Verdict::Supported(Evidence::Estimate) => "Supported by a numerical solution: ",
            Verdict::Supported(Evidence::States) => "Supported to 50 digits at every state tried: ",
            Verdict::Refuted => "Refuted: ",
            Verdict::Undecided => "Undecided: ",
        };
        let given = (!claim.given.0.is_empty()).then(|| prose![" for ", self.given(&claim.given, MOST_VALUES)]);
        Some(prose![
            standing,
            asserted(claim),
            given,
            (verdict.rests_on_search() && extent.states + extent.motions > 0).then(|| searched(extent)),
            "."
        ])
    }
}

fn searched(&Extent { states, motions, until, decades }: &Extent) -> String {
    let until = if (1e-3..1e6).contains(&until) { format!("{until}") } else { format!("{until:e}") };
    let tried = match motions {
        0 => counted(states, "state", "states"),
        1 => format!("one motion, to t = {until}"),
        _ => format!("{motions} motions, the longest to t = {until}"),
    };
    let scales = decades.map(|decades| format!(", with values from 1e-{decades} to 1e{decades}"));
    format!(" ({tried}{})", scales.unwrap_or_default())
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

fn warnings(warnings: &[Warning]) -> String {
    match warnings.len() {
        0 => String::new(),
        1 => "There is 1 warning: the file may not say what was meant.".to_owned(),
        count => format!("There are {count} warnings: the file may not say what was meant."),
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
