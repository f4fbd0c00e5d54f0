//! Makes the bytes of one map of one page, in any encoding.

use std::cmp::Reverse;

use serde::Serialize;

use super::blocks::BlockSettings;
use super::job::Job;
use super::outputs::Encoding;
use crate::atlas::export::cocos;
use crate::atlas::{BlockStore, Page, PixelStore, smaller_levels};
use crate::base::maps::{Map, Shows};
use crate::base::problem::Problem;
use crate::base::raster::Image;
use crate::codec::block::{Codec, Compressed};
use crate::codec::format::Storage;
use crate::compute::device::Device;
use crate::files::cache::Key;

/// One map of one page.
#[derive(Clone, Copy, Serialize)]
pub(super) struct Texture<'a> {
    /// Its cells' ids are digests of their pixels in each of `maps`, so it does not matter what made them.
    pub(super) page: &'a Page,
    pub(super) maps: &'a [Map],
    pub(super) map: Map,
}

/// One file: a description of its content, and then the content.
#[derive(Serialize)]
pub(super) struct PageKey<'a> {
    pub(super) texture: Texture<'a>,
    pub(super) encoding: Encoding,
    /// `None` for a lossless encoding.
    pub(super) blocks: Option<BlockSettings<'a>>,
    pub(super) last_level: u32,
}

impl Key for PageKey<'_> {
    const KIND: &'static str = "page";
}

/// What the earlier stages made.
#[derive(Clone, Copy)]
pub(super) struct Stores<'a> {
    pub(super) device: &'a Device,
    pub(super) pixels: &'a PixelStore<'a>,
    pub(super) blocks: &'a [BlockStore<'a>],
}

/// What the files of one texture share. Each part is made only if one of them needs it.
#[derive(Default)]
pub(super) struct SharedParts {
    image: Option<Image>,
    /// For each codec, the mip levels that follow those of the cells.
    levels: Vec<(Codec, Vec<Vec<u8>>)>,
}

impl SharedParts {
    pub(super) fn new(job: Job, files: &[&PageKey], stores: Stores) -> Result<Self, Problem> {
        let needs_image = |file: &&&PageKey| match file.blocks {
            Some(settings) => file.last_level >= settings.levels,
            None => file.encoding.format().depth().is_none(),
        };
        let mut files = Vec::from_iter(files.iter().filter(needs_image));
        let Some(Texture { page, map, .. }) = files.first().map(|file| file.texture) else {
            return Ok(SharedParts::default());
        };
        let (image, mut levels) = (job.progress.time("pack", || stores.pixels.page(page, map))?, Vec::new());
        // The file with the most levels serves the others of its codec.
        files.sort_by_key(|file| Reverse(file.last_level));
        for (file, settings) in files.into_iter().filter_map(|file| Some((file, file.blocks?))) {
            let codec = settings.compression.codec;
            if !levels.iter().any(|(own, _)| *own == codec) {
                levels.push((
                    codec,
                    job.progress.time(codec.family(), || file.compress_page(&image, settings, stores))?,
                ));
            }
        }
        Ok(SharedParts { image: Some(image), levels })
    }
}

impl PageKey<'_> {
    pub(super) fn encode(&self, shared: &SharedParts, stores: Stores) -> Result<Vec<u8>, Problem> {
        let Texture { page, map, .. } = self.texture;
        Ok(match (self.encoding, self.encoding.format().storage()) {
            (Encoding::CocosMipChain, _) => cocos::mip_chain(&self.compressed(shared, stores)?),
            (_, Storage::Pixels { encode, .. }) => {
                encode(shared.image.as_ref().expect("a lossless file is given its image"))
            }
            (_, Storage::Deep { depth, encode, .. }) => encode(&stores.pixels.deep_page(page, map, depth)?),
            (_, Storage::Blocks { container, .. }) => container.write(&self.compressed(shared, stores)?),
        })
    }

    /// The levels that do not come from cells.
    fn compress_page(
        &self,
        image: &Image,
        settings: BlockSettings,
        stores: Stores,
    ) -> Result<Vec<Vec<u8>>, Problem> {
        let (Texture { page, map, .. }, BlockSettings { compression, look, levels: first, .. }) =
            (self.texture, settings);
        let is_weighted = self.last_level > 0 && map.shows() == Shows::OnSurface && look.has(Map::Albedo);
        let albedo = is_weighted.then(|| stores.pixels.page(page, Map::Albedo)).transpose()?;
        let smaller =
            smaller_levels(stores.device, look, (map, image), albedo.as_ref(), first..=self.last_level)?;
        let images = (first == 0).then_some(image).into_iter().chain(&smaller);
        images.map(|image| compression.encode_image(stores.device, image, map.color_space())).collect()
    }

    fn compressed(&self, shared: &SharedParts, stores: Stores) -> Result<Compressed, Problem> {
        let (Texture { page, map, .. }, settings) =
            (self.texture, self.blocks.expect("it is a block format"));
        let codec = settings.compression.codec;
        let level = |level: u32| match level.checked_sub(settings.levels) {
            None => stores
                .blocks
                .iter()
                .find(|store| store.codec == codec)
                .expect("each codec has had its stage")
                .page(page, map, level),
            Some(later) => Ok(shared.levels.iter().find(|(own, _)| *own == codec).expect("they were made").1
                [later as usize]
                .clone()),
        };
        let levels = (0..=self.last_level).map(level).collect::<Result<_, _>>()?;
        Ok(Compressed {
            codec,
            size: page.size,
            space: map.color_space(),
            alpha: settings.look.alpha_of(map),
            levels,
        })
    }
}
