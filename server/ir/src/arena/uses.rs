//! Operands, and the list of uses that each value keeps.

use cranelift_entity::packed_option::ReservedValue;

use super::{Ir, OpId, Run, UseData, UseId, ValueId};

impl Ir {
    /// The uses of a value, most recent first.
    pub fn uses_of(&self, value: ValueId) -> impl Iterator<Item = UseId> + Clone {
        std::iter::successors(self.values[value].first_use.expand(), |&at| self.uses[at].next.expand())
    }

    /// The use that is operand `index` of `op`.
    pub fn operand_use(&self, op: OpId, index: usize) -> UseId {
        self.ops[op].operands.get(index)
    }

    /// The op and the operand number of a use.
    pub fn user(&self, at: UseId) -> (OpId, usize) {
        let user = self.uses[at].user;
        (user, (at.as_u32() - self.ops[user].operands.start) as usize)
    }

    pub fn set_operand(&mut self, op: OpId, index: usize, value: ValueId) {
        self.set_use(self.operand_use(op, index), value);
    }

    pub fn set_use(&mut self, at: UseId, value: ValueId) {
        self.unlink(at);
        self.link(at, value);
    }

    /// Replaces all operands. The caller keeps `operandSegmentSizes` right.
    pub fn set_operands(&mut self, op: OpId, values: &[ValueId]) {
        self.drop_uses(op);
        self.ops[op].operands = self.create_uses(op, values);
    }

    pub fn replace_all_uses(&mut self, old: ValueId, new: ValueId) {
        while old != new
            && let Some(at) = self.values[old].first_use.expand()
        {
            self.set_use(at, new);
        }
    }

    pub(super) fn create_uses(&mut self, user: OpId, values: &[ValueId]) -> Run {
        let run = Run::new(self.uses.len(), values.len());
        for &value in values {
            let at = self.uses.push(UseData { value, user, previous: None.into(), next: None.into() });
            self.link(at, value);
        }
        run
    }

    pub(super) fn drop_uses(&mut self, op: OpId) {
        for at in self.ops[op].operands.ids() {
            self.unlink(at);
        }
        self.ops[op].operands.len = 0;
    }

    fn link(&mut self, at: UseId, value: ValueId) {
        self.uses[at].value = value;
        if !is_bound(value) {
            return;
        }
        let next = std::mem::replace(&mut self.values[value].first_use, at.into());
        self.uses[at].previous = None.into();
        self.uses[at].next = next;
        if let Some(next) = next.expand() {
            self.uses[next].previous = at.into();
        }
    }

    fn unlink(&mut self, at: UseId) {
        let UseData { value, previous, next, .. } = self.uses[at];
        if !is_bound(value) {
            return;
        }
        match previous.expand() {
            Some(previous) => self.uses[previous].next = next,
            None => self.values[value].first_use = next,
        }
        if let Some(next) = next.expand() {
            self.uses[next].previous = previous;
        }
    }
}

fn is_bound(value: ValueId) -> bool {
    !value.is_reserved_value()
}
