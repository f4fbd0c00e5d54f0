//! Which codec compresses each map, and how.

use std::collections::BTreeSet;

use serde::Serialize;

use super::astc::Footprint;
use super::block::Quality;
use super::compress::Compression;
use super::format::Scheme;
use crate::base::maps::Map;
use crate::base::table::{Named, by_name};

/// A value of `block`. `None` is `auto`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct BlockChoice(pub(crate) Option<Footprint>);

impl Named for BlockChoice {
    const NAMES: &'static [(&'static str, Self)] = &{
        let (mut names, mut row) = ([("auto", BlockChoice(None)); Footprint::NAMES.len() + 1], 0);
        while row < Footprint::NAMES.len() {
            names[row] = (Footprint::NAMES[row].0, BlockChoice(Some(Footprint::NAMES[row].1)));
            row += 1;
        }
        names
    };
}

/// A recipe's keys for its block formats.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Coding {
    #[serde(serialize_with = "by_name")]
    pub(crate) quality: Quality,
    /// By map.
    pub(crate) blocks: [BlockChoice; Map::COUNT],
    pub(crate) min_psnr: f64,
    pub(crate) zstd: bool,
}

impl Default for Coding {
    fn default() -> Self {
        Coding {
            quality: Quality::default(),
            blocks: [BlockChoice(Some(Footprint::Four)); Map::COUNT],
            min_psnr: 35.0,
            zstd: false,
        }
    }
}

impl Coding {
    /// Each way in which these maps are compressed, once, with its maps.
    pub(crate) fn compressions(
        &self,
        schemes: impl Iterator<Item = Scheme>,
        maps: &[Map],
    ) -> Vec<(Compression, Vec<Map>)> {
        let mut all = Vec::<(Compression, Vec<Map>)>::new();
        for (scheme, &map) in BTreeSet::from_iter(schemes)
            .into_iter()
            .flat_map(|scheme| maps.iter().map(move |map| (scheme, map)))
        {
            let compression = self.compression(scheme, map);
            match all.iter_mut().find(|(own, _)| *own == compression) {
                Some((_, maps)) => maps.push(map),
                None => all.push((compression, vec![map])),
            }
        }
        all
    }

    pub(crate) fn compression(&self, scheme: Scheme, map: Map) -> Compression {
        let BlockChoice(footprint) = self.blocks[map as usize];
        Compression {
            codec: scheme.codec(map, footprint.unwrap_or(Footprint::Four)),
            quality: self.quality,
            min_psnr: (scheme == Scheme::Astc && footprint.is_none()).then_some(self.min_psnr),
        }
    }
}
