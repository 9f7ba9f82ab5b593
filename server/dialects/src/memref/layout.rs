//! The strides and offset of a memref.

use ir::{AffineExpr, AffineKind, AffineOp, Attr, AttrKind, DYNAMIC, Type};

use crate::checks::{plus, times};

/// A layout in which each index moves the address by a fixed, if perhaps dynamic, amount.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Strided {
    pub offset: i64,
    pub strides: Vec<i64>,
}

impl Strided {
    /// The layout of a ranked memref, if it is strided.
    pub(crate) fn of(ty: Type) -> Option<Strided> {
        let shape = ty.shape().filter(|_| ty.is_ranked_memref())?;
        match ty.layout().map(Attr::kind) {
            None => Some(Strided::contiguous(shape)),
            Some(AttrKind::Strided { offset, strides }) => Some(Strided { offset: *offset, strides: strides.to_vec() }),
            Some(AttrKind::AffineMap(map)) => {
                let [address] = map.results() else { return None };
                let mut layout = Strided { offset: 0, strides: vec![0; shape.len()] };
                layout.add(address, 1).map(|()| layout)
            }
            Some(_) => None,
        }
    }

    /// The layout that the identity map stands for.
    pub(crate) fn contiguous(shape: &[i64]) -> Strided {
        let mut strides = vec![1; shape.len()];
        for dim in (1..shape.len()).rev() {
            strides[dim - 1] = if shape[dim] > 0 { times(strides[dim], shape[dim]) } else { DYNAMIC };
        }
        Strided { offset: 0, strides }
    }

    /// A memref of this layout, with the elements and memory space of `like`.
    pub(crate) fn memref(self, shape: &[i64], like: Type) -> Type {
        let layout = Attr::new(AttrKind::Strided { offset: self.offset, strides: self.strides.into() });
        Type::memref(shape, like.element_or_self(), Some(layout), like.memory_space().cloned())
    }

    fn add(&mut self, term: &AffineExpr, factor: i64) -> Option<()> {
        match term.kind() {
            AffineKind::Dim(dim) => *self.strides.get_mut(dim)? = plus(*self.strides.get(dim)?, factor),
            AffineKind::Symbol(_) => self.offset = plus(self.offset, times(DYNAMIC, factor)),
            AffineKind::Constant(value) => self.offset = plus(self.offset, times(value, factor)),
            AffineKind::Binary(AffineOp::Add, a, b) => return self.add(a, factor).and(self.add(b, factor)),
            AffineKind::Binary(AffineOp::Mul, a, b) => {
                let (term, scale) = if b.is_symbolic_or_constant() { (a, b) } else { (b, a) };
                return self.add(term, times(factor, scale.as_constant().unwrap_or(DYNAMIC)));
            }
            AffineKind::Binary(..) => return None,
        }
        Some(())
    }
}

/// Whether a memref has a layout that only its dialect understands.
pub(crate) fn has_foreign_layout(ty: Type) -> bool {
    ty.layout().is_some_and(|layout| layout.is_opaque() || layout.as_dialect().is_some())
}

/// Whether the layout is the identity map, however it is spelled.
pub(crate) fn has_identity_layout(ty: Type) -> bool {
    ty.layout()
        .is_none_or(|layout| matches!(layout.kind(), AttrKind::Strided { offset: 0, strides } if **strides == [1]))
}
