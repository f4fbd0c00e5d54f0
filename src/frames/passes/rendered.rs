//! Finishes the frames of a model, which come with true normals.

use super::filters::dilate;
use super::finish::Sourced;
use super::frame::{BatchShape, Frame};
use crate::base::maps::{Look, Map};
use crate::base::picture::Texel;
use crate::base::problem::Problem;
use crate::base::raster::{Pixel, Rect, Size, bounds};
use crate::base::settings::Settings;
use crate::compute::device::Device;
use crate::compute::interface::arguments;
use crate::compute::kernel::pass;
use crate::compute::plan::Plan;

/// One frame. Clear pixels are zero, but for the orm.
pub(crate) struct Rendered {
    pub(crate) albedo: Vec<Pixel>,
    /// With the albedo's alpha, so that they can be dilated.
    pub(crate) normals: Vec<Pixel>,
    /// Linear. Empty if nothing emits.
    pub(crate) light: Vec<[f32; 3]>,
    /// Empty unless it is wanted.
    pub(crate) orm: Vec<Pixel>,
    /// How near the viewer each pixel is, times its alpha. Empty unless it is wanted.
    pub(crate) heights: Vec<f32>,
    /// The maps that are wanted before they are rounded, in the order of [`Map`].
    pub(crate) exact: Vec<(Map, Vec<Texel>)>,
}

impl Rendered {
    pub(crate) fn clear(settings: &Settings, look: &Look) -> Rendered {
        let area = settings.frame.area();
        let area_if = |is_wanted: bool| if is_wanted { area } else { 0 };
        let is_exact = |&map: &Map| match map {
            Map::Albedo => look.is_deep() || settings.exposure != 0.0,
            _ => look.is_deep() && look.has(map),
        };
        let exact = [Map::Albedo, Map::Normal, Map::Orm].into_iter().filter(is_exact);
        Rendered {
            albedo: vec![0; area],
            normals: vec![0; area],
            light: Vec::new(),
            orm: vec![Map::Orm.plain(); area_if(look.has(Map::Orm))],
            heights: vec![0.0; area_if(look.needs_heights())],
            exact: exact.map(|map| (map, vec![[0.0; 4]; area])).collect(),
        }
    }
}

/// The part of these frames that the passes can change. A body fills little of its frame.
///
/// Shadows reach across all of it, and deep maps are not put back in place.
fn reach(frames: &[Rendered], settings: &Settings, look: &Look) -> Rect {
    let Size { width, height } = settings.frame;
    if look.is_deep() || look.has(Map::Positive) {
        return Rect { x: 0, y: 0, size: settings.frame };
    }
    let albedos = frames.iter().filter_map(|frame| bounds(&frame.albedo, width, |&pixel| pixel != 0));
    let margin = look.dilate + settings.glow.radius_in_pixels(height).ceil() as u32;
    let Rect { x, y, size } =
        albedos.reduce(Rect::union).unwrap_or(Rect { x: 0, y: 0, size: Size::new(1, 1) });
    let (left, top) = (x.saturating_sub(margin), y.saturating_sub(margin));
    let (right, bottom) = ((x + size.width + margin).min(width), (y + size.height + margin).min(height));
    Rect { x: left, y: top, size: Size::new(right - left, bottom - top) }
}

pub(crate) fn finish_rendered(
    device: &Device,
    frames: &[Rendered],
    settings: &Settings,
    look: &Look,
) -> Result<Vec<Frame>, Problem> {
    let (part, whole) = (reach(frames, settings, look), settings.frame);
    let (batch, mut plan) = (BatchShape { size: part.size, count: frames.len() as u32 }, Plan::default());
    let mut sourced = Sourced::new(batch, plan.upload(cropped(frames, part, whole, |frame| &frame.albedo)));
    for (position, &(map, _)) in frames[0].exact.iter().enumerate() {
        let exact = plan.upload(cropped(frames, part, whole, |frame| &frame.exact[position].1));
        if map == Map::Albedo && settings.exposure != 0.0 {
            sourced = Sourced::from_exact(&mut plan, batch, exact, settings);
        } else {
            sourced.exact.insert(map, exact);
        }
    }
    if look.has(Map::Orm) {
        sourced.maps.insert(Map::Orm, plan.upload(cropped(frames, part, whole, |frame| &frame.orm)));
    }
    if frames.iter().any(|frame| !frame.light.is_empty()) {
        let all = cropped(frames, part, whole, |frame| &frame.light);
        let light =
            [0, 1, 2].map(|channel| plan.upload(Vec::from_iter(all.iter().map(|light| light[channel]))));
        // A radius in frame heights must not shrink with the crop.
        let settings = Settings { glow: settings.glow.in_pixels(whole.height), ..*settings };
        sourced.add_light(&mut plan, light, &settings, look);
    }
    if look.needs_normals() {
        let (rendered, normals) =
            (plan.upload(cropped(frames, part, whole, |frame| &frame.normals)), batch.buffer());
        let dilated = &dilate(&mut plan, batch, &rendered, look.dilate, false);
        plan.dispatch(pass!("renormalise"), batch.grid(), &arguments! { dilated, normals: &normals });
        sourced.maps.insert(Map::Normal, normals);
    }
    sourced.heights = sourced
        .needs_heights(look)
        .then(|| plan.upload(cropped(frames, part, whole, |frame| &frame.heights)));
    let mut finished = sourced.finish(&mut plan, settings, look).run(device, plan)?;
    for (map, image) in finished.iter_mut().flat_map(|frame| &mut frame.maps) {
        *image = image.uncrop(part, whole, map.plain());
    }
    Ok(finished)
}

/// The same part of one map of each frame, in turn. A map that is empty is all zero.
fn cropped<T: Copy + Default>(
    frames: &[Rendered],
    part: Rect,
    whole: Size,
    map: impl Fn(&Rendered) -> &[T],
) -> Vec<T> {
    let (width, mut all) = (part.size.width as usize, Vec::with_capacity(frames.len() * part.size.area()));
    for frame in frames {
        for start in (part.y..part.y + part.size.height).map(|y| (y * whole.width + part.x) as usize) {
            match map(frame).get(start..start + width) {
                Some(row) => all.extend_from_slice(row),
                None => all.resize(all.len() + width, T::default()),
            }
        }
    }
    all
}
