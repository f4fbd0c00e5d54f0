//! Renders an effect: one dispatch for each sample of each band of pixels, then one to resolve the band.
//!
//! A sample per dispatch keeps each dispatch short and makes its time uniform, so motion blur costs the CPU
//! backend none of its per-frame hoisting. Bands keep the float sums small whatever the frame's size.

use std::ops::Range;

use super::develop::Exact;
use super::finish::Sourced;
use super::frame::{BatchShape, Frame};
use super::layer::{Layer, Synthesis};
use super::light::Light;
use super::sampler::{Band, Sampler};
use crate::base::maps::{Look, Map};
use crate::base::problem::Problem;
use crate::base::raster::Pixel;
use crate::compute::buffer::Buffer;
use crate::compute::device::Device;
use crate::compute::interface::arguments;
use crate::compute::kernel::pass;
use crate::compute::plan::Plan;
use crate::compute::session::Session;

/// A band's sums fit a core's cache; a GPU wants more at a time.
const CPU_BAND_PIXELS: u32 = 1 << 15;
const GPU_BAND_PIXELS: u32 = 1 << 18;

/// Fails if an effect has something that the device is known to get wrong.
pub(crate) fn admit(device: &Device, job: &Synthesis) -> Result<(), Problem> {
    let Device::Gpu(gpu) = device else { return Ok(()) };
    let admit = |Layer { effect, .. }: &Layer| {
        effect
            .kernels()
            .values()
            .try_for_each(|kernel| gpu.admit(kernel))
            .map_err(|problem| problem.at(&effect.origin))
    };
    job.layers.iter().try_for_each(admit)
}

/// The finished frames of one batch. A simulated layer must have been given its state, so such a batch is one frame.
pub(crate) fn render(
    device: &Device,
    job: &Synthesis,
    frames: Range<u32>,
    look: &Look,
) -> Result<Vec<Frame>, Problem> {
    admit(device, job)?;
    let mut plan = Plan::default();
    let (sourced, faults) = synthesize(&mut plan, job, frames.clone(), look, device.is_gpu());
    let (batch, finished) = (sourced.batch, sourced.finish(&mut plan, &job.settings, look));
    let mut session = Session::start(device, plan)?;
    let readback = session.read(&Vec::from_iter(finished.buffers().chain(faults.iter().map(Buffer::id))))?;
    for (layer, faults) in job.layers.iter().zip(&faults) {
        layer.check(&readback.get(faults)[..batch.pixels()], batch.size, frames.start)?;
    }
    Ok(finished.frames(&readback))
}

/// Also returns each layer's buffer of faults.
pub(crate) fn synthesize<'a>(
    plan: &mut Plan<'a>,
    job: &'a Synthesis,
    frames: Range<u32>,
    look: &Look,
    on_gpu: bool,
) -> (Sourced, Vec<Buffer<u32>>) {
    let size = job.settings.frame;
    let batch = BatchShape { size, count: frames.len() as u32 };
    let band_pixels = if on_gpu { GPU_BAND_PIXELS } else { CPU_BAND_PIXELS };
    let band_rows = (band_pixels / size.width).next_multiple_of(8).min(size.height);
    let band_frames = (band_pixels / size.area() as u32).clamp(1, batch.count);
    let sampler = Sampler::new(plan, job, batch, size.width * band_rows * band_frames, look);
    let has_surface = sampler.has_surface;
    // The maps that are also kept as floats, each with its first plane in the sums.
    let kept = [
        (Map::Albedo, 0u32, look.is_deep()),
        (Map::Orm, 8, look.is_deep() && has_surface),
        (Map::Normal, 12, job.is_filter()),
        (Map::Positive, 12, sampler.has_six_way),
        (Map::Negative, 16, sampler.has_six_way),
    ];
    let kept = kept.into_iter().filter(|&(.., is_wanted)| is_wanted);
    let kept: Vec<(Map, u32, Exact)> = kept.map(|(map, plane, _)| (map, plane, batch.buffer())).collect();

    let (albedo, heights) = (batch.buffer::<Pixel>(), batch.buffer::<f32>());
    let light: Light = std::array::from_fn(|_| batch.buffer());
    let [red, green, blue] = &light;
    let orm = Buffer::<Pixel>::zeroed(if has_surface { batch.pixels() } else { 0 });
    for first_in_batch in (0..batch.count).step_by(band_frames as usize) {
        for first_row in (0..size.height).step_by(band_rows as usize) {
            let grid = [
                size.width,
                band_rows.min(size.height - first_row),
                band_frames.min(batch.count - first_in_batch),
            ];
            let band = Band { grid, first_row, first_in_batch, first_frame: frames.start + first_in_batch };
            (0..job.settings.samples).for_each(|sample| sampler.take(plan, &band, sample));
            let shared = arguments! {
                first_pixel: (first_in_batch * size.height + first_row) * size.width,
                frame_pixels: size.area() as u32,
                plane_stride: sampler.plane_stride,
                sample_weight: 1.0 / job.settings.samples as f32,
                sums: &sampler.sums,
            };
            let own = arguments! {
                tone: job.settings.tone as u32,
                gain: job.settings.gain(),
                albedo: &albedo,
                orm: &orm,
                heights: &heights,
                has_surface, red, green, blue,
            };
            plan.dispatch(pass!("resolve"), grid, &[&shared[..], &own].concat());
            for (map, first_plane, exact) in &kept {
                let own = arguments! { first_plane: *first_plane, divides: *map == Map::Albedo, exact };
                plan.dispatch(pass!("average"), grid, &[&shared[..], &own].concat());
            }
        }
    }
    let mut sourced = Sourced::new(batch, albedo);
    sourced.heights = Some(heights);
    sourced.maps.extend(has_surface.then_some((Map::Orm, orm)));
    sourced.exact.extend(kept.into_iter().map(|(map, _, exact)| (map, exact)));
    if let Some(exact) = sourced.exact.get(&Map::Normal) {
        let normals = batch.buffer();
        plan.dispatch(pass!("carried"), batch.grid(), &arguments! { exact, normals: &normals });
        sourced.maps.insert(Map::Normal, normals);
    }
    let measured = sourced.exact.remove(&Map::Positive).zip(sourced.exact.remove(&Map::Negative));
    sourced.measured = measured.map(Into::into);
    sourced.add_light(plan, light, &job.settings, look);
    (sourced, sampler.faults())
}
