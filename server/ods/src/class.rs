//! Which types and attributes belong to a class.

use ir::{Attr, AttrKind, FloatKind, Parametric, Spelling, Type, TypeKind};

use crate::{Class, Datum, Hooks, parametric::implements};

const FLOAT_CLASSES: [(&str, &str); 18] = [
    ("BFloat16Type", "bf16"),
    ("Float16Type", "f16"),
    ("FloatTF32Type", "tf32"),
    ("Float32Type", "f32"),
    ("Float64Type", "f64"),
    ("Float80Type", "f80"),
    ("Float128Type", "f128"),
    ("Float4E2M1FNType", "f4E2M1FN"),
    ("Float6E2M3FNType", "f6E2M3FN"),
    ("Float6E3M2FNType", "f6E3M2FN"),
    ("Float8E3M4Type", "f8E3M4"),
    ("Float8E4M3Type", "f8E4M3"),
    ("Float8E4M3FNType", "f8E4M3FN"),
    ("Float8E4M3FNUZType", "f8E4M3FNUZ"),
    ("Float8E4M3B11FNUZType", "f8E4M3B11FNUZ"),
    ("Float8E5M2Type", "f8E5M2"),
    ("Float8E5M2FNUZType", "f8E5M2FNUZ"),
    ("Float8E8M0FNUType", "f8E8M0FNU"),
];

impl Class {
    /// Whether a type belongs to this class, or may.
    pub fn admits_type(&self, ty: Type) -> bool {
        self.has_type(ty) != Some(false)
    }

    /// Whether an attribute belongs to this class, or may.
    pub fn admits_attr(&self, attr: &Attr) -> bool {
        self.has_attr(attr) != Some(false)
    }

    /// `None` if it cannot be told.
    pub(crate) fn has_type(&self, ty: Type) -> Option<bool> {
        match self {
            Class::Any => Some(true),
            _ if ty.is_unknown() => None,
            Class::Defined(name) => has_name(name, ty.as_dialect(), opaque_type(ty)),
            Class::Named(name) => builtin_type_class(name, ty).or_else(|| {
                let is_open = matches!(name.as_str(), "FloatType" | "ShapedType" | "ValueSemantics");
                match ty.as_dialect() {
                    Some(parametric) if is_open => Some(implements(parametric, name)),
                    parametric => has_interface(name, parametric, Datum::Type(ty), ty.is_opaque()),
                }
            }),
        }
    }

    pub(crate) fn has_attr(&self, attr: &Attr) -> Option<bool> {
        match self {
            Class::Any => Some(true),
            Class::Defined(name) => {
                let opaque = if let AttrKind::Opaque(spelling, _) = attr.kind() { Some(spelling) } else { None };
                has_name(name, attr.as_dialect(), opaque)
            }
            Class::Named(name) => builtin_attr_class(name, attr)
                .or_else(|| has_interface(name, attr.as_dialect(), Datum::Attr(attr), attr.is_opaque())),
        }
    }
}

/// The keyword of the float type of this class.
pub(crate) fn float_keyword(class: &str) -> Option<&'static str> {
    FLOAT_CLASSES.iter().find(|(name, _)| *name == class).map(|&(_, keyword)| keyword)
}

fn opaque_type(ty: Type) -> Option<&'static Spelling> {
    if let TypeKind::Opaque(spelling) = ty.kind() { Some(spelling) } else { None }
}

/// What is opaque although its dialect has definitions was not understood, and may be anything of that dialect.
fn has_name(name: &str, parametric: Option<&Parametric>, opaque: Option<&Spelling>) -> Option<bool> {
    if opaque.is_some_and(|spelling| spelling.dialect() == name.split('.').next()) {
        return None;
    }
    Some(parametric.is_some_and(|parametric| parametric.name() == name))
}

/// An interface may be attached in code, so its absence from a definition proves nothing unless a hook says so.
fn has_interface(name: &str, parametric: Option<&Parametric>, subject: Datum<'_>, is_opaque: bool) -> Option<bool> {
    if parametric.is_some_and(|parametric| implements(parametric, name)) {
        return Some(true);
    }
    let hooks = Hooks::get();
    if is_opaque {
        None
    } else if hooks.closed_interfaces.contains(name) {
        Some(false)
    } else {
        hooks.functions.get(&ir::Name::new(name))?(&[subject]).truth()
    }
}

fn builtin_type_class(name: &str, ty: Type) -> Option<bool> {
    let is_builtin = !ty.is_opaque() && ty.as_dialect().is_none();
    Some(match name {
        "IntegerType" => ty.is_integer(),
        "IndexType" => ty.is_index(),
        "FloatType" if is_builtin => ty.is_float(),
        "ShapedType" if is_builtin => ty.is_shaped(),
        "ValueSemantics" if is_builtin => ty.is_vector() || ty.is_tensor(),
        "PtrLikeTypeInterface" if is_builtin => ty.is_memref(),
        "NoneType" => ty == Type::none(),
        "ComplexType" => ty.complex_element().is_some(),
        "TupleType" => matches!(ty.kind(), TypeKind::Tuple(_)),
        "FunctionType" => ty.as_function().is_some(),
        "VectorType" => ty.is_vector(),
        "FixedVectorType" => ty.is_vector() && !ty.is_scalable(),
        "ScalableVectorType" => ty.is_scalable(),
        "TensorType" => ty.is_tensor(),
        "RankedTensorType" => ty.is_ranked_tensor(),
        "UnrankedTensorType" => ty.is_tensor() && ty.is_unranked(),
        "BaseMemRefType" => ty.is_memref(),
        "MemRefType" => ty.is_ranked_memref(),
        "UnrankedMemRefType" => ty.is_memref() && ty.is_unranked(),
        _ => ty.float_kind() == Some(FloatKind::from_keyword(float_keyword(name)?)?),
    })
}

fn builtin_attr_class(name: &str, attr: &Attr) -> Option<bool> {
    use AttrKind as Kind;
    let kind = attr.kind();
    let is_builtin = !matches!(kind, Kind::Dialect(_) | Kind::Opaque(..));
    let is_opaque_literal = matches!(kind, Kind::Opaque(spelling, _) if spelling.dialect().is_none());
    if is_opaque_literal && (matches!(name, "FloatAttr" | "DenseArrayAttr") || name.ends_with("ElementsAttr")) {
        return None;
    }
    let is_array_of = |element: Type| matches!(kind, Kind::DenseArray(own, _) if *own == element);
    let is_dense_of = |test: fn(Type) -> bool| matches!(kind, Kind::Dense(ty, _) if test(ty.element_or_self()));
    Some(match name {
        "UnitAttr" => attr.is_unit(),
        "IntegerAttr" => matches!(kind, Kind::Integer(..)),
        "BoolAttr" => attr.as_bool().is_some(),
        "FloatAttr" => matches!(kind, Kind::Float(..)),
        "StringAttr" => matches!(kind, Kind::String(..)),
        "TypeAttr" => matches!(kind, Kind::Type(_)),
        "ArrayAttr" => matches!(kind, Kind::Array(_)),
        "DictionaryAttr" => matches!(kind, Kind::Dictionary(_)),
        "SymbolRefAttr" => matches!(kind, Kind::SymbolRef(_)),
        "FlatSymbolRefAttr" => attr.as_flat_symbol().is_some(),
        "AffineMapAttr" => matches!(kind, Kind::AffineMap(_)),
        "IntegerSetAttr" => matches!(kind, Kind::IntegerSet(_)),
        "StridedLayoutAttr" => matches!(kind, Kind::Strided { .. }),
        "DistinctAttr" => matches!(kind, Kind::Distinct(..)),
        "LocationAttr" if is_builtin => matches!(kind, Kind::Location(_)),
        "DenseArrayAttr" => matches!(kind, Kind::DenseArray(..)),
        "DenseBoolArrayAttr" => is_array_of(Type::int(1)),
        "DenseI8ArrayAttr" => is_array_of(Type::int(8)),
        "DenseI16ArrayAttr" => is_array_of(Type::int(16)),
        "DenseI32ArrayAttr" => is_array_of(Type::int(32)),
        "DenseI64ArrayAttr" => is_array_of(Type::int(64)),
        "DenseF32ArrayAttr" => is_array_of(Type::float(FloatKind::F32)),
        "DenseF64ArrayAttr" => is_array_of(Type::float(FloatKind::F64)),
        "DenseElementsAttr" => matches!(kind, Kind::Dense(..) | Kind::DenseStrings(..)),
        "DenseIntOrFPElementsAttr" => matches!(kind, Kind::Dense(..)),
        "DenseIntElementsAttr" => is_dense_of(Type::is_int_or_index),
        "DenseFPElementsAttr" => is_dense_of(Type::is_float),
        "DenseStringElementsAttr" => matches!(kind, Kind::DenseStrings(..)),
        "DenseResourceElementsAttr" => matches!(kind, Kind::DenseResource(..)),
        "SparseElementsAttr" => matches!(kind, Kind::Sparse { .. }),
        "ElementsAttr" if is_builtin => {
            matches!(kind, Kind::Dense(..) | Kind::DenseStrings(..) | Kind::DenseResource(..) | Kind::Sparse { .. })
        }
        "TypedAttr" if is_builtin => attr.ty().is_some(),
        _ => return None,
    })
}

/// Whether this is the name of a class of builtin types or attributes.
pub(crate) fn is_builtin_class(name: &str) -> bool {
    builtin_type_class(name, Type::index()).is_some() || builtin_attr_class(name, &Attr::unit()).is_some()
}
