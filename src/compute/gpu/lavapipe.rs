//! What Mesa's software driver cannot do. It reports none of this, so it is checked before a kernel is compiled.

use naga::{Block, Expression, Function, Module, Statement, TypeInner};

use crate::base::code::Code;
use crate::base::problem::Problem;
use crate::compute::kernel::{Kernel, on_deep_stack, word_count};

/// The driver keeps a mask for 80 levels of branches, and past that gives wrong pixels. It adds a few of its own.
const MAX_DEPTH: usize = 74;
/// It turns a run-time index into a branch for each element.
const MAX_INDEXED_WORDS: u64 = 1024;

pub(super) fn admit(kernel: &Kernel) -> Result<(), Problem> {
    let refuse = |what: String| {
        Err(Problem::new(Code::Limit, format!("lavapipe cannot run {what}")).with_hint("use `--backend cpu`"))
    };
    if on_deep_stack(kernel.source_bytes, || depth(&kernel.module)) > MAX_DEPTH {
        return refuse(format!(
            "branches that nest over {MAX_DEPTH} deep, where each `else if` and early `return` is a level"
        ));
    }
    match kernel
        .module
        .functions
        .iter()
        .map(|(handle, function)| largest_indexed(kernel, handle, function))
        .max()
    {
        Some(words) if words > MAX_INDEXED_WORDS => refuse(format!(
            "an array of {words} numbers with a run-time index; its limit is {MAX_INDEXED_WORDS}"
        )),
        _ => Ok(()),
    }
}

fn largest_indexed(kernel: &Kernel, handle: naga::Handle<Function>, function: &Function) -> u64 {
    let module = &kernel.module;
    let words = |(_, expression): (_, &Expression)| {
        let &Expression::Access { base, .. } = expression else { return 0 };
        match kernel.info[handle][base].ty.inner_with(&module.types) {
            &TypeInner::Pointer { base, .. } => word_count(module, &module.types[base].inner),
            value => word_count(module, value),
        }
    };
    function.expressions.iter().map(words).max().unwrap_or(0)
}

/// The deepest nesting once every call is inlined.
fn depth(module: &Module) -> usize {
    // naga orders callees before their callers.
    let mut depths = Vec::new();
    for (_, function) in module.functions.iter() {
        depths.push(Nesting::of(&function.body, &depths).depth);
    }
    depths.into_iter().max().unwrap_or(0)
}

#[derive(Default)]
struct Nesting {
    depth: usize,
    may_return: bool,
}

impl Nesting {
    fn of(block: &Block, callees: &[usize]) -> Nesting {
        // The driver has no jumps, so whatever follows a branch that may return is nested in another.
        let (mut whole, mut returns_passed) = (Nesting::default(), 0);
        for statement in block.iter() {
            let (levels, children): (usize, Vec<&Block>) = match statement {
                Statement::Block(inner) => (0, vec![inner]),
                Statement::If { accept: first, reject: second, .. }
                | Statement::Loop { body: first, continuing: second, .. } => (1, vec![first, second]),
                Statement::Switch { cases, .. } => (1, cases.iter().map(|case| &case.body).collect()),
                Statement::Call { function, .. } => (callees[function.index()], Vec::new()),
                _ => (0, Vec::new()),
            };
            let children = Vec::from_iter(children.into_iter().map(|child| Nesting::of(child, callees)));
            let may_return = children.iter().any(|child| child.may_return);
            let inner = children.iter().map(|child| child.depth).max().unwrap_or(0);
            whole.depth = whole.depth.max(returns_passed + levels + inner);
            whole.may_return |= may_return || matches!(statement, Statement::Return { .. });
            returns_passed += usize::from(may_return);
        }
        whole
    }
}
