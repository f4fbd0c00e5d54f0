//! The clips of a recipe: each one's source, and its settings merged from every place that gives them.

use std::path::{Path, PathBuf};

use indexmap::IndexSet;
use rustc_hash::FxHashSet;

use super::effects::{Compiled, compile_all};
use super::json::{Fields, Node, Reader};
use super::relative_path;
use crate::limits::{CLIP_FRAMES, RECIPE_FRAMES};
use crate::problem::Problem;
use crate::settings::{Given, pair, whole};
use crate::source::{Art, Clip, Source};

/// Each kind of source, with the keys that go with it.
const SOURCES: [(&str, &[&str]); 4] =
    [("effect", &["params", "seed", "inputs"]), ("layers", &["seed"]), ("images", &[]), ("sheet", &["grid"])];

pub(super) fn keys() -> Vec<&'static str> {
    let sources = SOURCES.iter().flat_map(|(kind, own)| [kind].into_iter().chain(*own));
    IndexSet::<&str>::from_iter(sources.chain(Given::KEYS).copied()).into_iter().collect()
}

pub(super) struct Resolver<'r, 'a> {
    pub(super) reader: &'r mut Reader<'a>,
    /// The recipe's.
    pub(super) folder: &'r Path,
    inherited: Given,
    pub(super) compiled: Compiled,
    pub(super) reported: FxHashSet<PathBuf>,
}

pub(super) fn read<'a>(
    reader: &mut Reader<'a>,
    root: &Node,
    clips: Option<&Node<'a>>,
    inherited: Given,
    folder: &Path,
) -> Vec<Clip> {
    let members = clips.map(|clips| reader.members(clips)).unwrap_or_default();
    let (ignored, members): (Vec<_>, Vec<_>) = members.into_iter().partition(Node::is_ignored);
    for node in ignored.iter().filter(|node| node.is_object()) {
        let problem = Problem::warning(
            "ignored-clip",
            format!("`{}` is not baked, as its name starts with `_` or `$`", node.key),
        );
        reader.report(node, problem.with_hint("rename it to bake it"));
    }
    if members.is_empty() && clips.is_none_or(Node::is_object) {
        let problem = Problem::error("missing-key", "the recipe has no clips");
        reader.report(
            clips.unwrap_or(root),
            problem.with_hint(r#"add `"clips": { "bolt": { "effect": "lightning_sword" } }`"#),
        );
    }

    let mut resolver = Resolver {
        reader,
        folder,
        inherited,
        compiled: compile_all(&members, folder),
        reported: FxHashSet::default(),
    };
    let (mut resolved, mut frames) = (Vec::new(), 0);
    for node in &members {
        resolved.extend(resolver.clip(node).inspect(|clip| frames += clip.settings.frames as usize));
        if frames > RECIPE_FRAMES {
            let problem =
                Problem::error("limit", format!("the recipe is over the limit of {RECIPE_FRAMES} frames"));
            resolver.reader.report(node, problem.with_hint("split it into several recipes"));
            break;
        }
    }
    resolved
}

impl<'a> Resolver<'_, 'a> {
    fn clip(&mut self, node: &Node<'a>) -> Option<Clip> {
        let fields = self.reader.fields(Some(node), &keys());
        let own = self.reader.settings(&fields);
        let source = self.source_key(node, &fields)?;
        let given = own.or(self.inherited);
        let (source, settings) = if ["effect", "layers"].contains(&source.key) {
            let effects = self.effects(node.key, source, &fields, given)?;
            let settings = effects.synthesis.settings;
            (Source::Effects(effects), settings)
        } else {
            let path = self.reader.read(Some(source), relative_path)?;
            let art = self.art(source, &self.folder.join(path), &fields)?;
            let frames = self
                .reader
                .check(fields.get("frames").unwrap_or(source), frame_count(own.frames, art.len()))?;
            self.reader.check(source, art.check_sizes(frames, own.frame))?;
            (Source::Art { art, resize: own.frame }, Given { frames: Some(frames), ..given }.or_defaults())
        };
        Some(Clip { name: node.key.to_owned(), origin: node.origin.clone(), source, settings })
    }

    /// The one key that says where the frames come from.
    fn source_key<'f>(&mut self, node: &Node, fields: &'f Fields<'a>) -> Option<&'f Node<'a>> {
        const HINT: &str = "give exactly one of `effect`, `layers`, `images` and `sheet`";
        let source = match SOURCES.iter().filter_map(|(kind, _)| fields.get(kind)).collect::<Vec<_>>()[..] {
            [source] => Ok(source),
            [] if !node.is_object() => return None,
            [] => Err(Problem::error("missing-key", format!("`{}` has no source", node.key))),
            _ => Err(Problem::error("conflicting-keys", format!("`{}` has more than one source", node.key))),
        };
        let source = self.reader.check(node, source.map_err(|problem| problem.with_hint(HINT)))?;
        for stray in keys().into_iter().filter_map(|key| fields.get(key)) {
            let owners: Vec<_> =
                SOURCES.iter().filter(|(_, own)| own.contains(&stray.key)).map(|(kind, _)| *kind).collect();
            if !owners.is_empty() && !owners.contains(&source.key) {
                let message = format!("`{}` goes with `{}`, not with `{}`", stray.key, owners[0], source.key);
                let hint =
                    if source.key == "layers" { "move it into a layer, or remove it" } else { "remove it" };
                self.reader.report(stray, Problem::error("conflicting-keys", message).with_hint(hint));
            }
        }
        Some(source)
    }

    fn art(&mut self, source: &Node, path: &Path, fields: &Fields) -> Option<Art> {
        let mut problems = Vec::new();
        let art = if source.key == "images" {
            Art::images(path, &mut problems)
        } else {
            let missing = Problem::error("missing-key", "a sheet needs a `grid`")
                .with_hint("add `\"grid\": [columns, rows]`");
            let grid = self.reader.check(source, fields.get("grid").ok_or(missing));
            let grid = self.reader.read(grid, |value| pair(value, |count| whole(count, 1..=CLIP_FRAMES)));
            self.reader.check(source, Art::sheet(path, grid.unwrap_or([1, 1]))).filter(|_| grid.is_some())
        };
        problems.into_iter().for_each(|problem| self.reader.report(source, problem));
        art
    }
}

fn frame_count(asked: Option<u32>, available: usize) -> Result<u32, Problem> {
    match asked {
        Some(asked) if asked as usize > available => Err(Problem::error(
            "out-of-range",
            format!("`frames` is {asked}, but the source has {available}"),
        )
        .with_hint(format!("use at most {available}, or remove `frames`"))),
        None if available > CLIP_FRAMES as usize => Err(Problem::error(
            "limit",
            format!("{available} frames are over the limit of {CLIP_FRAMES} for a clip"),
        )
        .with_hint("set `frames`, or split the clip")),
        _ => Ok(asked.unwrap_or(available as u32)),
    }
}
