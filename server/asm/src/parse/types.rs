//! Builtin types.

use std::cell::RefCell;
use std::fmt::Display;

use ir::{Attr, AttrKind, Code, DYNAMIC, Failure, FloatKind, Signedness, Type, TypeKind};
use rustc_hash::FxHashMap;

use super::{Parse, Parser};

const COMMON_KEYWORDS: [&str; 11] =
    ["tensor", "memref", "vector", "complex", "tuple", "index", "none", "bf16", "f16", "f32", "f64"];
const MAX_INTEGER_WIDTH: u32 = (1 << 24) - 1;
const MAX_CACHED_LENGTH: usize = 400;
const MAX_CACHED_TYPES: usize = 1 << 14;

/// The types that this thread has read, by their text.
#[derive(Default)]
struct TypeCache {
    /// The registry's address and whether unregistered dialects are allowed.
    environment: (usize, bool),
    types: FxHashMap<Box<[u8]>, Type>,
}

thread_local! {
    static CACHE: RefCell<TypeCache> = RefCell::default();
}

impl Parser<'_> {
    /// Reads a type.
    pub fn ty(&mut self) -> Parse<Type> {
        let start = self.position;
        let name_end = match self.peek() {
            b'(' => {
                let (inputs, results) = self.nested(Self::function_signature)?;
                return Ok(Type::function(inputs, results));
            }
            b'!' => self.suffix_id_end(start + 1),
            _ => start + self.peek_keyword().map_or(0, str::len),
        };
        let common = match &self.text.as_bytes()[start..name_end] {
            b"f32" => Type::float(FloatKind::F32),
            b"index" => Type::index(),
            b"i32" => Type::int(32),
            b"i64" => Type::int(64),
            b"i1" => Type::int(1),
            _ => return self.cached_type(name_end),
        };
        self.advance_to(name_end);
        Ok(common)
    }

    /// Whether a type is next.
    pub fn at_type(&self) -> bool {
        matches!(self.peek(), b'(' | b'!')
            || self.peek_keyword().is_some_and(|keyword| {
                matches!(keyword, "tensor" | "memref" | "vector" | "index" | "complex" | "tuple" | "none")
                    || integer_keyword(keyword).is_some()
                    || FloatKind::from_keyword(keyword).is_some()
            })
    }

    /// Reads a type if one is next.
    pub fn optional_type(&mut self) -> Parse<Option<Type>> {
        self.at_type().then(|| self.ty()).transpose()
    }

    /// Reads a type that `accept` holds for. `kind` names such types, as in `builtin.memref`, or is empty.
    pub fn type_of_kind(&mut self, kind: &str, accept: impl FnOnce(Type) -> bool) -> Parse<Type> {
        let start = self.position;
        let ty = self.ty()?;
        if accept(ty) { Ok(ty) } else { Err(self.wrong_type_kind(start, kind, ty)) }
    }

    /// Reads a type of a class, without its prefix if the class is one dialect type.
    pub fn type_of_class(&mut self, class: &ods::Class) -> Parse<Type> {
        match class {
            ods::Class::Any => self.ty(),
            ods::Class::Defined(name) => self.stripped_type(name),
            ods::Class::Named(name) => self.type_of_kind(builtin_kind(name), |ty| class.admits_type(ty)),
        }
    }

    /// The error for the type `found` since `start`, where one of `kind` is needed. `kind` may be empty.
    #[cold]
    pub fn wrong_type_kind(&self, start: usize, kind: &str, found: Type) -> Failure {
        let failure = match kind {
            "" => self.error_from(start, "invalid kind of type specified"),
            _ => self.error_from(
                start,
                format_args!("invalid kind of type specified: expected {kind}, but found '{found}'"),
            ),
        };
        if found.is_unknown() { failure.silenced() } else { failure }
    }

    /// Reads `4x?x`: the dimensions before an element type, each with its `x`.
    pub fn dimensions(&mut self) -> Parse<Vec<i64>> {
        let mut shape = Vec::new();
        while let Some(size) = self.optional_dimension()? {
            shape.push(size);
            self.dimension_separator()?;
        }
        Ok(shape)
    }

    /// Reads `4x?`: dimensions without a last `x`. There may be none.
    pub fn bare_dimensions(&mut self) -> Parse<Vec<i64>> {
        let mut shape = Vec::from_iter(self.optional_dimension()?);
        while !shape.is_empty() && self.peek() == b'x' {
            self.dimension_separator()?;
            shape.push(self.optional_dimension()?.ok_or_else(|| self.unexpected("invalid dimension"))?);
        }
        Ok(shape)
    }

    /// Consumes the `x` after a dimension.
    pub fn dimension_separator(&mut self) -> Parse {
        self.expect_or("x", "expected 'x' in dimension list")
    }

    fn optional_dimension(&mut self) -> Parse<Option<i64>> {
        if self.eat("?") {
            return Ok(Some(DYNAMIC));
        }
        self.at_integer().then(|| self.static_dimension()).transpose()
    }

    /// `0xf32` begins with the dimension 0, not with a hexadecimal number.
    fn static_dimension(&mut self) -> Parse<i64> {
        let end = self.skip(self.position, |byte| byte.is_ascii_digit());
        let size = self.text[self.position..end].parse().map_err(|_| self.unexpected("invalid dimension"))?;
        self.advance_to(end);
        Ok(size)
    }

    fn cached_type(&mut self, name_end: usize) -> Parse<Type> {
        let environment = (std::ptr::from_ref(self.environment.registry).addr(), self.environment.allow_unregistered);
        let (text, start) = (self.text.as_bytes(), self.position);
        let cached = |end: usize| {
            let ty = CACHE.with_borrow(|cache| {
                cache.types.get(&text[start..end]).copied().filter(|_| cache.environment == environment)
            });
            Some((ty?, end))
        };
        // Most types end at their first `>`, which is quicker to find than the matching one.
        let parameters = &text[name_end..text.len().min(name_end + MAX_CACHED_LENGTH)];
        let first_end = parameters.starts_with(b"<").then(|| memchr::memchr(b'>', parameters)).flatten();
        let known = first_end.and_then(|at| cached(name_end + at + 1)).or_else(|| cached(self.type_end(name_end)?));
        if let Some((ty, end)) = known {
            self.advance_to(end);
            return Ok(ty);
        }
        let Some(end) = self.type_end(name_end) else { return self.nested(Self::uncached_type) };
        let contextual_reads = self.contextual_reads;
        let ty = self.nested(Self::uncached_type)?;
        if self.last_end == end && self.contextual_reads == contextual_reads {
            CACHE.with_borrow_mut(|cache| {
                if cache.environment != environment || cache.types.len() >= MAX_CACHED_TYPES {
                    *cache = TypeCache { environment, types: FxHashMap::default() };
                }
                cache.types.insert(text[start..end].into(), ty);
            });
        }
        Ok(ty)
    }

    /// A guess at where a type ends. A wrong one only misses the cache, since keys are whole types.
    fn type_end(&self, name_end: usize) -> Option<usize> {
        if self.byte(name_end) != b'<' {
            return Some(name_end);
        }
        let mut depth = 0;
        let body = self.text.as_bytes()[name_end..].iter().take(MAX_CACHED_LENGTH);
        for (index, &byte) in body.enumerate() {
            if byte == b'<' {
                depth += 1;
            } else if byte == b'>' && self.byte(name_end + index - 1) != b'-' {
                depth -= 1;
                if depth == 0 {
                    return Some(name_end + index + 1);
                }
            }
        }
        None
    }

    fn uncached_type(&mut self) -> Parse<Type> {
        if self.peek() == b'!' {
            return self.dialect_type();
        }
        if !self.at_type() {
            let failure = self.wrong_token("expected non-function type");
            let is_at_word = self.peek_keyword().is_some() && failure.fault == ir::Fault::Span(self.token_span());
            return Err(if is_at_word { failure.one_of(COMMON_KEYWORDS) } else { failure });
        }
        let (start, keyword) = (self.position, self.token());
        if let Some((digits, signedness)) = integer_keyword(keyword) {
            let width: u32 = digits.parse().map_err(|_| self.unexpected("invalid integer width"))?;
            if width > MAX_INTEGER_WIDTH {
                return Err(self.unexpected(format_args!("integer bitwidth is limited to {MAX_INTEGER_WIDTH} bits")));
            }
            self.skip_token();
            return Ok(Type::integer(width, signedness));
        }
        self.skip_token();
        let read = match keyword {
            "tensor" => Self::tensor_body,
            "memref" => Self::memref_body,
            "vector" => Self::vector_body,
            "complex" => Self::complex_body,
            "tuple" => Self::tuple_body,
            "index" => return Ok(Type::index()),
            _ => return Ok(FloatKind::from_keyword(keyword).map_or_else(Type::none, Type::float)),
        };
        self.expect_or("<", format_args!("expected '<' in {keyword} type"))?;
        let ty = read(self, start)?;
        Ok(if ty.element().is_some_and(Type::is_unknown) { Type::unknown() } else { ty })
    }

    /// The dimensions, or `None` for `*x`.
    fn optional_rank(&mut self) -> Parse<Option<Vec<i64>>> {
        if self.eat("*") { self.dimension_separator().map(|()| None) } else { self.dimensions().map(Some) }
    }

    fn element_type(&mut self, accept: fn(Type) -> bool, message: &str) -> Parse<Type> {
        let start = self.position;
        let element = self.ty()?;
        if element.is_opaque() || accept(element) { Ok(element) } else { Err(self.invalid_type(start, message)) }
    }

    fn invalid_type(&self, start: usize, message: impl Display) -> Failure {
        Failure::syntax(self.span_from(start), message).code(Code::InvalidType)
    }

    fn tensor_body(&mut self, start: usize) -> Parse<Type> {
        let shape = self.optional_rank()?;
        let is_element =
            |ty: Type| is_scalar(ty) || ty.complex_element().is_some() || ty.is_vector() || ty.as_dialect().is_some();
        let element = self.element_type(is_element, "invalid tensor element type")?;
        let encoding_start = self.position;
        let encoding = if self.eat(",") { self.optional_attr()? } else { None };
        self.expect_or(">", "expected '>' in tensor type")?;
        let Some(shape) = shape else {
            return match encoding {
                Some(_) => Err(self.invalid_type(encoding_start, "cannot apply encoding to unranked tensor")),
                None => Ok(Type::unranked_tensor(element)),
            };
        };
        let ty = Type::new(TypeKind::Tensor { shape: shape.into(), element, encoding });
        ods::verify_type(ty).map_err(|failure| failure.at(ir::Fault::Span(self.span_from(start))))?;
        Ok(ty)
    }

    fn memref_body(&mut self, start: usize) -> Parse<Type> {
        let shape = self.optional_rank()?;
        let is_element = |ty: Type| {
            is_scalar(ty)
                || ty.complex_element().is_some()
                || ty.is_vector()
                || ty.is_memref()
                || ods::type_implements(ty, "MemRefElementTypeInterface")
        };
        let element = self.element_type(is_element, "invalid memref element type")?;
        let (mut layout, mut memory_space) = (None, None);
        if !self.eat(">") {
            self.expect_or(",", "expected ',' or '>' in memref type")?;
            if self.at(">") {
                return Err(self.wrong_token("expected list element"));
            }
            super::Delimiter::None.each(self, "", |parser| {
                let start = parser.position;
                let attr = parser.attr()?;
                // An attribute without a definition is a layout if something follows it.
                let is_layout = is_layout(&attr) || (attr.is_opaque() && parser.at(","));
                let problem = match (is_layout, &memory_space) {
                    (true, _) if shape.is_none() => "cannot have affine map for unranked memref type",
                    (true, Some(_)) => "expected memory space to be last in memref type",
                    (false, Some(_)) => "multiple memory spaces specified in memref type",
                    (_, None) => {
                        *(if is_layout { &mut layout } else { &mut memory_space }) = Some(attr);
                        return Ok(());
                    }
                };
                Err(parser.invalid_type(start, problem))
            })?;
            self.expect_or(">", "expected ',' or '>'")?;
        }
        check_memref(shape.as_deref(), layout.as_ref(), memory_space.as_ref())
            .map_err(|message| self.invalid_type(start, message))?;
        Ok(match shape {
            Some(shape) => Type::memref(&shape, element, layout, memory_space),
            None => Type::new(TypeKind::UnrankedMemRef {
                element,
                memory_space: memory_space.filter(|space| space.as_i64() != Some(0)),
            }),
        })
    }

    fn vector_body(&mut self, start: usize) -> Parse<Type> {
        let (mut shape, mut scalable) = (Vec::new(), Vec::new());
        while self.at_integer() || self.at("[") {
            let is_scalable = self.eat("[");
            shape.push(self.static_dimension()?);
            scalable.push(is_scalable);
            if is_scalable {
                self.expect_or("]", "missing ']' closing scalable dimension")?;
            }
            self.dimension_separator()?;
        }
        let element = self.ty()?;
        self.expect_or(">", "expected '>' in vector type")?;
        if !(is_scalar(element) || element.is_opaque() || ods::type_implements(element, "VectorElementTypeInterface")) {
            return Err(self.invalid_type(start, "failed to verify 'elementType': VectorElementTypeInterface instance"));
        }
        if shape.contains(&0) {
            let sizes = itertools::join(&shape, ", ");
            return Err(self
                .invalid_type(start, format_args!("vector types must have positive constant sizes but got {sizes}")));
        }
        Ok(Type::new(TypeKind::Vector { shape: shape.into(), scalable: scalable.into(), element }))
    }

    fn complex_body(&mut self, _start: usize) -> Parse<Type> {
        let element = self.element_type(|ty| is_scalar(ty) && !ty.is_index(), "invalid element type for complex")?;
        self.expect_or(">", "expected '>' in complex type")?;
        Ok(Type::new(TypeKind::Complex(element)))
    }

    fn tuple_body(&mut self, _start: usize) -> Parse<Type> {
        let elements = if self.at(">") { Box::default() } else { self.type_list()?.into_boxed_slice() };
        self.expect_or(">", "expected '>' in tuple type")?;
        Ok(Type::new(TypeKind::Tuple(elements)))
    }
}

/// How diagnostics name a class of types; empty for one that is no single type.
fn builtin_kind(class: &str) -> &'static str {
    match class {
        "IntegerType" => "builtin.integer",
        "IndexType" => "builtin.index",
        "ComplexType" => "builtin.complex",
        "FunctionType" => "builtin.function",
        "TupleType" => "builtin.tuple",
        "VectorType" => "builtin.vector",
        "RankedTensorType" => "builtin.tensor",
        "UnrankedTensorType" => "builtin.unranked_tensor",
        "MemRefType" => "builtin.memref",
        "UnrankedMemRefType" => "builtin.unranked_memref",
        _ => "",
    }
}

pub(crate) fn integer_keyword(keyword: &str) -> Option<(&str, Signedness)> {
    let (digits, signedness) = match keyword.as_bytes() {
        [b'i', ..] => (&keyword[1..], Signedness::Signless),
        [b's', b'i', ..] => (&keyword[2..], Signedness::Signed),
        [b'u', b'i', ..] => (&keyword[2..], Signedness::Unsigned),
        _ => return None,
    };
    (!digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())).then_some((digits, signedness))
}

/// Whether this may be a dialect's own type of numbers, whose literals only that dialect understands.
pub(super) fn is_foreign_number(ty: Type) -> bool {
    matches!(ty.kind(), TypeKind::Opaque(_)) || ods::type_implements(ty, "FloatType")
}

fn is_scalar(ty: Type) -> bool {
    ty.is_int_or_float() || ty.is_index() || is_foreign_number(ty)
}

fn is_layout(attr: &Attr) -> bool {
    matches!(attr.kind(), AttrKind::AffineMap(_) | AttrKind::Strided { .. })
        || ods::attr_implements(attr, "MemRefLayoutAttrInterface")
}

fn check_memref(shape: Option<&[i64]>, layout: Option<&Attr>, memory_space: Option<&Attr>) -> Result<(), String> {
    let rank = shape.map_or(0, <[i64]>::len);
    match layout.map(Attr::kind) {
        Some(AttrKind::AffineMap(map)) if map.num_dims() != rank => {
            return Err(format!("memref layout mismatch between rank and affine map: {rank} != {}", map.num_dims()));
        }
        Some(AttrKind::Strided { strides, .. }) if strides.len() != rank => {
            return Err("expected the number of strides to match the rank".into());
        }
        _ => {}
    }
    use AttrKind::{Dialect, Dictionary, Integer, Opaque};
    match memory_space.map(Attr::kind) {
        None | Some(Integer(..) | AttrKind::String(..) | Dictionary(_) | Dialect(_) | Opaque(..)) => Ok(()),
        Some(_) => Err("unsupported memory space Attribute".into()),
    }
}
