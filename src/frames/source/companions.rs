//! Pairs colour images with the maps that an artist saved beside them: `boom_normal.png` with `boom.png`.

use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::painted::{Paint, Painted};
use crate::base::table::Named;
use crate::files::names::{folded, stem_of};

/// The words that mark each kind of image in a file's name. If two files compete, the earlier word wins.
const MARKS: [(Paint, &[&str]); Paint::COUNT] = [
    (Paint::Color, &["albedo", "basecolor", "base_color", "diffuse", "diff", "color", "colour", "col"]),
    (Paint::Normal, &["normal", "normals", "normalgl", "normal_gl", "nor_gl", "nrm", "nor", "n"]),
    (Paint::Emissive, &["emissive", "emission"]),
    (Paint::Orm, &["orm", "occlusionroughnessmetallic"]),
    (Paint::Height, &["height", "displacement", "disp", "bump"]),
];
const SEPARATORS: [char; 4] = ['_', '-', ' ', '.'];

/// The stem without a mark and the separator before it: `run_01` for both `run_01_normal` and `run_normal_01`.
fn without(stem: &str, mark: &str) -> Option<String> {
    stem.rmatch_indices(mark).find_map(|(at, _)| {
        let (before, after) = (stem[..at].strip_suffix(SEPARATORS)?, &stem[at + mark.len()..]);
        (!after.starts_with(char::is_alphabetic)).then(|| [before, after].concat())
    })
}

/// The companions among the images of one folder.
pub(crate) struct Companions(FxHashMap<String, Vec<Companion>>);

/// Listed under the folded stem that its colour would have.
struct Companion {
    paint: Paint,
    /// The position of its word in `MARKS`.
    rank: usize,
    path: PathBuf,
}

impl Companions {
    pub(crate) fn among(images: &[PathBuf]) -> Companions {
        let stems = Vec::from_iter(images.iter().map(|path| folded(&stem_of(path))));
        let all = FxHashSet::from_iter(stems.iter().map(String::as_str));
        let facing_south = FxHashSet::from_iter(all.iter().filter_map(|stem| without(stem, "s")));
        let facing_aside = FxHashSet::from_iter(
            all.iter().filter_map(|stem| without(stem, "e").or_else(|| without(stem, "w"))),
        );
        let mut companions = FxHashMap::<String, Vec<Companion>>::default();
        for (path, stem) in images.iter().zip(&stems) {
            for &(paint, marks) in &MARKS[1..] {
                for (rank, color) in
                    marks.iter().enumerate().filter_map(|(rank, mark)| Some((rank, without(stem, mark)?)))
                {
                    // Beside `walk_s` and `walk_e`, `walk_n` faces north.
                    if marks[rank] != "n" || !facing_south.contains(&color) || !facing_aside.contains(&color)
                    {
                        companions.entry(color).or_default().push(Companion {
                            paint,
                            rank,
                            path: path.clone(),
                        });
                    }
                }
            }
        }
        Companions(companions)
    }

    /// A colour file with its companions. Among equals, one of its own format wins, and then a PNG.
    pub(crate) fn of(&self, color: &Path) -> Painted<PathBuf> {
        if self.0.is_empty() {
            return Painted::plain(color.to_owned());
        }
        let stem = folded(&stem_of(color));
        let unmarked = MARKS[0].1.iter().find_map(|mark| without(&stem, mark));
        let mut painted = Painted::plain(color.to_owned());
        // Those of the whole stem come last, and so win.
        for listed in unmarked.iter().chain([&stem]).filter_map(|stem| self.0.get(stem)) {
            for paint in Paint::all() {
                let order = |other: &&Companion| {
                    (
                        other.rank,
                        !is_plainly_named(color, &other.path, paint),
                        other.path.extension() != color.extension(),
                    )
                };
                let best = listed.iter().filter(|other| other.paint == paint).min_by_key(order);
                best.into_iter().for_each(|other| painted.set(paint, other.path.clone()));
            }
        }
        painted
    }

    /// Those of `images` that are the companion of another.
    pub(crate) fn claimed(&self, images: &[PathBuf]) -> FxHashSet<PathBuf> {
        let of = |color: &PathBuf| Vec::from_iter(self.of(color).companions().map(|(_, path)| path.clone()));
        let named = FxHashSet::from_iter(images.iter().flat_map(of));
        // A companion has none of its own.
        images.iter().filter(|color| !named.contains(*color)).flat_map(of).collect()
    }
}

/// Where a companion usually is: `boom_normal`, in the colour's own format or as a PNG.
pub(super) fn plain_names(color: &Path, paint: Paint) -> impl Iterator<Item = PathBuf> {
    let extensions = color.extension().into_iter().chain(["png".as_ref()]);
    let name = move |extension: &std::ffi::OsStr| {
        format!("{}_{}.{}", stem_of(color), paint.name(), extension.display())
    };
    extensions.map(move |extension| color.with_file_name(name(extension)))
}

pub(super) fn is_plainly_named(color: &Path, companion: &Path, paint: Paint) -> bool {
    plain_names(color, paint).any(|plain| plain.file_name() == companion.file_name())
}
