//! The animations that an actor can play: those of its `animations` files, and then its model's own.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::base::code::Code;
use crate::base::problem::Problem;
use crate::files::inputs::name_of;
use crate::files::names::stem_of;
use crate::frames::actor::Take;
use crate::frames::model::{Model, Retarget};

/// Each with the name that an action asks for it by.
pub(super) struct Repertoire(Vec<(String, Take)>);

impl Repertoire {
    pub(super) fn new(lent: &[(PathBuf, Arc<Model>)], body: &Arc<Model>) -> Repertoire {
        let take = |file: &Arc<Model>, number| Take { file: Arc::clone(file), number };
        let files = lent.iter().map(|(_, file)| file).chain([body]);
        let named = files.flat_map(|file| {
            file.animations
                .iter()
                .enumerate()
                .map(move |(number, own)| (own.name.clone(), take(file, number)))
        });
        // Mixamo gives every animation one name, and a file of its own.
        let lone = lent
            .iter()
            .filter(|(path, file)| matches!(&file.animations[..], [own] if own.name != stem_of(path)));
        Repertoire(named.chain(lone.map(|(path, file)| (stem_of(path), take(file, 0)))).collect())
    }

    pub(super) fn names(&self) -> Vec<&str> {
        self.0.iter().map(|(name, _)| name.as_str()).collect()
    }

    pub(super) fn get(&self, number: usize) -> Take {
        self.0[number].1.clone()
    }
}

/// An error if a file of animations can move none of a body's bones, and a warning if it lacks most of them.
pub(super) fn check_bones(path: &Path, file: &Model, body: &Model) -> Result<(), Problem> {
    const SHOWN: usize = 5;
    let (name, (lacking, paired)) = (name_of(path), Retarget::new(file, body).unpaired());
    let (some, hint) = (
        lacking[..lacking.len().min(SHOWN)].join("`, `"),
        "bones are matched by name; `vfxbake inspect` lists them",
    );
    let problem = match (paired, lacking.len()) {
        (0, 0) => {
            return Err(
                Problem::new(Code::BadModel, format!("`{name}` has no animation")).with_hint("remove it")
            );
        }
        (0, _) => Problem::new(
            Code::UnknownName,
            format!("the model has none of the bones that `{name}` moves, such as `{some}`"),
        ),
        (_, count) if count > paired => Problem::new(
            Code::UnmatchedBones,
            format!(
                "the model lacks {count} of the {} bones that `{name}` moves, such as `{some}`",
                count + paired
            ),
        ),
        _ => return Ok(()),
    };
    Err(problem.with_hint(hint))
}
