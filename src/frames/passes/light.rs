//! Emitted light: its glow, and storing it.

use super::{BatchShape, GLOW, LIGHT};
use crate::base::maps::{Look, Map};
use crate::base::settings::Settings;
use crate::compute::plan::{BufferId, Plan};

/// Linear red, green and blue, each a float per pixel.
pub(super) type Light = [BufferId; 3];

/// Adds the glow. Gives the albedo and the emissive map or, if the look has none, the albedo with the light in it.
pub(super) fn finish(
    plan: &mut Plan,
    batch: BatchShape,
    light: Light,
    albedo: BufferId,
    settings: &Settings,
    look: &Look,
) -> (BufferId, Option<BufferId>) {
    let (radius, strength) = (settings.glow.radius_in_pixels(batch.size.height), settings.glow.strength);
    if radius > 1.0 && strength > 0.0 {
        add_blurred(plan, batch, &light.map(|channel| [channel; 2]), radius, strength, settings.tile);
    }
    let ([red, green, blue], folds, result) = (light, !look.has(Map::Emissive), plan.zeroed(batch.pixels()));
    plan.dispatch(&LIGHT, batch.grid(), u32::from(folds), &[red, green, blue, albedo, result]);
    if folds { (result, None) } else { (albedo, Some(result)) }
}

/// Adds a blurred copy of the first buffer of each pair to the second.
pub(super) fn add_blurred(
    plan: &mut Plan,
    batch: BatchShape,
    pairs: &[[BufferId; 2]],
    radius: f64,
    strength: f64,
    wraps: bool,
) {
    // A Gaussian, lowered to reach zero at the radius so that the glow has a known extent.
    let bell = |distance: f64| libm::exp(-4.5 * (distance / radius).powi(2));
    let reach = radius.ceil() as i32 - 1;
    let shape: Vec<f64> = (-reach..=reach).map(|step| bell(step.into()) - bell(radius)).collect();
    let total: f64 = shape.iter().sum();
    let [across, down] = [1.0, strength].map(|gain| {
        plan.input(shape.iter().map(|weight| ((gain * weight / total) as f32).to_bits()).collect::<Vec<_>>())
    });
    let halfway = plan.zeroed(batch.pixels());
    for &[from, to] in pairs {
        plan.dispatch(&GLOW, batch.grid(), [0, u32::from(wraps)], &[across, from, halfway]);
        plan.dispatch(&GLOW, batch.grid(), [1, u32::from(wraps)], &[down, halfway, to]);
    }
}
