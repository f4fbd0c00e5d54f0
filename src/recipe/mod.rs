//! Reads a recipe, and resolves it into clips that are ready to bake. Every problem is reported at once.

mod actions;
mod actors;
mod art;
mod clips;
mod credits;
mod effects;
mod gate;
mod grids;
pub(crate) mod json;
mod likeness;
mod markers;
mod names;
mod output;
mod overrides;
mod packing;
mod packs;
mod patterns;
mod preview;
mod rendering;
mod resolved;
mod resolver;
mod rigs;
mod schema;
mod sprites;
mod takes;
mod targets;
mod variants;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;

use self::credits::Credits;
use self::json::{Fields, Located, Reader};
use self::output::file_stem;
use self::packing::ATLAS_KEYS;
pub(crate) use self::packs::pack_name;
pub use self::resolved::Recipe;
use self::resolved::Target;
use self::resolver::Library;
pub(crate) use self::schema::SCHEMA;
use crate::base::code::Code;
use crate::base::limits::RECIPE_BYTES;
use crate::base::problem::{Problem, Remarks, Result};
use crate::base::settings::Given;
use crate::base::values::{number, relative_path, whole};
use crate::codec::format::Format;
use crate::files::cache::Cache;
use crate::files::inputs::Inputs;
use crate::files::roots::Roots;
use crate::files::text::Text;

/// The recipe of a project's folder.
pub(crate) const DEFAULT_FILE: &str = "vfxbake.json";
const VERSION: u32 = 1;
/// Of the top level. It also has [`OUTPUT_KEYS`] and the clip settings, which a target may replace.
const KEYS: &[&str] =
    &["version", "name", "out", "overrides", "clips", "actors", "sprites", "targets", "packs"];
const OUTPUT_KEYS: &[&str] =
    &["maps", "formats", "exports", "quality", "block", "minPsnr", "zstd", "alpha", "scale", "atlas", "gate"];

impl Recipe {
    /// Reads a recipe file, or the `vfxbake.json` in a folder.
    ///
    /// # Errors
    /// Lists every problem in the recipe, its shaders and the headers of its images.
    pub fn load(path: impl AsRef<Path>) -> Result<Recipe> {
        Recipe::load_tracked(path.as_ref(), &Arc::default(), &Cache::default())
    }

    /// Even if it fails, `inputs` has every path that could mend it.
    pub(crate) fn load_tracked(path: &Path, inputs: &Arc<Inputs>, cache: &Cache) -> Result<Recipe> {
        let file = Recipe::file_at(path);
        let text = Text::read(&file, RECIPE_BYTES, inputs).map_err(|problem| match problem.kind() {
            Code::MissingFile => {
                problem.in_file(&file).with_hint("name a recipe file, or a folder that holds `vfxbake.json`")
            }
            _ => problem.in_file(&file),
        })?;
        let recipe = Recipe::parse(&text, &file, inputs, None, cache)?;
        recipe.check_packs()?;
        recipe.checked()
    }

    pub(crate) fn file_at(path: &Path) -> PathBuf {
        if path.is_dir() { path.join(DEFAULT_FILE) } else { path.to_owned() }
    }

    /// As much as can be read, so its remarks may include errors. With `only`, other clips and the targets are left out.
    pub(crate) fn parse(
        text: &Text,
        file: &Path,
        inputs: &Arc<Inputs>,
        only: Option<&str>,
        cache: &Cache,
    ) -> Result<Recipe> {
        Recipe::parse_with(text, file, inputs, Library::new(only, cache))
    }

    /// One that no file holds, so its paths are from the current folder. It gains the maps that its sprites have.
    pub(crate) fn of_keys(keys: &Value) -> Result<Recipe> {
        let cache = Cache::default();
        let library = Library { adds_painted_maps: true, ..Library::new(None, &cache) };
        Recipe::parse_with(&Text::new("", keys.to_string()), Path::new(""), &Arc::default(), library)?
            .checked()
    }

    fn parse_with(text: &Text, file: &Path, inputs: &Arc<Inputs>, mut library: Library) -> Result<Recipe> {
        let document = json::parse(text)?;
        let (mut reader, root) = Reader::new(text, &document);
        let top = reader.fields(Some(&root), &[KEYS, OUTPUT_KEYS, Given::KEYS].concat());
        reader.read(top.get("version"), version);
        if root.is_object() && top.get("name").is_none() {
            let problem = Problem::new(Code::MissingKey, "the recipe has no `name`");
            reader.report(
                &root,
                problem.with_hint("add `\"name\": \"my_atlas\"`, which names the output files"),
            );
        }
        let targets = reader.targets(top.get("targets"), &[OUTPUT_KEYS, Given::KEYS].concat());
        let roots = reader.roots(file, top.get("packs"));
        let (shared, only) = (reader.problems, library.only);
        let mut read = |top, target| {
            Recipe::read(
                Reader::new(text, &document).0,
                &root,
                &top,
                target,
                (file, &roots, inputs),
                &mut library,
            )
        };
        let mut recipe = read(top.clone(), None);
        for (target, own) in targets.into_iter().filter(|_| only.is_none()) {
            recipe.targets.push(read(own.over(&top), Some(target)));
        }
        recipe.gather_remarks(shared);
        Ok(recipe)
    }

    /// One atlas: the top level's, or a target's.
    fn read<'a>(
        mut reader: Reader<'a>,
        root: &Located,
        top: &Fields<'a>,
        target: Option<Target>,
        (file, roots, inputs): (&Path, &Roots, &Arc<Inputs>),
        library: &mut Library,
    ) -> Recipe {
        let atlas = reader.fields(top.get("atlas"), ATLAS_KEYS);
        let (given, coding) = (reader.settings(top), reader.coding(top));
        let formats = reader.set_of(top.get("formats")).unwrap_or_else(|| Format::DEFAULT.to_vec());
        let look = reader.look(top, &atlas, &formats);
        let compressions =
            coding.compressions(formats.iter().filter_map(|format| format.scheme()), &look.maps);
        let codecs =
            Vec::from_iter(compressions.iter().flat_map(|(compression, _)| compression.candidates()));
        let scale = reader.read(top.get("scale"), |value| number(value, 0.01..=16.0)).unwrap_or(1.0);
        let mut recipe = Recipe {
            file: file.to_owned(),
            name: reader.read(top.get("name"), file_stem).unwrap_or_default(),
            target,
            targets: Vec::new(),
            roots: roots.clone(),
            out: roots
                .project
                .join(reader.read(top.get("out"), relative_path).unwrap_or_else(|| "out".into())),
            look,
            exports: Vec::new(),
            coding,
            scale,
            packing: reader.packing(&atlas, &codecs),
            formats,
            max_pages: reader.read(atlas.get("maxPages"), |value| whole(value, 1..=100_000)).unwrap_or(1)
                as usize,
            settings: given.or_defaults().scaled(scale),
            clips: Vec::new(),
            credits: Credits::default(),
            top_waivers: reader.waivers(top.get("gate")),
            waivers: FxHashMap::default(),
            inputs: Arc::clone(inputs),
            own_remarks: Vec::new(),
            remarks: Remarks::default(),
        };
        recipe.exports = reader.exports(top.get("exports"), &recipe);
        if root.is_object() {
            clips::read(&mut reader, root, top, given, library, &mut recipe);
        }
        if matches!(&recipe.clips[..], [only] if only.settings.tile && only.settings.frames == 1) {
            recipe.packing = recipe.packing.for_lone_tile();
        }
        let about_keys = (recipe.unchecked_limit().map(|warning| (top.get("formats"), warning)).into_iter())
            .chain(recipe.unused_mip_levels().map(|note| (atlas.get("mipLevels"), note)))
            .chain(recipe.export_notes().into_iter().map(|note| (top.get("exports"), note)))
            .chain(recipe.unused_coding().into_iter().map(|(key, note)| (top.get(key), note)));
        for (node, problem) in about_keys.filter_map(|(node, problem)| Some((node?, problem))) {
            reader.report(node, problem);
        }
        reader.problems.extend([recipe.name_clashes(), recipe.grid_problems()].concat());
        reader.problems.iter_mut().for_each(|problem| roots.respell(problem));
        // A pack that is missing has been reported at each use.
        let mut missing = FxHashSet::default();
        reader
            .problems
            .retain(|problem| problem.kind() != Code::MissingPack || missing.insert(problem.to_string()));
        Recipe { own_remarks: reader.problems, ..recipe }
    }
}

fn version(value: &Value) -> Result<(), Problem> {
    match whole(value, 1..=u32::MAX)? {
        VERSION => Ok(()),
        newer => Err(Problem::new(
            Code::NewerVersion,
            format!("the recipe is version {newer}, and this program reads {VERSION}"),
        )
        .with_hint("upgrade vfxbake")),
    }
}
