//! Renders an effect: one dispatch for each sample of each band of pixels, then one to resolve the band.
//!
//! A sample per dispatch keeps submissions short and makes its time uniform, so motion blur costs the CPU
//! backend none of its per-frame hoisting. Bands keep the float sums small whatever the frame's size.

use std::ops::Range;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};

use super::{Batch, RESOLVE, Sourced, light};
use crate::limits::LOOP_ITERATIONS;
use crate::maps::{Look, Map};
use crate::plan::{BufferId, Plan};
use crate::problem::Problem;
use crate::settings::Settings;
use crate::shader::Effect;

/// A band's sums fit a core's cache; a GPU wants more at a time.
const CPU_BAND_PIXELS: u32 = 1 << 15;
const GPU_BAND_PIXELS: u32 = 1 << 18;

/// An effect with everything that shapes its frames.
#[derive(Clone)]
pub(crate) struct Synthesis {
    pub(crate) effect: Arc<Effect>,
    pub(crate) parameters: Vec<u32>,
    pub(crate) seed: u32,
    pub(crate) settings: Settings,
}

/// `fx_Synthesis` in `synthesize.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct SampleArguments {
    size: [u32; 2],
    pivot: [f32; 2],
    offset: [f32; 2],
    first_row: u32,
    first_layer: u32,
    first_frame: u32,
    frames: u32,
    seed: u32,
    fps: f32,
    moment: f32,
    plane_stride: u32,
    is_first_sample: u32,
    has_surface: u32,
    iteration_limit: u32,
    two: u32,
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

/// Where and when a sample falls: x, y and time. No two share a row, a column or a moment, and time is not
/// a slope across the pixel.
fn sample_point(index: u32, count: u32) -> [f32; 3] {
    let strata = match count {
        1 => [0; 3],
        4 => [[0, 2, 0], [1, 0, 2], [2, 3, 3], [3, 1, 1]][index as usize],
        _ => [index, (index * 7 + 3) % 16, index.reverse_bits() >> 28],
    };
    strata.map(|stratum| (stratum as f32 + 0.5) / count as f32)
}

/// Also returns the buffer of faults, for [`Synthesis::check`].
pub(crate) fn synthesize<'a>(
    plan: &mut Plan<'a>,
    job: &'a Synthesis,
    frames: Range<u32>,
    look: &Look,
    on_gpu: bool,
) -> (Sourced, BufferId) {
    let Settings { frame: size, samples, shutter, .. } = job.settings;
    let batch = Batch { size, count: frames.len() as u32 };
    let band_pixels = if on_gpu { GPU_BAND_PIXELS } else { CPU_BAND_PIXELS };
    let band_rows = (band_pixels / size.width).next_multiple_of(8).min(size.height);
    let band_layers = (band_pixels / size.area() as u32).clamp(1, batch.count);
    // The odd cache line keeps the planes out of each other's cache sets.
    let plane_stride = (size.width * band_rows * band_layers).next_multiple_of(32) + 16;
    let (has_light, has_surface) = (look.has(Map::Emissive), look.has(Map::Orm));

    let parameters = plan.input(&job.parameters[..]);
    let sums = plan.zeroed(plane_stride as usize * if has_surface { 12 } else { 8 });
    let [faults, albedo, heights, red, green, blue] = [(); 6].map(|()| plan.zeroed(batch.pixels()));
    let orm = plan.zeroed(if has_surface { batch.pixels() } else { 0 });
    for first_layer in (0..batch.count).step_by(band_layers as usize) {
        for first_row in (0..size.height).step_by(band_rows as usize) {
            let grid = [
                size.width,
                band_rows.min(size.height - first_row),
                band_layers.min(batch.count - first_layer),
            ];
            for sample in 0..samples {
                let [x, y, when] = sample_point(sample, samples);
                let arguments = SampleArguments {
                    size: size.to_array(),
                    pivot: job.settings.pivot.map(|fraction| fraction as f32),
                    offset: [x, y],
                    first_row,
                    first_layer,
                    first_frame: frames.start + first_layer,
                    frames: job.settings.frames,
                    seed: job.seed,
                    fps: job.settings.fps as f32,
                    moment: 0.5 + (when - 0.5) * shutter as f32,
                    plane_stride,
                    is_first_sample: (sample == 0).into(),
                    has_surface: has_surface.into(),
                    iteration_limit: LOOP_ITERATIONS,
                    two: 2,
                };
                plan.dispatch(&job.effect.kernel, grid, arguments, &[parameters, sums, faults]);
            }
            let arguments = ResolveArguments {
                first_pixel: (first_layer * size.height + first_row) * size.width,
                frame_pixels: size.area() as u32,
                plane_stride,
                sample_weight: 1.0 / samples as f32,
                has_surface: has_surface.into(),
            };
            plan.dispatch(&RESOLVE, grid, arguments, &[sums, albedo, orm, heights, red, green, blue]);
        }
    }
    light::glow(plan, batch, [red, green, blue], job.settings.glow, job.settings.tile);
    let lit = light::store(plan, batch, [red, green, blue], albedo, !has_light);
    let (albedo, emissive) = if has_light { (albedo, Some(lit)) } else { (lit, None) };
    (Sourced { albedo, heights: Some(heights), emissive, orm: has_surface.then_some(orm) }, faults)
}

impl Synthesis {
    /// With the effect's own settings and defaults.
    #[cfg(any(test, feature = "cli"))]
    pub(crate) fn plain(effect: Effect) -> Self {
        let (parameters, settings) = (effect.arguments([], &mut Vec::new()), effect.settings.or_defaults());
        Synthesis { effect: Arc::new(effect), parameters, seed: 1, settings }
    }

    pub(super) fn check(&self, faults: &[u32], first_frame: u32) -> Result<(), Problem> {
        const RUNAWAY: u32 = 2;
        // A runaway loop spoils the pixels around it, so it is reported before any NaN.
        let worst = faults.iter().fold(0, |worst, &fault| worst.max(fault));
        let Some(index) = faults.iter().position(|&fault| fault == worst).filter(|_| worst != 0) else {
            return Ok(());
        };
        let size = self.settings.frame;
        let (frame, pixel) = (first_frame as usize + index / size.area(), (index % size.area()) as u32);
        let place = format!("in frame {frame} at pixel ({}, {})", pixel % size.width, pixel / size.width);
        let problem = if worst == RUNAWAY {
            Problem::error(
                "loop-limit",
                format!("the effect passed the limit of {LOOP_ITERATIONS} loop iterations {place}"),
            )
            .with_hint("look for a loop that never ends; the limit is summed over all loops")
        } else {
            Problem::error("not-finite", format!("the effect gave NaN or infinity {place}")).with_hint(
                "look for a division by zero, `normalize` of zero, or `sqrt`, `log` or `pow` of a negative",
            )
        };
        Err(problem.at(&self.effect.origin))
    }
}
