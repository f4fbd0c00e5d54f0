//! The files of the page, and of its shader editor.

#[derive(rust_embed::Embed)]
#[folder = "studio"]
struct Assets;

/// The Monaco editor, from the crate that `build.rs` finds. Its own exports lack the API for languages.
const EDITOR: &str = concat!(
    include_str!(concat!(env!("VFXBAKE_EDITOR"), "/runtime.js")),
    "\ninstallEnvironment();\ninstallStyles();\nexport const monaco = loadMonaco();\n",
);
const EDITOR_NOTICES: &str = include_str!(concat!(env!("VFXBAKE_EDITOR"), "/THIRD_PARTY_NOTICES"));

/// The editor sets styles inline, holds its font as data, and starts its worker from a blob. No script is inline.
pub(super) const POLICY: &str = "default-src 'self'; img-src 'self' data: blob:; \
    style-src 'self' 'unsafe-inline'; font-src data:; worker-src blob:; frame-ancestors 'none'";

/// The type of the file at a URL's path, and its bytes.
pub(super) fn find(path: &str) -> Option<(&'static str, Vec<u8>)> {
    let name = if path == "/" { "index.html" } else { path.strip_prefix('/')? };
    let content = match name {
        "editor/monaco.js" => EDITOR.into(),
        "editor/notices.txt" => EDITOR_NOTICES.into(),
        _ => Assets::get(&Assets::iter().find(|own| own == name)?)?.data.into_owned(),
    };
    let kind = match name.rsplit_once('.')?.1 {
        "html" => "text/html; charset=utf-8",
        "txt" => "text/plain; charset=utf-8",
        "css" => "text/css",
        "svg" => "image/svg+xml",
        _ => "text/javascript",
    };
    Some((kind, content))
}
