//! Reads one op: its results, its name, and its generic or custom syntax.

use std::ops::Range;

use ir::{Attr, Attrs, Code, Failure, NewOp, OpId, OpName, OpStatus, ValueId};
use ods::Defined;
use smallvec::SmallVec;

use super::{
    item::Located,
    op_parser::{CurrentOp, OpParser},
    scopes::Unbound,
    source::{Branch, DefaultDialect, Mention, OpSource, UseSource},
    state::{OpState, Operand},
};
use crate::TypeList;

/// The attribute in which an op without a definition keeps its `<{…}>`.
pub const PROPERTIES: &str = "<properties>";

const NO_OP_NAME: &str = "expected operation name in quotes";

/// Each name before the `=`, and how many results it stands for.
pub(super) type ResultNames = SmallVec<[(Operand, u32); 1]>;

/// An op's text, understood as far as possible.
pub(super) struct ReadOp {
    pub results: ResultNames,
    pub state: OpState,
    pub status: OpStatus,
    pub location: Option<Attr>,
}

/// Why an op was not read whole.
pub(super) enum Unread {
    /// Its custom syntax is not known, which is no error.
    Opaque(OpName),
    Broken(Failure),
}

impl From<Failure> for Unread {
    fn from(failure: Failure) -> Unread {
        Unread::Broken(failure)
    }
}

impl OpParser<'_> {
    /// A whole op in generic form, for syntax that wraps one. It is in no block yet.
    pub fn nested_generic_op(&mut self) -> Result<OpId, Failure> {
        let (start, outer) = (self.offset(), self.enter_op());
        let state = self.generic_op();
        let location = self.optional_location();
        self.op = outer;
        let read = ReadOp { results: ResultNames::new(), state: state?, status: OpStatus::Whole, location: location? };
        Ok(self.create(read, start, self.seen()))
    }

    /// Reads the op that comes next, whatever is wrong with it, and consumes at least one byte.
    pub(super) fn op(&mut self) -> OpId {
        let (start, seen_before) = (self.offset(), self.seen());
        let outer = self.enter_op();
        let read = self.whole_op().unwrap_or_else(|unread| self.lenient_op(unread, outer.default_dialect));
        self.op = outer;
        self.create(read, start, seen_before)
    }

    fn enter_op(&mut self) -> CurrentOp {
        let start = self.offset();
        let inner = CurrentOp { start, ..CurrentOp::outermost(self.op.default_dialect, self.op.depth + 1) };
        std::mem::replace(&mut self.op, inner)
    }

    pub(super) fn whole_op(&mut self) -> Result<ReadOp, Unread> {
        let results = self.result_names()?;
        let state = if self.peek() == b'"' { self.generic_op()? } else { self.custom_op()? };
        let location = self.optional_location()?;
        let named: u64 = results.iter().map(|&(_, count)| u64::from(count)).sum();
        if let Some((first, _)) = results.first()
            && named != state.result_types.len() as u64
        {
            let message = match state.result_types.len() {
                0 => "cannot name an operation with no results".to_owned(),
                count => format!("operation defines {count} results but was provided {named} to bind"),
            };
            return Err(Failure::syntax(first.span(), message).into());
        }
        Ok(ReadOp { results, state, status: OpStatus::Whole, location })
    }

    /// `%a, %b:2 =`, or nothing.
    fn result_names(&mut self) -> Result<ResultNames, Failure> {
        let mut names = ResultNames::new();
        if self.peek() != b'%' {
            return Ok(names);
        }
        loop {
            let name = self.optional_name(b'%')?.ok_or_else(|| self.wrong_token("expected valid ssa identifier"))?;
            names.push((name, if self.eat(":") { self.result_count()? } else { 1 }));
            if !self.eat(",") {
                self.expect_or("=", "expected '=' after SSA name")?;
                return Ok(names);
            }
        }
    }

    fn result_count(&mut self) -> Result<u32, Failure> {
        if !self.peek().is_ascii_digit() {
            return Err(self.wrong_token("expected integer number of results"));
        }
        let start = self.offset();
        let count = u32::try_from(self.integer()?).ok().filter(|&count| count > 0);
        count.ok_or_else(|| {
            Failure::syntax(start..self.last_end(), "expected named operation to have at least 1 result")
        })
    }

    fn custom_op(&mut self) -> Result<OpState, Unread> {
        let start = self.offset();
        let Some(spelled) = self.optional_keyword() else {
            let failure = if start == self.op.start { self.stray() } else { self.wrong_token(NO_OP_NAME) };
            return Err(failure.into());
        };
        let span = start..self.last_end();
        let name = self.custom_name(spelled, span.clone())?;
        self.op.name = Some(name);
        let Some(def) = name.def() else {
            self.op.default_dialect = DefaultDialect::Unknown;
            return Err(Unread::Opaque(name));
        };
        self.op.default_dialect = DefaultDialect::Named(def.default_dialect.as_deref().unwrap_or(""));
        if !crate::format::can_parse(def) {
            return Err(Unread::Opaque(name));
        }
        let mut state = OpState::new(name, span);
        let outer = self.set_custom_op(Some(name));
        let parsed = crate::format::parse(self, def, &mut state);
        self.set_custom_op(outer);
        parsed?;
        Ok(state)
    }

    /// The failure for a next token that starts no op.
    pub(super) fn stray(&self) -> Failure {
        let failure = self.unexpected(NO_OP_NAME);
        if failure.message == NO_OP_NAME { failure.at(ir::Fault::Stray(self.token_span())) } else { failure }
    }

    /// The op that a bare name means here.
    fn custom_name(&mut self, spelled: &str, span: Range<usize>) -> Result<OpName, Failure> {
        if let Some(name) = self.environment().registry.op(spelled) {
            return Ok(name);
        }
        if crate::parse::types::integer_keyword(spelled).is_some() {
            return Err(Failure::syntax(span, NO_OP_NAME));
        }
        let (full, tried) = match self.op.default_dialect {
            DefaultDialect::Named(dialect) if !spelled.contains('.') => {
                let full = format!("{dialect}.{spelled}");
                if let Some(name) = self.environment().registry.op(&full) {
                    return Ok(name);
                }
                let tried = format!(" (tried '{full}' as well)");
                (full, tried)
            }
            _ => (spelled.to_owned(), String::new()),
        };
        let dialect = full.split_once('.').map_or("", |(dialect, _)| dialect);
        // Other tools add their own ops to the transform dialect, whose regions let them drop the prefix too.
        let is_extension = self.environment().registry.dialect(dialect).is_some();
        let is_bare = matches!(self.op.default_dialect, DefaultDialect::Named(_)) && !spelled.contains('.');
        if (is_bare && !is_extension) || self.knows_all_ops_of(dialect) {
            let failure = Failure::syntax(span, format_args!("custom op '{spelled}' is unknown{tried}"));
            return Err(self.unknown_op(failure, dialect));
        }
        if !self.environment().allow_unregistered {
            let message = format_args!("Dialect `{dialect}' not found for custom op '{spelled}'");
            return Err(Failure::syntax(span, message).code(Code::UnknownDialect));
        }
        Ok(OpName::unregistered(spelled))
    }

    /// `"name"(operands) [successors] <properties> (regions) {attributes} : type`
    fn generic_op(&mut self) -> Result<OpState, Failure> {
        let start = self.offset();
        let spelled = self.string()?;
        let span = start..self.last_end();
        let name = self.generic_name(&spelled, span.clone())?;
        self.op.name = Some(name);
        let mut state = OpState::new(name, span);
        let outer = self.set_custom_op(None);
        let parsed = self.generic_op_after_name(&mut state);
        self.set_custom_op(outer);
        parsed.map(|()| state)
    }

    fn generic_op_after_name(&mut self, state: &mut OpState) -> Result<(), Failure> {
        self.expect_or("(", "expected '(' to start operand list")?;
        let operands = self.operand_list()?;
        self.expect_or(")", "expected ')' to end operand list")?;
        if self.peek() == b'[' {
            self.successors(state)?;
        }
        let properties = self.eat("<").then(|| self.attr()).transpose()?;
        if properties.is_some() {
            self.expect_or(">", "expected '>' to close properties")?;
        }
        if self.eat("(") {
            loop {
                state.regions.push(self.region(&[])?);
                if !self.eat(",") {
                    break;
                }
            }
            self.expect_or(")", "expected ')' to end region list")?;
        }
        state.attrs = self.optional_dictionary()?;
        self.expect_or(":", "expected ':' followed by operation type")?;
        let at = self.offset();
        let (inputs, results) = self.signature()?;
        if inputs.len() != operands.len() {
            let plural = if operands.len() == 1 { "" } else { "s" };
            let message = format_args!("expected {} operand type{plural} but had {}", operands.len(), inputs.len());
            return Err(Failure::syntax(at..self.last_end(), message));
        }
        state.operands.extend(operands.into_iter().zip(inputs));
        state.result_types.extend(results);
        if let Some(properties) = properties {
            set_properties(state, properties)?;
        }
        populate_defaults(state.name, &mut state.attrs);
        Ok(())
    }

    fn signature(&mut self) -> Result<(TypeList, TypeList), Failure> {
        if self.at("(") {
            return self.function_signature();
        }
        let at = self.offset();
        let ty = self.ty()?;
        let failure = Failure::syntax(self.span_from(at), "expected function type");
        let (inputs, results) = ty.as_function().ok_or(if ty.is_unknown() { failure.silenced() } else { failure })?;
        Ok((inputs.into(), results.into()))
    }

    fn successors(&mut self, state: &mut OpState) -> Result<(), Failure> {
        if !state.name.might_have(ir::Traits::TERMINATOR) {
            let at = self.offset();
            return Err(Failure::syntax(at..at + 1, "successors in non-terminator"));
        }
        self.eat("[");
        loop {
            state.successors.push(self.successor()?);
            if !self.eat(",") {
                return self.expect("]");
            }
        }
    }

    fn generic_name(&mut self, spelled: &str, span: Range<usize>) -> Result<OpName, Failure> {
        if let Some(name) = self.environment().registry.op(spelled) {
            return Ok(name);
        }
        let dialect = spelled.split_once('.').map_or(spelled, |(dialect, _)| dialect);
        let is_open = self.environment().registry.dialect(dialect).is_some_and(|own| own.allows_unknown_generic_ops);
        if spelled.is_empty() {
            Err(Failure::syntax(span, "empty operation name is invalid"))
        } else if spelled.contains('\0') {
            Err(Failure::syntax(span, "null character not allowed in operation name"))
        } else if spelled.contains('.') && self.knows_all_ops_of(dialect) && !is_open {
            let message = format_args!(
                "unregistered operation '{spelled}' found in dialect ('{dialect}') that does not allow unknown operations"
            );
            Err(self.unknown_op(Failure::syntax(span, message), dialect))
        } else if is_open || self.environment().allow_unregistered {
            Ok(OpName::unregistered(spelled))
        } else {
            let message = "operation being parsed with an unregistered dialect. If this is intended, please use \
                           -allow-unregistered-dialect with the MLIR tool used";
            Err(Failure::syntax(span, message).code(Code::UnknownDialect))
        }
    }

    fn knows_all_ops_of(&self, dialect: &str) -> bool {
        !self.environment().may_extend(dialect)
            && self.environment().registry.dialect(dialect).is_some_and(|dialect| !dialect.allows_unknown_ops)
    }

    fn unknown_op(&self, failure: Failure, dialect: &str) -> Failure {
        let ops = self.environment().registry.dialect(dialect).into_iter().flat_map(|dialect| dialect.op_names());
        failure.code(Code::UnknownOp).one_of(ops)
    }

    /// Adds an op that has been read to the item, in no block yet.
    fn create(&mut self, read: ReadOp, start: usize, seen_before: usize) -> OpId {
        let ReadOp { results, state, status, location } = read;
        let unbound: SmallVec<[ValueId; 8]> = SmallVec::from_elem(ValueId::UNBOUND, state.operands.len());
        let op = self.item.ir.create_op(NewOp {
            operands: &unbound,
            result_types: &state.result_types,
            attrs: state.attrs,
            regions: &state.regions,
            ..NewOp::named(state.name)
        });
        self.item.ir.set_status(op, status);
        let [start, name, end, seen_before] =
            [start, state.name_span.start, self.last_end(), seen_before].map(|offset| self.place(offset));
        self.item.source.ops.set(op, OpSource { start, name, end, seen_before });
        let names = results.iter().flat_map(|&(name, count)| (0..count).map(move |number| (name, number)));
        for (value, (name, number)) in self.item.ir.results(op).zip(names) {
            self.item.source.values.set(value, Mention { number, ..self.mention(name) });
        }
        for (index, &(operand, ty)) in state.operands.iter().enumerate() {
            let at = self.item.ir.operand_use(op, index);
            self.item.source.uses.set(at, UseSource(self.place(operand.start as usize)));
            self.item.pending.operands.push(Unbound { at, name: operand.name, number: operand.number, ty });
        }
        for successor in state.successors {
            let label = self.mention(successor.0);
            let branch = self.item.source.branches.push(Branch { op, block: None });
            self.item.source.labels.set(branch, label);
        }
        if let Some(location) = location {
            self.locate(Located::Op(op), location, name);
        }
        op
    }
}

pub(super) fn populate_defaults(name: OpName, attrs: &mut Attrs) {
    name.def().inspect(|def| def.populate_defaults(attrs));
}

/// Stores `<{…}>`. An op with a definition takes its inherent attributes from it and ignores the rest.
fn set_properties(state: &mut OpState, properties: Attr) -> Result<(), Failure> {
    let Some(def) = state.name.def() else {
        state.attrs.set(ir::name!(PROPERTIES), properties);
        return Ok(());
    };
    let invalid = |why: std::fmt::Arguments<'_>| {
        let message = format_args!("invalid properties {properties} for op {}: {why}", state.name);
        Failure::syntax(state.name_span.clone(), message).code(Code::Constraint)
    };
    if def.attributes.is_empty() && [def.operand_segments, def.result_segments] == [ods::Segments::Even; 2] {
        return Err(invalid(format_args!("this operation does not support properties")));
    }
    let entries: &Attrs =
        properties.as_dictionary().ok_or_else(|| invalid(format_args!("expected DictionaryAttr to set properties")))?;
    for attribute in &def.attributes {
        if let Some(value) = entries.get(&attribute.name).filter(|value| !attribute.class.admits_attr(value)) {
            return Err(invalid(format_args!(
                "Invalid attribute `{}` in property conversion: {value}",
                attribute.name
            )));
        }
    }
    for (name, value) in entries.iter().filter(|(name, _)| def.is_inherent(*name)) {
        let value = def.attribute(name).map_or(Some(value), |attribute| attribute.stored_form(value));
        if let Some(value) = value.filter(|_| !state.attrs.contains(name)) {
            state.attrs.set(*name, value.clone());
        }
    }
    Ok(())
}
