//! The last stage of a bake: each map of each page is put together, encoded and staged.

use rayon::prelude::*;
use serde::Serialize;

use super::blocks::BlockSettings;
use super::job::Job;
use super::outputs::Encoding;
use crate::atlas::export::cocos;
use crate::atlas::{BlockStore, Page, PixelStore};
use crate::base::maps::Map;
use crate::base::problem::Problem;
use crate::base::raster::{Image, Size};
use crate::base::table::Named;
use crate::base::workers;
use crate::codec::block::Compressed;
use crate::codec::format::Storage;
use crate::files::cache::Key;
use crate::files::staging::{Content, Staged};

/// Four 2048 pages.
const MAX_PIXELS_AT_ONCE: usize = 1 << 24;

/// One map of one page.
#[derive(Clone, Copy, Serialize)]
pub(super) struct Texture<'a> {
    /// Its cells' ids are digests of their pixels in each of `maps`, so it does not matter what made them.
    pub(super) page: &'a Page,
    pub(super) size: Size,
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
}

impl Key for PageKey<'_> {
    const KIND: &'static str = "page";
}

/// A file to make, and the names of its copies.
pub(super) struct PageFile<'a> {
    pub(super) key: PageKey<'a>,
    pub(super) names: Vec<String>,
}

/// What the earlier stages made.
#[derive(Clone, Copy)]
pub(super) struct Stores<'a> {
    pub(super) pixels: &'a PixelStore<'a>,
    pub(super) blocks: &'a [BlockStore<'a>],
}

/// Every file, if the cache knows them all. `textures` has the files of each texture.
pub(super) fn recall(job: Job, textures: &[Vec<PageFile>]) -> Option<Vec<Staged>> {
    let recall_all = |files: &[PageFile]| files.iter().map(|file| file.recall(job).ok_or(())).collect();
    for_each_texture(textures, recall_all).ok()
}

pub(super) fn make(job: Job, textures: &[Vec<PageFile>], stores: Stores) -> Result<Vec<Staged>, Problem> {
    job.progress.start("textures", textures.len());
    for_each_texture(textures, |files| {
        make_texture(job, files, stores).inspect(|_| job.progress.advance("textures", 1, textures.len()))
    })
}

fn for_each_texture<E: Send>(
    textures: &[Vec<PageFile>],
    work: impl Fn(&[PageFile]) -> Result<Vec<Vec<Staged>>, E> + Sync,
) -> Result<Vec<Staged>, E> {
    let largest = textures.iter().flatten().map(|file| file.key.texture.size.area()).max().unwrap_or(1);
    Ok(workers::run(textures.iter().map(Vec::as_slice), MAX_PIXELS_AT_ONCE / largest, work)?
        .concat()
        .concat())
}

fn make_texture(job: Job, files: &[PageFile], stores: Stores) -> Result<Vec<Vec<Staged>>, Problem> {
    let recalled: Vec<_> = job.progress.time("cache", || files.iter().map(|file| file.recall(job)).collect());
    // The lossless files share one image, which is put together only if one of them is missing.
    let needs_image =
        files.iter().zip(&recalled).find(|(file, staged)| staged.is_none() && file.key.blocks.is_none());
    let assemble = |(file, _): (&PageFile, _)| {
        let Texture { page, size, map, .. } = file.key.texture;
        job.progress.time("pack", || stores.pixels.page(page, size, map))
    };
    let image = needs_image.map(assemble).transpose()?;
    // PNG is first, and keeps to one thread. The others then share what remains of the WebP.
    let staged: Vec<Result<_, Problem>> = (files.par_iter().zip(recalled))
        .map(|(file, staged)| staged.map_or_else(|| file.make(job, image.as_ref(), stores), Ok))
        .collect();
    staged.into_iter().collect()
}

impl PageFile<'_> {
    /// It reads the content only if the output folder does not already have it.
    fn recall(&self, Job { staging, cache, .. }: Job) -> Option<Vec<Staged>> {
        let mut entry = cache.read(&self.key)?;
        let content: Content = entry.value()?;
        let kept: Option<_> = self.names.iter().map(|name| staging.keep(name, &content)).collect();
        kept.or_else(|| staging.stage_copies(&self.names, &entry.bytes()?).ok())
    }

    fn make(&self, job: Job, image: Option<&Image>, stores: Stores) -> Result<Vec<Staged>, Problem> {
        let Job { staging, cache, progress } = job;
        let bytes = progress.time(self.key.encoding.format().name(), || self.key.encode(image, stores))?;
        let staged = progress.time("write", || staging.stage_copies(&self.names, &bytes))?;
        let save = || {
            cache.write(&self.key, |entry| entry.value(&staged[0].content).and_then(|()| entry.bytes(&bytes)))
        };
        progress.time("cache", save);
        Ok(staged)
    }
}

impl PageKey<'_> {
    fn encode(&self, image: Option<&Image>, stores: Stores) -> Result<Vec<u8>, Problem> {
        Ok(match (self.encoding, self.encoding.format().storage()) {
            (Encoding::CocosMipChain, _) => cocos::mip_chain(&self.compressed(stores, true)?),
            (_, Storage::Pixels { encode, .. }) => encode(image.expect("a lossless file is given its image")),
            (_, Storage::Blocks { container, .. }) => {
                container.write(&self.compressed(stores, container.holds_mip_levels())?)
            }
        })
    }

    fn compressed(&self, stores: Stores, with_mip_levels: bool) -> Result<Compressed, Problem> {
        let (Texture { page, size, map, .. }, settings) =
            (self.texture, self.blocks.expect("it is a block format"));
        let codec = settings.compression.codec;
        let store =
            stores.blocks.iter().find(|store| store.codec == codec).expect("each codec has had its stage");
        let last = if with_mip_levels { settings.mip_levels } else { 0 };
        let levels = (0..=last).map(|level| store.page(page, size, map, level)).collect::<Result<_, _>>()?;
        Ok(Compressed { codec, size, space: map.color_space(), alpha: settings.look.alpha_of(map), levels })
    }
}
