//! Compiles the `assemblyFormat` of a type or attribute. Spaces are decided here, as they never depend on values.

use ods::{ParameterKind, ParametricDef};

use super::parameter::Parameter;
use super::{ParseParameters, PrintParameters};
use crate::hooks::installed;

pub(super) type Format = Vec<Piece>;

pub(super) enum Piece {
    /// Printed, and not read.
    Space,
    Newline,
    Literal(&'static str),
    /// A parameter, and whether a space precedes it if it is there.
    Parameter(Parameter, bool),
    /// `params`.
    List(Vec<Parameter>),
    /// `struct(…)`, of parameters and of directives over one parameter, and whether a space precedes those that are there.
    Struct(Vec<(Parameter, Option<Custom>)>, bool),
    Custom(Custom),
    /// An optional group. Whether any of the parameters at `anchors` is there decides which branch is printed.
    Group {
        then: Format,
        otherwise: Format,
        anchors: Vec<usize>,
        is_anchor_in_then: bool,
    },
}

pub(super) struct Custom {
    pub parse: ParseParameters,
    pub print: PrintParameters,
    /// The parameter behind each argument.
    pub arguments: Vec<Option<usize>>,
    /// The parameters that are no `ref(…)`.
    outputs: Vec<usize>,
}

struct Compiler {
    def: &'static ParametricDef,
    rest: &'static str,
    wants_space: bool,
    follows_punctuation: bool,
    anchors: Vec<usize>,
}

/// `None` if the format is malformed or needs code that has no hook.
pub(super) fn compile(def: &'static ParametricDef, text: &'static str) -> Option<Format> {
    let mut compiler = Compiler { def, rest: text, wants_space: true, follows_punctuation: false, anchors: Vec::new() };
    compiler.sequence(0).filter(|_| compiler.rest.trim().is_empty())
}

impl Compiler {
    fn eat(&mut self, token: &str) -> bool {
        self.rest.trim_start().strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn expect(&mut self, token: &str) -> Option<()> {
        self.eat(token).then_some(())
    }

    fn until(&mut self, end: char) -> Option<&'static str> {
        let (text, rest) = self.rest.split_once(end)?;
        self.rest = rest;
        Some(text)
    }

    fn sequence(&mut self, depth: usize) -> Option<Format> {
        let mut pieces = Vec::new();
        while !self.rest.trim_start().is_empty() && !self.rest.trim_start().starts_with(')') {
            self.piece(&mut pieces, depth)?;
            if self.eat("^") {
                self.anchors = match pieces.last()? {
                    Piece::Parameter(parameter, _) => vec![parameter.index],
                    Piece::List(parameters) => parameters.iter().map(|parameter| parameter.index).collect(),
                    Piece::Struct(fields, _) => fields.iter().map(|(parameter, _)| parameter.index).collect(),
                    Piece::Custom(custom) => custom.outputs.clone(),
                    _ => return None,
                };
            }
        }
        Some(pieces)
    }

    fn piece(&mut self, pieces: &mut Format, depth: usize) -> Option<()> {
        let piece = if self.eat("`") {
            let literal = self.until('`')?;
            let Some(piece) = self.literal(pieces, literal) else { return Some(()) };
            piece
        } else if self.eat("(") {
            self.group(depth)?
        } else if self.eat("params") {
            self.value_space();
            Piece::List(self.all_parameters()?)
        } else if self.eat("struct") {
            let has_space = self.value_space();
            Piece::Struct(self.fields()?, has_space)
        } else if self.eat("custom") {
            if self.value_space() {
                pieces.push(Piece::Space);
            }
            Piece::Custom(self.custom()?)
        } else {
            Piece::Parameter(self.parameter()?, self.value_space())
        };
        pieces.push(piece);
        Some(())
    }

    /// Whether a space precedes the value that comes now.
    fn value_space(&mut self) -> bool {
        let has_space = self.wants_space || !self.follows_punctuation;
        (self.wants_space, self.follows_punctuation) = (true, false);
        has_space
    }

    fn literal(&mut self, pieces: &mut Format, literal: &'static str) -> Option<Piece> {
        if matches!(literal, "" | " " | "\\n" | "\n") {
            (self.wants_space, self.follows_punctuation) = (false, self.follows_punctuation || literal.is_empty());
            return (!literal.is_empty()).then_some(if literal == " " { Piece::Space } else { Piece::Newline });
        }
        let hugging = if self.follows_punctuation { ">)}]," } else { "<>(){}[]," };
        if self.wants_space && !(literal.len() == 1 && hugging.contains(literal)) {
            pieces.push(Piece::Space);
        }
        self.wants_space = !matches!(literal, "<" | "(" | "{" | "[");
        self.follows_punctuation = !literal.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_');
        Some(Piece::Literal(literal))
    }

    fn group(&mut self, depth: usize) -> Option<Piece> {
        let depth = Some(depth + 1).filter(|&depth| depth < 64)?;
        let outer_anchors = std::mem::take(&mut self.anchors);
        let spacing = (self.wants_space, self.follows_punctuation);
        let then = self.sequence(depth)?;
        let is_anchor_in_then = !self.anchors.is_empty();
        self.expect(")")?;
        let mut otherwise = Vec::new();
        if self.eat(":") {
            (self.wants_space, self.follows_punctuation) = spacing;
            self.expect("(")?;
            otherwise = self.sequence(depth)?;
            self.expect(")")?;
        }
        let anchors = std::mem::replace(&mut self.anchors, outer_anchors);
        self.expect("?").map(|()| Piece::Group { then, otherwise, anchors, is_anchor_in_then })
    }

    fn variable(&mut self) -> Option<usize> {
        self.expect("$")?;
        let rest = self.rest.trim_start_matches(|next: char| next.is_ascii_alphanumeric() || next == '_');
        let name = &self.rest[..self.rest.len() - rest.len()];
        self.rest = rest;
        self.def.parameters.iter().position(|parameter| parameter.name == name)
    }

    /// `$name`, alone or inside `wrapper(…)`, and which of the two it is.
    fn wrapped_variable(&mut self, wrapper: &str) -> Option<(usize, bool)> {
        let is_wrapped = self.eat(wrapper) && self.eat("(");
        let index = self.variable()?;
        (!is_wrapped || self.eat(")")).then_some((index, is_wrapped))
    }

    fn parameter(&mut self) -> Option<Parameter> {
        let (index, is_qualified) = self.wrapped_variable("qualified")?;
        Some(Parameter::new(self.def, index, is_qualified)).filter(Parameter::is_understood)
    }

    fn all_parameters(&self) -> Option<Vec<Parameter>> {
        let parameters = (0..self.def.parameters.len()).map(|index| Parameter::new(self.def, index, false));
        let written = parameters.filter(|parameter| parameter.def.kind != ParameterKind::SelfType);
        written.map(|parameter| parameter.is_understood().then_some(parameter)).collect()
    }

    fn fields(&mut self) -> Option<Vec<(Parameter, Option<Custom>)>> {
        self.expect("(")?;
        let mut fields = Vec::new();
        while !self.eat(")") {
            if self.eat("params") {
                fields.extend(self.all_parameters()?.into_iter().map(|parameter| (parameter, None)));
            } else if self.eat("custom") {
                let custom = self.custom()?;
                fields.push((Parameter::new(self.def, (*custom.arguments.first()?)?, false), Some(custom)));
            } else {
                fields.push((self.parameter()?, None));
            }
            self.eat(",");
        }
        Some(fields)
    }

    fn custom(&mut self) -> Option<Custom> {
        self.expect("<")?;
        let name = self.until('>')?.trim();
        let directives = &installed().parametric.directives;
        let own = directives.get(format!("{}.{name}", self.def.dialect()).as_str());
        let &(parse, print) = own.or_else(|| directives.get(name))?;
        self.expect("(")?;
        let mut custom = Custom { parse, print, arguments: Vec::new(), outputs: Vec::new() };
        while !self.eat(")") {
            let variable =
                if self.eat("\"") { self.until('"').map(|_| None)? } else { Some(self.wrapped_variable("ref")?) };
            custom.arguments.push(variable.map(|(index, _)| index));
            custom.outputs.extend(variable.and_then(|(index, is_ref)| (!is_ref).then_some(index)));
            self.eat(",");
        }
        Some(custom)
    }
}
