//! `vfxbake render`

use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::builder::ArgPredicate;
use rayon::prelude::*;
use serde_json::Value;

use super::flags::{Machine, refuse_clash, roots_for};
use super::report::{Report, one_file, usage};
use crate::bake::{Baker, strictly};
use crate::base::code::Code;
use crate::base::limits::IMAGE_SIDE;
use crate::base::maps::{Look, Map};
use crate::base::problem::{Error, Origin, Problem, Result, count};
use crate::base::raster::{Image, premultiplied};
use crate::base::settings::{self, Given, Settings, seed_from_name};
use crate::base::values::loose_value;
use crate::base::workers;
use crate::check::blending::{Flipbook, Leaf};
use crate::codec::{animation, png};
use crate::compute::device::Device;
use crate::files::inputs::Inputs;
use crate::frames::effect::{Effect, Pacing};
use crate::frames::passes::{Frame, Layer, Synthesis, add_motion};
use crate::frames::source::{Clip, Effects, ImageFile, InputImage, Source, check_inputs, effect_text};
use crate::recipe::Recipe;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The id of an effect, a .wgsl or .glsl file, or a Shadertoy export; or, with --clip, a recipe [default: .]
    #[arg(
        required = false,
        required_unless_present = "clip",
        default_value_if("clip", ArgPredicate::IsPresent, ".")
    )]
    effect: PathBuf,
    /// The clip of the recipe to render
    #[arg(long, value_name = "NAME", conflicts_with_all = ["set", "input"])]
    clip: Option<String>,
    /// A strip (.png), or an animation (.gif, .webp)
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Set a parameter of the effect, its seed, or a clip setting such as frames=12, frame=256,256 or grid=64
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    set: Vec<(String, Value)>,
    /// An image for the effect to sample; repeat it for more
    #[arg(long, value_name = "IMAGE")]
    input: Vec<PathBuf>,
    /// Show this many pictures for each frame, blended along its motion vectors as a game would
    #[arg(long, value_name = "COUNT", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=16))]
    subframes: u32,
    /// Write nothing if there is a warning
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    machine: Machine,
}

fn assignment(text: &str) -> Result<(String, Value), &'static str> {
    let (name, value) =
        text.split_once('=').filter(|(_, value)| !value.trim().is_empty()).ok_or("write NAME=VALUE")?;
    Ok((name.trim().to_owned(), serde_json::from_str(value).unwrap_or_else(|_| loose_value(value))))
}

pub(super) fn run(arguments: Arguments) -> Result<Report> {
    let extension = arguments.out.extension().unwrap_or_default().to_ascii_lowercase();
    let encode: fn(&[Image], f64) -> Vec<u8> = match extension.to_str() {
        Some("png") => |frames, _| png::encode(&Image::strip(frames)),
        Some("gif") => animation::gif,
        Some("webp") => animation::webp,
        _ => {
            return Err(usage(format!(
                "`{}` must end in `.png`, `.gif` or `.webp`",
                arguments.out.display()
            ))
            .into());
        }
    };
    let (clip, warnings, inputs) = match &arguments.clip {
        Some(name) => recipe_clip(&arguments.effect, name)?,
        None => effect_clip(&arguments).map(|(clip, warnings)| (clip, warnings, arguments.input.clone()))?,
    };
    refuse_clash(&arguments.out, inputs)?;
    let settings = Settings { frame: clip.frame_size(0), ..clip.settings };
    check_size(&settings, arguments.subframes).map_err(|problem| Error::from(problem).after(&warnings))?;
    let baker = Baker::new(arguments.machine.options())?;
    // A strip may be used as a texture, and an animation only looked at.
    let mut look = Look { dilate: if extension == "png" { 8 } else { 0 }, ..Look::sprite() };
    look.maps.extend((arguments.subframes > 1).then_some(Map::Motion));
    let draw = |device: &Device| {
        let batches = workers::run(clip.batches(), usize::MAX, |batch| batch.collect(device, &look))?;
        let frames = Vec::from_iter(batches.into_iter().flatten());
        match arguments.subframes {
            1 => Ok(frames.into_iter().map(Frame::into_albedo).collect()),
            count => blended(device, frames, &settings, &look, count),
        }
    };
    let frames: Vec<Image> = strictly(arguments.strict, &warnings)
        .and_then(|()| baker.compute(draw))
        .map_err(|problem| Error::from(problem).after(&warnings))?;
    let (what, fps) = (format!("{} of {}", count(frames.len(), "frame"), settings.frame), settings.fps);
    one_file(
        &arguments.out,
        &encode(&frames, fps * f64::from(arguments.subframes)),
        &what,
        &baker.devices,
        warnings,
    )
}

/// `count` pictures for each frame. A clip that does not loop holds its last.
fn blended(
    device: &Device,
    mut frames: Vec<Frame>,
    settings: &Settings,
    look: &Look,
    count: u32,
) -> Result<Vec<Image>, Problem> {
    let scale = add_motion(device, &mut frames, settings, look)?;
    let leaf = |frame: Frame| {
        let motion = frame.map(Map::Motion).expect("the look has one").clone();
        Leaf { picture: frame.into_albedo().map(premultiplied), motion, corner: [0, 0] }
    };
    let leaves = Vec::from_iter(frames.into_iter().map(leaf));
    let flipbook = Flipbook::new(settings.frame, scale, settings.motion_flip, settings.tile);
    let picture = |number: u32| {
        let (frame, t) = ((number / count) as usize, (number % count) as f32 / count as f32);
        match leaves.get(frame + 1).or(leaves.first().filter(|_| settings.looping)) {
            Some(next) => flipbook.blend([&leaves[frame], next], t),
            None => flipbook.blend([&leaves[frame]; 2], 0.0),
        }
    };
    Ok((0..settings.frames * count).into_par_iter().map(picture).collect())
}

fn check_size(&Settings { frame, frames, .. }: &Settings, subframes: u32) -> Result<(), Problem> {
    if frame.area() * (frames * subframes) as usize <= IMAGE_SIDE.pow(2) as usize {
        return Ok(());
    }
    let message = format!(
        "{} frames of {frame} are over the limit of {IMAGE_SIDE}x{IMAGE_SIDE} pixels",
        frames * subframes
    );
    Err(Problem::new(Code::Limit, message).with_hint("use fewer or smaller frames, or bake a recipe"))
}

/// Also gives the recipe's warnings and notes, and its inputs.
fn recipe_clip(path: &Path, name: &String) -> Result<(Clip, Vec<Problem>, Vec<PathBuf>)> {
    let mut recipe = Recipe::load(path)?;
    recipe.keep_clips(std::slice::from_ref(name))?;
    let exact =
        recipe.clips.iter().position(|clip| clip.name == *name).or((recipe.clips.len() == 1).then_some(0));
    let position = exact.ok_or_else(|| {
        let hint = format!("name one, such as `{}`; or use `vfxbake bake --clip`", recipe.clips[0].name);
        usage(format!("`{name}` matches {}", count(recipe.clips.len(), "clip"))).with_hint(hint)
    })?;
    let mut clip = recipe.clips.swap_remove(position);
    clip.even_out()?;
    Ok((clip, Recipe::remarks_of(&[&recipe]), recipe.inputs.all().into_keys().collect()))
}

fn effect_clip(
    Arguments { effect: name, set: assignments, input, .. }: &Arguments,
) -> Result<(Clip, Vec<Problem>)> {
    let roots = roots_for(input.iter().chain([name]))?;
    let effect = Effect::compile(&effect_text(name, &roots, &Inputs::default())?)?;
    let name = name.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let (mut given, mut seed, mut problems) =
        (Given::default(), seed_from_name(&name), effect.warnings.clone());
    let (mut parameters, mut pacing) = (Vec::new(), Pacing::default());
    for (key, value) in assignments {
        let origin = Origin { path: Some(format!("--set {key}")), ..Origin::default() };
        // A parameter hides a setting of the same name.
        let is_parameter = effect.summary.parameters.iter().any(|parameter| parameter.name == *key);
        let outcome = match key.as_str() {
            "seed" if !is_parameter => settings::seed(value).map(|given| seed = given),
            key if !is_parameter && Given::KEYS.contains(&key) => given.set(key, value),
            key if !is_parameter && effect.summary.stateful.is_some() && Pacing::KEYS.contains(&key) => {
                pacing.set(key, value)
            }
            key => {
                parameters.push((key, value, origin));
                continue;
            }
        };
        problems.extend(outcome.err().map(|problem| problem.at(&origin)));
    }
    let parameters =
        effect.arguments(parameters.iter().map(|(key, value, origin)| (*key, *value, origin)), &mut problems);
    let settings = given.or(effect.summary.settings).or_defaults();
    let inputs = input
        .iter()
        .map(|path| {
            ImageFile::open_still(roots.locate(path, &Inputs::default())?, &Inputs::default())
                .map(InputImage::from)
        })
        .collect::<Result<Vec<_>, _>>()?;
    problems.extend(check_inputs(&effect, &inputs).into_iter().chain(effect.check_role(false).err()));
    let synthesis = Synthesis {
        layers: vec![Layer { pacing, ..Layer::new(Arc::new(effect), parameters, seed) }],
        settings,
    };
    problems.extend(synthesis.work().err());
    let source = Source::Effects(Effects { synthesis, inputs: vec![inputs] });
    Ok((Clip::new(&name, Origin::default(), source, settings), Error::check(problems)?))
}
