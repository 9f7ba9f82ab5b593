//! The tile type of an outer product.

use ir::{Type, TypeKind};

pub(crate) fn register(hooks: &mut ods::Hooks) {
    for name in ["arm_sme.outerproduct.result", "arm_sme.outerproduct.acc"] {
        hooks.function(name, |x| x[0].as_type().and_then(tile_of).into());
    }
}

fn tile_of(vector: Type) -> Option<Type> {
    let size = *vector.shape()?.first()?;
    Some(Type::new(TypeKind::Vector {
        shape: [size; 2].into(),
        scalable: [true; 2].into(),
        element: vector.element()?,
    }))
}
