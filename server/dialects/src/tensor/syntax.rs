//! The names of tensor ops' results.

use crate::syntax::prelude::*;
use crate::views::tensor::*;

pub(crate) fn register(hooks: &mut Hooks) {
    result_names!(hooks,
        Cast::NAME => "cast",
        CollapseShape::NAME => "collapsed",
        Concat::NAME => "concat",
        Dim::NAME => "dim",
        ExpandShape::NAME => "expanded",
        Extract::NAME => "extracted",
        ExtractSlice::NAME => "extracted_slice",
        FromElements::NAME => "from_elements",
        Gather::NAME => "gather",
        Generate::NAME => "generated",
        Insert::NAME => "inserted",
        InsertSlice::NAME => "inserted_slice",
        Pad::NAME => "padded",
        Rank::NAME => "rank",
        Reshape::NAME => "reshape",
        Scatter::NAME => "scatter",
        Splat::NAME => "splat",
    );
}
