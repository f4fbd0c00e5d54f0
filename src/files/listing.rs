//! Reads just enough of a manifest to know which files an earlier bake wrote.

use std::fs;
use std::path::Path;

use indexmap::IndexMap;
use jsonc_parser::JsonValue;
use serde::Deserialize;

use super::inputs::Inputs;
use super::text::Text;

/// What an earlier bake says that it wrote.
#[derive(Deserialize)]
pub(crate) struct Listing {
    pub(crate) name: String,
    /// Never read. Requiring this key tells a manifest from other JSON that has `name` and `files`.
    #[serde(rename = "pivotOrigin")]
    _marks_a_manifest: String,
    /// The SHA-256 of each file. A journal may give several, with spaces between them.
    pub(crate) files: IndexMap<String, String>,
}

impl Listing {
    /// The smallest JSON that [`Self::read`] accepts. A bake writes this as its journal.
    pub(crate) fn json(name: &str, files: &IndexMap<String, String>) -> String {
        serde_json::json!({ "name": name, "pivotOrigin": "", "files": files }).to_string()
    }

    /// `None` if the file is not a manifest.
    pub(crate) fn read(path: &Path) -> Option<Listing> {
        serde_json::from_slice(&fs::read(Some(path).filter(|path| path.is_file())?).ok()?).ok()
    }

    pub(crate) fn all_in(folder: &Path) -> Vec<Listing> {
        let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
        paths.filter_map(|path| Listing::at(&path)).collect()
    }

    /// Like [`Self::read`], but a file is opened only if it is named as JSON.
    pub(crate) fn at(path: &Path) -> Option<Listing> {
        is_json(path).then(|| Listing::read(path))?
    }

    pub(crate) fn is_at(path: &Path) -> bool {
        Listing::at(path).is_some()
    }
}

/// Whether a file is valid JSON but not a manifest, so that a bake must not overwrite it. False for a damaged manifest.
pub(crate) fn is_other_json(path: &Path) -> bool {
    // It may be a recipe, with comments and in any encoding.
    let Ok(text) = Text::read(path, u64::from(u32::MAX), &Inputs::default()) else { return false };
    match jsonc_parser::parse_to_value(&text.content, &Default::default()) {
        Ok(Some(JsonValue::Object(members))) => !members.is_empty() && members.get("textureWidth").is_none(),
        other => matches!(other, Ok(Some(_))),
    }
}

fn is_json(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "json") && path.is_file()
}
