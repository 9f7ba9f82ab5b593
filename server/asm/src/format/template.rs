//! An op's custom syntax as a template with holes, for completion and signature help.

use itertools::Itertools;
use ods::{Arity, AttributeDef, Class, OpDef, Spelling};

use super::{
    Compiled, Form,
    program::{Element, Group, Item, Program, Variable},
};

/// What follows the name of an op with a declarative format, without its optional parts.
///
/// The holes are `%operands`, `^successor`, `@symbol`, `$attribute`, `$type(group)` and `$body`.
pub fn template(def: &'static OpDef) -> Option<String> {
    let Form::Declared(program) = &Compiled::of(def).form else { return None };
    let mut text = String::new();
    write_elements(def, program, &program.elements, &mut text);
    Some(text.trim().to_owned())
}

/// The template of the generic form, after the op's quoted name.
pub fn generic_template(def: &OpDef) -> String {
    let part =
        |open: &str, inner: String, close: &str| if inner.is_empty() { inner } else { format!("{open}{inner}{close}") };
    format!(
        "({}){}{}{} : ({}) -> ({})",
        hole(def, Variable::Operands(Group::All)),
        part("[", hole(def, Variable::Successors(Group::All)), "]"),
        part(" <{", required_entries(def, &[]), "}>"),
        part(" (", hole(def, Variable::Regions(Group::All)), ")"),
        hole(def, Variable::OperandTypes(Group::All)),
        hole(def, Variable::ResultTypes(Group::All)),
    )
}

fn write_elements(def: &OpDef, program: &Program, elements: &[Element], text: &mut String) {
    for element in elements {
        let (space, piece) = match element {
            Element::Literal(literal) => (literal.space, literal.text.to_owned()),
            Element::Space | Element::Newline => (false, " ".to_owned()),
            Element::Item { space, item } => (*space, item_template(def, item)),
            Element::AttrDict { keyword } => {
                let entries = required_entries(def, &program.elided);
                let keyword = if *keyword { "attributes " } else { "" };
                (true, if entries.is_empty() { entries } else { format!("{keyword}{{{entries}}}") })
            }
            // An op such as `return` would have nothing to show without its one optional group.
            Element::Optional(group)
                if def.operands.len() == 1 && group.anchor.contains(&Variable::Operands(Group::at(0))) =>
            {
                write_elements(def, program, if group.inverted { &group.otherwise } else { &group.then }, text);
                continue;
            }
            Element::Optional(_) | Element::Clauses(_) | Element::PropDict => continue,
        };
        if space && !piece.is_empty() && !text.ends_with(' ') {
            text.push(' ');
        }
        text.push_str(&piece);
    }
}

fn item_template(def: &OpDef, item: &Item) -> String {
    match item {
        Item::Variable { variable, .. } => hole(def, *variable),
        Item::FunctionalType { inputs, results } if def.results.len() == 1 => {
            format!("({}) -> {}", hole(def, *inputs), hole(def, *results))
        }
        Item::FunctionalType { inputs, results } => format!("({}) -> ({})", hole(def, *inputs), hole(def, *results)),
        // Only its code knows a directive's syntax. Operands beside an attribute are mostly a list of indices.
        Item::Custom { arguments, .. } => match arguments[..] {
            [operands @ Variable::Operands(_), Variable::Attribute(_), ..] => format!("[{}]", hole(def, operands)),
            [first, ..] => hole(def, first),
            [] => String::new(),
        },
    }
}

fn hole(def: &OpDef, variable: Variable) -> String {
    fn each<T>(groups: &[T], group: Group, write: impl Fn(&T) -> String) -> String {
        let chosen = groups.iter().enumerate().filter(|(index, _)| group.index().is_none_or(|own| own == *index));
        chosen.map(|(_, group)| write(group)).join(", ")
    }
    let is_needed = |group: &ods::ValueDef| group.arity != Arity::Optional;
    let operands: Vec<_> = def.operands.iter().filter(|group| is_needed(group)).cloned().collect();
    let operands = |group: Group| if group == Group::All { &operands } else { &def.operands };
    let named =
        |name: &str, fallback: &'static str| if name.is_empty() { fallback.to_owned() } else { name.to_owned() };
    match variable {
        Variable::Attribute(index) => attribute_hole(&def.attributes[index]),
        Variable::Operands(group) => {
            each(operands(group), group, |group| format!("%{}", named(&group.name, "operand")))
        }
        Variable::OperandTypes(group) => {
            each(operands(group), group, |group| format!("$type({})", named(&group.name, "operand")))
        }
        Variable::ResultTypes(group) => {
            each(&def.results, group, |group| format!("$type({})", named(&group.name, "result")))
        }
        Variable::Regions(group) => each(&def.regions, group, |_| "{$body}".to_owned()),
        Variable::Successors(group) => each(&def.successors, group, |successor| format!("^{}", successor.name)),
        Variable::Dictionary | Variable::Text(_) => String::new(),
    }
}

fn attribute_hole(attribute: &AttributeDef) -> String {
    let name = attribute.name;
    match (&attribute.spelling, &attribute.class) {
        (Spelling::SymbolName, _) => format!("@{name}"),
        (_, Class::Named(class)) if class.ends_with("SymbolRefAttr") => format!("@{name}"),
        (Spelling::DenseArray(_), _) => format!("[${name}]"),
        (Spelling::Stripped(_), _) => format!("<${name}>"),
        _ => format!("${name}"),
    }
}

/// `name = $name, …` for the attributes that the op cannot do without.
fn required_entries(def: &OpDef, spelled: &[ir::Name]) -> String {
    let required = def.attributes.iter().filter(|attribute| !attribute.optional && attribute.default.is_none());
    required
        .map(|attribute| attribute.name)
        .filter(|name| !spelled.contains(name))
        .map(|name| format!("{name} = ${name}"))
        .join(", ")
}
