//! Where a clip's frames come from, and how they are cut into batches of work.

mod art;
mod clip;
mod companions;
mod decode;
mod effects;
mod sequence;
mod shared;

pub(crate) use self::art::Art;
pub(crate) use self::clip::{Batch, Clip, Identity, Source, unused_override};
pub(crate) use self::companions::pair as pair_companions;
pub(crate) use self::decode::ImageFile;
pub(crate) use self::effects::{EFFECTS_FOLDER, Effects, check_inputs, effect_text, shaders_in};
pub(crate) use self::sequence::is_image;
