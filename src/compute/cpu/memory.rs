//! The buffers of a dispatch, as its threads share them.
#![expect(unsafe_code, reason = "many threads write disjoint words of one buffer")]

use std::marker::PhantomData;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

/// A borrowed buffer, which is never empty. The JIT's machine code reads the first two fields.
#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct View<'a> {
    words: *const AtomicU32,
    last_index: u64,
    writable: bool,
    lifetime: PhantomData<&'a [u32]>,
}

// SAFETY: a view is a shared slice, either of words that nothing writes or of atomics.
unsafe impl Sync for View<'_> {}
// SAFETY: as above.
unsafe impl Send for View<'_> {}

impl<'a> View<'a> {
    #[allow(dead_code, reason = "some systems have no JIT")]
    pub(super) const LAST_INDEX_OFFSET: usize = std::mem::offset_of!(Self, last_index);

    pub(super) fn shared(words: &'a [u32]) -> Self {
        Self::new(words.as_ptr(), words.len(), false)
    }

    pub(super) fn writable(words: &'a mut [u32]) -> Self {
        Self::new(words.as_mut_ptr(), words.len(), true)
    }

    fn new(words: *const u32, length: usize, writable: bool) -> Self {
        // Gathers take signed indices.
        assert!((1..=i32::MAX as usize).contains(&length), "a buffer of {length} words");
        View { words: words.cast(), last_index: length as u64 - 1, writable, lifetime: PhantomData }
    }

    pub(super) fn len(self) -> u32 {
        self.last_index as u32 + 1
    }

    pub(super) fn is_writable(self) -> bool {
        self.writable
    }

    /// The words of a read-only view.
    #[inline(always)]
    pub(super) fn read_only_words(self) -> Option<&'a [u32]> {
        // SAFETY: the view was made from this very slice.
        (!self.writable)
            .then(|| unsafe { std::slice::from_raw_parts(self.words.cast(), self.len() as usize) })
    }

    /// The words of a writable view, or an empty slice for a read-only one.
    #[inline(always)]
    pub(super) fn atomics(self) -> &'a [AtomicU32] {
        let length = if self.writable { self.len() as usize } else { 0 };
        // SAFETY: the view took an exclusive borrow of these words, and `AtomicU32` is laid out as `u32` is.
        unsafe { std::slice::from_raw_parts(self.words, length) }
    }

    /// An index past the end reads the last word.
    #[inline(always)]
    pub(super) fn read(self, index: u32) -> u32 {
        let index = index.min(self.last_index as u32) as usize;
        self.read_only_words().map_or_else(|| self.atomics()[index].load(Relaxed), |words| words[index])
    }
}
