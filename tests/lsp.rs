//! `cons lsp`, driven over its standard streams as an editor drives it.

use std::io::BufReader;
use std::process::{Child, ChildStdout, Stdio};

use lsp_server::{Message, Notification, Request, Response, ResponseError};
use serde_json::{Value, json};

use crate::support::{Folder, PENDULUM, TENSION};

const URI: &str = "file:///home/me/my%20notes/p.cons";

struct Editor {
    server: Child,
    messages: BufReader<ChildStdout>,
    version: i32,
    /// What the server said while an answer was awaited.
    heard: Vec<Message>,
}

impl Editor {
    fn open(text: &str, has_hints: bool) -> Self {
        Self::start("lsp", text, has_hints)
    }

    fn start(arguments: &str, text: &str, has_hints: bool) -> Self {
        let folder = Folder::new();
        let mut server =
            folder.command(arguments).current_dir("/").stdin(Stdio::piped()).stderr(Stdio::inherit()).spawn().unwrap();
        let messages = BufReader::new(server.stdout.take().unwrap());
        let mut editor = Self { server, messages, version: 1, heard: Vec::new() };
        let capabilities = json!({ "workspace": { "inlayHint": { "refreshSupport": has_hints } } });
        let offer = editor.ask("initialize", json!({ "capabilities": capabilities })).unwrap();
        assert_eq!(offer["capabilities"]["inlayHintProvider"], has_hints);
        editor.send(Notification::new("initialized".into(), json!({})));
        editor.tell(
            "didOpen",
            json!({ "textDocument": { "uri": URI, "languageId": "cons", "version": 1, "text": text } }),
        );
        editor
    }

    fn send(&mut self, message: impl Into<Message>) {
        message.into().write(self.server.stdin.as_mut().unwrap()).unwrap();
    }

    fn tell(&mut self, method: &str, parameters: Value) {
        self.send(Notification::new(format!("textDocument/{method}"), parameters));
    }

    fn change(&mut self, text: &str) {
        self.version += 1;
        let file = json!({ "uri": URI, "version": self.version });
        self.tell("didChange", json!({ "textDocument": file, "contentChanges": [{ "text": text }] }));
    }

    fn save(&mut self) {
        self.tell("didSave", json!({ "textDocument": { "uri": URI } }));
    }

    fn read(&mut self) -> Message {
        Message::read(&mut self.messages).unwrap().expect("the server has ended")
    }

    fn ask(&mut self, method: &str, parameters: Value) -> Result<Value, ResponseError> {
        self.send(Request::new(7.into(), method.into(), parameters));
        loop {
            match self.read() {
                Message::Response(response) => return response.response_result,
                other => self.heard.push(other),
            }
        }
    }

    fn ask_at(&mut self, method: &str, (line, character): (u32, u32), mut more: Value) -> Result<Value, ResponseError> {
        more["textDocument"] = json!({ "uri": URI });
        more["position"] = json!({ "line": line, "character": character });
        self.ask(&format!("textDocument/{method}"), more)
    }

    /// The next that are published for the present text.
    fn diagnostics(&mut self) -> Vec<Value> {
        loop {
            match if self.heard.is_empty() { self.read() } else { self.heard.remove(0) } {
                Message::Notification(own) if own.params["version"] == self.version => {
                    return own.params["diagnostics"].as_array().unwrap().clone();
                }
                Message::Request(refresh) => self.send(Response::new_ok(refresh.id, ())),
                _ => {}
            }
        }
    }

    /// Each with its line.
    fn hints(&mut self) -> Vec<(u64, String)> {
        let hints = self.ask_at("inlayHint", (0, 0), json!({ "range": range((0, 0), (99, 0)) })).unwrap();
        let hint = |own: &Value| (own["position"]["line"].as_u64().unwrap(), own["label"].as_str().unwrap().to_owned());
        hints.as_array().unwrap().iter().map(hint).collect()
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}

fn range(start: (u32, u32), end: (u32, u32)) -> Value {
    json!({ "start": { "line": start.0, "character": start.1 }, "end": { "line": end.0, "character": end.1 } })
}

#[test]
fn places_after_wide_letters_are_the_editors() {
    let mut editor = Editor::open("param 𝑚 [kg], gain\r\ncoord θ₁ [rad]\r\nkinetic 𝑚 θ₁′^2 gian\r\n", true);
    let errors = editor.diagnostics();
    let place = range((2, 17), (2, 21));
    assert_eq!((errors.len(), &errors[0]["range"]), (1, &place));
    let fixes =
        editor.ask_at("codeAction", (0, 0), json!({ "range": place, "context": { "diagnostics": errors } })).unwrap();
    assert_eq!(fixes[0]["edit"]["changes"][URI], json!([{ "range": place, "newText": "gain" }]));
    assert_eq!(fixes[1]["edit"]["changes"][URI][0]["newText"], "param gian\r\n");

    editor.change("param 𝑚 [kg], gain\r\ncoord θ₁ [rad]\r\nkinetic 𝑚 θ₁′^2 gain\r\n");
    assert_eq!(editor.diagnostics(), [] as [Value; 0]);
    let hover = editor.ask_at("hover", (2, 14), json!({})).unwrap();
    assert_eq!(hover["range"], range((2, 11), (2, 13)));
    assert!(hover["contents"]["value"].as_str().unwrap().contains("in rad/s"), "{hover}");
    assert_eq!(editor.ask_at("definition", (2, 18), json!({})).unwrap()[0]["range"], range((0, 15), (0, 19)));
    let uses = editor.ask_at("references", (0, 6), json!({ "context": { "includeDeclaration": false } })).unwrap();
    assert_eq!(uses, json!([{ "uri": URI, "range": range((2, 8), (2, 10)) }]));
    assert_eq!(editor.ask_at("prepareRename", (2, 12), json!({})).unwrap()["placeholder"], "θ₁");
    let renamed = editor.ask_at("rename", (2, 17), json!({ "newName": "k" })).unwrap();
    assert_eq!(renamed["changes"][URI][1], json!({ "range": place, "newText": "k" }));
    let refusal = editor.ask_at("rename", (2, 17), json!({ "newName": "m" })).unwrap_err();
    assert!(refusal.message.contains("declared twice"), "{refusal:?}");
}

#[test]
fn a_half_typed_file_has_its_errors_and_completions() {
    let mut editor = Editor::open("param m\nparticle bob: mass m, at (x, y)\nderive (θ₁′ + \\the", true);
    assert!(editor.diagnostics()[0]["message"].as_str().unwrap().contains("never closed"));
    let items = editor.ask_at("completion", (2, 18), json!({})).unwrap();
    let theta = items["items"].as_array().unwrap().iter().find(|item| item["filterText"] == "\\theta").unwrap();
    assert_eq!(theta["textEdit"], json!({ "range": range((2, 14), (2, 18)), "newText": "θ" }));
    let items = editor.ask_at("completion", (2, 14), json!({})).unwrap();
    assert!(items["items"].as_array().unwrap().iter().any(|item| item["label"] == "bob"));
    assert_eq!(editor.ask_at("hover", (50, 50), json!({})).unwrap(), Value::Null);
}

#[test]
fn a_save_puts_results_and_verdicts_beside_their_lines_until_the_next_edit() {
    let text = format!("{PENDULUM}expect T = m g\n");
    let mut editor = Editor::open(&text, true);
    assert_eq!((editor.diagnostics().len(), editor.hints().len()), (0, 0));
    editor.save();
    let errors = editor.diagnostics();
    assert_eq!((errors.len(), &errors[0]["range"]["start"]["line"]), (1, &json!(8)));
    assert!(matches!(editor.read(), Message::Request(own) if own.method == "workspace/inlayHint/refresh"));
    let hints = editor.hints();
    assert!(hints[0].0 == 6 && hints[0].1.starts_with(&format!("T = {TENSION}")), "{hints:?}");
    assert_eq!(hints[1..], [(7, "proved".into()), (8, "refuted".into())]);

    editor.change(&text.replace("-g", "g"));
    assert_eq!((editor.diagnostics().len(), editor.hints().len()), (0, 0));
    editor.change(&text);
    assert_eq!((editor.diagnostics(), editor.hints()), (errors, hints));
}

#[test]
fn an_editor_without_inlay_hints_gets_the_results_as_information() {
    let mut editor = Editor::open(PENDULUM, false);
    editor.diagnostics();
    editor.save();
    let shown = editor.diagnostics();
    assert!(shown[0]["message"].as_str().unwrap().contains(TENSION));
    assert_eq!((&shown[1]["message"], &shown[1]["severity"]), (&json!("proved"), &json!(3)));
}

/// No worker can do anything in that time.
#[test]
fn only_a_save_starts_workers() {
    let mut editor = Editor::start("lsp --time-limit 1e-9", "", true);
    editor.change(PENDULUM);
    assert_eq!(editor.diagnostics(), [] as [Value; 0]);
    editor.save();
    assert!(editor.diagnostics()[0]["message"].as_str().unwrap().contains("the time limit"));
}

#[test]
fn a_later_save_takes_the_place_of_one_that_is_still_being_derived() {
    let mut editor = Editor::open(&format!("{PENDULUM}derive (1 + m + l + g + x + y + θ')^200\n"), true);
    editor.save();
    editor.change(PENDULUM);
    editor.diagnostics();
    editor.save();
    editor.diagnostics();
    assert_eq!(editor.hints().iter().map(|(line, _)| *line).collect::<Vec<_>>(), [6, 7]);
}

#[test]
fn bad_requests_get_errors_and_the_server_ends_as_the_protocol_asks() {
    for (is_shut_down, status) in [(true, 0), (false, 1)] {
        let mut editor = Editor::open(PENDULUM, true);
        assert_eq!(editor.ask("textDocument/moniker", json!({})).unwrap_err().code, -32601);
        assert_eq!(editor.ask("textDocument/hover", json!({ "position": 3 })).unwrap_err().code, -32602);
        editor.tell("didClose", json!({ "textDocument": { "uri": URI } }));
        assert!(editor.ask_at("hover", (0, 0), json!({})).unwrap_err().message.contains("not open"));
        if is_shut_down {
            assert_eq!(editor.ask("shutdown", Value::Null).unwrap(), Value::Null);
        }
        editor.send(Notification::new("exit".into(), ()));
        assert_eq!(editor.server.wait().unwrap().code(), Some(status));
    }
    Folder::new().run_with_input("lsp", "param m\n").exits(2).says("for an editor to start");
}
