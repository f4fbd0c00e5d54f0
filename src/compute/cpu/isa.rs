//! Which vector instructions this processor has.

/// An instruction set. Only [`Isa::available`] makes one, so holding it proves that the processor has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Isa(Level);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Level {
    /// Whatever the binary was compiled for: SSE2 on x86-64, NEON on Arm.
    Baseline,
    Avx2,
    Avx512,
}

impl Isa {
    /// Weakest first.
    pub(crate) fn available() -> Vec<Isa> {
        #[cfg(target_arch = "x86_64")]
        let (avx2, avx512) = (
            is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma"),
            is_x86_feature_detected!("avx512f")
                && is_x86_feature_detected!("avx512dq")
                && is_x86_feature_detected!("avx512vl"),
        );
        #[cfg(not(target_arch = "x86_64"))]
        let (avx2, avx512) = (false, false);
        let levels = [(Level::Baseline, true), (Level::Avx2, avx2), (Level::Avx512, avx2 && avx512)];
        levels.into_iter().filter_map(|(level, present)| present.then_some(Isa(level))).collect()
    }

    pub(crate) fn best() -> Isa {
        Isa::available().pop().expect("the baseline is always there")
    }

    pub(crate) fn level(self) -> Level {
        self.0
    }

    pub(super) fn has_fma(self) -> bool {
        self.0 >= Level::Avx2 || cfg!(any(target_arch = "aarch64", target_feature = "fma"))
    }

    pub(super) fn name(self) -> &'static str {
        match self.0 {
            Level::Baseline => std::env::consts::ARCH,
            Level::Avx2 => "AVX2",
            Level::Avx512 => "AVX-512",
        }
    }

    /// Runs `work`, which must be `#[inline(always)]`, compiled for this instruction set.
    #[cfg_attr(
        target_arch = "x86_64",
        expect(unsafe_code, reason = "calls code built for optional instructions")
    )]
    pub(crate) fn vectorised(self, work: impl FnOnce()) {
        #[cfg(target_arch = "x86_64")]
        {
            #[target_feature(enable = "avx2,fma")]
            fn avx2(work: impl FnOnce()) {
                work();
            }
            #[target_feature(enable = "avx2,fma,avx512f,avx512dq,avx512vl")]
            fn avx512(work: impl FnOnce()) {
                work();
            }
            match self.0 {
                // SAFETY: `available` found these features.
                Level::Avx2 => return unsafe { avx2(work) },
                // SAFETY: as above.
                Level::Avx512 => return unsafe { avx512(work) },
                Level::Baseline => {}
            }
        }
        work();
    }
}
