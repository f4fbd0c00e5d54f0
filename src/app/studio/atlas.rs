//! Bakes for the page, and describes what was baked.

use std::fs::File;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Value, json};

use super::chosen::atlas_of;
use super::drafts::Drafts;
use super::edit::Edit;
use crate::bake::provenance::{Provenance, ProvenanceKey};
use crate::bake::{Baker, stale};
use crate::base::code::Code;
use crate::base::maps::Map;
use crate::base::problem::{Problem, Result};
use crate::base::table::Named;
use crate::base::workers::lock;
use crate::check::baked::Baked;
use crate::check::gate::{self, Advice, Check};
use crate::codec::png;
use crate::files::digest::Digest;
use crate::files::inputs::unreadable;
use crate::recipe::Recipe;

pub(super) struct Bakery {
    pub(super) baker: Baker,
    pub(super) progress: Mutex<Value>,
    /// What the last bake at each manifest's path was made from, as there may be no cache to say.
    seen: Mutex<FxHashMap<PathBuf, Seen>>,
}

struct Seen {
    /// Its SHA-256.
    manifest: String,
    provenance: Provenance,
}

impl Bakery {
    pub(super) fn new(baker: Baker) -> Bakery {
        let progress = Mutex::new(json!({ "unit": "", "done": 0, "total": 0 }));
        Bakery { baker, progress, seen: Mutex::default() }
    }

    pub(super) fn bake(&self, drafts: &Drafts) -> Result<Value> {
        let started = Instant::now();
        let observe =
            |unit, done, total| *lock(&self.progress) = json!({ "unit": unit, "done": done, "total": total });
        observe("", 0, 0);
        let recipe = self.baker.pool.install(|| Recipe::load(&drafts.file))?;
        let bake = self.baker.bake_observed(&recipe, &observe)?;
        for (atlas, made) in self.baker.atlases(&recipe)?.into_iter().zip(&bake.atlases) {
            let manifest = made.files[made.files.len() - 1].content.sha256.clone();
            lock(&self.seen)
                .insert(made.manifest_path(), Seen { manifest, provenance: Provenance::of(atlas) });
        }
        Ok(json!({ "summary": bake.summary(started.elapsed()), "problems": bake.remarks.all() }))
    }

    /// With no target, it is the first that is baked.
    fn choose<'r>(&self, recipe: &'r Recipe, target: Option<&str>) -> Result<&'r Recipe, Problem> {
        if target.is_some() { atlas_of(recipe, target) } else { Ok(self.baker.atlases(recipe)?[0]) }
    }

    fn manifest_of(&self, atlas: &Recipe) -> PathBuf {
        self.baker.folder(atlas).join(atlas.manifest_name())
    }

    /// The saved recipe says where the atlas is, and the draft what it should be. `is_brief` leaves out all but whether
    /// it is stale, and is quick enough to ask after each edit.
    pub(super) fn describe(
        &self,
        drafts: &Drafts,
        edits: &[Edit],
        target: Option<&str>,
        is_brief: bool,
    ) -> Result<Value> {
        let load = |edits| {
            drafts
                .draft(edits)
                .and_then(|draft| if is_brief { drafts.recent(&draft) } else { drafts.whole(&draft) })
        };
        let saved = load(&[])?;
        let edited = if edits.is_empty() { Arc::clone(&saved) } else { load(edits)? };
        let (atlas, wanted) = (self.choose(&saved, target)?, self.choose(&edited, target).ok());
        let path = self.manifest_of(atlas);
        saved.inputs.look(&path);
        let baked = Baked::open(&path)?;
        let digest =
            File::open(&path).and_then(Digest::of_stream).map_err(|error| unreadable(&path, &error))?;
        let mut described =
            json!({ "revision": digest, "stale": self.staleness(&baked, digest, atlas, wanted) });
        if !is_brief {
            let mut expected = atlas.expected(&atlas.clips);
            // A clip that only the draft has is stale, and no failure of the bake.
            for (name, criteria) in wanted.iter().flat_map(|wanted| wanted.expected(&wanted.clips)) {
                expected.entry(name).and_modify(|saved| *saved = criteria);
            }
            described["manifest"] = json!(baked.manifest);
            described["pages"] = pages(&baked).into();
            described["gate"] = json!(gate::judge(&baked, &expected));
            described["checks"] =
                Check::all().map(|check| (check.name(), json!(Advice::on(check)))).collect();
        }
        Ok(described)
    }

    /// `edited` is `None` if the edits have removed the target.
    fn staleness(&self, baked: &Baked, digest: Digest, saved: &Recipe, edited: Option<&Recipe>) -> Value {
        let Some(edited) = edited else { return json!({ "clips": [], "atlas": true }) };
        let (manifest, path, wanted) = (digest.to_string(), self.manifest_of(saved), Provenance::of(edited));
        let cached: Option<Provenance> = self
            .baker
            .cache()
            .read(&ProvenanceKey { manifest: &manifest })
            .and_then(|mut entry| entry.value());
        let mut seen = lock(&self.seen);
        // With no record, a bake is taken to be of the recipe as it is when the bake is first seen. The manifest can
        // still show otherwise.
        if cached.is_none() && seen.get(&path).is_none_or(|seen| seen.manifest != manifest) {
            seen.insert(path.clone(), Seen { manifest: manifest.clone(), provenance: Provenance::of(saved) });
        }
        let own = seen.get(&path).filter(|seen| seen.manifest == manifest).map(|seen| &seen.provenance);
        // Two recipes can give the same files, so either record will do.
        let records = || cached.iter().chain(own);
        let changed = wanted.clips.iter().filter(|&(name, digest)| {
            !baked.manifest.clips.contains_key(name)
                || records().all(|made| made.clips.get(name) != Some(digest))
        });
        let clips = changed.map(|(name, _)| name.as_str()).chain(stale::clips(edited, &baked.manifest));
        let is_current = records().any(|made| made.atlas == wanted.atlas)
            && stale::keys(edited, &baked.manifest).is_none_or(|keys| keys.is_empty())
            && self.manifest_of(edited) == path;
        json!({ "clips": IndexSet::<_>::from_iter(clips), "atlas": !is_current })
    }

    pub(super) fn page(
        &self,
        drafts: &Drafts,
        target: Option<&str>,
        page: usize,
        map: Map,
    ) -> Result<Vec<u8>> {
        let recipe = drafts.recent(&drafts.draft(&[])?)?;
        let baked = Baked::open(&self.manifest_of(self.choose(&recipe, target)?))?;
        let texture = baked.versions().first().and_then(|&format| baked.texture(page, map, format));
        Ok(png::encode(
            &texture.ok_or_else(|| Problem::new(Code::MissingFile, "the atlas has no such page"))??,
        ))
    }
}

fn pages(baked: &Baked) -> Vec<Value> {
    let manifest = &baked.manifest;
    let frames = manifest.clips.values().flat_map(|clip| &clip.frames);
    let mut used = vec![0; manifest.pages.len()];
    for (page, _, _, area) in
        FxHashSet::from_iter(frames.map(|frame| (frame.page, frame.x, frame.y, frame.w * frame.h)))
    {
        used[page] += area as usize;
    }
    let page = |(page, used): (usize, usize)| json!({ "fill": used as f64 / manifest.page_size(page).area() as f64, "bytes": baked.page_bytes(page) });
    used.into_iter().enumerate().map(page).collect()
}
