//! Optical flow: where each pixel of a frame has gone in the next.
//!
//! It is the method of Lucas and Kanade, from coarse to fine. Frames are halved until they are a few pixels wide, where
//! any motion is under a pixel. Each level starts from the flow of the coarser one, and improves it a few times with the
//! kernels of `shaders/passes/motion`:
//!
//! ```text
//! warp -> constrain -> smooth -> solve -> smooth
//! ```

use super::frame::{BatchShape, Frame};
use super::resize::resized;
use crate::base::maps::{Alpha, Look, Map};
use crate::base::problem::Problem;
use crate::base::raster::Size;
use crate::compute::buffer::Buffer;
use crate::compute::device::Device;
use crate::compute::interface::arguments;
use crate::compute::kernel::pass;
use crate::compute::plan::Plan;
use crate::compute::session::Session;

/// The finest level is half the frame, within these lengths for its longer side. A finer one blends no better.
const FINEST_SIDES: [u32; 2] = [64, 256];
/// A level whose longer side is under this is the coarsest.
const COARSEST_SIDE: u32 = 12;
const ROUNDS: u32 = 4;

/// The flow from one frame to the next, at [`flow_size`].
pub(super) struct Flow {
    /// Two planes: right and down, in widths and heights of the frame.
    pub(super) vectors: Vec<f32>,
    /// One plane: how strongly either frame shows there, from 0 to 1.
    pub(super) presence: Vec<f32>,
    /// How well it makes the detail of the two frames agree: 1 exactly, and 0 not at all.
    pub(super) fit: f32,
}

pub(super) fn flow_size(frame: Size) -> Size {
    let longer = frame.width.max(frame.height);
    let wanted = (longer / 2).clamp(FINEST_SIDES[0], FINEST_SIDES[1]).min(longer);
    Size::new((frame.width * wanted).div_ceil(longer), (frame.height * wanted).div_ceil(longer))
}

/// One level of the pyramid, for a run of frames.
struct FlowLevel {
    size: Size,
    pairs: u32,
    wraps: bool,
    /// Two planes for each frame. See `show.wgsl`.
    shown: Buffer<f32>,
}

/// A flow for each frame but the last. They must be of one size.
pub(super) fn flows(
    device: &Device,
    frames: &[Frame],
    look: &Look,
    wraps: bool,
) -> Result<Vec<Flow>, Problem> {
    let (mut plan, pairs) = (Plan::default(), frames.len() as u32 - 1);
    let batch = BatchShape { size: frames[0].size(), count: pairs + 1 };
    let [albedo, emissive] = &[Map::Albedo, Map::Emissive].map(|map| {
        let images = frames.iter().map(|frame| Some(&frame.map(map)?.pixels[..])).collect::<Option<Vec<_>>>();
        images.map_or_else(|| batch.buffer(), |images| plan.upload(images.concat()))
    });
    let whole = FlowLevel { size: batch.size, pairs, wraps, shown: Buffer::zeroed(2 * batch.pixels()) };
    let given =
        arguments! { is_straight: look.alpha == Alpha::Straight, albedo, emissive, shown: &whole.shown };
    plan.dispatch(pass!("motion/show"), batch.grid(), &given);

    let finest = whole.shrunk(&mut plan, flow_size(batch.size));
    let [vectors, detail, warped] = finest.solve(&mut plan);
    finest.warp(&mut plan, &detail, &vectors, &warped);
    let (mut session, wanted) = (Session::start(device, plan)?, [&vectors, &detail, &warped, &finest.shown]);
    let readback = session.read(&wanted.map(Buffer::id))?;
    let ([vectors, detail, warped, shown], area) =
        (wanted.map(|buffer| readback.get(buffer)), finest.size.area());
    let flow = |pair: usize| {
        let own = 2 * pair * area..2 * (pair + 1) * area;
        let strongest =
            |at: usize| (0..4).map(|plane| shown[own.start + plane * area + at]).fold(0.0, f32::max);
        Flow {
            presence: (0..area).map(|at| strongest(at).min(1.0)).collect(),
            fit: likeness(&detail[own.clone()], &warped[own.clone()]),
            vectors: vectors[own].to_vec(),
        }
    };
    Ok((0..pairs as usize).map(flow).collect())
}

/// 1 if they are equal, 0 if they are unrelated or both zero, and -1 if they are opposite.
pub(super) fn likeness(a: &[f32], b: &[f32]) -> f32 {
    let sum = |term: fn(f32, f32) -> f32| a.iter().zip(b).map(|(&a, &b)| f64::from(term(a, b))).sum::<f64>();
    (sum(|a, b| 2.0 * a * b) / sum(|a, b| a * a + b * b).max(f64::MIN_POSITIVE)) as f32
}

impl FlowLevel {
    fn planes(&self, count: u32) -> BatchShape {
        BatchShape { size: self.size, count }
    }

    fn shrunk(&self, plan: &mut Plan, size: Size) -> FlowLevel {
        let shown = resized(plan, &self.shown, self.planes(2 * self.pairs + 2), size, self.wraps);
        FlowLevel { size, shown, ..*self }
    }

    /// The flow at this level, the frames' detail, and room for that to be warped.
    fn solve(&self, plan: &mut Plan) -> [Buffer<f32>; 3] {
        let (Size { width, height }, grid) = (self.size, self.planes(self.pairs).grid());
        let flow = if width.max(height) < COARSEST_SIDE {
            self.planes(2 * self.pairs).buffer()
        } else {
            let coarser = self.shrunk(plan, Size::new(width.div_ceil(2), height.div_ceil(2)));
            let [flow, ..] = coarser.solve(plan);
            resized(plan, &flow, coarser.planes(2 * self.pairs), self.size, self.wraps)
        };
        let [warped, equations, spare] = [2, 5, 5].map(|each| self.planes(each * self.pairs).buffer::<f32>());
        let detail = self.detail(plan, &spare);
        for _ in 0..ROUNDS {
            self.warp(plan, &detail, &flow, &warped);
            let given = arguments! { wraps: self.wraps, detail: &detail, warped: &warped, flow: &flow, equations: &equations };
            plan.dispatch(pass!("motion/constrain"), grid, &given);
            self.smooth(plan, 5 * self.pairs, [&equations, &spare, &equations]);
            plan.dispatch(pass!("motion/solve"), grid, &arguments! { equations: &equations, flow: &flow });
            self.smooth(plan, 2 * self.pairs, [&flow, &spare, &flow]);
        }
        [flow, detail, warped]
    }

    fn detail(&self, plan: &mut Plan, spare: &Buffer<f32>) -> Buffer<f32> {
        let (planes, shown) = (self.planes(2 * self.pairs + 2), &self.shown);
        let [mean, detail, squares] = &[(); 3].map(|()| planes.buffer::<f32>());
        for (is_second_half, averaged) in [(false, shown), (true, squares)] {
            self.smooth(plan, planes.count, [averaged, spare, mean]);
            plan.dispatch(
                pass!("motion/detail"),
                planes.grid(),
                &arguments! { is_second_half, shown, mean, detail, squares },
            );
        }
        detail.clone()
    }

    fn warp(&self, plan: &mut Plan, detail: &Buffer<f32>, flow: &Buffer<f32>, warped: &Buffer<f32>) {
        plan.dispatch(
            pass!("motion/warp"),
            self.planes(self.pairs).grid(),
            &arguments! { wraps: self.wraps, detail, flow, warped },
        );
    }

    fn smooth(&self, plan: &mut Plan, planes: u32, [from, spare, to]: [&Buffer<f32>; 3]) {
        for (axis, before, after) in [([1u32, 0], from, spare), ([0, 1], spare, to)] {
            plan.dispatch(
                pass!("motion/smooth"),
                self.planes(planes).grid(),
                &arguments! { axis, wraps: self.wraps, before, after },
            );
        }
    }
}
