//! Makes the bytes of one map of one page, in any encoding.

use std::cmp::Reverse;

use serde::Serialize;

use super::blocks::BlockSettings;
use super::job::Job;
use super::outputs::Encoding;
use crate::atlas::export::cocos;
use crate::atlas::{BlockStore, Page, PixelStore, smaller_levels};
use crate::base::maps::{Alpha, Map, Shows};
use crate::base::problem::Problem;
use crate::base::raster::{Image, Rect};
use crate::check::fidelity::Fidelity;
use crate::codec::block::{Codec, Compressed};
use crate::codec::compress::Compression;
use crate::codec::format::Storage;
use crate::compute::device::Device;
use crate::files::cache::{Cache, Key};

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
    pub(super) zstd: bool,
    /// If the block's size is to be chosen: for each clip, where its frames are on the page.
    pub(super) clips: &'a [Vec<Rect>],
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
    compressed: Vec<WholeLevels>,
}

/// The mip levels that follow those of the cells.
struct WholeLevels {
    asked: Compression,
    /// It differs from the one that was asked for only if that left a choice.
    codec: Codec,
    levels: Vec<Vec<u8>>,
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
        let (image, mut compressed) =
            (job.progress.time("pack", || stores.pixels.page(page, map))?, Vec::<WholeLevels>::new());
        // The file with the most levels serves the others of its codec.
        files.sort_by_key(|file| Reverse(file.last_level));
        for (file, settings) in files.into_iter().filter_map(|file| Some((file, file.blocks?))) {
            if !compressed.iter().any(|own| own.asked == settings.compression) {
                let stage = settings.compression.codec.family();
                compressed.push(job.progress.time(stage, || file.compress_page(&image, settings, stores))?);
            }
        }
        Ok(SharedParts { image: Some(image), compressed })
    }

    fn whole_levels(&self, asked: Compression) -> Option<&WholeLevels> {
        self.compressed.iter().find(|own| own.asked == asked)
    }
}

impl PageKey<'_> {
    pub(super) fn encode(
        &self,
        cache: &Cache,
        shared: &SharedParts,
        stores: Stores,
    ) -> Result<Vec<u8>, Problem> {
        let Texture { page, map, .. } = self.texture;
        Ok(match (self.encoding, self.encoding.format().storage()) {
            (Encoding::CocosMipChain, _) => cocos::mip_chain(&self.compressed(shared, stores)?),
            (_, Storage::Pixels { encode, .. }) => {
                encode(shared.image.as_ref().expect("a lossless file is given its image"), cache)
            }
            (_, Storage::Deep { depth, encode, .. }) => encode(&stores.pixels.deep_page(page, map, depth)?),
            (_, Storage::Blocks { container, .. }) => container.write(&self.compressed(shared, stores)?),
        })
    }

    /// `None` for a lossless encoding.
    pub(super) fn codec(&self, shared: &SharedParts) -> Option<Codec> {
        let asked = self.blocks?.compression;
        Some(shared.whole_levels(asked).map_or(asked.codec, |whole| whole.codec))
    }

    fn compress_page(
        &self,
        image: &Image,
        settings: BlockSettings,
        stores: Stores,
    ) -> Result<WholeLevels, Problem> {
        let (Texture { page, map, .. }, BlockSettings { compression: asked, look, levels: first, .. }) =
            (self.texture, settings);
        let other = |map, is_needed: bool| {
            (is_needed && look.has(map)).then(|| stores.pixels.page(page, map)).transpose()
        };
        let is_judged = asked.min_psnr.is_some();
        let albedo =
            other(Map::Albedo, is_judged || (self.last_level > 0 && map.shows() == Shows::OnSurface))?;
        let light = other(Map::Emissive, is_judged)?;
        let judge = |decoded: &Image| {
            let (blank, sources) =
                (Fidelity::new(map, look.alpha != Alpha::Straight), [albedo.as_ref(), light.as_ref()]);
            self.clips
                .iter()
                .filter_map(|frames| blank.over(frames, [image, decoded], sources).psnr())
                .fold(f64::INFINITY, f64::min)
        };
        let settled = (first == 0).then(|| asked.settle(stores.device, image, map, judge)).transpose()?;
        let (compression, mut levels) =
            settled.map_or((asked, Vec::new()), |(settled, blocks)| (settled, vec![blocks]));
        for smaller in
            smaller_levels(stores.device, look, (map, image), albedo.as_ref(), first..=self.last_level)?
        {
            levels.push(compression.encode_image(stores.device, &smaller, map.color_space())?);
        }
        Ok(WholeLevels { asked, codec: compression.codec, levels })
    }

    fn compressed(&self, shared: &SharedParts, stores: Stores) -> Result<Compressed, Problem> {
        let (Texture { page, map, .. }, settings) =
            (self.texture, self.blocks.expect("it is a block format"));
        let codec = self.codec(shared).expect("it is a block format");
        let level = |level: u32| match level.checked_sub(settings.levels) {
            None => stores
                .blocks
                .iter()
                .find(|store| store.codec == codec)
                .expect("each codec has had its stage")
                .page(page, map, level),
            Some(later) => Ok(shared.whole_levels(settings.compression).expect("they were made").levels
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
            zstd: self.zstd,
        })
    }
}
