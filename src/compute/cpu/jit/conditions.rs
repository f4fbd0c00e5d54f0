//! Finds the comparisons that only choose between values. With AVX-512 such a *condition* stays in the flag registers,
//! which saves widening it to a word for each lane.
//!
//! ```text
//! vcmpltps  k1, zmm3, zmm4
//! vpmovm2d  zmm5, k1                   becomes   vcmpltps  k4, zmm3, zmm4
//! vpternlogd zmm5, zmm6, zmm7, 0xca              vblendmps zmm5{k4}, zmm7, zmm6
//! ```

use crate::compute::cpu::op::Op;
use crate::compute::cpu::program::{Operand, Step};

/// The flags hold one condition, so one that lives long would keep many others out.
const MAX_STEPS: usize = 12;

/// Whether step `now` is a comparison that is read only by choices, and soon.
pub(super) fn is_condition(steps: &[Step], now: u32) -> bool {
    let Step::Pure { op, to, .. } = steps[now as usize] else { return false };
    let life = steps.get(now as usize + 1..=to.live_until as usize).unwrap_or_default();
    let may_follow = |(step, at): (&Step, u32)| match step {
        Step::Pure { to: own, .. } => {
            let is_read = step.operands().any(|operand| operand == Operand::Slot(to.slot));
            (!is_read || choice(step, to.slot).is_some()) && (own.slot != to.slot || at == to.live_until)
        }
        _ => false,
    };
    op.compares() && (1..=MAX_STEPS).contains(&life.len()) && life.iter().zip(now + 1..).all(may_follow)
}

/// If a step reads the slot `condition` only to choose, the positions of the operands that it gives where that is true and
/// where it is false. `None` for the second stands for 0.
pub(super) fn choice(step: &Step, condition: u32) -> Option<(usize, Option<usize>)> {
    let &Step::Pure { op, from, .. } = step else { return None };
    match (op, from.map(|operand| operand == Operand::Slot(condition))) {
        (Op::Select, [true, false, false]) => Some((1, Some(2))),
        (Op::And, [true, false, _]) => Some((1, None)),
        (Op::And, [false, true, _]) => Some((0, None)),
        _ => None,
    }
}
