//! Gives imported art the light and the height that an effect would give itself.

use super::light::{self, Light};
use super::{BEVEL, BatchShape, EMIT, Frame, Sourced, plan_maps, split};
use crate::base::maps::{Look, Map, Painted};
use crate::base::problem::Problem;
use crate::base::raster::{Image, OPAQUE, Pixel, swap_red_and_blue};
use crate::base::settings::Settings;
use crate::compute::device::Device;
use crate::compute::plan::{BufferId, Plan};

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Import {
    /// The art is light, painted on black.
    pub(crate) is_additive: bool,
    /// The luma above which colour starts to emit.
    pub(crate) emission_threshold: Option<f64>,
    /// In pixels. Without it, height is luma.
    pub(crate) bevel: Option<f64>,
}

/// The frames must be of one size, and have the same maps.
pub(crate) fn import(
    device: &Device,
    frames: &[Painted<Image>],
    options: Import,
    settings: &Settings,
    look: &Look,
) -> Result<Vec<Frame>, Problem> {
    let batch = BatchShape { size: frames[0].color.size, count: frames.len() as u32 };
    let all = |map: fn(&Painted<Image>) -> Option<&Image>| {
        frames
            .iter()
            .map(|frame| Some(&map(frame)?.pixels[..]))
            .collect::<Option<Vec<_>>>()
            .map(|all| all.concat())
    };
    let mut plan = Plan::default();
    let color = plan.input(all(|frame| Some(&frame.color)).unwrap_or_default());
    let painted = all(|frame| frame.emissive.as_ref()).map(|pixels| plan.input(pixels));
    let mut sourced = Sourced { albedo: color, heights: None, normals: None, emissive: None, orm: None };
    if options.is_additive || options.emission_threshold.is_some() || painted.is_some() {
        let (albedo, emitted) = emit(&mut plan, batch, color, painted, options);
        (sourced.albedo, sourced.emissive) = light::finish(&mut plan, batch, emitted, albedo, settings, look);
    }
    if look.has(Map::Normal) {
        let normals = all(|frame| frame.normal.as_ref());
        sourced.normals =
            normals.map(|pixels| plan.input(Vec::from_iter(pixels.into_iter().map(stored_normal))));
        sourced.heights = Some(match options.bevel {
            Some(width) => bevel(&mut plan, batch, color, width, settings.tile),
            None => super::luma(&mut plan, batch, color),
        });
    }
    let maps = plan_maps(&mut plan, batch, &sourced, settings, look);
    Ok(split(device.run(&plan)?, batch, &maps))
}

/// In the order that the normal pass writes, and flat where the artist painted nothing.
fn stored_normal(painted: Pixel) -> Pixel {
    let is_painted = painted & OPAQUE != 0 && painted != OPAQUE;
    swap_red_and_blue(if is_painted { painted | OPAQUE } else { Map::Normal.background() })
}

fn emit(
    plan: &mut Plan,
    batch: BatchShape,
    color: BufferId,
    painted: Option<BufferId>,
    options: Import,
) -> (BufferId, Light) {
    let [albedo, red, green, blue] = [(); 4].map(|()| plan.zeroed(batch.pixels()));
    let threshold = options.emission_threshold.unwrap_or(1.0) as f32;
    let arguments = [options.is_additive.into(), threshold.to_bits(), painted.is_some().into()];
    plan.dispatch(
        &EMIT,
        batch.grid(),
        arguments,
        &[color, painted.unwrap_or(color), albedo, red, green, blue],
    );
    (albedo, [red, green, blue])
}

fn bevel(plan: &mut Plan, batch: BatchShape, color: BufferId, width: f64, wraps: bool) -> BufferId {
    /// Distances between whole pixels make steps that normals would show.
    const SMOOTHING_PIXELS: f64 = 2.5;
    let [across, heights, smooth] = [(); 3].map(|()| plan.zeroed(batch.pixels()));
    for (axis, buffers) in (0..).zip([[color, across], [across, heights]]) {
        plan.dispatch(&BEVEL, batch.grid(), [axis, u32::from(wraps), (width as f32).to_bits()], &buffers);
    }
    light::add_blurred(plan, batch, &[[heights, smooth]], SMOOTHING_PIXELS, 1.0, wraps);
    smooth
}
