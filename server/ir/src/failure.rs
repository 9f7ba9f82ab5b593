//! The error of every parser and verifier.

use std::{
    fmt::Display,
    ops::{Deref, DerefMut, Range},
};

use crate::{Key, Name, Op, OpId, Type, Value, ValueId};

/// Why some text or IR is invalid, in MLIR's words. Boxed, so that success stays cheap.
#[derive(Clone, Debug, PartialEq)]
pub struct Failure(Box<FailureData>);

#[derive(Clone, Debug, PartialEq)]
pub struct FailureData {
    pub code: Code,
    pub message: String,
    /// The op on whose line MLIR reports this. By default, the op being read or verified.
    pub op: Option<Key<OpId>>,
    pub fault: Fault,
    pub notes: Vec<Note>,
    pub remedy: Option<Remedy>,
    /// This only follows from another failure, so it is not shown.
    pub already_reported: bool,
}

/// The part of an op that is wrong.
#[derive(Clone, Debug, PartialEq)]
pub enum Fault {
    Op,
    Operand(usize),
    /// The type of a result.
    Result(usize),
    Attribute(Name),
    Successor(usize),
    /// Where a value, such as a block's argument, is defined.
    Definition(Key<ValueId>),
    /// Offsets into the parser's text.
    Span(Range<usize>),
    /// Text where an op should start. MLIR reports it at the end of the token before.
    Stray(Range<usize>),
}

/// Another place that explains a failure.
#[derive(Clone, Debug, PartialEq)]
pub struct Note {
    pub message: String,
    pub op: Option<Key<OpId>>,
    pub fault: Fault,
}

/// What a quick fix could do about a failure.
#[derive(Clone, Debug, PartialEq)]
pub enum Remedy {
    /// Give a result this type.
    ResultType(usize, Type),
    /// The text at fault may be a misspelling of one of these.
    OneOf(Vec<String>),
}

macro_rules! codes {
    ($($(#[doc = $doc:literal])+ $variant:ident = $name:literal,)*) => {
        /// The kind of a failure. Its name is stable, since users configure by it.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Code {
            $($(#[doc = $doc])+ $variant,)*
        }

        impl Code {
            pub const ALL: &[Code] = &[$(Code::$variant),*];

            pub fn name(self) -> &'static str {
                match self { $(Code::$variant => $name,)* }
            }

            pub fn description(self) -> &'static str {
                match self { $(Code::$variant => concat!($($doc),+).trim_ascii(),)* }
            }
        }
    };
}

codes! {
    /// The text does not follow MLIR's syntax, or that of its op, type or attribute.
    Syntax = "syntax",
    /// A known dialect has no op of this name.
    UnknownOp = "unknown-op",
    /// The dialect has no definitions, and `opt` was run without `--allow-unregistered-dialect`.
    UnknownDialect = "unknown-dialect",
    /// No value of this name is in scope.
    UndefinedValue = "undefined-value",
    /// The region has no block of this name.
    UndefinedBlock = "undefined-block",
    /// No type or attribute alias of this name is defined above.
    UndefinedAlias = "undefined-alias",
    /// A symbol reference does not lead to a fitting symbol.
    UndefinedSymbol = "undefined-symbol",
    /// A value, block, alias or symbol is defined twice.
    Redefinition = "redefinition",
    /// A value is used with another type than it has.
    TypeMismatch = "type-mismatch",
    /// A type's parameters are not allowed.
    InvalidType = "invalid-type",
    /// An attribute's contents are not allowed.
    InvalidAttribute = "invalid-attribute",
    /// An operand, result, attribute or region is not what the op's definition asks for.
    Constraint = "constraint",
    /// The op breaks the rule of one of its traits, such as having one type for all operands and results.
    Trait = "trait",
    /// A result's type is not the one that follows from the operands.
    InferredType = "inferred-type",
    /// A terminator is missing or misplaced.
    Terminator = "terminator",
    /// The values that a branch or a region passes on do not fit where they go.
    ControlFlow = "control-flow",
    /// A value is used where its definition does not reach.
    Dominance = "dominance",
    /// The op breaks a rule of its own.
    InvalidOp = "invalid-op",
    /// The input is past a stated limit.
    Limit = "limit",
    /// A bug in mlir-analyzer kept it from reading the text.
    Internal = "internal",
}

impl Failure {
    pub fn new(code: Code, message: impl Display) -> Failure {
        Failure(Box::new(FailureData {
            code,
            message: message.to_string(),
            op: None,
            fault: Fault::Op,
            notes: Vec::new(),
            remedy: None,
            already_reported: false,
        }))
    }

    /// A syntax error at `span` of the parser's text.
    pub fn syntax(span: Range<usize>, message: impl Display) -> Failure {
        Failure::new(Code::Syntax, message).at(Fault::Span(span))
    }

    pub fn code(mut self, code: Code) -> Failure {
        self.0.code = code;
        self
    }

    pub fn at(mut self, fault: Fault) -> Failure {
        self.fault = fault;
        self
    }

    pub fn at_operand(self, index: usize) -> Failure {
        self.at(Fault::Operand(index))
    }

    pub fn at_attr(self, name: &str) -> Failure {
        self.at(Fault::Attribute(Name::new(name)))
    }

    /// Links another op.
    pub fn note(mut self, op: Op<'_>, message: impl Display) -> Failure {
        self.notes.push(Note { message: message.to_string(), op: Some(op.key()), fault: Fault::Op });
        self
    }

    /// Links the definition of a value.
    pub fn note_value(mut self, value: Value<'_>, message: impl Display) -> Failure {
        self.notes.push(Note { message: message.to_string(), op: None, fault: Fault::Definition(value.key()) });
        self
    }

    pub fn remedy(mut self, remedy: Remedy) -> Failure {
        self.0.remedy = Some(remedy);
        self
    }

    /// Says that the text at fault may be a misspelling of one of these.
    pub fn one_of(self, candidates: impl IntoIterator<Item = impl Into<String>>) -> Failure {
        self.remedy(Remedy::OneOf(candidates.into_iter().map(Into::into).collect()))
    }

    /// Marks this as the consequence of a failure that is shown elsewhere.
    pub fn silenced(mut self) -> Failure {
        self.already_reported = true;
        self
    }
}

impl Op<'_> {
    /// A failure on this op's line, worded `'name' op message`.
    pub fn error(self, message: impl Display) -> Failure {
        self.plain_error(format_args!("'{}' op {message}", self.name()))
    }

    /// A failure on this op's line, without the op's name in front.
    pub fn plain_error(self, message: impl Display) -> Failure {
        let mut failure = Failure::new(Code::InvalidOp, message);
        failure.op = Some(self.key());
        failure
    }
}

impl Deref for Failure {
    type Target = FailureData;

    fn deref(&self) -> &FailureData {
        &self.0
    }
}

impl DerefMut for Failure {
    fn deref_mut(&mut self) -> &mut FailureData {
        &mut self.0
    }
}
