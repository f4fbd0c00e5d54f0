//! Frames as the page gets them.
//!
//! A reply is a little-endian length, a JSON header of that length, and then each map of each frame as RGBA.

use serde_json::{Value, json};

use crate::atlas::{Cell, Edges};
use crate::base::maps::{Alpha, Look, Map};
use crate::base::problem::{Error, Problem};
use crate::base::raster::{Image, Rect};
use crate::base::table::Named;
use crate::check::fidelity::Fidelity;
use crate::codec::coding::{BlockChoice, Coding};
use crate::codec::format::Scheme;
use crate::compute::device::Device;
use crate::frames::passes::Frame;
use crate::frames::source::Clip;
use crate::recipe::Recipe;

/// What the frames are to be compressed with, and decoded from.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Comparison {
    /// What the atlas ships: ASTC if it has that, or else BC, or else its source.
    Own,
    Bc,
    Astc(BlockChoice),
}

impl Named for Comparison {
    const NAMES: &'static [(&'static str, Self)] = &{
        let (mut names, mut row) = ([("own", Comparison::Own); BlockChoice::NAMES.len() + 2], 0);
        while row < BlockChoice::NAMES.len() {
            names[row] = (BlockChoice::NAMES[row].0, Comparison::Astc(BlockChoice::NAMES[row].1));
            row += 1;
        }
        names[row] = ("bc", Comparison::Bc);
        names
    };
}

#[derive(Default)]
pub(super) struct Reply {
    entries: Vec<Value>,
    pub(super) planes: Vec<u8>,
}

impl Reply {
    pub(super) fn of_failure(error: &Error) -> Vec<u8> {
        Reply::default().with_header(json!({ "errors": error.problems() }))
    }

    pub(super) fn with_header(self, mut header: Value) -> Vec<u8> {
        header["frames"] = self.entries.into();
        let header = header.to_string();
        [&(header.len() as u32).to_le_bytes(), header.as_bytes(), &self.planes].concat()
    }
}

/// How the frames of one request are shown: as a game would see them, trimmed and perhaps compressed.
pub(super) struct Viewing<'a> {
    pub(super) atlas: &'a Recipe,
    /// The atlas's, with any maps that are only for viewing.
    pub(super) look: &'a Look,
    pub(super) comparison: Option<Comparison>,
    /// With no comparison: the atlas's ASTC, where `auto` counts as its smallest block.
    pub(super) is_astc: bool,
}

impl Viewing<'_> {
    fn coding(&self) -> Option<(Scheme, Coding)> {
        let own = self.atlas.coding;
        match self.comparison {
            Some(Comparison::Own) => {
                Some((self.atlas.formats.iter().filter_map(|format| format.scheme()).min()?, own))
            }
            Some(Comparison::Bc) => Some((Scheme::Bc, own)),
            Some(Comparison::Astc(block)) => {
                Some((Scheme::Astc, Coding { blocks: [block; Map::COUNT], ..own }))
            }
            None => self.is_astc.then_some((Scheme::Astc, own)),
        }
    }

    pub(super) fn add(
        &self,
        device: &Device,
        clip: &Clip,
        (index, frame): (u32, &Frame),
        reply: &mut Reply,
    ) -> Result<(), Problem> {
        let maps = &self.look.maps;
        let Cell { cut, images } = Cell::new(frame, maps, self.atlas.packing, Edges::of(&clip.settings))?;
        let (kept, whole, source_bytes) = (cut.kept, cut.frame, 4 * cut.cell.size.area());
        let inner = Rect { x: cut.inset[0], y: cut.inset[1], ..kept };
        let mut entry = json!({
            "index": index,
            "width": whole.width,
            "height": whole.height,
            "kept": [kept.x, kept.y, kept.size.width, kept.size.height],
        });
        let shows =
            [Map::Albedo, Map::Emissive].map(|map| images.get(maps.iter().position(|&own| own == map)?));
        for (&map, source) in maps.iter().zip(&images) {
            let psnr = |decoded: &Image| {
                let fidelity = Fidelity::new(map, self.look.alpha != Alpha::Straight);
                let is_exact = source.crop(inner).pixels == decoded.crop(inner).pixels;
                fidelity.over(&[inner], [source, decoded], shows).psnr().filter(|_| !is_exact)
            };
            let compress = |(scheme, coding): (Scheme, Coding)| {
                let mut asked = coding.compression(scheme, map);
                asked.min_psnr = asked.min_psnr.filter(|_| self.comparison.is_some());
                let judge = |decoded: &Image| psnr(decoded).unwrap_or(f64::INFINITY);
                let (settled, blocks) = asked.settle(device, source, map, judge)?;
                let decoded = settled.codec.decode_map(&blocks, source.size, map);
                Ok::<_, Problem>((settled.codec, decoded.expect("the encoder's blocks are legal")))
            };
            let compressed = self.coding().map(compress).transpose()?;
            let (codec, shown) =
                compressed.as_ref().map_or((None, source), |(codec, image)| (Some(codec), image));
            if self.comparison.is_some() {
                entry["psnr"][map.name()] = psnr(shown).into();
                entry["bytes"][map.name()] =
                    codec.map_or(source_bytes, |codec| codec.bytes_in(source.size)).into();
                entry["codecs"][map.name()] = codec.map(|codec| codec.name()).into();
                entry["sourceBytes"] = source_bytes.into();
            }
            reply.planes.extend_from_slice(shown.crop(inner).uncrop(kept, whole, map.background()).bytes());
        }
        reply.entries.push(entry);
        Ok(())
    }
}
