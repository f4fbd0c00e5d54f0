//! Runs the uniform half of a kernel, once for each slice of the grid, and writes the table that the lane code
//! reads. The prelude is always interpreted, one scalar at a time.
//!
//! The table is an array of words, divided into *rows*. A uniform value that the lane code reads is *exported* to a
//! fixed offset in a row. Values defined outside any tabled loop go in the root row, which comes first. A tabled loop
//! adds a row for each iteration that it starts.
//!
//! A loop's rows form a linked list, because the rows of nested loops come between them. Word 0 of a row is the index
//! of the next row. The index of the first is a word in the enclosing row. This is the table for the example loop of
//! `ssa.rs` when `p.count` is 2, leaving out the root row's other values:
//!
//! ```text
//! index   row      word 0      word 1          word 2
//! 0       root     unused      first row: 2
//! 2       i = 0    next: 5     done: false     weight: 0.0
//! 5       i = 1    next: 8     done: false     weight: 1.0
//! 8       i = 2    unused      done: true      unused
//! ```
//!
//! The lane code keeps one current row for each depth of nesting. It reads its exit condition from the row, so it
//! never follows the last link. The prelude knows nothing of masks: it runs each loop to a uniform exit, even if every
//! lane will leave earlier or skip the loop.

use rustc_hash::{FxHashMap, FxHashSet};

use super::ssa::{Holder, Inst, Memory, Ssa, Statement, Supplied, TableId, Value, Variability, walk};

/// How deeply tabled loops may nest. The JIT keeps the current row of each depth in a register.
pub(super) const MAX_TABLE_DEPTH: usize = 5;
/// A larger table is abandoned, and the slice runs without tabled loops. Such a table would not stay in the
/// processor's cache, or comes from a loop that the lanes leave long before its uniform exit.
const MAX_TABLE_WORDS: usize = 1 << 18;

/// A word in the current row at some depth of tabled loops. Depth 0 is the root.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct RowWord {
    pub(super) depth: u8,
    pub(super) offset: u32,
}

/// Scalar code. `to`, `from`, `index` and the operand of `ExitIf` are registers, which hold values and carriers
/// alike. `Export` writes a word of the current row. A `Loop` writes the index of its first row at `start_offset` in
/// the enclosing row.
enum Instruction {
    Pure { op: super::op::Op, to: u32, from: [u32; 3] },
    Supplied { supplied: Supplied, to: u32 },
    Load { memory: Memory, to: u32, index: u32 },
    Copy { to: u32, from: u32 },
    Export { offset: u32, from: u32 },
    Loop { start_offset: u32, row_words: u32, body: Vec<Instruction> },
    ExitIf(u32),
}

pub(super) struct Prelude {
    instructions: Vec<Instruction>,
    /// The registers before the first instruction, with the constants in place.
    registers: Vec<u32>,
    root_words: u32,
}

/// Where in the table the lane code finds what the prelude wrote.
#[derive(Default)]
pub(super) struct TableLayout {
    pub(super) values: FxHashMap<Value, RowWord>,
    /// For each tabled loop, the word that holds the index of its first row.
    pub(super) loop_starts: FxHashMap<TableId, RowWord>,
}

struct Compiler<'a> {
    ssa: &'a Ssa,
    /// The uniform values that the lane code reads.
    exported: FxHashSet<Value>,
    registers: Vec<u32>,
    /// The register of each value and carrier.
    numbers: FxHashMap<Holder, u32>,
    layout: TableLayout,
}

impl Compiler<'_> {
    fn register(&mut self, holder: Holder) -> u32 {
        *self.numbers.entry(holder).or_insert_with(|| {
            let initial = match holder {
                Holder::Value(value) => self.ssa[value].inst.constant().unwrap_or(0),
                Holder::Carrier(_) => 0,
            };
            self.registers.push(initial);
            self.registers.len() as u32 - 1
        })
    }

    /// Compiles the root or a loop's body. Returns the code, and the size of its row in words.
    fn block(&mut self, block: &[Statement], depth: u8) -> (Vec<Instruction>, u32) {
        // Word 0 is reserved for the link to the next row.
        let (mut code, mut row_words) = (Vec::new(), 1);
        let mut next_word = || {
            row_words += 1;
            RowWord { depth, offset: row_words - 1 }
        };
        for statement in block {
            match *statement {
                Statement::Define(value) => {
                    let to = self.register(Holder::Value(value));
                    code.push(match self.ssa[value].inst {
                        Inst::Pure(op, operands) => Instruction::Pure {
                            op,
                            to,
                            from: operands.map(|operand| self.register(Holder::Value(operand))),
                        },
                        Inst::Supplied(supplied) => Instruction::Supplied { supplied, to },
                        Inst::Load(memory, index) => {
                            Instruction::Load { memory, to, index: self.register(Holder::Value(index)) }
                        }
                        Inst::Get(carrier) => {
                            Instruction::Copy { to, from: self.register(Holder::Carrier(carrier)) }
                        }
                        Inst::Const(_) => unreachable!("constants have no statement"),
                    });
                    if self.exported.contains(&value) {
                        let word = next_word();
                        self.layout.values.insert(value, word);
                        code.push(Instruction::Export { offset: word.offset, from: to });
                    }
                }
                Statement::Set(carrier, value) => {
                    code.push(Instruction::Copy {
                        to: self.register(Holder::Carrier(carrier)),
                        from: self.register(Holder::Value(value)),
                    });
                }
                Statement::Loop { table: Some(table), ref body } => {
                    let start = next_word();
                    self.layout.loop_starts.insert(table, start);
                    let (body, row_words) = self.block(body, depth + 1);
                    code.push(Instruction::Loop { start_offset: start.offset, row_words, body });
                }
                Statement::Exit(_, condition) => {
                    code.push(Instruction::ExitIf(self.register(Holder::Value(condition))))
                }
                _ => unreachable!("the prelude has no stores, branches or untabled loops"),
            }
        }
        (code, row_words)
    }
}

impl Prelude {
    pub(super) fn compile(ssa: &Ssa) -> (Prelude, TableLayout) {
        let mut exported = FxHashSet::default();
        walk(&ssa.lane_code, &mut |statement| {
            exported.extend(
                ssa.operands(statement).filter(|&value| ssa[value].variability == Variability::Uniform),
            );
        });
        let mut compiler = Compiler {
            ssa,
            exported,
            registers: Vec::new(),
            numbers: FxHashMap::default(),
            layout: TableLayout::default(),
        };
        let (instructions, root_words) = compiler.block(&ssa.prelude, 0);
        (Prelude { instructions, registers: compiler.registers, root_words }, compiler.layout)
    }

    /// The table, or `None` if it would be too large. `read` gives a word of a read-only memory.
    pub(super) fn run(
        &self,
        supplied: &dyn Fn(Supplied) -> u32,
        read: &dyn Fn(Memory, u32) -> u32,
    ) -> Option<Vec<u32>> {
        let mut run = Evaluation {
            registers: self.registers.clone(),
            table: vec![0; self.root_words as usize],
            supplied,
            read,
        };
        run.block(&self.instructions, 0)?;
        Some(run.table)
    }
}

struct Evaluation<'a> {
    registers: Vec<u32>,
    table: Vec<u32>,
    supplied: &'a dyn Fn(Supplied) -> u32,
    read: &'a dyn Fn(Memory, u32) -> u32,
}

/// How one run of a block ended.
enum Ending {
    ReachedEnd,
    Exited,
}

impl Evaluation<'_> {
    /// Runs `block` once, exporting to the row that starts at index `row`. `None` if the table grew too large.
    fn block(&mut self, block: &[Instruction], row: usize) -> Option<Ending> {
        for instruction in block {
            let registers = &mut self.registers;
            match *instruction {
                Instruction::Pure { op, to, from: [a, b, c] } => {
                    registers[to as usize] =
                        op.apply(registers[a as usize], registers[b as usize], registers[c as usize]);
                }
                Instruction::Supplied { supplied, to } => registers[to as usize] = (self.supplied)(supplied),
                Instruction::Load { memory, to, index } => {
                    registers[to as usize] = (self.read)(memory, registers[index as usize]);
                }
                Instruction::Copy { to, from } => registers[to as usize] = registers[from as usize],
                Instruction::Export { offset, from } => {
                    self.table[row + offset as usize] = registers[from as usize]
                }
                Instruction::ExitIf(condition) if registers[condition as usize] != 0 => {
                    return Some(Ending::Exited);
                }
                Instruction::ExitIf(_) => {}
                Instruction::Loop { start_offset, row_words, ref body } => {
                    // The word that will receive the index of the next row.
                    let mut link = row + start_offset as usize;
                    loop {
                        let row = self.table.len();
                        if row > MAX_TABLE_WORDS {
                            return None;
                        }
                        self.table.resize(row + row_words as usize, 0);
                        self.table[link] = row as u32;
                        link = row;
                        if let Ending::Exited = self.block(body, row)? {
                            break;
                        }
                    }
                }
            }
        }
        Some(Ending::ReachedEnd)
    }
}
