//! The clips that shaders draw: one effect, or layers of them.

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use serde::Serialize;
use serde_json::Value;

use super::json::{Fields, Located};
use super::resolver::{CompiledEffects, Resolver};
use crate::base::code::Code;
use crate::base::limits::{CLIP_FRAMES, CLIP_LAYERS, RECIPE_WORK};
use crate::base::problem::{Error, Problem, Result};
use crate::base::sampling::Sampling;
use crate::base::settings::{Given, seed};
use crate::base::values::{choice, number, pair, relative_path};
use crate::files::cache::{Cache, Key};
use crate::files::digest::Digest;
use crate::files::inputs::Inputs;
use crate::files::roots::Roots;
use crate::files::text::Text;
use crate::frames::effect::{Effect, Pacing};
use crate::frames::passes::{Blend, Layer, Placement, Synthesis};
use crate::frames::source::{Effects, Filter, ImageFile, InputImage, check_inputs, effect_text};

pub(super) const LAYER_KEYS: &[&str] = &[
    "effect",
    "images",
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

pub(super) const FILTER_KEYS: &[&str] = &["effect", "params", "seed", "inputs"];
pub(super) const INPUT_KEYS: &[&str] = &["image", "wrap", "filter"];

/// The seed of one of a clip's layers or filters.
fn nth_seed(clip_seed: u32, position: u32) -> u32 {
    clip_seed.wrapping_add(position.wrapping_mul(0x9e37_79b9))
}

/// Compiles every effect that the entries name, side by side.
pub(super) fn compile_all<'n>(
    entries: impl Iterator<Item = &'n Located<'n>>,
    roots: &Roots,
    inputs: &Inputs,
    cache: &Cache,
) -> CompiledEffects {
    let names: FxHashSet<PathBuf> = entries
        .flat_map(|entry| entry.all_named("effect"))
        .filter_map(|name| relative_path(&name).ok())
        .collect();
    let compile = |name: PathBuf| {
        let compiled = effect_text(&name, roots, inputs).map(|text| recall_or_compile(&text, cache));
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
        clip_seed: u32,
        source: &Located<'a>,
        clip: &Fields<'a>,
        given: Given,
    ) -> Option<Effects> {
        let layers = if source.key == "effect" {
            vec![self.layer(source, clip, clip_seed, false)]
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

    fn layers(&mut self, list: &Located<'a>, clip_seed: u32) -> Vec<Option<(Layer, Vec<InputImage>)>> {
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
            let (layer, inputs) = match fields.get("images") {
                Some(images) => self.picture(images, &fields)?,
                None => self.listed_effect(item, &fields, nth_seed(clip_seed, position), false)?,
            };
            Some((Layer { placement, ..layer }, inputs))
        };
        (0..).zip(&items).map(layer).collect()
    }

    /// Those that have no error, at the recipe's scale. Each gets a seed from `clip_seed` unless it has its own.
    pub(super) fn filters(&mut self, list: Option<&Located<'a>>, clip_seed: u32) -> Vec<Filter> {
        let items = list.map(|list| self.reader.items(list)).unwrap_or_default();
        if let Some(extra) = items.get(CLIP_LAYERS) {
            let problem =
                Problem::new(Code::Limit, format!("the filters are over the limit of {CLIP_LAYERS}"));
            self.reader.report(extra, problem.with_hint("use fewer"));
            return Vec::new();
        }
        let filter = |(position, item): (u32, &Located<'a>)| {
            let fields = self.reader.fields(Some(item), FILTER_KEYS);
            let (layer, inputs) = self.listed_effect(item, &fields, nth_seed(!clip_seed, position), true)?;
            Some(Filter {
                layer: Layer { parameters: layer.effect.scaled(&layer.parameters, self.scale), ..layer },
                inputs,
            })
        };
        (0..).zip(&items).filter_map(filter).collect()
    }

    /// An item of `layers` or of `filters`.
    fn listed_effect(
        &mut self,
        item: &Located,
        fields: &Fields<'a>,
        usual_seed: u32,
        is_filter: bool,
    ) -> Option<(Layer, Vec<InputImage>)> {
        let seed = self.reader.read(fields.get("seed"), seed).unwrap_or(usual_seed);
        let message = format!("the {} has no `effect`", if is_filter { "filter" } else { "layer" });
        let missing = Problem::new(Code::MissingKey, message).with_hint("name an effect or a `.wgsl` file");
        let effect =
            item.is_object().then(|| self.reader.check(item, fields.get("effect").ok_or(missing)))??;
        self.layer(effect, fields, seed, is_filter)
    }

    /// A layer of `images`, which an effect of our own draws.
    fn picture(&mut self, images: &Located, fields: &Fields) -> Option<(Layer, Vec<InputImage>)> {
        static PICTURE: LazyLock<Arc<Effect>> = LazyLock::new(|| Effect::of_pass("picture"));
        for stray in [FILTER_KEYS, &["simulation"]].concat().into_iter().filter_map(|key| fields.get(key)) {
            let problem =
                Problem::new(Code::ConflictingKeys, format!("`{}` does not go with `images`", stray.key));
            self.reader.report(stray, problem.with_hint("remove it"));
        }
        let refusal = Problem::new(Code::BadImage, format!("a layer takes up to {CLIP_FRAMES} still images"))
            .with_hint("export an animation or an atlas as a folder of frames");
        let stills = self
            .art(images, &Fields::default())?
            .stills()
            .filter(|stills| stills.len() <= CLIP_FRAMES as usize);
        let inputs = Vec::from_iter(
            self.reader.check(images, stills.ok_or(refusal))?.into_iter().map(InputImage::from),
        );
        self.reader.check(images, check_inputs(&PICTURE, &inputs).map_or(Ok(()), Err))?;
        Some((Layer::new(Arc::clone(&PICTURE), Vec::new(), 0), inputs))
    }

    /// A path, or an object with one.
    fn input(&mut self, node: &Located<'a>) -> Option<InputImage> {
        let fields = self.reader.fields(Some(node).filter(|node| node.is_object()), INPUT_KEYS);
        let sampling = Sampling {
            wrap: self.reader.read(fields.get("wrap"), choice),
            interpolation: self.reader.read(fields.get("filter"), choice),
        };
        let missing =
            Problem::new(Code::MissingKey, "the input has no `image`").with_hint("name an image file");
        let path = if node.is_object() {
            self.reader.check(node, fields.get("image").ok_or(missing))?
        } else {
            node
        };
        let file = self.locate(path)?;
        Some(InputImage {
            file: self.reader.check(path, self.opener.file(&file).and_then(ImageFile::still))?,
            sampling,
        })
    }

    fn layer(
        &mut self,
        effect: &Located,
        fields: &Fields<'a>,
        seed: u32,
        is_filter: bool,
    ) -> Option<(Layer, Vec<InputImage>)> {
        let paths = fields.get("inputs").map(|list| self.reader.items(list)).unwrap_or_default();
        let inputs = Vec::from_iter(paths.iter().map(|path| self.input(path)));
        let compiled =
            self.reader.read(Some(effect), relative_path).and_then(|name| self.compiled(effect, &name))?;
        self.reader.check(effect, compiled.check_role(is_filter))?;

        // A variant's parameters come after its clip's, and so win.
        let mut members =
            Vec::from_iter(fields.all("params").rev().flat_map(|params| self.reader.members(params)));
        members.retain(|member| !member.is_ignored());
        let values: Vec<_> = members.iter().map(Located::value).collect();
        let given = members.iter().zip(&values).map(|(member, value)| (member.key, value, &member.origin));
        let parameters = compiled.arguments(given, &mut self.reader.problems);

        let inputs: Vec<InputImage> = inputs.into_iter().collect::<Option<_>>()?;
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
        // This credits its pack, if it is in one.
        self.locate(node);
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
