//! Chooses how compiled kernels run: interpreted or as machine code, and with which vector instructions.

use super::isa::{Isa, Level};
use super::jit;
use crate::base::code::Code;
use crate::base::problem::Problem;

/// A way to run programs. All give the same bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Executor {
    pub(super) isa: Isa,
    pub(super) jit: bool,
}

impl Executor {
    /// Every executor that this machine has, slowest first.
    pub(crate) fn available() -> Vec<Executor> {
        let vms = Isa::available().into_iter().map(|isa| Executor { isa, jit: false });
        let jits = Isa::available()
            .into_iter()
            .filter(|&isa| jit::works(isa))
            .map(|isa| Executor { isa, jit: true });
        vms.chain(jits).collect()
    }

    /// The NEON JIT, whose code then runs under QEMU.
    #[cfg(all(test, target_arch = "x86_64", target_os = "linux"))]
    pub(crate) fn emulated_neon() -> Executor {
        Executor { isa: Isa::available()[0], jit: true }
    }

    /// The fastest executor that `cap`, the value of `VFXBAKE_CPU`, allows.
    pub(crate) fn capped(cap: &str) -> Result<Executor, Problem> {
        let allowed: fn(&Executor) -> bool = match cap.to_ascii_lowercase().as_str() {
            "" | "avx512" => |_| true,
            "avx2" => |executor| executor.isa.level() <= Level::Avx2,
            "portable" => |executor| !executor.jit,
            _ => {
                let problem = Problem::new(Code::BadEnvironment, format!("VFXBAKE_CPU is `{cap}`"));
                return Err(problem.with_hint("use `portable`, `avx2` or `avx512`"));
            }
        };
        Ok(Self::available().into_iter().rfind(allowed).expect("the baseline VM is always allowed"))
    }

    pub(crate) fn name(self) -> String {
        format!("{} {}", self.isa.name(), if self.jit { "JIT" } else { "VM" })
    }
}
