//! The server behind the studio's page, which is in `studio/` at the root.
//!
//! The page holds the unsaved edits and sends them with each request. Each request applies them to the text of
//! the recipe as Save would, and runs the bake's own code on the result.

mod edit;
mod frames;
mod http;
mod project;
mod splice;
mod workspace;

pub(crate) use self::edit::set_value;
pub(crate) use self::http::Server;
