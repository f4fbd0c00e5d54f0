//! `atlas.layout`, `shape`, `size` and `polygon`.

use glam::DVec2;
use serde_json::{Value, json};

use crate::project::{Atlas, CLEAR, Project, RED, effect, picture, solid};

fn page_sizes(atlas: &Atlas) -> Value {
    let manifest = &atlas.manifest;
    manifest
        .get("pageSizes")
        .cloned()
        .unwrap_or(json!([[manifest["textureWidth"], manifest["textureHeight"]]]))
}

#[test]
fn a_page_is_as_small_as_its_shape_and_its_blocks_allow() {
    let project = Project::new();
    (0..3)
        .for_each(|shade| _ = project.image(&format!("art/{shade}.png"), solid(13, 30, [shade, 0, 0, 255])));
    for (mut atlas, formats, sizes) in [
        (json!({ "shape": "any" }), json!(["png"]), json!([[39, 30]])),
        (json!({ "shape": "any", "padding": 1 }), json!(["png"]), json!([[45, 32]])),
        (json!({ "shape": "any" }), json!(["png", "dds"]), json!([[48, 32]])),
        (json!({ "shape": "any", "mipLevels": 2 }), json!(["png", "ktx2"]), json!([[48, 32]])),
        (json!({ "shape": "any", "layout": "shelf" }), json!(["png"]), json!([[48, 32]])),
        (json!({ "shape": "any", "maxSize": 30 }), json!(["png"]), json!([[26, 30], [13, 30]])),
        (json!({ "shape": "pow2", "maxSize": [64, 40] }), json!(["png", "astc"]), json!([[64, 32]])),
        (json!({ "shape": "pow2", "maxSize": 32 }), json!(["png", "astc"]), json!([[32, 32], [16, 32]])),
        (json!({}), json!(["png"]), json!([[64, 64]])),
        (json!({ "size": [100, 31] }), json!(["png", "astc"]), json!([[100, 31]])),
    ] {
        for (key, value) in [("layout", json!("maxrects")), ("padding", json!(0)), ("maxPages", json!(2))] {
            atlas.as_object_mut().unwrap().entry(key).or_insert(value);
        }
        let baked =
            project.bake(json!({ "atlas": atlas, "formats": formats, "sprites": [{ "from": "art" }] }));
        assert_eq!(page_sizes(&baked), sizes, "{atlas}");
        assert!(project.run(&["check"]).succeeded().problems().is_empty());
    }
}

#[test]
fn a_lone_tile_is_its_whole_page_unless_the_layout_is_the_default() {
    let project = Project::new();
    let recipe = |atlas| json!({ "atlas": atlas, "formats": ["png", "ktx2"], "block": "6x6", "clips": { "c": { "effect": "bricks", "frame": [64, 32] } } });
    assert_eq!(page_sizes(&project.bake(recipe(json!({})))), json!([[128, 128]]));
    for atlas in [json!({ "layout": "maxrects", "mipLevels": "full" }), json!({ "shape": "pow2" })] {
        let atlas = project.bake(recipe(atlas));
        assert!(
            page_sizes(&atlas) == json!([[64, 32]])
                && atlas.first("c", "albedo") == project.open("out/a.png")
        );
    }
}

fn corners(entry: &Value) -> Vec<DVec2> {
    serde_json::from_value(entry["polygon"].clone()).unwrap()
}

fn edges(corners: &[DVec2]) -> impl Iterator<Item = (DVec2, DVec2)> {
    (0..corners.len()).map(|at| (corners[at], corners[(at + 1) % corners.len()]))
}

fn area(corners: &[DVec2]) -> f64 {
    edges(corners).map(|(from, to)| from.perp_dot(to) / 2.0).sum()
}

#[test]
fn a_polygon_is_convex_stays_in_its_rectangle_and_cuts_no_visible_pixel() {
    let (project, mut random) = (Project::new(), fastrand::Rng::with_seed(7));
    for name in 0..60 {
        let side = random.u32(1..if name % 10 == 0 { 400 } else { 50 });
        let blobs =
            Vec::from_iter((0..random.u32(1..4)).map(|_| [(); 4].map(|()| random.f64() * f64::from(side))));
        let shows = |x: f64, y: f64| {
            blobs.iter().any(|[cx, cy, rx, ry]| {
                libm::hypot((x - cx) / (1.0 + rx / 2.0), (y - cy) / (1.0 + ry / 2.0)) < 1.0
            })
        };
        project.image(
            &format!("art/{name}.png"),
            picture(side, side, |x, y| if shows(f64::from(x), f64::from(y)) { [9, 9, 9, 1] } else { CLEAR }),
        );
    }
    project.write("light.wgsl", effect("s.emissive = vec3f(step(abs(px.uv.x - px.uv.y), 0.1));"));
    for (most, trim) in [(4, false), (5, true), (8, true), (16, false)] {
        let atlas = project.bake(json!({
            "maps": ["albedo", "emissive"], "atlas": { "polygon": most, "trim": trim },
            "sprites": [{ "from": "art" }], "clips": { "light": { "effect": "light.wgsl", "frames": 1 } },
        }));
        let mut areas = [0.0; 2];
        for name in atlas.manifest["clips"].as_object().unwrap().keys() {
            let (corners, [albedo, light]) =
                (corners(&atlas.entries(name)[0]), ["albedo", "emissive"].map(|map| atlas.first(name, map)));
            let size = DVec2::new(albedo.width().into(), albedo.height().into());
            let holds =
                |point: DVec2| edges(&corners).all(|(from, to)| (to - from).perp_dot(point - from) > -1e-9);
            assert!((3..=most).contains(&corners.len()), "{name}");
            assert!(
                corners.iter().all(|&corner| holds(corner) && corner.clamp(DVec2::ZERO, size) == corner),
                "{name}"
            );
            for (x, y, _) in albedo
                .enumerate_pixels()
                .filter(|&(x, y, pixel)| pixel[3] > 0 || light[(x, y)].0[..3] != [0; 3])
            {
                let pixel = [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::ONE]
                    .map(|corner| corner + DVec2::new(x.into(), y.into()));
                assert!(pixel.into_iter().all(holds), "{name} at {x}, {y}");
            }
            areas = [areas[0] + size.x * size.y, areas[1] + area(&corners)];
        }
        let saved = atlas.run.json["overdraw"]["saved"].as_f64().unwrap();
        assert!((saved - (1.0 - areas[1] / areas[0])).abs() < 1e-9 && saved > 0.02, "{saved}");
    }
}

#[test]
fn the_polygon_of_a_disc_is_nearly_the_regular_one() {
    let project = Project::new();
    let is_inside = |x: u32, y: u32| DVec2::new(x.into(), y.into()).distance(DVec2::splat(199.5)) < 190.0;
    project.image("disc.png", picture(400, 400, |x, y| if is_inside(x, y) { RED } else { CLEAR }));
    for sides in [4, 8, 16] {
        let atlas = project
            .bake(json!({ "atlas": { "polygon": sides }, "clips": { "disc": { "images": "disc.png" } } }));
        let regular = f64::from(sides) * 190.0 * 190.0 * libm::tan(std::f64::consts::PI / f64::from(sides));
        assert!((area(&corners(&atlas.entries("disc")[0])) / regular - 1.0).abs() < 0.01, "{sides}");
    }
}
