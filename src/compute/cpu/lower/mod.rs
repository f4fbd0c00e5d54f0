//! Lowers naga IR to SSA by running it symbolically: calls are inlined, composites become lists of scalar
//! words, and variables become *slots* that hold their current SSA value.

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
use super::ssa::{Cell, ExitWhen, Input, Memory, Rate, Ssa, Value};
use crate::compute::kernel::Kernel;

/// A variable of more words than this lives in scratch memory, where indexing it is cheap.
const MAX_SLOT_WORDS: u32 = 64;

/// The scalars of a value, in declaration order and without padding.
type Words = Rc<[Value]>;

#[derive(Clone)]
enum Evaluated {
    Words(Words),
    Pointer(Place),
}

/// One word of a variable.
#[derive(Clone, Copy)]
struct Slot {
    value: Value,
    /// Carries the word across control flow when it is varying.
    cell: Cell,
    /// What the cell is known to hold.
    stored: Option<Value>,
}

/// One inlined call.
struct Frame<'a> {
    function: &'a Function,
    info: &'a FunctionInfo,
    arguments: Vec<Evaluated>,
    locals: Vec<Place>,
    expressions: Vec<Option<Evaluated>>,
    /// The first slot of the return value.
    result: usize,
    jumps: flow::Jumps,
}

struct Lowering<'a> {
    b: Builder,
    kernel: &'a Kernel,
    module: &'a Module,
    /// Whether uniform loops may be tabled.
    tables: bool,
    slots: Vec<Slot>,
    frames: Vec<Frame<'a>>,
    globals: Vec<Option<Place>>,
    constants: Vec<Option<Words>>,
    /// The lanes that reach the current statement.
    mask: Value,
    /// The slot that counts loop iterations, in a kernel that limits them.
    iterations: Option<usize>,
    scratch_top: u32,
    scratch_words: u32,
    /// The addresses of the calls that led here. With a loop's own, they name one inlined copy of it.
    path: Vec<usize>,
    shapes: FxHashMap<Vec<usize>, loops::Shape>,
}

/// The result runs `kernel` along one row of tiles.
pub(super) fn lower(kernel: &Kernel, tables: bool) -> Ssa {
    let mut b = Builder::new();
    let (column, first) = (b.cell(), b.input(Input::X));
    let [y, z, width, height, step] =
        [Input::Y, Input::Z, Input::Width, Input::Height, Input::TileWidth].map(|input| b.input(input));
    b.set(column, Rate::Varying, first);
    b.open(BlockKind::Loop);
    let x = b.get(column, Rate::Varying);
    b.mark_counting(x);
    let (across, down) = (b.ilt(x, width), b.ilt(y, height));
    let mask = b.and(across, down);
    b.exit(ExitWhen::NoLane, mask);

    let mut lowering = Lowering {
        b,
        kernel,
        module: &kernel.module,
        tables,
        slots: Vec::new(),
        frames: Vec::new(),
        globals: Vec::new(),
        constants: vec![None; kernel.module.global_expressions.len()],
        mask,
        iterations: None,
        scratch_top: 0,
        scratch_words: 0,
        path: Vec::new(),
        shapes: FxHashMap::default(),
    };
    lowering.declare_globals();
    lowering.call(kernel.run, vec![Evaluated::Words([x, y, z].into())]);

    let Lowering { mut b, scratch_words, .. } = lowering;
    let next = b.iadd(x, step);
    b.set(column, Rate::Varying, next);
    b.close_loop();
    b.finish(scratch_words)
}

impl<'a> Lowering<'a> {
    fn frame(&mut self) -> &mut Frame<'a> {
        self.frames.last_mut().expect("a function is being lowered")
    }

    fn word_count(&self, ty: &TypeInner) -> u32 {
        crate::compute::kernel::word_count(self.module, ty) as u32
    }

    fn zeros(&mut self, ty: Handle<Type>) -> Words {
        vec![self.b.word(0); self.word_count(&self.module.types[ty].inner) as usize].into()
    }

    /// Pushes a slot for each word, and returns the first.
    fn push_slots(&mut self, words: &[Value]) -> usize {
        for &value in words {
            self.slots.push(Slot { value, cell: self.b.cell(), stored: None });
        }
        self.slots.len() - words.len()
    }

    fn declare(&mut self, initial: &[Value]) -> Place {
        let count = initial.len() as u32;
        if count <= MAX_SLOT_WORDS {
            let first = self.push_slots(initial);
            return Place::Slots(vec![(self.b.boolean(true), first)]);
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
                        self.iterations = Some(self.slots.len());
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
        let (result, scratch_top) = (self.slots.len(), self.scratch_top);
        let unset = function.result.as_ref().map(|result| self.zeros(result.ty)).unwrap_or_default();
        self.push_slots(&unset);
        let jumps = flow::Jumps { returned: self.push_flag(), broke: None, continued: None };
        self.frames.push(Frame {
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
            self.frame().locals.push(place);
        }
        self.block(&function.body);
        self.frames.pop();
        self.scratch_top = scratch_top;
        self.slots.drain(result..).take(unset.len()).map(|slot| slot.value).collect()
    }

    /// Makes a slot's cell hold its value.
    fn flush(b: &mut Builder, slot: &mut Slot) {
        if slot.stored != Some(slot.value) {
            b.set(slot.cell, Rate::Varying, slot.value);
            slot.stored = Some(slot.value);
        }
    }

    /// Makes a slot's value whatever its cell holds.
    fn reload(&mut self, slot: usize) {
        let slot = &mut self.slots[slot];
        slot.value = self.b.get(slot.cell, Rate::Varying);
        slot.stored = Some(slot.value);
    }
}
