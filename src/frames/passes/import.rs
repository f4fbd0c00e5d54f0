//! Gives imported art the light and the height that an effect would give itself.

use serde::Serialize;

use super::blur::{Blur, add_blurred};
use super::filters::{luma, picture_luma};
use super::finish::Sourced;
use super::frame::{BatchShape, Frame};
use super::light::Light;
use crate::base::maps::{Look, Map};
use crate::base::painted::{Paint, Painted};
use crate::base::picture::Picture;
use crate::base::problem::Problem;
use crate::base::raster::{OPAQUE, Pixel, swap_red_and_blue};
use crate::base::settings::Settings;
use crate::compute::buffer::Buffer;
use crate::compute::device::Device;
use crate::compute::interface::arguments;
use crate::compute::kernel::pass;
use crate::compute::plan::Plan;

#[derive(Clone, Copy, Default, Serialize)]
pub(crate) struct Import {
    /// The art is light, painted on black.
    pub(crate) is_additive: bool,
    /// The luma above which colour starts to emit.
    pub(crate) emission_threshold: Option<f64>,
    /// In pixels. Without it, height is luma.
    pub(crate) bevel: Option<f64>,
}

/// The frames must be of one size, and have the same kinds of picture.
pub(crate) fn import(
    device: &Device,
    frames: &[Painted<Picture>],
    options: Import,
    settings: &Settings,
    look: &Look,
) -> Result<Vec<Frame>, Problem> {
    let batch = BatchShape { size: frames[0].color().size(), count: frames.len() as u32 };
    let all = |paint| frames.iter().map(|frame| frame.get(paint)).collect::<Option<Vec<_>>>();
    let bytes = |paint| {
        let mut pixels = Vec::with_capacity(batch.pixels());
        all(paint)?.iter().for_each(|picture| pixels.extend_from_slice(&picture.bytes().pixels));
        Some(pixels)
    };
    let mut plan = Plan::default();
    let color = plan.upload(bytes(Paint::Color).unwrap_or_default());
    let painted = bytes(Paint::Emissive).map(|pixels| plan.upload(pixels));
    let mut sourced = Sourced::new(batch, color.clone());
    if options.is_additive || options.emission_threshold.is_some() || painted.is_some() {
        let (albedo, emitted) = emit(&mut plan, batch, &color, painted.as_ref(), options);
        sourced = Sourced::new(batch, albedo);
        sourced.add_light(&mut plan, &emitted, settings, look);
    }
    for (paint, stored) in [(Paint::Normal, stored_normal as fn(Pixel) -> Pixel), (Paint::Orm, stored_orm)] {
        let map = paint.filtered_as();
        if let Some(pixels) = look.has(map).then(|| bytes(paint)).flatten() {
            sourced.maps.insert(map, plan.upload(Vec::from_iter(pixels.into_iter().map(stored))));
        }
    }
    // Colour in bytes is on the device already.
    let relief =
        all(Paint::Height).or_else(|| all(Paint::Color).filter(|colors| colors[0].floats().is_some()));
    sourced.heights = sourced.needs_heights(look).then(|| match (options.bevel, relief) {
        (Some(width), _) => bevel(&mut plan, batch, &color, width, settings.tile),
        (None, Some(pictures)) => picture_luma(&mut plan, batch, &pictures),
        (None, None) => luma(&mut plan, batch, &color),
    });
    sourced.finish(&mut plan, settings, look).run(device, plan)
}

/// In the order that the normal pass writes, and flat where the artist painted nothing.
fn stored_normal(painted: Pixel) -> Pixel {
    let is_painted = painted & OPAQUE != 0 && painted != OPAQUE;
    swap_red_and_blue(if is_painted { painted | OPAQUE } else { Map::Normal.background() })
}

fn stored_orm(painted: Pixel) -> Pixel {
    if painted & OPAQUE == 0 { Map::Orm.plain() } else { painted | OPAQUE }
}

/// Splits art into the albedo that is left, and the light that it emits.
fn emit(
    plan: &mut Plan,
    batch: BatchShape,
    color: &Buffer<Pixel>,
    painted: Option<&Buffer<Pixel>>,
    options: Import,
) -> (Buffer<Pixel>, Light) {
    let (albedo, light): (_, Light) = (batch.buffer(), std::array::from_fn(|_| batch.buffer()));
    let [red, green, blue] = &light;
    let given = arguments! {
        is_additive: options.is_additive,
        threshold: options.emission_threshold.unwrap_or(1.0) as f32,
        has_painted: painted.is_some(),
        painted: painted.unwrap_or(color),
        albedo: &albedo,
        color, red, green, blue,
    };
    plan.dispatch(pass!("emit"), batch.grid(), &given);
    (albedo, light)
}

/// Heights that rise from the art's outline over `width` pixels.
fn bevel(plan: &mut Plan, batch: BatchShape, color: &Buffer<Pixel>, width: f64, wraps: bool) -> Buffer<f32> {
    /// Distances between whole pixels make steps that normals would show.
    const SMOOTHING_PIXELS: f64 = 2.5;
    let [across, heights, smooth] = [(); 3].map(|()| batch.buffer::<f32>());
    for (is_second_axis, before, after) in [(false, color, &across), (true, &across.cast(), &heights)] {
        let given = arguments! { is_second_axis, wraps, width: width as f32, before, after };
        plan.dispatch(pass!("bevel"), batch.grid(), &given);
    }
    add_blurred(plan, batch, &[[&heights, &smooth]], Blur { radius: SMOOTHING_PIXELS, strength: 1.0, wraps });
    smooth
}
