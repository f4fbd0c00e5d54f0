//! Plans the pixel passes, and so turns an effect, imported art or a rendered model into finished frames.
//!
//! ```text
//! effect -> synthesize, blend (a sample) -> resolve -+-> light   -> glow -> emissive, or into the albedo
//!                                                    +-> heights -> normals
//! import ------------------> emit, luma or bevel ----+-> albedo  -> dilate or premultiply
//! ```
//!
//! Each kind of source (`synthesis.rs`, `import.rs`, `rendered.rs`) plans its passes as far as a `Sourced`.
//! `finish.rs` plans the rest, runs the plan, and reads the frames back.

mod blur;
mod filters;
mod finish;
mod frame;
mod import;
mod layer;
mod light;
mod rendered;
mod sampler;
mod synthesis;

pub(crate) use self::filters::{dilate, dilate_each, luma, normals};
pub(crate) use self::frame::{BATCH_PIXELS, BatchShape, Frame};
pub(crate) use self::import::{Import, import};
pub(crate) use self::layer::{Blend, Layer, Placement, Planes, Synthesis, fault};
pub(crate) use self::rendered::{Rendered, finish_rendered};
pub(crate) use self::synthesis::{admit, render, synthesize};
