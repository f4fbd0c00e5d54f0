//! Makes a copy of a large array count toward an effect's limit on loop iterations.
//!
//! One statement can move thousands of words, so a loop that is well within the limit could otherwise run for hours.

use naga::valid::ModuleInfo;
use naga::{
    BinaryOperator, Expression, GlobalVariable, Handle, Literal, Module, Range, Span, Statement, TypeInner,
};

use super::statements::rewrite;

/// Copying this many words counts as one iteration.
const WORDS_PER_ITERATION: u32 = 128;

/// Adds to `counter` after each large store. Returns whether there was one, in which case `info` is out of date.
pub(super) fn charge(module: &mut Module, info: &ModuleInfo, counter: Handle<GlobalVariable>) -> bool {
    let mut has_changed = false;
    for (handle, function) in module.functions.iter_mut() {
        rewrite(&mut function.body, &mut |statement| {
            let Statement::Store { value, .. } = statement else { return vec![statement] };
            let bytes = match *info[handle][value].ty.inner_with(&module.types) {
                TypeInner::Array { size: naga::ArraySize::Constant(length), stride, .. } => {
                    length.get() * stride
                }
                TypeInner::Struct { span, .. } => span,
                _ => 0,
            };
            let cost @ 1.. = bytes / 4 / WORDS_PER_ITERATION else { return vec![statement] };
            has_changed = true;
            let mut add = |expression| function.expressions.append(expression, Span::UNDEFINED);
            let (pointer, right) =
                (add(Expression::GlobalVariable(counter)), add(Expression::Literal(Literal::U32(cost))));
            let left = add(Expression::Load { pointer });
            let value = add(Expression::Binary { op: BinaryOperator::Add, left, right });
            vec![
                statement,
                Statement::Emit(Range::new_from_bounds(left, value)),
                Statement::Store { pointer, value },
            ]
        });
    }
    has_changed
}
