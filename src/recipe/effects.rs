//! The clips that shaders draw: one effect, or layers of them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use serde::Serialize;
use serde_json::Value;

use super::json::{Fields, Located};
use super::resolver::{CompiledEffects, Resolver};
use crate::base::code::Code;
use crate::base::limits::{CLIP_LAYERS, RECIPE_WORK};
use crate::base::problem::{Error, Problem, Result};
use crate::base::settings::{Given, seed, seed_from_name};
use crate::base::values::{choice, number, pair, relative_path};
use crate::files::cache::{Cache, Key};
use crate::files::digest::Digest;
use crate::files::inputs::Inputs;
use crate::files::text::Text;
use crate::frames::effect::{Effect, Pacing};
use crate::frames::passes::{Blend, Layer, Placement, Synthesis};
use crate::frames::source::{Effects, ImageFile, check_inputs, effect_text};

pub(super) const LAYER_KEYS: &[&str] = &[
    "effect",
    "params",
    "seed",
    "inputs",
    "simulation",
    "offset",
    "scale",
    "rotationDeg",
    "time",
    "opacity",
    "blend",
];

/// Compiles every effect that the clips name, side by side.
pub(super) fn compile_all(
    clips: &[Located],
    folder: &Path,
    inputs: &Inputs,
    cache: &Cache,
) -> CompiledEffects {
    let names: FxHashSet<PathBuf> = clips
        .iter()
        .flat_map(|clip| clip.all_named("effect"))
        .filter_map(|name| relative_path(&name).ok())
        .collect();
    let compile = |name: PathBuf| {
        let compiled = effect_text(&name, folder, inputs).map(|text| recall_or_compile(&text, cache));
        (name, compiled)
    };
    names.into_par_iter().map(compile).collect()
}

/// An effect's parameters and header, which a bake needs even when its frames are cached.
#[derive(Serialize)]
struct SummaryKey {
    text: Digest,
}

impl Key for SummaryKey {
    const KIND: &'static str = "summary";
}

fn recall_or_compile(text: &Text, cache: &Cache) -> Result<Arc<Effect>> {
    let key = &SummaryKey { text: Digest::of(text.content.as_bytes()) };
    if let Some(summary) = cache.read(key).and_then(|mut entry| entry.value()) {
        return Ok(Arc::new(Effect::from_summary(text, summary)));
    }
    let effect = Effect::shared(text)?;
    // A summary has no room for warnings, which every bake must repeat.
    if effect.warnings.is_empty() {
        cache.write(key, |entry| entry.value(&effect.summary));
    }
    Ok(effect)
}

impl<'a> Resolver<'_, 'a> {
    /// `source` is the clip's `effect` or its `layers`.
    pub(super) fn effects(
        &mut self,
        name: &str,
        source: &Located<'a>,
        clip: &Fields<'a>,
        given: Given,
    ) -> Option<Effects> {
        let clip_seed = self.reader.read(clip.get("seed"), seed).unwrap_or_else(|| seed_from_name(name));
        let layers = if source.key == "effect" {
            vec![self.layer(source, clip, clip_seed)]
        } else {
            self.layers(source, clip_seed)
        };
        let (layers, inputs): (Vec<Layer>, _) = layers.into_iter().collect::<Option<_>>()?;
        // Of the effects' own settings, a lower layer's win.
        let settings =
            layers.iter().fold(given, |given, layer| given.or(layer.effect.summary.settings)).or_defaults();
        let synthesis = Synthesis { layers, settings };
        self.work += self.reader.check(clip.get("simulation").unwrap_or(source), synthesis.work())?;
        if self.work > RECIPE_WORK {
            let message = format!(
                "the recipe's simulations are over the limit of {RECIPE_WORK} sites in all their passes"
            );
            self.reader.report(
                source,
                Problem::new(Code::Limit, message).with_hint("split it into several recipes"),
            );
        }
        Some(Effects { synthesis, inputs })
    }

    fn layers(&mut self, list: &Located<'a>, clip_seed: u32) -> Vec<Option<(Layer, Vec<ImageFile>)>> {
        let items = self.reader.items(list);
        if list.value().is_array() && !(1..=CLIP_LAYERS).contains(&items.len()) {
            let problem = Problem::new(
                Code::Limit,
                format!("{} layers are outside the limits 1..{CLIP_LAYERS}", items.len()),
            );
            self.reader.report(list, problem.with_hint("list the effects from the bottom up"));
            return vec![None];
        }
        let layer = |(position, item): (u32, &Located<'a>)| {
            let fields = self.reader.fields(Some(item), LAYER_KEYS);
            let placement = self.placement(&fields);
            let seed = self
                .reader
                .read(fields.get("seed"), seed)
                .unwrap_or(clip_seed.wrapping_add(position.wrapping_mul(0x9e37_79b9)));
            let missing = Problem::new(Code::MissingKey, "the layer has no `effect`")
                .with_hint("name an effect or a `.wgsl` file");
            let effect =
                item.is_object().then(|| self.reader.check(item, fields.get("effect").ok_or(missing)))??;
            let (mut layer, inputs) = self.layer(effect, &fields, seed)?;
            layer.placement = placement;
            Some((layer, inputs))
        };
        (0..).zip(&items).map(layer).collect()
    }

    fn layer(&mut self, effect: &Located, fields: &Fields<'a>, seed: u32) -> Option<(Layer, Vec<ImageFile>)> {
        let paths = fields.get("inputs").map(|list| self.reader.items(list)).unwrap_or_default();
        let open = |value: &Value| self.opener.file(&self.folder.join(relative_path(value)?))?.still();
        let inputs: Vec<Option<ImageFile>> =
            paths.iter().map(|path| self.reader.read(Some(path), open)).collect();
        let compiled =
            self.reader.read(Some(effect), relative_path).and_then(|name| self.compiled(effect, &name))?;

        let mut members = fields.get("params").map(|params| self.reader.members(params)).unwrap_or_default();
        members.retain(|member| !member.is_ignored());
        let values: Vec<_> = members.iter().map(Located::value).collect();
        let given = members.iter().zip(&values).map(|(member, value)| (member.key, value, &member.origin));
        let parameters = compiled.arguments(given, &mut self.reader.problems);

        let inputs: Vec<ImageFile> = inputs.into_iter().collect::<Option<_>>()?;
        if let Some(problem) = check_inputs(&compiled, &inputs) {
            self.reader.report(fields.get("inputs").unwrap_or(effect), problem);
        }
        let pacing = self.pacing(fields.get("simulation"), &compiled);
        Some((Layer { pacing, ..Layer::new(compiled, parameters, seed) }, inputs))
    }

    fn pacing(&mut self, node: Option<&Located<'a>>, effect: &Effect) -> Pacing {
        let (fields, mut pacing) = (self.reader.fields(node, Pacing::KEYS), Pacing::default());
        for key in Pacing::KEYS {
            self.reader.read(fields.get(key), |value| pacing.set(key, value));
        }
        if let Some(node) = node.filter(|_| effect.summary.stateful.is_none()) {
            let problem = Problem::new(
                Code::ConflictingKeys,
                "`simulation` goes with an effect that has `@grid` or `@fluid`",
            );
            self.reader.report(node, problem.with_hint("remove it"));
        }
        pacing
    }

    /// An effect's own problems are reported at its first use only.
    fn compiled(&mut self, node: &Located, name: &Path) -> Option<Arc<Effect>> {
        let compiled = self.reader.check(node, self.compiled[name].clone())?;
        if self.reported.insert(name.to_owned()) {
            let problems = compiled.as_ref().map_or_else(Error::problems, |effect| &effect.warnings);
            problems.iter().for_each(|problem| self.reader.report(node, problem.clone()));
        }
        compiled.ok()
    }

    fn placement(&mut self, fields: &Fields) -> Placement {
        let (reader, plain) = (&mut *self.reader, Placement::PLAIN);
        Placement {
            offset: reader
                .read(fields.get("offset"), |value| pair(value, |part| number(part, -100.0..=100.0)))
                .unwrap_or(plain.offset),
            scale: reader.read(fields.get("scale"), scale).unwrap_or(plain.scale),
            degrees: reader
                .read(fields.get("rotationDeg"), |value| number(value, -3600.0..=3600.0))
                .unwrap_or(plain.degrees),
            time: reader.read(fields.get("time"), time_window).unwrap_or(plain.time),
            opacity: reader
                .read(fields.get("opacity"), |value| number(value, 0.0..=1.0))
                .unwrap_or(plain.opacity),
            blend: reader.read(fields.get("blend"), choice::<Blend>).unwrap_or(plain.blend),
        }
    }
}

/// One factor or two. A negative one mirrors.
fn scale(value: &Value) -> Result<[f64; 2], Problem> {
    let factor = |value: &Value| match number(value, -100.0..=100.0)? {
        tiny if tiny.abs() < 0.001 => {
            Err(Problem::new(Code::OutOfRange, format!("a scale of {tiny} leaves nothing"))
                .with_hint("use at least 0.001"))
        }
        factor => Ok(factor),
    };
    if value.is_array() { pair(value, factor) } else { factor(value).map(|factor| [factor; 2]) }
}

fn time_window(value: &Value) -> Result<[f64; 2], Problem> {
    match pair(value, |part| number(part, -10.0..=10.0))? {
        [start, end] if end - start >= 1e-4 && start < 1.0 && end > 0.0 => Ok([start, end]),
        _ => Err(Problem::new(Code::OutOfRange, format!("{value} is no part of the clip"))
            .with_hint("write [start, end], where the clip runs from 0 to 1")),
    }
}
