//! The command line.

mod bake;
mod bench;
mod check;
mod depfile;
mod diff;
mod encode;
mod find;
mod flags;
mod init;
mod lock;
mod render;
mod report;
mod studio;
mod validate;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use self::flags::{Caching, Machine, SheetFile, Threads};
use self::report::{Output, Report};
use crate::problem::Problem;
use crate::staging;

/// Bakes WGSL effects and sprite art into texture atlases
#[derive(Parser)]
#[command(name = "vfxbake", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    output: Output,
}

#[derive(Subcommand)]
enum Command {
    /// Write a project that bakes as it is, with effects to edit
    Init(init::Arguments),
    /// Turn a recipe into atlases and a manifest
    Bake(bake::Arguments),
    /// List every problem in a recipe, its shaders and its images
    Validate(validate::Arguments),
    /// Judge the baked files: PASS or FAIL for each clip
    Check(check::Arguments),
    /// Say what changed between two output folders
    Diff(diff::Arguments),
    /// Edit a recipe in a browser, and see each change as it is made
    Studio(studio::Arguments),
    /// Render one effect to a strip or an animation, with no recipe
    Render(render::Arguments),
    /// Compress one image to ASTC 4x4
    Encode(encode::Arguments),
    /// Search effects by description, or list them all
    Find(find::Arguments),
    /// Measure each stage on this machine
    Bench(bench::Arguments),
}

/// A mistake on the command line, which has an exit status of its own.
fn usage(message: impl Into<String>) -> Problem {
    Problem::error(report::USAGE, message).with_hint("see `vfxbake --help`")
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
    crate::guard::silence();
    const INTERRUPTED: i32 = 130;
    // Without the handler, the next bake clears what is left.
    let _ = ctrlc::set_handler(|| staging::exit_cleanly(INTERRUPTED));
    output.finish(match command {
        Command::Init(arguments) => init::run(arguments),
        Command::Find(arguments) => Ok(find::run(arguments)),
        Command::Bake(arguments) => bake::run(arguments, output),
        Command::Validate(arguments) => validate::run(arguments),
        Command::Check(arguments) => check::run(arguments),
        Command::Diff(arguments) => diff::run(arguments),
        Command::Studio(arguments) => studio::run(arguments, output),
        Command::Render(arguments) => render::run(arguments),
        Command::Encode(arguments) => encode::run(arguments),
        Command::Bench(arguments) => bench::run(arguments, output),
    })
}
