//! Takes a digest of the source for the cache's keys, and has the crate rebuilt when an embedded file is added.

use std::fs;
use std::path::Path;

fn main() {
    for folder in ["shaders", "studio", "runtime"] {
        println!("cargo::rerun-if-changed={folder}");
    }
    let mut digest = 0xcbf2_9ce4_8422_2325;
    for path in ["src", "shaders/lib", "shaders/passes", "Cargo.lock"]
        .map(Path::new)
        .into_iter()
        .filter(|path| path.exists())
    {
        println!("cargo::rerun-if-changed={}", path.display());
        digest = add(digest, path);
    }
    println!("cargo::rustc-env=VFXBAKE_SOURCE_DIGEST={}-{digest:016x}", env!("CARGO_PKG_VERSION"));
}

/// FNV-1a over the files' content alone, so that every machine's build of one source agrees.
fn add(digest: u64, path: &Path) -> u64 {
    if let Ok(entries) = path.read_dir() {
        let mut paths: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
        paths.sort();
        return paths.iter().fold(digest, |digest, path| add(digest, path));
    }
    let bytes = fs::read(path).unwrap_or_default().into_iter().filter(|&byte| byte != b'\r');
    bytes.fold(digest, |digest, byte| (digest ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3))
}
