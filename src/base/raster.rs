//! Sizes, rectangles and 8-bit images. Row 0 is the top.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

/// R, G, B and A bytes, red in the lowest.
pub(crate) type Pixel = u32;

pub(crate) const OPAQUE: Pixel = 0xff00_0000;

/// How a GPU is told to read a texture's bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ColorSpace {
    /// Colour.
    Srgb,
    /// Data, such as normals.
    Linear,
}

/// Turns RGBA into BGRA, and back.
pub(crate) fn swap_red_and_blue(pixel: Pixel) -> Pixel {
    (pixel & 0xff00_ff00) | (pixel & 0x00ff_00ff).rotate_left(16)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Size {
    pub(crate) width: u32,
    pub(crate) height: u32,
}

impl Size {
    pub(crate) fn new(width: u32, height: u32) -> Self {
        Size { width, height }
    }

    pub(crate) fn area(self) -> usize {
        self.width as usize * self.height as usize
    }

    /// Whether `other` fits inside it.
    pub(crate) fn holds(self, other: Size) -> bool {
        self.width >= other.width && self.height >= other.height
    }

    /// The lesser width, and the lesser height.
    pub(crate) fn min(self, other: Size) -> Size {
        Size::new(self.width.min(other.width), self.height.min(other.height))
    }

    /// The smallest that holds both.
    pub(crate) fn max(self, other: Size) -> Size {
        Size::new(self.width.max(other.width), self.height.max(other.height))
    }

    pub(crate) fn scaled(self, factor: f64) -> Size {
        let [width, height] = self.to_array().map(|side| ((f64::from(side) * factor).round() as u32).max(1));
        Size::new(width, height)
    }

    /// The size of a mip level.
    pub(crate) fn at_level(self, level: u32) -> Size {
        Size::new((self.width >> level).max(1), (self.height >> level).max(1))
    }

    /// How many mip levels there are below this size, down to 1x1.
    pub(crate) fn last_level(self) -> u32 {
        self.width.max(self.height).max(1).ilog2()
    }

    pub(crate) fn to_array(self) -> [u32; 2] {
        [self.width, self.height]
    }
}

impl std::fmt::Display for Size {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Rect {
    pub(crate) x: u32,
    pub(crate) y: u32,
    pub(crate) size: Size,
}

impl Rect {
    /// The smallest rectangle around both.
    pub(crate) fn union(self, other: Rect) -> Rect {
        let (x, y) = (self.x.min(other.x), self.y.min(other.y));
        let right = (self.x + self.size.width).max(other.x + other.size.width);
        let bottom = (self.y + self.size.height).max(other.y + other.size.height);
        Rect { x, y, size: Size::new(right - x, bottom - y) }
    }
}

/// Unless `P` is given it holds stored bytes: never linear light, and premultiplied only if the recipe asks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Image<P = Pixel> {
    pub(crate) size: Size,
    pub(crate) pixels: Vec<P>,
}

impl<P: Copy + Default> Image<P> {
    pub(crate) fn filled(size: Size, pixel: P) -> Self {
        Image { size, pixels: vec![pixel; size.area()] }
    }

    /// A crop that may pass the edges, where it is clamped or wrapped.
    pub(crate) fn window(&self, [left, top]: [i32; 2], size: Size, wraps: bool) -> Self {
        let inside = |at: i32, side: u32| {
            if wraps { at.rem_euclid(side as i32) } else { at.clamp(0, side as i32 - 1) }
        };
        // The columns within the image are copied as one run.
        let right = left + size.width as i32;
        let [start, end] = [0, self.size.width as i32].map(|edge| edge.clamp(left, right));
        let mut pixels = Vec::with_capacity(size.area());
        for y in top..top + size.height as i32 {
            let row = self.row(inside(y, self.size.height) as u32);
            let outside = |x: i32| row[inside(x, self.size.width) as usize];
            pixels.extend((left..start).map(outside));
            pixels.extend_from_slice(row.get(start as usize..end as usize).unwrap_or_default());
            pixels.extend((end..right).map(outside));
        }
        Image { size, pixels }
    }

    pub(crate) fn row(&self, y: u32) -> &[P] {
        &self.pixels[y as usize * self.size.width as usize..][..self.size.width as usize]
    }

    pub(crate) fn map<Q>(&self, change: impl Fn(P) -> Q) -> Image<Q> {
        Image { size: self.size, pixels: self.pixels.iter().copied().map(change).collect() }
    }

    /// An image of `size` in which each pixel is a copy of the one that `source` names, or clear if it names none.
    pub(crate) fn gather(&self, size: Size, source: impl Fn(u32, u32) -> Option<[u32; 2]>) -> Image<P> {
        let mut pixels = Vec::with_capacity(size.area());
        for y in 0..size.height {
            let pixel = |x| source(x, y).map_or_else(P::default, |[x, y]| self.row(y)[x as usize]);
            pixels.extend((0..size.width).map(pixel));
        }
        Image { size, pixels }
    }
}

impl Image {
    pub(crate) fn from_bytes(size: Size, rgba: &[u8]) -> Self {
        Image { size, pixels: rgba.as_chunks().0.iter().copied().map(Pixel::from_le_bytes).collect() }
    }

    /// Frames of one size, side by side.
    pub(crate) fn strip(frames: &[Image]) -> Self {
        let size = frames[0].size;
        let mut strip = Image::filled(Size::new(size.width * frames.len() as u32, size.height), 0);
        for (position, frame) in (0..).zip(frames) {
            paste(
                &mut strip.pixels,
                strip.size.width,
                Rect { x: position * size.width, y: 0, size },
                &frame.pixels,
            );
        }
        strip
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        const { assert!(cfg!(target_endian = "little"), "pixels are shared with shaders as little-endian words") };
        bytemuck::cast_slice(&self.pixels)
    }

    /// In its place `at`, on a larger image of one colour.
    pub(crate) fn uncrop(&self, at: Rect, size: Size, around: Pixel) -> Image {
        let mut whole = Image::filled(size, around);
        paste(&mut whole.pixels, size.width, at, &self.pixels);
        whole
    }

    pub(crate) fn crop(&self, Rect { x, y, size }: Rect) -> Image {
        let rows: Vec<_> =
            (y..y + size.height).map(|y| &self.row(y)[x as usize..][..size.width as usize]).collect();
        Image { size, pixels: rows.concat() }
    }
}

/// For each row of `within` in which something shows, the pixels from the first such to the last. `width` is the image's.
pub(crate) fn runs(
    pixels: &[Pixel],
    width: u32,
    within: Rect,
    shows: impl Fn(&Pixel) -> bool,
) -> impl Iterator<Item = Rect> {
    (within.y..within.y + within.size.height).filter_map(move |y| {
        let row = &pixels[y as usize * width as usize + within.x as usize..][..within.size.width as usize];
        let (left, right) = (row.iter().position(&shows)? as u32, row.iter().rposition(&shows)? as u32);
        Some(Rect { x: within.x + left, y, size: Size::new(right + 1 - left, 1) })
    })
}

/// Around the pixels that show, in an image of this width.
pub(crate) fn bounds(pixels: &[Pixel], width: u32, shows: impl Fn(&Pixel) -> bool) -> Option<Rect> {
    let whole = Rect { x: 0, y: 0, size: Size::new(width, pixels.len() as u32 / width) };
    runs(pixels, width, whole, shows).reduce(Rect::union)
}

/// Copies a grid into a wider one.
pub(crate) fn paste<T: Copy>(onto: &mut [T], onto_width: u32, at: Rect, grid: &[T]) {
    for (y, row) in (at.y as usize..).zip(grid.chunks(at.size.width as usize)) {
        onto[y * onto_width as usize + at.x as usize..][..row.len()].copy_from_slice(row);
    }
}

static LINEAR: LazyLock<[f32; 256]> = LazyLock::new(|| {
    std::array::from_fn(|byte| match byte as f64 / 255.0 {
        stored @ ..=0.04045 => stored / 12.92,
        stored => libm::pow((stored + 0.055) / 1.055, 2.4),
    } as f32)
});

/// The linear light of an sRGB byte.
pub(crate) fn srgb_to_linear(byte: u8) -> f32 {
    LINEAR[byte as usize]
}

/// The sRGB byte that is nearest to some linear light.
pub(crate) fn linear_to_srgb(light: f32) -> u8 {
    /// Each is narrower than any step between levels, so it holds at most two answers.
    const BUCKETS: usize = 4096;
    fn is_nearer_above(below: u8, light: f32) -> bool {
        light - srgb_to_linear(below) >= srgb_to_linear(below + 1) - light
    }
    static LOWEST: LazyLock<[u8; BUCKETS]> = LazyLock::new(|| {
        std::array::from_fn(|bucket| {
            let start = bucket as f32 / BUCKETS as f32;
            (0..254).find(|&byte| !is_nearer_above(byte, start)).unwrap_or(254)
        })
    });
    let lowest = LOWEST[((light * BUCKETS as f32) as usize).min(BUCKETS - 1)];
    lowest + u8::from(is_nearer_above(lowest, light))
}

pub(crate) fn unit_to_byte(unit: f32) -> u8 {
    (unit * 255.0).round() as u8
}

pub(crate) fn byte_to_normal(byte: u8) -> f32 {
    f32::from(byte) / 127.5 - 1.0
}

/// For a component of a unit vector. Zero becomes 128.
pub(crate) fn normal_to_byte(component: f32) -> u8 {
    (component * 127.5 + 128.0) as u8
}

/// Multiplies the stored colour by alpha.
pub(crate) fn premultiplied(pixel: Pixel) -> Pixel {
    scale_color(pixel, pixel >> 24, 255)
}

/// Undoes [`premultiplied`].
pub(crate) fn straight(pixel: Pixel) -> Pixel {
    scale_color(pixel, 255, (pixel >> 24).max(1))
}

fn scale_color(pixel: Pixel, times: u32, over: u32) -> Pixel {
    let [color @ .., alpha] = pixel.to_le_bytes();
    let [red, green, blue] = color.map(|byte| ((u32::from(byte) * times + over / 2) / over).min(255) as u8);
    Pixel::from_le_bytes([red, green, blue, alpha])
}

/// The share of bytes that differ by at most 1. If it `hides_clear`, colour counts only where both have alpha.
pub(crate) fn share_within_one(a: &[Pixel], b: &[Pixel], hides_clear: bool) -> f64 {
    let (mut close, mut compared) = (0, 0);
    for (a, b) in a.iter().zip(b).map(|(a, b)| (a.to_le_bytes(), b.to_le_bytes())) {
        let first = if hides_clear && a[3].min(b[3]) == 0 { 3 } else { 0 };
        close += (first..4).filter(|&channel| a[channel].abs_diff(b[channel]) <= 1).count();
        compared += 4 - first;
    }
    close as f64 / compared as f64
}

/// In decibels, from the squared errors of some bytes. With no error it is as if one byte were off by one.
pub(crate) fn psnr(squared_errors: f64, bytes: f64) -> f64 {
    10.0 * libm::log10(255.0 * 255.0 * bytes / squared_errors.max(1.0))
}

/// The largest difference in any channel.
#[inline]
pub(crate) fn distance(a: Pixel, b: Pixel) -> u8 {
    differences(a, b).into_iter().fold(0, u8::max)
}

/// Summed over the channels.
#[inline]
pub(crate) fn squared_distance(a: Pixel, b: Pixel) -> u32 {
    differences(a, b).into_iter().map(|difference| u32::from(difference).pow(2)).sum()
}

#[inline]
fn differences(a: Pixel, b: Pixel) -> [u8; 4] {
    std::array::from_fn(|channel| a.to_le_bytes()[channel].abs_diff(b.to_le_bytes()[channel]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn light_is_stored_as_the_nearest_byte() {
        for light in (-10..21_000).map(|step| step as f32 / 20_000.0) {
            let miss = |byte| (srgb_to_linear(byte) - light).abs();
            assert_eq!(miss(linear_to_srgb(light)), (0..=255).map(miss).fold(f32::MAX, f32::min), "{light}");
        }
        assert_eq!([f32::NAN, f32::INFINITY].map(linear_to_srgb), [0, 255]);
    }
}
