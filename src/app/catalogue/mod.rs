//! Lists the effects that a project can use, and searches them by description.

mod entries;
mod search;

pub(crate) use self::entries::entries;
pub(crate) use self::search::search;
