//! `//! @include lib/noise.wgsl`. WGSL's declarations may come in any order, so each included file is appended to the
//! effect's own text, and all is then checked, digested and compiled as one.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::header::split_tags;
use crate::base::code::Code;
use crate::base::limits::SHADER_BYTES;
use crate::base::problem::{Origin, Problem};
use crate::base::values::relative_path;
use crate::files::inputs::Inputs;
use crate::files::text::Text;

/// The files that a text names, each with the line that does so. `path` is the text's own.
fn named_in(text: &Text, path: &Path) -> Result<Vec<(PathBuf, Origin)>, Problem> {
    let headers =
        text.lines().filter_map(|(start, line)| Some((start, line.trim_start().strip_prefix("//!")?)));
    let tags = headers.flat_map(|(start, line)| split_tags(line).1.into_iter().map(move |tag| (start, tag)));
    let file = |(start, (_, value)): (usize, (&str, &str))| {
        let name = relative_path(&value.trim_matches('"').into())
            .map_err(|problem| problem.with_hint("write `@include lib/noise.wgsl`"));
        let folder = path.parent().unwrap_or(Path::new(""));
        name.map(|name| (folder.join(name), text.origin(start)))
            .map_err(|problem| problem.at(&text.origin(start)))
    };
    tags.filter(|(_, (name, _))| *name == "include").map(file).collect()
}

/// A shader file, followed by each file that it includes, directly or not, once.
pub(crate) fn read_shader(path: &Path, inputs: &Inputs) -> Result<Text, Problem> {
    let own = Text::read(path, SHADER_BYTES, inputs)?;
    let (mut unread, mut others, mut bytes) =
        (VecDeque::from(named_in(&own, path)?), Vec::new(), own.content.len());
    let mut seen = FxHashSet::from_iter(path.canonicalize());
    while let Some((path, origin)) = unread.pop_front() {
        // A file that cannot be found is read anyway, for the error.
        if path.canonicalize().is_ok_and(|real| !seen.insert(real)) {
            continue;
        }
        let hinted = |problem: Problem| match problem.kind() {
            Code::MissingFile => {
                problem.with_hint("check the name; it is relative to the file that includes it")
            }
            _ => problem,
        };
        let text = Text::read(&path, SHADER_BYTES, inputs).map_err(|problem| hinted(problem).at(&origin))?;
        bytes += text.content.len() + 1;
        if bytes as u64 > SHADER_BYTES {
            let message =
                format!("with its includes the effect is over the limit of {} MiB", SHADER_BYTES >> 20);
            return Err(Problem::new(Code::Limit, message).at(&origin).with_hint("include less"));
        }
        unread.extend(named_in(&text, &path)?);
        // Its header says nothing of the effect.
        others.push(Text::new(text.name, text.content.replace("//!", "// ")));
    }
    Ok(own.followed_by(others))
}
