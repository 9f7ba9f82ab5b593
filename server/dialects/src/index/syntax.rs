//! The names of index constants.

use crate::syntax::prelude::*;
use crate::views::index::{BoolConstant, Constant};

pub(crate) fn register(hooks: &mut Hooks) {
    hooks.names(&[Constant::NAME], |op, hints| {
        Constant::cast(op).into_iter().for_each(|op| hints.value(op.result(), format!("idx{}", op.value())));
    });
    hooks.names(&[BoolConstant::NAME], |op, hints| {
        BoolConstant::cast(op).into_iter().for_each(|op| hints.value(op.result(), op.value().to_string()));
    });
}
