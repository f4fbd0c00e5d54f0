//! Compute work as plain data: what to upload, and which kernels to run in order. A session runs it.

use std::borrow::Cow;

use super::buffer::{Buffer, BufferId, Element};
use super::interface::{Argument, BoundArguments};
use super::kernel::Kernel;

/// One kernel, run at each point of a grid.
pub(super) struct Dispatch<'a> {
    pub(super) kernel: &'a Kernel,
    pub(super) grid: [u32; 3],
    pub(super) arguments: BoundArguments,
}

#[derive(Default)]
pub(crate) struct Plan<'a> {
    pub(super) uploads: Vec<(BufferId, Cow<'a, [u32]>)>,
    pub(super) dispatches: Vec<Dispatch<'a>>,
}

impl<'a> Plan<'a> {
    /// A new buffer that starts with these elements. The CPU backend reads borrowed ones in place.
    pub(crate) fn upload<T: Element>(&mut self, elements: impl Into<Cow<'a, [T]>>) -> Buffer<T> {
        let elements = elements.into();
        let buffer = Buffer::zeroed(elements.len());
        let words = match elements {
            _ if elements.is_empty() => return buffer,
            Cow::Borrowed(elements) => Cow::Borrowed(bytemuck::cast_slice(elements)),
            Cow::Owned(elements) => Cow::Owned(bytemuck::cast_vec(elements)),
        };
        self.uploads.push((buffer.id(), words));
        buffer
    }

    /// Write `arguments` with the `arguments!` macro. Panics unless they are just what the kernel declares.
    #[track_caller]
    pub(crate) fn dispatch(&mut self, kernel: &'a Kernel, grid: [u32; 3], arguments: &[(&str, Argument)]) {
        match kernel.interface.bind(arguments) {
            Ok(arguments) => self.dispatches.push(Dispatch { kernel, grid, arguments }),
            Err(fault) => panic!("in a dispatch of `{}`, {fault}", kernel.name),
        }
    }
}
