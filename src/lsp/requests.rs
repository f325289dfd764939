//! The editor's questions, in the protocol's types.

use std::collections::BTreeMap;

use lsp_server::ErrorCode;
use lsp_types::request::{self as asked, Request};
use lsp_types::{
    CodeAction, CodeActionKind, CodeActionOrCommand, CodeActionParams, CompletionResponse, GotoDefinitionResponse,
    Hover, HoverContents, InlayHint, InlayHintLabel, InlayHintParams, InlayHintTooltip, Location, MarkupContent,
    MarkupKind, PrepareRenameResponse, TextDocumentPositionParams, TextEdit, Uri, WorkspaceEdit,
};
use serde_json::Value;

use super::buffer::Buffer;
use super::completion::completions;
use super::hover::{fenced, hover};
use super::rename::{Target, rename};
use crate::diagnostic::Span;
use crate::render::Margin;
use crate::resolve::{Role, Symbol};

pub type Buffers = BTreeMap<Uri, Buffer>;
type Answer<T> = Result<T, (ErrorCode, String)>;

#[expect(clippy::mutable_key_type, reason = "a `Uri` is ordered by its text, which never changes")]
pub fn answer(buffers: &Buffers, method: &str, parameters: Value) -> Answer<Value> {
    let open = |uri: &Uri| buffers.get(uri).ok_or_else(|| refusal(format!("{} is not open", uri.as_str())));
    let cursor = |place: &TextDocumentPositionParams| {
        open(&place.text_document.uri).map(|buffer| (buffer, buffer.text.offset(place.position)))
    };
    match method {
        asked::Completion::METHOD => typed::<asked::Completion>(parameters, |asked| {
            let (buffer, offset) = cursor(&asked.text_document_position)?;
            Ok(Some(CompletionResponse::List(completions(buffer, offset))))
        }),
        asked::HoverRequest::METHOD => typed::<asked::HoverRequest>(parameters, |asked| {
            let (buffer, offset) = cursor(&asked.text_document_position_params)?;
            let shown = |(span, text)| Hover {
                contents: HoverContents::Markup(markdown(text)),
                range: Some(buffer.text.range(span)),
            };
            Ok(hover(buffer, offset).map(shown))
        }),
        asked::GotoDefinition::METHOD => typed::<asked::GotoDefinition>(parameters, |asked| {
            let place = asked.text_document_position_params;
            let (buffer, offset) = cursor(&place)?;
            let declared =
                symbols_at(buffer, offset).into_iter().filter(|own| !matches!(own.role, Role::Time | Role::Pi));
            let locations = locations(&place.text_document.uri, buffer, declared.map(|own| own.span));
            Ok(Some(locations).filter(|all| !all.is_empty()).map(GotoDefinitionResponse::Array))
        }),
        asked::References::METHOD => typed::<asked::References>(parameters, |asked| {
            let (buffer, offset) = cursor(&asked.text_document_position)?;
            let symbols = symbols_at(buffer, offset);
            let is_wanted = |span: &Span| {
                asked.context.include_declaration || symbols.iter().all(|own| own.span.start != span.start)
            };
            let spans = buffer.references().to(&symbols).map(|own| own.span).filter(is_wanted);
            Ok(Some(locations(&asked.text_document_position.text_document.uri, buffer, spans)))
        }),
        asked::PrepareRenameRequest::METHOD => typed::<asked::PrepareRenameRequest>(parameters, |place| {
            let (buffer, offset) = cursor(&place)?;
            let target = Target::at(buffer, offset).map_err(refusal)?;
            let (range, placeholder) = (buffer.text.range(target.span), target.name.to_string());
            Ok(Some(PrepareRenameResponse::RangeWithPlaceholder { range, placeholder }))
        }),
        asked::Rename::METHOD => typed::<asked::Rename>(parameters, |asked| {
            let (buffer, offset) = cursor(&asked.text_document_position)?;
            let edits = rename(buffer, offset, &asked.new_name).map_err(refusal)?;
            let edits = edits.into_iter().map(|(span, text)| buffer.text.edit(span, text)).collect();
            Ok(Some(change(&asked.text_document_position.text_document.uri, edits)))
        }),
        asked::CodeActionRequest::METHOD => typed::<asked::CodeActionRequest>(parameters, |asked| {
            Ok(Some(quick_fixes(open(&asked.text_document.uri)?, &asked)))
        }),
        asked::InlayHintRequest::METHOD => typed::<asked::InlayHintRequest>(parameters, |asked| {
            Ok(Some(inlay_hints(open(&asked.text_document.uri)?, &asked)))
        }),
        _ => Err((ErrorCode::MethodNotFound, format!("cons does not answer {method}"))),
    }
}

fn typed<R: Request>(parameters: Value, answer: impl FnOnce(R::Params) -> Answer<R::Result>) -> Answer<Value> {
    let parameters =
        serde_json::from_value(parameters).map_err(|error| (ErrorCode::InvalidParams, error.to_string()))?;
    serde_json::to_value(answer(parameters)?).map_err(|error| (ErrorCode::InternalError, error.to_string()))
}

fn refusal(message: String) -> (ErrorCode, String) {
    (ErrorCode::RequestFailed, message)
}

fn markdown(value: String) -> MarkupContent {
    MarkupContent { kind: MarkupKind::Markdown, value }
}

fn change(uri: &Uri, edits: Vec<TextEdit>) -> WorkspaceEdit {
    WorkspaceEdit::new([(uri.clone(), edits)].into())
}

fn symbols_at(buffer: &Buffer, offset: usize) -> Vec<&Symbol> {
    let references = buffer.references();
    references.at(&buffer.text.source, offset).map(|own| references.referents(own)).unwrap_or_default()
}

/// A declaration in a loop counts once.
fn locations(uri: &Uri, buffer: &Buffer, spans: impl Iterator<Item = Span>) -> Vec<Location> {
    let spans: std::collections::BTreeSet<Span> = spans.collect();
    spans.into_iter().map(|span| Location::new(uri.clone(), buffer.text.range(span))).collect()
}

fn quick_fixes(buffer: &Buffer, asked: &CodeActionParams) -> Vec<CodeActionOrCommand> {
    let (uri, text) = (&asked.text_document.uri, &buffer.text);
    let (start, end) = (text.offset(asked.range.start), text.offset(asked.range.end));
    let mut actions = Vec::new();
    for problem in buffer.problems().iter().filter(|own| own.span().start <= end && start <= own.span().end) {
        actions.extend(problem.fixes(text).into_iter().map(|(title, edit)| CodeAction {
            title,
            kind: Some(CodeActionKind::QUICKFIX),
            diagnostics: Some(vec![problem.shown(uri, text)]),
            edit: Some(change(uri, vec![edit])),
            ..CodeAction::default()
        }));
    }
    actions.into_iter().map(Into::into).collect()
}

fn inlay_hints(buffer: &Buffer, asked: &InlayHintParams) -> Vec<InlayHint> {
    let hint = |margin: &Margin| InlayHint {
        position: buffer.text.position(margin.statement.end),
        label: InlayHintLabel::String(margin.line.clone()),
        tooltip: margin.detail.as_ref().map(|detail| InlayHintTooltip::MarkupContent(markdown(fenced("text", detail)))),
        padding_left: Some(true),
        padding_right: None,
        kind: None,
        text_edits: None,
        data: None,
    };
    let lines = asked.range.start.line..=asked.range.end.line;
    buffer.margins().iter().map(hint).filter(|hint| lines.contains(&hint.position.line)).collect()
}
