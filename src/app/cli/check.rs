//! `vfxbake check`

use serde_json::json;

use super::flags::{Project, SheetFile, Threads};
use super::report::Report;
use super::stale;
use crate::base::problem::{Result, count};
use crate::check::baked::Baked;
use crate::check::gate::{self, Verdict};
use crate::check::review;
use crate::recipe::Recipe;

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    project: Project,
    /// Draw a lit contact sheet, with the failures marked
    #[arg(long, value_name = "FILE.png", value_parser = SheetFile::parse)]
    sheet: Option<SheetFile>,
    #[command(flatten)]
    threads: Threads,
}

pub(super) fn run(arguments: Arguments) -> Result<Report> {
    arguments.threads.install(|| {
        let recipe = Recipe::load(&arguments.project.recipe.path)?;
        let folder = arguments.project.out.as_ref().unwrap_or(&recipe.out);
        let baked = Baked::open(&folder.join(recipe.manifest_name()))?;
        let verdicts = gate::judge(&baked, &recipe.expected(&recipe.clips));
        if let Some(sheet) = &arguments.sheet {
            let in_use = baked
                .manifest
                .files
                .keys()
                .map(|name| baked.path(name))
                .chain(recipe.inputs.all().into_keys());
            sheet.write(&review::contact_sheet(&baked, &verdicts), in_use)?;
        }
        let lines = |(name, verdict): (&String, &Verdict)| {
            let checks: Vec<_> = verdict.checks.iter().map(ToString::to_string).collect();
            let rows: String = checks.chunks(4).map(|row| format!("\n     {}", row.join(", "))).collect();
            format!("{} {name}{rows}\n", if verdict.pass { "PASS" } else { "FAIL" })
        };
        let passed = verdicts.clips.values().filter(|verdict| verdict.pass).count();
        let summary = format!(
            "{}{passed} of {} passed",
            String::from_iter(verdicts.clips.iter().map(lines)),
            count(verdicts.clips.len(), "clip")
        );
        let details = json!(verdicts);
        let problems =
            stale::warning(&recipe, &baked.manifest).into_iter().chain(verdicts.problems).collect();
        Ok(Report { summary, details, problems })
    })
}
