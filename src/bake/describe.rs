//! Says what a bake made, as a manifest.

use super::atlas::Atlas;
use super::frames::CutClip;
use super::outputs::page_name;
use crate::atlas::manifest::{self, ClipEntry, FrameEntry, Manifest};
use crate::atlas::{Cut, Layout, Style};
use crate::base::maps::Alpha;
use crate::base::settings::{MotionFlip, Settings};
use crate::base::table::Named;
use crate::codec::astc::Footprint;
use crate::files::staging::Staged;
use crate::frames::source::Clip;
use crate::recipe::Recipe;

pub(super) fn manifest(
    recipe: &Recipe,
    Atlas { clips, layout, footprints, .. }: &Atlas,
    files: &[Staged],
) -> Manifest {
    let fingerprints =
        clips.iter().map(|CutClip { clip, .. }| (clip.name.clone(), clip.fingerprint())).collect();
    let clips = clips.iter().enumerate().map(|(number, CutClip { clip, cuts, .. })| {
        let Settings { fps, looping, tile, normal_y, motion_flip, .. } = clip.settings;
        let [slice, slice_padding] = clip.borders();
        let entry = ClipEntry {
            frame_count: cuts.len(),
            fps,
            r#loop: looping,
            duration: match &clip.durations {
                Some(each) => (each.iter().sum::<f64>() * 1e9).round() / 1e9,
                None => cuts.len() as f64 / fps,
            },
            tile,
            normal_y: (normal_y != recipe.settings.normal_y).then(|| normal_y.name().to_owned()),
            grid: (recipe.packing.style == Style::Grid).then(|| clip.settings.grid().to_array()),
            motion_scale: cuts[0].motion_scale,
            motion_flip: cuts[0]
                .motion_scale
                .and(Some(motion_flip))
                .filter(|&flip| flip != MotionFlip::Neither),
            slice,
            slice_padding,
            is_unanchored: clip.sprite.as_ref().is_some_and(|sprite| !sprite.has_pivot),
            role: clip.role.clone(),
            pixels_per_unit: clip.shot().map(|shot| shot.pixels_per_unit),
            shadow: clip.shot().and_then(|shot| Some(shot.shadow?.place)),
            frames: cuts
                .iter()
                .enumerate()
                .map(|(index, cut)| frame(layout, number, index, cut, clip))
                .collect(),
        };
        (clip.name.clone(), entry)
    });
    let page = |page| {
        let names = |map| {
            recipe
                .formats
                .iter()
                .map(|&format| (format.name().to_owned(), page_name(recipe, page, map, format)))
                .collect()
        };
        recipe.look.maps.iter().map(|&map| (map.name().to_owned(), names(map))).collect()
    };
    let has_larger_blocks = footprints.iter().any(|&footprint| footprint > Footprint::Four);
    let blocks = |of_page: &[Footprint]| {
        recipe.look.maps.iter().map(|map| map.name().to_owned()).zip(of_page.iter().copied()).collect()
    };
    let sizes = Vec::from_iter(layout.pages.iter().map(|page| page.size));
    let differ = sizes.iter().any(|&size| size != sizes[0]);
    Manifest {
        name: recipe.name.clone(),
        texture_width: sizes[0].width,
        texture_height: sizes[0].height,
        page_sizes: sizes.iter().filter(|_| differ).map(|size| size.to_array()).collect(),
        frame_width: recipe.settings.frame.width,
        frame_height: recipe.settings.frame.height,
        default_pivot: recipe.settings.pivot,
        scale: Some(recipe.scale).filter(|&scale| scale != 1.0),
        clips: clips.collect(),
        version: manifest::VERSION,
        pivot_origin: "top-left".to_owned(),
        normal_y: recipe.settings.normal_y.name().to_owned(),
        alpha: recipe.look.alpha.blending().to_owned(),
        premultiplied_linear: recipe.look.alpha == Alpha::PremultipliedLinear,
        dilate: recipe.look.dilate,
        mip_levels: sizes
            .iter()
            .map(|size| size.last_level())
            .fold(0, u32::max)
            .min(recipe.packing.mip_levels),
        pages: (0..layout.pages.len()).map(page).collect(),
        blocks: footprints.chunks(recipe.look.maps.len()).filter(|_| has_larger_blocks).map(blocks).collect(),
        fingerprints,
        files: files.iter().map(|file| (file.name.clone(), file.content.sha256.clone())).collect(),
    }
}

fn frame(layout: &Layout, number: usize, index: usize, cut: &Cut, clip: &Clip) -> FrameEntry {
    let (page, cell) = layout.homes[number][index];
    let (offset, kept, source_size) =
        ([cut.kept.x, cut.kept.y], cut.kept.size.to_array(), cut.frame.to_array());
    let pivot = [0, 1].map(|axis| match clip.pivot(index)[axis] {
        untrimmed if kept[axis] == source_size[axis] => untrimmed,
        fraction => {
            (fraction * f64::from(source_size[axis]) - f64::from(offset[axis])) / f64::from(kept[axis])
        }
    });
    let (x, y, [w, h]) = (cell.x + cut.inset[0], cell.y + cut.inset[1], kept);
    let (duration, name) = (clip.duration(index), clip.frame_name(index).cloned());
    let polygon = cut.polygon.as_ref().map(|polygon| polygon.corners());
    let (events, bones) =
        (clip.events.on(index as u32), clip.shot().map(|shot| shot.markers(index)).unwrap_or_default());
    FrameEntry { index, x, y, w, h, pivot, page, duration, offset, source_size, name, polygon, events, bones }
}
