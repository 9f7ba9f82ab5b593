//! Successors, and the summary of incoming edges that each block keeps.

use cranelift_entity::EntityList;

use super::{BlockId, Ir, OpId};

impl Ir {
    pub fn set_successors(&mut self, op: OpId, blocks: &[BlockId]) {
        self.forget_edges(op);
        blocks.iter().for_each(|&block| self.count_edge(op, block, 1));
        self.ops[op].successors.clear(&mut self.block_lists);
        self.ops[op].successors = EntityList::from_slice(blocks, &mut self.block_lists);
    }

    /// The number of edges that lead to a block.
    pub fn edge_count(&self, block: BlockId) -> usize {
        self.blocks[block].edge_count as usize
    }

    /// The branch of the only edge that leads to a block.
    pub fn only_branch_to(&self, block: BlockId) -> Option<OpId> {
        let block = &self.blocks[block];
        (block.edge_count == 1).then(|| OpId::from_u32(block.branch_ids))
    }

    /// An edge to [`BlockId::UNBOUND`] counts nowhere.
    pub(super) fn count_edge(&mut self, branch: OpId, block: BlockId, change: i32) {
        if let Some(block) = self.blocks.get_mut(block) {
            block.edge_count = block.edge_count.wrapping_add_signed(change);
            block.branch_ids ^= branch.as_u32();
        }
    }

    pub(super) fn forget_edges(&mut self, op: OpId) {
        for index in 0..self.successors(op).len() {
            self.count_edge(op, self.successors(op)[index], -1);
        }
    }
}
