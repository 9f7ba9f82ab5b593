//! The sizes of matrix instructions, such as `32x32x8`.

use crate::syntax::prelude::*;

pub(crate) fn register(hooks: &mut Hooks) {
    hooks.directive("amdgpu.MNKDimensionList", parse_sizes, |printer, arguments| {
        printer.bare_dimensions(&(0..3).filter_map(|size| arguments.attr(size)?.as_i64()).collect_vec());
    });
}

fn parse_sizes(parser: &mut OpParser<'_>, parsed: &mut Parsed<'_>) -> Parse {
    let (start, sizes) = (parser.offset(), parser.bare_dimensions()?);
    if sizes.len() != 3 {
        return Err(parser.error_from(start, "expected 3 dimensions in MNK dimension list"));
    }
    for (argument, size) in sizes.into_iter().enumerate() {
        parsed.set_attr(argument, Attr::int(size, Type::int(32)));
    }
    Ok(())
}
