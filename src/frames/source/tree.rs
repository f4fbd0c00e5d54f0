//! Finds the sprites under a folder: each image with its maps, and each numbered run of images.

use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::art::Art;
use super::cutout::Cutout;
use super::decode::{ImageFile, Layers};
use super::nine_patch::NinePatch;
use super::numbering;
use super::opener::{Excerpt, Opener};
use super::sequence::{self, Folder};
use super::timeline::Timeline;
use crate::base::code::Code;
use crate::base::limits::{RECIPE_FRAMES, TREE_FOLDERS};
use crate::base::painted::{Paint, Painted};
use crate::base::problem::Problem;
use crate::files::inputs::{FolderEntry, name_of, unreadable};
use crate::files::names::{composed, folded};

/// What to take from a folder. Each path here is from that folder, with forward slashes.
pub(crate) struct Tree<'a> {
    pub(crate) root: &'a Path,
    pub(crate) is_excluded: &'a dyn Fn(&str) -> bool,
    /// Whether an image may be a frame of a numbered run.
    pub(crate) may_run: &'a dyn Fn(&str) -> bool,
    pub(crate) pairs_maps: bool,
}

pub(crate) struct SpriteFile {
    /// Its path in the tree.
    pub(crate) place: String,
    pub(crate) files: Painted<ImageFile>,
}

/// The images that make one clip: a single one, or a numbered run.
pub(crate) struct SpriteGroup {
    pub(crate) name: String,
    pub(crate) members: Vec<SpriteFile>,
}

impl SpriteFile {
    /// Its path without the extension, and the extension.
    fn parts(&self) -> (&str, &str) {
        self.place.rsplit_once('.').expect("an image has an extension")
    }

    /// Without `.9`, if it is a nine-patch.
    fn nine_patch_name(&self) -> Option<&str> {
        self.parts().0.strip_suffix(".9").filter(|_| self.parts().1.eq_ignore_ascii_case("png"))
    }

    fn name(&self) -> &str {
        self.nine_patch_name().unwrap_or(self.parts().0)
    }

    /// Its name with its extension.
    pub(crate) fn frame_name(&self) -> String {
        format!("{}.{}", self.name(), self.parts().1)
    }

    /// `run` for `run_01.png`, and for `run/01.png` too. `None` if it cannot be a frame of a run.
    fn run_name(&self) -> Option<&str> {
        let name = self.name();
        let words = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
        let may_run =
            words.len() < name.len() && self.nine_patch_name().is_none() && self.files.color().frames() == 1;
        let words = words.trim_end_matches(['_', '-', ' ', '.']);
        may_run.then_some(words.strip_suffix('/').unwrap_or(words))
    }
}

struct Walk<'a> {
    opener: &'a Opener<'a>,
    tree: &'a Tree<'a>,
    problems: &'a mut Vec<Problem>,
    /// The folders that lead to the current one, with links followed.
    trail: Vec<PathBuf>,
    folders: usize,
    images: usize,
    groups: Vec<SpriteGroup>,
}

impl Walk<'_> {
    /// `prefix` is the folder's path in the tree, with its last slash.
    fn visit(&mut self, folder: &Path, prefix: &str) -> Result<(), Problem> {
        let real = folder.canonicalize().map_err(|error| unreadable(folder, &error))?;
        if self.trail.contains(&real) {
            let message = format!("`{}` is a link to a folder that holds it", folder.display());
            return Err(Problem::new(Code::UnreadableFile, message)
                .with_hint("remove the link, or add it to `exclude`"));
        }
        let entries = self.opener.inputs.list_entries(folder)?;
        let (tree, place) = (self.tree, |path: &Path| format!("{prefix}{}", composed(&name_of(path))));
        let frames = Folder::new(&entries, tree.pairs_maps).all(folder);
        let is_taken = |path: &PathBuf| !(tree.is_excluded)(&place(path));
        let frames = Vec::from_iter(frames.into_iter().filter_map(|frame| frame.filter(is_taken)));
        (self.folders, self.images) = (self.folders + 1, self.images + frames.len());
        if self.folders > TREE_FOLDERS || self.images > RECIPE_FRAMES {
            let message = format!(
                "`{}` is over the limit of {RECIPE_FRAMES} images or {TREE_FOLDERS} folders",
                tree.root.display()
            );
            return Err(Problem::new(Code::Limit, message).with_hint("split it, or add to `exclude`"));
        }
        let sprites = self
            .open(&frames)
            .into_iter()
            .map(|files| SpriteFile { place: place(&files.color().path), files });
        self.group(numbering::sorted(sprites.collect(), |sprite| sprite.place[prefix.len()..].to_owned()));

        self.trail.push(real);
        for FolderEntry { path, .. } in
            entries.iter().filter(|entry| entry.is_folder && is_taken(&entry.path))
        {
            self.visit(path, &(place(path) + "/"))?;
        }
        self.trail.pop();
        Ok(())
    }

    /// A companion that turns out not to suit its colour is a sprite of its own. Every file is tried, so that every bad one
    /// is named.
    fn open(&mut self, frames: &[Painted<PathBuf>]) -> Vec<Painted<ImageFile>> {
        self.opener.open_together(frames.iter().flat_map(Painted::values));
        let (mut sprites, mut unpaired, mut paired) = (Vec::new(), Vec::new(), FxHashSet::default());
        for frame in frames {
            match self.opener.painted(frame, &Layers::default(), self.problems) {
                Ok(files) => {
                    for (paint, path) in frame.companions() {
                        if files.get(paint).is_some() {
                            paired.insert(path);
                        } else {
                            unpaired.push(path);
                        }
                    }
                    sprites.push(files);
                }
                Err(problem) if frame.companions().next().is_some() => {
                    self.problems.push(problem.with_hint(
                        "export it as its colour is; or, if it is no map, set `pairMaps` to false",
                    ));
                }
                Err(problem) => self.problems.push(problem),
            }
        }
        for path in unpaired.into_iter().filter(|path| paired.insert(path)) {
            sprites.extend(
                self.opener.file(path).map(Painted::plain).map_err(|problem| self.problems.push(problem)),
            );
        }
        sprites
    }

    /// The sprites are those of one folder, in order.
    fn group(&mut self, sprites: Vec<SpriteFile>) {
        let mut runs = IndexMap::<_, Vec<SpriteFile>>::new();
        for (position, sprite) in sprites.into_iter().enumerate() {
            let run = sprite.run_name().filter(|_| (self.tree.may_run)(&sprite.place));
            runs.entry(run.map(folded).ok_or(position)).or_default().push(sprite);
        }
        self.groups.extend(runs.into_values().map(|members| {
            let name = match members[0].run_name().filter(|_| members.len() > 1) {
                // Bare numbers at the top of the tree have only its own name to go by.
                Some("") => composed(&name_of(&self.tree.root.canonicalize().unwrap_or_default())),
                run => run.unwrap_or(members[0].name()).to_owned(),
            };
            SpriteGroup { name, members }
        }));
    }
}

impl Tree<'_> {
    /// A folder's own images come before those of the folders in it.
    pub(crate) fn sprites(&self, opener: &Opener, problems: &mut Vec<Problem>) -> Vec<SpriteGroup> {
        let known = problems.len();
        let mut walk = Walk {
            opener,
            tree: self,
            problems,
            trail: Vec::new(),
            folders: 0,
            images: 0,
            groups: Vec::new(),
        };
        opener.inputs.look(self.root);
        let outcome = walk.visit(self.root, "");
        let groups = walk.groups;
        problems.extend(outcome.err());
        if groups.is_empty() && problems.len() == known {
            problems.push(sequence::no_images(self.root));
        }
        groups
    }
}

impl SpriteGroup {
    pub(crate) fn first_path(&self) -> &Path {
        &self.members[0].files.color().path
    }

    /// Each map that is painted for it, with its file.
    pub(crate) fn companions(&self) -> impl Iterator<Item = (Paint, &Path)> {
        self.members
            .iter()
            .flat_map(|member| member.files.companions())
            .map(|(paint, file)| (paint, &*file.path))
    }

    /// Its frames, the name of each that is a file, and its marks if it is a nine-patch.
    pub(crate) fn into_art(
        mut self,
        excerpt: &Excerpt,
        notes: &mut Vec<Problem>,
    ) -> Result<(Art, Vec<String>, Option<NinePatch>), Problem> {
        if self.members.len() == 1 {
            let only = self.members.remove(0);
            let patch =
                only.nine_patch_name().map(|_| NinePatch::read(only.files.color(), notes)).transpose()?;
            let names = Vec::from_iter((only.files.color().frames() == 1).then(|| only.frame_name()));
            let whole = Cutout::plain([0, 0], only.files.color().size);
            let cutout = patch.as_ref().map_or(whole, |patch| Cutout::plain([1, 1], patch.size));
            return Ok((Art::of_file(only.files, cutout, &excerpt.frames)?, names, patch));
        }
        let timeline = Timeline::of_files(self.members.iter().map(|member| &member.files.color().path));
        let numbers = timeline.select(self.members.len() as u32, &excerpt.frames)?;
        notes.extend(excerpt.frames.picks.is_none().then(|| numbering::oddity(&timeline.names)).flatten());
        let chosen = || numbers.iter().map(|&number| &self.members[number as usize]);
        let art = Art::of_stills(chosen().map(|member| member.files.clone()).collect())?;
        Ok((art, chosen().map(SpriteFile::frame_name).collect(), None))
    }
}
