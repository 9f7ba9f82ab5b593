//! Attributes. They are reference-counted, so a large constant goes when its last user does.

use std::{
    hash::{BuildHasher, Hash, Hasher},
    sync::{Arc, LazyLock},
};

use rustc_hash::FxBuildHasher;

use crate::{AffineMap, Attrs, Dense, Extent, Float, Int, IntegerSet, Parametric, Spelling, Type};

/// A constant value, compared by structure.
#[derive(Clone)]
pub struct Attr(Arc<Node>);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum AttrKind {
    Unit,
    /// `true` and `false` are integers of type `i1`. An `index` has 64 bits.
    Integer(Int, Type),
    Float(Float, Type),
    /// Escapes can spell any bytes. The type is there only if one was written.
    String(Box<[u8]>, Option<Type>),
    Type(Type),
    Array(Box<[Attr]>),
    Dictionary(Attrs),
    /// `@a::@b`, from the outermost name inwards.
    SymbolRef(Box<[Box<str>]>),
    AffineMap(AffineMap),
    IntegerSet(IntegerSet),
    Strided {
        offset: i64,
        strides: Box<[i64]>,
    },
    /// `dense<…>` with its shaped type.
    Dense(Type, Dense),
    /// `dense<…>` of strings. A splat holds one.
    DenseStrings(Type, Box<[Box<[u8]>]>),
    /// `array<…>` with its element type.
    DenseArray(Type, Dense),
    /// `dense_resource<key>`. The blob belongs to the module.
    DenseResource(Type, Box<str>),
    Sparse {
        ty: Type,
        indices: Attr,
        values: Attr,
    },
    /// `distinct[id]<…>`, with the id as written.
    Distinct(u64, Attr),
    Location(Location),
    Dialect(Parametric),
    /// An attribute without a definition, or a literal that only a dialect's own type gives a meaning, up to its `:`.
    Opaque(Spelling, Option<Type>),
}

/// Where an op came from. Nested locations are attributes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Location {
    Unknown,
    /// A line alone, a point, or a range, each point a line and a column.
    File {
        file: Box<[u8]>,
        line: u32,
        column: Option<u32>,
        end: Option<(u32, u32)>,
    },
    Name(Box<[u8]>, Option<Attr>),
    CallSite {
        callee: Attr,
        caller: Attr,
    },
    Fused {
        locations: Box<[Attr]>,
        metadata: Option<Attr>,
    },
    /// An alias that is defined further down, without its `#`.
    Deferred(Box<str>),
}

/// A part of a type or an attribute.
#[derive(Clone, Copy)]
pub enum Element<'a> {
    Type(Type),
    Attr(&'a Attr),
}

struct Node {
    hash: u64,
    extent: Extent,
    kind: AttrKind,
}

/// Construction.
impl Attr {
    pub fn new(kind: AttrKind) -> Attr {
        let mut extent = Extent::LEAF;
        kind.for_each_child(|child| extent.include(child));
        Attr(Arc::new(Node { hash: FxBuildHasher.hash_one(&kind), extent, kind }))
    }

    /// A hash of the structure, and of the first elements of a dense attribute.
    pub fn fingerprint(&self) -> u64 {
        self.0.hash
    }

    pub fn unit() -> Attr {
        static UNIT: LazyLock<Attr> = LazyLock::new(|| Attr::new(AttrKind::Unit));
        UNIT.clone()
    }

    pub fn bool(value: bool) -> Attr {
        Attr::int(value.into(), Type::int(1))
    }

    /// An integer of an integer or index type, wrapped to its width.
    pub fn int(value: i64, ty: Type) -> Attr {
        Attr::integer(Int::new(ty.storage_width().unwrap_or(64), value), ty)
    }

    pub fn i32(value: i32) -> Attr {
        Attr::int(value.into(), Type::int(32))
    }

    pub fn i64(value: i64) -> Attr {
        Attr::int(value, Type::int(64))
    }

    pub fn index(value: i64) -> Attr {
        Attr::int(value, Type::index())
    }

    pub fn integer(value: Int, ty: Type) -> Attr {
        Attr::new(AttrKind::Integer(value, ty))
    }

    pub fn float(value: Float) -> Attr {
        Attr::new(AttrKind::Float(value, Type::float(value.kind())))
    }

    pub fn string(text: impl AsRef<[u8]>) -> Attr {
        Attr::new(AttrKind::String(text.as_ref().into(), None))
    }

    pub fn of_type(ty: Type) -> Attr {
        Attr::new(AttrKind::Type(ty))
    }

    pub fn array(elements: impl IntoIterator<Item = Attr>) -> Attr {
        Attr::new(AttrKind::Array(elements.into_iter().collect()))
    }

    pub fn dictionary(attrs: Attrs) -> Attr {
        Attr::new(AttrKind::Dictionary(attrs))
    }

    /// `@name`.
    pub fn symbol(name: &str) -> Attr {
        Attr::new(AttrKind::SymbolRef([name.into()].into()))
    }

    pub fn affine_map(map: AffineMap) -> Attr {
        Attr::new(AttrKind::AffineMap(map))
    }

    pub fn dense(ty: Type, elements: Dense) -> Attr {
        Attr::new(AttrKind::Dense(ty, elements))
    }

    /// `array<iN: …>`.
    pub fn int_array(width: u32, values: impl IntoIterator<Item = i64>) -> Attr {
        Attr::new(AttrKind::DenseArray(Type::int(width), Dense::array_from_i64s(width, values)))
    }

    pub fn location(location: Location) -> Attr {
        Attr::new(AttrKind::Location(location))
    }
}

/// Queries.
impl Attr {
    pub fn kind(&self) -> &AttrKind {
        &self.0.kind
    }

    pub fn extent(&self) -> Extent {
        self.0.extent
    }

    /// The type of the value that this attribute stands for.
    pub fn ty(&self) -> Option<Type> {
        match self.kind() {
            AttrKind::Integer(_, ty)
            | AttrKind::Float(_, ty)
            | AttrKind::Dense(ty, _)
            | AttrKind::DenseStrings(ty, _)
            | AttrKind::DenseResource(ty, _)
            | AttrKind::Sparse { ty, .. } => Some(*ty),
            AttrKind::String(_, ty) | AttrKind::Opaque(_, ty) => Some(ty.unwrap_or_else(Type::none)),
            AttrKind::Dialect(parametric) => parametric.type_param("type"),
            _ => None,
        }
    }

    pub fn is_unit(&self) -> bool {
        matches!(self.kind(), AttrKind::Unit)
    }

    pub fn is_opaque(&self) -> bool {
        matches!(self.kind(), AttrKind::Opaque(..))
    }

    pub fn as_int(&self) -> Option<&Int> {
        if let AttrKind::Integer(value, _) = self.kind() { Some(value) } else { None }
    }

    /// An integer that fits. `i1` and `uiN` are read as unsigned, all others as signed.
    pub fn as_i64(&self) -> Option<i64> {
        let AttrKind::Integer(value, ty) = self.kind() else { return None };
        read_int(value, *ty)
    }

    pub fn as_bool(&self) -> Option<bool> {
        self.ty().filter(|ty| ty.is_int(1)).and(self.as_i64()).map(|value| value != 0)
    }

    pub fn as_float(&self) -> Option<Float> {
        if let AttrKind::Float(value, _) = self.kind() { Some(*value) } else { None }
    }

    pub fn as_bytes(&self) -> Option<&[u8]> {
        if let AttrKind::String(bytes, _) = self.kind() { Some(bytes) } else { None }
    }

    pub fn as_str(&self) -> Option<&str> {
        str::from_utf8(self.as_bytes()?).ok()
    }

    /// The type that a type attribute holds.
    pub fn as_type(&self) -> Option<Type> {
        if let AttrKind::Type(ty) = self.kind() { Some(*ty) } else { None }
    }

    pub fn as_array(&self) -> Option<&[Attr]> {
        if let AttrKind::Array(elements) = self.kind() { Some(elements) } else { None }
    }

    pub fn as_dictionary(&self) -> Option<&Attrs> {
        if let AttrKind::Dictionary(attrs) = self.kind() { Some(attrs) } else { None }
    }

    pub fn as_symbol_ref(&self) -> Option<&[Box<str>]> {
        if let AttrKind::SymbolRef(path) = self.kind() { Some(path) } else { None }
    }

    /// The name in a symbol reference that has no nested part.
    pub fn as_flat_symbol(&self) -> Option<&str> {
        if let [name] = self.as_symbol_ref()? { Some(name) } else { None }
    }

    pub fn as_affine_map(&self) -> Option<&AffineMap> {
        if let AttrKind::AffineMap(map) = self.kind() { Some(map) } else { None }
    }

    pub fn as_integer_set(&self) -> Option<&IntegerSet> {
        if let AttrKind::IntegerSet(set) = self.kind() { Some(set) } else { None }
    }

    pub fn as_dense(&self) -> Option<&Dense> {
        if let AttrKind::Dense(_, elements) = self.kind() { Some(elements) } else { None }
    }

    pub fn as_location(&self) -> Option<&Location> {
        if let AttrKind::Location(location) = self.kind() { Some(location) } else { None }
    }

    pub fn as_dialect(&self) -> Option<&Parametric> {
        if let AttrKind::Dialect(parametric) = self.kind() { Some(parametric) } else { None }
    }

    /// The parameters, if this is the dialect attribute called `name`, such as `arith.fastmath`.
    pub fn as_named(&self, name: &str) -> Option<&Parametric> {
        self.as_dialect().filter(|parametric| parametric.name() == name)
    }

    /// The value of an enum attribute, whether it is a plain integer or a dialect's wrapper around one.
    pub fn as_enum(&self) -> Option<i64> {
        self.as_i64().or_else(|| if let [(_, value)] = self.as_dialect()?.params() { value.as_i64() } else { None })
    }

    /// The integers of `array<…>`, of `[…]`, or of `dense<…>` up to a million elements.
    pub fn to_i64s(&self) -> Option<Vec<i64>> {
        let (element, elements, count) = match self.kind() {
            AttrKind::Array(elements) => return elements.iter().map(Attr::as_i64).collect(),
            AttrKind::DenseArray(element, elements) => (*element, elements, elements.len()),
            AttrKind::Dense(ty, elements) => {
                (ty.element()?, elements, ty.element_count().filter(|&count| count <= 1 << 20)? as usize)
            }
            _ => return None,
        };
        element.is_int_or_index().then(|| (0..count).map(|i| read_int(&elements.int(i), element)).collect())?
    }
}

fn read_int(value: &Int, ty: Type) -> Option<i64> {
    if ty.is_unsigned_integer() || ty.is_int(1) { value.to_u64()?.try_into().ok() } else { value.to_i64() }
}

impl AttrKind {
    /// Visits the types and attributes directly inside this attribute.
    pub fn for_each_child<'a>(&'a self, mut visit: impl FnMut(Element<'a>)) {
        let mut attr = |attr: &'a Attr| visit(Element::Attr(attr));
        match self {
            AttrKind::Array(elements) => elements.iter().for_each(attr),
            AttrKind::Dictionary(attrs) => attrs.iter().for_each(|(_, value)| attr(value)),
            AttrKind::Dialect(parametric) => parametric.params().iter().for_each(|(_, value)| attr(value)),
            AttrKind::Distinct(_, inner) | AttrKind::Location(Location::Name(_, Some(inner))) => attr(inner),
            AttrKind::Location(Location::CallSite { callee, caller }) => [callee, caller].into_iter().for_each(attr),
            AttrKind::Location(Location::Fused { locations, metadata }) => {
                metadata.iter().chain(locations).for_each(attr);
            }
            AttrKind::Integer(_, ty)
            | AttrKind::Float(_, ty)
            | AttrKind::String(_, Some(ty))
            | AttrKind::Type(ty)
            | AttrKind::Dense(ty, _)
            | AttrKind::DenseStrings(ty, _)
            | AttrKind::DenseArray(ty, _)
            | AttrKind::DenseResource(ty, _)
            | AttrKind::Sparse { ty, .. } => visit(Element::Type(*ty)),
            AttrKind::Opaque(spelling, ty) => spelling.children().chain(ty.map(Element::Type)).for_each(visit),
            _ => {}
        }
    }
}

impl PartialEq for Attr {
    fn eq(&self, other: &Attr) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || (self.0.hash == other.0.hash && self.0.kind == other.0.kind)
    }
}

impl Eq for Attr {}

impl Hash for Attr {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0.hash);
    }
}
