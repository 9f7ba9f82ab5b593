//! Ops that select part of a tensor or memref by offsets, sizes and strides.

use super::*;

/// An op's static offsets, sizes and strides. Dynamic entries stand for operands.
pub(crate) struct Slice {
    pub offsets: Vec<i64>,
    pub sizes: Vec<i64>,
    pub strides: Vec<i64>,
}

/// Why a type is not a slice's type with some unit dimensions dropped.
pub(crate) enum Misfit {
    Rank,
    Sizes,
    Element,
}

impl Slice {
    pub(crate) fn of(op: Op<'_>) -> Checked<Slice> {
        let list = |name| op.attr(name).and_then(Attr::to_i64s).known();
        Ok(Slice { offsets: list("static_offsets")?, sizes: list("static_sizes")?, strides: list("static_strides")? })
    }

    /// Checks the lengths of the lists, whose operands are the groups from `first_group` on.
    pub(crate) fn check_lists(op: Op<'_>, first_group: usize, offset_count: usize, rank: usize) -> Checked {
        let Slice { offsets, sizes, strides } = Slice::of(op)?;
        let lists = [("offset", &offsets, offset_count), ("size", &sizes, rank), ("stride", &strides, rank)];
        // MLIR looks at the offsets last.
        for index in [1, 2, 0] {
            let (name, list, _) = lists[index];
            let (found, wanted) = (ods::operand_range(op, first_group + index).len(), dynamic_count(list));
            ensure!(
                found == wanted,
                op.plain(),
                "expected the number of '{name}s' to match the number of dynamic entries in 'static_{name}s' \
                 ({found} vs {wanted})"
            );
        }
        let has_one_offset = offsets.len() == 1 && offset_count == 1;
        for ((a, first, _), (b, second, _)) in lists.into_iter().skip(has_one_offset.into()).tuple_windows() {
            ensure!(
                first.len() == second.len(),
                op.plain(),
                "expected mixed {a}s rank to match mixed {b}s rank ({} vs {}) so the rank of the result type is well-formed.",
                first.len(),
                second.len()
            );
        }
        for (name, list, count) in lists {
            ensure!(list.len() == count, op.plain(), "expected {count} {name} values, got {}", list.len());
        }
        for (name, list, _) in &lists[..2] {
            if let Some(value) = list.iter().find(|&&value| value < 0 && value != DYNAMIC) {
                fail!(op.plain(), "expected {name}s to be non-negative, but got {value}");
            }
        }
        Ok(())
    }

    /// Whether `part` is this slice of something with `element`s, but for unit dimensions.
    pub(crate) fn misfit(&self, element: Type, part: Type) -> Option<Misfit> {
        let shape = part.shape()?;
        if shape.len() > self.sizes.len() {
            Some(Misfit::Rank)
        } else if !is_rank_reduced(self.sizes.iter().map(|&size| (size, ())), shape.iter().map(|&size| (size, ()))) {
            Some(Misfit::Sizes)
        } else {
            (part.element() != Some(element)).then_some(Misfit::Element)
        }
    }

    pub(crate) fn check_bounds(&self, op: Op<'_>, shape: &[i64]) -> Checked {
        let dims = itertools::izip!(shape, &self.offsets, &self.sizes, &self.strides).enumerate();
        for (dim, (&bound, &offset, &size, &stride)) in dims {
            if bound == DYNAMIC || offset == DYNAMIC {
                continue;
            }
            ensure!(offset < bound, op.plain(), "offset {dim} is out-of-bounds: {offset} >= {bound}");
            if size != DYNAMIC && stride != DYNAMIC {
                let last = plus(offset, times(size - 1, stride));
                ensure!(last < bound, op.plain(), "slice along dimension {dim} runs out-of-bounds: {last} >= {bound}");
            }
        }
        Ok(())
    }
}

/// Whether dropping some dimensions of size 1 from `full` gives `reduced`. Each dimension has a size and a tag.
pub(crate) fn is_rank_reduced<T: PartialEq>(
    mut full: impl Iterator<Item = (i64, T)>,
    reduced: impl Iterator<Item = (i64, T)>,
) -> bool {
    let mut reduced = reduced.peekable();
    full.all(|dim| reduced.next_if_eq(&dim).is_some() || dim.0 == 1) && reduced.next().is_none()
}
