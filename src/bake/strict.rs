//! Runs the gate on files that are not yet published.

use serde::Serialize;

use crate::atlas::manifest::Manifest;
use crate::base::problem::Problem;
use crate::check::baked::Baked;
use crate::check::gate::{self, Criteria, Expected};
use crate::files::cache::{Cache, Key};
use crate::files::staging::{Content, Staged, Staging};

/// Whether an atlas passes the gate.
#[derive(Serialize)]
struct VerdictKey<'a> {
    /// It has the digest of every other file.
    manifest: Option<&'a Content>,
    criteria: Vec<&'a Criteria>,
}

impl Key for VerdictKey<'_> {
    const KIND: &'static str = "verdict";
}

pub(super) fn failures(
    manifest: Manifest,
    expected: &Expected,
    files: &[Staged],
    staging: &Staging,
    cache: &Cache,
) -> Vec<Problem> {
    let criteria = Vec::from_iter(expected.values().map(|(criteria, _)| criteria));
    let key = &VerdictKey { manifest: files.last().map(|manifest| &manifest.content), criteria };
    if cache.read(key).and_then(|mut entry| entry.value()) == Some(true) {
        return Vec::new();
    }
    let locate =
        |name: &str| staging.locate(files.iter().find(|file| file.name == name).expect("it was staged"));
    let verdicts = gate::judge(&Baked::new(manifest, locate), expected);
    cache.write(key, |entry| entry.value(&verdicts.pass));
    verdicts.problems
}
