//! Plans the pixel passes, and so turns an effect, imported art or a rendered model into finished frames.
//!
//! ```text
//! effect -> synthesize, blend (a sample) -> resolve -+-> light   -> glow -> emissive, or into the albedo
//!                                                    +-> heights -> normals, height, six-way light
//! import ------------------> emit, luma or bevel ----+-> albedo  -> dilate or premultiply
//! ```
//!
//! Each kind of source (`synthesis.rs`, `import.rs`, `rendered.rs`) plans its passes as far as a `Sourced`.
//! `finish.rs` plans the rest, and `finished.rs` reads the frames back. `motion.rs` comes last, as it needs a whole clip.

mod below;
mod blur;
mod develop;
mod filters;
mod finish;
mod finished;
mod flow;
mod frame;
mod import;
mod inputs;
mod layer;
mod light;
mod motion;
mod pictures;
mod rendered;
mod resize;
mod sampler;
mod six_way;
mod synthesis;

pub(crate) use self::below::{BELOW_WORDS, append_below, look_below};
pub(crate) use self::filters::{dilate, dilate_each, luma, normals};
pub(crate) use self::frame::{BATCH_PIXELS, BatchShape, Frame, Tracking};
pub(crate) use self::import::{Import, import};
pub(crate) use self::inputs::pack_inputs;
pub(crate) use self::layer::{Blend, Layer, Placement, Planes, Synthesis, fault};
pub(crate) use self::motion::{Tracker, add_motion};
pub(crate) use self::pictures::DevicePictures;
pub(crate) use self::rendered::{Rendered, finish_rendered};
pub(crate) use self::synthesis::{admit, render, synthesize};
