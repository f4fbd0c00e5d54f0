//! Judges a motion map. Halfway between two frames, the two pictures that a game mixes must be more alike once they are
//! moved along the vectors than they are in a cross-fade.

use super::criteria::Measurement;
use crate::atlas::manifest::ClipEntry;
use crate::base::maps::Map;
use crate::base::raster::{Image, Pixel, Size, premultiplied};
use crate::base::settings::MotionFlip;
use crate::check::baked::Sprite;
use crate::check::blending::{Flipbook, Leaf};

/// A squared difference in each pixel that is put down to rounding, in 255ths.
const NOISE: f64 = 1.0;

/// Sums over the steps of a clip.
pub(super) struct Ghosting<'a> {
    clip: &'a ClipEntry,
    moved: f64,
    cross_faded: f64,
    /// The frame whose step to the next gains least from the vectors, and how much it loses by them.
    worst: Option<Measurement>,
}

impl<'a> Ghosting<'a> {
    pub(super) fn new(clip: &'a ClipEntry) -> Self {
        Ghosting { clip, moved: 0.0, cross_faded: 0.0, worst: None }
    }

    pub(super) fn add(&mut self, from: &Sprite, to: &Sprite) {
        let Some((scale, leaves)) = self.clip.motion_scale.zip(leaf(from).zip(leaf(to))) else { return };
        let [width, height] = from.frame.source_size;
        let flip = self.clip.motion_flip.unwrap_or(MotionFlip::Neither);
        let [moved, cross_faded] = [(scale, 0.0), (0.0, NOISE)].map(|(scale, noise)| {
            let flipbook = Flipbook::new(Size::new(width, height), scale, flip, self.clip.tile);
            let pairs = flipbook.pictures([&leaves.0, &leaves.1], 0.5);
            pairs.map(|[a, b]| f64::from(a.distance_squared(b)) + noise).sum::<f64>()
        });
        self.moved += moved;
        self.cross_faded += cross_faded;
        if self.worst.is_none_or(|worst| moved - cross_faded > worst.value) {
            self.worst = Some(Measurement { value: moved - cross_faded, frame: Some(from.frame.index) });
        }
    }

    /// `None` if there was nothing to judge.
    pub(super) fn ratio(&self) -> Option<Measurement> {
        let worst = self.worst.filter(|_| self.cross_faded > 0.0)?;
        Some(Measurement { value: self.moved / self.cross_faded, ..worst })
    }
}

/// The frame as a game draws it over black. Without an albedo, six-way light stands in for one.
fn leaf(sprite: &Sprite) -> Option<Leaf> {
    let size = Size::new(sprite.frame.w, sprite.frame.h);
    let image =
        |row: &dyn Fn(i32) -> Vec<Pixel>| Image { size, pixels: sprite.rows().flat_map(row).collect() };
    let surface = [Map::Albedo, Map::Positive, Map::Emissive].into_iter().find(|&map| sprite.has(map))?;
    let drawn = |y| match surface {
        Map::Positive => sprite.row(surface, y).iter().map(|&pixel| premultiplied(pixel)).collect(),
        Map::Albedo => {
            sprite.drawn(surface, y).into_iter().zip(sprite.drawn(Map::Emissive, y)).map(added).collect()
        }
        _ => sprite.drawn(surface, y),
    };
    let motion = sprite.has(Map::Motion).then(|| image(&|y| sprite.row(Map::Motion, y).into_owned()))?;
    Some(Leaf { picture: image(&drawn), motion, corner: sprite.frame.offset })
}

fn added((a, b): (Pixel, Pixel)) -> Pixel {
    Pixel::from_le_bytes(std::array::from_fn(|channel| {
        a.to_le_bytes()[channel].saturating_add(b.to_le_bytes()[channel])
    }))
}
