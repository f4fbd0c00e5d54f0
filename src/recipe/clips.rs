//! Reads a recipe's clips: finds the source of each, and merges its own settings with those that it inherits.

use std::collections::BTreeSet;

use indexmap::IndexSet;
use rustc_hash::FxHashSet;

use super::effects::{LAYER_KEYS, compile_all};
use super::json::{Fields, Located, Reader};
use super::likeness::ActorEntry;
use super::overrides::{self, Names};
use super::resolved::Recipe;
use super::resolver::{Library, Resolver};
use super::rigs::load_all;
use super::sprites::SpriteEntry;
use super::variants::{self, Variation};
use super::{actors, art};
use crate::atlas::Style;
use crate::base::code::Code;
use crate::base::limits::RECIPE_FRAMES;
use crate::base::maps::Map;
use crate::base::painted::Paint;
use crate::base::problem::Problem;
use crate::base::settings::Given;
use crate::frames::source::{Clip, Opener, Source};

/// Each kind of source, with the lists of keys that go with it.
const SOURCES: [(&str, &[&[&str]]); 4] = [
    ("effect", &[&["params", "seed", "inputs", "simulation"]]),
    ("layers", &[&["seed"]]),
    ("images", &[art::IMAGES_KEYS, art::IMPORT_KEYS]),
    ("sheet", &[art::SHEET_KEYS, art::IMPORT_KEYS]),
];

/// Every key that a clip may have but `variants`, and so those of a variant.
pub(super) fn keys() -> Vec<&'static str> {
    let sources =
        SOURCES.iter().flat_map(|(kind, own)| [kind].into_iter().chain(own.iter().copied().flatten()));
    IndexSet::<&str>::from_iter(sources.chain(Given::KEYS).chain(&["filters", "credit", "gate"]).copied())
        .into_iter()
        .collect()
}

/// What an entry of the recipe is.
enum Kind<'a> {
    Clip,
    Actor(ActorEntry<'a>),
    Sprites(SpriteEntry<'a>),
}

/// Fills in the recipe's clips, credits and waivers from `clips`, `actors` and `sprites`.
pub(super) fn read<'a>(
    reader: &mut Reader<'a>,
    root: &Located,
    top: &Fields<'a>,
    inherited: Given,
    library: &mut Library,
    recipe: &mut Recipe,
) {
    let (inputs, roots) = (&*recipe.inputs, &recipe.roots);
    let only = library.only;
    let lists = ["clips", "actors"].map(|key| top.get(key));
    let (mut clips, mut actors) =
        (reader.baked_members(lists[0]), reader.actor_entries(lists[1], &actors::keys()));
    let (opener, problems) = (Opener::new(inputs), reader.problems.len());
    let folders = top.get("sprites").map(|list| reader.items(list)).unwrap_or_default();
    let is_empty =
        clips.is_empty() && actors.is_empty() && folders.is_empty() && reader.problems.len() == problems;
    if is_empty && lists.into_iter().flatten().all(Located::is_object) {
        let problem = Problem::new(Code::MissingKey, "the recipe has no clips");
        reader.report(
            lists[0].unwrap_or(root),
            problem.with_hint(r#"add `"clips": { "bolt": { "effect": "lightning_sword" } }`"#),
        );
    }

    // The studio previews no sprites, so it need not find them for each preview.
    let find = |node| SpriteEntry::find(reader, node, roots, &opener);
    let sprites = Vec::from_iter(folders.into_iter().filter(|_| only.is_none()).map(find));
    if library.adds_painted_maps {
        let painted = sprites.iter().flat_map(|entry| entry.companions().into_keys()).map(Paint::filtered_as);
        recipe.look.maps =
            Vec::from_iter(BTreeSet::from_iter(painted.chain(recipe.look.maps.iter().copied())));
    }
    sprites.iter().for_each(|entry| entry.note_unused_maps(reader, &recipe.look));

    let sprite_names = sprites.iter().flat_map(|entry| &entry.groups).map(|group| &group.name);
    let clip_names = clips.iter().flat_map(variants::possible_clips);
    let clip_names = Vec::from_iter(
        clip_names.chain(actors.iter().flat_map(actors::possible_clips)).take(2 * RECIPE_FRAMES),
    );
    let names = Names {
        clips: clip_names.iter().chain(sprite_names).map(String::as_str).collect(),
        actors: actors.iter().map(|actor| actor.node.key).collect(),
    };
    let (overrides, strays) = overrides::find(reader, top.get("overrides"), &names, roots, inputs);
    clips.retain(|clip| only.is_none_or(|name| name == clip.key));
    actors.retain(|actor| {
        only.is_none_or(|name| actors::possible_clips(actor).iter().any(|clip| clip == name))
    });
    let nodes = (clips.iter().chain(actors.iter().flat_map(|actor| &actor.lineage)))
        .chain(sprites.iter().map(|entry| &entry.node));
    let load = || (compile_all(nodes, roots, inputs, library.cache), load_all(&actors, roots, inputs));
    let (compiled, models) = library.loaded.get_or_insert_with(load).clone();
    let mut resolver = Resolver {
        overrides,
        reader,
        roots,
        entry: String::new(),
        inputs,
        opener,
        inherited,
        packing: recipe.packing,
        credits: &mut recipe.credits,
        waivers: &mut recipe.waivers,
        compiled,
        models,
        scale: recipe.scale,
        reported: FxHashSet::default(),
        frames: 0,
        pixels: 0,
        work: 0,
    };
    let mut entries = Vec::from_iter(clips.into_iter().map(|node| (node, Kind::Clip)));
    entries.extend(actors.into_iter().map(|entry| (entry.node.clone(), Kind::Actor(entry))));
    entries.extend(sprites.into_iter().map(|entry| (entry.node.clone(), Kind::Sprites(entry))));
    // Keep the order of the file.
    entries.sort_by_key(|(node, _)| node.start());
    let known = resolver.reader.problems.len();
    for (node, kind) in entries {
        let (node, mut made) = (&node, Vec::new());
        resolver.entry = node.key.to_owned();
        match kind {
            Kind::Clip => made = resolver.clips(node),
            Kind::Actor(entry) => made.extend(resolver.actor(&entry).unwrap_or_default()),
            Kind::Sprites(entry) => made = resolver.sprites(entry),
        }
        resolver.reader.check(
            node,
            made.iter_mut()
                .try_for_each(|clip| clip.scale(recipe.scale).map_err(|problem| clip.blame(problem))),
        );
        if recipe.packing.style == Style::Grid || recipe.look.has(Map::Motion) {
            resolver.reader.check(node, made.iter_mut().try_for_each(Clip::even_out));
        }
        let is_within_limits = resolver.count(node, &made).is_some();
        recipe.clips.extend(made);
        if !is_within_limits {
            break;
        }
    }
    resolver.reader.drop_repeats(known);
    if only.is_none() {
        // A clip with an error never claims its overrides, so unclaimed ones are reported only if there is no error.
        let is_sound = !resolver.reader.problems.iter().any(Problem::is_error);
        let strays = if is_sound { strays.with(resolver.overrides) } else { strays };
        resolver.reader.problems.extend(strays.unread(inputs));
    }
}

impl<'a> Resolver<'_, 'a> {
    fn clips(&mut self, entry: &Located<'a>) -> Vec<Clip> {
        let variants = self.reader.variants(entry, &keys());
        let of_entry =
            |clip: Clip| Clip { variant_of: (clip.name != entry.key).then(|| entry.key.to_owned()), ..clip };
        variants.into_iter().filter_map(|variant| self.clip(variant)).map(of_entry).collect()
    }

    fn clip(&mut self, Variation { name, node, fields, seed }: Variation<'a>) -> Option<Clip> {
        let (name, node, filters) = (&name, &node, self.filters(fields.get("filters"), seed));
        let (own, treatment) = (self.reader.settings(&fields), self.treatment(&fields));
        if let Some(credit) = fields.get("credit") {
            self.credits.read(self.reader, name, credit);
        }
        self.waivers.insert(name.to_owned(), self.reader.waivers(fields.get("gate")));
        let source = self.source_key(node, &fields)?;
        let clip = if ["effect", "layers"].contains(&source.key) {
            let effects = self.effects(seed, source, &fields, own.or(self.inherited))?;
            let settings = effects.synthesis.settings;
            Clip::new(name, node.origin.clone(), Source::Effects(effects), settings)
        } else {
            let clip = art::clip(
                name,
                node.origin.clone(),
                self.art(source, &fields)?,
                treatment,
                own,
                self.inherited,
            );
            let takes_whole_grid =
                source.key == "sheet" && own.frames.is_none() && fields.get("select").is_none();
            Clip { takes_whole_grid, ..self.reader.check(fields.get("frames").unwrap_or(source), clip)? }
        };
        let clip = Clip { filters, ..clip };
        self.reader.check(node, self.check_fit(&clip));
        Some(self.overridden(clip, own, treatment))
    }

    /// The clip's one `effect`, `layers`, `images` or `sheet` member. Also reports keys that belong to another source.
    fn source_key<'f>(&mut self, node: &Located, fields: &'f Fields<'a>) -> Option<&'f Located<'a>> {
        const HINT: &str = "give exactly one of `effect`, `layers`, `images` and `sheet`";
        let source = match SOURCES.iter().filter_map(|(kind, _)| fields.get(kind)).collect::<Vec<_>>()[..] {
            [source] => Ok(source),
            [] if !node.is_object() => return None,
            [] => Err(Problem::new(Code::MissingKey, format!("`{}` has no source", node.key))),
            _ => Err(Problem::new(Code::ConflictingKeys, format!("`{}` has more than one source", node.key))),
        };
        let source = self.reader.check(node, source.map_err(|problem| problem.with_hint(HINT)))?;
        for stray in keys().into_iter().filter_map(|key| fields.get(key)) {
            let owners: Vec<_> = SOURCES
                .iter()
                .filter(|(_, own)| own.iter().any(|keys| keys.contains(&stray.key)))
                .map(|(kind, _)| *kind)
                .collect();
            // A filter takes its seed from the clip's.
            let seeds_filters = stray.key == "seed" && fields.get("filters").is_some();
            if !owners.is_empty() && !owners.contains(&source.key) && !seeds_filters {
                let owners = owners.join("` or `");
                let message = format!("`{}` goes with `{owners}`, not with `{}`", stray.key, source.key);
                let fits_layer = source.key == "layers" && LAYER_KEYS.contains(&stray.key);
                let hint = if fits_layer { "move it into a layer, or remove it" } else { "remove it" };
                self.reader.report(stray, Problem::new(Code::ConflictingKeys, message).with_hint(hint));
            }
        }
        Some(source)
    }
}
