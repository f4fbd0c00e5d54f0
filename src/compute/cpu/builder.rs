//! Builds [`Ssa`]. Each instruction is simplified, shared with an equal one if that is in scope, and placed
//! as far out as its operands allow: a uniform one in the prelude, a loop invariant before its loop.

use rustc_hash::FxHashMap;

use super::op::{Op, TRUE};
use super::ssa::{Cell, ExitWhen, Input, Inst, Memory, Node, Pattern, Rate, Ssa, Statement, TableId, Value};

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
    nodes: Vec<Node>,
    /// The block that defines each node.
    homes: Vec<usize>,
    blocks: Vec<BlockState>,
    open: Vec<OpenBlock>,
    known: FxHashMap<Inst, Value>,
    constants: Vec<u32>,
    cells: u32,
    /// Instructions asked for, folded or not, and varying ones made: the measures that bound unrolling.
    pub(super) requested: usize,
    pub(super) varying: usize,
}

impl Builder {
    pub(super) fn new() -> Self {
        let mut builder = Builder {
            nodes: Vec::new(),
            homes: Vec::new(),
            blocks: Vec::new(),
            open: Vec::new(),
            known: FxHashMap::default(),
            constants: vec![0],
            cells: 0,
            requested: 0,
            varying: 0,
        };
        builder.open(BlockKind::TabledLoop);
        builder
    }

    pub(super) fn finish(mut self, scratch_words: u32) -> Ssa {
        let OpenBlock { prelude, body, .. } = self.close();
        Ssa { nodes: self.nodes, prelude, body, constants: self.constants, scratch_words }
    }

    pub(super) fn inst(&self, value: Value) -> Inst {
        self.nodes[value.0 as usize].inst
    }

    pub(super) fn rate(&self, value: Value) -> Rate {
        self.nodes[value.0 as usize].rate
    }

    pub(super) fn as_constant(&self, value: Value) -> Option<u32> {
        if let Inst::Const(bits) = self.inst(value) { Some(bits) } else { None }
    }

    pub(super) fn word(&mut self, bits: u32) -> Value {
        self.shared(Inst::Const(bits), Rate::Constant)
    }

    pub(super) fn float(&mut self, value: f32) -> Value {
        self.word(value.to_bits())
    }

    pub(super) fn boolean(&mut self, truth: bool) -> Value {
        self.word(if truth { TRUE } else { 0 })
    }

    pub(super) fn input(&mut self, input: Input) -> Value {
        let rate = if Input::VARYING.contains(&input) { Rate::Varying } else { Rate::Uniform };
        self.shared(Inst::Input(input), rate)
    }

    pub(super) fn op(&mut self, op: Op, operands: &[Value]) -> Value {
        self.requested += 1;
        let mut all = [operands[0]; 3];
        all[..op.arity()].copy_from_slice(operands);
        if let [Some(a), Some(b), Some(c)] = all.map(|value| self.as_constant(value)) {
            return self.word(op.apply(a, b, c));
        }
        // The rarer operand goes second, where an x86 instruction can take it from memory.
        let order = |value: Value| (std::cmp::Reverse(self.rate(value)), value);
        if op.commutes() && order(all[1]) < order(all[0]) {
            all.swap(0, 1);
            if op.arity() == 2 {
                all[2] = all[0];
            }
        }
        self.simplify(op, all).unwrap_or_else(|| {
            let rate = all.iter().map(|&value| self.rate(value)).max().unwrap_or(Rate::Constant);
            self.shared(Inst::Pure(op, all), rate)
        })
    }

    /// Reads memory that no kernel invocation writes.
    pub(super) fn load(&mut self, memory: Memory, index: Value) -> Value {
        self.shared(Inst::Load(memory, index), self.rate(index).max(Rate::Uniform))
    }

    /// Reads memory in order with the stores to it.
    pub(super) fn load_mutable(&mut self, memory: Memory, index: Value) -> Value {
        self.define(Inst::Load(memory, index), Rate::Varying, self.open.len() - 1)
    }

    pub(super) fn store(&mut self, memory: Memory, index: Value, value: Value, mask: Value) {
        self.push(Rate::Varying, Statement::Store { memory, index, value, mask });
    }

    /// Where `words` start in [`Memory::Constants`].
    pub(super) fn intern(&mut self, words: &[u32]) -> u32 {
        let start = self.constants.windows(words.len()).position(|window| window == words);
        start.unwrap_or_else(|| {
            self.constants.extend_from_slice(words);
            self.constants.len() - words.len()
        }) as u32
    }

    pub(super) fn cell(&mut self) -> Cell {
        self.cells += 1;
        Cell(self.cells - 1)
    }

    /// A cell is used at one rate only.
    pub(super) fn get(&mut self, cell: Cell, rate: Rate) -> Value {
        self.define(Inst::Get(cell), rate, self.level_for(rate))
    }

    pub(super) fn set(&mut self, cell: Cell, rate: Rate, value: Value) {
        self.push(rate, Statement::Set(cell, value));
    }

    pub(super) fn mark_counting(&mut self, value: Value) {
        self.nodes[value.0 as usize].pattern = Pattern::Counting;
    }

    pub(super) fn exit(&mut self, when: ExitWhen, mask: Value) {
        let tabled = self.open.last().is_some_and(|block| block.kind == BlockKind::TabledLoop);
        if tabled && self.rate(mask) < Rate::Varying {
            self.push(Rate::Uniform, Statement::Exit(when, mask));
        }
        self.push(Rate::Varying, Statement::Exit(when, mask));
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
        self.push(Rate::Varying, Statement::If { mask, body });
    }

    pub(super) fn close_loop(&mut self) {
        let OpenBlock { id, kind, body, prelude } = self.close();
        let table = (kind == BlockKind::TabledLoop).then_some(TableId(id as u32));
        if table.is_some() {
            self.push(Rate::Uniform, Statement::Loop { table, body: prelude });
        }
        self.push(Rate::Varying, Statement::Loop { table, body });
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

    fn level_for(&self, rate: Rate) -> usize {
        match rate {
            Rate::Varying => self.open.len() - 1,
            _ => self.open.iter().rposition(|block| block.kind == BlockKind::TabledLoop).unwrap_or(0),
        }
    }

    fn push(&mut self, rate: Rate, statement: Statement) {
        self.push_at(self.level_for(rate), rate, statement);
    }

    fn push_at(&mut self, level: usize, rate: Rate, statement: Statement) {
        let block = &mut self.open[level];
        if rate == Rate::Varying { &mut block.body } else { &mut block.prelude }.push(statement);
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

    fn shared(&mut self, inst: Inst, rate: Rate) -> Value {
        if let Some(&value) = self.known.get(&inst)
            && self.level_of(value).is_some()
        {
            return value;
        }
        let levels =
            inst.operands().iter().map(|&value| self.level_of(value).expect("operands are in scope"));
        let mut level = levels.max().unwrap_or(0);
        if rate == Rate::Varying && !inst.operands().is_empty() {
            // Work stays inside a branch, which may be skipped.
            level =
                level.max(self.open.iter().rposition(|block| block.kind == BlockKind::Plain).unwrap_or(0));
        }
        let value = self.define(inst, rate, level);
        self.known.insert(inst, value);
        value
    }

    fn define(&mut self, inst: Inst, rate: Rate, level: usize) -> Value {
        let value = Value(self.nodes.len() as u32);
        let pattern = match inst {
            Inst::Input(Input::X | Input::Lane) => Pattern::Counting,
            Inst::Pure(op, operands) => {
                Pattern::of(op, operands.map(|value| self.nodes[value.0 as usize].pattern))
            }
            Inst::Load(..) | Inst::Get(_) if rate == Rate::Varying => Pattern::Scattered,
            _ => Pattern::Same,
        };
        self.nodes.push(Node { inst, rate, pattern });
        self.homes.push(self.open[level].id);
        self.varying += usize::from(rate == Rate::Varying);
        if rate != Rate::Constant {
            self.push_at(level, rate, Statement::Define(value));
        }
        value
    }
}
