//! Where a clip's frames come from, and how they are cut into batches of work.

mod art;
mod decode;
mod resize;
mod sequence;

use std::ops::Range;
use std::path::Path;

pub(crate) use self::art::Art;
use self::art::Opened;
#[cfg(feature = "cli")]
pub(crate) use self::decode::decode;
use crate::compute::Device;
use crate::limits::SHADER_BYTES;
use crate::maps::Look;
use crate::passes::{self, Frame, Synthesis};
use crate::problem::{Origin, Problem, choices};
use crate::raster::{Image, Size};
use crate::settings::Settings;
use crate::shader::{built_in_effect, built_in_effect_ids};
use crate::text::Text;

pub(crate) struct Clip {
    pub(crate) name: String,
    pub(crate) origin: Origin,
    pub(crate) source: Source,
    /// For art, `frames` is how many it gives, and `frame` means nothing.
    pub(crate) settings: Settings,
}

pub(crate) enum Source {
    Effect(Synthesis),
    Art { art: Art, resize: Option<Size> },
}

/// Consecutive frames of a clip that one thread makes together.
pub(crate) struct Batch<'a> {
    pub(crate) clip: &'a Clip,
    pub(crate) frames: Range<u32>,
    opened: Opened,
}

impl Clip {
    fn frame_size(&self, frame: u32) -> Size {
        match &self.source {
            Source::Effect(_) => self.settings.frame,
            Source::Art { art, resize } => resize.unwrap_or_else(|| art.size(frame)),
        }
    }

    pub(crate) fn batches(&self) -> impl Iterator<Item = Batch<'_>> {
        let (opened, mut next) = (Opened::default(), 0);
        std::iter::from_fn(move || {
            let (start, mut pixels) = (next, 0);
            while next < self.settings.frames {
                pixels += self.frame_size(next).area();
                if next > start && pixels > passes::BATCH_PIXELS {
                    break;
                }
                next += 1;
            }
            (next > start).then(|| Batch { clip: self, frames: start..next, opened: opened.clone() })
        })
    }
}

impl Batch<'_> {
    /// The art of each frame, at its final size. An effect has none.
    pub(crate) fn images(&self) -> Vec<Result<Image, Problem>> {
        let Source::Art { art, resize } = &self.clip.source else { return Vec::new() };
        let read = |frame| {
            let image = art.read(frame, &self.opened).map_err(|problem| problem.at(&self.clip.origin))?;
            Ok(match *resize {
                Some(size) if size != image.size => resize::resize(&image, size),
                _ => image,
            })
        };
        self.frames.clone().map(read).collect()
    }

    pub(crate) fn make(self, device: &Device, look: &Look) -> Result<Vec<Frame>, Problem> {
        if let Source::Effect(synthesis) = &self.clip.source {
            return passes::render(device, synthesis, self.frames, look)
                .map_err(|problem| problem.at(&self.clip.origin));
        }
        let mut frames = Vec::new();
        let images = self.images().into_iter().collect::<Result<Vec<_>, _>>()?;
        for alike in images.chunk_by(|a, b| a.size == b.size) {
            frames.extend(passes::import(device, alike, &self.clip.settings, look)?);
        }
        Ok(frames)
    }
}

/// A bare name is a built-in effect. Anything with a dot or a slash is a file, relative to `folder`.
pub(crate) fn effect_text(name: &Path, folder: &Path) -> Result<Text, Problem> {
    let id = name.to_string_lossy();
    if id.contains(['.', '/', '\\']) {
        return Text::read(&folder.join(name), SHADER_BYTES);
    }
    built_in_effect(&id).map(|source| Text::new(format!("<built-in>/{id}.wgsl"), source)).ok_or_else(|| {
        let ids = built_in_effect_ids();
        let hint = choices(&id, &ids.iter().map(String::as_str).collect::<Vec<_>>());
        Problem::error("unknown-effect", format!("there is no built-in effect `{id}`"))
            .with_hint(format!("{hint}; or the path of a `.wgsl` file"))
    })
}
