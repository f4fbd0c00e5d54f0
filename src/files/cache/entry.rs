//! The bytes of a cache entry: records, each a length, its content and a checksum.
//!
//! A checksum also covers the key and the record's number, so a record that is whole but in the wrong place
//! is refused too. Each is checked alone, so the first can be read without the rest.

use std::io::{self, Read, Write};

use serde::Serialize;
use serde::de::DeserializeOwned;
use twox_hash::XxHash3_128;

use crate::files::digest::Digest;

fn checksum(key: Digest, number: u64, content: &[u8]) -> [u8; 16] {
    let place = XxHash3_128::oneshot_with_seed(number, &key.0);
    (place ^ XxHash3_128::oneshot(content)).to_le_bytes()
}

pub(crate) struct EntryWriter<W> {
    stream: W,
    key: Digest,
    written: u64,
}

impl<W: Write> EntryWriter<W> {
    pub(crate) fn new(stream: W, key: Digest) -> Self {
        EntryWriter { stream, key, written: 0 }
    }

    pub(crate) fn bytes(&mut self, content: &[u8]) -> io::Result<()> {
        self.written += 1;
        let parts =
            [&(content.len() as u64).to_le_bytes(), content, &checksum(self.key, self.written, content)];
        parts.into_iter().try_for_each(|part| self.stream.write_all(part))
    }

    pub(crate) fn value(&mut self, value: &impl Serialize) -> io::Result<()> {
        self.bytes(&serde_json::to_vec(value)?)
    }

    pub(super) fn finish(mut self) -> io::Result<()> {
        self.stream.flush()
    }
}

pub(crate) struct EntryReader<R> {
    stream: R,
    key: Digest,
    read: u64,
}

impl<R: Read> EntryReader<R> {
    pub(crate) fn new(stream: R, key: Digest) -> Self {
        EntryReader { stream, key, read: 0 }
    }

    /// The next record, unless it is missing or damaged.
    pub(crate) fn bytes(&mut self) -> Option<Vec<u8>> {
        /// A damaged length must not take memory that the file does not fill.
        const MAX_RESERVED: u64 = 1 << 24;
        let (mut length, mut stored) = ([0; 8], [0; 16]);
        self.stream.read_exact(&mut length).ok()?;
        let length = u64::from_le_bytes(length);
        let mut content = Vec::with_capacity(length.min(MAX_RESERVED) as usize);
        self.stream.by_ref().take(length).read_to_end(&mut content).ok()?;
        self.stream.read_exact(&mut stored).ok()?;
        self.read += 1;
        (stored == checksum(self.key, self.read, &content)).then_some(content)
    }

    pub(crate) fn value<T: DeserializeOwned>(&mut self) -> Option<T> {
        serde_json::from_slice(&self.bytes()?).ok()
    }
}
