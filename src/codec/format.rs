//! The table of formats that a page can be written in, and that of the codecs which they hold.

use image::ImageDecoder;

use super::astc::Footprint;
use super::astc_file::AstcFile;
use super::bc4::Rgtc;
use super::bc7::Bc7;
use super::block::{Codec, Compressed, Container};
use super::dds::Dds;
use super::ktx2::Ktx2;
use super::{open_exr, png, webp};
use crate::base::depth::{DeepPixel, Depth};
use crate::base::guard::guarded;
use crate::base::maps::Map;
use crate::base::picture::Picture;
use crate::base::raster::{ColorSpace, Image, Size, swap_red_and_blue};
use crate::base::table::{Named, table};
use crate::files::cache::Cache;

table! {
    /// The codecs that one kind of GPU reads. Of those that can hold a map, the last is used.
    pub(crate) enum Scheme: Vec<Codec> {
        Astc = "astc" => Footprint::all().map(Footprint::codec).collect(),
        Bc = "bc" => vec![Codec(&Bc7), Codec(&Rgtc::Bc5), Codec(&Rgtc::Bc4)],
    }
}

impl Scheme {
    pub(crate) fn codecs(self) -> Vec<Codec> {
        self.row()
    }

    /// `footprint` counts only where the scheme has it.
    pub(crate) fn codec(self, map: Map, footprint: Footprint) -> Codec {
        let able = self.codecs().into_iter().filter(|codec| codec.channels() >= map.free_channels());
        able.max_by_key(|codec| codec.footprint() == footprint.codec().footprint())
            .expect("each scheme has a codec for all four channels")
    }
}

/// How a format's files hold an image.
#[derive(Clone, Copy)]
pub(crate) enum Storage {
    /// Without loss. `decode` gives `None` unless the bytes are an image of that size.
    Pixels {
        encode: fn(&Image, &Cache) -> Vec<u8>,
        decode: fn(&[u8], Size) -> Option<Image>,
    },
    /// At more than 8 bits. `reader` is the library's name for the format.
    Deep {
        depth: Depth,
        encode: fn(&Image<DeepPixel>) -> Vec<u8>,
        reader: image::ImageFormat,
    },
    Blocks {
        scheme: Scheme,
        container: &'static dyn Container,
    },
}

table! {
    pub(crate) enum Format: Storage {
        Png = "png" => Storage::Pixels { encode: png::encode_page, decode: decode_png },
        Webp = "webp" => Storage::Pixels { encode: webp::encode_page, decode: decode_webp },
        Astc = "astc" => Storage::Blocks { scheme: Scheme::Astc, container: &AstcFile },
        Ktx2 = "ktx2" => Storage::Blocks { scheme: Scheme::Astc, container: &Ktx2 },
        Dds = "dds" => Storage::Blocks { scheme: Scheme::Bc, container: &Dds },
        BcKtx2 = "bc.ktx2" => Storage::Blocks { scheme: Scheme::Bc, container: &Ktx2 },
        Bgra = "bgra" => Storage::Pixels { encode: |image, _| encode_bgra(image), decode: decode_bgra },
        Png16 = "png16" =>
            Storage::Deep { depth: Depth::Words, encode: png::encode_deep, reader: image::ImageFormat::Png },
        Exr = "exr" =>
            Storage::Deep { depth: Depth::Halves, encode: open_exr::encode, reader: image::ImageFormat::OpenExr },
    }
}

impl Format {
    pub(crate) const DEFAULT: [Format; 3] = [Format::Png, Format::Webp, Format::Astc];

    pub(crate) fn storage(self) -> Storage {
        self.row()
    }

    /// How its files' names end.
    pub(crate) fn extension(self) -> &'static str {
        if self == Format::Png16 { "16.png" } else { self.name() }
    }

    pub(crate) fn depth(self) -> Option<Depth> {
        if let Storage::Deep { depth, .. } = self.storage() { Some(depth) } else { None }
    }

    pub(crate) fn scheme(self) -> Option<Scheme> {
        if let Storage::Blocks { scheme, .. } = self.storage() { Some(scheme) } else { None }
    }

    pub(crate) fn is_lossy(self) -> bool {
        self.scheme().is_some()
    }

    pub(crate) fn holds_mip_levels(self) -> bool {
        matches!(self.storage(), Storage::Blocks { container, .. } if container.holds_mip_levels())
    }

    pub(crate) fn takes_zstd(self) -> bool {
        matches!(self.storage(), Storage::Blocks { container, .. } if container.takes_zstd())
    }

    pub(crate) fn takes_footprint(self) -> bool {
        self.scheme() == Some(Scheme::Astc)
    }

    /// For a message: each of these formats by name, joined by "or".
    pub(crate) fn either(is_listed: fn(Format) -> bool, spell: fn(&str) -> String) -> String {
        Vec::from_iter(Format::all().filter(|&format| is_listed(format)).map(|format| spell(format.name())))
            .join(" or ")
    }

    /// One mip level, in bytes, of a map whose largest level has this size. `None` unless the file is such an image.
    pub(crate) fn decode(self, bytes: &[u8], size: Size, map: Map, level: u32) -> Option<Image> {
        match self.storage() {
            Storage::Pixels { decode, .. } => decode(bytes, size).filter(|_| level == 0),
            Storage::Deep { reader, .. } => {
                decode_with_library(bytes, size, reader, map.color_space()).filter(|_| level == 0)
            }
            Storage::Blocks { scheme, container } => scheme.codecs().into_iter().find_map(|codec| {
                codec.decode_map(&container.level(bytes, codec, size, level)?, size.at_level(level), map)
            }),
        }
    }

    /// The whole file. The format must be one of blocks.
    pub(crate) fn wrap(self, blocks: &Compressed) -> Vec<u8> {
        let Storage::Blocks { container, .. } = self.storage() else {
            unreachable!("{self:?} has no blocks")
        };
        container.write(blocks)
    }
}

fn decode_png(bytes: &[u8], size: Size) -> Option<Image> {
    decode_with_library(bytes, size, image::ImageFormat::Png, ColorSpace::Linear)
}

fn decode_webp(bytes: &[u8], size: Size) -> Option<Image> {
    decode_with_library(bytes, size, image::ImageFormat::WebP, ColorSpace::Linear)
}

/// `space` says whether floats are light.
fn decode_with_library(
    bytes: &[u8],
    size: Size,
    format: image::ImageFormat,
    space: ColorSpace,
) -> Option<Image> {
    let mut limits = image::Limits::no_limits();
    (limits.max_image_width, limits.max_image_height) = (Some(size.width), Some(size.height));
    let mut reader = image::ImageReader::with_format(std::io::Cursor::new(bytes), format);
    reader.limits(limits);
    let decode = || {
        let decoder = reader
            .into_decoder()
            .ok()
            .filter(|decoder| <[u32; 2]>::from(decoder.dimensions()) == size.to_array())?;
        if decoder.color_type() == image::ColorType::Rgba32F && space == ColorSpace::Srgb {
            let mut light = Image::filled(size, [0.0; 4]);
            decoder.read_image(bytemuck::cast_slice_mut(&mut light.pixels)).ok()?;
            return Some(Picture::Light(light).bytes().into_owned());
        }
        if decoder.color_type() != image::ColorType::Rgba8 {
            return Some(Image::from_bytes(
                size,
                &image::DynamicImage::from_decoder(decoder).ok()?.into_rgba8(),
            ));
        }
        // Straight into place, as a page may be 256 MiB.
        let mut image = Image::filled(size, 0);
        decoder.read_image(bytemuck::cast_slice_mut(&mut image.pixels)).ok().map(|()| image)
    };
    guarded(decode)?
}

/// Raw rows, with no header.
fn encode_bgra(image: &Image) -> Vec<u8> {
    image.pixels.iter().flat_map(|&pixel| swap_red_and_blue(pixel).to_le_bytes()).collect()
}

fn decode_bgra(bytes: &[u8], size: Size) -> Option<Image> {
    // Swapping red and blue is its own inverse.
    (bytes.len() == 4 * size.area())
        .then(|| Image::from_bytes(size, &encode_bgra(&Image::from_bytes(size, bytes))))
}
