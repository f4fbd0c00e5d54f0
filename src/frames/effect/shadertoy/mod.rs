//! Shadertoy's shaders as effects: a `.glsl` file, or the JSON that the site exports.

mod export;
mod pass;
mod wrap;

pub(super) use self::export::from_export;
pub(super) use self::wrap::from_glsl;
