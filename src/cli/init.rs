//! `vfxbake init`

use std::path::PathBuf;

use serde_json::{Value, json};

use super::Report;
use super::report::file_json;
use crate::problem::{Error, Problem, Result, count};
use crate::recipe::SCHEMA;
use crate::shader::built_in_effect;
use crate::source::EFFECTS_FOLDER;
use crate::staging;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The project's folder, which is made if need be
    #[arg(default_value = ".")]
    dir: PathBuf,
    /// What to start from
    #[arg(long, value_enum, default_value_t)]
    template: Template,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Template {
    /// Twelve skills and five sigils
    #[default]
    Skills,
    /// Six tileable PBR materials
    Materials,
}

pub(super) fn run(Arguments { dir, template }: Arguments) -> Result<Report> {
    let recipe = match template {
        Template::Skills => include_str!("../../manifests/savage_primal_skills.json"),
        Template::Materials => include_str!("../../manifests/materials.json"),
    };
    let parsed: Value = serde_json::from_str(recipe).expect("a template is plain JSON");
    let ids = parsed["clips"]
        .as_object()
        .into_iter()
        .flat_map(|clips| clips.values())
        .filter_map(|clip| clip["effect"].as_str());
    let effect = |id| Some((dir.join(EFFECTS_FOLDER).join(format!("{id}.wgsl")), built_in_effect(id)?));
    let mut files: Vec<_> = ids.filter_map(effect).collect();
    let effects = count(files.len(), "effect");
    files.push((dir.join("recipe.schema.json"), SCHEMA.to_owned()));
    files.push((dir.join("vfxbake.json"), recipe.to_owned()));

    let existing = files.iter().filter(|(path, _)| path.symlink_metadata().is_ok()).map(|(path, _)| {
        let problem = Problem::error(
            "file-exists",
            format!("`{}` already exists, so nothing was written", path.display()),
        );
        problem.in_file(path).with_hint("choose another folder, or move the file away")
    });
    Error::check(existing.collect())?;
    let write =
        |(path, content): &(PathBuf, String)| Ok(file_json(path, &staging::write(path, content.as_bytes())?));
    let written = files.iter().map(write).collect::<Result<Vec<_>>>()?;

    let summary = format!("Wrote a recipe and {effects} to edit. Next: vfxbake bake {}", dir.display());
    Ok(Report { summary, details: json!({ "files": written }), problems: Vec::new() })
}
