//! Flattens the lane code into a [`Program`], and assigns slots by linear scan.
//!
//! 1. The nested statements become a list of numbered *lines*. Each varying value and each carrier gets a *live range*,
//!    from the first line that needs it to the last.
//! 2. Where it is safe, a value shares the slot of the carrier that it is read from or written to, so that the `get`
//!    or `set` needs no copy.
//! 3. One pass gives out the slots and emits the steps. A slot is reused once its holder's live range has ended. There
//!    is no limit on slots, so nothing is spilled here: machine registers are the JIT's concern.
//!
//! Constants and uniform values need no slot, as an operand can be a constant or a word of the table. In the example
//! loop of `ssa.rs`, `sum`, `total` and `result` all share the slot of `SUM`:
//!
//! ```text
//! lines                                  steps
//! set SUM, 0.0                           Copy    SUM <- 0.0
//! loop #0                                Loop    first row: a word of the root row
//!   sum = get SUM
//!   exit if any lane of done             Exit    if any lane of row[1]
//!   total = mul_add(u, weight, sum)      Pure    SUM <- MulAdd(U, row[2], SUM)
//!   set SUM, total
//! end                                    Repeat  with the next row
//! result = get SUM
//! ```

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use super::prelude::TableLayout;
use super::program::{Operand, Program, ResultSlot, Step};
use super::ssa::{Carrier, Holder, Inst, Ssa, Statement, Supplied, Value, Variability};

#[derive(Clone, Copy)]
enum Line<'a> {
    Start(&'a Statement),
    /// Closes the `If` or `Loop` that starts at the given line.
    End(usize),
}

/// The first and last lines that need a holder.
#[derive(Clone, Copy)]
struct LiveRange {
    first: usize,
    last: usize,
}

/// The lane code as a list of lines, with the live range of every holder.
#[derive(Default)]
struct Flattened<'a> {
    lines: Vec<Line<'a>>,
    /// The last line of the `If` or `Loop` that starts at a line.
    ends: FxHashMap<usize, usize>,
    live_ranges: FxHashMap<Holder, LiveRange>,
    /// The lines that get or set a carrier.
    accesses: FxHashMap<Carrier, Vec<usize>>,
}

impl<'a> Flattened<'a> {
    fn new(ssa: &'a Ssa) -> Self {
        let mut flattened = Flattened::default();
        flattened.flatten(&ssa.lane_code);
        // The first and last lines of the loops around the current line, outermost first.
        let mut loops: Vec<(usize, usize)> = Vec::new();
        for (at, line) in flattened.lines.iter().enumerate() {
            let Line::Start(statement) = *line else { continue };
            loops.retain(|&(_, end)| end > at);
            let (defined, carrier) = match *statement {
                Statement::Define(value) => {
                    (Some(value), if let Inst::Get(carrier) = ssa[value].inst { Some(carrier) } else { None })
                }
                Statement::Set(carrier, _) => (None, Some(carrier)),
                _ => (None, None),
            };
            let values = ssa
                .operands(statement)
                .chain(defined)
                .filter(|&value| ssa[value].variability == Variability::Varying);
            for holder in values.map(Holder::Value).chain(carrier.map(Holder::Carrier)) {
                let LiveRange { first, last } =
                    flattened.live_ranges.entry(holder).or_insert(LiveRange { first: at, last: at });
                // A holder from before a loop is needed by every iteration, so it lives past the loop's end.
                let entered = loops.iter().find(|(start, _)| start > first);
                *last = entered.map_or(at, |(_, end)| end + 1).max(*last);
            }
            if let Some(carrier) = carrier {
                flattened.accesses.entry(carrier).or_default().push(at);
            }
            if matches!(statement, Statement::Loop { .. }) {
                loops.push((at, flattened.ends[&at]));
            }
        }
        flattened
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

    fn accesses_after(&self, carrier: Carrier, line: usize) -> &[usize] {
        let all = &self.accesses[&carrier];
        &all[all.partition_point(|&access| access <= line)..]
    }

    /// Both bounds are exclusive.
    fn is_set_between(&self, carrier: Carrier, after: usize, before: usize) -> bool {
        let mut between = self.accesses_after(carrier, after).iter().take_while(|&&at| at < before);
        between.any(|&at| matches!(self.lines[at], Line::Start(Statement::Set(..))))
    }

    /// Finds the values that can share a carrier's slot, and extends the carriers' live ranges to cover them.
    fn share_carriers(&mut self, ssa: &Ssa) -> FxHashMap<Value, Carrier> {
        // For each value, the carrier and line of its first `Set`, if no control flow lies between that and the
        // value's definition. `run_start` is the latest line of control flow.
        let mut destinations = FxHashMap::default();
        let mut run_start = 0;
        for (at, line) in self.lines.iter().enumerate() {
            match *line {
                Line::Start(&Statement::Set(carrier, value)) => {
                    if self
                        .live_ranges
                        .get(&Holder::Value(value))
                        .is_some_and(|range| range.first >= run_start)
                    {
                        destinations.entry(value).or_insert((carrier, at));
                    }
                }
                Line::Start(Statement::Define(_) | Statement::Store { .. }) => {}
                _ => run_start = at,
            }
        }

        // `busy_until` is the last line that needs a value already sharing the carrier's slot.
        let (mut shared, mut busy_until) = (FxHashMap::default(), FxHashMap::<Carrier, usize>::default());
        for (at, line) in self.lines.iter().enumerate() {
            let Line::Start(&Statement::Define(value)) = *line else { continue };
            let last = self.live_ranges[&Holder::Value(value)].last;
            let (carrier, holds_from) = match (ssa[value].inst, destinations.get(&value)) {
                (Inst::Get(carrier), _) => (carrier, at),
                // Computing straight into the slot writes it early, so nothing may still need its old content.
                (Inst::Pure(..) | Inst::Load(..), Some(&(carrier, set)))
                    if self.accesses_after(carrier, at)[0] == set
                        && busy_until.get(&carrier).is_none_or(|&busy| busy <= at) =>
                {
                    (carrier, set)
                }
                _ => continue,
            };
            // The carrier must keep the value for as long as the value is needed.
            if !self.is_set_between(carrier, holds_from, last) {
                shared.insert(value, carrier);
                busy_until.entry(carrier).and_modify(|busy| *busy = last.max(*busy)).or_insert(last);
                self.live_ranges
                    .entry(Holder::Carrier(carrier))
                    .and_modify(|range| range.last = range.last.max(last));
            }
        }
        shared
    }
}

struct SlotAllocator<'a> {
    ssa: &'a Ssa,
    layout: &'a TableLayout,
    live_ranges: &'a FxHashMap<Holder, LiveRange>,
    shared: FxHashMap<Value, Carrier>,
    assigned: FxHashMap<Holder, u32>,
    /// The slots in use, as (last line of the holder's live range, slot), earliest first.
    expiring: BinaryHeap<Reverse<(usize, u32)>>,
    free: Vec<u32>,
    count: u32,
}

impl SlotAllocator<'_> {
    fn holder(&self, value: Value) -> Holder {
        self.shared.get(&value).map_or(Holder::Value(value), |&carrier| Holder::Carrier(carrier))
    }

    fn operand(&self, value: Value) -> Operand {
        match (self.ssa[value].inst, self.ssa[value].variability) {
            (Inst::Const(bits), _) => Operand::Const(bits),
            (_, Variability::Uniform) => Operand::Table(self.layout.values[&value]),
            (Inst::Supplied(supplied), _) => {
                Operand::Slot(Supplied::VARYING.iter().take_while(|&&other| other != supplied).count() as u32)
            }
            _ => Operand::Slot(self.assigned[&self.holder(value)]),
        }
    }

    /// The holder's slot, which is assigned at its first write. `live_until` is a line number here, and
    /// [`allocate`] converts it to a step number.
    fn target(&mut self, holder: Holder, line: usize) -> ResultSlot {
        let last = self.live_ranges[&holder].last;
        let slot = *self.assigned.entry(holder).or_insert_with(|| {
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
        ResultSlot { slot, live_until: last as u32 }
    }

    /// No step is needed if both sides have the same holder. Different holders that happen to get the same slot
    /// still need one, because the JIT must learn that the slot's content now lives longer.
    fn copy(&mut self, from: Operand, from_holder: Holder, holder: Holder, line: usize) -> Option<Step> {
        let to = self.target(holder, line);
        (from_holder != holder).then_some(Step::Copy { to, from })
    }

    fn define(&mut self, value: Value, line: usize) -> Option<Step> {
        let holder = self.holder(value);
        Some(match self.ssa[value].inst {
            Inst::Pure(op, operands) => Step::Pure {
                op,
                from: operands.map(|operand| self.operand(operand)),
                to: self.target(holder, line),
            },
            Inst::Load(memory, index) => Step::Load {
                memory,
                pattern: self.ssa[index].pattern,
                index: self.operand(index),
                to: self.target(holder, line),
            },
            Inst::Get(carrier) => {
                let carrier = Holder::Carrier(carrier);
                return self.copy(Operand::Slot(self.assigned[&carrier]), carrier, holder, line);
            }
            Inst::Supplied(_) | Inst::Const(_) => return None,
        })
    }
}

pub(super) fn allocate(ssa: &Ssa, layout: &TableLayout) -> Program {
    let mut flattened = Flattened::new(ssa);
    let mut slots = SlotAllocator {
        ssa,
        layout,
        shared: flattened.share_carriers(ssa),
        live_ranges: &flattened.live_ranges,
        assigned: FxHashMap::default(),
        expiring: BinaryHeap::new(),
        free: Vec::new(),
        count: Supplied::VARYING.len() as u32,
    };
    let first_row = |statement: &Statement| match statement {
        Statement::Loop { table: Some(table), .. } => Some(layout.loop_starts[table]),
        _ => None,
    };
    let (mut steps, mut loop_ends) = (Vec::new(), Vec::new());
    // For each line, the first step at or after it.
    let mut step_at = Vec::new();
    for (line, &entry) in flattened.lines.iter().enumerate() {
        step_at.push(steps.len() as u32);
        steps.extend(match entry {
            Line::Start(statement) => match *statement {
                Statement::Define(value) => slots.define(value, line),
                Statement::Set(carrier, value) => {
                    slots.copy(slots.operand(value), slots.holder(value), Holder::Carrier(carrier), line)
                }
                Statement::Store { memory, index, value, mask } => {
                    let pattern = ssa[index].pattern;
                    let [index, value, mask] = [index, value, mask].map(|operand| slots.operand(operand));
                    Some(Step::Store { memory, pattern, index, value, mask })
                }
                Statement::If { mask, .. } => {
                    Some(Step::If { mask: slots.operand(mask), end: flattened.ends[&line] as u32 })
                }
                Statement::Loop { .. } => {
                    loop_ends.push(flattened.ends[&line] as u32);
                    Some(Step::Loop { first_row: first_row(statement) })
                }
                Statement::Exit(when, mask) => Some(Step::Exit {
                    when,
                    mask: slots.operand(mask),
                    repeat: loop_ends[loop_ends.len() - 1],
                }),
            },
            Line::End(start) => Some(match flattened.lines[start] {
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

    // The steps refer to lines so far. Some lines gave no step, so convert the line numbers to step numbers.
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
