//! Runs a bake.
//!
//! ```text
//! frames.rs   clips -> frames -> how each is cut to a cell       cached for each clip
//! blocks.rs   cells -> blocks, for each codec                    cached for each clip
//! pages.rs    layout + cells or blocks -> pages -> staged files  cached for each file
//! ```
//!
//! `atlas.rs` runs those three stages. This file then adds the manifest and the exports, and publishes.

mod atlas;
mod blocks;
mod describe;
mod doubts;
mod frames;
mod job;
mod options;
mod outputs;
mod pages;
mod progress;
mod publish;
mod strict;
mod texture;

use std::fmt;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::time::Duration;

use indexmap::IndexMap;
use rayon::{ThreadPool, ThreadPoolBuilder};

use self::atlas::Atlas;
use self::job::Job;
pub use self::options::BakeOptions;
pub(crate) use self::progress::{Observer, Progress, WAITING};
use crate::base::code::Code;
use crate::base::limits::IMAGE_SIDE;
use crate::base::problem::{Error, Problem, Remarks, Result, count};
use crate::base::raster::{ColorSpace, Image, Size};
use crate::codec::block::Quality;
use crate::codec::format::Format;
use crate::compute::device::{Device, Devices, Maker};
use crate::files::cache::Cache;
use crate::files::staging::{Staged, Staging};
use crate::recipe::Recipe;

const DEFAULT_CACHE_BYTES: u64 = 2 << 30;

/// A backend and its threads. Keep one to bake many recipes.
pub struct Baker {
    options: BakeOptions,
    pub(crate) devices: Devices,
    pub(crate) pool: ThreadPool,
}

impl fmt::Debug for Baker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Baker").field("options", &self.options).finish_non_exhaustive()
    }
}

/// What a bake did.
#[derive(Debug)]
pub struct Bake {
    pub(crate) folder: PathBuf,
    /// The manifest is last.
    pub(crate) files: Vec<Staged>,
    /// Whether each clip came from the cache.
    pub(crate) cached: Vec<bool>,
    frame_count: usize,
    page_sizes: Vec<Size>,
    pub(crate) maker: Maker,
    /// Seconds, summed over threads.
    pub(crate) stages: IndexMap<&'static str, f64>,
    pub(crate) remarks: Remarks,
}

impl Bake {
    /// The manifest, which names every other file.
    pub fn manifest_path(&self) -> PathBuf {
        self.folder.join(&self.files[self.files.len() - 1].name)
    }

    pub(crate) fn summary(&self, time: Duration) -> String {
        let largest =
            self.page_sizes.iter().copied().max_by_key(|size| size.area()).expect("there is a page");
        let bound = if self.page_sizes.iter().all(|&size| size == largest) { "" } else { "up to " };
        format!(
            "Baked {} ({}, {} cached) onto {} of {bound}{largest} in {:.2} s",
            count(self.cached.len(), "clip"),
            count(self.frame_count, "frame"),
            count(self.cached.iter().filter(|&&cached| cached).count(), "clip"),
            count(self.page_sizes.len(), "page"),
            time.as_secs_f64(),
        )
    }

    /// What was doubtful, the recipe's warnings included.
    pub fn warnings(&self) -> &[Problem] {
        self.remarks.warnings()
    }

    /// Advice that does not stop even a strict bake.
    pub fn notes(&self) -> &[Problem] {
        self.remarks.notes()
    }
}

impl Baker {
    /// A GPU is not started until there is work for it.
    ///
    /// # Errors
    /// Fails if the threads cannot be had, or `VFXBAKE_CPU` is wrong.
    pub fn new(options: BakeOptions) -> Result<Baker> {
        let devices = Devices::new(options.backend)?;
        let pool = ThreadPoolBuilder::new()
            .num_threads(options.threads.map_or(0, NonZero::get))
            .build()
            .map_err(|error| {
                Problem::new(Code::NoThreads, format!("cannot start threads: {error}"))
                    .with_hint("ask for fewer")
            })?;
        Ok(Baker { options, devices, pool })
    }

    /// Writes those of the recipe's pages and manifest that differ from the files in the output folder.
    ///
    /// # Errors
    /// On any failure the output folder keeps what it had.
    pub fn bake(&self, recipe: &Recipe) -> Result<Bake> {
        self.bake_observed(recipe, &|_, _, _| {})
    }

    pub(crate) fn cache(&self) -> Cache<'_> {
        Cache::new(self.options.cache.as_deref(), self.options.cache_bytes.unwrap_or(DEFAULT_CACHE_BYTES))
    }

    pub(crate) fn folder<'a>(&'a self, recipe: &'a Recipe) -> &'a Path {
        self.options.out.as_ref().unwrap_or(&recipe.out)
    }

    pub(crate) fn bake_observed(&self, recipe: &Recipe, observer: &Observer) -> Result<Bake> {
        let mut warnings = recipe.remarks.all().to_vec();
        let mut bake = || {
            strictly(self.options.strict, &warnings)?;
            let progress = Progress::new(observer);
            // The wait for the folder is on the caller's thread. On the pool's, it could starve the bake that it waits for.
            let staging = Staging::new(self.folder(recipe), || progress.start(WAITING, 0))?;
            self.pool.install(|| self.run(recipe, staging, progress, &mut warnings))
        };
        bake().map_err(|error| error.after(&warnings))
    }

    fn run(
        &self,
        recipe: &Recipe,
        staging: Staging,
        progress: Progress,
        warnings: &mut Vec<Problem>,
    ) -> Result<Bake> {
        let (strict, folder) = (self.options.strict, self.folder(recipe));
        let cache = self.cache();
        let mut atlas =
            Atlas::new(Job { staging: &staging, cache: &cache, progress: &progress }, recipe, &self.devices)?;
        warnings.append(&mut atlas.warnings);
        warnings.extend(doubts::about(recipe, &atlas));
        strictly(strict, warnings)?;

        let mut files = std::mem::take(&mut atlas.files);
        if let Some(credits) = recipe.credits.to_text() {
            files.push(staging.stage(&outputs::credits_name(recipe), credits.as_bytes())?);
        }
        let mut manifest = describe::manifest(recipe, &atlas, &files);
        for (name, text) in Vec::from_iter(recipe.exports.iter().flat_map(|export| export.files(&manifest))) {
            let staged = staging.stage(&name, text.as_bytes())?;
            manifest.files.insert(name, staged.content.sha256.clone());
            files.push(staged);
        }
        files.push(staging.stage(&recipe.manifest_name(), manifest.to_json().as_bytes())?);
        if strict {
            let expected = recipe.expected(atlas.clips.iter().map(|made| made.clip));
            Error::check(
                progress.time("gate", || strict::failures(manifest, &expected, &files, &staging, &cache)),
            )?;
        }
        warnings.extend(progress.time("write", || publish::publish(recipe, staging, &files))?);
        // Added after the strict check: neither a failed GPU nor an unwritable cache must fail a good bake.
        warnings.extend(self.devices.warning().into_iter().chain(cache.warning()));
        Ok(Bake {
            folder: folder.to_owned(),
            files,
            cached: atlas.clips.iter().map(|made| made.is_cached).collect(),
            frame_count: atlas.clips.iter().map(|made| made.cuts.len()).sum(),
            page_sizes: atlas.layout.pages.iter().map(|page| page.size).collect(),
            maker: atlas.maker,
            stages: progress.into_stages(),
            remarks: Remarks::new(warnings.clone()),
        })
    }

    /// Compresses an image of any size into a whole `.astc` file. `rgba` is its rows, from the top.
    ///
    /// # Errors
    /// Fails if a side is 0 or over 16384, if `rgba` is not `4 * width * height` bytes, or if the GPU fails.
    pub fn encode_astc(
        &self,
        [width, height]: [u32; 2],
        rgba: &[u8],
        space: ColorSpace,
        quality: Quality,
    ) -> Result<Vec<u8>> {
        let size = Size::new(width, height);
        if ![width, height].iter().all(|side| (1..=IMAGE_SIDE).contains(side))
            || rgba.len() != 4 * size.area()
        {
            let message =
                format!("{} bytes are not a {size} RGBA image with sides from 1 to {IMAGE_SIDE}", rgba.len());
            return Err(Problem::new(Code::BadImage, message).into());
        }
        let image = Image::from_bytes(size, rgba);
        Ok(self.compute(|device| Format::Astc.compress(device, &image, space, quality))?)
    }

    /// Runs `work` on the threads and the device.
    pub(crate) fn compute<T: Send>(
        &self,
        work: impl Fn(&Device) -> Result<T, Problem> + Send,
    ) -> Result<T, Problem> {
        self.pool.install(|| self.devices.with(work))
    }
}

/// Fails if warnings count as errors, and there is one.
pub(crate) fn strictly(strict: bool, remarks: &[Problem]) -> Result<(), Problem> {
    if strict && !remarks.iter().all(Problem::is_note) {
        return Err(Problem::new(Code::Strict, "there are warnings, and `--strict` is on")
            .with_hint("fix them, or drop `--strict`"));
    }
    Ok(())
}
