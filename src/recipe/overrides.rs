//! Overrides: files and folders that replace the source of the clip or actor that they are named after. An override
//! that cannot be used is skipped with a warning.

use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use serde_json::Value;

use super::art;
use super::art::Treatment;
use super::json::{Located, Reader};
use super::resolver::{Overrides, Resolver};
use crate::base::code::Code;
use crate::base::problem::{Error, Origin, Problem, Result, nearest};
use crate::base::settings::{Given, seed_from_name};
use crate::base::values::relative_path;
use crate::files::inputs::{Inputs, name_of};
use crate::files::names::{composed, folded, stem_of};
use crate::files::roots::Roots;
use crate::frames::effect::{Effect, is_shader, read_shader};
use crate::frames::model::is_model;
use crate::frames::passes::{Layer, Synthesis};
use crate::frames::source::{self, Clip, Companions, Effects, Excerpt, Source, unused_override};

const DEFAULT_FOLDER: &str = "overrides";

/// The most strays whose likely name is looked for, as each costs a comparison with every clip.
const MAX_GUESSES: usize = 20;

/// The names of clips or of actors, by their folded form.
pub(super) struct NameIndex<'a>(IndexMap<String, Vec<&'a str>>);

impl<'a> FromIterator<&'a str> for NameIndex<'a> {
    fn from_iter<I: IntoIterator<Item = &'a str>>(names: I) -> Self {
        let mut index = IndexMap::<_, Vec<_>>::new();
        names.into_iter().for_each(|name| index.entry(folded(name)).or_default().push(name));
        NameIndex(index)
    }
}

impl<'a> NameIndex<'a> {
    /// The name that is spelt so, or else one that differs only in case or Unicode form.
    fn find(&self, stem: &str) -> Option<&'a str> {
        let alike = self.0.get(&folded(stem))?;
        alike.iter().find(|name| composed(name) == composed(stem)).or(alike.first()).copied()
    }

    fn all(&self) -> impl Iterator<Item = &'a str> {
        self.0.values().flatten().copied()
    }
}

/// What an override can be named after.
pub(super) struct Names<'a> {
    pub(super) clips: NameIndex<'a>,
    pub(super) actors: NameIndex<'a>,
}

/// Entries of the override folders that match no clip or actor, each with its warning.
#[derive(Default)]
pub(super) struct Strays(Vec<(PathBuf, Problem)>);

impl Strays {
    /// Adds the overrides that no clip claimed: those for a default action that the actor's model turned out to lack.
    pub(super) fn with(mut self, unclaimed: Overrides) -> Strays {
        for path in std::collections::BTreeSet::from_iter(unclaimed.into_values().flatten()) {
            self.0.push((
                path.clone(),
                stray(&path, "list that action under the actor's `actions`".to_owned()),
            ));
        }
        self
    }

    /// The warnings, except for strays that were read after all, such as the textures of an override model.
    pub(super) fn unread(self, inputs: &Inputs) -> impl Iterator<Item = Problem> {
        let read = if self.0.is_empty() { Default::default() } else { inputs.all() };
        let is_read = move |stray: &Path| {
            read.range(stray.to_owned()..).next().is_some_and(|(path, _)| path.starts_with(stray))
        };
        self.0.into_iter().filter(move |(stray, _)| !is_read(stray)).map(|(_, warning)| warning)
    }
}

/// Scans the override folders. Returns the overrides for each name, and the entries that match no name.
pub(super) fn find<'a>(
    reader: &mut Reader<'a>,
    setting: Option<&Located<'a>>,
    names: &Names,
    roots: &Roots,
    inputs: &Inputs,
) -> (Overrides, Strays) {
    let nodes = reader.one_or_each(setting);
    let (project, unpacked) =
        (&roots.project, |value: &Value| roots.unpacked(&relative_path(value)?, inputs));
    let mut folders: Vec<_> = nodes.iter().filter_map(|node| reader.read(Some(node), unpacked)).collect();
    folders.extend(setting.is_none().then(|| DEFAULT_FOLDER.into()));

    let (mut overrides, mut strays) = (Overrides::default(), Strays::default());
    for folder in folders {
        match inputs.list(&project.join(&folder)) {
            Ok(entries) => {
                for (clip, path) in in_one_folder(entries, names, &mut strays, &mut reader.problems) {
                    overrides.entry(clip.to_owned()).or_default().push(path);
                }
            }
            Err(problem) if problem.kind() == Code::MissingFile && folder == Path::new(DEFAULT_FOLDER) => {}
            Err(problem) => {
                let problem =
                    Problem::new(Code::BadOverride, problem.message()).in_file(&project.join(folder));
                reader.problems.push(problem.with_hint("make it a folder, or take it out of `overrides`"));
            }
        }
    }
    (overrides, strays)
}

/// Pairs each entry of a folder with the clip or actor that it overrides. If two entries compete for one name, neither
/// is used.
fn in_one_folder<'c>(
    entries: Vec<PathBuf>,
    names: &Names<'c>,
    strays: &mut Strays,
    warnings: &mut Vec<Problem>,
) -> Vec<(&'c str, PathBuf)> {
    let stem = |path: &Path| match path.is_dir() {
        true => name_of(path),
        false => stem_of(path),
    };
    let has_models = entries.iter().any(|path| is_model(path));
    let clip_of = |path: &Path| {
        names
            .actors
            .find(&stem(path))
            .filter(|_| is_model(path) || path.is_dir())
            .or_else(|| names.clips.find(&stem(path)))
    };
    let images = Vec::from_iter(entries.iter().filter(|path| source::is_image(path)).cloned());
    let companions = Companions::among(&images).claimed(&images);

    let mut found = IndexMap::<&str, Vec<PathBuf>>::new();
    for path in entries {
        match clip_of(&path) {
            Some(clip) => found.entry(clip).or_default().push(path),
            None if stem(&path).eq_ignore_ascii_case("readme")
                || (has_models && path.extension().is_some_and(|extension| extension == "bin"))
                || companions.contains(&path) => {}
            None => {
                let hint = match (strays.0.len() < MAX_GUESSES)
                    .then(|| nearest(&stem(&path), names.clips.all().chain(names.actors.all())))
                    .flatten()
                {
                    Some(actor) if actor == stem(&path) => "an actor takes a model, or a folder".to_owned(),
                    Some(name) => format!("did you mean `{name}`?"),
                    None => "name it after a clip or an actor, or move it away".to_owned(),
                };
                strays.0.push((path.clone(), stray(&path, hint)));
            }
        }
    }
    let sole = |(name, mut paths): (&'c str, Vec<PathBuf>)| {
        // An actor may have a model, and beside it a folder of textures or of drawn frames.
        let folders = Vec::from_iter(
            paths.extract_if(.., |path| names.actors.find(name) == Some(name) && path.is_dir()),
        );
        if let [first, second, ..] = &paths[..] {
            warnings.push(unused_override(name, &rivals(first, second)));
            paths.clear();
        }
        folders.into_iter().chain(paths).map(move |path| (name, path))
    };
    found.into_iter().flat_map(sole).collect()
}

/// The problem of two files that override the same clip or actor.
pub(super) fn rivals(first: &Path, second: &Path) -> Problem {
    let message = format!("`{}` and `{}` both claim it", name_of(first), name_of(second));
    Problem::new(Code::BadOverride, message).in_file(first).with_hint("keep one")
}

fn stray(path: &Path, hint: String) -> Problem {
    Problem::new(Code::StrayOverride, format!("`{}` is named after no clip", name_of(path)))
        .in_file(path)
        .with_hint(hint)
}

impl Resolver<'_, '_> {
    /// Applies the clip's overrides, lowest priority first. Each keeps the clip before it in `replaced`, as a fallback.
    pub(super) fn overridden(&mut self, mut clip: Clip, own: Given, treatment: Treatment) -> Clip {
        for path in self.overrides.remove(&clip.name).unwrap_or_default() {
            let origin = Origin {
                path: clip.origin.path.clone(),
                file: Some(path.display().to_string()),
                ..Origin::default()
            };
            let mut warnings = Vec::new();
            // The recipe's `frames` was meant for the original source, not for the override.
            let own = Given { frames: None, ..own };
            let made = match is_shader(&path) {
                true => self.effect_in_place_of(&clip, &path, own, &mut warnings),
                false => self.art_in_place_of(&clip, &path, own, treatment, &mut warnings),
            };
            let made = made.map(|made| Clip { filters: clip.filters.clone(), ..made });
            match made.and_then(|made| Ok(self.check_fit(&made).map(|()| made)?)) {
                Ok(made) => {
                    self.reader.problems.extend(warnings.into_iter().map(|warning| warning.at(&origin)));
                    self.credit_pack(&path);
                    let is_alike = |_: &_| made.settings.frames == clip.settings.frames;
                    let (role, sprite) = (clip.role.clone(), clip.sprite.clone().filter(is_alike));
                    let events = clip.events.stretched(clip.settings.frames, made.settings.frames);
                    clip = Clip { origin, role, sprite, events, replaced: Some(Box::new(clip)), ..made };
                }
                Err(error) => {
                    let cause = error.problems().iter().find(|problem| problem.is_error());
                    self.reader
                        .problems
                        .extend(cause.map(|cause| unused_override(&clip.name, cause).at(&origin)));
                }
            }
        }
        clip
    }

    fn effect_in_place_of(
        &self,
        clip: &Clip,
        path: &Path,
        own: Given,
        warnings: &mut Vec<Problem>,
    ) -> Result<Clip> {
        let effect = Effect::shared(&read_shader(path, self.inputs)?)?;
        let inputs = match &clip.source {
            Source::Effects(effects) if effect.summary.samples_inputs => effects.inputs[0].clone(),
            _ => Vec::new(),
        };
        *warnings = Error::check(
            effect
                .warnings
                .iter()
                .cloned()
                .chain(source::check_inputs(&effect, &inputs))
                .chain(effect.check_role(false).err())
                .collect(),
        )?;
        let settings = own.or(self.inherited).or(effect.summary.settings).or_defaults();
        let parameters = effect.arguments([], warnings);
        let layers = vec![Layer::new(effect, parameters, seed_from_name(&clip.name))];
        let synthesis = Synthesis { layers, settings };
        synthesis.work()?;
        let source = Source::Effects(Effects { synthesis, inputs: vec![inputs] });
        Ok(Clip::new(&clip.name, Origin::default(), source, settings))
    }

    fn art_in_place_of(
        &self,
        clip: &Clip,
        path: &Path,
        own: Given,
        treatment: Treatment,
        warnings: &mut Vec<Problem>,
    ) -> Result<Clip> {
        let art = self.opener.images(path, &Excerpt::default(), warnings);
        Error::check(warnings.clone())?;
        let art = art.expect("art is missing only with an error");
        Ok(art::clip(&clip.name, Origin::default(), art, treatment.for_override(), own, self.inherited)?)
    }
}
