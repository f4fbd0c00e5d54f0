//! A folder of results, each named by a digest of everything that shaped it.
//!
//! An entry appears by a rename and never changes, so any number of bakes may share the folder. It holds no
//! path, so it can be moved. Whatever cannot be read is a miss.

mod entry;
mod key;
mod recent;

use std::fs::{self, File};
use std::io::{self, BufReader, BufWriter};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, SystemTime};

use serde::Serialize;
use serde::de::DeserializeOwned;

pub(crate) use self::entry::{EntryReader, EntryWriter};
pub(crate) use self::key::Key;
pub(crate) use self::recent::Recent;
use crate::base::code::Code;
use crate::base::problem::Problem;
use crate::files::digest::Digest;
use crate::files::inputs::name_of;

/// Only files that end so are ever removed, whatever else the folder holds.
const FINISHED: &str = ".vfxcache";
const UNFINISHED: &str = ".vfxcache-part";

/// A build system often leaves a variable empty rather than unset.
pub(crate) fn variable(name: &str) -> Option<std::ffi::OsString> {
    std::env::var_os(name).filter(|value| !value.is_empty())
}

/// Where the commands keep the cache, unless a flag says.
pub(crate) fn usual_folder() -> Option<PathBuf> {
    variable("VFXBAKE_CACHE").map(PathBuf::from).or_else(|| Some(dirs::cache_dir()?.join("vfxbake")))
}

fn path_of(folder: &Path, key: Digest) -> PathBuf {
    folder.join(format!("{key}{FINISHED}"))
}

/// One bake's use of the folder.
#[derive(Default)]
pub(crate) struct Cache<'a> {
    /// Without one, nothing is found and nothing is kept.
    folder: Option<&'a Path>,
    max_bytes: u64,
    has_grown: AtomicBool,
    failure: OnceLock<io::Error>,
}

impl<'a> Cache<'a> {
    pub(crate) fn new(folder: Option<&'a Path>, max_bytes: u64) -> Self {
        Cache { folder, max_bytes, has_grown: AtomicBool::new(false), failure: OnceLock::new() }
    }

    pub(crate) fn read(&self, key: &impl Key) -> Option<EntryReader<BufReader<File>>> {
        let (folder, key) = (self.folder?, key.digest());
        let path = path_of(folder, key);
        let file = File::options().read(true).write(true).open(&path).or_else(|_| File::open(&path)).ok()?;
        // An entry's time records its last use. Failing to set it is harmless: a read-only cache still works.
        let _ = file.set_modified(SystemTime::now());
        Some(EntryReader::new(BufReader::new(file), key))
    }

    /// The value that is kept under a key, or else the one that `make` gives, which is then kept.
    pub(crate) fn value<T: Serialize + DeserializeOwned>(
        &self,
        key: &impl Key,
        make: impl FnOnce() -> T,
    ) -> T {
        self.read(key).and_then(|mut entry| entry.value()).unwrap_or_else(|| {
            let value = make();
            self.write(key, |entry| entry.value(&value));
            value
        })
    }

    /// Marks an entry as used, so that it is among the last to be removed.
    pub(crate) fn keep_fresh(&self, key: &impl Key) {
        drop(self.read(key));
    }

    pub(crate) fn write(
        &self,
        key: &impl Key,
        fill: impl FnOnce(&mut EntryWriter<BufWriter<&File>>) -> io::Result<()>,
    ) {
        let Some(folder) = self.folder.filter(|_| self.failure.get().is_none()) else { return };
        let key = key.digest();
        let path = path_of(folder, key);
        let write = || {
            fs::create_dir_all(folder)?;
            // A temporary file is usually private to its owner, and other users may share the cache.
            let part = tempfile::Builder::new()
                .prefix("")
                .suffix(UNFINISHED)
                .make_in(folder, |path| File::create_new(path))?;
            let mut writer = EntryWriter::new(BufWriter::new(part.as_file()), key);
            fill(&mut writer)?;
            writer.finish()?;
            // Windows refuses to replace a file that another bake is reading, and that one will do.
            part.persist(&path)
                .map(drop)
                .or_else(|refusal| if path.is_file() { Ok(()) } else { Err(refusal.error) })
        };
        self.has_grown.store(true, Relaxed);
        if let Err(error) = write() {
            self.failure.get_or_init(|| error);
        }
    }

    /// A cache that cannot be written costs only time.
    pub(crate) fn warning(&self) -> Option<Problem> {
        let (folder, error) = self.folder.zip(self.failure.get())?;
        let message = format!("cannot write to the cache in `{}`: {error}", folder.display());
        Some(
            Problem::new(Code::CacheFailed, message)
                .with_hint("choose another with `--cache`, or use `--no-cache`"),
        )
    }

    /// Removes the entries that have gone unused longest until the rest fit, and what killed bakes left.
    fn trim(&self, folder: &Path) -> io::Result<()> {
        /// A file costs at least a block of the disk.
        const MIN_BYTES: u64 = 4096;
        const ABANDONED_AFTER: Duration = Duration::from_secs(600);
        let mut entries = Vec::new();
        for path in folder.read_dir()?.flatten().map(|entry| entry.path()) {
            let (name, Ok(metadata)) = (name_of(&path), path.metadata()) else { continue };
            let used = metadata.modified()?;
            if name.ends_with(FINISHED) {
                entries.push((used, metadata.len().max(MIN_BYTES), path));
            } else if name.ends_with(UNFINISHED) && used.elapsed().is_ok_and(|age| age > ABANDONED_AFTER) {
                let _ = fs::remove_file(path);
            }
        }
        entries.sort();
        let mut room = self.max_bytes;
        for (_, bytes, path) in entries.into_iter().rev() {
            match room.checked_sub(bytes) {
                Some(left) => room = left,
                // Another bake may have been first.
                None => drop(fs::remove_file(path)),
            }
        }
        Ok(())
    }
}

impl Drop for Cache<'_> {
    fn drop(&mut self) {
        if let Some(folder) = self.folder.filter(|_| self.has_grown.load(Relaxed)) {
            // The next bake that adds to it tries again.
            let _ = self.trim(folder);
        }
    }
}
