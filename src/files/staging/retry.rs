//! Retries file operations that fail briefly on Windows.

use std::time::Duration;
use std::{io, thread};

/// Retries `attempt` for just over a second while the file is busy. Windows denies access to a file while a virus
/// scanner or an editor holds it, and while it is being deleted.
pub(super) fn patiently<T>(attempt: impl Fn() -> io::Result<T>) -> io::Result<T> {
    const SHARING_VIOLATION: i32 = 32;
    let is_busy = |error: &io::Error| {
        cfg!(windows)
            && (error.kind() == io::ErrorKind::PermissionDenied
                || error.raw_os_error() == Some(SHARING_VIOLATION))
    };
    for milliseconds in [10, 50, 250, 1000] {
        match attempt() {
            Err(error) if is_busy(&error) => thread::sleep(Duration::from_millis(milliseconds)),
            outcome => return outcome,
        }
    }
    attempt()
}
