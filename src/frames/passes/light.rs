//! Emitted light: its glow, and storing it.

use super::blur::{Blur, add_blurred};
use super::finish::Sourced;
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
            &arguments! { folds, tone: settings.tone as u32, red, green, blue, albedo, result: &result },
        );
        self.maps.insert(if folds { Map::Albedo } else { Map::Emissive }, result);
    }
}
