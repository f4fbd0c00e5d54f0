//! Judges a baked atlas. Each check is made on the lossless pages and on the decoded blocks, and the worst counts.

mod advice;
mod bodies;
mod clips;
mod criteria;
mod finding;
mod ghosting;
mod levels;
mod steps;
mod stills;
mod values;

use std::collections::BTreeSet;
use std::fs::File;

use indexmap::IndexMap;
use rayon::prelude::*;
use serde::Serialize;

pub(crate) use self::advice::Advice;
pub(crate) use self::criteria::{Check, Criteria, Waiver};
use self::finding::Finding;
use self::values::Values;
use crate::atlas::manifest::{ClipEntry, Manifest};
use crate::base::code::Code;
use crate::base::problem::{Origin, Problem};
use crate::base::table::Named;
use crate::check::baked::Baked;
use crate::files::digest::Digest;

/// What a recipe expects of each of its clips.
pub(crate) type Expected<'a> = IndexMap<&'a str, (Criteria, &'a Origin)>;

#[derive(Serialize)]
pub(crate) struct Verdicts {
    pub(crate) pass: bool,
    pub(crate) clips: IndexMap<String, Verdict>,
    /// Errors that name each file and each clip that fails.
    #[serde(skip)]
    pub(crate) problems: Vec<Problem>,
}

#[derive(Serialize)]
pub(crate) struct Verdict {
    pub(crate) pass: bool,
    pub(crate) checks: Vec<Finding>,
}

impl Verdict {
    fn failed(&self) -> impl Iterator<Item = &Finding> {
        self.checks.iter().filter(|check| !check.pass)
    }

    pub(crate) fn failures(&self) -> String {
        self.failed().map(Finding::to_string).collect::<Vec<_>>().join(", ")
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
            Problem::new(Code::BadAtlas, format!("`{name}` is missing, or is not what the manifest lists"));
        problem.in_file(&baked.path(name)).with_hint("bake it again")
    };
    let mut problems: Vec<Problem> = altered.iter().map(altered_file).collect();

    let drifts = levels::drifts(baked);
    // Deflating takes a while, so it is done only for a limit.
    let download = expected
        .values()
        .any(|(criteria, _)| criteria.limit(Check::Download).is_some())
        .then(|| baked.download_bytes());
    let sizes = [(Check::Memory, Some(baked.gpu_bytes())), (Check::Download, download)];
    let measure = |name: &str, clip: &ClipEntry| {
        let mut values = Values::default();
        let drift = drifts.get(name).cloned().transpose();
        drift.iter().flatten().for_each(|drift| values.note_in(drift.frame, Check::MipDrift, drift.value));
        let unread = clips::measure(baked, clip, &versions, &mut values).err().or(drift.err());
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
        // The size of a grid follows from its frames.
        for frame in clip.frames.iter().filter(|_| clip.grid.is_none()) {
            let sides = manifest.page_size(frame.page).to_array();
            values.note_in(
                Some(frame.index),
                Check::PageSize,
                sides.into_iter().filter(|side| !side.is_power_of_two()).count() as f64,
            );
        }
        for (check, bytes) in sizes {
            bytes.into_iter().for_each(|bytes| values.note(check, bytes as f64 / f64::from(1 << 20)));
        }
        (name.to_owned(), values, unread)
    };
    let unbaked = expected.keys().filter(|name| !manifest.clips.contains_key(**name)).map(|name| {
        let problem =
            Problem::new(Code::BadAtlas, format!("`{name}` is in the recipe, and not in the manifest"));
        let mut values = Values::default();
        values.note(Check::Files, 1.0);
        (name.to_string(), values, Some(problem.with_hint("bake it again")))
    });

    let (mut clips, nowhere) = (IndexMap::new(), Origin::default());
    let expected = |name: &str| {
        expected.get(name).copied().unwrap_or((Criteria::default().without(Check::Edge), &nowhere))
    };
    for (name, values, unread) in baked.map_clips(&versions, measure).into_iter().chain(unbaked) {
        let (criteria, _) = expected(&name);
        let judge = |(check, measured)| Some(Finding::new(check, measured, criteria.limit(check)?));
        let checks = Vec::from_iter(values.0.into_iter().filter_map(judge));
        problems.extend(unread.filter(|problem| !problems.contains(problem)));
        clips.insert(name, Verdict { pass: checks.iter().all(|check| check.pass), checks });
    }
    problems.extend(failures(manifest, &clips).map(|(name, problem)| problem.at(expected(name).1)));
    Verdicts { pass: problems.is_empty(), clips, problems }
}

/// A problem for each clip that fails, with its name. An actor's clips that fail the same checks share one.
fn failures<'a>(
    manifest: &'a Manifest,
    clips: &'a IndexMap<String, Verdict>,
) -> impl Iterator<Item = (&'a str, Problem)> {
    let mut alike = IndexMap::<_, Vec<&str>>::new();
    for (name, verdict) in clips.iter().filter(|(_, verdict)| !verdict.pass) {
        let actor = manifest.clips.get(name).and_then(|clip| clip.role.as_ref()).map(|role| &role.actor);
        let failed = Vec::from_iter(verdict.failed().map(|check| check.name));
        alike.entry((actor.is_some(), actor.unwrap_or(name), failed)).or_default().push(name);
    }
    alike.into_iter().map(|((is_actor, _, failed), names)| {
        let mut message = format!("`{}` fails the gate: {}", names[0], clips[names[0]].failures());
        if names.len() > 1 {
            message += &format!("; the same checks fail in `{}`", names[1..].join("`, `"));
        }
        let owner = if is_actor { "actor's or the action's" } else { "clip's" };
        let remedies = Check::all().filter(|check| failed.contains(&check.name()));
        let remedies = Vec::from_iter(remedies.map(|check| Advice::on(check).remedy)).join(" ");
        let hint = match failed.contains(&Check::Files.name()) {
            true => "bake it again".to_owned(),
            false => format!("set or waive the limit under the {owner} `gate`, or mend it. {remedies}"),
        };
        (names[0], Problem::new(Code::GateFailed, message).with_hint(hint))
    })
}
