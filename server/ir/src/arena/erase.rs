//! Erases ops and blocks, without recursion so that deep nesting is safe.

use super::{BlockId, Ir, OpId, OpStatus, RegionId};
use crate::Attrs;

impl Ir {
    /// Removes an op and all inside it. The caller sees to the uses of its results.
    pub fn erase_op(&mut self, op: OpId) {
        self.detach_op(op);
        self.erase_ops(vec![op]);
    }

    /// Removes a block and all inside it. The caller sees to its predecessors and the uses of its values.
    pub fn erase_block(&mut self, block: BlockId) {
        self.detach_block(block);
        self.erase_ops(self.ops_in(block).collect());
    }

    fn erase_ops(&mut self, mut ops: Vec<OpId>) {
        while let Some(op) = ops.pop() {
            self.drop_uses(op);
            self.forget_edges(op);
            self.forget_symbols_if_named(op);
            self.ops[op].status = OpStatus::Erased;
            self.ops[op].attrs = Attrs::new();
            self.live_ops -= 1;
            for region in self.regions(op).to_vec() {
                self.take_blocks(region, &mut ops);
            }
        }
    }

    fn take_blocks(&mut self, region: RegionId, ops: &mut Vec<OpId>) {
        self.released.extend(self.regions[region].body.take());
        for block in self.blocks(region).to_vec() {
            self.blocks[block].region = None.into();
            ops.extend(self.ops_in(block));
        }
        self.regions[region].blocks.clear(&mut self.block_lists);
    }
}
