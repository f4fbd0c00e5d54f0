//! A Gaussian blur whose cost hardly depends on its radius.
//!
//! A narrow blur is made directly, along each axis in turn. A wide one is made on a copy that is shrunk until the blur
//! is narrow, and is then enlarged again.

use super::frame::BatchShape;
use super::resize::add_resized;
use crate::base::raster::Size;
use crate::compute::buffer::Buffer;
use crate::compute::interface::arguments;
use crate::compute::kernel::pass;
use crate::compute::plan::Plan;

/// The widest radius that is blurred directly, in pixels.
const MAX_DIRECT_RADIUS: f64 = 48.0;
/// The radius that a wider blur is shrunk to.
const SHRUNK_RADIUS: f64 = 32.0;
/// A side is not shrunk below this, so that the frame's edges stay where they are.
const MIN_SHRUNK_SIDE: u32 = 32;

#[derive(Clone, Copy)]
pub(super) struct Blur {
    /// In pixels.
    pub(super) radius: f64,
    pub(super) strength: f64,
    pub(super) wraps: bool,
}

/// Adds a blurred copy of the first buffer of each pair to the second.
pub(super) fn add_blurred(plan: &mut Plan, batch: BatchShape, pairs: &[[&Buffer<f32>; 2]], blur: Blur) {
    let shrink = |side: u32| match blur.radius > MAX_DIRECT_RADIUS {
        true => {
            ((f64::from(side) * SHRUNK_RADIUS / blur.radius).ceil() as u32).max(MIN_SHRUNK_SIDE).min(side)
        }
        false => side,
    };
    let (whole, wraps) = (batch.size, blur.wraps);
    let small = BatchShape { size: Size::new(shrink(whole.width), shrink(whole.height)), ..batch };
    let across = plan.upload(weights(blur.radius, small.size.width, whole.width, 1.0));
    let down = plan.upload(weights(blur.radius, small.size.height, whole.height, blur.strength));
    let halfway = &small.buffer::<f32>();
    let add_directly = |plan: &mut Plan, from: &Buffer<f32>, to: &Buffer<f32>| {
        for (is_second_axis, weights, before, after) in
            [(false, &across, from, halfway), (true, &down, halfway, to)]
        {
            plan.dispatch(
                pass!("glow"),
                small.grid(),
                &arguments! { is_second_axis, wraps, weights, before, after },
            );
        }
    };
    for &[from, to] in pairs {
        if small.size == whole {
            add_directly(plan, from, to);
            continue;
        }
        let (shrunk, blurred) = (&small.buffer(), &small.buffer());
        add_resized(plan, (from, batch), (shrunk, small.size), wraps);
        add_directly(plan, shrunk, blurred);
        add_resized(plan, (blurred, small), (to, whole), wraps);
    }
}

/// The taps along an axis that was shrunk from `whole` pixels to `side`. They sum to `gain`.
fn weights(radius: f64, side: u32, whole: u32, gain: f64) -> Vec<f32> {
    // A Gaussian, lowered to reach zero at the radius so that the glow has a known extent.
    let radius = radius * (f64::from(side) / f64::from(whole));
    let bell = |distance: f64| libm::exp(-4.5 * (distance / radius).powi(2));
    // Shrinking and enlarging each spread light by one more tap.
    let reach = (radius.ceil() as i32 - if side == whole { 1 } else { 3 }).max(0);
    let shape: Vec<f64> = (-reach..=reach).map(|step| bell(step.into()) - bell(radius)).collect();
    let total: f64 = shape.iter().sum();
    shape.iter().map(|weight| (gain * weight / total) as f32).collect()
}
