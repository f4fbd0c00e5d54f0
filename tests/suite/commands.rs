//! The commands other than `bake`, and what all of them print.

use std::io::Cursor;

use image::codecs::gif::GifDecoder;
use image::codecs::webp::WebPDecoder;
use image::{AnimationDecoder, imageops};
use serde_json::{Value, json};

use crate::project::{Project, RED, effect, picture, solid};

#[test]
fn bake_reports_to_people_and_to_programs() {
    let project = Project::new();
    project.image("f.png", solid(4, 4, RED));
    let report =
        project.bake(json!({ "maps": ["albedo"], "clips": { "c": { "images": "f.png" } } })).run.json;
    assert_eq!(
        (&report["backend"]["kind"], &report["clips"]),
        (&json!("cpu"), &json!({ "c": { "cached": false } }))
    );
    assert_eq!(report["files"][1]["bytes"], project.files("out")["a.json"].len());
    assert!(report["stages"]["png"].as_f64().unwrap() > 0.0);

    let printed = |arguments: &[&str]| {
        project.command(arguments).output().map(|output| [output.stdout, output.stderr].concat()).unwrap()
    };
    assert!(
        String::from_utf8(printed(&["bake", "--backend", "cpu"])).unwrap().contains("on the cpu backend")
    );
    assert_eq!(printed(&["bake", "--quiet"]), b"");
}

#[test]
fn bad_usage_has_status_2() {
    let project = Project::new();
    for arguments in [
        &["bake", "--fast"][..],
        &["bake", "--threads", "0"],
        &["render", "sparks"],
        &["render", "sparks", "--out", "a.jpg"],
    ] {
        let run = project.run(arguments);
        assert_eq!((run.status, run.codes()), (2, vec!["usage"]), "{arguments:?}");
        assert_eq!(project.command(arguments).output().unwrap().status.code(), Some(2));
    }
}

#[test]
fn render_writes_a_strip_and_animations() {
    let project = Project::new();
    project.write("e.wgsl", effect("s = fx_paint(vec3f(px.uv, px.t), 1.0 - 0.5 * px.uv.x, 0.0);"));
    for out in ["e.png", "new/e.webp", "e.gif"] {
        project
            .run(&[
                "render",
                "e.wgsl",
                "--out",
                out,
                "--set",
                "frames=3",
                "--set",
                "frame=9,7",
                "--set",
                "fps=20",
            ])
            .succeeded();
    }
    let strip = project.open("e.png");
    let webp = WebPDecoder::new(Cursor::new(&project.files("new")["e.webp"]))
        .unwrap()
        .into_frames()
        .collect_frames()
        .unwrap();
    let gif = GifDecoder::new(Cursor::new(&project.files("")["e.gif"]))
        .unwrap()
        .into_frames()
        .collect_frames()
        .unwrap();
    assert_eq!((strip.dimensions(), webp.len(), gif.len()), ((27, 7), 3, 3));
    for (index, (webp, gif)) in (0..).zip(webp.iter().zip(&gif)) {
        assert_eq!(*webp.buffer(), imageops::crop_imm(&strip, 9 * index, 0, 9, 7).to_image());
        assert_eq!([webp, gif].map(|frame| frame.delay().numer_denom_ms()), [(50, 1); 2]);
    }
}

#[test]
fn a_fast_gif_keeps_its_length() {
    let project = Project::new();
    project
        .run(&[
            "render",
            "sparks",
            "--out",
            "e.gif",
            "--set",
            "frames=60",
            "--set",
            "fps=60",
            "--set",
            "frame=8,8",
        ])
        .succeeded();
    let frames = GifDecoder::new(Cursor::new(&project.files("")["e.gif"]))
        .unwrap()
        .into_frames()
        .collect_frames()
        .unwrap();
    let delays: Vec<u32> = frames.iter().map(|frame| frame.delay().numer_denom_ms().0).collect();
    assert!(delays.iter().sum::<u32>() == 1000 && delays.iter().all(|&delay| delay >= 20), "{delays:?}");
}

#[test]
fn encode_keeps_the_true_size_in_the_header() {
    let project = Project::new();
    for (width, height, blocks) in [(1, 1, 1), (130, 67, 33 * 17)] {
        project.image("i.png", picture(width, height, |x, y| [x as u8, y as u8, 7, 200]));
        project.run(&["encode", "i.png", "i.astc", "--quality", "fast", "--linear"]).succeeded();
        let file = &project.files("")["i.astc"];
        assert_eq!(
            file[..16],
            [0x13, 0xab, 0xa1, 0x5c, 4, 4, 1, width as u8, 0, 0, height as u8, 0, 0, 1, 0, 0]
        );
        assert_eq!(file.len(), 16 + 16 * blocks);
    }
}

#[test]
fn init_writes_a_project_whose_effects_are_its_own_and_never_overwrites() {
    let project = Project::new();
    project.run(&["init", "skills"]).succeeded();
    project.run(&["validate", "skills", "--strict"]).succeeded();
    assert_eq!(project.files("skills/effects").len(), 17);

    project.run(&["init", "--template", "materials"]).succeeded();
    project.write("effects/rock.wgsl", "broken");
    assert!(project.run(&["validate"]).problems()[0]["file"].as_str().unwrap().ends_with("rock.wgsl"));
    let again = project.run(&["init", "--template", "materials"]);
    assert_eq!((again.status, &project.files("effects")["rock.wgsl"][..]), (1, &b"broken"[..]));
}

#[test]
fn find_understands_other_words_for_the_same_thing() {
    let project = Project::new();
    project.write(
        "effects/bubbles.wgsl",
        format!("//! Soap films that drift.\n//! @tags water, foam\n{}", effect("")),
    );
    project.write("fx/halo.wgsl", format!("//! An angelic hoop.\n{}", effect("")));
    let find = |query: &str| {
        project.run(&[&["find"], &query.split_whitespace().collect::<Vec<_>>()[..]].concat()).succeeded().json
            ["results"]
            .take()
    };
    for (query, best) in [
        ("smashing ice", "glacier_tusks"),
        ("electric blade", "lightning_sword"),
        ("healing aura", "regrowth"),
        ("twister", "dust_devil"),
        ("biting dog", "spirit_maw"),
        ("toxic flower", "venom_bloom"),
        ("rusty iron", "worn_metal"),
        ("explsion", "explosion"),
        ("drifting foam", "bubbles"),
        ("angel", "fx/halo.wgsl"),
    ] {
        assert_eq!(find(query)[0]["id"], best, "{query}");
    }
    let soap = json!({
        "id": "bubbles", "description": "Soap films that drift.", "tags": ["water", "foam"], "kind": "effect",
        "snippet": r#""clips": { "bubbles": { "effect": "bubbles" } }"#,
    });
    assert_eq!(find("soap"), json!([soap]));
    assert_eq!(find("pixelate")[0]["snippet"], r#""filters": [{ "effect": "pixelate" }]"#);
    assert_eq!((find("xylophone"), find("").as_array().unwrap().len()), (json!([]), 50));
}

#[test]
fn bench_fails_on_a_regression() {
    let project = Project::new();
    let mut saved = project.run(&["bench", "astc/fast", "--backend", "cpu"]).succeeded().json;
    assert!(saved["results"][0]["psnr"].as_f64().unwrap() > 30.0);
    // The baselines are made up, so that no verdict depends on how fast this machine is.
    for (warm, codes) in [(1e-9, vec![]), (1e9, vec!["regression"])] {
        saved["results"][0]["warm"] = Value::from(warm);
        let run = project.write("old.json", saved.to_string()).run(&[
            "bench",
            "astc/fast",
            "--backend",
            "cpu",
            "--baseline",
            "old.json",
        ]);
        assert_eq!(
            (run.status, run.codes(), run.json["results"][0]["ratio"].is_number()),
            (codes.len() as i32, codes, true)
        );
    }
}

#[test]
fn each_commands_help_has_an_example_and_each_shell_has_completions() {
    let project = Project::new();
    let printed =
        |arguments: &[&str]| String::from_utf8(project.command(arguments).output().unwrap().stdout).unwrap();
    let help = printed(&["--help"]);
    let listed =
        help.split("Commands:\n").nth(1).unwrap().lines().map_while(|line| line.split_whitespace().next());
    let scripts = ["bash", "zsh", "fish", "powershell"].map(|shell| printed(&["completions", shell]));
    for command in listed.filter(|&command| command != "help") {
        assert!(printed(&[command, "--help"]).contains(&format!(":\n  vfxbake {command} ")), "{command}");
        assert!(scripts.iter().all(|script| script.contains(command) && script.contains("write-lock")));
    }
}

#[test]
fn a_pipe_gets_no_colour_and_may_be_closed() {
    let project = Project::new();
    project.recipe(json!({ "clips": { "f": { "effect": "flame", "frames": 1 } } }));
    for arguments in [
        &["--help"][..],
        &["find"],
        &["completions", "bash"],
        &["bake"],
        &["check", "--json"],
        &["bench", "png"],
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = project.command(arguments).stdout(writer).output().unwrap();
        assert!(output.status.success() && !output.stderr.contains(&0x1b), "{arguments:?}: {output:?}");
    }
    for (no_color, is_coloured) in [("", true), ("1", false)] {
        let output =
            project.command(&["--help"]).envs([("CLICOLOR_FORCE", "1"), ("NO_COLOR", no_color)]).output();
        assert_eq!(output.unwrap().stdout.contains(&0x1b), is_coloured);
    }
}

#[test]
fn a_name_that_windows_reserves_is_refused_everywhere() {
    for name in ["nul", "COM1.fx"] {
        assert_eq!(
            Project::new().try_bake(json!({ "name": name, "clips": { "f": { "effect": "flame" } } })).codes(),
            ["bad-name"]
        );
    }
}
