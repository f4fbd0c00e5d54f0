//! Refuses an effect that would be too large to compile, as the CPU backend inlines every call.

use naga::valid::ModuleInfo;
use naga::{Module, Statement, TypeInner};

use super::subset::walk;
use crate::base::code::Code;
use crate::base::limits::{INLINED_VALUES, VARIABLE_WORDS};
use crate::base::problem::Problem;
use crate::compute::kernel::{start_of, word_count};
use crate::files::text::Text;

/// Holds each type, and the global variables in total, to `VARIABLE_WORDS`. The module need not have been validated.
pub(super) fn check_variables(module: &Module, text: &Text) -> Result<(), Problem> {
    let globals =
        module.global_variables.iter().map(|(_, global)| word_count(module, &module.types[global.ty].inner));
    let types = module.types.iter().map(|(_, ty)| word_count(module, &ty.inner));
    if types.chain([globals.fold(0, u64::saturating_add)]).any(|words| words > VARIABLE_WORDS) {
        return Err(too_many_words().at(&text.origin(0)));
    }
    Ok(())
}

/// Refuses the first function that is too large once its calls are inlined.
pub(super) fn check_functions(module: &Module, info: &ModuleInfo, text: &Text) -> Result<(), Problem> {
    // For each function, with its calls inlined: (scalars computed, words of variables held at once). naga lists
    // callees before their callers, so a callee's entry is always ready.
    let mut sizes: Vec<(u64, u64)> = Vec::new();
    for (handle, function) in module.functions.iter() {
        let (mut values, mut callee_words) = (1, 0);
        walk(&function.body, &mut |statement, _| {
            if let Statement::Call { function, .. } = statement {
                values += sizes[function.index()].0;
                callee_words = sizes[function.index()].1.max(callee_words);
            }
        });
        let words = |ty: &TypeInner| word_count(module, ty);
        let own_words: u64 =
            function.local_variables.iter().map(|(_, local)| words(&module.types[local.ty].inner)).sum();
        let computed = function.expressions.iter().filter(|(_, expression)| !expression.needs_pre_emit());
        values += own_words
            + computed.map(|(at, _)| words(info[handle][at].ty.inner_with(&module.types))).sum::<u64>();
        let problem = if own_words + callee_words > VARIABLE_WORDS {
            too_many_words()
        } else if values > INLINED_VALUES {
            let message =
                format!("with its calls inlined, this is over the limit of {INLINED_VALUES} values");
            Problem::new(Code::Limit, message)
                .with_hint("call large functions from a loop, and pass large arrays by pointer")
        } else {
            sizes.push((values, own_words + callee_words));
            continue;
        };
        return Err(problem.at(&text.origin(start_of(module.functions.get_span(handle)))));
    }
    Ok(())
}

fn too_many_words() -> Problem {
    let message = format!("the variables hold more than the limit of {VARIABLE_WORDS} numbers");
    Problem::new(Code::Limit, message).with_hint("compute values from their index instead of storing them")
}
