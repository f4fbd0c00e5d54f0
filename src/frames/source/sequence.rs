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
use crate::files::inputs::name_of;
use crate::files::listing::Listing;
use crate::files::names::{composed, folded};

const WILDCARDS: [char; 4] = ['*', '?', '[', '{'];

pub(crate) fn is_image(file: &Path) -> bool {
    let is_known = |own: &OsStr| {
        EXTENSIONS.iter().chain(&UNREAD_EXTENSIONS).any(|known| own.eq_ignore_ascii_case(known))
    };
    file.extension().is_some_and(is_known) && !file.is_dir()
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
    pub(super) fn new(mut entries: Vec<PathBuf>) -> Folder {
        entries.retain(|entry| is_image(entry));
        let companions = Companions::among(&entries);
        let claimed = companions.claimed(&entries);
        let mut images = Vec::from_iter(entries.into_iter().map(|path| (folded(&name_of(&path)), path)));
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
        let baked = self.baked.get_or_init(|| {
            Listing::all_in(path).into_iter().flat_map(|listing| listing.files.into_keys()).collect()
        });
        let is_art = |file: &Path| !baked.contains(&name_of(file));
        let near = self.images[self.images.partition_point(|(name, _)| *name < start)..].iter();
        let near = near.take_while(|(name, _)| name.starts_with(&start)).map(|(_, file)| file);
        let files =
            Vec::from_iter(near.filter(|file| is_art(file) && matcher.is_match(composed(&name_of(file)))));
        let paired = |color: &&PathBuf| {
            let mut frame = Painted::plain(PathBuf::clone(color));
            let all = self.companions.of(color);
            all.companions()
                .filter(|(_, file)| is_art(file))
                .for_each(|(paint, file)| frame.set(paint, file.clone()));
            frame
        };
        let mut frames =
            Vec::from_iter(files.iter().filter(|file| !self.claimed.contains(**file)).map(paired));
        if frames.is_empty() {
            // The pattern may name the companions themselves, as `*_normal.png` does.
            frames.extend(files.into_iter().cloned().map(Painted::plain));
        }
        Ok(frames)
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
