//! Function bodies. The outline's reader skips them, and each is then read into an item of its own.

use ir::{Attr, Ir, ItemId, RegionId, Traits, Type};
use syntax::BodyEnd;

use super::{
    Program,
    item::{Located, Reading, Window},
    op_parser::{CurrentOp, OpParser},
    region::Closer,
    scopes::Watermark,
    source::{DefaultDialect, Mention, Naming, Offset, RegionSource, Source},
    state::Argument,
};

/// A body that the outline's reader skipped.
pub(super) struct DeferredBody {
    pub region: RegionId,
    pub header: Header,
}

/// All that reading a body needs to know of the text before it.
#[derive(Clone)]
pub(super) struct Header {
    arguments: Box<[HeaderArgument]>,
    /// The indentation of the function's first line.
    pub indent: usize,
    pub op_name: &'static str,
    default_dialect: DefaultDialect,
    depth: usize,
    /// Whether the body ends with a brace.
    pub closed: bool,
    /// Whether the body may end elsewhere if the unit's braces could not be trusted, or the other way round.
    pub ambiguous: bool,
}

#[derive(Clone)]
struct HeaderArgument {
    name: Box<str>,
    at: Offset,
    ty: Type,
    location: Option<Attr>,
}

impl Header {
    pub fn has_arguments(&self) -> bool {
        !self.arguments.is_empty()
    }
}

impl OpParser<'_> {
    /// Skips the region that opens at `open` if it is a function's body and not empty.
    pub(super) fn defer_body(&mut self, region: RegionId, open: usize, arguments: &[Argument]) -> bool {
        let has_body = |name: &ir::OpName| {
            name.has(Traits::FUNCTION | Traits::ISOLATED_FROM_ABOVE) && !name.has(Traits::SINGLE_BLOCK)
        };
        let Some(name) = self.op.name.filter(has_body) else { return false };
        if self.item.ir.item() != ItemId::OUTLINE || self.peek() == b'}' {
            return false;
        }
        let text = self.text();
        let indent = syntax::indent_at(text, self.op.start);
        let BodyEnd { end, closed } = body_end(text, open, indent, name.as_str(), self.item.pending.trust_braces);
        self.scanned = self.scanned.max(if closed { end + 1 } else { syntax::line_end(text, end) + 1 });
        let arguments = arguments.iter().filter_map(|argument| {
            let span = argument.name?.span();
            let at = span.start as Offset - open as Offset;
            Some(HeaderArgument { name: text[span].into(), at, ty: argument.ty, location: argument.location.clone() })
        });
        let CurrentOp { default_dialect, depth, .. } = self.op;
        let (arguments, op_name) = (arguments.collect(), name.as_str());
        let header = Header { arguments, indent, op_name, default_dialect, depth, closed, ambiguous: false };
        self.item.pending.bodies.push(DeferredBody { region, header });
        self.seek(end + usize::from(closed));
        true
    }

    pub(super) fn is_deferred(&self, region: RegionId) -> bool {
        self.item.pending.bodies.iter().rev().take(self.op.regions.len()).any(|body| body.region == region)
    }

    fn body(&mut self, window: Window<'_>, open: usize, header: &Header, threads: usize) {
        let root = self.item.ir.root();
        let (end, default_dialect) = (self.place(self.text().len()), header.default_dialect);
        self.item.source.regions.set(root, RegionSource { start: 0, end, naming: Naming::Isolated, default_dialect });
        self.op = CurrentOp::outermost(default_dialect, header.depth);
        if self.peek() != b'^' {
            let entry = self.item.ir.create_block(root);
            for argument in &header.arguments {
                let value = self.item.ir.add_argument(entry, argument.ty);
                let name = self.item.scopes.index.intern(&mut self.item.source.names, &argument.name);
                self.item.source.values.set(value, Mention { name, at: argument.at, number: 0 });
                if let Some(location) = &argument.location {
                    self.locate(Located::Argument(value), location.clone(), argument.at);
                }
            }
            self.ops_in_parts(window, entry, threads);
        }
        self.blocks(root, Closer::Limit);
        let lacks_brace = !header.closed || self.last_end() > self.limit;
        if lacks_brace && !self.item.pending.unpaired_brace {
            self.unclosed(open);
        }
    }
}

/// Reads the body that opens at `open` and ends with the window's text, on up to so many threads.
pub(super) fn read_body(
    program: &Program,
    window: Window<'_>,
    open: usize,
    (item, owner): (ItemId, RegionId),
    mut header: Header,
    threads: usize,
) -> (Box<Ir>, Source) {
    let environment = program.environment();
    let limit = window.text.len() - usize::from(header.closed);
    let own_end = Some(limit).filter(|_| header.closed);
    let otherwise = body_end(window.text, open, header.indent, header.op_name, !program.has_paired_braces());
    header.ambiguous = own_end != Some(otherwise.end) || !otherwise.closed;
    let mut reading = Reading::with_retry(
        window.text.len() - open,
        || Box::new(Ir::new(item, Some(owner))),
        |reading| {
            reading.parser(environment, window, open + 1..limit).body(window, open, &header, threads);
        },
    );
    reading.bind(environment, Watermark::default());
    reading.source.header = Some(header);
    reading.finish()
}

/// Where the body that opens at `open` ends.
pub(super) fn body_end(text: &str, open: usize, indent: usize, op_name: &str, trust_braces: bool) -> BodyEnd {
    if !trust_braces {
        return syntax::body_end_by_indent(text, open, indent, op_name);
    }
    syntax::matching_brace(text, open)
        .map_or(BodyEnd { end: text.len(), closed: false }, |end| BodyEnd { end, closed: true })
}
