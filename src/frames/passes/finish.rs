//! The passes that follow any source.

use super::{BatchShape, DILATE, LUMA, NORMALS, PREMULTIPLY};
use crate::base::problem::Problem;
use crate::base::raster::Image;
use crate::base::settings::{NormalY, Settings};
use crate::compute::device::Device;
use crate::compute::plan::{BufferId, Plan};

pub(crate) fn luma(plan: &mut Plan, batch: BatchShape, albedo: BufferId) -> BufferId {
    let heights = plan.zeroed(batch.pixels());
    plan.dispatch(&LUMA, batch.grid(), (), &[albedo, heights]);
    heights
}

/// The result is in B, G, R, A order.
pub(crate) fn normals(
    plan: &mut Plan,
    batch: BatchShape,
    heights: BufferId,
    settings: &Settings,
) -> BufferId {
    const SOBEL_GAIN: f64 = 8.0;
    let slope = (settings.depth * f64::from(batch.size.height) / SOBEL_GAIN) as f32;
    let green = if settings.normal_y == NormalY::Up { slope } else { -slope };
    let normals = plan.zeroed(batch.pixels());
    plan.dispatch(
        &NORMALS,
        batch.grid(),
        [(-slope).to_bits(), green.to_bits(), settings.tile.into()],
        &[heights, normals],
    );
    normals
}

pub(crate) fn dilate(
    plan: &mut Plan,
    batch: BatchShape,
    albedo: BufferId,
    rounds: u32,
    wraps: bool,
) -> BufferId {
    let passes = rounds.max(1) as usize;
    let targets: Vec<_> = (0..passes.min(2)).map(|_| plan.zeroed(batch.pixels())).collect();
    (0..passes).fold(albedo, |before, pass| {
        let arguments = [wraps, pass + 1 == passes, rounds > 0].map(u32::from);
        plan.dispatch(&DILATE, batch.grid(), arguments, &[albedo, before, targets[pass % 2]]);
        targets[pass % 2]
    })
}

/// The images may differ in size.
pub(crate) fn dilate_each(device: &Device, images: &[Image], rounds: u32) -> Result<Vec<Image>, Problem> {
    let mut plan = Plan::default();
    for image in images {
        let albedo = plan.input(&image.pixels);
        let dilated = dilate(&mut plan, BatchShape { size: image.size, count: 1 }, albedo, rounds, false);
        plan.read_back(dilated);
    }
    let mut outcome = device.run(&plan)?;
    let taken = |(image, &buffer): (&Image, _)| Image { size: image.size, pixels: outcome.take(buffer) };
    Ok(images.iter().zip(&plan.outputs).map(taken).collect())
}

pub(super) fn premultiply(plan: &mut Plan, batch: BatchShape, albedo: BufferId) -> BufferId {
    let premultiplied = plan.zeroed(batch.pixels());
    plan.dispatch(&PREMULTIPLY, batch.grid(), (), &[albedo, premultiplied]);
    premultiplied
}
