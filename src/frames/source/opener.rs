//! Opens the art of a recipe's clips. It remembers folders, images and atlases, so each is read once however many clips
//! draw on it.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use indexmap::IndexMap;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::art::{Art, Files, Sheet};
use super::companions::{is_plainly_named, plain_names};
use super::cutout::{Cutout, Grid};
use super::decode::{ImageFile, Layers};
use super::numbering;
use super::packed::{Packed, bad_atlas, is_packed};
use super::sequence::{self, Folder};
use super::timeline::{Selection, Timeline};
use crate::base::code::Code;
use crate::base::painted::{Paint, Painted};
use crate::base::problem::Problem;
use crate::base::table::Named;
use crate::files::inputs::{Inputs, name_of, typed_entries, unreadable};
use crate::files::staging::folder_of;

/// What a clip takes from its files.
#[derive(Default)]
pub(crate) struct Excerpt {
    pub(crate) frames: Selection,
    pub(crate) layers: Layers,
}

struct Memo<T>(RefCell<FxHashMap<PathBuf, Result<T, Problem>>>);

impl<T: Clone> Memo<T> {
    fn new() -> Self {
        Memo(RefCell::default())
    }

    fn get(&self, path: &Path, read: impl FnOnce() -> Result<T, Problem>) -> Result<T, Problem> {
        self.0.borrow_mut().entry(path.to_owned()).or_insert_with(read).clone()
    }
}

pub(crate) struct Opener<'a> {
    pub(crate) inputs: &'a Inputs,
    folders: Memo<Rc<Folder>>,
    files: Memo<ImageFile>,
    sheets: Memo<Arc<Sheet>>,
    atlases: Memo<Rc<Packed>>,
}

impl<'a> Opener<'a> {
    pub(crate) fn new(inputs: &'a Inputs) -> Self {
        Opener { inputs, folders: Memo::new(), files: Memo::new(), sheets: Memo::new(), atlases: Memo::new() }
    }

    pub(crate) fn file(&self, path: &Path) -> Result<ImageFile, Problem> {
        self.files.get(path, || ImageFile::open(path.to_owned(), self.inputs))
    }

    /// Opens files on several threads, so that [`Self::file`] has them at once.
    pub(super) fn open_together<'p>(&self, paths: impl Iterator<Item = &'p PathBuf>) {
        let (mut known, inputs) = (self.files.0.borrow_mut(), self.inputs);
        let new = Vec::from_iter(paths.filter(|path| !known.contains_key(*path)));
        known.par_extend(
            new.into_par_iter().map(|path| (path.clone(), ImageFile::open(path.clone(), inputs))),
        );
    }

    fn folder(&self, path: &Path) -> Result<Rc<Folder>, Problem> {
        self.folders.get(path, || {
            Ok(Rc::new(Folder::new(&typed_entries(path).map_err(|error| unreadable(path, &error))?, true)))
        })
    }

    /// One named file, with its companions.
    fn beside(&self, color: &Path) -> Painted<PathBuf> {
        // Only the usual names are watched. The whole folder may be the project's, which changes with every build.
        Paint::all()
            .skip(1)
            .flat_map(|paint| plain_names(color, paint))
            .for_each(|path| _ = self.inputs.look(&path));
        let folder = self.folder(color.parent().unwrap_or(Path::new("")));
        folder.map_or_else(|_| Painted::plain(color.to_owned()), |folder| folder.companions.of(color))
    }

    /// Opens a colour image and its companions, which must match it in size and in frames.
    pub(super) fn painted(
        &self,
        paths: &Painted<PathBuf>,
        layers: &Layers,
        notes: &mut Vec<Problem>,
    ) -> Result<Painted<ImageFile>, Problem> {
        let shape = |file: &ImageFile| match file.frames() {
            1 => file.size.to_string(),
            frames => format!("{frames} frames of {}", file.size),
        };
        let mut color = self.file(paths.color())?;
        color.draw_layers(layers)?;
        let mut files = Painted::plain(color.clone());
        for (paint, path) in paths.companions() {
            let opened = self.file(path).and_then(|file| {
                let [own, wanted] =
                    [&file, &color].map(|file| format!("`{}` is {}", file.path.display(), shape(file)));
                let mismatch = || {
                    Problem::new(Code::BadImage, format!("{own}, but {wanted}"))
                        .with_hint("export them alike")
                };
                (shape(&file) == shape(&color)).then_some(file).ok_or_else(mismatch)
            });
            let is_surely_meant = matches!(paint, Paint::Normal | Paint::Emissive)
                && is_plainly_named(&color.path, path, paint);
            match opened {
                Ok(file) => files.set(paint, file),
                Err(problem) if is_surely_meant => return Err(problem),
                Err(problem) => {
                    let message = format!("a {} map is not used: {}", paint.name(), problem.message());
                    notes.push(
                        Problem::new(Code::UnusedMap, message)
                            .with_hint("export it as the colour is, or rename it"),
                    );
                }
            }
        }
        Ok(files)
    }

    fn still(
        &self,
        paths: &Painted<PathBuf>,
        layers: &Layers,
        notes: &mut Vec<Problem>,
    ) -> Result<Painted<ImageFile>, Problem> {
        self.painted(paths, layers, notes)?.try_map(|file, _| file.still())
    }

    fn sheet_at(&self, path: &Path, notes: &mut Vec<Problem>) -> Result<Arc<Sheet>, Problem> {
        self.sheets.get(path, || {
            Ok(Arc::new(Sheet::new(self.still(&self.beside(path), &Layers::default(), notes)?)))
        })
    }

    /// `path` is a folder, a pattern, an image, an animation or an atlas. `None` if `problems` has gained an error.
    pub(crate) fn images(&self, path: &Path, excerpt: &Excerpt, problems: &mut Vec<Problem>) -> Option<Art> {
        let art = match sequence::pattern_of(path) {
            Some((folder, pattern)) => self.sequence(path, folder, &pattern, excerpt, problems),
            None if is_packed(path) => self.atlas(path, excerpt, problems).map(Some),
            None => self.one_file(&self.beside(path), excerpt, problems).map(Some),
        };
        art.map_err(|problem| problems.push(problem)).ok()?
    }

    fn one_file(
        &self,
        paths: &Painted<PathBuf>,
        excerpt: &Excerpt,
        notes: &mut Vec<Problem>,
    ) -> Result<Art, Problem> {
        let files = self.painted(paths, &excerpt.layers, notes)?;
        let whole = Cutout::plain([0, 0], files.color().size);
        Art::of_file(files, whole, &excerpt.frames)
    }

    fn sequence(
        &self,
        path: &Path,
        folder: &Path,
        pattern: &str,
        excerpt: &Excerpt,
        problems: &mut Vec<Problem>,
    ) -> Result<Option<Art>, Problem> {
        let listed = if folder == Path::new("") { folder_of(path) } else { folder };
        self.inputs.look(listed);
        let frames = self.folder(listed)?.frames(listed, pattern)?;
        let frames = numbering::sorted(frames, |frame| name_of(frame.color()));
        match &frames[..] {
            [] => return Err(sequence::no_images(path)),
            [only] => return self.one_file(only, excerpt, problems).map(Some),
            _ => {}
        }
        let timeline = Timeline::of_files(frames.iter().map(Painted::color));
        let numbers = timeline.select(frames.len() as u32, &excerpt.frames)?;
        let frames = Vec::from_iter(numbers.iter().map(|&number| frames[number as usize].clone()));
        problems.extend(excerpt.frames.picks.is_none().then(|| numbering::oddity(&timeline.names)).flatten());
        problems.extend(sequence::missing_normal(&frames));
        self.open_together(frames.iter().flat_map(Painted::values));
        // Every file is tried, so that every bad one is named.
        let open = |paths| {
            self.still(paths, &excerpt.layers, problems).map_err(|problem| problems.push(problem)).ok()
        };
        Vec::from_iter(frames.iter().map(open))
            .into_iter()
            .collect::<Option<_>>()
            .map(Art::of_stills)
            .transpose()
    }

    /// The named animations in an image or an atlas.
    pub(crate) fn tags(&self, path: &Path) -> Vec<String> {
        let names = |timeline: &Timeline| timeline.tags.iter().map(|tag| tag.name.clone()).collect();
        let found = match is_packed(path) {
            true => self.packed(path).ok().map(|packed| names(&packed.timeline)),
            false => self.file(path).ok().and_then(|file| file.timeline.as_deref().map(names)),
        };
        found.unwrap_or_default()
    }

    fn packed(&self, path: &Path) -> Result<Rc<Packed>, Problem> {
        self.atlases.get(path, || Packed::read(path, self.inputs).map(Rc::new))
    }

    pub(crate) fn sheet(
        &self,
        path: &Path,
        grid: Grid,
        excerpt: &Excerpt,
        notes: &mut Vec<Problem>,
    ) -> Result<Art, Problem> {
        let (sheet, timeline) = (self.sheet_at(path, notes)?, Timeline::default());
        let size = sheet.size();
        grid.check(size)?;
        let numbers = timeline.select(grid.cells[0] * grid.cells[1], &excerpt.frames)?;
        let art = Art::new(Files::Sheets(vec![sheet]), &numbers, &timeline, &excerpt.frames, |number| {
            (0, grid.cell(size, number))
        })?;
        Ok(Art { is_grid: true, ..art })
    }

    fn atlas(&self, path: &Path, excerpt: &Excerpt, problems: &mut Vec<Problem>) -> Result<Art, Problem> {
        let packed = self.packed(path)?;
        let Packed { images, frames, timeline } = &*packed;
        let numbers = timeline.select(frames.len() as u32, &excerpt.frames)?;
        if excerpt.frames.picks.is_none() && excerpt.frames.tag.is_none() && timeline.seconds.is_empty() {
            let hint = r#"pick one sequence with `"select": "run_*"`"#;
            problems.extend(numbering::oddity(&timeline.names).map(|warning| warning.with_hint(hint)));
        }
        let mut sheets = IndexMap::new();
        for &number in &numbers {
            let (page, Cutout { corner: [left, top], is_rotated, place, .. }) = frames[number as usize];
            if !sheets.contains_key(&page) {
                // Some exporters write the path that the image had on the artist's machine.
                let name = images[page as usize].replace('\\', "/");
                let is_absolute = name.starts_with('/') || name.contains(':');
                let name = if is_absolute { name_of(Path::new(&name)) } else { name };
                sheets.insert(page, self.sheet_at(&path.with_file_name(name), problems)?);
            }
            sheets[&page].files.color().clone().draw_layers(&excerpt.layers)?;
            let (size, stored) = (sheets[&page].size(), place.size.to_array());
            if left + stored[usize::from(is_rotated)] > size.width
                || top + stored[usize::from(!is_rotated)] > size.height
            {
                return Err(bad_atlas(
                    path,
                    format_args!("`{}` is outside its {size} image", timeline.names[number as usize]),
                ));
            }
        }
        let locate = |number: u32| {
            let (page, cutout) = frames[number as usize];
            (sheets.get_index_of(&page).expect("it was opened") as u32, cutout)
        };
        Art::new(
            Files::Sheets(sheets.values().cloned().collect()),
            &numbers,
            timeline,
            &excerpt.frames,
            locate,
        )
    }
}
