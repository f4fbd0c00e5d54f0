//! What the lowering knows as it walks a kernel: its variables, the calls that it is inside, and the live lanes.

use std::rc::Rc;

use naga::valid::FunctionInfo;
use naga::{Function, Handle, Module, Type, TypeInner};
use rustc_hash::FxHashMap;

use crate::compute::cpu::builder::Builder;
use crate::compute::cpu::ssa::{Carrier, Memory, Value, Variability};
use crate::compute::kernel::Kernel;

/// The scalars of a value, in declaration order and without padding.
pub(super) type Words = Rc<[Value]>;

#[derive(Clone)]
pub(super) enum Evaluated {
    Words(Words),
    Pointer(Place),
}

/// What a pointer points at.
#[derive(Clone)]
pub(super) enum Place {
    /// Each first variable that it may be, with the lanes in which it is.
    Variables(Vec<(Value, usize)>),
    /// A word of the lane's own scratch memory.
    Scratch(Value),
    /// A word of a bound buffer, which is laid out by WGSL's rules.
    Buffer { memory: Memory, mutable: bool, index: Value },
}

/// One word of a variable.
#[derive(Clone, Copy)]
pub(super) struct Variable {
    pub(super) value: Value,
    /// Carries the word across control flow when it is varying.
    pub(super) carrier: Carrier,
    /// What the carrier is known to hold.
    pub(super) stored: Option<Value>,
}

/// The variables of the flags that the current statement can raise.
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
    pub(super) expressions: Vec<Option<Evaluated>>,
    /// The first variable of the return value.
    pub(super) result: usize,
    pub(super) jumps: Jumps,
}

/// What is assumed of a loop. It only ever weakens, so lowering ends.
#[derive(Clone, PartialEq)]
pub(super) struct Assumptions {
    /// For each variable, how it changes between iterations. `Constant` means not at all.
    pub(super) carried: Vec<Variability>,
    /// Lanes leave at different times.
    pub(super) divergent: bool,
    /// The prelude can run the loop, as it has a uniform way out.
    pub(super) tabled: bool,
}

pub(super) struct Lowering<'a> {
    pub(super) b: Builder,
    pub(super) kernel: &'a Kernel,
    pub(super) module: &'a Module,
    /// Whether uniform loops may be tabled.
    pub(super) tables: bool,
    pub(super) variables: Vec<Variable>,
    pub(super) calls: Vec<Call<'a>>,
    pub(super) globals: Vec<Option<Place>>,
    pub(super) constants: Vec<Option<Words>>,
    /// The lanes that reach the current statement.
    pub(super) mask: Value,
    /// The variable that counts loop iterations, in a kernel that limits them.
    pub(super) iterations: Option<usize>,
    pub(super) scratch_top: u32,
    pub(super) scratch_words: u32,
    /// The addresses of the calls that led here. With a loop's own, they name one inlined copy of it.
    pub(super) path: Vec<usize>,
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
        vec![self.b.word(0); self.word_count(&self.module.types[ty].inner) as usize].into()
    }

    /// Pushes a variable for each word, and returns the first.
    pub(super) fn push_variables(&mut self, words: &[Value]) -> usize {
        for &value in words {
            self.variables.push(Variable { value, carrier: self.b.carrier(), stored: None });
        }
        self.variables.len() - words.len()
    }

    /// Makes a variable's carrier hold its value.
    pub(super) fn flush(b: &mut Builder, variable: &mut Variable) {
        if variable.stored != Some(variable.value) {
            b.set(variable.carrier, Variability::Varying, variable.value);
            variable.stored = Some(variable.value);
        }
    }

    /// Makes a variable's value whatever its carrier holds.
    pub(super) fn reload(&mut self, variable: usize) {
        let variable = &mut self.variables[variable];
        variable.value = self.b.get(variable.carrier, Variability::Varying);
        variable.stored = Some(variable.value);
    }
}
