//! The second half of a bake: each map of each page is put together, encoded and staged.
//!
//! A cache entry is one file: a description of its content, and then the content.

use std::io;

use bytemuck::Pod;
use rayon::prelude::*;

use super::job::Job;
use super::outputs::{Encoding, texture_files};
use crate::atlas::export::cocos;
use crate::atlas::{Layout, Store};
use crate::base::maps::{Alpha, Map};
use crate::base::problem::Problem;
use crate::base::raster::{Image, Size};
use crate::base::table::Named;
use crate::base::workers;
use crate::codec::{self, Format, astc, ktx2};
use crate::compute::device::Maker;
use crate::files::cache::Key;
use crate::files::staging::{Content, Staged, write_failed};

/// Four 2048 pages.
const MAX_PIXELS_AT_ONCE: usize = 1 << 24;

/// Every file, if the cache knows them all.
pub(super) fn recall(job: Job, layout: &Layout, maker: &Maker) -> Option<Vec<Staged>> {
    let recall_all = |texture: Texture| {
        let recalled = texture.files().into_iter().map(|(encoding, names)| texture.recall(encoding, &names));
        recalled.collect::<Option<Vec<_>>>().map(|staged| staged.concat()).ok_or(())
    };
    for_each_texture(job, layout, maker, recall_all).ok()
}

pub(super) fn make(job: Job, layout: &Layout, maker: &Maker, store: &Store) -> Result<Vec<Staged>, Problem> {
    let total = layout.pages.len() * job.recipe.look.maps.len();
    job.progress.start("textures", total);
    for_each_texture(job, layout, maker, |texture| {
        texture.make(store).inspect(|_| job.progress.advance("textures", 1, total))
    })
}

fn for_each_texture<E: Send>(
    job: Job,
    layout: &Layout,
    maker: &Maker,
    work: impl Fn(Texture) -> Result<Vec<Staged>, E> + Sync,
) -> Result<Vec<Staged>, E> {
    let maps = job.recipe.look.maps.len();
    let texture = |number| Texture { job, layout, maker, page: number / maps, map: number % maps };
    let at_once = MAX_PIXELS_AT_ONCE / layout.side.pow(2) as usize;
    Ok(workers::run((0..layout.pages.len() * maps).map(texture), at_once, work)?.concat())
}

/// One map of one page.
struct Texture<'a> {
    job: Job<'a, 'a>,
    layout: &'a Layout,
    maker: &'a Maker,
    page: usize,
    /// Its position in the look.
    map: usize,
}

impl Encoding {
    fn is_lossy(self) -> bool {
        !matches!(self, Encoding::Plain(format) if !format.is_lossy())
    }

    fn stage(self) -> &'static str {
        if let Encoding::Plain(format) = self { format.name() } else { Format::Astc.name() }
    }
}

impl Texture<'_> {
    fn kind(&self) -> Map {
        self.job.recipe.look.maps[self.map]
    }

    fn files(&self) -> Vec<(Encoding, Vec<String>)> {
        texture_files(self.job.recipe, self.page, self.kind())
    }

    /// A cell's id is a digest of its pixels, so only compressed blocks depend on how they were made.
    fn key(&self, encoding: Encoding) -> Key {
        let (recipe, cells) = (self.job.recipe, &self.layout.pages[self.page].cells);
        let blocks = encoding.is_lossy().then_some((
            recipe.quality,
            self.maker,
            &recipe.look,
            recipe.packing.mip_levels,
        ));
        Key::new("page", (encoding, &recipe.look.maps, self.map, self.layout.side, cells, blocks))
    }

    fn recall(&self, encoding: Encoding, names: &[String]) -> Option<Vec<Staged>> {
        let (staging, mut entry) = (self.job.staging, self.job.cache.read(self.key(encoding))?);
        let content: Content = entry.value()?;
        let kept: Option<_> = names.iter().map(|name| staging.keep(name, &content)).collect();
        kept.or_else(|| staging.stage_copies(names, &entry.bytes()?).ok())
    }

    fn make(&self, store: &Store) -> Result<Vec<Staged>, Problem> {
        let (Job { progress, staging, cache, .. }, files) = (self.job, self.files());
        let failed = |error: io::Error| write_failed(staging.destination(), &error);
        let recall = |(encoding, names): &(Encoding, Vec<String>)| self.recall(*encoding, names);
        let recalled: Vec<_> = progress.time("cache", || files.iter().map(recall).collect());
        let needs_pixels = files
            .iter()
            .zip(&recalled)
            .any(|((encoding, _), staged)| staged.is_none() && !encoding.is_lossy());
        let pixels = match needs_pixels {
            true => progress
                .time("pack", || self.assemble(store, 0, 1, self.kind().background()))
                .map_err(failed)?,
            false => Vec::new(),
        };
        let image = Image { size: Size::new(self.layout.side, self.layout.side), pixels };
        let write = |&(encoding, ref names): &(Encoding, Vec<String>)| {
            let bytes =
                progress.time(encoding.stage(), || self.encode(encoding, &image, store)).map_err(failed)?;
            let staged = progress.time("write", || staging.stage_copies(names, &bytes))?;
            let save = || {
                cache.write(self.key(encoding), |entry| {
                    entry.value(&staged[0].content).and_then(|()| entry.bytes(&bytes))
                })
            };
            progress.time("cache", save);
            Ok(staged)
        };
        // PNG is first, and keeps to one thread. The others then share what remains of the WebP.
        let staged: Vec<Result<_, Problem>> = (files.par_iter().zip(recalled))
            .map(|(file, staged)| staged.map_or_else(|| write(file), Ok))
            .collect();
        Ok(staged.into_iter().collect::<Result<Vec<_>, _>>()?.concat())
    }

    /// `image` has its pixels only if the encoding is lossless.
    fn encode(&self, encoding: Encoding, image: &Image, store: &Store) -> io::Result<Vec<u8>> {
        let (recipe, map) = (self.job.recipe, self.kind());
        let blocks =
            |level: u32| self.assemble(store, 1 + level, 4 << level, astc::constant_block(map.background()));
        let levels = || (0..=recipe.packing.mip_levels).map(blocks).collect::<io::Result<Vec<_>>>();
        let alpha = if map == Map::Albedo { recipe.look.alpha } else { Alpha::Straight };
        Ok(match encoding {
            Encoding::Plain(Format::Png) => codec::png::encode(image),
            Encoding::Plain(Format::Webp) => codec::webp::encode(image),
            Encoding::Plain(Format::Bgra) => codec::bgra(image),
            Encoding::Plain(Format::Astc) => astc::file(image.size, &blocks(0)?),
            Encoding::Plain(Format::Ktx2) => ktx2::encode(image.size, &levels()?, map.color_space(), alpha),
            Encoding::CocosMipChain => cocos::mip_chain(image.size, &levels()?),
        })
    }

    /// `grid` counts among this map's.
    fn assemble<T: Pod>(&self, store: &Store, grid: u32, scale: u32, background: T) -> io::Result<Vec<T>> {
        let grid = self.map * self.job.recipe.packing.grids_per_map() + grid as usize;
        store.assemble(&self.layout.pages[self.page], self.layout.side, grid, scale, background)
    }
}
