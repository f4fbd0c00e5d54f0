//! The JSON Schema that editors and the studio use. The parser does not, so tests hold the two together:
//! the one here for names, and `testing/schema.rs` for types, ranges and defaults.

pub(crate) const SCHEMA: &str = include_str!("../../manifests/recipe.schema.json");

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::SCHEMA;
    use crate::atlas::export::Export;
    use crate::base::maps::MapChoice;
    use crate::base::settings::Given;
    use crate::base::table::Named;
    use crate::codec::format::Format;
    use crate::compute::library::{built_in_effect_ids, built_in_filter_ids};
    use crate::frames::passes::Blend;
    use crate::recipe::packing::ATLAS_KEYS;
    use crate::recipe::{
        KEYS, OUTPUT_KEYS, actions, actors, art, clips, credits, effects, markers, packs, rendering, rigs,
        sprites,
    };

    #[test]
    fn the_schema_lists_what_the_parser_takes() {
        fn names<T: Named>() -> Vec<&'static str> {
            T::NAMES.iter().map(|(name, _)| *name).collect()
        }
        let schema: Value = serde_json::from_str(SCHEMA).unwrap();
        let (ids, filters) = (built_in_effect_ids(), built_in_filter_ids());
        for (pointer, mut expected) in [
            ("/properties", [KEYS, OUTPUT_KEYS, Given::KEYS].concat()),
            ("/definitions/target/properties", [OUTPUT_KEYS, Given::KEYS, &["onRequest"]].concat()),
            ("/definitions/block/enum", names::<crate::codec::coding::BlockChoice>()),
            ("/properties/block/anyOf/1/properties", names::<MapChoice>()),
            ("/properties/atlas/properties", ATLAS_KEYS.to_vec()),
            ("/definitions/clip/properties", [clips::keys(), vec!["variants"]].concat()),
            ("/definitions/variant/properties", clips::keys()),
            ("/definitions/filter/properties", effects::FILTER_KEYS.to_vec()),
            ("/definitions/filter/properties/effect/examples", filters.iter().map(String::as_str).collect()),
            ("/definitions/input/properties", effects::INPUT_KEYS.to_vec()),
            ("/definitions/sprites/properties", [sprites::KEYS, &sprites::setting_keys()].concat()),
            ("/definitions/spriteSettings/properties", sprites::setting_keys()),
            ("/properties/atlas/properties/layout/enum", names::<crate::atlas::Style>()),
            ("/properties/atlas/properties/shape/enum", names::<crate::atlas::Shape>()),
            ("/definitions/actor/properties", actors::keys()),
            ("/definitions/actor/properties/bones/items/anyOf/1/properties", markers::BONE_KEYS.to_vec()),
            ("/definitions/actor/properties/shadow/anyOf/1/properties", rendering::SHADOW_KEYS.to_vec()),
            (
                "/definitions/actor/properties/occlusion/anyOf/1/properties",
                rendering::OCCLUSION_KEYS.to_vec(),
            ),
            ("/properties/packs/additionalProperties/properties", packs::KEYS.to_vec()),
            ("/definitions/actor/properties/attach/items/properties", rigs::ATTACHMENT_KEYS.to_vec()),
            ("/definitions/simulation/properties", crate::frames::effect::Pacing::KEYS.to_vec()),
            ("/definitions/action/properties", actions::keys()),
            ("/definitions/layer/properties", effects::LAYER_KEYS.to_vec()),
            ("/definitions/layer/properties/blend/enum", names::<Blend>()),
            ("/definitions/clip/properties/blend/enum", names::<art::Additive>()),
            ("/definitions/credit/properties", credits::FIELDS.map(|(key, _)| key).to_vec()),
            (
                "/definitions/gate/anyOf/1/properties",
                crate::check::gate::Check::adjustable().map(|(name, _)| name).collect(),
            ),
            ("/properties/maps/items/enum", names::<MapChoice>()),
            ("/properties/formats/items/enum", names::<Format>()),
            ("/properties/exports/items/enum", names::<Export>()),
            ("/definitions/effect/examples", ids.iter().map(String::as_str).collect()),
        ] {
            let mut listed: Vec<&str> = match schema.pointer(pointer).unwrap() {
                Value::Object(members) => members.keys().map(String::as_str).collect(),
                list => list.as_array().unwrap().iter().filter_map(Value::as_str).collect(),
            };
            listed.sort_unstable();
            expected.sort_unstable();
            assert_eq!(listed, expected, "{pointer}");
        }
    }
}
