//! Emitted light: its glow, and storing it.

use super::finish::Sourced;
use super::frame::BatchShape;
use crate::base::maps::{Look, Map};
use crate::base::raster::Pixel;
use crate::base::settings::Settings;
use crate::compute::buffer::Buffer;
use crate::compute::interface::arguments;
use crate::compute::kernel::pass;
use crate::compute::plan::Plan;

/// Linear red, green and blue, each a float per pixel.
pub(super) type Light = [Buffer<f32>; 3];

impl Sourced {
    /// Adds the glow, and stores the light: as the emissive map or, if the look has none, folded into the albedo.
    pub(super) fn add_light(&mut self, plan: &mut Plan, light: &Light, settings: &Settings, look: &Look) {
        let (batch, glow) = (self.batch, settings.glow);
        let blur = Blur {
            radius: glow.radius_in_pixels(batch.size.height),
            strength: glow.strength,
            wraps: settings.tile,
        };
        if blur.radius > 1.0 && blur.strength > 0.0 {
            add_blurred(plan, batch, &light.each_ref().map(|channel| [channel; 2]), blur);
        }
        let ([red, green, blue], albedo) = (light, &self.maps[&Map::Albedo]);
        let (folds, result) = (!look.has(Map::Emissive), batch.buffer::<Pixel>());
        plan.dispatch(
            pass!("light"),
            batch.grid(),
            &arguments! { folds, red, green, blue, albedo, result: &result },
        );
        self.maps.insert(if folds { Map::Albedo } else { Map::Emissive }, result);
    }
}

pub(super) struct Blur {
    /// In pixels.
    pub(super) radius: f64,
    pub(super) strength: f64,
    pub(super) wraps: bool,
}

/// Adds a blurred copy of the first buffer of each pair to the second.
pub(super) fn add_blurred(plan: &mut Plan, batch: BatchShape, pairs: &[[&Buffer<f32>; 2]], blur: Blur) {
    let Blur { radius, strength, wraps } = blur;
    // A Gaussian, lowered to reach zero at the radius so that the glow has a known extent.
    let bell = |distance: f64| libm::exp(-4.5 * (distance / radius).powi(2));
    let reach = radius.ceil() as i32 - 1;
    let shape: Vec<f64> = (-reach..=reach).map(|step| bell(step.into()) - bell(radius)).collect();
    let total: f64 = shape.iter().sum();
    let [across, down] = [1.0, strength]
        .map(|gain| plan.upload(Vec::from_iter(shape.iter().map(|weight| (gain * weight / total) as f32))));
    let halfway = &batch.buffer::<f32>();
    for &[from, to] in pairs {
        for (is_second_axis, weights, before, after) in
            [(false, &across, from, halfway), (true, &down, halfway, to)]
        {
            plan.dispatch(
                pass!("glow"),
                batch.grid(),
                &arguments! { is_second_axis, wraps, weights, before, after },
            );
        }
    }
}
