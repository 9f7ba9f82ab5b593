//! The order of ops in blocks and of blocks in regions. Moving an entity keeps its id.

use super::{BlockId, Ir, OpId, RegionId};

/// The gap between the positions of appended ops, which leaves room for insertions.
const STRIDE: u64 = 1 << 31;

/// A place between ops.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InsertionPoint {
    Before(OpId),
    After(OpId),
    Start(BlockId),
    End(BlockId),
}

impl Ir {
    pub fn ops_in(&self, block: BlockId) -> impl Iterator<Item = OpId> + Clone {
        std::iter::successors(self.blocks[block].first.expand(), |&op| self.ops[op].next.expand())
    }

    /// An op and all that this arena holds inside it, in no meaningful order.
    pub fn nested_ops(&self, op: OpId) -> Vec<OpId> {
        let (mut ops, mut visited) = (vec![op], 0);
        while let Some(&op) = ops.get(visited) {
            let blocks = self.regions(op).iter().flat_map(|&region| self.blocks(region));
            ops.extend(blocks.flat_map(|&block| self.ops_in(block)));
            visited += 1;
        }
        ops
    }

    pub fn next_op(&self, op: OpId) -> Option<OpId> {
        self.ops[op].next.expand()
    }

    pub fn previous_op(&self, op: OpId) -> Option<OpId> {
        self.ops[op].previous.expand()
    }

    pub fn parent_block(&self, op: OpId) -> Option<BlockId> {
        self.ops[op].block.expand()
    }

    pub fn parent_region(&self, block: BlockId) -> Option<RegionId> {
        self.blocks[block].region.expand()
    }

    /// The op that holds a region, if it is in this arena.
    pub fn parent_op(&self, region: RegionId) -> Option<OpId> {
        self.regions[region].op.expand()
    }

    /// Puts an op at a place, taking it from where it was.
    pub fn insert_op(&mut self, op: OpId, at: InsertionPoint) {
        if at == InsertionPoint::Before(op) || at == InsertionPoint::After(op) {
            return;
        }
        self.detach_op(op);
        self.forget_symbols_if_named(op);
        let block_of = |neighbour: OpId| self.ops[neighbour].block.expect("an insertion point is in a block");
        let (block, previous, next) = match at {
            InsertionPoint::Before(next) => (block_of(next), self.ops[next].previous, next.into()),
            InsertionPoint::After(previous) => (block_of(previous), previous.into(), self.ops[previous].next),
            InsertionPoint::Start(block) => (block, None.into(), self.blocks[block].first),
            InsertionPoint::End(block) => (block, self.blocks[block].last, None.into()),
        };
        let data = &mut self.ops[op];
        (data.block, data.previous, data.next) = (block.into(), previous, next);
        match previous.expand() {
            Some(previous) => self.ops[previous].next = op.into(),
            None => self.blocks[block].first = op.into(),
        }
        match next.expand() {
            Some(next) => self.ops[next].previous = op.into(),
            None => self.blocks[block].last = op.into(),
        }
        self.assign_position(op);
    }

    /// Takes an op out of its block, if it is in one.
    pub fn detach_op(&mut self, op: OpId) {
        let data = &mut self.ops[op];
        let Some(block) = data.block.take() else { return };
        let (previous, next) = (data.previous.take(), data.next.take());
        match previous {
            Some(previous) => self.ops[previous].next = next.into(),
            None => self.blocks[block].first = next.into(),
        }
        match next {
            Some(next) => self.ops[next].previous = previous.into(),
            None => self.blocks[block].last = previous.into(),
        }
        self.forget_symbols_if_named(op);
    }

    /// Puts the last `count` blocks of a region right after an earlier one.
    pub fn move_last_blocks(&mut self, count: usize, after: BlockId) {
        if let Some((region, index)) = self.place_of(after) {
            self.regions[region].blocks.as_mut_slice(&mut self.block_lists)[index + 1..].rotate_right(count);
        }
    }

    /// Moves all blocks of `from` to `index` of `to`.
    pub fn move_blocks(&mut self, from: RegionId, to: RegionId, index: usize) {
        let moved = self.blocks(from).to_vec();
        self.regions[from].blocks.clear(&mut self.block_lists);
        self.regions[to].blocks.grow_at(index, moved.len(), &mut self.block_lists);
        for (offset, block) in moved.into_iter().enumerate() {
            self.blocks[block].region = to.into();
            self.regions[to].blocks.as_mut_slice(&mut self.block_lists)[index + offset] = block;
        }
    }

    pub(super) fn detach_block(&mut self, block: BlockId) {
        let Some((region, index)) = self.place_of(block) else { return };
        self.blocks[block].region = None.into();
        let blocks = &mut self.regions[region].blocks;
        blocks.as_mut_slice(&mut self.block_lists).copy_within(index + 1.., index);
        blocks.truncate(blocks.len(&self.block_lists) - 1, &mut self.block_lists);
    }

    /// The region of a block, and its index there.
    fn place_of(&self, block: BlockId) -> Option<(RegionId, usize)> {
        const CHUNK: usize = 64;
        let region = self.parent_region(block)?;
        let blocks = self.blocks(region);
        // A test without an early exit compiles to vector instructions.
        let holds = |chunk: &[BlockId]| chunk.iter().fold(false, |found, &other| found | (other == block));
        let start = blocks.chunks(CHUNK).position(holds)? * CHUNK;
        Some((region, start + blocks[start..].iter().position(|&other| other == block)?))
    }

    /// Numbers a newly linked op. Where no gap is left, the following ops are spread out over the first stretch
    /// whose gaps are as wide as its ops are many. By Dietz and Sleator, an insertion then takes logarithmic time.
    fn assign_position(&mut self, op: OpId) {
        let low = self.ops[op].previous.expand().map_or(0, |previous| self.ops[previous].position);
        let (mut count, mut bound) = (1, self.ops[op].next.expand());
        let step = loop {
            let Some(next) = bound else { break STRIDE.min((u64::MAX - low) / count) };
            let step = (self.ops[next].position - low) / (count + 1);
            if step >= count {
                break step.min(STRIDE);
            }
            (count, bound) = (count + 1, self.ops[next].next.expand());
        };
        let mut at = Some(op);
        for index in 1..=count {
            let Some(current) = at else { break };
            self.ops[current].position = low + index * step;
            at = self.ops[current].next.expand();
        }
    }
}
