//! Matches the names that modellers give animations and bones to those that a recipe asks for.

use crate::frames::model::{bone_key, words};

/// The default actions of an actor that lists none, and whether each loops. It gets those that its model has.
pub(crate) const USUAL_ACTIONS: [(&str, bool); 5] =
    [("idle", true), ("walk", true), ("attack", false), ("hit", false), ("death", false)];

/// Each row is an action's name, followed by its synonyms from best to worst.
const ACTIONS: [&[&str]; 7] = [
    &["idle", "stand", "standing", "breathing", "survey", "hover"],
    &["walk", "walking", "run", "running", "move", "jog", "flying", "fly", "swim"],
    &["run", "running", "sprint", "gallop", "jog", "walk", "walking"],
    &[
        "attack",
        "attacking",
        "melee",
        "slash",
        "weapon",
        "punch",
        "bite",
        "headbutt",
        "shoot",
        "shooting",
        "kick",
    ],
    &["hit", "hurt", "damage", "damaged", "impact", "react", "hitreact", "hitrecieve", "gethit"],
    &["death", "die", "dying", "dead"],
    &["cast", "spellcast", "spell", "spellcasting"],
];
/// Words that mark an animation as a different action: `Block_Attack` is not an attack, nor `Jump_Idle` an idle.
const OTHER_ACTIONS: [&str; 11] =
    ["idle", "block", "pose", "jump", "back", "backwards", "strafe", "sit", "lie", "crouch", "wheelchair"];

/// Words for a bone that can hold a weapon, best first. A rig with no hand uses its middle finger or its arm.
const HANDS: [&str; 7] = ["handslot", "weapon", "hand", "palm", "wrist", "middle", "arm"];
/// Words that mark an inverse kinematics (IK) control, which is not part of the body.
const OTHER_BONES: [&str; 3] = ["ik", "pole", "target"];

/// The index of the best name that contains a `wanted` word and that `fits` accepts. A word earlier in `wanted` wins,
/// and then the name with fewer words.
fn best(names: &[&str], wanted: &[&str], fits: impl Fn(&[String]) -> bool) -> Option<usize> {
    let rank = |(number, name): (usize, &&str)| {
        let words = words(name);
        let rank = wanted.iter().position(|wanted| words.iter().any(|word| word == wanted))?;
        fits(&words).then_some((rank, words.len(), words, number))
    };
    names.iter().enumerate().filter_map(rank).min().map(|(.., number)| number)
}

fn same_words(names: &[&str], wanted: &str) -> Option<usize> {
    names.iter().position(|name| words(name) == words(wanted))
}

/// The index of the animation that best matches an action, by the same words or else by a synonym.
pub(crate) fn like_action(animations: &[&str], action: &str) -> Option<usize> {
    let action_word = action.to_lowercase();
    let own = [action_word.as_str()];
    let wanted = ACTIONS.into_iter().find(|words| words[0] == action_word).unwrap_or(&own);
    let is_other = |word: &String| OTHER_ACTIONS.contains(&word.as_str()) && !wanted.contains(&word.as_str());
    same_words(animations, action).or_else(|| best(animations, wanted, |words| !words.iter().any(is_other)))
}

/// The index of the node with the same words as `bone`. For a hand, it falls back to the most hand-like node on the
/// same side of the body.
pub(crate) fn like_bone(nodes: &[&str], bone: &str) -> Option<usize> {
    let side = |words: &[String]| {
        [["l", "left"], ["r", "right"]]
            .iter()
            .position(|side| words.iter().any(|word| side.contains(&word.as_str())))
    };
    let own = words(bone);
    let is_hand = own.iter().any(|word| HANDS.contains(&word.as_str()));
    let fits = |words: &[String]| {
        side(words) == side(&own) && !words.iter().any(|word| OTHER_BONES.contains(&word.as_str()))
    };
    let (key, same) = (bone_key(bone), same_words(nodes, bone));
    same.or_else(|| nodes.iter().position(|node| bone_key(node) == key))
        .or_else(|| best(nodes, &HANDS, fits).filter(|_| is_hand))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn common_names_are_matched() {
        let names = [
            "Block_Attack",
            "Jump_Idle",
            "Flying_Idle",
            "Fast_Flying",
            "1H_Melee_Attack",
            "Rig|HitReact",
            "Death_Pose",
            "die02",
        ];
        assert_eq!(USUAL_ACTIONS.map(|(action, _)| like_action(&names, action)), [2, 3, 4, 5, 7].map(Some));
        assert_eq!(like_action(&names, "dance"), None);

        let bones = ["handIK.r", "mixamorig:RightHandThumb1", "mixamorig:RightHand", "arm-left", "Head"];
        assert_eq!(
            ["handslot.r", "hand_l", "head", "tail"].map(|bone| like_bone(&bones, bone)),
            [Some(2), Some(3), Some(4), None]
        );
    }
}
