//! The page's unsaved edits, and the recipe that they make.

use std::fs;
use std::path::Path;

use serde::Deserialize;
use serde_json::Value;

use super::splice::splice;
use crate::base::code::Code;
use crate::base::limits::{RECIPE_BYTES, RECIPE_NESTING};
use crate::base::problem::Problem;
use crate::files::inputs::Inputs;
use crate::files::staging::{self, is_inside, write_failed};
use crate::files::text::Saved;
use crate::recipe::json;

/// The keys whose strings name files or folders.
const PATH_KEYS: [&str; 7] = ["effect", "inputs", "images", "sheet", "model", "overrides", "out"];

#[derive(Deserialize)]
pub(super) struct Edit {
    path: Vec<Value>,
    /// Without one, the edit removes.
    value: Option<Value>,
}

/// A recipe before and after some edits.
pub(super) struct Draft {
    pub(super) saved: Value,
    pub(super) edited: Value,
    /// The text is the edited one, and the digest that of the file.
    pub(super) file: Saved,
}

impl Draft {
    pub(super) fn new(path: &Path, edits: &[Edit], inputs: &Inputs) -> Result<Draft, Problem> {
        let mut file = Saved::read(path, RECIPE_BYTES, inputs)?;
        let plain = |file: &Saved| json::parse(&file.to_text(path)).map(|root| json::plain(&root));
        let saved = plain(&file)?;
        for edit in edits {
            file.content = splice(
                &file.content,
                &edit.path[..edit.path.len().min(RECIPE_NESTING + 1)],
                edit.value.as_ref(),
            )?;
        }
        let edited = plain(&file)?;
        // What the user's own file names is part of the project, wherever it is.
        let known = paths(&saved, false);
        if let Some(outside) =
            paths(&edited, false).into_iter().find(|path| !is_inside(path) && !known.contains(path))
        {
            let problem = Problem::new(Code::Forbidden, format!("`{outside}` is outside the project"));
            return Err(problem.with_hint("to use it, write it in the recipe with an editor"));
        }
        Ok(Draft { saved, edited, file })
    }
}

fn paths(value: &Value, is_path: bool) -> Vec<&str> {
    match value {
        Value::String(text) if is_path => vec![text],
        Value::Array(items) => items.iter().flat_map(|item| paths(item, is_path)).collect(),
        Value::Object(members) => {
            members.iter().flat_map(|(key, value)| paths(value, PATH_KEYS.contains(&key.as_str()))).collect()
        }
        _ => Vec::new(),
    }
}

/// Gives the new revision.
pub(super) fn save(path: &Path, edits: &[Edit], revision: &str) -> Result<String, Problem> {
    // Renaming would replace a link itself, and give the file new permissions.
    let failed = |error| write_failed(path, &error);
    let real = path.canonicalize().map_err(failed)?;
    let permissions = real.metadata().map_err(failed)?.permissions();
    if permissions.readonly() {
        return Err(failed(std::io::ErrorKind::PermissionDenied.into())
            .with_hint("make it writable, or check it out"));
    }
    let staged = staging::rewrite(&real, || {
        if Saved::read(path, RECIPE_BYTES, &Inputs::default())?.digest.to_string() != revision {
            let problem =
                Problem::new(Code::ChangedOnDisk, "the recipe has changed on disk since these edits began");
            return Err(problem
                .in_file(path)
                .with_hint("keep the edits on top of the new file, or discard them"));
        }
        Ok(Draft::new(path, edits, &Inputs::default())?.file.to_bytes())
    })?;
    fs::set_permissions(&real, permissions).map_err(failed)?;
    Ok(staged.content.sha256)
}
