//! The pixel code as a flat list of steps over numbered slots, each a word per lane. The VM interprets it
//! and the JIT translates it.

use super::op::Op;
use super::prelude::RowWord;
use super::ssa::{ExitWhen, LanePattern, Memory};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Operand {
    Slot(u32),
    Const(u32),
    Table(RowWord),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Target {
    pub(super) slot: u32,
    /// No step after this one reads what is written.
    pub(super) live_until: u32,
}

/// A target may be the slot of one of its step's operands.
#[derive(Clone, Copy, Debug)]
pub(super) enum Step {
    Pure {
        op: Op,
        to: Target,
        from: [Operand; 3],
    },
    Copy {
        to: Target,
        from: Operand,
    },
    Load {
        memory: Memory,
        pattern: LanePattern,
        to: Target,
        index: Operand,
    },
    Store {
        memory: Memory,
        pattern: LanePattern,
        index: Operand,
        value: Operand,
        mask: Operand,
    },
    /// Jumps to its `EndIf` when no lane of the mask is set.
    If {
        mask: Operand,
        end: u32,
    },
    EndIf,
    /// A tabled loop starts on the row that `first_row` names.
    Loop {
        first_row: Option<RowWord>,
    },
    /// Jumps past the loop's `Repeat`.
    Exit {
        when: ExitWhen,
        mask: Operand,
        repeat: u32,
    },
    /// Jumps back to just after its `Loop`, moving the row at `depth` on.
    Repeat {
        depth: Option<u8>,
        start: u32,
    },
}

impl Step {
    pub(super) fn operands(&self) -> impl Iterator<Item = Operand> + use<> {
        let (all, count) = match *self {
            Step::Pure { op, from, .. } => (from, op.arity()),
            Step::Store { index, value, mask, .. } => ([index, value, mask], 3),
            Step::Copy { from: only, .. }
            | Step::Load { index: only, .. }
            | Step::If { mask: only, .. }
            | Step::Exit { mask: only, .. } => ([only; 3], 1),
            Step::EndIf | Step::Loop { .. } | Step::Repeat { .. } => ([Operand::Const(0); 3], 0),
        };
        all.into_iter().take(count)
    }
}

/// The first slots hold [`Supplied::VARYING`](super::ssa::Supplied::VARYING), and no step writes them.
pub(super) struct Program {
    pub(super) steps: Vec<Step>,
    pub(super) slot_count: usize,
}
