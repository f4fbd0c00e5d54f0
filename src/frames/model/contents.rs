//! What a glTF file holds, by name alone. It reads no buffer and no image, so a whole pack can be indexed.

use std::collections::BTreeSet;
use std::path::Path;

use super::document::{parse, read_file};
use super::names::{animation_name, bone_key, node_name};
use crate::base::guard::guarded;
use crate::files::inputs::Inputs;

#[derive(Default)]
pub(crate) struct ModelSummary {
    pub(crate) has_mesh: bool,
    /// The sorted [`bone_key`]s of its joints, or of its animated nodes if it has no skin.
    pub(crate) skeleton: Vec<String>,
    pub(crate) animations: Vec<String>,
}

impl ModelSummary {
    /// `None` if the file is damaged.
    pub(crate) fn read(path: &Path) -> Option<ModelSummary> {
        let bytes = read_file(path, &Inputs::default()).ok()?;
        guarded(|| {
            let gltf = parse(&bytes).ok()?;
            let mut bones = Vec::from_iter(gltf.skins().flat_map(|skin| skin.joints()));
            if bones.is_empty() {
                bones.extend(
                    gltf.animations().flat_map(|own| own.channels()).map(|channel| channel.target().node()),
                );
            }
            let names = BTreeSet::from_iter(bones.iter().map(node_name));
            Some(ModelSummary {
                has_mesh: gltf.meshes().len() > 0,
                skeleton: Vec::from_iter(BTreeSet::from_iter(names.iter().map(|name| bone_key(name)))),
                animations: gltf.animations().map(|animation| animation_name(&animation)).collect(),
            })
        })?
    }
}
