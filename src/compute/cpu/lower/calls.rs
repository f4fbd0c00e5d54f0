//! Declares variables, and inlines calls.

use naga::{AddressSpace, Function, Handle, StorageAccess};

use super::state::{Call, Choice, Evaluated, Jumps, Lowering, Place};
use super::words::Words;
use crate::compute::cpu::ssa::{Memory, Value};

/// A variable of more words than this lives in scratch memory, where indexing it is cheap.
const MAX_SPLIT_WORDS: u32 = 64;

impl Lowering<'_> {
    /// Makes room for a WGSL variable, and gives it its initial value.
    fn declare(&mut self, initial: &[Value]) -> Place {
        let count = initial.len() as u32;
        if count <= MAX_SPLIT_WORDS || self.kernel.is_unrolled {
            let first = self.push_variables(initial);
            return Place::Variables([Choice { lanes: self.b.boolean(true), first }].into());
        }
        let place = Place::Scratch(self.b.word(self.scratch_top));
        self.scratch_top += count;
        self.scratch_words = self.scratch_words.max(self.scratch_top);
        self.store_unpadded(&place, initial);
        place
    }

    pub(super) fn declare_globals(&mut self) {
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

    /// Inlines a call, and returns its result. The call pushes variables for its result, its `returned` flag and
    /// its locals, in that order, and pops them all at the end.
    pub(super) fn call(&mut self, handle: Handle<Function>, arguments: Vec<Evaluated>) -> Words {
        let function = &self.module.functions[handle];
        let (result, scratch_top) = (self.variables.len(), self.scratch_top);
        let unset = function.result.as_ref().map(|result| self.zeros(result.ty)).unwrap_or_default();
        self.push_variables(&unset);
        let jumps = Jumps { returned: self.push_flag(), broke: None, continued: None };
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
}
