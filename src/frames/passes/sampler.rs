//! Takes one sample in each pixel of a band: every layer in turn, each blended over those before it.

use super::frame::BatchShape;
use super::layer::{Layer, Placement, Synthesis};
use crate::base::limits::LOOP_ITERATIONS;
use crate::base::maps::{Look, Map};
use crate::compute::buffer::Buffer;
use crate::compute::interface::arguments;
use crate::compute::kernel::pass;
use crate::compute::plan::Plan;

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

/// Some rows of one frame, or some whole frames.
pub(super) struct Band {
    pub(super) grid: [u32; 3],
    pub(super) first_row: u32,
    /// Its first frame, counted in the batch and in the clip.
    pub(super) first_in_batch: u32,
    pub(super) first_frame: u32,
}

struct LayerBuffers {
    parameters: Buffer<u32>,
    faults: Buffer<u32>,
    inputs: Buffer<u32>,
    state: Buffer<u32>,
}

/// Adds samples to the sums of a band.
pub(super) struct Sampler<'a> {
    job: &'a Synthesis,
    layers: Vec<LayerBuffers>,
    pub(super) sums: Buffer<f32>,
    /// One sample of the current layer, and of those below it. A lone plain layer needs neither.
    blending: Option<[Buffer<f32>; 2]>,
    pub(super) plane_stride: u32,
    pub(super) has_surface: bool,
    /// Whether a fluid measures six-way light.
    pub(super) has_six_way: bool,
}

impl<'a> Sampler<'a> {
    pub(super) fn new(
        plan: &mut Plan<'a>,
        job: &'a Synthesis,
        batch: BatchShape,
        band_pixels: u32,
        look: &Look,
    ) -> Self {
        let (has_surface, has_six_way) = (look.has(Map::Orm), look.has(Map::Positive) && job.has_fluid());
        let plane_count = if has_six_way {
            20
        } else if job.is_filter() {
            16
        } else if has_surface {
            12
        } else {
            8
        };
        // The odd cache line keeps the planes out of each other's cache sets.
        let plane_stride = band_pixels.next_multiple_of(32) + 16;
        let planes = || Buffer::zeroed(plane_stride as usize * plane_count);
        let is_plain = matches!(&job.layers[..], [only] if only.placement == Placement::PLAIN);
        let (sums, blending) = (planes(), (!is_plain).then(|| [planes(), planes()]));
        let buffers = |layer: &'a Layer| LayerBuffers {
            parameters: plan.upload(&layer.parameters[..]),
            faults: Buffer::zeroed(batch.pixels() + 1),
            inputs: plan.upload(&layer.inputs[..]),
            state: plan.upload(&layer.state.words[..]),
        };
        Sampler {
            job,
            layers: job.layers.iter().map(buffers).collect(),
            sums,
            blending,
            plane_stride,
            has_surface,
            has_six_way,
        }
    }

    pub(super) fn faults(&self) -> Vec<Buffer<u32>> {
        self.layers.iter().map(|buffers| buffers.faults.clone()).collect()
    }

    pub(super) fn take(&self, plan: &mut Plan<'a>, band: &Band, sample: u32) {
        let (settings, [x, y, when]) = (&self.job.settings, sample_point(sample, self.job.settings.samples));
        let narrow = |pair: [f64; 2]| pair.map(|number| number as f32);
        for (position, (layer, buffers)) in self.job.layers.iter().zip(&self.layers).enumerate() {
            let Placement { offset, time, opacity, blend, .. } = layer.placement;
            let given = arguments! {
                            size: settings.frame.to_array(),
                            pivot: narrow(settings.pivot),
                            jitter: [x, y],
                            offset: narrow(offset),
                            to_layer: layer.placement.to_layer(),
                            window: narrow(time),
                            first_row: band.first_row,
                            first_in_batch: band.first_in_batch,
                            first_frame: band.first_frame,
                            frames: settings.frames,
                            seed: layer.seed,
                            fps: settings.fps as f32,
                            moment: 0.5 + (when - 0.5) * settings.shutter as f32,
                            plane_stride: self.plane_stride,
                            overwrites: sample == 0 || self.blending.is_some(),
                            has_surface: self.has_surface,
                            has_six_way: self.has_six_way,
            is_filter: self.job.is_filter(),
            iteration_limit: LOOP_ITERATIONS,
                            two: 2u32,
                            parameters: &buffers.parameters,
                            sums: self.blending.as_ref().map_or(&self.sums, |[own, _]| own),
                            faults: &buffers.faults,
                            inputs: &buffers.inputs,
                            state: &buffers.state,
                            state_size: layer.state.size,
                            wraps: settings.tile,
                        };
            plan.dispatch(layer.effect.kernel(), band.grid, &given);
            if let Some([own, stack]) = &self.blending {
                let given = arguments! {
                    plane_stride: self.plane_stride,
                    mode: blend as u32,
                    opacity: opacity as f32,
                    is_bottom: position == 0,
                    is_top: position + 1 == self.layers.len(),
                    is_first_sample: sample == 0,
                    has_surface: self.has_surface,
                    has_six_way: self.has_six_way,
                    layer: own,
                    stack,
                    sums: &self.sums,
                };
                plan.dispatch(pass!("blend"), band.grid, &given);
            }
        }
    }
}
