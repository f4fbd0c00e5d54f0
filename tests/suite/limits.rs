//! Input past a limit is refused before it takes the time or the memory.

use serde_json::{Map, Value, json};

use crate::project::{Project, effect};

/// Ten seconds of processor time, which a busy machine does not use up sooner, and 4 GiB of address space.
const CAPS: &str = "ulimit -t 10; ulimit -v 4194304";

/// A header, with next to nothing behind it.
fn claimed_png(side: u32, frames: u32) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, side, side);
    if frames > 1 {
        encoder.set_animated(frames, 0).unwrap();
    }
    let mut writer = encoder.write_header().unwrap();
    match frames {
        1 => writer.write_chunk(png::chunk::IDAT, &[0x78, 0x9c]).unwrap(),
        _ => (0..frames).for_each(|_| writer.write_image_data(&[0]).unwrap()),
    }
    drop(writer);
    file
}

#[test]
fn every_limit_is_named_quickly_and_in_little_memory() {
    let project = Project::new();
    let grow =
        |name: &str, bytes: u64| std::fs::File::create(project.path(name)).unwrap().set_len(bytes).unwrap();
    grow("huge.wgsl", 8 << 30);
    grow("huge.png", 8 << 30);
    project.write("wide.png", claimed_png(16385, 1)).write("vast.png", claimed_png(1 << 20, 1));
    project.write("frame.png", claimed_png(4097, 1)).write("long.png", claimed_png(1, 4097));
    project.write(
        "wide.gif",
        b"GIF89a\xff\xff\xff\xff\0\0\0,\0\0\0\0\x01\0\x01\0\x80\0\0\0\0\0\0\x02\x02D\x01\0;",
    );
    project
        .write("endless.wgsl", effect("while px.uv.y > 0.5 { s.alpha += fx_noise(px.uv + s.alpha, 1u); }"));
    project.write("chain.wgsl", effect(&format!("s.alpha = px.t{};", "+px.t".repeat(200_000))));
    let clip = |clip: Value| json!({ "atlas": { "size": 8192 }, "clips": { "c": clip } });
    let many: Map<_, _> = (0..100_001)
        .map(|clip| (clip.to_string(), json!({ "effect": "endless.wgsl", "frames": 1 })))
        .collect();
    for (recipe, limit) in [
        (json!({ "_": "x".repeat(16 << 20) }), "16 MiB"),
        ((0..64).fold(json!({}), |inner, _| json!({ "_": inner })), "64"),
        (clip(json!({ "effect": "huge.wgsl" })), "1 MiB"),
        (clip(json!({ "effect": "chain.wgsl" })), "30000"),
        (clip(json!({ "effect": "sparks", "frame": [4097, 1] })), "4096"),
        (clip(json!({ "images": "frame.png" })), "4096"),
        (json!({ "atlas": { "size": 16384 }, "clips": {} }), "8192"),
        (clip(json!({ "images": "wide.png" })), "16384"),
        (clip(json!({ "images": "vast.png" })), "16384"),
        (clip(json!({ "images": "wide.gif" })), "16384"),
        (clip(json!({ "images": "huge.png" })), "2 GiB"),
        (clip(json!({ "effect": "sparks", "frames": 4097 })), "4096"),
        (clip(json!({ "images": "long.png" })), "4096"),
        (json!({ "clips": many }), "100000"),
        (
            clip(json!({ "effect": "endless.wgsl", "frame": [1024, 1024], "frames": 4096, "samples": 16 })),
            "50000",
        ),
    ] {
        let run = project.recipe(recipe).run_limited(CAPS, &["bake", "--backend", "cpu", "--threads", "2"]);
        assert!(
            run.status == 1 && run.mentions("limit") && run.mentions(limit),
            "{limit}: {:.400}",
            run.json.to_string()
        );
    }
}
