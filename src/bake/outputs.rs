//! The names of a bake's files.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::atlas::export::{Export, cocos};
use crate::base::maps::Map;
use crate::codec::format::Format;
use crate::recipe::Recipe;

pub(super) fn credits_name(recipe: &Recipe) -> String {
    format!("{}_credits.txt", recipe.name)
}

pub(super) fn page_name(recipe: &Recipe, page: usize, map: Map, format: Format) -> String {
    format!("{}.{}", recipe.stem(page, map), format.extension())
}

/// What a texture's file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub(super) enum Encoding {
    Plain(Format),
    /// ASTC in the engine's own wrapper, as an `.astc` file cannot hold mip levels.
    CocosMipChain,
}

impl Encoding {
    pub(super) fn holds_mip_levels(self) -> bool {
        self == Encoding::CocosMipChain || self.format().holds_mip_levels()
    }

    pub(super) fn format(self) -> Format {
        match self {
            Encoding::Plain(format) => format,
            Encoding::CocosMipChain => Format::Astc,
        }
    }
}

/// The files of one map of one page. Those of one encoding are copies.
pub(super) fn texture_files(recipe: &Recipe, page: usize, map: Map) -> Vec<(Encoding, Vec<String>)> {
    let mut files: BTreeMap<_, _> = (recipe.formats.iter())
        .map(|&format| (Encoding::Plain(format), vec![page_name(recipe, page, map, format)]))
        .collect();
    if recipe.exports.contains(&Export::Cocos) {
        for format in recipe.cocos_formats() {
            let has_levels = format == Format::Astc && recipe.packing.mip_levels > 0;
            let encoding = if has_levels { Encoding::CocosMipChain } else { Encoding::Plain(format) };
            files.entry(encoding).or_default().extend(cocos::texture_path(&recipe.stem(page, map), format));
        }
    }
    files.into_iter().filter(|(_, names)| !names.is_empty()).collect()
}
