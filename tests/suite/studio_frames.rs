//! The studio's previews, against what a bake makes.

use image::RgbaImage;
use serde_json::{Value, json};

use crate::project::{Project, effect};
use crate::studio::each;
use crate::studio_client::{Frames, Studio};

/// The only reply to a request that is by default for all of the clip `c`.
#[track_caller]
fn preview(studio: &Studio, wanted: Value) -> Frames {
    let mut replies = Vec::from_iter(studio.frames(&of_clip(wanted)));
    assert_eq!(replies.len(), 1);
    replies.remove(0)
}

fn of_clip(mut wanted: Value) -> Value {
    for (key, default) in [("clip", json!("c")), ("first", json!(0)), ("count", json!(9999))] {
        wanted.as_object_mut().unwrap().entry(key).or_insert(default);
    }
    wanted
}

fn set(parameter: &str, value: f64) -> Value {
    json!([{ "path": ["clips", "c", "params", parameter], "value": value }])
}

#[test]
fn a_preview_has_the_bytes_that_are_baked() {
    let project = Project::new();
    let atlas = project.bake(
        json!({ "frame": [32, 32], "atlas": { "trim": true }, "clips": { "c": { "effect": "flame" } } }),
    );
    let planes = preview(&project.studio(&[]), json!({ "first": 3, "count": 1 })).planes;
    let [left, top] = [0, 1].map(|axis| atlas.entries("c")[3]["offset"][axis].as_u64().unwrap() as u32);
    assert_eq!(planes.len(), 3);
    for (plane, map) in planes.into_iter().zip(["albedo", "normal", "emissive"]) {
        let (preview, baked) = (RgbaImage::from_raw(32, 32, plane).unwrap(), &atlas.frames("c", map)[3]);
        assert!(
            baked.enumerate_pixels().all(|(x, y, pixel)| preview.get_pixel(x + left, y + top) == pixel),
            "{map}"
        );
    }
}

#[test]
fn maps_that_the_recipe_lacks_are_those_that_it_would_bake() {
    let project = Project::new();
    let clip = json!({ "effect": "flame", "frame": [32, 32], "frames": 6, "motionFlip": "y" });
    let atlas =
        project.bake(json!({ "maps": ["albedo", "height", "motion", "sixWay"], "clips": { "c": clip } }));
    let studio = project.recipe(json!({ "maps": ["albedo"], "clips": { "c": clip } })).studio(&[]);
    let Frames { header, planes } =
        preview(&studio, json!({ "maps": ["sixWay", "motion", "height"], "first": 2, "count": 1 }));
    let maps = ["albedo", "height", "motion", "positive", "negative"];
    assert_eq!(header["maps"], json!(maps));
    assert_eq!(
        [&header["motionScale"], &header["motionFlip"]],
        [&atlas.manifest["clips"]["c"]["motionScale"], &json!("y")]
    );
    assert!(planes.iter().zip(maps).all(|(plane, map)| plane == atlas.frames("c", map)[2].as_raw()));
    assert_eq!(header["key"], studio.json("POST /api/project", &json!({}))["clips"][0]["key"]);
    assert_eq!(studio.ask("POST /api/frames", &of_clip(json!({ "maps": ["depth"] }))).0, 400);
}

#[test]
fn each_codec_has_its_loss_and_its_memory() {
    let project = Project::new();
    let phone = json!({ "scale": 0.5, "formats": ["png", "astc"], "block": "6x6" });
    project.recipe(json!({
        "maps": ["albedo", "normal"], "quality": "fast", "atlas": { "padding": 0 }, "targets": { "phone": phone },
        "clips": { "c": { "effect": "rock", "frame": [48, 48], "frames": 1, "tile": false } },
    }));
    let studio = project.studio(&[]);
    let frame = |wanted| preview(&studio, wanted).header["frames"][0].take();
    let [small, large, bc, own] = ["4x4", "8x8", "bc", "own"].map(|codec| frame(json!({ "codec": codec })));
    let bytes = [&small, &large, &bc, &own].map(|frame| frame["bytes"]["albedo"].as_u64().unwrap());
    assert_eq!(bytes, [12 * 12 * 16, 6 * 6 * 16, 12 * 12 * 16, 48 * 48 * 4]);
    assert_eq!(
        [&small["sourceBytes"], &own["psnr"]],
        [&json!(48 * 48 * 4), &json!({ "albedo": null, "normal": null })]
    );
    assert_eq!(bc["codecs"], json!({ "albedo": "bc7 4x4", "normal": "bc5 4x4" }));
    assert!(small["psnr"]["albedo"].as_f64().unwrap() > large["psnr"]["albedo"].as_f64().unwrap() + 3.0);
    assert!(
        preview(&studio, json!({ "astc": true })).planes
            == preview(&studio, json!({ "codec": "4x4" })).planes
    );

    let shipped = frame(json!({ "codec": "own", "target": "phone" }));
    assert_eq!([&shipped["width"], &shipped["bytes"]["normal"]], [24, 4 * 4 * 16]);
    project.run(&["bake", "--backend", "cpu"]).succeeded();
    let checks = project.run(&["check"]).json["clips"]["phone/c"]["checks"].take();
    let judged = checks.as_array().unwrap().iter().find(|check| check["name"] == "astcPsnr").unwrap();
    let worst = ["albedo", "normal"]
        .map(|map| shipped["psnr"][map].as_f64().unwrap())
        .into_iter()
        .fold(99.0, f64::min);
    assert!((judged["value"].as_f64().unwrap() - worst).abs() < 1e-3, "{judged} {worst}");
    for wrong in [json!({ "codec": "7x7" }), json!({ "target": "watch" })] {
        assert_eq!(studio.ask("POST /api/frames", &of_clip(wrong)).0, 400);
    }
}

#[test]
fn a_fluid_is_coarse_until_it_is_kept_and_is_then_not_simulated_again() {
    let project = Project::new();
    let simulation = json!({ "grid": 48, "steps": 2, "warmup": 1 });
    let clip = json!({ "effect": "fireball", "frame": [32, 32], "frames": 4, "simulation": simulation });
    let atlas = project.bake(json!({ "maps": ["emissive"], "clips": { "c": clip } }));
    let baked = Vec::from_iter(atlas.frames("c", "emissive").into_iter().map(RgbaImage::into_raw));
    let work = |frames: &Frames| json!([frames.header["coarse"], frames.header["simulatedSteps"]]);
    assert_eq!(
        work(&preview(&project.studio(&[]), json!({ "coarse": true }))),
        json!([false, 0]),
        "the bake kept them"
    );

    let studio = project.studio(&["--no-cache"]);
    let rough = preview(&studio, json!({ "coarse": true }));
    assert_eq!(work(&rough), json!([true, 7]));
    assert!(rough.planes != baked && rough.planes[1].chunks(4).any(|pixel| pixel[0] > 0));
    assert_eq!(work(&preview(&studio, json!({ "coarse": true, "first": 1 }))), json!([true, 0]));

    let stream = Vec::from_iter(studio.frames(&of_clip(json!({ "stream": true }))));
    assert_eq!(
        Value::from_iter(stream.iter().map(|reply| each(&reply.header["frames"], "index"))),
        json!([[0], [1], [2], [3]])
    );
    assert_eq!((work(&stream[3]), &stream[3].header["key"]), (json!([false, 7]), &rough.header["key"]));
    assert!(stream.iter().map(|reply| &reply.planes[0]).eq(&baked));

    let back = preview(&studio, json!({ "coarse": true, "first": 1, "count": 1 }));
    let dim =
        preview(&studio, json!({ "coarse": true, "first": 1, "count": 1, "edits": set("brightness", 0.2) }));
    assert_eq!([work(&back), work(&dim)], [json!([false, 0]), json!([false, 0])]);
    assert!(back.planes[0] == baked[1] && dim.planes[0] != baked[1]);
    let moved =
        preview(&studio, json!({ "coarse": true, "first": 1, "count": 1, "edits": set("power", 0.5) }));
    assert_eq!(work(&moved), json!([true, 3]));
}

/// The first frame of its clip `c` is there at once, and the second would take hours.
fn endless() -> (Project, Studio) {
    let project = Project::new();
    let slow = "//! @grid 256 256 @frames 2 @steps 400000 @frame 8 8
        struct State { v: f32 }
        fn advance(site: Site) -> State {
            var s = fx_state(site.index);
            for (var i = 0; i < 200; i++) { s.v = sin(s.v + 1.0); }
            return s;
        }
        fn effect(px: Pixel) -> Sample { return fx_paint(vec3f(1.0), fx_state(vec3i(0)).v, 0.0); }";
    let clips = json!({ "c": { "effect": "slow.wgsl" }, "quick": { "effect": "flame", "frame": [8, 8] } });
    let studio = project.write("slow.wgsl", slow).recipe(json!({ "clips": clips })).studio(&[]);
    (project, studio)
}

#[test]
fn a_newer_request_ends_the_work_of_its_own_channel() {
    let (_project, studio) = endless();
    let mut older = studio.frames(&of_clip(json!({ "stream": true, "channel": "stage", "coarse": true })));
    let first = older.next().unwrap().header;
    assert_eq!([each(&first["frames"], "index"), first["coarse"].clone()], [json!([0]), json!(false)]);
    for channel in ["thumbnails", "stage"] {
        assert_eq!(
            preview(&studio, json!({ "clip": "quick", "count": 1, "channel": channel })).planes.len(),
            3
        );
    }
    assert_eq!(
        Vec::from_iter(older.map(|reply| each(&reply.header["errors"], "code"))),
        [json!(["superseded"])]
    );
}

#[test]
fn closing_the_connection_ends_the_work() {
    let (_project, studio) = endless();
    // Only four run at once, so the last would never start.
    for channel in ["a", "b", "c", "d", "e"] {
        let first = studio.frames(&of_clip(json!({ "stream": true, "channel": channel }))).next().unwrap();
        assert_eq!(first.planes.len(), 3);
    }
}

#[test]
fn a_stream_ends_with_its_failure() {
    let project = Project::new();
    let clip = json!({ "effect": "e.wgsl", "frame": [512, 512], "frames": 3, "samples": 1 });
    project.write("e.wgsl", effect("s.alpha = sqrt(0.5 - f32(px.frame));"));
    let studio = project.recipe(json!({ "maps": ["albedo"], "clips": { "c": clip } })).studio(&[]);
    let replies = Vec::from_iter(studio.frames(&of_clip(json!({ "stream": true }))));
    assert_eq!(Vec::from_iter(replies.iter().map(|reply| reply.planes.len())), [1, 0]);
    assert_eq!(each(&replies[1].header["errors"], "code"), json!(["not-finite"]));
    assert_eq!(studio.ask("POST /api/frames", &of_clip(json!({ "stream": true, "first": 1 }))).0, 400);
}
