//! Reads an actor's actions. An action is either posed (rendered from one of the model's animations) or drawn (images
//! that an artist made for each direction).

use std::path::Path;
use std::sync::Arc;

use serde_json::Value;

use super::art;
use super::art::Treatment;
use super::json::{Fields, Located};
use super::resolver::Resolver;
use super::rigs::{Performer, unknown};
use crate::base::code::Code;
use crate::base::problem::Problem;
use crate::base::settings::{Given, Settings};
use crate::base::values::{boolean, expected, number, pair};
use crate::check::gate::Waiver;
use crate::files::names::{folded, stem_of};
use crate::frames::actor::{Direction, Motion, USUAL_ACTIONS, like_action};
use crate::frames::source::Clip;

/// The clip settings that an actor or an action may give.
pub(super) const SETTINGS: &[&str] = &[
    "frame",
    "pivot",
    "frames",
    "fps",
    "loop",
    "samples",
    "depth",
    "normalY",
    "glow",
    "tone",
    "exposure",
    "motionFlip",
    "columns",
];
const POSED_KEYS: &[&str] = &["animation", "span", "inPlace", "shadow"];

fn drawn_keys() -> Vec<&'static str> {
    [&["images", "mirror"], art::IMAGES_KEYS, art::IMPORT_KEYS].concat()
}

pub(super) fn keys() -> Vec<&'static str> {
    [POSED_KEYS, &drawn_keys(), SETTINGS, &["events", "filters", "gate"]].concat()
}

pub(super) struct Action<'a> {
    pub(super) name: &'a str,
    /// Where problems are reported. For a default action, this is the actor's node with an empty key.
    pub(super) node: Located<'a>,
    pub(super) fields: Fields<'a>,
    /// The clip settings that the action itself gives.
    pub(super) own: Given,
    pub(super) treatment: Treatment,
    pub(super) waivers: Vec<Waiver>,
}

/// The first of a folder's entries whose stem is `name`, in any case or Unicode form.
pub(super) fn entry_named<'p>(entries: &'p [std::path::PathBuf], name: &str) -> Option<&'p Path> {
    let is_it = |path: &&Path| folded(&stem_of(path)) == folded(name);
    entries.iter().map(AsRef::as_ref).find(is_it)
}

impl<'a> Resolver<'_, 'a> {
    pub(super) fn action(&mut self, node: Located<'a>, fields: Fields<'a>) -> Action<'a> {
        let is_drawn = fields.get("images").is_some();
        for stray in
            if is_drawn { POSED_KEYS.to_vec() } else { drawn_keys() }.iter().filter_map(|key| fields.get(key))
        {
            let message =
                format!("`{}` {} with `images`", stray.key, if is_drawn { "does not go" } else { "goes" });
            self.reader.report(stray, Problem::new(Code::ConflictingKeys, message).with_hint("remove it"));
        }
        let (own, waivers) = (self.reader.settings(&fields), self.reader.waivers(fields.get("gate")));
        Action { name: node.key, node, own, treatment: self.treatment(&fields), waivers, fields }
    }

    /// A posed action's motion and settings. The pivot in the settings is not final, as it may be fitted later.
    pub(super) fn motion(
        &mut self,
        action: &Action,
        actor: Given,
        is_in_place: bool,
        performer: &mut Performer,
    ) -> Option<(Arc<Motion>, Settings)> {
        let take = self.pick_take(action.name, &action.node, action.fields.get("animation"), performer)?;
        let (take, is_overridden) =
            (take.map(|number| performer.takes.get(number)), performer.bodies.override_file.is_some());
        let keyed = take.as_ref().map(|take| take.animation().keyed);
        let span = keyed.map_or([0.0; 2], |keyed| self.span(action, keyed, is_overridden));
        let seconds = f64::from(span[1] - span[0]);
        let mut given = action.own.or(actor).or(self.inherited);
        // A still pose defaults to one frame. An animation defaults to the frame rate that keeps its own speed.
        if seconds == 0.0 {
            given.frames = action.own.frames.filter(|_| !is_overridden).or(Some(1));
        } else {
            let natural = f64::from(given.or_defaults().frames) / seconds;
            given.fps.get_or_insert(((natural * 1e3).round() / 1e3).clamp(0.001, 10_000.0));
        }
        let settings = Settings { tile: false, shutter: 0.0, ..given.or_defaults() };
        let is_in_place = self.reader.read(action.fields.get("inPlace"), boolean).unwrap_or(is_in_place);
        let motion = Motion::new(&performer.rig, take, span, &settings, is_in_place);
        if let Some([first, _]) =
            keyed.filter(|&[first, _]| action.fields.get("span").is_none() && motion.waits_for(first))
        {
            let message =
                format!("`{}` stands still for {first:.3} s, until its animation's first key", action.name);
            let note = Problem::new(Code::LateFirstKey, message);
            self.reader
                .report(&action.node, note.with_hint(r#"to start there, give the action `"span": "keys"`"#));
        }
        Some((Arc::new(motion), settings))
    }

    /// Picks the animation for an action: the one that its `animation` `node` names, or else one with a similar name.
    ///
    /// Returns `Some(Some(index))` for a take, `Some(None)` for the rest pose, and `None` after reporting an
    /// error.
    fn pick_take(
        &mut self,
        name: &str,
        action: &Located,
        node: Option<&Located>,
        performer: &mut Performer,
    ) -> Option<Option<usize>> {
        let (names, bodies) = (performer.takes.names(), &mut performer.bodies);
        let named = |value: &Value| match value {
            Value::Bool(false) => Ok(None),
            Value::String(asked) => names
                .iter()
                .position(|own| own == asked)
                .map(Some)
                .ok_or_else(|| unknown("animation", asked, &names)),
            Value::Number(number) if bodies.override_file.is_none() => {
                (number.as_u64().map(|number| number as usize))
                    .filter(|&number| number < names.len())
                    .map(Some)
                    .ok_or_else(|| unknown("animation", &number.to_string(), &names))
            }
            _ => Err(expected("an animation's name or number, or false for the rest pose", value)),
        };
        let (asked, alike) = (node.map(|node| named(&node.value())), like_action(&names, name));
        match asked {
            Some(Ok(found)) => return Some(found),
            Some(Err(problem)) if bodies.override_file.is_none() => {
                return self.reader.check(node?, Err(problem));
            }
            _ if alike.is_some() => return Some(alike),
            _ => {}
        }
        if bodies.override_file.is_some() {
            bodies.gaps.push(format!("no animation like `{name}`"));
            return Some(like_action(&names, "idle"));
        }
        let is_meant_to_move = USUAL_ACTIONS[1..].iter().any(|(usual, _)| *usual == name);
        // No warning for a default action, which takes the first animation if there is one. Nor for a model with no
        // animations, unless the action is a walk, attack, hit or death.
        if action.key != name || (names.is_empty() && !is_meant_to_move) {
            return Some((!names.is_empty()).then_some(0));
        }
        let lack = unknown("animation like", name, &names);
        let hint = format!("set `animation`, which may be false; {}", lack.hint().unwrap_or_default());
        let warning = Problem::new(Code::NoAnimation, format!("{}, so it is at rest", lack.message()));
        self.reader.report(action, warning.with_hint(hint));
        Some(None)
    }

    /// The part of its animation that an action takes, in seconds. `keyed` is from the first key to the last.
    fn span(&mut self, action: &Action, keyed @ [first, last]: [f32; 2], is_overridden: bool) -> [f32; 2] {
        // An animation starts at 0, but one that holds a pose has no length.
        let whole = if first == last { keyed } else { [0.0, last] };
        let read = |value: &Value| match value {
            Value::String(word) if word == "keys" => Ok(keyed),
            Value::Array(_) => match pair(value, |part| Ok(number(part, 0.0..=1e6)? as f32))? {
                // The seconds were meant for the recipe's own model.
                _ if is_overridden => Ok(whole),
                [start, end] if start <= end && start <= last => Ok([start, end]),
                _ => Err(Problem::new(
                    Code::OutOfRange,
                    format!("{value} is no part of an animation that ends at {last} s"),
                )
                .with_hint("write the start and then the end, in seconds")),
            },
            _ => Err(expected(r#"[start, end] in seconds, or "keys""#, value)),
        };
        self.reader.read(action.fields.get("span"), read).unwrap_or(whole)
    }

    /// Loads a drawn action: one clip for each direction. The caller names the clips.
    pub(super) fn drawn(
        &mut self,
        action: &Action,
        actor: Given,
        directions: &[Direction],
    ) -> Option<Vec<Clip>> {
        let images = action.fields.get("images")?;
        let folder = self.locate(images)?;
        let excerpt = self.excerpt(&action.fields);
        let may_mirror = self.reader.read(action.fields.get("mirror"), boolean).unwrap_or(false);
        let (entries, mut problems) = (self.reader.check(images, self.inputs.list(&folder))?, Vec::new());
        let mut draw = |direction: Direction| {
            let own = entry_named(&entries, direction.name());
            let Some(path) =
                own.or_else(|| entry_named(&entries, direction.mirrored().name()).filter(|_| may_mirror))
            else {
                let message =
                    format!("`{}` has no frames for the direction `{}`", folder.display(), direction.name());
                let hint = "add a folder of that name, lower `directions`, or set `mirror` and draw one side";
                problems.push(Problem::new(Code::MissingFile, message).with_hint(hint));
                return None;
            };
            let (art, origin) =
                (self.opener.images(path, &excerpt, &mut problems)?, action.node.origin.clone());
            // The actor's `frame` and `frames` apply only to rendered actions, so its settings are passed as inherited
            // ones, which do not resize or shorten art.
            let inherited = Given { tile: Some(false), ..actor.or(self.inherited) };
            let mut clip = art::clip("", origin, art, action.treatment, action.own, inherited)
                .map_err(|problem| problems.push(problem))
                .ok()?;
            if own.is_none() {
                clip.mirror();
            }
            Some(clip)
        };
        let clips = Vec::from_iter(directions.iter().map(|&direction| draw(direction)));
        problems.into_iter().for_each(|problem| self.reader.report(images, problem));
        clips.into_iter().collect()
    }
}

/// The default actions, for an actor that lists none: those of `USUAL_ACTIONS` that its model or the override has, or
/// else just an idle.
pub(super) fn usual<'a>(actor: &Located<'a>, performer: &Performer, given: Given) -> Vec<Action<'a>> {
    let mut found = USUAL_ACTIONS.to_vec();
    found.retain(|(name, _)| {
        [performer.bodies.own.animation_names(), performer.takes.names()]
            .iter()
            .any(|names| like_action(names, name).is_some())
    });
    // The fallback idle plays an unrecognised animation, if any, so it is not assumed to loop.
    found.extend(found.is_empty().then_some(("idle", false)));
    let action = |(name, looping)| Action {
        name,
        node: Located { key: "", ..actor.clone() },
        fields: Fields::default(),
        own: Given { looping: given.looping.or(Some(looping)), ..Given::default() },
        treatment: Treatment::default(),
        waivers: Vec::new(),
    };
    found.into_iter().map(action).collect()
}
