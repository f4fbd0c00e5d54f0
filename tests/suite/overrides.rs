//! A file that is named after a clip replaces its source.

use serde_json::{Value, json};

use crate::project::{BLUE, Project, RED, effect, picture, solid};

fn recipe() -> Value {
    let clip = json!({ "effect": "sparks", "frames": 3, "seed": 1, "params": {}, "fps": 5, "pivot": [0, 1] });
    json!({ "frames": 2, "frame": [16, 16], "clips": { "Hit": clip } })
}

#[test]
fn an_image_a_folder_or_a_shader_replaces_the_source_and_keeps_the_rest() {
    let blue = effect("s.alpha = 1.0; s.color.b = 1.0;");
    type Fill<'a> = &'a dyn Fn(&Project) -> &Project;
    let fills: [(Fill, _); 3] = [
        (
            &|project| {
                project
                    .image("overrides/hit.PNG", solid(5, 5, BLUE))
                    .image("overrides/hit_normal.png", solid(5, 5, RED))
            },
            (1, 5),
        ),
        (
            &|project| {
                (1..=4).fold(project, |project, frame| {
                    project.image(&format!("overrides/Hit/{frame}.png"), solid(7, 7, BLUE))
                })
            },
            (4, 7),
        ),
        (&|project| project.write("overrides/Hit.wgsl", &blue), (2, 16)),
    ];
    for (fill, (frames, side)) in fills {
        let atlas = fill(&Project::new()).bake(recipe());
        assert_eq!(
            (atlas.frames("Hit", "albedo"), atlas.run.codes()),
            (vec![solid(side, side, BLUE); frames], vec![])
        );
        assert_eq!(
            (&atlas.manifest["clips"]["Hit"]["fps"], &atlas.entries("Hit")[0]["pivot"]),
            (&json!(5), &json!([0, 1]))
        );
    }
}

#[test]
fn the_last_usable_folder_wins() {
    let (project, mut recipe) = (Project::new(), recipe());
    recipe["overrides"] = json!(["team", "mine"]);
    project.image("team/Hit.png", solid(4, 4, RED)).image("mine/Hit.png", solid(4, 4, BLUE));
    assert_eq!(project.bake(recipe.clone()).first("Hit", "albedo"), solid(4, 4, BLUE));
    assert_eq!(project.write("mine/Hit.png", "").bake(recipe).first("Hit", "albedo"), solid(4, 4, RED));
}

#[test]
fn an_override_that_cannot_be_used_changes_no_byte_and_warns_once() {
    let project = Project::new();
    project.bake(recipe());
    let plain = project.files("out");
    let whole =
        project.image("n.png", picture(64, 64, |x, y| [(x * y) as u8, 0, 0, 255])).files("")["n.png"].clone();
    let cases: [(&dyn Fn() -> _, &[&str]); 10] = [
        (&|| project.write("overrides/.gitkeep", "").write("overrides/README.md", ""), &[]),
        (&|| project.write("overrides/Hit.png", ""), &["bad-override"]),
        (&|| project.write("overrides/Hit/Thumbs.db", ""), &["bad-override"]),
        (
            &|| {
                project
                    .write("overrides/Hit/1.png", &whole[..200])
                    .write("overrides/Hit/2.png", &whole[..200])
            },
            &["bad-override"],
        ),
        (&|| project.write("overrides/Hit.wgsl", "fn effect("), &["bad-override"]),
        (&|| project.write("overrides/Hit.wgsl", effect("s.alpha = log(-px.t);")), &["bad-override"]),
        (&|| project.write("overrides/Hit.psd", "8BPS"), &["bad-override"]),
        (&|| project.image("overrides/Hit.png", solid(2049, 1, RED)), &["bad-override"]),
        (
            &|| project.write("overrides/Hit.png", &whole).write("overrides/Hit/1.png", &whole),
            &["bad-override"],
        ),
        (&|| project.write("overrides/Hitt.png", &whole), &["stray-override"]),
    ];
    for (case, (fill, codes)) in cases.into_iter().enumerate() {
        assert_eq!(fill().bake(recipe()).run.codes(), codes, "case {case}");
        assert!(project.files("out") == plain, "case {case}");
        assert_eq!(project.run(&["bake", "--strict"]).status, codes.len() as i32, "case {case}");
        project.remove("overrides");
    }
}
