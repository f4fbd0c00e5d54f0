//! Turns images into blocks, with any codec.
//!
//! Most blocks of an atlas are of one colour, or repeat another. So the host first sorts those out, and only the
//! distinct blocks that remain go to the codec's search on the device.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;
use serde::Serialize;
use twox_hash::XxHash3_128;

use super::astc::Footprint;
use super::block::{Codec, Quality};
use crate::base::maps::Map;
use crate::base::problem::Problem;
use crate::base::raster::{ColorSpace, Image, Pixel, Rect, Size};
use crate::base::table::{Named, by_name};
use crate::base::workers;
use crate::compute::buffer::Buffer;
use crate::compute::device::Device;
use crate::compute::plan::Plan;
use crate::compute::session::Session;

/// The pixels in one search. It keeps each buffer far below a GPU's limit.
const MAX_SEARCH_PIXELS: usize = 1 << 21;

/// Everything but the pixels that decides what the blocks are.
#[derive(Clone, Copy, PartialEq, Serialize)]
pub(crate) struct Compression {
    pub(crate) codec: Codec,
    #[serde(serialize_with = "by_name")]
    pub(crate) quality: Quality,
    /// If present, `codec` is only the last resort: see [`Self::settle`].
    pub(crate) min_psnr: Option<f64>,
}

/// Where one block's bytes will come from.
#[derive(Clone, Copy)]
enum BlockSource {
    Constant(Pixel),
    /// The search of its colour space, in which it has this position.
    Searched(u32),
}

/// The distinct blocks of one colour space that are not constant.
struct Distinct {
    space: ColorSpace,
    /// The pixels of each block in turn.
    texels: Vec<Pixel>,
    /// By a 128-bit digest of a block's pixels.
    positions: FxHashMap<u128, u32>,
    /// The bytes of each block in turn, once they have been searched.
    encoded: Vec<u8>,
}

impl Distinct {
    fn add(&mut self, texels: &[Pixel]) -> BlockSource {
        if texels.iter().fold(0, |differences, texel| differences | (texel ^ texels[0])) == 0 {
            return BlockSource::Constant(texels[0]);
        }
        let next = self.positions.len() as u32;
        BlockSource::Searched(
            match self.positions.entry(XxHash3_128::oneshot(bytemuck::cast_slice(texels))) {
                Entry::Occupied(known) => *known.get(),
                Entry::Vacant(place) => {
                    self.texels.extend_from_slice(texels);
                    *place.insert(next)
                }
            },
        )
    }
}

impl Compression {
    /// The pixels to give [`Self::encode`] at once. A GPU wants many, as it stalls once for each call.
    pub(crate) fn batch_pixels(device: &Device) -> usize {
        if device.is_gpu() { MAX_SEARCH_PIXELS } else { 1 << 19 }
    }

    /// The codecs that it may use, with the largest blocks first.
    pub(crate) fn candidates(self) -> Vec<Codec> {
        match self.min_psnr {
            Some(_) => Footprint::NAMES.iter().rev().map(|(_, footprint)| footprint.codec()).collect(),
            None => vec![self.codec],
        }
    }

    /// Encodes one map with the first candidate that keeps `min_psnr`, as `judge` measures the decoded image.
    pub(crate) fn settle(
        self,
        device: &Device,
        image: &Image,
        map: Map,
        judge: impl Fn(&Image) -> f64,
    ) -> Result<(Compression, Vec<u8>), Problem> {
        let mut candidates = self.candidates().into_iter().peekable();
        loop {
            let fixed =
                Compression { codec: candidates.next().expect("the last is taken"), min_psnr: None, ..self };
            let blocks = fixed.encode_image(device, image, map.color_space())?;
            let psnr = || fixed.codec.decode_map(&blocks, image.size, map).map(|decoded| judge(&decoded));
            if candidates.peek().is_none() || psnr() >= self.min_psnr {
                return Ok((fixed, blocks));
            }
        }
    }

    /// Compiles the search's kernels. Run it beside other work, so that they are ready when they are needed.
    pub(crate) fn prepare(self, device: &Device) {
        self.candidates()[0].kernels(self.quality).into_iter().for_each(|kernel| device.prepare(kernel));
    }

    /// The blocks of each image, row by row.
    pub(crate) fn encode(
        self,
        device: &Device,
        images: Vec<(Image, ColorSpace)>,
    ) -> Result<Vec<Vec<u8>>, Problem> {
        let mut spaces = [ColorSpace::Srgb, ColorSpace::Linear].map(|space| Distinct {
            space,
            texels: Vec::new(),
            positions: FxHashMap::default(),
            encoded: Vec::new(),
        });
        let sources = Vec::from_iter(images.into_iter().map(|(image, space)| {
            let mut sources = Vec::new();
            for_each_block(&image, self.codec.footprint(), |texels| {
                sources.push(spaces[space as usize].add(texels))
            });
            (space, sources)
        }));
        self.search(device, &mut spaces)?;

        let (length, mut constant) = (self.codec.block_bytes(), (0, self.codec.constant(0)));
        let assemble = |(space, sources): (ColorSpace, Vec<BlockSource>)| {
            let mut blocks = Vec::with_capacity(sources.len() * length);
            for source in sources {
                blocks.extend_from_slice(match source {
                    BlockSource::Searched(position) => {
                        &spaces[space as usize].encoded[position as usize * length..][..length]
                    }
                    BlockSource::Constant(pixel) => {
                        // Neighbours mostly have the same colour.
                        if pixel != constant.0 {
                            constant = (pixel, self.codec.constant(pixel));
                        }
                        &constant.1
                    }
                });
            }
            blocks
        };
        Ok(sources.into_iter().map(assemble).collect())
    }

    /// Fills in `encoded`. Each round searches a part of every colour space, and has one readback.
    fn search(self, device: &Device, spaces: &mut [Distinct]) -> Result<(), Problem> {
        let block_pixels = self.codec.footprint().area();
        let has_long_loops = block_pixels > if self.quality == Quality::Fast { 5 * 5 } else { 4 * 4 };
        let device = if has_long_loops { device.for_long_loops()? } else { device };
        let part_pixels = MAX_SEARCH_PIXELS / block_pixels * block_pixels;
        let longest = spaces.iter().map(|distinct| distinct.texels.len()).max().unwrap_or(0);
        for round in 0..longest.div_ceil(part_pixels) {
            // A thread that would wait for one kernel to be compiled compiles another instead.
            self.prepare(device);
            let (mut plan, mut searches) = (Plan::default(), Vec::new());
            for Distinct { space, texels, encoded, .. } in &mut *spaces {
                if let Some(part) = texels.chunks(part_pixels).nth(round) {
                    searches.push((self.codec.search(&mut plan, part, *space, self.quality), encoded));
                }
            }
            let mut session = Session::start(device, plan)?;
            let readback =
                session.read(&Vec::from_iter(searches.iter().map(|(found, _)| Buffer::id(found))))?;
            searches.into_iter().for_each(|(found, encoded)| self.codec.pack(readback.get(&found), encoded));
        }
        Ok(())
    }

    /// The blocks of one image of any size. Bands of it are spread over the threads.
    pub(crate) fn encode_image(
        self,
        device: &Device,
        image: &Image,
        space: ColorSpace,
    ) -> Result<Vec<u8>, Problem> {
        let Size { width, height } = image.size;
        let rows = (Self::batch_pixels(device) as u32 / 2 / width)
            .max(1)
            .next_multiple_of(self.codec.footprint().height);
        let encode_band = |y| {
            let band = image.crop(Rect { x: 0, y, size: Size::new(width, rows.min(height - y)) });
            self.encode(device, vec![(band, space)]).map(|blocks| blocks.concat())
        };
        let encode_all = || workers::run((0..height).step_by(rows as usize), usize::MAX, encode_band);
        Ok(rayon::join(|| self.prepare(device), encode_all).1?.concat())
    }
}

/// Visits the pixels of each block, row by row. A block that passes the image's edge repeats that edge.
fn for_each_block(image: &Image, block: Size, mut visit: impl FnMut(&[Pixel])) {
    let (width, mut texels) = (block.width as usize, vec![0; block.area()]);
    for top in (0..image.size.height).step_by(block.height as usize) {
        let rows = Vec::from_iter((top..top + block.height).map(|y| image.row(y.min(image.size.height - 1))));
        for left in (0..image.size.width as usize).step_by(width) {
            for (line, row) in texels.chunks_exact_mut(width).zip(&rows) {
                match (line, &row[left..]) {
                    // A copy of a fixed length is inlined, and 4 is the usual one.
                    (line @ [_, _, _, _], [a, b, c, d, ..]) => line.copy_from_slice(&[*a, *b, *c, *d]),
                    (line, rest) => {
                        line.iter_mut().zip(0..).for_each(|(texel, x)| *texel = rest[x.min(rest.len() - 1)])
                    }
                }
            }
            visit(&texels);
        }
    }
}
