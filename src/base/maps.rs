//! The kinds of texture that a bake makes.

use super::raster::{ColorSpace, OPAQUE, Pixel};
use super::table::{Named, table};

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
    pub(crate) const ALL: [Map; 4] = [Map::Albedo, Map::Normal, Map::Emissive, Map::Orm];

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

table! {
    /// How the albedo's colour relates to its alpha.
    pub(crate) enum Alpha {
        Straight = "straight",
        Premultiplied = "premultiplied",
    }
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

/// Something for each map that an artist may paint.
#[derive(Clone, Debug)]
pub(crate) struct Painted<T> {
    pub(crate) color: T,
    pub(crate) normal: Option<T>,
    pub(crate) emissive: Option<T>,
}

impl<T> Painted<T> {
    pub(crate) fn plain(color: T) -> Self {
        Painted { color, normal: None, emissive: None }
    }

    pub(crate) fn as_ref(&self) -> Painted<&T> {
        Painted { color: &self.color, normal: self.normal.as_ref(), emissive: self.emissive.as_ref() }
    }

    pub(crate) fn as_mut(&mut self) -> Painted<&mut T> {
        Painted { color: &mut self.color, normal: self.normal.as_mut(), emissive: self.emissive.as_mut() }
    }

    pub(crate) fn try_map<U, E>(
        self,
        mut change: impl FnMut(T, Map) -> Result<U, E>,
    ) -> Result<Painted<U>, E> {
        Ok(Painted {
            color: change(self.color, Map::Albedo)?,
            normal: self.normal.map(|normal| change(normal, Map::Normal)).transpose()?,
            emissive: self.emissive.map(|emissive| change(emissive, Map::Emissive)).transpose()?,
        })
    }

    pub(crate) fn map<U>(self, mut change: impl FnMut(T, Map) -> U) -> Painted<U> {
        let Ok(changed) = self.try_map(|own, map| Ok::<_, std::convert::Infallible>(change(own, map)));
        changed
    }
}
