//! The functions on builtin types and attributes that terms may call. Each has at least one argument.

use ir::{AttrKind, DYNAMIC, FloatKind, Int, Sign, Signedness, Type, TypeKind};

use super::{Datum, evaluate::all};
use crate::Function;

pub(crate) const FUNCTIONS: &[(&str, Function)] = &[
    ("+", |x| arithmetic(x, i64::checked_add)),
    ("-", |x| arithmetic(x, i64::checked_sub)),
    ("*", |x| arithmetic(x, i64::checked_mul)),
    ("/", |x| arithmetic(x, i64::checked_div)),
    ("%", |x| arithmetic(x, i64::checked_rem)),
    ("&", |x| arithmetic(x, |a, b| Some(a & b))),
    ("|", |x| arithmetic(x, |a, b| Some(a | b))),
    // Lists.
    ("size", |x| size(&x[0]).into()),
    ("empty", |x| size(&x[0]).map(|size| size == 0).into()),
    ("at", |x| pick(x, |items| items.get(index(x, 1)?).cloned())),
    ("front", |x| pick(x, |items| items.first().cloned())),
    ("back", |x| pick(x, |items| items.last().cloned())),
    ("drop_front", |x| pick(x, |items| Some(Datum::List(items.get(index(x, 1).unwrap_or(1)..)?.to_vec())))),
    ("drop_back", |x| {
        pick(x, |items| Some(Datum::List(items[..items.len().checked_sub(index(x, 1).unwrap_or(1))?].to_vec())))
    }),
    ("is_contained", |x| {
        pick(x, |items| Some((!all(items.iter().map(|item| item.equals(x.get(1)?).map(|same| !same)))?).into()))
    }),
    ("is_sorted", |x| ints(&x[0]).map(|items| items.is_sorted()).into()),
    // An iterator to the start of a list stands for the list, and any other for its position.
    ("std.begin", |x| x[0].clone()),
    ("std.end", |x| size(&x[0]).into()),
    ("std.adjacent_find", |x| {
        let first_repeat =
            |items: Vec<i64>| items.windows(2).position(|pair| pair[0] == pair[1]).unwrap_or(items.len());
        ints(&x[0]).filter(|_| x.len() == 2).map(|items| first_repeat(items) as i64).into()
    }),
    ("repeat", |x| match (x.get(1), index(x, 0)) {
        (Some(item), Some(count @ ..=0x10_0000)) => Datum::List(vec![item.clone(); count]),
        _ => Datum::Unknown,
    }),
    // Attributes.
    ("value", |x| match x[0].as_attr().map(ir::Attr::kind) {
        Some(AttrKind::Type(ty)) => (*ty).into(),
        Some(AttrKind::Dialect(_)) => x[0].parameter("value"),
        _ => x[0].clone(),
    }),
    ("int", |x| integer(&x[0]).and_then(|value| value.to_i64()).into()),
    ("is_negative", |x| integer(&x[0]).map(|value| value.is_negative()).into()),
    ("is_non_negative", |x| integer(&x[0]).map(|value| !value.is_negative()).into()),
    ("is_strictly_positive", |x| {
        integer(&x[0]).map(|value| value.compare(&Int::zero(value.width()), Sign::Signed).is_gt()).into()
    }),
    ("is_power_of2", |x| integer(&x[0]).map(|value| value.count_ones() == 1).into()),
    // Scalar types.
    ("is_integer", |x| is_integer(x, None)),
    ("is_signless_integer", |x| is_integer(x, Some(Signedness::Signless))),
    ("is_signed_integer", |x| is_integer(x, Some(Signedness::Signed))),
    ("is_unsigned_integer", |x| is_integer(x, Some(Signedness::Unsigned))),
    ("is_index", |x| of_type(x, Type::is_index)),
    ("is_int_or_index", |x| of_type(x, Type::is_int_or_index)),
    ("is_int_or_float", |x| of_type(x, Type::is_int_or_float)),
    ("is_int_or_index_or_float", |x| of_type(x, |ty| ty.is_int_or_float() || ty.is_index())),
    ("is_signless_int_or_index", |x| of_type(x, |ty| ty.is_signless_integer() || ty.is_index())),
    ("is_signless_int_or_float", |x| of_type(x, |ty| ty.is_signless_integer() || ty.is_float())),
    ("is_bf16", |x| of_type(x, |ty| ty.float_kind() == Some(FloatKind::BF16))),
    ("is_f16", |x| of_type(x, |ty| ty.float_kind() == Some(FloatKind::F16))),
    ("is_f32", |x| of_type(x, |ty| ty.float_kind() == Some(FloatKind::F32))),
    ("is_f64", |x| of_type(x, |ty| ty.float_kind() == Some(FloatKind::F64))),
    ("is_f80", |x| of_type(x, |ty| ty.float_kind() == Some(FloatKind::F80))),
    ("is_f128", |x| of_type(x, |ty| ty.float_kind() == Some(FloatKind::F128))),
    ("int_or_float_bit_width", |x| of_type(x, |ty| ty.width().map(i64::from))),
    ("integer_type", |x| index(x, 0).and_then(|width| u32::try_from(width).ok()).map(Type::int).into()),
    ("float_type", |x| match x[0] {
        Datum::Text(keyword) => FloatKind::from_keyword(keyword).map(Type::float).into(),
        _ => Datum::Unknown,
    }),
    ("type_id", |x| of_type(x, type_class)),
    ("inputs", |x| of_type(x, |ty| ty.as_function().map(|(inputs, _)| inputs))),
    ("results", |x| of_type(x, |ty| ty.as_function().map(|(_, results)| results))),
    // Shaped types.
    ("element_type", |x| match x[0].as_type().and_then(|ty| ty.element().or(ty.complex_element())) {
        Some(element) => element.into(),
        None => x[0].parameter("element_type"),
    }),
    ("element_type_or_self", |x| match x[0].as_type().or_else(|| x[0].as_attr()?.ty()) {
        Some(ty) if crate::type_implements(ty, "ShapedType") => x[0].parameter("element_type"),
        ty => ty.map(Type::element_or_self).into(),
    }),
    ("element_type_bit_width", |x| of_type(x, |ty| ty.element()?.width().map(i64::from))),
    ("has_rank", |x| of_type(x, |ty| ty.is_shaped().then(|| !ty.is_unranked()))),
    ("has_static_shape", |x| of_type(x, |ty| ty.is_shaped().then(|| ty.static_shape().is_some()))),
    ("shape", |x| shape(&x[0]).as_deref().into()),
    ("rank", |x| shape(&x[0]).map_or_else(|| x[0].parameter("rank"), |shape| (shape.len() as i64).into())),
    ("dim_size", |x| shape(&x[0]).and_then(|shape| shape.get(index(x, 1)?).copied()).into()),
    ("num_elements", |x| {
        let multiply = |count: i64, &size: &i64| count.checked_mul(size).filter(|_| size != DYNAMIC);
        shape(&x[0]).and_then(|shape| shape.iter().try_fold(1, multiply)).into()
    }),
    ("is_scalable", |x| of_type(x, |ty| ty.is_vector().then(|| ty.is_scalable()))),
    ("scalable_dims", |x| of_type(x, |ty| ty.is_vector().then(|| ty.scalable_dims()))),
    ("all_dims_scalable", |x| of_type(x, |ty| ty.is_vector().then(|| !ty.scalable_dims().contains(&false)))),
    ("i1_same_shape", |x| of_type(x, |ty| ty.as_dialect().is_none().then(|| ty.with_element(Type::int(1))))),
    ("with_element", |x| of_type(x, |ty| Some(ty.with_element(x.get(1)?.as_type()?)).filter(|_| ty.is_shaped()))),
    ("scale_element_bitwidth", |x| {
        let width = |ty: Type| ty.element().filter(|x| x.is_integer())?.width()?.checked_mul(index(x, 1)? as u32);
        of_type(x, |ty| Some(ty.with_element(Type::integer(width(ty)?, ty.element()?.signedness()?))))
    }),
    ("vector_type", |x| vector_type(x).into()),
    ("drop_dim", |x| {
        edit_vector(x, |shape, scalable, dim| {
            scalable.remove(dim);
            Some(shape.remove(dim))
        })
    }),
    ("set_dim", |x| edit_vector(x, |shape, _, dim| Some(std::mem::replace(&mut shape[dim], x.get(2)?.as_int()?)))),
    // Ops.
    ("num_operands", |x| if let Datum::Op(op) = x[0] { (op.operands().len() as i64).into() } else { Datum::Unknown }),
    ("num_results", |x| if let Datum::Op(op) = x[0] { (op.results().len() as i64).into() } else { Datum::Unknown }),
    ("parent_op", |x| {
        if let Datum::Op(op) = x[0] { op.parent().map_or(Datum::Unknown, Datum::Op) } else { Datum::Unknown }
    }),
];

fn index(arguments: &[Datum<'_>], position: usize) -> Option<usize> {
    arguments.get(position)?.as_int()?.try_into().ok()
}

fn integer(datum: &Datum<'_>) -> Option<Int> {
    datum.as_attr().and_then(ir::Attr::as_int).cloned().or_else(|| Some(Int::new(64, datum.as_int()?)))
}

fn ints(datum: &Datum<'_>) -> Option<Vec<i64>> {
    datum.elements()?.iter().map(Datum::as_int).collect()
}

fn size(datum: &Datum<'_>) -> Option<i64> {
    if let Datum::Region { blocks } = datum { Some(*blocks as i64) } else { Some(datum.elements()?.len() as i64) }
}

fn shape(datum: &Datum<'_>) -> Option<Vec<i64>> {
    datum.as_type()?.shape().map(<[i64]>::to_vec).or_else(|| ints(&datum.parameter("shape")))
}

fn arithmetic<'a>(arguments: &[Datum<'a>], operation: fn(i64, i64) -> Option<i64>) -> Datum<'a> {
    arguments[0].as_int().zip(arguments.get(1).and_then(Datum::as_int)).and_then(|(a, b)| operation(a, b)).into()
}

fn pick<'a>(arguments: &[Datum<'a>], choose: impl FnOnce(&[Datum<'a>]) -> Option<Datum<'a>>) -> Datum<'a> {
    arguments[0].elements().and_then(|items| choose(&items)).unwrap_or(Datum::Unknown)
}

fn of_type<'a, T: Into<Datum<'a>>>(arguments: &[Datum<'a>], query: impl FnOnce(Type) -> T) -> Datum<'a> {
    arguments[0].as_type().map(query).into()
}

fn is_integer<'a>(arguments: &[Datum<'a>], wanted: Option<Signedness>) -> Datum<'a> {
    of_type(arguments, |ty| match *ty.kind() {
        TypeKind::Integer(width, signedness) => {
            wanted.is_none_or(|wanted| wanted == signedness) && index(arguments, 1).is_none_or(|x| x == width as usize)
        }
        _ => false,
    })
}

/// Tells the kinds of shaped types apart.
fn type_class(ty: Type) -> Option<i64> {
    let classes = [ty.is_vector(), ty.is_ranked_tensor(), ty.is_tensor(), ty.is_ranked_memref(), ty.is_memref()];
    classes.iter().position(|&is| is).map(|class| class as i64)
}

fn vector_type(arguments: &[Datum<'_>]) -> Option<Type> {
    let shape = ints(&arguments[0])?;
    let scalable = match arguments.get(2) {
        Some(flags) => ints(flags)?.iter().map(|&flag| flag != 0).collect(),
        None => vec![false; shape.len()],
    };
    vector(shape, scalable, arguments.get(1)?.as_type()?)
}

fn vector(shape: Vec<i64>, scalable: Vec<bool>, element: Type) -> Option<Type> {
    (shape.len() == scalable.len() && shape.iter().all(|&size| size > 0))
        .then(|| Type::new(TypeKind::Vector { shape: shape.into(), scalable: scalable.into(), element }))
}

/// Changes the dimension of a vector type that the second argument names.
fn edit_vector<'a>(
    arguments: &[Datum<'a>],
    edit: impl FnOnce(&mut Vec<i64>, &mut Vec<bool>, usize) -> Option<i64>,
) -> Datum<'a> {
    of_type(arguments, |ty| {
        let (mut shape, mut scalable) = (ty.shape()?.to_vec(), ty.scalable_dims().to_vec());
        let dim = index(arguments, 1).filter(|&dim| dim < scalable.len())?;
        edit(&mut shape, &mut scalable, dim)?;
        vector(shape, scalable, ty.element()?)
    })
}
