//! What a file says of its frames besides their pixels, and how a clip picks among them.

use crate::files::inputs::name_of;
use globset::GlobBuilder;
use serde_json::Value;
use std::path::PathBuf;

use crate::base::code::Code;
use crate::base::limits::CLIP_FRAMES;
use crate::base::problem::{Problem, choices, count, nearest};
use crate::base::values::{expected, whole};
use crate::files::names::composed;

#[derive(Default)]
pub(super) struct Timeline {
    /// The duration of each frame. Empty if the file has none.
    pub(super) seconds: Vec<f64>,
    pub(super) loops: Option<bool>,
    pub(super) tags: Vec<Tag>,
    /// Of each frame, where frames have names.
    pub(super) names: Vec<String>,
    /// Each holds from its frame on, as a fraction of the frame from its top left. Sorted by frame.
    pub(super) pivots: Vec<(u32, [f64; 2])>,
}

/// The frames from `first` to `last`, both included. It runs backwards if `last` is the lower.
#[derive(Clone, Copy)]
pub(crate) struct Run {
    pub(super) first: u32,
    pub(super) last: u32,
}

impl Run {
    pub(super) fn one(frame: u32) -> Run {
        Run { first: frame, last: frame }
    }

    fn frames(self) -> impl Iterator<Item = u32> {
        let Run { first, last } = self;
        (0..=first.abs_diff(last)).map(move |step| if first <= last { first + step } else { first - step })
    }
}

/// A named animation within a file.
pub(super) struct Tag {
    pub(super) name: String,
    pub(super) runs: Vec<Run>,
    pub(super) loops: Option<bool>,
}

impl Tag {
    /// As Aseprite defines one. The way back of a ping-pong leaves out both ends, so that it loops evenly.
    pub(super) fn aseprite(name: &str, way: Run, returns: bool, repeats: u32) -> Tag {
        let mut runs = vec![way];
        if returns && way.first.abs_diff(way.last) > 1 {
            let toward = |from: u32, to: u32| if from < to { from + 1 } else { from - 1 };
            runs.push(Run { first: toward(way.last, way.first), last: toward(way.first, way.last) });
        }
        Tag { name: name.to_owned(), runs, loops: (repeats == 1).then_some(false) }
    }
}

/// One item of a clip's `select`.
pub(crate) enum Pick {
    Numbers(Run),
    /// A frame's name, or a pattern for several.
    Names(String),
}

impl Pick {
    /// `3`, `"4..7"` or `"run_*"`.
    pub(crate) fn parse(value: &Value) -> Result<Pick, Problem> {
        let range = |text: &str| {
            let (first, last) = text.split_once("..")?;
            Some(Run { first: first.trim().parse().ok()?, last: last.trim().parse().ok()? })
        };
        match value {
            Value::String(text) => Ok(range(text).map_or_else(|| Pick::Names(composed(text)), Pick::Numbers)),
            Value::Number(_) => Ok(Pick::Numbers(Run::one(whole(value, 0..=u32::MAX)?))),
            _ => Err(expected(r#"a frame's number, a range such as "4..7", or a pattern for names"#, value)),
        }
    }
}

/// Which of a source's frames make a clip. With neither key, they all do.
#[derive(Default)]
pub(crate) struct Selection {
    pub(crate) tag: Option<String>,
    /// Its numbers count within the tag, if there is one.
    pub(crate) picks: Option<Vec<Pick>>,
}

/// One frame past the limit is enough to refuse a clip, however many a sheet has.
const MAX_LISTED: usize = CLIP_FRAMES as usize + 1;

impl Timeline {
    /// With a frame for each file.
    pub(super) fn of_files<'a>(paths: impl Iterator<Item = &'a PathBuf>) -> Timeline {
        Timeline { names: paths.map(|path| name_of(path)).collect(), ..Timeline::default() }
    }

    pub(super) fn tag(&self, selection: &Selection) -> Result<Option<&Tag>, Problem> {
        let Some(name) = &selection.tag else { return Ok(None) };
        self.tags.iter().find(|tag| composed(&tag.name) == composed(name)).map(Some).ok_or_else(|| {
            let names = Vec::from_iter(self.tags.iter().map(|tag| tag.name.as_str()));
            let hint = if names.is_empty() { "it has no tags".to_owned() } else { choices(name, &names) };
            Problem::new(Code::UnknownName, format!("the source has no tag `{name}`")).with_hint(hint)
        })
    }

    /// The numbers of the selected frames, in the order that they play. The source has `total`.
    pub(super) fn select(&self, total: u32, selection: &Selection) -> Result<Vec<u32>, Problem> {
        let tagged = self.tag(selection)?.map(|tag| list(&tag.runs, total, "the source")).transpose()?;
        let frame_at = |place: u32| tagged.as_ref().map_or(place, |frames| frames[place as usize]);
        let places = tagged.as_ref().map_or(total, |frames| frames.len() as u32);
        let Some(picks) = &selection.picks else {
            return Ok((0..places).take(MAX_LISTED).map(frame_at).collect());
        };
        let (mut frames, whole) = (Vec::new(), if tagged.is_some() { "the tag" } else { "the source" });
        for pick in picks {
            match pick {
                Pick::Numbers(run) => frames.extend(list(&[*run], places, whole)?.into_iter().map(frame_at)),
                Pick::Names(pattern) => frames.extend(self.named(pattern, (0..places).map(frame_at))?),
            }
            if frames.len() >= MAX_LISTED {
                break;
            }
        }
        Ok(frames)
    }

    /// Those of `among` that have this name, with or without its extension, or else that match it as a pattern.
    fn named(&self, pattern: &str, among: impl Iterator<Item = u32> + Clone) -> Result<Vec<u32>, Problem> {
        let matching = |is_match: &dyn Fn(&str) -> bool| {
            let is_named = |name: &String| {
                is_match(name) || name.rsplit_once('.').is_some_and(|(stem, _)| is_match(stem))
            };
            let frames = among.clone().take(self.names.len());
            Some(Vec::from_iter(frames.filter(|&frame| is_named(&self.names[frame as usize]))))
                .filter(|found| !found.is_empty())
        };
        let by_pattern = || {
            let matcher = GlobBuilder::new(pattern).case_insensitive(true).build().ok()?.compile_matcher();
            matching(&|name| matcher.is_match(name))
        };
        matching(&|name| name == pattern).or_else(by_pattern).ok_or_else(|| {
            let hint = match (nearest(pattern, self.names.iter().map(String::as_str)), self.names.first()) {
                (Some(name), _) => format!("did you mean `{name}`?"),
                (None, Some(first)) => format!("its first is `{first}`"),
                (None, None) => r#"its frames have only numbers; write 3 or "4..7""#.to_owned(),
            };
            Problem::new(Code::UnknownName, format!("the source has no frame named `{pattern}`"))
                .with_hint(hint)
        })
    }

    /// `None` if the file has no pivots. Frames before the first take that one.
    pub(super) fn pivot(&self, frame: u32) -> Option<[f64; 2]> {
        let after = self.pivots.partition_point(|&(first, _)| first <= frame);
        self.pivots.get(after.saturating_sub(1)).map(|&(_, pivot)| pivot)
    }
}

/// The frames of some runs, all of which must be among the `total` that `whole` has.
fn list(runs: &[Run], total: u32, whole: &str) -> Result<Vec<u32>, Problem> {
    match runs.iter().map(|run| run.first.max(run.last)).find(|&highest| highest >= total) {
        Some(frame) => {
            let message =
                format!("there is no frame {frame}, as {whole} has {}", count(total as usize, "frame"));
            Err(Problem::new(Code::OutOfRange, message).with_hint("frames are numbered from 0"))
        }
        None => Ok(runs.iter().flat_map(|run| run.frames()).take(MAX_LISTED).collect()),
    }
}

/// A rectangle that an artist has marked on a sprite, from some frame on.
pub(super) struct SliceKey {
    pub(super) frame: u32,
    /// Left, top, width and height.
    pub(super) bounds: [f64; 4],
    /// From the rectangle's top left.
    pub(super) pivot: Option<[f64; 2]>,
}

/// The pivots, in pixels, that Aseprite's named slices give. A slice called `pivot` wins, and stands for its centre if
/// it has no pivot. Otherwise the first slice that has one is taken.
pub(super) fn slice_pivots(slices: &[(&str, Vec<SliceKey>)]) -> Vec<(u32, [f64; 2])> {
    let called_so = slices.iter().find(|(name, _)| name.eq_ignore_ascii_case("pivot"));
    let slice =
        called_so.or_else(|| slices.iter().find(|(_, keys)| keys.iter().any(|key| key.pivot.is_some())));
    // A key with no size hides the slice.
    let keys = slice.into_iter().flat_map(|(_, keys)| keys).filter(|key| key.bounds[2] > 0.0);
    let mut pivots =
        Vec::from_iter(keys.map(|&SliceKey { frame, bounds: [left, top, width, height], pivot }| {
            let [x, y] = pivot.unwrap_or([width / 2.0, height / 2.0]);
            (frame, [left + x, top + y])
        }));
    pivots.sort_by_key(|&(frame, _)| frame);
    pivots
}
