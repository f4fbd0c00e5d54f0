//! Builds an actor's rig: its model or an override of it, with hidden nodes, attachments and animations.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::{Affine3A, EulerRot, Quat, Vec3};
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use serde_json::Value;

use super::json::{Fields, Located};
use super::likeness::ActorEntry;
use super::overrides::rivals;
use super::resolver::{Models, Resolver};
use super::takes::{Repertoire, check_bones};
use crate::base::code::Code;
use crate::base::limits::MODEL_TRIANGLES;
use crate::base::problem::{Problem, choices};
use crate::base::values::{expected, number, one_or_more, relative_path, string};
use crate::files::inputs::Inputs;
use crate::files::roots::Roots;
use crate::frames::actor::{Attachment, Rig, like_bone};
use crate::frames::model::{Model, Purpose, is_model, over_limit};
use crate::frames::source::unused_override;

pub(super) const ATTACHMENT_KEYS: &[&str] = &["model", "to", "offset", "rotationDeg", "scale"];

/// The model files at `path`: the file itself, or those directly in the folder.
pub(super) fn models_at(path: &Path, inputs: &Inputs) -> Vec<PathBuf> {
    let files = if path.is_dir() { inputs.list(path).unwrap_or_default() } else { vec![path.to_owned()] };
    files.into_iter().filter(|file| is_model(file)).collect()
}

/// What an item of `animations` stands for.
fn animation_files(path: &Path, inputs: &Inputs) -> Vec<PathBuf> {
    if path.is_dir() { models_at(path, inputs) } else { vec![path.to_owned()] }
}

/// Loads every model that the actors name, with attachments and animations, once each and in parallel.
pub(super) fn load_all(actors: &[ActorEntry], roots: &Roots, inputs: &Inputs) -> Models {
    let locate = |path: &Value| roots.locate(&relative_path(path).ok()?, inputs).ok();
    let mut wanted = FxHashSet::default();
    for ActorEntry { fields, .. } in actors {
        let held = fields.get("attach").into_iter().flat_map(|list| list.all_named("model"));
        let drawn = fields.get("model").map(Located::value).into_iter().chain(held);
        wanted.extend(drawn.filter_map(|path| Some((locate(&path)?, Purpose::Draw))));
        let lent = fields
            .get("animations")
            .and_then(|list| one_or_more(&list.value(), |path| Ok(locate(path))).ok());
        let lent = lent.into_iter().flatten().flatten().flat_map(|path| animation_files(&path, inputs));
        wanted.extend(lent.map(|file| (file, Purpose::Animate)));
    }
    let load = |key: (PathBuf, Purpose)| (key.clone(), Model::load(&key.0, key.1, inputs).map(Arc::new));
    wanted.into_par_iter().map(load).collect()
}

/// All that an actor is posed with.
pub(super) struct Performer {
    pub(super) rig: Arc<Rig>,
    pub(super) takes: Repertoire,
    pub(super) bodies: Bodies,
}

/// The model that is rendered for an actor, and how it relates to the one that the recipe names.
pub(super) struct Bodies {
    /// The model that the recipe names, or the override if it names none. The recipe's node and animation names may
    /// exist only in this model.
    pub(super) own: Arc<Model>,
    drawn: Arc<Model>,
    pub(super) override_file: Option<PathBuf>,
    /// The height of `drawn` divided by the height of `own`. It is 1 without an override.
    pub(super) growth: f32,
    /// The animations and bones that an override lacks, as phrases for a warning.
    pub(super) gaps: Vec<String>,
}

impl Bodies {
    pub(super) fn have_node(&self, name: &str) -> bool {
        [&self.own, &self.drawn].iter().any(|model| model.node_names().contains(&name))
    }

    /// The drawn model's node for a name, and what keeps a thing on it at its size against the body. If an override has
    /// no bone of that name, a similar one is used; failing that, the lack is added to `gaps`.
    pub(super) fn bone(&mut self, name: &str) -> Result<Option<(usize, Affine3A)>, Problem> {
        let nodes = self.drawn.node_names();
        let [old, new] =
            [&self.own.node_names(), &nodes].map(|nodes| nodes.iter().position(|node| *node == name));
        let Some(old) = old else {
            return new
                .map(|bone| Some((bone, Affine3A::IDENTITY)))
                .ok_or_else(|| unknown("bone", name, &nodes));
        };
        let Some(bone) = new.or_else(|| like_bone(&nodes, name)) else {
            self.gaps.push(format!("no bone like `{name}`"));
            return Ok(None);
        };
        let unit = |model: &Model, node: usize| model.pose(None).nodes[node].matrix3.y_axis.length();
        let resize = Some(self.growth * unit(&self.own, old) / unit(&self.drawn, bone))
            .filter(|factor| factor.is_normal());
        Ok(Some((bone, Affine3A::from_scale(Vec3::splat(resize.unwrap_or(1.0))))))
    }
}

/// The error for a node, bone or animation that a model lacks. `real` are the names that it does have.
pub(super) fn unknown(what: &str, name: &str, real: &[&str]) -> Problem {
    let hint = if real.is_empty() { "it has none".to_owned() } else { choices(name, real) };
    Problem::new(Code::UnknownName, format!("the model has no {what} `{name}`")).with_hint(hint)
}

pub(super) fn vector(value: &Value, limit: f64) -> Result<Vec3, Problem> {
    let Some([x, y, z]) = value.as_array().map(Vec::as_slice) else {
        return Err(expected("a list of three numbers", value));
    };
    let [x, y, z] = [x, y, z].map(|part| number(part, -limit..=limit).map(|part| part as f32));
    Ok(Vec3::new(x?, y?, z?))
}

impl<'a> Resolver<'_, 'a> {
    fn model(&mut self, node: &Located) -> Option<Arc<Model>> {
        let path = self.locate(node)?;
        self.reader.check(node, self.models[&(path, Purpose::Draw)].clone())
    }

    /// The files of an actor's `animations` that can move its body. `None` if one has an error.
    fn lent(&mut self, list: Option<&Located<'a>>, bodies: &Bodies) -> Option<Vec<(PathBuf, Arc<Model>)>> {
        let (mut lent, known) = (Vec::new(), self.reader.problems.len());
        for item in self.reader.one_or_each(list) {
            let Some(path) = self.locate(&item) else { continue };
            let files = animation_files(&path, self.inputs);
            if files.is_empty() {
                let problem =
                    Problem::new(Code::MissingFile, format!("`{}` has no glTF file", path.display()));
                self.reader
                    .report(&item, problem.with_hint("name a `.glb` or `.gltf` file, or a folder of them"));
            }
            for path in files {
                // A file that has appeared since the folder was first listed is left for the next bake.
                let loaded = self.models.get(&(path.clone(), Purpose::Animate)).cloned();
                let Some(file) = loaded.and_then(|loaded| self.reader.check(&item, loaded)) else { continue };
                self.reader.check(
                    &item,
                    check_bones(&path, &file, &bodies.own)
                        .map_err(|problem| problem.after_words(&format!("for `{}`, ", self.entry))),
                );
                // An override with another skeleton plays its own animations.
                if bodies.override_file.is_none() || check_bones(&path, &file, &bodies.drawn).is_ok() {
                    lent.push((path, file));
                }
            }
        }
        (!self.reader.problems[known..].iter().any(Problem::is_error)).then_some(lent)
    }

    /// The path and the model of the actor's highest-priority override that loads.
    fn model_override(&mut self, actor: &Located) -> Option<(PathBuf, Arc<Model>)> {
        let mut found = None;
        for path in self.overrides.get(actor.key)? {
            let loaded = match &models_at(path, self.inputs)[..] {
                [] => continue,
                [file] => {
                    Model::load(file, Purpose::Draw, self.inputs).map(|model| (file.clone(), Arc::new(model)))
                }
                [first, second, ..] => Err(rivals(first, second)),
            };
            found = self
                .reader
                .check(actor, loaded.map_err(|cause| unused_override(actor.key, &cause)))
                .or(found);
        }
        found.inspect(|(file, _)| self.credit_pack(file))
    }

    /// `None` if there is no model, or it cannot be used.
    pub(super) fn performer(&mut self, actor: &Located, fields: &Fields<'a>) -> Option<Performer> {
        let own = fields.get("model").map(|path| self.model(path));
        let (override_file, replacement) = self.model_override(actor).unzip();
        let own = own.unwrap_or_else(|| replacement.clone())?;
        let body = replacement.unwrap_or_else(|| Arc::clone(&own));
        let growth = Some(body.size().y / own.size().y).filter(|growth| growth.is_normal()).unwrap_or(1.0);
        let mut bodies = Bodies { own, drawn: Arc::clone(&body), override_file, growth, gaps: Vec::new() };
        let (mut hidden, mut attached, nodes) = (Vec::new(), Vec::new(), body.node_names());
        for item in fields.get("hide").map(|list| self.reader.items(list)).unwrap_or_default() {
            self.reader.read(Some(&item), |name| {
                let name = string(name)?;
                hidden.extend((0..nodes.len()).filter(|&node| nodes[node] == name));
                if nodes.contains(&name)
                    && !hidden.iter().any(|&node| nodes[node] == name && body.has_mesh_under(node))
                {
                    let warning = Problem::new(Code::NothingHidden, format!("`{name}` has no mesh to hide"));
                    return Err(
                        warning.with_hint("name a mesh's node; part of a skinned mesh cannot be hidden")
                    );
                }
                bodies.have_node(name).then_some(()).ok_or_else(|| unknown("node", name, &nodes))
            });
        }
        for item in fields.get("attach").map(|list| self.reader.items(list)).unwrap_or_default() {
            attached.extend(self.attachment(&item, &mut bodies));
        }
        let triangles = body.triangles + attached.iter().map(|held| held.model.triangles).sum::<usize>();
        let fits = (triangles <= MODEL_TRIANGLES)
            .then_some(())
            .ok_or_else(|| over_limit(MODEL_TRIANGLES, "triangles"));
        self.reader.check(actor, fits)?;
        let markers = self.markers(fields.get("bones"), &mut bodies, &attached);
        let takes = Repertoire::new(&self.lent(fields.get("animations"), &bodies)?, &body);
        Some(Performer { rig: Arc::new(Rig { body, hidden, attached, markers }), takes, bodies })
    }

    /// Reads one item of `attach`.
    fn attachment(&mut self, item: &Located<'a>, bodies: &mut Bodies) -> Option<Attachment> {
        let fields = self.reader.fields(Some(item), ATTACHMENT_KEYS);
        let [model, to] = ["model", "to"].map(|key| {
            let problem = Problem::new(Code::MissingKey, format!("the attachment has no `{key}`"));
            let hint = r#"write `{ "model": "sword.glb", "to": "hand.r" }`"#;
            item.is_object()
                .then(|| self.reader.check(item, fields.get(key).ok_or(problem.with_hint(hint))))?
        });
        let offset = self.reader.read(fields.get("offset"), |value| vector(value, 1e6)).unwrap_or_default();
        let [x, y, z] = self
            .reader
            .read(fields.get("rotationDeg"), |value| vector(value, 3600.0))
            .unwrap_or_default()
            .to_array()
            .map(f32::to_radians);
        let scale = |value: &Value| {
            if value.is_array() {
                vector(value, 1e6)
            } else {
                Ok(Vec3::splat(number(value, -1e6..=1e6)? as f32))
            }
        };
        let scale = self.reader.read(fields.get("scale"), scale).unwrap_or(Vec3::ONE);
        let placement = Affine3A::from_scale_rotation_translation(
            scale,
            Quat::from_euler(EulerRot::XYZ, x, y, z),
            offset,
        );

        let model = model.and_then(|path| self.model(path));
        let (bone, resize) = self.reader.read(to, |name| bodies.bone(string(name)?))??;
        Some(Attachment { model: model?, bone, placement: resize * placement })
    }
}
