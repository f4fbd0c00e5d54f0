//! Rewrites what glTF allows and the `gltf` crate refuses, into JSON that draws the same.

use serde_json::{Value, json};

const ANIMATED: [&str; 4] = ["translation", "rotation", "scale", "weights"];

pub(super) fn simplify(root: &mut Value) {
    drop_zero_fractions(root);
    for scene in list(root, "scenes").filter_map(Value::as_object_mut) {
        scene.entry("nodes").or_insert(json!([]));
    }
    for mesh in list(root, "meshes") {
        retain(mesh, "primitives", |primitive| {
            !primitive["attributes"].is_object() || !primitive["attributes"]["POSITION"].is_null()
        });
        for attributes in
            list(mesh, "primitives").filter_map(|primitive| primitive.get_mut("attributes")?.as_object_mut())
        {
            // An application's own attribute starts with `_`, and an extension's has a `:`.
            attributes.retain(|name, _| !name.starts_with('_') && !name.contains(':'));
        }
    }
    for animation in list(root, "animations") {
        // Other targets belong to extensions, such as `KHR_animation_pointer`.
        retain(animation, "channels", |channel| {
            let target = &channel["target"];
            !target["node"].is_null() && ANIMATED.iter().any(|path| target["path"] == *path)
        });
    }
}

fn list<'a>(parent: &'a mut Value, key: &str) -> impl Iterator<Item = &'a mut Value> {
    parent.get_mut(key).and_then(Value::as_array_mut).into_iter().flatten()
}

fn retain(parent: &mut Value, key: &str, is_kept: impl Fn(&Value) -> bool) {
    parent.get_mut(key).and_then(Value::as_array_mut).into_iter().for_each(|items| items.retain(&is_kept));
}

/// An integer may be written as `1.0` or `1e0`.
fn drop_zero_fractions(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(drop_zero_fractions),
        Value::Object(members) => members.values_mut().for_each(drop_zero_fractions),
        _ => {
            if let Some(number) = value.as_f64().filter(|&number| f64::from(number as u32) == number) {
                *value = Value::from(number as u32);
            }
        }
    }
}
