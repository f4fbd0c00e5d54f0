//! Brings a pack's archive to this machine and unpacks it into the store. It is the only code that uses the network.

mod archive;
mod download;
mod source;
mod transfer;

use std::fs;
use std::path::Path;

pub(crate) use self::download::Downloader;
pub(crate) use self::source::ArchiveSource;
use crate::base::code::Code;
use crate::base::problem::Problem;
use crate::files::digest::Digest;
use crate::files::packs::store;
use crate::files::staging::{Staging, write_failed};

/// The store, locked against other fetches. Work in progress is in its staging folder, and so goes on any failure.
pub(crate) struct Fetcher<'a> {
    staging: Staging,
    downloader: Downloader<'a>,
}

impl<'a> Fetcher<'a> {
    pub(crate) fn new(downloader: Downloader<'a>, on_wait: impl Fn()) -> Result<Self, Problem> {
        Ok(Fetcher { staging: Staging::new(&store()?, on_wait)?, downloader })
    }

    /// Returns the archive's digest. If that is not the `pinned` one, nothing of it is even opened.
    pub(crate) fn fetch(&self, from: &ArchiveSource, pinned: Option<Digest>) -> Result<Digest, Problem> {
        let (store, mut archive) = (self.staging.destination(), self.staging.scratch_file()?);
        let digest = self.downloader.download(from, &mut archive, store)?;
        if let Some(pinned) = pinned.filter(|&pinned| pinned != digest) {
            let message = format!("the SHA-256 of `{from}` is {digest}, and the recipe pins {pinned}");
            let hint =
                "the file is damaged or has been replaced; change `sha256` only if you trust the new one";
            return Err(Problem::new(Code::WrongDigest, message).with_hint(hint));
        }
        let scratch = self.staging.scratch_folder();
        let scratch =
            scratch.ok_or_else(|| write_failed(store, &std::io::ErrorKind::PermissionDenied.into()))?;
        let [new, old] = ["new", "old"].map(|name| scratch.path().join(name));
        archive::unpack(archive, &new).map_err(|problem| problem.after_words(&format!("in `{from}`, ")))?;
        replace(&store.join(digest.to_string()), &new, &old).map(|()| digest)
    }
}

fn replace(home: &Path, new: &Path, old: &Path) -> Result<(), Problem> {
    let cleared = if home.exists() { fs::rename(home, old) } else { Ok(()) };
    cleared.and_then(|()| fs::rename(new, home)).map_err(|error| write_failed(home, &error))
}
