//! Named moments of a clip, such as a hit or a footstep.

#[derive(Clone)]
pub(crate) struct Event {
    pub(crate) name: String,
    pub(crate) frame: u32,
}

#[derive(Clone, Default)]
pub(crate) struct Events(pub(crate) Vec<Event>);

impl Events {
    /// The names of those on one frame.
    pub(crate) fn on(&self, frame: u32) -> Vec<String> {
        self.0.iter().filter(|event| event.frame == frame).map(|event| event.name.clone()).collect()
    }

    /// As far through a clip of `new` frames as they are through one of `old`.
    pub(crate) fn stretched(&self, old: u32, new: u32) -> Events {
        Events(self.0.iter().map(|event| Event { frame: event.frame * new / old, ..event.clone() }).collect())
    }
}
