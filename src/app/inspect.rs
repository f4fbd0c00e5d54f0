//! What is in a model, an image or an effect, by the names and numbers that a recipe needs.

use std::path::Path;

use serde::Serialize;
use serde_json::{Value, json};

use crate::base::problem::{Error, Result};
use crate::files::inputs::Inputs;
use crate::files::roots::Roots;
use crate::frames::effect::{Effect, is_shader};
use crate::frames::model::{Model, ModelSummary, Purpose, is_model};
use crate::frames::source::{Excerpt, Opener, effect_text, is_effect_id};
use crate::recipe::Recipe;

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub(crate) enum Inspection {
    Model(ModelFacts),
    Image(ImageFacts),
    Effect(EffectFacts),
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct ModelFacts {
    /// Of the rest pose, in its own units.
    pub(crate) size: [f64; 3],
    pub(crate) triangles: usize,
    /// Each is followed by those under it.
    pub(crate) nodes: Vec<NodeFacts>,
    pub(crate) animations: Vec<AnimationFacts>,
    /// The scale that an actor with no other key is fitted to, and its frame. A file with no mesh has neither.
    pub(crate) pixels_per_unit: Option<f64>,
    pub(crate) frame: Option<[u32; 2]>,
}

#[derive(Serialize)]
pub(crate) struct NodeFacts {
    pub(crate) name: String,
    parent: Option<String>,
    pub(crate) mesh: bool,
    pub(crate) bone: bool,
    #[serde(skip)]
    pub(crate) depth: usize,
}

#[derive(Serialize)]
pub(crate) struct AnimationFacts {
    pub(crate) name: String,
    pub(crate) duration: f64,
}

#[derive(Serialize)]
pub(crate) struct ImageFacts {
    pub(crate) frames: Vec<FrameFacts>,
    pub(crate) tags: Vec<String>,
}

#[derive(PartialEq, Serialize)]
pub(crate) struct FrameFacts {
    pub(crate) size: [u32; 2],
    pub(crate) duration: Option<f64>,
}

#[derive(Serialize)]
pub(crate) struct EffectFacts {
    pub(crate) description: String,
    pub(crate) parameters: Vec<Value>,
}

/// `name` is a model, an effect, or anything that `images` takes, as a recipe would write it.
pub(crate) fn inspect(name: &Path, roots: &Roots) -> Result<Inspection> {
    let path = &roots.locate(name, &Inputs::default())?;
    let is_id = is_effect_id(&name.to_string_lossy()) && !path.exists();
    if is_id || is_shader(path) {
        let summary = Effect::compile(&effect_text(name, roots, &Inputs::default())?)?.summary;
        let parameters = summary.parameters.iter().map(|parameter| parameter.describe()).collect();
        return Ok(Inspection::Effect(EffectFacts { description: summary.description, parameters }));
    }
    if is_model(path) { model(path).map(Inspection::Model) } else { image(path).map(Inspection::Image) }
}

/// Without the digits that widening it would add.
fn as_written(number: f32) -> f64 {
    number.to_string().parse().expect("a float's text is a float")
}

fn model(path: &Path) -> Result<ModelFacts> {
    let load = |purpose| Model::load(path, purpose, &Inputs::default());
    let model = match ModelSummary::read(path) {
        Some(ModelSummary { has_mesh: false, .. }) => load(Purpose::Animate)?,
        _ => load(Purpose::Draw)?,
    };
    let actor =
        json!({ "name": "a", "overrides": [], "actors": { "a": { "model": path.to_string_lossy() } } });
    let recipe = Some(actor).filter(|_| model.triangles > 0).and_then(|keys| Recipe::of_keys(&keys).ok());
    let clip = recipe.as_ref().and_then(|recipe| recipe.clips.first());
    Ok(ModelFacts {
        size: model.size().max(glam::Vec3::ZERO).to_array().map(as_written),
        triangles: model.triangles,
        nodes: node_tree(&model),
        animations: (model.animations.iter())
            .map(|own| AnimationFacts { name: own.name.clone(), duration: as_written(own.keyed[1]) })
            .collect(),
        pixels_per_unit: clip.and_then(|clip| Some(as_written(clip.shot()?.pixels_per_unit))),
        frame: clip.map(|clip| clip.settings.frame.to_array()),
    })
}

fn node_tree(model: &Model) -> Vec<NodeFacts> {
    let (names, is_joint) = (model.node_names(), model.joints());
    let (mut children, mut unlisted, mut nodes) = (vec![Vec::new(); names.len()], Vec::new(), Vec::new());
    for node in (0..names.len()).rev() {
        match model.parent_of(node) {
            Some(parent) => children[parent].push(node),
            None => unlisted.push((node, 0)),
        }
    }
    while let Some((node, depth)) = unlisted.pop() {
        let parent = model.parent_of(node).map(|parent| names[parent].to_owned());
        nodes.push(NodeFacts {
            name: names[node].to_owned(),
            parent,
            mesh: model.has_mesh_at(node),
            bone: is_joint[node],
            depth,
        });
        unlisted.extend(children[node].iter().map(|&child| (child, depth + 1)));
    }
    nodes
}

fn image(path: &Path) -> Result<ImageFacts> {
    let (inputs, mut problems) = (Inputs::default(), Vec::new());
    let opener = Opener::new(&inputs);
    let art = opener.images(path, &Excerpt::default(), &mut problems);
    Error::check(problems)?;
    let art = art.expect("art is missing only with an error");
    let frame = |frame: usize| FrameFacts {
        size: art.size(frame as u32).to_array(),
        duration: art.seconds.as_ref().map(|each| each[frame]),
    };
    Ok(ImageFacts { frames: (0..art.len()).map(frame).collect(), tags: opener.tags(path) })
}
