//! `vfxbake studio`

use std::path::PathBuf;

use serde_json::json;

use super::{Caching, Machine, Output, Report};
use crate::bake::{BakeOptions, Baker};
use crate::problem::Result;
use crate::studio::Server;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A recipe file, or a folder that holds vfxbake.json
    #[arg(default_value = ".")]
    recipe: PathBuf,
    /// The port on 127.0.0.1; 0 takes any free one [default: 7420, or any if that is taken]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// The output folder, in place of the recipe's
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    caching: Caching,
    #[command(flatten)]
    machine: Machine,
}

pub(super) fn run(
    Arguments { recipe, port, out, caching, machine }: Arguments,
    output: Output,
) -> Result<Report> {
    let baker = Baker::new(out.into_iter().fold(caching.apply(machine.options()), BakeOptions::out))?;
    let server = Server::bind(&recipe, port, baker)?;
    let (summary, details) = (format!("The studio is at {}", server.url()), json!({ "url": server.url() }));
    // Without its address it is of no use, however quiet.
    Output { quiet: false, ..output }.in_stream().finish(Ok(Report {
        summary,
        details,
        problems: Vec::new(),
    }));
    Err(server.serve().into())
}
