//! An op's `assemblyFormat`, compiled for reading and printing.

use ir::Name;
use ods::{Part, Term};

use super::hooks::Directive;

/// The steps that read or print one kind of op.
pub(super) struct Program {
    pub elements: Vec<Element>,
    /// Attributes that the format spells, which its dictionaries therefore leave out.
    pub elided: Vec<Name>,
    pub has_prop_dict: bool,
    /// Whether `operands` reads all operands as one list.
    pub reads_all_operands: bool,
    pub operand_types: Typing,
    pub result_types: Typing,
    /// The terminator that the regions may leave out.
    pub terminator: Option<&'static str>,
    /// Whether a region always has a block.
    pub single_block: bool,
}

/// One step of a format. `space` says whether a space is printed before it.
pub(super) enum Element {
    Literal(Literal),
    Space,
    Newline,
    Item {
        space: bool,
        item: Item,
    },
    AttrDict {
        keyword: bool,
    },
    PropDict,
    Optional(Box<Optional>),
    /// `oilist`: clauses in any order, each at most once.
    Clauses(Vec<Clause>),
}

#[derive(Clone, Copy)]
pub(super) struct Literal {
    pub space: bool,
    pub text: &'static str,
    pub is_keyword: bool,
}

/// An element that stands for a part of the op.
#[derive(Clone)]
pub(super) enum Item {
    Variable { variable: Variable, qualified: bool },
    FunctionalType { inputs: Variable, results: Variable },
    Custom { directive: &'static Directive, arguments: Vec<Variable> },
}

/// A part of the op, as a format or the argument of a `custom` directive names it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Variable {
    Attribute(usize),
    Operands(Group),
    OperandTypes(Group),
    /// Results have only their types to show.
    ResultTypes(Group),
    Regions(Group),
    Successors(Group),
    Dictionary,
    /// A string, passed to a directive as it is.
    Text(&'static str),
}

/// A declared group by its position, or all of them as one list.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Group {
    At(u16),
    All,
}

/// `( … ) : ( … )?`.
pub(super) struct Optional {
    pub then: Vec<Element>,
    pub otherwise: Vec<Element>,
    /// The parts whose presence decides which branch is printed.
    pub anchor: Vec<Variable>,
    /// Whether the anchor is in `otherwise`.
    pub inverted: bool,
    /// A unit attribute that the anchor's branch implies, without spelling it.
    pub implied: Option<usize>,
}

pub(super) struct Clause {
    pub keyword: Literal,
    pub elements: Vec<Element>,
    pub variables: Vec<Variable>,
    /// A unit attribute that the keyword implies.
    pub implied: Option<usize>,
}

/// Where the types of all operands, or of all results, come from.
pub(super) enum Typing {
    /// `type(operands)` or `type(results)`.
    OneList,
    ByGroup(Vec<TypeSource>),
    Inferred,
}

/// Where the types of one group come from.
#[derive(Clone, Copy)]
pub(super) enum TypeSource {
    Written,
    Buildable,
    Derived(Part, Option<&'static Term>),
    Unknown,
}

/// Where the operand group or attribute called `name` stands among a directive's arguments.
pub(super) fn position_of(def: &ods::OpDef, arguments: &[Variable], name: &str) -> Option<usize> {
    let wanted = match def.part(name)? {
        Part::Operand(index) => Variable::Operands(Group::at(index)),
        Part::Attribute(index) => Variable::Attribute(index),
        Part::Result(index) => Variable::ResultTypes(Group::at(index)),
    };
    arguments.iter().position(|&argument| argument == wanted)
}

impl Group {
    pub fn at(index: usize) -> Group {
        Group::At(index as u16)
    }

    pub fn index(self) -> Option<usize> {
        if let Group::At(index) = self { Some(index.into()) } else { None }
    }

    /// The definition of the group, unless it is all of them.
    #[inline]
    pub fn of<T>(self, defs: &[T]) -> Option<&T> {
        defs.get(self.index()?)
    }
}

impl Element {
    /// Appends the parts of the op that this element spells.
    pub fn variables(&self, found: &mut Vec<Variable>) {
        match self {
            Element::Item { item: Item::Variable { variable, .. }, .. } => found.push(*variable),
            Element::Item { item: Item::FunctionalType { inputs, results }, .. } => found.extend([inputs, results]),
            Element::Item { item: Item::Custom { arguments, .. }, .. } => found.extend(arguments),
            Element::Optional(group) => {
                found.extend(group.implied.map(Variable::Attribute));
                group.then.iter().chain(&group.otherwise).for_each(|element| element.variables(found));
            }
            Element::Clauses(clauses) => found.extend(clauses.iter().flat_map(|clause| &clause.variables)),
            _ => {}
        }
    }
}
