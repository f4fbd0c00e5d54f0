//! `//! @include lib/noise.wgsl`: finds the files that a shader includes.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::header::split_tags;
use crate::base::code::Code;
use crate::base::limits::{INCLUDE_NESTING, SHADER_BYTES};
use crate::base::problem::{Origin, Problem};
use crate::base::values::relative_path;
use crate::files::inputs::Inputs;
use crate::files::text::Text;

/// The files that a text names, each with the line that does so. `path` is the text's own.
pub(crate) fn includes_of(
    text: &Text,
    path: &Path,
) -> impl Iterator<Item = Result<(PathBuf, Origin), Problem>> {
    let headers =
        text.lines().filter_map(|(start, line)| Some((start, line.trim_start().strip_prefix("//!")?)));
    let tags = headers.flat_map(|(start, line)| split_tags(line).1.into_iter().map(move |tag| (start, tag)));
    let file = move |(start, (_, value)): (usize, (&str, &str))| {
        let name = relative_path(&value.trim_matches('"').into())
            .map_err(|problem| problem.with_hint("write `@include lib/noise.wgsl`"));
        let folder = path.parent().unwrap_or(Path::new(""));
        name.map(|name| (folder.join(name), text.origin(start)))
            .map_err(|problem| problem.at(&text.origin(start)))
    };
    tags.filter(|(_, (name, _))| *name == "include").map(file)
}

/// The files that a shader includes, directly or not. Each is there once, after those that it includes itself.
pub(super) struct Included<'a> {
    inputs: &'a Inputs,
    seen: FxHashSet<PathBuf>,
    bytes: u64,
    texts: Vec<Text>,
}

impl<'a> Included<'a> {
    /// `own` is the text of the shader at `path`. `first` is a file that it includes without saying so.
    pub(super) fn read(
        own: &Text,
        path: &Path,
        first: Option<PathBuf>,
        inputs: &'a Inputs,
    ) -> Result<Vec<Text>, Problem> {
        let seen = FxHashSet::from_iter(path.canonicalize());
        let mut included = Included { inputs, seen, bytes: own.content.len() as u64, texts: Vec::new() };
        for named in first.map(|path| Ok((path, own.origin(0)))).into_iter().chain(includes_of(own, path)) {
            let (path, origin) = named?;
            included.add(&path, 1).map_err(|problem| problem.at(&origin))?;
        }
        Ok(included.texts)
    }

    fn add(&mut self, path: &Path, depth: usize) -> Result<(), Problem> {
        // A file that cannot be found is read anyway, for the error.
        if path.canonicalize().is_ok_and(|real| !self.seen.insert(real)) {
            return Ok(());
        }
        let text = Text::read(path, SHADER_BYTES, self.inputs).map_err(|problem| match problem.kind() {
            Code::MissingFile => {
                problem.with_hint("check the name; it is relative to the file that includes it")
            }
            _ => problem,
        })?;
        self.bytes += text.content.len() as u64 + 1;
        if self.bytes > SHADER_BYTES || depth > INCLUDE_NESTING {
            let message = format!(
                "with its includes the effect is over the limit of {} MiB, or {INCLUDE_NESTING} files deep",
                SHADER_BYTES >> 20
            );
            return Err(Problem::new(Code::Limit, message).with_hint("include less"));
        }
        for named in includes_of(&text, path) {
            let (path, origin) = named?;
            self.add(&path, depth + 1).map_err(|problem| problem.at(&origin))?;
        }
        // Its header says nothing of the effect.
        self.texts.push(Text::new(text.name, text.content.replace("//!", "// ")));
        Ok(())
    }
}
