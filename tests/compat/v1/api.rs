//! The public Rust API of version 1. It has to compile.

use std::fmt::{Debug, Display};
use std::path::{Path, PathBuf};

use vfxbake::{Backend, Bake, BakeOptions, Baker, ColorSpace, Error, Problem, Quality, Recipe, Severity};

type Encode = fn(&Baker, [u32; 2], &[u8], ColorSpace, Quality) -> Result<Vec<u8>, Error>;

fn shared<T: Debug + Send + Sync + 'static>() {}
fn choice<T: Copy + Debug + Eq + Send + Sync>(_: &[T]) {}
fn failure<T: std::error::Error + Clone + From<Problem> + Send + Sync + 'static>() {}
fn report<T: Clone + Display + PartialEq + serde::Serialize>() {}

const _: fn() = || {
    let _: fn(&Path) -> Result<Recipe, Error> = |path| Recipe::load(path).or_else(|_| Recipe::load("."));
    let _: fn(&Recipe) -> &[Problem] = Recipe::warnings;

    let _: fn(BakeOptions) -> Result<Baker, Error> = Baker::new;
    let _: fn(&Baker, &Recipe) -> Result<Bake, Error> = Baker::bake;
    let _: Encode = Baker::encode_astc;
    let _: fn(&Bake) -> PathBuf = Bake::manifest_path;
    let _: fn(&Bake) -> &[Problem] = Bake::warnings;

    let options = BakeOptions::default().backend(Backend::default()).threads(1usize).strict(true);
    let _: BakeOptions = options.clone().out("out").out(PathBuf::new());
    let _: BakeOptions = options.cache("cache").cache(PathBuf::new()).cache_limit(1u64);

    let _: fn(&Error) -> &[Problem] = Error::problems;
    let _: fn(&Error) -> bool = Error::is_machine_failure;
    let _: fn(&Problem) -> Severity = Problem::severity;
    let _: [fn(&Problem) -> &str; 2] = [Problem::code, Problem::message];
    let _: [fn(&Problem) -> Option<&str>; 3] = [Problem::hint, Problem::path, Problem::file];
    let _: [fn(&Problem) -> Option<u32>; 2] = [Problem::line, Problem::column];

    choice(&[Backend::Auto, Backend::Gpu, Backend::Cpu]);
    choice(&[Quality::Fast, Quality::Balanced, Quality::default()]);
    choice(&[ColorSpace::Srgb, ColorSpace::Linear]);
    choice(&[Severity::Warning, Severity::Error]);
    let _ = [shared::<Recipe>, shared::<Baker>, shared::<Bake>, shared::<BakeOptions>, shared::<Problem>];
    let _ = (failure::<Error>, report::<Problem>);
};
