//! Reorders the lane code so that fewer values are live at once, and so fewer leave the processor's registers.
//!
//! The lowering takes a vector or an array through each operation in turn. Here an instruction moves up to just after
//! its last operand is made, if it is the last to read one of them. So it never adds to the values that are live.
//!
//! ```text
//! a.x = p.x * k                 a.x = p.x * k
//! a.y = p.y * k                 b.x = floor(a.x)
//! b.x = floor(a.x)    becomes   a.y = p.y * k
//! b.y = floor(a.y)              b.y = floor(a.y)
//! ```

use super::ssa::{Inst, Ssa, Statement, Value, Variability, walk};

pub(super) fn schedule(ssa: &mut Ssa) {
    let mut code = std::mem::take(&mut ssa.lane_code);
    let mut scheduler =
        Scheduler { ssa, values: vec![Placing::default(); ssa.definitions.len()], readers: Vec::new() };
    walk(&code, &mut |statement| ssa.operands(statement).for_each(|value| scheduler.of(value).unread += 1));
    scheduler.block(&mut code);
    ssa.lane_code = code;
}

#[derive(Clone, Copy, Default)]
struct Placing {
    /// Its reads that have yet to be placed.
    unread: u32,
    /// Whether it is defined in the current run of statements, and has yet to be placed.
    is_waiting: bool,
    /// The first entry of its list in [`Scheduler::readers`].
    readers: Option<u32>,
}

struct Scheduler<'a> {
    ssa: &'a Ssa,
    /// By each value's number.
    values: Vec<Placing>,
    /// Linked lists of the instructions that read a value in the run that defines it.
    readers: Vec<(Value, Option<u32>)>,
}

impl Scheduler<'_> {
    fn of(&mut self, value: Value) -> &mut Placing {
        &mut self.values[value.0 as usize]
    }

    /// Nothing moves past a branch, a loop or an exit.
    fn block(&mut self, block: &mut Vec<Statement>) {
        let mut run = Vec::new();
        for mut statement in std::mem::take(block) {
            if matches!(statement, Statement::Define(_) | Statement::Set(..) | Statement::Store { .. }) {
                self.enrol(&statement);
                run.push(statement);
                continue;
            }
            run.drain(..).for_each(|statement| self.place(statement, block));
            if let Statement::If { body, .. } | Statement::Loop { body, .. } = &mut statement {
                self.block(body);
            }
            self.place(statement, block);
        }
        run.into_iter().for_each(|statement| self.place(statement, block));
    }

    fn enrol(&mut self, statement: &Statement) {
        let &Statement::Define(value) = statement else { return };
        self.of(value).is_waiting = true;
        // A load or a `get` must stay in order with the writes.
        let inst @ Inst::Pure(..) = self.ssa[value].inst else { return };
        for &operand in inst.operands() {
            if self.of(operand).is_waiting {
                let entry = self.readers.len() as u32;
                let next = self.of(operand).readers.replace(entry);
                self.readers.push((value, next));
            }
        }
    }

    /// Places a statement, unless it has moved up, and then each instruction that may follow it at once.
    fn place(&mut self, statement: Statement, block: &mut Vec<Statement>) {
        let (mut next, mut candidates) = (Some(statement), Vec::new());
        while let Some(statement) = next {
            if let Statement::Define(value) = statement {
                if !std::mem::take(&mut self.of(value).is_waiting) {
                    return;
                }
                let first = self.of(value).readers.map(|entry| self.readers[entry as usize]);
                let readers = std::iter::successors(first, |&(_, next)| Some(self.readers[next? as usize]));
                candidates.extend(readers.map(|(reader, _)| reader));
            }
            self.ssa.operands(&statement).for_each(|value| self.of(value).unread -= 1);
            block.push(statement);
            next = std::iter::from_fn(|| candidates.pop())
                .find(|&value| self.may_follow(value))
                .map(Statement::Define);
        }
    }

    fn may_follow(&self, value: Value) -> bool {
        let (operands, of) = (self.ssa[value].inst.operands(), |value: &Value| self.values[value.0 as usize]);
        let is_last_read = |operand: &Value| {
            let reads = operands.iter().filter(|&other| other == operand).count() as u32;
            self.ssa[*operand].variability == Variability::Varying && of(operand).unread == reads
        };
        of(&value).is_waiting
            && !operands.iter().any(|operand| of(operand).is_waiting)
            && operands.iter().any(is_last_read)
    }
}
