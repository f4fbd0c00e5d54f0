//! Where a clip's frames come from, and how they are cut into batches of work.
//!
//! Imported art takes these steps:
//!
//! ```text
//! opener.rs    finds the files (sequence, companions, numbering, packed) and selects the frames (timeline)
//! tree.rs      finds them for each sprite under a folder
//! art.rs       decodes a frame's files (decode/), and cuts it out (cutout)
//! reading.rs   mends its alpha and its normals, and resizes it
//! ```

mod art;
mod batch;
mod clip;
mod common_frame;
mod companions;
mod cutout;
mod decode;
mod effects;
mod events;
mod filter;
mod nine_patch;
mod numbering;
mod opener;
mod packed;
mod reading;
mod sequence;
mod shared;
mod timeline;
mod tree;

pub(crate) use self::art::Art;
pub(crate) use self::batch::Batch;
pub(crate) use self::clip::{Clip, Identity, Source, SpriteFacts, in_sprite, unused_override};
pub(crate) use self::companions::Companions;
pub(crate) use self::cutout::Grid;
pub(crate) use self::decode::{ImageFile, Layers};
pub(crate) use self::effects::{
    EFFECTS_FOLDER, Effects, InputImage, check_inputs, effect_file, effect_text, is_effect_id,
};
pub(crate) use self::events::{Event, Events};
pub(crate) use self::filter::Filter;
pub(crate) use self::opener::{Excerpt, Opener};
pub(crate) use self::reading::{Reading, Scaling};
pub(crate) use self::sequence::{is_image, is_named_as_image};
pub(crate) use self::timeline::{Pick, Selection};
pub(crate) use self::tree::{SpriteGroup, Tree};
