//! Writes a depfile: a rule in Make's syntax, which Ninja reads too, that lists the inputs of a manifest.

use std::collections::BTreeSet;
use std::path::Path;

use super::flags::refuse_clash;
use crate::base::code::Code;
use crate::base::problem::Problem;
use crate::files::inputs::Stamp;
use crate::files::listing::Listing;
use crate::files::staging::{self, folder_of};
use crate::recipe::Recipe;

pub(super) fn write(path: &Path, manifest: &Path, recipe: &Recipe) -> Result<(), Problem> {
    let inputs = recipe.inputs.all();
    let baked = Listing::read(manifest).into_iter().flat_map(|listing| listing.files.into_keys());
    let baked = baked.map(|name| manifest.with_file_name(name)).chain([manifest.to_owned()]);
    refuse_clash(path, baked.chain(inputs.keys().cloned()))?;
    // Make would always rebuild for a missing file, so depend on its folder, which changes when the file appears. The
    // recipe's own folder is left out, because the build changes it too.
    let needed = inputs.iter().filter_map(|(input, found)| match found.stamp {
        Stamp::Absent => {
            Some(folder_of(input)).filter(|folder| folder.is_dir() && *folder != folder_of(&recipe.file))
        }
        _ => Some(input.as_path()),
    });
    let needed = needed.map(escape).collect::<Result<BTreeSet<_>, _>>()?;
    let prerequisites: String = needed.iter().map(|name| format!(" \\\n  {name}")).collect();
    // An empty rule for each input, so that deleting the input causes a bake rather than a Make error.
    let rules: String = needed.iter().map(|name| format!("{}:\n", as_target(name))).collect();
    staging::write(path, format!("{}:{prerequisites}\n\n{rules}", as_target(&escape(manifest)?)).as_bytes())?;
    // The bake will not replace a file that it has looked at, so a page of this name is then refused.
    recipe.inputs.look(path);
    Ok(())
}

/// A target with a bare `%` would make a pattern rule.
fn as_target(name: &str) -> String {
    name.replace('%', "\\%")
}

fn escape(path: &Path) -> Result<String, Problem> {
    let plain: std::path::PathBuf = path.components().collect();
    let plain = plain.strip_prefix(".").ok().filter(|rest| !rest.as_os_str().is_empty()).unwrap_or(&plain);
    let text = plain.to_str().filter(|text| !text.contains(char::is_control)).ok_or_else(|| {
        Problem::new(Code::BadName, format!("{path:?} cannot be written in a depfile")).with_hint("rename it")
    })?;
    let escape = |(position, character)| match character {
        '$' => "$$".to_owned(),
        std::path::MAIN_SEPARATOR => "/".to_owned(),
        ':' if cfg!(windows) && position == 1 => ":".to_owned(),
        ' ' | '#' | ':' => format!("\\{character}"),
        // Make treats these as syntax even when escaped. The wildcard `?` still matches the file.
        ';' | '=' | '|' => "?".to_owned(),
        _ => character.to_string(),
    };
    Ok(text.char_indices().map(escape).collect())
}
