//! The `fx_` library, as the shader editor completes and explains it.

use serde::Serialize;

use crate::compute::library::{PRIVATE_PREFIX, declared_name, library_files};

#[derive(Serialize)]
pub(super) struct Documented {
    name: String,
    /// For a struct, it has the fields too, unless they are private.
    signature: String,
    description: String,
}

pub(super) fn names() -> Vec<Documented> {
    let mut all = Vec::new();
    for file in library_files() {
        let (mut lines, mut comment) = (file.lines(), Vec::new());
        while let Some(line) = lines.next() {
            if let Some(text) = line.strip_prefix("/// ") {
                comment.push(text);
                continue;
            }
            let description = std::mem::take(&mut comment).join(" ");
            let Some(name) = declared_name(line).filter(|name| !name.starts_with(PRIVATE_PREFIX)) else {
                continue;
            };
            let signature = if line.starts_with("struct ") && line.ends_with('{') {
                let fields = Vec::from_iter(lines.by_ref().take_while(|&line| line != "}")).join("\n");
                let fields = if fields.contains(PRIVATE_PREFIX) { "    ..." } else { &fields };
                format!("{line}\n{fields}\n}}")
            } else {
                line.trim_end_matches([' ', '{', ';']).to_owned()
            };
            all.push(Documented { name: name.to_owned(), signature, description });
        }
    }
    all
}
