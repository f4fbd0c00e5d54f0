//! How an effect's input is sampled. The numbers are bits of its format in `shaders/lib/inputs.wgsl`.

use serde::{Deserialize, Serialize};

use super::table::table;

table! {
    /// What lies beyond an image's edges.
    pub(crate) enum Wrap: u32 {
        Clamp = "clamp" => 0x20,
        Repeat = "repeat" => 0x28,
        Mirror = "mirror" => 0x30,
    }
}

table! {
    /// What lies between its pixels.
    pub(crate) enum Interpolation: u32 {
        Nearest = "nearest" => 0x40,
        Linear = "linear" => 0x80,
        Mipmap = "mipmap" => 0xc0,
    }
}

impl Wrap {
    pub(crate) fn bits(self) -> u32 {
        self.row()
    }
}

impl Interpolation {
    pub(crate) fn bits(self) -> u32 {
        self.row()
    }
}

/// What a recipe says of an input. The effect decides the rest.
#[derive(Clone, Copy, Default, Serialize)]
pub(crate) struct Sampling {
    pub(crate) wrap: Option<Wrap>,
    pub(crate) interpolation: Option<Interpolation>,
}

impl Sampling {
    pub(crate) fn bits(self) -> u32 {
        self.wrap.map_or(0, Wrap::bits) | self.interpolation.map_or(0, Interpolation::bits)
    }
}

/// What an effect needs its inputs' mip levels to be the means of.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) enum Means {
    /// Linear colour, weighted by alpha.
    Light,
    /// Each channel's stored values, as in WebGL.
    Stored,
}
