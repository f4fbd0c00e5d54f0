//! One frame on its pages. It is read a row at a time, so that loops over its pixels are vectorised.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use crate::atlas::manifest::FrameEntry;
use crate::base::maps::{Map, Shows};
use crate::base::raster::{Image, OPAQUE, Pixel, distance};

/// Coordinates are from the top left of the stored rectangle.
#[derive(Clone)]
pub(crate) struct Sprite<'a> {
    pub(crate) frame: &'a FrameEntry,
    /// By map. Each has a border of one pixel.
    pub(super) crops: [Option<Arc<Image>>; Map::COUNT],
    pub(crate) is_premultiplied: bool,
}

impl Sprite<'_> {
    pub(crate) fn has(&self, map: Map) -> bool {
        self.crops[map as usize].is_some()
    }

    pub(crate) fn rows(&self) -> Range<i32> {
        0..self.frame.h as i32
    }

    /// The stored pixels of one of its rows. Without an albedo, all is solid.
    pub(crate) fn row(&self, map: Map, y: i32) -> Cow<'_, [Pixel]> {
        let w = self.frame.w;
        let absent = if map == Map::Albedo { Pixel::MAX } else { map.background() };
        match &self.crops[map as usize] {
            Some(crop) => crop.row(y as u32 + 1)[1..][..w as usize].into(),
            None => vec![absent; w as usize].into(),
        }
    }

    /// With the pixels around it that a bilinear filter reaches.
    pub(crate) fn with_border(&self, map: Map) -> Option<&Image> {
        self.crops[map as usize].as_deref()
    }

    pub(crate) fn presence(&self, y: i32) -> Vec<u8> {
        presence(&self.row(Map::Albedo, y), &self.row(Map::Emissive, y))
    }

    pub(crate) fn drawn(&self, map: Map, y: i32) -> Vec<Pixel> {
        drawn(map, &self.row(map, y), &self.row(Map::Albedo, y), self.is_premultiplied)
    }

    /// A line of `width` pixels from any point. `inside` gives one of the sprite's rows, and all else is 0.
    pub(crate) fn line(
        &self,
        [x, y]: [i32; 2],
        width: u32,
        inside: impl FnOnce(i32) -> Vec<Pixel>,
    ) -> Vec<Pixel> {
        let (mut line, columns) =
            (vec![0; width as usize], x.max(0)..(x + width as i32).min(self.frame.w as i32));
        if self.rows().contains(&y) && !columns.is_empty() {
            let part = &inside(y)[columns.start as usize..columns.end as usize];
            line[(columns.start - x) as usize..][..part.len()].copy_from_slice(part);
        }
        line
    }
}

/// How strongly each pixel of a row shows: its alpha, or its light if that is more.
pub(crate) fn presence(albedo: &[Pixel], light: &[Pixel]) -> Vec<u8> {
    albedo.iter().zip(light).map(|(albedo, light)| distance(albedo & OPAQUE | light & !OPAQUE, 0)).collect()
}

/// A row of a map as a game draws it, with no surface where there is no alpha.
pub(crate) fn drawn(map: Map, own: &[Pixel], albedo: &[Pixel], is_premultiplied: bool) -> Vec<Pixel> {
    match map.shows() {
        Shows::ByOwnAlpha if is_premultiplied => own.to_vec(),
        Shows::ByOwnAlpha => own.iter().map(|&own| own & OPAQUE | covered(own, own >> 24)).collect(),
        Shows::Everywhere => own.to_vec(),
        Shows::AsLight => own.iter().map(|own| own & !OPAQUE).collect(),
        Shows::OnSurface => own.iter().zip(albedo).map(|(&own, albedo)| covered(own, albedo >> 24)).collect(),
    }
}

/// The colour, times `alpha / 255` and rounded. Red and blue share one multiplication.
#[inline]
fn covered(pixel: Pixel, alpha: u32) -> Pixel {
    const PAIR: u32 = 0x00ff_00ff;
    let scale = |pair: u32| {
        let product = pair * alpha + 0x0080_0080;
        (product + (product >> 8 & PAIR)) >> 8 & PAIR
    };
    scale(pixel & PAIR) | scale(pixel >> 8 & 0xff) << 8
}

/// One map of two frames as they are drawn with their pivots together: pairs of lines that cover both.
pub(crate) fn overlay<'a>(sprites: [&'a Sprite; 2], map: Map) -> impl Iterator<Item = [Vec<Pixel>; 2]> + 'a {
    // Along each axis: where the lines start in each sprite, and how far they go.
    let [(lefts, width), (tops, height)] = [0, 1].map(|axis| {
        let [first, second] = sprites.map(|sprite| [sprite.frame.w, sprite.frame.h][axis] as i32);
        let apart = sprites[0].frame.anchor()[axis] - sprites[1].frame.anchor()[axis];
        // Frames that do not meet compare alike however far apart they are.
        let shift = (apart.round() as i32).clamp(-second, first);
        ([shift.min(0), shift.min(0) - shift], first.max(shift + second) - shift.min(0))
    });
    (0..height).map(move |line| {
        [0, 1].map(|side| {
            sprites[side]
                .line([lefts[side], tops[side] + line], width as u32, |y| sprites[side].drawn(map, y))
        })
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn covering_rounds_each_channel_to_the_nearest() {
        for (byte, alpha) in (0..=255u8).flat_map(|byte| (0..=255).map(move |alpha| (byte, alpha))) {
            let color = [byte, !byte, byte.reverse_bits()];
            let [red, green, blue] =
                color.map(|byte| (f64::from(byte) * f64::from(alpha) / 255.0).round() as u8);
            let pixel = u32::from_le_bytes([color[0], color[1], color[2], 255]);
            assert_eq!(super::covered(pixel, alpha).to_le_bytes(), [red, green, blue, 0]);
        }
    }
}
