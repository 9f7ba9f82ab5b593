//! Definitions, references, highlights and renaming.

use tower_lsp::lsp_types::*;

use crate::{capabilities::Peer, file::File};

pub fn definition(file: &File, position: Position) -> Option<GotoDefinitionResponse> {
    let offset = file.offset(position);
    let in_file = file.document.definition(offset).map(|span| file.location(span));
    in_file.or_else(|| crate::definitions::location(&file.document.op_definition(offset)?)).map(Into::into)
}

pub fn references(file: &File, position: Position, context: ReferenceContext) -> Vec<Location> {
    let references = file.document.references(file.offset(position)).into_iter();
    let wanted = references.filter(|reference| context.include_declaration || !reference.is_definition);
    wanted.map(|reference| file.location(reference.range)).collect()
}

pub fn highlights(file: &File, position: Position) -> Vec<DocumentHighlight> {
    let highlight = |reference: ide::Reference| DocumentHighlight {
        range: file.range(reference.range),
        kind: Some(if reference.is_definition { DocumentHighlightKind::WRITE } else { DocumentHighlightKind::READ }),
    };
    file.document.references(file.offset(position)).into_iter().map(highlight).collect()
}

pub fn prepare_rename(file: &File, position: Position) -> Option<PrepareRenameResponse> {
    Some(PrepareRenameResponse::Range(file.range(file.document.renamable(file.offset(position))?)))
}

pub fn rename(file: &File, peer: &Peer, position: Position, new: &str) -> Result<WorkspaceEdit, String> {
    Ok(file.workspace_edit(peer, file.document.rename(file.offset(position), new)?))
}
