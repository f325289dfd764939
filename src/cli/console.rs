//! The two standard streams: the document on one; errors, notices and progress on the other.

use std::io::{self, ErrorKind, IsTerminal, Write};
use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use anstream::{AutoStream, ColorChoice};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

use crate::diagnostic::{Diagnostic, Fault, Warning};
use crate::model::System;
use crate::pipeline::{Derived, Refusal, gravest};
use crate::render::{self, Source};
use crate::worker::Observer;

/// Work that ends sooner shows no progress.
const PATIENCE: Duration = Duration::from_secs(1);

/// The gravest of the faults that a subcommand has reported, or an error that ended it and is not yet shown.
pub type Outcome = Result<Option<Fault>, Diagnostic>;

pub struct Console {
    /// Hidden until a second has passed, and always where standard error is no terminal.
    progress: ProgressBar,
    said_queued: Once,
    closed: AtomicBool,
}

/// Reports on the work on one file.
pub struct FileProgress<'a> {
    console: &'a Console,
    name: &'a str,
}

impl Console {
    pub fn new(colour: clap::ColorChoice) -> Self {
        match colour {
            clap::ColorChoice::Always => ColorChoice::Always.write_global(),
            clap::ColorChoice::Never => ColorChoice::Never.write_global(),
            clap::ColorChoice::Auto => {}
        }
        let progress = ProgressBar::hidden().with_finish(ProgressFinish::AndClear);
        Self { progress, said_queued: Once::new(), closed: AtomicBool::new(false) }
    }

    /// Runs `work`, and after a second shows the step that it is at.
    pub fn showing_progress<T>(&self, work: impl FnOnce() -> T) -> T {
        if !io::stderr().is_terminal() {
            return work();
        }
        let (running, done) = mpsc::channel::<()>();
        let spin = move || {
            let is_running = |pause| done.recv_timeout(pause) == Err(RecvTimeoutError::Timeout);
            self.progress.reset();
            if is_running(PATIENCE) {
                let style = ProgressStyle::with_template("{spinner} {elapsed} {wide_msg}");
                self.progress.set_style(style.unwrap_or_else(|_| ProgressStyle::default_spinner()));
                self.progress.set_draw_target(ProgressDrawTarget::stderr());
                while is_running(PATIENCE / 10) {
                    self.progress.tick();
                }
                self.progress.finish_and_clear();
                self.progress.set_draw_target(ProgressDrawTarget::hidden());
            }
        };
        thread::scope(|scope| {
            let _running = running;
            let _ = thread::Builder::new().spawn_scoped(scope, spin);
            work()
        })
    }

    pub fn progress<'a>(&'a self, name: &'a str) -> FileProgress<'a> {
        FileProgress { console: self, name }
    }

    /// To standard output, byte for byte. A reader that has gone away, as `head` does, is no error.
    pub fn print(&self, document: &str) -> Result<(), Diagnostic> {
        self.print_to(io::stdout(), document)
    }

    /// To standard output, with the colours taken out where they are not wanted.
    pub fn print_coloured(&self, text: &str) -> Result<(), Diagnostic> {
        self.print_to(AutoStream::auto(io::stdout()), text)
    }

    fn print_to(&self, mut stream: impl Write, text: &str) -> Result<(), Diagnostic> {
        match self.progress.suspend(|| stream.write_all(text.as_bytes()).and_then(|()| stream.flush())) {
            Err(error) if error.kind() == ErrorKind::BrokenPipe => self.closed.store(true, Ordering::Relaxed),
            Err(error) => return Err(Diagnostic::input(format!("cannot write to standard output: {error}"))),
            Ok(()) => {}
        }
        Ok(())
    }

    /// Whether nobody reads standard output any more.
    pub fn is_closed(&self) -> bool {
        self.closed.load(Ordering::Relaxed)
    }

    /// A line on standard error. If that cannot be written, there is nowhere left to say so.
    pub fn say(&self, line: &str) {
        let _ = self.progress.suspend(|| io::stderr().write_all(format!("{line}\n").as_bytes()));
    }

    /// An error that belongs to no file.
    pub fn error(&self, diagnostic: &Diagnostic) {
        self.say(&render::diagnostic(diagnostic, None, None, is_coloured()));
    }

    /// Shows why the file gave no report.
    pub fn refusal(&self, name: &str, refusal: &Refusal) -> Option<Fault> {
        let source = Source { name, text: &refusal.text };
        self.diagnostics(&refusal.warnings, &refusal.diagnostics, source, refusal.system.as_deref())
    }

    /// Shows the warnings and the failed checks and claims, if there are any.
    pub fn failures(&self, name: &str, derived: &Derived) -> Option<Fault> {
        let source = Source { name, text: &derived.text };
        if derived.has_untested_claims {
            self.say(
                "note: the formulas are checked, but the file's claims are left to `cons check`, or to `--claims`",
            );
        }
        self.diagnostics(&derived.report.warnings, &derived.failures(), source, Some(&derived.system))
    }

    pub fn diagnostics(
        &self,
        warnings: &[Warning],
        diagnostics: &[Diagnostic],
        source: Source,
        system: Option<&System>,
    ) -> Option<Fault> {
        for warning in warnings {
            self.say(&(render::warning(warning, source, system, is_coloured()) + "\n"));
        }
        for diagnostic in diagnostics {
            self.say(&(render::diagnostic(diagnostic, Some(source), system, is_coloured()) + "\n"));
        }
        gravest(diagnostics)
    }
}

fn is_coloured() -> bool {
    AutoStream::choice(&io::stderr()) != ColorChoice::Never
}

impl Observer for FileProgress<'_> {
    fn step(&self, step: &str) {
        self.console.progress.set_message(format!("{}: {step}", self.name));
    }

    fn queued(&self) {
        self.step("waiting for the engine");
        self.console.said_queued.call_once(|| self.console.say("waiting for another cons to finish with the engine"));
    }

    fn printed(&self, text: &str) {
        self.console.say(text.strip_suffix('\n').unwrap_or(text));
    }
}
