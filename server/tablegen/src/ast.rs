//! TableGen programs, with every name resolved.

use std::{fmt::Display, path::Path, sync::Arc};

use crate::{Position, Value};

pub type Symbol = Arc<str>;
pub type Fallible<T> = Result<T, Box<Fault>>;

/// A place in one of the files that were read.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct At {
    pub file: u32,
    pub line: u32,
    pub column: u32,
}

pub struct Fault {
    pub message: String,
    pub at: At,
    pub within: Option<At>,
    pub missing_include: Option<String>,
    /// Whether a value is only lacking, which a `field` may put up with.
    pub is_unresolved: bool,
}

pub struct Program {
    pub classes: Vec<Class>,
    pub multiclasses: Vec<Multiclass>,
    pub statements: Vec<Statement>,
}

/// One declaration of a template argument, a local `defvar`, or an iteration variable.
#[derive(Clone, Copy, PartialEq)]
pub struct Variable(pub u32);

#[derive(Clone, PartialEq)]
pub enum Type {
    Bit,
    Int,
    String,
    Dag,
    Bits(usize),
    List(Arc<Type>),
    Class(Symbol),
}

pub struct Class {
    pub name: Symbol,
    pub parameters: Vec<Parameter>,
    pub body: Vec<Member>,
}

pub struct Multiclass {
    /// Holds `NAME`.
    pub prefix: Variable,
    pub parameters: Vec<Parameter>,
    pub body: Vec<Statement>,
}

pub struct Parameter {
    pub name: Symbol,
    pub variable: Variable,
    pub ty: Type,
    pub default: Option<Expr>,
}

/// A class or a multiclass with its arguments, one for each parameter.
pub struct Reference {
    pub at: At,
    pub index: usize,
    pub arguments: Vec<Option<Expr>>,
}

/// One step in making a record, in the order in which the steps take effect.
pub enum Member {
    Inherit(Reference),
    Field { name: Symbol, ty: Type, value: Expr, may_be_unresolved: bool },
    Let(Arc<Let>),
    Variable(Variable, Expr),
    Assert(Expr, Expr),
}

pub struct Let {
    pub at: At,
    pub name: Symbol,
    /// The bits that it sets, if not the whole field.
    pub bits: Option<Vec<Piece>>,
    pub value: Expr,
}

pub enum Statement {
    Def {
        at: At,
        name: Option<Expr>,
        body: Vec<Member>,
    },
    /// `additions` apply to each record that the multiclasses make.
    Defm {
        at: At,
        name: Expr,
        multiclasses: Vec<Reference>,
        additions: Vec<Member>,
    },
    Defset {
        at: At,
        name: Symbol,
        element: Type,
        body: Vec<Statement>,
    },
    Global {
        name: Symbol,
        value: Expr,
    },
    Variable(Variable, Expr),
    Foreach(Variable, Expr, Vec<Statement>),
    If(Expr, Vec<Statement>, Vec<Statement>),
    /// The statements of a `let`, whose variables end with it.
    Group(Vec<Statement>),
    Assert(Expr, Expr),
}

pub struct Expr {
    pub at: At,
    pub kind: ExprKind,
}

pub enum ExprKind {
    Constant(Value),
    Variable(Variable),
    /// A field of the record that is being made.
    Field(Symbol),
    /// The name of the record that is being made.
    OwnName,
    /// A name that no record has yet.
    FreshName,
    Global(Symbol),
    /// An unknown name where names are spelled bare. In a list it means a global.
    Word(Symbol),
    List(Vec<Expr>),
    /// Most significant first.
    Bits(Vec<Expr>),
    /// The operator and the arguments.
    Dag(Vec<(Expr, Option<Symbol>)>),
    Instance(Reference),
    Access(Box<Expr>, Symbol),
    Element(Box<Expr>, Box<Expr>),
    Slice(Box<Expr>, Vec<Piece>),
    BitSlice(Box<Expr>, Vec<Piece>),
    Ranges(Vec<Piece>),
    Paste(Vec<Expr>),
    Operator(Symbol, Option<Type>, Vec<Expr>),
    /// `!foreach`, `!filter` and `!foldl`: the variables, and the other arguments with the body last.
    Iteration(Symbol, Vec<Variable>, Vec<Expr>),
}

/// An index, a list of them, or an inclusive range in either direction.
pub struct Piece {
    pub first: Expr,
    pub last: Option<Expr>,
}

impl Fault {
    /// Notes the value that could not be used. If some of it is unset, the result is only unresolved.
    pub fn about(mut self: Box<Self>, value: &Value) -> Box<Fault> {
        let has_unset = |value: &Value| value.as_list().unwrap_or(std::slice::from_ref(value)).contains(&Value::Unset);
        self.is_unresolved = value.as_list().unwrap_or(std::slice::from_ref(value)).iter().any(has_unset);
        self
    }
}

impl At {
    pub fn fault(self, message: impl Display) -> Box<Fault> {
        Box::new(Fault {
            message: message.to_string(),
            at: self,
            within: None,
            missing_include: None,
            is_unresolved: false,
        })
    }

    pub fn position(self, files: &[Arc<Path>]) -> Position {
        Position { file: files[self.file as usize].clone(), line: self.line, column: self.column }
    }
}

impl Display for Type {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Type::Bit => f.write_str("bit"),
            Type::Int => f.write_str("int"),
            Type::String => f.write_str("string"),
            Type::Dag => f.write_str("dag"),
            Type::Bits(width) => write!(f, "bits<{width}>"),
            Type::List(element) => write!(f, "list<{element}>"),
            Type::Class(name) => f.write_str(name),
        }
    }
}
