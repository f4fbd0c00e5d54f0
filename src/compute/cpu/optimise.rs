//! The passes that need the whole program: removing dead code, and fusing multiplies into adds. The builder has
//! already folded, shared and hoisted instructions.
//!
//! Dead code removal is mark and sweep. Stores are live, and so is everything that a live statement reads. A live
//! `get` makes every `set` of its carrier live. A loop's exits are needed only if something else in the loop is, so a
//! loop that computes nothing useful disappears. Marking repeats until it finds nothing new, because a `set` at the
//! bottom of a loop feeds the `get` at the top.
//!
//! Fusing rewrites an add in place, and a second sweep drops the multiply. In the example loop of
//! `ssa.rs`:
//!
//! ```text
//! product = u * weight
//! total = sum + product      becomes      total = mul_add(u, weight, sum)
//! ```

use rustc_hash::FxHashSet;

use super::op::Op;
use super::ssa::{Carrier, Inst, Ssa, Statement, TableId, Value, walk};

pub(super) fn optimise(ssa: &mut Ssa) {
    let mut live = Live::find(ssa);
    live.remove_the_rest(ssa);
    fuse_multiplies(ssa, &mut live);
    live.remove_the_rest(ssa);
}

/// Everything that some store depends on.
struct Live {
    /// By each value's number.
    values: Vec<bool>,
    carriers: FxHashSet<Carrier>,
    tables: FxHashSet<TableId>,
}

impl Live {
    fn find(ssa: &Ssa) -> Live {
        let values = vec![false; ssa.definitions.len()];
        let mut live = Live { values, carriers: FxHashSet::default(), tables: FxHashSet::default() };
        loop {
            let before = live.size();
            live.mark(ssa, &ssa.lane_code, false);
            live.mark(ssa, &ssa.prelude, true);
            if live.size() == before {
                return live;
            }
        }
    }

    fn remove_the_rest(&self, ssa: &mut Ssa) {
        self.sweep(&mut ssa.lane_code, false);
        self.sweep(&mut ssa.prelude, true);
    }

    fn size(&self) -> usize {
        self.values.iter().filter(|&&is_live| is_live).count() + self.carriers.len() + self.tables.len()
    }

    fn mark_operands(&mut self, ssa: &Ssa, statement: &Statement) {
        ssa.operands(statement).for_each(|value| self.values[value.0 as usize] = true);
    }

    /// Marks what the live statements of `block` need, and returns whether there are any.
    fn mark(&mut self, ssa: &Ssa, block: &[Statement], in_prelude: bool) -> bool {
        let mut any = false;
        for statement in block.iter().rev() {
            let live = match statement {
                Statement::Define(value) => self.values[value.0 as usize],
                Statement::Set(carrier, _) => self.carriers.contains(carrier),
                Statement::Store { .. } => true,
                Statement::If { body, .. } => self.mark(ssa, body, in_prelude),
                Statement::Loop { table, body } => {
                    // The prelude must run a loop whose rows the lane code walks, even if the rows hold no values.
                    let walked = in_prelude && table.is_some_and(|table| self.tables.contains(&table));
                    self.mark(ssa, body, in_prelude) || walked
                }
                Statement::Exit(..) => false,
            };
            if !live {
                continue;
            }
            any = true;
            self.mark_operands(ssa, statement);
            match statement {
                Statement::Define(value) => {
                    if let Inst::Get(carrier) = ssa[*value].inst {
                        self.carriers.insert(carrier);
                    }
                }
                Statement::Loop { table, body } => {
                    self.tables.extend(table);
                    let exits = body.iter().filter(|statement| matches!(statement, Statement::Exit(..)));
                    exits.for_each(|exit| self.mark_operands(ssa, exit));
                }
                _ => {}
            }
        }
        any
    }

    /// Removes the statements that were not marked.
    fn sweep(&self, block: &mut Vec<Statement>, in_prelude: bool) {
        block.retain_mut(|statement| match statement {
            Statement::Define(value) => self.values[value.0 as usize],
            Statement::Set(carrier, _) => self.carriers.contains(carrier),
            Statement::Store { .. } | Statement::Exit(..) => true,
            Statement::Loop { table: Some(table), body } if in_prelude => {
                self.sweep(body, in_prelude);
                self.tables.contains(table)
            }
            Statement::If { body, .. } | Statement::Loop { body, .. } => {
                // A dead loop's exit conditions were never marked, so sweeping leaves only its exits.
                self.sweep(body, in_prelude);
                body.iter().any(|statement| !matches!(statement, Statement::Exit(..)))
            }
        });
    }
}

/// Fusing is decided here, once, so that every executor rounds alike. A product with other uses is not fused:
/// `x * k - floor(x * k)` must subtract from the same rounded number that it floored. Nor is a uniform product
/// fused into a varying add, which would move the multiply into the lane code.
fn fuse_multiplies(ssa: &mut Ssa, live: &mut Live) {
    let mut uses = vec![0u32; ssa.definitions.len()];
    for block in [&ssa.prelude, &ssa.lane_code] {
        walk(block, &mut |statement| ssa.operands(statement).for_each(|value| uses[value.0 as usize] += 1));
    }
    for index in 0..ssa.definitions.len() {
        let definition = ssa.definitions[index];
        if !live.values[index] {
            continue;
        }
        let Inst::Pure(op @ (Op::FAdd | Op::FSub), [left, right, _]) = definition.inst else { continue };
        let factors = |value: Value| match ssa[value].inst {
            Inst::Pure(Op::FMul, [a, b, _])
                if uses[value.0 as usize] == 1 && ssa[value].variability == definition.variability =>
            {
                Some((a, b))
            }
            _ => None,
        };
        let (fused, (a, b), product, addend) = match (op, factors(left), factors(right)) {
            (Op::FAdd, _, Some(factors)) => (Op::MulAdd, factors, right, left),
            (Op::FAdd, Some(factors), _) => (Op::MulAdd, factors, left, right),
            (_, _, Some(factors)) => (Op::NegMulAdd, factors, right, left),
            (_, Some(factors), _) => (Op::MulSub, factors, left, right),
            _ => continue,
        };
        ssa.definitions[index].inst = Inst::Pure(fused, [a, b, addend]);
        live.values[product.0 as usize] = false;
    }
}
