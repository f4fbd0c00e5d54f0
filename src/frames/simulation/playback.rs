//! Makes the frames of a clip that has simulated layers, in order: from cached snapshots, or by simulating.

use std::ops::Range;
use std::sync::Mutex;

use rayon::prelude::*;
use serde::Serialize;

use super::fluid::FluidSolver;
use super::grid::GridSolver;
use super::run::{Simulation, Starter};
use super::volume::VolumeRenderer;
use crate::base::maps::Look;
use crate::base::problem::Problem;
use crate::base::workers::lock;
use crate::compute::device::{Device, Maker};
use crate::files::cache::{Cache, Key};
use crate::files::digest::Digest;
use crate::frames::effect::{Dynamics, Schedule, Stateful};
use crate::frames::passes::{self, Frame, Layer, Planes, Synthesis};

/// A simulation whose snapshots come to more than this is not cached, as it would push all else out.
const MAX_CACHED_BYTES: usize = 2 << 30;

/// Is given finished frames, and the number of the first. During long work it is given none, so that it may end that.
pub(crate) type Deliver<'a> = dyn Fn(u32, Vec<Frame>) -> Result<(), Problem> + Sync + 'a;

/// All that shapes a simulation, and nothing that shapes only its look.
#[derive(Serialize)]
struct SnapshotKey<'a> {
    code: &'a str,
    dynamics: &'a Dynamics,
    parameters: Vec<u32>,
    inputs: Option<Digest>,
    seed: u32,
    schedule: Schedule,
    maker: Maker,
    frame: u32,
}

impl Key for SnapshotKey<'_> {
    const KIND: &'static str = "snapshot";
}

/// The snapshots of one simulated layer.
struct Track<'a> {
    device: &'a Device,
    layer: &'a Layer,
    key: SnapshotKey<'a>,
    /// Started at the first snapshot that the cache lacks, with the next frame that it will give.
    running: Option<(Simulation<'a>, u32)>,
    /// The last frame that was given. A layer that is slowed down shows it again.
    shown: Option<u32>,
}

impl<'a> Track<'a> {
    fn new(device: &'a Device, layer: &'a Layer, stateful: &'a Stateful, schedule: Schedule) -> Self {
        let widths = layer.effect.summary.parameters.iter().map(|parameter| parameter.default.len());
        let is_read =
            widths.zip(&stateful.reads_parameter).flat_map(|(width, &is_read)| vec![is_read; width]);
        let key = SnapshotKey {
            code: &stateful.code,
            dynamics: &stateful.dynamics,
            parameters: layer
                .parameters
                .iter()
                .zip(is_read)
                .filter_map(|(&word, is_read)| is_read.then_some(word))
                .collect(),
            inputs: stateful.reads_inputs.then(|| Digest::of(bytemuck::cast_slice(&layer.inputs))),
            seed: layer.seed,
            schedule,
            maker: device.maker(),
            frame: 0,
        };
        Track { device, layer, key, running: None, shown: None }
    }

    fn snapshot_words(&self) -> usize {
        self.key.schedule.sites()
            * if let Dynamics::Grid { floats, .. } = self.key.dynamics { floats.len() } else { 1 }
    }

    fn recall(&mut self, frame: u32, cache: &Cache) -> Option<Vec<u32>> {
        self.key.frame = frame;
        let (packed, mut words) = (cache.read(&self.key)?.bytes()?, vec![0; self.snapshot_words()]);
        lz4_flex::block::decompress_into(&packed, bytemuck::cast_slice_mut(&mut words)).ok().map(|_| words)
    }

    /// `None` if it is the frame that was given last.
    fn snapshot(
        &mut self,
        frame: u32,
        cache: &Cache,
        go_on: &dyn Fn() -> Result<(), Problem>,
    ) -> Result<Option<Vec<u32>>, Problem> {
        if self.shown.replace(frame) == Some(frame) {
            return Ok(None);
        }
        if let Some(words) = self.recall(frame, cache) {
            return Ok(Some(words));
        }
        let is_kept = 4 * self.snapshot_words() * self.key.schedule.frames as usize <= MAX_CACHED_BYTES;
        let (simulation, next) = match &mut self.running {
            Some(running) => running,
            idle => idle.insert((
                Simulation::new(self.device, self.layer, self.key.schedule, starter(self.key.dynamics))?,
                0,
            )),
        };
        // The frames on the way are kept too, so that going back to one simulates nothing.
        loop {
            let words = simulation.snapshot(*next, go_on)?;
            (self.key.frame, *next) = (*next, *next + 1);
            if is_kept {
                cache.write(&self.key, |entry| {
                    entry.bytes(&lz4_flex::block::compress(bytemuck::cast_slice(&words)))
                });
            }
            if self.key.frame == frame {
                return Ok(Some(words));
            }
            go_on()?;
        }
    }
}

fn starter(dynamics: &Dynamics) -> Starter<'_> {
    Box::new(move |plan, caller| match dynamics {
        Dynamics::Grid { passes, floats, has_start } => {
            Box::new(GridSolver::new(plan, caller, passes, floats, *has_start))
        }
        &Dynamics::Fluid { has_floor, has_solids } => {
            Box::new(FluidSolver::new(caller.schedule.grid, has_floor, has_solids))
        }
    })
}

/// Compiles on all threads what would otherwise be compiled on one, as each kernel's first use came.
fn prepare(device: &Device, job: &Synthesis) {
    let mut kernels = Vec::from_iter(job.layers.iter().flat_map(|layer| layer.effect.kernels().values()));
    if job.has_fluid() {
        kernels.extend(
            FluidSolver::kernels().into_iter().chain(VolumeRenderer::kernels()).map(|kernel| kernel as &_),
        );
    }
    kernels.into_par_iter().with_max_len(1).for_each(|kernel| device.prepare(kernel));
}

/// Delivers the frames of any clip that shaders draw. Each simulated frame is drawn while the next is simulated.
pub(crate) fn play(
    device: &Device,
    cache: &Cache,
    job: &Synthesis,
    frames: Range<u32>,
    look: &Look,
    deliver: &Deliver,
) -> Result<(), Problem> {
    if !job.is_simulated() {
        return deliver(frames.start, passes::render(device, job, frames, look)?);
    }
    passes::admit(device, job)?;
    prepare(device, job);
    let (mut tracks, mut painters, mut posed) = (Vec::new(), Vec::new(), job.clone());
    for (position, layer) in job.layers.iter().enumerate() {
        let Some((stateful, schedule)) = layer.simulation(&job.settings) else { continue };
        let is_fluid = matches!(stateful.dynamics, Dynamics::Fluid { .. });
        let renderer = is_fluid
            .then(|| VolumeRenderer::new(device, layer, schedule, &job.settings, look))
            .transpose()?;
        tracks.push(Track::new(device, layer, stateful, schedule));
        painters.push((position, schedule.grid, renderer));
    }
    let mut simulate = |frame: u32| {
        let go_on = || deliver(frame, Vec::new());
        let snapshot =
            |track: &mut Track| track.snapshot(track.layer.own_frame(&job.settings, frame), cache, &go_on);
        tracks.iter_mut().filter(|_| frame < frames.end).map(snapshot).collect::<Result<Vec<_>, _>>()
    };
    let mut draw = |frame: u32, snapshots: Vec<Option<Vec<u32>>>| {
        for ((position, size, renderer), words) in painters.iter_mut().zip(snapshots) {
            let (layer, Some(words)) = (&mut posed.layers[*position], words) else { continue };
            layer.state = match renderer {
                Some(renderer) => renderer.draw(layer.own_frame(&job.settings, frame), words)?,
                None => Planes { size: *size, words },
            };
        }
        deliver(frame, passes::render(device, &posed, frame..frame + 1, look)?)
    };
    let mut snapshots = simulate(frames.start)?;
    for frame in frames.clone() {
        let (drawn, next) = rayon::join(|| draw(frame, snapshots), || simulate(frame + 1));
        snapshots = drawn.and(next)?;
    }
    Ok(())
}

/// Every frame of a clip that shaders draw, with no cache.
pub(crate) fn collect(device: &Device, job: &Synthesis, look: &Look) -> Result<Vec<Frame>, Problem> {
    gather(|deliver| play(device, &Cache::default(), job, 0..job.settings.frames, look, deliver))
}

/// All the frames that `make` delivers.
pub(crate) fn gather(make: impl FnOnce(&Deliver) -> Result<(), Problem>) -> Result<Vec<Frame>, Problem> {
    let all = Mutex::new(Vec::new());
    make(&|_, frames| {
        lock(&all).extend(frames);
        Ok(())
    })?;
    Ok(std::mem::take(&mut *lock(&all)))
}
