//! `vfxbake studio`

use serde_json::json;

use super::flags::Baking;
use super::report::{Output, Report};
use crate::app::studio::Server;
use crate::bake::Baker;
use crate::base::problem::Result;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The port on 127.0.0.1; 0 takes any free one [default: 7420, or any if that is taken]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    #[command(flatten)]
    baking: Baking,
}

pub(super) fn run(Arguments { port, baking }: Arguments, output: Output) -> Result<Report> {
    let server = Server::bind(baking.recipe(), port, Baker::new(baking.options()?)?)?;
    let (summary, details) = (format!("The studio is at {}", server.url()), json!({ "url": server.url() }));
    // Without its address it is of no use, however quiet.
    Output { quiet: false, ..output }.in_stream().finish(Ok(Report {
        summary,
        details,
        problems: Vec::new(),
    }));
    Err(server.serve().into())
}
