//! Typed views of ops, generated from their definitions: `tosa::Reverse::cast(op)?.axis()`.
//!
//! A view has a method for each named operand, result, attribute, region and successor, and derefs to its op.

#![allow(clippy::len_without_is_empty, clippy::self_named_constructors, reason = "the names are MLIR's")]

macro_rules! view {
    ($view:ident, $name:literal) => {
        #[doc = concat!("A `", $name, "` op.")]
        #[derive(Clone, Copy)]
        pub struct $view<'a>(ir::Op<'a>);

        impl<'a> $view<'a> {
            pub const NAME: &'static str = $name;

            /// The view, if the op has this name and all the parts that the view promises.
            #[inline]
            pub fn cast(op: ir::Op<'a>) -> Option<Self> {
                (op.name() == $name && ods::is_well_formed(op)).then_some(Self(op))
            }
        }

        impl<'a> std::ops::Deref for $view<'a> {
            type Target = ir::Op<'a>;

            #[inline]
            fn deref(&self) -> &ir::Op<'a> {
                &self.0
            }
        }

        impl ods::View for $view<'static> {
            const NAME: &'static str = $name;
            type At<'a> = $view<'a>;

            #[inline]
            fn of(op: ir::Op<'_>) -> Option<$view<'_>> {
                $view::cast(op)
            }
        }
    };
}

include!(concat!(env!("OUT_DIR"), "/views.rs"));
