//! The server behind the studio's page, which is in `studio/` at the root.
//!
//! The page holds the unsaved edits and sends them with each request. Each request applies them to the text of
//! the recipe as Save would, and runs the bake's own code on the result.
//!
//! ```text
//! http.rs, routes.rs, assets.rs    what is answered, and to whom
//! drafts.rs                        the recipe with the page's edits: edit.rs, splice.rs, items.rs, guard.rs
//! project.rs, atlas.rs             describe the recipe; bake it, and describe what was baked
//! frames.rs                        renders a preview: chosen.rs, turns.rs, reply.rs
//! files.rs                         lists what a recipe could use
//! shaders.rs, library.rs           behind the shader editor
//! ```

mod assets;
mod atlas;
mod chosen;
mod drafts;
mod edit;
mod files;
mod frames;
mod guard;
mod http;
mod items;
mod library;
mod project;
mod reply;
mod routes;
mod shaders;
mod splice;
mod turns;

pub(crate) use self::edit::set_value;
pub(crate) use self::http::Server;
