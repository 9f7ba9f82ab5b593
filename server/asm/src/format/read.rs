//! Reads an op by its declarative format.

use ir::{Attr, Code, Type};
use itertools::Itertools;
use ods::{Arity, AttributeDef, Class, EnumDef, OpDef, Spelling, ValueDef};

use super::parsed::{Parsed, Parts};
use super::program::{Clause, Element, Group, Item, Literal, Optional, Program, Variable};
use crate::{OpParser, OpState, Parse};

pub(super) fn read(parser: &mut OpParser<'_>, def: &'static OpDef, program: &Program, state: &mut OpState) -> Parse {
    let mut reader = Reader { parser, def, program, state, parts: Parts::default() };
    reader.elements(&program.elements, Context::TopLevel)?;
    reader.assemble()
}

pub(super) struct Reader<'r, 'a> {
    pub parser: &'r mut OpParser<'a>,
    pub def: &'static OpDef,
    pub program: &'r Program,
    pub state: &'r mut OpState,
    pub parts: Parts,
}

/// Where an element stands, which decides whether its text may be missing.
#[derive(Clone, Copy, PartialEq)]
enum Context {
    /// An optional attribute may be.
    TopLevel,
    /// First in an optional group: anything may be.
    Guard,
    InGroup,
}

impl Reader<'_, '_> {
    fn elements(&mut self, elements: &[Element], context: Context) -> Parse {
        elements.iter().try_for_each(|element| self.element(element, context))
    }

    #[inline]
    fn element(&mut self, element: &Element, context: Context) -> Parse {
        match element {
            Element::Literal(literal) if self.eat(literal) || context == Context::Guard => Ok(()),
            Element::Literal(literal) => self.parser.expect_literal(literal.text),
            Element::Space | Element::Newline => Ok(()),
            Element::Item { item, .. } => self.item(item, context),
            Element::AttrDict { keyword: true } if !self.parser.eat_keyword("attributes") => Ok(()),
            Element::AttrDict { .. } if self.parser.peek() != b'{' => Ok(()),
            Element::AttrDict { .. } => self.parser.dictionary().map(|attrs| self.state.attrs.extend(attrs)),
            Element::PropDict => self.properties(),
            Element::Optional(group) => self.optional(group),
            Element::Clauses(clauses) => self.clauses(clauses),
        }
    }

    #[inline]
    fn eat(&mut self, literal: &Literal) -> bool {
        if literal.is_keyword { self.parser.eat_keyword(literal.text) } else { self.parser.eat(literal.text) }
    }

    fn optional(&mut self, group: &Optional) -> Parse {
        let mut then = group.then.iter().skip_while(|element| matches!(element, Element::Space | Element::Newline));
        let start = self.parser.offset();
        then.next().map_or(Ok(()), |guard| self.element(guard, Context::Guard))?;
        let is_present = self.parser.offset() != start;
        if is_present != group.inverted {
            self.imply(group.implied);
        }
        if is_present {
            then.try_for_each(|element| self.element(element, Context::InGroup))
        } else {
            self.elements(&group.otherwise, Context::InGroup)
        }
    }

    fn clauses(&mut self, clauses: &[Clause]) -> Parse {
        let mut seen = smallvec::SmallVec::<[usize; 8]>::new();
        while let Some((index, clause)) = clauses.iter().find_position(|clause| self.eat(&clause.keyword)) {
            if seen.contains(&index) {
                let text = clause.keyword.text;
                return Err(self.error(format_args!(
                    "`{text}` clause can appear at most once in the expansion of the oilist directive"
                )));
            }
            seen.push(index);
            self.imply(clause.implied);
            self.elements(&clause.elements, Context::InGroup)?;
        }
        Ok(())
    }

    fn imply(&mut self, unit: Option<usize>) {
        if let Some(index) = unit {
            self.state.attrs.set(self.def.attributes[index].name, Attr::unit());
        }
    }

    fn properties(&mut self) -> Parse {
        if !self.parser.eat("<") {
            return Ok(());
        }
        let properties = self.parser.attr()?;
        self.parser.expect(">")?;
        let invalid = |this: &Self, why: std::fmt::Arguments<'_>| {
            this.error(format_args!("invalid properties {properties} for op {}: {why}", this.def.name))
                .code(Code::Constraint)
        };
        let entries = properties.as_dictionary();
        for (name, value) in
            entries.ok_or_else(|| invalid(self, format_args!("expected DictionaryAttr to set properties")))?
        {
            if !self.def.is_inherent(*name) {
                return Err(invalid(self, format_args!("unknown key '\"{name}\"' when parsing properties dictionary")));
            }
            if self.def.attribute(name).is_some_and(|attribute| !attribute.class.admits_attr(value)) {
                return Err(invalid(self, format_args!("Invalid attribute `{name}` in property conversion: {value}")));
            }
            self.state.attrs.set(*name, value.clone());
        }
        Ok(())
    }

    #[inline]
    fn item(&mut self, item: &Item, context: Context) -> Parse {
        match item {
            Item::Variable { variable, qualified } => self.variable(*variable, *qualified, context),
            Item::FunctionalType { inputs, results } => {
                let (input_types, result_types) = self.parser.function_signature()?;
                self.parts.add_types(*inputs, input_types);
                self.parts.add_types(*results, result_types);
                Ok(())
            }
            Item::Custom { directive, arguments } => {
                let mut parsed = Parsed { def: self.def, arguments, parts: &mut self.parts, state: self.state };
                (directive.parse)(self.parser, &mut parsed)
            }
        }
    }

    #[inline]
    fn variable(&mut self, variable: Variable, qualified: bool, context: Context) -> Parse {
        let def = self.def;
        match variable {
            Variable::Operands(group) => self.operands(group),
            Variable::OperandTypes(group) => self.types(variable, group.of(&def.operands), qualified, context),
            Variable::ResultTypes(group) => self.types(variable, group.of(&def.results), qualified, context),
            Variable::Attribute(index) => self.attribute(&def.attributes[index], qualified, context),
            Variable::Regions(group) => {
                let is_list = group.of(&def.regions).is_none_or(|region| region.variadic);
                self.repeat(b'{', is_list, context, |this| this.region(group))
            }
            Variable::Successors(group) => {
                let is_list = group.of(&def.successors).is_none_or(|successor| successor.variadic);
                self.repeat(b'^', is_list, context, |this| {
                    this.parser.successor().map(|block| this.parts.successors.push(group, block))
                })
            }
            Variable::Dictionary | Variable::Text(_) => Ok(()),
        }
    }

    /// Reads one thing that starts with `first`, or a list of them, which may be empty.
    fn repeat(&mut self, first: u8, is_list: bool, context: Context, read: impl Fn(&mut Self) -> Parse) -> Parse {
        if self.parser.peek() != first && (is_list || context == Context::Guard) {
            return Ok(());
        }
        read(self)?;
        while is_list && self.parser.eat(",") {
            read(self)?;
        }
        Ok(())
    }

    #[inline]
    fn operands(&mut self, group: Group) -> Parse {
        let one = |this: &mut Self| this.parser.operand().map(|operand| this.parts.operands.push(group, operand));
        match group.of(&self.def.operands).map_or(&Arity::Variadic, |operand| &operand.arity) {
            Arity::One => one(self),
            Arity::Optional => self.repeat(b'%', false, Context::Guard, one),
            Arity::Variadic => self.repeat(b'%', true, Context::Guard, one),
            Arity::Nested(_) => self.repeat(b'(', true, Context::Guard, |this| {
                this.parser.expect("(")?;
                let operands = this.parser.operand_list()?;
                this.parts.lengths.push(group, operands.len() as u32);
                this.parts.operands.extend(group, operands);
                this.parser.expect(")")
            }),
        }
    }

    #[inline]
    fn types(&mut self, variable: Variable, def: Option<&ValueDef>, qualified: bool, context: Context) -> Parse {
        let Some(def) = def else { return self.parser.type_list().map(|types| self.parts.add_types(variable, types)) };
        let ty = match def.arity {
            Arity::One if qualified => Some(self.parser.ty()?),
            Arity::One => Some(self.parser.type_of_class(&def.class)?),
            Arity::Optional => self.parser.optional_type()?,
            Arity::Variadic if context == Context::Guard && !self.parser.at_type() => None,
            Arity::Variadic => return self.types(variable, None, qualified, context),
            Arity::Nested(_) => {
                return self.repeat(b'(', true, context, |this| {
                    this.parser.paren_type_list().map(|types| this.parts.add_types(variable, types))
                });
            }
        };
        self.parts.add_types(variable, ty);
        Ok(())
    }

    fn region(&mut self, group: Group) -> Parse {
        let region = self.parser.region(&[])?;
        match self.program.terminator {
            Some(terminator) => self.parser.ensure_terminator(region, terminator),
            None if self.program.single_block => _ = self.parser.ensure_block(region),
            None => {}
        }
        self.parts.regions.push(group, region);
        Ok(())
    }

    fn attribute(&mut self, attribute: &AttributeDef, qualified: bool, context: Context) -> Parse {
        if let (Some(keyword), Spelling::Enum(cases)) = (&attribute.keyword, &attribute.spelling) {
            return self.enum_after_keyword(attribute, keyword, cases);
        }
        let may_be_missing = context == Context::Guard || (context == Context::TopLevel && attribute.optional);
        if may_be_missing && !self.is_next(attribute, context) {
            return Ok(());
        }
        let start = self.parser.offset();
        let value = match &attribute.spelling {
            Spelling::Enum(cases) => self.enum_case(attribute, cases)?,
            Spelling::SymbolName => Attr::string(&*self.parser.symbol_name()?),
            Spelling::Stripped(name) if !qualified => self.parser.stripped_attr(name)?,
            Spelling::DenseArray(element)
                if !qualified && !self.parser.at_keyword("array") && self.parser.peek() != b'#' =>
            {
                self.parser.stripped_dense_array(element.ty().unwrap_or_else(|| Type::int(64)))?
            }
            Spelling::Typed(ty) => self.parser.attr_with(ty.ty())?,
            _ => self.parser.attr()?,
        };
        if !attribute.class.admits_attr(&value) {
            return Err(self.parser.error_from(start, "invalid kind of attribute specified"));
        }
        self.state.attrs.set(attribute.name, value);
        Ok(())
    }

    /// Whether the text of an attribute that may be left out is there.
    fn is_next(&self, attribute: &AttributeDef, context: Context) -> bool {
        let next = self.parser.peek();
        match (&attribute.spelling, &attribute.class) {
            (Spelling::Enum(cases), _) => {
                next == b'"' || self.parser.peek_keyword().is_some_and(|word| cases.case_value(word).is_some())
            }
            (Spelling::SymbolName, _) => next == b'@',
            (Spelling::Stripped(_) | Spelling::DenseArray(_), _)
                if context == Context::TopLevel && attribute.default.is_some() =>
            {
                true
            }
            (Spelling::Stripped(_), _) => matches!(next, b'#' | b'<'),
            (_, Class::Named(class)) if class == "StringAttr" => next == b'"',
            (_, Class::Named(class)) if class == "ArrayAttr" => next == b'[',
            (_, Class::Named(class)) if class.ends_with("SymbolRefAttr") => next == b'@',
            _ => self.parser.at_attr(),
        }
    }

    /// `keyword<cases>`, which may be left out.
    fn enum_after_keyword(&mut self, attribute: &AttributeDef, keyword: &str, cases: &EnumDef) -> Parse {
        if self.parser.eat_keyword(keyword) {
            self.parser.expect("<")?;
            let value = self.parser.enum_keywords(cases)?;
            self.parser.expect(">")?;
            self.state.attrs.set(attribute.name, Attr::int(value as i64, Type::int(cases.width)));
        }
        Ok(())
    }

    fn enum_case(&mut self, attribute: &AttributeDef, cases: &EnumDef) -> Parse<Attr> {
        let (start, name) = (self.parser.offset(), attribute.name);
        let value = if attribute.is_property && self.parser.peek_keyword().is_some() {
            self.parser.enum_keywords(cases)?
        } else if let Some(value) = self.parser.peek_keyword().and_then(|word| cases.case_value(word)) {
            self.parser.skip_token();
            value
        } else if let Some(text) = self.parser.optional_string()? {
            let invalid =
                || self.parser.error_from(start, format_args!("invalid {name} attribute specification: \"{text}\""));
            cases.parse(&text).ok_or_else(|| invalid().one_of(cases.keywords()))?
        } else {
            let message = format!(
                "expected string or keyword containing one of the following enum values for attribute '{name}' [{}]",
                cases.keywords().join(", ")
            );
            return Err(self.parser.error_here(message).one_of(cases.keywords()));
        };
        Ok(Attr::int(value as i64, Type::int(cases.width)))
    }

    /// A failure at the op's name.
    #[cold]
    pub fn error(&self, message: impl std::fmt::Display) -> ir::Failure {
        self.parser.error(self.state.name_span.clone(), message)
    }
}
