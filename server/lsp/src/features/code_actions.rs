//! Code actions. A client that can resolve them gets their edits only when it asks.

use serde::{Deserialize, Serialize};
use tower_lsp::lsp_types::*;

use crate::{capabilities::Peer, file::File};

/// What finds an action again.
#[derive(Serialize, Deserialize)]
pub struct Ticket {
    pub uri: Url,
    version: i32,
    /// `None` for the action on the whole document.
    range: Option<Range>,
}

pub fn options() -> CodeActionProviderCapability {
    CodeActionProviderCapability::Options(CodeActionOptions {
        code_action_kinds: Some(vec![
            CodeActionKind::QUICKFIX,
            CodeActionKind::REFACTOR_REWRITE,
            CodeActionKind::SOURCE_FIX_ALL,
        ]),
        resolve_provider: Some(true),
        ..Default::default()
    })
}

pub fn list(file: &File, peer: &Peer, params: CodeActionParams) -> Option<CodeActionResponse> {
    peer.supports(|it| Some(it.code_action.as_ref()?.code_action_literal_support.is_some())).then_some(())?;
    let resolves = peer.supports(|it| {
        Some(it.code_action.as_ref()?.resolve_support.as_ref()?.properties.iter().any(|it| it == "edit"))
    });
    let is_wanted = |kind: &CodeActionKind| match &params.context.only {
        // Clients leave source actions out of their menus, and ask for them by kind.
        None => *kind != CodeActionKind::SOURCE_FIX_ALL,
        Some(only) => only.iter().any(|wanted| kind.as_str().starts_with(wanted.as_str())),
    };
    let mut actions = file.document.actions(file.span(params.range));
    actions.push(file.document.fix_all_action());
    let actions = actions.into_iter().filter(|action| is_wanted(&kind(action))).enumerate().filter_map(|(index, action)| {
        let answers = |diagnostic: &&Diagnostic| matches!(&diagnostic.code, Some(NumberOrString::String(code)) if Some(code.as_str()) == action.answers);
        let answered: Vec<_> = params.context.diagnostics.iter().filter(answers).cloned().collect();
        let mut converted = CodeAction {
            title: action.title.clone(),
            kind: Some(kind(&action)),
            diagnostics: (!answered.is_empty()).then_some(answered),
            is_preferred: (index == 0 && action.kind == ide::ActionKind::QuickFix).then_some(true),
            ..Default::default()
        };
        if resolves {
            let range = (action.kind != ide::ActionKind::FixAll).then_some(params.range);
            converted.data = serde_json::to_value(Ticket { uri: file.uri.clone(), version: file.version, range }).ok();
        } else {
            converted.edit = Some(file.workspace_edit(peer, Some(action.edits()).filter(|edits| !edits.is_empty())?));
        }
        Some(CodeActionOrCommand::CodeAction(converted))
    });
    Some(actions.collect())
}

/// `None` if the file has changed since the action was offered.
pub fn resolve(file: &File, peer: &Peer, ticket: &Ticket, action: CodeAction) -> Option<CodeAction> {
    (ticket.version == file.version).then_some(())?;
    let found = match ticket.range {
        Some(range) => file.document.actions(file.span(range)).into_iter().find(|found| found.title == action.title)?,
        None => file.document.fix_all_action(),
    };
    Some(CodeAction { edit: Some(file.workspace_edit(peer, found.edits())), ..action })
}

fn kind(action: &ide::Action<'_>) -> CodeActionKind {
    match action.kind {
        ide::ActionKind::QuickFix | ide::ActionKind::Acknowledgement => CodeActionKind::QUICKFIX,
        ide::ActionKind::Refactor => CodeActionKind::REFACTOR_REWRITE,
        ide::ActionKind::FixAll => CodeActionKind::SOURCE_FIX_ALL,
    }
}
