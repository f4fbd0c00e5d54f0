//! A clip, and the batches in which its frames are made.

use std::ops::Range;
use std::path::PathBuf;

use glam::UVec2;
use rayon::prelude::*;
use serde::Serialize;

use super::art::{Art, Sheets};
use super::common_frame::CommonFrame;
use super::effects::Effects;
use super::reading::{self, Reading};
use super::shared::Shared;
use crate::base::borders::Borders;
use crate::base::code::Code;
use crate::base::limits::FRAME_SIDE;
use crate::base::maps::{Look, Map};
use crate::base::painted::{Paint, Painted};
use crate::base::picture::Picture;
use crate::base::problem::{Origin, Problem};
use crate::base::raster::Size;
use crate::base::settings::Settings;
use crate::base::table::Named;
use crate::compute::device::Device;
use crate::files::cache::Cache;
use crate::files::digest::Digest;
use crate::frames::actor::{Role, Shot};
use crate::frames::passes::{self, Frame, Import, Synthesis};
use crate::frames::simulation::{self, Deliver};

pub(crate) struct Clip {
    pub(crate) name: String,
    pub(crate) origin: Origin,
    pub(crate) source: Source,
    /// For art, `frames` is how many it gives, and `frame` means nothing.
    pub(crate) settings: Settings,
    /// The seconds of each frame, where they differ.
    pub(crate) durations: Option<Vec<f64>>,
    /// The pivot of each frame, where they differ.
    pub(crate) pivots: Option<Vec<[f64; 2]>>,
    /// If this is an override, the clip that it replaces.
    pub(crate) replaced: Option<Box<Clip>>,
    pub(crate) role: Option<Role>,
    /// It is every cell of a sheet only because the recipe does not say which.
    pub(crate) takes_whole_grid: bool,
    /// How far in the content of a nine-slice goes, if its file says.
    pub(crate) slice_padding: Option<Borders>,
    /// Present if it was found in a folder of sprites.
    pub(crate) sprite: Option<SpriteFacts>,
}

#[derive(Clone)]
pub(crate) struct SpriteFacts {
    /// Its first file.
    pub(crate) path: PathBuf,
    /// What the exports call each frame. It is empty if the frames are not files of their own.
    pub(crate) frame_names: Vec<String>,
    pub(crate) has_pivot: bool,
}

#[derive(Serialize)]
pub(crate) enum Source {
    Effects(Effects),
    Art {
        art: Box<Art>,
        resize: Option<Size>,
        scale: f64,
        reading: Reading,
        import: Import,
        is_mirrored: bool,
        canvas: Option<CommonFrame>,
    },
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
    played: Option<Result<Vec<Painted<Picture>>, Problem>>,
    sheets: Sheets,
    loaded: Shared<Synthesis>,
}

pub(crate) fn in_sprite(name: &str, problem: Problem) -> Problem {
    problem.after_words(&format!("in the sprite `{name}`, "))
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
            pivots: None,
            replaced: None,
            role: None,
            takes_whole_grid: false,
            slice_padding: None,
            sprite: None,
        }
    }

    pub(crate) fn identity(&self, look: &Look) -> Identity<'_> {
        // These are only for the layout and the manifest. An effect, which can read some, has its own copy.
        let mut settings = Settings { pivot: [0.0; 2], fps: 0.0, columns: 0, slice: None, ..self.settings };
        settings.looping &= look.has(Map::Motion);
        Identity { source: &self.source, settings }
    }

    /// Effects and models are then rendered at the new size, and art is filtered. A pivot is a fraction, so it follows.
    pub(crate) fn scale(&mut self, factor: f64) -> Result<(), Problem> {
        self.replaced.as_mut().map(|replaced| replaced.scale(factor)).transpose()?;
        let [old, new] = [self.settings.frame, self.settings.frame.scaled(factor)]
            .map(|size| UVec2::from(size.to_array()).as_vec2());
        let unscaled = self.frame_size(0);
        self.settings = self.settings.scaled(factor);
        match &mut self.source {
            Source::Effects(effects) => {
                effects.synthesis.settings = effects.synthesis.settings.scaled(factor)
            }
            Source::Art { scale, import, .. } => {
                (*scale, import.bevel) =
                    (factor, import.bevel.map(|bevel| (bevel * factor).clamp(1.0, 256.0)))
            }
            Source::Model(shot) => {
                (shot.pixels_per_unit, shot.origin) =
                    (shot.pixels_per_unit * factor as f32, shot.origin * (new / old))
            }
        }
        let scaled = self.frame_size(0);
        [&mut self.settings.slice, &mut self.slice_padding]
            .into_iter()
            .flatten()
            .for_each(|borders| *borders = borders.resized(unscaled, scaled));
        let mut sizes = (0..self.settings.frames).map(|frame| self.frame_size(frame));
        sizes.find(|size| size.width.max(size.height) > FRAME_SIDE).map_or(Ok(()), |size| {
            let message =
                format!("at a `scale` of {factor} a frame is {size}, over the limit of {FRAME_SIDE} a side");
            Err(Problem::new(Code::Limit, message).with_hint("use a smaller `scale` or `frame`"))
        })
    }

    /// Fails unless the borders of its nine-slice, if it is one, suit every frame.
    pub(crate) fn check_slice(&self) -> Result<(), Problem> {
        let Some(slice) = self.settings.slice else { return Ok(()) };
        if (1..self.settings.frames).any(|frame| self.frame_size(frame) != self.frame_size(0)) {
            let message = format!("`{}` has a `slice`, and its frames differ in size", self.name);
            return Err(Problem::new(Code::ConflictingKeys, message)
                .with_hint("give it a `frame`, or export them alike"));
        }
        slice.check_fit(self.frame_size(0))
    }

    /// Gives a problem its place in the recipe. All the sprites of a folder have one place, so a sprite is named too.
    pub(crate) fn blame(&self, problem: Problem) -> Problem {
        let problem = problem.at(&self.origin);
        if self.sprite.is_some() { in_sprite(&self.name, problem) } else { problem }
    }

    pub(crate) fn frame_name(&self, frame: usize) -> Option<&String> {
        self.sprite.as_ref()?.frame_names.get(frame)
    }

    /// Gives drawn frames that differ in size or pivot one size, with their pivots together.
    pub(crate) fn even_out(&mut self) -> Result<(), Problem> {
        self.replaced.as_mut().map(|replaced| replaced.even_out()).transpose()?;
        let frames =
            (0..self.settings.frames).map(|frame| (self.frame_size(frame), self.pivot(frame as usize)));
        let frames = Vec::from_iter(frames);
        let Source::Art { canvas, .. } = &mut self.source else { return Ok(()) };
        if frames.iter().any(|&frame| frame != frames[0]) {
            let (common, pivots) = CommonFrame::around(&frames)?;
            (*canvas, self.settings.pivot, self.pivots) = (Some(common), pivots[0], Some(pivots));
        }
        Ok(())
    }

    /// If a broken override is to blame: what it replaced, and a warning.
    pub(crate) fn fall_back(&self, cause: &Problem) -> Option<(&Clip, Problem)> {
        let replaced = self.replaced.as_deref().filter(|_| !cause.blames_machine())?;
        Some((replaced, unused_override(&self.name, cause)))
    }

    pub(crate) fn duration(&self, frame: usize) -> f64 {
        self.durations.as_ref().map_or(1.0 / self.settings.fps, |each| each[frame])
    }

    pub(crate) fn pivot(&self, frame: usize) -> [f64; 2] {
        self.pivots.as_ref().map_or(self.settings.pivot, |each| each[frame])
    }

    /// Turns drawn frames, and their pivots, to face the other way.
    pub(crate) fn mirror(&mut self) {
        if let Source::Art { is_mirrored, .. } = &mut self.source {
            *is_mirrored = true;
            for [x, _] in self.pivots.iter_mut().flatten().chain([&mut self.settings.pivot]) {
                *x = 1.0 - *x;
            }
        }
    }

    /// Changes when a shader, a parameter, an image or a model does. Unlike a cache key, it does not depend on the
    /// release, so a manifest can record it.
    pub(crate) fn fingerprint(&self) -> String {
        let digest = match &self.source {
            Source::Effects(Effects { synthesis, inputs }) => {
                let layers =
                    synthesis.layers.iter().map(|layer| (&*layer.effect, &layer.parameters, layer.seed));
                Digest::of_value((
                    Vec::from_iter(layers),
                    Vec::from_iter(inputs.iter().flatten().map(|file| file.digest)),
                ))
            }
            Source::Art { art, .. } => Digest::of_value(art.digests()),
            Source::Model(shot) => Digest::of_value(shot.motion.models()),
        };
        digest.to_string()[..16].to_owned()
    }

    pub(crate) fn frame_size(&self, frame: u32) -> Size {
        match &self.source {
            Source::Effects(_) | Source::Model(_) => self.settings.frame,
            Source::Art { canvas: Some(canvas), .. } => canvas.size,
            Source::Art { art, resize, scale, .. } => {
                resize.unwrap_or_else(|| art.size(frame)).scaled(*scale)
            }
        }
    }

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
        let (loaded, mut next) = (Shared::new(), frames.start);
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
                pixels += self.frame_size(next).area();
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
        simulation::gather(|deliver| self.make(device, &Cache::default(), look, deliver))
    }

    /// Delivers its frames in order. The cache is for a simulation's snapshots.
    pub(crate) fn make(
        mut self,
        device: &Device,
        cache: &Cache,
        look: &Look,
        deliver: &Deliver,
    ) -> Result<(), Problem> {
        let (clip, first) = (self.clip, self.frames.start);
        let mut make = || match &clip.source {
            Source::Effects(effects) => simulation::play(
                device,
                cache,
                self.loaded.get(|| effects.load())?,
                self.frames.clone(),
                look,
                deliver,
            ),
            Source::Model(shot) => {
                let render = |frame| shot.render(frame, &clip.settings, look);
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
