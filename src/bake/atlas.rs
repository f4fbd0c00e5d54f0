//! Takes a recipe through the stages until its pages are staged, and gives each stage its own settings.

use std::ffi::OsString;

use indexmap::IndexMap;
use serde::Serialize;

use super::blocks::{BlockSettings, BlockStage};
use super::frames::{CutClip, FrameSettings, FrameStage};
use super::job::Job;
use super::outputs::{Encoding, texture_files};
use super::pages::{self, MadeFile, PageFile};
use super::texture::{PageKey, Stores, Texture};
use crate::atlas::Layout;
use crate::base::maps::Map;
use crate::base::problem::Problem;
use crate::base::raster::Rect;
use crate::base::table::Named;
use crate::codec::astc::Footprint;
use crate::codec::compress::Compression;
use crate::compute::device::{Backend, Device, Devices, Maker};
use crate::files::cache::Key;
use crate::files::scratch::Scratch;
use crate::files::staging::Staged;
use crate::recipe::Recipe;

/// Remembers which device `auto` or `gpu` last chose. Asking again would start the GPU, which a cached bake avoids.
#[derive(Serialize)]
struct DeviceKey {
    backend: &'static str,
    adapter_variables: [Option<OsString>; 2],
}

impl Key for DeviceKey {
    const KIND: &'static str = "device";
}

pub(super) struct Atlas<'r> {
    pub(super) clips: Vec<CutClip<'r>>,
    pub(super) layout: Layout,
    /// By page, then by map, then by encoding.
    pub(super) files: Vec<Staged>,
    /// The ASTC block of each map of each page. Empty if there is no ASTC.
    pub(super) footprints: Vec<Footprint>,
    pub(super) maker: Maker,
    pub(super) warnings: Vec<Problem>,
}

impl<'r> Atlas<'r> {
    /// Wholly from the cache if it can, and else with a device.
    pub(super) fn new(job: Job, recipe: &'r Recipe, devices: &Devices) -> Result<Self, Problem> {
        let adapter_variables = ["WGPU_BACKEND", "WGPU_ADAPTER_NAME"].map(std::env::var_os);
        let key = DeviceKey { backend: devices.backend.name(), adapter_variables };
        let likely = match devices.backend {
            Backend::Cpu => Some(Maker::Cpu),
            _ => job.cache.read(&key).and_then(|mut entry| entry.value()),
        };
        if let Some(atlas) = job.progress.time("cache", || Atlas::recall(job, recipe, likely.clone()?)) {
            return Ok(atlas);
        }
        let atlas = devices.with(|device| Atlas::make(job, recipe, device))?;
        if likely.as_ref() != Some(&atlas.maker) {
            job.cache.write(&key, |entry| entry.value(&atlas.maker));
        }
        Ok(atlas)
    }

    /// It reads no frame and no block, and no page that the output folder already has.
    fn recall(job: Job, recipe: &'r Recipe, maker: Maker) -> Option<Self> {
        let compressions = recipe.compressions();
        let (frame_settings, block_settings) = settings(recipe, &compressions, &maker);
        let keep_fresh =
            |clip: &CutClip| block_settings.iter().for_each(|settings| settings.keep_fresh(job, clip));
        let clips = frame_settings.recall(job, &recipe.clips, keep_fresh)?;
        let layout = lay_out(job, recipe, &clips);
        let textures = pages::recall(
            job,
            &page_files(recipe, &layout, &judged_frames(&layout, &clips, &compressions), &block_settings),
        )?;
        Some(Atlas::of(clips, layout, textures, maker))
    }

    fn make(job: Job, recipe: &'r Recipe, device: &Device) -> Result<Self, Problem> {
        let (scratch, maker, mut warnings) = (&Scratch::new(job.staging)?, device.maker(), Vec::new());
        let compressions = recipe.compressions();
        let (frame_settings, block_settings) = settings(recipe, &compressions, &maker);
        // New frames will need new blocks, so the codecs' kernels are compiled beside them.
        let meanwhile = &|| block_settings.iter().for_each(|settings| settings.compression.prepare(device));
        let by_cell = block_settings.iter().filter(|settings| settings.levels > 0);
        let stages = Vec::from_iter(by_cell.map(|&settings| BlockStage::new(job, settings, device, scratch)));
        let has_blocks = |clip: &CutClip| stages.iter().all(|stage| stage.recall(clip));
        let can_spare = pages_are_only_blocks_of_cells(recipe).then_some(&has_blocks as _);
        let (clips, pixels) =
            FrameStage { job, settings: frame_settings, device, scratch, meanwhile, can_spare }
                .run(&recipe.clips, &mut warnings)?;

        device.free_spare_memory();
        let blocks =
            stages.into_iter().map(|stage| stage.run(&clips, &pixels)).collect::<Result<Vec<_>, _>>()?;

        device.free_spare_memory();
        let layout = job.progress.time("pack", || lay_out(job, recipe, &clips));
        let stores = Stores { device, pixels: &pixels, blocks: &blocks };
        let textures = pages::make(
            job,
            &page_files(recipe, &layout, &judged_frames(&layout, &clips, &compressions), &block_settings),
            stores,
        )?;
        Ok(Atlas { warnings, ..Atlas::of(clips, layout, textures, maker) })
    }

    fn of(clips: Vec<CutClip<'r>>, layout: Layout, textures: Vec<Vec<MadeFile>>, maker: Maker) -> Self {
        let footprints =
            textures.iter().filter_map(|files| files.iter().find_map(|file| file.footprint)).collect();
        let files = textures.into_iter().flatten().flat_map(|file| file.copies).collect();
        Atlas { clips, layout, files, footprints, maker, warnings: Vec::new() }
    }
}

/// The frame stage's settings, and the block stage's for each codec.
fn settings<'a>(
    recipe: &'a Recipe,
    compressions: &'a [(Compression, Vec<Map>)],
    maker: &'a Maker,
) -> (FrameSettings<'a>, Vec<BlockSettings<'a>>) {
    let Recipe { look, packing, .. } = recipe;
    let blocks = |(compression, maps): &'a (Compression, Vec<Map>)| BlockSettings {
        compression: *compression,
        maps,
        look,
        levels: packing.levels_from_cells(),
        maker,
    };
    (FrameSettings { look, packing: *packing, maker }, compressions.iter().map(blocks).collect())
}

/// If so, the last stage reads no pixel.
fn pages_are_only_blocks_of_cells(recipe: &Recipe) -> bool {
    let mut files = recipe.look.maps.iter().flat_map(|&map| texture_files(recipe, 0, map));
    files.all(|(encoding, _)| encoding.format().is_lossy())
        && recipe.packing.mip_levels < recipe.packing.levels_from_cells()
}

fn lay_out(job: Job, recipe: &Recipe, clips: &[CutClip]) -> Layout {
    let cells: Vec<Vec<_>> =
        clips.iter().map(|clip| clip.cuts.iter().map(|cut| cut.cell).collect()).collect();
    Layout::new(
        &cells,
        &Vec::from_iter(clips.iter().map(|cut| cut.clip.settings.grid())),
        recipe.packing,
        job.cache,
    )
}

/// By page and by clip, where the frames are. They are listed only if a choice of block will be judged by them.
fn judged_frames(
    layout: &Layout,
    clips: &[CutClip],
    compressions: &[(Compression, Vec<Map>)],
) -> Vec<Vec<Vec<Rect>>> {
    let (mut pages, is_judged) = (
        vec![IndexMap::<_, Vec<_>>::new(); layout.pages.len()],
        compressions.iter().any(|(own, _)| own.min_psnr.is_some()),
    );
    for (number, (clip, homes)) in clips.iter().zip(&layout.homes).enumerate().filter(|_| is_judged) {
        for (cut, &(page, cell)) in clip.cuts.iter().zip(homes) {
            pages[page].entry(number).or_default().push(Rect {
                x: cell.x + cut.inset[0],
                y: cell.y + cut.inset[1],
                ..cut.kept
            });
        }
    }
    pages.into_iter().map(|clips| clips.into_values().collect()).collect()
}

/// The files of each map of each page.
fn page_files<'a>(
    recipe: &'a Recipe,
    layout: &'a Layout,
    frames: &'a [Vec<Vec<Rect>>],
    settings: &[BlockSettings<'a>],
) -> Vec<Vec<PageFile<'a>>> {
    let (maps, mut textures) = (&recipe.look.maps, Vec::new());
    for (number, page) in layout.pages.iter().enumerate() {
        for &map in maps {
            let file = |(encoding, names): (Encoding, _)| {
                let compression =
                    encoding.format().scheme().map(|scheme| recipe.coding.compression(scheme, map));
                let blocks = settings.iter().find(|own| Some(own.compression) == compression).copied();
                let clips = if compression.is_some_and(|own| own.min_psnr.is_some()) {
                    &frames[number][..]
                } else {
                    &[]
                };
                let zstd = recipe.coding.zstd && blocks.is_some();
                let last_level = if encoding.holds_mip_levels() {
                    recipe.packing.mip_levels.min(page.size.last_level())
                } else {
                    0
                };
                PageFile {
                    key: PageKey {
                        texture: Texture { page, maps, map },
                        encoding,
                        blocks,
                        last_level,
                        zstd,
                        clips,
                    },
                    names,
                }
            };
            textures.push(texture_files(recipe, number, map).into_iter().map(file).collect());
        }
    }
    textures
}
