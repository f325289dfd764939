//! The protocol: which message leads to what.

use std::collections::BTreeMap;
use std::panic::{self, AssertUnwindSafe};
use std::time::Duration;

use crossbeam_channel::{Sender, after, never, select, unbounded};
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{self as told, Notification as _};
use lsp_types::request::{self as asked, Request as _};
use lsp_types::{PublishDiagnosticsParams, Uri};
use serde_json::{Value, json};

use super::buffer::{Buffer, Progress, Saved};
use super::problems::Problem;
use super::requests::{self, Buffers};
use super::saving::{Findings, Job};
use crate::diagnostic::{Diagnostic, Fault, Span};
use crate::pipeline::Pipeline;

/// Of edits that come faster than this, only the last is read.
const PAUSE: Duration = Duration::from_millis(2);

struct Server {
    editor: Sender<Message>,
    pipeline: Pipeline,
    buffers: Buffers,
    /// The files whose problems the editor has yet to hear, and whether their margins have changed.
    unpublished: BTreeMap<Uri, bool>,
    derived: Sender<(Uri, String, Findings)>,
    /// Whether the editor can be told to ask for inlay hints again. Any other gets the margins as diagnostics.
    has_hints: bool,
    refreshes: i32,
    is_shut_down: bool,
}

/// Until the editor says `exit` or goes away. As the protocol asks, it is a failure if `shutdown` did not come first.
pub fn serve(pipeline: Pipeline) -> Result<Option<Fault>, Diagnostic> {
    let broken = |error: &dyn ToString| {
        Diagnostic::input(format!("the editor does not keep to the protocol: {}", error.to_string()))
            .hint("`cons lsp` is for an editor to start")
    };
    let (connection, threads) = Connection::stdio();
    let (id, parameters) = connection.initialize_start().map_err(|error| broken(&error))?;
    let has_hints = parameters["capabilities"]["workspace"]["inlayHint"]["refreshSupport"] == true;
    let about = json!({ "name": "cons", "version": env!("CARGO_PKG_VERSION") });
    let Connection { sender: editor, receiver: messages } = connection;
    let (derived, derivations) = unbounded();
    let (buffers, unpublished) = Default::default();
    let mut server =
        Server { editor, pipeline, buffers, unpublished, derived, has_hints, refreshes: 0, is_shut_down: false };
    server.send(Response::new_ok(id, json!({ "capabilities": capabilities(has_hints), "serverInfo": about })));
    loop {
        select! {
            recv(messages) -> message => match message {
                Ok(Message::Request(request)) => server.answer(request),
                Ok(Message::Notification(notice)) if notice.method != told::Exit::METHOD => server.hear(notice),
                Ok(Message::Response(_)) => {}
                _ => break,
            },
            recv(derivations) -> done => done.into_iter().for_each(|(uri, source, found)| server.keep(uri, &source, found)),
            recv(if server.unpublished.is_empty() { never() } else { after(PAUSE) }) -> _ => server.publish(),
        }
    }
    let fault = (!server.is_shut_down).then_some(Fault::Failed);
    drop(server);
    threads.join().map_err(|error| broken(&error))?;
    Ok(fault)
}

fn capabilities(has_hints: bool) -> Value {
    json!({
        "positionEncoding": "utf-16",
        "textDocumentSync": { "openClose": true, "change": lsp_types::TextDocumentSyncKind::FULL, "save": true },
        "completionProvider": { "triggerCharacters": ["\\"] },
        "hoverProvider": true,
        "definitionProvider": true,
        "referencesProvider": true,
        "renameProvider": { "prepareProvider": true },
        "codeActionProvider": { "codeActionKinds": [lsp_types::CodeActionKind::QUICKFIX] },
        "inlayHintProvider": has_hints,
    })
}

/// A fault of ours in one answer must not end the server. The panic itself goes to the editor's log.
fn surviving<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    panic::catch_unwind(AssertUnwindSafe(work))
        .map_err(|_| "cons crashed on this file; please report it together with the file".into())
}

fn parameters<N: told::Notification>(notice: &Notification) -> Option<N::Params> {
    (notice.method == N::METHOD).then(|| serde_json::from_value(notice.params.clone()).ok())?
}

impl Server {
    /// An editor that has gone is noticed where its messages are read.
    fn send(&self, message: impl Into<Message>) {
        let _ = self.editor.send(message.into());
    }

    fn answer(&mut self, Request { id, method, params }: Request) {
        let outcome = if self.is_shut_down {
            Err((ErrorCode::InvalidRequest, "the server has been shut down".into()))
        } else if method == asked::Shutdown::METHOD {
            self.is_shut_down = true;
            self.buffers.clear();
            Ok(Value::Null)
        } else {
            surviving(|| requests::answer(&self.buffers, &method, params))
                .unwrap_or_else(|message| Err((ErrorCode::InternalError, message)))
        };
        self.send(match outcome {
            Ok(result) => Response::new_ok(id, result),
            Err((code, message)) => Response::new_err(id, code as i32, message),
        });
    }

    fn hear(&mut self, notice: Notification) {
        if let Some(opened) = parameters::<told::DidOpenTextDocument>(&notice) {
            let file = opened.text_document;
            self.set_text(file.uri, &file.text, file.version);
        } else if let Some(changed) = parameters::<told::DidChangeTextDocument>(&notice) {
            if let Some(last) = changed.content_changes.last() {
                self.set_text(changed.text_document.uri, &last.text, changed.text_document.version);
            }
        } else if let Some(saved) = parameters::<told::DidSaveTextDocument>(&notice) {
            self.derive(saved.text_document.uri);
        } else if let Some(closed) = parameters::<told::DidCloseTextDocument>(&notice) {
            self.buffers.remove(&closed.text_document.uri);
            self.unpublished.insert(closed.text_document.uri, false);
        }
    }

    fn set_text(&mut self, uri: Uri, typed: &str, version: i32) {
        let mut buffer = Buffer::new(typed, version, &self.pipeline.constants);
        let before = self.buffers.remove(&uri);
        let had_margins = before.as_ref().is_some_and(|before| !before.margins().is_empty());
        buffer.saved = before.and_then(|before| before.saved);
        *self.unpublished.entry(uri.clone()).or_default() |= had_margins || !buffer.margins().is_empty();
        self.buffers.insert(uri, buffer);
    }

    fn derive(&mut self, uri: Uri) {
        let Some(buffer) = self.buffers.get_mut(&uri) else { return };
        let source = buffer.text.source.clone();
        let is_under_way =
            |saved: &Saved| saved.source == source && matches!(saved.progress, Progress::Deriving { .. });
        if buffer.saved.as_ref().is_some_and(is_under_way) || surviving(|| buffer.system().is_ok()) != Ok(true) {
            return;
        }
        let pipeline = Pipeline { constants: buffer.constants.clone(), ..self.pipeline.clone() };
        let (derived, file) = (self.derived.clone(), uri.clone());
        let job =
            Job::start(pipeline, source.clone(), move |source, findings| drop(derived.send((file, source, findings))));
        let progress = job.map(|_job| Progress::Deriving { _job }).unwrap_or_else(|error| {
            let error = Diagnostic::limit(format!("cannot start a thread: {error}"));
            self.unpublished.insert(uri, true);
            Progress::Derived(Findings { problems: Problem::all(&[error], &[], None), margins: Vec::new() })
        });
        buffer.saved = Some(Saved { source, progress });
    }

    fn keep(&mut self, uri: Uri, source: &str, findings: Findings) {
        let saved = self.buffers.get_mut(&uri).and_then(|buffer| buffer.saved.as_mut());
        if let Some(saved) = saved.filter(|saved| saved.source == source) {
            saved.progress = Progress::Derived(findings);
            self.unpublished.insert(uri, true);
        }
    }

    fn publish(&mut self) {
        for (uri, has_new_margins) in std::mem::take(&mut self.unpublished) {
            let buffer = self.buffers.get(&uri);
            let shown =
                |buffer: &Buffer| self.problems(buffer).iter().map(|own| own.shown(&uri, &buffer.text)).collect();
            let (diagnostics, version) = (buffer.map(shown).unwrap_or_default(), buffer.map(|own| own.version));
            let parameters = PublishDiagnosticsParams { uri, diagnostics, version };
            self.send(Notification::new(told::PublishDiagnostics::METHOD.into(), parameters));
            if has_new_margins && self.has_hints {
                self.refreshes += 1;
                self.send(Request::new(self.refreshes.into(), asked::InlayHintRefreshRequest::METHOD.into(), ()));
            }
        }
    }

    fn problems(&self, buffer: &Buffer) -> Vec<Problem> {
        let mut problems = surviving(|| buffer.problems())
            .unwrap_or_else(|message| Problem::all(&[Diagnostic::limit(message)], &[], None));
        for margin in buffer.margins().iter().filter(|_| !self.has_hints) {
            let keyword: Span = buffer.text.word_at(margin.statement.start);
            problems.push(Problem::information(keyword, margin.line.clone()));
        }
        problems
    }
}
