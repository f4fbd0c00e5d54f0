//! The compiler's intermediate form: scalar SSA values in structured blocks.
//!
//! A value is one 32-bit word in each SIMD lane, and a lane is one point of the dispatch's grid, usually a pixel.
//! Every value has a [`Variability`]. A *uniform* value is the same throughout one slice of the grid (one `z`), so
//! it is computed in the *prelude*: scalar code that runs once for each slice. A *varying* value is computed in the
//! *lane code*, which runs in SIMD lanes.
//!
//! A loop with a uniform exit condition can appear in both halves, and is then called *tabled*. The prelude runs it
//! first and leaves one table row per iteration, which the lane code then walks. Here `p.count` is uniform and `u`
//! is varying. The listing is slightly simplified, and the other stages use the same loop as their example.
//!
//! ```text
//! var sum = 0.0;
//! for (var i = 0; i < p.count; i++) { sum += u * f32(i); }
//!
//! prelude                              lane code
//!   set I, 0                             set SUM, 0.0
//!   loop #0                              loop #0
//!     i = get I                            sum = get SUM
//!     done = !(i < count)  -> row          exit if any lane of row.done
//!     exit if done                         product = u * row.weight
//!     weight = f32(i)      -> row          total = sum + product
//!     set I, i + 1                         set SUM, total
//!                                        result = get SUM
//! ```
//!
//! There are no phi nodes. A value that goes round a loop, or leaves a loop or a skippable branch, passes through a
//! mutable [`Carrier`]: `I` and `SUM` above.

use super::op::Op;

/// An index into [`Ssa::definitions`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Value(pub(super) u32);

/// A mutable place that carries a value across control flow. [`Statement::Set`] writes every lane of it, whatever
/// the mask, and [`Inst::Get`] reads it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Carrier(pub(super) u32);

/// Something that needs storage: a register in the prelude, or a slot in the lane code.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Holder {
    Value(Value),
    Carrier(Carrier),
}

/// Pairs a tabled loop in the prelude with the same loop in the lane code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct TableId(pub(super) u32);

/// How much a value varies, least first. An operation varies as much as its most variable operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Variability {
    /// Known at compile time.
    Constant,
    /// The same in every lane of a slice of the grid. It may still change between iterations of a tabled loop.
    Uniform,
    /// May differ between lanes.
    Varying,
}

/// An input that the driver, in `compiled.rs`, supplies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Supplied {
    /// The lane's column in the first tile of a row of tiles.
    X,
    /// The lane's `y` in the grid.
    Y,
    /// The lane's number within its tile, counted row by row.
    Lane,
    /// The slice of the grid.
    Z,
    Width,
    Height,
    TileWidth,
    LaneCount,
    /// In words.
    Length(Memory),
}

impl Supplied {
    /// The inputs that differ between lanes, in the order of the slots that hold them.
    pub(super) const VARYING: [Supplied; 3] = [Supplied::X, Supplied::Y, Supplied::Lane];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Memory {
    /// Constant arrays that are indexed at run time.
    Constants,
    /// Large variables, private to each lane.
    Scratch,
    /// A buffer, by its `@binding` number.
    Binding(u32),
}

impl Memory {
    /// The position in the list of memories that an executor is given.
    pub(super) fn index(self) -> usize {
        match self {
            Memory::Constants => 0,
            Memory::Scratch => 1,
            Memory::Binding(binding) => 2 + binding as usize,
        }
    }
}

/// An instruction that produces a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Inst {
    Const(u32),
    Supplied(Supplied),
    /// Operands past the arity repeat the first.
    Pure(Op, [Value; 3]),
    /// Reads the word at an index. An index past the end reads the last word.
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
    /// True only if it cannot be a NaN.
    pub(super) is_number: bool,
}

/// How a value changes from lane to lane along one row of a tile. The JIT accesses memory at an index that counts
/// up with one vector move, rather than a gather or a scatter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum LanePattern {
    Same,
    /// Each lane is one more than the lane before.
    Counting,
    /// Probably counting, as a clamped coordinate is: worth a test at run time.
    MostlyCounting,
    Scattered,
}

impl LanePattern {
    /// The pattern of an operation's result.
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

/// Whether an exit is taken when no lane of its mask is true, or when any lane is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ExitWhen {
    NoLane,
    AnyLane,
}

#[derive(Clone, Debug)]
pub(super) enum Statement {
    /// Computes the value's [`Inst`]. Constants have no statement.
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
    /// Repeats until an `Exit` is taken. Only a tabled loop has a `table`.
    Loop {
        table: Option<TableId>,
        body: Vec<Statement>,
    },
    /// Tests a mask, and leaves the enclosing loop with all lanes at once. Never inside an `If` of that loop.
    Exit(ExitWhen, Value),
}

pub(super) struct Ssa {
    pub(super) definitions: Vec<Definition>,
    pub(super) prelude: Vec<Statement>,
    pub(super) lane_code: Vec<Statement>,
    /// The contents of [`Memory::Constants`].
    pub(super) constants: Vec<u32>,
    /// The size of [`Memory::Scratch`] for one lane.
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
    /// The values that `statement` reads, not counting those that its nested statements read.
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
