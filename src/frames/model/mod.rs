//! Reads a glTF model into plain data, and poses it. Indices are checked on loading, so later code can trust them.

mod accessor;
mod animation;
mod document;
mod material;
mod mesh;
mod nodes;
mod pose;
mod refusal;
mod scene;
mod simplify;
mod texture;

pub(crate) use self::material::{Glass, Opacity};
pub(crate) use self::pose::{Moment, Part};
pub(crate) use self::refusal::over_limit;
pub(crate) use self::scene::{Model, is_model};
pub(crate) use self::texture::TextureUse;
