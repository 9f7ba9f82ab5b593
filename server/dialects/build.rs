//! Generates a typed view of each op, and a Rust enum of each enum, for the dialects that have hand-written code.

use std::{env, fs, io, path::Path};

use heck::{ToShoutySnakeCase, ToSnakeCase, ToUpperCamelCase};
use ods::{Arity, AttributeDef, Class, DialectDef, EnumDef, OpDef, Registry, Spelling, ValueDef};

const DIALECTS: &str = "affine arith bufferization builtin cf complex func gpu index linalg llvm math memref quant \
                        scf shape tensor tosa ub vector";
const KEYWORDS: &str = "as async break const continue do else enum false final fn for if impl in let loop match mod \
                        move ref return static struct trait true type unsafe use where while yield";

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    let dialects = DIALECTS.split_whitespace().filter_map(|name| Registry::builtin().dialect(name));
    let path = Path::new(&env::var_os("OUT_DIR").unwrap_or_default()).join("views.rs");
    fs::write(path, dialects.map(module).collect::<String>())
}

fn module(dialect: &'static DialectDef) -> String {
    let enums: String = dialect.enum_defs().map(|def| enumeration(&enum_name(dialect, def), def)).collect();
    let views: String = dialect.ops().map(|op| view(dialect, op)).collect();
    format!("/// Views of the `{0}` dialect.\npub mod {0} {{\n{enums}{views}}}\n", dialect.name)
}

fn view_name(op: &OpDef) -> String {
    let name = op.class.strip_suffix("Op").unwrap_or(&op.class);
    if name.starts_with(char::is_lowercase) { name.to_upper_camel_case() } else { name.replace('_', "") }
}

fn enum_name(dialect: &DialectDef, def: &EnumDef) -> String {
    let name = def.name.replace('_', "");
    if dialect.ops().any(|op| view_name(op) == name) { format!("{name}Kind") } else { name }
}

fn enumeration(name: &str, def: &EnumDef) -> String {
    let lines = |line: &dyn Fn(String, &ods::EnumCase) -> String| -> String {
        def.cases.iter().map(|case| line(case.symbol.to_upper_camel_case(), case)).collect()
    };
    if def.bits.is_some() {
        let bits = lines(&|_, case| {
            format!("pub const {}: i64 = {};\n", case.symbol.to_shouty_snake_case(), case.value as i64)
        });
        return format!("/// The bits of a set.\npub struct {name};\nimpl {name} {{\n{bits}}}\n");
    }
    let variants = lines(&|variant, case| format!("{variant} = {},\n", case.value as i64));
    let all = lines(&|variant, _| format!("Self::{variant},"));
    let keywords = lines(&|variant, case| format!("Self::{variant} => {:?},\n", case.keyword));
    format!(
        "#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]\npub enum {name} {{\n#[default]\n{variants}}}\n\
         impl {name} {{\npub const ALL: &[Self] = &[{all}];\n\
         #[inline] pub fn of(attr: &ir::Attr) -> Option<Self> {{\n\
         let value = attr.as_enum()?; Self::ALL.iter().copied().find(|&case| case as i64 == value) }}\n\
         #[inline] pub fn keyword(self) -> &'static str {{ match self {{\n{keywords}}} }}\n}}\n"
    )
}

fn view(dialect: &'static DialectDef, op: &OpDef) -> String {
    let mut methods = values(&op.operands, "operand");
    methods.extend(values(&op.results, "result"));
    methods.extend(op.attributes.iter().map(|def| attribute(dialect, def)));
    for (index, region) in op.regions.iter().enumerate().take_while(|(_, region)| !region.variadic) {
        methods.push(method(&region.name, "ir::Region<'a>", &format!("self.0.region({index})")));
    }
    for (index, successor) in op.successors.iter().enumerate().take_while(|(_, successor)| !successor.variadic) {
        methods.push(method(&successor.name, "ir::Block<'a>", &format!("self.0.successor({index})")));
    }
    let name = view_name(op);
    format!("view!({name}, {:?});\nimpl<'a> {name}<'a> {{\n{}}}\n", op.name, methods.concat())
}

fn method(name: &str, ty: &str, body: &str) -> String {
    let name = name.to_snake_case();
    let suffix = if name == "cast" || KEYWORDS.split_whitespace().any(|keyword| keyword == name) { "_" } else { "" };
    if name.is_empty() { name } else { format!("#[inline] pub fn {name}{suffix}(self) -> {ty} {{ {body} }}\n") }
}

fn values(groups: &[ValueDef], kind: &str) -> Vec<String> {
    let accessor = |(index, group): (usize, &ValueDef)| match group.arity {
        Arity::One if groups[..index].iter().any(ValueDef::is_variable) => {
            method(&group.name, "ir::Value<'a>", &format!("self.0.{kind}(ods::{kind}_range(self.0, {index}).start)"))
        }
        Arity::One => method(&group.name, "ir::Value<'a>", &format!("self.0.{kind}({index})")),
        Arity::Optional => {
            method(&group.name, "Option<ir::Value<'a>>", &format!("ods::{kind}_group(self.0, {index}).first()"))
        }
        _ => method(&group.name, "ir::Values<'a>", &format!("ods::{kind}_group(self.0, {index})")),
    };
    groups.iter().enumerate().map(accessor).collect()
}

fn attribute(dialect: &'static DialectDef, def: &AttributeDef) -> String {
    let name = def.name.as_str();
    let enum_def = match &def.spelling {
        Spelling::Unit => return method(name, "bool", &format!("self.0.attrs().contains({name:?})")),
        Spelling::Enum(def) => Some(def),
        Spelling::Stripped(attr) => Registry::builtin().attr_def(attr).and_then(|attr| attr.wrapped_enum()),
        _ => None,
    };
    let own_enum = enum_def.filter(|def| def.bits.is_none() && dialect.enum_def(&def.name) == Some(def));
    let own_enum = own_enum.map(|def| enum_name(dialect, def)).map(|name| (format!("{name}::of"), name));
    let class = if let Class::Named(class) = &def.class { class.as_str() } else { "" };
    let (convert, ty) = match (&own_enum, class) {
        (Some((convert, name)), _) => (convert.as_str(), name.as_str()),
        _ if enum_def.is_some() => ("ir::Attr::as_enum", "i64"),
        (_, "IntegerAttr") => ("ir::Attr::as_i64", "i64"),
        (_, "BoolAttr") => ("ir::Attr::as_bool", "bool"),
        (_, "StringAttr") => ("ir::Attr::as_str", "&'a str"),
        (_, "ArrayAttr") => ("ir::Attr::as_array", "&'a [ir::Attr]"),
        (_, "DenseI16ArrayAttr" | "DenseI32ArrayAttr" | "DenseI64ArrayAttr") => ("ir::Attr::to_i64s", "Vec<i64>"),
        (_, "TypeAttr") => ("ir::Attr::as_type", "ir::Type"),
        (_, "AffineMapAttr") => ("ir::Attr::as_affine_map", "&'a ir::AffineMap"),
        (_, "IntegerSetAttr") => ("ir::Attr::as_integer_set", "&'a ir::IntegerSet"),
        _ => ("", "&'a ir::Attr"),
    };
    let value = match convert {
        "" => format!("ods::attr_or_default(self.0, {name:?})"),
        _ => format!("ods::attr_or_default(self.0, {name:?}).and_then({convert})"),
    };
    let has_default = !ty.starts_with("ir::") && !ty.starts_with("&'a ir::");
    if has_default && (!def.optional || def.default.is_some()) {
        method(name, ty, &format!("{value}.unwrap_or_default()"))
    } else if def.optional {
        method(name, &format!("Option<{ty}>"), &value)
    } else {
        method(name, ty, &format!("{value}.expect(\"a view's op is well formed\")"))
    }
}
