//! A lock file that lets one process at a time write to a folder. The operating system releases it if its holder dies.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use same_file::Handle;

use super::retry::patiently;

pub(super) const NAME: &str = ".vfxbake-lock";

pub(super) struct FolderLock {
    path: PathBuf,
    _held: Handle,
}

impl FolderLock {
    /// Blocks until the lock is free, calling `on_wait` first if it has to wait.
    pub(super) fn take(folder: &Path, on_wait: impl Fn()) -> io::Result<FolderLock> {
        let path = folder.join(NAME);
        loop {
            let file = patiently(|| {
                File::options().read(true).write(true).create(true).truncate(false).open(&path)
            })?;
            // Any other error is taken to mean a file system without locks. Carry on, as a single bake is still safe.
            if let Err(TryLockError::WouldBlock) = file.try_lock() {
                on_wait();
                file.lock()?;
            }
            // The previous holder deletes the file on release, and another process may have created a new one since.
            // The lock counts only if the path still names the file that was locked.
            let held = Handle::from_file(file)?;
            if Handle::from_path(&path).is_ok_and(|current| current == held) {
                return Ok(FolderLock { path, _held: held });
            }
        }
    }
}

impl Drop for FolderLock {
    fn drop(&mut self) {
        remove(&self.path);
    }
}

/// Our lock file is always empty. One with content is the user's: it serves as a lock, and is left alone.
pub(super) fn remove(path: &Path) {
    if path.symlink_metadata().is_ok_and(|file| file.is_file() && file.len() == 0) {
        let _ = fs::remove_file(path);
    }
}
