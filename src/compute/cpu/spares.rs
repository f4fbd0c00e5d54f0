//! Keeps the memory of buffers that are done with, for the next ones. The system takes a large allocation back when it is
//! freed, and then charges a page fault for every 4 KiB of the next.

use std::borrow::Cow;
use std::sync::Mutex;

use crate::base::workers::lock;

/// The allocator reuses what is smaller by itself.
const MIN_WORDS: usize = 1 << 14;
/// 256 MiB, which is what stays held when there is no work.
const MAX_WORDS: usize = 1 << 26;

/// The oldest first.
#[derive(Default)]
pub(super) struct Spares(Mutex<Vec<Vec<u32>>>);

/// The words of one buffer.
pub(super) struct BufferWords<'a> {
    pub(super) words: Cow<'a, [u32]>,
    /// Where they go when it is dropped.
    home: Option<&'a Spares>,
}

impl<'a> From<Cow<'a, [u32]>> for BufferWords<'a> {
    fn from(words: Cow<'a, [u32]>) -> Self {
        BufferWords { words, home: None }
    }
}

impl Drop for BufferWords<'_> {
    fn drop(&mut self) {
        if let Some(home) = self.home {
            let mut spares = lock(&home.0);
            spares.push(std::mem::take(&mut self.words).into_owned());
            let excess = spares.iter().map(Vec::capacity).sum::<usize>().saturating_sub(MAX_WORDS);
            free(&mut spares, excess);
        }
    }
}

/// Frees at least this many words, if there are so many.
fn free(spares: &mut Vec<Vec<u32>>, mut words: usize) {
    while words > 0 && !spares.is_empty() {
        words = words.saturating_sub(spares.remove(0).capacity());
    }
}

impl Spares {
    pub(super) fn zeroes(&self, count: usize) -> BufferWords<'_> {
        if count < MIN_WORDS {
            return Cow::from(vec![0; count]).into();
        }
        let words = self.take(count).map_or_else(
            || vec![0; count],
            |mut spare| {
                spare.clear();
                spare.resize(count, 0);
                spare
            },
        );
        BufferWords { words: words.into(), home: Some(self) }
    }

    /// If none fits, as much is freed as will now be allocated. So the spares do not raise the peak.
    fn take(&self, count: usize) -> Option<Vec<u32>> {
        let mut spares = lock(&self.0);
        let found = spares.iter().rposition(|spare| (count..count + count / 2).contains(&spare.capacity()));
        if found.is_none() {
            free(&mut spares, count);
        }
        found.map(|position| spares.remove(position))
    }

    pub(super) fn clear(&self) {
        lock(&self.0).clear();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn memory_is_used_again_as_zeroes_and_what_does_not_fit_is_freed() {
        let spares = Spares::default();
        let mut first = spares.zeroes(MIN_WORDS + 9);
        first.words.to_mut().fill(7);
        let place = first.words.as_ptr();
        drop(first);
        let second = spares.zeroes(MIN_WORDS);
        assert_eq!((second.words.as_ptr(), &second.words[..]), (place, &[0; MIN_WORDS][..]));
        drop(second);
        let _larger = spares.zeroes(4 * MIN_WORDS);
        assert!(lock(&spares.0).is_empty());
    }
}
