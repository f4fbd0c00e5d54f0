//! The settings of a clip. A recipe, an effect's header and the command line all give them, as JSON values.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::borders::Borders;
use super::code::Code;
use super::limits::{CLIP_FRAMES, FRAME_SIDE};
use super::problem::{Problem, choices};
use super::raster::Size;
use super::table::table;
use super::values::{boolean, choice, expected, is_ignored, number, pair, quoted, whole};

table! {
    /// Which way the green channel of a normal map points.
    pub(crate) enum NormalY {
        Up = "up",
        Down = "down",
    }
}

table! {
    /// How light that is brighter than 1 is stored. The numbers are those of `stored.wgsl`.
    pub(crate) enum Tone {
        White = "white",
        Hue = "hue",
        Aces = "aces",
    }
}

table! {
    /// The channels of a motion map that are stored negated.
    pub(crate) enum MotionFlip: [bool; 2] {
        Neither = "none" => [false, false],
        X = "x" => [true, false],
        Y = "y" => [false, true],
        Both = "xy" => [true, true],
    }
}

impl MotionFlip {
    /// What takes a vector whose y is down to the stored one, and back.
    pub(crate) fn signs(self) -> [f32; 2] {
        let [x, y] = self.row();
        [x, !y].map(|is_negated| if is_negated { -1.0 } else { 1.0 })
    }
}

/// A blurred copy of the emitted light, added to it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Glow {
    radius: f64,
    pub(crate) strength: f64,
}

impl Glow {
    pub(crate) const NONE: Glow = Glow { radius: 0.0, strength: 0.0 };

    /// A radius under 1 is in frame heights, and any other in pixels.
    pub(crate) fn radius_in_pixels(self, frame_height: u32) -> f64 {
        if self.radius < 1.0 { self.radius * f64::from(frame_height) } else { self.radius }
    }

    /// The same glow, whatever part of the frame it is then applied to.
    pub(crate) fn in_pixels(self, frame_height: u32) -> Glow {
        Glow { radius: self.radius_in_pixels(frame_height).max(1.0), ..self }
    }

    /// An object, a radius and a strength as a header gives them, or a switch.
    fn parse(value: &Value) -> Result<Glow, Problem> {
        const KEYS: [&str; 2] = ["radius", "strength"];
        let [radius, strength] = match value {
            Value::Bool(false) => return Ok(Glow::NONE),
            Value::Bool(true) => [None, None],
            Value::Array(parts) if parts.len() == 2 => [parts.first(), parts.last()],
            Value::Object(members) => {
                match members.keys().find(|key| !KEYS.contains(&key.as_str()) && !is_ignored(key)) {
                    Some(key) => {
                        return Err(Problem::new(Code::UnknownKey, format!("unknown key `{key}`"))
                            .with_hint(choices(key, &KEYS)));
                    }
                    None => KEYS.map(|key| members.get(key)),
                }
            }
            _ => return Err(expected(r#"{ "radius": 0.06, "strength": 0.5 }, or false"#, value)),
        };
        Ok(Glow {
            radius: radius.map_or(Ok(0.06), |radius| number(radius, 0.0..=512.0))?,
            strength: strength.map_or(Ok(0.5), |strength| number(strength, 0.0..=100.0))?,
        })
    }
}

/// Declares each setting once: its field, type, key, default and parser.
macro_rules! settings {
    ($($field:ident: $ty:ty, $key:literal, $default:expr, $parse:expr;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Serialize)]
        pub(crate) struct Settings { $(pub(crate) $field: $ty),* }

        /// The settings that one place gives.
        #[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
        pub(crate) struct Given { $(pub(crate) $field: Option<$ty>),* }

        impl Given {
            pub(crate) const KEYS: &[&str] = &[$($key),*];

            /// `key` must be one of [`Self::KEYS`].
            pub(crate) fn set(&mut self, key: &str, value: &Value) -> Result<(), Problem> {
                match key {
                    $($key => self.$field = Some($parse(value)?),)*
                    _ => unreachable!("`{key}` is not a setting"),
                }
                Ok(())
            }

            pub(crate) fn or(self, weaker: Given) -> Given {
                Given { $($field: self.$field.or(weaker.$field)),* }
            }

            pub(crate) fn or_defaults(self) -> Settings {
                Settings { $($field: self.$field.unwrap_or($default)),* }
            }
        }
    };
}

settings! {
    frame: Size, "frame", Size::new(128, 128), frame_size;
    pivot: [f64; 2], "pivot", [0.5, 0.9], |value| pair(value, |part| number(part, -100.0..=100.0));
    frames: u32, "frames", 8, |value| whole(value, 1..=CLIP_FRAMES);
    fps: f64, "fps", 16.0, |value| number(value, 0.001..=10_000.0);
    looping: bool, "loop", false, boolean;
    samples: u32, "samples", 4, sample_count;
    shutter: f64, "shutter", 0.0, |value| number(value, 0.0..=1.0);
    depth: f64, "depth", 0.05, |value| number(value, 0.0..=100.0);
    normal_y: NormalY, "normalY", NormalY::Up, choice::<NormalY>;
    tile: bool, "tile", false, boolean;
    glow: Glow, "glow", Glow::NONE, Glow::parse;
    tone: Tone, "tone", Tone::White, choice::<Tone>;
    exposure: f64, "exposure", 0.0, |value| number(value, -16.0..=16.0);
    motion_flip: MotionFlip, "motionFlip", MotionFlip::Neither, choice::<MotionFlip>;
    slice: Option<Borders>, "slice", None, Borders::parse;
    // 0 makes the grid as square as it can be.
    columns: u32, "columns", 0, |value| whole(value, 1..=CLIP_FRAMES);
}

impl Settings {
    /// With the frame and the glow multiplied. The slice depends on the real size of a frame, so a clip scales it.
    pub(crate) fn scaled(self, factor: f64) -> Settings {
        let radius =
            if self.glow.radius < 1.0 { self.glow.radius } else { (self.glow.radius * factor).max(1.0) };
        Settings { frame: self.frame.scaled(factor), glow: Glow { radius, ..self.glow }, ..self }
    }

    /// What `exposure`, which is in stops, multiplies light by.
    pub(crate) fn gain(&self) -> f32 {
        libm::exp2(self.exposure) as f32
    }

    /// The columns and rows of its page in a grid layout.
    pub(crate) fn grid(&self) -> Size {
        let columns = if self.columns > 0 { self.columns } else { self.frames.saturating_sub(1).isqrt() + 1 };
        Size::new(columns, self.frames.div_ceil(columns))
    }
}

fn frame_size(value: &Value) -> Result<Size, Problem> {
    pair(value, |side| whole(side, 1..=FRAME_SIDE)).map(|[width, height]| Size::new(width, height))
}

fn sample_count(value: &Value) -> Result<u32, Problem> {
    whole(value, 1..=16).ok().filter(|count| [1, 4, 16].contains(count)).ok_or_else(|| {
        Problem::new(Code::BadValue, format!("{} is not a sample count", quoted(value)))
            .with_hint("use 1, 4 or 16")
    })
}

pub(crate) fn seed(value: &Value) -> Result<u32, Problem> {
    whole(value, 0..=u32::MAX)
}

/// The seed of a clip that gives none: the 32-bit FNV-1a hash of its name.
pub(crate) fn seed_from_name(name: &str) -> u32 {
    name.bytes().fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}
