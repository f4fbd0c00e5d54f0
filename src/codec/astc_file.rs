//! Arm's `.astc` container: a 16-byte header, and then the blocks of one image.

use std::borrow::Cow;

use super::block::{Codec, Compressed, Container};
use crate::base::raster::Size;

pub(crate) struct AstcFile;

impl AstcFile {
    /// A magic number, a byte for each side of a block, and three for each side of the image. Both have a depth of 1.
    pub(crate) fn header(codec: Codec, size: Size) -> Vec<u8> {
        const MAGIC: u32 = 0x5ca1_ab13;
        let block = codec.footprint();
        let sides =
            [size.width, size.height, 1].into_iter().flat_map(|side| side.to_le_bytes().into_iter().take(3));
        MAGIC
            .to_le_bytes()
            .into_iter()
            .chain([block.width as u8, block.height as u8, 1])
            .chain(sides)
            .collect()
    }
}

impl Container for AstcFile {
    fn holds_mip_levels(&self) -> bool {
        false
    }

    fn write(&self, image: &Compressed) -> Vec<u8> {
        [&AstcFile::header(image.codec, image.size)[..], &image.levels[0]].concat()
    }

    fn level<'a>(&self, file: &'a [u8], codec: Codec, size: Size, level: u32) -> Option<Cow<'a, [u8]>> {
        file.strip_prefix(&AstcFile::header(codec, size)[..]).filter(|_| level == 0).map(Cow::Borrowed)
    }
}
