//! Lists that mix integers and values, such as `[4, %n, [8]]`.

use ir::DYNAMIC;

use super::prelude::*;

/// A list as it was read.
#[derive(Default)]
pub(crate) struct IndexList {
    /// [`DYNAMIC`] stands for the next operand.
    pub integers: Vec<i64>,
    pub operands: Vec<Operand>,
    /// The types of the operands that state one.
    pub types: Vec<Type>,
    /// Which entries are in square brackets of their own.
    pub scalable: Vec<bool>,
}

pub(crate) fn register(hooks: &mut Hooks) {
    hooks.directive("DynamicIndexList", parse_directive, print_directive);
}

impl IndexList {
    pub fn parse(parser: &mut OpParser<'_>, delimiter: Delimiter) -> Parse<Self> {
        Self::parse_with(parser, delimiter, |_| Ok(None))
    }

    /// Reads a list whose values are written `%value : type`.
    pub fn parse_typed(parser: &mut OpParser<'_>, delimiter: Delimiter) -> Parse<Self> {
        Self::parse_with(parser, delimiter, |parser| parser.colon_type().map(Some))
    }

    pub fn integers_attr(&self) -> Attr {
        Attr::int_array(64, self.integers.iter().copied())
    }

    pub fn scalable_attr(&self) -> Attr {
        Attr::int_array(1, self.scalable.iter().map(|&is_scalable| is_scalable.into()))
    }

    fn parse_with(
        parser: &mut OpParser<'_>,
        delimiter: Delimiter,
        value_type: fn(&mut OpParser<'_>) -> Parse<Option<Type>>,
    ) -> Parse<Self> {
        let mut list = Self::default();
        delimiter.each(parser, " in dynamic index list", |parser| {
            let is_scalable = parser.eat("[");
            let operand = parser.optional_operand()?;
            list.integers.push(if operand.is_some() { DYNAMIC } else { parser.integer()? });
            if let Some(operand) = operand {
                list.operands.push(operand);
                list.types.extend(value_type(parser)?);
            }
            list.scalable.push(is_scalable);
            if is_scalable { parser.expect("]") } else { Ok(()) }
        })?;
        Ok(list)
    }
}

/// Writes a list without scalable entries or types.
pub(crate) fn print(printer: &mut OpPrinter<'_>, delimiter: Delimiter, integers: &[i64], values: Values<'_>) {
    print_with(printer, delimiter, integers, &[], values, OpPrinter::value);
}

/// Writes a list. `scalable` is empty, or nonzero for each scalable entry.
pub(crate) fn print_with<'p>(
    printer: &mut OpPrinter<'p>,
    delimiter: Delimiter,
    integers: &[i64],
    scalable: &[i64],
    mut values: Values<'_>,
    print_value: fn(&mut OpPrinter<'p>, Value<'_>),
) {
    let (open, close) = delimiter.brackets();
    printer.text(open);
    separated(printer, integers.iter().enumerate(), ", ", |printer, (index, &integer)| {
        let is_scalable = scalable.get(index).is_some_and(|&flag| flag != 0);
        printer.text(if is_scalable { "[" } else { "" });
        match (integer == DYNAMIC).then(|| values.next()).flatten() {
            Some(value) => print_value(printer, value),
            None => printer.integer(integer),
        }
        printer.text(if is_scalable { "]" } else { "" });
    });
    printer.text(close);
}

/// The arguments are the values and the integers, then any of: scalable flags, the values' types, a delimiter.
fn parse_directive(parser: &mut OpParser<'_>, parsed: &mut Parsed<'_>) -> Parse {
    let delimiter = delimiter(parsed.text(parsed.count().saturating_sub(1)));
    let types = (2..parsed.count()).find(|&argument| parsed.is_types(argument));
    let list =
        if types.is_some() { IndexList::parse_typed(parser, delimiter) } else { IndexList::parse(parser, delimiter) }?;
    parsed.set_attr(1, list.integers_attr());
    if parsed.count() > 2 {
        parsed.set_attr(2, list.scalable_attr());
    }
    parsed.add_operands(0, list.operands);
    if let Some(argument) = types {
        parsed.add_types(argument, list.types);
    }
    Ok(())
}

fn print_directive(printer: &mut OpPrinter<'_>, arguments: &Arguments<'_>) {
    let integers = |argument| arguments.attr(argument).and_then(Attr::to_i64s).unwrap_or_default();
    let is_typed = (2..arguments.count()).any(|argument| !arguments.types(argument).is_empty());
    let print_value = if is_typed { OpPrinter::typed_value } else { OpPrinter::value };
    let delimiter = delimiter(arguments.text(arguments.count().saturating_sub(1)));
    print_with(printer, delimiter, &integers(1), &integers(2), arguments.values(0), print_value);
}

fn delimiter(text: &str) -> Delimiter {
    if text.ends_with("Paren") { Delimiter::Paren } else { Delimiter::Square }
}
