//! A model's triangles on the screen.

use std::ops::Range;

use glam::{Vec2, Vec3A};

use crate::frames::model::Part;

pub(super) struct Triangle<'a> {
    /// In pixels from the top left, clockwise on screen. z is toward the viewer.
    pub(super) corners: [Vec3A; 3],
    /// The index of each corner in the part's vertex attributes.
    pub(super) vertices: [u32; 3],
    pub(super) part: &'a Part<'a>,
    /// Twice the area.
    pub(super) area: f32,
    /// Whether the viewer sees the back face, which happens only with a double-sided material.
    pub(super) is_back: bool,
}

/// Projects the parts to the screen. Degenerate triangles are dropped. So are back faces that are not double-sided, if
/// it `culls`.
pub(super) fn triangles<'a>(
    parts: &'a [Part],
    project: impl Fn(Vec3A) -> Vec3A,
    culls: bool,
) -> Vec<Triangle<'a>> {
    let mut triangles = Vec::with_capacity(parts.iter().map(|part| part.primitive.triangles.len()).sum());
    for part in parts {
        let projected = Vec::from_iter(part.positions.iter().map(|&point| project(point)));
        for &[a, b, c] in &part.primitive.triangles {
            let [at_a, at_b, at_c] = [a, b, c].map(|vertex| projected[vertex as usize]);
            let area = (at_b - at_a).cross(at_c - at_a).z;
            let is_back = culls && (area > 0.0) != part.is_mirrored([a, b, c]);
            if area.is_normal() && (part.material.is_double_sided || !is_back) {
                let (corners, vertices) = if area > 0.0 {
                    ([at_a, at_b, at_c], [a, b, c])
                } else {
                    ([at_a, at_c, at_b], [a, c, b])
                };
                triangles.push(Triangle { corners, vertices, part, area: area.abs(), is_back });
            }
        }
    }
    triangles
}

impl Triangle<'_> {
    /// The columns and the rows that it may touch.
    #[inline]
    pub(super) fn pixels(&self) -> [Range<u32>; 2] {
        let [a, b, c] = self.corners;
        let (low, high) = (a.min(b).min(c), a.max(b).max(c) + 1.0);
        [low.x as u32..high.x as u32, low.y as u32..high.y as u32]
    }

    /// The barycentric weights of a point, each clamped to 0..=1.
    pub(super) fn weights(&self, point: Vec2) -> Vec3A {
        let [a, b, c] = self.corners.map(|corner| corner.truncate() - point);
        (Vec3A::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b)) / self.area).clamp(Vec3A::ZERO, Vec3A::ONE)
    }
}
