//! Copies a stream of unknown length into a file, and takes its digest on the way.

use std::fs::File;
use std::io::{self, Read, Write};

use sha2::{Digest as _, Sha256};

use crate::files::digest::Digest;

/// Which side failed decides who is blamed, and whether to try again.
pub(super) enum TransferFault {
    Read(io::Error),
    Write(io::Error),
    TooLarge,
}

/// `progress` is given the bytes so far.
pub(super) fn transfer(
    mut from: impl Read,
    to: &mut File,
    max_bytes: u64,
    progress: impl Fn(u64),
) -> Result<Digest, TransferFault> {
    let (mut piece, mut hasher, mut total) = (vec![0; 1 << 16], Sha256::new(), 0);
    while let length @ 1.. = from.read(&mut piece).map_err(TransferFault::Read)? {
        total += length as u64;
        if total > max_bytes {
            return Err(TransferFault::TooLarge);
        }
        hasher.update(&piece[..length]);
        to.write_all(&piece[..length]).map_err(TransferFault::Write)?;
        progress(total);
    }
    Ok(Digest(hasher.finalize().into()))
}
