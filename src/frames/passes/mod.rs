//! Plans the pixel passes, and so turns an effect, imported art or a rendered model into finished frames.
//!
//! ```text
//! effect -> synthesize, blend (a sample) -> resolve -+-> light   -> glow -> emissive, or into the albedo
//!                                                    +-> heights -> normals
//! import ------------------> emit, luma or bevel ----+-> albedo  -> dilate or premultiply
//! ```

mod finish;
mod import;
mod layer;
mod light;
mod rendered;
mod sampler;
mod synthesis;

use std::ops::Range;
use std::sync::LazyLock;

pub(crate) use self::finish::{dilate, dilate_each, luma, normals};
pub(crate) use self::import::{Import, import};
pub(crate) use self::layer::{Blend, Layer, Placement};
pub(crate) use self::rendered::{Rendered, finish_rendered};
pub(crate) use self::synthesis::{Synthesis, synthesize};
use crate::base::maps::{Alpha, Look, Map};
use crate::base::problem::Problem;
use crate::base::raster::{Image, OPAQUE, Pixel, Size, swap_red_and_blue};
use crate::base::settings::Settings;
use crate::compute::device::Device;
use crate::compute::kernel::Kernel;
use crate::compute::plan::{BufferId, Outcome, Plan};

static RESOLVE: LazyLock<Kernel> = LazyLock::new(|| Kernel::pass(&["resolve", "stored"]));
static BLEND: LazyLock<Kernel> = LazyLock::new(|| Kernel::pass(&["blend"]));
static GLOW: LazyLock<Kernel> = LazyLock::new(|| Kernel::pass(&["glow"]));
static LIGHT: LazyLock<Kernel> = LazyLock::new(|| Kernel::pass(&["light", "stored"]));
static EMIT: LazyLock<Kernel> = LazyLock::new(|| Kernel::pass(&["emit"]));
static BEVEL: LazyLock<Kernel> = LazyLock::new(|| Kernel::pass(&["bevel"]));
static LUMA: LazyLock<Kernel> = LazyLock::new(|| Kernel::pass(&["luma"]));
static NORMALS: LazyLock<Kernel> = LazyLock::new(|| Kernel::pass(&["normals"]));
static DILATE: LazyLock<Kernel> = LazyLock::new(|| Kernel::pass(&["dilate"]));
static RENORMALISE: LazyLock<Kernel> = LazyLock::new(|| Kernel::pass(&["renormalise"]));
static PREMULTIPLY: LazyLock<Kernel> = LazyLock::new(|| Kernel::pass(&["premultiply"]));

#[cfg(test)]
pub(crate) fn kernels() -> [&'static Kernel; 11] {
    [&BLEND, &RESOLVE, &GLOW, &LIGHT, &EMIT, &BEVEL, &LUMA, &NORMALS, &DILATE, &RENORMALISE, &PREMULTIPLY]
}

/// The pixels of one batch, unless a single frame is larger. It bounds the memory that a thread holds.
pub(crate) const BATCH_PIXELS: usize = 1 << 18;

/// Unoccluded, rough and not metallic, as `fx_sample` is.
const PLAIN_SURFACE: Pixel = Pixel::from_le_bytes([255, 255, 0, 255]);

/// Frames of one size that share a plan, one after another in each buffer.
#[derive(Clone, Copy)]
pub(crate) struct BatchShape {
    pub(crate) size: Size,
    pub(crate) count: u32,
}

impl BatchShape {
    pub(crate) fn pixels(self) -> usize {
        self.size.area() * self.count as usize
    }

    fn grid(self) -> [u32; 3] {
        [self.size.width, self.size.height, self.count]
    }
}

/// A finished frame.
pub(crate) struct Frame {
    /// Always there, as trimming goes by its alpha.
    pub(crate) albedo: Image,
    /// The look's other maps, in its order.
    pub(crate) others: Vec<(Map, Image)>,
}

impl Frame {
    pub(crate) fn map(&self, map: Map) -> Option<&Image> {
        match map {
            Map::Albedo => Some(&self.albedo),
            _ => self.others.iter().find(|(kind, _)| *kind == map).map(|(_, image)| image),
        }
    }
}

/// What a source leaves on the device.
pub(crate) struct Sourced {
    pub(crate) albedo: BufferId,
    heights: Option<BufferId>,
    /// In B, G, R, A order. Without them, they come from the heights.
    normals: Option<BufferId>,
    emissive: Option<BufferId>,
    orm: Option<BufferId>,
}

pub(crate) fn render(
    device: &Device,
    job: &Synthesis,
    frames: Range<u32>,
    look: &Look,
) -> Result<Vec<Frame>, Problem> {
    let batch = BatchShape { size: job.settings.frame, count: frames.len() as u32 };
    let mut plan = Plan::default();
    let (sourced, faults) = synthesize(&mut plan, job, frames.clone(), look, device.is_gpu());
    plan.outputs.extend(&faults);
    let maps = plan_maps(&mut plan, batch, &sourced, &job.settings, look);
    let mut outcome = device.run(&plan)?;
    for (layer, faults) in job.layers.iter().zip(faults) {
        layer.check(&outcome.take(faults)[..batch.pixels()], batch.size, frames.start)?;
    }
    Ok(split(outcome, batch, &maps))
}

/// The buffer of each map, the albedo first. A map without one is the same everywhere.
fn plan_maps(
    plan: &mut Plan,
    batch: BatchShape,
    sourced: &Sourced,
    settings: &Settings,
    look: &Look,
) -> Vec<(Map, Option<BufferId>)> {
    let others = look.maps.iter().copied().filter(|&map| map != Map::Albedo);
    let plan_map = |map| {
        let buffer = match (map, look.alpha) {
            (Map::Albedo, Alpha::Straight) => {
                Some(dilate(plan, batch, sourced.albedo, look.dilate, settings.tile))
            }
            (Map::Albedo, Alpha::Premultiplied) => Some(finish::premultiply(plan, batch, sourced.albedo)),
            (Map::Normal, _) => {
                sourced.normals.or_else(|| Some(normals(plan, batch, sourced.heights?, settings)))
            }
            (Map::Emissive, _) => sourced.emissive,
            (Map::Orm, _) => sourced.orm,
        };
        (map, buffer.map(|buffer| plan.read_back(buffer)))
    };
    [Map::Albedo].into_iter().chain(others).map(plan_map).collect()
}

fn split(mut outcome: Outcome, batch: BatchShape, maps: &[(Map, Option<BufferId>)]) -> Vec<Frame> {
    let mut frames: Vec<Frame> = Vec::new();
    for &(map, buffer) in maps {
        let plain = if map == Map::Orm { PLAIN_SURFACE } else { OPAQUE };
        let mut pixels = buffer.map_or_else(|| vec![plain; batch.pixels()], |buffer| outcome.take(buffer));
        if map == Map::Normal {
            pixels.iter_mut().for_each(|pixel| *pixel = swap_red_and_blue(*pixel));
        }
        let images = pixels
            .chunks(batch.size.area())
            .map(|pixels| Image { size: batch.size, pixels: pixels.to_vec() });
        match map {
            Map::Albedo => frames.extend(images.map(|albedo| Frame { albedo, others: Vec::new() })),
            _ => frames.iter_mut().zip(images).for_each(|(frame, image)| frame.others.push((map, image))),
        }
    }
    frames
}
