//! The actor, action and direction that a clip shows.

use serde::{Deserialize, Serialize};

/// What an actor's clip shows.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Role {
    pub(crate) actor: String,
    pub(crate) action: String,
    pub(crate) direction: String,
}

impl Role {
    pub(crate) fn clip_name(&self) -> String {
        format!("{}_{}_{}", self.actor, self.action, self.direction)
    }
}
