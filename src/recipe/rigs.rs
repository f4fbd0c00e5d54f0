//! Builds an actor's rig: its model or an override of it, with hidden nodes and attachments.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::{Affine3A, EulerRot, Quat, Vec3};
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use serde_json::Value;

use super::json::{Fields, Located};
use super::overrides::rivals;
use super::resolver::{Models, Resolver};
use crate::base::code::Code;
use crate::base::limits::MODEL_TRIANGLES;
use crate::base::problem::{Problem, choices};
use crate::base::values::{expected, number, relative_path, string};
use crate::files::inputs::Inputs;
use crate::frames::actor::{Attachment, Rig, like_bone};
use crate::frames::model::{Model, is_model, over_limit};
use crate::frames::source::unused_override;

pub(super) const ATTACHMENT_KEYS: &[&str] = &["model", "to", "offset", "rotationDeg", "scale"];

/// Loads every model that the actors name, attachments included, once each and in parallel.
pub(super) fn load_all(actors: &[Located], folder: &Path, inputs: &Inputs) -> Models {
    let paths =
        actors.iter().flat_map(|actor| actor.all_named("model")).filter_map(|path| relative_path(&path).ok());
    let load = |path: PathBuf| (path.clone(), Model::load(&folder.join(path), inputs).map(Arc::new));
    FxHashSet::from_iter(paths).into_par_iter().map(load).collect()
}

/// The rig that is rendered for an actor, and how it relates to the model that the recipe names.
pub(super) struct Cast {
    pub(super) rig: Arc<Rig>,
    /// The model that the recipe names, or the override if it names none. The recipe's node and animation names may
    /// exist only in this model.
    pub(super) own: Arc<Model>,
    pub(super) override_file: Option<PathBuf>,
    /// The height of the rig's body divided by the height of `own`. It is 1 without an override.
    pub(super) growth: f32,
    /// The animations and bones that an override lacks, as phrases for a warning.
    pub(super) gaps: Vec<String>,
}

/// The error for a node, bone or animation that a model lacks. `real` are the names that it does have.
pub(super) fn unknown(what: &str, name: &str, real: &[&str]) -> Problem {
    let hint = if real.is_empty() { "it has none".to_owned() } else { choices(name, real) };
    Problem::new(Code::UnknownName, format!("the model has no {what} `{name}`")).with_hint(hint)
}

fn vector(value: &Value, limit: f64) -> Result<Vec3, Problem> {
    let Some([x, y, z]) = value.as_array().map(Vec::as_slice) else {
        return Err(expected("a list of three numbers", value));
    };
    let [x, y, z] = [x, y, z].map(|part| number(part, -limit..=limit).map(|part| part as f32));
    Ok(Vec3::new(x?, y?, z?))
}

impl<'a> Resolver<'_, 'a> {
    fn model(&mut self, node: &Located) -> Option<Arc<Model>> {
        let path = self.reader.read(Some(node), relative_path)?;
        self.reader.check(node, self.models[&path].clone())
    }

    /// The model files at `path`: the file itself, or those directly in the folder.
    pub(super) fn models_at(&self, path: &Path) -> Vec<PathBuf> {
        let files =
            if path.is_dir() { self.inputs.list(path).unwrap_or_default() } else { vec![path.to_owned()] };
        files.into_iter().filter(|file| is_model(file)).collect()
    }

    /// The path and the model of the actor's highest-priority override that loads.
    fn model_override(&mut self, actor: &Located) -> Option<(PathBuf, Arc<Model>)> {
        let mut found = None;
        for path in self.overrides.get(actor.key)? {
            let loaded = match &self.models_at(path)[..] {
                [] => continue,
                [file] => Model::load(file, self.inputs).map(|model| (file.clone(), Arc::new(model))),
                [first, second, ..] => Err(rivals(first, second)),
            };
            found = self
                .reader
                .check(actor, loaded.map_err(|cause| unused_override(actor.key, &cause)))
                .or(found);
        }
        found
    }

    /// `None` if there is no model, or it cannot be used.
    pub(super) fn cast(&mut self, actor: &Located, fields: &Fields<'a>) -> Option<Cast> {
        let own = fields.get("model").map(|path| self.model(path));
        let (override_file, replacement) = self.model_override(actor).unzip();
        let own = own.unwrap_or_else(|| replacement.clone())?;
        let body = replacement.unwrap_or_else(|| Arc::clone(&own));
        let growth = Some(body.size().y / own.size().y).filter(|growth| growth.is_normal()).unwrap_or(1.0);
        let (mut hidden, mut attached, mut gaps, nodes) =
            (Vec::new(), Vec::new(), Vec::new(), body.node_names());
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
                let is_known = nodes.contains(&name) || own.node_names().contains(&name);
                is_known.then_some(()).ok_or_else(|| unknown("node", name, &nodes))
            });
        }
        for item in fields.get("attach").map(|list| self.reader.items(list)).unwrap_or_default() {
            attached.extend(self.attachment(&item, [&own, &body], growth, &mut gaps));
        }
        let triangles = body.triangles + attached.iter().map(|held| held.model.triangles).sum::<usize>();
        let fits = (triangles <= MODEL_TRIANGLES)
            .then_some(())
            .ok_or_else(|| over_limit(MODEL_TRIANGLES, "triangles"));
        self.reader.check(actor, fits)?;
        Some(Cast { rig: Arc::new(Rig { body, hidden, attached }), own, override_file, growth, gaps })
    }

    /// Reads one item of `attach`. `own` is the recipe's model, and `body` the model that is rendered. If an override
    /// has no bone of the given name, a similar one is used; failing that, the lack is added to `gaps`.
    fn attachment(
        &mut self,
        item: &Located<'a>,
        [own, body]: [&Model; 2],
        growth: f32,
        gaps: &mut Vec<String>,
    ) -> Option<Attachment> {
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
        let name = self.reader.read(to, |name| string(name).map(str::to_owned))?;
        let [old, new] = [own, body].map(|model| model.node_names().iter().position(|node| *node == name));
        let Some(old) = old else {
            let bone =
                self.reader.check(to?, new.ok_or_else(|| unknown("bone", &name, &body.node_names())))?;
            return Some(Attachment { model: model?, bone, placement });
        };
        let Some(bone) = new.or_else(|| like_bone(&body.node_names(), &name)) else {
            gaps.push(format!("no bone like `{name}`"));
            return None;
        };
        // Keep the attachment's size relative to the body, whatever the scale of the override and of its bone.
        let unit = |model: &Model, node: usize| model.pose(None).nodes[node].matrix3.y_axis.length();
        let resize = Some(growth * unit(own, old) / unit(body, bone))
            .filter(|factor| factor.is_normal())
            .unwrap_or(1.0);
        Some(Attachment {
            model: model?,
            bone,
            placement: Affine3A::from_scale(Vec3::splat(resize)) * placement,
        })
    }
}
