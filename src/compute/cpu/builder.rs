//! Builds [`Ssa`], optimising each instruction as the lowering asks for it.
//!
//! An operation is folded if its operands are constants, simplified (`simplify.rs`), and replaced by an equal one if
//! that is in scope. Otherwise it is appended to the outermost open block that its operands allow.
//!
//! The open blocks are a stack, and a block's *level* is its position there. The root and each tabled loop collect
//! two lists of statements: uniform ones for the prelude, and varying ones for the lane code. This is where a
//! kernel is split in two. Inside the example loop of `ssa.rs`:
//!
//! ```text
//! instruction     variability   goes to
//! load p.count    uniform       the root's prelude, as its index is a constant
//! f32(i)          uniform       the loop's prelude, as `i` is defined there
//! u * f32(i)      varying       the loop's body
//! u * u           varying       would go just before the loop, as it is loop invariant
//! ```
//!
//! A varying instruction is never hoisted out of a [`BlockKind::Plain`] block, which may become a branch that is
//! skipped. The lowering wraps each WGSL loop in such a block, so a varying invariant leaves one loop at most.

use rustc_hash::FxHashMap;

use super::op::{Op, TRUE};
use super::ssa::{
    Carrier, Definition, ExitWhen, Inst, LanePattern, Memory, Ssa, Statement, Supplied, TableId, Value,
    Variability,
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum BlockKind {
    /// Becomes a skippable branch, is merged into its parent, or is discarded.
    Plain,
    /// A loop in the lane code only.
    Loop,
    /// A loop in both the prelude and the lane code. The root has this kind too, since it has both halves.
    TabledLoop,
}

struct OpenBlock {
    /// An index into [`Builder::blocks`].
    id: usize,
    kind: BlockKind,
    lane_code: Vec<Statement>,
    /// Used by the root and by tabled loops.
    prelude: Vec<Statement>,
}

/// Whether a block's values are in scope. Those of a merged block are in scope as long as its parent's are.
#[derive(Clone, Copy)]
enum BlockState {
    Open { level: usize },
    MergedInto(usize),
    Closed,
}

pub(super) struct Builder {
    definitions: Vec<Definition>,
    /// For each value, the id of the block that defines it.
    homes: Vec<usize>,
    /// Every block ever opened, by id.
    blocks: Vec<BlockState>,
    /// The root first, and the current block last.
    open: Vec<OpenBlock>,
    /// The latest value of each shareable instruction, which may have gone out of scope.
    known: FxHashMap<Inst, Value>,
    /// Each constant, by its bits. They are asked for far more often than all else, and never go out of scope.
    words: FxHashMap<u32, Value>,
    constants: Vec<u32>,
    carriers: u32,
    /// Operations and statements asked for, folded or not: a measure of compile time, which bounds unrolling.
    pub(super) requested: usize,
    /// Varying values defined: a measure of code size, which bounds unrolling.
    pub(super) varying: usize,
}

impl Builder {
    pub(super) fn new() -> Self {
        let mut builder = Builder {
            definitions: Vec::new(),
            homes: Vec::new(),
            blocks: Vec::new(),
            open: Vec::new(),
            known: FxHashMap::default(),
            words: FxHashMap::default(),
            // A memory must not be empty.
            constants: vec![0],
            carriers: 0,
            requested: 0,
            varying: 0,
        };
        builder.open(BlockKind::TabledLoop);
        builder
    }

    pub(super) fn finish(mut self, scratch_words: u32) -> Ssa {
        let OpenBlock { prelude, lane_code, .. } = self.close();
        Ssa { definitions: self.definitions, prelude, lane_code, constants: self.constants, scratch_words }
    }

    pub(super) fn inst(&self, value: Value) -> Inst {
        self.definitions[value.0 as usize].inst
    }

    pub(super) fn variability(&self, value: Value) -> Variability {
        self.definitions[value.0 as usize].variability
    }

    pub(super) fn is_number(&self, value: Value) -> bool {
        self.definitions[value.0 as usize].is_number
    }

    pub(super) fn as_constant(&self, value: Value) -> Option<u32> {
        if let Inst::Const(bits) = self.inst(value) { Some(bits) } else { None }
    }

    pub(super) fn word(&mut self, bits: u32) -> Value {
        self.words.get(&bits).copied().unwrap_or_else(|| {
            let value = self.define(Inst::Const(bits), Variability::Constant, 0);
            self.words.insert(bits, value);
            value
        })
    }

    pub(super) fn float(&mut self, value: f32) -> Value {
        self.word(value.to_bits())
    }

    pub(super) fn boolean(&mut self, truth: bool) -> Value {
        self.word(if truth { TRUE } else { 0 })
    }

    pub(super) fn supplied(&mut self, supplied: Supplied) -> Value {
        let variability =
            if Supplied::VARYING.contains(&supplied) { Variability::Varying } else { Variability::Uniform };
        self.shared(Inst::Supplied(supplied), variability)
    }

    pub(super) fn op(&mut self, op: Op, operands: &[Value]) -> Value {
        self.requested += 1;
        let mut all = [operands[0]; 3];
        all[..op.arity()].copy_from_slice(operands);
        if let [Some(a), Some(b), Some(c)] = all.map(|value| self.as_constant(value)) {
            return self.word(op.apply(a, b, c));
        }
        // The less variable operand goes second, where `simplify` looks for a constant. Ties go by value number, so
        // that `a + b` and `b + a` are shared.
        let order = |value: Value| (std::cmp::Reverse(self.variability(value)), value);
        if op.commutes() && order(all[1]) < order(all[0]) {
            all.swap(0, 1);
            if op.arity() == 2 {
                all[2] = all[0];
            }
        }
        self.simplify(op, all).unwrap_or_else(|| {
            let variability =
                all.iter().map(|&value| self.variability(value)).max().unwrap_or(Variability::Constant);
            self.shared(Inst::Pure(op, all), variability)
        })
    }

    /// Reads memory that no kernel invocation writes, so the load may be shared and hoisted.
    pub(super) fn load(&mut self, memory: Memory, index: Value) -> Value {
        self.shared(Inst::Load(memory, index), self.variability(index).max(Variability::Uniform))
    }

    /// Reads memory that the kernel may write. The load is neither shared nor hoisted, so it stays in order with
    /// the stores.
    pub(super) fn load_mutable(&mut self, memory: Memory, index: Value) -> Value {
        self.define(Inst::Load(memory, index), Variability::Varying, self.open.len() - 1)
    }

    pub(super) fn store(&mut self, memory: Memory, index: Value, value: Value, mask: Value) {
        self.push(Variability::Varying, Statement::Store { memory, index, value, mask });
    }

    /// Adds `words` to [`Memory::Constants`] unless they are there already, and returns where they start.
    pub(super) fn intern(&mut self, words: &[u32]) -> u32 {
        let start = self.constants.windows(words.len()).position(|window| window == words);
        start.unwrap_or_else(|| {
            self.constants.extend_from_slice(words);
            self.constants.len() - words.len()
        }) as u32
    }

    pub(super) fn carrier(&mut self) -> Carrier {
        self.carriers += 1;
        Carrier(self.carriers - 1)
    }

    /// `variability` picks the half that holds the carrier, so it must be the same in every `get` and `set` of it.
    pub(super) fn get(&mut self, carrier: Carrier, variability: Variability) -> Value {
        self.define(Inst::Get(carrier), variability, self.level_for(variability))
    }

    pub(super) fn set(&mut self, carrier: Carrier, variability: Variability, value: Value) {
        self.push(variability, Statement::Set(carrier, value));
    }

    /// Asserts a lane pattern that cannot be inferred, as the value has come through a carrier.
    pub(super) fn mark_counting(&mut self, value: Value) {
        self.definitions[value.0 as usize].pattern = LanePattern::Counting;
    }

    /// Adds an exit to the current loop. A uniform exit from a tabled loop goes in both halves. The prelude ignores
    /// `when`, so such an exit must be [`ExitWhen::AnyLane`].
    pub(super) fn exit(&mut self, when: ExitWhen, mask: Value) {
        let tabled = self.open.last().is_some_and(|block| block.kind == BlockKind::TabledLoop);
        if tabled && self.variability(mask) < Variability::Varying {
            assert_eq!(when, ExitWhen::AnyLane, "both halves must leave the loop together");
            self.push(Variability::Uniform, Statement::Exit(when, mask));
        }
        self.push(Variability::Varying, Statement::Exit(when, mask));
    }

    /// The number of tabled loops around the current block.
    pub(super) fn table_depth(&self) -> usize {
        self.open[1..].iter().filter(|block| block.kind == BlockKind::TabledLoop).count()
    }

    pub(super) fn open(&mut self, kind: BlockKind) {
        self.blocks.push(BlockState::Open { level: self.open.len() });
        self.open.push(OpenBlock {
            id: self.blocks.len() - 1,
            kind,
            lane_code: Vec::new(),
            prelude: Vec::new(),
        });
    }

    /// Whether the current block does enough work to be worth a branch around it.
    pub(super) fn worth_skipping(&self) -> bool {
        // Costs are rough counts of simple instructions. Any statement but a definition is worth a branch by itself.
        const BRANCH_COST: usize = 20;
        let cost = |statement: &Statement| match statement {
            Statement::Define(value) => match self.inst(*value) {
                Inst::Load(..) | Inst::Pure(Op::FDiv | Op::Sqrt, _) => 8,
                _ => 1,
            },
            _ => BRANCH_COST,
        };
        self.open[self.open.len() - 1].lane_code.iter().map(cost).sum::<usize>() >= BRANCH_COST
    }

    /// Runs `build` in the parent of the current block, so that what it emits comes before that block.
    pub(super) fn before_block(&mut self, build: impl FnOnce(&mut Self)) {
        let block = self.open.pop().expect("a block is open");
        build(self);
        self.open.push(block);
    }

    /// Closes the current block as a branch that is skipped when no lane of `mask` is true.
    pub(super) fn close_if(&mut self, mask: Value) {
        let body = self.close().lane_code;
        self.push(Variability::Varying, Statement::If { mask, body });
    }

    pub(super) fn close_loop(&mut self) {
        let OpenBlock { id, kind, lane_code, prelude } = self.close();
        let table = (kind == BlockKind::TabledLoop).then_some(TableId(id as u32));
        if table.is_some() {
            self.push(Variability::Uniform, Statement::Loop { table, body: prelude });
        }
        self.push(Variability::Varying, Statement::Loop { table, body: lane_code });
    }

    /// Closes the current block by appending its statements to its parent. Its values stay in scope.
    pub(super) fn merge_into_parent(&mut self) {
        let block = self.close();
        let parent = self.open.last_mut().expect("the root stays open");
        parent.lane_code.extend(block.lane_code);
        self.blocks[block.id] = BlockState::MergedInto(parent.id);
    }

    /// Drops the current block. Instructions that were hoisted out of it remain, for dead code removal.
    pub(super) fn discard(&mut self) {
        self.close();
    }

    fn close(&mut self) -> OpenBlock {
        let block = self.open.pop().expect("a block is open");
        self.blocks[block.id] = BlockState::Closed;
        block
    }

    /// Where a statement goes without hoisting: the current block if varying, else the innermost with a prelude.
    fn level_for(&self, variability: Variability) -> usize {
        match variability {
            Variability::Varying => self.open.len() - 1,
            _ => self.open.iter().rposition(|block| block.kind == BlockKind::TabledLoop).unwrap_or(0),
        }
    }

    fn push(&mut self, variability: Variability, statement: Statement) {
        self.push_at(self.level_for(variability), variability, statement);
    }

    fn push_at(&mut self, level: usize, variability: Variability, statement: Statement) {
        let block = &mut self.open[level];
        if variability == Variability::Varying { &mut block.lane_code } else { &mut block.prelude }
            .push(statement);
    }

    /// The level of the open block that defines `value`, if it is still in scope.
    pub(super) fn level_of(&self, value: Value) -> Option<usize> {
        let mut block = self.homes[value.0 as usize];
        loop {
            match self.blocks[block] {
                // During `before_block`, the current block is open but off the stack.
                BlockState::Open { level } => return (level < self.open.len()).then_some(level),
                BlockState::MergedInto(parent) => block = parent,
                BlockState::Closed => return None,
            }
        }
    }

    /// Reuses an equal instruction that is in scope, or defines this one as far out as it can go.
    fn shared(&mut self, inst: Inst, variability: Variability) -> Value {
        if let Some(&value) = self.known.get(&inst)
            && self.level_of(value).is_some()
        {
            return value;
        }
        let levels =
            inst.operands().iter().map(|&value| self.level_of(value).expect("operands are in scope"));
        let mut level = levels.max().unwrap_or(0);
        if variability == Variability::Varying && !inst.operands().is_empty() {
            // Work stays inside a branch, which may be skipped.
            level =
                level.max(self.open.iter().rposition(|block| block.kind == BlockKind::Plain).unwrap_or(0));
        }
        let value = self.define(inst, variability, level);
        self.known.insert(inst, value);
        value
    }

    fn define(&mut self, inst: Inst, variability: Variability, level: usize) -> Value {
        let value = Value(self.definitions.len() as u32);
        let pattern = match inst {
            Inst::Supplied(Supplied::X | Supplied::Lane) => LanePattern::Counting,
            Inst::Pure(op, operands) => {
                LanePattern::of(op, operands.map(|value| self.definitions[value.0 as usize].pattern))
            }
            Inst::Load(..) | Inst::Get(_) if variability == Variability::Varying => LanePattern::Scattered,
            _ => LanePattern::Same,
        };
        let is_number = match inst {
            Inst::Const(bits) => !f32::from_bits(bits).is_nan(),
            Inst::Pure(Op::ToFloat, _) => true,
            Inst::Pure(Op::FMin | Op::FMax, [_, second, _]) => self.is_number(second),
            Inst::Pure(Op::Select, [_, yes, no]) => self.is_number(yes) && self.is_number(no),
            _ => false,
        };
        self.definitions.push(Definition { inst, variability, pattern, is_number });
        self.homes.push(self.open[level].id);
        self.varying += usize::from(variability == Variability::Varying);
        if variability != Variability::Constant {
            self.push_at(level, variability, Statement::Define(value));
        }
        value
    }
}
