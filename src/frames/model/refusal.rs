//! The errors for a model that cannot be used.

use std::fmt;

use crate::base::code::Code;
use crate::base::problem::Problem;

/// `fault` completes a sentence that starts with "the model".
pub(super) fn bad(fault: impl fmt::Display) -> Problem {
    Problem::new(Code::BadModel, format!("the model {fault}"))
        .with_hint("export it again, as glTF 2.0 or GLB")
}

pub(crate) fn over_limit(limit: usize, what: &str) -> Problem {
    Problem::new(Code::Limit, format!("the model is over the limit of {limit} {what}"))
        .with_hint("simplify it")
}
