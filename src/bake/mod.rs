//! Runs a bake.
//!
//! ```text
//! frames.rs   clips -> frames -> how each is cut to a cell       cached for each clip
//! blocks.rs   cells -> blocks, for each codec                    cached for each clip
//! pages.rs    layout + cells or blocks -> pages -> staged files  cached for each file
//! ```
//!
//! `atlas.rs` runs those three stages. This file does that for each target, adds the manifests and the exports,
//! and publishes them together.

mod atlas;
mod blocks;
mod describe;
mod doubts;
mod folders;
mod frames;
mod job;
pub(crate) mod lone;
mod options;
mod outcome;
mod outputs;
mod pages;
mod progress;
pub(crate) mod provenance;
mod publish;
pub(crate) mod stale;
mod texture;
mod unpublished;

use std::num::NonZero;
use std::path::PathBuf;
use std::{fmt, fs};

use rayon::{ThreadPool, ThreadPoolBuilder};

use self::atlas::Atlas;
use self::job::Job;
pub use self::options::BakeOptions;
pub use self::outcome::Bake;
pub(crate) use self::outcome::{MadeAtlas, MadeTarget, Overdraw};
pub(crate) use self::progress::{Observer, Progress, WAITING};
use self::provenance::{Provenance, ProvenanceKey};
use self::unpublished::Unpublished;
use crate::base::code::Code;
use crate::base::limits::IMAGE_SIDE;
use crate::base::maps::Map;
use crate::base::problem::{Error, Problem, Remarks, Result};
use crate::base::raster::{ColorSpace, Image, Size};
use crate::codec::block::Quality;
use crate::codec::coding::Coding;
use crate::codec::format::Format;
use crate::compute::device::{Device, Devices};
use crate::files::cache::Cache;
use crate::files::staging::Staging;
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

    /// Writes those of the recipe's pages and manifest that differ from the files in the output folder. Each of its
    /// `targets` goes to a folder in that one.
    ///
    /// # Errors
    /// On any failure the output folder keeps what it had.
    pub fn bake(&self, recipe: &Recipe) -> Result<Bake> {
        self.bake_observed(recipe, &|_, _, _| {})
    }

    pub(crate) fn cache(&self) -> Cache<'_> {
        Cache::new(self.options.cache.as_deref(), self.options.cache_bytes.unwrap_or(DEFAULT_CACHE_BYTES))
    }

    /// The recipe's own atlas, or those of the targets that are to be baked.
    pub(crate) fn atlases<'r>(&self, recipe: &'r Recipe) -> Result<Vec<&'r Recipe>, Problem> {
        recipe.atlases(&self.options.targets)
    }

    /// Of one of [`Self::atlases`].
    pub(crate) fn folder(&self, atlas: &Recipe) -> PathBuf {
        atlas.folder(self.options.out.as_deref())
    }

    pub(crate) fn bake_observed(&self, recipe: &Recipe, observer: &Observer) -> Result<Bake> {
        let atlases = self.atlases(recipe)?;
        let folders = Vec::from_iter(atlases.iter().map(|atlas| self.folder(atlas)));
        let new_folders =
            Vec::from_iter(folders.iter().filter(|folder| atlases[0].target.is_some() && !folder.exists()));
        let mut warnings = Recipe::remarks_of(&atlases);
        let mut bake = || {
            strictly(self.options.strict, &warnings)?;
            let progress = Progress::new(observer);
            // The wait for the folder is on the caller's thread. On the pool's, it could starve the bake that it waits for.
            let stagings = folders::stage_in(&folders, || progress.start(WAITING, 0))?;
            self.pool.install(|| self.run(&atlases, stagings, progress, &mut warnings))
        };
        // An empty folder would look like a target that was baked.
        bake()
            .inspect_err(|_| new_folders.iter().for_each(|folder| _ = fs::remove_dir(folder)))
            .map_err(|error| error.after(&warnings))
    }

    fn run(
        &self,
        atlases: &[&Recipe],
        mut stagings: Vec<Staging>,
        progress: Progress,
        warnings: &mut Vec<Problem>,
    ) -> Result<Bake> {
        // Targets share their frames through the cache, so a bake that has none makes one for itself.
        let own_cache = (atlases.len() > 1 && self.options.cache.is_none())
            .then(|| stagings[0].scratch_folder())
            .flatten();
        let cache = own_cache
            .as_ref()
            .map_or_else(|| self.cache(), |folder| Cache::new(Some(folder.path()), u64::MAX));
        let mut found = Vec::new();
        let stage = |(&atlas, staging)| {
            let mut own = Vec::new();
            let made = self.stage(Job { staging, cache: &cache, progress: &progress }, atlas, &mut own);
            found.push((atlas, own));
            made.map_err(|mut error| {
                error.problems_mut().iter_mut().for_each(|problem| *problem = atlas.blame(problem.clone()));
                error
            })
        };
        let made: Result<Vec<MadeAtlas>> = atlases.iter().zip(&stagings).map(stage).collect();
        warnings.extend(Recipe::merge(found));
        let made = made?;
        let each = atlases
            .iter()
            .zip(&mut stagings)
            .zip(&made)
            .map(|((&atlas, staging), made)| (atlas, staging, &made.files[..]));
        warnings.extend(progress.time("write", || publish::publish(each))?);
        // Added after the strict check: neither a failed GPU nor an unwritable cache must fail a good bake.
        warnings.extend(self.devices.warning().into_iter().chain(cache.warning()));
        Ok(Bake { atlases: made, stages: progress.into_stages(), remarks: Remarks::new(warnings.clone()) })
    }

    /// Takes one atlas as far as staged files that may be published.
    fn stage(&self, job: Job, recipe: &Recipe, warnings: &mut Vec<Problem>) -> Result<MadeAtlas> {
        let (Job { staging, progress, .. }, strict) = (job, self.options.strict);
        let mut atlas = Atlas::new(job, recipe, &self.devices)?;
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
        let staged = staging.stage(&recipe.manifest_name(), manifest.to_json().as_bytes())?;
        // A bake that changes nothing should cost next to nothing.
        if staged.is_new || atlas.clips.iter().any(|made| !made.is_cached) {
            let key = ProvenanceKey { manifest: &staged.content.sha256 };
            job.cache.write(&key, |entry| entry.value(&Provenance::of(recipe)));
        }
        files.push(staged);
        let unpublished = Unpublished::new(job, manifest, &files);
        if strict {
            let expected = recipe.expected(atlas.clips.iter().map(|made| made.clip));
            Error::check(progress.time("gate", || unpublished.failures(&expected)))?;
        }
        let target = recipe.target_name().map(|name| MadeTarget {
            name: name.to_owned(),
            frames_rendered: atlas
                .clips
                .iter()
                .filter(|made| !made.is_cached)
                .map(|made| made.cuts.len())
                .sum(),
            gpu_bytes: unpublished.baked.gpu_bytes(),
            download_bytes: progress.time("deflate", || unpublished.download_bytes()),
        });
        drop(unpublished);
        Ok(MadeAtlas {
            folder: staging.destination().to_owned(),
            files,
            cached: atlas.clips.iter().map(|made| (made.clip.name.clone(), made.is_cached)).collect(),
            frame_count: atlas.clips.iter().map(|made| made.cuts.len()).sum(),
            page_sizes: atlas.layout.pages.iter().map(|page| page.size).collect(),
            maker: atlas.maker,
            target,
            overdraw: Overdraw::of(atlas.clips.iter().flat_map(|made| &made.cuts)),
            pixels_per_unit: (recipe.clips.iter().filter(|clip| !clip.is_shadow()))
                .filter_map(|clip| Some((clip.role.as_ref()?.actor.clone(), clip.shot()?.pixels_per_unit)))
                .collect(),
        })
    }

    /// Compresses an image of any size into a whole `.astc` file of 4x4 blocks. `rgba` is its rows, from the top.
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
        let coding = Coding { quality, ..Coding::default() };
        Ok(self
            .compute(|device| {
                lone::compress(device, &image, Map::standing_for(space), Format::Astc, &coding)
            })?
            .0)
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
