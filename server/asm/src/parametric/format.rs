//! Compiles the `assemblyFormat` of a type or attribute. Spaces are decided here, as they never depend on values.

use ods::{ParameterKind, ParametricDef};

use super::parameter::Parameter;
use super::{ParseParameters, PrintParameters};
use crate::format::text::{FormatText, Spacing};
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
    text: FormatText,
    spacing: Spacing,
    /// The parameters that `^` has marked in the innermost group.
    anchors: Vec<usize>,
}

/// `None` if the format is malformed or needs code that has no hook.
pub(super) fn compile(def: &'static ParametricDef, text: &'static str) -> Option<Format> {
    let mut compiler = Compiler { def, text: FormatText(text), spacing: Spacing::AFTER_WORD, anchors: Vec::new() };
    compiler.sequence(0).filter(|_| compiler.text.at_end())
}

impl Compiler {
    fn sequence(&mut self, depth: usize) -> Option<Format> {
        let mut pieces = Vec::new();
        while !self.text.at_end() && !self.text.at(")") {
            self.piece(&mut pieces, depth)?;
            if self.text.eat("^") {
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
        let piece = if self.text.eat("`") {
            let literal = self.text.until('`')?;
            self.literal(pieces, literal);
            return Some(());
        } else if self.text.eat("(") {
            self.group(depth)?
        } else if self.text.eat("params") {
            self.spacing.value();
            Piece::List(self.all_parameters()?)
        } else if self.text.eat("struct") {
            let has_space = self.spacing.value();
            Piece::Struct(self.fields()?, has_space)
        } else if self.text.eat("custom") {
            if self.spacing.value() {
                pieces.push(Piece::Space);
            }
            Piece::Custom(self.custom()?)
        } else {
            Piece::Parameter(self.parameter()?, self.spacing.value())
        };
        pieces.push(piece);
        Some(())
    }

    fn literal(&mut self, pieces: &mut Format, literal: &'static str) {
        match literal {
            "" => self.spacing = Spacing { wants_space: false, after_punctuation: true },
            " " | "\\n" | "\n" => {
                self.spacing.wants_space = false;
                pieces.push(if literal == " " { Piece::Space } else { Piece::Newline });
            }
            _ => {
                if self.spacing.literal(literal) {
                    pieces.push(Piece::Space);
                }
                pieces.push(Piece::Literal(literal));
            }
        }
    }

    fn group(&mut self, depth: usize) -> Option<Piece> {
        let depth = Some(depth + 1).filter(|&depth| depth < 64)?;
        let outer_anchors = std::mem::take(&mut self.anchors);
        let spacing = self.spacing;
        let then = self.sequence(depth)?;
        let is_anchor_in_then = !self.anchors.is_empty();
        self.text.expect(")")?;
        let mut otherwise = Vec::new();
        if self.text.eat(":") {
            self.spacing = spacing;
            self.text.expect("(")?;
            otherwise = self.sequence(depth)?;
            self.text.expect(")")?;
        }
        let anchors = std::mem::replace(&mut self.anchors, outer_anchors);
        self.text.expect("?").map(|()| Piece::Group { then, otherwise, anchors, is_anchor_in_then })
    }

    fn variable(&mut self) -> Option<usize> {
        self.text.expect("$")?;
        let name = self.text.word();
        self.def.parameters.iter().position(|parameter| parameter.name == name)
    }

    /// `$name`, alone or inside `wrapper(…)`, and which of the two it is.
    fn wrapped_variable(&mut self, wrapper: &str) -> Option<(usize, bool)> {
        let is_wrapped = self.text.eat(wrapper) && self.text.eat("(");
        let index = self.variable()?;
        (!is_wrapped || self.text.eat(")")).then_some((index, is_wrapped))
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
        self.text.expect("(")?;
        let mut fields = Vec::new();
        while !self.text.eat(")") {
            if self.text.eat("params") {
                fields.extend(self.all_parameters()?.into_iter().map(|parameter| (parameter, None)));
            } else if self.text.eat("custom") {
                let custom = self.custom()?;
                fields.push((Parameter::new(self.def, (*custom.arguments.first()?)?, false), Some(custom)));
            } else {
                fields.push((self.parameter()?, None));
            }
            self.text.eat(",");
        }
        Some(fields)
    }

    fn custom(&mut self) -> Option<Custom> {
        self.text.expect("<")?;
        let name = self.text.until('>')?.trim();
        let directives = &installed().parametric.directives;
        let own = directives.get(format!("{}.{name}", self.def.dialect()).as_str());
        let &(parse, print) = own.or_else(|| directives.get(name))?;
        self.text.expect("(")?;
        let mut custom = Custom { parse, print, arguments: Vec::new(), outputs: Vec::new() };
        while !self.text.eat(")") {
            let variable = if self.text.eat("\"") {
                self.text.until('"').map(|_| None)?
            } else {
                Some(self.wrapped_variable("ref")?)
            };
            custom.arguments.push(variable.map(|(index, _)| index));
            custom.outputs.extend(variable.and_then(|(index, is_ref)| (!is_ref).then_some(index)));
            self.text.eat(",");
        }
        Some(custom)
    }
}
