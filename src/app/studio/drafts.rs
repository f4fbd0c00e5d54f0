//! Reads the recipe with the page's edits, and watches the files that were read.

use std::path::PathBuf;
use std::sync::{Arc, Condvar, Mutex};
use std::time::Duration;

use super::edit::{Draft, Edit, LastSaved};
use super::guard;
use crate::base::problem::{Problem, Result};
use crate::base::values::relative_path;
use crate::base::workers::lock;
use crate::files::cache::Cache;
use crate::files::inputs::Inputs;
use crate::files::roots::Roots;
use crate::frames::effect::Effect;
use crate::frames::source::Source;
use crate::recipe::Recipe;

/// Short, as a file that is caught half written only shows an error until it is whole.
const SETTLING: Duration = Duration::from_millis(15);
const LONGEST_POLL: Duration = Duration::from_secs(20);
/// Enough for every built-in effect, as the finder previews them all.
const KEPT_EFFECTS: usize = 64;

pub(super) struct Drafts {
    pub(super) file: PathBuf,
    watched: Mutex<Watched>,
    changed: Condvar,
    last_saved: LastSaved,
    /// The last whole recipe without edits, and the last with some.
    latest: Mutex<[Option<Latest>; 2]>,
    /// Those that were last previewed, newest first. An effect stays compiled while it is held.
    effects: Mutex<Vec<Arc<Effect>>>,
}

struct Watched {
    /// Everything that was read since the last change.
    inputs: Arc<Inputs>,
    /// How many changes there have been.
    generation: u64,
}

struct Latest {
    text: String,
    recipe: Arc<Recipe>,
}

impl Drafts {
    pub(super) fn new(file: PathBuf) -> Drafts {
        Drafts {
            file,
            watched: Mutex::new(Watched { inputs: Arc::default(), generation: 1 }),
            changed: Condvar::new(),
            last_saved: Mutex::default(),
            latest: Mutex::default(),
            effects: Mutex::default(),
        }
    }

    pub(super) fn inputs(&self) -> Arc<Inputs> {
        Arc::clone(&lock(&self.watched).inputs)
    }

    pub(super) fn watch(&self) -> ! {
        loop {
            self.inputs().wait_for_change(SETTLING);
            let mut watched = lock(&self.watched);
            *watched = Watched { inputs: Arc::default(), generation: watched.generation + 1 };
            self.changed.notify_all();
        }
    }

    /// Waits a while for the generation to be another than `since`, and returns it.
    pub(super) fn next_generation(&self, since: u64) -> u64 {
        let is_same = |watched: &mut Watched| watched.generation == since;
        let waited = self.changed.wait_timeout_while(lock(&self.watched), LONGEST_POLL, is_same);
        waited.map_or(since, |(watched, _)| watched.generation)
    }

    /// A recipe that cannot be read has no packs.
    pub(super) fn roots(&self) -> Roots {
        let project = self.file.parent().map(Into::into).unwrap_or_default();
        Recipe::roots_of(&self.file).unwrap_or(Roots { project, packs: Vec::new() })
    }

    pub(super) fn draft(&self, edits: &[Edit]) -> Result<Draft> {
        Ok(Draft::new(&self.file, edits, &self.inputs(), &self.last_saved)?)
    }

    /// A path that the page may name, as a recipe writes it. A broken recipe still lets it name those in the project.
    pub(super) fn admit(&self, path: &str) -> Result<PathBuf, Problem> {
        guard::check_path(&self.draft(&[]).map(|draft| draft.saved).unwrap_or_default(), path)?;
        relative_path(&path.into())
    }

    fn parse(&self, draft: &Draft, only: Option<&str>) -> Result<Recipe> {
        Recipe::parse(&draft.file.to_text(&self.file), &self.file, &self.inputs(), only, &Cache::default())
    }

    /// With only one entry of `clips`, or the actor that makes a clip of this name.
    pub(super) fn lone(&self, draft: &Draft, name: &str) -> Result<Recipe> {
        let (recipe, mut kept) = (self.parse(draft, Some(name))?, lock(&self.effects));
        for clip in &recipe.clips {
            let layers = match &clip.source {
                Source::Effects(effects) => &effects.synthesis.layers[..],
                _ => &[],
            };
            for layer in layers.iter().chain(clip.filters.iter().map(|filter| &filter.layer)) {
                kept.retain(|effect| !Arc::ptr_eq(effect, &layer.effect));
                kept.insert(0, Arc::clone(&layer.effect));
            }
        }
        kept.truncate(KEPT_EFFECTS);
        Ok(recipe)
    }

    /// The whole recipe, with every file read anew.
    pub(super) fn whole(&self, draft: &Draft) -> Result<Arc<Recipe>> {
        let recipe = Arc::new(self.parse(draft, None)?);
        lock(&self.latest)[usize::from(*draft.saved != draft.edited)] =
            Some(Latest { text: draft.file.content.clone(), recipe: Arc::clone(&recipe) });
        Ok(recipe)
    }

    /// The same, but the last one will do until a file is seen to change. So thousands of sprites are read once, and
    /// not for each preview.
    pub(super) fn recent(&self, draft: &Draft) -> Result<Arc<Recipe>> {
        let is_current = |Latest { text, recipe }: &&Latest| {
            *text == draft.file.content && Arc::ptr_eq(&recipe.inputs, &self.inputs())
        };
        let known =
            lock(&self.latest).iter().flatten().find(is_current).map(|latest| Arc::clone(&latest.recipe));
        known.map_or_else(|| self.whole(draft), Ok)
    }
}
