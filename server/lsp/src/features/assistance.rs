//! Help while reading and typing: hover, completion and signature help.

use ide::CompletionKind;
use tower_lsp::lsp_types::*;

use crate::{capabilities::Peer, file::File};

pub fn hover(file: &File, peer: &Peer, position: Position) -> Option<Hover> {
    let hover = file.document.hover(file.offset(position))?;
    let content =
        match peer.supports(|it| Some(it.hover.as_ref()?.content_format.as_ref()?.contains(&MarkupKind::Markdown))) {
            true => MarkupContent { kind: MarkupKind::Markdown, value: hover.markdown },
            false => MarkupContent {
                kind: MarkupKind::PlainText,
                value: hover.markdown.replace("```mlir\n", "").replace("\n```", ""),
            },
        };
    Some(Hover { contents: HoverContents::Markup(content), range: Some(file.range(hover.range)) })
}

pub fn completion_options() -> CompletionOptions {
    let triggers = ["%", "^", "@", "#", "!", ".", "<", " "];
    CompletionOptions { trigger_characters: Some(triggers.map(str::to_owned).into()), ..Default::default() }
}

pub fn completions(file: &File, peer: &Peer, params: CompletionParams) -> Option<CompletionResponse> {
    let offset = file.offset(params.text_document_position.position);
    // A space opens the list only where types follow.
    let trigger = params.context.and_then(|context| context.trigger_character);
    if trigger.as_deref() == Some(" ") && file.document.text().get_byte(offset.checked_sub(2)?) != Some(b':') {
        return None;
    }
    let takes_snippets = peer.supports(|it| it.completion.as_ref()?.completion_item.as_ref()?.snippet_support);
    let completions = file.document.completions(offset);
    let range = file.range(completions.range);
    let items = completions.items.into_iter().enumerate().map(|(rank, item)| {
        let snippet = item.snippet.filter(|_| takes_snippets);
        CompletionItem {
            kind: Some(kind(item.kind)),
            detail: Some(item.detail).filter(|detail| !detail.is_empty()),
            documentation: (!item.documentation.is_empty()).then_some(Documentation::String(item.documentation)),
            sort_text: Some(format!("{rank:04}")),
            insert_text_format: snippet.is_some().then_some(InsertTextFormat::SNIPPET),
            text_edit: Some(TextEdit::new(range, snippet.unwrap_or_else(|| item.label.clone())).into()),
            command: (item.kind == CompletionKind::Dialect && peer.has_command(SUGGEST))
                .then(|| Command::new(String::new(), SUGGEST.to_owned(), None)),
            label: item.label,
            ..Default::default()
        }
    });
    Some(CompletionList { is_incomplete: completions.is_incomplete, items: items.collect() }.into())
}

/// Opens the list again, so that a dialect's name leads on to its ops.
const SUGGEST: &str = "editor.action.triggerSuggest";

fn kind(kind: CompletionKind) -> CompletionItemKind {
    match kind {
        CompletionKind::Dialect => CompletionItemKind::MODULE,
        CompletionKind::Op => CompletionItemKind::OPERATOR,
        CompletionKind::Value => CompletionItemKind::VARIABLE,
        CompletionKind::Block => CompletionItemKind::REFERENCE,
        CompletionKind::Symbol => CompletionItemKind::FUNCTION,
        CompletionKind::Type => CompletionItemKind::CLASS,
        CompletionKind::Attribute => CompletionItemKind::CONSTANT,
        CompletionKind::AttributeName => CompletionItemKind::PROPERTY,
        CompletionKind::EnumCase => CompletionItemKind::ENUM_MEMBER,
        CompletionKind::Keyword => CompletionItemKind::KEYWORD,
    }
}

pub fn signature_options() -> SignatureHelpOptions {
    SignatureHelpOptions {
        trigger_characters: Some(["%", ",", "(", "["].map(str::to_owned).into()),
        ..Default::default()
    }
}

pub fn signature(file: &File, peer: &Peer, position: Position) -> Option<SignatureHelp> {
    let ide::Signature { label, operands, active } = file.document.signature(file.offset(position))?;
    let takes_offsets = peer.supports(|it| {
        it.signature_help.as_ref()?.signature_information.as_ref()?.parameter_information.as_ref()?.label_offset_support
    });
    let active_parameter = Some(active? as u32);
    let parameters = operands.into_iter().map(|operand| ParameterInformation {
        label: match takes_offsets {
            true => ParameterLabel::LabelOffsets(
                [operand.span.start, operand.span.end].map(|end| label[..end].encode_utf16().count() as u32),
            ),
            false => ParameterLabel::Simple(label[operand.span].to_owned()),
        },
        documentation: Some(Documentation::String(operand.constraint)),
    });
    let parameters = Some(parameters.collect());
    let signature = SignatureInformation { label, documentation: None, parameters, active_parameter };
    Some(SignatureHelp { signatures: vec![signature], active_signature: Some(0), active_parameter })
}
