//! The lane code as a flat list of steps over numbered *slots*, each of which holds one word per SIMD lane. The VM
//! interprets it and the JIT translates it. `allocate.rs` has an example.

use super::op::Op;
use super::prelude::RowWord;
use super::ssa::{ExitWhen, LanePattern, Memory};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Operand {
    Slot(u32),
    /// The same bits in every lane.
    Const(u32),
    /// A uniform value, which the prelude computed.
    Table(RowWord),
}

/// Where a step writes its result.
#[derive(Clone, Copy, Debug)]
pub(super) struct ResultSlot {
    pub(super) slot: u32,
    /// The index of a step after which nothing reads the result.
    pub(super) live_until: u32,
}

/// A target may be the slot of one of its step's operands. `end`, `repeat` and `start` are indices of steps, and a
/// `pattern` is that of the `index`.
#[derive(Clone, Copy, Debug)]
pub(super) enum Step {
    Pure {
        op: Op,
        to: ResultSlot,
        from: [Operand; 3],
    },
    Copy {
        to: ResultSlot,
        from: Operand,
    },
    Load {
        memory: Memory,
        pattern: LanePattern,
        to: ResultSlot,
        index: Operand,
    },
    Store {
        memory: Memory,
        pattern: LanePattern,
        index: Operand,
        value: Operand,
        mask: Operand,
    },
    /// Jumps past its `EndIf`, at `end`, when no lane of the mask is true.
    If {
        mask: Operand,
        end: u32,
    },
    EndIf,
    /// The top of a loop. For a tabled loop, `first_row` is the table word that holds the index of its first row.
    Loop {
        first_row: Option<RowWord>,
    },
    /// Jumps past the loop's `Repeat` if the mask satisfies `when`.
    Exit {
        when: ExitWhen,
        mask: Operand,
        repeat: u32,
    },
    /// Jumps back to just after its `Loop`, at `start`. A tabled loop first moves to its next row, at `depth`.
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
