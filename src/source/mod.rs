//! Where a clip's frames come from, and how they are cut into batches of work.

mod art;
mod decode;
mod effects;
mod resize;
mod sequence;

use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, OnceLock};

pub(crate) use self::art::{Art, File};
pub(crate) use self::decode::decode;
pub(crate) use self::effects::{EFFECTS_FOLDER, shaders_in};
pub(crate) use self::effects::{Effects, check_inputs, effect_text};
use crate::compute::Device;
use crate::maps::Look;
use crate::passes::{self, Frame, Synthesis};
use crate::problem::{Origin, Problem};
use crate::raster::{Image, Size};
use crate::settings::Settings;

pub(crate) struct Clip {
    pub(crate) name: String,
    pub(crate) origin: Origin,
    pub(crate) source: Source,
    /// For art, `frames` is how many it gives, and `frame` means nothing.
    pub(crate) settings: Settings,
}

pub(crate) enum Source {
    Effects(Effects),
    Art { art: Art, resize: Option<Size> },
}

/// Consecutive frames of a clip that one thread makes together.
pub(crate) struct Batch<'a> {
    pub(crate) clip: &'a Clip,
    pub(crate) frames: Range<u32>,
    sheet: Shared<Image>,
    loaded: Shared<Synthesis>,
}

impl Clip {
    /// The files of the images that it reads.
    pub(crate) fn image_paths(&self) -> Vec<&Path> {
        match &self.source {
            Source::Effects(effects) => {
                effects.inputs.iter().flatten().map(|file| file.path.as_path()).collect()
            }
            Source::Art { art, .. } => art.files().iter().map(|file| file.path.as_path()).collect(),
        }
    }

    pub(crate) fn frame_size(&self, frame: u32) -> Size {
        match &self.source {
            Source::Effects(_) => self.settings.frame,
            Source::Art { art, resize } => resize.unwrap_or_else(|| art.size(frame)),
        }
    }

    pub(crate) fn batches(&self) -> impl Iterator<Item = Batch<'_>> {
        let (sheet, loaded, mut next) = (Shared(Arc::default()), Shared(Arc::default()), 0);
        std::iter::from_fn(move || {
            let (start, mut pixels) = (next, 0);
            while next < self.settings.frames {
                pixels += self.frame_size(next).area();
                if next > start && pixels > passes::BATCH_PIXELS {
                    break;
                }
                next += 1;
            }
            (next > start).then(|| Batch {
                clip: self,
                frames: start..next,
                sheet: sheet.clone(),
                loaded: loaded.clone(),
            })
        })
    }
}

impl Batch<'_> {
    /// The art of a frame, at its final size.
    fn image(&self, art: &Art, resize: Option<Size>, frame: u32) -> Result<Image, Problem> {
        let image = art.read(frame, &self.sheet)?;
        Ok(resize
            .filter(|&size| size != image.size)
            .map(|size| resize::resize(&image, size))
            .unwrap_or(image))
    }

    /// Decodes the batch's images, only to find the broken ones.
    pub(crate) fn problems(self) -> Vec<Problem> {
        let problems: Vec<_> = match &self.clip.source {
            Source::Effects(effects) => Vec::from_iter(self.loaded.get(|| effects.load()).err()),
            Source::Art { art, .. } => {
                self.frames.clone().filter_map(|frame| self.image(art, None, frame).err()).collect()
            }
        };
        problems.into_iter().map(|problem| problem.at(&self.clip.origin)).collect()
    }

    pub(crate) fn make(self, device: &Device, look: &Look) -> Result<Vec<Frame>, Problem> {
        let make = || match &self.clip.source {
            Source::Effects(effects) => {
                passes::render(device, self.loaded.get(|| effects.load())?, self.frames.clone(), look)
            }
            Source::Art { art, resize } => {
                let images = self
                    .frames
                    .clone()
                    .map(|frame| self.image(art, *resize, frame))
                    .collect::<Result<Vec<_>, _>>()?;
                let mut frames = Vec::new();
                for alike in images.chunk_by(|a, b| a.size == b.size) {
                    frames.extend(passes::import(device, alike, &self.clip.settings, look)?);
                }
                Ok(frames)
            }
        };
        make().map_err(|problem| problem.at(&self.clip.origin))
    }
}

/// What the batches of a clip read once between them. It is freed with the last.
#[derive(Clone)]
struct Shared<T>(Arc<OnceLock<Result<T, Problem>>>);

impl<T> Shared<T> {
    fn get(&self, read: impl FnOnce() -> Result<T, Problem>) -> Result<&T, Problem> {
        self.0.get_or_init(read).as_ref().map_err(Problem::clone)
    }
}
