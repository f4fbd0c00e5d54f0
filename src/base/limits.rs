//! The sizes past which input is refused.

pub(crate) const RECIPE_BYTES: u64 = 16 << 20;
pub(crate) const RECIPE_NESTING: usize = 64;
pub(crate) const LOCK_BYTES: u64 = 256 << 20;
/// The JSON of an atlas that is imported.
pub(crate) const ATLAS_BYTES: u64 = 64 << 20;
pub(crate) const SHADER_BYTES: u64 = 1 << 20;
pub(crate) const FRAME_SIDE: u32 = 4096;
pub(crate) const PAGE_SIDE: u32 = 8192;
pub(crate) const IMAGE_SIDE: u32 = 16384;
pub(crate) const IMAGE_BYTES: u64 = 2 << 30;
pub(crate) const CLIP_FRAMES: u32 = 4096;
pub(crate) const RECIPE_FRAMES: usize = 100_000;
/// Under one entry of `sprites`.
pub(crate) const TREE_FOLDERS: usize = 100_000;
/// Summed over all frames of a recipe, before trimming.
pub(crate) const RECIPE_PIXELS: u64 = 1 << 33;
pub(crate) const CLIP_LAYERS: usize = 32;
/// Summed over the input images of one effect.
/// At a word each, they fit the 128 MiB that every GPU can bind.
pub(crate) const INPUT_PIXELS: usize = 33_000_000;
/// Summed over one call of `effect`.
pub(crate) const LOOP_ITERATIONS: u32 = 50_000;
/// Scalars in one variable, and in all of a shader's variables that are alive at once.
pub(crate) const VARIABLE_WORDS: u64 = 16_384;
/// Scalars computed by a shader once every call is inlined.
pub(crate) const INLINED_VALUES: u64 = 1_000_000;
pub(crate) const FUNCTION_TOKENS: usize = 30_000;
/// In everything outside functions.
pub(crate) const CONSTANT_TOKENS: usize = 100_000;
/// In one pass, with its macros expanded.
pub(crate) const GLSL_TOKENS: usize = 500_000;
/// Of brackets, blocks and operators.
pub(crate) const GLSL_NESTING: usize = 200;
/// Files that include one another.
pub(crate) const INCLUDE_NESTING: usize = 64;
/// Of an actor's body and attachments together.
pub(crate) const MODEL_TRIANGLES: usize = 2_000_000;
pub(crate) const MODEL_BYTES: u64 = 1 << 30;
pub(crate) const MODEL_NUMBERS: usize = 1 << 27;
pub(crate) const MODEL_TEXELS: usize = 1 << 28;
/// Of an archive, and of the files in it together.
pub(crate) const PACK_BYTES: u64 = 2 << 30;
pub(crate) const UNPACKED_BYTES: u64 = 4 << 30;
pub(crate) const PACK_ENTRIES: usize = 200_000;
/// Of a simulation's grid.
pub(crate) const GRID_SITES: u32 = 1 << 24;
/// Unless the grid is a line.
pub(crate) const GRID_SIDE: u32 = 4096;
/// Numbers in one `State`, and in those of all sites, which then fit the 128 MiB that every GPU can bind.
pub(crate) const STATE_WORDS: usize = 64;
pub(crate) const GRID_WORDS: u64 = 1 << 25;
/// Passes in one step, and in a whole simulation.
pub(crate) const STEP_PASSES: u32 = 1000;
pub(crate) const SIMULATION_PASSES: u32 = 1_000_000;
/// Sites times passes, in one simulation and in all those of a recipe.
pub(crate) const SIMULATION_WORK: u64 = 1 << 37;
pub(crate) const RECIPE_WORK: u64 = 1 << 40;
