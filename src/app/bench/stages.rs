//! Builds each stage's input.

use std::sync::Arc;

use serde_json::{Value, json};

use super::stage::{Stage, StageOutput};
use crate::bake::lone;
use crate::base::maps::{Look, Map};
use crate::base::problem::Result;
use crate::base::raster::{Image, Pixel, Size};
use crate::base::settings::Given;
use crate::codec::astc::Footprint;
use crate::codec::block::Quality;
use crate::codec::coding::{BlockChoice, Coding};
use crate::codec::format::Format;
use crate::codec::{png, webp};
use crate::compute::buffer::Buffer;
use crate::compute::cpu::Executor;
use crate::compute::device::Device;
use crate::compute::library::{benchmark_effects, built_in_effect, built_in_effect_ids};
use crate::compute::plan::Plan;
use crate::compute::session::Session;
use crate::files::text::Text;
use crate::frames::effect::Effect;
use crate::frames::passes::{self, BatchShape, Synthesis};
use crate::frames::simulation;

/// The effects whose frames are the input of the image stages: soft, hard-edged, glowing and opaque.
const SAMPLE_EFFECTS: [&str; 4] = ["explosion", "glacier_tusks", "fury", "rock"];

/// Every stage, effects first.
pub fn stages() -> Result<Vec<Stage>> {
    let built_in =
        built_in_effect_ids().into_iter().filter_map(|id| built_in_effect(&id).map(|source| (id, source)));
    let mut stages = benchmark_effects()
        .chain(built_in)
        .filter(|(_, source)| !source.contains("@fluid") && !source.contains("@grid"))
        .map(|(name, source)| effect(&name, source))
        .collect::<Result<Vec<_>>>()?;
    stages.push(simulated("fluid", "fireball", json!({ "grid": 48, "steps": 1 }))?);
    stages.push(simulated("grid", "ripples", json!({ "steps": 8, "warmup": 0 }))?);
    stages.push(motion()?);

    let sample = Arc::new(sample()?);
    let batch = BatchShape { size: sample.size, count: 1 };
    let normals = move |plan: &mut Plan, albedo: &Buffer<Pixel>| {
        let heights = passes::luma(plan, batch, &passes::DevicePictures::of_bytes(albedo.clone()));
        passes::normals(plan, batch, &heights, &Given::default().or_defaults(), None)
    };
    let dilate = move |plan: &mut Plan, albedo: &Buffer<Pixel>| passes::dilate(plan, batch, albedo, 8, false);
    stages.push(on_image("normals", &sample, move |device, image| filter(device, image, normals)));
    stages.push(on_image("dilate", &sample, move |device, image| filter(device, image, dilate)));
    for (name, format, footprint, quality) in [
        ("astc/fast", Format::Astc, Footprint::Four, Quality::Fast),
        ("astc/balanced", Format::Astc, Footprint::Four, Quality::Balanced),
        ("astc/6x6", Format::Astc, Footprint::Six, Quality::Balanced),
        ("bc7", Format::Dds, Footprint::Four, Quality::Balanced),
    ] {
        let coding =
            Coding { quality, blocks: [BlockChoice(Some(footprint)); Map::COUNT], ..Coding::default() };
        let work = move |device: &Device, image: &Image| {
            Ok(StageOutput::File(lone::compress(device, image, Map::Albedo, format, &coding)?.0))
        };
        stages.push(Stage { original: Some((Arc::clone(&sample), format)), ..on_image(name, &sample, work) });
    }
    for (name, encode) in [("png", png::encode as fn(&Image) -> Vec<u8>), ("webp", webp::encode)] {
        stages.push(Stage {
            uses_device: false,
            ..on_image(name, &sample, move |_, image| Ok(StageOutput::File(encode(image))))
        });
    }
    Ok(stages)
}

fn on_image(
    name: &str,
    image: &Arc<Image>,
    work: impl Fn(&Device, &Image) -> Result<StageOutput> + Send + Sync + 'static,
) -> Stage {
    let (pixels, image) = (image.pixels.len(), Arc::clone(image));
    let work = Box::new(move |device: &Device| work(device, &image));
    Stage { name: name.to_owned(), pixels, uses_device: true, original: None, work }
}

fn compile(name: &str, source: String) -> Result<Synthesis> {
    Effect::compile(&Text::new(name, source)).map(Synthesis::plain)
}

/// A whole clip, from its samples to stored bytes with the light folded in.
fn effect(name: &str, source: String) -> Result<Stage> {
    let job = compile(name, source)?;
    let pixels = job.settings.frame.area() * job.settings.frames as usize;
    let work = move |device: &Device| {
        let (mut plan, look) = (Plan::default(), Look::sprite());
        let (sourced, _) =
            passes::synthesize(&mut plan, &job, 0..job.settings.frames, &look, device.is_gpu());
        Ok(StageOutput::Pixels { pixels: run(device, plan, &sourced.maps[&Map::Albedo])?, hides_clear: true })
    };
    Ok(Stage {
        name: format!("effect/{name}"),
        pixels,
        uses_device: true,
        original: None,
        work: Box::new(work),
    })
}

/// 16 frames of 128 pixels, simulated and drawn.
fn simulated(kind: &str, id: &str, pacing: Value) -> Result<Stage> {
    let mut job = compile(id, built_in_effect(id).unwrap_or_default())?;
    (job.settings.frame, job.settings.frames) = (Size::new(128, 128), 16);
    for (key, value) in pacing.as_object().into_iter().flatten() {
        job.layers[0].pacing.set(key, value)?;
    }
    let pixels = job.settings.frame.area() * job.settings.frames as usize;
    let work = move |device: &Device| {
        let frames = simulation::collect(device, &job, &Look::sprite())?;
        Ok(StageOutput::Pixels {
            pixels: frames.into_iter().flat_map(|frame| frame.into_albedo().pixels).collect(),
            hides_clear: true,
        })
    };
    Ok(Stage {
        name: format!("simulation/{kind}"),
        pixels,
        uses_device: true,
        original: None,
        work: Box::new(work),
    })
}

/// The motion maps of 16 finished frames.
fn motion() -> Result<Stage> {
    let mut job = compile("explosion", built_in_effect("explosion").unwrap_or_default())?;
    (job.settings.frame, job.settings.frames) = (Size::new(128, 128), 16);
    let look = Look { maps: vec![Map::Albedo, Map::Motion], ..Look::default() };
    let frames = passes::render(&Device::cpu(Executor::capped("")?), &job, 0..16, &look)?;
    let pixels = frames.len() * job.settings.frame.area();
    let work = move |device: &Device| {
        let mut frames = frames.clone();
        passes::add_motion(device, &mut frames, &job.settings, &look)?;
        let maps = frames.iter().filter_map(|frame| frame.map(Map::Motion));
        Ok(StageOutput::Pixels {
            pixels: maps.flat_map(|map| map.pixels.clone()).collect(),
            hides_clear: false,
        })
    };
    Ok(Stage { name: "motion".to_owned(), pixels, uses_device: true, original: None, work: Box::new(work) })
}

fn filter(
    device: &Device,
    image: &Image,
    pass: impl Fn(&mut Plan, &Buffer<Pixel>) -> Buffer<Pixel>,
) -> Result<StageOutput> {
    let mut plan = Plan::default();
    let input = plan.upload(&image.pixels[..]);
    let output = pass(&mut plan, &input);
    Ok(StageOutput::Pixels { pixels: run(device, plan, &output)?, hides_clear: false })
}

fn run<'a>(device: &'a Device, plan: Plan<'a>, output: &Buffer<Pixel>) -> Result<Vec<Pixel>> {
    Ok(Session::start(device, plan)?.read(&[output.id()])?.get(output).to_vec())
}

/// A page of 32 dilated frames.
fn sample() -> Result<Image> {
    let (device, look) = (Device::cpu(Executor::capped("")?), Look::sprite());
    let mut pixels = Vec::new();
    for name in SAMPLE_EFFECTS {
        let mut job = compile(name, built_in_effect(name).unwrap_or_default())?;
        (job.settings.frame, job.settings.frames, job.settings.samples) = (Size::new(128, 128), 8, 4);
        // A material is the same in every frame unless its seed changes.
        let mut frames = Vec::new();
        for frame in 0..8 {
            job.layers[0].seed = frame;
            frames.push(passes::render(&device, &job, frame..frame + 1, &look)?.remove(0).into_albedo());
        }
        pixels.extend(Image::strip(&frames).pixels);
    }
    Ok(Image { size: Size::new(1024, 512), pixels })
}
