//! `vfxbake check`

use indexmap::IndexMap;
use serde_json::json;

use super::flags::{Project, SheetFile, Threads};
use super::report::Report;
use crate::bake::stale;
use crate::base::problem::{Problem, Result, count};
use crate::check::baked::Baked;
use crate::check::gate::{self, Verdict, Verdicts};
use crate::check::review;
use crate::recipe::Recipe;

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    project: Project,
    /// Draw a lit contact sheet, with the failures marked; of the first target, if there are several
    #[arg(long, value_name = "FILE.png", value_parser = SheetFile::parse)]
    sheet: Option<SheetFile>,
    #[command(flatten)]
    threads: Threads,
}

pub(super) fn run(arguments: Arguments) -> Result<Report> {
    arguments.threads.install(|| {
        let recipe = Recipe::load(&arguments.project.recipe.path)?;
        let (mut all, mut problems) = (IndexMap::new(), Vec::new());
        for (position, atlas) in recipe.atlases(&arguments.project.targets)?.into_iter().enumerate() {
            let baked =
                Baked::open(&atlas.folder(arguments.project.out.as_deref()).join(atlas.manifest_name()))?;
            let verdicts = gate::judge(&baked, &atlas.expected(&atlas.clips));
            if let Some(sheet) = arguments.sheet.as_ref().filter(|_| position == 0) {
                let in_use = baked
                    .manifest
                    .files
                    .keys()
                    .map(|name| baked.path(name))
                    .chain(recipe.inputs.all().into_keys());
                sheet.write(&review::contact_sheet(&baked, &verdicts), in_use)?;
            }
            let own = stale::warning(atlas, &baked.manifest).into_iter().chain(verdicts.problems);
            problems.extend(own.map(|problem| atlas.blame(problem)));
            let prefix = atlas.target_name().map(|name| format!("{name}/")).unwrap_or_default();
            all.extend(
                verdicts.clips.into_iter().map(|(name, verdict)| (format!("{prefix}{name}"), verdict)),
            );
        }
        let verdicts = Verdicts { pass: !problems.iter().any(Problem::is_error), clips: all, problems };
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
        Ok(Report { summary, details, problems: verdicts.problems })
    })
}
