//! Some decoders and drivers panic on what they should refuse. Here that becomes a failure like any other.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};

thread_local!(static IS_GUARDED: Cell<bool> = const { Cell::new(false) });

/// `None` if `work` panics. Whatever it was changing must not be used again.
pub(crate) fn guarded<T>(work: impl FnOnce() -> T) -> Option<T> {
    let was_guarded = IS_GUARDED.replace(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(work));
    IS_GUARDED.set(was_guarded);
    outcome.ok()
}

/// Keeps guarded panics off standard error. The hook is the process's, so a library must leave it alone.
pub(crate) fn silence() {
    let report = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        if !IS_GUARDED.get() {
            report(panic);
        }
    }));
}
