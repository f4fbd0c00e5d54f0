//! An atlas as it was shipped: its manifest, and its frames read back from its pages.

mod crops;
mod sprite;

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};
use std::{fs, io};

use flate2::read::DeflateEncoder;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use self::crops::Crops;
pub(crate) use self::sprite::{Sprite, drawn, overlay, presence};
use crate::atlas::export::cocos;
use crate::atlas::manifest::{self, ClipEntry, FrameEntry, Manifest};
use crate::base::code::Code;
use crate::base::limits::PAGE_SIDE;
use crate::base::maps::{Alpha, Map};
use crate::base::problem::Problem;
use crate::base::raster::Image;
use crate::base::table::Named;
use crate::base::workers;
use crate::base::workers::lock;
use crate::codec::format::{Format, Scheme};
use crate::files::inputs::unreadable;
use crate::files::scratch::Scratch;
use crate::files::staging::{folder_of, is_inside};

/// The pixels that may be decoded at once: four 2048 pages.
const MAX_DECODED_PIXELS: usize = 1 << 24;

type LazyCrops = OnceLock<Result<Crops, Problem>>;

pub(crate) struct Baked<'a> {
    pub(crate) manifest: Manifest,
    locate: Box<dyn Fn(&str) -> PathBuf + Sync + 'a>,
    /// By page and file name.
    crops: Mutex<FxHashMap<(usize, String), Arc<LazyCrops>>>,
    /// By page.
    frames: FxHashMap<usize, Vec<FrameEntry>>,
    scratch: OnceLock<Result<Scratch, Problem>>,
}

fn damaged(path: &Path, fault: impl std::fmt::Display) -> Problem {
    Problem::new(Code::BadAtlas, format!("`{}` {fault}", path.display()))
        .in_file(path)
        .with_hint("bake it again")
}

/// Whether everything that it points at is within bounds.
fn is_sound(manifest: &Manifest) -> bool {
    let Manifest { pages, clips, files, .. } = manifest;
    let spans = |start: u32, length: u32, side: u32| {
        length > 0 && start.saturating_add(length) <= side && side <= PAGE_SIDE
    };
    let fits = |frame: &FrameEntry| {
        frame.page < pages.len()
            && frame.anchor().iter().all(|anchor| anchor.abs() < 1e7)
            && spans(frame.x, frame.w, manifest.page_size(frame.page).width)
            && spans(frame.y, frame.h, manifest.page_size(frame.page).height)
            && spans(frame.offset[0], frame.w, frame.source_size[0])
            && spans(frame.offset[1], frame.h, frame.source_size[1])
    };
    clips.values().all(|clip| !clip.frames.is_empty() && clip.frames.iter().all(fits))
        && (0..pages.len())
            .flat_map(|page| manifest.page_size(page).to_array())
            .all(|side| (1..=PAGE_SIDE).contains(&side))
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
        let mut frames = FxHashMap::<_, Vec<_>>::default();
        for frame in manifest.clips.values().flat_map(|clip| &clip.frames) {
            frames.entry(frame.page).or_default().push(frame.clone());
        }
        Baked {
            manifest,
            frames,
            locate: Box::new(locate),
            crops: Mutex::default(),
            scratch: OnceLock::new(),
        }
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

    /// A format with the pixels as they were made, and then one for each scheme of blocks, where it has them.
    pub(crate) fn versions(&self) -> Vec<Format> {
        let schemes = [None].into_iter().chain(Scheme::all().map(Some));
        schemes.filter_map(|scheme| self.formats().find(|format| format.scheme() == scheme)).collect()
    }

    /// What the maps of one page take on a GPU: as blocks if it has any, and in the larger scheme if it has two.
    pub(crate) fn page_bytes(&self, page: usize) -> usize {
        let bytes_in = |format: Format| {
            let maps = Map::all().filter(|&map| self.file_name(page, map, format).is_some());
            (format.is_lossy(), maps.map(|map| self.manifest.gpu_bytes(page, map, format)).sum())
        };
        self.versions().into_iter().map(bytes_in).max().map_or(0, |(_, bytes)| bytes)
    }

    pub(crate) fn gpu_bytes(&self) -> usize {
        (0..self.manifest.pages.len()).map(|page| self.page_bytes(page)).sum()
    }

    /// The manifest and each distinct file that it lists, deflated as in a zip. A file that cannot be read counts for nothing.
    pub(crate) fn download_bytes(&self) -> usize {
        let deflated = |bytes: &mut dyn Read| {
            io::copy(&mut DeflateEncoder::new(bytes, flate2::Compression::default()), &mut io::sink())
        };
        let files = &self.manifest.files;
        // The Cocos export has the same blocks, though with mip levels not the same bytes.
        let is_exported = |name: &str| {
            name.strip_suffix(".astc")
                .and_then(|stem| cocos::texture_path(stem, Format::Astc))
                .is_some_and(|copy| files.contains_key(&copy))
        };
        let distinct = FxHashMap::from_iter(
            files.iter().filter(|(name, _)| !is_exported(name)).map(|(name, digest)| (digest, name)),
        );
        let files = distinct
            .into_par_iter()
            .filter_map(|(_, name)| deflated(&mut fs::File::open(self.path(name)).ok()?).ok());
        files.chain(deflated(&mut self.manifest.to_json().as_bytes())).sum::<u64>() as usize
    }

    fn file_name(&self, page: usize, map: Map, format: Format) -> Option<&String> {
        self.manifest.pages.get(page)?.get(map.name())?.get(format.name())
    }

    /// A whole page. `None` if the atlas has no such map.
    pub(crate) fn texture(&self, page: usize, map: Map, format: Format) -> Option<Result<Image, Problem>> {
        let (path, size) = (self.path(self.file_name(page, map, format)?), self.manifest.page_size(page));
        let decode = |bytes: Vec<u8>| {
            format
                .decode(&bytes, size, map, 0)
                .ok_or_else(|| damaged(&path, format_args!("is not a {size} {} image", format.name())))
        };
        Some(
            fs::read(&path)
                .map_err(|error| unreadable(&path, &error).with_hint("bake it again"))
                .and_then(decode),
        )
    }

    /// Each mip level of a page in turn, from the largest. `None` if no file of this scheme holds levels.
    pub(crate) fn levels(
        &self,
        page: usize,
        map: Map,
        scheme: Scheme,
    ) -> Option<impl Iterator<Item = Result<Image, Problem>>> {
        let format =
            self.formats().find(|format| format.scheme() == Some(scheme) && format.holds_mip_levels());
        let name = match (format, scheme) {
            (Some(format), _) => self.file_name(page, map, format)?.clone(),
            (None, Scheme::Astc) => cocos::texture_path(
                self.file_name(page, map, Format::Astc)?.strip_suffix(".astc")?,
                Format::Astc,
            )?,
            (None, _) => return None,
        };
        self.manifest.files.get(&name).filter(|_| self.manifest.mip_levels > 0)?;
        let (path, size) = (self.path(&name), self.manifest.page_size(page));
        let bytes = fs::read(&path).unwrap_or_default();
        Some(self.manifest.levels(page).map(move |level| {
            let image = match format {
                Some(format) => format.decode(&bytes, size, map, level),
                None => cocos::level_in_chain(&bytes, level)
                    .and_then(|file| Format::Astc.decode(file, size.at_level(level), map, 0)),
            };
            image.ok_or_else(|| damaged(&path, format_args!("has no sound mip level {level}")))
        }))
    }

    /// One map of a frame, with its border. Its page is decoded only once, whichever frame is asked for first.
    fn crop(&self, frame: &FrameEntry, map: Map, format: Format) -> Result<Option<Image>, Problem> {
        /// Held while a page is decoded that uses the whole allowance by itself.
        static LARGE_PAGE: Mutex<()> = Mutex::new(());
        let Some(name) = self.file_name(frame.page, map, format) else { return Ok(None) };
        let scratch = self.scratch.get_or_init(Scratch::temporary).as_ref().map_err(Problem::clone)?;
        let crops = Arc::clone(lock(&self.crops).entry((frame.page, name.clone())).or_default());
        let cut = || {
            let _turn =
                (self.manifest.page_size(frame.page).area() >= MAX_DECODED_PIXELS).then(|| lock(&LARGE_PAGE));
            let frames = self.frames.get(&frame.page).into_iter().flatten();
            Crops::new(&self.texture(frame.page, map, format).expect("it has a name")?, frames, scratch)
        };
        crops.get_or_init(cut).as_ref().map_err(Problem::clone)?.get(frame, scratch).map(Some)
    }

    pub(crate) fn sprite<'f>(&self, frame: &'f FrameEntry, format: Format) -> Result<Sprite<'f>, Problem> {
        let mut crops = [const { None }; Map::COUNT];
        for map in Map::all() {
            crops[map as usize] = self.crop(frame, map, format)?.map(Arc::new);
        }
        Ok(Sprite { frame, crops, is_premultiplied: self.manifest.alpha == Alpha::Premultiplied.name() })
    }

    /// The results are in the manifest's order. `formats` are those that `work` will read.
    pub(crate) fn map_clips<T: Send>(
        &self,
        formats: &[Format],
        work: impl Fn(&str, &ClipEntry) -> T + Sync,
    ) -> Vec<T> {
        // Pages are decoded first, a few at a time, so that threads do not all wait for the same one.
        let one_on_each_page = BTreeMap::from_iter(
            self.manifest.clips.values().flat_map(|clip| &clip.frames).map(|frame| (frame.page, frame)),
        );
        let textures = one_on_each_page.into_values().flat_map(|frame| {
            formats.iter().flat_map(move |&format| Map::all().map(move |map| (frame, map, format)))
        });
        let areas = (0..self.manifest.pages.len()).map(|page| self.manifest.page_size(page).area());
        let at_once = MAX_DECODED_PIXELS / areas.fold(1, usize::max);
        let decode = |(frame, map, format)| Ok::<_, Infallible>(self.crop(frame, map, format).is_ok());
        let Ok(_) = workers::run(Vec::from_iter(textures).into_iter(), at_once, decode);
        Vec::from_iter(&self.manifest.clips).into_par_iter().map(|(name, clip)| work(name, clip)).collect()
    }
}
