//! The second half of a bake: each map of each page is put together, encoded and staged.
//!
//! A cache entry is one file: a description of its content, and then the content.

use std::io;

use rayon::prelude::*;

use super::job::Job;
use super::outputs::page_name;
use crate::atlas::{Layout, Store};
use crate::cache::Key;
use crate::codec::{self, Format, astc};
use crate::compute::Maker;
use crate::problem::Problem;
use crate::raster::{Image, Size};
use crate::settings::Named;
use crate::staging::{Staged, write_failed};
use crate::workers;

/// Four 2048 pages.
const MAX_PIXELS_AT_ONCE: usize = 1 << 24;

/// Every file, if the cache knows them all.
pub(super) fn recall(job: Job, layout: &Layout, maker: &Maker) -> Option<Vec<Staged>> {
    let recall_all = |texture: Texture| {
        job.recipe.formats.iter().map(|&format| texture.recall(format).ok_or(())).collect()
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

impl Texture<'_> {
    fn name(&self, format: Format) -> String {
        page_name(self.job.recipe, self.page, self.job.recipe.look.maps[self.map], format)
    }

    /// A cell's id is a digest of its pixels, so only compressed blocks depend on how they were made.
    fn key(&self, format: Format) -> Key {
        let (recipe, cells) = (self.job.recipe, &self.layout.pages[self.page].cells);
        let blocks = (format == Format::Astc).then_some((recipe.quality, self.maker));
        Key::new("page", (format, &recipe.look.maps, self.map, self.layout.side, cells, blocks))
    }

    fn recall(&self, format: Format) -> Option<Staged> {
        let (name, mut entry) = (self.name(format), self.job.cache.read(self.key(format))?);
        let kept = self.job.staging.keep(&name, &entry.value()?);
        kept.or_else(|| self.job.staging.stage(&name, &entry.bytes()?).ok())
    }

    fn make(&self, store: &Store) -> Result<Vec<Staged>, Problem> {
        let Job { recipe, progress, staging, cache } = self.job;
        let (cells, side) = (&self.layout.pages[self.page], self.layout.side);
        let background = recipe.look.maps[self.map].background();
        let failed = |error: io::Error| write_failed(staging.destination(), &error);
        let recalled: Vec<_> = progress
            .time("cache", || recipe.formats.iter().map(|&format| (format, self.recall(format))).collect());
        let pixels = match recalled.iter().any(|(format, staged)| staged.is_none() && *format != Format::Astc)
        {
            true => progress
                .time("pack", || store.assemble(cells, side, 2 * self.map, 1, background))
                .map_err(failed)?,
            false => Vec::new(),
        };
        let image = Image { size: Size::new(side, side), pixels };
        let encode = |format: Format| {
            let bytes = progress.time(format.name(), || match format {
                Format::Png => Ok(codec::png::encode(&image)),
                Format::Webp => Ok(codec::webp::encode(&image)),
                Format::Bgra => Ok(codec::bgra(&image)),
                Format::Astc => store
                    .assemble(cells, side, 2 * self.map + 1, 4, astc::constant_block(background))
                    .map(|blocks| astc::file(image.size, &blocks)),
            });
            let bytes = bytes.map_err(failed)?;
            let staged = progress.time("write", || staging.stage(&self.name(format), &bytes))?;
            let save = || {
                cache.write(self.key(format), |entry| {
                    entry.value(&staged.content).and_then(|()| entry.bytes(&bytes))
                })
            };
            progress.time("cache", save);
            Ok(staged)
        };
        // WebP takes longest, so it goes before PNG, which an idle thread can then take.
        let staged: Vec<_> = recalled
            .into_par_iter()
            .rev()
            .map(|(format, staged)| staged.map_or_else(|| encode(format), Ok))
            .collect();
        staged.into_iter().rev().collect()
    }
}
