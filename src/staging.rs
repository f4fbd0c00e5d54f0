//! Writes files so that a reader sees each one whole, old or new, and a failure leaves the old ones alone.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, SyncSender};
use std::thread::{self, JoinHandle};

use sha2::{Digest, Sha256};
use tempfile::TempDir;

use crate::problem::Problem;

/// Everything temporary has a name that starts with this.
const PREFIX: &str = ".vfxbake";
const MAX_OPEN_FILES: usize = 32;

pub(crate) fn write_failed(path: &Path, error: &io::Error) -> Problem {
    Problem::error("write-failed", format!("cannot write `{}`: {error}", path.display()))
        .with_hint("check that the folder is writable and the disk has room")
}

/// The folder that a file is in. That of a bare name is `.`, as the empty path cannot be opened.
pub(crate) fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// A file that waits to be published.
#[derive(Clone, Debug)]
pub(crate) struct Staged {
    pub(crate) name: String,
    pub(crate) bytes: u64,
    pub(crate) sha256: String,
}

/// A hidden folder inside the destination, so that publishing is only renaming.
pub(crate) struct Staging {
    destination: PathBuf,
    hidden: TempDir,
    /// Waits for each file to reach the disk, so that the threads that compute need not.
    flusher: JoinHandle<io::Result<()>>,
    unflushed: SyncSender<File>,
}

impl Staging {
    pub(crate) fn new(destination: &Path) -> Result<Self, Problem> {
        let destination = destination.to_owned();
        let hidden = fs::create_dir_all(&destination)
            .and_then(|()| tempfile::Builder::new().prefix(PREFIX).tempdir_in(&destination))
            .map_err(|error| write_failed(&destination, &error))?;
        let (unflushed, queue) = mpsc::sync_channel::<File>(MAX_OPEN_FILES);
        let flusher =
            thread::Builder::new().spawn(|| queue.into_iter().try_for_each(|file| file.sync_data()));
        let flusher = flusher.map_err(|error| write_failed(&destination, &error))?;
        Ok(Staging { destination, hidden, flusher, unflushed })
    }

    pub(crate) fn destination(&self) -> &Path {
        &self.destination
    }

    /// A file with no name, on the destination's disk.
    pub(crate) fn scratch_file(&self) -> Result<File, Problem> {
        tempfile::tempfile_in(&self.hidden).map_err(|error| write_failed(&self.destination, &error))
    }

    pub(crate) fn stage(&self, name: &str, content: &[u8]) -> Result<Staged, Problem> {
        let file = File::create_new(self.hidden.path().join(name))
            .and_then(|mut file| file.write_all(content).map(|()| file))
            .map_err(|error| write_failed(&self.destination.join(name), &error))?;
        // If the flusher has stopped, `publish` reports why.
        let _ = self.unflushed.send(file);
        let sha256 = Sha256::digest(content).iter().map(|byte| format!("{byte:02x}")).collect();
        Ok(Staged { name: name.to_owned(), bytes: content.len() as u64, sha256 })
    }

    /// Moves the files into place, in order.
    pub(crate) fn publish(self, files: &[Staged]) -> Result<(), Problem> {
        drop(self.unflushed);
        self.flusher
            .join()
            .expect("flushing does not panic")
            .map_err(|error| write_failed(&self.destination, &error))?;
        let target = |file: &Staged| self.destination.join(&file.name);
        // The one failure that can be foreseen must not leave the set half replaced.
        if let Some(folder) = files.iter().map(target).find(|path| path.is_dir()) {
            return Err(write_failed(&folder, &io::ErrorKind::IsADirectory.into()));
        }
        files.iter().try_for_each(|file| {
            fs::rename(self.hidden.path().join(&file.name), target(file))
                .map_err(|error| write_failed(&target(file), &error))
        })
    }
}

/// Replaces one file.
pub(crate) fn write(path: &Path, content: &[u8]) -> Result<(), Problem> {
    let name = path.file_name().and_then(|name| name.to_str());
    let name = name.ok_or_else(|| write_failed(path, &io::ErrorKind::InvalidFilename.into()))?;
    let staging = Staging::new(folder_of(path))?;
    let staged = staging.stage(name, content)?;
    staging.publish(&[staged])
}
