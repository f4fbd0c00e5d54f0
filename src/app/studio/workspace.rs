//! What the studio knows between requests, and what each request does.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Condvar, Mutex};
use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::edit::{self, Draft, Edit};
use super::frames::{self, Wanted};
use super::project;
use crate::app::catalogue::Catalogue;
use crate::bake::Baker;
use crate::base::code::Code;
use crate::base::maps::Map;
use crate::base::problem::{Error, Problem, Result};
use crate::base::workers::lock;
use crate::check::baked::Baked;
use crate::codec::png;
use crate::files::cache::Cache;
use crate::files::inputs::Inputs;
use crate::files::roots::Roots;
use crate::recipe::Recipe;

/// Short, as a file that is caught half written only shows an error until it is whole.
const SETTLING: Duration = Duration::from_millis(15);
const LONGEST_POLL: Duration = Duration::from_secs(20);

pub(super) struct Workspace {
    file: PathBuf,
    baker: Baker,
    /// Everything that was read since the last change, and how many changes there have been.
    watched: Mutex<(Arc<Inputs>, u64)>,
    changed: Condvar,
    /// The latest whole recipe and the latest lone clip, which keep their shaders compiled.
    latest: Mutex<[Option<Arc<Recipe>>; 2]>,
    /// How many requests for frames each channel has had.
    tickets: Mutex<FxHashMap<String, u64>>,
    rendering: Mutex<()>,
    progress: Mutex<Value>,
}

impl Workspace {
    pub(super) fn new(file: PathBuf, baker: Baker) -> Workspace {
        Workspace {
            file,
            baker,
            watched: Mutex::new((Arc::default(), 1)),
            changed: Condvar::new(),
            latest: Mutex::default(),
            tickets: Mutex::default(),
            rendering: Mutex::default(),
            progress: Mutex::new(json!({ "unit": "", "done": 0, "total": 0 })),
        }
    }

    fn inputs(&self) -> Arc<Inputs> {
        Arc::clone(&lock(&self.watched).0)
    }

    pub(super) fn watch(&self) -> ! {
        loop {
            self.inputs().wait_for_change(SETTLING);
            let mut watched = lock(&self.watched);
            *watched = (Arc::default(), watched.1 + 1);
            self.changed.notify_all();
        }
    }

    pub(super) fn changes(&self, since: u64) -> Value {
        let waited =
            self.changed.wait_timeout_while(lock(&self.watched), LONGEST_POLL, |watched| watched.1 == since);
        json!({ "generation": waited.map_or(since, |(watched, _)| watched.1) })
    }

    fn load(&self, edits: &[Edit], only: Option<&str>) -> Result<(Draft, Arc<Recipe>)> {
        let inputs = self.inputs();
        let draft = Draft::new(&self.file, edits, &inputs)?;
        let text = draft.file.to_text(&self.file);
        let recipe = Arc::new(
            self.baker.pool.install(|| Recipe::parse(&text, &self.file, &inputs, only, &Cache::default()))?,
        );
        lock(&self.latest)[usize::from(only.is_some())] = Some(Arc::clone(&recipe));
        Ok((draft, recipe))
    }

    pub(super) fn project(&self, edits: &[Edit]) -> Result<Value> {
        let file = self.file.display().to_string();
        match self.load(edits, None) {
            Ok((draft, recipe)) => Ok(json!({
                "file": file,
                "revision": draft.file.digest,
                "saved": draft.saved,
                "recipe": draft.edited,
                "problems": recipe.remarks.all(),
                "clips": project::clips(&recipe),
            })),
            Err(error) if [Code::Forbidden, Code::BadEdit].contains(&error.problems()[0].kind()) => {
                Err(error)
            }
            Err(error) => Ok(
                json!({ "file": file, "revision": null, "saved": null, "recipe": null, "problems": error.problems(), "clips": [] }),
            ),
        }
    }

    pub(super) fn frames(&self, wanted: &Wanted) -> Result<Vec<u8>> {
        let ticket =
            *lock(&self.tickets).entry(wanted.channel.clone()).and_modify(|count| *count += 1).or_default();
        let go_on = || match lock(&self.tickets)[&wanted.channel] == ticket {
            true => Ok(()),
            false => Err(Problem::new(Code::Superseded, "a newer request has taken its place")),
        };
        let _turn = lock(&self.rendering);
        go_on()?;
        let (_, recipe) = self.load(&wanted.edits, Some(&wanted.clip))?;
        Error::check(recipe.remarks.all().to_vec())?;
        let missing = || Problem::new(Code::MissingFile, format!("there is no clip `{}`", wanted.clip));
        let mut clip =
            recipe.clips.iter().find(|clip| project::entry_name(clip) == wanted.clip).ok_or_else(missing)?;
        loop {
            match self
                .baker
                .compute(|device| frames::render(device, &self.baker.cache(), &recipe, clip, wanted, &go_on))
            {
                Ok(reply) => return Ok(reply),
                Err(problem) => (clip, _) = go_on().and_then(|()| clip.fall_back(&problem).ok_or(problem))?,
            }
        }
    }

    pub(super) fn find(&self, words: &str) -> Value {
        let project = self.file.parent().unwrap_or(Path::new("")).to_owned();
        let roots = Recipe::roots_of(&self.file).unwrap_or(Roots { project, packs: Vec::new() });
        json!({ "results": Catalogue::new(&roots, true, &self.baker.cache()).search(words, 0).listed })
    }

    pub(super) fn save(&self, edits: &[Edit], revision: &str) -> Result<Value> {
        Ok(json!({ "revision": edit::save(&self.file, edits, revision)? }))
    }

    pub(super) fn bake(&self) -> Result<Value> {
        let started = Instant::now();
        let observe =
            |unit, done, total| *lock(&self.progress) = json!({ "unit": unit, "done": done, "total": total });
        observe("", 0, 0);
        let recipe = self.baker.pool.install(|| Recipe::load(&self.file))?;
        let bake = self.baker.bake_observed(&recipe, &observe)?;
        Ok(json!({ "summary": bake.summary(started.elapsed()), "problems": bake.remarks.all() }))
    }

    pub(super) fn progress(&self) -> Value {
        lock(&self.progress).clone()
    }

    /// With several targets, it is the first.
    fn with_baked<T>(&self, read: impl FnOnce(&Recipe, &Baked) -> Result<T>) -> Result<T> {
        let (_, recipe) = self.load(&[], None)?;
        let atlas = self.baker.atlases(&recipe)?[0];
        read(atlas, &Baked::open(&self.baker.folder(atlas).join(atlas.manifest_name()))?)
    }

    /// On other threads than the baker's, so that a slider does not wait for it.
    pub(super) fn atlas(&self) -> Result<Value> {
        self.with_baked(|recipe, baked| Ok(project::atlas(recipe, baked)))
    }

    pub(super) fn page(&self, page: usize, map: Map) -> Result<Vec<u8>> {
        let texture = self.with_baked(|_, baked| {
            Ok(baked.versions().first().and_then(|&format| baked.texture(page, map, format)))
        })?;
        let texture =
            texture.ok_or_else(|| Problem::new(Code::MissingFile, "the atlas has no such page"))??;
        Ok(png::encode(&texture))
    }
}
