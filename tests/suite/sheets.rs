//! Which frames a clip takes from its files, and at what size.

use image::{RgbaImage, imageops};
use serde_json::{Value, json};

use crate::imports::{gif, import, pixels, timing};
use crate::project::{Atlas, BLUE, CLEAR, GREEN, Project, RED, picture, solid, square};

const YELLOW: [u8; 4] = [255, 255, 0, 255];
const CYAN: [u8; 4] = [0, 255, 255, 255];

fn refusal(project: &Project, clip: Value) -> String {
    let run = project.try_bake(json!({ "clips": { "c": clip } }));
    assert_eq!(run.status, 1);
    run.json["problems"].to_string()
}

fn first_pixels(atlas: &Atlas) -> Vec<[u8; 4]> {
    pixels(atlas, "albedo").iter().map(|frame| frame[0]).collect()
}

#[test]
fn a_sheet_may_have_a_margin_and_gaps() {
    let (project, colors) = (Project::new(), [RED, GREEN, BLUE, YELLOW, CYAN, [255; 4]]);
    for (margin, spacing, keys) in
        [([3, 3], [2, 2], [json!(3), json!(2)]), ([0, 5], [1, 0], [json!([0, 5]), json!([1, 0])])]
    {
        let mut sheet =
            solid(2 * margin[0] + 48 + 2 * spacing[0], 2 * margin[1] + 32 + spacing[1], [0, 0, 0, 255]);
        for (cell, color) in (0..).zip(colors) {
            let [x, y] = [0, 1]
                .map(|axis| i64::from(margin[axis] + [cell % 3, cell / 3][axis] * (16 + spacing[axis])));
            imageops::replace(&mut sheet, &solid(16, 16, color), x, y);
        }
        let clip = json!({ "sheet": "s.png", "grid": [3, 2], "margin": keys[0], "spacing": keys[1] });
        assert_eq!(
            import(project.image("s.png", sheet), clip).frames("c", "albedo"),
            colors.map(|color| solid(16, 16, color))
        );
    }
    assert!(
        refusal(&project, json!({ "sheet": "s.png", "grid": [3, 2], "margin": 30 })).contains("`margin`")
    );
}

#[test]
fn a_blank_end_of_a_sheet_is_kept_and_pointed_out() {
    let project = Project::new();
    project.image("s.png", picture(4, 2, |x, y| if [2, 6, 7].contains(&(4 * y + x)) { CLEAR } else { RED }));
    let whole = import(&project, json!({ "sheet": "s.png", "grid": [4, 2] }));
    assert!(
        whole.entries("c").len() == 8 && whole.run.note("blank-tail").unwrap().contains(r#""frames": 6"#)
    );
    let cut = import(&project, json!({ "sheet": "s.png", "grid": [4, 2], "frames": 6 }));
    assert_eq!(
        (first_pixels(&cut), cut.run.note("blank-tail")),
        (vec![RED, RED, CLEAR, RED, RED, RED], None)
    );
}

#[test]
fn select_picks_frames_of_any_source_in_any_order() {
    let project = Project::new();
    project.image("s.png", picture(4, 3, |x, y| [60 * x as u8, 100 * y as u8, 255, 255]));
    let reds_and_greens = |select: Value| {
        let atlas = import(&project, json!({ "sheet": "s.png", "grid": [4, 3], "select": select }));
        Vec::from_iter(first_pixels(&atlas).iter().map(|pixel| [pixel[0], pixel[1]]))
    };
    assert_eq!(reds_and_greens(json!("4..7")), [[0, 100], [60, 100], [120, 100], [180, 100]]);
    assert_eq!(reds_and_greens(json!([11, "1..0", 11])), [[180, 200], [60, 0], [0, 0], [180, 200]]);
    assert!(
        refusal(&project, json!({ "sheet": "s.png", "grid": [4, 3], "select": "4..12" }))
            .contains("has 12 frames")
    );

    let backwards =
        import(project.write("a.gif", gif(None)), json!({ "images": "a.gif", "select": ["2..0", 2] }));
    assert_eq!(pixels(&backwards, "albedo"), [[BLUE, CLEAR], [RED, GREEN], [RED, RED], [BLUE, CLEAR]]);
    assert_eq!(timing(&backwards)[3], json!([0.5, 0.04, 0.1, 0.5]));

    project
        .image("f/a1.png", solid(1, 1, RED))
        .image("f/b1.png", solid(1, 1, GREEN))
        .image("f/b2.png", solid(1, 1, BLUE));
    let named = import(&project, json!({ "images": "f", "select": ["B*", "a1"] }));
    assert_eq!((first_pixels(&named), named.run.codes()), (vec![GREEN, BLUE, RED], vec![]));
}

#[test]
fn frames_of_mixed_sizes_share_one_scale_about_their_pivot() {
    let project = Project::new();
    let centred = |width: u32, height: u32| {
        picture(width, height, |x, y| {
            if (2 * x + 1).abs_diff(width) < 8 && (2 * y + 1).abs_diff(height) < 8 { RED } else { CLEAR }
        })
    };
    project
        .image("s/0.png", centred(16, 32))
        .image("s/1.png", centred(32, 32))
        .image("s/2.png", centred(32, 16));
    let frames = |pivot| {
        import(&project, json!({ "images": "s", "frame": [32, 32], "pivot": pivot })).frames("c", "albedo")
    };
    assert_eq!(frames([0.5, 0.5]), vec![centred(32, 32); 3]);
    let first_red = |frame: &RgbaImage| {
        frame.enumerate_pixels().find(|(.., pixel)| pixel.0 == RED).map(|(x, y, _)| [x, y])
    };
    assert_eq!(
        Vec::from_iter(frames([0.0, 1.0]).iter().filter_map(first_red)),
        [[4, 12], [12, 12], [12, 20]]
    );
}

#[test]
fn nearest_resizing_keeps_pixel_art_sharp() {
    let checks = |side: u32| {
        picture(side, side, |x, y| if (8 * x / side + 8 * y / side).is_multiple_of(2) { RED } else { BLUE })
    };
    let project = Project::new();
    project.image("a.png", checks(16));
    for side in [64, 8] {
        let clip = json!({ "images": "a.png", "frame": [side, side], "resize": "nearest" });
        assert_eq!(import(&project, clip).first("c", "albedo"), checks(side));
    }
}

#[test]
fn frames_may_be_numbered_below_zero() {
    let (project, colors) = (Project::new(), [RED, GREEN, BLUE, YELLOW, CYAN]);
    for (number, color) in ["-002", "-001", "000", "001", "002"].into_iter().zip(colors) {
        project.image(&format!("s/f_{number}.png"), solid(1, 1, color));
    }
    let atlas = import(&project, json!({ "images": "s" }));
    assert_eq!((first_pixels(&atlas), atlas.run.codes()), (colors.to_vec(), vec![]));
}

#[test]
fn an_override_is_found_in_either_unicode_form() {
    for (clip, file) in [("\u{e9}p\u{e9}e", "e\u{301}pe\u{301}e"), ("E\u{301}", "\u{e9}")] {
        let project = Project::new();
        project
            .image("a.png", square(RED, CLEAR))
            .image(&format!("overrides/{file}.png"), square(GREEN, CLEAR));
        let atlas = project.bake(json!({ "clips": { clip: { "images": "a.png" } } }));
        assert_eq!((atlas.first(clip, "albedo")[(5, 5)].0, atlas.run.codes()), (GREEN, vec![]));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_missing_path_names_its_near_match_and_how_it_differs() {
    let project = Project::new();
    for name in ["art/Fire.png", "Smoke/f0.png", "art/e\u{301}.png"] {
        project.image(name, solid(1, 1, RED));
    }
    for (path, expected) in [
        ("art/fire.png", "art/Fire.png`, which differs in letter case"),
        ("smoke/f0.png", "Smoke/f0.png`, which differs in letter case"),
        ("smoke/*.png", "Smoke`, which differs in letter case"),
        ("art/\u{e9}.png", "art/e\u{301}.png`, which differs in Unicode form"),
        ("ART/\u{e9}.png", "letter case and Unicode form"),
    ] {
        let said = refusal(&project, json!({ "images": path }));
        assert!(said.contains("missing-file") && said.contains(expected), "{said}");
    }
    assert!(!refusal(&project, json!({ "images": "art/ice.png" })).contains("differs"));
}

/// A whole frame, a trimmed one, and one that is trimmed and turned a quarter clockwise.
fn packed(project: &Project) -> (Value, [RgbaImage; 3]) {
    let within = |x, y, [left, top, right, bottom]: [u32; 4]| {
        (left..=right).contains(&x) && (top..=bottom).contains(&y)
    };
    let frames = [
        solid(16, 16, RED),
        picture(16, 16, |x, y| if within(x, y, [5, 7, 12, 12]) { GREEN } else { CLEAR }),
        picture(16, 16, |x, y| {
            if !within(x, y, [6, 2, 9, 13]) {
                CLEAR
            } else if y < 8 {
                BLUE
            } else {
                [255, 255, x as u8, 255]
            }
        }),
    ];
    let (mut page, mut entries) = (solid(64, 32, CYAN), json!({}));
    for (number, left, [x, y, w, h]) in
        [(2, 29, [6, 2, 4, 12]), (0, 1, [0, 0, 16, 16]), (1, 19, [5, 7, 8, 6])]
    {
        let kept = imageops::crop_imm(&frames[number], x, y, w, h).to_image();
        imageops::replace(&mut page, &if number == 2 { imageops::rotate90(&kept) } else { kept }, left, 1);
        entries[format!("run_{}.png", number + 8)] = json!({
            "frame": { "x": left, "y": 1, "w": w, "h": h }, "rotated": number == 2,
            "spriteSourceSize": { "x": x, "y": y, "w": w, "h": h }, "sourceSize": { "w": 16, "h": 16 },
        });
    }
    project.image("old/page.png", page);
    (json!({ "frames": entries, "meta": { "image": "page.png" } }), frames)
}

#[test]
fn an_existing_atlas_gives_back_its_frames() {
    let project = Project::new();
    let (hash, frames) = packed(&project);
    let named = |(name, entry): (&String, &Value)| {
        Value::from_iter(
            entry.as_object().unwrap().clone().into_iter().chain([("filename".to_owned(), json!(name))]),
        )
    };
    let list = Value::from_iter(hash["frames"].as_object().unwrap().iter().map(named));
    for form in [
        hash.to_string(),
        format!("\u{feff}{}", json!({ "frames": list, "meta": { "image": "C:\\art\\page.png" } })),
        json!({ "textures": [{ "image": "page.png", "frames": list }] }).to_string(),
    ] {
        let atlas = import(project.write("old/a.JSON", form), json!({ "images": "old/a.JSON" }));
        assert_eq!((atlas.frames("c", "albedo"), atlas.run.codes()), (frames.to_vec(), vec![]));
    }
    let last = import(&project, json!({ "images": "old/a.JSON", "select": "run_1?" }));
    assert_eq!(last.frames("c", "albedo"), frames[2..]);
    assert!(refusal(&project, json!({ "images": "old/a.JSON", "select": "run_7" })).contains("did you mean"));

    let mut outside = hash;
    outside["frames"]["run_10.png"]["frame"]["x"] = json!(53);
    project.write("old/a.json", outside.to_string());
    assert!(refusal(&project, json!({ "images": "old/a.json" })).contains("`run_10.png` is outside"));
    assert!(refusal(&project, json!({ "images": "vfxbake.json" })).contains("no `frames`"));
}

#[test]
fn an_atlas_keeps_its_durations_tags_pivots_and_normal_map() {
    let project = Project::new();
    let (mut json, frames) = packed(&project);
    project.image("old/page_n.png", solid(64, 32, [204, 128, 230, 255]));
    json["animations"] = json!({ "back": ["run_9.png", "run_8.png"] });
    for (entry, x) in json["frames"].as_object_mut().unwrap().values_mut().zip([1.0, 0.25, 0.5]) {
        entry["pivot"] = json!({ "x": x, "y": 1 });
    }
    let back = import(
        project.write("old/a.json", json.to_string()),
        json!({ "images": "old/a.json", "tag": "back" }),
    );
    assert_eq!(back.frames("c", "albedo"), [frames[1].clone(), frames[0].clone()]);
    assert_eq!(
        Value::from_iter(back.entries("c").iter().map(|frame| frame["pivot"].clone())),
        json!([[0.5, 1], [0.25, 1]])
    );
    assert_eq!(back.first("c", "normal")[(6, 8)].0, [204, 128, 230, 255]);

    // As Aseprite exports it: in the order of play.
    for (entry, duration) in json["frames"].as_object_mut().unwrap().values_mut().zip([100, 250, 50]) {
        entry["duration"] = json!(duration);
    }
    json["meta"]["frameTags"] =
        json!([{ "name": "hit", "from": 0, "to": 2, "direction": "pingpong", "repeat": "1" }]);
    let hit = import(
        project.write("old/a.json", json.to_string()),
        json!({ "images": "old/a.json", "tag": "hit" }),
    );
    assert_eq!(hit.frames("c", "albedo"), [2, 0, 1, 0].map(|number| frames[number].clone()));
    assert_eq!((&timing(&hit)[0], &timing(&hit)[3]), (&json!(false), &json!([0.1, 0.25, 0.05, 0.25])));
    assert!(refusal(&project, json!({ "images": "old/a.json", "tag": "hti" })).contains("hit, back"));
}
