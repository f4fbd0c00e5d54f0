//! Gives imported art the light and the height that an effect would give itself.

use serde::Serialize;

use super::blur::{Blur, add_blurred};
use super::filters::luma;
use super::finish::Sourced;
use super::frame::{BatchShape, Frame};
use super::light::Light;
use super::pictures::DevicePictures;
use crate::base::maps::{Look, Map};
use crate::base::painted::{Paint, Painted};
use crate::base::picture::Picture;
use crate::base::problem::Problem;
use crate::base::raster::{OPAQUE, Pixel, swap_red_and_blue};
use crate::base::settings::{Settings, Tone};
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
    let (mut plan, first) = (Plan::default(), frames[0].color());
    let upload = |plan: &mut Plan, paint| Some(DevicePictures::upload(plan, &all(paint)?));
    let color = upload(&mut plan, Paint::Color).expect("there is always a colour");
    let color_bytes = match first.floats() {
        Some(_) => plan.upload(bytes(Paint::Color).unwrap_or_default()),
        None => color.words.clone(),
    };
    let is_developed = settings.exposure != 0.0 || (first.is_light() && settings.tone != Tone::White);
    let mut sourced = if options.is_additive {
        Sourced::new(batch, batch.buffer())
    } else if is_developed {
        let exact = color.exact(&mut plan, batch, Map::Albedo);
        Sourced::from_exact(&mut plan, batch, exact, settings)
    } else {
        let mut sourced = Sourced::new(batch, color_bytes.clone());
        sourced
            .exact
            .extend(look.is_deep().then(|| (Map::Albedo, color.exact(&mut plan, batch, Map::Albedo))));
        sourced
    };
    let painted = upload(&mut plan, Paint::Emissive);
    if options.is_additive || options.emission_threshold.is_some() || painted.is_some() {
        let emitted = emit(&mut plan, batch, &color, painted.as_ref(), options);
        sourced.add_light(&mut plan, emitted, settings, look);
    }
    for (paint, is_wanted, stored) in [
        (Paint::Normal, look.needs_normals(), stored_normal as fn(Pixel) -> Pixel),
        (Paint::Orm, look.has(Map::Orm), stored_orm),
    ] {
        let (map, Some(pixels)) = (paint.filtered_as(), is_wanted.then(|| bytes(paint)).flatten()) else {
            continue;
        };
        sourced.maps.insert(map, plan.upload(Vec::from_iter(pixels.into_iter().map(stored))));
        let deep = look.is_deep().then(|| upload(&mut plan, paint)).flatten();
        sourced.exact.extend(deep.map(|pictures| (map, pictures.exact(&mut plan, batch, map))));
    }
    sourced.heights = sourced.needs_heights(look).then(|| match options.bevel {
        Some(width) => bevel(&mut plan, batch, &color_bytes, width, settings.tile),
        None => {
            let relief = upload(&mut plan, Paint::Height).unwrap_or(color);
            luma(&mut plan, batch, &relief)
        }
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

fn emit(
    plan: &mut Plan,
    batch: BatchShape,
    color: &DevicePictures,
    painted: Option<&DevicePictures>,
    options: Import,
) -> Light {
    let light: Light = std::array::from_fn(|_| batch.buffer());
    let [red, green, blue] = &light;
    let given = arguments! {
        is_additive: options.is_additive,
        threshold: options.emission_threshold.unwrap_or(1.0) as f32,
        has_painted: painted.is_some(),
        color: &color.words,
        color_kind: color.kind,
        painted: &painted.unwrap_or(color).words,
        painted_kind: painted.unwrap_or(color).kind,
        red, green, blue,
    };
    plan.dispatch(pass!("emit"), batch.grid(), &given);
    light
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
