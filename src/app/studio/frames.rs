//! Frames for the page, by the steps that a bake takes.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Mutex;
use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::mpsc::Sender;

use super::chosen::{ChosenClip, atlas_of};
use super::drafts::Drafts;
use super::edit::Edit;
use super::project;
use super::reply::{Comparison, Reply, Viewing};
use super::turns::{Ticket, superseded};
use crate::atlas::StoredFrame;
use crate::bake::Baker;
use crate::base::code::Code;
use crate::base::maps::{Look, Map, MapChoice};
use crate::base::problem::{Problem, Result};
use crate::base::table::Named;
use crate::base::values::choice;
use crate::base::workers::lock;
use crate::compute::device::Device;
use crate::files::cache::Recent;
use crate::files::scratch::Scratch;
use crate::frames::passes::{Frame, Tracker};
use crate::frames::simulation::{Deliver, Snapshots};
use crate::frames::source::Clip;

/// In a reply that is not one of a stream, unless a single frame is larger.
const MAX_PIXELS: usize = 1 << 23;

#[derive(Deserialize)]
pub(super) struct Wanted {
    #[serde(default)]
    edits: Vec<Edit>,
    clip: String,
    first: u32,
    count: u32,
    #[serde(default)]
    pub(super) channel: String,
    #[serde(default)]
    pub(super) stream: bool,
    #[serde(default)]
    coarse: bool,
    target: Option<String>,
    /// Besides the atlas's.
    #[serde(default)]
    maps: Vec<Value>,
    #[serde(default)]
    astc: bool,
    codec: Option<Value>,
}

/// One request for frames, and where its replies go.
pub(super) struct Preview<'a> {
    pub(super) wanted: &'a Wanted,
    pub(super) ticket: &'a Ticket,
    pub(super) outlet: &'a Sender<Result<Vec<u8>>>,
}

impl Preview<'_> {
    /// Fails once the frames are no longer wanted.
    fn go_on(&self) -> Result<(), Problem> {
        if self.outlet.is_closed() { Err(superseded()) } else { self.ticket.check() }
    }

    /// It waits for a slow reader, but not past a newer request.
    fn send(&self, reply: Vec<u8>) -> Result<(), Problem> {
        while self.outlet.capacity() == 0 {
            self.go_on()?;
            std::thread::sleep(Duration::from_millis(2));
        }
        self.outlet.try_send(Ok(reply)).map_err(|_| superseded())
    }

    pub(super) fn run(&self, drafts: &Drafts, baker: &Baker, recent: &Recent) -> Result<()> {
        self.go_on()?;
        let Wanted { edits, clip: name, target, maps, codec, astc, coarse, .. } = self.wanted;
        let comparison = codec.as_ref().map(choice::<Comparison>).transpose()?;
        let more = maps.iter().map(choice::<MapChoice>).collect::<Result<Vec<_>, _>>()?;
        let more = BTreeSet::from_iter(more.into_iter().flat_map(MapChoice::maps));
        let chosen = ChosenClip::new(drafts, &drafts.draft(edits)?, name, target.is_some())?;
        let (own, atlas) = (chosen.clip_in(&chosen.recipe)?, atlas_of(&chosen.recipe, target.as_deref())?);
        let maps = Vec::from_iter(&more | &BTreeSet::from_iter(atlas.look.maps.iter().copied()));
        let (look, cache) = (&Look { maps, ..atlas.look.clone() }, baker.cache());
        let rendering = Rendering {
            preview: self,
            header: json!({
                "key": project::key(&chosen.recipe, own),
                "alpha": look.alpha.blending(),
                "maps": look.maps,
                "problems": chosen.problems,
            }),
            viewing: Viewing { atlas, look, comparison, is_astc: *astc },
            snapshots: Snapshots::new(&cache).for_preview(recent, *coarse),
            has_vectors: more.contains(&Map::Motion),
        };
        let mut clip = chosen.clip_in(atlas)?;
        while let Err(problem) = baker.devices.with(|device| rendering.render(device, clip)) {
            (clip, _) = self.go_on().and_then(|()| clip.fall_back(&problem).ok_or(problem))?;
        }
        Ok(())
    }
}

struct Rendering<'a> {
    preview: &'a Preview<'a>,
    /// What all its replies have in common.
    header: Value,
    viewing: Viewing<'a>,
    snapshots: Snapshots<'a>,
    /// If not, a motion map is left flat: its vectors take the whole clip, which a slider cannot wait for.
    has_vectors: bool,
}

impl Rendering<'_> {
    fn render(&self, device: &Device, clip: &Clip) -> Result<(), Problem> {
        let (Wanted { first, count, stream, .. }, look) = (self.preview.wanted, self.viewing.look);
        // A simulation is one batch, so its frames are counted before it starts.
        let most = if *stream { u32::MAX } else { MAX_PIXELS.div_ceil(clip.frame_size(0).area()) as u32 };
        let end = first.saturating_add(most.min(*count)).min(clip.settings.frames);
        let (frames, reply, header) =
            (end.min(*first)..end, Mutex::new(Reply::default()), Mutex::new(self.header.clone()));
        let flush = || {
            let mut header = lock(&header).clone();
            header["coarse"] = self.snapshots.is_coarse().into();
            header["simulatedSteps"] = self.snapshots.steps().into();
            self.preview.send(std::mem::take(&mut *lock(&reply)).with_header(header))
        };
        let deliver = |first: u32, frames: Vec<Frame>| {
            self.preview.go_on()?;
            for (index, frame) in (first..).zip(&frames) {
                if let Some(tracking) = frame.tracking {
                    let header = &mut *lock(&header);
                    header["motionScale"] = tracking.scale.into();
                    header["motionFlip"] = clip.settings.motion_flip.name().into();
                }
                self.viewing.add(device, clip, (index, frame), &mut lock(&reply))?;
                self.preview.go_on()?;
            }
            if *stream && !frames.is_empty() { flush() } else { Ok(()) }
        };
        if self.has_vectors {
            self.with_vectors(device, clip, frames.clone(), &deliver)?;
        } else {
            let has_room = || *stream || lock(&reply).planes.len() < 4 * look.maps.len() * MAX_PIXELS;
            for batch in clip.batches_of(frames.clone()).take_while(|_| has_room()) {
                self.preview.go_on()?;
                batch.make(device, &self.snapshots, look, &deliver)?;
            }
        }
        if !stream || frames.is_empty() { flush() } else { Ok(()) }
    }

    /// Makes the whole clip, and then delivers some of its frames with their motion maps.
    fn with_vectors(
        &self,
        device: &Device,
        clip: &Clip,
        frames: Range<u32>,
        deliver: &Deliver,
    ) -> Result<(), Problem> {
        let (look, size) = (self.viewing.look, clip.frame_size(0));
        if (1..clip.settings.frames).any(|frame| clip.frame_size(frame) != size) {
            let message = format!("the frames of `{}` differ in size, so they have no motion map", clip.name);
            let hint = "add \"motion\" to the recipe's `maps`, which gives them one size";
            return Err(Problem::new(Code::ConflictingKeys, message).with_hint(hint));
        }
        let (scratch, stored) = (Scratch::temporary()?, Mutex::new(Vec::new()));
        let store = |_, frames: Vec<Frame>| {
            self.preview.go_on()?;
            frames
                .iter()
                .try_for_each(|frame| StoredFrame::new(frame, &scratch).map(|own| lock(&stored).push(own)))
        };
        clip.batches().try_for_each(|batch| batch.make(device, &self.snapshots, look, &store))?;
        let stored = std::mem::take(&mut *lock(&stored));
        let read = |number: u32| self.preview.go_on().and_then(|()| stored[number as usize].read(&scratch));
        let tracker = Tracker::new(device, &scratch, (&clip.settings, look), size, read)?;
        frames.into_iter().try_for_each(|number| {
            let mut frame = read(number)?;
            tracker.complete(number, &mut frame)?;
            deliver(number, vec![frame])
        })
    }
}
