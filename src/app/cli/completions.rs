//! `vfxbake completions`

use clap::CommandFactory;
use clap_complete::Shell;
use serde_json::json;

use super::{Cli, Report};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The shell to write it for
    shell: Shell,
}

pub(super) fn run(Arguments { shell }: Arguments) -> Report {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "vfxbake", &mut script);
    let script = String::from_utf8_lossy(&script).into_owned();
    Report { details: json!({ "script": script }), summary: script, problems: Vec::new() }
}
