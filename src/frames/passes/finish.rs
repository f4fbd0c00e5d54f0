//! Takes what any source has made the rest of the way: plans each map that the look wants.

use std::collections::BTreeMap;

use super::develop::{DeepBuffer, Development, Exact};
use super::filters::{dilate, normals, premultiply};
use super::finished::Finished;
use super::frame::BatchShape;
use super::light::{Light, add_glow, store_light};
use super::six_way::SixWaySource;
use crate::base::depth::Depth;
use crate::base::maps::{Alpha, Look, Map};
use crate::base::raster::Pixel;
use crate::base::settings::Settings;
use crate::compute::buffer::Buffer;
use crate::compute::interface::arguments;
use crate::compute::kernel::pass;
use crate::compute::plan::Plan;

/// What a source leaves on the device.
pub(crate) struct Sourced {
    pub(super) batch: BatchShape,
    /// By map. The albedo is always there, with straight alpha and not yet dilated. Normals are B, G, R, A.
    pub(crate) maps: BTreeMap<Map, Buffer<Pixel>>,
    /// The same maps before they were rounded. They are needed only if the look is deep.
    pub(super) exact: BTreeMap<Map, Exact>,
    /// From 0 to 1.
    pub(super) heights: Option<Buffer<f32>>,
    /// The six-way light that a fluid has measured. See `sides.wgsl`.
    pub(super) measured: Option<[Exact; 2]>,
    /// The albedo before any light was folded into it.
    surface: Buffer<Pixel>,
    light: Option<Light>,
}

impl Sourced {
    pub(super) fn new(batch: BatchShape, albedo: Buffer<Pixel>) -> Self {
        let maps = [(Map::Albedo, albedo.clone())].into();
        Sourced {
            batch,
            maps,
            exact: BTreeMap::new(),
            heights: None,
            measured: None,
            surface: albedo,
            light: None,
        }
    }

    /// For a source whose own bytes know nothing of `tone` and `exposure`.
    pub(super) fn from_exact(plan: &mut Plan, batch: BatchShape, albedo: Exact, settings: &Settings) -> Self {
        let bytes = Development::plain(batch, Map::Albedo, &albedo, settings).bytes(plan);
        Sourced { exact: [(Map::Albedo, albedo)].into(), ..Sourced::new(batch, bytes) }
    }

    /// Adds the glow, and stores the light: as the emissive map or, if the look has none, folded into the albedo.
    pub(super) fn add_light(&mut self, plan: &mut Plan, light: Light, settings: &Settings, look: &Look) {
        add_glow(plan, self.batch, &light, settings);
        let map = look.map_with_light();
        let stored = store_light(plan, self.batch, &light, &self.surface, map == Map::Albedo, settings);
        self.maps.insert(map, stored);
        self.light = Some(light);
    }

    /// Whether a map of the look will be made from heights.
    pub(super) fn needs_heights(&self, look: &Look) -> bool {
        look.needs_heights() || (look.has(Map::Normal) && !self.maps.contains_key(&Map::Normal))
    }

    /// Plans the maps that follow from the heights.
    fn derive(&mut self, plan: &mut Plan, heights: &Buffer<f32>, settings: &Settings, look: &Look) {
        let (batch, mut derived) = (self.batch, Vec::new());
        if look.needs_normals() && !self.maps.contains_key(&Map::Normal) {
            let exact = look.is_deep().then(|| batch.buffer());
            self.maps.insert(Map::Normal, normals(plan, batch, heights, settings, exact.as_ref()));
            self.exact.extend(exact.map(|exact| (Map::Normal, exact)));
        }
        if look.has(Map::Height) {
            let exact = batch.buffer();
            plan.dispatch(pass!("grey"), batch.grid(), &arguments! { heights, exact: &exact });
            derived.push((Map::Height, exact));
        }
        if look.has(Map::Positive) {
            let (normals, light, measured) =
                (&self.maps[&Map::Normal], self.light.as_ref(), self.measured.as_ref());
            let source = SixWaySource { batch, albedo: &self.surface, heights, normals, light, measured };
            derived.extend([Map::Positive, Map::Negative].into_iter().zip(source.plan(plan, settings)));
        }
        for (map, exact) in derived {
            self.maps.insert(map, Development::plain(batch, map, &exact, settings).bytes(plan));
            self.exact.insert(map, exact);
        }
    }

    /// `None` if the map is [plain](Map::plain) everywhere.
    fn plan_deep(
        &self,
        plan: &mut Plan,
        (map, depth): (Map, Depth),
        settings: &Settings,
        look: &Look,
    ) -> Option<DeepBuffer> {
        // The emissive map is light added to black.
        let exact = &self.exact.get(&map).cloned().unwrap_or_else(|| self.batch.buffer());
        let development = Development {
            light: self.light.as_ref().filter(|_| map == look.map_with_light()),
            filler: Some(self.maps.get(&map)?),
            alpha: look.alpha_of(map),
            ..Development::plain(self.batch, map, exact, settings)
        };
        Some(development.deep(plan, depth))
    }

    pub(super) fn finish(mut self, plan: &mut Plan, settings: &Settings, look: &Look) -> Finished {
        if let Some(heights) = self.heights.clone() {
            self.derive(plan, &heights, settings, look);
        }
        let albedo = match (look.alpha, &self.maps[&Map::Albedo]) {
            (Alpha::Straight, albedo) => dilate(plan, self.batch, albedo, look.dilate, settings.tile),
            (alpha, albedo) => premultiply(plan, self.batch, albedo, alpha == Alpha::PremultipliedLinear),
        };
        self.maps.insert(Map::Albedo, albedo);
        Finished {
            batch: self.batch,
            maps: look.frame_maps().map(|map| (map, self.maps.get(&map).cloned())).collect(),
            deep: look
                .deep_maps()
                .map(|which| (which, self.plan_deep(plan, which, settings, look)))
                .collect(),
        }
    }
}
