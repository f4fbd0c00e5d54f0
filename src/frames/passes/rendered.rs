//! Finishes the frames of a model, which come with true normals.

use super::filters::dilate;
use super::finish::Sourced;
use super::frame::{BatchShape, Frame};
use crate::base::maps::{Look, Map};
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
}

impl Rendered {
    pub(crate) fn clear(size: Size, has_orm: bool) -> Rendered {
        let orm = vec![Map::Orm.plain(); if has_orm { size.area() } else { 0 }];
        Rendered { albedo: vec![0; size.area()], normals: vec![0; size.area()], light: Vec::new(), orm }
    }
}

/// The part of these frames that the passes can change. A body fills little of its frame.
fn reach(frames: &[Rendered], settings: &Settings, look: &Look) -> Rect {
    let Size { width, height } = settings.frame;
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
    let starts = (part.y..part.y + part.size.height).map(|y| (y * whole.width + part.x) as usize);
    let rows = || {
        frames.iter().flat_map(|frame| {
            starts.clone().map(move |start| (frame, start..start + part.size.width as usize))
        })
    };
    let all =
        |map: fn(&Rendered) -> &[Pixel]| Vec::from_iter(rows().map(|(frame, row)| &map(frame)[row])).concat();
    let mut sourced = Sourced::new(batch, plan.upload(all(|frame| &frame.albedo)));
    if look.has(Map::Orm) {
        sourced.maps.insert(Map::Orm, plan.upload(all(|frame| &frame.orm)));
    }
    if frames.iter().any(|frame| !frame.light.is_empty()) {
        let light = [0, 1, 2].map(|channel| {
            let value = |frame: &Rendered, at: usize| frame.light.get(at).map_or(0.0, |light| light[channel]);
            plan.upload(Vec::from_iter(rows().flat_map(|(frame, row)| row.map(move |at| value(frame, at)))))
        });
        // A radius in frame heights must not shrink with the crop.
        let settings = Settings { glow: settings.glow.in_pixels(whole.height), ..*settings };
        sourced.add_light(&mut plan, &light, &settings, look);
    }
    if look.has(Map::Normal) {
        let (rendered, normals) = (plan.upload(all(|frame| &frame.normals)), batch.buffer());
        let dilated = &dilate(&mut plan, batch, &rendered, look.dilate, false);
        plan.dispatch(pass!("renormalise"), batch.grid(), &arguments! { dilated, normals: &normals });
        sourced.maps.insert(Map::Normal, normals);
    }
    let mut finished = sourced.finish(&mut plan, settings, look).run(device, plan)?;
    for (map, image) in finished.iter_mut().flat_map(|frame| &mut frame.maps) {
        *image = image.uncrop(part, whole, map.plain());
    }
    Ok(finished)
}
