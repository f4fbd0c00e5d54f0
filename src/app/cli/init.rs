//! `vfxbake init`

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde_json::{Value, json};

use super::report::{Report, file_json};
use crate::app::stand_ins;
use crate::base::code::Code;
use crate::base::problem::{Error, Problem, Result};
use crate::compute::library::built_in_effect;
use crate::files::staging;
use crate::frames::source::EFFECTS_FOLDER;
use crate::recipe::SCHEMA;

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
    /// Simulated fire, smoke, water, sparks and coral
    Pyro,
    /// Fire and smoke on grids, with motion vectors and six-way light
    Flipbook,
    /// Ten monsters and six heroes in eight directions, on stand-in bodies
    Actors,
}

/// A recipe and copies of its effects, by path.
fn with_effects(recipe: &str) -> BTreeMap<String, Vec<u8>> {
    let parsed: Value = serde_json::from_str(recipe).expect("a template is plain JSON");
    let clips = parsed["clips"].as_object().into_iter().flat_map(|clips| clips.values());
    let effect = |id| Some((format!("{EFFECTS_FOLDER}/{id}.wgsl"), built_in_effect(id)?.into()));
    let effects = clips.filter_map(|clip| effect(clip["effect"].as_str()?));
    effects.chain([("vfxbake.json".to_owned(), recipe.into())]).collect()
}

pub(super) fn run(Arguments { dir, template }: Arguments) -> Result<Report> {
    let (mut files, sources) = match template {
        Template::Skills => {
            (with_effects(include_str!("../../../manifests/savage_primal_skills.json")), "effects to edit")
        }
        Template::Materials => {
            (with_effects(include_str!("../../../manifests/materials.json")), "materials to edit")
        }
        Template::Pyro => (with_effects(include_str!("../../../manifests/pyro.json")), "simulations to edit"),
        Template::Flipbook => {
            (with_effects(include_str!("../../../manifests/flipbook.json")), "simulations to edit")
        }
        Template::Actors => (stand_ins::project(), "stand-in models"),
    };
    files.insert("recipe.schema.json".to_owned(), SCHEMA.into());
    let files = Vec::from_iter(files.into_iter().map(|(name, content)| (dir.join(name), content)));

    let existing = files.iter().filter(|(path, _)| path.symlink_metadata().is_ok()).map(|(path, _)| {
        let problem = Problem::new(
            Code::FileExists,
            format!("`{}` already exists, so nothing was written", path.display()),
        );
        problem.in_file(path).with_hint("choose another folder, or move the file away")
    });
    Error::check(existing.collect())?;
    let write = |(path, content): &(PathBuf, Vec<u8>)| Ok(file_json(path, &staging::write(path, content)?));
    let written = files.iter().map(write).collect::<Result<Vec<_>>>()?;

    let summary = format!("Wrote a recipe and its {sources}. Next: vfxbake bake {}", dir.display());
    Ok(Report { summary, details: json!({ "files": written }), problems: Vec::new() })
}
