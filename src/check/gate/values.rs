//! The measurements of one clip.

use std::collections::BTreeMap;

use super::criteria::{Check, Measurement};

/// The worst of each check so far. Of several that are as bad, it is the first.
#[derive(Default)]
pub(super) struct Values(pub(super) BTreeMap<Check, Measurement>);

impl Values {
    /// A value that no one frame is to blame for.
    pub(super) fn note(&mut self, check: Check, value: f64) {
        self.note_in(None, check, value);
    }

    pub(super) fn note_in(&mut self, frame: Option<usize>, check: Check, value: f64) {
        let new = Measurement { value, frame };
        let known = self.0.entry(check).or_insert(new);
        if check.is_worse(value, known.value) {
            *known = new;
        }
    }

    /// Adds what was measured of one frame.
    pub(super) fn add_frame(&mut self, frame: usize, own: Values) {
        own.0
            .into_iter()
            .for_each(|(check, Measurement { value, .. })| self.note_in(Some(frame), check, value));
    }
}
