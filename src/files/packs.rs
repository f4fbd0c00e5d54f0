//! Packs as they lie on disk once they have been fetched. Nothing here uses the network.
//!
//! ```text
//! STORE/SHA256/files/...      what the archive holds
//! STORE/SHA256/digests.json   the SHA-256 of each of those files
//! ```
//!
//! A pack's folder appears by one rename, and is named by the archive's digest, so all projects share it.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Component, Path, PathBuf};

use rayon::prelude::*;

use super::cache::{usual_folder, variable};
use super::digest::Digest;
use super::inputs::{Input, Inputs, Stamp};
use crate::base::code::Code;
use crate::base::problem::{Origin, Problem};

/// Starts a path that is in a pack, as in `pack:kaykit/Knight.glb`.
pub(crate) const PREFIX: &str = "pack:";
pub(crate) const FILES: &str = "files";
pub(crate) const DIGESTS: &str = "digests.json";

/// The SHA-256 of each file, by its path in the pack.
pub(crate) type FileDigests = BTreeMap<PathBuf, String>;

/// The folder that holds every pack.
pub(crate) fn store() -> Result<PathBuf, Problem> {
    let folder = variable("VFXBAKE_PACKS").map(PathBuf::from).or_else(|| Some(usual_folder()?.join("packs")));
    folder.and_then(|folder| std::path::absolute(folder).ok()).ok_or_else(|| {
        Problem::new(Code::BadEnvironment, "there is no home folder to keep packs in")
            .with_hint("set VFXBAKE_PACKS to a folder")
    })
}

/// One of a recipe's `packs`.
#[derive(Clone)]
pub(crate) struct Pack {
    pub(crate) name: String,
    pub(crate) url: String,
    pub(crate) sha256: Digest,
    /// The lines that the credits file gives for it.
    pub(crate) credit: Option<String>,
    pub(crate) origin: Origin,
    /// Its folder in the store, which is there only once it has been fetched.
    pub(crate) home: PathBuf,
}

impl Pack {
    pub(crate) fn files(&self) -> PathBuf {
        self.home.join(FILES)
    }

    pub(crate) fn is_fetched(&self, inputs: &Inputs) -> bool {
        inputs.look(&self.home.join(DIGESTS))
    }

    pub(crate) fn missing(&self) -> Problem {
        let message = format!("the pack `{}` is missing: run `vfxbake fetch`", self.name);
        Problem::new(Code::MissingPack, message)
            .at(&self.origin)
            .with_hint("no other command uses the network")
    }

    fn digests(&self) -> Option<FileDigests> {
        serde_json::from_slice(&fs::read(self.home.join(DIGESTS)).ok()?).ok()
    }

    /// Whether it has been fetched, and still has the archive's files and no others.
    pub(crate) fn is_intact(&self) -> bool {
        let is_same = |(name, digest): (&PathBuf, &String)| {
            let found = File::open(self.files().join(name)).and_then(Digest::of_stream);
            found.is_ok_and(|found| found.to_string() == *digest)
        };
        self.digests()
            .is_some_and(|all| all.len() == count_files(&self.files()) && all.par_iter().all(is_same))
    }

    /// Fails if a recipe has read anything through this pack that is not what its archive holds. A project that pins
    /// the archive's digest has then pinned all that it uses.
    pub(crate) fn check_reads(&self, read: &BTreeMap<PathBuf, Input>) -> Result<(), Problem> {
        let root = self.files();
        let mut own = (read.range(root.clone()..))
            .map_while(|(path, input)| Some((path.strip_prefix(&root).ok()?, input)))
            .peekable();
        let digests = own.peek().and_then(|_| self.digests()).unwrap_or_default();
        for (path, input) in own {
            let refusal = |fault: &str, hint: &str| {
                let message = format!("`{PREFIX}{}/{}` {fault}", self.name, path.display());
                Err(Problem::new(Code::BadPack, message).at(&self.origin).with_hint(hint))
            };
            let Some(path) = without_parents(path) else {
                return refusal(
                    "is outside its pack",
                    "a model or a shader in the pack names it; copy that out",
                );
            };
            let mut listed = digests.range(path.clone()..).take_while(|(name, _)| name.starts_with(&path));
            let is_same = match (&input.stamp, input.digest) {
                (Stamp::File { .. }, Some(digest)) => digests.get(&path) == Some(&digest.to_string()),
                _ => listed.all(|(name, _)| root.join(name).exists()),
            };
            if !is_same {
                return refusal(
                    "has changed since it was unpacked",
                    "`vfxbake fetch` restores it; to edit a pack's file, copy it into the project",
                );
            }
        }
        Ok(())
    }
}

fn count_files(folder: &Path) -> usize {
    let count = |entry: fs::DirEntry| match entry.file_type().is_ok_and(|kind| kind.is_dir()) {
        true => count_files(&entry.path()),
        false => 1,
    };
    folder.read_dir().into_iter().flatten().flatten().map(count).sum()
}

/// A relative path with each `..` worked out. `None` if it leaves the folder that it starts in.
pub(crate) fn without_parents(path: &Path) -> Option<PathBuf> {
    path.components().try_fold(PathBuf::new(), |mut plain, part| match part {
        Component::Normal(name) => Some(plain.join(name)),
        Component::CurDir => Some(plain),
        Component::ParentDir => plain.pop().then_some(plain),
        Component::RootDir | Component::Prefix(_) => None,
    })
}
