//! All that a project can use: the built-in effects, and the effects, images and models in its folder and its packs.

mod casts;
mod index;
mod listing;
mod search;
mod walk;

pub(crate) use self::casts::Cast;
pub(crate) use self::listing::{Artwork, Catalogue, Listed, Matches};
pub(crate) use self::walk::AssetKind;
