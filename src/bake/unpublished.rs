//! Judges and measures files that are not yet published.

use serde::Serialize;

use super::job::Job;
use crate::atlas::manifest::Manifest;
use crate::base::problem::Problem;
use crate::check::baked::Baked;
use crate::check::gate::{self, Criteria, Expected};
use crate::files::cache::{Cache, Key};
use crate::files::staging::{Content, Staged};

/// Whether an atlas passes the gate.
#[derive(Serialize)]
struct VerdictKey<'a> {
    /// It has the digest of every other file.
    manifest: &'a Content,
    criteria: Vec<&'a Criteria>,
}

impl Key for VerdictKey<'_> {
    const KIND: &'static str = "verdict";
}

/// How large an atlas is once it is deflated.
#[derive(Serialize)]
struct DownloadKey<'a> {
    manifest: &'a Content,
}

impl Key for DownloadKey<'_> {
    const KIND: &'static str = "download";
}

/// An atlas whose files are all staged.
pub(super) struct Unpublished<'a> {
    pub(super) baked: Baked<'a>,
    manifest: &'a Content,
    cache: &'a Cache<'a>,
}

impl<'a> Unpublished<'a> {
    /// The manifest is last in `files`.
    pub(super) fn new(Job { staging, cache, .. }: Job<'a>, manifest: Manifest, files: &'a [Staged]) -> Self {
        let locate =
            |name: &str| staging.locate(files.iter().find(|file| file.name == name).expect("it was staged"));
        Unpublished { baked: Baked::new(manifest, locate), manifest: &files[files.len() - 1].content, cache }
    }

    pub(super) fn failures(&self, expected: &Expected) -> Vec<Problem> {
        let key = &VerdictKey {
            manifest: self.manifest,
            criteria: expected.values().map(|(criteria, _)| criteria).collect(),
        };
        if self.cache.read(key).and_then(|mut entry| entry.value()) == Some(true) {
            return Vec::new();
        }
        let verdicts = gate::judge(&self.baked, expected);
        self.cache.write(key, |entry| entry.value(&verdicts.pass));
        verdicts.problems
    }

    pub(super) fn download_bytes(&self) -> usize {
        self.cache.value(&DownloadKey { manifest: self.manifest }, || self.baked.download_bytes())
    }
}
