//! Turns the text of an `assemblyFormat` into a [`Program`].

use ods::{Arity, OPERAND_SEGMENT_SIZES, OpDef, Part, RESULT_SEGMENT_SIZES, Segments, Spelling};

use super::program::{Clause, Element, Group, Item, Literal, Optional, Program, Variable};
use super::typing;
use crate::hooks::installed;

/// `None` if the format is malformed or names a directive that has no hook.
pub(super) fn compile(def: &'static OpDef, text: &'static str) -> Option<Program> {
    let mut compiler =
        Compiler { def, rest: text, wants_space: true, after_punctuation: false, spelled: Vec::new(), depth: 0 };
    let (elements, _) = compiler.sequence()?;
    if !compiler.rest.trim().is_empty() {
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
    rest: &'static str,
    /// Spacing is decided by the order of the format's text, whichever groups an op turns out to print.
    wants_space: bool,
    after_punctuation: bool,
    spelled: Vec<Variable>,
    depth: usize,
}

/// Elements, and the position of the one marked `^`.
type Sequence = (Vec<Element>, Option<usize>);

impl Compiler {
    fn sequence(&mut self) -> Option<Sequence> {
        let (mut elements, mut anchor) = (Vec::new(), None);
        self.nested(|this| {
            while !this.rest.trim_start().is_empty() && !this.rest.trim_start().starts_with([')', '|']) {
                let element = this.element()?;
                if this.eat("^") {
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
        if self.eat("`") {
            return Some(match self.until('`')? {
                "\\n" => Some(Element::Newline),
                text @ ("" | " ") => {
                    (self.wants_space, self.after_punctuation) = (false, text.is_empty());
                    (text == " ").then_some(Element::Space)
                }
                text => Some(Element::Literal(self.literal(text))),
            });
        }
        if self.eat("(") {
            return self.optional().map(Some);
        }
        if self.eat("oilist") {
            return self.clauses().map(Some);
        }
        let dictionaries = [
            ("attr-dict-with-keyword", Element::AttrDict { keyword: true }),
            ("attr-dict", Element::AttrDict { keyword: false }),
            ("prop-dict", Element::PropDict),
        ];
        if let Some((_, element)) = dictionaries.into_iter().find(|(word, _)| self.eat(word)) {
            self.after_punctuation = false;
            return Some(Some(element));
        }
        let space = self.wants_space || !self.after_punctuation;
        (self.wants_space, self.after_punctuation) = (true, false);
        Some(Some(Element::Item { space, item: self.item()? }))
    }

    fn literal(&mut self, text: &'static str) -> Literal {
        let tight = if self.after_punctuation { ">)}]," } else { "<>(){}[]," };
        let space = self.wants_space && !(text.len() == 1 && tight.contains(text));
        let is_keyword = text.starts_with(|first: char| first == '_' || first.is_ascii_alphabetic());
        self.wants_space = !matches!(text, "<" | "(" | "{" | "[");
        self.after_punctuation = !is_keyword;
        Literal { space, text, is_keyword }
    }

    fn optional(&mut self) -> Option<Element> {
        let (mut then, then_anchor) = self.sequence()?;
        self.expect(")")?;
        let (mut otherwise, else_anchor) =
            if self.eat(":") { self.parenthesized(Self::sequence)? } else { Sequence::default() };
        self.expect("?")?;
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
        self.expect("(")?;
        let mut clauses = Vec::new();
        loop {
            self.expect("`")?;
            let keyword = self.until('`')?;
            let keyword = self.literal(keyword);
            let (mut elements, _) = self.sequence()?;
            let mut variables = Vec::new();
            elements.iter().for_each(|element| element.variables(&mut variables));
            let implied = if let [only] = elements.as_slice() { self.unit_attribute(only) } else { None };
            if implied.is_some() {
                elements.clear();
            }
            clauses.push(Clause { keyword, elements, variables, implied });
            if !self.eat("|") {
                self.expect(")")?;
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
        if self.eat("custom") {
            self.expect("<")?;
            let directive = installed().ops.directive_for(self.def, self.until('>')?.trim())?;
            return Some(Item::Custom { directive, arguments: self.parenthesized(Self::arguments)? });
        }
        if self.eat("functional-type") {
            let [inputs, results] = self.parenthesized(|this| {
                let inputs = this.types()?;
                this.expect(",")?;
                Some([inputs, this.types()?])
            })?;
            self.spelled.extend([inputs, results]);
            return Some(Item::FunctionalType { inputs, results });
        }
        let qualified = self.rest.trim_start().starts_with("qualified");
        let variable = self.variable()?;
        self.spelled.push(variable);
        Some(Item::Variable { variable, qualified })
    }

    fn arguments(&mut self) -> Option<Vec<Variable>> {
        let mut arguments = Vec::new();
        while !self.rest.trim_start().starts_with(')') {
            arguments.push(if self.eat("ref") {
                self.parenthesized(Self::variable)?
            } else {
                let variable = self.variable()?;
                self.spelled.push(variable);
                variable
            });
            self.eat(",");
        }
        Some(arguments)
    }

    fn variable(&mut self) -> Option<Variable> {
        if self.eat("\"") {
            return self.until('"').map(Variable::Text);
        }
        if self.eat("$") {
            let name = self.word();
            return self.named(name);
        }
        match self.word() {
            "qualified" => self.parenthesized(Self::variable),
            "type" => self.parenthesized(Self::types),
            "operands" => Some(Variable::Operands(Group::All)),
            "results" => Some(Variable::ResultTypes(Group::All)),
            "regions" => Some(Variable::Regions(Group::All)),
            "successors" => Some(Variable::Successors(Group::All)),
            "attr" | "prop" => self.expect("-dict").map(|()| Variable::Dictionary),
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
        self.expect("(")?;
        let result = self.nested(inner)?;
        self.expect(")").map(|()| result)
    }

    fn nested<T>(&mut self, inner: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.depth += 1;
        let result = if self.depth <= MAX_DEPTH { inner(self) } else { None };
        self.depth -= 1;
        result
    }

    fn word(&mut self) -> &'static str {
        let text = self.rest.trim_start();
        let word;
        (word, self.rest) = text.split_at(text.find(|c: char| c != '_' && !c.is_alphanumeric()).unwrap_or(text.len()));
        word
    }

    fn until(&mut self, end: char) -> Option<&'static str> {
        let text;
        (text, self.rest) = self.rest.split_once(end)?;
        Some(text)
    }

    fn eat(&mut self, token: &str) -> bool {
        self.rest.trim_start().strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn expect(&mut self, token: &str) -> Option<()> {
        self.eat(token).then_some(())
    }
}
