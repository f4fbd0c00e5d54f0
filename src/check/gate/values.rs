//! The measurements of one clip.

use std::collections::BTreeMap;

use super::criteria::Check;

/// The worst value of each check so far.
#[derive(Default)]
pub(super) struct Values(pub(super) BTreeMap<Check, f64>);

impl Values {
    pub(super) fn note(&mut self, check: Check, value: f64) {
        self.0.entry(check).and_modify(|known| *known = check.worse(*known, value)).or_insert(value);
    }
}
