//! The passes that make one image from another: heights, normals, dilation and premultiplying.

use super::develop::Exact;
use super::frame::BatchShape;
use super::pictures::DevicePictures;
use crate::base::problem::Problem;
use crate::base::raster::{Image, Pixel};
use crate::base::settings::{NormalY, Settings};
use crate::compute::buffer::Buffer;
use crate::compute::device::Device;
use crate::compute::interface::arguments;
use crate::compute::kernel::pass;
use crate::compute::plan::Plan;
use crate::compute::session::Session;

/// The height of imported art, from its brightness.
pub(crate) fn luma(plan: &mut Plan, batch: BatchShape, art: &DevicePictures) -> Buffer<f32> {
    let heights = batch.buffer();
    plan.dispatch(
        pass!("luma"),
        batch.grid(),
        &arguments! { kind: art.kind, words: &art.words, heights: &heights },
    );
    heights
}

/// The result is in B, G, R, A order. `exact` gets the same normals as floats.
pub(crate) fn normals(
    plan: &mut Plan,
    batch: BatchShape,
    heights: &Buffer<f32>,
    settings: &Settings,
    exact: Option<&Exact>,
) -> Buffer<Pixel> {
    const SOBEL_GAIN: f64 = 8.0;
    let slope = (settings.depth * f64::from(batch.size.height) / SOBEL_GAIN) as f32;
    let scale = [-slope, if settings.normal_y == NormalY::Up { slope } else { -slope }];
    let (normals, wraps) = (batch.buffer(), settings.tile);
    let (is_exact, exact) = (exact.is_some(), &exact.cloned().unwrap_or_else(|| Buffer::zeroed(0)));
    plan.dispatch(
        pass!("normals"),
        batch.grid(),
        &arguments! { scale, wraps, is_exact, heights, exact, normals: &normals },
    );
    normals
}

/// Spreads colour into clear pixels, by one pixel each round. With no rounds it only clears their colour.
pub(crate) fn dilate(
    plan: &mut Plan,
    batch: BatchShape,
    original: &Buffer<Pixel>,
    rounds: u32,
    wraps: bool,
) -> Buffer<Pixel> {
    let (last, targets) = (rounds.max(1) - 1, [batch.buffer(), batch.buffer()]);
    let mut before = original;
    for (round, after) in (0..=last).zip(targets.iter().cycle()) {
        let given =
            arguments! { wraps, is_last_round: round == last, spreads: rounds > 0, original, before, after };
        plan.dispatch(pass!("dilate"), batch.grid(), &given);
        before = after;
    }
    before.clone()
}

/// The images may differ in size.
pub(crate) fn dilate_each(device: &Device, images: &[Image], rounds: u32) -> Result<Vec<Image>, Problem> {
    let (mut plan, mut dilated) = (Plan::default(), Vec::new());
    for image in images {
        let original = plan.upload(&image.pixels[..]);
        dilated.push(dilate(&mut plan, BatchShape { size: image.size, count: 1 }, &original, rounds, false));
    }
    let mut session = Session::start(device, plan)?;
    let readback = session.read(&Vec::from_iter(dilated.iter().map(Buffer::id)))?;
    let image =
        |(image, buffer): (&Image, _)| Image { size: image.size, pixels: readback.get(buffer).to_vec() };
    Ok(images.iter().zip(&dilated).map(image).collect())
}

pub(super) fn premultiply(
    plan: &mut Plan,
    batch: BatchShape,
    straight: &Buffer<Pixel>,
    is_linear: bool,
) -> Buffer<Pixel> {
    let premultiplied = batch.buffer();
    plan.dispatch(
        pass!("premultiply"),
        batch.grid(),
        &arguments! { is_linear, straight, premultiplied: &premultiplied },
    );
    premultiplied
}
