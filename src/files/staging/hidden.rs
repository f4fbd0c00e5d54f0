//! The folder in which files wait to be published, and how one that a killed bake left is recognised.
//!
//! Its name proves that we made it: `.vfxbake-`, a random number, and a checksum of that number. No user types such a
//! name, and the proof appears together with the folder, so there is no moment at which a kill leaves an unproven one.

use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::{fs, io};

use crate::base::workers::lock;
use crate::files::digest::Digest;
use crate::files::inputs::name_of;

const PREFIX: &str = ".vfxbake-";

/// This process's hidden folders, which are removed on a signal. Publishing holds the mutex while it renames, so that
/// a signal cannot stop it half way.
pub(super) static IN_USE: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// A name for one of our own temporary files, which is the same for the same `seed`.
pub(crate) fn own_name(seed: &str) -> String {
    let number = &Digest::of(seed.as_bytes()).to_string()[..16];
    format!("{PREFIX}{number}{}", checksum(number))
}

fn checksum(number: &str) -> String {
    Digest::of(format!("{PREFIX}{number}").as_bytes()).to_string()[..8].to_owned()
}

fn is_own_name(name: &str) -> bool {
    let parts = name.strip_prefix(PREFIX).and_then(|rest| rest.split_at_checked(16));
    parts.is_some_and(|(number, rest)| rest == checksum(number))
}

/// Dropping it deletes the folder.
pub(super) struct Hidden(pub(super) PathBuf);

impl Hidden {
    /// The caller must hold the lock of `destination`: any other hidden folder there is then litter, and is removed.
    pub(super) fn new(destination: &Path) -> io::Result<Hidden> {
        for entry in destination.read_dir().into_iter().flatten().flatten() {
            if is_own_name(&name_of(&entry.path())) && entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                let _ = fs::remove_dir_all(entry.path());
            }
        }
        let path = destination.join(own_name(&RandomState::new().hash_one(std::process::id()).to_string()));
        let mut in_use = lock(&IN_USE);
        fs::create_dir(&path)?;
        in_use.push(path.clone());
        Ok(Hidden(path))
    }
}

impl Drop for Hidden {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.0);
        lock(&IN_USE).retain(|folder| *folder != self.0);
    }
}
