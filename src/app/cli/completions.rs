//! `vfxbake completions`

use clap_complete::Shell;
use serde_json::json;

use super::report::Report;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The shell to write it for
    shell: Shell,
}

pub(super) fn run(Arguments { shell }: Arguments, mut commands: clap::Command) -> Report {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut commands, "vfxbake", &mut script);
    let script = String::from_utf8_lossy(&script).into_owned();
    Report { details: json!({ "script": script }), summary: script, problems: Vec::new() }
}
