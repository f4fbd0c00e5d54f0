//! Hands a finished frame to a filter, as `shaders/lib/below.wgsl` reads it.

use super::frame::Frame;
use crate::base::depth::{DeepPixel, Depth};
use crate::base::maps::{Alpha, Look, Map};
use crate::base::raster::{Image, Rect, Size};
use crate::base::settings::{NormalY, Settings};

/// For each pixel of a filtered frame.
pub(crate) const BELOW_WORDS: usize = 6;

/// What a frame is made with if a filter is still to come: all that a `Sample` holds, in linear light with no tone.
pub(crate) fn look_below(last: &Look) -> Look {
    let maps = vec![Map::Albedo, Map::Normal, Map::Emissive, Map::Orm, Map::Height];
    Look { maps, alpha: Alpha::Straight, dilate: last.dilate, deep: vec![Depth::Halves] }
}

/// Appends a frame to a filter's inputs, in the middle of the filter's own, which may be larger.
pub(crate) fn append_below(words: &mut Vec<u32>, frame: &Frame, settings: &Settings, run: u32) {
    let (start, size @ Size { width, height }, own) = (words.len() as u32, settings.frame, frame.size());
    let [left, top] = [(width - own.width) / 2, (height - own.height) / 2];
    let mut append_plane = |word: &dyn Fn(usize) -> u32| {
        let plane = Image { size: own, pixels: Vec::from_iter((0..own.area()).map(word)) };
        words.extend(plane.uncrop(Rect { x: left, y: top, size: own }, size, 0).pixels);
    };
    let deep = |map| -> &[DeepPixel] {
        &frame
            .deep
            .iter()
            .find(|(which, _)| *which == (map, Depth::Halves))
            .expect("the look has it")
            .1
            .pixels
    };
    let ([color, light, heights], pair) =
        ([Map::Albedo, Map::Emissive, Map::Height].map(deep), |low: u16, high: u16| {
            u32::from(low) | u32::from(high) << 16
        });
    append_plane(&|at| pair(color[at][0], color[at][1]));
    append_plane(&|at| pair(color[at][2], color[at][3]));
    append_plane(&|at| pair(light[at][0], light[at][1]));
    append_plane(&|at| pair(light[at][2], heights[at][0]));
    for image in [Map::Normal, Map::Orm].map(|map| frame.map(map).expect("the look has it")) {
        append_plane(&|at| image.pixels[at]);
    }
    words.extend([
        start,
        width,
        height,
        u32::from(settings.tile) | u32::from(settings.normal_y == NormalY::Down) << 1,
        run,
    ]);
}
