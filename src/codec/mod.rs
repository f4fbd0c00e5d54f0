//! File formats: pixels in, bytes out, and back.

#[cfg(feature = "cli")]
pub(crate) mod animation;
pub(crate) mod astc;
pub(crate) mod ktx2;
pub(crate) mod png;
pub(crate) mod webp;

use crate::base::guard::guarded;
use crate::base::raster::{Image, Size, swap_red_and_blue};
use crate::base::table::Named;

/// A format for pages. Its name is its extension.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Format {
    Png,
    Webp,
    Astc,
    Ktx2,
    Bgra,
}

impl Format {
    pub(crate) const DEFAULT: [Format; 3] = [Format::Png, Format::Webp, Format::Astc];

    pub(crate) fn is_lossy(self) -> bool {
        matches!(self, Format::Astc | Format::Ktx2)
    }

    /// `None` unless the bytes are an image of this format and size.
    pub(crate) fn decode(self, bytes: &[u8], size: Size) -> Option<Image> {
        let plain = |format| {
            let mut limits = image::Limits::no_limits();
            (limits.max_image_width, limits.max_image_height) = (Some(size.width), Some(size.height));
            let mut reader = image::ImageReader::with_format(std::io::Cursor::new(bytes), format);
            reader.limits(limits);
            let image = guarded(|| reader.decode())?.ok()?.into_rgba8();
            (<[u32; 2]>::from(image.dimensions()) == size.to_array()).then(|| Image::from_bytes(size, &image))
        };
        match self {
            Format::Png => plain(image::ImageFormat::Png),
            Format::Webp => plain(image::ImageFormat::WebP),
            Format::Astc => astc::decode_file(bytes, size),
            Format::Ktx2 => ktx2::decode(bytes, size),
            Format::Bgra => (bytes.len() == 4 * size.area())
                .then(|| Image::from_bytes(size, &bgra(&Image::from_bytes(size, bytes)))),
        }
    }
}

impl Named for Format {
    const NAMES: &'static [(&'static str, Self)] = &[
        ("png", Format::Png),
        ("webp", Format::Webp),
        ("astc", Format::Astc),
        ("ktx2", Format::Ktx2),
        ("bgra", Format::Bgra),
    ];
}

pub(crate) fn bgra(image: &Image) -> Vec<u8> {
    image.pixels.iter().flat_map(|&pixel| swap_red_and_blue(pixel).to_le_bytes()).collect()
}
