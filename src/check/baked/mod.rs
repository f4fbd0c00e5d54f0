//! An atlas as it was shipped: its manifest, and its frames read back from its pages.

mod sprite;

use std::collections::VecDeque;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use rayon::prelude::*;

pub(crate) use self::sprite::{Sprite, overlay};
use crate::atlas::manifest::{self, ClipEntry, FrameEntry, Manifest};
use crate::base::code::Code;
use crate::base::limits::PAGE_SIDE;
use crate::base::maps::{Alpha, Map};
use crate::base::problem::Problem;
use crate::base::raster::{Image, Size};
use crate::base::table::Named;
use crate::base::workers::lock;
use crate::codec::format::Format;
use crate::files::inputs::unreadable;
use crate::files::staging::{folder_of, is_inside};

/// Decoded pages are kept up to this, which is sixteen 2048 ones.
const MAX_KEPT_PIXELS: usize = 1 << 26;

type Decoded = Result<Arc<Image>, Problem>;

pub(crate) struct Baked<'a> {
    pub(crate) manifest: Manifest,
    locate: Box<dyn Fn(&str) -> PathBuf + Sync + 'a>,
    /// By file name, the latest first.
    decoded: Mutex<VecDeque<(String, Arc<OnceLock<Decoded>>)>>,
}

fn damaged(path: &Path, fault: impl std::fmt::Display) -> Problem {
    Problem::new(Code::BadAtlas, format!("`{}` {fault}", path.display()))
        .in_file(path)
        .with_hint("bake it again")
}

/// Whether everything that it points at is within bounds.
fn is_sound(manifest: &Manifest) -> bool {
    let Manifest { texture_width: width, texture_height: height, pages, clips, files, .. } = manifest;
    let spans = |start: u32, length: u32, side: u32| {
        length > 0 && start.saturating_add(length) <= side && side <= PAGE_SIDE
    };
    let fits = |frame: &FrameEntry| {
        frame.page < pages.len()
            && frame.anchor().iter().all(|anchor| anchor.abs() < 1e7)
            && spans(frame.x, frame.w, *width)
            && spans(frame.y, frame.h, *height)
            && spans(frame.offset[0], frame.w, frame.source_size[0])
            && spans(frame.offset[1], frame.h, frame.source_size[1])
    };
    clips.values().all(|clip| !clip.frames.is_empty() && clip.frames.iter().all(fits))
        && files.keys().all(|name| is_inside(name))
        && pages
            .iter()
            .flat_map(|maps| maps.values().flat_map(|names| names.values()))
            .all(|name| files.contains_key(name))
}

impl<'a> Baked<'a> {
    pub(crate) fn open(path: &Path) -> Result<Self, Problem> {
        let bytes =
            fs::read(path).map_err(|error| unreadable(path, &error).with_hint("run `vfxbake bake` first"))?;
        let manifest: Manifest = serde_json::from_slice(&bytes)
            .map_err(|error| damaged(path, format_args!("is not a manifest: {error}")))?;
        if manifest.version > manifest::VERSION {
            let message = format!(
                "the manifest is version {}, and this program reads {}",
                manifest.version,
                manifest::VERSION
            );
            return Err(Problem::new(Code::NewerVersion, message).in_file(path).with_hint("upgrade vfxbake"));
        }
        if !is_sound(&manifest) {
            return Err(damaged(path, "names a frame or a file that is outside the atlas"));
        }
        let folder = folder_of(path).to_owned();
        Ok(Baked::new(manifest, move |name| folder.join(name)))
    }

    /// `locate` gives the path of a file that the manifest names.
    pub(crate) fn new(manifest: Manifest, locate: impl Fn(&str) -> PathBuf + Sync + 'a) -> Self {
        Baked { manifest, locate: Box::new(locate), decoded: Mutex::default() }
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        (self.locate)(name)
    }

    fn formats(&self) -> impl Iterator<Item = Format> {
        let first = self.manifest.pages.first().and_then(|maps| maps.values().next());
        Format::NAMES
            .iter()
            .filter(move |(name, _)| first.is_some_and(|names| names.contains_key(*name)))
            .map(|(_, format)| *format)
    }

    /// A format with the pixels as they were made, and then a compressed one, where it has them.
    pub(crate) fn versions(&self) -> Vec<Format> {
        [false, true]
            .into_iter()
            .filter_map(|lossy| self.formats().find(|format| format.is_lossy() == lossy))
            .collect()
    }

    /// What the maps of one page take on a GPU, in the format that a game would choose.
    pub(crate) fn page_bytes(&self) -> usize {
        let Some(&format) = self.versions().last() else { return 0 };
        let Size { width, height } = self.manifest.page_size();
        let levels = 0..=self.manifest.mip_levels.min(PAGE_SIDE.ilog2());
        let map_bytes: usize =
            levels.map(|level| format.gpu_bytes(Size::new(width >> level, height >> level))).sum();
        map_bytes * self.manifest.pages.first().map_or(0, |maps| maps.len())
    }

    /// `None` if the atlas has no such map.
    pub(crate) fn texture(&self, page: usize, map: Map, format: Format) -> Option<Decoded> {
        let (name, size) =
            (self.manifest.pages.get(page)?.get(map.name())?.get(format.name())?, self.manifest.page_size());
        let place = {
            let mut decoded = lock(&self.decoded);
            let known = decoded.iter().position(|(known, _)| known == name).and_then(|at| decoded.remove(at));
            decoded.truncate((MAX_KEPT_PIXELS / size.area().max(1)).clamp(2 * Map::COUNT, 256));
            decoded.push_front(known.unwrap_or_else(|| (name.clone(), Arc::default())));
            Arc::clone(&decoded[0].1)
        };
        let decode = || {
            let path = self.path(name);
            let bytes =
                fs::read(&path).map_err(|error| unreadable(&path, &error).with_hint("bake it again"))?;
            let image = format.decode(&bytes, size);
            image
                .map(Arc::new)
                .ok_or_else(|| damaged(&path, format_args!("is not a {size} {} image", format.name())))
        };
        Some(place.get_or_init(decode).clone())
    }

    pub(crate) fn sprite<'f>(&self, frame: &'f FrameEntry, format: Format) -> Result<Sprite<'f>, Problem> {
        let mut textures = [const { None }; Map::COUNT];
        for map in Map::all() {
            textures[map as usize] = self.texture(frame.page, map, format).transpose()?;
        }
        Ok(Sprite { frame, textures, is_premultiplied: self.manifest.alpha == Alpha::Premultiplied.name() })
    }

    /// The results are in the manifest's order. Clips are taken a page at a time, so few pages are in memory.
    pub(crate) fn map_clips<T: Send>(
        &self,
        formats: &[Format],
        work: impl Fn(&str, &ClipEntry) -> T + Sync,
    ) -> Vec<T> {
        let mut clips: Vec<_> = self.manifest.clips.iter().enumerate().collect();
        let page_of = |(_, (_, clip)): &(usize, (&String, &ClipEntry))| clip.frames[0].page;
        clips.sort_by_key(page_of);
        let mut results = Vec::new();
        for together in clips.chunk_by(|a, b| page_of(a) == page_of(b)) {
            let textures: Vec<_> =
                formats.iter().flat_map(|&format| Map::all().map(move |map| (map, format))).collect();
            textures
                .par_iter()
                .for_each(|&(map, format)| drop(self.texture(page_of(&together[0]), map, format)));
            results.par_extend(
                together.par_iter().map(|(position, (name, clip))| (*position, work(name, clip))),
            );
        }
        results.sort_by_key(|(position, _)| *position);
        results.into_iter().map(|(_, result)| result).collect()
    }
}
