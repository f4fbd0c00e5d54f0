//! Plays a flipbook along its motion vectors as a game does, by Unity's formula:
//!
//! ```text
//! mix(A(p - mA(p) * t), B(p + mB(p) * (1 - t)), t)
//! ```

use glam::{IVec2, UVec2, Vec2, Vec4};

use crate::base::raster::{Image, Pixel, Size, byte_to_normal, straight};
use crate::base::settings::MotionFlip;

/// One frame, which may be trimmed.
pub(crate) struct Leaf {
    /// With premultiplied alpha.
    pub(crate) picture: Image,
    pub(crate) motion: Image,
    /// The top left of both in the untrimmed frame.
    pub(crate) corner: [u32; 2],
}

pub(crate) struct Flipbook {
    /// What a full byte means, in pixels with y down.
    reach: Vec2,
    wraps: bool,
}

impl Flipbook {
    pub(crate) fn new(frame: Size, motion_scale: f64, flip: MotionFlip, wraps: bool) -> Self {
        let reach = UVec2::from(frame.to_array()).as_vec2() * Vec2::from(flip.signs()) * motion_scale as f32;
        Flipbook { reach, wraps }
    }

    /// For each pixel of the first leaf, what the two show there at `t` of the way from one to the other, in 255ths.
    pub(crate) fn pictures(&self, leaves: [&Leaf; 2], t: f32) -> impl Iterator<Item = [Vec4; 2]> {
        let (Size { width, height }, corner) = (leaves[0].picture.size, UVec2::from(leaves[0].corner));
        let points =
            (0..height).flat_map(move |y| (0..width).map(move |x| (corner + UVec2::new(x, y)).as_ivec2()));
        points.map(move |point| [self.moved(leaves[0], point, -t), self.moved(leaves[1], point, 1.0 - t)])
    }

    /// The picture at `t`, with straight alpha.
    pub(crate) fn blend(&self, leaves: [&Leaf; 2], t: f32) -> Image {
        let mixed = |[a, b]: [Vec4; 2]| {
            straight(Pixel::from_le_bytes(a.lerp(b, t).to_array().map(|part| part.round() as u8)))
        };
        Image { size: leaves[0].picture.size, pixels: self.pictures(leaves, t).map(mixed).collect() }
    }

    fn moved(&self, leaf: &Leaf, point: IVec2, share: f32) -> Vec4 {
        let (own, size) = (
            point - UVec2::from(leaf.corner).as_ivec2(),
            UVec2::from(leaf.picture.size.to_array()).as_ivec2(),
        );
        let bytes = |image: &Image, at: IVec2| image.row(at.y as u32)[at.x as usize].to_le_bytes();
        let [red, green, ..] = bytes(&leaf.motion, own.clamp(IVec2::ZERO, size - 1)).map(byte_to_normal);
        let there = own.as_vec2() + (Vec2::new(red, green) * self.reach * share).clamp_length_max(1e6);
        let (low, part) = (there.floor().as_ivec2(), there - there.floor());
        // Outside its rectangle a frame is clear.
        let texel = |x, y| match low + IVec2::new(x, y) {
            at if self.wraps => Vec4::from(bytes(&leaf.picture, at.rem_euclid(size)).map(f32::from)),
            at if at.min_element() < 0 || at.cmpge(size).any() => Vec4::ZERO,
            at => Vec4::from(bytes(&leaf.picture, at).map(f32::from)),
        };
        texel(0, 0).lerp(texel(1, 0), part.x).lerp(texel(0, 1).lerp(texel(1, 1), part.x), part.y)
    }
}
