//! The syntax of one parameter, which follows from its kind.

use ir::{Attr, FloatKind, Type};
use itertools::Itertools;
use ods::{Class, EnumDef, ParameterDef, ParameterKind, ParametricDef};

use super::{ParseParameter, PrintParameter};
use crate::hooks::installed;
use crate::{Delimiter, Parse, Parser, Printer};

pub(super) struct Parameter {
    pub index: usize,
    pub def: &'static ParameterDef,
    is_qualified: bool,
    hook: Option<(ParseParameter, PrintParameter)>,
}

impl Parameter {
    pub fn new(owner: &'static ParametricDef, index: usize, is_qualified: bool) -> Self {
        let def = &owner.parameters[index];
        let hooks = &installed().parametric.parameters;
        let hook = hooks.get(format!("{}.{}", owner.name, def.name).as_str()).or_else(|| hooks.get(def.class.as_str()));
        Self { index, def, is_qualified, hook: hook.copied() }
    }

    pub fn is_understood(&self) -> bool {
        self.hook.is_some() || *self.element_kind() != ParameterKind::Opaque
    }

    /// Whether an optional parameter is written here.
    pub fn is_next(&self, parser: &Parser<'_>) -> bool {
        let is_not_over = !matches!(parser.peek(), b'>' | b',' | b')' | b']' | b'}' | b':');
        match self.element_kind() {
            _ if self.hook.is_some() => is_not_over,
            ParameterKind::Bool | ParameterKind::Integer { .. } | ParameterKind::BigInteger | ParameterKind::Float => {
                parser.at_number() || matches!(parser.peek_keyword(), Some("true" | "false"))
            }
            ParameterKind::String => parser.peek() == b'"',
            ParameterKind::Enum(_) => parser.peek_keyword().is_some() || parser.peek() == b'"',
            ParameterKind::AffineMap => parser.at("("),
            ParameterKind::Type(Class::Defined(_)) | ParameterKind::Attr(Class::Defined(_)) => is_not_over,
            ParameterKind::Type(_) | ParameterKind::SelfType => parser.at_type(),
            _ => parser.at_attr() || matches!(parser.peek_keyword(), Some("array" | "distinct" | "strided")),
        }
    }

    pub fn parse(&self, parser: &mut Parser<'_>) -> Parse<Attr> {
        match self.hook {
            Some((parse, _)) => parse(parser),
            // An enum that is one parameter among others has its own wording.
            None if let ParameterKind::Enum(def) = &self.def.kind
                && self.def.name != "value" =>
            {
                let written = parser.token().trim_matches('"');
                parse(parser, &self.def.kind).map_err(|mut failure| {
                    let cases = def.keywords().format(", ");
                    failure.message = match failure.remedy {
                        Some(_) => format!("expected one of [{cases}] for {}, got: {written}", def.summary),
                        None => format!("expected keyword for {}", def.summary),
                    };
                    failure
                })
            }
            None => parse(parser, &self.def.kind),
        }
    }

    pub fn print(&self, printer: &mut Printer, value: &Attr) {
        match self.hook {
            Some((_, print)) => print(printer, value),
            // A bit enum that is one parameter among others is quoted, unless it is one case.
            None if let ParameterKind::Enum(def) = &self.def.kind
                && def.bits.as_ref().is_some_and(|bits| bits.quoted)
                && self.def.name != "value" =>
            {
                printer.keyword_or_string(&def.spell(value.as_i64().unwrap_or(0) as u64).unwrap_or_default());
            }
            None => print(printer, &self.def.kind, value, self.is_qualified),
        }
    }

    fn element_kind(&self) -> &ParameterKind {
        if let ParameterKind::List(element) = &self.def.kind { element } else { &self.def.kind }
    }
}

impl Parser<'_> {
    /// Reads a case of an enum, or a bit enum's set of cases, as keywords.
    pub fn enum_keywords(&mut self, def: &EnumDef) -> Parse<u64> {
        let mut all = 0;
        loop {
            let start = self.offset();
            let keyword = self.optional_keyword_or_string()?;
            let keyword = keyword.ok_or_else(|| self.error_here("expected valid keyword or string"))?;
            all |= def.parse(&keyword).ok_or_else(|| {
                let message = format!("expected {} to be one of: {}", def.qualified_name, def.keywords().join(", "));
                self.error_from(start, message).one_of(def.keywords())
            })?;
            if !def.bits.as_ref().is_some_and(|bits| self.eat(bits.separator.trim())) {
                return Ok(all);
            }
        }
    }
}

impl Printer {
    /// Writes a case of an enum, or a bit enum's set of cases.
    pub fn enum_keywords(&mut self, def: &EnumDef, value: u64) {
        let spelling = def.spell(value).unwrap_or_default();
        if def.bits.is_some() { self.text(&spelling) } else { self.keyword_or_string(&spelling) }
    }
}

fn parse(parser: &mut Parser<'_>, kind: &ParameterKind) -> Parse<Attr> {
    Ok(match kind {
        ParameterKind::Bool => Attr::bool(parser.integer_of(1)? != 0),
        ParameterKind::Integer { width, signed } => {
            let unused = 64 - (*width).clamp(1, 64);
            let top = parser.integer_of(*width)? << unused;
            Attr::i64(if *signed { top >> unused } else { (top as u64 >> unused) as i64 })
        }
        ParameterKind::BigInteger => {
            let value = parser.optional_big_integer()?.ok_or_else(|| parser.error_here("expected integer value"))?;
            let ty = Type::int(value.width());
            Attr::integer(value, ty)
        }
        ParameterKind::Float => Attr::float(parser.float(FloatKind::F64)?),
        ParameterKind::String => {
            Attr::string(parser.optional_bytes()?.ok_or_else(|| parser.error_here("expected string"))?)
        }
        ParameterKind::Enum(def) => Attr::i64(parser.enum_keywords(def)? as i64),
        ParameterKind::AffineMap => Attr::affine_map(parser.affine_map()?),
        ParameterKind::Type(class) => Attr::of_type(parser.type_of_class(class)?),
        ParameterKind::SelfType => Attr::of_type(parser.ty()?),
        ParameterKind::Attr(Class::Defined(name)) => parser.stripped_attr(name)?,
        ParameterKind::Attr(class) => match dense_array_element(class).filter(|_| parser.at("[")) {
            Some(element) => parser.stripped_dense_array(element)?,
            None => parser.attr_of_kind(|attr| class.admits_attr(attr))?,
        },
        ParameterKind::List(element) => Attr::array(parser.list(Delimiter::None, |parser| parse(parser, element))?),
        ParameterKind::Opaque => parser.attr()?,
    })
}

fn print(printer: &mut Printer, kind: &ParameterKind, value: &Attr, is_qualified: bool) {
    let number = value.as_i64().unwrap_or_default();
    match kind {
        ParameterKind::Integer { signed: false, .. } => printer.integer(number as u64),
        ParameterKind::Integer { .. } | ParameterKind::BigInteger | ParameterKind::Float => {
            printer.attr_without_type(value)
        }
        ParameterKind::Enum(def) => printer.enum_keywords(def, number as u64),
        ParameterKind::AffineMap => printer.list(value.as_affine_map(), |printer, map| write!(printer, "{map}")),
        ParameterKind::Type(Class::Defined(_)) if !is_qualified => {
            printer.list(value.as_type(), Printer::stripped_type)
        }
        ParameterKind::Attr(class)
            if !is_qualified && (matches!(class, Class::Defined(_)) || dense_array_element(class).is_some()) =>
        {
            printer.stripped_attr(value);
        }
        ParameterKind::List(element) => {
            printer.list(value.as_array().unwrap_or_default(), |printer, value| {
                print(printer, element, value, is_qualified)
            });
        }
        _ => printer.attr(value),
    }
}

fn dense_array_element(class: &Class) -> Option<Type> {
    let Class::Named(name) = class else { return None };
    match name.strip_prefix("Dense")?.strip_suffix("ArrayAttr")? {
        "Bool" => Some(Type::int(1)),
        "F32" => Some(Type::float(FloatKind::F32)),
        "F64" => Some(Type::float(FloatKind::F64)),
        integer => integer.strip_prefix('I')?.parse().ok().map(Type::int),
    }
}
