//! The effects of a clip: the arguments of each, and where, when and how it is laid over those before it.

use std::sync::Arc;

use serde::Serialize;

use crate::base::code::Code;
use crate::base::limits::LOOP_ITERATIONS;
use crate::base::problem::Problem;
use crate::base::raster::Size;
use crate::base::settings::Settings;
use crate::base::table::table;
use crate::files::digest::pointee;
use crate::frames::effect::{Dynamics, Effect, Pacing, Schedule, Stateful};

table! {
    /// The numbers are those of `blend.wgsl`.
    pub(crate) enum Blend {
        Over = "over",
        Add = "add",
        Multiply = "multiply",
        Erase = "erase",
    }
}

/// Scaled, then turned about the pivot, then moved.
#[derive(Clone, Copy, Serialize, PartialEq)]
pub(crate) struct Placement {
    /// In frame heights, y up.
    pub(crate) offset: [f64; 2],
    pub(crate) scale: [f64; 2],
    /// Anticlockwise.
    pub(crate) degrees: f64,
    /// The part of the clip in which the whole effect plays.
    pub(crate) time: [f64; 2],
    pub(crate) opacity: f64,
    pub(crate) blend: Blend,
}

impl Placement {
    pub(crate) const PLAIN: Placement = Placement {
        offset: [0.0; 2],
        scale: [1.0; 2],
        degrees: 0.0,
        time: [0.0, 1.0],
        opacity: 1.0,
        blend: Blend::Over,
    };

    /// The columns of the matrix that takes a point of the clip into the layer.
    pub(super) fn to_layer(self) -> [f32; 4] {
        let ((sin, cos), [across, up]) = (libm::sincos(self.degrees.to_radians()), self.scale);
        [cos / across, -sin / up, sin / across, cos / up].map(|entry| entry as f32)
    }
}

#[derive(Clone, Serialize)]
pub(crate) struct Layer {
    #[serde(serialize_with = "pointee")]
    pub(crate) effect: Arc<Effect>,
    pub(crate) parameters: Vec<u32>,
    pub(crate) seed: u32,
    pub(crate) placement: Placement,
    /// As `shaders/lib/inputs.wgsl` reads them.
    pub(crate) inputs: Vec<u32>,
    /// The recipe's word on its simulation.
    pub(crate) pacing: Pacing,
    /// What its simulation has made of the frame that is being drawn.
    #[serde(skip)]
    pub(crate) state: Planes,
}

/// Numbers on a grid, with a plane for each of a site's.
#[derive(Clone, Default)]
pub(crate) struct Planes {
    pub(crate) size: [u32; 3],
    pub(crate) words: Vec<u32>,
}

impl Layer {
    pub(crate) fn new(effect: Arc<Effect>, parameters: Vec<u32>, seed: u32) -> Self {
        Layer {
            effect,
            parameters,
            seed,
            placement: Placement::PLAIN,
            inputs: Vec::new(),
            pacing: Pacing::default(),
            state: Planes::default(),
        }
    }

    /// `None` unless its effect is a simulation.
    pub(crate) fn simulation(&self, settings: &Settings) -> Option<(&Stateful, Schedule)> {
        let (stateful, [start, end]) = (self.effect.summary.stateful.as_ref()?, self.window(settings));
        let frames = ((end - start + 0.5) as u32).max(1);
        Some((stateful, stateful.schedule(&self.pacing, frames, settings)))
    }

    /// The frame of its own that it shows in one of the clip's, as `px.frame` is in `synthesize.wgsl`.
    pub(crate) fn own_frame(&self, settings: &Settings, frame: u32) -> u32 {
        let [start, end] = self.window(settings);
        ((frame as f32 + 0.5 - start) as u32).min(((end - start + 0.5) as u32).max(1) - 1)
    }

    /// The part of the clip that it plays in, in frames.
    fn window(&self, settings: &Settings) -> [f32; 2] {
        self.placement.time.map(|share| share as f32 * settings.frames as f32)
    }

    /// `faults` has a word for each pixel of a batch, as `synthesize.wgsl` leaves them.
    pub(super) fn check(&self, faults: &[u32], size: Size, first_frame: u32) -> Result<(), Problem> {
        // A runaway loop spoils the pixels around it, so it is reported before any NaN.
        let worst = faults.iter().fold(0, |worst, &fault| worst.max(fault));
        let Some(index) = faults.iter().position(|&fault| fault == worst).filter(|_| worst != 0) else {
            return Ok(());
        };
        let (frame, pixel) = (first_frame as usize + index / size.area(), (index % size.area()) as u32);
        let place = format!("in frame {frame} at pixel ({}, {})", pixel % size.width, pixel / size.width);
        Err(fault(worst, &place).at(&self.effect.origin))
    }
}

/// The error for a verdict of `faults.wgsl`. `place` says where and when it was.
pub(crate) fn fault(verdict: u32, place: &str) -> Problem {
    const NOT_FINITE: u32 = 1;
    const ENDED_BY_DRIVER: u32 = 2;
    match verdict {
        NOT_FINITE => Problem::new(Code::NotFinite, format!("the effect gave NaN {place}"))
            .with_hint("look for 0 / 0, 0 times infinity, `normalize` of zero, or `sqrt`, `log` or `pow` of a negative"),
        ENDED_BY_DRIVER => Problem::new(Code::LoopLimit, format!("the driver ended the effect's loops early {place}"))
            .with_hint("it has one budget of iterations for neighbouring pixels; shorten the loops, or use `--backend cpu`"),
        _ => Problem::new(Code::LoopLimit, format!("the effect passed the limit of {LOOP_ITERATIONS} loop iterations {place}"))
            .with_hint("look for a loop that never ends; the limit is summed over all loops, and copying 128 numbers counts as one"),
    }
}

/// Everything that shapes the frames of a clip that shaders draw.
#[derive(Clone, Serialize)]
pub(crate) struct Synthesis {
    /// From the bottom up.
    pub(crate) layers: Vec<Layer>,
    pub(crate) settings: Settings,
}

impl Synthesis {
    /// The sites times the passes of all its simulations. Fails if one is past a limit.
    pub(crate) fn work(&self) -> Result<u64, Problem> {
        let simulations = self.layers.iter().filter_map(|layer| layer.simulation(&self.settings));
        simulations.map(|(stateful, schedule)| stateful.work(&schedule)).sum()
    }

    pub(crate) fn has_fluid(&self) -> bool {
        let mut simulations = self.layers.iter().filter_map(|layer| layer.effect.summary.stateful.as_ref());
        simulations.any(|own| matches!(own.dynamics, Dynamics::Fluid { .. }))
    }

    /// A filter is always its only layer.
    pub(super) fn is_filter(&self) -> bool {
        self.layers[0].effect.summary.filter.is_some()
    }

    pub(crate) fn is_simulated(&self) -> bool {
        self.layers.iter().any(|layer| layer.effect.summary.stateful.is_some())
    }

    /// With the effect's own settings and defaults.
    pub(crate) fn plain(effect: Effect) -> Self {
        let (parameters, settings) =
            (effect.arguments([], &mut Vec::new()), effect.summary.settings.or_defaults());
        Synthesis { layers: vec![Layer::new(effect.into(), parameters, 1)], settings }
    }
}
