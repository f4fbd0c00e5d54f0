//! The kinds of texture that a bake makes. All that the rest of the program needs to know of one is its row here.

use serde::Serialize;

use self::Channels::{Color, Data, Direction, Packed};
use self::Shows::{AsLight, ByOwnAlpha, Everywhere, OnSurface};
use super::depth::Depth;
use super::raster::{ColorSpace, Pixel};
use super::table::{Named, table};

/// What a map's colour bytes stand for. It decides how they are averaged, and how they are compressed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Channels {
    /// sRGB colour, which is averaged in linear light.
    Color,
    /// A unit vector, whose length is restored after averaging.
    Direction,
    /// Separate numbers from 0 to 1.
    Data,
    /// Four separate numbers. The fourth is not an opacity of the other three.
    Packed,
}

/// Where a map's pixels count. It decides how they are weighted in mip levels, trimmed and judged.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Shows {
    /// By its own alpha. Its colour is dilated into clear pixels, or premultiplied.
    ByOwnAlpha,
    /// By the albedo's alpha, as it describes that surface.
    OnSurface,
    /// Wherever it is not black, as a game adds it to the scene.
    AsLight,
    /// Whatever the alpha, as a game reads it beyond the silhouette too.
    Everywhere,
}

struct MapFacts {
    channels: Channels,
    /// How many channels, from red on, do not follow from the others.
    free_channels: usize,
    shows: Shows,
    needs_heights: bool,
    /// The unused area of a page, as R, G, B and A.
    background: [u8; 4],
    /// A frame whose source says nothing of this map.
    plain: [u8; 4],
}

const CLEAR: [u8; 4] = [0; 4];
const BLACK: [u8; 4] = [0, 0, 0, 255];
const FACING_VIEWER: [u8; 4] = [128, 128, 255, 255];
/// Unoccluded, rough and not metallic, as `fx_sample` is.
const MATT: [u8; 4] = [255, 255, 0, 255];
const STILL: [u8; 4] = [128, 128, 0, 255];
const UNSHADOWED: [u8; 4] = [255, 255, 255, 0];

table! {
    /// The two of six-way light stay last, as [`MapChoice`] gives them one name.
    pub(crate) enum Map: MapFacts {
        Albedo = "albedo" => MapFacts {
            channels: Color, free_channels: 4, shows: ByOwnAlpha, needs_heights: false,
            background: CLEAR, plain: CLEAR,
        },
        /// It needs heights only from a source that has no normals.
        Normal = "normal" => MapFacts {
            channels: Direction, free_channels: 2, shows: OnSurface, needs_heights: false,
            background: FACING_VIEWER, plain: FACING_VIEWER,
        },
        Emissive = "emissive" => MapFacts {
            channels: Color, free_channels: 3, shows: AsLight, needs_heights: false,
            background: BLACK, plain: BLACK,
        },
        /// Occlusion, roughness and metallic.
        Orm = "orm" => MapFacts {
            channels: Data, free_channels: 3, shows: OnSurface, needs_heights: false,
            background: BLACK, plain: MATT,
        },
        /// Grey: what the normals were made from.
        Height = "height" => MapFacts {
            channels: Data, free_channels: 1, shows: OnSurface, needs_heights: true,
            background: BLACK, plain: BLACK,
        },
        /// Where each pixel goes by the next frame: red is right, and green is up.
        Motion = "motion" => MapFacts {
            channels: Data, free_channels: 2, shows: Everywhere, needs_heights: false,
            background: STILL, plain: STILL,
        },
        /// Light from the right, the top and the back, and then alpha.
        Positive = "positive" => MapFacts {
            channels: Packed, free_channels: 4, shows: Everywhere, needs_heights: true,
            background: UNSHADOWED, plain: UNSHADOWED,
        },
        /// Light from the left, the bottom and the front, and then where it emits.
        Negative = "negative" => MapFacts {
            channels: Packed, free_channels: 4, shows: Everywhere, needs_heights: true,
            background: UNSHADOWED, plain: UNSHADOWED,
        },
    }
}

impl Map {
    pub(crate) const COUNT: usize = Map::NAMES.len();

    /// One whose four channels are all stored, for an image that is not part of an atlas.
    pub(crate) fn standing_for(space: ColorSpace) -> Map {
        if space == ColorSpace::Srgb { Map::Albedo } else { Map::Positive }
    }

    /// Whether its fourth channel holds anything.
    pub(crate) fn has_alpha(self) -> bool {
        self.shows() == ByOwnAlpha || self.channels() == Packed
    }

    pub(crate) fn free_channels(self) -> usize {
        self.row().free_channels
    }

    #[inline]
    pub(crate) fn channels(self) -> Channels {
        self.row().channels
    }

    pub(crate) fn shows(self) -> Shows {
        self.row().shows
    }

    pub(crate) fn background(self) -> Pixel {
        Pixel::from_le_bytes(self.row().background)
    }

    pub(crate) fn plain(self) -> Pixel {
        Pixel::from_le_bytes(self.row().plain)
    }

    pub(crate) fn color_space(self) -> ColorSpace {
        if self.channels() == Color { ColorSpace::Srgb } else { ColorSpace::Linear }
    }
}

/// A name in a recipe's `maps`. It is that of a map, but for six-way light, which is two.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct MapChoice(Map);

impl Named for MapChoice {
    const NAMES: &'static [(&'static str, Self)] = &{
        let mut names = [("sixWay", MapChoice(Map::Positive)); Map::COUNT - 1];
        let mut row = 0;
        while row < Map::Positive as usize {
            names[row] = (Map::NAMES[row].0, MapChoice(Map::NAMES[row].1));
            row += 1;
        }
        names
    };
}

impl MapChoice {
    pub(crate) fn maps(self) -> impl Iterator<Item = Map> {
        [self.0].into_iter().chain((self.0 == Map::Positive).then_some(Map::Negative))
    }
}

table! {
    /// How the albedo's colour relates to its alpha.
    pub(crate) enum Alpha {
        Straight = "straight",
        /// The stored bytes are multiplied, which suits an engine that blends in sRGB, as 2D ones mostly do.
        Premultiplied = "premultiplied",
        /// The light is multiplied and then stored, which suits a GPU that decodes sRGB and blends in linear light.
        PremultipliedLinear = "premultipliedLinear",
    }
}

impl Alpha {
    /// What a manifest calls it. Both ways to premultiply take the same blend function.
    pub(crate) fn blending(self) -> &'static str {
        self.min(Alpha::Premultiplied).name()
    }
}

/// What every frame of a bake is turned into.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Look {
    /// In the order of [`Map`].
    pub(crate) maps: Vec<Map>,
    pub(crate) alpha: Alpha,
    /// Rounds of dilation. Premultiplied output has none.
    pub(crate) dilate: u32,
    /// The depths that some format wants besides bytes.
    pub(crate) deep: Vec<Depth>,
}

impl Default for Look {
    fn default() -> Self {
        Look {
            maps: vec![Map::Albedo, Map::Normal, Map::Emissive],
            alpha: Alpha::Straight,
            dilate: 8,
            deep: Vec::new(),
        }
    }
}

impl Look {
    /// One image that shows the whole effect, as its light is folded in.
    pub(crate) fn sprite() -> Look {
        Look { maps: vec![Map::Albedo], ..Look::default() }
    }

    /// The maps that a finished frame holds: the look's, and first the albedo in any case, as trimming needs it.
    pub(crate) fn frame_maps(&self) -> impl Iterator<Item = Map> {
        Map::all().filter(|&map| map == Map::Albedo || self.has(map))
    }

    /// The images that a finished frame holds besides its bytes.
    pub(crate) fn deep_maps(&self) -> impl Iterator<Item = (Map, Depth)> {
        self.maps.iter().flat_map(|&map| self.deep.iter().map(move |&depth| (map, depth)))
    }

    /// The map that holds emitted light.
    pub(crate) fn map_with_light(&self) -> Map {
        if self.has(Map::Emissive) { Map::Emissive } else { Map::Albedo }
    }

    pub(crate) fn needs_heights(&self) -> bool {
        self.maps.iter().any(|map| map.row().needs_heights)
    }

    /// Six-way light is estimated from them.
    pub(crate) fn needs_normals(&self) -> bool {
        self.has(Map::Normal) || self.has(Map::Positive)
    }

    pub(crate) fn is_deep(&self) -> bool {
        !self.deep.is_empty()
    }

    pub(crate) fn alpha_of(&self, map: Map) -> Alpha {
        if map.shows() == ByOwnAlpha { self.alpha } else { Alpha::Straight }
    }

    pub(crate) fn has(&self, map: Map) -> bool {
        self.maps.contains(&map)
    }
}
