//! One tab of a shader, and what its four channels read.

use crate::base::sampling::{Interpolation, Wrap};
use crate::files::text::Text;

pub(super) struct ToyPass {
    /// With the Common tab before it.
    pub(super) code: Text,
    pub(super) channels: [ToyChannel; 4],
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Feed {
    Nothing,
    /// The position in the clip's `inputs`.
    Input(usize),
    /// The position among the buffers.
    Buffer(usize),
}

#[derive(Clone, Copy)]
pub(super) struct ToyChannel {
    pub(super) source: Feed,
    pub(super) interpolation: Interpolation,
    pub(super) wrap: Wrap,
    /// Whether its first row is at the top, as an image's and a grid's is, and so is turned over for GLSL.
    pub(super) flips: bool,
}

/// In WGSL, an input's source is its position, and buffers count down from this.
pub(super) const FIRST_BUFFER: i32 = -2;

impl ToyChannel {
    pub(super) const EMPTY: ToyChannel = ToyChannel {
        source: Feed::Nothing,
        interpolation: Interpolation::Nearest,
        wrap: Wrap::Clamp,
        flips: false,
    };

    /// WGSL for its `glsl_Sampler`.
    pub(super) fn sampler(&self) -> String {
        let with = |source: i32| {
            format!(
                "glsl_Sampler({source}, {}u, {}u, {})",
                self.interpolation.bits(),
                self.wrap.bits(),
                self.flips
            )
        };
        match self.source {
            Feed::Nothing => with(-1),
            Feed::Input(position) => format!("toy_input({})", with(position as i32)),
            Feed::Buffer(position) => with(FIRST_BUFFER - position as i32),
        }
    }

    /// A recipe may ask for an input's mip levels.
    pub(super) fn may_have_levels(&self) -> bool {
        matches!(self.source, Feed::Input(_)) || self.interpolation == Interpolation::Mipmap
    }
}
