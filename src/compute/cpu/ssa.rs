//! The compiler's intermediate form: scalar SSA values in structured blocks.
//!
//! Every value has a [`Variability`]. Uniform values are the same for all pixels of a frame, so they live in a
//! separate *prelude* that runs once a frame. A loop whose trip count is uniform appears in both halves:
//! the prelude runs it first and leaves one table row per iteration, which the pixel code then walks.
//!
//! ```text
//! for (var i = 0u; i < p.count; i++) { sum += glow(px.pos - place(i)); }
//!
//! prelude                              body
//!   set I, 0                             set SUM, 0
//!   loop #0                              loop over table #0
//!     i = get I                            sum = get SUM
//!     more = i < count   -> row            exit unless row.more
//!     exit unless more                     g = glow(pos - row.at)
//!     at = place(i)      -> row            set SUM, sum + g
//!     set I, i + 1
//! ```
//!
//! There are no phi definitions. A value that crosses the edge of a loop or of a skippable branch goes through
//! a mutable [`Carrier`], which keeps register allocation local.

use super::op::Op;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Value(pub(super) u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Carrier(pub(super) u32);

/// Something that needs a place to live: a register in the prelude, or a slot in the pixel code.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Holder {
    Value(Value),
    Carrier(Carrier),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct TableId(pub(super) u32);

/// How often a value changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Variability {
    Constant,
    /// The same in every lane.
    Uniform,
    Varying,
}

/// What the driver supplies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Supplied {
    /// The lane's column in the first tile of a row of tiles.
    X,
    Y,
    Lane,
    Z,
    Width,
    Height,
    TileWidth,
    LaneCount,
    Length(Memory),
}

impl Supplied {
    pub(super) const VARYING: [Supplied; 3] = [Supplied::X, Supplied::Y, Supplied::Lane];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Memory {
    /// Constant arrays that are indexed at run time.
    Constants,
    /// Large variables, private to each lane.
    Scratch,
    Binding(u32),
}

impl Memory {
    /// Its place in the list of memories that an executor is given.
    pub(super) fn index(self) -> usize {
        match self {
            Memory::Constants => 0,
            Memory::Scratch => 1,
            Memory::Binding(binding) => 2 + binding as usize,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Inst {
    Const(u32),
    Supplied(Supplied),
    /// Operands past the arity repeat the first.
    Pure(Op, [Value; 3]),
    /// The index is clamped to the memory's length.
    Load(Memory, Value),
    Get(Carrier),
}

impl Inst {
    pub(super) fn constant(self) -> Option<u32> {
        if let Inst::Const(bits) = self { Some(bits) } else { None }
    }

    pub(super) fn operands(&self) -> &[Value] {
        match self {
            Inst::Pure(op, operands) => &operands[..op.arity()],
            Inst::Load(_, index) => std::slice::from_ref(index),
            Inst::Const(_) | Inst::Supplied(_) | Inst::Get(_) => &[],
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Definition {
    pub(super) inst: Inst,
    pub(super) variability: Variability,
    pub(super) pattern: LanePattern,
}

/// How a value runs along one row of a tile. An address that counts up needs no gather.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum LanePattern {
    Same,
    Counting,
    /// Probably counting, as a clamped coordinate is: worth a test at run time.
    MostlyCounting,
    Scattered,
}

impl LanePattern {
    pub(super) fn of(op: Op, operands: [LanePattern; 3]) -> LanePattern {
        use LanePattern::*;
        match (op, operands) {
            (_, [Same, Same, Same]) => Same,
            (Op::IAdd | Op::ISub, [Counting, Same, _]) | (Op::IAdd, [Same, Counting, _]) => Counting,
            (Op::IAdd | Op::ISub | Op::IMin | Op::IMax | Op::UMin | Op::And | Op::AndNot | Op::Select, _)
                if operands.iter().any(|operand| matches!(operand, Counting | MostlyCounting)) =>
            {
                MostlyCounting
            }
            _ => Scattered,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ExitWhen {
    NoLane,
    AnyLane,
}

#[derive(Clone, Debug)]
pub(super) enum Statement {
    Define(Value),
    Set(Carrier, Value),
    /// Lanes that are masked off or out of range write nothing.
    Store {
        memory: Memory,
        index: Value,
        value: Value,
        mask: Value,
    },
    /// Skipped when the mask is false in every lane. Otherwise all lanes run it.
    If {
        mask: Value,
        body: Vec<Statement>,
    },
    Loop {
        table: Option<TableId>,
        body: Vec<Statement>,
    },
    /// Leaves the enclosing loop. Never inside an `If` of that loop.
    Exit(ExitWhen, Value),
}

pub(super) struct Ssa {
    pub(super) definitions: Vec<Definition>,
    pub(super) prelude: Vec<Statement>,
    pub(super) body: Vec<Statement>,
    pub(super) constants: Vec<u32>,
    /// Per lane.
    pub(super) scratch_words: u32,
}

impl std::ops::Index<Value> for Ssa {
    type Output = Definition;

    fn index(&self, value: Value) -> &Definition {
        &self.definitions[value.0 as usize]
    }
}

/// Calls `visit` on each statement, a parent before its children.
pub(super) fn walk<'a>(block: &'a [Statement], visit: &mut impl FnMut(&'a Statement)) {
    for statement in block {
        visit(statement);
        if let Statement::If { body, .. } | Statement::Loop { body, .. } = statement {
            walk(body, visit);
        }
    }
}

impl Ssa {
    /// The values that `statement` itself reads.
    pub(super) fn operands(&self, statement: &Statement) -> impl Iterator<Item = Value> + use<> {
        let mut all = [None; 3];
        match *statement {
            Statement::Define(value) => {
                all.iter_mut().zip(self[value].inst.operands()).for_each(|(to, &from)| *to = Some(from));
            }
            Statement::Set(_, value) | Statement::If { mask: value, .. } | Statement::Exit(_, value) => {
                all[0] = Some(value);
            }
            Statement::Store { index, value, mask, .. } => all = [index, value, mask].map(Some),
            Statement::Loop { .. } => {}
        }
        all.into_iter().flatten()
    }
}
