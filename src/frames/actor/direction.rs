//! The ways that an actor can face on screen.

use glam::Affine3A;

/// Compass points, clockwise on screen. South faces the viewer.
const NAMES: [&str; 16] =
    ["s", "ssw", "sw", "wsw", "w", "wnw", "nw", "nnw", "n", "nne", "ne", "ene", "e", "ese", "se", "sse"];

/// An index into `NAMES`.
#[derive(Clone, Copy)]
pub(crate) struct Direction(usize);

impl Direction {
    pub(crate) const COUNTS: [u32; 4] = [1, 4, 8, 16];

    /// Evenly spaced directions, starting at south. `count` must be one of [`Self::COUNTS`].
    pub(crate) fn all(count: u32) -> impl Iterator<Item = Direction> {
        (0..NAMES.len()).step_by(NAMES.len() / count as usize).map(Direction)
    }

    pub(crate) fn name(self) -> &'static str {
        NAMES[self.0]
    }

    /// With left and right swapped.
    pub(crate) fn mirrored(self) -> Direction {
        Direction((NAMES.len() - self.0) % NAMES.len())
    }

    /// The rotation from model space to view space that shows the actor facing this way. Angles are in degrees.
    ///
    /// `elevation` is the camera's angle above the ground. `turn` rotates the model about y first, to correct a model
    /// that does not face +z as glTF specifies.
    pub(crate) fn view(self, elevation: f64, turn: f64) -> Affine3A {
        let yaw = turn - 360.0 * self.0 as f64 / NAMES.len() as f64;
        Affine3A::from_rotation_x(elevation.to_radians() as f32)
            * Affine3A::from_rotation_y(yaw.to_radians() as f32)
    }
}
