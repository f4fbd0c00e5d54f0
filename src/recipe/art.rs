//! The clips that an artist has drawn: `images` and `sheet`, and the options for importing them.

use super::json::{Fields, Located};
use super::resolver::Resolver;
use crate::base::code::Code;
use crate::base::limits::CLIP_FRAMES;
use crate::base::problem::{Origin, Problem};
use crate::base::settings::Given;
use crate::base::table::Named;
use crate::base::values::{choice, number, pair, relative_path, whole};
use crate::frames::passes::Import;
use crate::frames::source::{Art, Clip, Source};

/// A clip's `blend`: true if the art is meant for additive blending.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Additive(bool);

impl Named for Additive {
    const NAMES: &'static [(&'static str, Self)] = &[("over", Additive(false)), ("add", Additive(true))];
}

impl Resolver<'_, '_> {
    /// Opens a clip's art. `source` is the clip's `images` or `sheet` member.
    pub(super) fn art(&mut self, source: &Located, fields: &Fields) -> Option<Art> {
        let path = self.folder.join(self.reader.read(Some(source), relative_path)?);
        if source.key == "images" {
            let mut problems = Vec::new();
            let art = Art::images(&path, self.inputs, &mut problems);
            problems.into_iter().for_each(|problem| self.reader.report(source, problem));
            return art;
        }
        let missing = Problem::new(Code::MissingKey, "a sheet needs a `grid`")
            .with_hint("add `\"grid\": [columns, rows]`");
        let grid = self.reader.check(source, fields.get("grid").ok_or(missing));
        let grid = self.reader.read(grid, |value| pair(value, |count| whole(count, 1..=CLIP_FRAMES)));
        self.reader
            .check(source, Art::sheet(&path, grid.unwrap_or([1, 1]), self.inputs))
            .filter(|_| grid.is_some())
    }

    pub(super) fn import(&mut self, fields: &Fields) -> Import {
        Import {
            is_additive: self.reader.read(fields.get("blend"), choice::<Additive>) == Some(Additive(true)),
            emission_threshold: self
                .reader
                .read(fields.get("emissionThreshold"), |value| number(value, 0.0..=1.0)),
            bevel: self.reader.read(fields.get("bevel"), |value| number(value, 1.0..=256.0)),
        }
    }
}

/// Makes a clip from art. The art's size, frame count and timing beat the `inherited` settings, and only the clip's
/// `own` settings can change them.
pub(super) fn clip(
    name: &str,
    origin: Origin,
    art: Art,
    import: Import,
    own: Given,
    inherited: Given,
) -> Result<Clip, Problem> {
    let frames = frame_count(own.frames, art.len())?;
    art.check_sizes(frames, own.frame)?;
    let seconds =
        art.timing().filter(|_| own.fps.is_none()).map(|timing| timing.seconds[..frames as usize].to_vec());
    let uneven = seconds.clone().filter(|seconds| seconds.iter().any(|&each| each != seconds[0]));
    let fps = seconds.map(|seconds| (f64::from(frames) / seconds.iter().sum::<f64>() * 1e9).round() / 1e9);
    let saved = Given {
        frames: Some(frames),
        fps,
        looping: art.timing().map(|timing| timing.loops),
        ..Given::default()
    };
    let takes_whole_grid = own.frames.is_none() && matches!(art, Art::Sheet { .. });
    let source = Source::Art { art: Box::new(art), resize: own.frame, import, is_mirrored: false };
    Ok(Clip {
        durations: uneven,
        takes_whole_grid,
        ..Clip::new(name, origin, source, own.or(saved).or(inherited).or_defaults())
    })
}

fn frame_count(asked: Option<u32>, available: usize) -> Result<u32, Problem> {
    match asked {
        Some(asked) if asked as usize > available => Err(Problem::new(
            Code::OutOfRange,
            format!("`frames` is {asked}, but the source has {available}"),
        )
        .with_hint(format!("use at most {available}, or remove `frames`"))),
        None if available > CLIP_FRAMES as usize => Err(Problem::new(
            Code::Limit,
            format!("{available} frames are over the limit of {CLIP_FRAMES} for a clip"),
        )
        .with_hint("set `frames`, or split the clip")),
        _ => Ok(asked.unwrap_or(available as u32)),
    }
}
