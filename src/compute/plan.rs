//! Compute work as plain data: buffers of words, and kernels to run over them in order.

use std::borrow::Cow;

use super::kernel::Kernel;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct BufferId(pub(crate) usize);

/// Never empty.
pub(crate) enum Buffer<'a> {
    Input(Cow<'a, [u32]>),
    Zeroed(usize),
}

pub(crate) struct Dispatch<'a> {
    pub(crate) kernel: &'a Kernel,
    pub(crate) grid: [u32; 3],
    /// The words of the kernel's uniform struct.
    pub(crate) arguments: Vec<u32>,
    pub(crate) buffers: Vec<BufferId>,
}

impl Dispatch<'_> {
    pub(crate) fn writes(&self, buffer: usize) -> bool {
        self.buffers.iter().zip(&self.kernel.writable).any(|(id, &writable)| writable && id.0 == buffer)
    }
}

#[derive(Default)]
pub(crate) struct Plan<'a> {
    pub(crate) buffers: Vec<Buffer<'a>>,
    pub(crate) dispatches: Vec<Dispatch<'a>>,
    /// The buffers that are read back.
    pub(crate) outputs: Vec<BufferId>,
}

impl<'a> Plan<'a> {
    pub(crate) fn input(&mut self, words: impl Into<Cow<'a, [u32]>>) -> BufferId {
        let words = words.into();
        self.add(if words.is_empty() { Buffer::Zeroed(1) } else { Buffer::Input(words) })
    }

    pub(crate) fn zeroed(&mut self, words: usize) -> BufferId {
        self.add(Buffer::Zeroed(words.max(1)))
    }

    fn add(&mut self, buffer: Buffer<'a>) -> BufferId {
        self.buffers.push(buffer);
        BufferId(self.buffers.len() - 1)
    }

    /// `arguments` must be laid out as the kernel's uniform struct is.
    pub(crate) fn dispatch(
        &mut self,
        kernel: &'a Kernel,
        grid: [u32; 3],
        arguments: impl bytemuck::Pod,
        buffers: &[BufferId],
    ) {
        assert_eq!(buffers.len(), kernel.writable.len(), "the buffers of `{}`", kernel.name);
        let mut arguments: Vec<u32> = bytemuck::pod_collect_to_vec(bytemuck::bytes_of(&arguments));
        arguments.resize(arguments.len().max(1), 0);
        self.dispatches.push(Dispatch { kernel, grid, arguments, buffers: buffers.to_vec() });
    }

    pub(crate) fn read_back(&mut self, buffer: BufferId) -> BufferId {
        self.outputs.push(buffer);
        buffer
    }
}

pub(crate) struct Outcome {
    pub(crate) outputs: Vec<(BufferId, Vec<u32>)>,
}

impl Outcome {
    pub(crate) fn take(&mut self, buffer: BufferId) -> Vec<u32> {
        let (_, words) =
            self.outputs.iter_mut().find(|(id, _)| *id == buffer).expect("the plan reads it back");
        std::mem::take(words)
    }
}
