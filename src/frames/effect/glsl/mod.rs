//! Translates GLSL ES 3.00 into WGSL, in one pass.
//!
//! In GLSL an expression may assign, and in WGSL only a statement may. So reading an expression writes statements for its
//! side effects, and gives a [`term::Term`] whose code has none. Every name gets a number, and every variable is
//! declared at the top of its function, so the two languages' scopes never have to agree.
//!
//! naga's own GLSL front end is not used: it drops the initialisers of globals, and evaluates both sides of `&&`. Nor is
//! its preprocessor, which has no bound on the memory that a macro's arguments take.

mod access;
mod builtins;
mod calls;
mod construct;
mod declaration;
mod directives;
mod expression;
mod lexer;
mod macros;
mod operators;
mod program;
mod sampling;
mod statement;
mod term;
mod tokens;
mod transpiler;
mod types;

pub(super) use self::program::{Host, Translation, translate};
