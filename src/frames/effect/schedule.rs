//! How large a simulation's grid is and how many steps it takes, from its header, its recipe and its clip's settings.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::base::code::Code;
use crate::base::limits::{GRID_SIDE, GRID_SITES, GRID_WORDS, SIMULATION_PASSES, SIMULATION_WORK};
use crate::base::problem::Problem;
use crate::base::settings::Settings;
use crate::base::values::{expected, one_or_more, whole};

/// The settings of a simulation that one place gives.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Pacing {
    /// One to three sides, or none for a site at each pixel of the frame.
    pub(super) grid: Option<Vec<u32>>,
    steps: Option<u32>,
    warmup: Option<u32>,
    overlap: Option<u32>,
}

impl Pacing {
    pub(crate) const KEYS: &[&str] = &["grid", "steps", "warmup", "overlap"];

    /// `key` must be one of [`Self::KEYS`].
    pub(crate) fn set(&mut self, key: &str, value: &Value) -> Result<(), Problem> {
        match key {
            "grid" if value.as_array().is_some_and(|sides| sides.len() > 3) => {
                return Err(expected("one to three sides", value));
            }
            "grid" => self.grid = Some(one_or_more(value, |side| whole(side, 1..=GRID_SITES))?),
            "steps" => self.steps = Some(whole(value, 1..=SIMULATION_PASSES)?),
            "warmup" => self.warmup = Some(whole(value, 0..=SIMULATION_PASSES)?),
            _ => self.overlap = Some(whole(value, 0..=SIMULATION_PASSES)?),
        }
        Ok(())
    }
}

/// What runs in each step.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Dynamics {
    Grid {
        /// Each function, and how many times in a row it runs.
        passes: Vec<(String, u32)>,
        has_start: bool,
        /// For each word of `State`, whether it is a float.
        floats: Vec<bool>,
    },
    Fluid {
        has_floor: bool,
        has_solids: bool,
    },
}

/// The part of an effect's summary that is about its simulation.
#[derive(Serialize, Deserialize)]
pub(crate) struct Stateful {
    pub(crate) dynamics: Dynamics,
    pub(super) pacing: Pacing,
    /// The count of frames that the header's steps are for.
    pub(super) frames: u32,
    /// What shapes the simulation and not only its look: a digest of that code, and the parameters that it reads.
    pub(crate) code: String,
    pub(crate) reads_parameter: Vec<bool>,
    pub(crate) reads_inputs: bool,
    pub(super) reads_seconds: bool,
}

#[derive(Clone, Copy, Serialize)]
pub(crate) struct Schedule {
    pub(crate) grid: [u32; 3],
    pub(crate) frames: u32,
    /// From one frame to the next.
    pub(crate) steps: u32,
    pub(crate) warmup: u32,
    /// The last steps of a loop, over which it returns to its first frame. 0 if it does not.
    pub(crate) overlap: u32,
    pub(crate) wraps: bool,
    /// How long a step lasts. 0 if the simulation does not ask, so that a change of `fps` does not run it again.
    pub(crate) seconds: f64,
}

/// A step of a fluid costs about as much as this many passes of a grid.
const FLUID_PASSES: u64 = 32;
const THINNEST_FLUID: u32 = 8;

impl Stateful {
    /// `given` is the recipe's word, which beats the header's.
    pub(crate) fn schedule(&self, given: &Pacing, frames: u32, settings: &Settings) -> Schedule {
        let (own, is_fluid) = (&self.pacing, matches!(self.dynamics, Dynamics::Fluid { .. }));
        let grid = match (given.grid.as_deref().or(own.grid.as_deref()).unwrap_or_default(), is_fluid) {
            (&[], _) => [settings.frame.width, settings.frame.height, 1],
            (&[side], true) => [side; 3],
            (&[width, height], true) => [width, height, width],
            (sides, _) => [0, 1, 2].map(|axis| sides.get(axis).copied().unwrap_or(1)),
        };
        // A fluid fills its clip however many frames that has. So it keeps its count of steps, and its warm-up's time.
        let own_total = u64::from(own.steps.unwrap_or(1)) * u64::from(self.frames);
        let as_count = |count: u64| count.min(SIMULATION_PASSES.into()) as u32;
        let steps = given.steps.unwrap_or(if is_fluid {
            as_count(own_total.div_ceil(frames.into()))
        } else {
            own.steps.unwrap_or(1)
        });
        let total = u64::from(steps) * u64::from(frames);
        let in_time = |count: u32| {
            if is_fluid { as_count((u64::from(count) * total).div_ceil(own_total)) } else { count }
        };
        let warmup = given.warmup.or(own.warmup.map(in_time)).unwrap_or(0);
        // The first half of the warm-up is left for the simulation to settle in.
        let usual = as_count(if is_fluid { total } else { total / 2 }).min(warmup / 2);
        let overlap = given.overlap.or(own.overlap.map(in_time)).unwrap_or(usual);
        let overlap = if settings.looping { overlap.min(warmup).min(as_count(total)) } else { 0 };
        let seconds = if self.reads_seconds { 1.0 / (settings.fps * f64::from(steps)) } else { 0.0 };
        Schedule { grid, frames, steps, warmup, overlap, wraps: settings.tile && !is_fluid, seconds }
    }

    /// Its sites times its passes. Fails if it is past a limit.
    pub(crate) fn work(&self, schedule: &Schedule) -> Result<u64, Problem> {
        let (grid @ [width, height, depth], sites) =
            (schedule.grid, schedule.grid.map(u128::from).iter().product::<u128>());
        let refuse = |what: String, hint| Err(Problem::new(Code::Limit, what).with_hint(hint));
        let (passes, words) = match &self.dynamics {
            Dynamics::Grid { passes, floats, .. } => {
                (passes.iter().map(|&(_, times)| u64::from(times)).sum(), floats.len())
            }
            Dynamics::Fluid { .. } if grid.iter().any(|&side| side < THINNEST_FLUID) => {
                return refuse(
                    format!("a fluid's grid is under the limit of {THINNEST_FLUID} a side"),
                    "enlarge it",
                );
            }
            Dynamics::Fluid { .. } => (FLUID_PASSES, 1),
        };
        let name = format!("a grid of {width}x{height}x{depth}");
        if sites > GRID_SITES.into() || (sites > width.into() && grid.iter().any(|&side| side > GRID_SIDE)) {
            return refuse(
                format!("{name} is over the limit of {GRID_SITES} sites, or {GRID_SIDE} a side"),
                "use a smaller grid",
            );
        }
        if sites as u64 * words as u64 > GRID_WORDS {
            let what = format!(
                "{name}, with {words} numbers at each site, is over the limit of {GRID_WORDS} numbers"
            );
            return refuse(what, "use a smaller grid, or a smaller `State`");
        }
        // The twin that closes a loop runs through the warm-up once more.
        let steps =
            schedule.step_of(schedule.frames) + if schedule.overlap > 0 { schedule.warmup.into() } else { 0 };
        if steps * passes > SIMULATION_PASSES.into() || sites as u64 * steps * passes > SIMULATION_WORK {
            let what = format!(
                "{steps} steps of {passes} passes on {name} are over the limit of {SIMULATION_PASSES} passes, or {SIMULATION_WORK} sites in all of them"
            );
            return refuse(what, "use fewer steps or frames, or a smaller grid");
        }
        Ok(sites as u64 * steps * passes)
    }
}

impl Schedule {
    pub(crate) fn sites(&self) -> usize {
        self.grid.iter().map(|&side| side as usize).product()
    }

    /// How many steps have been taken when a frame is shown.
    pub(crate) fn step_of(&self, frame: u32) -> u64 {
        u64::from(self.warmup) + u64::from(frame) * u64::from(self.steps)
    }
}
