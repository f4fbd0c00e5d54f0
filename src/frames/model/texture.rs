//! Decodes a model's textures, builds their mipmaps, and samples them.

use std::borrow::Cow;
use std::io::Cursor;
use std::sync::{Arc, OnceLock};

use glam::{Affine2, Vec2, Vec4};
use gltf::json::extensions::texture::TextureTransform;
use gltf::texture::{Info, MagFilter, WrappingMode};
use image::{ImageDecoder, ImageReader};
use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::document::Document;
use super::refusal::{bad, over_limit};
use crate::base::limits::MODEL_TEXELS;
use crate::base::problem::Problem;
use crate::base::raster::{ColorSpace, Image, Pixel, Size, linear_to_srgb, srgb_to_linear, unit_to_byte};

struct MipChain {
    /// Level 0 is the decoded image. The smaller levels are built on first use.
    levels: Vec<OnceLock<Image>>,
    space: ColorSpace,
}

/// A texture with the sampler settings and the UV transform that one material property gives it.
pub(crate) struct TextureUse {
    texture: Arc<MipChain>,
    pub(crate) uv_set: usize,
    pub(crate) transform: Affine2,
    wraps: [WrappingMode; 2],
    /// Whether to magnify with nearest-neighbour filtering instead of bilinear.
    is_blocky: bool,
}

/// A cache of decoded images, so that materials can share them.
pub(super) struct Images<'a> {
    document: &'a Document<'a>,
    /// Keyed by the image's index and whether it is sRGB, as the mipmaps depend on the colour space.
    decoded: FxHashMap<(usize, bool), Arc<MipChain>>,
    /// The total decoded so far, checked against `MODEL_TEXELS`.
    texels: usize,
}

impl<'a> Images<'a> {
    pub(super) fn new(document: &'a Document) -> Self {
        Images { document, decoded: FxHashMap::default(), texels: 0 }
    }

    /// Loads a material property's texture, if it has one, with its `KHR_texture_transform`.
    pub(super) fn usage(
        &mut self,
        info: Option<Info>,
        space: ColorSpace,
    ) -> Result<Option<TextureUse>, Problem> {
        let Some(info) = info else { return Ok(None) };
        let usage = self.plain(&info.texture(), info.tex_coord(), space)?;
        Ok(Some(match info.texture_transform() {
            Some(own) => usage.transformed(own.scale(), own.rotation(), own.offset(), own.tex_coord()),
            None => usage,
        }))
    }

    /// Like [`Self::usage`], for normal and occlusion maps, whose transform the `gltf` crate leaves as raw JSON.
    pub(super) fn data(
        &mut self,
        texture: &gltf::Texture,
        uv_set: u32,
        transform: Option<&serde_json::Value>,
    ) -> Result<TextureUse, Problem> {
        let own = transform.and_then(|json| TextureTransform::deserialize(json).ok()).unwrap_or_default();
        Ok(self.plain(texture, uv_set, ColorSpace::Linear)?.transformed(
            own.scale.0,
            own.rotation.0,
            own.offset.0,
            own.tex_coord,
        ))
    }

    /// Loads a texture with no UV transform.
    fn plain(
        &mut self,
        texture: &gltf::Texture,
        uv_set: u32,
        space: ColorSpace,
    ) -> Result<TextureUse, Problem> {
        let webp = || Some(texture.extension_value("EXT_texture_webp")?.get("source")?.as_u64()? as usize);
        let image = texture.source().map(|image| image.index()).or_else(webp);
        let image =
            image.ok_or_else(|| bad(format_args!("has no image for textures[{}]", texture.index())))?;
        let (key, sampler) = ((image, space == ColorSpace::Srgb), texture.sampler());
        if !self.decoded.contains_key(&key) {
            let image = self.decode(image)?;
            let smaller = (0..image.size.width.min(image.size.height).ilog2()).map(|_| OnceLock::new());
            self.decoded.insert(
                key,
                Arc::new(MipChain { levels: [image.into()].into_iter().chain(smaller).collect(), space }),
            );
        }
        Ok(TextureUse {
            texture: Arc::clone(&self.decoded[&key]),
            uv_set: uv_set as usize,
            transform: Affine2::IDENTITY,
            wraps: [sampler.wrap_s(), sampler.wrap_t()],
            is_blocky: sampler.mag_filter() == Some(MagFilter::Nearest),
        })
    }

    fn decode(&mut self, number: usize) -> Result<Image, Problem> {
        let gltf = &self.document.gltf;
        let source = gltf.as_json().images.get(number);
        let view = source.and_then(|source| gltf.views().nth(source.buffer_view?.value()));
        let uri = source.and_then(|source| source.uri.as_deref());
        let name = uri
            .filter(|uri| !uri.starts_with("data:"))
            .map_or(format!("images[{number}]"), |uri| format!("`{uri}`"));
        let bytes = match (view, uri) {
            (Some(view), _) => Cow::from(self.document.view(&view)?),
            (None, Some(uri)) => Cow::from(self.document.fetch(uri)?),
            (None, None) => return Err(bad(format_args!("has no data for {name}"))),
        };
        let broken = |error: image::ImageError| {
            bad(format_args!("has a texture, {name}, that cannot be decoded: {error}"))
        };
        let reader = ImageReader::new(Cursor::new(bytes))
            .with_guessed_format()
            .map_err(|error| broken(error.into()))?;
        let decoder = reader.into_decoder().map_err(broken)?;
        let size = Size::new(decoder.dimensions().0, decoder.dimensions().1);
        self.texels += size.area();
        if self.texels > MODEL_TEXELS {
            return Err(over_limit(MODEL_TEXELS, "pixels in its textures"));
        }
        Ok(Image::from_bytes(size, &image::DynamicImage::from_decoder(decoder).map_err(broken)?.into_rgba8()))
    }
}

impl MipChain {
    #[inline]
    fn linear(&self, pixel: Pixel) -> Vec4 {
        let [red, green, blue, alpha] = pixel.to_le_bytes();
        match self.space {
            ColorSpace::Srgb => Vec4::new(
                srgb_to_linear(red),
                srgb_to_linear(green),
                srgb_to_linear(blue),
                f32::from(alpha) / 255.0,
            ),
            ColorSpace::Linear => Vec4::from([red, green, blue, alpha].map(f32::from)) / 255.0,
        }
    }

    /// A mip level, built by a 2x2 box filter in linear space. Colours are not weighted by alpha, because an opaque
    /// material shows the colour of transparent texels too.
    fn level(&self, level: usize) -> &Image {
        self.levels[level].get_or_init(|| {
            let larger = self.level(level - 1);
            let size = Size::new(larger.size.width / 2, larger.size.height / 2);
            let store = if self.space == ColorSpace::Srgb { linear_to_srgb } else { unit_to_byte };
            let mean = |x: usize, y: u32| {
                let square = [2 * y, 2 * y + 1].into_iter().flat_map(|row| &larger.row(row)[2 * x..][..2]);
                let mean = square.map(|&pixel| self.linear(pixel)).sum::<Vec4>() / 4.0;
                Pixel::from_le_bytes([store(mean.x), store(mean.y), store(mean.z), unit_to_byte(mean.w)])
            };
            Image {
                size,
                pixels: (0..size.height)
                    .flat_map(|y| (0..size.width as usize).map(move |x| mean(x, y)))
                    .collect(),
            }
        })
    }
}

impl TextureUse {
    fn transformed(
        self,
        scale: [f32; 2],
        rotation: f32,
        offset: [f32; 2],
        uv_set: Option<u32>,
    ) -> TextureUse {
        // glTF's angle is anticlockwise, but v points down, so the sign is flipped.
        let transform = Affine2::from_scale_angle_translation(scale.into(), -rotation, offset.into());
        TextureUse { transform, uv_set: uv_set.map_or(self.uv_set, |set| set as usize), ..self }
    }

    /// Samples one mip level, and returns linear RGBA. `share` picks the level: it is the fraction of the texture's
    /// area that one output pixel covers.
    pub(crate) fn sample(&self, uv: Vec2, share: f32) -> Vec4 {
        let texture = &*self.texture;
        let texels = (share * texture.level(0).size.area() as f32) as u32;
        let level = (texels.max(1).ilog2() as usize / 2).min(texture.levels.len() - 1);
        let image = texture.level(level);
        let (width, height) = (image.size.width as i32, image.size.height as i32);
        let texel = |x, y| {
            image.pixels[wrap(y, height, self.wraps[1]) * width as usize + wrap(x, width, self.wraps[0])]
        };
        // Clamped so that the texel coordinates below cannot overflow an `i32`.
        let at = (uv * Vec2::new(width as f32, height as f32)).clamp(Vec2::splat(-1e7), Vec2::splat(1e7));
        let floor = |number: f32| number as i32 - i32::from(number < (number as i32) as f32);
        if self.is_blocky && level == 0 {
            return texture.linear(texel(floor(at.x), floor(at.y)));
        }
        let (x, y) = (floor(at.x - 0.5), floor(at.y - 0.5));
        // Skip the interpolation between equal texels, which is the usual case in a palette texture.
        let across = |y| match [texel(x, y), texel(x + 1, y)] {
            [left, right] if left == right => texture.linear(left),
            [left, right] => texture.linear(left).lerp(texture.linear(right), at.x - 0.5 - x as f32),
        };
        across(y).lerp(across(y + 1), at.y - 0.5 - y as f32)
    }
}

#[inline]
fn wrap(at: i32, side: i32, mode: WrappingMode) -> usize {
    (match mode {
        _ if (0..side).contains(&at) => at,
        WrappingMode::ClampToEdge => at.clamp(0, side - 1),
        WrappingMode::Repeat => at.rem_euclid(side),
        WrappingMode::MirroredRepeat => at.rem_euclid(2 * side).min((-1 - at).rem_euclid(2 * side)),
    }) as usize
}
