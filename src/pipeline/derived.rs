//! From the bytes of a file to its checked derivation, by way of two workers.
//!
//! The checker reads the file, samples its states and later verifies the results. The engine derives.
//! Both start at once, so the engine loads while the checker reads.

use std::io;
use std::path::PathBuf;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::selection;
use crate::derivation::{Derivation, Method, Wanted};
use crate::diagnostic::{Diagnostic, Fault, Warning};
use crate::model::{Sample, System};
use crate::verify::Report;
use crate::worker::{Allowance, Limits, Observer, Parent, Worker, WorkerKind};
use crate::{mechanics, model, numeric, syntax};

const GUIDE: mechanics::Guide = mechanics::Guide { samples: numeric::samples, first_zeros: numeric::first_zeros };

/// How a file is run.
#[derive(Clone, Debug)]
pub struct Pipeline {
    /// A program that calls [`serve_worker`] as it starts.
    pub worker: PathBuf,
    /// These override the file's `const`s.
    pub constants: Vec<(String, i64)>,
    pub limits: Limits,
    /// Whether a file with a warning is refused.
    pub strict: bool,
}

/// What is to be worked out, beyond the structure and the claims.
#[derive(Clone, Debug, Default)]
pub struct Request {
    /// Names of results, as the user typed them; all results if there is none.
    pub only: Vec<String>,
    pub steps: bool,
    pub method: Method,
    /// Whether the report shows free-body diagrams unasked.
    pub figures: bool,
    /// A statement to read as if it ended the file.
    pub appended: Option<String>,
    pub accelerations: bool,
    pub purpose: Purpose,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Purpose {
    #[default]
    Report,
    /// The first form of each result, for code or a motion.
    Formulas(Claims),
    /// The model alone, for a figure that shows no result.
    Drawing(Claims),
}

/// Which claims are tested where no report tells of them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Claims {
    All,
    UnlessOfMechanism,
}

/// A file that got as far as a report, in which claims and checks may still have failed.
#[derive(Debug)]
pub struct Derived {
    /// Decoded; spans count its bytes.
    pub text: String,
    pub system: System,
    pub wanted: Wanted,
    pub report: Report,
    /// Whether the file has claims that were left out of the system.
    pub has_untested_claims: bool,
    pub(super) pipeline: Pipeline,
    /// What is left of the limits.
    allowance: Allowance,
}

/// A file that gave no report, with what is known of it.
#[derive(Debug)]
pub struct Refusal {
    pub diagnostics: Vec<Diagnostic>,
    pub warnings: Vec<Warning>,
    pub text: String,
    pub system: Option<Box<System>>,
}

impl Derived {
    /// The failed checks, and the claims that are refuted or undecided.
    pub fn failures(&self) -> Vec<Diagnostic> {
        [&self.report.failed_checks[..], &self.report.failed_claims].concat()
    }

    /// For output that has no place for the warning which a report would carry. `used` is a word such as "exported".
    pub fn checked(self, used: &str) -> Result<Self, Refusal> {
        let mut failures = self.report.failed_checks.clone();
        let Some(last) = failures.pop() else { return Ok(self) };
        failures.push(last.remark(format!("nothing is {used} while a formula fails its check")));
        Err(self.refuse(failures))
    }

    /// Has a new worker do a later stage, in the time that the derivation left over.
    pub(super) fn ask<Reply: DeserializeOwned>(
        &self,
        kind: WorkerKind,
        request: &impl Serialize,
        observer: &dyn Observer,
    ) -> Result<Reply, Vec<Diagnostic>> {
        let mut worker = Worker::start(&self.pipeline.worker, kind, self.pipeline.limits, observer)?;
        let reply = worker.ask(request, &mut self.allowance.clone());
        // A limit reached now must not hide a claim that was refuted before.
        reply.map_err(
            |errors| if gravest(&errors) == Some(Fault::Limit) { [self.failures(), errors].concat() } else { errors },
        )
    }

    /// For a later stage that cannot go on with this file.
    pub fn refuse(self, diagnostics: impl Into<Vec<Diagnostic>>) -> Refusal {
        Refusal {
            diagnostics: diagnostics.into(),
            warnings: self.report.warnings,
            text: self.text,
            system: Some(Box::new(self.system)),
        }
    }
}

impl From<Diagnostic> for Refusal {
    fn from(diagnostic: Diagnostic) -> Self {
        Self { diagnostics: vec![diagnostic], warnings: Vec::new(), text: String::new(), system: None }
    }
}

/// The fault that decides the exit status; `None` if all is well.
pub fn gravest(diagnostics: &[Diagnostic]) -> Option<Fault> {
    diagnostics.iter().map(|diagnostic| diagnostic.fault).max()
}

impl Pipeline {
    /// Needs a deep stack.
    pub fn run(&self, bytes: &[u8], request: &Request, observer: &dyn Observer) -> Result<Derived, Refusal> {
        let mut text = syntax::decode(bytes)?;
        text.extend(request.appended.as_ref().map(|own| format!("\n{own}\n")));
        let mut checker = Worker::start(&self.worker, WorkerKind::Checker, self.limits, observer)?;
        let mut engine = Worker::start(&self.worker, WorkerKind::Engine, self.limits, observer)?;
        let mut allowance = Allowance::new(self.limits);
        let mut system: System = match checker.ask(&(&text, &self.constants), &mut allowance) {
            Ok(system) => system,
            Err(diagnostics) => return Err(Refusal { diagnostics, warnings: Vec::new(), text, system: None }),
        };
        let drops_claims = match request.purpose {
            Purpose::Report => false,
            Purpose::Formulas(claims) | Purpose::Drawing(claims) => {
                claims != Claims::All && system.has_frames_or_speeds()
            }
        };
        let has_untested_claims = drops_claims && !std::mem::take(&mut system.claims).is_empty();
        let mut derive = || -> Result<(Wanted, Option<System>, Report), Vec<Diagnostic>> {
            self.check_strictly(&system.warnings)?;
            let (is_drawing, first_forms) =
                (matches!(request.purpose, Purpose::Drawing(_)), request.purpose != Purpose::Report);
            let mut only = selection::select(&system, &request.only)?.or(is_drawing.then(Vec::new));
            if first_forms {
                let all = only.get_or_insert_with(|| (0..system.questions.len()).collect());
                all.retain(|own| !system.questions[*own].is_equation());
            }
            let Request { steps, method, figures, accelerations, .. } = *request;
            let wanted = Wanted { only, steps, method, figures, accelerations, first_forms };
            let samples: Vec<Sample> = checker.ask(&drops_claims, &mut allowance)?;
            let derived: (Option<System>, Derivation) = engine.ask(&(&system, samples, &wanted), &mut allowance)?;
            let report = checker.ask(&derived, &mut allowance)?;
            Ok((wanted, derived.0, report))
        };
        match derive() {
            Ok((wanted, assembled, report)) => {
                let system = assembled.unwrap_or(system);
                let derived =
                    Derived { text, system, wanted, report, has_untested_claims, pipeline: self.clone(), allowance };
                match self.check_strictly(&derived.report.warnings) {
                    Ok(()) => Ok(derived),
                    Err(diagnostic) => Err(derived.refuse(diagnostic)),
                }
            }
            Err(diagnostics) => {
                Err(Refusal { diagnostics, warnings: system.warnings.clone(), text, system: Some(Box::new(system)) })
            }
        }
    }

    fn check_strictly(&self, warnings: &[Warning]) -> Result<(), Diagnostic> {
        if self.strict && !warnings.is_empty() {
            return Err(Diagnostic::input("`--strict` refuses a file that draws a warning"));
        }
        Ok(())
    }
}

pub(super) fn serve_checker(parent: &Parent) -> io::Result<()> {
    let system = parent.answer(|(text, constants): (String, Vec<(String, i64)>), progress| {
        progress("reading the file");
        model::build(&text, &constants)
    })?;
    let Ok(mut system) = system else { return Ok(()) };
    let samples = parent.answer(|drops_claims: bool, progress| {
        system.claims.retain(|_| !drops_claims);
        progress("finding states on the constraints");
        Ok(numeric::samples(&system)?)
    });
    let report = samples.and_then(|_| {
        parent.answer(|(assembled, derivation): (Option<System>, Derivation), progress| {
            progress("checking numerically");
            crate::verify::verify(assembled.as_ref().unwrap_or(&system), derivation)
        })
    });
    report.map(drop)
}

pub(super) fn serve_engine(parent: &Parent) -> io::Result<()> {
    let loaded = crate::algebra::load_engine();
    let derivation = parent.answer(|(system, samples, wanted): (System, Vec<Sample>, Wanted), progress| {
        loaded.map_err(|why| Diagnostic::limit(why).hint("if FLINT was removed or moved, install cons again"))?;
        derive(&system, &samples, &wanted, progress)
    });
    derivation.map(drop)
}

/// With the system as it was completed, if it had to be. Uses the engine.
pub fn derive(
    system: &System,
    samples: &[Sample],
    wanted: &Wanted,
    progress: &dyn Fn(&str),
) -> Result<(Option<System>, Derivation), Vec<Diagnostic>> {
    let assembled = mechanics::assembled(system, samples, &numeric::samples)?;
    let (system, samples) = assembled.as_ref().map_or((system, samples), |(system, samples)| (system, samples));
    let derivation = mechanics::derive(system, samples, GUIDE, wanted, progress)?;
    Ok((assembled.map(|(system, _)| system), derivation))
}

#[test]
fn a_planted_wrong_sign_keeps_a_derivation_from_use() {
    let (text, wanted) =
        ("param g\nparticle p: mass 1, at x\ngravity g\n", Wanted { accelerations: true, ..Wanted::default() });
    let (system, right) = crate::testing::derived(text, &wanted);
    let mut wrong = right.clone();
    wrong.accelerations.iter_mut().flatten().for_each(|formula| formula.printed = -formula.printed.clone());
    let checked = |derivation| {
        let (report, allowance) =
            (crate::verify::verify(&system, derivation).unwrap(), Allowance::new(Limits::DEFAULT));
        let pipeline =
            Pipeline { worker: PathBuf::new(), constants: Vec::new(), limits: Limits::DEFAULT, strict: false };
        Derived {
            text: text.into(),
            system: system.clone(),
            wanted: wanted.clone(),
            report,
            has_untested_claims: false,
            pipeline,
            allowance,
        }
        .checked("exported")
    };
    assert!(checked(right).is_ok());
    assert_eq!(gravest(&checked(wrong).unwrap_err().diagnostics), Some(Fault::Failed));
}
