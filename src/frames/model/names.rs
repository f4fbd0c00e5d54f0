//! The names of nodes and animations, and what is left of one without each tool's way of spelling it.

/// What exporters put in front of every bone of a rig.
const RIG_PREFIXES: [&str; 10] =
    ["mixamorig", "mixamo", "armature", "rig", "bip", "def", "cc", "base", "j", "b"];

pub(super) fn node_name(node: &gltf::Node) -> String {
    node.name().map_or_else(|| format!("node_{}", node.index()), str::to_owned)
}

pub(super) fn animation_name(animation: &gltf::Animation) -> String {
    let name = animation.name().filter(|name| !name.is_empty());
    name.map_or_else(|| format!("animation_{}", animation.index()), str::to_owned)
}

/// Splits a name into lower-case words, without any prefix up to `|` or `:`.
/// `Armature|HitReact_01` gives hit, react and 01.
pub(crate) fn words(name: &str) -> Vec<String> {
    let letters = Vec::from_iter(name.rsplit(['|', ':']).next().unwrap_or(name).chars());
    let is_one_word = |a: &char, b: &char| {
        (a.is_alphabetic() && b.is_alphabetic() && !(a.is_lowercase() && b.is_uppercase()))
            || (a.is_numeric() && b.is_numeric())
    };
    letters
        .chunk_by(is_one_word)
        .filter(|word| word[0].is_alphanumeric())
        .map(|word| String::from_iter(word).to_lowercase())
        .collect()
}

/// Equal for one bone in two rigs: `mixamorig:LeftUpLeg`, `mixamorig1_LeftUpLeg` and `up_leg.L` all give `upleg left`.
pub(crate) fn bone_key(name: &str) -> String {
    let words = words(name);
    let is_number = |word: &str| word.starts_with(char::is_numeric);
    let is_prefix =
        |&(at, word): &(usize, &String)| RIG_PREFIXES.contains(&word.as_str()) || (at > 0 && is_number(word));
    let prefixes = words.iter().enumerate().take_while(is_prefix).count();
    let (mut key, mut side) = (String::new(), "");
    // A name that is nothing but a prefix keeps it.
    for word in &words[if prefixes < words.len() { prefixes } else { 0 }..] {
        match word.as_str() {
            "l" | "left" => side = " left",
            "r" | "right" => side = " right",
            number if is_number(number) => key.extend(["#", number.trim_start_matches('0')]),
            other => key.push_str(other),
        }
    }
    if words.is_empty() { name.to_owned() } else { key + side }
}

#[cfg(test)]
mod tests {
    use super::bone_key;

    #[test]
    fn a_bone_has_one_key_in_every_spelling() {
        let bones = [
            &[
                "mixamorig:LeftUpLeg",
                "mixamorig1_LeftUpLeg",
                "mixamorigLeftUpLeg",
                "up_leg.L",
                "Bip01 L UpLeg",
            ][..],
            &["RightUpLeg", "Armature|DEF-upleg.R"],
            &["Spine1", "spine.001", "CC_Base_Spine01"],
            &["Spine"],
            &["Spine11"],
            &["spine_1_1"],
            &["Bip01"],
            &["Bip02"],
        ];
        let keys = bones.map(|names| bone_key(names[0]));
        for (names, key) in bones.iter().zip(&keys) {
            assert!(names.iter().all(|name| bone_key(name) == *key), "{names:?}");
            assert_eq!(keys.iter().filter(|other| *other == key).count(), 1, "{names:?}");
        }
    }
}
