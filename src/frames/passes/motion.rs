//! The motion maps of a whole clip, from the optical flow between its finished frames.
//!
//! A game uses a frame's vectors twice: to move it on toward the next frame, and to move it back toward the one before.
//! So a flow that neither fits closely nor goes on from its neighbour's, as between unrelated drawings, would blend worse
//! than none, and is not used.

use super::develop::Development;
use super::finished::Finished;
use super::flow::{Flow, flow_size, flows, likeness};
use super::frame::{BATCH_PIXELS, BatchShape, Frame, Tracking};
use super::resize::resized;
use crate::base::maps::{Look, Map, Shows};
use crate::base::problem::Problem;
use crate::base::raster::{Rect, Size};
use crate::base::settings::Settings;
use crate::base::workers;
use crate::compute::device::Device;
use crate::compute::interface::arguments;
use crate::compute::kernel::pass;
use crate::compute::plan::Plan;
use crate::files::scratch::{Blob, Scratch};

/// A flow is used if it has this [`Flow::fit`], or this likeness to the flow before or after it.
const CLOSE_FIT: f32 = 0.7;
const STEADY: f32 = 0.3;
/// Flows are compared with each other on a grid of this side.
const OUTLINE_SIDE: usize = 16;
/// A pixel that shows less than this does not set the clip's scale.
const FAINT: f32 = 0.02;
/// A clip's scale is a whole number of these, so that it is short in a manifest and is never zero.
const SCALE_STEPS: f64 = 1e4;

/// More runs of frames than this add memory and no speed, as each spreads over threads by itself.
const MAX_RUNS_AT_ONCE: usize = 4;

/// What is kept of the flow from one frame to the next.
struct KeptFlow {
    vectors: Blob,
    fit: f32,
    /// Its mean over each part of the frame, weighted by what shows there.
    outline: Vec<f32>,
    /// Its largest component where something shows.
    largest: f32,
    /// Around what each of the two frames shows.
    bounds: [Option<Rect>; 2],
}

pub(crate) struct Tracker<'a> {
    device: &'a Device,
    scratch: &'a Scratch,
    settings: &'a Settings,
    look: &'a Look,
    /// One from each frame that has a next.
    moves: Vec<KeptFlow>,
    /// What a full byte means, in widths and heights of the frame.
    pub(crate) scale: f64,
}

impl<'a> Tracker<'a> {
    /// `read` gives any frame of the clip. All must be of `size`.
    pub(crate) fn new(
        device: &'a Device,
        scratch: &'a Scratch,
        (settings, look): (&'a Settings, &'a Look),
        size: Size,
        read: impl Fn(u32) -> Result<Frame, Problem> + Sync,
    ) -> Result<Self, Problem> {
        let count = settings.frames - u32::from(!settings.looping || settings.frames == 1);
        let at_once = (BATCH_PIXELS / size.area()).max(1) as u32;
        let track = |first: u32| {
            let numbers = first..=(first + at_once).min(count);
            let frames =
                numbers.map(|number| read(number % settings.frames)).collect::<Result<Vec<_>, _>>()?;
            let bounds = Vec::from_iter(frames.iter().map(|frame| {
                [Shows::ByOwnAlpha, Shows::AsLight]
                    .into_iter()
                    .filter_map(|kind| frame.visible_bounds(kind, 0))
                    .reduce(Rect::union)
            }));
            let keep = |(flow, both): (Flow, &[Option<Rect>])| {
                KeptFlow::new(&flow, flow_size(size), [both[0], both[1]], scratch)
            };
            flows(device, &frames, look, settings.tile)?
                .into_iter()
                .zip(bounds.windows(2))
                .map(keep)
                .collect()
        };
        let moves: Vec<Vec<KeptFlow>> =
            workers::run((0..count).step_by(at_once as usize), MAX_RUNS_AT_ONCE, track)?;
        let mut tracker = Tracker {
            device,
            scratch,
            settings,
            look,
            moves: moves.into_iter().flatten().collect(),
            scale: 0.0,
        };
        let largest = (0..settings.frames)
            .filter_map(|frame| tracker.chosen(frame))
            .map(|own| own.largest)
            .fold(0.0, f32::max);
        tracker.scale = (f64::from(largest) * SCALE_STEPS).ceil().max(1.0) / SCALE_STEPS;
        Ok(tracker)
    }

    /// The move from the frame that is `offset` from this one. `None` past the ends of a clip that does not loop.
    fn beside(&self, frame: u32, offset: i32) -> Option<&KeptFlow> {
        let number = frame as i32 + offset;
        let number =
            if self.settings.looping { number.rem_euclid(self.settings.frames as i32) } else { number };
        self.moves.get(usize::try_from(number).ok()?)
    }

    /// The frame's own move or, if that is absent or not to be used, the one that led to it.
    fn chosen(&self, frame: u32) -> Option<&KeptFlow> {
        [0, -1].into_iter().find_map(|offset| {
            let own = self.beside(frame, offset)?;
            let mut neighbours = [-1, 1].into_iter().filter_map(|side| self.beside(frame, offset + side));
            let is_steady = neighbours.any(|other| likeness(&own.outline, &other.outline) >= STEADY);
            (own.fit >= CLOSE_FIT || is_steady).then_some(own)
        })
    }

    /// Gives a frame its motion map.
    pub(crate) fn complete(&self, number: u32, frame: &mut Frame) -> Result<(), Problem> {
        let neighbours = [(-1, 0), (0, 1)].map(|(offset, end)| self.beside(number, offset)?.bounds[end]);
        let reach = neighbours.into_iter().flatten().reduce(Rect::union);
        frame.tracking = Some(Tracking { scale: self.scale, reach });
        let Some(chosen) = self.chosen(number) else { return Ok(()) };

        let (mut plan, batch) = (Plan::default(), BatchShape { size: frame.size(), count: 1 });
        let small = BatchShape { size: flow_size(batch.size), count: 2 };
        let flow = plan.upload(self.scratch.get::<f32>(chosen.vectors, small.pixels())?);
        let (flow, exact) =
            (&resized(&mut plan, &flow, small, batch.size, self.settings.tile), &batch.buffer());
        let scale = self.settings.motion_flip.signs().map(|sign| sign / self.scale as f32);
        plan.dispatch(pass!("motion/vectors"), batch.grid(), &arguments! { scale, flow, exact });
        let development = Development::plain(batch, Map::Motion, exact, self.settings);
        let finished = Finished {
            batch,
            maps: vec![(Map::Motion, Some(development.bytes(&mut plan)))],
            deep: self
                .look
                .deep
                .iter()
                .map(|&depth| ((Map::Motion, depth), Some(development.deep(&mut plan, depth))))
                .collect(),
        };
        for made in finished.run(self.device, plan)? {
            replace(&mut frame.maps, made.maps);
            replace(&mut frame.deep, made.deep);
        }
        Ok(())
    }
}

/// For a clip that is all in memory. Returns its [`Tracker::scale`].
pub(crate) fn add_motion(
    device: &Device,
    frames: &mut [Frame],
    settings: &Settings,
    look: &Look,
) -> Result<f64, Problem> {
    let (scratch, read) = (Scratch::temporary()?, |number| Ok(frames[number as usize].clone()));
    let tracker = Tracker::new(device, &scratch, (settings, look), settings.frame, read)?;
    (0..).zip(frames).try_for_each(|(number, frame)| tracker.complete(number, frame))?;
    Ok(tracker.scale)
}

fn replace<K: PartialEq, V>(entries: &mut [(K, V)], new: Vec<(K, V)>) {
    for (key, value) in new {
        entries.iter_mut().find(|(own, _)| *own == key).expect("the look has a motion map").1 = value;
    }
}

impl KeptFlow {
    fn new(
        flow: &Flow,
        size: Size,
        bounds: [Option<Rect>; 2],
        scratch: &Scratch,
    ) -> Result<KeptFlow, Problem> {
        let ([width, height], mut largest) = (size.to_array().map(|side| side as usize), 0f32);
        let mut outline = vec![0.0; 2 * OUTLINE_SIDE * OUTLINE_SIDE];
        let rows = flow.vectors.chunks(width).zip(flow.presence.chunks(width).cycle());
        // The second plane's rows follow the first's, in the outline too.
        for (y, (vectors, presence)) in rows.enumerate() {
            let parts = &mut outline[y * OUTLINE_SIDE / height * OUTLINE_SIDE..];
            for (x, (&moved, &shows)) in
                vectors.iter().zip(presence).enumerate().filter(|(_, (_, shows))| **shows > FAINT)
            {
                parts[x * OUTLINE_SIDE / width] += moved * shows;
                largest = largest.max(moved.abs());
            }
        }
        Ok(KeptFlow { vectors: scratch.put(&flow.vectors)?, fit: flow.fit, outline, largest, bounds })
    }
}
