//! Draws a fluid's snapshot into a *plate*: a picture of colour, alpha, light and height, which its effect then shows.
//!
//! A frame runs these kernels of `shaders/passes/volume`:
//!
//! ```text
//! shade               the artist's `look` at every cell
//! shrink, diffuse     the same at half the resolution, and the fire's light spread through it
//! shadow, illuminate  the sun, the sky and the fire at each cell that is near gas
//! march               a ray for each pixel, which asks `look` again at each point, so that fire stays crisp
//! ```

use super::caller::{Caller, Viewport};
use super::fluid::Bricks;
use super::pressure::planes;
use crate::base::problem::Problem;
use crate::base::settings::Settings;
use crate::compute::buffer::Buffer;
use crate::compute::device::Device;
use crate::compute::interface::arguments;
use crate::compute::kernel::{Kernel, pass};
use crate::compute::plan::Plan;
use crate::compute::session::Session;
use crate::frames::effect::Schedule;
use crate::frames::passes::{Layer, Planes};

/// Its eight planes then fit the 128 MiB that every GPU can bind.
const MAX_PLATE_SIDE: f64 = 2048.0;
/// How far the fire's light spreads, in heights of the box.
const FIRELIGHT_REACH: f32 = 0.08;

pub(super) struct VolumeRenderer<'a> {
    session: Session<'a>,
    caller: Caller<'a>,
    bricks: Bricks,
    medium: Buffer<f32>,
    lighting: Buffer<f32>,
    lights: Buffer<u32>,
    /// At half the resolution.
    coarse: [Buffer<f32>; 2],
    shadows: Buffer<f32>,
    plate: Buffer<f32>,
}

fn halved(grid: [u32; 3]) -> [u32; 3] {
    grid.map(|side| side.div_ceil(2))
}

impl<'a> VolumeRenderer<'a> {
    pub(super) fn new(
        device: &'a Device,
        layer: &'a Layer,
        schedule: Schedule,
        settings: &Settings,
    ) -> Result<Self, Problem> {
        let (mut plan, frame, grid) =
            (Plan::default(), settings.frame.to_array().map(f64::from), schedule.grid);
        // A layer that is enlarged needs more pixels than the frame has.
        let size = [0, 1]
            .map(|axis| (frame[axis] * layer.placement.scale[axis].abs()).ceil().min(MAX_PLATE_SIDE) as u32);
        let mut caller = Caller::new(&mut plan, layer, schedule);
        caller.viewport = Viewport {
            size,
            pivot: settings.pivot.map(|part| part as f32),
            aspect: (frame[0] / frame[1]) as f32,
        };
        Ok(VolumeRenderer {
            session: Session::start(device, plan)?,
            caller,
            bricks: Bricks::new(grid),
            medium: planes(grid, 4),
            lighting: Buffer::zeroed(5),
            lights: planes(grid, 1).cast(),
            coarse: [(); 2].map(|()| planes(halved(grid), 4)),
            shadows: planes(halved(grid), 2),
            plate: planes([size[0], size[1], 1], 8),
        })
    }

    /// The slowest to compile, so that threads can share that work.
    pub(super) fn kernels() -> [&'static Kernel; 2] {
        [pass!("volume/shadow"), pass!("volume/illuminate")]
    }

    pub(super) fn draw(&mut self, frame: u32, snapshot: Vec<u32>) -> Result<Planes, Problem> {
        let VolumeRenderer {
            caller,
            bricks,
            medium,
            lighting,
            lights,
            coarse: [coarse, glow],
            shadows,
            plate,
            ..
        } = &*self;
        let (mut plan, full_size, nearness) = (Plan::default(), caller.schedule.grid, &bricks.nearness);
        let (volume, half, step) =
            (&plan.upload(snapshot), halved(full_size), caller.schedule.step_of(frame) as u32);
        let [shadow, illuminate] = VolumeRenderer::kernels();
        caller.call(
            &mut plan,
            "volume/shade",
            full_size,
            step,
            &arguments! { volume, medium, lighting, occupied: &bricks.occupied },
        );
        bricks.spread(&mut plan, step);
        plan.dispatch(pass!("volume/shrink"), half, &arguments! { full_size, medium, nearness, coarse });
        plan.dispatch(shadow, half, &arguments! { full_size, field: coarse, nearness, lighting, shadows });
        let reach = (FIRELIGHT_REACH * half[1] as f32).round() as u32;
        for (axis, before, after) in
            [([1u32, 0, 0], coarse, glow), ([0, 1, 0], glow, coarse), ([0, 0, 1], coarse, glow)]
        {
            plan.dispatch(pass!("volume/diffuse"), half, &arguments! { axis, reach, before, after });
        }
        plan.dispatch(
            illuminate,
            full_size,
            &arguments! { field: medium, nearness, lighting, shadows, glow, lights },
        );
        let size = [caller.viewport.size[0], caller.viewport.size[1], 1];
        caller.call(
            &mut plan,
            "volume/march",
            size,
            step,
            &arguments! { volume, nearness, lights, glow, plate },
        );
        self.session.run(plan)?;
        Ok(Planes { size, words: self.caller.read(&mut self.session, &self.plate)? })
    }
}
