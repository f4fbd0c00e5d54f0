//! `vfxbake inspect`

use std::path::PathBuf;

use serde_json::json;

use super::flags::roots_for;
use super::report::Report;
use crate::app::inspect::{FrameFacts, ImageFacts, Inspection, ModelFacts, NodeFacts, inspect};
use crate::base::problem::{Result, count};
use crate::files::inputs::Inputs;

/// Deeper nodes are indented no further.
const DEEPEST_INDENT: usize = 40;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A model, an image, an animation, an atlas or a folder of frames
    file: PathBuf,
}

pub(super) fn run(Arguments { file }: Arguments) -> Result<Report> {
    let roots = roots_for([&file])?;
    let inspection = inspect(&roots.locate(&file, &Inputs::default())?).map_err(|mut error| {
        error.problems_mut().iter_mut().for_each(|problem| roots.respell(problem));
        error
    })?;
    let lines = match &inspection {
        Inspection::Model(model) => model_lines(model),
        Inspection::Image(image) => image_lines(image),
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
    lines.extend(animations.iter().map(|own| format!("  {:7.3} s  {}", own.seconds, own.name)));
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
