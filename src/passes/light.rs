//! Emitted light: its glow, and storing it.

use super::{Batch, GLOW, LIGHT};
use crate::plan::{BufferId, Plan};
use crate::settings::Glow;

/// Linear red, green and blue, each a float per pixel.
pub(super) type Light = [BufferId; 3];

/// Adds a blurred copy of the light to it.
pub(super) fn glow(plan: &mut Plan, batch: Batch, light: Light, glow: Glow, wraps: bool) {
    let radius = glow.radius_in_pixels(batch.size.height);
    if radius <= 1.0 || glow.strength == 0.0 {
        return;
    }
    // A Gaussian, lowered to reach zero at the radius so that the glow has a known extent.
    let bell = |distance: f64| libm::exp(-4.5 * (distance / radius).powi(2));
    let reach = radius.ceil() as i32 - 1;
    let shape: Vec<f64> = (-reach..=reach).map(|step| bell(step.into()) - bell(radius)).collect();
    let total: f64 = shape.iter().sum();
    let [across, down] = [1.0, glow.strength].map(|gain| {
        plan.input(shape.iter().map(|weight| ((gain * weight / total) as f32).to_bits()).collect::<Vec<_>>())
    });
    let halfway = plan.zeroed(batch.pixels());
    for channel in light {
        plan.dispatch(&GLOW, batch.grid(), [0, u32::from(wraps)], &[across, channel, halfway]);
        plan.dispatch(&GLOW, batch.grid(), [1, u32::from(wraps)], &[down, halfway, channel]);
    }
}

/// The emissive map or, if it `folds`, the albedo with the light in it.
pub(super) fn store(
    plan: &mut Plan,
    batch: Batch,
    [red, green, blue]: Light,
    albedo: BufferId,
    folds: bool,
) -> BufferId {
    let result = plan.zeroed(batch.pixels());
    plan.dispatch(&LIGHT, batch.grid(), u32::from(folds), &[red, green, blue, albedo, result]);
    result
}
