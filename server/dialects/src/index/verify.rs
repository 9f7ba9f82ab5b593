//! The rule of the casts.

use crate::{checks::*, views::index::*};

pub(crate) fn register(hooks: &mut Hooks) {
    casts(hooks, &[CastS::NAME, CastU::NAME], |from, to| from.is_index() != to.is_index());
}
