//! Prints the tables of `docs/performance.md`: vfxbake beside lavapipe, astcenc, ISPC, bc7e, Blender and a Python script.
//!
//! Contenders run in turn, several times, so that all meet the same noise.
//! Name `effects`, `astc`, `thorough`, `bc`, `glsl`, `job`, `incremental`, `pyro`, `scaling`, `search` or `studio` to run only that part.

#[path = "../../tests/support/arm.rs"]
mod arm;
mod blocks;
#[path = "../../tests/support/data.rs"]
mod data;
mod effects;
#[cfg(unix)]
mod glsl;
#[cfg(unix)]
mod incremental;
#[cfg(unix)]
mod job;
#[cfg(unix)]
mod process;
#[cfg(unix)]
mod pyro;
#[cfg(unix)]
mod scaling;
#[cfg(unix)]
mod search;
#[cfg(unix)]
mod studio;
#[path = "../../tests/support/studio.rs"]
mod studio_client;

use cpu_time::ProcessTime;

const ROUNDS: usize = 3;

/// The CPU seconds of each contender.
fn race(contenders: usize, mut run: impl FnMut(usize)) -> Vec<f64> {
    let mut best = vec![f64::INFINITY; contenders];
    for contender in (0..contenders).cycle().take(ROUNDS * contenders) {
        let started = ProcessTime::now();
        run(contender);
        best[contender] = best[contender].min(started.elapsed().as_secs_f64());
    }
    best
}

fn heading(columns: &[impl AsRef<str>]) {
    let columns: Vec<&str> = columns.iter().map(AsRef::as_ref).collect();
    println!("\n| {} |\n{}|", columns.join(" | "), "|---".repeat(columns.len()));
}

fn main() {
    let wanted: Vec<String> =
        std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let parts: &[(&str, fn())] = &[
        ("effects", effects::compare),
        ("astc", blocks::astc),
        ("thorough", blocks::thorough),
        ("bc", blocks::bc),
        #[cfg(unix)]
        ("glsl", glsl::compare),
        #[cfg(unix)]
        ("job", job::compare),
        #[cfg(unix)]
        ("incremental", incremental::compare),
        #[cfg(unix)]
        ("pyro", pyro::compare),
        #[cfg(unix)]
        ("scaling", scaling::compare),
        #[cfg(unix)]
        ("search", search::compare),
        #[cfg(unix)]
        ("studio", studio::compare),
    ];
    for (name, compare) in
        parts.iter().filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|wanted| wanted == name))
    {
        if !["astc", "thorough", "bc", "job", "pyro"].contains(name) || data::folder().is_dir() {
            compare();
        } else {
            println!("\nSkipping `{name}`: set VFXBAKE_DATA to the reference data.");
        }
    }
}
