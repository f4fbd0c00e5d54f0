//! The CPU backend gives the same bytes on every machine, and from one commit to the next.

use std::fs;

use serde_json::json;

use crate::project::{Project, is_blessing, picture, repository, sha256};

/// It has each kind of source and of pass. Its formats are raw pixels and blocks, which no library's update changes.
#[test]
fn a_small_bake_has_the_committed_digests() {
    let project = Project::new();
    for file in ["art/body.gltf", "effects/everything.wgsl"] {
        project.write(file, fs::read(repository("tests/compat/v1").join(file)).unwrap());
    }
    let disc =
        |x: u32, y: u32| if x.abs_diff(12).pow(2) + y.abs_diff(10).pow(2) < 90 { 255 - 4 * x } else { 0 };
    project.image(
        "disc.png",
        picture(24, 20, |x, y| [10 * x, 12 * y, x * y * 37 % 256, disc(x, y)].map(|part| part as u8)),
    );
    let layers = json!([{ "effect": "everything", "inputs": ["disc.png"] }, { "effect": "everything", "inputs": ["disc.png"], "rotationDeg": 30, "scale": 0.6, "opacity": 0.5, "blend": "add" }]);
    project.recipe(json!({
        "formats": ["bgra", "ktx2", "dds"], "maps": ["albedo", "normal", "emissive", "orm"], "block": { "emissive": "8x8" },
        "atlas": { "trim": true, "mipLevels": 1 }, "frame": [93, 16], "frames": 2,
        "clips": {
            "layers": { "layers": layers, "shutter": 0.5, "glow": [3, 1] },
            "art": { "images": "disc.png", "bevel": 3, "emissionThreshold": 0.5, "frame": [31, 27] },
        },
        "actors": { "body": { "model": "art/body.gltf", "directions": 4, "frame": [24, 24] } },
    }));
    project.run(&["bake", "--backend", "cpu"]).succeeded();
    let pages = project.files("out").into_iter().filter(|(name, _)| !name.ends_with(".json"));
    let digests = String::from_iter(pages.map(|(name, bytes)| format!("{}  {name}\n", sha256(&bytes))));
    let path = repository("tests/pinned.sha256");
    if is_blessing() {
        fs::write(&path, &digests).unwrap();
    }
    assert_eq!(digests, fs::read_to_string(path).unwrap().replace('\r', ""));
}
