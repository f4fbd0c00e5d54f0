//! Pairs colour images with the normal and emissive ones that an artist saved beside them.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use crate::base::maps::{Map, Painted};
use crate::base::table::Named;
use crate::files::inputs::Inputs;

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Finds the companions of one file: for `boom.png`, `boom_normal.png` and `boom_emissive.png`. A companion has the
/// colour file's extension, or else `.png`.
pub(super) fn beside(color: &Path, inputs: &Inputs) -> Painted<PathBuf> {
    let find = |map: Map| {
        let mut name = color.file_stem()?.to_owned();
        name.push(format!("_{}.", map.name()));
        let with = |extension| color.with_file_name(&name).with_extension(extension);
        color.extension().into_iter().chain(["png".as_ref()]).map(with).find(|path| inputs.look(path))
    };
    Painted { normal: find(Map::Normal), emissive: find(Map::Emissive), color: color.to_owned() }
}

/// Groups files into frames. Both `run_01_normal` and `run_normal_01` are companions of `run_01`; if there is no
/// `run_01`, they count as colour frames themselves.
pub(crate) fn pair(paths: Vec<PathBuf>) -> Vec<Painted<PathBuf>> {
    let positions: FxHashMap<String, usize> = paths.iter().map(|path| stem(path)).zip(0..).collect();
    let mut paired: Vec<_> = paths.iter().map(|path| Some(Painted::plain(path.clone()))).collect();
    for (position, path) in paths.iter().enumerate() {
        for map in [Map::Normal, Map::Emissive] {
            let color =
                stem(path).rsplit_once(&format!("_{}", map.name())).map(|(start, end)| [start, end].concat());
            let Some(color) = color.and_then(|color| paired[*positions.get(&color)?].as_mut()) else {
                continue;
            };
            let place = if map == Map::Normal { &mut color.normal } else { &mut color.emissive };
            if place.is_none() {
                *place = Some(path.clone());
                paired[position] = None;
                break;
            }
        }
    }
    paired.into_iter().flatten().collect()
}
