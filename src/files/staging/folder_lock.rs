//! Lets one process at a time write to a folder. The system ends the lock when its holder dies.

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
    pub(super) fn take(folder: &Path, on_wait: impl Fn()) -> io::Result<FolderLock> {
        let path = folder.join(NAME);
        loop {
            let file = patiently(|| {
                File::options().read(true).write(true).create(true).truncate(false).open(&path)
            })?;
            // Any other failure is a file system without locks, where a lone bake still works.
            if let Err(TryLockError::WouldBlock) = file.try_lock() {
                on_wait();
                file.lock()?;
            }
            // The last holder removed the file, and whoever came since has made another.
            let held = Handle::from_file(file)?;
            if Handle::from_path(&path).is_ok_and(|current| current == held) {
                return Ok(FolderLock { path, _held: held });
            }
        }
    }
}

impl Drop for FolderLock {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}
