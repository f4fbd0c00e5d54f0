//! Makes a clip's frames, a batch at a time.

use std::ops::Range;

use rayon::prelude::*;

use super::art::{Art, Sheets};
use super::clip::{Clip, Source};
use super::filter::{Filter, Filtered};
use super::reading::{self};
use super::shared::Shared;
use crate::base::maps::Look;
use crate::base::painted::{Paint, Painted};
use crate::base::picture::Picture;
use crate::base::problem::Problem;
use crate::base::table::Named;
use crate::compute::device::Device;
use crate::frames::passes::{self, Frame, Layer, Synthesis};
use crate::frames::simulation::{self, Deliver, Snapshots};

/// Consecutive frames of a clip that one thread makes together.
pub(crate) struct Batch<'a> {
    pub(crate) clip: &'a Clip,
    pub(crate) frames: Range<u32>,
    /// An animation's frames. Its format cannot seek, so they are decoded in order as the batches are formed.
    played: Option<Result<Vec<Painted<Picture>>, Problem>>,
    sheets: Sheets,
    loaded: Shared<Synthesis>,
    filters: Shared<Vec<Layer>>,
}

impl Clip {
    /// Takes a frame of art from the pixels of its files to those that the passes start from.
    fn prepared(&self, frame: u32, pictures: Painted<Picture>) -> Painted<Picture> {
        let Source::Art { art, resize, scale, reading, import, is_mirrored, canvas } = &self.source else {
            return pictures;
        };
        let pictures = art.interpret(frame, pictures, reading, import.is_additive);
        let size = resize.unwrap_or_else(|| art.size(frame)).scaled(*scale);
        let pictures = pictures.map(|picture, paint| reading.resized(picture, size, paint));
        let pictures = if *is_mirrored { pictures.map(reading::mirrored) } else { pictures };
        match canvas {
            Some(canvas) => pictures.map(|picture, _| canvas.place(frame, &picture)),
            None => pictures,
        }
    }

    pub(crate) fn batches(&self) -> impl Iterator<Item = Batch<'_>> {
        self.batches_of(0..self.settings.frames)
    }

    pub(crate) fn batches_of(&self, frames: Range<u32>) -> impl Iterator<Item = Batch<'_>> {
        let (loaded, filters, mut next) = (Shared::new(), Shared::new(), frames.start);
        let (sheets, mut reels) = match &self.source {
            Source::Effects(_) | Source::Model(_) => (Vec::new(), None),
            Source::Art { art, .. } => (art.sheets(), art.play(frames.clone())),
        };
        // Its frames come in order, so one thread leads them all.
        let is_simulated =
            matches!(&self.source, Source::Effects(effects) if effects.synthesis.is_simulated());
        std::iter::from_fn(move || {
            let (start, mut pixels) = (next, 0);
            while next < frames.end {
                pixels += self.drawn_size(next).area();
                if next > start && pixels > passes::BATCH_PIXELS && !is_simulated {
                    break;
                }
                next += 1;
            }
            let played = reels.as_mut().map(|outcome| {
                let reels = outcome.as_mut().map_err(|problem| problem.clone())?;
                let play = |frame| Ok(self.prepared(frame, reels.as_mut().try_map(|reel, _| reel())?));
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
                sheets: sheets.clone(),
                loaded: loaded.clone(),
                filters: filters.clone(),
            })
        })
    }

    fn load_filters(&self) -> Result<Vec<Layer>, Problem> {
        let largest =
            || (0..self.settings.frames).map(|frame| self.frame_size(frame).area()).fold(0, usize::max);
        self.filters.iter().map(|filter| filter.load(largest())).collect()
    }

    /// Decodes its images, only to find the broken ones.
    pub(crate) fn problems(&self) -> Vec<Problem> {
        let of_batch = |mut batch: Batch| match &self.source {
            Source::Effects(effects) => Vec::from_iter(batch.loaded.get(|| effects.load()).err()),
            Source::Art { art, .. } => batch.art(art).into_iter().filter_map(Result::err).collect(),
            Source::Model(_) => Vec::new(),
        };
        let problems: Vec<_> = self
            .batches()
            .flat_map(of_batch)
            .chain(self.load_filters().err())
            .map(|problem| problem.at(&self.origin))
            .collect();
        match problems.first().and_then(|problem| self.fall_back(problem)) {
            Some((replaced, warning)) => [vec![warning], replaced.problems()].concat(),
            None => problems,
        }
    }
}

impl Batch<'_> {
    /// Each frame, at its final size.
    fn art(&mut self, art: &Art) -> Vec<Result<Painted<Picture>, Problem>> {
        match self.played.take() {
            Some(Ok(frames)) => frames.into_iter().map(Ok).collect(),
            Some(Err(problem)) => vec![Err(problem)],
            None => self
                .frames
                .clone()
                .map(|frame| Ok(self.clip.prepared(frame, art.read(frame, &self.sheets)?)))
                .collect(),
        }
    }

    /// All its frames at once, with no cache.
    pub(crate) fn collect(self, device: &Device, look: &Look) -> Result<Vec<Frame>, Problem> {
        simulation::gather(|deliver| self.make(device, &Snapshots::default(), look, deliver))
    }

    /// Delivers its frames in order.
    pub(crate) fn make(
        self,
        device: &Device,
        snapshots: &Snapshots,
        look: &Look,
        deliver: &Deliver,
    ) -> Result<(), Problem> {
        let (clip, filters) = (self.clip, self.filters.clone());
        if clip.filters.is_empty() {
            return self.draw(device, snapshots, look, deliver);
        }
        self.draw(device, snapshots, &passes::look_below(look), &|first, frames| {
            let layers = filters.get(|| clip.load_filters())?;
            let filter = |(number, frame)| {
                let pivot = clip.drawn_pivot(number as usize);
                // An actor's shadow goes in last, so that an outline does not take it for part of the body.
                let ground =
                    clip.shot().and_then(|shot| shot.shade(number, &clip.settings)).map(Filter::ground);
                let ground = ground.iter().map(|filter| (filter, &filter.layer));
                Filtered { device, settings: &clip.settings, number, frame, pivot }
                    .through(clip.filters.iter().zip(layers).chain(ground), look)
            };
            deliver(first, (first..).zip(frames).map(filter).collect::<Result<_, _>>()?)
        })
    }

    /// The same, without the filters.
    fn draw(
        mut self,
        device: &Device,
        snapshots: &Snapshots,
        look: &Look,
        deliver: &Deliver,
    ) -> Result<(), Problem> {
        let (clip, first) = (self.clip, self.frames.start);
        let mut make = || match &clip.source {
            Source::Effects(effects) => simulation::play(
                device,
                snapshots,
                self.loaded.get(|| effects.load())?,
                self.frames.clone(),
                look,
                deliver,
            ),
            Source::Model(shot) => {
                let render = |frame| shot.render(frame, &clip.settings, look, clip.filters.is_empty());
                let frames: Vec<_> = self.frames.clone().into_par_iter().map(render).collect();
                deliver(first, passes::finish_rendered(device, &frames, &clip.settings, look)?)
            }
            Source::Art { art, import, .. } => {
                let images = self.art(art).into_iter().collect::<Result<Vec<_>, _>>()?;
                let shape = |frame: &Painted<Picture>| {
                    let kind = |paint| frame.get(paint).map(std::mem::discriminant);
                    (frame.color().size(), Vec::from_iter(Paint::all().map(kind)))
                };
                let mut frames = Vec::new();
                for alike in images.chunk_by(|a, b| shape(a) == shape(b)) {
                    frames.extend(passes::import(device, alike, *import, &clip.settings, look)?);
                }
                deliver(first, frames)
            }
        };
        make().map_err(|problem| problem.at(&clip.origin))
    }
}
