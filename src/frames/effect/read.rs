//! Reads a shader file in any of its languages, as one text of WGSL. That text is then checked, digested and compiled.

use std::path::{Path, PathBuf};

use super::includes::Included;
use super::shadertoy::{from_export, from_glsl};
use crate::base::limits::SHADER_BYTES;
use crate::base::problem::Problem;
use crate::files::inputs::Inputs;
use crate::files::text::Text;

const GLSL: [&str; 2] = ["glsl", "frag"];

fn extension_of(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Whether its name alone says so. An export's does not.
pub(crate) fn is_shader(path: &Path) -> bool {
    let extension = extension_of(path);
    extension == "wgsl" || GLSL.contains(&extension.as_str())
}

pub(crate) fn read_shader(path: &Path, inputs: &Inputs) -> Result<Text, Problem> {
    shader_from(Text::read(path, SHADER_BYTES, inputs)?, path, inputs)
}

/// The same, as if the file at `path` held `own`.
pub(crate) fn shader_from(own: Text, path: &Path, inputs: &Inputs) -> Result<Text, Problem> {
    let extension = extension_of(path);
    if extension == "json" {
        return from_export(&own);
    }
    let is_glsl = GLSL.contains(&extension.as_str());
    let mut texts = Included::read(&own, path, is_glsl.then(|| common_file(path, inputs)).flatten(), inputs)?;
    // GLSL must declare a name before it is used. In WGSL the order is free, and the shader's own name should lead.
    if is_glsl {
        texts.push(own.clone());
        from_glsl(&own, Text::joined(texts))
    } else {
        texts.insert(0, own);
        Ok(Text::joined(texts))
    }
}

/// Shadertoy's Common tab: `NAME.common.glsl` beside `NAME.glsl`, or `common.glsl` beside `image.glsl`.
fn common_file(path: &Path, inputs: &Inputs) -> Option<PathBuf> {
    let (stem, extension) = (path.file_stem()?.to_str()?, path.extension()?.to_str()?);
    let start = if stem.eq_ignore_ascii_case("image") { String::new() } else { format!("{stem}.") };
    let mut paths = ["common", "Common"]
        .into_iter()
        .map(|word| path.with_file_name(format!("{start}{word}.{extension}")));
    paths.find(|path| inputs.look(path))
}
