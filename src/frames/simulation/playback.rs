//! Makes the frames of a clip that has simulated layers, in order: from kept snapshots, or by simulating.

use std::ops::Range;
use std::sync::Mutex;

use rayon::prelude::*;

use super::fluid::FluidSolver;
use super::grid::GridSolver;
use super::run::{Simulation, Starter};
use super::snapshots::{SnapshotKey, Snapshots};
use super::volume::VolumeRenderer;
use crate::base::maps::Look;
use crate::base::problem::Problem;
use crate::base::workers::lock;
use crate::compute::device::Device;
use crate::frames::effect::Dynamics;
use crate::frames::passes::{self, Frame, Layer, Planes, Synthesis};

/// Is given finished frames, and the number of the first. During long work it is given none, so that it may end that.
pub(crate) type Deliver<'a> = dyn Fn(u32, Vec<Frame>) -> Result<(), Problem> + Sync + 'a;

/// The snapshots of one simulated layer.
struct Track<'a> {
    device: &'a Device,
    layer: &'a Layer,
    key: SnapshotKey<'a>,
    /// Started at the first snapshot that is not kept, with the next frame that it will give.
    running: Option<(Simulation<'a>, u32)>,
    /// The last frame that was given. A layer that is slowed down shows it again.
    shown: Option<u32>,
}

impl Track<'_> {
    /// `None` if it is the frame that was given last.
    fn snapshot(
        &mut self,
        frame: u32,
        kept: &Snapshots,
        go_on: &dyn Fn() -> Result<(), Problem>,
    ) -> Result<Option<Vec<u32>>, Problem> {
        if self.shown.replace(frame) == Some(frame) {
            return Ok(None);
        }
        if let Some(words) = kept.recall(&self.key.of_frame(frame)) {
            return Ok(Some(words));
        }
        let (simulation, next) = match &mut self.running {
            Some(running) => running,
            idle => idle.insert((
                Simulation::new(self.device, self.layer, self.key.schedule, starter(self.key.dynamics))?,
                0,
            )),
        };
        // The frames on the way are kept too, so that going back to one simulates nothing.
        loop {
            let before = simulation.steps_taken();
            let words = simulation.snapshot(*next, go_on)?;
            kept.count_steps(simulation.steps_taken() - before);
            kept.keep(&self.key.of_frame(*next), &words);
            *next += 1;
            if *next > frame {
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
    kept: &Snapshots,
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
        let shown = frames.clone().map(|frame| layer.own_frame(&job.settings, frame));
        let key = kept.choose(SnapshotKey::new(layer, stateful, schedule, device.maker()), shown);
        let is_fluid = matches!(stateful.dynamics, Dynamics::Fluid { .. });
        let renderer = is_fluid
            .then(|| VolumeRenderer::new(device, layer, key.schedule, &job.settings, look))
            .transpose()?;
        painters.push((position, key.schedule.grid, renderer));
        tracks.push(Track { device, layer, key, running: None, shown: None });
    }
    let mut simulate = |frame: u32| {
        let go_on = || deliver(frame, Vec::new());
        let snapshot =
            |track: &mut Track| track.snapshot(track.layer.own_frame(&job.settings, frame), kept, &go_on);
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
    gather(|deliver| play(device, &Snapshots::default(), job, 0..job.settings.frames, look, deliver))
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
