//! SHA-256, which names inputs, outputs and cache entries.

use std::fmt::{self};
use std::io::{self, BufRead, BufReader, Read};
use std::sync::Arc;

use serde::{Serialize, Serializer};
use sha2::{Digest as _, Sha256};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Digest(pub(crate) [u8; 32]);

impl Digest {
    pub(crate) fn of(bytes: &[u8]) -> Digest {
        Digest(Sha256::digest(bytes).into())
    }

    pub(crate) fn of_stream(stream: impl Read) -> io::Result<Digest> {
        let (mut stream, mut hasher) = (BufReader::with_capacity(1 << 16, stream), Sha256::new());
        while let bytes @ [_, ..] = stream.fill_buf()? {
            let length = bytes.len();
            hasher.update(bytes);
            stream.consume(length);
        }
        Ok(Digest(hasher.finalize().into()))
    }

    /// From 64 hexadecimal digits, in either case.
    pub(crate) fn parse(text: &str) -> Option<Digest> {
        let digits: Vec<u32> = text.chars().map(|digit| digit.to_digit(16)).collect::<Option<_>>()?;
        let (pairs, []) = digits.as_chunks() else { return None };
        Vec::from_iter(pairs.iter().map(|[high, low]| (high * 16 + low) as u8)).try_into().ok().map(Digest)
    }

    /// Of everything that a value serialises.
    pub(crate) fn of_value(value: impl Serialize) -> Digest {
        Digest::of(&serde_json::to_vec(&value).expect("it is plain data"))
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ([high, low], []) = self.0.as_chunks() else { unreachable!("it is 32 bytes") };
        write!(f, "{:032x}{:032x}", u128::from_be_bytes(*high), u128::from_be_bytes(*low))
    }
}

impl fmt::Debug for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Serialize for Digest {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// For `#[serde(serialize_with)]`: serialises what an `Arc` points at.
pub(crate) fn pointee<S: Serializer>(shared: &Arc<impl Serialize>, serializer: S) -> Result<S::Ok, S::Error> {
    (**shared).serialize(serializer)
}
