//! Runs plans on a device, and keeps their buffers there from one plan to the next.
//!
//! ```text
//! let (mut session, state) = (Session::new(device), Buffer::<f32>::zeroed(sites));
//! for step in 0..steps {
//!     let mut plan = Plan::default();
//!     plan.dispatch(&ADVANCE, grid, &arguments! { step, state: &state });
//!     session.run(plan)?;                                    // does not wait for a GPU
//! }
//! let heat: &[f32] = session.read(&[state.id()])?.get(&state);    // waits, and checks that everything ran
//! ```

use std::borrow::Cow;

use super::buffer::{Buffer, BufferId, Element};
use super::cpu::CpuSession;
use super::device::Device;
use super::gpu::GpuSession;
use super::plan::Plan;
use crate::base::problem::Problem;

/// One thread's work on a device. After an error it must not be used again.
pub(crate) enum Session<'a> {
    Cpu(CpuSession<'a>),
    Gpu(GpuSession<'a>),
}

impl<'a> Session<'a> {
    pub(crate) fn new(device: &'a Device) -> Self {
        match device {
            Device::Cpu(cpu) => Session::Cpu(CpuSession::new(cpu)),
            Device::Gpu(gpu) => Session::Gpu(GpuSession::new(gpu)),
        }
    }

    /// A session that has been given its first plan.
    pub(crate) fn start(device: &'a Device, plan: Plan<'a>) -> Result<Self, Problem> {
        let mut session = Session::new(device);
        session.run(plan).map(|()| session)
    }

    /// On a GPU this only queues the work, so a failure may not show until [`Self::read`].
    pub(crate) fn run(&mut self, plan: Plan<'a>) -> Result<(), Problem> {
        match self {
            Session::Cpu(session) => session.run(plan),
            Session::Gpu(session) => session.run(plan)?,
        }
        Ok(())
    }

    /// The contents of some buffers, once every plan so far has run. Each call stalls a GPU, so ask for all at once.
    pub(crate) fn read(&mut self, buffers: &[BufferId]) -> Result<Readback<'_>, Problem> {
        let contents: Vec<_> = match self {
            Session::Cpu(session) => session.read(buffers).into_iter().map(Cow::Borrowed).collect(),
            Session::Gpu(session) => session.read(buffers)?.into_iter().map(Cow::Owned).collect(),
        };
        Ok(Readback(buffers.iter().cloned().zip(contents).collect()))
    }
}

pub(crate) struct Readback<'a>(Vec<(BufferId, Cow<'a, [u32]>)>);

impl Readback<'_> {
    pub(crate) fn get<T: Element>(&self, buffer: &Buffer<T>) -> &[T] {
        let wanted = buffer.id();
        bytemuck::cast_slice(&self.0.iter().find(|(id, _)| *id == wanted).expect("it was read back").1)
    }
}
