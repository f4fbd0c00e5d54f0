//! What a game is told of an actor's frames: its `events`, and where its `bones` are.

use glam::Vec3;
use serde_json::Value;

use super::json::{Located, Reader};
use super::resolver::Resolver;
use super::rigs::{Bodies, vector};
use crate::base::code::Code;
use crate::base::limits::CLIP_FRAMES;
use crate::base::problem::{Problem, count};
use crate::base::values::{one_or_more, string, whole};
use crate::frames::actor::{Attachment, Marker};
use crate::frames::source::{Event, Events};

pub(super) const BONE_KEYS: &[&str] = &["bone", "name", "offset"];
/// Each is written for every frame.
const MAX_BONES: usize = 256;
const MAX_EVENTS: usize = CLIP_FRAMES as usize;

impl<'a> Reader<'a> {
    /// `frames` is how many the clip has.
    pub(super) fn events(&mut self, events: Option<&Located<'a>>, frames: u32) -> Events {
        let frame = |value: &Value| match whole(value, 0..=u32::MAX)? {
            frame if frame < frames => Ok(frame),
            frame => {
                let message = format!(
                    "there is no frame {frame}, as the action has {}",
                    count(frames as usize, "frame")
                );
                Err(Problem::new(Code::OutOfRange, message).with_hint("frames are numbered from 0"))
            }
        };
        let (members, mut all) = (events.map(|events| self.members(events)).unwrap_or_default(), Vec::new());
        for member in members.iter().filter(|member| !member.is_ignored()) {
            let numbers = self.read(Some(member), |value| one_or_more(value, frame)).unwrap_or_default();
            if all.len() + numbers.len() > MAX_EVENTS {
                let problem =
                    Problem::new(Code::Limit, format!("the events are over the limit of {MAX_EVENTS}"));
                self.report(member, problem.with_hint("use fewer"));
                break;
            }
            all.extend(numbers.into_iter().map(|frame| Event { name: member.key.to_owned(), frame }));
        }
        Events(all)
    }
}

impl<'a> Resolver<'_, 'a> {
    pub(super) fn markers(
        &mut self,
        list: Option<&Located<'a>>,
        bodies: &mut Bodies,
        attached: &[Attachment],
    ) -> Vec<Marker> {
        let (items, mut markers) =
            (list.map(|list| self.reader.items(list)).unwrap_or_default(), Vec::<Marker>::new());
        if let Some(extra) = items.get(MAX_BONES) {
            let problem = Problem::new(Code::Limit, format!("the bones are over the limit of {MAX_BONES}"));
            self.reader.report(extra, problem.with_hint("list only those that the game needs"));
        }
        for item in items.iter().take(MAX_BONES) {
            let Some(marker) = self.marker(item, bodies, attached) else { continue };
            if markers.iter().any(|other| other.name == marker.name) {
                let problem =
                    Problem::new(Code::RepeatedKey, format!("`{}` is in `bones` twice", marker.name));
                self.reader.report(item, problem.with_hint("give one of them a `name`"));
            }
            markers.push(marker);
        }
        markers
    }

    /// A bone's name, or an object with one.
    fn marker(&mut self, item: &Located<'a>, bodies: &mut Bodies, attached: &[Attachment]) -> Option<Marker> {
        let fields = self.reader.fields(Some(item).filter(|item| item.is_object()), BONE_KEYS);
        let missing = Problem::new(Code::MissingKey, "the item has no `bone`")
            .with_hint(r#"write `{ "name": "tip", "bone": "hand.r", "offset": [0, 1, 0] }`"#);
        let node =
            if item.is_object() { self.reader.check(item, fields.get("bone").ok_or(missing))? } else { item };
        let [bone, name] = [Some(node), fields.get("name")]
            .map(|node| self.reader.read(node, |name| string(name).map(str::to_owned)));
        let offset: Vec3 =
            self.reader.read(fields.get("offset"), |value| vector(value, 1e6)).unwrap_or_default();
        let (bone, name) = (bone.clone()?, name.or(bone)?);

        // An attachment is at rest, so one of its nodes is a fixed point on the bone that holds it.
        let in_attachment = attached.iter().filter(|_| !bodies.have_node(&bone)).find_map(|held| {
            let own = held.model.node_names().iter().position(|own| *own == bone)?;
            Some((held.bone, held.placement * held.model.pose(None).nodes[own]))
        });
        let (bone, place) = match in_attachment {
            Some(found) => found,
            None => self.reader.check(node, bodies.bone(&bone))??,
        };
        Some(Marker { name, bone, offset: place.transform_point3(offset) })
    }
}
