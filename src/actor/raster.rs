//! Finds which triangles cover each sample of a frame, four samples at a time.
//!
//! Two triangles that share an edge work it out by the same float operations with the sign turned, so every sample
//! falls in exactly one of them, however large the frame.

use std::ops::Range;

use glam::{BVec4A, Vec2, Vec3A, Vec4};

use crate::model::{Coverage, Part};

/// The standard patterns of 4 and 16 samples, in sixteenths of a pixel from its centre.
const FOUR: [[i8; 2]; 4] = [[-2, -6], [6, -2], [-6, 2], [2, 6]];
#[rustfmt::skip]
const SIXTEEN: [[i8; 2]; 16] = [
    [1, 1], [-1, -3], [-3, 2], [4, -1], [-5, -2], [2, 5], [5, 3], [3, -5],
    [-2, 6], [0, -7], [-4, -6], [-6, 4], [-8, 0], [7, -4], [6, 7], [-7, -8],
];

pub(super) struct Triangle<'a> {
    /// In pixels from the top left, clockwise on screen. z is toward the viewer.
    pub(super) corners: [Vec3A; 3],
    pub(super) vertices: [u32; 3],
    pub(super) part: &'a Part<'a>,
    /// Twice the area.
    area: f32,
    pub(super) is_back: bool,
}

/// Those that can be seen from this side.
pub(super) fn triangles<'a>(parts: &'a [Part], origin: Vec2) -> Vec<Triangle<'a>> {
    let mut triangles = Vec::with_capacity(parts.iter().map(|part| part.primitive.triangles.len()).sum());
    let (flip, origin) = (Vec3A::new(1.0, -1.0, 1.0), Vec3A::new(origin.x, origin.y, 0.0));
    for part in parts {
        for &[a, b, c] in &part.primitive.triangles {
            let [at_a, at_b, at_c] = [a, b, c].map(|vertex| part.positions[vertex as usize] * flip + origin);
            let area = (at_b - at_a).cross(at_c - at_a).z;
            let is_back = (area > 0.0) != part.is_mirrored;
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
    /// How much of each corner a point has.
    pub(super) fn weights(&self, point: Vec2) -> Vec3A {
        let [a, b, c] = self.corners.map(|corner| corner.truncate() - point);
        (Vec3A::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b)) / self.area).clamp(Vec3A::ZERO, Vec3A::ONE)
    }
}

/// Above `least` on the triangle's side.
struct Edge {
    start: [Vec4; 2],
    step: [Vec4; 2],
    least: Vec4,
}

impl Edge {
    fn new(from: Vec3A, to: Vec3A) -> Edge {
        // A sample right on the edge goes to the triangle that has it on its top or its left.
        let is_top_left = (to.y, from.x) < (from.y, to.x);
        let (start, step) = (if is_top_left { from } else { to }, to - from);
        let least = Vec4::splat(if is_top_left { -f32::MIN_POSITIVE } else { 0.0 });
        Edge { start: [start.x, start.y].map(Vec4::splat), step: [step.x, step.y].map(Vec4::splat), least }
    }

    #[inline]
    fn at(&self, x: Vec4, y: Vec4) -> Vec4 {
        self.step[0] * (y - self.start[1]) - self.step[1] * (x - self.start[0])
    }
}

/// Four samples of one pixel.
#[derive(Clone, Copy)]
pub(super) struct Quad {
    depths: Vec4,
    /// The number of the nearest solid triangle at each, or -1. Floats, so that one mask selects both.
    pub(super) triangles: Vec4,
}

/// A sample of a see-through triangle that is in front of everything solid.
pub(super) struct Veil {
    /// Four times its quad, plus its lane.
    pub(super) sample: usize,
    depth: f32,
    pub(super) triangle: usize,
}

/// Some rows of a frame.
pub(super) struct Band {
    width: u32,
    rows: Range<u32>,
    /// For each quad of a pixel, the x and the y of its samples within it.
    pub(super) pattern: Vec<[Vec4; 2]>,
    /// By row, then by pixel.
    pub(super) quads: Vec<Quad>,
    /// By sample, and then from the front.
    pub(super) veils: Vec<Veil>,
}

impl Band {
    pub(super) fn draw(triangles: &[Triangle], width: u32, rows: Range<u32>, samples: u32) -> Band {
        let offsets: &[[i8; 2]] = match samples {
            1 => &[[0; 2]; 4],
            4 => &FOUR,
            _ => &SIXTEEN,
        };
        let lanes = |four: &[[i8; 2]; 4]| {
            [0, 1].map(|axis| Vec4::from(four.map(|at| f32::from(at[axis] + 8) / 16.0)))
        };
        let pattern = Vec::from_iter(offsets.as_chunks().0.iter().map(lanes));
        let clear = Quad { depths: Vec4::NEG_INFINITY, triangles: Vec4::NEG_ONE };
        let (mut quads, mut veils) = (vec![clear; width as usize * rows.len() * pattern.len()], Vec::new());
        let band = Band { width, rows, pattern, quads: Vec::new(), veils: Vec::new() };

        for (number, triangle) in triangles.iter().enumerate() {
            let own = Vec4::splat(number as f32);
            let take = |quad: &mut Quad, depths: Vec4, taken: BVec4A| {
                *quad = Quad {
                    depths: Vec4::select(taken, depths, quad.depths),
                    triangles: Vec4::select(taken, own, quad.triangles),
                };
            };
            match triangle.part.material.coverage {
                Coverage::Opaque => {
                    band.scan(triangle, &mut quads, |_, quad, depths, nearer, _| take(quad, depths, nearer))
                }
                Coverage::Mask(cutoff) => {
                    band.scan(triangle, &mut quads, |_, quad, depths, nearer, [x, y]| {
                        let is_solid = |lane| {
                            nearer.test(lane) && triangle.at(Vec2::new(x[lane], y[lane])).color().w >= cutoff
                        };
                        take(quad, depths, BVec4A::from_array([0, 1, 2, 3].map(is_solid)));
                    })
                }
                Coverage::Blend => {}
            }
        }
        for (number, triangle) in
            triangles.iter().enumerate().filter(|(_, own)| own.part.material.coverage == Coverage::Blend)
        {
            band.scan(triangle, &mut quads, |quad, _, depths, nearer, _| {
                let lanes = (0..4).filter(|&lane| nearer.test(lane));
                veils.extend(lanes.map(|lane| Veil {
                    sample: 4 * quad + lane,
                    depth: depths[lane],
                    triangle: number,
                }));
            });
        }
        veils.sort_by(|a, b| {
            a.sample.cmp(&b.sample).then(b.depth.total_cmp(&a.depth)).then(b.triangle.cmp(&a.triangle))
        });
        Band { quads, veils, ..band }
    }

    /// Visits each quad in the triangle's box: its number, itself, the triangle's depths, where that is nearest, and the samples.
    #[inline]
    fn scan(
        &self,
        triangle: &Triangle,
        quads: &mut [Quad],
        mut visit: impl FnMut(usize, &mut Quad, Vec4, BVec4A, [Vec4; 2]),
    ) {
        let [a, b, c] = triangle.corners;
        let (low, high) = (a.min(b).min(c), a.max(b).max(c) + 1.0);
        let (columns, rows) = (
            low.x as u32..(high.x as u32).min(self.width),
            (low.y as u32).max(self.rows.start)..(high.y as u32).min(self.rows.end),
        );
        let edges = [Edge::new(b, c), Edge::new(c, a), Edge::new(a, b)];
        let [base, toward_b, toward_c] =
            [a.z, (b.z - a.z) / triangle.area, (c.z - a.z) / triangle.area].map(Vec4::splat);
        for (offset, &[across, down]) in self.pattern.iter().enumerate() {
            for row in rows.clone() {
                let (first, y) = (((row - self.rows.start) * self.width) as usize, down + row as f32);
                for column in columns.clone() {
                    let (number, x) =
                        ((first + column as usize) * self.pattern.len() + offset, across + column as f32);
                    let sides = [edges[0].at(x, y), edges[1].at(x, y), edges[2].at(x, y)];
                    let inside = sides[0].cmpgt(edges[0].least)
                        & sides[1].cmpgt(edges[1].least)
                        & sides[2].cmpgt(edges[2].least);
                    let (depths, quad) =
                        (base + toward_b * sides[1] + toward_c * sides[2], &mut quads[number]);
                    visit(number, quad, depths, inside & depths.cmpge(quad.depths), [x, y]);
                }
            }
        }
    }
}
