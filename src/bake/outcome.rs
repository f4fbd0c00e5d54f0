//! What a bake did.

use std::path::PathBuf;
use std::time::Duration;

use indexmap::IndexMap;
use serde::Serialize;

use crate::atlas::Cut;
use crate::base::problem::{Problem, Remarks, count};
use crate::base::raster::Size;
use crate::compute::device::Maker;
use crate::files::staging::Staged;

/// What a bake did.
#[derive(Debug)]
pub struct Bake {
    /// One for each target, or just one.
    pub(crate) atlases: Vec<MadeAtlas>,
    /// Seconds, summed over threads.
    pub(crate) stages: IndexMap<&'static str, f64>,
    pub(crate) remarks: Remarks,
}

#[derive(Debug)]
pub(crate) struct MadeAtlas {
    pub(crate) folder: PathBuf,
    /// The manifest is last.
    pub(crate) files: Vec<Staged>,
    /// Whether each clip came from the cache.
    pub(crate) cached: IndexMap<String, bool>,
    pub(super) frame_count: usize,
    pub(super) page_sizes: Vec<Size>,
    pub(crate) maker: Maker,
    pub(crate) target: Option<MadeTarget>,
    /// Present if frames have polygons.
    pub(crate) overdraw: Option<Overdraw>,
    /// For each actor that has a model.
    pub(crate) pixels_per_unit: IndexMap<String, f32>,
}

/// The pixels that a game shades to draw each frame once.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Overdraw {
    rectangles: f64,
    polygons: f64,
    /// The share of the rectangles that the polygons leave out.
    pub(crate) saved: f64,
}

impl Overdraw {
    pub(super) fn of<'a>(cuts: impl Iterator<Item = &'a Cut> + Clone) -> Option<Overdraw> {
        let polygons = cuts.clone().map(|cut| Some(cut.polygon.as_ref()?.area())).sum::<Option<f64>>()?;
        let rectangles = cuts.map(|cut| cut.kept.size.area() as f64).sum();
        Some(Overdraw { rectangles, polygons, saved: 1.0 - polygons / rectangles })
    }
}

#[derive(Debug)]
pub(crate) struct MadeTarget {
    pub(crate) name: String,
    pub(crate) frames_rendered: usize,
    pub(crate) gpu_bytes: usize,
    pub(crate) download_bytes: usize,
}

impl MadeAtlas {
    pub(crate) fn manifest_path(&self) -> PathBuf {
        self.folder.join(&self.files[self.files.len() - 1].name)
    }

    /// Such as `2 pages of 512x512`.
    pub(crate) fn pages(&self) -> String {
        let largest =
            self.page_sizes.iter().copied().max_by_key(|size| size.area()).expect("there is a page");
        let bound = if self.page_sizes.iter().all(|&size| size == largest) { "" } else { "up to " };
        format!("{} of {bound}{largest}", count(self.page_sizes.len(), "page"))
    }
}

impl Bake {
    /// The manifest, which names every other file. With `targets`, it is the first one's.
    pub fn manifest_path(&self) -> PathBuf {
        self.atlases[0].manifest_path()
    }

    /// For each clip, whether no target had to render it.
    pub(crate) fn cached(&self) -> impl Iterator<Item = (&str, bool)> {
        let is_cached = |name| self.atlases.iter().all(|atlas| atlas.cached.get(name) == Some(&true));
        self.atlases[0].cached.keys().map(move |name| (name.as_str(), is_cached(name)))
    }

    pub(crate) fn summary(&self, time: Duration) -> String {
        let first = &self.atlases[0];
        let onto = match first.target {
            Some(_) => format!("for {}", count(self.atlases.len(), "target")),
            None => format!("onto {}", first.pages()),
        };
        format!(
            "Baked {} ({}, {} cached) {onto} in {:.2} s",
            count(first.cached.len(), "clip"),
            count(first.frame_count, "frame"),
            count(self.cached().filter(|&(_, is_cached)| is_cached).count(), "clip"),
            time.as_secs_f64(),
        )
    }

    /// What was doubtful, the recipe's warnings included.
    pub fn warnings(&self) -> &[Problem] {
        self.remarks.warnings()
    }

    /// Advice that does not stop even a strict bake.
    pub fn notes(&self) -> &[Problem] {
        self.remarks.notes()
    }
}
