//! Handles to the arrays that kernels read and write.
//!
//! A handle holds no data. A session makes the storage when a plan first uses the handle, keeps it from plan to
//! plan, and frees it once every clone of the handle has been dropped.

use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use bytemuck::Pod;
use naga::ScalarKind;
use rustc_hash::FxHashMap;

/// The type of an argument, or of a buffer's elements: one or more 32-bit words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct WordType {
    pub(crate) kind: ScalarKind,
    pub(crate) words: usize,
}

/// A Rust type that has the same bytes as a WGSL one. An array of `u32` also stands for a struct of its size.
pub(crate) trait Element: Pod {
    const TYPE: WordType;
}

impl Element for u32 {
    const TYPE: WordType = WordType { kind: ScalarKind::Uint, words: 1 };
}

impl Element for f32 {
    const TYPE: WordType = WordType { kind: ScalarKind::Float, words: 1 };
}

impl<T: Element, const N: usize> Element for [T; N] {
    const TYPE: WordType = WordType { words: N * T::TYPE.words, ..T::TYPE };
}

#[derive(Clone)]
pub(crate) struct Buffer<T> {
    id: BufferId,
    element: PhantomData<T>,
}

impl<T: Element> Buffer<T> {
    /// GPUs cannot bind an empty buffer, so it has at least one element.
    pub(crate) fn zeroed(length: usize) -> Self {
        let description =
            Description { words: length.max(1) * T::TYPE.words, has_storage: AtomicBool::new(false) };
        Buffer { id: BufferId(Arc::new(description)), element: PhantomData }
    }

    pub(crate) fn id(&self) -> BufferId {
        self.id.clone()
    }

    /// The same storage, for a kernel that declares another type of element.
    pub(crate) fn cast<U: Element>(&self) -> Buffer<U> {
        Buffer { id: self.id(), element: PhantomData }
    }
}

/// A [`Buffer`] without its type.
#[derive(Clone)]
pub(crate) struct BufferId(Arc<Description>);

struct Description {
    words: usize,
    has_storage: AtomicBool,
}

impl PartialEq for BufferId {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for BufferId {}

impl Hash for BufferId {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        Arc::as_ptr(&self.0).hash(hasher);
    }
}

/// The storage of one session's buffers. `S` is host memory, or a buffer on a GPU.
pub(super) struct Allocations<S>(FxHashMap<BufferId, S>);

impl<S> Allocations<S> {
    pub(super) fn new() -> Self {
        Allocations(FxHashMap::default())
    }

    /// On a buffer's first use, `allocate` is given its length in words.
    pub(super) fn ensure(&mut self, id: &BufferId, allocate: impl FnOnce(usize) -> S) -> &mut S {
        self.0.entry(id.clone()).or_insert_with(|| {
            // It would silently start again from zeroes.
            assert!(!id.0.has_storage.swap(true, Relaxed), "a buffer belongs to one session");
            allocate(id.0.words)
        })
    }

    pub(super) fn get(&self, id: &BufferId) -> &S {
        &self.0[id]
    }

    pub(super) fn iter_mut(&mut self) -> impl Iterator<Item = (&BufferId, &mut S)> {
        self.0.iter_mut()
    }

    /// Frees the buffers whose only remaining handle is the key here.
    pub(super) fn free_unreachable(&mut self) {
        self.0.retain(|id, _| Arc::strong_count(&id.0) > 1);
    }
}
