//! An imported image at the precision that its file has: 8 bits, or floats for anything deeper.

use std::borrow::Cow;

use glam::{Vec3, Vec4};

use super::filter::{halve, resample, resize, to_pixel, to_sample};
use super::maps::{Channels, Map};
use super::raster::{Image, OPAQUE, Pixel, Size, linear_to_srgb, unit_to_byte};
use super::sampling::Means;

/// Red, green, blue and alpha, where 1 is a full byte.
pub(crate) type Texel = [f32; 4];

#[derive(Clone)]
pub(crate) enum Picture {
    Bytes(Image),
    /// What bytes would hold, more exactly: sRGB for colour, and plain numbers for data.
    Stored(Image<Texel>),
    /// Colour as linear light, which may be brighter than 1.
    Light(Image<Texel>),
}

/// Tone mapping: a colour brighter than 1 is scaled down and mixed with white. Matches `to_stored` in `stored.wgsl`.
pub(crate) fn roll_off(light: Vec3) -> Vec3 {
    let peak = light.max_element().max(1.0);
    light / peak + (1.0 - light / peak) * (peak - 1.0) / (peak + 2.0)
}

pub(crate) fn to_texel(pixel: Pixel) -> Texel {
    pixel.to_le_bytes().map(|byte| f32::from(byte) / 255.0)
}

pub(crate) fn color_of(texel: Texel) -> Vec3 {
    Vec3::from_slice(&texel)
}

fn decode_srgb(stored: f32) -> f32 {
    if stored <= 0.04045 { stored / 12.92 } else { libm::powf((stored + 0.055) / 1.055, 2.4) }
}

fn linear(stored: Texel) -> Texel {
    color_of(stored).map(decode_srgb).extend(stored[3]).into()
}

fn weighted(texel: Texel) -> Texel {
    (Vec4::from(texel).with_w(1.0) * texel[3]).into()
}

fn unweighted(sum: Texel) -> Texel {
    (color_of(sum) / sum[3].max(f32::MIN_POSITIVE)).extend(sum[3]).into()
}

impl Picture {
    pub(crate) fn size(&self) -> Size {
        match self {
            Picture::Bytes(image) => image.size,
            Picture::Stored(image) | Picture::Light(image) => image.size,
        }
    }

    pub(crate) fn bytes(&self) -> Cow<'_, Image> {
        match self {
            Picture::Bytes(image) => Cow::Borrowed(image),
            Picture::Stored(image) => {
                Cow::Owned(image.map(|texel| Pixel::from_le_bytes(texel.map(unit_to_byte))))
            }
            Picture::Light(image) => Cow::Owned(image.map(|texel| {
                let [red, green, blue] = roll_off(color_of(texel)).to_array().map(linear_to_srgb);
                Pixel::from_le_bytes([red, green, blue, unit_to_byte(texel[3])])
            })),
        }
    }

    pub(crate) fn is_light(&self) -> bool {
        matches!(self, Picture::Light(_))
    }

    /// `None` for bytes.
    pub(crate) fn floats(&self) -> Option<&[Texel]> {
        match self {
            Picture::Bytes(_) => None,
            Picture::Stored(image) | Picture::Light(image) => Some(&image.pixels),
        }
    }

    pub(crate) fn all(&self, holds: impl Fn(Texel) -> bool) -> bool {
        match self {
            Picture::Bytes(image) => image.pixels.iter().all(|&pixel| holds(to_texel(pixel))),
            Picture::Stored(image) | Picture::Light(image) => image.pixels.iter().copied().all(holds),
        }
    }

    /// Changes every texel. The result is in floats.
    pub(crate) fn map(&self, change: impl Fn(Texel) -> Texel) -> Picture {
        match self {
            Picture::Bytes(image) => Picture::Stored(image.map(|pixel| change(to_texel(pixel)))),
            Picture::Stored(image) => Picture::Stored(image.map(change)),
            Picture::Light(image) => Picture::Light(image.map(change)),
        }
    }

    pub(crate) fn opaque(&self) -> Picture {
        match self {
            Picture::Bytes(image) => Picture::Bytes(image.map(|pixel| pixel | OPAQUE)),
            _ => self.map(|[red, green, blue, _]| [red, green, blue, 1.0]),
        }
    }

    /// See [`Image::gather`].
    pub(crate) fn gather(&self, size: Size, source: impl Fn(u32, u32) -> Option<[u32; 2]>) -> Picture {
        match self {
            Picture::Bytes(image) => Picture::Bytes(image.gather(size, source)),
            Picture::Stored(image) => Picture::Stored(image.gather(size, source)),
            Picture::Light(image) => Picture::Light(image.gather(size, source)),
        }
    }

    /// Resized by nearest neighbour, which keeps pixel art sharp.
    pub(crate) fn resized_sharply(&self, size: Size) -> Picture {
        let old = self.size();
        let nearest = |at: u32, new: u32, old: u32| (2 * at + 1) * old / (2 * new);
        self.gather(size, |x, y| {
            Some([nearest(x, size.width, old.width), nearest(y, size.height, old.height)])
        })
    }

    /// The next mip level.
    pub(crate) fn halved(&self, means: Means) -> Picture {
        let plain = |image: &Image<Texel>| halve(image.size, |y| image.row(y).to_vec());
        match (self, means) {
            (Picture::Bytes(image), Means::Light) => {
                let row = |y| image.row(y).iter().map(|&pixel| to_sample(pixel, Map::Albedo)).collect();
                Picture::Bytes(halve(image.size, row).map(|sample| to_pixel(sample, Map::Albedo)))
            }
            (Picture::Stored(image), Means::Light) => Picture::Light(image.map(linear)).halved(means),
            (Picture::Light(image), Means::Light) => Picture::Light(
                halve(image.size, |y| image.row(y).iter().copied().map(weighted).collect()).map(unweighted),
            ),
            (Picture::Bytes(image), Means::Stored) => {
                let row = |y| image.row(y).iter().copied().map(to_texel).collect();
                Picture::Bytes(
                    halve(image.size, row).map(|texel| Pixel::from_le_bytes(texel.map(unit_to_byte))),
                )
            }
            (Picture::Stored(image), Means::Stored) => Picture::Stored(plain(image)),
            (Picture::Light(image), Means::Stored) => Picture::Light(plain(image)),
        }
    }

    /// Resized by filtering, as suits `map`.
    pub(crate) fn resized(&self, size: Size, map: Map) -> Picture {
        match (self, map.channels()) {
            (Picture::Bytes(image), _) => Picture::Bytes(resize(image, size, map)),
            (Picture::Light(image), _) => Picture::Light(resample(image, size, weighted, unweighted)),
            (Picture::Stored(image), Channels::Data | Channels::Packed) => {
                Picture::Stored(resample(image, size, weighted, unweighted))
            }
            (Picture::Stored(image), Channels::Color) => Picture::Light(image.map(linear)).resized(size, map),
            (Picture::Stored(image), Channels::Direction) => {
                let vector = |texel| weighted((color_of(texel) * 2.0 - 1.0).extend(texel[3]).into());
                let unit = |sum| (color_of(sum).normalize_or(Vec3::Z) * 0.5 + 0.5).extend(sum[3]).into();
                Picture::Stored(resample(image, size, vector, unit))
            }
        }
    }
}
