//! What a block codec is: a way to store each small rectangle of pixels in a fixed number of bytes.
//!
//! A codec knows one block at a time. `compress.rs` cuts images into blocks for it, and a [`Container`] puts its
//! blocks into a file.

use std::ops::Deref;

use serde::{Serialize, Serializer};

use crate::base::maps::Alpha;
use crate::base::raster::{ColorSpace, Image, Pixel, Size};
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
}

impl Named for Quality {
    const NAMES: &'static [(&'static str, Self)] =
        &[("fast", Quality::Fast), ("balanced", Quality::Balanced)];
}

pub(crate) trait BlockCodec: Sync {
    /// The same for each footprint of a format. A bake reports its time under this name.
    fn family(&self) -> &'static str;

    /// The pixels that one block covers.
    fn footprint(&self) -> Size;

    fn block_bytes(&self) -> usize;

    /// A block that decodes to exactly this pixel everywhere.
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

    fn khronos_names(&self, space: ColorSpace) -> KhronosNames;
}

/// The numbers by which a KTX2 file names a codec.
pub(crate) struct KhronosNames {
    pub(crate) vk_format: u32,
    /// A `KHR_DF_MODEL_` of the Khronos Data Format Specification.
    pub(crate) color_model: u8,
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
}

/// A file format around blocks.
pub(crate) trait Container: Sync {
    /// If not, it is given the first level alone.
    fn holds_mip_levels(&self) -> bool;

    fn write(&self, image: &Compressed) -> Vec<u8>;

    /// The file from the start of a level's blocks. `None` unless it is of this codec and size, and has that level.
    fn level<'a>(&self, file: &'a [u8], codec: Codec, size: Size, level: u32) -> Option<&'a [u8]>;
}
