//! Lowers naga IR to SSA by running it symbolically: calls are inlined, composites become lists of scalar
//! words, and variables become *variables* that hold their current SSA value.

mod builtin;
mod expression;
mod flow;
mod loops;
mod operator;
mod place;

use std::rc::Rc;

use naga::valid::FunctionInfo;
use naga::{AddressSpace, Function, Handle, Module, StorageAccess, Type, TypeInner};
use rustc_hash::FxHashMap;

use self::place::Place;
use super::builder::{BlockKind, Builder};
use super::ssa::{Carrier, ExitWhen, Memory, Ssa, Supplied, Value, Variability};
use crate::compute::kernel::Kernel;

/// A variable of more words than this lives in scratch memory, where indexing it is cheap.
const MAX_SPLIT_WORDS: u32 = 64;

/// The scalars of a value, in declaration order and without padding.
type Words = Rc<[Value]>;

#[derive(Clone)]
enum Evaluated {
    Words(Words),
    Pointer(Place),
}

/// One word of a variable.
#[derive(Clone, Copy)]
struct Variable {
    value: Value,
    /// Carries the word across control flow when it is varying.
    carrier: Carrier,
    /// What the carrier is known to hold.
    stored: Option<Value>,
}

/// One inlined call.
struct Call<'a> {
    function: &'a Function,
    info: &'a FunctionInfo,
    arguments: Vec<Evaluated>,
    locals: Vec<Place>,
    expressions: Vec<Option<Evaluated>>,
    /// The first variable of the return value.
    result: usize,
    jumps: flow::Jumps,
}

struct Lowering<'a> {
    b: Builder,
    kernel: &'a Kernel,
    module: &'a Module,
    /// Whether uniform loops may be tabled.
    tables: bool,
    variables: Vec<Variable>,
    calls: Vec<Call<'a>>,
    globals: Vec<Option<Place>>,
    constants: Vec<Option<Words>>,
    /// The lanes that reach the current statement.
    mask: Value,
    /// The variable that counts loop iterations, in a kernel that limits them.
    iterations: Option<usize>,
    scratch_top: u32,
    scratch_words: u32,
    /// The addresses of the calls that led here. With a loop's own, they name one inlined copy of it.
    path: Vec<usize>,
    loop_assumptions: FxHashMap<Vec<usize>, loops::Assumptions>,
}

/// The result runs `kernel` along one row of tiles.
pub(super) fn lower(kernel: &Kernel, tables: bool) -> Ssa {
    let mut b = Builder::new();
    let (column, first) = (b.carrier(), b.supplied(Supplied::X));
    let [y, z, width, height, step] =
        [Supplied::Y, Supplied::Z, Supplied::Width, Supplied::Height, Supplied::TileWidth]
            .map(|supplied| b.supplied(supplied));
    b.set(column, Variability::Varying, first);
    b.open(BlockKind::Loop);
    let x = b.get(column, Variability::Varying);
    b.mark_counting(x);
    let (across, down) = (b.ilt(x, width), b.ilt(y, height));
    let mask = b.and(across, down);
    b.exit(ExitWhen::NoLane, mask);

    let mut lowering = Lowering {
        b,
        kernel,
        module: &kernel.module,
        tables,
        variables: Vec::new(),
        calls: Vec::new(),
        globals: Vec::new(),
        constants: vec![None; kernel.module.global_expressions.len()],
        mask,
        iterations: None,
        scratch_top: 0,
        scratch_words: 0,
        path: Vec::new(),
        loop_assumptions: FxHashMap::default(),
    };
    lowering.declare_globals();
    lowering.call(kernel.run, vec![Evaluated::Words([x, y, z].into())]);

    let Lowering { mut b, scratch_words, .. } = lowering;
    let next = b.iadd(x, step);
    b.set(column, Variability::Varying, next);
    b.close_loop();
    b.finish(scratch_words)
}

impl<'a> Lowering<'a> {
    fn current_call(&mut self) -> &mut Call<'a> {
        self.calls.last_mut().expect("a function is being lowered")
    }

    fn word_count(&self, ty: &TypeInner) -> u32 {
        crate::compute::kernel::word_count(self.module, ty) as u32
    }

    fn zeros(&mut self, ty: Handle<Type>) -> Words {
        vec![self.b.word(0); self.word_count(&self.module.types[ty].inner) as usize].into()
    }

    /// Pushes a variable for each word, and returns the first.
    fn push_variables(&mut self, words: &[Value]) -> usize {
        for &value in words {
            self.variables.push(Variable { value, carrier: self.b.carrier(), stored: None });
        }
        self.variables.len() - words.len()
    }

    fn declare(&mut self, initial: &[Value]) -> Place {
        let count = initial.len() as u32;
        if count <= MAX_SPLIT_WORDS {
            let first = self.push_variables(initial);
            return Place::Variables(vec![(self.b.boolean(true), first)]);
        }
        let place = Place::Scratch(self.b.word(self.scratch_top));
        self.scratch_top += count;
        self.scratch_words = self.scratch_words.max(self.scratch_top);
        self.store_unpadded(&place, initial);
        place
    }

    fn declare_globals(&mut self) {
        for (handle, global) in self.module.global_variables.iter() {
            let used = !self.kernel.info[self.kernel.run][handle].is_empty();
            let place = used.then(|| match &global.binding {
                Some(binding) => Place::Buffer {
                    memory: Memory::Binding(binding.binding),
                    mutable: matches!(global.space, AddressSpace::Storage { access } if access.contains(StorageAccess::STORE)),
                    index: self.b.word(0),
                },
                None => {
                    if self.kernel.iteration_counter == Some(handle) {
                        self.iterations = Some(self.variables.len());
                    }
                    let initial = match global.init {
                        Some(init) => self.constant(init),
                        None => self.zeros(global.ty),
                    };
                    self.declare(&initial)
                }
            });
            self.globals.push(place);
        }
    }

    fn call(&mut self, handle: Handle<Function>, arguments: Vec<Evaluated>) -> Words {
        let function = &self.module.functions[handle];
        let (result, scratch_top) = (self.variables.len(), self.scratch_top);
        let unset = function.result.as_ref().map(|result| self.zeros(result.ty)).unwrap_or_default();
        self.push_variables(&unset);
        let jumps = flow::Jumps { returned: self.push_flag(), broke: None, continued: None };
        self.calls.push(Call {
            function,
            info: &self.kernel.info[handle],
            arguments,
            locals: Vec::new(),
            expressions: vec![None; function.expressions.len()],
            result,
            jumps,
        });
        for (_, local) in function.local_variables.iter() {
            let initial = match local.init {
                Some(init) => self.words(init),
                None => self.zeros(local.ty),
            };
            let place = self.declare(&initial);
            self.current_call().locals.push(place);
        }
        self.block(&function.body);
        self.calls.pop();
        self.scratch_top = scratch_top;
        self.variables.drain(result..).take(unset.len()).map(|variable| variable.value).collect()
    }

    /// Makes a variable's carrier hold its value.
    fn flush(b: &mut Builder, variable: &mut Variable) {
        if variable.stored != Some(variable.value) {
            b.set(variable.carrier, Variability::Varying, variable.value);
            variable.stored = Some(variable.value);
        }
    }

    /// Makes a variable's value whatever its carrier holds.
    fn reload(&mut self, variable: usize) {
        let variable = &mut self.variables[variable];
        variable.value = self.b.get(variable.carrier, Variability::Varying);
        variable.stored = Some(variable.value);
    }
}
