//! Finishes the frames of a model, which come with true normals.

use super::{Batch, Frame, RENORMALISE, Sourced, dilate, light, plan_maps, split};
use crate::compute::Device;
use crate::maps::{Look, Map};
use crate::plan::Plan;
use crate::problem::Problem;
use crate::raster::{Pixel, Size};
use crate::settings::Settings;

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

pub(crate) fn finish_rendered(
    device: &Device,
    frames: &[Rendered],
    settings: &Settings,
    look: &Look,
) -> Result<Vec<Frame>, Problem> {
    let (batch, mut plan) = (Batch { size: settings.frame, count: frames.len() as u32 }, Plan::default());
    let all = |map: fn(&Rendered) -> &[Pixel]| Vec::from_iter(frames.iter().map(map)).concat();
    let albedo = plan.input(all(|frame| &frame.albedo));
    let orm = look.has(Map::Orm).then(|| plan.input(all(|frame| &frame.orm)));
    let mut sourced = Sourced { albedo, heights: None, normals: None, emissive: None, orm };
    if frames.iter().any(|frame| !frame.light.is_empty()) {
        let channel = |channel: usize| {
            let mut words = vec![0; batch.pixels()];
            for (words, frame) in words.chunks_mut(batch.size.area()).zip(frames) {
                words.iter_mut().zip(&frame.light).for_each(|(word, light)| *word = light[channel].to_bits());
            }
            plan.input(words)
        };
        let light = [0, 1, 2].map(channel);
        (sourced.albedo, sourced.emissive) = light::finish(&mut plan, batch, light, albedo, settings, look);
    }
    if look.has(Map::Normal) {
        let (rendered, normals) = (plan.input(all(|frame| &frame.normals)), plan.zeroed(batch.pixels()));
        let dilated = dilate(&mut plan, batch, rendered, look.dilate, false);
        plan.dispatch(&RENORMALISE, batch.grid(), (), &[dilated, normals]);
        sourced.normals = Some(normals);
    }
    let maps = plan_maps(&mut plan, batch, &sourced, settings, look);
    Ok(split(device.run(&plan)?, batch, &maps))
}
