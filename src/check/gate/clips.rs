//! Takes a clip through each measurement that applies to it.

use glam::DVec2;

use super::criteria::Check;
use super::ghosting::Ghosting;
use super::steps::FrameChange;
use super::values::Values;
use super::{bodies, stills};
use crate::atlas::manifest::ClipEntry;
use crate::base::maps::Map;
use crate::base::problem::Problem;
use crate::base::raster::psnr;
use crate::base::table::Named;
use crate::check::baked::{Baked, Sprite};
use crate::codec::format::Format;

pub(super) fn measure(
    baked: &Baked,
    clip: &ClipEntry,
    versions: &[Format],
    values: &mut Values,
) -> Result<(), Problem> {
    for &format in versions {
        let first = baked.sprite(&clip.frames[0], format)?;
        let (mut last, mut largest, mut peak) = (first.clone(), FrameChange::default(), 0.0);
        let (mut ghosting, mut light) = (Ghosting::new(clip), DVec2::ZERO);
        for (index, frame) in clip.frames.iter().enumerate() {
            let sprite = baked.sprite(frame, format)?;
            measure_frame(&sprite, clip, values);
            // Compression moves no limb.
            if let Some(role) =
                clip.role.as_ref().filter(|_| format == versions[0] && sprite.has(Map::Albedo))
            {
                bodies::measure(&sprite, role, values);
            }
            peak = stills::visible_pixels(&sprite).max(peak);
            if sprite.has(Map::Positive) {
                light += DVec2::from(stills::six_way_light(&sprite));
            }
            if index > 0 {
                ghosting.add(&last, &sprite);
                largest = largest.max(FrameChange::between(&last, &sprite));
            }
            last = sprite;
        }
        values.note(Check::Visible, peak);
        if clip.frames.len() > 1 && clip.r#loop {
            ghosting.add(&last, &first);
        }
        if let Some(ratio) = ghosting.ratio() {
            values.note(Check::Ghosting, ratio);
        }
        if light.y > 0.0 {
            values.note(Check::SixWayLight, light.x / light.y);
        }
        if clip.frames.len() > 1 {
            values.note(Check::Motion, largest.largest_change);
        }
        if clip.frames.len() > 2 && clip.r#loop {
            values.note(Check::Loop, FrameChange::between(&last, &first).over(largest));
        }
    }
    let &[lossless, compressed] = versions else { return Ok(()) };
    let mut errors = [[0.0; 2]; Map::COUNT];
    for frame in &clip.frames {
        let (source, shipped) = (baked.sprite(frame, lossless)?, baked.sprite(frame, compressed)?);
        for map in Map::all().filter(|&map| source.has(map)) {
            let ([squares, bytes], sum) =
                (stills::compression_error(&source, &shipped, map), &mut errors[map as usize]);
            *sum = [sum[0] + squares, sum[1] + bytes];
        }
    }
    for [squares, bytes] in errors.into_iter().filter(|[_, bytes]| *bytes > 0.0) {
        values.note(Check::AstcPsnr, psnr(squares, bytes));
    }
    Ok(())
}

fn measure_frame(sprite: &Sprite, clip: &ClipEntry, values: &mut Values) {
    if clip.tile {
        Map::all()
            .filter(|&map| sprite.has(map))
            .for_each(|map| values.note(Check::Seam, stills::seam(sprite, map)));
    } else if sprite.has(Map::Albedo) {
        values.note(Check::Edge, stills::edge(sprite));
    }
    if sprite.has(Map::Albedo) && !sprite.is_premultiplied {
        values.note(Check::Halo, stills::halo(sprite));
    }
    if let Some([length, blue]) = sprite.has(Map::Normal).then(|| stills::normals(sprite)).flatten() {
        values.note(Check::NormalLength, length);
        values.note(Check::NormalBlue, blue);
    }
}
