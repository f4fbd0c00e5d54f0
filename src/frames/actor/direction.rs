//! The ways that an actor can face on screen.

use glam::Affine3A;

/// Clockwise on screen, from facing the viewer.
const NAMES: [&str; 16] =
    ["s", "ssw", "sw", "wsw", "w", "wnw", "nw", "nnw", "n", "nne", "ne", "ene", "e", "ese", "se", "sse"];

#[derive(Clone, Copy)]
pub(crate) struct Direction(usize);

impl Direction {
    pub(crate) const COUNTS: [u32; 4] = [1, 4, 8, 16];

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

    /// For a model that faces +z, as glTF has it, once it has been given a `turn` about y. Angles are in degrees.
    pub(crate) fn view(self, elevation: f64, turn: f64) -> Affine3A {
        let yaw = turn - 360.0 * self.0 as f64 / NAMES.len() as f64;
        Affine3A::from_rotation_x(elevation.to_radians() as f32)
            * Affine3A::from_rotation_y(yaw.to_radians() as f32)
    }
}
