//! The flags that several commands share.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::bake::{BakeOptions, Baker};
use crate::base::code::Code;
use crate::base::problem::{Problem, Result};
use crate::base::raster::Image;
use crate::base::table::Named;
use crate::codec::png;
use crate::compute::device::Backend;
use crate::files::cache::{usual_folder, variable};
use crate::files::roots::Roots;
use crate::files::{packs, staging};
use crate::recipe::{DEFAULT_FILE, Recipe};

/// A public type does not derive clap's trait, which would make clap's version part of the API.
pub(super) fn one_of<T: Named + Send + Sync>() -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(T::NAMES.iter().map(|(name, _)| name))
        .map(|name| T::named(&name).expect("it is listed"))
}

#[derive(Args)]
pub(super) struct RecipePath {
    /// A recipe file, or a folder that holds vfxbake.json
    #[arg(value_name = "RECIPE", default_value = ".")]
    pub(super) path: PathBuf,
}

/// A recipe, and where it bakes to.
#[derive(Args)]
pub(super) struct Project {
    #[command(flatten)]
    pub(super) recipe: RecipePath,
    /// The output folder, in place of the recipe's
    #[arg(long, value_name = "DIR")]
    pub(super) out: Option<PathBuf>,
    /// Only this one of the recipe's targets; repeat it for more
    #[arg(long = "target", value_name = "NAME", value_delimiter = ',')]
    pub(super) targets: Vec<String>,
}

#[derive(Args)]
pub(super) struct Threads {
    /// How many threads work [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl Threads {
    fn options(&self) -> BakeOptions {
        BakeOptions::default().threads(self.threads.map_or(0, usize::from))
    }

    pub(super) fn install<T: Send>(&self, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
        Baker::new(self.options())?.pool.install(work)
    }
}

/// The flags of every command that runs shaders.
#[derive(Args)]
pub(super) struct Machine {
    /// Where the shaders run: auto takes a hardware GPU, else the CPU; gpu takes a software adapter too
    #[arg(long, value_parser = one_of::<Backend>(), default_value = "auto")]
    backend: Backend,
    #[command(flatten)]
    threads: Threads,
}

impl Machine {
    pub(super) fn options(&self) -> BakeOptions {
        self.threads.options().backend(self.backend)
    }
}

/// The flags of every command that bakes.
#[derive(Args)]
pub(super) struct Baking {
    #[command(flatten)]
    project: Project,
    #[command(flatten)]
    caching: Caching,
}

/// Where a bake runs, and what it keeps for the next.
#[derive(Args)]
pub(super) struct Caching {
    #[command(flatten)]
    cache: CacheFlags,
    #[command(flatten)]
    machine: Machine,
}

#[derive(Args)]
pub(super) struct CacheFlags {
    /// Where frames, blocks and pages are kept [default: VFXBAKE_CACHE, else the user's cache folder]
    #[arg(long, value_name = "DIR")]
    cache: Option<PathBuf>,
    /// The most that the cache holds [default: VFXBAKE_CACHE_LIMIT, else 2048]
    #[arg(long, value_name = "MIB")]
    cache_limit: Option<u32>,
    /// Neither read nor write the cache
    #[arg(long)]
    no_cache: bool,
}

impl Baking {
    pub(super) fn recipe(&self) -> &Path {
        &self.project.recipe.path
    }

    pub(super) fn options(&self) -> Result<BakeOptions, Problem> {
        let mut options = self.caching.options()?;
        options.targets.clone_from(&self.project.targets);
        if let Some(folder) = &self.project.out {
            options = options.out(folder);
        }
        Ok(options)
    }
}

impl Caching {
    pub(super) fn options(&self) -> Result<BakeOptions, Problem> {
        self.cache.apply(self.machine.options())
    }
}

impl CacheFlags {
    pub(super) fn apply(&self, mut options: BakeOptions) -> Result<BakeOptions, Problem> {
        if let Some(folder) = self.cache.clone().or_else(usual_folder).filter(|_| !self.no_cache) {
            options = options.cache(folder);
        }
        if let Some(mebibytes) = self.cache_limit()? {
            options = options.cache_limit(u64::from(mebibytes) << 20);
        }
        Ok(options)
    }

    fn cache_limit(&self) -> Result<Option<u32>, Problem> {
        let parse = |text: OsString| {
            text.to_string_lossy().parse().map_err(|_| {
                Problem::new(Code::BadEnvironment, format!("VFXBAKE_CACHE_LIMIT is `{}`", text.display()))
                    .with_hint("use a whole number of MiB")
            })
        };
        self.cache_limit.map(Ok).or_else(|| variable("VFXBAKE_CACHE_LIMIT").map(parse)).transpose()
    }
}

#[derive(Clone)]
pub(super) struct SheetFile(PathBuf);

impl SheetFile {
    pub(super) fn parse(text: &str) -> Result<SheetFile, &'static str> {
        text.to_lowercase().ends_with(".png").then(|| SheetFile(text.into())).ok_or("it must end in `.png`")
    }

    pub(super) fn write(
        &self,
        picture: &Image,
        in_use: impl IntoIterator<Item = PathBuf>,
    ) -> Result<(), Problem> {
        refuse_clash(&self.0, in_use)?;
        staging::write(&self.0, &png::encode(picture)).map(drop)
    }
}

/// Fails if the file that a command is to write is one that is in use.
pub(super) fn refuse_clash(out: &Path, inputs: impl IntoIterator<Item = PathBuf>) -> Result<(), Problem> {
    if inputs.into_iter().any(|input| same_file::is_same_file(input, out).unwrap_or(false)) {
        let problem = Problem::new(
            Code::OutputClash,
            format!("`{}` is an input, or a file of the atlas", out.display()),
        );
        return Err(problem.with_hint("choose another file to write"));
    }
    Ok(())
}

/// For a command that takes paths and no recipe. If one is in a pack, the recipe in the current folder says where that is.
pub(super) fn roots_for<'a>(paths: impl IntoIterator<Item = &'a PathBuf>) -> Result<Roots> {
    let names_a_pack = paths.into_iter().any(|path| path.to_string_lossy().starts_with(packs::PREFIX));
    let recipe = Path::new(DEFAULT_FILE);
    if names_a_pack && recipe.exists() { Recipe::roots_of(recipe) } else { Ok(Roots::default()) }
}
