//! The `actors` template: a cast of simple animated bodies, built from primitives and written as ordinary GLB files.

mod bodies;
mod figure;
mod glb;
mod moves;
mod weapons;

use std::collections::BTreeMap;

use self::bodies::Member;

const README: &str = "\
Put a model here under an actor's name, such as `goblin.glb`, and it replaces that actor's stand-in.
Its animations are matched to idle, walk, attack, hit and death by their names.
";

/// The content of each of the template's files, by its path in the project.
pub(crate) fn project() -> BTreeMap<String, Vec<u8>> {
    let mut files = BTreeMap::from([("overrides/README.md".to_owned(), README.into())]);
    let mut entries = Vec::new();
    for (folder, members) in [("monsters", &bodies::monsters()[..]), ("heroes", &bodies::heroes())] {
        for member in members {
            let model = format!("{folder}/{}.glb", member.name);
            entries.push(entry(member, &model));
            files.insert(model, glb::encode(&member.figure));
            files.extend(
                member
                    .weapons
                    .iter()
                    .map(|name| (format!("weapons/{name}.glb"), glb::encode(&weapons::named(name)))),
            );
        }
    }
    let recipe = format!(
        r#"{{
  "$schema": "recipe.schema.json",
  "version": 1,
  "name": "actors",
  "exports": ["cocos"],
  "atlas": {{ "size": 2048, "trim": true, "maxPages": 16 }},
  "actors": {{
{}
  }}
}}
"#,
        entries.join(",\n")
    );
    files.insert("vfxbake.json".to_owned(), recipe.into());
    files
}

/// The JSON text of one member of the recipe's `actors`.
fn entry(Member { name, figure, weapons }: &Member, model: &str) -> String {
    const PIXELS_PER_UNIT: u32 = 40;
    let side = if figure.height() > 2.2 { 192 } else { 144 };
    let mut lines =
        vec![format!(r#""model": "{model}", "frame": [{side}, {side}], "pixelsPerUnit": {PIXELS_PER_UNIT}"#)];
    if let [right, left] = weapons {
        let held =
            |weapon, side| format!(r#"{{ "model": "weapons/{weapon}.glb", "to": "handslot.{side}" }}"#);
        lines.push(format!(
            "\"attach\": [\n        {},\n        {}\n      ]",
            held(right, "r"),
            held(left, "l")
        ));
    }
    lines.extend(figure.gait.waivers().map(|waivers| format!(r#""gate": {{ {waivers} }}"#)));
    lines.push(
        r#""actions": {
        "idle": { "frames": 6, "loop": true }, "walk": { "frames": 8, "loop": true },
        "attack": { "frames": 7 }, "hit": { "frames": 4 }, "death": { "frames": 6 }
      }"#
        .to_owned(),
    );
    format!("    \"{name}\": {{\n      {}\n    }}", lines.join(",\n      "))
}
