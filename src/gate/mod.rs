//! Judges a baked atlas. Each check is made on the lossless pages and on the decoded ASTC, and the worse counts.

mod bodies;
mod criteria;
mod steps;
mod stills;

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;

use indexmap::IndexMap;
use rayon::prelude::*;
use serde::Serialize;

pub(crate) use self::criteria::{Check, Criteria, Finding, Waiver};
use self::steps::Step;
use crate::baked::{Baked, Sprite};
use crate::codec::Format;
use crate::digest::Digest;
use crate::manifest::Clip;
use crate::maps::Map;
use crate::problem::{Origin, Problem};
use crate::raster::psnr;

/// What a recipe expects of each of its clips.
pub(crate) type Expected<'a> = IndexMap<&'a str, (Criteria, &'a Origin)>;

#[derive(Serialize)]
pub(crate) struct Verdicts {
    pub(crate) pass: bool,
    pub(crate) clips: IndexMap<String, Verdict>,
    /// An error for each file and each clip that fails.
    #[serde(skip)]
    pub(crate) problems: Vec<Problem>,
}

#[derive(Serialize)]
pub(crate) struct Verdict {
    pub(crate) pass: bool,
    pub(crate) checks: Vec<Finding>,
}

impl Verdict {
    pub(crate) fn failures(&self) -> String {
        self.checks.iter().filter(|check| !check.pass).map(Finding::to_string).collect::<Vec<_>>().join(", ")
    }
}

/// The worst value of each check so far.
#[derive(Default)]
struct Values(BTreeMap<Check, f64>);

impl Values {
    fn note(&mut self, check: Check, value: f64) {
        self.0.entry(check).and_modify(|known| *known = check.worse(*known, value)).or_insert(value);
    }
}

pub(crate) fn judge(baked: &Baked, expected: &Expected) -> Verdicts {
    let (manifest, versions) = (&baked.manifest, baked.versions());
    let is_altered = |name: &str| {
        let digest = File::open(baked.path(name)).and_then(Digest::of_stream);
        !digest.is_ok_and(|digest| digest.to_string() == manifest.files[name])
    };
    let altered: BTreeSet<&String> =
        Vec::from_iter(manifest.files.keys()).into_par_iter().filter(|name| is_altered(name)).collect();
    let altered_file = |name: &&String| {
        let problem =
            Problem::error("bad-atlas", format!("`{name}` is missing, or is not what the manifest lists"));
        problem.in_file(&baked.path(name)).with_hint("bake it again")
    };
    let mut problems: Vec<Problem> = altered.iter().map(altered_file).collect();

    let measure = |name: &str, clip: &Clip| {
        let mut values = Values::default();
        let unread = measure_clip(baked, clip, &versions, &mut values).err();
        // A page of other clips alone is no fault of this one.
        let is_elsewhere = |file: &String| {
            let page = manifest
                .pages
                .iter()
                .position(|maps| maps.values().flat_map(IndexMap::values).any(|name| name == file));
            page.is_some_and(|page| clip.frames.iter().all(|frame| frame.page != page))
        };
        values.note(
            Check::Files,
            altered.iter().filter(|file| !is_elsewhere(file)).count().max(unread.iter().len()) as f64,
        );
        let odd_sides = manifest.page_size().to_array().into_iter().filter(|side| !side.is_power_of_two());
        values.note(Check::PageSize, odd_sides.count() as f64);
        values.note(Check::Memory, (baked.page_bytes() * manifest.pages.len()) as f64 / f64::from(1 << 20));
        (name.to_owned(), values, unread)
    };
    let unbaked = expected.keys().filter(|name| !manifest.clips.contains_key(**name)).map(|name| {
        let problem =
            Problem::error("bad-atlas", format!("`{name}` is in the recipe, and not in the manifest"));
        (name.to_string(), Values([(Check::Files, 1.0)].into()), Some(problem.with_hint("bake it again")))
    });

    let mut clips = IndexMap::new();
    for (name, values, unread) in baked.map_clips(&versions, measure).into_iter().chain(unbaked) {
        let nowhere = Origin::default();
        let (criteria, origin) =
            expected.get(&*name).copied().unwrap_or((Criteria::default().without(Check::Edge), &nowhere));
        let checks: Vec<_> =
            values.0.into_iter().filter_map(|(check, value)| criteria.judge(check, value)).collect();
        let verdict = Verdict { pass: checks.iter().all(|check| check.pass), checks };
        problems.extend(unread.filter(|problem| !problems.contains(problem)));
        if !verdict.pass {
            let problem =
                Problem::error("gate-failed", format!("`{name}` fails the gate: {}", verdict.failures()));
            problems.push(
                problem.at(origin).with_hint("mend it, or set or waive the limit under the clip's `gate`"),
            );
        }
        clips.insert(name, verdict);
    }
    Verdicts { pass: problems.is_empty(), clips, problems }
}

fn measure_clip(baked: &Baked, clip: &Clip, versions: &[Format], values: &mut Values) -> Result<(), Problem> {
    for &format in versions {
        let first = baked.sprite(&clip.frames[0], format)?;
        let (mut last, mut largest, mut peak) = (first.clone(), Step::default(), 0.0);
        for (index, frame) in clip.frames.iter().enumerate() {
            let sprite = baked.sprite(frame, format)?;
            measure_frame(&sprite, clip, values);
            // Compression moves no limb.
            if let Some(role) =
                clip.role.as_ref().filter(|_| format == versions[0] && sprite.has(Map::Albedo))
            {
                bodies::measure(&sprite, role, values);
            }
            peak = stills::visible_pixels(&sprite).max(peak);
            if index > 0 {
                largest = largest.max(Step::between(&last, &sprite));
            }
            last = sprite;
        }
        values.note(Check::Visible, peak);
        if clip.frames.len() > 1 {
            values.note(Check::Motion, largest.largest_change);
        }
        if clip.frames.len() > 2 && clip.r#loop {
            values.note(Check::Loop, Step::between(&last, &first).over(largest));
        }
    }
    let &[lossless, compressed] = versions else { return Ok(()) };
    let mut errors = [[0.0; 2]; Map::ALL.len()];
    for frame in &clip.frames {
        let (source, shipped) = (baked.sprite(frame, lossless)?, baked.sprite(frame, compressed)?);
        for map in Map::ALL.into_iter().filter(|&map| source.has(map)) {
            let ([squares, bytes], sum) =
                (stills::compression_error(&source, &shipped, map), &mut errors[map as usize]);
            *sum = [sum[0] + squares, sum[1] + bytes];
        }
    }
    for [squares, bytes] in errors.into_iter().filter(|[_, bytes]| *bytes > 0.0) {
        values.note(Check::AstcPsnr, psnr(squares, bytes));
    }
    Ok(())
}

fn measure_frame(sprite: &Sprite, clip: &Clip, values: &mut Values) {
    if clip.tile {
        Map::ALL
            .into_iter()
            .filter(|&map| sprite.has(map))
            .for_each(|map| values.note(Check::Seam, stills::seam(sprite, map)));
    } else if sprite.has(Map::Albedo) {
        values.note(Check::Edge, stills::edge(sprite));
    }
    if sprite.has(Map::Albedo) && !sprite.is_premultiplied {
        values.note(Check::Halo, stills::halo(sprite));
    }
    if let Some([length, blue]) = sprite.has(Map::Normal).then(|| stills::normals(sprite)).flatten() {
        values.note(Check::NormalLength, length);
        values.note(Check::NormalBlue, blue);
    }
}
