//! Finds the file that a path in a recipe names: under the recipe's folder, or in one of its packs.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use super::inputs::Inputs;
use super::packs::{PREFIX, Pack, without_parents};
use crate::base::code::Code;
use crate::base::problem::{Problem, choices};

#[derive(Clone, Default)]
pub(crate) struct Roots {
    /// The recipe's folder.
    pub(crate) project: PathBuf,
    pub(crate) packs: Vec<Pack>,
}

impl Roots {
    pub(crate) fn locate(&self, path: &Path, inputs: &Inputs) -> Result<PathBuf, Problem> {
        Ok(self.project.join(self.unpacked(path, inputs)?))
    }

    /// The absolute path of a file in a pack. Any other path is left as it is.
    pub(crate) fn unpacked(&self, path: &Path, inputs: &Inputs) -> Result<PathBuf, Problem> {
        let Some(rest) = path.to_str().and_then(|text| text.strip_prefix(PREFIX)) else {
            return Ok(path.to_owned());
        };
        let (name, within) = rest.split_once(['/', '\\']).unwrap_or((rest, ""));
        let Some(pack) = self.packs.iter().find(|pack| pack.name == name) else {
            // Some systems allow a colon in a file's own name.
            let is_a_file = self.project.join(format!("{PREFIX}{name}")).exists();
            return if is_a_file { Ok(path.to_owned()) } else { Err(self.unknown(name)) };
        };
        let within = without_parents(Path::new(within)).ok_or_else(|| {
            Problem::new(Code::BadValue, format!("`{}` is outside its pack", path.display()))
                .with_hint("`vfxbake find` prints the paths in a pack")
        })?;
        if pack.is_fetched(inputs) { Ok(pack.files().join(within)) } else { Err(pack.missing()) }
    }

    fn unknown(&self, name: &str) -> Problem {
        let hint = match Vec::from_iter(self.packs.iter().map(|pack| pack.name.as_str()))[..] {
            [] => "`vfxbake fetch --add URL` adds one to the recipe".to_owned(),
            ref names => choices(name, names),
        };
        Problem::new(Code::UnknownName, format!("the recipe has no pack `{name}`")).with_hint(hint)
    }

    pub(crate) fn pack_of(&self, file: &Path) -> Option<&Pack> {
        self.packs.iter().find(|pack| file.starts_with(&pack.home))
    }

    /// A file's path as a recipe would write it, which is the same on every machine.
    pub(crate) fn spell(&self, file: &Path) -> String {
        let (start, root) = match self.pack_of(file) {
            Some(pack) => (format!("{PREFIX}{}/", pack.name), pack.files()),
            None => (String::new(), self.project.clone()),
        };
        let within: PathBuf = file.strip_prefix(root).unwrap_or(file).components().collect();
        start + &within.strip_prefix(".").unwrap_or(&within).to_string_lossy().replace('\\', "/")
    }

    /// Words a problem with the paths that the user wrote, in place of those in the store.
    pub(crate) fn respell(&self, problem: &mut Problem) {
        for pack in &self.packs {
            let stored = format!("{}{MAIN_SEPARATOR}", pack.files().display());
            problem.replace(&stored, &format!("{PREFIX}{}/", pack.name));
        }
    }
}
