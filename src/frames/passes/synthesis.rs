//! Renders an effect: one dispatch for each sample of each band of pixels, then one to resolve the band.
//!
//! A sample per dispatch keeps submissions short and makes its time uniform, so motion blur costs the CPU
//! backend none of its per-frame hoisting. Bands keep the float sums small whatever the frame's size.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::sampler::{Band, Sampler};
use super::{BatchShape, Layer, RESOLVE, Sourced, light};
use crate::base::maps::{Look, Map};
use crate::base::settings::Settings;
use crate::compute::plan::{BufferId, Plan};
use crate::frames::effect::Effect;

/// A band's sums fit a core's cache; a GPU wants more at a time.
const CPU_BAND_PIXELS: u32 = 1 << 15;
const GPU_BAND_PIXELS: u32 = 1 << 18;

/// Everything that shapes the frames of a clip that shaders draw.
#[derive(Clone, Debug)]
pub(crate) struct Synthesis {
    /// From the bottom up.
    pub(crate) layers: Vec<Layer>,
    pub(crate) settings: Settings,
}

impl Synthesis {
    /// With the effect's own settings and defaults.
    pub(crate) fn plain(effect: Effect) -> Self {
        let (parameters, settings) =
            (effect.arguments([], &mut Vec::new()), effect.summary.settings.or_defaults());
        Synthesis { layers: vec![Layer::new(effect.into(), parameters, 1)], settings }
    }
}

/// `Resolve` in `resolve.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct ResolveArguments {
    first_pixel: u32,
    frame_pixels: u32,
    plane_stride: u32,
    sample_weight: f32,
    has_surface: u32,
}

/// Also returns each layer's buffer of faults.
pub(crate) fn synthesize<'a>(
    plan: &mut Plan<'a>,
    job: &'a Synthesis,
    frames: Range<u32>,
    look: &Look,
    on_gpu: bool,
) -> (Sourced, Vec<BufferId>) {
    let size = job.settings.frame;
    let batch = BatchShape { size, count: frames.len() as u32 };
    let band_pixels = if on_gpu { GPU_BAND_PIXELS } else { CPU_BAND_PIXELS };
    let band_rows = (band_pixels / size.width).next_multiple_of(8).min(size.height);
    let band_frames = (band_pixels / size.area() as u32).clamp(1, batch.count);
    let has_surface = look.has(Map::Orm);
    let sampler = Sampler::new(plan, job, batch, size.width * band_rows * band_frames, has_surface);

    let [albedo, heights, red, green, blue] = [(); 5].map(|()| plan.zeroed(batch.pixels()));
    let orm = plan.zeroed(if has_surface { batch.pixels() } else { 0 });
    for first_in_batch in (0..batch.count).step_by(band_frames as usize) {
        for first_row in (0..size.height).step_by(band_rows as usize) {
            let grid = [
                size.width,
                band_rows.min(size.height - first_row),
                band_frames.min(batch.count - first_in_batch),
            ];
            let band = Band { grid, first_row, first_in_batch, first_frame: frames.start + first_in_batch };
            (0..job.settings.samples).for_each(|sample| sampler.take(plan, &band, sample));
            let arguments = ResolveArguments {
                first_pixel: (first_in_batch * size.height + first_row) * size.width,
                frame_pixels: size.area() as u32,
                plane_stride: sampler.plane_stride,
                sample_weight: 1.0 / job.settings.samples as f32,
                has_surface: has_surface.into(),
            };
            plan.dispatch(&RESOLVE, grid, arguments, &[sampler.sums, albedo, orm, heights, red, green, blue]);
        }
    }
    let (albedo, emissive) = light::finish(plan, batch, [red, green, blue], albedo, &job.settings, look);
    let faults = sampler.faults();
    (
        Sourced { albedo, heights: Some(heights), normals: None, emissive, orm: has_surface.then_some(orm) },
        faults,
    )
}
