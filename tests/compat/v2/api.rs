//! What the second release added to the public Rust API. It has to compile.

use vfxbake::{Bake, Problem, Quality, Recipe, Severity};

const _: fn() = || {
    let _: fn(&Recipe) -> &[Problem] = Recipe::notes;
    let _: fn(&Bake) -> &[Problem] = Bake::notes;
    let _ = (Quality::Thorough, Severity::Note);
};
