//! Flattens the pixel code into a [`Program`], giving slots out by linear scan. Wherever it is safe, a value
//! lives in the slot of the cell that it is read from or written to, which saves the copy.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use super::prelude::Layout;
use super::program::{Operand, Program, Step, Target};
use super::ssa::{Cell, Input, Inst, Rate, Ssa, Statement, Value};

/// What occupies a slot.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Owner {
    Value(Value),
    Cell(Cell),
}

#[derive(Clone, Copy)]
enum Line<'a> {
    Start(&'a Statement),
    /// Closes the `If` or `Loop` that starts at this line.
    End(usize),
}

/// The program in order, with how long everything lives.
#[derive(Default)]
struct Listing<'a> {
    lines: Vec<Line<'a>>,
    /// The last line of the `If` or `Loop` that starts at a line.
    ends: FxHashMap<usize, usize>,
    /// The first and last lines that need an owner.
    spans: FxHashMap<Owner, (usize, usize)>,
    /// The lines that get or set a cell.
    accesses: FxHashMap<Cell, Vec<usize>>,
}

impl<'a> Listing<'a> {
    fn new(ssa: &'a Ssa) -> Self {
        let mut listing = Listing::default();
        listing.flatten(&ssa.body);
        let mut loops: Vec<(usize, usize)> = Vec::new();
        for (at, line) in listing.lines.iter().enumerate() {
            let Line::Start(statement) = *line else { continue };
            loops.retain(|&(_, end)| end > at);
            let (defined, cell) = match *statement {
                Statement::Define(value) => {
                    (Some(value), if let Inst::Get(cell) = ssa[value].inst { Some(cell) } else { None })
                }
                Statement::Set(cell, _) => (None, Some(cell)),
                _ => (None, None),
            };
            let values =
                ssa.operands(statement).chain(defined).filter(|&value| ssa[value].rate == Rate::Varying);
            for owner in values.map(Owner::Value).chain(cell.map(Owner::Cell)) {
                let (first, last) = listing.spans.entry(owner).or_insert((at, at));
                // What comes into a loop from outside is needed by every iteration.
                let entered = loops.iter().find(|(start, _)| start > first);
                *last = entered.map_or(at, |(_, end)| end + 1).max(*last);
            }
            if let Some(cell) = cell {
                listing.accesses.entry(cell).or_default().push(at);
            }
            if matches!(statement, Statement::Loop { .. }) {
                loops.push((at, listing.ends[&at]));
            }
        }
        listing
    }

    fn flatten(&mut self, block: &'a [Statement]) {
        for statement in block {
            let start = self.lines.len();
            self.lines.push(Line::Start(statement));
            if let Statement::If { body, .. } | Statement::Loop { body, .. } = statement {
                self.flatten(body);
                self.ends.insert(start, self.lines.len());
                self.lines.push(Line::End(start));
            }
        }
    }

    fn accesses_after(&self, cell: Cell, line: usize) -> &[usize] {
        let all = &self.accesses[&cell];
        &all[all.partition_point(|&access| access <= line)..]
    }

    fn is_set_between(&self, cell: Cell, after: usize, before: usize) -> bool {
        let mut between = self.accesses_after(cell, after).iter().take_while(|&&at| at < before);
        between.any(|&at| matches!(self.lines[at], Line::Start(Statement::Set(..))))
    }

    /// Finds the values that can live in a cell, and lengthens those cells' lives to suit.
    fn share_cells(&mut self, ssa: &Ssa) -> FxHashMap<Value, Cell> {
        // For each value, the first `Set` of it with no control flow between the two.
        let mut destinations = FxHashMap::default();
        let mut run_start = 0;
        for (at, line) in self.lines.iter().enumerate() {
            match *line {
                Line::Start(&Statement::Set(cell, value)) => {
                    if self.spans.get(&Owner::Value(value)).is_some_and(|&(first, _)| first >= run_start) {
                        destinations.entry(value).or_insert((cell, at));
                    }
                }
                Line::Start(Statement::Define(_) | Statement::Store { .. }) => {}
                _ => run_start = at,
            }
        }

        let (mut shared, mut busy_until) = (FxHashMap::default(), FxHashMap::<Cell, usize>::default());
        for (at, line) in self.lines.iter().enumerate() {
            let Line::Start(&Statement::Define(value)) = *line else { continue };
            let last = self.spans[&Owner::Value(value)].1;
            let (cell, holds_from) = match (ssa[value].inst, destinations.get(&value)) {
                (Inst::Get(cell), _) => (cell, at),
                (Inst::Pure(..) | Inst::Load(..), Some(&(cell, set)))
                    if self.accesses_after(cell, at)[0] == set
                        && busy_until.get(&cell).is_none_or(|&busy| busy <= at) =>
                {
                    (cell, set)
                }
                _ => continue,
            };
            if !self.is_set_between(cell, holds_from, last) {
                shared.insert(value, cell);
                busy_until.entry(cell).and_modify(|busy| *busy = last.max(*busy)).or_insert(last);
                self.spans.entry(Owner::Cell(cell)).and_modify(|span| span.1 = span.1.max(last));
            }
        }
        shared
    }
}

struct Slots<'a> {
    ssa: &'a Ssa,
    layout: &'a Layout,
    spans: &'a FxHashMap<Owner, (usize, usize)>,
    shared: FxHashMap<Value, Cell>,
    assigned: FxHashMap<Owner, u32>,
    expiring: BinaryHeap<Reverse<(usize, u32)>>,
    free: Vec<u32>,
    count: u32,
}

impl Slots<'_> {
    fn owner(&self, value: Value) -> Owner {
        self.shared.get(&value).map_or(Owner::Value(value), |&cell| Owner::Cell(cell))
    }

    fn operand(&self, value: Value) -> Operand {
        match (self.ssa[value].inst, self.ssa[value].rate) {
            (Inst::Const(bits), _) => Operand::Const(bits),
            (_, Rate::Uniform) => Operand::Table(self.layout.values[&value]),
            (Inst::Input(input), _) => {
                Operand::Slot(Input::VARYING.iter().take_while(|&&other| other != input).count() as u32)
            }
            _ => Operand::Slot(self.assigned[&self.owner(value)]),
        }
    }

    /// `live_until` is still a line here, not yet a step.
    fn target(&mut self, owner: Owner, line: usize) -> Target {
        let last = self.spans[&owner].1;
        let slot = *self.assigned.entry(owner).or_insert_with(|| {
            while let Some(&Reverse((expiry, slot))) = self.expiring.peek()
                && expiry <= line
            {
                self.expiring.pop();
                self.free.push(slot);
            }
            let slot = self.free.pop().unwrap_or(self.count);
            self.count = self.count.max(slot + 1);
            self.expiring.push(Reverse((last, slot)));
            slot
        });
        Target { slot, live_until: last as u32 }
    }

    /// A slot that passes to a new owner is still copied onto itself, as the step carries its new lifetime.
    fn copy(&mut self, from: Operand, from_owner: Owner, owner: Owner, line: usize) -> Option<Step> {
        let to = self.target(owner, line);
        (from_owner != owner).then_some(Step::Copy { to, from })
    }

    fn define(&mut self, value: Value, line: usize) -> Option<Step> {
        let owner = self.owner(value);
        Some(match self.ssa[value].inst {
            Inst::Pure(op, operands) => Step::Pure {
                op,
                from: operands.map(|operand| self.operand(operand)),
                to: self.target(owner, line),
            },
            Inst::Load(memory, index) => Step::Load {
                memory,
                pattern: self.ssa[index].pattern,
                index: self.operand(index),
                to: self.target(owner, line),
            },
            Inst::Get(cell) => {
                let cell = Owner::Cell(cell);
                return self.copy(Operand::Slot(self.assigned[&cell]), cell, owner, line);
            }
            Inst::Input(_) | Inst::Const(_) => return None,
        })
    }
}

pub(super) fn allocate(ssa: &Ssa, layout: &Layout) -> Program {
    let mut listing = Listing::new(ssa);
    let mut slots = Slots {
        ssa,
        layout,
        shared: listing.share_cells(ssa),
        spans: &listing.spans,
        assigned: FxHashMap::default(),
        expiring: BinaryHeap::new(),
        free: Vec::new(),
        count: Input::VARYING.len() as u32,
    };
    let first_row = |statement: &Statement| match statement {
        Statement::Loop { table: Some(table), .. } => Some(layout.loop_starts[table]),
        _ => None,
    };
    let (mut steps, mut loop_ends) = (Vec::new(), Vec::new());
    // For each line, the first step at or after it.
    let mut step_at = Vec::new();
    for (line, &entry) in listing.lines.iter().enumerate() {
        step_at.push(steps.len() as u32);
        steps.extend(match entry {
            Line::Start(statement) => match *statement {
                Statement::Define(value) => slots.define(value, line),
                Statement::Set(cell, value) => {
                    slots.copy(slots.operand(value), slots.owner(value), Owner::Cell(cell), line)
                }
                Statement::Store { memory, index, value, mask } => {
                    let pattern = ssa[index].pattern;
                    let [index, value, mask] = [index, value, mask].map(|operand| slots.operand(operand));
                    Some(Step::Store { memory, pattern, index, value, mask })
                }
                Statement::If { mask, .. } => {
                    Some(Step::If { mask: slots.operand(mask), end: listing.ends[&line] as u32 })
                }
                Statement::Loop { .. } => {
                    loop_ends.push(listing.ends[&line] as u32);
                    Some(Step::Loop { first_row: first_row(statement) })
                }
                Statement::Exit(when, mask) => Some(Step::Exit {
                    when,
                    mask: slots.operand(mask),
                    repeat: loop_ends[loop_ends.len() - 1],
                }),
            },
            Line::End(start) => Some(match listing.lines[start] {
                Line::Start(statement @ Statement::Loop { .. }) => {
                    loop_ends.pop();
                    Step::Repeat {
                        depth: first_row(statement).map(|word| word.depth + 1),
                        start: start as u32,
                    }
                }
                _ => Step::EndIf,
            }),
        });
    }
    step_at.push(steps.len() as u32);

    for step in &mut steps {
        let line = match step {
            Step::Pure { to, .. } | Step::Copy { to, .. } | Step::Load { to, .. } => &mut to.live_until,
            Step::If { end: line, .. }
            | Step::Exit { repeat: line, .. }
            | Step::Repeat { start: line, .. } => line,
            Step::Store { .. } | Step::EndIf | Step::Loop { .. } => continue,
        };
        *line = step_at[*line as usize];
    }
    Program { steps, slot_count: slots.count as usize }
}
