//! Decodes the colour pass of an OpenEXR file, among any others, into linear Rec. 709.

use std::io::{BufRead, Seek};

use exr::block::lines::LineRef;
use exr::block::reader::ChunksReader;
use exr::math::Vec2;
use exr::meta::attribute::{Chromaticities, SampleType};
use exr::meta::header::Header;
use exr::prelude::f16;
use glam::{Mat3, Vec3};
use indexmap::IndexMap;

use super::animation::DecodeError;
use crate::base::picture::{Texel, color_of};
use crate::base::raster::{ColorSpace, Image, Size};

/// Infinity and anything near it is cut to this, so that sums stay finite.
const BRIGHTEST: f32 = 1e6;
/// What renderers call the finished picture.
const COLOR_PASSES: [&str; 6] = ["combined", "beauty", "rgba", "rgb", "image", "composite"];

/// Channels that make a picture together, such as `ViewLayer.Combined.R`, `G`, `B` and `A`.
struct Pass {
    name: String,
    /// Which of the file's headers lists it.
    part: usize,
    /// Whether its channels have a prefix.
    is_prefixed: bool,
    /// The channels for red, green and blue, which are all one for grey.
    color: [usize; 3],
    alpha: Option<usize>,
}

fn passes(part: usize, header: &Header) -> impl Iterator<Item = Pass> {
    let mut groups = IndexMap::<String, IndexMap<String, usize>>::new();
    for (number, channel) in header.channels.list.iter().enumerate().filter(|_| !header.deep) {
        let name = channel.name.to_string();
        let (prefix, own) = name.rsplit_once('.').unwrap_or(("", &name));
        groups.entry(prefix.to_owned()).or_default().insert(own.to_lowercase(), number);
    }
    groups.into_iter().filter_map(move |(prefix, channels)| {
        let triple = |[a, b, c]: [&str; 3]| Some([*channels.get(a)?, *channels.get(b)?, *channels.get(c)?]);
        let alone = || Some([*channels.first().filter(|_| channels.len() == 1)?.1; 3]);
        let spellings = [["r", "g", "b"], ["red", "green", "blue"], ["x", "y", "z"], ["y"; 3]];
        let part_name = header.own_attributes.layer_name.as_ref().map(ToString::to_string);
        Some(Pass {
            part,
            is_prefixed: !prefix.is_empty(),
            color: spellings.into_iter().find_map(triple).or_else(alone)?,
            alpha: channels.get("a").or(channels.get("alpha")).copied().filter(|_| channels.len() > 1),
            name: if prefix.is_empty() { part_name.unwrap_or_default() } else { prefix },
        })
    })
}

/// The pass that is named as the finished picture, or else the only likely one.
fn color_pass(headers: &[Header]) -> Result<Pass, DecodeError> {
    let mut all = Vec::from_iter(headers.iter().enumerate().flat_map(|(part, header)| passes(part, header)));
    let is_colored = |pass: &Pass| pass.color[0] != pass.color[1];
    let is_called_so = |pass: &Pass| {
        let last_word = pass.name.rsplit('.').next().unwrap_or_default().to_lowercase();
        is_colored(pass) && (last_word.is_empty() || COLOR_PASSES.contains(&&*last_word))
    };
    let only = |is_such: &dyn Fn(&Pass) -> bool| {
        all.iter().position(is_such).filter(|_| all.iter().filter(|pass| is_such(pass)).count() == 1)
    };
    let found = (all.iter().position(|pass| is_called_so(pass) && !pass.is_prefixed))
        .or_else(|| all.iter().position(is_called_so))
        .or_else(|| all.iter().position(|pass| is_colored(pass) && !pass.is_prefixed))
        .or_else(|| only(&|pass| is_colored(pass) && pass.alpha.is_some()))
        .or_else(|| only(&is_colored))
        .or_else(|| only(&|pass| !pass.is_prefixed))
        .or_else(|| only(&|_| true));
    let names = Vec::from_iter(all.iter().map(|pass| format!("`{}`", pass.name)));
    match found {
        Some(position) => Ok(all.swap_remove(position)),
        None if all.is_empty() => Err("it has no colour or grey channels".into()),
        None => Err(format!("none of its passes is named `Combined`: it has {}", names.join(", ")).into()),
    }
}

/// Of the display window.
pub(super) fn size(stream: impl BufRead + Seek) -> Result<Size, DecodeError> {
    let reader = exr::block::read(stream, false)?;
    let size = reader.headers()[color_pass(reader.headers())?.part].shared_attributes.display_window.size;
    Ok(Size::new(size.width().try_into()?, size.height().try_into()?))
}

/// Premultiplied, as the format defines it. Only colour is converted from the file's primaries.
pub(super) fn decode(
    stream: impl BufRead + Seek,
    size: Size,
    space: ColorSpace,
) -> Result<Image<Texel>, DecodeError> {
    let reader = exr::block::read(stream, false)?;
    let pass = color_pass(reader.headers())?;
    let header = reader.headers()[pass.part].clone();
    let offset = header.own_attributes.layer_position - header.shared_attributes.display_window.position;
    let mut image =
        Image { size, pixels: vec![[0.0, 0.0, 0.0, f32::from(pass.alpha.is_none())]; size.area()] };
    let sources = [Some(pass.color[0]), Some(pass.color[1]), Some(pass.color[2]), pass.alpha];
    let chunks =
        reader.filter_chunks(false, |_, _, block| block.layer == pass.part && block.level == Vec2(0, 0))?;
    chunks.decompress_sequential(false, |_, block| {
        for line in
            block.lines(&header.channels).filter(|line| sources.contains(&Some(line.location.channel)))
        {
            let Vec2(left, y) = line.location.position.to_i32() + offset;
            let Some(y) = u32::try_from(y).ok().filter(|&y| y < size.height) else { continue };
            let samples = samples(&line, header.channels.list[line.location.channel].sample_type)?;
            let row = &mut image.pixels[(y * size.width) as usize..][..size.width as usize];
            for channel in (0..4).filter(|&channel| sources[channel] == Some(line.location.channel)) {
                let shown = samples.iter().skip((-left).max(0) as usize);
                for (texel, sample) in row.iter_mut().skip(left.max(0) as usize).zip(shown) {
                    let [low, high] = if channel == 3 { [0.0, 1.0] } else { [-BRIGHTEST, BRIGHTEST] };
                    texel[channel] = if sample.is_nan() { 0.0 } else { sample.clamp(low, high) };
                }
            }
        }
        Ok(())
    })?;
    let primaries = header.shared_attributes.chromaticities.filter(|_| space == ColorSpace::Srgb);
    Ok(match primaries.and_then(to_rec_709) {
        Some(matrix) => image.map(|texel| (matrix * color_of(texel)).extend(texel[3]).into()),
        None => image,
    })
}

fn samples(line: &LineRef, kind: SampleType) -> exr::error::Result<Vec<f32>> {
    match kind {
        SampleType::F16 => line.read_samples::<f16>().map(|sample| Ok(sample?.to_f32())).collect(),
        SampleType::F32 => line.read_samples::<f32>().collect(),
        SampleType::U32 => line.read_samples::<u32>().map(|sample| Ok(sample? as f32)).collect(),
    }
}

/// `None` if the primaries are those of Rec. 709 already, or make no sense.
fn to_rec_709(Chromaticities { red, green, blue, white }: Chromaticities) -> Option<Mat3> {
    const REC_709: [[f32; 2]; 4] = [[0.64, 0.33], [0.3, 0.6], [0.15, 0.06], [0.3127, 0.329]];
    /// From XYZ to the cone responses in which Bradford's method scales one white onto another, by rows.
    const BRADFORD: [f32; 9] = [0.8951, 0.2664, -0.1614, -0.7502, 1.7135, 0.0367, 0.0389, -0.0685, 1.0296];
    let cones = Mat3::from_cols_array(&BRADFORD).transpose();
    // From RGB to cone responses, scaled so that white is 1 in each.
    let to_cones = |points: [[f32; 2]; 4]| {
        let [red, green, blue, white] = points.map(|[x, y]| cones * Vec3::new(x, y, 1.0 - x - y));
        let primaries = Mat3::from_cols(red, green, blue);
        Mat3::from_diagonal(white.recip()) * primaries * Mat3::from_diagonal(primaries.inverse() * white)
    };
    let own = [red, green, blue, white].map(|Vec2(x, y)| [x, y]);
    let matrix = to_cones(REC_709).inverse() * to_cones(own);
    (matrix.is_finite() && !matrix.abs_diff_eq(Mat3::IDENTITY, 1e-3)).then_some(matrix)
}
