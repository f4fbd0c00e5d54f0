//! A measurement, held against its limit.

use serde::Serialize;

use super::advice::Advice;
use super::criteria::{Check, Measurement, rounded};
use crate::base::table::Named;

/// One check of one clip.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Finding {
    pub(crate) name: &'static str,
    pub(crate) pass: bool,
    value: f64,
    limit: f64,
    frame: Option<usize>,
    /// Present if it fails.
    #[serde(flatten)]
    advice: Option<Advice>,
    #[serde(skip)]
    sign: &'static str,
}

impl Finding {
    pub(super) fn new(check: Check, Measurement { value, frame }: Measurement, limit: f64) -> Finding {
        // The figure that is shown is the one that is judged.
        let value = rounded(value);
        let (pass, signs) =
            if check.has_ceiling() { (value <= limit, [">", "<="]) } else { (value >= limit, ["<", ">="]) };
        let advice = (!pass).then(|| Advice::on(check));
        Finding { name: check.name(), pass, value, limit, frame, advice, sign: signs[usize::from(pass)] }
    }
}

impl std::fmt::Display for Finding {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} {} {} {}", self.name, self.value, self.sign, self.limit)
    }
}
