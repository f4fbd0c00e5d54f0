//! A clip, and the batches in which its frames are made.

use std::ops::Range;

use rayon::prelude::*;
use serde::Serialize;

use super::art;
use super::art::Art;
use super::effects::Effects;
use super::shared::Shared;
use crate::base::code::Code;
use crate::base::filter::resize;
use crate::base::maps::{Look, Painted};
use crate::base::problem::{Origin, Problem};
use crate::base::raster::{Image, Size};
use crate::base::settings::Settings;
use crate::compute::device::Device;
use crate::frames::actor::{Role, Shot};
use crate::frames::passes::{self, Frame, Import, Synthesis};

pub(crate) struct Clip {
    pub(crate) name: String,
    pub(crate) origin: Origin,
    pub(crate) source: Source,
    /// For art, `frames` is how many it gives, and `frame` means nothing.
    pub(crate) settings: Settings,
    /// The seconds of each frame, where they differ.
    pub(crate) durations: Option<Vec<f64>>,
    /// If this is an override, the clip that it replaces.
    pub(crate) replaced: Option<Box<Clip>>,
    pub(crate) role: Option<Role>,
    /// It is every cell of a sheet only because the recipe does not say which.
    pub(crate) takes_whole_grid: bool,
}

#[derive(Serialize)]
pub(crate) enum Source {
    Effects(Effects),
    Art { art: Box<Art>, resize: Option<Size>, import: Import, is_mirrored: bool },
    Model(Shot),
}

/// Everything in a clip that shapes its pixels.
#[derive(Serialize)]
pub(crate) struct Identity<'a> {
    source: &'a Source,
    settings: Settings,
}

/// Consecutive frames of a clip that one thread makes together.
pub(crate) struct Batch<'a> {
    pub(crate) clip: &'a Clip,
    pub(crate) frames: Range<u32>,
    /// An animation's frames. Its format cannot seek, so they are decoded in order as the batches are formed.
    played: Option<Result<Vec<Painted<Image>>, Problem>>,
    sheet: Shared<Painted<Image>>,
    loaded: Shared<Synthesis>,
}

/// Says that an override is passed over, and why.
pub(crate) fn unused_override(clip: &str, cause: &Problem) -> Problem {
    let message = format!("an override of `{clip}` is not used: {}", cause.message());
    Problem::new(Code::BadOverride, message)
        .at(cause.origin())
        .with_hint(cause.hint().unwrap_or("mend it or remove it"))
}

impl Clip {
    pub(crate) fn new(name: &str, origin: Origin, source: Source, settings: Settings) -> Clip {
        Clip {
            name: name.to_owned(),
            origin,
            source,
            settings,
            durations: None,
            replaced: None,
            role: None,
            takes_whole_grid: false,
        }
    }

    pub(crate) fn identity(&self) -> Identity<'_> {
        // These three are only written to the manifest. An effect, which can read them, has its own copy.
        Identity {
            source: &self.source,
            settings: Settings { pivot: [0.0; 2], fps: 0.0, looping: false, ..self.settings },
        }
    }

    /// If a broken override is to blame: what it replaced, and a warning.
    pub(crate) fn fall_back(&self, cause: &Problem) -> Option<(&Clip, Problem)> {
        let replaced = self.replaced.as_deref().filter(|_| !cause.blames_machine())?;
        Some((replaced, unused_override(&self.name, cause)))
    }

    pub(crate) fn duration(&self, frame: usize) -> f64 {
        self.durations.as_ref().map_or(1.0 / self.settings.fps, |each| each[frame])
    }

    pub(crate) fn frame_size(&self, frame: u32) -> Size {
        match &self.source {
            Source::Effects(_) | Source::Model(_) => self.settings.frame,
            Source::Art { art, resize, .. } => resize.unwrap_or_else(|| art.size(frame)),
        }
    }

    fn resized(&self, frame: u32, images: Painted<Image>) -> Painted<Image> {
        let size = self.frame_size(frame);
        let images =
            images.map(|image, map| if image.size == size { image } else { resize(&image, size, map) });
        if let Source::Art { is_mirrored: true, .. } = self.source {
            images.map(art::mirrored)
        } else {
            images
        }
    }

    pub(crate) fn batches(&self) -> impl Iterator<Item = Batch<'_>> {
        self.batches_of(0..self.settings.frames)
    }

    pub(crate) fn batches_of(&self, frames: Range<u32>) -> impl Iterator<Item = Batch<'_>> {
        let (sheet, loaded, mut next) = (Shared::new(), Shared::new(), frames.start);
        let mut reels = match &self.source {
            Source::Effects(_) | Source::Model(_) => None,
            Source::Art { art, .. } => art.play(frames.clone()),
        };
        std::iter::from_fn(move || {
            let (start, mut pixels) = (next, 0);
            while next < frames.end {
                pixels += self.frame_size(next).area();
                if next > start && pixels > passes::BATCH_PIXELS {
                    break;
                }
                next += 1;
            }
            let played = reels.as_mut().map(|outcome| {
                let reels = outcome.as_mut().map_err(|problem| problem.clone())?;
                let play = |frame| Ok(self.resized(frame, reels.as_mut().try_map(|reel, _| reel())?));
                // A decoder that has failed is not asked again.
                (start..next)
                    .map(play)
                    .collect::<Result<_, Problem>>()
                    .inspect_err(|problem| *outcome = Err(problem.clone()))
            });
            (next > start).then(|| Batch {
                clip: self,
                frames: start..next,
                played,
                sheet: sheet.clone(),
                loaded: loaded.clone(),
            })
        })
    }

    /// Decodes its images, only to find the broken ones.
    pub(crate) fn problems(&self) -> Vec<Problem> {
        let of_batch = |mut batch: Batch| match &self.source {
            Source::Effects(effects) => Vec::from_iter(batch.loaded.get(|| effects.load()).err()),
            Source::Art { art, .. } => batch.art(art).into_iter().filter_map(Result::err).collect(),
            Source::Model(_) => Vec::new(),
        };
        let problems: Vec<_> =
            self.batches().flat_map(of_batch).map(|problem| problem.at(&self.origin)).collect();
        match problems.first().and_then(|problem| self.fall_back(problem)) {
            Some((replaced, warning)) => [vec![warning], replaced.problems()].concat(),
            None => problems,
        }
    }
}

impl Batch<'_> {
    /// Each frame, at its final size.
    fn art(&mut self, art: &Art) -> Vec<Result<Painted<Image>, Problem>> {
        match self.played.take() {
            Some(Ok(frames)) => frames.into_iter().map(Ok).collect(),
            Some(Err(problem)) => vec![Err(problem)],
            None => self
                .frames
                .clone()
                .map(|frame| Ok(self.clip.resized(frame, art.read(frame, &self.sheet)?)))
                .collect(),
        }
    }

    pub(crate) fn make(mut self, device: &Device, look: &Look) -> Result<Vec<Frame>, Problem> {
        let clip = self.clip;
        let mut make = || match &clip.source {
            Source::Effects(effects) => {
                passes::render(device, self.loaded.get(|| effects.load())?, self.frames.clone(), look)
            }
            Source::Model(shot) => {
                let render = |frame| shot.render(frame, &clip.settings, look);
                let frames: Vec<_> = self.frames.clone().into_par_iter().map(render).collect();
                passes::finish_rendered(device, &frames, &clip.settings, look)
            }
            Source::Art { art, import, .. } => {
                let images = self.art(art).into_iter().collect::<Result<Vec<_>, _>>()?;
                let shape = |frame: &Painted<Image>| {
                    (frame.color.size, frame.normal.is_some(), frame.emissive.is_some())
                };
                let mut frames = Vec::new();
                for alike in images.chunk_by(|a, b| shape(a) == shape(b)) {
                    frames.extend(passes::import(device, alike, *import, &clip.settings, look)?);
                }
                Ok(frames)
            }
        };
        make().map_err(|problem| problem.at(&clip.origin))
    }
}
