//! One timed step of a bake, and how its result is judged.

use std::sync::Arc;

use crate::bake::lone;
use crate::base::maps::Map;
use crate::base::problem::Result;
use crate::base::raster::{Image, Pixel, Size};
use crate::base::table::Named;
use crate::codec::block::Quality;
use crate::codec::coding::{BlockChoice, Coding};
use crate::codec::format::Format;
use crate::compute::cpu::Executor;
use crate::compute::device::Device;

/// Somewhere to run a stage.
pub struct Runner(pub(crate) Device);

impl Runner {
    /// Each CPU executor, slowest first. Then any GPU adapter.
    pub fn all() -> Vec<Runner> {
        let cpus = Executor::available().into_iter().map(Device::cpu);
        cpus.chain(Device::any_gpu().ok()).map(Runner).collect()
    }

    /// The file that `vfxbake encode` writes. All that is not pixels is named as in a recipe: a map, a format, a block and a quality.
    pub fn encode(
        &self,
        [width, height]: [u32; 2],
        rgba: &[u8],
        [map, format, block, quality]: [&str; 4],
    ) -> Option<Vec<u8>> {
        let coding = Coding {
            quality: Quality::named(quality)?,
            blocks: [BlockChoice::named(block)?; Map::COUNT],
            ..Coding::default()
        };
        let image = Image::from_bytes(Size::new(width, height), rgba);
        Some(lone::compress(&self.0, &image, Map::named(map)?, Format::named(format)?, &coding).ok()?.0)
    }

    /// The fastest CPU executor that `VFXBAKE_CPU` allows.
    pub fn cpu() -> Result<Runner> {
        Ok(Runner(Device::cpu(Executor::capped(&std::env::var("VFXBAKE_CPU").unwrap_or_default())?)))
    }

    /// Such as `AVX2 JIT`.
    pub fn name(&self) -> String {
        self.0.name()
    }
}

/// What a stage made.
pub enum StageOutput {
    /// An image.
    Pixels {
        /// Its rows, from the top.
        pixels: Vec<Pixel>,
        /// Whether the colour of clear pixels means nothing.
        hides_clear: bool,
    },
    /// A whole file.
    File(Vec<u8>),
}

pub(super) type Work = dyn Fn(&Device) -> Result<StageOutput> + Sync + Send;

/// One step of a bake, with its input.
pub struct Stage {
    /// Such as `effect/noise` or `astc/fast`.
    pub name: String,
    /// How many one run makes.
    pub pixels: usize,
    /// False for a stage that is the same on every backend.
    pub uses_device: bool,
    /// What a lossy stage is judged against, and the format that it writes.
    pub(super) original: Option<(Arc<Image>, Format)>,
    pub(super) work: Box<Work>,
}

impl Stage {
    /// The width, height and RGBA bytes that a lossy stage encodes.
    pub fn original(&self) -> Option<(u32, u32, &[u8])> {
        self.original.as_ref().map(|(image, _)| (image.size.width, image.size.height, image.bytes()))
    }

    /// Runs it once.
    pub fn run(&self, runner: &Runner) -> Result<StageOutput> {
        self.run_on(&runner.0)
    }

    pub(crate) fn run_on(&self, device: &Device) -> Result<StageOutput> {
        (self.work)(device)
    }
}
