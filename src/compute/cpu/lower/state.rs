//! What the lowering knows as it walks a kernel: its variables, the calls that it is inside, and the active lanes.

use naga::valid::FunctionInfo;
use naga::{Function, Handle, Module, Type, TypeInner};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::words::Words;
use crate::compute::cpu::builder::Builder;
use crate::compute::cpu::ssa::{Carrier, Memory, Value, Variability};
use crate::compute::kernel::Kernel;

/// The result of a naga expression.
#[derive(Clone)]
pub(super) enum Evaluated {
    Words(Words),
    Pointer(Place),
}

/// What a pointer points at.
#[derive(Clone)]
pub(super) enum Place {
    /// Pairs of a mask and an index into [`Lowering::variables`]: in the mask's lanes, the pointee starts at that
    /// variable. A dynamic index gives one pair for each element that it may choose.
    Variables(SmallVec<[Choice; 1]>),
    /// The index of a word in the lane's own scratch memory.
    Scratch(Value),
    /// A word of a bound buffer, which is laid out by WGSL's rules.
    Buffer { memory: Memory, mutable: bool, index: Value },
}

/// One 32-bit word of a WGSL variable or of a return value, or a flag.
#[derive(Clone, Copy)]
pub(super) struct Variable {
    /// The word's value at the statement being lowered.
    pub(super) value: Value,
    /// Carries the word across control flow in the lane code.
    pub(super) carrier: Carrier,
    /// The value that the carrier is known to hold, which saves setting it again.
    pub(super) stored: Option<Value>,
}

/// The flags that `return`, `break` and `continue` raise at the current statement, as indices of variables. A flag
/// is true in the lanes that have jumped.
#[derive(Clone, Copy)]
pub(super) struct Jumps {
    pub(super) returned: usize,
    pub(super) broke: Option<usize>,
    pub(super) continued: Option<usize>,
}

/// One inlined call.
pub(super) struct Call<'a> {
    pub(super) function: &'a Function,
    pub(super) info: &'a FunctionInfo,
    pub(super) arguments: Vec<Evaluated>,
    pub(super) locals: Vec<Place>,
    /// The results so far, by naga expression handle.
    pub(super) expressions: Vec<Option<Evaluated>>,
    /// The first variable of the return value.
    pub(super) result: usize,
    pub(super) jumps: Jumps,
}

/// What is assumed of a loop while its body is lowered. Assumptions only ever weaken, so the retries end.
#[derive(Clone, PartialEq)]
pub(super) struct Assumptions {
    /// For each variable, the variability of what it carries between iterations. `Constant` means that the loop
    /// does not change the variable, whatever its value is.
    pub(super) carried: Vec<Variability>,
    /// Lanes may leave at different times.
    pub(super) divergent: bool,
    /// The prelude runs the loop too, which needs a uniform exit.
    pub(super) tabled: bool,
}

pub(super) struct Lowering<'a> {
    pub(super) b: Builder,
    pub(super) kernel: &'a Kernel,
    pub(super) module: &'a Module,
    /// Whether uniform loops may be tabled.
    pub(super) tables: bool,
    /// A stack: the globals, then the variables and flags of each enclosing call, loop and switch.
    pub(super) variables: Vec<Variable>,
    pub(super) calls: Vec<Call<'a>>,
    /// By naga handle. `None` for a global that the kernel does not use.
    pub(super) globals: Vec<Option<Place>>,
    /// The module's constant expressions that have been evaluated, by naga handle.
    pub(super) constants: Vec<Option<Words>>,
    /// The lanes that reach the current statement.
    pub(super) mask: Value,
    /// The variable for `fx_iterations`, in a kernel that declares it to limit its loops.
    pub(super) iterations: Option<usize>,
    /// The words of scratch memory that each lane is using now.
    pub(super) scratch_top: u32,
    /// The highest that `scratch_top` has been.
    pub(super) scratch_words: u32,
    /// The addresses of the enclosing call and loop statements, which identify one inlined copy of a loop.
    pub(super) path: Vec<usize>,
    /// The assumptions that each loop settled on, by `path`.
    pub(super) loop_assumptions: FxHashMap<Vec<usize>, Assumptions>,
}

impl<'a> Lowering<'a> {
    pub(super) fn current_call(&mut self) -> &mut Call<'a> {
        self.calls.last_mut().expect("a function is being lowered")
    }

    pub(super) fn word_count(&self, ty: &TypeInner) -> u32 {
        crate::compute::kernel::word_count(self.module, ty) as u32
    }

    pub(super) fn zeros(&mut self, ty: Handle<Type>) -> Words {
        std::iter::repeat_n(self.b.word(0), self.word_count(&self.module.types[ty].inner) as usize).collect()
    }

    /// Pushes a variable for each word, and returns the index of the first.
    pub(super) fn push_variables(&mut self, words: &[Value]) -> usize {
        for &value in words {
            self.variables.push(Variable { value, carrier: self.b.carrier(), stored: None });
        }
        self.variables.len() - words.len()
    }

    /// Sets a variable's carrier to its value, unless the carrier holds that already.
    pub(super) fn flush(b: &mut Builder, variable: &mut Variable) {
        if variable.stored != Some(variable.value) {
            b.set(variable.carrier, Variability::Varying, variable.value);
            variable.stored = Some(variable.value);
        }
    }

    /// Reads a variable's value back from its carrier.
    pub(super) fn reload(&mut self, variable: usize) {
        let variable = &mut self.variables[variable];
        variable.value = self.b.get(variable.carrier, Variability::Varying);
        variable.stored = Some(variable.value);
    }
}

/// One of the places that a pointer with a run-time index may point at.
#[derive(Clone, Copy)]
pub(super) struct Choice {
    /// The mask of the lanes in which it does.
    pub(super) lanes: Value,
    /// The index of the place's first variable.
    pub(super) first: usize,
}
