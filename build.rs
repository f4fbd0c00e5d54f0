//! The shaders are embedded by folder, so a new file must trigger a rebuild.

fn main() {
    if std::env::var("PROFILE").is_ok_and(|profile| profile == "release") {
        println!("cargo::rerun-if-changed=shaders");
    } else {
        // A debug build reads them from disk as it runs.
        println!("cargo::rerun-if-changed=build.rs");
    }
}
