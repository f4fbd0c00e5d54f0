//! `vfxbake inspect`

use std::path::PathBuf;

use serde_json::{Value, json};

use super::flags::roots_for;
use super::report::Report;
use crate::app::inspect::{EffectFacts, FrameFacts, ImageFacts, Inspection, ModelFacts, NodeFacts, inspect};
use crate::base::problem::{Result, count};

/// Deeper nodes are indented no further.
const DEEPEST_INDENT: usize = 40;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A model, an image, an animation, an atlas, a folder of frames, or an effect
    file: PathBuf,
}

pub(super) fn run(Arguments { file }: Arguments) -> Result<Report> {
    let roots = roots_for([&file])?;
    let inspection = inspect(&file, &roots).map_err(|mut error| {
        error.problems_mut().iter_mut().for_each(|problem| roots.respell(problem));
        error
    })?;
    let lines = match &inspection {
        Inspection::Model(model) => model_lines(model),
        Inspection::Image(image) => image_lines(image),
        Inspection::Effect(effect) => effect_lines(effect),
    };
    Ok(Report { summary: lines.join("\n"), details: json!(inspection), problems: Vec::new() })
}

fn model_lines(
    ModelFacts { size: [x, y, z], triangles, nodes, animations, pixels_per_unit, frame }: &ModelFacts,
) -> Vec<String> {
    let mut lines = vec![match pixels_per_unit.zip(*frame) {
        Some((scale, [width, height])) => format!(
            "{x:.3} wide, {y:.3} tall and {z:.3} deep, in {}\nIn frames of {width}x{height} it is fitted to a pixelsPerUnit of {scale:.2}",
            count(*triangles, "triangle")
        ),
        None => "Nothing to draw".to_owned(),
    }];
    let bones = nodes.iter().filter(|node| node.bone).count();
    lines.push(format!("\n{}, with {}:", count(nodes.len(), "node"), count(bones, "bone")));
    lines.extend(nodes.iter().map(|NodeFacts { name, mesh, bone, depth, .. }| {
        let marks = [(*bone, "  (bone)"), (*mesh, "  (mesh)")].map(|(is, mark)| if is { mark } else { "" });
        format!("{}{name}{}", "  ".repeat(1 + DEEPEST_INDENT.min(*depth)), marks.concat())
    }));
    lines.push(format!("\n{}", count(animations.len(), "animation")));
    lines.extend(animations.iter().map(|own| format!("  {:7.3} s  {}", own.duration, own.name)));
    lines
}

fn image_lines(ImageFacts { frames, tags }: &ImageFacts) -> Vec<String> {
    let (mut lines, mut first) = (vec![count(frames.len(), "frame")], 0);
    for alike in frames.chunk_by(PartialEq::eq) {
        let FrameFacts { size: [width, height], duration } = alike[0];
        let numbers = if alike.len() == 1 {
            first.to_string()
        } else {
            format!("{first}..{}", first + alike.len() - 1)
        };
        let time = duration.map(|seconds| format!(", for {seconds} s")).unwrap_or_default();
        lines.push(format!("  {numbers}: {width}x{height}{time}"));
        first += alike.len();
    }
    lines.extend((!tags.is_empty()).then(|| format!("Tags: {}", tags.join(", "))));
    lines
}

fn effect_lines(EffectFacts { description, parameters }: &EffectFacts) -> Vec<String> {
    let line = |parameter: &Value| {
        let [name, meaning] = ["name", "description"].map(|key| parameter[key].as_str().unwrap_or_default());
        let range = parameter["range"].as_array().map(|ends| format!(", from {} to {}", ends[0], ends[1]));
        format!("  {name} = {}{}\n      {meaning}", parameter["default"], range.unwrap_or_default())
    };
    let heading = format!("{description}\n\n{}", count(parameters.len(), "parameter"));
    [heading].into_iter().chain(parameters.iter().map(line)).collect()
}
