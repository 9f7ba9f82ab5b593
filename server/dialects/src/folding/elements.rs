//! Scalar, splat, dense and resource constants behind one interface.

use ir::{Attr, AttrKind, Dense, Float, Int, Module, Type};
use rewrite::{Effort, Fold};

/// One element of a constant.
#[derive(Clone, PartialEq)]
pub(crate) enum Scalar {
    Int(Int),
    Float(Float),
}

/// The elements of a constant, in row-major order.
#[derive(Clone)]
pub(crate) struct Elements {
    pub ty: Type,
    data: Data,
}

#[derive(Clone)]
enum Data {
    Splat(Scalar),
    Each(Dense),
}

impl Scalar {
    /// The element of a scalar or splat constant.
    pub fn of(attr: &Attr) -> Option<Scalar> {
        match attr.kind() {
            AttrKind::Integer(value, _) => Some(Scalar::Int(value.clone())),
            AttrKind::Float(value, _) => Some(Scalar::Float(*value)),
            AttrKind::Dense(ty, dense) if dense.is_splat() => Scalar::read(dense, ty.element()?, 0),
            _ => None,
        }
    }

    /// `value` as an element of `ty`, or of its elements.
    pub fn number(value: i64, ty: Type) -> Option<Scalar> {
        let element = ty.element_or_self();
        match element.float_kind() {
            Some(kind) => Some(Scalar::Float(Float::from_f64(kind, value as f64))),
            None => Some(Scalar::Int(Int::new(element.storage_width()?, value))),
        }
    }

    pub fn int(self) -> Option<Int> {
        if let Scalar::Int(value) = self { Some(value) } else { None }
    }

    pub fn float(self) -> Option<Float> {
        if let Scalar::Float(value) = self { Some(value) } else { None }
    }

    pub fn bits(self) -> Int {
        match self {
            Scalar::Int(value) => value,
            Scalar::Float(value) => value.bitcast(),
        }
    }

    /// The constant of a scalar type, or of a static shape, that has this element everywhere.
    pub fn splat(self, ty: Type) -> Option<Attr> {
        if ty.is_shaped() {
            return dense(ty, std::iter::repeat_n(self, usize::from(!ty.static_shape()?.contains(&0))));
        }
        match self {
            Scalar::Int(value) => (ty.storage_width() == Some(value.width())).then(|| Attr::integer(value, ty)),
            Scalar::Float(value) => (ty.float_kind() == Some(value.kind())).then(|| Attr::float(value)),
        }
    }

    fn read(dense: &Dense, element: Type, index: usize) -> Option<Scalar> {
        match element.float_kind() {
            Some(kind) => Some(Scalar::Float(dense.float(index, kind))),
            None => element.is_int_or_index().then(|| Scalar::Int(dense.int(index))),
        }
    }
}

impl From<Int> for Scalar {
    fn from(value: Int) -> Scalar {
        Scalar::Int(value)
    }
}

impl From<Float> for Scalar {
    fn from(value: Float) -> Scalar {
        Scalar::Float(value)
    }
}

impl From<bool> for Scalar {
    fn from(value: bool) -> Scalar {
        Scalar::Int(Int::from_bool(value))
    }
}

impl Elements {
    /// The elements of an integer or float constant. `module` holds the blobs of resources.
    pub fn of(attr: &Attr, module: &Module) -> Option<Elements> {
        let ty = attr.ty()?;
        let width = ty.element_or_self().storage_width()?;
        let dense = match attr.kind() {
            AttrKind::Dense(_, dense) => dense.clone(),
            AttrKind::DenseResource(_, key) => {
                let size = usize::try_from(ty.element_count()?).ok()?.checked_mul(Dense::scalar_size(width))?;
                Dense::from_bytes(width, 1, module.blob(key).filter(|blob| blob.len() == size)?.to_vec())
            }
            _ => return Some(Elements { ty, data: Data::Splat(Scalar::of(attr)?) }),
        };
        let data =
            if dense.is_splat() { Data::Splat(Scalar::read(&dense, ty.element()?, 0)?) } else { Data::Each(dense) };
        Some(Elements { ty, data })
    }

    /// The elements of an operand that the fold means to copy or transform as a whole.
    pub fn of_operand(fold: &Fold<'_>, index: usize) -> Option<Elements> {
        let (attr, operand) = (fold.constant(index)?, fold.op.operands().get(index)?);
        if attr.ty()?.element_or_self() != operand.ty().element_or_self() {
            return None;
        }
        if Scalar::of(attr).is_none() {
            let is_shared = || operand.ty().is_tensor() && operand.users().any(|user| user != fold.op);
            affordable_count(attr.ty()?, fold.effort).filter(|_| fold.effort == Effort::Asked || !is_shared())?;
        }
        Elements::of(attr, fold.op.module())
    }

    pub fn shape(&self) -> &'static [i64] {
        self.ty.shape().unwrap_or_default()
    }

    pub fn splat(&self) -> Option<Scalar> {
        if let Data::Splat(scalar) = &self.data { Some(scalar.clone()) } else { None }
    }

    pub fn get(&self, index: usize) -> Scalar {
        match (&self.data, self.ty.element_or_self().float_kind()) {
            (Data::Splat(scalar), _) => scalar.clone(),
            (Data::Each(dense), Some(kind)) => Scalar::Float(dense.float(index, kind)),
            (Data::Each(dense), None) => Scalar::Int(dense.int(index)),
        }
    }

    /// The element at a position, if that is in bounds.
    pub fn at(&self, position: &[i64]) -> Option<Scalar> {
        linear_index(self.shape(), position).map(|index| self.get(index))
    }

    /// All elements, or the one of a splat.
    pub fn distinct(&self) -> impl Iterator<Item = Scalar> {
        let count = if let Data::Each(dense) = &self.data { dense.len() } else { 1 };
        (0..count).map(|index| self.get(index))
    }

    /// The same elements in another shape.
    pub fn reshaped(&self, ty: Type) -> Option<Attr> {
        match &self.data {
            _ if ty.element_or_self() != self.ty.element_or_self() => None,
            Data::Splat(scalar) => scalar.clone().splat(ty),
            Data::Each(dense) => {
                (ty.element_count() == self.ty.element_count()).then(|| Attr::dense(ty, dense.clone()))
            }
        }
    }

    /// The constant of type `ty` that takes each element from the position that `source` gives for its own.
    pub fn gather(&self, ty: Type, effort: Effort, source: impl Fn(&[i64]) -> Vec<i64>) -> Option<Attr> {
        if self.splat().is_some() {
            return self.reshaped(ty);
        }
        generate(ty, effort, |position| self.at(&source(position)))
    }

    /// The constant of type `ty` whose dimension `i` is dimension `permutation[i]` of this one.
    pub fn transposed(&self, ty: Type, effort: Effort, permutation: &[i64]) -> Option<Attr> {
        self.gather(ty, effort, |position| {
            let mut source = position.to_vec();
            permutation.iter().zip(position).for_each(|(&from, &step)| source[from as usize] = step);
            source
        })
    }
}

/// A constant of a static shape, from all its elements or from the one of a splat.
pub(crate) fn dense(ty: Type, elements: impl IntoIterator<Item = Scalar>) -> Option<Attr> {
    let width = ty.element()?.storage_width().filter(|_| ty.static_shape().is_some() && !ty.is_memref())?;
    let mut fits = true;
    let bits = elements.into_iter().map(Scalar::bits).inspect(|bits| fits &= bits.width() == width);
    let elements = Dense::from_ints(width, bits);
    fits.then(|| Attr::dense(ty, elements))
}

/// The constant of a static shape whose element at each position is given by `element`.
pub(crate) fn generate(ty: Type, effort: Effort, mut element: impl FnMut(&[i64]) -> Option<Scalar>) -> Option<Attr> {
    let (shape, count) = (ty.static_shape()?, affordable_count(ty, effort)?);
    let (mut position, mut is_complete) = (vec![0; shape.len()], true);
    let elements = (0..count).map_while(|_| {
        let next = element(&position);
        is_complete = next.is_some();
        for (index, &size) in position.iter_mut().zip(shape).rev() {
            *index = (*index + 1) % size;
            if *index != 0 {
                break;
            }
        }
        next
    });
    dense(ty, elements).filter(|_| is_complete)
}

/// The row-major index of a position that is in bounds.
pub(crate) fn linear_index(shape: &[i64], position: &[i64]) -> Option<usize> {
    let mut steps = shape.iter().zip(position);
    let index = steps.try_fold(0i64, |index, (&size, &at)| {
        (0..size).contains(&at).then(|| index.checked_mul(size)?.checked_add(at))?
    });
    index.filter(|_| shape.len() == position.len())?.try_into().ok()
}

/// The number of elements of a type, if a fold may compute that many.
fn affordable_count(ty: Type, effort: Effort) -> Option<usize> {
    let limit = if effort == Effort::Asked { 64 << 20 } else { 16 << 20 };
    let size = Dense::scalar_size(ty.element()?.storage_width()?);
    usize::try_from(ty.element_count()?).ok().filter(|&count| count <= limit / size)
}
