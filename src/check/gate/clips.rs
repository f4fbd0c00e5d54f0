//! Takes a clip through each measurement that applies to it.

use std::collections::BTreeMap;

use glam::DVec2;

use super::criteria::Check;
use super::ghosting::Ghosting;
use super::steps::FrameChange;
use super::values::Values;
use super::{bodies, stills};
use crate::atlas::manifest::ClipEntry;
use crate::base::maps::Map;
use crate::base::problem::Problem;
use crate::base::table::Named;
use crate::check::baked::{Baked, Sprite};
use crate::check::fidelity::Fidelity;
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
            let mut own = measure_frame(&sprite, clip);
            // Compression moves no limb.
            if format == versions[0] && sprite.has(Map::Albedo) {
                bodies::measure(&sprite, clip, &mut own);
            }
            values.add_frame(index, own);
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
            values.note_in(ratio.frame, Check::Ghosting, ratio.value);
        }
        if light.y > 0.0 {
            values.note(Check::SixWayLight, light.x / light.y);
        }
        if clip.frames.len() > 1 {
            values.note(Check::Motion, largest.largest_change);
        }
        if clip.frames.len() > 2 && clip.r#loop {
            values.note_in(
                Some(last.frame.index),
                Check::Loop,
                FrameChange::between(&last, &first).over(largest),
            );
        }
    }
    let Some((&lossless, others)) = versions.split_first().filter(|(first, _)| !first.is_lossy()) else {
        return Ok(());
    };
    others.iter().try_for_each(|&compressed| measure_loss(baked, clip, [lossless, compressed], values))
}

fn measure_loss(
    baked: &Baked,
    clip: &ClipEntry,
    [lossless, compressed]: [Format; 2],
    values: &mut Values,
) -> Result<(), Problem> {
    let check = Check::psnr_of(compressed.scheme().expect("the format is lossy"));
    // For each map: the whole clip, and its worst frame.
    let mut maps = BTreeMap::<Map, (Fidelity, Values)>::new();
    for frame in &clip.frames {
        let (source, shipped) = (baked.sprite(frame, lossless)?, baked.sprite(frame, compressed)?);
        for map in Map::all().filter(|&map| source.has(map)) {
            let mut own = Fidelity::new(map, source.is_premultiplied);
            let (whole, worst) = maps.entry(map).or_insert((own, Values::default()));
            for y in source.rows() {
                own.add(
                    [&source.row(map, y), &shipped.row(map, y)],
                    &source.row(Map::Albedo, y),
                    &source.row(Map::Emissive, y),
                );
            }
            whole.merge(own);
            own.psnr().into_iter().for_each(|psnr| worst.note_in(Some(frame.index), check, psnr));
        }
    }
    for (whole, worst) in maps.values() {
        whole.psnr().into_iter().for_each(|psnr| values.note_in(worst.0[&check].frame, check, psnr));
    }
    Ok(())
}

fn measure_frame(sprite: &Sprite, clip: &ClipEntry) -> Values {
    let mut values = Values::default();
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
    values
}
