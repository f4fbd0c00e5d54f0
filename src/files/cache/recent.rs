//! Results that a long-lived process keeps at hand, whether or not it has a cache folder.

use std::sync::{Arc, Mutex};

use indexmap::IndexMap;

use super::key::Key;
use crate::base::workers::lock;

pub(crate) struct Recent {
    max_bytes: usize,
    held: Mutex<Held>,
}

#[derive(Default)]
struct Held {
    /// By the digests of their keys. The one that has gone unused longest is first.
    entries: IndexMap<[u8; 32], Arc<[u8]>>,
    bytes: usize,
}

/// Each entry counts for at least this, which bounds their number too.
const MIN_BYTES: usize = 1 << 15;

impl Recent {
    pub(crate) fn new(max_bytes: usize) -> Self {
        Recent { max_bytes, held: Mutex::default() }
    }

    pub(crate) fn get(&self, key: &impl Key) -> Option<Arc<[u8]>> {
        let (key, entries) = (key.digest().0, &mut lock(&self.held).entries);
        let content = entries.shift_remove(&key)?;
        entries.insert(key, Arc::clone(&content));
        Some(content)
    }

    /// Drops the entries that have gone unused longest until the rest fit.
    pub(crate) fn put(&self, key: &impl Key, content: Arc<[u8]>) {
        let cost = |content: &[u8]| content.len().max(MIN_BYTES);
        let (key, Held { entries, bytes }) = (key.digest().0, &mut *lock(&self.held));
        *bytes += cost(&content);
        *bytes -= entries.shift_remove(&key).map_or(0, |old| cost(&old));
        entries.insert(key, content);
        while *bytes > self.max_bytes {
            *bytes -= entries.shift_remove_index(0).map_or(0, |(_, oldest)| cost(&oldest));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    impl Key for u8 {
        const KIND: &'static str = "test";
    }

    #[test]
    fn what_has_gone_unused_longest_is_dropped() {
        let recent = Recent::new(3 * MIN_BYTES);
        let put = |key: u8, units| recent.put(&key, vec![key; units * MIN_BYTES].into());
        let held = || Vec::from_iter((1..=5u8).filter_map(|key| Some(recent.get(&key)?[0])));
        [1, 2, 3, 3].into_iter().for_each(|key| put(key, 1));
        assert_eq!(held(), [1, 2, 3]);
        recent.get(&1);
        put(4, 2);
        assert_eq!(held(), [1, 4]);
        put(5, 4);
        assert_eq!(held(), [0; 0]);
    }
}
