//! `!amx.tile<16x32xbf16>`.

use crate::syntax::prelude::*;

pub(crate) fn register(hooks: &mut Hooks) {
    hooks.type_syntax("amx.tile", shaped::parse, shaped::print);
}
