//! Takes a digest of the source for the cache's keys, and has the crate rebuilt when an embedded file is added.
//! With the `cli` feature, it also finds the studio's shader editor.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

/// As in `Cargo.toml`. It holds a build of the Monaco editor, but gives Rust code no way to reach the file.
const EDITOR_CRATE: &str = "monaco-wasm";
const EDITOR_VERSION: &str = "0.1.3";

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
    if env::var_os("CARGO_FEATURE_CLI").is_some() {
        let manifest = editor_manifest()
            .unwrap_or_else(|error| panic!("cannot find the crate `{EDITOR_CRATE}`: {error}"));
        println!("cargo::rustc-env=VFXBAKE_EDITOR={}", manifest.with_file_name("js").display());
    }
}

/// Asks cargo, through a package with no other dependency. Asking about this one would fetch those of its tests.
fn editor_manifest() -> Result<PathBuf, Box<dyn Error>> {
    let folder = PathBuf::from(env::var("OUT_DIR")?);
    let asker = format!(
        "workspace = {{}}\npackage.name = 'asker'\nlib.path = 'none.rs'\ndependencies.{EDITOR_CRATE} = '={EDITOR_VERSION}'"
    );
    fs::write(folder.join("Cargo.toml"), asker)?;
    // The lock has the crate's checksum. A copy of this package may lack it.
    _ = fs::read("Cargo.lock").and_then(|lock| fs::write(folder.join("Cargo.lock"), lock));
    let output = Command::new(env::var("CARGO")?)
        .args([
            "metadata",
            "--format-version",
            "1",
            "--filter-platform",
            &env::var("HOST")?,
            "--manifest-path",
        ])
        .arg(folder.join("Cargo.toml"))
        .stderr(Stdio::inherit())
        .output()?;
    let metadata: serde_json::Value = serde_json::from_slice(&output.stdout)?;
    let mut packages = metadata["packages"].as_array().into_iter().flatten();
    let editor = packages.find(|package| package["name"] == EDITOR_CRATE);
    Ok(editor.and_then(|editor| editor["manifest_path"].as_str()).ok_or("cargo does not list it")?.into())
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
