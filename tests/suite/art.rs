//! The built-in effects: the rules that can be measured, their parameters, and a golden image of each.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use image::{RgbaImage, imageops};
use serde_json::{Map, Value, json};

use crate::project::{Atlas, Project, is_blessing, picture, repository};

const MAPS: [&str; 4] = ["albedo", "normal", "emissive", "orm"];

fn sources(folder: &str) -> Vec<(String, String)> {
    let read = |path: PathBuf| {
        (path.file_stem().unwrap().to_str().unwrap().to_owned(), fs::read_to_string(path).unwrap())
    };
    repository(folder).read_dir().unwrap().map(|entry| read(entry.unwrap().path())).collect()
}

fn built_ins() -> Vec<(String, String)> {
    [sources("shaders/effects"), sources("shaders/materials"), sources("shaders/simulations")].concat()
}

/// A clip of a built-in effect. A simulation gets a small grid and few steps, so that it is quick.
fn quick(id: &str, source: &str) -> Value {
    match (source.contains("@fluid"), id) {
        (true, _) => {
            json!({ "effect": id, "frames": 4, "simulation": { "grid": 20, "steps": 4, "warmup": 4 } })
        }
        (_, "ripples") => {
            json!({ "effect": id, "frames": 4, "simulation": { "grid": [64, 64], "steps": 16, "warmup": 32 } })
        }
        (_, "coral") => json!({ "effect": id, "simulation": { "grid": [96, 96], "warmup": 600 } }),
        (_, "embers") => json!({ "effect": id, "frames": 4, "simulation": { "steps": 16 } }),
        _ => json!({ "effect": id }),
    }
}

/// The flagship's clips under their own names, and so their own seeds, then the other sprites.
static SPRITES: LazyLock<Atlas> = LazyLock::new(|| {
    let mut recipe: Value =
        serde_json::from_slice(&fs::read(repository("manifests/savage_primal_skills.json")).unwrap())
            .unwrap();
    let flagship = recipe["clips"].to_string();
    for (id, _) in
        sources("shaders/effects").iter().filter(|(id, _)| !flagship.contains(&format!("\"{id}\"")))
    {
        recipe["clips"][id] = json!({ "effect": id });
    }
    Project::new().bake(recipe)
});

fn sprite_names() -> impl Iterator<Item = &'static str> {
    SPRITES.manifest["clips"].as_object().unwrap().keys().map(String::as_str)
}

fn difference(a: &RgbaImage, b: &RgbaImage) -> u64 {
    a.iter().zip(b.iter()).map(|(a, b)| u64::from(a.abs_diff(*b))).sum()
}

#[test]
fn no_frame_touches_its_edge_or_is_blank() {
    for name in sprite_names() {
        for (index, (albedo, light)) in
            SPRITES.frames(name, "albedo").iter().zip(SPRITES.frames(name, "emissive")).enumerate()
        {
            let shows = |at: (u32, u32)| albedo[at][3] > 0 || light[at].0[..3] != [0; 3];
            assert!(
                !(0..128).any(|i| [(i, 0), (i, 127), (0, i), (127, i)].into_iter().any(shows)),
                "{name}[{index}] touches"
            );
            assert!(albedo.pixels().any(|pixel| pixel[3] > 0), "{name}[{index}] is blank");
        }
    }
}

#[test]
fn every_peak_fills_its_frame_with_a_silhouette_of_its_own() {
    let area = |shape: &Vec<bool>| shape.iter().filter(|&&solid| solid).count();
    let peak = |name| {
        let shapes = SPRITES
            .frames(name, "albedo")
            .into_iter()
            .map(|frame| frame.pixels().map(|pixel| pixel[3] > 127).collect());
        (name, shapes.max_by_key(area).unwrap())
    };
    let peaks: Vec<(&str, Vec<bool>)> = sprite_names().take(17).map(peak).collect();
    for (position, (name, shape)) in peaks.iter().enumerate() {
        assert!(area(shape) * 10 >= shape.len(), "{name} covers under a tenth");
        for (other, other_shape) in &peaks[..position] {
            let shared = shape.iter().zip(other_shape).filter(|(a, b)| **a && **b).count();
            assert!(shared * 100 < 85 * (area(shape) + area(other_shape) - shared), "{name} is like {other}");
        }
    }
}

#[test]
fn near_white_covers_under_a_tenth_of_a_shape_except_on_impact() {
    for name in sprite_names().take(17) {
        let is_bleached = |(albedo, light): &(&RgbaImage, RgbaImage)| {
            let (mut shape, mut white) = (0, 0);
            for (color, light) in albedo.pixels().zip(light.pixels()) {
                let over_black = |channel| {
                    u32::from(color[channel]) * u32::from(color[3]) / 255 + u32::from(light[channel])
                };
                if color[3] > 127 || light.0[..3].iter().any(|&byte| byte > 127) {
                    shape += 1;
                    white += usize::from((0..3).all(|channel| over_black(channel) > 216));
                }
            }
            white * 10 > shape
        };
        let bleached = SPRITES
            .frames(name, "albedo")
            .iter()
            .zip(SPRITES.frames(name, "emissive"))
            .filter(is_bleached)
            .count();
        assert!(bleached <= 1, "{bleached} frames of {name}");
    }
}

#[test]
fn no_loop_pops() {
    let loops: Vec<_> =
        sprite_names().filter(|&name| SPRITES.manifest["clips"][name]["loop"] == true).collect();
    assert_eq!(loops.len(), 6);
    for (name, map) in loops.into_iter().flat_map(|name| ["albedo", "emissive"].map(|map| (name, map))) {
        let frames = SPRITES.frames(name, map);
        let largest_step = frames.windows(2).map(|pair| difference(&pair[0], &pair[1])).max().unwrap();
        assert!(
            difference(&frames[frames.len() - 1], &frames[0]) * 10 <= largest_step * 11,
            "the {map} of {name}"
        );
    }
}

#[test]
fn no_material_has_a_seam() {
    let project = Project::new();
    for (id, _) in sources("shaders/materials") {
        // Moved by half a tile, the material's own edges are in the middle, where it must run on unchanged.
        let moved = json!({ "layers": [{ "effect": id, "offset": [0.5, 0.5] }] });
        let atlas = project.bake(json!({ "maps": MAPS, "clips": { "plain": { "effect": id, "seed": 1 }, "moved": seeded(moved) } }));
        for map in MAPS {
            let [plain, moved] = ["plain", "moved"].map(|clip| atlas.first(clip, map));
            let rolled = picture(256, 256, |x, y| plain[((x + 128) % 256, (y + 128) % 256)].0);
            let apart = rolled.iter().zip(moved.iter()).filter(|(a, b)| a.abs_diff(**b) > 2).count();
            assert!(apart < 30, "the {map} of {id} does not repeat in {apart} bytes");
        }
    }
}

fn seeded(mut clip: Value) -> Value {
    clip["seed"] = json!(1);
    clip
}

/// Each parameter's name and its two extremes, read from its comments.
fn extremes(source: &str) -> Vec<(String, [Value; 2])> {
    let fields = source.split_once("struct Params {").unwrap().1.split_once("\n}").unwrap().0;
    let (mut parameters, mut ends) = (Vec::new(), None);
    for line in fields.lines().map(str::trim) {
        if let Some((_, range)) = line.split_once("@range ") {
            let (low, high) = range.split(' ').next().unwrap().split_once("..").unwrap();
            ends = Some([low, high].map(|end| json!(end.parse::<f64>().unwrap())));
        } else if line.contains("@color") {
            ends = Some([json!("#000000"), json!("#ffffff")]);
        } else if let Some((name, _)) = line.split_once(':').filter(|_| !line.starts_with("//")) {
            parameters.push((name.to_owned(), ends.take().unwrap_or([json!(false), json!(true)])));
        }
    }
    parameters
}

#[test]
fn every_parameter_changes_the_picture_and_is_finite_at_both_ends() {
    let project = Project::new();
    for (id, source) in built_ins() {
        let parameters = extremes(&source);
        assert!((5..=10).contains(&parameters.len()), "{id} has {} parameters", parameters.len());
        let mut clips = Map::new();
        for (name, end) in parameters.iter().flat_map(|(name, ends)| ends.iter().map(move |end| (name, end)))
        {
            let mut clip = seeded(quick(&id, &source));
            clip["params"] = json!({ name: end });
            clips.insert(format!("{name}={end}"), clip);
        }
        let atlas = project.bake(json!({ "maps": MAPS, "frame": [48, 48], "samples": 1, "clips": clips }));
        for (name, ends) in parameters {
            let [low, high] =
                ends.map(|end| MAPS.map(|map| atlas.frames(&format!("{name}={end}"), map)).concat());
            assert!(
                low.iter().zip(&high).map(|(low, high)| difference(low, high)).sum::<u64>() > 200,
                "{id}: {name}"
            );
        }
    }
}

#[test]
fn every_built_in_matches_its_golden_image() {
    let clip = |(id, source): &(String, String)| {
        let mut clip = quick(id, source);
        clip["frames"] = json!(if source.contains("@tile") { 1 } else { 4 });
        (id.clone(), clip)
    };
    let clips: Map<_, _> = built_ins().iter().map(clip).collect();
    let atlas = Project::new()
        .bake(json!({ "maps": MAPS, "frame": [40, 40], "atlas": { "dilate": 0 }, "clips": clips }));
    let mut changed = Vec::new();
    for id in clips.keys() {
        let mut sheet = RgbaImage::new(40 * atlas.entries(id).len() as u32, 40 * 4);
        for (row, map) in (0..).zip(MAPS) {
            (0..)
                .zip(atlas.frames(id, map))
                .for_each(|(column, frame)| imageops::replace(&mut sheet, &frame, 40 * column, 40 * row));
        }
        let path = repository(&format!("tests/golden/{id}.png"));
        if is_blessing() {
            sheet.save(&path).unwrap();
        }
        let golden = image::open(path).unwrap().into_rgba8();
        if golden.dimensions() != sheet.dimensions()
            || golden.iter().zip(sheet.iter()).filter(|(a, b)| a.abs_diff(**b) > 2).count() > 20
        {
            changed.push(show_difference(id, &golden, &sheet));
        }
    }
    assert!(changed.is_empty(), "old, new and their difference are in {changed:#?}");
}

fn show_difference(id: &str, old: &RgbaImage, new: &RgbaImage) -> PathBuf {
    let (width, path) =
        (new.width(), Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{id}_difference.png")));
    let pixel = |x: u32, y: u32| {
        let [old, new] =
            [old, new].map(|image| image.get_pixel_checked(x % width, y).map_or([0; 4], |pixel| pixel.0));
        let apart =
            (0..4).map(|channel| old[channel].abs_diff(new[channel])).max().unwrap().saturating_mul(8);
        [old, new, [apart, apart, 0, 255]][(x / width) as usize]
    };
    picture(3 * width, new.height(), pixel).save(&path).unwrap();
    path
}
