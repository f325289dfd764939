//! From the bytes of a file to its checked derivation, by way of two workers.
//!
//! The checker reads the file, samples its states and later verifies the results. The engine derives.
//! Both start at once, so the engine loads while the checker reads.

mod motion;
mod selection;

use std::io;
use std::path::PathBuf;

pub use motion::case_named;
pub use selection::name_typed;

use crate::derivation::{Derivation, Wanted};
use crate::diagnostic::{Diagnostic, Fault};
use crate::model::{Sample, System};
use crate::verify::Report;
use crate::worker::{Allowance, Limits, Observer, Parent, Role, Worker};
use crate::{model, numeric, syntax, worker};

/// What stays the same for all the files of a command.
#[derive(Clone, Debug)]
pub struct Pipeline {
    /// A program that calls [`serve_worker`] as it starts.
    pub worker: PathBuf,
    /// These override the file's `const`s.
    pub constants: Vec<(String, i64)>,
    pub limits: Limits,
}

/// What is to be worked out, beyond the structure and the claims.
#[derive(Clone, Debug, Default)]
pub struct Request {
    /// Names of results, as the user typed them; all results if there is none.
    pub only: Vec<String>,
    pub steps: bool,
    pub accelerations: bool,
}

/// A file that got as far as a report, in which claims and checks may still have failed.
#[derive(Debug)]
pub struct Derived {
    /// Decoded; spans count its bytes.
    pub text: String,
    pub system: System,
    pub wanted: Wanted,
    pub report: Report,
    /// What is left of the limits.
    allowance: Allowance,
}

/// A file that gave no report, with what is known of it.
#[derive(Debug)]
pub struct Refusal {
    pub diagnostics: Vec<Diagnostic>,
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

    /// For a later stage that cannot go on with this file.
    pub fn refuse(self, diagnostics: impl Into<Vec<Diagnostic>>) -> Refusal {
        Refusal { diagnostics: diagnostics.into(), text: self.text, system: Some(Box::new(self.system)) }
    }
}

impl From<Diagnostic> for Refusal {
    fn from(diagnostic: Diagnostic) -> Self {
        Self { diagnostics: vec![diagnostic], text: String::new(), system: None }
    }
}

/// The fault that decides the exit status; `None` if all is well.
pub fn gravest(diagnostics: &[Diagnostic]) -> Option<Fault> {
    diagnostics.iter().map(|diagnostic| diagnostic.fault).max()
}

impl Pipeline {
    /// Needs a deep stack.
    pub fn run(&self, bytes: &[u8], request: &Request, observer: &dyn Observer) -> Result<Derived, Refusal> {
        let text = syntax::decode(bytes)?;
        let mut checker = Worker::start(&self.worker, Role::Checker, self.limits, observer)?;
        let mut engine = Worker::start(&self.worker, Role::Engine, self.limits, observer)?;
        let mut allowance = Allowance::new(self.limits);
        let system: System = match checker.ask(&(&text, &self.constants), &mut allowance) {
            Ok(system) => system,
            Err(diagnostics) => return Err(Refusal { diagnostics, text, system: None }),
        };
        let mut derive = || -> Result<(Wanted, Report), Vec<Diagnostic>> {
            let only = selection::select(&system, &request.only)?;
            let wanted = Wanted { only, steps: request.steps, accelerations: request.accelerations };
            let samples: Vec<Sample> = checker.ask(&(), &mut allowance)?;
            let derivation: Derivation = engine.ask(&(&system, samples, &wanted), &mut allowance)?;
            Ok((wanted, checker.ask(&derivation, &mut allowance)?))
        };
        match derive() {
            Ok((wanted, report)) => Ok(Derived { text, system, wanted, report, allowance }),
            Err(diagnostics) => Err(Refusal { diagnostics, text, system: Some(Box::new(system)) }),
        }
    }
}

/// Does a worker's job and exits, if this process was started as one. Otherwise it returns at once.
///
/// A program that calls this first in its `main` can name itself as the worker of a [`Deriver`](crate::Deriver).
pub fn serve_worker() {
    worker::serve(|role, parent| match role {
        Role::Checker => serve_checker(parent),
        Role::Engine => serve_engine(parent),
        Role::Simulator => motion::serve_simulator(parent),
    });
}

fn serve_checker(parent: &Parent) -> io::Result<()> {
    let system = parent.answer(|(text, constants): (String, Vec<(String, i64)>), progress| {
        progress("reading the file");
        model::build(&text, &constants)
    })?;
    let Ok(system) = system else { return Ok(()) };
    let samples = parent.answer(|(), progress| {
        progress("finding states on the constraints");
        Ok(numeric::samples(&system)?)
    });
    let report = samples.and_then(|_| {
        parent.answer(|derivation: Derivation, progress| {
            progress("checking numerically");
            crate::verify::verify(&system, derivation)
        })
    });
    report.map(drop)
}

fn serve_engine(parent: &Parent) -> io::Result<()> {
    let derivation = parent.answer(|(system, samples, wanted): (System, Vec<Sample>, Wanted), progress| {
        crate::mechanics::derive(&system, &samples, &wanted, progress)
    });
    derivation.map(drop)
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
        Derived { text: text.into(), system: system.clone(), wanted: wanted.clone(), report, allowance }
            .checked("exported")
    };
    assert!(checked(right).is_ok());
    assert_eq!(gravest(&checked(wrong).unwrap_err().diagnostics), Some(Fault::Failed));
}
