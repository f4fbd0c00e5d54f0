//! Compresses one image that is not part of an atlas.

use crate::base::maps::{Alpha, Map};
use crate::base::problem::Problem;
use crate::base::raster::{Image, Rect};
use crate::check::fidelity::Fidelity;
use crate::codec::block::{Codec, Compressed};
use crate::codec::coding::Coding;
use crate::codec::format::Format;
use crate::compute::device::Device;

/// The whole file, with no mip levels and straight alpha, and the codec that it has. The format must be one of blocks.
pub(crate) fn compress(
    device: &Device,
    image: &Image,
    map: Map,
    format: Format,
    coding: &Coding,
) -> Result<(Vec<u8>, Codec), Problem> {
    let judge = |decoded: &Image| {
        let (whole, albedo) = (Rect { x: 0, y: 0, size: image.size }, (map == Map::Albedo).then_some(image));
        Fidelity::new(map, false)
            .over(&[whole], [image, decoded], [albedo, None])
            .psnr()
            .unwrap_or(f64::INFINITY)
    };
    let asked = coding.compression(format.scheme().expect("it has blocks"), map);
    let (settled, blocks) = asked.settle(device, image, map, judge)?;
    let (codec, space) = (settled.codec, map.color_space());
    let compressed = Compressed {
        codec,
        size: image.size,
        space,
        alpha: Alpha::Straight,
        levels: vec![blocks],
        zstd: coding.zstd,
    };
    Ok((format.wrap(&compressed), codec))
}
