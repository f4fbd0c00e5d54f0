//! What a block codec is: a way to store each small rectangle of pixels in a fixed number of bytes.
//!
//! A codec knows one block at a time. `compress.rs` cuts images into blocks for it, and a [`Container`] puts its
//! blocks into a file.

use std::borrow::Cow;
use std::ops::Deref;

use serde::{Serialize, Serializer};

use crate::base::guard::guarded;
use crate::base::maps::{Alpha, Channels, Map};
use crate::base::raster::{
    ColorSpace, Image, OPAQUE, Pixel, Size, byte_to_normal, normal_to_byte, swap_red_and_blue,
};
use crate::base::table::Named;
use crate::compute::buffer::Buffer;
use crate::compute::kernel::Kernel;
use crate::compute::plan::Plan;

/// How hard the block encoder searches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Quality {
    /// For iterating.
    Fast,
    /// For shipping.
    #[default]
    Balanced,
    /// For the last fraction of a decibel, at several times the cost.
    Thorough,
}

impl Named for Quality {
    const NAMES: &'static [(&'static str, Self)] =
        &[("fast", Quality::Fast), ("balanced", Quality::Balanced), ("thorough", Quality::Thorough)];
}

pub(crate) trait BlockCodec: Sync {
    /// The same for each footprint of a format. A bake reports its time under this name.
    fn family(&self) -> &'static str;

    /// The pixels that one block covers.
    fn footprint(&self) -> Size {
        Size::new(4, 4)
    }

    fn block_bytes(&self) -> usize {
        16
    }

    /// How many channels it stores, from red on.
    fn channels(&self) -> usize {
        4
    }

    /// A block that decodes to exactly this pixel everywhere, in the channels that it stores.
    fn constant(&self, pixel: Pixel) -> Vec<u8>;

    /// The kernels that a search will use, so that they can be compiled ahead. The slowest to compile is first.
    fn kernels(&self, quality: Quality) -> Vec<&'static Kernel>;

    /// Plans the search for the encodings of some blocks. `texels` has each block's pixels in turn, row by row.
    ///
    /// A block's encoding must depend on its own pixels alone, as blocks are cached and shared between layouts.
    fn search<'a>(
        &self,
        plan: &mut Plan<'a>,
        texels: &'a [Pixel],
        space: ColorSpace,
        quality: Quality,
    ) -> Buffer<u32>;

    /// Appends the bytes of each block, from the buffer that [`Self::search`] returned.
    fn pack(&self, found: &[u32], blocks: &mut Vec<u8>);

    /// By a decoder that shares no code with the encoder. `None` if the blocks are too few, or not legal.
    fn decode(&self, blocks: &[u8], size: Size) -> Option<Image>;

    fn numbers(&self, space: ColorSpace) -> FormatNumbers;
}

/// With a decoder of the `texture2ddecoder` crate, which is given a width, a height and room for B, G, R, A pixels.
pub(super) fn decoded_with(
    size: Size,
    decode: impl FnOnce(usize, usize, &mut [u32]) -> Result<(), &'static str>,
) -> Option<Image> {
    let mut pixels = vec![0; size.area()];
    guarded(|| decode(size.width as usize, size.height as usize, &mut pixels))?.ok()?;
    Some(Image { size, pixels: pixels.into_iter().map(swap_red_and_blue).collect() })
}

/// The numbers by which files name a codec.
pub(crate) struct FormatNumbers {
    /// A `VkFormat`.
    pub(crate) vulkan: u32,
    /// A `KHR_DF_MODEL_` of the Khronos Data Format Specification.
    pub(crate) color_model: u8,
    /// A `DXGI_FORMAT`, if Direct3D has one.
    pub(crate) dxgi: Option<u32>,
}

/// A [`BlockCodec`] that can be copied, compared and put in a cache key.
#[derive(Clone, Copy)]
pub(crate) struct Codec(pub(crate) &'static dyn BlockCodec);

impl Codec {
    /// The blocks across and down an image. Those at its right and bottom may pass its edge.
    pub(crate) fn blocks_in(self, image: Size) -> Size {
        let block = self.footprint();
        Size::new(image.width.div_ceil(block.width), image.height.div_ceil(block.height))
    }

    pub(crate) fn bytes_in(self, image: Size) -> usize {
        self.blocks_in(image).area() * self.block_bytes()
    }

    /// Decodes one map, and makes up the channels that are not stored as a game's shader would.
    pub(crate) fn decode_map(self, blocks: &[u8], size: Size, map: Map) -> Option<Image> {
        let image = self.decode(blocks, size)?;
        Some(match (self.channels(), map.channels()) {
            (1, _) => image.map(|pixel| OPAQUE | ((pixel & 0xff) * 0x01_0101)),
            (2, Channels::Direction) => image.map(|pixel| {
                let [x, y, ..] = pixel.to_le_bytes().map(byte_to_normal);
                OPAQUE
                    | pixel & 0xffff
                    | u32::from(normal_to_byte((1.0 - x * x - y * y).max(0.0).sqrt())) << 16
            }),
            (2, _) => image.map(|pixel| OPAQUE | pixel & 0xffff),
            _ => image,
        })
    }

    /// Such as `astc 4x4`.
    pub(crate) fn name(self) -> String {
        format!("{} {}", self.family(), self.footprint())
    }
}

impl Deref for Codec {
    type Target = dyn BlockCodec;

    fn deref(&self) -> &Self::Target {
        self.0
    }
}

impl PartialEq for Codec {
    fn eq(&self, other: &Self) -> bool {
        (self.family(), self.footprint()) == (other.family(), other.footprint())
    }
}

impl Serialize for Codec {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.name())
    }
}

/// The blocks of one image, with all that a file must say of them.
pub(crate) struct Compressed {
    pub(crate) codec: Codec,
    pub(crate) size: Size,
    pub(crate) space: ColorSpace,
    pub(crate) alpha: Alpha,
    /// The blocks of each mip level, row by row. The largest level is first.
    pub(crate) levels: Vec<Vec<u8>>,
    /// Whether to compress the blocks further, in a container that can.
    pub(crate) zstd: bool,
}

impl Compressed {
    /// How a GPU is told to read the blocks. Decoding sRGB bytes that were multiplied as bytes would turn a half into
    /// 0.216, so those are handed over as they are.
    pub(super) fn decoded_as(&self) -> ColorSpace {
        if self.alpha == Alpha::Premultiplied { ColorSpace::Linear } else { self.space }
    }
}

/// A file format around blocks.
pub(crate) trait Container: Sync {
    /// If not, it is given the first level alone.
    fn holds_mip_levels(&self) -> bool;

    /// Whether it heeds [`Compressed::zstd`].
    fn takes_zstd(&self) -> bool {
        false
    }

    fn write(&self, image: &Compressed) -> Vec<u8>;

    /// The file from the start of a level's blocks. `None` unless it is of this codec and size, and has that level.
    fn level<'a>(&self, file: &'a [u8], codec: Codec, size: Size, level: u32) -> Option<Cow<'a, [u8]>>;
}
