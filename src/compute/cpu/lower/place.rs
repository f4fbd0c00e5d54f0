//! Pointers, and indexing. An index that is out of range is clamped, as wgpu does.

use naga::{ArraySize, Expression, Handle, ScalarKind, TypeInner, VectorSize};
use smallvec::SmallVec;

use super::state::{Choice, Evaluated, Lowering, Place};
use super::words::Words;
use crate::compute::cpu::ssa::{Memory, Supplied, Value};

/// How the elements of an array, a vector or a matrix are spaced, in words.
struct Elements {
    /// `None` for an array that is as long as its buffer.
    count: Option<u32>,
    /// In variables and scratch memory, which have no padding.
    size: u32,
    /// In a buffer.
    padded_size: u32,
}

/// WGSL pads a matrix column of three words to four.
fn padded_column(rows: VectorSize) -> u32 {
    (rows as u32).next_power_of_two()
}

impl Lowering<'_> {
    fn elements(&self, ty: &TypeInner) -> Elements {
        let (count, size, padded_size) = match *ty {
            TypeInner::Vector { size, .. } => (Some(size as u32), 1, 1),
            TypeInner::Matrix { columns, rows, .. } => {
                (Some(columns as u32), rows as u32, padded_column(rows))
            }
            TypeInner::Array { base, size, stride } => {
                let count = if let ArraySize::Constant(count) = size { Some(count.get()) } else { None };
                (count, self.word_count(&self.module.types[base].inner), stride / 4)
            }
            _ => unreachable!("naga checks what is indexed"),
        };
        Elements { count, size, padded_size }
    }

    /// The type that an expression points at, or its own type if it is not a pointer.
    pub(super) fn pointee(&mut self, expression: Handle<Expression>) -> TypeInner {
        let ty = self.type_of(expression);
        match ty.pointer_base_type() {
            Some(base) => base.inner_with(&self.module.types).clone(),
            None => ty.clone(),
        }
    }

    /// `base[index]` or a struct's member. A pointer gives a pointer, and a value gives a value.
    pub(super) fn access(&mut self, base: Handle<Expression>, index: Value) -> Evaluated {
        let ty = self.pointee(base);
        if let TypeInner::Struct { members, .. } = &ty {
            let position = self.b.as_constant(index).expect("members have constant indices") as usize;
            let mut sizes = members.iter().map(|member| self.word_count(&self.module.types[member.ty].inner));
            let offset: u32 = sizes.by_ref().take(position).sum();
            let size = sizes.next().unwrap_or(0);
            return match self.evaluated(base) {
                Evaluated::Words(words) => Evaluated::Words(words[offset as usize..][..size as usize].into()),
                Evaluated::Pointer(place) => {
                    Evaluated::Pointer(self.advance(place, offset, members[position].offset / 4))
                }
            };
        }
        let elements = self.elements(&ty);
        let index = match elements.count {
            Some(count) if self.b.upper_bound(index) >= count => self.b.umin(index, count - 1),
            _ => index,
        };
        match self.evaluated(base) {
            Evaluated::Words(words) => {
                Evaluated::Words(self.element_of(&words, index, elements.size as usize))
            }
            Evaluated::Pointer(place) => Evaluated::Pointer(self.element_place(place, index, &elements)),
        }
    }

    /// Moves a pointer on by `padded_offset` words in a buffer, and by `offset` words elsewhere.
    fn advance(&mut self, place: Place, offset: u32, padded_offset: u32) -> Place {
        match place {
            Place::Variables(choices) => Place::Variables(
                choices
                    .into_iter()
                    .map(|choice| Choice { first: choice.first + offset as usize, ..choice })
                    .collect(),
            ),
            Place::Scratch(word) => Place::Scratch(self.b.iadd(word, offset)),
            Place::Buffer { memory, mutable, index } => {
                Place::Buffer { memory, mutable, index: self.b.iadd(index, padded_offset) }
            }
        }
    }

    fn element_place(&mut self, place: Place, index: Value, elements: &Elements) -> Place {
        match place {
            Place::Variables(choices) => {
                let mut narrowed = SmallVec::new();
                let possible =
                    self.b.as_constant(index).map_or(0..elements.count.unwrap_or(0), |only| only..only + 1);
                for element in possible {
                    let chosen = self.b.ieq(index, element);
                    if self.b.as_constant(chosen) != Some(0) {
                        let offset = (element * elements.size) as usize;
                        narrowed.extend(choices.iter().map(|&Choice { lanes, first }| Choice {
                            lanes: self.b.and(lanes, chosen),
                            first: first + offset,
                        }));
                    }
                }
                Place::Variables(narrowed)
            }
            Place::Scratch(word) => {
                let offset = self.b.imul(index, elements.size);
                Place::Scratch(self.b.iadd(word, offset))
            }
            Place::Buffer { memory, mutable, index: start } => {
                let offset = self.b.imul(index, elements.padded_size);
                Place::Buffer { memory, mutable, index: self.b.iadd(start, offset) }
            }
        }
    }

    /// Indexes a value whose elements are `size` words each.
    fn element_of(&mut self, words: &[Value], index: Value, size: usize) -> Words {
        /// Up to this many elements, a chain of selects beats a gather.
        const MAX_CHAIN: usize = 6;
        if let Some(index) = self.b.as_constant(index) {
            return words[index as usize * size..][..size].into();
        }
        if words.len() / size > MAX_CHAIN
            && let Some(table) =
                words.iter().map(|&word| self.b.as_constant(word)).collect::<Option<Vec<u32>>>()
        {
            let (start, offset) = (self.b.intern(&table), self.b.imul(index, size as u32));
            return (start..start + size as u32)
                .map(|word| {
                    let address = self.b.iadd(offset, word);
                    self.b.load(Memory::Constants, address)
                })
                .collect();
        }
        let mut element = words[..size].to_vec();
        for (position, candidate) in words.chunks(size).enumerate().skip(1) {
            let chosen = self.b.ieq(index, position as u32);
            for (word, &candidate) in element.iter_mut().zip(candidate) {
                *word = self.b.select(chosen, candidate, *word);
            }
        }
        element.into()
    }

    fn place(&mut self, pointer: Handle<Expression>) -> Place {
        match self.evaluated(pointer) {
            Evaluated::Pointer(place) => place,
            Evaluated::Words(_) => unreachable!("naga checks pointers"),
        }
    }

    /// Where each scalar of `ty` lies in a buffer, in words from `start`.
    fn padded_offsets(&self, ty: &TypeInner, start: u32, offsets: &mut Vec<u32>) {
        let types = &self.module.types;
        match ty {
            TypeInner::Struct { members, .. } => {
                for member in members {
                    self.padded_offsets(&types[member.ty].inner, start + member.offset / 4, offsets);
                }
            }
            TypeInner::Scalar(scalar) if scalar.kind != ScalarKind::Bool => offsets.push(start),
            _ => {
                let elements = self.elements(ty);
                let element = ty.component_type(0).expect("buffers hold composites of numbers");
                for position in 0..elements.count.unwrap_or(0) {
                    self.padded_offsets(
                        element.inner_with(types),
                        start + position * elements.padded_size,
                        offsets,
                    );
                }
            }
        }
    }

    fn buffer_addresses(&mut self, ty: &TypeInner, index: Value) -> Vec<Value> {
        let mut offsets = Vec::new();
        self.padded_offsets(ty, 0, &mut offsets);
        offsets.into_iter().map(|offset| self.b.iadd(index, offset)).collect()
    }

    /// The lanes' words are interleaved, so that a uniform index reads consecutive words and needs no gather.
    fn scratch_address(&mut self, first: Value, offset: u32) -> Value {
        let (lanes, lane) = (self.b.supplied(Supplied::LaneCount), self.b.supplied(Supplied::Lane));
        let word = self.b.iadd(first, offset);
        let row = self.b.imul(word, lanes);
        self.b.iadd(row, lane)
    }

    pub(super) fn load(&mut self, pointer: Handle<Expression>) -> Words {
        let ty = self.pointee(pointer);
        let count = self.word_count(&ty);
        match self.place(pointer) {
            Place::Variables(choices) => (0..count as usize)
                .map(|word| {
                    let first = self.variables[choices[0].first + word].value;
                    let choose = |value, &Choice { lanes, first }: &Choice| {
                        self.b.select(lanes, self.variables[first + word].value, value)
                    };
                    choices[1..].iter().fold(first, choose)
                })
                .collect(),
            Place::Scratch(first) => (0..count)
                .map(|word| {
                    let address = self.scratch_address(first, word);
                    self.b.load_mutable(Memory::Scratch, address)
                })
                .collect(),
            Place::Buffer { memory, mutable, index } => self
                .buffer_addresses(&ty, index)
                .into_iter()
                .map(|address| {
                    if mutable { self.b.load_mutable(memory, address) } else { self.b.load(memory, address) }
                })
                .collect(),
        }
    }

    pub(super) fn store(&mut self, pointer: Handle<Expression>, value: Handle<Expression>) {
        let words = self.words(value);
        match self.place(pointer) {
            Place::Buffer { memory, index, .. } => {
                let ty = self.pointee(pointer);
                for (address, &word) in self.buffer_addresses(&ty, index).into_iter().zip(words.iter()) {
                    self.b.store(memory, address, word, self.mask);
                }
            }
            place => self.store_unpadded(&place, &words),
        }
    }

    /// Writes to variables or scratch memory. Variables ignore the mask: branches and loops merge them afterwards.
    pub(super) fn store_unpadded(&mut self, place: &Place, words: &[Value]) {
        for (offset, &word) in words.iter().enumerate() {
            match place {
                Place::Variables(choices) => {
                    for &Choice { lanes, first } in choices {
                        let variable = &mut self.variables[first + offset];
                        variable.value = self.b.select(lanes, word, variable.value);
                    }
                }
                Place::Scratch(first) => {
                    let address = self.scratch_address(*first, offset as u32);
                    self.b.store(Memory::Scratch, address, word, self.mask);
                }
                Place::Buffer { .. } => unreachable!("buffers are padded"),
            }
        }
    }

    pub(super) fn array_length(&mut self, array: Handle<Expression>) -> Value {
        let ty = self.pointee(array);
        let Place::Buffer { memory, index, .. } = self.place(array) else {
            unreachable!("only buffers have run-time lengths");
        };
        let (length, stride) =
            (self.b.supplied(Supplied::Length(memory)), self.b.word(self.elements(&ty).padded_size));
        let words = self.b.isub(length, index);
        self.b.udivide(words, stride).quotient
    }
}
