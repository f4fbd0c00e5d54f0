//! A recipe's `sprites`: folders in which each image is a clip, named by its path.

use std::collections::BTreeMap;
use std::path::Path;

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::art::{self, IMPORT_KEYS, Treatment};
use super::json::{Fields, Located, Reader};
use super::patterns::Patterns;
use super::resolver::Resolver;
use crate::base::borders::Borders;
use crate::base::code::Code;
use crate::base::maps::{Look, Map};
use crate::base::painted::Paint;
use crate::base::problem::Problem;
use crate::base::settings::Given;
use crate::base::table::Named;
use crate::base::values::{boolean, relative_path, string};
use crate::check::gate::Waiver;
use crate::files::roots::Roots;
use crate::frames::source::{Clip, Excerpt, Filter, Opener, SpriteFacts, SpriteGroup, Tree, in_sprite};

/// Of an entry. It also has [`setting_keys`].
pub(super) const KEYS: &[&str] = &["from", "exclude", "prefix", "sequences", "pairMaps", "settings"];
const CENTRE: [f64; 2] = [0.5, 0.5];

/// What an entry gives all its sprites, and a pattern under its `settings` some.
pub(super) fn setting_keys() -> Vec<&'static str> {
    [IMPORT_KEYS, Given::KEYS, &["filters", "credit", "gate"]].concat()
}

/// An entry of `sprites`, once its files have been found.
pub(super) struct SpriteEntry<'a> {
    pub(super) node: Located<'a>,
    fields: Fields<'a>,
    prefix: String,
    /// Their names have the prefix.
    pub(super) groups: Vec<SpriteGroup>,
}

/// What the keys that apply to a sprite come to.
struct Keys {
    own: Given,
    treatment: Treatment,
    excerpt: Excerpt,
    filters: Vec<Filter>,
    waivers: Vec<Waiver>,
}

impl<'a> SpriteEntry<'a> {
    pub(super) fn find(reader: &mut Reader<'a>, node: Located<'a>, roots: &Roots, opener: &Opener) -> Self {
        let fields = reader.fields(Some(&node), &[KEYS, &setting_keys()].concat());
        let prefix =
            reader.read(fields.get("prefix"), |value| string(value).map(str::to_owned)).unwrap_or_default();
        let exclude = Patterns::read(reader, fields.get("exclude"));
        let all_may_run = fields.get("sequences").and_then(|node| node.value().as_bool());
        let runs = Patterns::read(reader, fields.get("sequences").filter(|_| all_may_run.is_none()));
        let pairs_maps = reader.read(fields.get("pairMaps"), boolean).unwrap_or(true);
        if node.is_object() && fields.get("from").is_none() {
            let problem = Problem::new(Code::MissingKey, "an entry of `sprites` needs `from`");
            reader.report(&node, problem.with_hint(r#"add `"from": "art/ui"`, a folder of images"#));
        }
        let (mut groups, mut problems) = (Vec::new(), Vec::new());
        let locate = |value: &Value| roots.locate(&relative_path(value)?, opener.inputs);
        if let Some((from, root)) = fields.get("from").zip(reader.read(fields.get("from"), locate)) {
            let tree = Tree {
                root: &root,
                is_excluded: &|path| exclude.matches(path),
                may_run: &|path| all_may_run.unwrap_or_else(|| runs.matches(path)),
                pairs_maps,
            };
            groups = tree.sprites(opener, &mut problems);
            problems.into_iter().for_each(|problem| reader.report(from, problem));
            [exclude, runs].iter().for_each(|patterns| patterns.note_unused(reader));
        }
        groups.iter_mut().for_each(|group| group.name.insert_str(0, &prefix));
        SpriteEntry { node, fields, prefix, groups }
    }

    /// One file of each kind of map that is painted for its sprites.
    pub(super) fn companions(&self) -> BTreeMap<Paint, &Path> {
        self.groups.iter().rev().flat_map(SpriteGroup::companions).collect()
    }

    /// A file such as `button_normal.png` may be no map at all, and would otherwise vanish without a word.
    pub(super) fn note_unused_maps(&self, reader: &mut Reader, look: &Look) {
        let is_used = |paint| match paint {
            Paint::Color | Paint::Emissive => true,
            Paint::Normal => look.needs_normals(),
            Paint::Orm => look.has(Map::Orm),
            Paint::Height => look.needs_normals() || look.has(Map::Height),
        };
        for (paint, path) in self.companions().into_iter().filter(|&(paint, _)| !is_used(paint)) {
            let (map, path) = (paint.name(), path.display());
            let message = format!(
                "images such as `{path}` are taken as the {map} maps of other sprites, and are not used"
            );
            let hint = format!(
                "add {} to `maps`; or, if they are sprites, set `pairMaps` to false",
                Value::from(map)
            );
            reader.report(&self.node, Problem::new(Code::UnusedMap, message).with_hint(hint));
        }
    }
}

impl<'a> Resolver<'_, 'a> {
    pub(super) fn sprites(
        &mut self,
        SpriteEntry { node, fields, prefix, groups }: SpriteEntry<'a>,
    ) -> Vec<Clip> {
        let members =
            fields.get("settings").map(|settings| self.reader.members(settings)).unwrap_or_default();
        let rules =
            Vec::from_iter(members.iter().map(|rule| self.reader.fields(Some(rule), &setting_keys())));
        let from =
            fields.get("from").and_then(|from| from.value().as_str().map(str::to_owned)).unwrap_or_default();
        self.entry.clone_from(&from);
        groups.iter().take(1).for_each(|group| self.credit_pack(group.first_path()));
        for (label, own) in
            [(from.as_str(), &fields)].into_iter().chain(members.iter().map(|rule| rule.key).zip(&rules))
        {
            self.keys(own);
            own.get("credit").into_iter().for_each(|credit| self.credits.read(self.reader, label, credit));
        }
        let patterns = Patterns::new(
            self.reader,
            members.iter().map(|rule| (rule.key.to_owned(), rule.clone())).collect(),
        );

        // Sprites that match the same patterns have the same keys.
        let (mut known, mut clips) = (FxHashMap::<Vec<usize>, Keys>::default(), Vec::new());
        for group in groups {
            let mut matching = patterns.matching(&group.members[0].place);
            if group.members.len() > 1 {
                matching.extend(patterns.matching(&group.name[prefix.len()..]));
                matching.sort_unstable();
            }
            let keys = known.entry(matching).or_insert_with_key(|matching| {
                let merged =
                    matching.iter().fold(fields.clone(), |weaker, &rule| rules[rule].clone().over(&weaker));
                // Their problems have been reported above.
                let reported = self.reader.problems.len();
                let keys = self.keys(&merged);
                self.reader.problems.truncate(reported);
                keys
            });
            let (name, mut notes) = (group.name.clone(), Vec::new());
            let clip = self.sprite(&node, group, &prefix, keys, &mut notes);
            notes.into_iter().for_each(|note| self.reader.report(&node, note));
            clips.extend(self.reader.check(&node, clip.map_err(|problem| in_sprite(&name, problem))));
        }
        patterns.note_unused(self.reader);
        clips
    }

    fn keys(&mut self, fields: &Fields<'a>) -> Keys {
        Keys {
            own: self.reader.settings(fields),
            treatment: self.treatment(fields),
            excerpt: self.excerpt(fields),
            filters: self.filters(fields.get("filters"), 0),
            waivers: self.reader.waivers(fields.get("gate")),
        }
    }

    fn sprite(
        &mut self,
        node: &Located,
        group: SpriteGroup,
        prefix: &str,
        keys: &Keys,
        notes: &mut Vec<Problem>,
    ) -> Result<Clip, Problem> {
        let (name, path) = (group.name.clone(), group.first_path().to_owned());
        let (art, mut frame_names, patch) = group.into_art(&keys.excerpt, notes)?;
        frame_names.iter_mut().for_each(|frame| frame.insert_str(0, prefix));
        let has_pivot = art.pivots.is_some() || keys.own.or(self.inherited).pivot.is_some();
        let inherited = self.inherited.or(Given { pivot: Some(CENTRE), ..Given::default() });
        let mut clip = art::clip(&name, node.origin.clone(), art, keys.treatment, keys.own, inherited)?;
        // A nine-patch's own marks beat a `slice` that is meant for the plain images around it.
        if let Some(patch) = patch.filter(|_| keys.own.slice != Some(None)) {
            let resized = |borders: Borders| borders.resized(patch.size, clip.frame_size(0));
            (clip.settings.slice, clip.slice_padding) =
                (Some(resized(patch.slice)), patch.padding.map(resized));
        }
        clip.filters.clone_from(&keys.filters);
        clip.sprite = Some(SpriteFacts { path, frame_names, has_pivot });
        self.check_fit(&clip)?;
        if !keys.waivers.is_empty() {
            self.waivers.insert(name, keys.waivers.clone());
        }
        let own = Given { pivot: Some(clip.settings.pivot), slice: Some(clip.settings.slice), ..keys.own };
        Ok(self.overridden(clip, own, keys.treatment))
    }
}
