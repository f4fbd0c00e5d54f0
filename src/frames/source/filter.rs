//! A clip's filters: effects that each redraw its finished frames.

use std::sync::{Arc, LazyLock};

use serde::Serialize;

use super::effects::{InputImage, input_words, with_inputs};
use crate::base::code::Code;
use crate::base::limits::{FRAME_SIDE, INPUT_PIXELS};
use crate::base::maps::Look;
use crate::base::picture::Picture;
use crate::base::problem::Problem;
use crate::base::raster::{Image, Size};
use crate::base::sampling::Sampling;
use crate::base::settings::{Glow, Settings};
use crate::compute::device::Device;
use crate::frames::effect::Effect;
use crate::frames::passes::{self, BELOW_WORDS, Frame, Layer, Synthesis};

#[derive(Clone, Serialize)]
pub(crate) struct Filter {
    pub(crate) layer: Layer,
    pub(crate) inputs: Vec<InputImage>,
}

/// A frame's size, and its pivot as a fraction of that.
pub(super) type Framed = (Size, [f64; 2]);

/// The same picture with `margin` more pixels on each side.
pub(super) fn grown(extent @ (size, pivot): Framed, margin: u32) -> Framed {
    let [old, new] = [size, Size::new(size.width + 2 * margin, size.height + 2 * margin)];
    let moved = |axis: usize| {
        (pivot[axis] * f64::from(old.to_array()[axis]) + f64::from(margin)) / f64::from(new.to_array()[axis])
    };
    if margin == 0 { extent } else { (new, [0, 1].map(moved)) }
}

impl Filter {
    /// Puts a black shadow with this alpha behind a frame, in its middle. Its layer is loaded already.
    pub(super) fn ground(shade: Image<f32>) -> Filter {
        static GROUND: LazyLock<Arc<Effect>> = LazyLock::new(|| Effect::of_pass("ground"));
        let picture = Picture::Stored(shade.map(|alpha| [alpha, alpha, alpha, 1.0]));
        let inputs = passes::pack_inputs(vec![(picture, Sampling::default())], None, 0);
        Filter {
            layer: Layer { inputs, ..Layer::new(Arc::clone(&GROUND), Vec::new(), 0) },
            inputs: Vec::new(),
        }
    }

    /// A tile wraps instead.
    pub(super) fn margin(&self, settings: &Settings) -> u32 {
        if settings.tile { 0 } else { self.layer.effect.margin(&self.layer.parameters) }
    }

    pub(super) fn check_fit(&self, frame: Size) -> Result<(), Problem> {
        let most = INPUT_PIXELS.saturating_sub(input_words(&self.layer.effect, &self.inputs)) / BELOW_WORDS;
        if frame.area() <= most && frame.width.max(frame.height) <= FRAME_SIDE {
            return Ok(());
        }
        let message = format!(
            "a filtered frame of {frame} is over the limit of {most} pixels, or of {FRAME_SIDE} a side"
        );
        Err(Problem::new(Code::Limit, message).with_hint("use a smaller `frame`, or less margin"))
    }

    /// With its images read, for frames of up to `pixels`.
    pub(super) fn load(&self, pixels: usize) -> Result<Layer, Problem> {
        with_inputs(&self.layer, &self.inputs, BELOW_WORDS * pixels)
    }
}

/// One frame on its way through the filters.
pub(super) struct Filtered<'a> {
    pub(super) device: &'a Device,
    /// The clip's.
    pub(super) settings: &'a Settings,
    pub(super) number: u32,
    pub(super) frame: Frame,
    pub(super) pivot: [f64; 2],
}

impl Filtered<'_> {
    /// The frame must have been made with [`passes::look_below`]. Each filter comes with its loaded layer.
    pub(super) fn through<'f>(
        mut self,
        filters: impl Iterator<Item = (&'f Filter, &'f Layer)>,
        look: &Look,
    ) -> Result<Frame, Problem> {
        let runs = |layer: &Layer| 0..layer.effect.summary.filter.as_ref().map_or(1, |filter| filter.runs);
        let mut steps =
            filters.flat_map(|(filter, layer)| runs(layer).map(move |run| (filter, layer, run))).peekable();
        let between = passes::look_below(look);
        while let Some((filter, layer, run)) = steps.next() {
            let margin = if run == 0 { filter.margin(self.settings) } else { 0 };
            let (frame, pivot) = grown((self.frame.size(), self.pivot), margin);
            // The source has had its samples, its glow and its exposure.
            let settings = Settings {
                frame,
                pivot,
                samples: 1,
                shutter: 0.0,
                glow: Glow::NONE,
                exposure: 0.0,
                ..*self.settings
            };
            let mut layer = layer.clone();
            passes::append_below(&mut layer.inputs, &self.frame, &settings, run);
            let (job, look) = (
                Synthesis { layers: vec![layer], settings },
                if steps.peek().is_some() { &between } else { look },
            );
            (self.frame, self.pivot) =
                (passes::render(self.device, &job, self.number..self.number + 1, look)?.remove(0), pivot);
        }
        Ok(self.frame)
    }
}
