//! Gets a recipe's pages staged: wholly from the cache if it can, and else with a device.

use super::cells::{self, Made};
use super::{Progress, pages};
use crate::atlas::{Layout, Store};
use crate::base::problem::Problem;
use crate::compute::device::{Backend, Device, Devices, Maker};
use crate::files::cache::{Cache, Key};
use crate::files::staging::{Staged, Staging};
use crate::recipe::Recipe;

/// What the steps of one bake share.
#[derive(Clone, Copy)]
pub(super) struct Job<'r, 'a> {
    pub(super) recipe: &'r Recipe,
    pub(super) staging: &'a Staging,
    pub(super) cache: &'a Cache<'a>,
    pub(super) progress: &'a Progress<'a>,
}

pub(super) struct Atlas<'r> {
    pub(super) clips: Vec<Made<'r>>,
    pub(super) layout: Layout,
    /// By page, then by map, then by encoding.
    pub(super) files: Vec<Staged>,
    pub(super) maker: Maker,
    pub(super) warnings: Vec<Problem>,
}

impl<'r> Job<'r, '_> {
    pub(super) fn run(self, devices: &Devices) -> Result<Atlas<'r>, Problem> {
        // To ask which GPU there is would start it, so the cache remembers the last answer.
        let choice = ["WGPU_BACKEND", "WGPU_ADAPTER_NAME"].map(std::env::var_os);
        let memo = Key::new("device", (devices.backend, choice));
        let likely = match devices.backend {
            Backend::Cpu => Some(Maker::Cpu),
            _ => self.cache.read(memo).and_then(|mut entry| entry.value()),
        };
        if let Some(atlas) = self.progress.time("cache", || self.recall(likely.clone()?)) {
            return Ok(atlas);
        }
        let atlas = devices.with(|device| self.make(device))?;
        if likely.as_ref() != Some(&atlas.maker) {
            self.cache.write(memo, |entry| entry.value(&atlas.maker));
        }
        Ok(atlas)
    }

    /// It reads no cell, and no page that the output folder already has.
    fn recall(self, maker: Maker) -> Option<Atlas<'r>> {
        let clips = self
            .recipe
            .clips
            .iter()
            .map(|clip| cells::recall(self, clip, &maker))
            .collect::<Option<Vec<_>>>()?;
        let layout = self.lay_out(&clips);
        let files = pages::recall(self, &layout, &maker)?;
        Some(Atlas { clips, layout, files, maker, warnings: Vec::new() })
    }

    fn make(self, device: &Device) -> Result<Atlas<'r>, Problem> {
        let (store, maker, mut warnings) =
            (Store::new(self.staging.scratch_file()?), device.maker(), Vec::new());
        let clips = cells::make(self, device, &store, &mut warnings)?;
        let layout = self.progress.time("pack", || self.lay_out(&clips));
        let files = pages::make(self, &layout, &maker, &store)?;
        Ok(Atlas { clips, layout, files, maker, warnings })
    }

    fn lay_out(self, clips: &[Made]) -> Layout {
        let cells: Vec<Vec<_>> =
            clips.iter().map(|made| made.cuts.iter().map(|cut| cut.cell).collect()).collect();
        Layout::new(&cells, self.recipe.packing)
    }
}
