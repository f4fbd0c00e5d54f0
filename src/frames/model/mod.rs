//! Reads a glTF model into plain data, and poses it. Indices are checked on loading, so later code can trust them.

mod accessor;
mod animation;
mod contents;
mod document;
mod material;
mod mesh;
mod meshopt;
mod names;
mod nodes;
mod pose;
mod refusal;
mod retarget;
mod scene;
mod simplify;
mod texture;

pub(crate) use self::animation::Animation;
pub(crate) use self::contents::ModelSummary;
pub(crate) use self::material::{Glass, Opacity};
pub(crate) use self::names::{bone_key, words};
pub(crate) use self::pose::{Moment, Part, Pose};
pub(crate) use self::refusal::over_limit;
pub(crate) use self::retarget::Retarget;
pub(crate) use self::scene::{Model, Purpose, is_model};
pub(crate) use self::texture::TextureUse;
