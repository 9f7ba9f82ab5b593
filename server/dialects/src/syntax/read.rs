//! Shorthands for reading ops.

use asm::{Argument, Delimiter, OpParser, OpState, Operand, Parse, Parsed};
use ir::{Attr, Type};

pub(crate) trait ReadOp {
    /// Adds a dictionary to the op's attributes if one is next.
    fn attrs_into(&mut self, state: &mut OpState) -> Parse;
    /// Adds the dictionary after `attributes` if that keyword is next.
    fn keyword_attrs_into(&mut self, state: &mut OpState) -> Parse;
    /// A list of operands, which may be empty.
    fn operands_in(&mut self, delimiter: Delimiter) -> Parse<Vec<Operand>>;
    /// A list of exactly `count` operands.
    fn counted_operands_in(&mut self, delimiter: Delimiter, count: usize) -> Parse<Vec<Operand>>;
    /// Adds a list of operands of type `index`, and returns their number.
    fn indices_into(&mut self, state: &mut OpState, delimiter: Delimiter) -> Parse<usize>;
    /// Adds `%a, %b : type, type`, and returns the number of operands.
    fn typed_operands_into(&mut self, state: &mut OpState) -> Parse<usize>;
    /// `%a, %b : type, type`.
    fn typed_operands(&mut self) -> Parse<Vec<(Operand, Type)>>;
    /// Adds `%a : type` to a directive's operands at `argument`, and to the types after them.
    fn typed_operand_into(&mut self, parsed: &mut Parsed<'_>, argument: usize) -> Parse;
    /// The case of the enum attribute called `name` whose keyword is next, if one is.
    fn optional_enum_attr(&mut self, name: &str) -> Option<Attr>;
    /// The value of the case whose keyword is next, if one is.
    fn optional_case(&mut self, def: &ods::EnumDef) -> Option<i64>;
    /// Adds `(%a, %b : type, type)` to a directive's operands at `argument`, and to the types after them.
    fn typed_list_into(&mut self, parsed: &mut Parsed<'_>, argument: usize) -> Parse;
    /// Adds `%a, %b {attributes} : type`, and returns the type.
    fn same_typed_operands_into(&mut self, state: &mut OpState) -> Parse<Type>;
    /// Adds `^block(%a : type)`, and returns the number of operands.
    fn successor_into(&mut self, state: &mut OpState) -> Parse<usize>;
    /// Adds a region that has a block even if it is empty.
    fn block_into(&mut self, state: &mut OpState) -> Parse;
    /// `%a : type`.
    fn typed_operand(&mut self) -> Parse<(Operand, Type)>;
    /// `, %a`.
    fn comma_operand(&mut self) -> Parse<Operand>;
    /// `, %a` if a comma is next.
    fn optional_comma_operand(&mut self) -> Parse<Option<Operand>>;
    /// `(%argument = %operand, …)`.
    fn assignment_list(&mut self) -> Parse<(Vec<Argument>, Vec<Operand>)>;
    /// [`ReadOp::assignment_list`] if a parenthesis is next.
    fn optional_assignment_list(&mut self) -> Parse<(Vec<Argument>, Vec<Operand>)>;
    /// A list of argument names that all have the type `ty`.
    fn arguments_of_type(&mut self, delimiter: Delimiter, ty: Type) -> Parse<Vec<Argument>>;
    /// Adds a region.
    fn region_into(&mut self, state: &mut OpState, arguments: &[Argument]) -> Parse;
    /// Adds a region, which is empty unless one is next.
    fn optional_region_into(&mut self, state: &mut OpState, arguments: &[Argument]) -> Parse;
    /// Adds a region whose last op may be left out, and is then `terminator`.
    fn body_into(&mut self, state: &mut OpState, arguments: &[Argument], terminator: &str) -> Parse;
    /// Reads `: (types) -> types`, and adds the operands and results with those types.
    fn functional_type_into(&mut self, state: &mut OpState, operands: &[Operand]) -> Parse;
    /// Sets `sym_name` from `@name`.
    fn symbol_into(&mut self, state: &mut OpState) -> Parse;
}

/// An op whose operands come in groups of stated sizes.
pub(crate) trait Segmented {
    fn set_segments(&mut self, sizes: &[usize]);
}

impl ReadOp for OpParser<'_> {
    fn attrs_into(&mut self, state: &mut OpState) -> Parse {
        self.optional_dictionary().map(|attrs| state.attrs.extend(attrs))
    }

    fn keyword_attrs_into(&mut self, state: &mut OpState) -> Parse {
        if self.eat_keyword("attributes") { self.dictionary().map(|attrs| state.attrs.extend(attrs)) } else { Ok(()) }
    }

    fn operands_in(&mut self, delimiter: Delimiter) -> Parse<Vec<Operand>> {
        if delimiter == Delimiter::None {
            return Ok(self.operand_list()?.into_vec());
        }
        let mut operands = Vec::new();
        delimiter.each(self, " in operand list", |parser| parser.operand().map(|operand| operands.push(operand)))?;
        Ok(operands)
    }

    fn counted_operands_in(&mut self, delimiter: Delimiter, count: usize) -> Parse<Vec<Operand>> {
        let start = self.offset();
        let operands = self.operands_in(delimiter)?;
        if operands.len() != count {
            return Err(self.error_from(start, format_args!("expected {count} operands")));
        }
        Ok(operands)
    }

    fn indices_into(&mut self, state: &mut OpState, delimiter: Delimiter) -> Parse<usize> {
        let operands = self.operands_in(delimiter)?;
        state.add_operands(&operands, Type::index());
        Ok(operands.len())
    }

    fn typed_operands_into(&mut self, state: &mut OpState) -> Parse<usize> {
        let start = self.offset();
        let (operands, types) = (self.operand_list()?, self.colon_type_list()?);
        self.resolve(state, &operands, &types, start).map(|()| operands.len())
    }

    fn typed_operands(&mut self) -> Parse<Vec<(Operand, Type)>> {
        let start = self.offset();
        let (operands, types) = (self.operand_list()?, self.colon_type_list()?);
        if operands.len() != types.len() {
            let counts = format!("got {} operands and {} types", operands.len(), types.len());
            return Err(self.error_from(start, format_args!("number of operands and types do not match: {counts}")));
        }
        Ok(operands.into_iter().zip(types).collect())
    }

    fn typed_operand_into(&mut self, parsed: &mut Parsed<'_>, argument: usize) -> Parse {
        let (operand, ty) = self.typed_operand()?;
        parsed.add_operand(argument, operand);
        parsed.add_type(argument + 1, ty);
        Ok(())
    }

    fn typed_list_into(&mut self, parsed: &mut Parsed<'_>, argument: usize) -> Parse {
        self.expect("(")?;
        let (operands, types): (Vec<_>, Vec<_>) = self.typed_operands()?.into_iter().unzip();
        parsed.add_operands(argument, operands);
        parsed.add_types(argument + 1, types);
        self.expect(")")
    }

    fn same_typed_operands_into(&mut self, state: &mut OpState) -> Parse<Type> {
        let operands = self.operand_list()?;
        self.attrs_into(state)?;
        self.colon_type().inspect(|&ty| state.add_operands(&operands, ty))
    }

    fn successor_into(&mut self, state: &mut OpState) -> Parse<usize> {
        state.successors.push(self.successor()?);
        if !self.eat("(") {
            return Ok(0);
        }
        let count = self.typed_operands_into(state)?;
        self.expect(")").map(|()| count)
    }

    fn block_into(&mut self, state: &mut OpState) -> Parse {
        let region = self.region(&[])?;
        self.ensure_block(region);
        state.regions.push(region);
        Ok(())
    }

    fn optional_enum_attr(&mut self, name: &str) -> Option<Attr> {
        super::enum_attr(self, name, self.peek_keyword()?).inspect(|_| self.skip_token())
    }

    fn optional_case(&mut self, def: &ods::EnumDef) -> Option<i64> {
        def.case_value(self.peek_keyword()?).inspect(|_| self.skip_token()).map(|value| value as i64)
    }

    fn typed_operand(&mut self) -> Parse<(Operand, Type)> {
        Ok((self.operand()?, self.colon_type()?))
    }

    fn comma_operand(&mut self) -> Parse<Operand> {
        self.expect(",")?;
        self.operand()
    }

    fn optional_comma_operand(&mut self) -> Parse<Option<Operand>> {
        self.eat(",").then(|| self.operand()).transpose()
    }

    fn assignment_list(&mut self) -> Parse<(Vec<Argument>, Vec<Operand>)> {
        if self.at("(") { self.optional_assignment_list() } else { Err(self.error_here("expected '('")) }
    }

    fn optional_assignment_list(&mut self) -> Parse<(Vec<Argument>, Vec<Operand>)> {
        Ok(self.optional_assignments()?.unwrap_or_default().into_iter().unzip())
    }

    fn arguments_of_type(&mut self, delimiter: Delimiter, ty: Type) -> Parse<Vec<Argument>> {
        let mut arguments = Vec::new();
        delimiter.each(self, " in argument list", |parser| {
            parser.untyped_argument().map(|argument| arguments.push(Argument { ty, ..argument }))
        })?;
        Ok(arguments)
    }

    fn region_into(&mut self, state: &mut OpState, arguments: &[Argument]) -> Parse {
        self.region(arguments).map(|region| state.regions.push(region))
    }

    fn optional_region_into(&mut self, state: &mut OpState, arguments: &[Argument]) -> Parse {
        let region = self.optional_region(arguments)?;
        state.regions.push(region.unwrap_or_else(|| self.empty_region()));
        Ok(())
    }

    fn body_into(&mut self, state: &mut OpState, arguments: &[Argument], terminator: &str) -> Parse {
        let region = self.region(arguments)?;
        self.ensure_terminator(region, terminator);
        state.regions.push(region);
        Ok(())
    }

    fn functional_type_into(&mut self, state: &mut OpState, operands: &[Operand]) -> Parse {
        self.expect(":")?;
        let start = self.offset();
        let (inputs, results) = self.function_signature()?;
        state.result_types.extend(results);
        self.resolve(state, operands, &inputs, start)
    }

    fn symbol_into(&mut self, state: &mut OpState) -> Parse {
        state.attrs.set(ir::name!("sym_name"), Attr::string(&*self.symbol_name()?));
        Ok(())
    }
}

impl Segmented for OpState {
    fn set_segments(&mut self, sizes: &[usize]) {
        self.attrs.set(ir::name!(super::SEGMENTS), Attr::int_array(32, sizes.iter().map(|&size| size as i64)));
    }
}
