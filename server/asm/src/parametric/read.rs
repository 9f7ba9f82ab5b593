//! Reads parameters by a compiled format.

use ir::{Attr, Attrs};
use ods::ParametricDef;

use super::format::{Custom, Piece};
use super::parameter::Parameter;
use crate::{Parse, Parser};

struct Reader<'p, 'a> {
    parser: &'p mut Parser<'a>,
    /// By position in the definition.
    values: Vec<Option<Attr>>,
}

pub(super) fn parameters(parser: &mut Parser<'_>, def: &ParametricDef, format: &[Piece]) -> Parse<Attrs> {
    let mut reader = Reader { parser, values: vec![None; def.parameters.len()] };
    reader.pieces(format)?;
    Ok(def
        .parameters
        .iter()
        .zip(reader.values)
        .filter_map(|(parameter, value)| Some((parameter.name, value?)))
        .collect())
}

impl Reader<'_, '_> {
    fn pieces(&mut self, pieces: &[Piece]) -> Parse {
        pieces.iter().try_for_each(|piece| match piece {
            Piece::Space | Piece::Newline => Ok(()),
            Piece::Literal(literal) => self.parser.expect_literal(literal),
            Piece::Parameter(parameter, _) => self.parameter(parameter),
            Piece::List(parameters) => self.list(parameters),
            Piece::Struct(fields, _) => self.fields(fields),
            Piece::Custom(custom) => self.custom(custom),
            Piece::Group { then, otherwise, .. } => self.group(then, otherwise),
        })
    }

    fn parameter(&mut self, parameter: &Parameter) -> Parse {
        if !parameter.def.optional || parameter.is_next(self.parser) {
            self.values[parameter.index] = Some(parameter.parse(self.parser)?);
        }
        Ok(())
    }

    fn list(&mut self, parameters: &[Parameter]) -> Parse {
        for (position, parameter) in parameters.iter().enumerate() {
            if position > 0 && !self.parser.at(",") && parameters[position..].iter().all(|rest| rest.def.optional) {
                break;
            }
            if position > 0 {
                self.parser.expect(",")?;
            }
            self.parameter(parameter)?;
        }
        Ok(())
    }

    fn fields(&mut self, fields: &[(Parameter, Option<Custom>)]) -> Parse {
        let has_optional = fields.iter().any(|(parameter, _)| parameter.def.optional);
        let mut seen = vec![false; fields.len()];
        let mut goes_on = !has_optional || self.parser.peek_keyword().is_some();
        while goes_on {
            self.field(fields, &mut seen)?;
            goes_on = if has_optional { self.parser.eat(",") } else { seen.contains(&false) };
            if goes_on && !has_optional {
                self.parser.expect(",")?;
            }
        }
        match fields.iter().zip(seen).find(|((parameter, _), seen)| !seen && !parameter.def.optional) {
            Some(((missing, _), _)) => {
                Err(self.parser.error_here(format_args!("struct is missing required parameter: {}", missing.def.name)))
            }
            None => Ok(()),
        }
    }

    fn field(&mut self, fields: &[(Parameter, Option<Custom>)], seen: &mut [bool]) -> Parse {
        let span = self.parser.token_span();
        let name = self.parser.keyword()?;
        self.parser.expect("=")?;
        let unseen = || fields.iter().enumerate().filter(|(position, _)| !seen[*position]);
        let Some((position, field)) = unseen().find(|(_, (parameter, _))| parameter.def.name == name) else {
            let names = unseen().map(|(_, (parameter, _))| parameter.def.name.as_str());
            let failure = self.parser.error(span, format_args!("duplicate or unknown struct parameter name: {name}"));
            return Err(failure.one_of(names));
        };
        seen[position] = true;
        match field {
            (_, Some(custom)) => self.custom(custom),
            (parameter, None) => parameter.parse(self.parser).map(|value| self.values[parameter.index] = Some(value)),
        }
    }

    fn custom(&mut self, custom: &Custom) -> Parse {
        let mut arguments: Vec<_> = custom.arguments.iter().map(|index| self.values[(*index)?].clone()).collect();
        (custom.parse)(self.parser, &mut arguments)?;
        for (index, value) in custom.arguments.iter().zip(arguments) {
            if let Some(index) = index {
                self.values[*index] = value;
            }
        }
        Ok(())
    }

    /// A group is there if its first piece consumes something.
    fn group(&mut self, then: &[Piece], otherwise: &[Piece]) -> Parse {
        let first = then.iter().position(|piece| !matches!(piece, Piece::Space | Piece::Newline)).unwrap_or(0);
        let start = self.parser.offset();
        match then.get(first) {
            Some(Piece::Literal(literal)) => _ = self.parser.eat_literal(literal),
            Some(_) => self.pieces(&then[first..=first])?,
            None => {}
        }
        self.pieces(if self.parser.offset() > start { &then[first + 1..] } else { otherwise })
    }
}
