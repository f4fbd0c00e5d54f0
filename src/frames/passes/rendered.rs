//! Finishes the frames of a model, which come with true normals.

use super::{BatchShape, Frame, RENORMALISE, Sourced, dilate, light, plan_maps, split};
use crate::base::maps::{Look, Map};
use crate::base::problem::Problem;
use crate::base::raster::{Image, Pixel, Rect, Size, bounds};
use crate::base::settings::Settings;
use crate::compute::device::Device;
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
        let orm = vec![super::PLAIN_SURFACE; if has_orm { size.area() } else { 0 }];
        Rendered { albedo: vec![0; size.area()], normals: vec![0; size.area()], light: Vec::new(), orm }
    }
}

/// The part of these frames that the passes can change. A body fills little of its frame.
fn reach(frames: &[Rendered], settings: &Settings, look: &Look) -> Rect {
    let Size { width, height } = settings.frame;
    let albedos = frames.iter().map(|frame| (&frame.albedo[..], Pixel::MAX));
    let margin = look.dilate + settings.glow.radius_in_pixels(height).ceil() as u32;
    let Rect { x, y, size } = bounds(albedos, width).unwrap_or(Rect { x: 0, y: 0, size: Size::new(1, 1) });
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
    let albedo = plan.input(all(|frame| &frame.albedo));
    let orm = look.has(Map::Orm).then(|| plan.input(all(|frame| &frame.orm)));
    let mut sourced = Sourced { albedo, heights: None, normals: None, emissive: None, orm };
    if frames.iter().any(|frame| !frame.light.is_empty()) {
        let channel = |channel: usize| {
            let word =
                |frame: &Rendered, at: usize| frame.light.get(at).map_or(0, |light| light[channel].to_bits());
            plan.input(Vec::from_iter(rows().flat_map(|(frame, row)| row.map(move |at| word(frame, at)))))
        };
        let light = [0, 1, 2].map(channel);
        (sourced.albedo, sourced.emissive) = light::finish(
            &mut plan,
            batch,
            light,
            albedo,
            &Settings { glow: settings.glow.in_pixels(whole.height), ..*settings },
            look,
        );
    }
    if look.has(Map::Normal) {
        let (rendered, normals) = (plan.input(all(|frame| &frame.normals)), plan.zeroed(batch.pixels()));
        let dilated = dilate(&mut plan, batch, rendered, look.dilate, false);
        plan.dispatch(&RENORMALISE, batch.grid(), (), &[dilated, normals]);
        sourced.normals = Some(normals);
    }
    let maps = plan_maps(&mut plan, batch, &sourced, settings, look);
    let uncrop = |map: Map, image: &Image| {
        image.uncrop(part, whole, if map == Map::Orm { super::PLAIN_SURFACE } else { map.background() })
    };
    let restore = |Frame { albedo, others }: &Frame| Frame {
        albedo: uncrop(Map::Albedo, albedo),
        others: others.iter().map(|(map, image)| (*map, uncrop(*map, image))).collect(),
    };
    Ok(split(device.run(&plan)?, batch, &maps).iter().map(restore).collect())
}
