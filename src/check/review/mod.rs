//! Pictures and comparisons of baked atlases, for people to look at.

mod diff;
mod lit;
mod sheet;

pub(crate) use self::diff::{Change, compare, side_by_side};
pub(crate) use self::lit::contact_sheet;
