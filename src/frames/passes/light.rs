//! Emitted light: its glow, and storing it.

use super::blur::{Blur, add_blurred};
use super::frame::BatchShape;
use crate::base::raster::Pixel;
use crate::base::settings::Settings;
use crate::compute::buffer::Buffer;
use crate::compute::interface::arguments;
use crate::compute::kernel::pass;
use crate::compute::plan::Plan;

/// Linear red, green and blue, each a float per pixel.
pub(super) type Light = [Buffer<f32>; 3];

pub(super) fn add_glow(plan: &mut Plan, batch: BatchShape, light: &Light, settings: &Settings) {
    let (radius, strength) = (settings.glow.radius_in_pixels(batch.size.height), settings.glow.strength);
    if radius > 1.0 && strength > 0.0 {
        add_blurred(
            plan,
            batch,
            &light.each_ref().map(|channel| [channel; 2]),
            Blur { radius, strength, wraps: settings.tile },
        );
    }
}

/// The emissive map or, if it `folds`, the albedo with the light in it.
pub(super) fn store_light(
    plan: &mut Plan,
    batch: BatchShape,
    [red, green, blue]: &Light,
    albedo: &Buffer<Pixel>,
    folds: bool,
    settings: &Settings,
) -> Buffer<Pixel> {
    let (result, tone, gain) = (batch.buffer(), settings.tone as u32, settings.gain());
    plan.dispatch(
        pass!("light"),
        batch.grid(),
        &arguments! { folds, tone, gain, red, green, blue, albedo, result: &result },
    );
    result
}
