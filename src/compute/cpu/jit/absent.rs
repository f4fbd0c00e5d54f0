//! Stands in for the JIT on systems where it has not been run. There the VM runs everything.

use crate::compute::cpu::isa::Isa;
use crate::compute::cpu::memory::View;
use crate::compute::cpu::program::Program;
use crate::compute::cpu::vm::CacheLine;

pub(super) enum Function {}

impl Function {
    pub(super) fn tile(&self) -> [u32; 2] {
        match *self {}
    }

    pub(super) fn call(&self, _: &mut [CacheLine], _: &[u32], _: &[View]) {
        match *self {}
    }
}

pub(super) fn works(_: Isa) -> bool {
    false
}

pub(super) fn compile(_: &Program, _: Isa) -> Option<Function> {
    None
}
