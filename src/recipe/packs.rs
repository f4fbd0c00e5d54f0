//! A recipe's `packs`: archives of art, each pinned by its digest.

use std::path::Path;

use serde_json::Value;

use super::json::{self, Located, Reader};
use super::output::file_stem;
use super::resolved::Recipe;
use crate::base::code::Code;
use crate::base::limits::RECIPE_BYTES;
use crate::base::problem::{Error, Problem, Result};
use crate::base::values::{quoted, relative_path, string};
use crate::files::digest::Digest;
use crate::files::inputs::Inputs;
use crate::files::packs::{Pack, store};
use crate::files::roots::Roots;
use crate::files::text::Text;

pub(super) const KEYS: &[&str] = &["url", "sha256", "credit"];

/// A mirror has the pack as `NAME.zip`, so its name must suit a file.
pub(crate) fn pack_name(name: &str) -> Result<String, Problem> {
    file_stem(&Value::from(name))
}

fn digest(value: &Value) -> Result<Digest, Problem> {
    Digest::parse(string(value)?.trim()).ok_or_else(|| {
        Problem::new(Code::BadValue, format!("{} is not a SHA-256", quoted(value)))
            .with_hint("write its 64 hexadecimal digits; `vfxbake fetch --add URL` works them out")
    })
}

impl<'a> Reader<'a> {
    /// `file` is the recipe. A pack that has an error is left out.
    pub(super) fn roots(&mut self, file: &Path, packs: Option<&Located<'a>>) -> Roots {
        let mut members = packs.map(|packs| self.members(packs)).unwrap_or_default();
        members.retain(|member| !member.is_ignored());
        let packs = members.iter().filter_map(|node| self.pack(node)).collect();
        Roots { project: file.parent().unwrap_or(Path::new("")).to_owned(), packs }
    }

    fn pack(&mut self, node: &Located<'a>) -> Option<Pack> {
        let fields = self.fields(Some(node), KEYS);
        let [url, sha256] = ["url", "sha256"].map(|key| {
            let problem = Problem::new(Code::MissingKey, format!("the pack has no `{key}`"))
                .with_hint("`vfxbake fetch --add URL` writes a whole entry");
            node.is_object().then(|| self.check(node, fields.get(key).ok_or(problem)))?
        });
        let url = self.read(url, |value| relative_path(value).and(string(value)).map(str::to_owned));
        let (name, sha256) = (self.check(node, pack_name(node.key)), self.read(sha256, digest));
        let credit = fields.get("credit").map(|credit| self.credit(credit));
        let home = self.check(node, store())?.join(sha256?.to_string());
        Some(Pack { name: name?, url: url?, sha256: sha256?, credit, origin: node.origin.clone(), home })
    }
}

impl Recipe {
    /// Reads only a recipe's `packs`, so the rest may be unfinished or name what has not been fetched.
    pub(crate) fn roots_of(file: &Path) -> Result<Roots> {
        let text =
            Text::read(file, RECIPE_BYTES, &Inputs::default()).map_err(|problem| match problem.kind() {
                Code::MissingFile => problem
                    .in_file(file)
                    .with_hint(r#"to start a recipe, save `{ "name": "my_atlas" }` there"#),
                _ => problem.in_file(file),
            })?;
        let document = json::parse(&text)?;
        let (mut reader, root) = Reader::new(&text, &document);
        let packs = reader.members(&root).into_iter().find(|member| member.key == "packs");
        let roots = reader.roots(file, packs.as_ref());
        Error::check(reader.problems).map(|_| roots)
    }

    /// Fails if it has read a file of a pack that is not as the pinned archive has it.
    pub(super) fn check_packs(&self) -> Result<(), Problem> {
        let read = if self.roots.packs.is_empty() { Default::default() } else { self.inputs.all() };
        self.roots.packs.iter().try_for_each(|pack| pack.check_reads(&read))
    }
}
