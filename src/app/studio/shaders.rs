//! Opens, checks and saves the files of the shader editor.

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::{Component, Path, PathBuf};

use serde::Deserialize;
use serde_json::{Value, json};

use super::drafts::Drafts;
use super::{edit, guard};
use crate::base::code::Code;
use crate::base::limits::SHADER_BYTES;
use crate::base::problem::{Error, Problem, Result};
use crate::base::values::relative_path;
use crate::files::digest::Digest;
use crate::files::inputs::Inputs;
use crate::files::staging::{folder_of, is_inside, write_failed};
use crate::files::text::{Saved, Text};
use crate::frames::effect::{Effect, includes_of, is_shader, shader_from};
use crate::frames::source::{effect_file, effect_text};

/// What is in the editor.
#[derive(Deserialize)]
pub(super) struct Typed {
    path: String,
    text: String,
    /// The SHA-256 of the file that it was opened from. `None` for a new file.
    revision: Option<String>,
}

/// Whether a file is in the project once links are followed, or would be if it were made.
fn is_in_project(drafts: &Drafts, file: &Path) -> bool {
    let (file, project) = (Path::new(".").join(file), folder_of(&drafts.file).canonicalize());
    let Some(existing) = file.ancestors().find(|part| part.symlink_metadata().is_ok()) else { return false };
    let mut missing = file.components().skip(existing.components().count());
    missing.all(|part| part != Component::ParentDir)
        && existing.canonicalize().is_ok_and(|real| project.is_ok_and(|project| real.starts_with(project)))
}

fn check_kind(file: &Path) -> Result<(), Problem> {
    let refusal = || {
        Problem::new(Code::Forbidden, format!("`{}` is not a shader", file.display()))
            .with_hint("the editor takes `.wgsl`, `.glsl` and `.frag` files")
    };
    // A link must lead to one too.
    let is_one = is_shader(file) && file.canonicalize().ok().is_none_or(|real| is_shader(&real));
    is_one.then_some(()).ok_or_else(refusal)
}

pub(super) fn open(drafts: &Drafts, effect: &str) -> Result<Value> {
    let (name, roots, inputs) = (drafts.admit(effect)?, drafts.roots(), drafts.inputs());
    // The watched inputs may not have seen a copy that was only just saved.
    let Some(file) = effect_file(&name, &roots, &Inputs::default())? else {
        let text = effect_text(&name, &roots, &inputs)?.content;
        return Ok(
            json!({ "path": null, "builtIn": true, "text": text, "revision": null, "writable": false }),
        );
    };
    check_kind(&file)?;
    let (saved, path) = (Saved::read(&file, SHADER_BYTES, &inputs)?, roots.spell(&file));
    let is_writable = file.metadata().is_ok_and(|file| !file.permissions().readonly());
    Ok(json!({
        "builtIn": false,
        "text": saved.to_text(&file).content,
        "revision": saved.digest,
        "writable": is_writable && own_file(drafts, &path).is_ok(),
        "path": path,
    }))
}

/// The file that Save would write.
fn own_file(drafts: &Drafts, path: &str) -> Result<PathBuf, Problem> {
    let roots = drafts.roots();
    let file = roots.locate(&relative_path(&path.into())?, &Inputs::default())?;
    if !is_inside(path) || !is_in_project(drafts, &file) || roots.pack_of(&file).is_some() {
        return Err(guard::outside(path).with_hint("make your own copy of it"));
    }
    check_kind(&file).map(|()| file)
}

impl Typed {
    /// Fails if it is too long, or includes a file outside the project that the saved `file` does not.
    fn to_text(&self, drafts: &Drafts, file: &Path) -> Result<Text, Problem> {
        if self.text.len() as u64 > SHADER_BYTES {
            let message = format!("the shader is over the limit of {} MiB", SHADER_BYTES >> 20);
            return Err(Problem::new(Code::Limit, message).in_file(file));
        }
        let text = Text::typed(file.display().to_string(), &self.text);
        let saved = Text::read(file, SHADER_BYTES, &Inputs::default());
        let known = Vec::from_iter(saved.iter().flat_map(|saved| includes_of(saved, file)).flatten());
        let is_allowed =
            |path: &PathBuf| is_in_project(drafts, path) || known.iter().any(|(own, _)| own == path);
        let stray = includes_of(&text, file).flatten().find(|(path, _)| !is_allowed(path));
        stray.map_or(Ok(text), |(path, origin)| {
            let problem = guard::outside(&path.display().to_string()).at(&origin);
            Err(problem.with_hint("to include it, add the line with another editor"))
        })
    }
}

pub(super) fn check(drafts: &Drafts, typed: &Typed) -> Result<Value> {
    let inputs = Inputs::default();
    let file = drafts.roots().locate(&drafts.admit(&typed.path)?, &inputs)?;
    check_kind(&file)?;
    let text = typed.to_text(drafts, &file).and_then(|own| shader_from(own, &file, &inputs));
    let compiled = text.map_err(Error::from).and_then(|text| Effect::compile(&text));
    Ok(json!({
        "file": file.display().to_string(),
        "problems": compiled.as_ref().map_or_else(Error::problems, |effect| &effect.warnings),
    }))
}

pub(super) fn save(drafts: &Drafts, typed: &Typed) -> Result<Value> {
    let file = own_file(drafts, &typed.path)?;
    let text = typed.to_text(drafts, &file)?.content;
    let changed = |how: &str, hint| {
        Problem::new(Code::ChangedOnDisk, format!("`{}` {how}", typed.path)).in_file(&file).with_hint(hint)
    };
    let Some(revision) = &typed.revision else {
        let failed = |error| write_failed(&file, &error);
        fs::create_dir_all(folder_of(&file)).map_err(failed)?;
        let mut new = File::create_new(&file).map_err(|error| match error.kind() {
            ErrorKind::AlreadyExists => changed("is there already", "choose another name"),
            _ => failed(error),
        })?;
        new.write_all(text.as_bytes()).inspect_err(|_| _ = fs::remove_file(&file)).map_err(failed)?;
        return Ok(json!({ "revision": Digest::of(text.as_bytes()) }));
    };
    if !file.exists() {
        return Err(changed("has been removed since it was opened", "save it as a new file").into());
    }
    let revision = edit::rewrite(&file, || {
        let mut saved = Saved::read(&file, SHADER_BYTES, &Inputs::default())?;
        if saved.digest.to_string() != *revision {
            return Err(changed("has changed on disk since it was opened", "open it again, or save a copy"));
        }
        let line_end = ["\r\n", "\n", "\r"].into_iter().find(|end| saved.content.contains(end));
        saved.content = text.replace('\n', line_end.unwrap_or("\n"));
        Ok(saved.to_bytes())
    })?;
    Ok(json!({ "revision": revision }))
}
