//! Types. They are interned for the whole process, as even huge programs hold only thousands.

use std::sync::LazyLock;

use internment::Intern;

use crate::{Attr, Element, Extent, FloatKind, Parametric, Spelling};

/// The size of a dimension, offset or stride that is known only at run time.
pub const DYNAMIC: i64 = i64::MIN;

/// A type, compared and hashed by identity.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Type(Intern<Node>);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum TypeKind {
    Integer(u32, Signedness),
    Index,
    Float(FloatKind),
    None,
    Complex(Type),
    Tuple(Box<[Type]>),
    Function {
        inputs: Box<[Type]>,
        results: Box<[Type]>,
    },
    /// `scalable` has one entry for each dimension.
    Vector {
        shape: Box<[i64]>,
        scalable: Box<[bool]>,
        element: Type,
    },
    Tensor {
        shape: Box<[i64]>,
        element: Type,
        encoding: Option<Attr>,
    },
    UnrankedTensor {
        element: Type,
    },
    /// An identity layout and the default memory space are `None`.
    MemRef {
        shape: Box<[i64]>,
        element: Type,
        layout: Option<Attr>,
        memory_space: Option<Attr>,
    },
    UnrankedMemRef {
        element: Type,
        memory_space: Option<Attr>,
    },
    Dialect(Parametric),
    /// A type without a definition.
    Opaque(Spelling),
    /// What the text does not tell, such as the result of a broken op. No check may object to it.
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Signedness {
    Signless,
    Signed,
    Unsigned,
}

#[derive(PartialEq, Eq, Hash)]
struct Node {
    kind: TypeKind,
    extent: Extent,
}

macro_rules! cached {
    ($kind:expr) => {{
        static TYPE: LazyLock<Type> = LazyLock::new(|| Type::new($kind));
        *TYPE
    }};
}

/// Construction.
impl Type {
    pub fn new(kind: TypeKind) -> Type {
        let mut extent = Extent::LEAF;
        kind.for_each_child(|child| extent.include(child));
        Type(Intern::new(Node { kind, extent }))
    }

    /// A signless integer type.
    pub fn int(width: u32) -> Type {
        match width {
            1 => cached!(TypeKind::Integer(1, Signedness::Signless)),
            8 => cached!(TypeKind::Integer(8, Signedness::Signless)),
            16 => cached!(TypeKind::Integer(16, Signedness::Signless)),
            32 => cached!(TypeKind::Integer(32, Signedness::Signless)),
            64 => cached!(TypeKind::Integer(64, Signedness::Signless)),
            _ => Type::new(TypeKind::Integer(width, Signedness::Signless)),
        }
    }

    pub fn integer(width: u32, signedness: Signedness) -> Type {
        match signedness {
            Signedness::Signless => Type::int(width),
            _ => Type::new(TypeKind::Integer(width, signedness)),
        }
    }

    pub fn index() -> Type {
        cached!(TypeKind::Index)
    }

    pub fn float(kind: FloatKind) -> Type {
        match kind {
            FloatKind::F16 => cached!(TypeKind::Float(FloatKind::F16)),
            FloatKind::F32 => cached!(TypeKind::Float(FloatKind::F32)),
            FloatKind::F64 => cached!(TypeKind::Float(FloatKind::F64)),
            _ => Type::new(TypeKind::Float(kind)),
        }
    }

    pub fn none() -> Type {
        cached!(TypeKind::None)
    }

    pub fn unknown() -> Type {
        cached!(TypeKind::Unknown)
    }

    pub fn function(inputs: impl IntoIterator<Item = Type>, results: impl IntoIterator<Item = Type>) -> Type {
        Type::new(TypeKind::Function { inputs: inputs.into_iter().collect(), results: results.into_iter().collect() })
    }

    pub fn tensor(shape: &[i64], element: Type) -> Type {
        Type::new(TypeKind::Tensor { shape: shape.into(), element, encoding: None })
    }

    pub fn unranked_tensor(element: Type) -> Type {
        Type::new(TypeKind::UnrankedTensor { element })
    }

    /// A vector of fixed length.
    pub fn vector(shape: &[i64], element: Type) -> Type {
        Type::new(TypeKind::Vector { shape: shape.into(), scalable: vec![false; shape.len()].into(), element })
    }

    /// A memref, with an identity layout and memory space 0 reduced to their defaults.
    pub fn memref(shape: &[i64], element: Type, layout: Option<Attr>, memory_space: Option<Attr>) -> Type {
        let layout = layout.filter(|layout| !layout.as_affine_map().is_some_and(|map| map.is_identity()));
        let memory_space = memory_space.filter(|space| space.as_i64() != Some(0));
        Type::new(TypeKind::MemRef { shape: shape.into(), element, layout, memory_space })
    }

    /// The same shaped type with other elements. For any other type, `new` itself.
    pub fn with_element(self, new: Type) -> Type {
        match self.element() {
            None => return new,
            Some(old) if old == new => return self,
            Some(_) => {}
        }
        let mut kind = self.kind().clone();
        if let TypeKind::Vector { element, .. }
        | TypeKind::Tensor { element, .. }
        | TypeKind::UnrankedTensor { element }
        | TypeKind::MemRef { element, .. }
        | TypeKind::UnrankedMemRef { element, .. } = &mut kind
        {
            *element = new;
        }
        Type::new(kind)
    }

    /// The same kind of shaped type with another shape. A vector that changes rank is no longer scalable.
    pub fn with_shape(self, new: &[i64]) -> Type {
        match self.kind() {
            TypeKind::Vector { scalable, element, .. } if scalable.len() == new.len() => {
                Type::new(TypeKind::Vector { shape: new.into(), scalable: scalable.clone(), element: *element })
            }
            TypeKind::Vector { element, .. } => Type::vector(new, *element),
            TypeKind::Tensor { element, .. } | TypeKind::UnrankedTensor { element } => {
                Type::new(TypeKind::Tensor { shape: new.into(), element: *element, encoding: self.encoding().cloned() })
            }
            TypeKind::MemRef { element, .. } | TypeKind::UnrankedMemRef { element, .. } => {
                Type::memref(new, *element, self.layout().cloned(), self.memory_space().cloned())
            }
            _ => self,
        }
    }
}

/// Scalars and aggregates.
impl Type {
    pub fn kind(self) -> &'static TypeKind {
        &self.0.as_ref().kind
    }

    pub fn extent(self) -> Extent {
        self.0.extent
    }

    pub fn is_unknown(self) -> bool {
        matches!(self.kind(), TypeKind::Unknown)
    }

    /// Whether nothing is known of this type but, at most, its spelling.
    pub fn is_opaque(self) -> bool {
        matches!(self.kind(), TypeKind::Unknown | TypeKind::Opaque(_))
    }

    /// Whether this is an integer type of any signedness. `index` is not.
    pub fn is_integer(self) -> bool {
        matches!(self.kind(), TypeKind::Integer(..))
    }

    pub fn is_signless_integer(self) -> bool {
        self.signedness() == Some(Signedness::Signless)
    }

    pub fn is_unsigned_integer(self) -> bool {
        self.signedness() == Some(Signedness::Unsigned)
    }

    /// Whether this is the signless integer type of `width` bits.
    pub fn is_int(self, width: u32) -> bool {
        matches!(self.kind(), TypeKind::Integer(own, Signedness::Signless) if *own == width)
    }

    pub fn is_index(self) -> bool {
        matches!(self.kind(), TypeKind::Index)
    }

    pub fn is_float(self) -> bool {
        self.float_kind().is_some()
    }

    pub fn is_int_or_index(self) -> bool {
        self.is_integer() || self.is_index()
    }

    pub fn is_int_or_float(self) -> bool {
        self.is_integer() || self.is_float()
    }

    pub fn signedness(self) -> Option<Signedness> {
        if let TypeKind::Integer(_, signedness) = self.kind() { Some(*signedness) } else { None }
    }

    pub fn float_kind(self) -> Option<FloatKind> {
        if let TypeKind::Float(kind) = self.kind() { Some(*kind) } else { None }
    }

    /// The width of an integer or float type.
    pub fn width(self) -> Option<u32> {
        match self.kind() {
            TypeKind::Integer(width, _) => Some(*width),
            TypeKind::Float(kind) => Some(kind.width()),
            _ => None,
        }
    }

    /// The width of this type's constants: as [`Type::width`], and 64 for `index`.
    pub fn storage_width(self) -> Option<u32> {
        if self.is_index() { Some(64) } else { self.width() }
    }

    pub fn complex_element(self) -> Option<Type> {
        if let TypeKind::Complex(element) = self.kind() { Some(*element) } else { None }
    }

    /// The inputs and results of a function type.
    pub fn as_function(self) -> Option<(&'static [Type], &'static [Type])> {
        if let TypeKind::Function { inputs, results } = self.kind() { Some((inputs, results)) } else { None }
    }

    pub fn as_dialect(self) -> Option<&'static Parametric> {
        if let TypeKind::Dialect(parametric) = self.kind() { Some(parametric) } else { None }
    }

    /// The parameters, if this is the dialect type called `name`, such as `llvm.ptr`.
    pub fn as_named(self, name: &str) -> Option<&'static Parametric> {
        self.as_dialect().filter(|parametric| parametric.name() == name)
    }
}

/// Vectors, tensors and memrefs.
impl Type {
    pub fn is_shaped(self) -> bool {
        self.element().is_some()
    }

    pub fn is_vector(self) -> bool {
        matches!(self.kind(), TypeKind::Vector { .. })
    }

    /// Whether this is a tensor, ranked or not.
    pub fn is_tensor(self) -> bool {
        matches!(self.kind(), TypeKind::Tensor { .. } | TypeKind::UnrankedTensor { .. })
    }

    pub fn is_ranked_tensor(self) -> bool {
        matches!(self.kind(), TypeKind::Tensor { .. })
    }

    /// Whether this is a memref, ranked or not.
    pub fn is_memref(self) -> bool {
        matches!(self.kind(), TypeKind::MemRef { .. } | TypeKind::UnrankedMemRef { .. })
    }

    pub fn is_ranked_memref(self) -> bool {
        matches!(self.kind(), TypeKind::MemRef { .. })
    }

    pub fn is_unranked(self) -> bool {
        matches!(self.kind(), TypeKind::UnrankedTensor { .. } | TypeKind::UnrankedMemRef { .. })
    }

    /// The element type of a shaped type.
    pub fn element(self) -> Option<Type> {
        match self.kind() {
            TypeKind::Vector { element, .. }
            | TypeKind::Tensor { element, .. }
            | TypeKind::UnrankedTensor { element }
            | TypeKind::MemRef { element, .. }
            | TypeKind::UnrankedMemRef { element, .. } => Some(*element),
            _ => None,
        }
    }

    pub fn element_or_self(self) -> Type {
        self.element().unwrap_or(self)
    }

    /// The dimensions of a ranked shaped type.
    pub fn shape(self) -> Option<&'static [i64]> {
        match self.kind() {
            TypeKind::Vector { shape, .. } | TypeKind::Tensor { shape, .. } | TypeKind::MemRef { shape, .. } => {
                Some(shape)
            }
            _ => None,
        }
    }

    pub fn rank(self) -> Option<usize> {
        self.shape().map(<[i64]>::len)
    }

    /// The dimensions, if none is dynamic.
    pub fn static_shape(self) -> Option<&'static [i64]> {
        self.shape().filter(|shape| !shape.contains(&DYNAMIC))
    }

    /// The number of elements of a static shape, if it fits.
    pub fn element_count(self) -> Option<i64> {
        self.static_shape()?.iter().try_fold(1i64, |count, &size| count.checked_mul(size))
    }

    /// Which dimensions of a vector are scalable. Empty for other types.
    pub fn scalable_dims(self) -> &'static [bool] {
        if let TypeKind::Vector { scalable, .. } = self.kind() { scalable } else { &[] }
    }

    pub fn is_scalable(self) -> bool {
        self.scalable_dims().contains(&true)
    }

    pub fn encoding(self) -> Option<&'static Attr> {
        if let TypeKind::Tensor { encoding, .. } = self.kind() { encoding.as_ref() } else { None }
    }

    pub fn layout(self) -> Option<&'static Attr> {
        if let TypeKind::MemRef { layout, .. } = self.kind() { layout.as_ref() } else { None }
    }

    pub fn memory_space(self) -> Option<&'static Attr> {
        match self.kind() {
            TypeKind::MemRef { memory_space, .. } | TypeKind::UnrankedMemRef { memory_space, .. } => {
                memory_space.as_ref()
            }
            _ => None,
        }
    }
}

impl TypeKind {
    /// Visits the types and attributes directly inside this type.
    pub fn for_each_child<'a>(&'a self, mut visit: impl FnMut(Element<'a>)) {
        let mut types = |types: &[Type]| types.iter().for_each(|&ty| visit(Element::Type(ty)));
        let attrs = match self {
            TypeKind::Complex(element) | TypeKind::Vector { element, .. } | TypeKind::UnrankedTensor { element } => {
                return types(&[*element]);
            }
            TypeKind::Tuple(elements) => return types(elements),
            TypeKind::Function { inputs, results } => {
                types(inputs);
                return types(results);
            }
            TypeKind::Tensor { element, encoding: attr, .. }
            | TypeKind::UnrankedMemRef { element, memory_space: attr } => {
                types(&[*element]);
                [attr.as_ref(), None]
            }
            TypeKind::MemRef { element, layout, memory_space, .. } => {
                types(&[*element]);
                [layout.as_ref(), memory_space.as_ref()]
            }
            TypeKind::Dialect(parametric) => {
                return parametric.params().iter().for_each(|(_, attr)| visit(Element::Attr(attr)));
            }
            TypeKind::Opaque(spelling) => return spelling.children().for_each(visit),
            _ => return,
        };
        attrs.into_iter().flatten().for_each(|attr| visit(Element::Attr(attr)));
    }
}

/// Whether two sizes could be equal at run time.
pub fn compatible_dims(a: i64, b: i64) -> bool {
    a == b || a == DYNAMIC || b == DYNAMIC
}

/// Whether two shapes could be equal at run time.
pub fn compatible_shapes(a: &[i64], b: &[i64]) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(&a, &b)| compatible_dims(a, b))
}
