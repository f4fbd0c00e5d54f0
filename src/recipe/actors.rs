//! Turns an actor into clips: one for each action in each direction, all rendered at the same scale.

use std::sync::Arc;

use glam::{Affine3A, Vec2};
use serde_json::Value;

use super::actions::{self, Action, SETTINGS, entry_named};
use super::json::{Fields, Located};
use super::likeness::ActorEntry;
use super::resolver::Resolver;
use super::rigs::{Performer, models_at};
use crate::base::code::Code;
use crate::base::limits::CLIP_FRAMES;
use crate::base::problem::Problem;
use crate::base::settings::{Given, Settings, seed_from_name};
use crate::base::values::{boolean, number, quoted, whole};
use crate::files::inputs::name_of;
use crate::frames::actor::{Direction, Motion, Role, Room, Shadow, ShadowPlace, Shot, USUAL_ACTIONS, fit};
use crate::frames::source::{Clip, Source, unused_override};

const KEYS: &[&str] = &[
    "like",
    "model",
    "animations",
    "hide",
    "attach",
    "directions",
    "elevation",
    "turnDeg",
    "pixelsPerUnit",
    "inPlace",
    "shadow",
    "occlusion",
    "bones",
    "actions",
    "filters",
    "credit",
    "gate",
];
const USUAL_DIRECTIONS: u32 = 8;

pub(super) fn keys() -> Vec<&'static str> {
    [KEYS, SETTINGS].concat()
}

fn direction_count(value: &Value) -> Result<u32, Problem> {
    whole(value, 1..=16).ok().filter(|count| Direction::COUNTS.contains(count)).ok_or_else(|| {
        Problem::new(Code::BadValue, format!("{} is not a count of directions", quoted(value)))
            .with_hint("use 1, 4, 8 or 16")
    })
}

fn role(actor: &Located, action: &str, direction: Direction) -> Role {
    Role { actor: actor.key.to_owned(), action: action.to_owned(), direction: direction.name().to_owned() }
}

/// The names that an actor's clips may have, worked out without loading its model.
pub(super) fn possible_clips(ActorEntry { node, fields, .. }: &ActorEntry) -> Vec<String> {
    let lists = Vec::from_iter(fields.all("actions").map(Located::value));
    let mut actions = Vec::from_iter(
        lists.iter().filter_map(Value::as_object).flat_map(|list| list.keys().map(String::as_str)),
    );
    actions.extend(USUAL_ACTIONS.iter().filter(|_| lists.is_empty()).map(|(name, _)| name));
    let count = fields.get("directions").and_then(|count| direction_count(&count.value()).ok());
    let directions = || Direction::all(count.unwrap_or(USUAL_DIRECTIONS));
    actions
        .into_iter()
        .flat_map(|action| directions().map(move |direction| role(node, action, direction).clip_name()))
        .collect()
}

/// Takes a shadow that is to be a clip of its own out of the body's clip. It belongs to the actor `NAME_shadow`.
fn split_off_shadow(body: &mut Clip) -> Option<Clip> {
    let (Source::Model(shot), role) = (&mut body.source, body.role.as_ref()?) else { return None };
    let shadow = Some(shot.shadow.take_if(|shadow| shadow.place == ShadowPlace::Alone)?);
    let source = Source::Model(Shot { motion: Arc::clone(&shot.motion), shadow, occlusion: None, ..*shot });
    let role = Role { actor: format!("{}_shadow", role.actor), ..role.clone() };
    Some(Clip {
        role: Some(role.clone()),
        ..Clip::new(&role.clip_name(), body.origin.clone(), source, body.settings)
    })
}

/// One posed action, before the actor's scale is known.
struct Posing {
    motion: Arc<Motion>,
    settings: Settings,
    shadow: Option<Shadow>,
    room: Room,
}

/// What all of an actor's actions share.
struct Actor<'n, 'a> {
    node: &'n Located<'a>,
    fields: &'n Fields<'a>,
    given: Given,
    directions: Vec<Direction>,
    /// The view transform for each of `directions`.
    views: Vec<Affine3A>,
    pixels_per_unit: Option<f32>,
    is_in_place: bool,
}

impl<'a> Resolver<'_, 'a> {
    pub(super) fn actor(&mut self, entry @ ActorEntry { node, .. }: &ActorEntry<'a>) -> Option<Vec<Clip>> {
        let actor = self.shared(entry);
        let (mut performer, listed) = (self.performer(node, actor.fields), actor.fields.get("actions"));
        let actions = match (listed, &performer) {
            (None, Some(performer)) => actions::usual(node, performer, actor.given.or(self.inherited)),
            _ => {
                let merged = self.reader.merged_actions(actor.fields, &actions::keys());
                merged.into_iter().map(|(node, fields)| self.action(node, fields)).collect()
            }
        };
        let mut waivers = self.reader.waivers(actor.fields.get("gate"));
        let is_overridden = performer.as_ref().is_some_and(|own| own.bodies.override_file.is_some());
        // A model override replaces the drawn actions too.
        let is_posed = |action: &&Action| is_overridden || action.fields.get("images").is_none();
        let posed = Vec::from_iter(actions.iter().filter(is_posed));
        let needs_model =
            ["hide", "attach", "animations", "bones"].iter().any(|key| actor.fields.get(key).is_some())
                || !posed.is_empty()
                || listed.is_none();
        let lack = if needs_model && performer.is_none() && actor.fields.get("model").is_none() {
            Some(("`model`", "name a GLB or glTF file, or give each action `images`"))
        } else {
            listed
                .filter(|list| list.is_object() && actions.is_empty())
                .map(|_| ("actions", "add one, or remove `actions`"))
        };
        if let Some((what, hint)) = lack.filter(|_| node.is_object()) {
            self.reader.report(
                node,
                Problem::new(Code::MissingKey, format!("`{}` has no {what}", node.key)).with_hint(hint),
            );
        }

        let mut rendered =
            performer.as_mut().and_then(|own| self.posed(&actor, &posed, own)).into_iter().flatten();
        self.drawn_overrides(&actor, &actions);
        let (mut clips, mut shadows, shared_waivers) = (Vec::new(), Vec::new(), waivers.len());
        let seed = seed_from_name(node.key);
        let shared_filters = self.filters(actor.fields.get("filters"), seed);
        for action in &actions {
            let mut made = if is_posed(&action) {
                rendered.next()
            } else {
                self.drawn(action, actor.given, &actor.directions)
            };
            waivers.splice(shared_waivers.., action.waivers.iter().copied());
            let filters = match action.fields.get("filters") {
                Some(own) => self.filters(Some(own), seed),
                None => shared_filters.clone(),
            };
            made.iter_mut().flatten().for_each(|clip| clip.filters.clone_from(&filters));
            self.reader.check(&action.node, made.iter().flatten().try_for_each(|clip| self.check_fit(clip)));
            for (clip, &direction) in made.into_iter().flatten().zip(&actor.directions) {
                let role = role(node, action.name, direction);
                // The settings for an override of this clip. It keeps the clip's pivot, but not the actor's frame size.
                let own = Given {
                    pivot: Some(clip.settings.pivot),
                    ..action.own.or(Given { frame: None, ..actor.given })
                };
                self.waivers.insert(role.clip_name(), waivers.clone());
                // The numbers are those of the recipe's own model, where an override may stand still.
                let frames = clip.settings.frames;
                let meant = if is_overridden && frames == 1 { CLIP_FRAMES } else { frames };
                let events = self.reader.events(action.fields.get("events"), meant).stretched(meant, frames);
                let mut clip = Clip { name: role.clip_name(), role: Some(role), events, ..clip };
                shadows.extend(
                    split_off_shadow(&mut clip)
                        .inspect(|own| _ = self.waivers.insert(own.name.clone(), waivers.clone())),
                );
                clips.push(self.overridden(clip, own, action.treatment));
            }
        }
        clips.append(&mut shadows);
        Some(clips)
    }

    /// Reads the actor's own keys, which apply to all of its actions.
    fn shared<'n>(&mut self, ActorEntry { node, fields, .. }: &'n ActorEntry<'a>) -> Actor<'n, 'a> {
        if let Some(credit) = fields.get("credit") {
            self.credits.read(self.reader, node.key, credit);
        }
        let count = self.reader.read(fields.get("directions"), direction_count).unwrap_or(USUAL_DIRECTIONS);
        let elevation =
            self.reader.read(fields.get("elevation"), |value| number(value, -90.0..=90.0)).unwrap_or(30.0);
        let turn =
            self.reader.read(fields.get("turnDeg"), |value| number(value, -360.0..=360.0)).unwrap_or(0.0);
        Actor {
            node,
            given: self.reader.settings(fields),
            directions: Direction::all(count).collect(),
            views: Direction::all(count).map(|direction| direction.view(elevation, turn)).collect(),
            pixels_per_unit: self
                .reader
                .read(fields.get("pixelsPerUnit"), |value| Ok(number(value, 1e-4..=1e6)? as f32)),
            is_in_place: self.reader.read(fields.get("inPlace"), boolean).unwrap_or(false),
            fields,
        }
    }

    /// Chooses the scale and the pivots, and returns each posed action's clips, one per direction. The caller names
    /// them.
    fn posed(
        &mut self,
        actor: &Actor<'_, 'a>,
        actions: &[&Action<'a>],
        performer: &mut Performer,
    ) -> Option<Vec<Vec<Clip>>> {
        let motions = Vec::from_iter(
            actions.iter().map(|action| self.motion(action, actor.given, actor.is_in_place, performer)),
        );
        let motions: Vec<_> = motions.into_iter().collect::<Option<_>>().filter(|_| !actions.is_empty())?;
        let bodies = &performer.bodies;
        if let Some(file) = bodies.override_file.as_ref().filter(|_| !bodies.gaps.is_empty()) {
            let message = format!("`{}` is used, but has {}", name_of(file), bodies.gaps.join(", "));
            let hint =
                "it idles for such an action, and holds nothing on such a bone; name its own in the recipe";
            self.reader.report(
                actor.node,
                Problem::new(Code::PartialOverride, message).in_file(file).with_hint(hint),
            );
        }
        let frames = motions.iter().map(|(_, settings)| settings.frames as usize * actor.views.len()).sum();
        self.check_frames(actor.node, frames)?;

        let height = performer.rig.body.size().y;
        let occlusion = self.reader.occlusion(actor.fields.get("occlusion"), height);
        let shared_shadow = self.reader.shadow(actor.fields.get("shadow"), height);
        let posing = |(action, (motion, settings)): (&&Action<'a>, (Arc<Motion>, Settings))| {
            let shadow = action
                .fields
                .get("shadow")
                .map_or(shared_shadow, |own| self.reader.shadow(Some(own), height));
            let room = Room {
                extent: motion.extent(&actor.views, shadow),
                frame: settings.frame,
                pivot: action.own.or(actor.given).or(self.inherited).pivot,
                glow: settings.glow.radius_in_pixels(settings.frame.height) as f32,
            };
            Posing { motion, settings, shadow, room }
        };
        let posings = Vec::from_iter(actions.iter().zip(motions).map(posing));
        let fit = fit(&Vec::from_iter(posings.iter().map(|posing| posing.room)));
        let pixels_per_unit = match actor.pixels_per_unit {
            // Scale an override to the height of the model that it replaces, or less if it would not fit.
            Some(asked) if bodies.override_file.is_some() && fit.roomy > 0.0 => {
                fit.roomy.min(asked / bodies.growth)
            }
            Some(asked) => {
                let message = format!("`{}` is cut off at {asked} pixels a unit", actor.node.key);
                let hint = format!("enlarge its `frame`; this one holds {:.2}", fit.roomy.max(0.0));
                let warning =
                    (asked > fit.tight).then(|| Problem::new(Code::CutOff, message).with_hint(hint));
                warning.into_iter().for_each(|warning| self.reader.report(actor.node, warning));
                asked / bodies.growth
            }
            None => self.reader.check(actor.node, usable(fit.roomy))?,
        };
        let clips = |(action, Posing { motion, settings, shadow, room }): (&&Action, Posing)| {
            let pivot = fit.pivot(&room, pixels_per_unit);
            let origin =
                Vec2::from([0, 1].map(|axis| (pivot[axis] * f64::from(room.frame.to_array()[axis])) as f32));
            let shot = |&view| {
                Source::Model(Shot {
                    motion: Arc::clone(&motion),
                    view,
                    pixels_per_unit,
                    origin,
                    shadow,
                    occlusion,
                })
            };
            let clip =
                |source| Clip::new("", action.node.origin.clone(), source, Settings { pivot, ..settings });
            actor.views.iter().map(shot).map(clip).collect()
        };
        Some(actions.iter().zip(posings).map(clips).collect())
    }

    /// Registers each `ACTOR/ACTION/DIRECTION` in the overrides as an override of that one clip. An override that is
    /// named after the clip itself takes priority.
    fn drawn_overrides(&mut self, actor: &Actor, actions: &[Action]) {
        let paths = self.overrides.remove(actor.node.key).unwrap_or_default();
        let has_model = paths.iter().any(|path| !models_at(path, self.inputs).is_empty());
        for folder in paths.into_iter().rev().filter(|path| path.is_dir()) {
            let (by_action, mut is_used) = (self.inputs.list(&folder).unwrap_or_default(), has_model);
            for action in actions {
                let entries = entry_named(&by_action, action.name).and_then(|own| self.inputs.list(own).ok());
                for &direction in &actor.directions {
                    let Some(path) =
                        entries.as_ref().and_then(|entries| entry_named(entries, direction.name()))
                    else {
                        continue;
                    };
                    let name = role(actor.node, action.name, direction).clip_name();
                    self.overrides.entry(name).or_default().insert(0, path.to_owned());
                    is_used = true;
                }
            }
            if !is_used {
                let cause =
                    Problem::new(Code::BadOverride, "it has no model, and no frames").in_file(&folder);
                let cause = cause.with_hint("put a GLB in it, or folders such as `walk/sw`");
                self.reader.report(actor.node, unused_override(actor.node.key, &cause));
            }
        }
    }
}

/// Checks that a fitted scale is finite and positive.
fn usable(fitted: f32) -> Result<f32, Problem> {
    match fitted {
        f32::INFINITY => {
            Err(Problem::new(Code::BadModel, "the actor has nothing to draw").with_hint("hide less of it"))
        }
        ..=0.0 => Err(Problem::new(
            Code::OutOfRange,
            "the pivot leaves no room in the frame for one side of the actor",
        )
        .with_hint("remove `pivot` so that it is fitted, enlarge `frame`, or set `pixelsPerUnit`")),
        _ => Ok(fitted),
    }
}
