//! Six-way light and the height map.

use image::{Rgba, RgbaImage};
use serde_json::{Value, json};

use crate::gltf::Gltf;
use crate::project::{Atlas, Project, effect, picture, sha256, solid};

/// Toward the right, top and back, and then the left, bottom and front. The camera is toward positive z.
const SIDES: [[f64; 3]; 6] =
    [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, -1.0], [-1.0, 0.0, 0.0], [0.0, -1.0, 0.0], [0.0, 0.0, 1.0]];
const RADIUS: f64 = 0.3;
const DENSITY: f64 = 4.0;

fn bake(project: &Project, clip: Value) -> Atlas {
    project.bake(json!({ "maps": ["albedo", "height", "sixWay"], "clips": { "c": clip } }))
}

fn six_channels(atlas: &Atlas, at: (u32, u32)) -> Vec<f64> {
    let channels = ["positive", "negative"].map(|map| atlas.first("c", map)[at].0);
    channels.iter().flat_map(|pixel| &pixel[..3]).map(|&byte| f64::from(byte) / 255.0).collect()
}

/// The transmittance from one side, averaged along the line of sight by how much of each depth is seen.
fn transmittance(x: f64, y: f64, side: [f64; 3]) -> f64 {
    let half = (RADIUS * RADIUS - x * x - y * y).sqrt();
    let (mut light, mut seen) = (0.0, 0.0);
    for z in (0..400).map(|step| half * (1.0 - (f64::from(step) + 0.5) / 200.0)) {
        let along = x * side[0] + y * side[1] + z * side[2];
        let to_surface = (along * along + half * half - z * z).sqrt() - along;
        let weight = (-DENSITY * (half - z)).exp();
        (light, seen) = (light + weight * (-DENSITY * to_surface).exp(), seen + weight);
    }
    light / seen
}

#[test]
fn a_uniform_ball_of_smoke_has_its_true_transmittance_on_each_side() {
    for elevation in [0, 30, 60] {
        let project = Project::new();
        project.write(
            "e.wgsl",
            format!(
                "//! @fluid 64 @frames 1 @warmup 1 @frame 64 64 @pivot 0.5 0.5
                fn source(site: Site) -> fx_Source {{
                    var s: fx_Source;
                    s.smoke = saturate(0.5 + 64.0 * ({RADIUS} - distance(site.pos, vec3f(0.0, 0.5, 0.0))));
                    return s;
                }}
                fn physics(site: Site) -> fx_Physics {{ var gas: fx_Physics; return gas; }}
                fn look(gas: fx_Gas) -> fx_Look {{ var look: fx_Look; look.density = {DENSITY:?} * gas.smoke; return look; }}
                fn scene(t: f32) -> fx_Scene {{
                    var scene = fx_scene();
                    scene.zoom = 1.0; scene.anchor = vec3f(0.0, 0.5, 0.0); scene.elevation = {elevation}.0;
                    scene.shadow = 1.0; scene.scattering = 0.0;
                    return scene;
                }}"
            ),
        );
        let atlas = bake(&project, json!({ "effect": "e.wgsl" }));
        for (column, row) in [(32, 32), (42, 32), (20, 28), (32, 19), (37, 43)] {
            let [x, y] = [f64::from(column) - 31.5, 31.5 - f64::from(row)].map(|pixels| pixels / 64.0);
            for (found, side) in six_channels(&atlas, (column, row)).into_iter().zip(SIDES) {
                let expected = transmittance(x, y, side);
                assert!(
                    (found / expected - 1.0).abs() < 0.03,
                    "{elevation}, {column}, {row}, {side:?}: {found} for {expected}"
                );
            }
        }
    }
}

fn drawn_ball() -> RgbaImage {
    picture(32, 32, |x, y| {
        let inside = 1.0 - (f64::from(x) - 15.5).hypot(f64::from(y) - 15.5).powi(2) / 196.0;
        let grey = (255.0 * inside.max(0.0).sqrt()) as u8;
        [grey, grey, grey, (600.0 * inside) as u8]
    })
}

#[test]
fn other_sources_are_brightest_on_the_side_of_the_light() {
    let project = Project::new();
    project.image("ball.png", drawn_ball());
    for normal_y in ["up", "down"] {
        let atlas = bake(&project, json!({ "images": "ball.png", "normalY": normal_y }));
        let [right, top, left, bottom, middle] =
            [(26, 16), (16, 5), (5, 16), (16, 26), (16, 16)].map(|at| six_channels(&atlas, at));
        for (lit, shaded, channel) in
            [(&right, &left, 0), (&top, &bottom, 1), (&left, &right, 3), (&bottom, &top, 4)]
        {
            assert!(lit[channel] > 1.5 * shaded[channel], "{channel}: {lit:?}, {shaded:?}");
        }
        // Light from behind comes through the thin rim alone.
        assert!(middle[5] > 0.7 && middle[2] < 0.01 && six_channels(&atlas, (29, 16))[2] > 0.5);
        let alphas = |map| Vec::from_iter(atlas.first("c", map).pixels().map(|pixel| pixel[3]));
        assert_eq!(alphas("positive"), alphas("albedo"));
        project.run(&["check"]).succeeded();
    }

    let mut manifest = project.json("out/a.json");
    for name in ["a_positive.png", "a_negative.png"] {
        let path = format!("out/{name}");
        let mut page = project.open(&path);
        page.pixels_mut().for_each(|pixel| *pixel = Rgba([0, 0, 0, pixel[3]]));
        manifest["files"][name] = json!(sha256(&project.image(&path, page).bytes(&path)));
    }
    assert_eq!(
        project.write("out/a.json", manifest.to_string()).run(&["check"]).failed("c"),
        ["sixWayLight"]
    );
}

#[test]
fn the_mask_is_the_emitted_light_and_the_height_is_what_the_source_gave() {
    let (project, mut model) = (Project::new(), Gltf::new());
    project.write(
        "e.wgsl",
        effect("s.alpha = 1.0; s.height = px.uv.x; s.emissive = vec3f(0.2, 0.6, 0.0) * step(0.5, px.uv.y);"),
    );
    let atlas = bake(&project, json!({ "effect": "e.wgsl", "frame": [10, 2], "frames": 1 }));
    assert_eq!([0, 1].map(|y| atlas.first("c", "negative")[(3, y)][3]), [0, 153]);
    assert_eq!(
        [1, 8].map(|x| atlas.first("c", "height")[(x, 0)].0),
        [[38, 38, 38, 255], [217, 217, 217, 255]]
    );

    project.image("p.png", solid(4, 4, [255; 4])).image("p_height.png", solid(4, 4, [70, 70, 70, 255]));
    assert_eq!(bake(&project, json!({ "images": "p.png" })).first("c", "height")[(1, 1)][0], 70);

    model.card("far", [-1.0, 0.0, 0.0, 2.0], -0.5, json!({}));
    model.card("near", [0.0, 0.0, 1.0, 2.0], 0.5, json!({}));
    let actor = json!({
        "model": "m.gltf", "directions": 1, "elevation": 0, "pixelsPerUnit": 8, "frame": [32, 32],
        "actions": { "idle": { "animation": false } },
    });
    let atlas =
        project.write("m.gltf", model.text()).bake(json!({ "maps": ["height"], "actors": { "m": actor } }));
    let [clear, far, near] = [2, 12, 20].map(|x| atlas.first("m_idle_s", "height")[(x, 20)][0]);
    assert!(clear == 0 && 0 < far && far + 20 < near, "{clear}, {far}, {near}");
}
