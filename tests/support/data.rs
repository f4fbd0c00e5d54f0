//! The reference data: real art and an independent checker, which are other people's and not in this repository.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use image::RgbaImage;
use vfxbake::ColorSpace;

pub(crate) fn folder() -> PathBuf {
    std::env::var_os("VFXBAKE_DATA")
        .map_or_else(|| Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared"), PathBuf::from)
}

/// Every reference texture, with its file's stem, in order of name.
pub(crate) fn textures() -> Vec<(String, RgbaImage, ColorSpace)> {
    textures_in(&folder().join("data/textures"))
}

/// One whose name starts with `normal` is linear.
pub(crate) fn textures_in(folder: &Path) -> Vec<(String, RgbaImage, ColorSpace)> {
    let list = |folder: &Path| {
        folder.read_dir().expect("the reference data is there").map(|entry| entry.unwrap().path())
    };
    let paths = list(folder).flat_map(|path| if path.is_dir() { list(&path).collect() } else { vec![path] });
    let load = |path: PathBuf| {
        let stem = path.file_stem().unwrap().to_string_lossy().into_owned();
        let space = if stem.starts_with("normal") { ColorSpace::Linear } else { ColorSpace::Srgb };
        (stem, image::open(path).unwrap().into_rgba8(), space)
    };
    let mut textures: Vec<_> =
        paths.filter(|path| path.extension().is_some_and(|extension| extension == "png")).map(load).collect();
    textures.sort_by(|a, b| a.0.cmp(&b.0));
    textures
}

/// The interpreter for the reference tools, which need numpy and Pillow.
pub(crate) fn python() -> OsString {
    std::env::var_os("VFXBAKE_PYTHON").unwrap_or_else(|| "python3".into())
}
