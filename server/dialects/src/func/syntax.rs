//! The syntax of `func.func`.

use crate::syntax::{function, prelude::*};
use crate::views::func::{Constant, Func};

pub(crate) fn register(hooks: &mut Hooks) {
    hooks.op(&[Func::NAME], function::parse, function::print);
    result_names!(hooks, Constant::NAME => "f");
}
