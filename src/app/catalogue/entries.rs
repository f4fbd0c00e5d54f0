//! Finds every effect that a project can use, and reads its description and tags from its header.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::compute::library::{built_in_effect_ids, built_in_filter_ids};
use crate::files::inputs::Inputs;
use crate::frames::effect::describe;
use crate::frames::source::{EFFECTS_FOLDER, effect_text, shaders_in};

#[derive(Serialize)]
pub(crate) struct Listed {
    /// The value of a recipe's `effect` that selects this effect.
    pub(crate) id: String,
    pub(crate) description: String,
    pub(super) tags: Vec<String>,
}

/// The built-in effects and the project's own, sorted by id.
pub(crate) fn entries(project: &Path) -> Vec<Listed> {
    /// A project's shaders are looked for this many folders down.
    const DEPTH: u32 = 3;
    let root = project.join(".");
    // `effects/NAME.wgsl` has the id `NAME`. Any other shader's id is its path in the project.
    let id_of = |path: PathBuf| {
        let path = path.strip_prefix(&root).ok()?.to_str()?.replace('\\', "/");
        let stem =
            path.strip_prefix(EFFECTS_FOLDER).and_then(|rest| rest.strip_prefix('/')?.strip_suffix(".wgsl"));
        Some(stem.filter(|stem| !stem.contains(['.', '/'])).unwrap_or(&path).to_owned())
    };
    let entry = |id: String| {
        let source = effect_text(Path::new(&id), project, &Inputs::default()).ok()?.content;
        let (description, tags) =
            ["fn effect", "@fluid"].iter().any(|sign| source.contains(sign)).then(|| describe(&source))?;
        Some((id.clone(), Listed { id, description, tags }))
    };
    let has_recipe = root.join("vfxbake.json").exists();
    let own = shaders_under(&root, if has_recipe { DEPTH } else { 1 }).into_iter().filter_map(id_of);
    built_in_effect_ids()
        .into_iter()
        .chain(built_in_filter_ids())
        .chain(own)
        .filter_map(entry)
        .collect::<BTreeMap<_, _>>()
        .into_values()
        .collect()
}

fn shaders_under(folder: &Path, depth: u32) -> Vec<PathBuf> {
    let is_searched = |entry: &std::fs::DirEntry| {
        let name = entry.file_name().to_string_lossy().into_owned();
        depth > 0 && !name.starts_with('.') && !["target", "node_modules"].contains(&name.as_str())
    };
    let inner = folder.read_dir().into_iter().flatten().flatten().filter(is_searched);
    shaders_in(folder)
        .into_iter()
        .chain(inner.flat_map(|entry| shaders_under(&entry.path(), depth - 1)))
        .collect()
}
