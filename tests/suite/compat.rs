//! What a release accepted and wrote, every later one must too. Files in `tests/compat/v*` are never edited.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::manual::problem_codes;
use crate::project::{Project, files_under, repository};
use crate::studio_client::Studio;

#[path = "../compat/v1/api.rs"]
mod v1_api;
#[path = "../compat/v2/api.rs"]
mod v2_api;

/// One for each release, and `next` if anything has been added since. That may be edited until it is released.
fn fixtures() -> impl Iterator<Item = PathBuf> {
    repository("tests/compat").read_dir().unwrap().map(|entry| entry.unwrap().path())
}

/// A copy of each release's project, with what it baked in `baked/`.
fn projects() -> impl Iterator<Item = Project> {
    fixtures().filter(|folder| !folder.ends_with("next")).map(copy_of)
}

fn copy_of(folder: PathBuf) -> Project {
    let project = Project::new();
    for file in files_under(&folder) {
        project.write(file.to_str().unwrap(), fs::read(folder.join(&file)).unwrap());
    }
    project
}

/// Keys may be added. `same` says whether two other values agree.
#[track_caller]
fn assert_kept(old: &Value, new: &Value, path: &str, same: &dyn Fn(&str, &Value, &Value) -> bool) {
    match old {
        Value::Object(members) => {
            members.iter().for_each(|(key, old)| assert_kept(old, &new[key], &format!("{path}/{key}"), same))
        }
        Value::Array(items) => {
            (0..items.len()).for_each(|at| assert_kept(&old[at], &new[at], &format!("{path}/{at}"), same))
        }
        _ => assert!(same(path, old, new), "{path} was {old}, and is {new}"),
    }
}

fn is_same_type(_: &str, old: &Value, new: &Value) -> bool {
    std::mem::discriminant(old) == std::mem::discriminant(new)
}

#[test]
fn a_released_project_bakes_under_its_lock_to_the_same_clips() {
    for project in projects() {
        let run = project.run(&["bake", "--locked", "--backend", "cpu"]).succeeded();
        assert!(run.problems().is_empty(), "{:#}", run.json["problems"]);
        // An encoder or the packer may improve, and the runtime's private files may move.
        let same = |path: &str, old: &Value, new: &Value| match path {
            _ if path.starts_with("/files/cocos/scripts/vfxbake/") => true,
            _ if path.contains("/polygon/") => true,
            _ if ["/files/", "/fingerprints/", "/blocks/"].iter().any(|start| path.starts_with(start))
                || path.ends_with("/x")
                || path.ends_with("/y") =>
            {
                is_same_type(path, old, new)
            }
            _ => old == new,
        };
        // With targets, each has a manifest in a folder of its own.
        let mut manifests = files_under(&project.path("baked"));
        manifests.retain(|file| file.ends_with("all.json"));
        assert!(!manifests.is_empty());
        for manifest in manifests {
            let [old, new] = ["baked", "out"].map(|folder| format!("{folder}/{}", manifest.display()));
            assert_kept(&project.json(&old), &project.json(&new), "", &same);
            for (name, change) in
                project.run(&["diff", &old, &new]).succeeded().json["clips"].as_object().unwrap()
            {
                assert!(
                    change["status"] == "unchanged"
                        || change["largestDifference"].as_u64().is_some_and(|by| by <= 2),
                    "{name}: {change}"
                );
            }
        }
    }
}

#[test]
fn released_commands_take_their_flags_and_print_their_keys() {
    for project in projects() {
        let surface = project.json("surface.json");
        for (line, report) in surface["commands"].as_object().unwrap() {
            let run = project.run(&Vec::from_iter(line.split(' ')));
            assert_eq!(run.status, i32::from(!report["problems"][0].is_null()), "{line}: {:#}", run.json);
            assert_kept(report, &run.json, line, &is_same_type);
        }
        let studio = Studio::start(&mut project.command(&["studio", "--backend", "cpu"]));
        for (request, body) in surface["routes"].as_object().unwrap() {
            let mut body = body.clone();
            if request == "POST /api/save" {
                body["revision"] = studio.json("POST /api/project", &json!({}))["revision"].take();
            }
            let (status, reply) = studio.ask(request, &body);
            assert_eq!(status, 200, "{request}");
            if let Some(shape) = surface["replies"].get(request) {
                assert_kept(shape, &serde_json::from_slice(&reply).unwrap(), request, &is_same_type);
            }
        }
        let known = problem_codes();
        surface["codes"]
            .as_array()
            .unwrap()
            .iter()
            .for_each(|code| assert!(known.contains(code.as_str().unwrap()), "{code}"));
    }
}

/// Adds the schema's path to each key that `value` has, such as `/definitions/layer/properties/blend`. With no
/// value, it adds every key. So a `blend` in a clip does not stand in for one in a layer.
fn key_paths(schema: &Value, path: &str, value: Option<&Value>, found: &mut BTreeSet<String>) {
    let Some(node) = schema.pointer(path).filter(|node| node.is_object()) else { return };
    if let Some(target) = node["$ref"].as_str() {
        return key_paths(schema, &target[1..], value, found);
    }
    for key in node["properties"].as_object().into_iter().flat_map(|members| members.keys()) {
        let (inner, member) = (format!("{path}/properties/{key}"), value.map(|value| value.get(key)));
        if member != Some(None) {
            key_paths(schema, &inner, member.flatten(), found);
            found.insert(inner);
        }
    }
    let children: Vec<Option<&Value>> = match value {
        None => vec![None],
        Some(Value::Array(items)) => items.iter().map(Some).collect(),
        Some(other) => other.as_object().into_iter().flat_map(|members| members.values()).map(Some).collect(),
    };
    for child in children {
        ["items", "additionalProperties"]
            .iter()
            .for_each(|word| key_paths(schema, &format!("{path}/{word}"), child, found));
    }
    for form in 0..node["anyOf"].as_array().map_or(0, Vec::len) {
        key_paths(schema, &format!("{path}/anyOf/{form}"), value, found);
    }
}

#[test]
fn the_fixtures_use_every_key_in_each_kind_of_object() {
    let schema =
        serde_json::from_slice(&fs::read(repository("manifests/recipe.schema.json")).unwrap()).unwrap();
    let (mut all, mut used) = (BTreeSet::new(), BTreeSet::new());
    key_paths(&schema, "", Some(&json!({ "clips": { "c": { "blend": "add" } } })), &mut used);
    assert_eq!(Vec::from_iter(&used), ["/definitions/clip/properties/blend", "/properties/clips"]);

    key_paths(&schema, "", None, &mut all);
    assert!(all.contains("/definitions/layer/properties/blend"));
    for project in fixtures().map(copy_of) {
        project.run(&["bake", "--backend", "cpu"]).succeeded();
        let recipe =
            jsonc_parser::parse_to_serde_value(&project.text("vfxbake.json"), &Default::default()).unwrap();
        key_paths(&schema, "", Some(&recipe), &mut used);
    }
    assert!(all == used, "add a fixture that uses {:?}", &all - &used);
}

#[test]
fn the_fixtures_use_every_name_of_the_library() {
    let shaders =
        fixtures().flat_map(|release| files_under(&release).into_iter().map(move |file| release.join(file)));
    let shaders = shaders.filter(|file| file.extension().is_some_and(|extension| extension == "wgsl"));
    let effects = String::from_iter(shaders.map(|file| fs::read_to_string(file).unwrap()));
    let words = |text: &str| {
        BTreeSet::from_iter(
            text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').map(str::to_owned),
        )
    };
    let mut unused = &words(&fs::read_to_string(repository("docs/library.md")).unwrap()) - &words(&effects);
    unused.retain(|name| name.len() > 3 && name.to_lowercase().starts_with("fx_"));
    assert!(unused.is_empty(), "add a fixture that uses {unused:?}");
}
