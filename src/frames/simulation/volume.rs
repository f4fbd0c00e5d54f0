//! Draws a fluid's snapshot into a *plate*: a picture of colour, alpha, light and height, which its effect then shows.
//!
//! A frame runs these kernels of `shaders/passes/volume`:
//!
//! ```text
//! shade               the artist's `look` at every cell
//! shrink, diffuse     the same at half the resolution, and the fire's light spread through it
//! shadow, illuminate  the sun, the sky and the fire at each cell that is near gas
//! sweep, transmit     for six-way light, the share that reaches each cell from each side
//! march               a ray for each pixel, which asks `look` again at each point, so that fire stays crisp
//! ```

use super::caller::{Caller, Viewport};
use super::fluid::Bricks;
use super::pressure::planes;
use crate::base::maps::{Look, Map};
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

/// The 128 MiB that every GPU can bind.
const MAX_PLATE_WORDS: usize = 1 << 25;
/// How far the fire's light spreads, in heights of the box.
const FIRELIGHT_REACH: f32 = 0.08;

pub(super) struct VolumeRenderer<'a> {
    session: Session<'a>,
    caller: Caller<'a>,
    bricks: Bricks,
    medium: Buffer<f32>,
    lighting: Buffer<f32>,
    lights: Buffer<u32>,
    /// Used only for six-way light.
    depths: Buffer<f32>,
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
        look: &Look,
    ) -> Result<Self, Problem> {
        let (mut plan, frame, grid) =
            (Plan::default(), settings.frame.to_array().map(f64::from), schedule.grid);
        let has_six_way = look.has(Map::Positive);
        let plate_planes = if has_six_way { 16 } else { 8 };
        let longest = (MAX_PLATE_WORDS / plate_planes).isqrt() as f64;
        // A layer that is enlarged needs more pixels than the frame has.
        let size =
            [0, 1].map(|axis| (frame[axis] * layer.placement.scale[axis].abs()).ceil().min(longest) as u32);
        let mut caller = Caller::new(&mut plan, layer, schedule);
        caller.viewport = Viewport {
            size,
            pivot: settings.pivot.map(|part| part as f32),
            aspect: (frame[0] / frame[1]) as f32,
            has_six_way,
        };
        Ok(VolumeRenderer {
            session: Session::start(device, plan)?,
            caller,
            bricks: Bricks::new(grid),
            medium: planes(grid, 4),
            lighting: Buffer::zeroed(6),
            lights: planes(grid, if has_six_way { 3 } else { 1 }).cast(),
            depths: planes(grid, 3),
            coarse: [(); 2].map(|()| planes(halved(grid), 4)),
            shadows: planes(halved(grid), 2),
            plate: planes([size[0], size[1], 1], plate_planes),
        })
    }

    /// The slowest to compile, so that threads can share that work.
    pub(super) fn kernels() -> [&'static Kernel; 2] {
        [pass!("volume/shadow"), pass!("volume/illuminate")]
    }

    /// Fills the last two planes of `lights`.
    fn light_from_each_side(&self, plan: &mut Plan) {
        let VolumeRenderer { medium: field, lighting, lights, depths, bricks, .. } = self;
        let size @ [width, height, depth] = self.caller.schedule.grid;
        // Only the device knows the camera's elevation, and so whether a tilted way runs more along y or along z.
        let longer = height.max(depth);
        for (plane, sign) in [(1u32, 1f32), (2, -1.0)] {
            let mut sweep = |way: u32, grid, slices: [u32; 2]| {
                plan.dispatch(
                    pass!("volume/sweep"),
                    grid,
                    &arguments! { size, way, sign, slices, field, lighting, depths },
                );
            };
            sweep(0, [height, depth, 1], [0, width]);
            for way in [1, 2] {
                (0..longer).for_each(|slice| sweep(way, [width, longer, 1], [slice, slice + 1]));
            }
            let given = arguments! { plane, field, nearness: &bricks.nearness, lighting, depths, lights };
            plan.dispatch(pass!("volume/transmit"), size, &given);
        }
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
        if caller.viewport.has_six_way {
            self.light_from_each_side(&mut plan);
        }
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
