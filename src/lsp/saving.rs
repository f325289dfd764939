//! The derivation of a saved file, which goes on while the editor is served.

use std::io::{self, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::problems::Problem;
use crate::pipeline::{Pipeline, Request};
use crate::render::{self, Margin};
use crate::worker::{Observer, deep_thread};

pub struct Findings {
    pub problems: Vec<Problem>,
    pub margins: Vec<Margin>,
}

/// Dropping it ends its workers.
pub struct Job(Arc<Cancellation>);

#[derive(Default)]
struct Cancellation(AtomicBool);

impl Job {
    /// Unless it is dropped first, it ends by calling `done` with the source and what was found.
    pub fn start(
        pipeline: Pipeline,
        source: String,
        done: impl FnOnce(String, Findings) + Send + 'static,
    ) -> io::Result<Self> {
        let job = Self(Arc::default());
        let observer = job.0.clone();
        deep_thread().spawn(move || {
            let findings = derive(&pipeline, &source, &*observer);
            if !observer.is_cancelled() {
                done(source, findings);
            }
        })?;
        Ok(job)
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.0.0.store(true, Ordering::Relaxed);
    }
}

impl Observer for Cancellation {
    fn step(&self, _: &str) {}

    fn queued(&self) {
        self.printed("waiting for another cons to finish with the engine\n");
    }

    /// Editors keep a server's standard error as its log.
    fn printed(&self, text: &str) {
        let _ = io::stderr().write_all(text.as_bytes());
    }

    fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

fn derive(pipeline: &Pipeline, source: &str, observer: &dyn Observer) -> Findings {
    match pipeline.run(source.as_bytes(), &Request::default(), observer) {
        Ok(derived) => {
            let (system, report) = (&derived.system, &derived.report);
            // While a formula fails its check, none is to be relied on.
            let is_shown = |_: &Margin| report.failed_checks.is_empty() && !observer.is_cancelled();
            Findings {
                problems: Problem::all(&derived.failures(), &report.warnings, Some(system)),
                margins: render::margins(system, report).take_while(is_shown).collect(),
            }
        }
        Err(refusal) => Findings {
            problems: Problem::all(&refusal.diagnostics, &refusal.warnings, refusal.system.as_deref()),
            margins: Vec::new(),
        },
    }
}
