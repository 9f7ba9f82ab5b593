//! The rules of the `x86vector` dialect.

use crate::checks::{named::*, *};

pub(crate) fn register(hooks: &mut Hooks) {
    Rules(hooks, "x86vector").require_plain("avx512.mask.compress", "cannot use both src and constant_src", |op| {
        op.one("src").is_none() || !op.flag("constant_src")
    });
}
