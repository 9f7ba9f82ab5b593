//! The offsets, sizes and strides of a slice, as numbers or values.

use ir::{Attr, DYNAMIC, Op, Type, Value};
use itertools::izip;
use ods::{Defined, Part};
use rewrite::{Folded, OpBuilder, Plan, Val};

use super::shaped::check_position;
use super::{Match, Mixed, WithMixed, dynamics, require, statics};
use crate::checks::{plus, slices::Slice, times};

#[derive(Clone, PartialEq)]
pub(crate) struct Window {
    pub offsets: Vec<Mixed>,
    pub sizes: Vec<Mixed>,
    pub strides: Vec<Mixed>,
}

const NAMES: [&str; 3] = ["static_offsets", "static_sizes", "static_strides"];

impl Window {
    /// The lists as they are written.
    pub fn of(op: Op<'_>) -> Option<Window> {
        let Part::Operand(first) = op.def()?.part("offsets")? else { return None };
        let Slice { offsets, sizes, strides } = Slice::of(op).ok()?;
        let list = |at: usize, numbers: &[i64]| Mixed::list(numbers, ods::operand_group(op, first + at));
        Some(Window { offsets: list(0, &offsets), sizes: list(1, &sizes), strides: list(2, &strides) })
    }

    /// The lists with constants as numbers, where those may be written.
    pub fn folded(op: Op<'_>) -> Option<Window> {
        let mut window = Window::of(op)?;
        for (list, least) in [(&mut window.offsets, 0), (&mut window.sizes, 0), (&mut window.strides, i64::MIN)] {
            list.iter_mut().for_each(|entry| *entry = entry.fold(op, least));
        }
        Some(window)
    }

    /// Whether the lists say the same, with constants as numbers.
    pub fn is_same(a: Op<'_>, b: Op<'_>) -> bool {
        Window::folded(a).is_some_and(|window| Some(window) == Window::folded(b))
    }

    /// Whether it starts at the origin and takes every element on its way.
    pub fn is_dense_prefix(&self) -> bool {
        self.offsets.iter().all(|&offset| offset == Mixed::Static(0)) && self.has_unit_strides()
    }

    pub fn has_unit_strides(&self) -> bool {
        self.strides.iter().all(|&stride| stride == Mixed::Static(1))
    }

    /// Whether it is certainly all of a value of this type.
    pub fn covers(&self, ty: Type) -> bool {
        self.is_dense_prefix() && ty.static_shape() == Some(&statics(&self.sizes))
    }

    /// Whether the verifier would find it within a value of this type.
    pub fn fits(&self, ty: Type) -> bool {
        let mut dims =
            izip!(ty.shape().unwrap_or_default(), statics(&self.offsets), statics(&self.sizes), statics(&self.strides));
        dims.all(|(&bound, offset, size, stride)| {
            bound == DYNAMIC || (offset < bound && plus(offset, times(plus(size, -1), stride)) < bound)
        })
    }

    /// The dimensions that a slice of type `part` keeps. `matches` may tell apart dimensions of size one.
    pub fn kept(&self, part: Type, matches: impl Fn(usize, usize) -> bool) -> Option<Vec<usize>> {
        let (shape, mut kept) = (part.shape()?, Vec::new());
        for (dimension, size) in statics(&self.sizes).into_iter().enumerate().rev() {
            let next = (shape.len() - kept.len()).checked_sub(1);
            if next.is_some_and(|next| size != 1 || next == dimension || (shape[next] == 1 && matches(dimension, next)))
            {
                kept.push(dimension);
            }
        }
        kept.reverse();
        (kept.len() == shape.len()).then_some(kept)
    }

    /// The static sizes of these dimensions.
    pub fn shape(&self, kept: &[usize]) -> Vec<i64> {
        kept.iter().map(|&dimension| self.sizes[dimension].number().unwrap_or(DYNAMIC)).collect()
    }

    /// Appends the lists to a new op.
    pub fn build<'p, 'a>(&self, new: OpBuilder<'p, 'a>) -> OpBuilder<'p, 'a> {
        NAMES.into_iter().zip(self.lists()).fold(new, |new, (name, list)| new.mixed(name, list))
    }

    /// Gives `op` these lists, after the operands `leading`.
    pub fn store<'a>(&self, plan: &mut Plan<'a>, op: Op<'a>, leading: &[Val]) {
        set_lists(plan, op, leading, NAMES.into_iter().zip(self.lists()));
    }

    fn lists(&self) -> [&[Mixed]; 3] {
        [&self.offsets, &self.sizes, &self.strides]
    }
}

/// Sets the operands of an op to `leading`, one to a group, and then the values of `lists`, which are named by their
/// attributes.
pub(crate) fn set_lists<'a, 'l>(
    plan: &mut Plan<'a>,
    op: Op<'a>,
    leading: &[Val],
    lists: impl IntoIterator<Item = (&'l str, &'l [Mixed])>,
) {
    let (mut operands, mut segments) = (leading.to_vec(), vec![1; leading.len()]);
    for (name, list) in lists {
        plan.set_attr(op, name, Attr::int_array(64, statics(list)));
        segments.push(dynamics(list).len() as i64);
        operands.extend(dynamics(list));
    }
    if op.attr(ods::OPERAND_SEGMENT_SIZES).is_some() {
        plan.set_attr(op, ods::OPERAND_SEGMENT_SIZES, Attr::int_array(32, segments));
    }
    plan.set_operands(op, operands);
}

/// Warns of a slice whose last element lies outside `whole`. The verifier sees that only of written numbers.
pub(crate) fn check_slice<'a>(op: Op<'a>, whole: Value<'a>) -> Option<Folded<'a>> {
    let has_constant = op.operands().any(|value| value.ty().is_index() && value.i64().is_some());
    let Window { offsets, sizes, strides } = has_constant.then(|| Window::folded(op))??;
    // An empty slice touches nothing.
    require(sizes.iter().all(|size| size.number() > Some(0)))?;
    let last = |(offset, size, stride): (Mixed, Mixed, Mixed)| {
        (size.number()? - 1).checked_mul(stride.number()?)?.checked_add(offset.number()?)
    };
    check_position(whole.ty(), izip!(offsets, sizes, strides).map(last))
}

/// The value that gives a dynamic dimension of a slice, if it is the slice of `op`.
pub(crate) fn slice_size<'a>(op: Op<'a>, kept: &[usize], dimension: usize) -> Option<Value<'a>> {
    let Mixed::Dynamic(size) = *Window::of(op)?.sizes.get(*kept.get(dimension)?)? else { return None };
    Some(op.with(size.id))
}
