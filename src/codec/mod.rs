//! File formats: pixels in, bytes out.

#[cfg(feature = "cli")]
pub(crate) mod animation;
pub(crate) mod astc;
pub(crate) mod png;
pub(crate) mod webp;

use crate::raster::{Image, swap_red_and_blue};
use crate::settings::Named;

/// A format for pages. Its name is its extension.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Format {
    Png,
    Webp,
    Astc,
    Bgra,
}

impl Format {
    pub(crate) const DEFAULT: [Format; 3] = [Format::Png, Format::Webp, Format::Astc];
}

impl Named for Format {
    const NAMES: &'static [(&'static str, Self)] =
        &[("png", Format::Png), ("webp", Format::Webp), ("astc", Format::Astc), ("bgra", Format::Bgra)];
}

pub(crate) fn bgra(image: &Image) -> Vec<u8> {
    image.pixels.iter().flat_map(|&pixel| swap_red_and_blue(pixel).to_le_bytes()).collect()
}
