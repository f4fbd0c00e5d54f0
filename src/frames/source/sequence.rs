//! Finds the files of an image sequence in a folder.

use std::cell::OnceCell;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use globset::GlobBuilder;
use rustc_hash::FxHashSet;

use super::companions::Companions;
use super::decode::{EXTENSIONS, UNREAD_EXTENSIONS};
use crate::base::code::Code;
use crate::base::painted::{Paint, Painted};
use crate::base::problem::Problem;
use crate::files::inputs::{FolderEntry, name_of};
use crate::files::listing::Listing;
use crate::files::names::{composed, folded};

const WILDCARDS: [char; 4] = ['*', '?', '[', '{'];

pub(crate) fn is_image(path: &Path) -> bool {
    is_named_as_image(path) && !path.is_dir()
}

pub(crate) fn is_named_as_image(file: &Path) -> bool {
    let is_known = |own: &OsStr| {
        EXTENSIONS.iter().chain(&UNREAD_EXTENSIONS).any(|known| own.eq_ignore_ascii_case(known))
    };
    file.extension().is_some_and(is_known)
}

/// The images in one folder, indexed so that each clip that draws on it pays only for its own.
pub(super) struct Folder {
    pub(super) companions: Companions,
    /// With their folded names, by which they are sorted.
    images: Vec<(String, PathBuf)>,
    claimed: FxHashSet<PathBuf>,
    /// The names of the pages that earlier bakes wrote here.
    baked: OnceCell<FxHashSet<String>>,
}

impl Folder {
    pub(super) fn new(entries: &[FolderEntry], pairs_maps: bool) -> Folder {
        let images = entries.iter().filter(|entry| !entry.is_folder && is_named_as_image(&entry.path));
        let images = Vec::from_iter(images.map(|entry| entry.path.clone()));
        let companions = Companions::among(if pairs_maps { &images } else { &[] });
        let claimed = companions.claimed(&images);
        let mut images = Vec::from_iter(images.into_iter().map(|path| (folded(&name_of(&path)), path)));
        images.sort();
        Folder { companions, images, claimed, baked: OnceCell::new() }
    }

    /// The frames whose names match a pattern, in no order. `path` is the folder itself.
    pub(super) fn frames(&self, path: &Path, pattern: &str) -> Result<Vec<Painted<PathBuf>>, Problem> {
        let glob = GlobBuilder::new(&composed(pattern)).case_insensitive(true).build().map_err(|error| {
            Problem::new(Code::BadValue, error.to_string())
                .with_hint("write a pattern such as `art/run_*.png`")
        })?;
        let (matcher, start) =
            (glob.compile_matcher(), folded(pattern.split(WILDCARDS).next().unwrap_or_default()));
        let near = self.images[self.images.partition_point(|(name, _)| *name < start)..].iter();
        let near = near.take_while(|(name, _)| name.starts_with(&start)).map(|(_, file)| file);
        Ok(self.paired(path, near.filter(|file| matcher.is_match(composed(&name_of(file))))))
    }

    /// Every frame, in no order. `path` is the folder itself.
    pub(super) fn all(&self, path: &Path) -> Vec<Painted<PathBuf>> {
        self.paired(path, self.images.iter().map(|(_, file)| file))
    }

    fn paired<'a>(&self, path: &Path, files: impl Iterator<Item = &'a PathBuf>) -> Vec<Painted<PathBuf>> {
        let baked = self.baked.get_or_init(|| {
            Listing::all_in(path).into_iter().flat_map(|listing| listing.files.into_keys()).collect()
        });
        let is_art = |file: &PathBuf| baked.is_empty() || !baked.contains(&name_of(file));
        let (companions, colors): (Vec<_>, Vec<_>) =
            files.filter(|file| is_art(file)).partition(|file| self.claimed.contains(*file));
        match colors.is_empty() {
            // A pattern may name the companions themselves, as `*_normal.png` does.
            true => companions.into_iter().cloned().map(Painted::plain).collect(),
            false => {
                colors.into_iter().filter_map(|color| self.companions.of(color).filter(is_art)).collect()
            }
        }
    }
}

/// The folder and the pattern that a path names. `None` if it is one file.
pub(super) fn pattern_of(path: &Path) -> Option<(&Path, String)> {
    let last = name_of(path);
    match path.is_dir() {
        true => Some((path, "*".to_owned())),
        false => (last.contains(WILDCARDS) && !path.exists())
            .then(|| (path.parent().unwrap_or(Path::new("")), last)),
    }
}

pub(super) fn no_images(path: &Path) -> Problem {
    Problem::new(Code::MissingFile, format!("there are no images in `{}`", path.display()))
        .with_hint(format!("a frame's name ends in one of: {}", EXTENSIONS.join(", ")))
}

pub(super) fn missing_normal(frames: &[Painted<PathBuf>]) -> Option<Problem> {
    let has_normal = |frame: &&Painted<PathBuf>| frame.get(Paint::Normal).is_some();
    let lone = frames.iter().find(has_normal).and(frames.iter().find(|frame| !has_normal(frame)))?;
    let message = format!("`{}` has no `_normal` image, though other frames do", name_of(lone.color()));
    Some(Problem::new(Code::MissingNormal, message).with_hint("add one, or its normals come from its height"))
}
