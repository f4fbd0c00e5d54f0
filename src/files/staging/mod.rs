//! Writes files atomically: a reader sees each file whole, old or new, and a failed write leaves the old ones alone.
//!
//! Files are first staged, which writes them to a hidden folder inside the destination. They are then published, which
//! renames them into place. A file whose content has not changed is not touched.

mod folder_lock;
mod hidden;
mod retry;

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Component, Path, PathBuf};
use std::sync::mpsc::{self, SyncSender};
use std::thread::{self, JoinHandle};

use serde::{Deserialize, Serialize};
use twox_hash::XxHash3_128;

use self::folder_lock::FolderLock;
pub(crate) use self::hidden::own_name;
use self::hidden::{Hidden, IN_USE};
use self::retry::patiently;
use crate::base::code::Code;
use crate::base::problem::Problem;
use crate::base::workers::lock;
use crate::files::digest::Digest;

const MAX_OPEN_FILES: usize = 32;

pub(crate) fn write_failed(path: &Path, error: &io::Error) -> Problem {
    let hint = match error.kind() {
        io::ErrorKind::AlreadyExists | io::ErrorKind::NotADirectory => "a file is where a folder is needed",
        _ => "check that the folder is writable and the disk has room",
    };
    Problem::new(Code::WriteFailed, format!("cannot write `{}`: {error}", path.display())).with_hint(hint)
}

/// A file's parent folder. For a bare file name this is `.`, as the empty path cannot be opened.
pub(crate) fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Whether a path stays inside the folder that it is joined to: it is relative, and has no `..`.
pub(crate) fn is_inside(name: &str) -> bool {
    Path::new(&name.replace('\\', "/"))
        .components()
        .all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
}

/// A file's size and hashes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Content {
    pub(crate) bytes: u64,
    pub(crate) sha256: String,
    /// XXH3, for recognising an unchanged file. It is many times quicker to compute than the SHA-256.
    checksum: u128,
}

impl Content {
    fn of(content: &[u8]) -> Content {
        let (sha256, checksum) = (Digest::of(content).to_string(), XxHash3_128::oneshot(content));
        Content { bytes: content.len() as u64, sha256, checksum }
    }

    /// Whether the file at `path` has this content.
    fn is_in(&self, path: &Path) -> bool {
        // Read in pieces: allocating memory for a whole atlas page costs more than the checksum does.
        let checksum = || {
            let (mut file, mut piece, mut hasher) =
                (File::open(path).ok()?, [0; 1 << 16], XxHash3_128::new());
            while let length @ 1.. = file.read(&mut piece).ok()? {
                hasher.write(&piece[..length]);
            }
            Some(hasher.finish_128())
        };
        path.metadata().is_ok_and(|file| file.is_file() && file.len() == self.bytes)
            && checksum() == Some(self.checksum)
    }
}

/// A file that is ready to be published.
#[derive(Clone, Debug)]
pub(crate) struct Staged {
    pub(crate) name: String,
    pub(crate) content: Content,
    /// False if the destination already has this content, so there is nothing to move.
    pub(crate) is_new: bool,
}

/// A hidden folder inside the destination, so that publishing is only renaming.
pub(crate) struct Staging {
    destination: PathBuf,
    /// The error is why the destination cannot be written. That matters only once there is something new to write.
    hidden: io::Result<Hidden>,
    /// A queue and a thread that sync each staged file to disk, so that the worker threads need not wait for that.
    flusher: Option<(SyncSender<File>, JoinHandle<io::Result<()>>)>,
    /// Declared last, so that the lock is released only after the hidden folder is deleted.
    _lock: Option<FolderLock>,
}

impl Staging {
    /// Waits for any other writer of the folder to finish. That writer may need every thread of a pool, so never call
    /// this on one.
    pub(crate) fn new(destination: &Path, on_wait: impl Fn()) -> Result<Self, Problem> {
        let start = || {
            fs::create_dir_all(destination)?;
            let (folder_lock, hidden) = match FolderLock::take(destination, on_wait) {
                Ok(folder_lock) => (Some(folder_lock), Ok(Hidden::new(destination)?)),
                Err(error)
                    if matches!(
                        error.kind(),
                        io::ErrorKind::PermissionDenied | io::ErrorKind::ReadOnlyFilesystem
                    ) =>
                {
                    (None, Err(error))
                }
                Err(error) => return Err(error),
            };
            let (unflushed, queue) = mpsc::sync_channel::<File>(MAX_OPEN_FILES);
            let flusher =
                thread::Builder::new().spawn(|| queue.into_iter().try_for_each(|file| file.sync_data()))?;
            let (destination, flusher) = (destination.to_owned(), Some((unflushed, flusher)));
            Ok(Staging { destination, hidden, flusher, _lock: folder_lock })
        };
        start().map_err(|error| write_failed(destination, &error))
    }

    pub(crate) fn destination(&self) -> &Path {
        &self.destination
    }

    /// A file with no name, on the destination's disk if that can be written.
    pub(crate) fn scratch_file(&self) -> Result<File, Problem> {
        let file = self
            .hidden
            .as_ref()
            .map_or_else(|_| tempfile::tempfile(), |hidden| tempfile::tempfile_in(&hidden.0));
        file.map_err(|error| write_failed(&self.destination, &error))
    }

    /// A folder that is deleted when it is dropped, and on Ctrl-C. `None` if the destination cannot be written.
    pub(crate) fn scratch_folder(&self) -> Option<tempfile::TempDir> {
        tempfile::tempdir_in(&self.hidden.as_ref().ok()?.0).ok()
    }

    /// Where a new file waits to be published.
    fn waiting(&self, name: &str) -> PathBuf {
        self.hidden.as_ref().expect("a file was staged, so the folder is writable").0.join(name)
    }

    /// Where a file can be read before it is published.
    pub(crate) fn locate(&self, file: &Staged) -> PathBuf {
        if file.is_new { self.waiting(&file.name) } else { self.destination.join(&file.name) }
    }

    /// Returns the file as staged, without writing anything, if the destination already has it with this content.
    pub(crate) fn keep(&self, name: &str, content: &Content) -> Option<Staged> {
        let staged = || Staged { name: name.to_owned(), content: content.clone(), is_new: false };
        content.is_in(&self.destination.join(name)).then(staged)
    }

    pub(crate) fn stage(&self, name: &str, bytes: &[u8]) -> Result<Staged, Problem> {
        self.stage_known(name, bytes, Content::of(bytes))
    }

    pub(crate) fn stage_copies(&self, names: &[String], bytes: &[u8]) -> Result<Vec<Staged>, Problem> {
        let content = Content::of(bytes);
        names.iter().map(|name| self.stage_known(name, bytes, content.clone())).collect()
    }

    fn stage_known(&self, name: &str, bytes: &[u8], content: Content) -> Result<Staged, Problem> {
        if let Some(kept) = self.keep(name, &content) {
            return Ok(kept);
        }
        self.hidden.as_ref().map_err(|error| write_failed(&self.destination.join(name), error))?;
        let file = fs::create_dir_all(folder_of(&self.waiting(name)))
            .and_then(|()| File::create(self.waiting(name)))
            .and_then(|mut file| file.write_all(bytes).map(|()| file))
            .map_err(|error| write_failed(&self.destination.join(name), &error))?;
        // If the flusher has stopped, `publish` reports why.
        let _ = self.flusher.as_ref().map(|(unflushed, _)| unflushed.send(file));
        Ok(Staged { name: name.to_owned(), content, is_new: true })
    }

    /// Does all that may fail before the new files can be moved into place, in this order.
    pub(crate) fn prepare<'a>(
        &mut self,
        files: impl IntoIterator<Item = &'a Staged>,
    ) -> Result<Renames, Problem> {
        let (unflushed, flusher) = self.flusher.take().expect("files are published once");
        drop(unflushed);
        flusher
            .join()
            .expect("flushing does not panic")
            .map_err(|error| write_failed(&self.destination, &error))?;
        let moves: Vec<_> = (files.into_iter().filter(|file| file.is_new))
            .map(|file| (self.waiting(&file.name), self.destination.join(&file.name)))
            .collect();
        // The failures that can be foreseen must not leave the set half replaced.
        for (_, to) in &moves {
            let room = if to.is_dir() {
                Err(io::ErrorKind::IsADirectory.into())
            } else {
                fs::create_dir_all(folder_of(to))
            };
            room.map_err(|error| write_failed(to, &error))?;
        }
        Ok(Renames(moves))
    }
}

/// From where each staged file waits to where it goes.
pub(crate) struct Renames(Vec<(PathBuf, PathBuf)>);

/// Makes them all. Ctrl-C waits for it.
pub(crate) fn publish<'a>(renames: impl IntoIterator<Item = &'a Renames>) -> Result<(), Problem> {
    let _uninterrupted = lock(&IN_USE);
    let mut moves = renames.into_iter().flat_map(|renames| &renames.0);
    moves.try_for_each(|(from, to)| {
        patiently(|| fs::rename(from, to)).map_err(|error| write_failed(to, &error))
    })
}

/// Exits the process, after waiting for any publishing to finish and removing the staging folders and their locks.
pub(crate) fn exit_cleanly(status: i32) -> ! {
    let hidden = lock(&IN_USE);
    for folder in hidden.iter() {
        let _ = fs::remove_dir_all(folder);
        folder_lock::remove(&folder.with_file_name(folder_lock::NAME));
    }
    std::process::exit(status)
}

/// Replaces one file atomically, unless it already has this content.
pub(crate) fn write(path: &Path, content: &[u8]) -> Result<Staged, Problem> {
    rewrite(path, || Ok(content.to_vec()))
}

/// Like [`write()`], but calls `make` for the content while the folder is locked, so that a read-modify-write is safe.
pub(crate) fn rewrite(
    path: &Path,
    make: impl FnOnce() -> Result<Vec<u8>, Problem>,
) -> Result<Staged, Problem> {
    let name = path.file_name().and_then(|name| name.to_str());
    let name = name.ok_or_else(|| write_failed(path, &io::ErrorKind::InvalidFilename.into()))?;
    // Renaming would put a file in place of a pipe or a device.
    if path.exists() && !path.is_file() {
        return Err(write_failed(path, &io::Error::other("it is not a file")));
    }
    let mut staging = Staging::new(folder_of(path), || {})?;
    let staged = staging.stage(name, &make()?)?;
    publish([&staging.prepare([&staged])?]).map(|()| staged)
}
