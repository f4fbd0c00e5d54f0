//! The command line.

mod bake;
mod baking;
mod bench;
mod check;
mod completions;
mod depfile;
mod diff;
mod encode;
mod fetch;
mod find;
mod flags;
mod init;
mod inspect;
mod lock;
mod pack;
mod render;
mod report;
mod studio;
mod validate;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use self::report::{Output, usage};

/// Bakes WGSL effects, sprite art and glTF models into texture atlases
#[derive(Parser)]
#[command(name = "vfxbake", version, after_help = "Example:\n  vfxbake init my_game && vfxbake bake my_game")]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    output: Output,
}

#[derive(Subcommand)]
enum Command {
    /// Write a project that bakes as it is, with effects to edit
    #[command(after_help = "Examples:\n  vfxbake init my_game\n  vfxbake init cast --template actors")]
    Init(init::Arguments),
    /// Turn a recipe into atlases and a manifest
    #[command(
        after_help = "Examples:\n  vfxbake bake my_game\n  vfxbake bake --backend cpu --strict --locked"
    )]
    Bake(bake::Arguments),
    /// Pack a folder of sprites into the smallest atlas, with no recipe
    #[command(
        after_help = "Examples:\n  vfxbake pack art/ui --out ui.png\n  vfxbake pack art/ui --out ui.atlas --shape pow2"
    )]
    Pack(pack::Arguments),
    /// List every problem in a recipe, its shaders and its images
    #[command(after_help = "Example:\n  vfxbake validate my_game")]
    Validate(validate::Arguments),
    /// Judge the baked files: PASS or FAIL for each clip
    #[command(after_help = "Example:\n  vfxbake check my_game --sheet sheet.png")]
    Check(check::Arguments),
    /// Say what changed between two output folders
    #[command(after_help = "Example:\n  vfxbake diff last_week/out out --sheet changes.png")]
    Diff(diff::Arguments),
    /// Edit a recipe in a browser, and see each change as it is made
    #[command(after_help = "Example:\n  vfxbake studio my_game")]
    Studio(studio::Arguments),
    /// Render one effect, or one clip of a recipe, to a strip or an animation
    #[command(after_help = "Example:\n  vfxbake render flame --out flame.webp --set frame=256,256")]
    Render(render::Arguments),
    /// Compress one image to ASTC, BC7, BC5 or BC4
    #[command(after_help = "Example:\n  vfxbake encode hero_normal.png hero_normal.ktx2 --linear")]
    Encode(encode::Arguments),
    /// Download the packs that a recipe pins, or pin a new one
    #[command(
        after_help = "Examples:\n  vfxbake fetch my_game\n  vfxbake fetch --add https://example.com/heroes.zip"
    )]
    Fetch(fetch::Arguments),
    /// Search effects, art and packs by description, or list the effects and the casts
    #[command(after_help = "Examples:\n  vfxbake find ice spikes\n  vfxbake find knight attack")]
    Find(find::Arguments),
    /// List a model's nodes, bones and animations, an image's frames, or an effect's parameters
    #[command(after_help = "Example:\n  vfxbake inspect pack:heroes/Knight.glb")]
    Inspect(inspect::Arguments),
    /// Measure each stage on this machine
    #[command(after_help = "Example:\n  vfxbake bench astc --threads 1")]
    Bench(bench::Arguments),
    /// Print a script that completes these commands in a shell
    #[command(
        after_help = "Example:\n  vfxbake completions bash > ~/.local/share/bash-completion/completions/vfxbake"
    )]
    Completions(completions::Arguments),
}

/// Runs the command that the process was started with.
pub fn run() -> ExitCode {
    let Cli { command, output } = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(error) if error.use_stderr() && std::env::args_os().any(|argument| argument == "--json") => {
            let message = error.to_string();
            let message = message.split("\n\n").next().unwrap_or_default().trim_start_matches("error: ");
            return Output { json: true, ..Output::default() }.finish(Err(usage(message).into()));
        }
        Err(error) => error.exit(),
    };
    crate::base::guard::silence();
    // Without the handler, the next bake clears what is left.
    let _ = ctrlc::set_handler(move || output.interrupt());
    output.finish(match command {
        Command::Init(arguments) => init::run(arguments),
        Command::Fetch(arguments) => fetch::run(arguments, output),
        Command::Find(arguments) => find::run(arguments),
        Command::Inspect(arguments) => inspect::run(arguments),
        Command::Bake(arguments) => bake::run(arguments, output),
        Command::Pack(arguments) => pack::run(arguments, output),
        Command::Validate(arguments) => validate::run(arguments),
        Command::Check(arguments) => check::run(arguments),
        Command::Diff(arguments) => diff::run(arguments),
        Command::Studio(arguments) => studio::run(arguments, output),
        Command::Render(arguments) => render::run(arguments),
        Command::Encode(arguments) => encode::run(arguments),
        Command::Bench(arguments) => bench::run(arguments, output),
        Command::Completions(arguments) => Ok(completions::run(arguments, Cli::command())),
    })
}
