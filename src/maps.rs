//! The kinds of texture that a bake makes.

use crate::raster::{ColorSpace, OPAQUE, Pixel};
use crate::settings::Named;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Map {
    Albedo,
    Normal,
    Emissive,
    /// Occlusion, roughness and metallic.
    Orm,
}

impl Named for Map {
    const NAMES: &'static [(&'static str, Self)] =
        &[("albedo", Map::Albedo), ("normal", Map::Normal), ("emissive", Map::Emissive), ("orm", Map::Orm)];
}

impl Map {
    /// What the unused area of a page holds.
    pub(crate) fn background(self) -> Pixel {
        match self {
            Map::Albedo => 0,
            Map::Normal => Pixel::from_le_bytes([128, 128, 255, 255]),
            Map::Emissive | Map::Orm => OPAQUE,
        }
    }

    pub(crate) fn color_space(self) -> ColorSpace {
        match self {
            Map::Albedo | Map::Emissive => ColorSpace::Srgb,
            Map::Normal | Map::Orm => ColorSpace::Linear,
        }
    }
}

/// How the albedo's colour relates to its alpha.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Alpha {
    Straight,
    Premultiplied,
}

impl Named for Alpha {
    const NAMES: &'static [(&'static str, Self)] =
        &[("straight", Alpha::Straight), ("premultiplied", Alpha::Premultiplied)];
}

/// What every frame of a bake is turned into.
#[derive(Clone, Debug)]
pub(crate) struct Look {
    /// In the order of [`Map`].
    pub(crate) maps: Vec<Map>,
    pub(crate) alpha: Alpha,
    /// Rounds of dilation. Premultiplied output has none.
    pub(crate) dilate: u32,
}

impl Default for Look {
    fn default() -> Self {
        Look { maps: vec![Map::Albedo, Map::Normal, Map::Emissive], alpha: Alpha::Straight, dilate: 8 }
    }
}

impl Look {
    /// One image that shows the whole effect, as its light is folded in.
    pub(crate) fn sprite() -> Look {
        Look { maps: vec![Map::Albedo], ..Look::default() }
    }

    pub(crate) fn has(&self, map: Map) -> bool {
        self.maps.contains(&map)
    }
}
