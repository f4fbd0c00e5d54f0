//! Frames that shaders draw: finding an effect by name, and reading the images that it samples.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::decode::ImageFile;
use crate::base::code::Code;
use crate::base::limits::INPUT_PIXELS;
use crate::base::problem::{Problem, choices};
use crate::base::raster::{ColorSpace, Size};
use crate::base::sampling::Sampling;
use crate::compute::library::{built_in_effect, built_in_effect_ids, built_in_filter_ids};
use crate::files::inputs::Inputs;
use crate::files::roots::Roots;
use crate::files::text::Text;
use crate::frames::effect::{Effect, is_shader, read_shader};
use crate::frames::passes::{Layer, Synthesis, pack_inputs};

/// Beside a recipe. An effect in it is named as a built-in one is.
pub(crate) const EFFECTS_FOLDER: &str = "effects";

#[derive(Serialize)]
pub(crate) struct Effects {
    /// Without its input images, which are read only while the clip is baked.
    pub(crate) synthesis: Synthesis,
    /// For each layer.
    pub(crate) inputs: Vec<Vec<InputImage>>,
}

/// An image that an effect samples.
#[derive(Clone, Serialize)]
pub(crate) struct InputImage {
    pub(crate) file: ImageFile,
    pub(crate) sampling: Sampling,
}

impl From<ImageFile> for InputImage {
    fn from(file: ImageFile) -> Self {
        InputImage { file, sampling: Sampling::default() }
    }
}

/// A layer with its images read. `reserved` more words will follow them.
pub(super) fn with_inputs(layer: &Layer, inputs: &[InputImage], reserved: usize) -> Result<Layer, Problem> {
    let pictures = inputs.iter().map(|input| Ok((input.file.read(ColorSpace::Srgb)?, input.sampling)));
    let inputs =
        pack_inputs(pictures.collect::<Result<_, Problem>>()?, layer.effect.summary.input_levels, reserved);
    Ok(Layer { inputs, ..layer.clone() })
}

/// The least words that an effect's images take.
pub(super) fn input_words(effect: &Effect, inputs: &[InputImage]) -> usize {
    let words = |size: Size| {
        (0..=size.last_level() * u32::from(effect.summary.input_levels.is_some()))
            .map(move |level| size.at_level(level).area())
    };
    inputs.iter().flat_map(|input| words(input.file.size)).sum()
}

impl Effects {
    pub(super) fn load(&self) -> Result<Synthesis, Problem> {
        let layers = self
            .synthesis
            .layers
            .iter()
            .zip(&self.inputs)
            .map(|(layer, inputs)| with_inputs(layer, inputs, 0));
        Ok(Synthesis { layers: layers.collect::<Result<_, _>>()?, settings: self.synthesis.settings })
    }
}

/// Whether the images that a layer is given suit its effect.
pub(crate) fn check_inputs(effect: &Effect, files: &[InputImage]) -> Option<Problem> {
    if input_words(effect, files) > INPUT_PIXELS {
        let message = format!("the inputs of one effect are over the limit of {INPUT_PIXELS} pixels");
        return Some(Problem::new(Code::Limit, message).with_hint("scale them down"));
    }
    match (effect.summary.samples_inputs, files.is_empty()) {
        (true, true) if effect.is_translated() => Some(
            Problem::new(Code::MissingInput, "the shader reads a channel that has no image, and so is black")
                .with_hint(
                    "add `\"inputs\": [\"noise.png\"]` to the clip, or `--input noise.png` to `render`",
                ),
        ),
        (true, true) => Some(
            Problem::new(Code::MissingKey, "the effect samples an input image, and is given none")
                .with_hint("add `\"inputs\": [\"mask.png\"]` to the clip, or `--input mask.png` to `render`"),
        ),
        (false, false) => Some(
            Problem::new(Code::UnusedInputs, "the effect does not sample its `inputs`")
                .with_hint("read them with `fx_input`"),
        ),
        _ => None,
    }
}

/// The shaders directly in a folder, in order of name.
fn shaders_in(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> =
        folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.retain(|path| is_shader(path) && path.is_file());
    paths.sort();
    paths
}

/// A name with a dot or a slash is a path. Any other is an id.
pub(crate) fn is_effect_id(name: &str) -> bool {
    !name.contains(['.', '/', '\\'])
}

/// An id may have no file.
pub(crate) fn effect_file(name: &Path, roots: &Roots, inputs: &Inputs) -> Result<Option<PathBuf>, Problem> {
    let (id, folder) = (name.to_string_lossy(), roots.project.join(EFFECTS_FOLDER));
    if !is_effect_id(&id) {
        return roots.locate(name, inputs).map(Some);
    }
    // Only WGSL hides a built-in effect, so that a stored recipe keeps its picture whatever GLSL lies beside it.
    let extensions: &[&str] = if built_in_effect(&id).is_some() { &["wgsl"] } else { &["wgsl", "glsl"] };
    let mut own = extensions.iter().map(|extension| folder.join(format!("{id}.{extension}")));
    Ok(own.find(|own| inputs.look(own) || own.is_symlink()))
}

/// That of its file, or else of the built-in effect.
pub(crate) fn effect_text(name: &Path, roots: &Roots, inputs: &Inputs) -> Result<Text, Problem> {
    if let Some(file) = effect_file(name, roots, inputs)? {
        return read_shader(&file, inputs);
    }
    let (id, folder) = (name.to_string_lossy(), roots.project.join(EFFECTS_FOLDER));
    built_in_effect(&id).map(|source| Text::new(format!("<built-in>/{id}.wgsl"), source)).ok_or_else(|| {
        let mut ids = [built_in_effect_ids(), built_in_filter_ids()].concat();
        ids.extend(
            shaders_in(&folder).iter().filter_map(|path| Some(path.file_stem()?.to_str()?.to_owned())),
        );
        ids.sort();
        ids.dedup();
        let hint = choices(&id, &ids.iter().map(String::as_str).collect::<Vec<_>>());
        Problem::new(Code::UnknownEffect, format!("there is no effect `{id}`"))
            .with_hint(format!("{hint}; or the path of a `.wgsl` or `.glsl` file"))
    })
}
