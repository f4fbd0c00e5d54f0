//! The clips that an artist has drawn: `images` and `sheet`, and the options for importing them.

use serde_json::Value;

use super::json::{Fields, Located};
use super::resolver::Resolver;
use crate::base::code::Code;
use crate::base::limits::{CLIP_FRAMES, FRAME_SIDE};
use crate::base::problem::{Origin, Problem};
use crate::base::settings::Given;
use crate::base::table::Named;
use crate::base::values::{choice, expected, hex_bytes, number, one_or_more, pair, string, whole};
use crate::frames::passes::Import;
use crate::frames::source::{Art, Clip, Excerpt, Grid, Layers, Pick, Reading, Scaling, Selection, Source};

/// A clip's `blend`: true if the art is meant for additive blending.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Additive(bool);

impl Named for Additive {
    const NAMES: &'static [(&'static str, Self)] = &[("over", Additive(false)), ("add", Additive(true))];
}

/// The keys that say how any art is imported.
pub(super) const IMPORT_KEYS: &[&str] =
    &["select", "sourceAlpha", "colorKey", "resize", "blend", "emissionThreshold", "bevel"];
/// Those that go with `images` alone, and with `sheet` alone.
pub(super) const IMAGES_KEYS: &[&str] = &["tag", "showLayers", "hideLayers"];
pub(super) const SHEET_KEYS: &[&str] = &["grid", "margin", "spacing"];

/// What a clip's keys say of its pixels.
#[derive(Clone, Copy, Default)]
pub(super) struct Treatment {
    reading: Reading,
    import: Import,
}

impl Treatment {
    /// Without the keys that describe the original files.
    pub(super) fn for_override(self) -> Treatment {
        Treatment { reading: Reading { alpha: None, color_key: None, ..self.reading }, ..self }
    }
}

fn color_key(value: &Value) -> Result<[u8; 3], Problem> {
    let bytes = hex_bytes(string(value)?).and_then(|bytes| bytes.try_into().ok());
    bytes.ok_or_else(|| expected(r##"a colour such as "#ff00ff""##, value))
}

/// One number for both axes, or `[x, y]`.
fn pixels_each_way(value: &Value) -> Result<[u32; 2], Problem> {
    let pixels = |value: &Value| whole(value, 0..=FRAME_SIDE);
    if value.is_array() { pair(value, pixels) } else { Ok([pixels(value)?; 2]) }
}

impl Resolver<'_, '_> {
    /// Opens a clip's art. `source` is the clip's `images` or `sheet` member.
    pub(super) fn art(&mut self, source: &Located, fields: &Fields) -> Option<Art> {
        let path = self.locate(source)?;
        let (excerpt, mut problems) = (self.excerpt(fields), Vec::new());
        let art = if source.key == "images" {
            self.opener.images(&path, &excerpt, &mut problems)
        } else {
            let missing = Problem::new(Code::MissingKey, "a sheet needs a `grid`")
                .with_hint("add `\"grid\": [columns, rows]`");
            let cells = self.reader.check(source, fields.get("grid").ok_or(missing));
            let cells = self.reader.read(cells, |value| pair(value, |count| whole(count, 1..=CLIP_FRAMES)));
            let [margin, spacing] = ["margin", "spacing"]
                .map(|key| self.reader.read(fields.get(key), pixels_each_way).unwrap_or_default());
            // With no grid the file is still opened, so that its problems are reported too.
            let grid = Grid { cells: cells.unwrap_or([1, 1]), margin, spacing };
            let art = self.opener.sheet(&path, grid, &excerpt, &mut problems);
            self.reader.check(source, art).filter(|_| cells.is_some())
        };
        problems.into_iter().for_each(|problem| self.reader.report(source, problem));
        art
    }

    pub(super) fn excerpt(&mut self, fields: &Fields) -> Excerpt {
        let name = |value: &Value| string(value).map(str::to_owned);
        let [shown, hidden] = ["showLayers", "hideLayers"].map(|key| {
            self.reader.read(fields.get(key), |value| one_or_more(value, name)).unwrap_or_default()
        });
        let frames = Selection {
            tag: self.reader.read(fields.get("tag"), name),
            picks: self.reader.read(fields.get("select"), |value| one_or_more(value, Pick::parse)),
        };
        Excerpt { frames, layers: Layers { shown, hidden } }
    }

    pub(super) fn treatment(&mut self, fields: &Fields) -> Treatment {
        let reading = Reading {
            alpha: self.reader.read(fields.get("sourceAlpha"), choice),
            color_key: self.reader.read(fields.get("colorKey"), color_key),
            is_sharp: self.reader.read(fields.get("resize"), choice) == Some(Scaling::Nearest),
        };
        let import = Import {
            is_additive: self.reader.read(fields.get("blend"), choice) == Some(Additive(true)),
            emission_threshold: self
                .reader
                .read(fields.get("emissionThreshold"), |value| number(value, 0.0..=1.0)),
            bevel: self.reader.read(fields.get("bevel"), |value| number(value, 1.0..=256.0)),
        };
        Treatment { reading, import }
    }
}

/// `None` if all are equal.
fn uneven<T: PartialEq>(each: Option<Vec<T>>) -> Option<Vec<T>> {
    each.filter(|each| each.iter().any(|one| *one != each[0]))
}

/// Makes a clip from art. The art's size, frame count, timing and pivots beat the `inherited` settings, and only the
/// clip's `own` settings can change them.
pub(super) fn clip(
    name: &str,
    origin: Origin,
    mut art: Art,
    Treatment { reading, import }: Treatment,
    own: Given,
    inherited: Given,
) -> Result<Clip, Problem> {
    let frames = frame_count(own.frames, art.len())?;
    art.truncate(frames as usize);
    art.pivots.take_if(|_| own.pivot.is_some());
    if own.frame.is_some() {
        art.even_out(own.or(inherited).or_defaults().pivot);
    }
    art.check_sizes(own.frame)?;
    let (seconds, pivots) = (art.seconds.take().filter(|_| own.fps.is_none()), art.pivots.take());
    let saved = Given {
        frames: Some(frames),
        fps: seconds
            .as_ref()
            .map(|seconds| (f64::from(frames) / seconds.iter().sum::<f64>() * 1e9).round() / 1e9),
        looping: art.loops,
        pivot: pivots.as_ref().map(|pivots| pivots[0]),
        ..Given::default()
    };
    let source = Source::Art {
        art: Box::new(art),
        resize: own.frame,
        scale: 1.0,
        reading,
        import,
        is_mirrored: false,
        canvas: None,
    };
    let settings = own.or(saved).or(inherited).or_defaults();
    Ok(Clip {
        durations: uneven(seconds),
        pivots: uneven(pivots),
        ..Clip::new(name, origin, source, settings)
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
            format!("the source's frames are over the limit of {CLIP_FRAMES} for a clip"),
        )
        .with_hint("set `frames` or `select`, or split the clip")),
        _ => Ok(asked.unwrap_or(available as u32)),
    }
}
