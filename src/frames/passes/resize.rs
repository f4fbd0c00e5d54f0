//! Shrinks and enlarges planes of floats, with a tent filter.

use super::frame::BatchShape;
use crate::base::raster::Size;
use crate::compute::buffer::Buffer;
use crate::compute::interface::arguments;
use crate::compute::kernel::pass;
use crate::compute::plan::Plan;

/// Adds each plane of one buffer to that of another, whose planes have another size.
pub(super) fn add_resized(
    plan: &mut Plan,
    (from, old): (&Buffer<f32>, BatchShape),
    (to, size): (&Buffer<f32>, Size),
    wraps: bool,
) {
    // Rows are shrunk first and enlarged last, as a pass down the columns reads neighbouring words.
    let is_shrunk = size.area() < old.size.area();
    let between = if is_shrunk {
        Size::new(old.size.width, size.height)
    } else {
        Size::new(size.width, old.size.height)
    };
    let halfway = &BatchShape { size: between, ..old }.buffer::<f32>();
    for (is_second_axis, adds, before, after, new) in
        [(is_shrunk, false, from, halfway, between), (!is_shrunk, true, halfway, to, size)]
    {
        let old_side = old.size.to_array()[usize::from(is_second_axis)];
        let given = arguments! { is_second_axis, wraps, old_side, adds, before, after };
        plan.dispatch(pass!("resample"), [new.width, new.height, old.count], &given);
    }
}

/// A new buffer with each plane at another size.
pub(super) fn resized(
    plan: &mut Plan,
    from: &Buffer<f32>,
    old: BatchShape,
    size: Size,
    wraps: bool,
) -> Buffer<f32> {
    let to = BatchShape { size, ..old }.buffer();
    add_resized(plan, (from, old), (&to, size), wraps);
    to
}
