//! One frame on its pages.

use std::sync::Arc;

use crate::manifest::Frame;
use crate::maps::Map;
use crate::raster::{Image, Size};

/// Coordinates are from the top left of the stored rectangle.
#[derive(Clone)]
pub(crate) struct Sprite<'a> {
    pub(crate) frame: &'a Frame,
    pub(super) textures: [Option<Arc<Image>>; Map::ALL.len()],
    pub(crate) is_premultiplied: bool,
}

impl Sprite<'_> {
    pub(crate) fn has(&self, map: Map) -> bool {
        self.textures[map as usize].is_some()
    }

    pub(crate) fn points(&self) -> impl Iterator<Item = [i32; 2]> + use<> {
        let (width, height) = (self.frame.w as i32, self.frame.h as i32);
        (0..height).flat_map(move |y| (0..width).map(move |x| [x, y]))
    }

    /// What a texture unit finds, so outside the rectangle too. Without an albedo, all is solid.
    #[inline]
    pub(crate) fn texel(&self, map: Map, [x, y]: [i32; 2]) -> [u8; 4] {
        let Some(page) = &self.textures[map as usize] else {
            return if map == Map::Albedo { [255; 4] } else { map.background().to_le_bytes() };
        };
        let clamped = |start: u32, at: i32, side: u32| (start as i32 + at).clamp(0, side as i32 - 1) as usize;
        let Size { width, height } = page.size;
        page.pixels[clamped(self.frame.y, y, height) * width as usize + clamped(self.frame.x, x, width)]
            .to_le_bytes()
    }

    /// As a game draws it: nothing outside the rectangle, and no surface where there is no alpha.
    #[inline]
    pub(crate) fn drawn(&self, map: Map, at @ [x, y]: [i32; 2]) -> [u8; 4] {
        if x as u32 >= self.frame.w || y as u32 >= self.frame.h {
            return [0; 4];
        }
        let [red, green, blue, own_alpha] = self.texel(map, at);
        let (cover, alpha) = match map {
            Map::Albedo if self.is_premultiplied => (255, own_alpha),
            Map::Albedo => (own_alpha, own_alpha),
            Map::Emissive => (255, 0),
            Map::Normal | Map::Orm => (self.texel(Map::Albedo, at)[3], 0),
        };
        let [red, green, blue] =
            [red, green, blue].map(|byte| ((u32::from(byte) * u32::from(cover) + 127) / 255) as u8);
        [red, green, blue, alpha]
    }

    /// How strongly a pixel shows: its alpha, or its light if that is more.
    #[inline]
    pub(crate) fn presence(&self, at: [i32; 2]) -> u8 {
        let [red, green, blue, _] = self.texel(Map::Emissive, at);
        self.texel(Map::Albedo, at)[3].max(red).max(green).max(blue)
    }
}

/// Each pixel that either frame covers when their pivots meet, as a point of each.
pub(crate) fn overlay(first: &Sprite, second: &Sprite) -> impl Iterator<Item = ([i32; 2], [i32; 2])> + use<> {
    let [dx, dy] =
        [0, 1].map(|axis| (second.frame.anchor()[axis] - first.frame.anchor()[axis]).round() as i32);
    let (width, height) = (first.frame.w, first.frame.h);
    let beyond = second
        .points()
        .map(move |[x, y]| [x - dx, y - dy])
        .filter(move |&[x, y]| x as u32 >= width || y as u32 >= height);
    first.points().chain(beyond).map(move |[x, y]| ([x, y], [x + dx, y + dy]))
}
