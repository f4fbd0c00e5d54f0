//! Builds [`Ssa`]. Each instruction is simplified, shared with an equal one if that is in scope, and placed
//! as far out as its operands allow: a uniform one in the prelude, a loop invariant before its loop.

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
    Loop,
    TabledLoop,
}

struct OpenBlock {
    id: usize,
    kind: BlockKind,
    body: Vec<Statement>,
    /// Used by the root and by tabled loops.
    prelude: Vec<Statement>,
}

#[derive(Clone, Copy)]
enum BlockState {
    Open { level: usize },
    MergedInto(usize),
    Closed,
}

pub(super) struct Builder {
    definitions: Vec<Definition>,
    /// The block that defines each definition.
    homes: Vec<usize>,
    blocks: Vec<BlockState>,
    open: Vec<OpenBlock>,
    known: FxHashMap<Inst, Value>,
    constants: Vec<u32>,
    carriers: u32,
    /// Instructions asked for, folded or not, and varying ones made: the measures that bound unrolling.
    pub(super) requested: usize,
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
            constants: vec![0],
            carriers: 0,
            requested: 0,
            varying: 0,
        };
        builder.open(BlockKind::TabledLoop);
        builder
    }

    pub(super) fn finish(mut self, scratch_words: u32) -> Ssa {
        let OpenBlock { prelude, body, .. } = self.close();
        Ssa { definitions: self.definitions, prelude, body, constants: self.constants, scratch_words }
    }

    pub(super) fn inst(&self, value: Value) -> Inst {
        self.definitions[value.0 as usize].inst
    }

    pub(super) fn variability(&self, value: Value) -> Variability {
        self.definitions[value.0 as usize].variability
    }

    pub(super) fn as_constant(&self, value: Value) -> Option<u32> {
        if let Inst::Const(bits) = self.inst(value) { Some(bits) } else { None }
    }

    pub(super) fn word(&mut self, bits: u32) -> Value {
        self.shared(Inst::Const(bits), Variability::Constant)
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
        // The rarer operand goes second, where an x86 instruction can take it from memory.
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

    /// Reads memory that no kernel invocation writes.
    pub(super) fn load(&mut self, memory: Memory, index: Value) -> Value {
        self.shared(Inst::Load(memory, index), self.variability(index).max(Variability::Uniform))
    }

    /// Reads memory in order with the stores to it.
    pub(super) fn load_mutable(&mut self, memory: Memory, index: Value) -> Value {
        self.define(Inst::Load(memory, index), Variability::Varying, self.open.len() - 1)
    }

    pub(super) fn store(&mut self, memory: Memory, index: Value, value: Value, mask: Value) {
        self.push(Variability::Varying, Statement::Store { memory, index, value, mask });
    }

    /// Where `words` start in [`Memory::Constants`].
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

    /// A carrier is used at one variability only.
    pub(super) fn get(&mut self, carrier: Carrier, variability: Variability) -> Value {
        self.define(Inst::Get(carrier), variability, self.level_for(variability))
    }

    pub(super) fn set(&mut self, carrier: Carrier, variability: Variability, value: Value) {
        self.push(variability, Statement::Set(carrier, value));
    }

    pub(super) fn mark_counting(&mut self, value: Value) {
        self.definitions[value.0 as usize].pattern = LanePattern::Counting;
    }

    pub(super) fn exit(&mut self, when: ExitWhen, mask: Value) {
        let tabled = self.open.last().is_some_and(|block| block.kind == BlockKind::TabledLoop);
        if tabled && self.variability(mask) < Variability::Varying {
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
        self.open.push(OpenBlock { id: self.blocks.len() - 1, kind, body: Vec::new(), prelude: Vec::new() });
    }

    /// Whether the current block does enough work to be worth a branch around it.
    pub(super) fn worth_skipping(&self) -> bool {
        const BRANCH_COST: usize = 20;
        let cost = |statement: &Statement| match statement {
            Statement::Define(value) => match self.inst(*value) {
                Inst::Load(..) | Inst::Pure(Op::FDiv | Op::Sqrt, _) => 8,
                _ => 1,
            },
            _ => BRANCH_COST,
        };
        self.open[self.open.len() - 1].body.iter().map(cost).sum::<usize>() >= BRANCH_COST
    }

    /// Runs `build` in the parent of the current block, so that what it emits comes before that block.
    pub(super) fn before_block(&mut self, build: impl FnOnce(&mut Self)) {
        let block = self.open.pop().expect("a block is open");
        build(self);
        self.open.push(block);
    }

    pub(super) fn close_if(&mut self, mask: Value) {
        let body = self.close().body;
        self.push(Variability::Varying, Statement::If { mask, body });
    }

    pub(super) fn close_loop(&mut self) {
        let OpenBlock { id, kind, body, prelude } = self.close();
        let table = (kind == BlockKind::TabledLoop).then_some(TableId(id as u32));
        if table.is_some() {
            self.push(Variability::Uniform, Statement::Loop { table, body: prelude });
        }
        self.push(Variability::Varying, Statement::Loop { table, body });
    }

    pub(super) fn merge_into_parent(&mut self) {
        let block = self.close();
        let parent = self.open.last_mut().expect("the root stays open");
        parent.body.extend(block.body);
        self.blocks[block.id] = BlockState::MergedInto(parent.id);
    }

    /// Whatever the block had placed further out stays there, as dead code.
    pub(super) fn discard(&mut self) {
        self.close();
    }

    fn close(&mut self) -> OpenBlock {
        let block = self.open.pop().expect("a block is open");
        self.blocks[block.id] = BlockState::Closed;
        block
    }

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
        if variability == Variability::Varying { &mut block.body } else { &mut block.prelude }
            .push(statement);
    }

    /// The level of the open block that defines `value`, if it is still in scope.
    pub(super) fn level_of(&self, value: Value) -> Option<usize> {
        let mut block = self.homes[value.0 as usize];
        loop {
            match self.blocks[block] {
                BlockState::Open { level } => return (level < self.open.len()).then_some(level),
                BlockState::MergedInto(parent) => block = parent,
                BlockState::Closed => return None,
            }
        }
    }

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
        self.definitions.push(Definition { inst, variability, pattern });
        self.homes.push(self.open[level].id);
        self.varying += usize::from(variability == Variability::Varying);
        if variability != Variability::Constant {
            self.push_at(level, variability, Statement::Define(value));
        }
        value
    }
}
