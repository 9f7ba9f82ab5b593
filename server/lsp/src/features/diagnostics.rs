//! Diagnostics in the protocol's form.

use ide::Severity;
use tower_lsp::lsp_types::*;

use crate::{capabilities::Peer, file::File};

pub fn convert(file: &File, peer: &Peer, diagnostic: ide::Diagnostic) -> Diagnostic {
    let shows_related = peer.supports(|it| it.publish_diagnostics.as_ref()?.related_information);
    let related = (diagnostic.related.into_iter()).map(|related| DiagnosticRelatedInformation {
        location: file.location(related.range),
        message: related.message,
    });
    Diagnostic {
        range: file.range(diagnostic.range),
        severity: Some(match diagnostic.severity {
            Severity::Error => DiagnosticSeverity::ERROR,
            Severity::Warning => DiagnosticSeverity::WARNING,
            Severity::Information => DiagnosticSeverity::INFORMATION,
            Severity::Hint => DiagnosticSeverity::HINT,
        }),
        code: Some(NumberOrString::String(diagnostic.code.into())),
        source: Some("mlir-analyzer".into()),
        message: diagnostic.message,
        related_information: (shows_related && related.len() > 0).then(|| related.collect()),
        tags: diagnostic.is_unnecessary.then(|| vec![DiagnosticTag::UNNECESSARY]),
        ..Default::default()
    }
}
