//! Puts the parts that a format has read in their declared order, and works out the types that it left out.

use ir::{Attr, Code, Type};
use ods::{Arity, OPERAND_SEGMENT_SIZES, Part, RESULT_SEGMENT_SIZES, Segments, Signature, Term, Types, ValueDef};
use smallvec::{SmallVec, smallvec};

use super::program::{Group, TypeSource, Typing};
use super::read::Reader;
use crate::{Operand, Parse};

/// The types of one group.
enum Found {
    /// One type for however many values there are.
    Each(Type),
    List(Types),
}

impl Reader<'_, '_> {
    pub fn assemble(&mut self) -> Parse {
        let (def, program) = (self.def, self.program);
        self.assemble_operands()?;
        if def.operand_segments == Segments::Sized && !program.reads_all_operands {
            let sizes = groups(&def.operands).map(|group| self.parts.operands.of(group).count() as i64);
            self.state.attrs.set(ir::name!(OPERAND_SEGMENT_SIZES), Attr::int_array(32, sizes));
        }
        for (group, operand) in groups(&def.operands).zip(&def.operands) {
            if let (Arity::Nested(name), false) = (&operand.arity, program.reads_all_operands) {
                self.state.attrs.set(*name, Attr::int_array(32, self.parts.lengths.of(group).map(i64::from)));
            }
        }
        self.state.regions.extend(self.parts.regions.of(Group::All));
        if self.state.regions.is_empty() {
            for (group, region) in groups(&def.regions).zip(&def.regions) {
                self.state.regions.extend(self.parts.regions.of(group));
                if !region.variadic && self.parts.regions.of(group).next().is_none() {
                    self.state.regions.push(self.parser.empty_region());
                }
            }
        }
        for group in groups(&def.successors).chain([Group::All]) {
            self.state.successors.extend(self.parts.successors.of(group));
        }
        self.assemble_results()
    }

    fn assemble_operands(&mut self) -> Parse {
        let (def, program) = (self.def, self.program);
        let Typing::ByGroup(sources) = &program.operand_types else {
            let types = self.parts.operand_types.of(Group::All).collect();
            let operands: SmallVec<[_; 6]> =
                groups(&def.operands).chain([Group::All]).flat_map(|group| self.parts.operands.of(group)).collect();
            return self.add_operands(&operands, Found::List(types));
        };
        let mut all_types = Types::new();
        for ((group, operand), &source) in groups(&def.operands).zip(&def.operands).zip(sources) {
            let found = self.find_types(source, operand, self.parts.operand_types.of(group))?;
            match (found, program.reads_all_operands) {
                (Found::Each(ty), true) => all_types.push(ty),
                (Found::List(types), true) => all_types.extend(types),
                (Found::Each(ty), false) => {
                    self.state.operands.extend(self.parts.operands.of(group).map(|operand| (operand, ty)))
                }
                (found, false) => {
                    self.add_operands(&self.parts.operands.of(group).collect::<SmallVec<[_; 6]>>(), found)?
                }
            }
        }
        if program.reads_all_operands {
            self.add_operands(
                &self.parts.operands.of(Group::All).collect::<SmallVec<[_; 6]>>(),
                Found::List(all_types),
            )?;
        }
        Ok(())
    }

    fn add_operands(&mut self, operands: &[Operand], found: Found) -> Parse {
        match found {
            Found::Each(ty) => self.state.add_operands(operands, ty),
            Found::List(types) => {
                let at = operands.first().map_or(self.state.name_span.start, |first| first.span().start);
                self.parser.resolve(self.state, operands, &types, at)?;
            }
        }
        Ok(())
    }

    fn assemble_results(&mut self) -> Parse {
        let def = self.def;
        let sources = match &self.program.result_types {
            Typing::ByGroup(sources) => sources,
            Typing::OneList => {
                self.state.result_types.extend(self.parts.result_types.of(Group::All));
                return Ok(());
            }
            Typing::Inferred => return self.infer_results(),
        };
        let mut sizes = SmallVec::<[i64; 4]>::new();
        for ((group, result), &source) in groups(&def.results).zip(&def.results).zip(sources) {
            let types = match self.find_types(source, result, self.parts.result_types.of(group))? {
                Found::Each(ty) => smallvec![ty],
                Found::List(types) => types,
            };
            sizes.push(types.len() as i64);
            self.state.result_types.extend(types);
        }
        if def.result_segments == Segments::Sized {
            self.state.attrs.set(ir::name!(RESULT_SEGMENT_SIZES), Attr::int_array(32, sizes));
        }
        Ok(())
    }

    fn infer_results(&mut self) -> Parse {
        let operands: SmallVec<[Type; 6]> = self.state.operands.iter().map(|&(_, ty)| ty).collect();
        let signature = Signature { def: self.def, operands: &operands, attrs: &self.state.attrs };
        let inferred = ods::infer_result_types(&signature)
            .map_err(|failure| failure.at(ir::Fault::Span(self.state.name_span.clone())))?;
        let unknown = || self.def.results.iter().map(|_| Type::unknown()).collect();
        self.state.result_types.extend(inferred.unwrap_or_else(unknown));
        Ok(())
    }

    #[inline]
    fn find_types(&self, source: TypeSource, def: &ValueDef, mut written: impl Iterator<Item = Type>) -> Parse<Found> {
        Ok(match source {
            TypeSource::Written if def.is_variable() => Found::List(written.collect()),
            TypeSource::Written => written.next().map_or_else(|| Found::List(Types::new()), Found::Each),
            TypeSource::Buildable => {
                Found::Each(def.buildable.as_ref().and_then(ods::Literal::ty).unwrap_or_else(Type::unknown))
            }
            TypeSource::Derived(from, transform) => self.derive(from, transform)?,
            TypeSource::Unknown => Found::Each(Type::unknown()),
        })
    }

    #[inline]
    fn derive(&self, from: Part, transform: Option<&Term>) -> Parse<Found> {
        let (types, def): (Types, _) = match from {
            Part::Operand(index) => {
                (self.parts.operand_types.of(Group::at(index)).collect(), self.def.operands.get(index))
            }
            Part::Result(index) => {
                (self.parts.result_types.of(Group::at(index)).collect(), self.def.results.get(index))
            }
            Part::Attribute(index) => {
                let attr = self.state.attrs.get(&self.def.attributes[index].name);
                (smallvec![attr.and_then(Attr::ty).unwrap_or_else(Type::unknown)], None)
            }
        };
        let types = match transform {
            None => types,
            Some(transform) => {
                let mut derived = Types::new();
                for ty in types {
                    if let Some(def) = def.filter(|def| !def.constraint.accepts_type(ty)) {
                        let message = format_args!("'{}' must be {}, but got '{ty}'", def.name, def.constraint.summary);
                        return Err(self.error(message).code(Code::Constraint));
                    }
                    derived.extend(transform.apply(ty).unwrap_or_else(|| smallvec![Type::unknown()]));
                }
                derived
            }
        };
        Ok(if let [ty] = types[..] { Found::Each(ty) } else { Found::List(types) })
    }
}

fn groups<T>(defs: &[T]) -> impl Iterator<Item = Group> + use<T> {
    (0..defs.len()).map(Group::at)
}
