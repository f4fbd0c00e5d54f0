//! Reads a recipe, and resolves it into clips that are ready to bake. Every problem is reported at once.

mod actions;
mod actors;
mod art;
mod clips;
mod credits;
mod effects;
mod gate;
pub(crate) mod json;
mod overrides;
mod rigs;

use std::collections::BTreeSet;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde_json::Value;

use self::credits::Credits;
use self::json::{Fields, Node, Reader};
use crate::atlas::Packing;
use crate::cache::Cache;
use crate::codec::Format;
use crate::codec::astc::Quality;
use crate::export::Export;
use crate::gate::Waiver;
use crate::inputs::Inputs;
use crate::limits::{PAGE_SIDE, RECIPE_BYTES};
use crate::maps::{Alpha, Look};
use crate::problem::{Error, Problem, Result};
use crate::settings::{Given, Named, Settings, boolean, quoted, string, whole};
use crate::source::Clip;
use crate::text::Text;

pub(crate) const SCHEMA: &str = include_str!("../../manifests/recipe.schema.json");
const VERSION: u32 = 1;
const KEYS: &[&str] = &[
    "version",
    "name",
    "out",
    "maps",
    "formats",
    "exports",
    "quality",
    "alpha",
    "atlas",
    "overrides",
    "gate",
    "clips",
    "actors",
];
const ATLAS_KEYS: &[&str] = &["size", "padding", "trim", "dilate", "mipLevels", "maxPages"];

/// A checked recipe, with its shaders compiled.
pub struct Recipe {
    pub(crate) file: PathBuf,
    pub(crate) name: String,
    pub(crate) out: PathBuf,
    pub(crate) look: Look,
    pub(crate) formats: Vec<Format>,
    pub(crate) exports: Vec<Export>,
    pub(crate) quality: Quality,
    pub(crate) packing: Packing,
    /// More are a warning.
    pub(crate) max_pages: usize,
    /// The top level's.
    pub(crate) settings: Settings,
    pub(crate) clips: Vec<Clip>,
    pub(crate) credits: Credits,
    top_waivers: Vec<Waiver>,
    /// By clip.
    waivers: FxHashMap<String, Vec<Waiver>>,
    pub(crate) inputs: Arc<Inputs>,
    warnings: Vec<Problem>,
}

impl fmt::Debug for Recipe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Recipe").field("file", &self.file).finish_non_exhaustive()
    }
}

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
        let text = Text::read(&file, RECIPE_BYTES, inputs).map_err(|problem| match problem.code() {
            "missing-file" => {
                problem.in_file(&file).with_hint("name a recipe file, or a folder that holds `vfxbake.json`")
            }
            _ => problem.in_file(&file),
        })?;
        Recipe::parse(&text, &file, inputs, None, cache)?.checked()
    }

    pub(crate) fn file_at(path: &Path) -> PathBuf {
        if path.is_dir() { path.join("vfxbake.json") } else { path.to_owned() }
    }

    pub(crate) fn checked(self) -> Result<Recipe> {
        Error::check(self.warnings.clone()).map(|_| self)
    }

    pub(crate) fn manifest_name(&self) -> String {
        format!("{}.json", self.name)
    }

    /// What is doubtful but does not stop a bake.
    pub fn warnings(&self) -> &[Problem] {
        &self.warnings
    }

    /// How cells are compressed, if a format needs them to be.
    pub(crate) fn compression(&self) -> Option<Quality> {
        self.formats.iter().any(|format| format.is_lossy()).then_some(self.quality)
    }

    /// As much as can be read, so its warnings may include errors. With `only`, other clips are left out.
    pub(crate) fn parse(
        text: &Text,
        file: &Path,
        inputs: &Arc<Inputs>,
        only: Option<&str>,
        cache: &Cache,
    ) -> Result<Recipe> {
        let document = json::parse(text)?;
        let (mut reader, root) = Reader::new(text, &document);
        let top = reader.fields(Some(&root), &[KEYS, Given::KEYS].concat());
        reader.read(top.get("version"), version);
        if root.is_object() && top.get("name").is_none() {
            let problem = Problem::error("missing-key", "the recipe has no `name`");
            reader.report(
                &root,
                problem.with_hint("add `\"name\": \"my_atlas\"`, which names the output files"),
            );
        }
        let folder = file.parent().unwrap_or(Path::new(""));
        let atlas = reader.fields(top.get("atlas"), ATLAS_KEYS);
        let given = reader.settings(&top);
        let mut recipe = Recipe {
            file: file.to_owned(),
            name: reader.read(top.get("name"), file_stem).unwrap_or_default(),
            out: folder.join(reader.read(top.get("out"), relative_path).unwrap_or_else(|| "out".into())),
            look: reader.look(&top, &atlas),
            formats: reader.set_of(top.get("formats")).unwrap_or_else(|| Format::DEFAULT.to_vec()),
            exports: Vec::new(),
            quality: reader.read(top.get("quality"), Quality::parse).unwrap_or_default(),
            packing: reader.packing(&atlas),
            max_pages: reader.read(atlas.get("maxPages"), |value| whole(value, 1..=100_000)).unwrap_or(1)
                as usize,
            settings: given.or_defaults(),
            clips: Vec::new(),
            credits: Credits::default(),
            top_waivers: reader.waivers(top.get("gate")),
            waivers: FxHashMap::default(),
            inputs: Arc::clone(inputs),
            warnings: Vec::new(),
        };
        recipe.exports = reader.exports(top.get("exports"), &recipe);
        if root.is_object() {
            clips::read(&mut reader, &root, &top, given, only, cache, &mut recipe);
        }
        recipe.warnings = reader.problems;
        Ok(recipe)
    }
}

impl<'a> Reader<'a> {
    fn settings(&mut self, fields: &Fields) -> Given {
        let mut given = Given::default();
        for key in Given::KEYS {
            self.read(fields.get(key), |value| given.set(key, value));
        }
        given
    }

    /// A list of names, sorted so that its order changes nothing.
    fn set_of<T: Named + Ord>(&mut self, list: Option<&Node<'a>>) -> Option<Vec<T>> {
        let list = list?;
        if list.value() == Value::Array(Vec::new()) {
            self.report(
                list,
                Problem::error("bad-value", "the list is empty")
                    .with_hint("name at least one, or remove the key"),
            );
        }
        let mut set: Vec<T> =
            self.items(list).iter().filter_map(|item| self.read(Some(item), T::parse)).collect();
        set.sort();
        set.dedup();
        Some(set)
    }

    fn look(&mut self, top: &Fields<'a>, atlas: &Fields) -> Look {
        let default = Look::default();
        let alpha = self.read(top.get("alpha"), Alpha::parse).unwrap_or(default.alpha);
        let dilate = self.read(atlas.get("dilate"), |value| whole(value, 0..=256)).unwrap_or(default.dilate);
        let maps = self.set_of(top.get("maps")).unwrap_or(default.maps);
        Look { maps, alpha, dilate: if alpha == Alpha::Straight { dilate } else { 0 } }
    }

    fn exports(&mut self, list: Option<&Node<'a>>, recipe: &Recipe) -> Vec<Export> {
        let items = list.map(|list| self.items(list)).unwrap_or_default();
        let usable = |value: &Value| {
            Export::parse(value)
                .and_then(|export| export.check(&recipe.look.maps, &recipe.formats).map(|()| export))
        };
        Vec::from_iter(BTreeSet::from_iter(items.iter().filter_map(|item| self.read(Some(item), usable))))
    }

    fn packing(&mut self, atlas: &Fields) -> Packing {
        let packing = Packing {
            side: self.read(atlas.get("size"), page_side).flatten(),
            padding: self.read(atlas.get("padding"), |value| whole(value, 0..=256)).unwrap_or(2),
            trim: self.read(atlas.get("trim"), boolean).unwrap_or(false),
            mip_levels: 0,
        };
        let most = (packing.largest_side() / packing.cell_step()).ilog2();
        let hint = format!("a {0}x{0} page is one block at level {most}", packing.largest_side());
        let levels = |value: &Value| whole(value, 0..=most).map_err(|problem| problem.with_hint(hint));
        Packing { mip_levels: self.read(atlas.get("mipLevels"), levels).unwrap_or(0), ..packing }
    }
}

fn version(value: &Value) -> Result<(), Problem> {
    match whole(value, 1..=u32::MAX)? {
        VERSION => Ok(()),
        newer => Err(Problem::error(
            "newer-version",
            format!("the recipe is version {newer}, and this program reads {VERSION}"),
        )
        .with_hint("upgrade vfxbake")),
    }
}

fn page_side(value: &Value) -> Result<Option<u32>, Problem> {
    const HINT: &str = "use \"auto\" or a power of two, such as 2048";
    match value.as_str() {
        Some("auto") => Ok(None),
        _ => match whole(value, 4..=PAGE_SIDE).map_err(|problem| problem.with_hint(HINT))? {
            side if side.is_power_of_two() => Ok(Some(side)),
            side => Err(Problem::error("bad-value", format!("{side} is not a power of two")).with_hint(HINT)),
        },
    }
}

/// A name that every system takes as the start of a file name, and that cannot leave the output folder.
fn file_stem(value: &Value) -> Result<String, Problem> {
    let name = string(value)?;
    let is_forbidden = |c: char| c.is_control() || "/\\:*?\"<>|".contains(c);
    if name.trim().is_empty() || name.len() > 200 || name.starts_with('.') || name.contains(is_forbidden) {
        return Err(Problem::error("bad-name", format!("{} cannot start a file name", quoted(value)))
            .with_hint("use at most 200 bytes, no leading dot, and none of / \\ : * ? \" < > |"));
    }
    let first = name.split('.').next().unwrap_or_default().trim_end().to_uppercase();
    let is_port =
        matches!(first.as_bytes(), [b'C', b'O', b'M', b'1'..=b'9'] | [b'L', b'P', b'T', b'1'..=b'9']);
    if is_port || ["CON", "PRN", "AUX", "NUL"].contains(&first.as_str()) {
        return Err(Problem::error("bad-name", format!("{} is a device's name on Windows", quoted(value)))
            .with_hint("choose another"));
    }
    Ok(name.to_owned())
}

/// Either slash separates folders, so that a recipe means the same on every system.
fn relative_path(value: &Value) -> Result<PathBuf, Problem> {
    match string(value)? {
        "" => {
            Err(Problem::error("bad-value", "the path is empty")
                .with_hint("write a path relative to the recipe"))
        }
        path => Ok(path.replace('\\', "/").into()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::maps::Map;
    use crate::passes::Blend;
    use crate::shader::built_in_effect_ids;

    #[test]
    fn the_schema_lists_what_the_parser_takes() {
        fn names<T: Named>() -> Vec<&'static str> {
            T::NAMES.iter().map(|(name, _)| *name).collect()
        }
        let schema: Value = serde_json::from_str(SCHEMA).unwrap();
        let ids = built_in_effect_ids();
        for (pointer, mut expected) in [
            ("/properties", [KEYS, Given::KEYS].concat()),
            ("/properties/atlas/properties", ATLAS_KEYS.to_vec()),
            ("/definitions/clip/properties", clips::keys()),
            ("/definitions/actor/properties", [actors::KEYS, actions::SETTINGS].concat()),
            ("/definitions/actor/properties/attach/items/properties", rigs::ATTACHMENT_KEYS.to_vec()),
            ("/definitions/action/properties", actions::keys()),
            ("/definitions/layer/properties", effects::LAYER_KEYS.to_vec()),
            ("/definitions/layer/properties/blend/enum", names::<Blend>()),
            ("/definitions/clip/properties/blend/enum", names::<art::Additive>()),
            ("/definitions/credit/properties", credits::FIELDS.map(|(key, _)| key).to_vec()),
            (
                "/definitions/gate/anyOf/1/properties",
                crate::gate::Check::adjustable().map(|(name, _)| name).collect(),
            ),
            ("/properties/maps/items/enum", names::<Map>()),
            ("/properties/formats/items/enum", names::<Format>()),
            ("/properties/exports/items/enum", names::<Export>()),
            ("/definitions/effect/examples", ids.iter().map(String::as_str).collect()),
        ] {
            let mut listed: Vec<&str> = match schema.pointer(pointer).unwrap() {
                Value::Object(members) => members.keys().map(String::as_str).collect(),
                list => list.as_array().unwrap().iter().filter_map(Value::as_str).collect(),
            };
            listed.sort_unstable();
            expected.sort_unstable();
            assert_eq!(listed, expected, "{pointer}");
        }
    }
}
