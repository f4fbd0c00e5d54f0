//! Finds the files under a folder that a recipe could name.

use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::base::limits::PACK_ENTRIES;
use crate::files::inputs::{FolderEntry, name_of, typed_entries};
use crate::files::listing::Listing;
use crate::frames::effect::is_shader;
use crate::frames::model::is_model;
use crate::frames::source::is_named_as_image;

/// What tools fill with copies.
const UNSEARCHED: [&str; 2] = ["target", "node_modules"];

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum AssetKind {
    Effect,
    Image,
    Model,
}

impl AssetKind {
    fn of(path: &Path) -> Option<AssetKind> {
        match () {
            () if is_named_as_image(path) => Some(AssetKind::Image),
            () if is_model(path) => Some(AssetKind::Model),
            () if is_shader(path) => Some(AssetKind::Effect),
            () => None,
        }
    }
}

pub(crate) struct ArtFile {
    pub(crate) path: PathBuf,
    pub(crate) kind: AssetKind,
}

/// Those at most `depth` folders down, with each folder's together and in order of name. What a bake wrote is left out.
/// So is whatever comes after as many entries as a pack may have, which bounds the time in a large repository.
pub(crate) fn art_files(root: &Path, depth: usize) -> Vec<ArtFile> {
    let (mut files, mut seen) = (Vec::new(), 0);
    let mut unread = vec![(root.to_owned(), depth)];
    while let Some((folder, depth)) = unread.pop().filter(|_| seen < PACK_ENTRIES) {
        let entries = typed_entries(&folder).unwrap_or_default();
        seen += entries.len();
        let baked = Vec::from_iter(entries.iter().filter_map(|entry| Listing::at(&entry.path)));
        // An export's files are in folders of their own, such as `cocos/`.
        let is_baked = |path: &Path| {
            let is_listed = |listed: &String| listed.split('/').next() == Some(&name_of(path));
            baked.iter().any(|listing| listing.files.keys().any(is_listed))
        };
        for FolderEntry { path, is_folder } in entries.into_iter().filter(|entry| !is_baked(&entry.path)) {
            if !is_folder {
                files.extend(AssetKind::of(&path).map(|kind| ArtFile { path, kind }));
            } else if depth > 0 && !UNSEARCHED.contains(&name_of(&path).as_str()) && !leads_back(&path) {
                unread.push((path, depth - 1));
            }
        }
    }
    files
}

/// Whether a folder is a link to one that it is in.
fn leads_back(folder: &Path) -> bool {
    let is_same = |outer: &Path| same_file::is_same_file(Path::new(".").join(outer), folder).unwrap_or(false);
    folder.is_symlink() && folder.ancestors().skip(1).any(is_same)
}
