//! The widths of bit vectors.

use ir::Attr;

use super::syntax::width;
use crate::derived::{builtin_type, one_result};

pub(crate) fn register(hooks: &mut ods::Hooks) {
    hooks.infer(&["smt.bv.constant"], |op| one_result(op.attr("value").and_then(Attr::ty)));
    hooks.infer(&["smt.bv.concat"], |op| {
        let total = op.operands.iter().try_fold(0, |total: i64, &part| total.checked_add(width(part)?));
        one_result(total.and_then(|total| builtin_type("smt.bv", [("width", Attr::i64(total))])))
    });
}
