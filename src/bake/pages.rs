//! The second half of a bake: each map of each page is put together, encoded and staged.

use rayon::prelude::*;

use super::Job;
use super::outputs::page_name;
use crate::atlas::Layout;
use crate::codec::{self, Format, astc};
use crate::problem::Problem;
use crate::raster::{Image, Size};
use crate::settings::Named;
use crate::staging::{Staged, write_failed};
use crate::workers;

/// Four 2048 pages.
const MAX_PIXELS_AT_ONCE: usize = 1 << 24;

impl Job<'_> {
    /// By page, then by map, then by format.
    pub(super) fn stage_pages(&self, layout: &Layout) -> Result<Vec<Staged>, Problem> {
        let maps = self.recipe.look.maps.len();
        let total = layout.pages.len() * maps * self.recipe.formats.len();
        self.progress.advance("files", 0, total);
        let at_once = MAX_PIXELS_AT_ONCE / layout.side.pow(2) as usize;
        let staged = workers::run(0..layout.pages.len() * maps, at_once, |job| {
            self.stage_map(layout, job / maps, job % maps, total)
        })?;
        Ok(staged.concat())
    }

    fn stage_map(
        &self,
        layout: &Layout,
        page: usize,
        position: usize,
        total: usize,
    ) -> Result<Vec<Staged>, Problem> {
        let Job { recipe, store, progress, staging, .. } = self;
        let (map, cells, side) = (recipe.look.maps[position], &layout.pages[page], layout.side);
        let failed = |error| write_failed(staging.destination(), &error);
        let pixels = match recipe.formats[..] {
            [Format::Astc] => Vec::new(),
            _ => progress
                .time("pack", || store.assemble(cells, side, 2 * position, 1, map.background()))
                .map_err(failed)?,
        };
        let image = Image { size: Size::new(side, side), pixels };
        let stage = |&format: &Format| {
            let content = progress.time(format.name(), || match format {
                Format::Png => Ok(codec::png::encode(&image)),
                Format::Webp => Ok(codec::webp::encode(&image)),
                Format::Bgra => Ok(codec::bgra(&image)),
                Format::Astc => store
                    .assemble(cells, side, 2 * position + 1, 4, astc::constant_block(map.background()))
                    .map(|blocks| astc::file(image.size, &blocks)),
            });
            let content = content.map_err(failed)?;
            let staged =
                progress.time("write", || staging.stage(&page_name(recipe, page, map, format), &content));
            progress.advance("files", 1, total);
            staged
        };
        // WebP takes longest, so it goes before PNG, which an idle thread can then take.
        let staged: Vec<_> = recipe.formats.par_iter().rev().map(stage).collect();
        staged.into_iter().rev().collect()
    }
}
