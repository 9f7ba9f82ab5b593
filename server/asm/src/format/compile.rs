//! Turns the text of an `assemblyFormat` into a [`Program`].

use ods::{Arity, OPERAND_SEGMENT_SIZES, OpDef, Part, RESULT_SEGMENT_SIZES, Segments, Spelling};

use super::program::{Clause, Element, Group, Item, Literal, Optional, Program, Variable};
use super::text::{FormatText, Spacing};
use super::typing;
use crate::hooks::installed;

/// `None` if the format is malformed or names a directive that has no hook.
pub(super) fn compile(def: &'static OpDef, text: &'static str) -> Option<Program> {
    let mut compiler =
        Compiler { def, text: FormatText(text), spacing: Spacing::AFTER_WORD, spelled: Vec::new(), depth: 0 };
    let (elements, _) = compiler.sequence()?;
    if !compiler.text.at_end() {
        return None;
    }
    let spelled = compiler.spelled;
    let reads_all_operands = spelled.contains(&Variable::Operands(Group::All));
    let mut elided = Vec::new();
    for variable in &spelled {
        match *variable {
            Variable::Attribute(index) => elided.push(def.attributes[index].name),
            Variable::Operands(Group::At(index)) => {
                if let Arity::Nested(sizes) = def.operands[usize::from(index)].arity {
                    elided.push(sizes);
                }
            }
            _ => {}
        }
    }
    if def.operand_segments == Segments::Sized && !reads_all_operands {
        elided.push(OPERAND_SEGMENT_SIZES.into());
    }
    if def.result_segments == Segments::Sized && !spelled.contains(&Variable::ResultTypes(Group::All)) {
        elided.push(RESULT_SEGMENT_SIZES.into());
    }
    let (operand_types, result_types) = typing::plan(def, &spelled);
    let terminator = def.implicit_terminator();
    Some(Program {
        has_prop_dict: text.contains("prop-dict"),
        elements,
        elided,
        reads_all_operands,
        operand_types,
        result_types,
        terminator,
        single_block: terminator.is_some() || def.has_trait("SingleBlock"),
    })
}

/// How deeply the groups and directives of a format may nest.
const MAX_DEPTH: usize = 32;

struct Compiler {
    def: &'static OpDef,
    text: FormatText,
    spacing: Spacing,
    /// The parts of the op that the format has named so far.
    spelled: Vec<Variable>,
    depth: usize,
}

/// Elements, and the position of the one marked `^`.
type Sequence = (Vec<Element>, Option<usize>);

impl Compiler {
    fn sequence(&mut self) -> Option<Sequence> {
        let (mut elements, mut anchor) = (Vec::new(), None);
        self.nested(|this| {
            while !(this.text.at_end() || this.text.at(")") || this.text.at("|")) {
                let element = this.element()?;
                if this.text.eat("^") {
                    anchor = Some(elements.len());
                }
                elements.extend(element);
            }
            Some(())
        })?;
        Some((elements, anchor))
    }

    /// The inner `None` is an element that only affects spacing.
    fn element(&mut self) -> Option<Option<Element>> {
        if self.text.eat("`") {
            return Some(match self.text.until('`')? {
                "\\n" => Some(Element::Newline),
                text @ ("" | " ") => {
                    self.spacing = Spacing { wants_space: false, after_punctuation: text.is_empty() };
                    (text == " ").then_some(Element::Space)
                }
                text => Some(Element::Literal(self.literal(text))),
            });
        }
        if self.text.eat("(") {
            return self.optional().map(Some);
        }
        if self.text.eat("oilist") {
            return self.clauses().map(Some);
        }
        let dictionaries = [
            ("attr-dict-with-keyword", Element::AttrDict { keyword: true }),
            ("attr-dict", Element::AttrDict { keyword: false }),
            ("prop-dict", Element::PropDict),
        ];
        if let Some((_, element)) = dictionaries.into_iter().find(|(word, _)| self.text.eat(word)) {
            self.spacing.after_punctuation = false;
            return Some(Some(element));
        }
        Some(Some(Element::Item { space: self.spacing.value(), item: self.item()? }))
    }

    fn literal(&mut self, text: &'static str) -> Literal {
        let space = self.spacing.literal(text);
        Literal { space, text, is_keyword: !self.spacing.after_punctuation }
    }

    fn optional(&mut self) -> Option<Element> {
        let (mut then, then_anchor) = self.sequence()?;
        self.text.expect(")")?;
        let (mut otherwise, else_anchor) =
            if self.text.eat(":") { self.parenthesized(Self::sequence)? } else { Sequence::default() };
        self.text.expect("?")?;
        let inverted = then_anchor.is_none();
        let position = then_anchor.or(else_anchor)?;
        let branch = if inverted { &mut otherwise } else { &mut then };
        let mut anchor = Vec::new();
        branch.get(position)?.variables(&mut anchor);
        let implied = self.unit_attribute(&branch[position]).filter(|_| position > 0);
        if implied.is_some() {
            branch.remove(position);
        }
        Some(Element::Optional(Box::new(Optional { then, otherwise, anchor, inverted, implied })))
    }

    fn clauses(&mut self) -> Option<Element> {
        self.text.expect("(")?;
        let mut clauses = Vec::new();
        loop {
            self.text.expect("`")?;
            let keyword = self.text.until('`')?;
            let keyword = self.literal(keyword);
            let (mut elements, _) = self.sequence()?;
            let mut variables = Vec::new();
            elements.iter().for_each(|element| element.variables(&mut variables));
            let implied = if let [only] = elements.as_slice() { self.unit_attribute(only) } else { None };
            if implied.is_some() {
                elements.clear();
            }
            clauses.push(Clause { keyword, elements, variables, implied });
            if !self.text.eat("|") {
                self.text.expect(")")?;
                return Some(Element::Clauses(clauses));
            }
        }
    }

    fn unit_attribute(&self, element: &Element) -> Option<usize> {
        let Element::Item { item: Item::Variable { variable: Variable::Attribute(index), .. }, .. } = *element else {
            return None;
        };
        (self.def.attributes[index].spelling == Spelling::Unit).then_some(index)
    }

    fn item(&mut self) -> Option<Item> {
        if self.text.eat("custom") {
            self.text.expect("<")?;
            let directive = installed().ops.directive_for(self.def, self.text.until('>')?.trim())?;
            return Some(Item::Custom { directive, arguments: self.parenthesized(Self::arguments)? });
        }
        if self.text.eat("functional-type") {
            let [inputs, results] = self.parenthesized(|this| {
                let inputs = this.types()?;
                this.text.expect(",")?;
                Some([inputs, this.types()?])
            })?;
            self.spelled.extend([inputs, results]);
            return Some(Item::FunctionalType { inputs, results });
        }
        let qualified = self.text.at("qualified");
        let variable = self.variable()?;
        self.spelled.push(variable);
        Some(Item::Variable { variable, qualified })
    }

    fn arguments(&mut self) -> Option<Vec<Variable>> {
        let mut arguments = Vec::new();
        while !self.text.at(")") {
            arguments.push(if self.text.eat("ref") {
                self.parenthesized(Self::variable)?
            } else {
                let variable = self.variable()?;
                self.spelled.push(variable);
                variable
            });
            self.text.eat(",");
        }
        Some(arguments)
    }

    fn variable(&mut self) -> Option<Variable> {
        if self.text.eat("\"") {
            return self.text.until('"').map(Variable::Text);
        }
        if self.text.eat("$") {
            let name = self.text.word();
            return self.named(name);
        }
        match self.text.word() {
            "qualified" => self.parenthesized(Self::variable),
            "type" => self.parenthesized(Self::types),
            "operands" => Some(Variable::Operands(Group::All)),
            "results" => Some(Variable::ResultTypes(Group::All)),
            "regions" => Some(Variable::Regions(Group::All)),
            "successors" => Some(Variable::Successors(Group::All)),
            "attr" | "prop" => self.text.expect("-dict").map(|()| Variable::Dictionary),
            _ => None,
        }
    }

    fn types(&mut self) -> Option<Variable> {
        match self.variable()? {
            Variable::Operands(group) => Some(Variable::OperandTypes(group)),
            types @ Variable::ResultTypes(_) => Some(types),
            _ => None,
        }
    }

    fn named(&self, name: &str) -> Option<Variable> {
        let def = self.def;
        Some(match def.part(name) {
            Some(Part::Operand(index)) => Variable::Operands(Group::at(index)),
            Some(Part::Result(index)) => Variable::ResultTypes(Group::at(index)),
            Some(Part::Attribute(index)) => Variable::Attribute(index),
            None => match def.regions.iter().position(|region| region.name == name) {
                Some(index) => Variable::Regions(Group::at(index)),
                None => Variable::Successors(Group::at(def.successors.iter().position(|block| block.name == name)?)),
            },
        })
    }

    fn parenthesized<T>(&mut self, inner: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.text.expect("(")?;
        let result = self.nested(inner)?;
        self.text.expect(")").map(|()| result)
    }

    fn nested<T>(&mut self, inner: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.depth += 1;
        let result = if self.depth <= MAX_DEPTH { inner(self) } else { None };
        self.depth -= 1;
        result
    }
}
