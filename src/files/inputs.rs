//! Records every path that a recipe read or looked for, for use by lock files, depfiles and `--watch`.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::{self, Metadata};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, Instant, SystemTime};

use rustc_hash::FxHashMap;

use super::digest::Digest;
use super::names::near_match;
use crate::base::code::Code;
use crate::base::problem::Problem;
use crate::base::workers::lock;

/// A path's metadata, or a folder's entries: enough to notice a change without reading any file.
#[derive(Clone, Debug, PartialEq, Eq, Hash, serde::Serialize)]
pub(crate) enum Stamp {
    Absent,
    File { bytes: u64, modified: Option<SystemTime>, changed: [i64; 2] },
    Folder(Vec<PathBuf>),
}

impl Stamp {
    pub(crate) fn of(path: &Path) -> Stamp {
        match fs::metadata(path) {
            Err(_) => Stamp::Absent,
            Ok(metadata) if metadata.is_dir() => Stamp::Folder(entries(path).unwrap_or_default()),
            Ok(file) => {
                Stamp::File { bytes: file.len(), modified: file.modified().ok(), changed: changed(&file) }
            }
        }
    }
}

/// The status change time (ctime), as seconds and nanoseconds. It changes even when a copy preserves the mtime.
#[cfg(unix)]
fn changed(file: &Metadata) -> [i64; 2] {
    use std::os::unix::fs::MetadataExt;
    [file.ctime(), file.ctime_nsec()]
}

#[cfg(not(unix))]
fn changed(_: &Metadata) -> [i64; 2] {
    [0; 2]
}

/// Something in a folder.
pub(crate) struct FolderEntry {
    pub(crate) path: PathBuf,
    /// A link counts as what it leads to.
    pub(crate) is_folder: bool,
}

/// A folder's entries sorted by name, without the files that editors, engines and file managers leave behind.
pub(crate) fn typed_entries(folder: &Path) -> io::Result<Vec<FolderEntry>> {
    let is_litter = |name: &OsString| {
        let name = name.to_string_lossy().to_lowercase();
        name.starts_with(['.', '#'])
            || [".meta", ".import", ".tmp", ".bak", "~"].iter().any(|end| name.ends_with(end))
            || ["thumbs.db", "desktop.ini", "__macosx"].contains(&name.as_str())
    };
    let named =
        Path::new(".").join(folder).read_dir()?.map(|entry| entry.map(|entry| (entry.file_name(), entry)));
    let mut named = named.collect::<io::Result<Vec<_>>>()?;
    named.retain(|(name, _)| !is_litter(name));
    named.sort_by(|(a, _), (b, _)| a.cmp(b));
    let typed = |(name, entry): (OsString, fs::DirEntry)| {
        let path = folder.join(name);
        // The listing has each entry's type, so only a link costs another call to the system.
        let is_folder =
            entry.file_type().is_ok_and(|kind| kind.is_dir() || (kind.is_symlink() && path.is_dir()));
        FolderEntry { path, is_folder }
    };
    Ok(named.into_iter().map(typed).collect())
}

/// The paths of [`typed_entries`].
pub(crate) fn entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    Ok(typed_entries(folder)?.into_iter().map(|entry| entry.path).collect())
}

pub(crate) fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

pub(crate) fn unreadable(path: &Path, error: &io::Error) -> Problem {
    match error.kind() {
        io::ErrorKind::NotFound => {
            let lack = format!("there is no `{}`", path.display());
            match near_match(path) {
                Some((near, difference)) => {
                    let message =
                        format!("{lack}, but there is `{}`, which differs in {difference}", near.display());
                    Problem::new(Code::MissingFile, message)
                        .with_hint("rename the file, or spell the path as it is")
                }
                None => Problem::new(Code::MissingFile, lack)
                    .with_hint("check the name; a path in a recipe is relative to the recipe"),
            }
        }
        _ => Problem::new(Code::UnreadableFile, format!("cannot read `{}`: {error}", path.display()))
            .with_hint("check that it is a file, and that you may read it"),
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Input {
    /// Taken when the path was first looked at.
    pub(crate) stamp: Stamp,
    /// `None` unless the file's content was read.
    pub(crate) digest: Option<Digest>,
}

#[derive(Default)]
pub(crate) struct Inputs(Mutex<FxHashMap<PathBuf, Input>>);

impl Inputs {
    /// Records a path as an input, and returns whether it existed when first looked at. Call this before reading the
    /// file, so that a change during the read is noticed later.
    pub(crate) fn look(&self, path: &Path) -> bool {
        let known = lock(&self.0).get(path).map(|input| input.stamp != Stamp::Absent);
        known.unwrap_or_else(|| {
            // Without the lock, so that other threads need not wait for the disk.
            let first = Input { stamp: Stamp::of(path), digest: None };
            lock(&self.0).entry(path.to_owned()).or_insert(first).stamp != Stamp::Absent
        })
    }

    pub(crate) fn list(&self, folder: &Path) -> Result<Vec<PathBuf>, Problem> {
        Ok(self.list_entries(folder)?.into_iter().map(|entry| entry.path).collect())
    }

    pub(crate) fn list_entries(&self, folder: &Path) -> Result<Vec<FolderEntry>, Problem> {
        self.look(folder);
        typed_entries(folder).map_err(|error| unreadable(folder, &error))
    }

    /// A whole file, and its digest.
    pub(crate) fn read(&self, path: &Path, max_bytes: u64) -> Result<(Vec<u8>, Digest), Problem> {
        self.look(path);
        let mut bytes = Vec::new();
        fs::File::open(path)
            .and_then(|file| file.take(max_bytes + 1).read_to_end(&mut bytes))
            .map_err(|error| unreadable(path, &error))?;
        if bytes.len() as u64 > max_bytes {
            let message = format!("the file is over the limit of {} MiB", max_bytes >> 20);
            return Err(Problem::new(Code::Limit, message).in_file(path));
        }
        let digest = Digest::of(&bytes);
        self.pin(path, digest);
        Ok((bytes, digest))
    }

    /// Records the digest of a file's content. [`Self::look`] must have been called for the path.
    pub(crate) fn pin(&self, path: &Path, digest: Digest) {
        lock(&self.0).get_mut(path).expect("a file is looked at before it is read").digest = Some(digest);
    }

    pub(crate) fn all(&self) -> BTreeMap<PathBuf, Input> {
        lock(&self.0).clone().into_iter().collect()
    }

    pub(crate) fn by_stamp(&self) -> InputFiles {
        let mut files = FxHashMap::<_, Vec<_>>::default();
        for (path, input) in
            lock(&self.0).iter().filter(|(_, input)| matches!(input.stamp, Stamp::File { .. }))
        {
            files.entry(input.stamp.clone()).or_default().push(path.clone());
        }
        InputFiles(files)
    }

    /// Blocks until an input has changed and then stayed the same for one poll, which avoids half-written files.
    ///
    /// It polls because file system events are lost on network drives and container mounts, and when an editor saves by
    /// renaming over a file.
    pub(crate) fn wait_for_change(&self, pause: Duration) {
        let mut last = Vec::new();
        loop {
            let started = Instant::now();
            // The list is fetched on every poll, as another thread may still be adding paths.
            let stamps = self.all().into_iter().map(|(path, input)| (Stamp::of(&path), input.stamp));
            let changed: Vec<_> = stamps.filter(|(now, read)| now != read).collect();
            if !changed.is_empty() && changed == last {
                return;
            }
            last = changed;
            // Sleep at least ten times as long as the scan took, so that polling uses at most a tenth of a core.
            std::thread::sleep(pause.max(10 * started.elapsed()));
        }
    }
}

/// The inputs that are files. They are found by their stamps, as following the links of every one would be slow.
pub(crate) struct InputFiles(FxHashMap<Stamp, Vec<PathBuf>>);

impl InputFiles {
    /// Whether a file is one of them, perhaps through a link.
    pub(crate) fn include(&self, file: &Path) -> bool {
        let is_it = |input: &PathBuf| {
            input.canonicalize().is_ok_and(|real| file.canonicalize().is_ok_and(|own| own == real))
        };
        self.0.get(&Stamp::of(file)).is_some_and(|alike| alike.iter().any(is_it))
    }
}
