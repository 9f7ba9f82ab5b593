//! What checks are written with.

use std::fmt::{self, Display};

use ir::{Code, Failure, Fault, Name, Op, Type, Value};
use itertools::Itertools;

use crate::Checked;

/// Fails with a formatted message at an op, a view or a [`Site`].
#[macro_export]
macro_rules! fail {
    ($site:expr, $($message:tt)+) => {
        return Err($site.error(format_args!($($message)+)))
    };
}

/// Does [`fail!`] unless a condition holds.
#[macro_export]
macro_rules! ensure {
    ($condition:expr, $site:expr, $($message:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            $crate::fail!($site, $($message)+);
        }
    };
}

/// An op, the part of it that is at fault, and how its failure is worded.
#[derive(Clone)]
pub struct Site<'a> {
    op: Op<'a>,
    fault: Fault,
    code: Code,
    is_plain: bool,
}

/// Narrows down where a failure is.
pub trait Blame<'a>: Sized {
    fn site(self) -> Site<'a>;

    /// Without `'name' op` in front of the message.
    fn plain(self) -> Site<'a> {
        Site { is_plain: true, ..self.site() }
    }

    fn coded(self, code: Code) -> Site<'a> {
        Site { code, ..self.site() }
    }

    fn on(self, fault: Fault) -> Site<'a> {
        Site { fault, ..self.site() }
    }

    fn on_operand(self, index: usize) -> Site<'a> {
        self.on(Fault::Operand(index))
    }

    fn on_result(self, index: usize) -> Site<'a> {
        self.on(Fault::Result(index))
    }

    fn on_attr(self, name: &str) -> Site<'a> {
        self.on(Fault::Attribute(Name::new(name)))
    }

    /// At an operand, a result or a block argument.
    fn on_value(self, value: Value<'a>) -> Site<'a> {
        let site = self.site();
        let operand = site.op.operands().position(|operand| operand == value).map(Fault::Operand);
        let result = (value.defining_op() == Some(site.op)).then(|| Fault::Result(value.index()));
        site.on(operand.or(result).unwrap_or(Fault::Definition(value.key())))
    }
}

/// Lets a check give up with `?` when something that it needs cannot be told. The op is then accepted.
pub trait Known<T> {
    fn known(self) -> Checked<T>;
}

/// Displays types as MLIR's diagnostics do: `'i32', 'f32'`.
pub struct Quoted<I>(pub I);

impl<'a> Blame<'a> for Op<'a> {
    fn site(self) -> Site<'a> {
        Site { op: self, fault: Fault::Op, code: Code::InvalidOp, is_plain: false }
    }
}

impl<'a> Blame<'a> for Site<'a> {
    fn site(self) -> Site<'a> {
        self
    }
}

impl Site<'_> {
    #[cold]
    pub fn error(&self, message: impl Display) -> Failure {
        let failure = if self.is_plain { self.op.plain_error(message) } else { self.op.error(message) };
        failure.code(self.code).at(self.fault.clone())
    }
}

impl<T> Known<T> for Option<T> {
    #[inline]
    fn known(self) -> Checked<T> {
        self.ok_or_else(|| Failure::new(Code::InvalidOp, "").silenced())
    }
}

impl<I: Iterator<Item = Type> + Clone> Display for Quoted<I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.clone().format_with(", ", |ty, write| write(&format_args!("'{ty}'"))).fmt(f)
    }
}
