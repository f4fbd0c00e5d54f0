//! A clip: where its frames come from, and their sizes, pivots and timing.

use std::path::PathBuf;

use glam::UVec2;
use serde::Serialize;

use super::art::Art;
use super::common_frame::CommonFrame;
use super::effects::Effects;
use super::events::Events;
use super::filter::{Filter, grown};
use super::reading::Reading;
use crate::base::borders::Borders;
use crate::base::code::Code;
use crate::base::limits::FRAME_SIDE;
use crate::base::maps::{Look, Map};
use crate::base::problem::{Origin, Problem};
use crate::base::raster::Size;
use crate::base::settings::Settings;
use crate::files::digest::Digest;
use crate::frames::actor::{Role, ShadowPlace, Shot};
use crate::frames::passes::Import;

pub(crate) struct Clip {
    pub(crate) name: String,
    pub(crate) origin: Origin,
    pub(crate) source: Source,
    /// For art, `frames` is how many it gives, and `frame` means nothing.
    pub(crate) settings: Settings,
    /// In the order that they are applied.
    pub(crate) filters: Vec<Filter>,
    /// The seconds of each frame, where they differ.
    pub(crate) durations: Option<Vec<f64>>,
    /// The pivot of each frame, where they differ.
    pub(crate) pivots: Option<Vec<[f64; 2]>>,
    /// If this is an override, the clip that it replaces.
    pub(crate) replaced: Option<Box<Clip>>,
    pub(crate) role: Option<Role>,
    pub(crate) events: Events,
    /// The entry of the recipe that it is one of the `variants` of.
    pub(crate) variant_of: Option<String>,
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
    filters: &'a [Filter],
    /// A filter can read them.
    pivots: Option<&'a [[f64; 2]]>,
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
            filters: Vec::new(),
            durations: None,
            variant_of: None,
            pivots: None,
            replaced: None,
            role: None,
            events: Events::default(),
            takes_whole_grid: false,
            slice_padding: None,
            sprite: None,
        }
    }

    pub(crate) fn identity(&self, look: &Look) -> Identity<'_> {
        // These are only for the layout and the manifest. An effect, which can read some, has its own copy.
        let mut settings = Settings { pivot: [0.0; 2], fps: 0.0, columns: 0, slice: None, ..self.settings };
        settings.looping &= look.has(Map::Motion);
        let (filters, is_filtered) = (&self.filters[..], !self.filters.is_empty());
        if is_filtered {
            (settings.pivot, settings.fps) = (self.settings.pivot, self.settings.fps);
        }
        Identity {
            source: &self.source,
            settings,
            filters,
            pivots: self.pivots.as_deref().filter(|_| is_filtered),
        }
    }

    /// Effects and models are then rendered at the new size, and art is filtered. A pivot is a fraction, so it follows.
    pub(crate) fn scale(&mut self, factor: f64) -> Result<(), Problem> {
        self.replaced.as_mut().map(|replaced| replaced.scale(factor)).transpose()?;
        let [old, new] = [self.settings.frame, self.settings.frame.scaled(factor)]
            .map(|size| UVec2::from(size.to_array()).as_vec2());
        let unscaled = self.drawn_size(0);
        self.settings = self.settings.scaled(factor);
        match &mut self.source {
            Source::Effects(effects) => {
                effects.synthesis.settings = effects.synthesis.settings.scaled(factor);
                effects
                    .synthesis
                    .layers
                    .iter_mut()
                    .for_each(|layer| layer.parameters = layer.effect.scaled(&layer.parameters, factor));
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
        let scaled = self.drawn_size(0);
        [&mut self.settings.slice, &mut self.slice_padding]
            .into_iter()
            .flatten()
            .for_each(|borders| *borders = borders.resized(unscaled, scaled));
        let mut sizes = (0..self.settings.frames).map(|frame| self.drawn_size(frame));
        sizes.find(|size| size.width.max(size.height) > FRAME_SIDE).map_or(Ok(()), |size| {
            let message =
                format!("at a `scale` of {factor} a frame is {size}, over the limit of {FRAME_SIDE} a side");
            Err(Problem::new(Code::Limit, message).with_hint("use a smaller `scale` or `frame`"))
        })
    }

    /// Fails unless the borders of its nine-slice, if it is one, suit every frame.
    pub(crate) fn check_slice(&self) -> Result<(), Problem> {
        let Some(slice) = self.settings.slice else { return Ok(()) };
        if (1..self.settings.frames).any(|frame| self.drawn_size(frame) != self.drawn_size(0)) {
            let message = format!("`{}` has a `slice`, and its frames differ in size", self.name);
            return Err(Problem::new(Code::ConflictingKeys, message)
                .with_hint("give it a `frame`, or export them alike"));
        }
        slice.check_fit(self.drawn_size(0))
    }

    /// Gives a problem its place in the recipe. All the sprites of a folder have one place, so a sprite is named too.
    pub(crate) fn blame(&self, problem: Problem) -> Problem {
        let problem = problem.at(&self.origin);
        if self.sprite.is_some() { in_sprite(&self.name, problem) } else { problem }
    }

    /// Present if it is rendered from a model.
    pub(crate) fn shot(&self) -> Option<&Shot> {
        if let Source::Model(shot) = &self.source { Some(shot) } else { None }
    }

    /// Whether it is the clip of an actor's shadow, which has no entry of its own in the recipe.
    pub(crate) fn is_shadow(&self) -> bool {
        self.shot().and_then(|shot| shot.shadow).is_some_and(|shadow| shadow.place == ShadowPlace::Alone)
    }

    pub(crate) fn frame_name(&self, frame: usize) -> Option<&String> {
        self.sprite.as_ref()?.frame_names.get(frame)
    }

    /// Gives drawn frames that differ in size or pivot one size, with their pivots together.
    pub(crate) fn even_out(&mut self) -> Result<(), Problem> {
        self.replaced.as_mut().map(|replaced| replaced.even_out()).transpose()?;
        let frames =
            (0..self.settings.frames).map(|frame| (self.drawn_size(frame), self.drawn_pivot(frame as usize)));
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

    pub(super) fn drawn_pivot(&self, frame: usize) -> [f64; 2] {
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
                    Vec::from_iter(inputs.iter().flatten().map(|input| input.file.digest)),
                ))
            }
            Source::Art { art, .. } => Digest::of_value(art.digests()),
            Source::Model(shot) => Digest::of_value(shot.motion.models()),
        };
        let filters = Vec::from_iter(self.filters.iter().map(|Filter { layer, inputs }| {
            (
                &*layer.effect,
                &layer.parameters,
                layer.seed,
                Vec::from_iter(inputs.iter().map(|input| input.file.digest)),
            )
        }));
        let digest = if filters.is_empty() { digest } else { Digest::of_value((digest, filters)) };
        digest.to_string()[..16].to_owned()
    }

    /// As its source makes it.
    pub(crate) fn drawn_size(&self, frame: u32) -> Size {
        match &self.source {
            Source::Effects(_) | Source::Model(_) => self.settings.frame,
            Source::Art { canvas: Some(canvas), .. } => canvas.size,
            Source::Art { art, resize, scale, .. } => {
                resize.unwrap_or_else(|| art.size(frame)).scaled(*scale)
            }
        }
    }

    /// What its filters add to each side of a frame.
    fn margin(&self) -> u32 {
        self.filters.iter().map(|filter| filter.margin(&self.settings)).sum()
    }

    /// Once it has been filtered.
    pub(crate) fn frame_size(&self, frame: u32) -> Size {
        self.size_at(frame, 1.0)
    }

    /// What [`Self::frame_size`] will be once it has been scaled. Its filters have their scale from the start.
    pub(crate) fn size_at(&self, frame: u32, scale: f64) -> Size {
        grown((self.drawn_size(frame).scaled(scale), [0.0; 2]), self.margin()).0
    }

    pub(crate) fn pivot(&self, frame: usize) -> [f64; 2] {
        grown((self.drawn_size(frame as u32), self.drawn_pivot(frame)), self.margin()).1
    }

    /// Its slice and the padding of that, once it has been filtered.
    pub(crate) fn borders(&self) -> [Option<Borders>; 2] {
        let grown = |Borders(widths)| Borders(widths.map(|width| width + self.margin()));
        [self.settings.slice, self.slice_padding].map(|borders| borders.map(grown))
    }

    pub(crate) fn check_filters(&self, scale: f64) -> Result<(), Problem> {
        let frames = |filter| (0..self.settings.frames).map(move |frame| (filter, frame));
        self.filters
            .iter()
            .flat_map(frames)
            .try_for_each(|(filter, frame): (&Filter, _)| filter.check_fit(self.size_at(frame, scale)))
    }
}
