//! The command line.

mod bake;
mod bench;
mod depfile;
mod encode;
mod find;
mod init;
mod lock;
mod render;
mod report;
mod validate;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, Parser, Subcommand};

use self::report::{Output, Report};
use crate::bake::BakeOptions;
use crate::compute::Backend;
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
    /// Render one effect to a strip or an animation, with no recipe
    Render(render::Arguments),
    /// Compress one image to ASTC 4x4
    Encode(encode::Arguments),
    /// Search effects by description, or list them all
    Find(find::Arguments),
    /// Measure each stage on this machine
    Bench(bench::Arguments),
}

/// The flags of every command that runs shaders.
#[derive(Args)]
struct Machine {
    /// Where the shaders run
    #[arg(long, value_enum, default_value_t)]
    backend: Backend,
    /// How many threads work [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl Machine {
    fn options(&self) -> BakeOptions {
        BakeOptions::default().backend(self.backend).threads(self.threads.map_or(0, usize::from))
    }
}

/// The flags of every command that bakes.
#[derive(Args)]
struct Caching {
    /// Where finished clips and pages are kept [default: VFXBAKE_CACHE, else the user's cache folder]
    #[arg(long, value_name = "DIR")]
    cache: Option<PathBuf>,
    /// The most that the cache holds [default: 2048]
    #[arg(long, value_name = "MIB", env = "VFXBAKE_CACHE_LIMIT")]
    cache_limit: Option<u32>,
    /// Neither read nor write the cache
    #[arg(long)]
    no_cache: bool,
}

impl Caching {
    fn apply(&self, options: BakeOptions) -> BakeOptions {
        let named =
            || std::env::var_os("VFXBAKE_CACHE").filter(|folder| !folder.is_empty()).map(PathBuf::from);
        let folder = self.cache.clone().or_else(named).or_else(|| Some(dirs::cache_dir()?.join("vfxbake")));
        let options = folder.filter(|_| !self.no_cache).into_iter().fold(options, BakeOptions::cache);
        self.cache_limit
            .map(|mebibytes| u64::from(mebibytes) << 20)
            .into_iter()
            .fold(options, BakeOptions::cache_limit)
    }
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
    const INTERRUPTED: i32 = 130;
    // Without the handler, the next bake clears what is left.
    let _ = ctrlc::set_handler(|| staging::exit_cleanly(INTERRUPTED));
    output.finish(match command {
        Command::Init(arguments) => init::run(arguments),
        Command::Find(arguments) => Ok(find::run(arguments)),
        Command::Bake(arguments) => bake::run(arguments, output),
        Command::Validate(arguments) => validate::run(arguments),
        Command::Render(arguments) => render::run(arguments),
        Command::Encode(arguments) => encode::run(arguments),
        Command::Bench(arguments) => bench::run(arguments, output),
    })
}
