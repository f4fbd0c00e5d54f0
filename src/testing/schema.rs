//! Holds the recipe schema's types, ranges and defaults to what the parser does.
//!
//! Each key is set to many values, in a recipe where it has an effect. The parser must refuse just those that the
//! schema refuses, and giving the schema's default must change nothing.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use serde_json::{Value, json};

use crate::base::code::Code;
use crate::files::cache::Cache;
use crate::files::text::Text;
use crate::recipe::{Recipe, SCHEMA};

/// A kind of object: where the schema describes it, and a recipe that has one at `at`.
struct Sample {
    definition: &'static str,
    recipe: Value,
    at: &'static str,
}

fn samples() -> Vec<Sample> {
    let effect = json!({ "effect": "effects/grid.wgsl" });
    let with_clip = |clip: &Value| json!({ "name": "n", "atlas": { "size": 8192 }, "gate": {}, "glow": {}, "clips": { "c": clip } });
    let actor = |action: Value| {
        let attach = json!([{ "model": "body.gltf", "to": "hand" }]);
        let actor = json!({ "model": "body.gltf", "attach": attach, "actions": { "walk": action } });
        json!({ "name": "n", "atlas": { "size": 8192 }, "actors": { "a": actor } })
    };
    let dressed = json!({
        "name": "n", "packs": { "p": { "url": "p.zip", "sha256": "0".repeat(64) } },
        "actors": { "a": { "model": "body.gltf", "bones": [{ "bone": "hand" }], "shadow": {}, "occlusion": {} } },
    });
    let sprites = json!({ "name": "n", "atlas": { "size": 8192 }, "sprites": [{ "from": "drawn", "settings": { "*": {} } }] });
    let sample = |definition, recipe, at| Sample { definition, recipe, at };
    vec![
        sample("", json!({ "name": "n", "atlas": { "trim": true }, "clips": { "c": effect } }), ""),
        sample(
            "/properties/atlas",
            json!({ "name": "n", "frame": [4, 4], "atlas": {}, "clips": { "c": effect } }),
            "/atlas",
        ),
        sample(
            "/definitions/target",
            json!({ "name": "n", "atlas": { "trim": true }, "targets": { "t": {} }, "clips": { "c": effect } }),
            "/targets/t",
        ),
        sample("/definitions/glow/anyOf/1", with_clip(&effect), "/glow"),
        sample("/definitions/gate/anyOf/1", with_clip(&effect), "/gate"),
        sample("/definitions/clip", with_clip(&effect), "/clips/c"),
        sample("/definitions/clip", with_clip(&json!({ "images": "sheet.png" })), "/clips/c"),
        sample("/definitions/clip", with_clip(&json!({ "sheet": "sheet.png", "grid": [1, 1] })), "/clips/c"),
        sample("/definitions/clip", with_clip(&json!({ "layers": [effect] })), "/clips/c"),
        sample(
            "/definitions/simulation",
            with_clip(&json!({ "effect": "effects/grid.wgsl", "frames": 1, "simulation": {} })),
            "/clips/c/simulation",
        ),
        sample("/definitions/layer", with_clip(&json!({ "layers": [effect] })), "/clips/c/layers/0"),
        sample(
            "/definitions/layer",
            with_clip(&json!({ "layers": [{ "images": "sheet.png" }] })),
            "/clips/c/layers/0",
        ),
        sample(
            "/definitions/filter",
            with_clip(&json!({ "images": "sheet.png", "filters": [{ "effect": "blur" }] })),
            "/clips/c/filters/0",
        ),
        sample(
            "/definitions/credit",
            with_clip(&json!({ "images": "sheet.png", "credit": { "url": "" } })),
            "/clips/c/credit",
        ),
        sample("/definitions/sprites", sprites.clone(), "/sprites/0"),
        sample("/definitions/spriteSettings", sprites, "/sprites/0/settings/*"),
        sample("/definitions/actor", actor(json!({})), "/actors/a"),
        sample("/definitions/actor/properties/attach/items", actor(json!({})), "/actors/a/attach/0"),
        sample("/definitions/actor/properties/bones/items/anyOf/1", dressed.clone(), "/actors/a/bones/0"),
        sample("/definitions/actor/properties/shadow/anyOf/1", dressed.clone(), "/actors/a/shadow"),
        sample("/definitions/actor/properties/occlusion/anyOf/1", dressed.clone(), "/actors/a/occlusion"),
        sample("/properties/packs/additionalProperties", dressed, "/packs/p"),
        sample("/definitions/action", actor(json!({})), "/actors/a/actions/walk"),
        sample("/definitions/action", actor(json!({ "images": "drawn" })), "/actors/a/actions/walk"),
    ]
}

/// Whether the parser may refuse a value that the schema allows, for a reason that a schema cannot state.
fn depends_on_more(at: &str, key: &str, value: &Value) -> bool {
    match key {
        // On the page's size, and on the sheet's.
        "mipLevels" => value.as_f64() > Some(9.0),
        "size" if !value.is_array() => value.as_f64().is_some_and(|side| !(side as u32).is_power_of_two()),
        // An object of them must not be empty.
        "variants" => value == &json!({}),
        // On the size of the frame.
        "slice" => {
            value.as_array().is_some_and(|widths| widths.iter().any(|width| width.as_f64() > Some(3.0)))
        }
        "frames" if at.starts_with("/sprites") => value.as_f64() > Some(1.0),
        // On the work that they come to together.
        _ if at.ends_with("simulation") => {
            [value, &value[0], &value[1]].iter().any(|count| count.as_f64() > Some(1e4))
        }
        "grid" => value[0].as_f64() > Some(8.0) || value[1].as_f64() > Some(8.0),
        // On the model's own names and animations.
        "animation" | "to" | "hide" | "span" | "bone" | "bones" | "like" => true,
        // On the frames, tags and layers of the file, and on its size.
        "select" | "tag" | "showLayers" | "hideLayers" | "margin" => true,
        // On a `pattern`, which is not applied here.
        "colorKey" | "sha256" => true,
        // The start must come before the end, and a layer's scale must not be nothing.
        "time" => value != &json!([0, 1]),
        "scale" if at.contains("layers") => [value, &value[0], &value[1]].contains(&&json!(0)),
        // A body must fit its frame.
        "pivot" | "frame" | "glow" | "scale" | "offset" => {
            at.starts_with("/actors") && value != &json!(false)
        }
        _ => false,
    }
}

struct Schema(Value);

impl Schema {
    fn resolve<'a>(&'a self, node: &'a Value) -> &'a Value {
        node["$ref"].as_str().map_or(node, |target| self.0.pointer(&target[1..]).unwrap())
    }

    /// The part of JSON Schema that the file uses for one value. The keys of an object are tried on their own.
    fn allows(&self, node: &Value, value: &Value) -> bool {
        let node = self.resolve(node);
        let is_a = |name: &Value| match name.as_str().unwrap() {
            "integer" => value.as_f64().is_some_and(|number| number.fract() == 0.0),
            "number" => value.is_number(),
            "string" => value.is_string(),
            "boolean" => value.is_boolean(),
            "array" => value.is_array(),
            _ => value.is_object(),
        };
        let (number, items) = (value.as_f64(), value.as_array().map(|items| items.len() as f64));
        let letters = value.as_str().map(|text| text.len() as f64);
        let at_least = |own: Option<f64>, bound: &Value| own.is_none_or(|own| own >= bound.as_f64().unwrap());
        let at_most = |own: Option<f64>, bound: &Value| own.is_none_or(|own| own <= bound.as_f64().unwrap());
        node.as_object().unwrap().iter().all(|(word, rule)| match (word.as_str(), rule) {
            ("type", Value::Array(names)) => names.iter().any(is_a),
            ("type", name) => is_a(name),
            ("enum", Value::Array(members)) => members.contains(value),
            ("const", only) => only == value,
            ("anyOf", Value::Array(forms)) => forms.iter().any(|form| self.allows(form, value)),
            ("minimum", bound) => at_least(number, bound),
            ("maximum", bound) => at_most(number, bound),
            ("minItems", bound) => at_least(items, bound),
            ("maxItems", bound) => at_most(items, bound),
            ("minLength", bound) => at_least(letters, bound),
            ("items", rule) => value.as_array().into_iter().flatten().enumerate().all(|(position, item)| {
                let own = if rule.is_array() { rule.get(position) } else { Some(rule) };
                own.is_none_or(|rule| self.allows(rule, item))
            }),
            _ => true,
        })
    }

    /// Values of every type, and those at and just past each of a rule's bounds.
    fn probes(&self, node: &Value) -> Vec<Value> {
        let node = self.resolve(node);
        let mut probes =
            vec![json!(null), json!(true), json!(false), json!(""), json!("x"), json!({}), json!([])];
        probes.extend([json!(0), json!(0.5), json!(1), json!(2), json!(3), json!(-1e12), json!(1e12)]);
        probes.extend(node["enum"].as_array().into_iter().flatten().chain(node.get("default")).cloned());
        for (word, outward) in [("minimum", -1.0), ("maximum", 1.0)] {
            if let Some(bound) = node[word].as_f64() {
                probes.extend([json!(bound), json!(bound + outward), json!(bound + outward * 1e-5)]);
            }
        }
        probes.extend(node["anyOf"].as_array().into_iter().flatten().flat_map(|form| self.probes(form)));
        if let Some(items) = node.get("items") {
            let rules = items.as_array().map_or(vec![items], |each| each.iter().collect());
            let [fewest, most] =
                ["minItems", "maxItems"].map(|word| node[word].as_u64().unwrap_or(1) as usize);
            for item in rules.into_iter().flat_map(|rule| self.probes(rule)) {
                probes.extend(
                    [fewest.max(1) - 1, fewest, most, most + 1].map(|length| json!(vec![&item; length])),
                );
                probes
                    .extend((most == 2).then(|| [json!([item, 1]), json!([1, item])]).into_iter().flatten());
            }
        }
        probes
    }
}

fn project() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/compat/v1/art");
    std::fs::copy(fixtures.join("body.gltf"), folder.path().join("body.gltf")).unwrap();
    ["effects", "drawn"].iter().for_each(|name| std::fs::create_dir(folder.path().join(name)).unwrap());
    let grid = "//! @grid 4\nstruct State { a: f32 } fn advance(site: Site) -> State { return State(); }
        fn effect(px: Pixel) -> Sample { return fx_sample(); }";
    std::fs::write(folder.path().join("effects/grid.wgsl"), grid).unwrap();
    for name in
        ["sheet", "drawn/s", "drawn/sw", "drawn/w", "drawn/nw", "drawn/n", "drawn/ne", "drawn/e", "drawn/se"]
    {
        image::RgbaImage::new(8, 8).save(folder.path().join(format!("{name}.png"))).unwrap();
    }
    folder
}

fn parse(folder: &Path, sample: &Sample, setting: Option<(&str, &Value)>) -> Recipe {
    let mut recipe = sample.recipe.clone();
    if let Some((key, value)) = setting {
        recipe.pointer_mut(sample.at).unwrap()[key] = value.clone();
    }
    let (text, file) = (Text::new("recipe", recipe.to_string()), folder.join("vfxbake.json"));
    // Without a cache, each of thousands of parses would compile its effects.
    let cache_folder = folder.join("cache");
    let cache = Cache::new(Some(&cache_folder), u64::MAX);
    Recipe::parse(&text, &file, &Arc::default(), None, &cache).unwrap()
}

fn has(recipe: &Recipe, codes: &[Code]) -> bool {
    recipe.remarks.all().iter().any(|problem| codes.contains(&problem.kind()))
}

/// All that a recipe's keys can change.
fn outcome(recipe: &Recipe) -> Value {
    let clips = Vec::from_iter(recipe.clips.iter().map(|clip| {
        json!([
            clip.name,
            format!("{:?}", clip.settings),
            serde_json::to_string(&clip.identity(&recipe.look)).unwrap()
        ])
    }));
    let Recipe { out, look, formats, exports, coding, scale, packing, max_pages, inputs, .. } = recipe;
    json!([
        out,
        look,
        formats,
        exports,
        coding,
        scale,
        packing,
        max_pages,
        Vec::from_iter(inputs.all().into_keys()),
        clips
    ])
}

#[test]
fn the_schema_has_the_parsers_types_ranges_and_defaults() {
    // From outside the pool, each of thousands of parses would wait for a thread to wake.
    rayon::scope(|_| compare_with_the_parser());
}

fn compare_with_the_parser() {
    const REFUSALS: [Code; 7] = [
        Code::UnknownName,
        Code::BadType,
        Code::BadValue,
        Code::BadName,
        Code::OutOfRange,
        Code::Limit,
        Code::NewerVersion,
    ];
    let (schema, folder) = (Schema(serde_json::from_str(SCHEMA).unwrap()), project());
    let (mut faults, mut tried, mut defaults_tried) = (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
    let keys_of =
        |sample: &Sample| schema.0.pointer(sample.definition).unwrap()["properties"].as_object().unwrap();
    for sample in samples() {
        let plain = parse(folder.path(), &sample, None);
        assert!(plain.remarks.all().is_empty(), "{}: {:?}", sample.recipe, plain.remarks);
        for (key, rule) in keys_of(&sample) {
            let with = |value: &Value| parse(folder.path(), &sample, Some((key, value)));
            // Each key is tried in the first sample that it goes with.
            if has(&with(&json!(1)), &[Code::ConflictingKeys]) || !tried.insert((sample.definition, key)) {
                continue;
            }
            for value in schema.probes(rule) {
                let (is_allowed, is_taken) = (schema.allows(rule, &value), !has(&with(&value), &REFUSALS));
                if is_allowed != is_taken && !(is_allowed && depends_on_more(sample.at, key, &value)) {
                    faults.insert(format!("{}/{key}: the parser takes {value}: {is_taken}", sample.at));
                }
            }
            // A shared definition's default is that of its first use. Later uses inherit, or have their own.
            let is_first_use = rule["$ref"].as_str().is_none_or(|target| defaults_tried.insert(target));
            if let Some(default) = schema.resolve(rule).get("default").filter(|_| is_first_use)
                && outcome(&with(default)) != outcome(&plain)
            {
                faults.insert(format!("{}/{key}: the default is not {default}", sample.at));
            }
        }
    }
    let untried = samples()
        .into_iter()
        .flat_map(|sample| keys_of(&sample).keys().map(move |key| (sample.definition, key)));
    faults.extend(untried.filter(|key| !tried.contains(key)).map(|key| format!("{key:?} was never tried")));
    assert!(faults.is_empty(), "{faults:#?}");
}
