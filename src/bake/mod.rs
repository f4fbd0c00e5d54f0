//! Runs a bake.
//!
//! ```text
//! batches of frames -> cells and their ASTC blocks -> store      many at once
//! layout
//! store -> pages -> files -> staging                             a few at once
//! manifest, then publish
//! ```

mod cells;
mod describe;
mod outputs;
mod pages;
mod progress;

use std::num::NonZero;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use rayon::{ThreadPool, ThreadPoolBuilder};

use self::outputs::Outputs;
pub(crate) use self::progress::{Observer, Progress};
use crate::atlas::{Layout, Store};
use crate::codec::astc::{self, Quality};
use crate::compute::{Backend, Device};
use crate::limits::IMAGE_SIDE;
use crate::problem::{Error, Problem, Result};
use crate::raster::{ColorSpace, Image, Size};
use crate::recipe::Recipe;
use crate::staging::{Staged, Staging};

/// How to bake, as opposed to what.
#[derive(Clone, Debug, Default)]
pub struct BakeOptions {
    backend: Backend,
    threads: Option<NonZero<usize>>,
    out: Option<PathBuf>,
    strict: bool,
}

impl BakeOptions {
    /// Where the shaders run.
    pub fn backend(self, backend: Backend) -> Self {
        BakeOptions { backend, ..self }
    }

    /// How many threads work. 0, the default, is one for each core.
    pub fn threads(self, threads: usize) -> Self {
        BakeOptions { threads: NonZero::new(threads), ..self }
    }

    /// The output folder, in place of the recipe's.
    pub fn out(self, folder: impl Into<PathBuf>) -> Self {
        BakeOptions { out: Some(folder.into()), ..self }
    }

    /// Whether a warning stops the bake before anything is published.
    pub fn strict(self, strict: bool) -> Self {
        BakeOptions { strict, ..self }
    }
}

/// A backend and its threads. Keep one to bake many recipes.
pub struct Baker {
    options: BakeOptions,
    pub(crate) device: Device,
    pub(crate) pool: ThreadPool,
    /// From choosing the backend.
    pub(crate) warnings: Vec<Problem>,
}

/// What a bake did.
#[derive(Debug)]
pub struct Bake {
    pub(crate) folder: PathBuf,
    /// The manifest is last.
    pub(crate) files: Vec<Staged>,
    pub(crate) page_side: u32,
    pub(crate) page_count: usize,
    /// Seconds, summed over threads.
    pub(crate) stages: IndexMap<&'static str, f64>,
    warnings: Vec<Problem>,
}

impl Bake {
    /// The manifest, which names every other file.
    pub fn manifest_path(&self) -> PathBuf {
        self.folder.join(&self.files[self.files.len() - 1].name)
    }

    /// What was doubtful, the recipe's warnings included.
    pub fn warnings(&self) -> &[Problem] {
        &self.warnings
    }
}

impl Baker {
    /// # Errors
    /// Fails if the backend or the threads cannot be had.
    pub fn new(options: BakeOptions) -> Result<Baker> {
        let mut warnings = Vec::new();
        let device = Device::open(options.backend, &mut warnings)?;
        let pool = ThreadPoolBuilder::new()
            .num_threads(options.threads.map_or(0, NonZero::get))
            .build()
            .map_err(|error| {
                Problem::error("no-threads", format!("cannot start threads: {error}"))
                    .with_hint("ask for fewer")
            })?;
        Ok(Baker { options, device, pool, warnings })
    }

    /// Writes the recipe's pages and manifest.
    ///
    /// # Errors
    /// On any failure the output folder keeps what it had.
    pub fn bake(&self, recipe: &Recipe) -> Result<Bake> {
        self.bake_observed(recipe, &|_, _, _| {})
    }

    pub(crate) fn bake_observed(&self, recipe: &Recipe, observer: &Observer) -> Result<Bake> {
        let mut warnings = [recipe.warnings(), &self.warnings].concat();
        let folder = self.options.out.as_ref().unwrap_or(&recipe.out);
        let outcome = self.pool.install(|| self.run(recipe, folder, Progress::new(observer), &mut warnings));
        outcome.map_err(|problem| Error::from(problem).after(&warnings))
    }

    fn run(
        &self,
        recipe: &Recipe,
        folder: &Path,
        progress: Progress,
        warnings: &mut Vec<Problem>,
    ) -> Result<Bake, Problem> {
        self.heed(warnings)?;
        let staging = Staging::new(folder)?;
        let store = Store::new(staging.scratch_file()?);
        let job = Job { recipe, device: &self.device, staging: &staging, store: &store, progress: &progress };
        let cuts = job.make_cells()?;
        let cells: Vec<Vec<_>> = cuts.iter().map(|clip| clip.iter().map(|cut| cut.cell).collect()).collect();
        let layout = progress.time("pack", || Layout::new(&cells, recipe.packing));
        warnings.extend(describe::doubts(recipe, &cuts, &layout));
        self.heed(warnings)?;

        let outputs = Outputs::survey(recipe, folder, layout.pages.len())?;
        let mut files = job.stage_pages(&layout)?;
        let manifest = describe::manifest(recipe, &cuts, &layout, &files).to_json();
        files.push(staging.stage(&outputs::manifest_name(recipe), manifest.as_bytes())?);
        drop(store);
        progress.time("write", || staging.publish(&files))?;
        outputs.remove_stale();
        let (page_side, page_count, stages) = (layout.side, layout.pages.len(), progress.into_stages());
        Ok(Bake {
            folder: folder.to_owned(),
            files,
            page_side,
            page_count,
            stages,
            warnings: warnings.clone(),
        })
    }

    fn heed(&self, warnings: &[Problem]) -> Result<(), Problem> {
        strictly(self.options.strict, warnings)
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
            return Err(Problem::error("bad-image", message).into());
        }
        Ok(self
            .pool
            .install(|| astc::encode_file(&self.device, &Image::from_bytes(size, rgba), space, quality))?)
    }
}

/// Fails if warnings count as errors, and there is one.
pub(crate) fn strictly(strict: bool, warnings: &[Problem]) -> Result<(), Problem> {
    if strict && !warnings.is_empty() {
        return Err(Problem::error("strict", "there are warnings, and `--strict` is on")
            .with_hint("fix them, or drop `--strict`"));
    }
    Ok(())
}

/// What the steps of one bake share.
struct Job<'a> {
    recipe: &'a Recipe,
    device: &'a Device,
    staging: &'a Staging,
    store: &'a Store,
    progress: &'a Progress<'a>,
}
