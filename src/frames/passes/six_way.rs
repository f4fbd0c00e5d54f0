//! Plans the two maps of six-way light: how a frame looks when it is lit from each side in turn.

use super::develop::Exact;
use super::frame::BatchShape;
use super::light::Light;
use crate::base::raster::Pixel;
use crate::base::settings::{NormalY, Settings};
use crate::compute::buffer::Buffer;
use crate::compute::interface::arguments;
use crate::compute::kernel::pass;
use crate::compute::plan::Plan;

/// How far a sprite shades itself, in heights of the frame.
const SHADOW_REACH: f32 = 0.15;

pub(super) struct SixWaySource<'a> {
    pub(super) batch: BatchShape,
    pub(super) albedo: &'a Buffer<Pixel>,
    pub(super) heights: &'a Buffer<f32>,
    /// In B, G, R, A order.
    pub(super) normals: &'a Buffer<Pixel>,
    pub(super) light: Option<&'a Light>,
    pub(super) measured: Option<&'a [Exact; 2]>,
}

impl SixWaySource<'_> {
    /// The positive map, and the negative one.
    pub(super) fn plan(&self, plan: &mut Plan, settings: &Settings) -> [Exact; 2] {
        let SixWaySource { batch, albedo, heights, normals, light, measured } = *self;
        let (size, wraps) = (batch.size.to_array(), settings.tile);
        let rate = 1.0 - libm::expf(-1.0 / (SHADOW_REACH * size[1] as f32));
        let [across, down] = &[false, true].map(|is_down| {
            let (bulk, lines) = (Buffer::<f32>::zeroed(2 * batch.pixels()), size[usize::from(!is_down)]);
            let given = arguments! { size, is_down, wraps, rate, albedo, heights, bulk: &bulk };
            plan.dispatch(pass!("six_way/bulk"), [lines, 2, batch.count], &given);
            bulk
        });
        let (maps, unused): ([Exact; 2], Exact) = ([batch.buffer(), batch.buffer()], Buffer::zeroed(0));
        for (position, (exact, sign)) in maps.iter().zip([1f32, -1.0]).enumerate() {
            let given = arguments! {
                green_sign: if settings.normal_y == NormalY::Up { 1f32 } else { -1.0 },
                has_measured: measured.is_some(),
                measured: measured.map_or(&unused, |both| &both[position]),
                sign, albedo, normals, across, down, exact,
            };
            plan.dispatch(pass!("six_way/sides"), batch.grid(), &given);
        }
        if let Some([red, green, blue]) = light {
            let given = arguments! { gain: settings.gain(), tone: settings.tone as u32, red, green, blue, exact: &maps[1] };
            plan.dispatch(pass!("six_way/mask"), batch.grid(), &given);
        }
        maps
    }
}
