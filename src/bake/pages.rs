//! The last stage of a bake: each map of each page is put together, encoded and staged.

use rayon::prelude::*;

use super::job::Job;
use super::texture::{PageKey, SharedParts, Stores};
use crate::base::problem::Problem;
use crate::base::table::Named;
use crate::base::workers;
use crate::codec::astc::Footprint;
use crate::files::staging::{Content, Staged};

/// Four 2048 pages.
const MAX_PIXELS_AT_ONCE: usize = 1 << 24;

/// A file to make, and the names of its copies.
pub(super) struct PageFile<'a> {
    pub(super) key: PageKey<'a>,
    pub(super) names: Vec<String>,
}

#[derive(Clone)]
pub(super) struct MadeFile {
    pub(super) copies: Vec<Staged>,
    /// Present if it is ASTC.
    pub(super) footprint: Option<Footprint>,
}

/// Every file, if the cache knows them all. `textures` has the files of each texture.
pub(super) fn recall(job: Job, textures: &[Vec<PageFile>]) -> Option<Vec<Vec<MadeFile>>> {
    let recall_all = |files: &[PageFile]| files.iter().map(|file| file.recall(job).ok_or(())).collect();
    for_each_texture(textures, recall_all).ok()
}

pub(super) fn make(
    job: Job,
    textures: &[Vec<PageFile>],
    stores: Stores,
) -> Result<Vec<Vec<MadeFile>>, Problem> {
    job.progress.start("textures", textures.len());
    for_each_texture(textures, |files| {
        make_texture(job, files, stores).inspect(|_| job.progress.advance("textures", 1, textures.len()))
    })
}

fn for_each_texture<E: Send>(
    textures: &[Vec<PageFile>],
    work: impl Fn(&[PageFile]) -> Result<Vec<MadeFile>, E> + Sync,
) -> Result<Vec<Vec<MadeFile>>, E> {
    let largest = textures.iter().flatten().map(|file| file.key.texture.page.size.area()).max().unwrap_or(1);
    workers::run(textures.iter().map(Vec::as_slice), MAX_PIXELS_AT_ONCE / largest, work)
}

fn make_texture(job: Job, files: &[PageFile], stores: Stores) -> Result<Vec<MadeFile>, Problem> {
    let recalled: Vec<_> = job.progress.time("cache", || files.iter().map(|file| file.recall(job)).collect());
    let missing = files.iter().zip(&recalled).filter(|(_, staged)| staged.is_none());
    let shared = &SharedParts::new(job, &Vec::from_iter(missing.map(|(file, _)| &file.key)), stores)?;
    let staged: Vec<Result<_, Problem>> = (files.par_iter().zip(recalled))
        .map(|(file, staged)| staged.map_or_else(|| file.make(job, shared, stores), Ok))
        .collect();
    staged.into_iter().collect()
}

impl PageFile<'_> {
    /// It reads the content only if the output folder does not already have it.
    fn recall(&self, Job { staging, cache, .. }: Job) -> Option<MadeFile> {
        let mut entry = cache.read(&self.key)?;
        let (content, footprint): (Content, _) = entry.value()?;
        let kept: Option<_> = self.names.iter().map(|name| staging.keep(name, &content)).collect();
        Some(MadeFile {
            copies: kept.or_else(|| staging.stage_copies(&self.names, &entry.bytes()?).ok())?,
            footprint,
        })
    }

    fn make(&self, job: Job, shared: &SharedParts, stores: Stores) -> Result<MadeFile, Problem> {
        let Job { staging, cache, progress } = job;
        let bytes =
            progress.time(self.key.encoding.format().name(), || self.key.encode(cache, shared, stores))?;
        let copies = progress.time("write", || staging.stage_copies(&self.names, &bytes))?;
        let footprint = Footprint::all().find(|footprint| Some(footprint.codec()) == self.key.codec(shared));
        let save = || {
            cache.write(&self.key, |entry| {
                entry.value(&(&copies[0].content, footprint)).and_then(|()| entry.bytes(&bytes))
            })
        };
        progress.time("cache", save);
        Ok(MadeFile { copies, footprint })
    }
}
