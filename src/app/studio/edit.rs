//! Applies the studio page's edits to a recipe, as an unsaved draft or to the file itself.

use std::fs;
use std::path::Path;
use std::sync::{Arc, Mutex};

use serde::Deserialize;
use serde_json::Value;

use super::guard;
use super::splice::{Alteration, splice};
use crate::base::code::Code;
use crate::base::limits::{RECIPE_BYTES, RECIPE_NESTING};
use crate::base::problem::Problem;
use crate::base::workers::lock;
use crate::files::digest::Digest;
use crate::files::inputs::Inputs;
use crate::files::staging::{self, write_failed};
use crate::files::text::Saved;
use crate::recipe::json;

/// With only a path, it removes the value.
#[derive(Deserialize)]
pub(super) struct Edit {
    /// The object keys and list indices that lead from the recipe's root to the value.
    path: Vec<Value>,
    value: Option<Value>,
    rename: Option<String>,
    r#move: Option<usize>,
}

impl Edit {
    fn change(&self) -> Result<Alteration<'_>, Problem> {
        match (&self.value, &self.rename, self.r#move) {
            (None, None, None) => Ok(Alteration::Remove),
            (Some(value), None, None) => Ok(Alteration::Set(value)),
            (None, Some(name), None) => Ok(Alteration::Rename(name)),
            (None, None, Some(index)) => Ok(Alteration::Move(index)),
            _ => Err(Problem::new(Code::BadEdit, "an edit takes only one of `value`, `rename` and `move`")),
        }
    }
}

/// A recipe before and after some edits.
pub(super) struct Draft {
    pub(super) saved: Arc<Value>,
    pub(super) edited: Value,
    /// Holds the edited text, but the digest of the file on disk.
    pub(super) file: Saved,
}

/// The saved recipe as it was last parsed, with the digest of its file. A slider asks for it many times a second.
pub(super) type LastSaved = Mutex<Option<(Digest, Arc<Value>)>>;

impl Draft {
    pub(super) fn new(
        path: &Path,
        edits: &[Edit],
        inputs: &Inputs,
        last: &LastSaved,
    ) -> Result<Draft, Problem> {
        let mut file = Saved::read(path, RECIPE_BYTES, inputs)?;
        let plain = |file: &Saved| json::parse(&file.to_text(path)).map(|root| json::plain(&root));
        let saved = match &mut *lock(last) {
            Some((digest, saved)) if *digest == file.digest => Arc::clone(saved),
            last => Arc::clone(&last.insert((file.digest, plain(&file)?.into())).1),
        };
        for edit in edits {
            file.content =
                splice(&file.content, &edit.path[..edit.path.len().min(RECIPE_NESTING + 1)], edit.change()?)?;
        }
        let edited = plain(&file)?;
        guard::check_edits(&saved, &edited)?;
        Ok(Draft { saved, edited, file })
    }
}

/// Sets one value in a recipe file.
pub(crate) fn set_value(file: &Path, path: &[Value], value: &Value) -> Result<String, Problem> {
    rewrite(file, || {
        let mut saved = Saved::read(file, RECIPE_BYTES, &Inputs::default())?;
        saved.content = splice(&saved.content, path, Alteration::Set(value))?;
        Ok(saved.to_bytes())
    })
}

/// Writes the edits to the recipe, unless the file's SHA-256 is no longer `revision`. Returns the new SHA-256.
pub(super) fn save(path: &Path, edits: &[Edit], revision: &str) -> Result<String, Problem> {
    rewrite(path, || {
        if Saved::read(path, RECIPE_BYTES, &Inputs::default())?.digest.to_string() != revision {
            let problem =
                Problem::new(Code::ChangedOnDisk, "the recipe has changed on disk since these edits began");
            return Err(problem
                .in_file(path)
                .with_hint("keep the edits on top of the new file, or discard them"));
        }
        Ok(Draft::new(path, edits, &Inputs::default(), &LastSaved::default())?.file.to_bytes())
    })
}

/// Replaces a file that the user owns. Returns the SHA-256 of what `make` gives.
pub(super) fn rewrite(
    path: &Path,
    make: impl FnOnce() -> Result<Vec<u8>, Problem>,
) -> Result<String, Problem> {
    // Saving renames a new file over the old, which would replace a symbolic link and lose the permissions. So the link
    // is resolved first, and the permissions are restored afterwards.
    let failed = |error| write_failed(path, &error);
    let real = path.canonicalize().map_err(failed)?;
    let permissions = real.metadata().map_err(failed)?.permissions();
    if permissions.readonly() {
        return Err(failed(std::io::ErrorKind::PermissionDenied.into())
            .with_hint("make it writable, or check it out"));
    }
    let staged = staging::rewrite(&real, make)?;
    fs::set_permissions(&real, permissions).map_err(failed)?;
    Ok(staged.content.sha256)
}
