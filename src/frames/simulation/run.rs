//! Steps a simulation from frame to frame, and closes its loop.
//!
//! A loop is closed in the state, not by fading pictures. A *twin* of the simulation runs exactly one loop behind it, so
//! as the simulation ends its loop, the twin ends the warm-up and arrives at frame 0. Over the last steps, the
//! *overlap*, the simulation takes on the twin's state, and goes on being simulated as it does.
//!
//! ```text
//! simulation  |--- warm-up ---|------------ the loop ---(overlap)|
//! twin                                           |--- warm-up ---|  = frame 0
//! ```

use super::caller::Caller;
use crate::base::problem::Problem;
use crate::compute::buffer::Buffer;
use crate::compute::device::Device;
use crate::compute::interface::arguments;
use crate::compute::kernel::pass;
use crate::compute::plan::Plan;
use crate::compute::session::Session;
use crate::frames::effect::Schedule;
use crate::frames::passes::Layer;

/// Between frames, faults are looked for and the caller is heard at least this often, in steps and in sites stepped.
const CHECK_STEPS: usize = 64;
const CHECK_SITES: usize = 1 << 21;

/// The state of a simulation on a device, and how it changes.
pub(super) trait Solver<'a>: Send {
    /// Plans the step of this number.
    fn step(&mut self, plan: &mut Plan<'a>, caller: &Caller<'a>, step: u32);

    /// All that a frame is drawn from.
    fn snapshot(&self, plan: &mut Plan<'a>) -> Buffer<u32>;

    fn memory(&self) -> Remembered;
}

/// What a solver carries from one step to the next.
pub(super) struct Remembered {
    pub(super) buffers: Vec<Buffer<u32>>,
    /// For each plane of a buffer, whether it holds floats.
    pub(super) floats: Vec<bool>,
    /// A grid of points that covers the sites.
    pub(super) points: [u32; 3],
    /// See `approach.wgsl`.
    pub(super) sweeps: bool,
}

/// Makes a solver in its starting state.
pub(super) type Starter<'a> = Box<dyn Fn(&mut Plan<'a>, &Caller<'a>) -> Box<dyn Solver<'a> + 'a> + Send + 'a>;

/// A solver, and how many steps it has taken.
struct Stepper<'a> {
    solver: Box<dyn Solver<'a> + 'a>,
    taken: u32,
}

pub(super) struct Simulation<'a> {
    session: Session<'a>,
    caller: Caller<'a>,
    start: Starter<'a>,
    own: Stepper<'a>,
    twin: Option<Stepper<'a>>,
}

impl<'a> Simulation<'a> {
    pub(super) fn new(
        device: &'a Device,
        layer: &'a Layer,
        schedule: Schedule,
        start: Starter<'a>,
    ) -> Result<Self, Problem> {
        let mut plan = Plan::default();
        let caller = Caller::new(&mut plan, layer, schedule);
        let own = Stepper { solver: start(&mut plan, &caller), taken: 0 };
        Ok(Simulation { session: Session::start(device, plan)?, caller, start, own, twin: None })
    }

    pub(super) fn steps_taken(&self) -> u32 {
        self.own.taken
    }

    /// Frames must be asked for in order. `go_on` is called now and then, and may end the work.
    pub(super) fn snapshot(
        &mut self,
        frame: u32,
        go_on: &dyn Fn() -> Result<(), Problem>,
    ) -> Result<Vec<u32>, Problem> {
        let schedule = self.caller.schedule;
        let between_checks = (CHECK_SITES / schedule.sites()).clamp(1, CHECK_STEPS);
        let mut unchecked = 0;
        while u64::from(self.own.taken) < schedule.step_of(frame) {
            if unchecked >= between_checks {
                unchecked = 0;
                self.caller.check(&mut self.session).and_then(|()| go_on())?;
            }
            let plan = self.next_plan();
            self.session.run(plan)?;
            unchecked += 1;
        }
        let mut plan = Plan::default();
        let snapshot = self.own.solver.snapshot(&mut plan);
        self.session.run(plan)?;
        self.caller.read(&mut self.session, &snapshot)
    }

    /// One step of the simulation, or of a twin that has yet to catch up with it.
    fn next_plan(&mut self) -> Plan<'a> {
        let (mut plan, Schedule { frames, steps, warmup, overlap, .. }) =
            (Plan::default(), self.caller.schedule);
        let (period, next) = (frames * steps, self.own.taken + 1);
        let into_overlap = (next + overlap).saturating_sub(warmup + period);
        if into_overlap > 0 {
            let twin = self
                .twin
                .get_or_insert_with(|| Stepper { solver: (self.start)(&mut plan, &self.caller), taken: 0 });
            if twin.taken + period < next {
                twin.step(&mut plan, &self.caller);
                return plan;
            }
        }
        self.own.step(&mut plan, &self.caller);
        if let Some(twin) = &self.twin {
            let progress = [into_overlap - 1, into_overlap].map(|steps| steps as f32 / overlap as f32);
            approach(
                &mut plan,
                self.own.solver.memory(),
                twin.solver.memory(),
                self.caller.schedule.sites(),
                progress,
            );
        }
        plan
    }
}

impl<'a> Stepper<'a> {
    fn step(&mut self, plan: &mut Plan<'a>, caller: &Caller<'a>) {
        self.solver.step(plan, caller, self.taken);
        self.taken += 1;
    }
}

fn approach(plan: &mut Plan, own: Remembered, twin: Remembered, sites: usize, progress: [f32; 2]) {
    let Remembered { buffers, floats, points, sweeps } = own;
    let bits = floats.iter().rev().fold(0u64, |bits, &is_float| bits << 1 | u64::from(is_float));
    let (sites, planes, floats) = (sites as u32, floats.len() as u32, [bits as u32, (bits >> 32) as u32]);
    for (own, twin) in buffers.iter().zip(&twin.buffers) {
        plan.dispatch(
            pass!("simulation/approach"),
            points,
            &arguments! { sites, planes, floats, progress, sweeps, own, twin },
        );
    }
}
