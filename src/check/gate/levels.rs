//! Judges mip levels. A frame must keep its colour, its coverage and its light from each level to the next.

use std::collections::BTreeMap;

use glam::Vec4;

use super::criteria::Measurement;
use crate::atlas::manifest::FrameEntry;
use crate::atlas::page_sample;
use crate::base::maps::{Alpha, Map, Shows};
use crate::base::problem::Problem;
use crate::base::raster::{Image, Size};
use crate::base::table::Named;
use crate::check::baked::Baked;
use crate::codec::format::Scheme;

/// For each clip that has levels, the largest change in a frame's mean, in 255ths. An error if one does not decode.
pub(super) fn drifts<'a>(baked: &'a Baked) -> BTreeMap<&'a str, Result<Measurement, Problem>> {
    let (mut by_page, mut drifts) = (BTreeMap::<usize, Vec<(&str, &FrameEntry)>>::new(), BTreeMap::new());
    for (name, clip) in &baked.manifest.clips {
        clip.frames.iter().for_each(|frame| by_page.entry(frame.page).or_default().push((name, frame)));
    }
    for (page, frames) in by_page {
        let textures = Map::all().flat_map(|map| Scheme::all().map(move |scheme| (map, scheme)));
        for (map, levels) in
            textures.filter_map(|(map, scheme)| Some((map, baked.levels(page, map, scheme)?)))
        {
            let alpha = if map.shows() == Shows::ByOwnAlpha {
                baked.manifest.albedo_alpha()
            } else {
                Alpha::Straight
            };
            let (mut larger, mut is_aligned) = (None::<Image>, true);
            for (level, image) in (0..).zip(levels) {
                is_aligned &= larger.as_ref().is_none_or(|larger| halves_evenly(larger.size));
                for &(name, frame) in &frames {
                    let drift = match (&larger, &image) {
                        (_, Err(problem)) => Err(problem.clone()),
                        // Other maps are averaged by the albedo's coverage, so their plain means may rightly change.
                        (Some(larger), Ok(smaller)) if map.shows() != Shows::OnSurface && is_aligned => {
                            let [before, after] = [(larger, 2), (smaller, 1)]
                                .map(|(image, scale)| mean(image, frame, level, scale, map, alpha));
                            Ok(255.0 * f64::from((before - after).abs().max_element()))
                        }
                        _ => Ok(0.0),
                    };
                    let none = Ok(Measurement { value: 0.0, frame: None });
                    let worst: &mut Result<_, Problem> = drifts.entry(name).or_insert(none);
                    *worst = worst.clone().and_then(|worst| {
                        let own = Measurement { value: drift?, frame: Some(frame.index) };
                        Ok(if own.value > worst.value { own } else { worst })
                    });
                }
                larger = image.ok();
            }
        }
    }
    drifts
}

/// If not, a pixel of the next level is not over whole pixels of this one, and their means cannot be compared.
fn halves_evenly(size: Size) -> bool {
    size.to_array().iter().all(|side| side % 2 == 0)
}

/// Over the pixels of `level` that a frame touches. `image` has `scale` times as many each way.
fn mean(image: &Image, frame: &FrameEntry, level: u32, scale: u32, map: Map, alpha: Alpha) -> Vec4 {
    let span =
        |start: u32, length: u32| (start >> level) * scale..(start + length).div_ceil(1 << level) * scale;
    let (columns, rows) = (span(frame.x, frame.w), span(frame.y, frame.h));
    let row = |y: u32| {
        image.row(y.min(image.size.height - 1)).iter().skip(columns.start as usize).take(columns.len())
    };
    let row_sum = |y| row(y).map(|&pixel| Vec4::from(page_sample(pixel, map, alpha))).sum::<Vec4>();
    rows.clone().map(row_sum).sum::<Vec4>() / (columns.len() * rows.len()) as f32
}
