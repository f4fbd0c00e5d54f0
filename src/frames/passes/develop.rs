//! Turns a map that is held as floats into stored pixels, at any depth.

use super::frame::BatchShape;
use super::light::Light;
use crate::base::depth::Depth;
use crate::base::maps::{Alpha, Channels, Map, Shows};
use crate::base::picture::Texel;
use crate::base::raster::Pixel;
use crate::base::settings::Settings;
use crate::compute::buffer::Buffer;
use crate::compute::interface::arguments;
use crate::compute::kernel::pass;
use crate::compute::plan::Plan;

/// A map in floats. Colour is linear light with straight alpha, and any other map has the values to be stored.
pub(crate) type Exact = Buffer<Texel>;
/// Two words make one [`DeepPixel`](crate::base::depth::DeepPixel).
pub(super) type DeepBuffer = Buffer<[u32; 2]>;

#[derive(Clone, Copy)]
pub(super) struct Development<'a> {
    pub(super) batch: BatchShape,
    pub(super) map: Map,
    pub(super) exact: &'a Exact,
    pub(super) settings: &'a Settings,
    /// To be added to it.
    pub(super) light: Option<&'a Light>,
    /// The finished bytes of the same map, which give the pixels that are clear in `exact` their colour.
    pub(super) filler: Option<&'a Buffer<Pixel>>,
    pub(super) alpha: Alpha,
}

impl<'a> Development<'a> {
    pub(super) fn plain(batch: BatchShape, map: Map, exact: &'a Exact, settings: &'a Settings) -> Self {
        Development { batch, map, exact, settings, light: None, filler: None, alpha: Alpha::Straight }
    }

    pub(super) fn bytes(&self, plan: &mut Plan) -> Buffer<Pixel> {
        let result = self.batch.buffer();
        self.dispatch(plan, 0, &result);
        result
    }

    pub(super) fn deep(&self, plan: &mut Plan, depth: Depth) -> DeepBuffer {
        let result = self.batch.buffer();
        self.dispatch(plan, depth as u32, &result.cast());
        result
    }

    fn dispatch(&self, plan: &mut Plan, depth: u32, result: &Buffer<u32>) {
        let (Development { map, settings, .. }, unused) = (*self, &Buffer::<f32>::zeroed(0));
        let [red, green, blue] = self.light.map_or([unused; 3], Light::each_ref);
        let filler = self.filler.filter(|_| map.shows() != Shows::Everywhere);
        let given = arguments! {
            is_color: map.channels() == Channels::Color,
            gain: settings.gain(),
            tone: settings.tone as u32,
            adds_light: self.light.is_some(),
            has_alpha: map.has_alpha(),
            fills: filler.map_or(0u32, |_| if map == Map::Normal { 2 } else { 1 }),
            premultiplies: self.alpha as u32,
            exact: self.exact,
            bytes: filler.unwrap_or(&unused.cast()),
            depth, red, green, blue, result,
        };
        plan.dispatch(pass!("develop"), self.batch.grid(), &given);
    }
}
