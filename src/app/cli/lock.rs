//! `vfxbake.lock`, which pins the bytes of a recipe's inputs.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::base::code::Code;
use crate::base::limits::LOCK_BYTES;
use crate::base::problem::{Error, Problem, Result};
use crate::files::inputs::{Inputs, name_of};
use crate::files::staging;
use crate::files::text::Text;
use crate::recipe::Recipe;

const VERSION: u32 = 1;
const HINT: &str = "if that is intended, run `vfxbake bake --write-lock`";

/// SHA-256 digests, by path as a recipe writes it.
type Pins = BTreeMap<String, String>;

/// The lock file. All the recipes in a folder share it, each under its file name.
#[derive(Serialize, Deserialize)]
struct Lock {
    version: u32,
    #[serde(default)]
    recipes: BTreeMap<String, Pins>,
}

fn path(recipe: &Recipe) -> PathBuf {
    recipe.file.with_file_name("vfxbake.lock")
}

/// The digest of every file that was read for the recipe, except the lock file itself.
fn pins(recipe: &Recipe) -> Pins {
    let read = recipe.inputs.all().into_iter().filter(|(file, _)| *file != path(recipe));
    read.filter_map(|(file, input)| Some((recipe.roots.spell(&file), input.digest?.to_string()))).collect()
}

fn read(path: &Path, inputs: &Inputs) -> Result<Lock, Problem> {
    let text = Text::read(path, LOCK_BYTES, inputs)
        .map_err(|problem| problem.with_hint("`vfxbake bake --write-lock` writes it"))?;
    match serde_json::from_str(&text.content) {
        Ok(lock @ Lock { version: ..=VERSION, .. }) => Ok(lock),
        Ok(Lock { version, .. }) => {
            let message = format!("the lock is version {version}, and this program reads {VERSION}");
            Err(Problem::new(Code::NewerVersion, message).in_file(path).with_hint("upgrade vfxbake"))
        }
        Err(error) => Err(Problem::new(Code::Syntax, format!("this is not a lock: {error}"))
            .in_file(path)
            .with_hint("remove it, and run `vfxbake bake --write-lock`")),
    }
}

/// Fails with a problem for each input that is new, changed or gone since the lock was written.
pub(super) fn check(recipe: &Recipe) -> Result<()> {
    let (path, found) = (path(recipe), pins(recipe));
    let pinned = read(&path, &recipe.inputs)?.recipes.remove(&name_of(&recipe.file)).unwrap_or_default();
    let differing = found.iter().filter_map(|(file, digest)| match pinned.get(file) {
        None => Some(format!("`{file}` is not pinned")),
        Some(pin) => (pin != digest).then(|| format!("`{file}` has changed since it was pinned")),
    });
    let gone = pinned
        .keys()
        .filter(|file| !found.contains_key(*file))
        .map(|file| format!("`{file}` is pinned, and is no longer an input"));
    let problem = |message| Problem::new(Code::LockMismatch, message).in_file(&path).with_hint(HINT);
    Error::check(differing.chain(gone).map(problem).collect()).map(drop)
}

/// Replaces this recipe's pins, and keeps those of other recipes.
pub(super) fn write(recipe: &Recipe) -> Result<(), Problem> {
    let path = path(recipe);
    let updated = || {
        let mut recipes =
            if path.exists() { read(&path, &Inputs::default())?.recipes } else { BTreeMap::new() };
        recipes.insert(name_of(&recipe.file), pins(recipe));
        let text =
            serde_json::to_string_pretty(&Lock { version: VERSION, recipes }).expect("a lock is plain data");
        Ok((text + "\n").into_bytes())
    };
    staging::rewrite(&path, updated).map(drop)
}
