//! Moves a bake's files into the output folder without losing a byte that is not ours.
//!
//! A file is ours only if a manifest in the folder lists it with the digest that it has now. Any other file at one of
//! our names is first kept under another, and a file that is no longer baked is removed only if it is ours.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::atlas::export::cocos;
use crate::base::code::Code;
use crate::base::problem::Problem;
use crate::files::digest::Digest;
use crate::files::inputs::{InputFiles, name_of};
use crate::files::listing::{Listing, is_other_json};
use crate::files::staging::{self, Renames, Staged, Staging, write_failed};
use crate::recipe::Recipe;

/// What the output folder holds before a bake is published.
struct Occupants {
    folder: PathBuf,
    /// The digests that earlier bakes of this atlas gave each file, with spaces between them.
    own: IndexMap<String, String>,
    /// The other atlas that lists each file, and its digest there. Names are in lower case, as many disks ignore case.
    others: FxHashMap<String, (String, String)>,
    inputs: InputFiles,
}

impl Occupants {
    fn new(recipe: &Recipe, folder: &Path, journal: &str) -> Self {
        let (mut own, mut others) = (IndexMap::new(), FxHashMap::default());
        let manifest = recipe.manifest_name();
        let earlier = [&manifest, journal].into_iter().filter_map(|name| Listing::read(&folder.join(name)));
        for (name, digests) in earlier.flat_map(|listing| listing.files) {
            add_digests(&mut own, &name, &digests);
        }
        for Listing { name: atlas, files, .. } in
            Listing::all_in(folder).into_iter().filter(|other| other.name != recipe.name)
        {
            others.extend(
                files
                    .into_iter()
                    .map(|(name, digests)| (name.to_ascii_lowercase(), (atlas.clone(), digests))),
            );
        }
        Occupants { folder: folder.to_owned(), own, others, inputs: recipe.inputs.by_stamp() }
    }

    /// Why the file at this name may not be touched, if it may not.
    fn claim(&self, name: &str) -> Option<String> {
        let is_input = || self.inputs.include(&self.folder.join(name));
        let owned = self
            .others
            .get(&name.to_ascii_lowercase())
            .map(|(atlas, _)| format!("belongs to the atlas `{atlas}`"));
        owned.or_else(|| is_input().then(|| "is one of the recipe's inputs".to_owned()))
    }

    /// Whether the file is just as a bake wrote it.
    fn is_ours(&self, name: &str) -> bool {
        let theirs = self.others.get(&name.to_ascii_lowercase()).map(|(_, digests)| digests);
        let mut listed =
            self.own.get(name).into_iter().chain(theirs).flat_map(|digests| digests.split(' ')).peekable();
        listed.peek().is_some()
            && digest_of(&self.folder.join(name)).is_some_and(|own| listed.any(|listed| listed == own))
    }
}

fn add_digests(files: &mut IndexMap<String, String>, name: &str, digests: &str) {
    let known = files.entry(name.to_owned()).or_default();
    *known = format!("{known} {digests}").trim().to_owned();
}

fn digest_of(path: &Path) -> Option<String> {
    // Opening a pipe would wait for ever.
    let file = path.is_file().then(|| File::open(path).ok())??;
    Some(Digest::of_stream(file).ok()?.to_string())
}

/// One atlas's part in publishing.
struct Ready<'a> {
    occupants: Occupants,
    recipe: &'a Recipe,
    files: &'a [Staged],
    journal: String,
    renames: Renames,
}

/// Publishes several atlases, or none if one cannot be. The manifest is last in each one's files. Returns a note for each
/// file that was kept under another name.
pub(super) fn publish<'a>(
    atlases: impl Iterator<Item = (&'a Recipe, &'a mut Staging, &'a [Staged])>,
) -> Result<Vec<Problem>, Problem> {
    let ready = atlases
        .map(|(recipe, staging, files)| prepare(recipe, staging, files))
        .collect::<Result<Vec<_>, _>>()?;
    let notes = ready.iter().map(Ready::keep_strangers).collect::<Result<Vec<_>, _>>()?;
    staging::publish(ready.iter().map(|ready| &ready.renames))?;
    ready.iter().for_each(Ready::remove_stale);
    Ok(notes.concat())
}

fn prepare<'a>(recipe: &'a Recipe, staging: &mut Staging, files: &'a [Staged]) -> Result<Ready<'a>, Problem> {
    let (folder, manifest) = (&staging.destination().to_owned(), recipe.manifest_name());
    let journal = staging::own_name(&recipe.name) + ".json";
    let occupants = Occupants::new(recipe, folder, &journal);
    for Staged { name, is_new, .. } in files.iter().filter(|file| !cocos::is_runtime(&file.name)) {
        let is_foreign = *is_new && *name == manifest && is_other_json(&folder.join(name));
        if let Some(clash) =
            occupants.claim(name).or_else(|| is_foreign.then(|| "is not a manifest".to_owned()))
        {
            let message = format!("the bake would replace `{}`, which {clash}", folder.join(name).display());
            let problem = Problem::new(Code::OutputClash, message).in_file(&recipe.file);
            return Err(problem.with_hint("change the recipe's `name` or `out`"));
        }
    }

    // The journal is published first, and lists both the old files and the new. If the bake is killed before its
    // manifest is in place, the next one still knows them all as its own.
    let mut both = occupants.own.clone();
    files.iter().for_each(|file| add_digests(&mut both, &file.name, &file.content.sha256));
    let stage_journal = || staging.stage(&journal, Listing::json(&recipe.name, &both).as_bytes());
    let staged_journal = files.iter().any(|file| file.is_new).then(stage_journal).transpose()?;

    let renames = staging.prepare(staged_journal.iter().chain(files))?;
    Ok(Ready { occupants, recipe, files, journal, renames })
}

impl Ready<'_> {
    fn keep_strangers(&self) -> Result<Vec<Problem>, Problem> {
        let (Ready { occupants, files, .. }, folder, manifest) =
            (self, &self.occupants.folder, self.recipe.manifest_name());
        let is_in_the_way = |file: &&Staged| {
            let path = folder.join(&file.name);
            let is_old_manifest = || file.name == manifest && Listing::is_at(&path);
            file.is_new && path.is_file() && !is_old_manifest() && !occupants.is_ours(&file.name)
        };
        let keep = |file: &Staged| keep_aside(&folder.join(&file.name));
        files.par_iter().filter(is_in_the_way).map(keep).collect()
    }

    fn remove_stale(&self) {
        let (Ready { occupants, recipe, files, journal, .. }, folder) = (self, &self.occupants.folder);
        let baked = FxHashSet::from_iter(files.iter().map(|file| &file.name));
        let is_stale = |path: &&String| {
            // An edited manifest must not reach beyond this atlas's own files.
            let name = cocos::resource_name(path).unwrap_or(path);
            let is_named_so =
                name.starts_with(&recipe.name) && !name.contains(['/', '\\']) && !name.ends_with(".meta");
            let may_be_ours = staging::is_inside(path) && (is_named_so || cocos::is_runtime(path));
            !baked.contains(path) && may_be_ours && occupants.claim(path).is_none() && occupants.is_ours(path)
        };
        for name in occupants.own.keys().filter(is_stale).chain([journal]) {
            // The atlas is already whole, so a file that cannot be removed is only clutter.
            let _ = fs::remove_file(folder.join(name));
            let parents = Path::new(name).ancestors().skip(1).filter(|parent| *parent != Path::new(""));
            let _ = parents.map(|parent| folder.join(parent)).try_for_each(fs::remove_dir);
        }
    }
}

/// Gives a file a second name, `NAME.bak` or `NAME.2.bak` and so on. The file itself stays until it is replaced.
fn keep_aside(path: &Path) -> Result<Problem, Problem> {
    let (name, digest, mut number) = (name_of(path), digest_of(path), 1);
    let copy = |to: &Path| io::copy(&mut File::open(path)?, &mut File::create_new(to)?).map(drop);
    loop {
        let aside = path.with_file_name(if number == 1 {
            format!("{name}.bak")
        } else {
            format!("{name}.{number}.bak")
        });
        number += 1;
        // Some file systems have no hard links.
        match fs::hard_link(path, &aside).or_else(|_| copy(&aside)) {
            Err(error) if error.kind() != io::ErrorKind::AlreadyExists => {
                return Err(write_failed(&aside, &error));
            }
            Err(_) if digest.is_none() || digest_of(&aside) != digest => continue,
            _ => {}
        }
        let message = format!("`{name}` was not as a bake wrote it, so it is kept as `{}`", name_of(&aside));
        let note = Problem::new(Code::FileKept, message).in_file(path);
        return Ok(
            note.with_hint("delete the copy if you do not need it; keep your own files under other names")
        );
    }
}
